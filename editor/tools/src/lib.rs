//! Fulcrum's tools for the stock Fyrox editor: the Create menu's group, gizmos, direct editing, the
//! preview and the Problems panel.
//!
//! ```no_run
//! # let mut editor = fyroxed_base::Editor::new(None);
//! fulcrum_editor_tools::add_to(&mut editor);
//! ```
//!
//! The game's own plugins are added as usual. Prefabs are read from `data/prefabs`.

mod aims;
mod catalogue;
mod colliders;
mod commands;
mod connections;
mod convert;
mod copying;
mod create;
mod dials;
mod echoes;
mod gizmos;
mod level;
mod lines;
mod models;
mod outcome;
mod panel;
mod pointer;
mod preview;
mod problems;
mod shape;
mod signs;
mod waypoints;
mod wiring;

use fyroxed_base::Editor;

/// Adds every tool to `editor`. Call it before the editor runs.
pub fn add_to(editor: &mut Editor) {
    editor.plugins.0.insert(0, Some(Box::new(echoes::Echoes::default())));
    editor.add_editor_plugin(models::Models::default());
    editor.add_editor_plugin(copying::Copying::default());
    editor.add_editor_plugin(create::CreateMenu::default());
    editor.add_editor_plugin(gizmos::Gizmos::default());
    editor.add_editor_plugin(signs::Signs::default());
    editor.add_editor_plugin(panel::Panel::default());
}
