//! Keeps wires right when nodes are copied, saved as a prefab or deleted.
//!
//! The editor copies each selected node by itself, so a wire from one to another still goes to the
//! original. A wire that leaves the copy, or whose target is deleted, can end on any node that later
//! has the same handle.

use crate::{commands::follow_last, level::Level, outcome::Outcome};
use fulcrum_bodies::transform_of;
use fulcrum_protocol::{Output, Wire, prelude::*};
use fyrox::{
    asset::untyped::UntypedResource,
    core::{SafeLock, algebra::Matrix4, log::Log, make_relative_path, uuid::Uuid},
    engine::ApplicationLoopController,
    graph::NodeHandleMap,
    gui::{key::HotKey, menu::MenuItemMessage, message::UiMessage, widget::WidgetMessage},
    scene::Scene,
    script::Script,
};
use fyroxed_base::{
    Editor, Message, menu::edit::EditMenu, plugin::EditorPlugin, world::menu::SceneNodeContextMenu,
    world::selection::GraphSelection,
};
use std::{
    any::TypeId,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

/// A node as it was when it was copied.
struct Original {
    handle: Handle<Node>,
    name: String,
    scripts: Vec<Script>,
}

#[derive(Default)]
pub struct Copying {
    /// Each scene has a clipboard of its own.
    copied: HashMap<Handle<Scene>, Vec<Original>>,
    /// What was selected when a paste was asked for.
    pasting: Option<Vec<Handle<Node>>>,
    prefab: Option<(PathBuf, Scene)>,
    /// The targets of the wires before the last command.
    targets: HashSet<Handle<Node>>,
}

fn selected_roots(level: &Level) -> Vec<Handle<Node>> {
    GraphSelection::from_list(level.selected.to_vec()).root_nodes(level.graph)
}

fn below(graph: &Graph, roots: &[Handle<Node>]) -> Vec<Handle<Node>> {
    roots.iter().flat_map(|&root| graph.traverse_handle_iter(root)).collect()
}

fn originals(graph: &Graph, roots: &[Handle<Node>]) -> Vec<Original> {
    let original = |handle: Handle<Node>| {
        let node = &graph[handle];
        Original { handle, name: node.name_owned(), scripts: node.scripts().cloned().collect() }
    };
    below(graph, roots).into_iter().map(original).collect()
}

/// Removes the wires whose targets are not `is_kept`. Returns true if there were any.
fn cut_wires(script: &mut Script, is_kept: impl Fn(Handle<Node>) -> bool) -> bool {
    let mut has_cut = false;
    script.fields_mut(&mut |fields| {
        let lists = fields.iter_mut().filter_map(|field| {
            field.value.field_value_as_any_mut().downcast_mut::<InheritableVariable<Vec<Wire>>>()
        });
        for wires in lists.filter(|wires| wires.iter().any(|wire| !is_kept(wire.target))) {
            wires.retain(|wire| is_kept(wire.target));
            has_cut = true;
        }
    });
    has_cut
}

/// Gives the copies below `roots` their originals' scripts, pointed at each other. `outside` has what
/// each other node is to the copies. A wire to one that it lacks is removed.
fn rewire(
    graph: &mut Graph,
    originals: &[Original],
    roots: &[Handle<Node>],
    mut outside: NodeHandleMap<Node>,
) {
    let copies = below(graph, roots);
    if !originals.iter().map(|it| it.name.as_str()).eq(copies.iter().map(|&it| graph[it].name())) {
        return;
    }
    originals
        .iter()
        .zip(&copies)
        .for_each(|(original, &copy)| _ = outside.insert(original.handle, copy));
    let is_kept = |target: Handle<Node>| {
        target.is_none() || outside.inner().get(&target).is_some_and(|it| it.is_some())
    };
    for (original, copy) in originals.iter().zip(copies) {
        for (script, mut mended) in graph[copy].scripts_mut().zip(original.scripts.clone()) {
            cut_wires(&mut mended, is_kept);
            let ignored = [TypeId::of::<UntypedResource>()];
            mended
                .as_reflect_mut(&mut |it| outside.remap_handles_any(it, &original.name, &ignored));
            *script = mended;
        }
    }
}

fn every_node(
    graph: &Graph,
    becomes: impl Fn(Handle<Node>) -> Handle<Node>,
) -> NodeHandleMap<Node> {
    let mut map = NodeHandleMap::default();
    graph.pair_iter().for_each(|(node, _)| _ = map.insert(node, becomes(node)));
    map
}

/// The selection as a scene of its own, about its middle.
fn prefab_of(level: &Level) -> Scene {
    let (graph, roots, mut prefab) = (level.graph, selected_roots(level), Scene::new());
    let places = || roots.iter().map(|&root| graph[root].global_position());
    let mut middle = places().sum::<Vector3<f32>>() / roots.len().max(1) as f32;
    middle.y = places().map(|place| place.y).fold(middle.y, f32::min);
    let copy = |&root: &Handle<Node>| {
        let (copy, _) = graph.copy_node(
            root,
            &mut prefab.graph,
            false,
            &mut |_, _| true,
            &mut |_, _| {},
            &mut |_, _, _| {},
        );
        let place = Matrix4::new_translation(&-middle) * graph[root].global_transform();
        *prefab.graph[copy].local_transform_mut() = transform_of(&place);
        copy
    };
    let copies: Vec<_> = roots.iter().map(copy).collect();
    rewire(
        &mut prefab.graph,
        &originals(graph, &roots),
        &copies,
        every_node(graph, |_| Handle::NONE),
    );
    prefab
}

fn save(prefab: &mut Scene, file: &Path, editor: &Editor) -> Outcome {
    let mut visitor = Visitor::new();
    prefab.save("Scene", &mut visitor)?;
    visitor.save_ascii_to_file(file)?;
    // Until the editor next notices new files, an instance would be saved with a UUID that no file has.
    let (file, state) = (make_relative_path(file)?, editor.engine.resource_manager.state());
    let mut registry = state.resource_registry.safe_lock();
    if !registry.is_registered(&file) {
        registry.modify().write_metadata(Uuid::new_v4(), file)?;
    }
    Ok(())
}

fn targets(level: &Level) -> HashSet<Handle<Node>> {
    let outputs = level.nodes().flat_map(|node| node.scripts()).flat_map(Output::all);
    let targets = outputs.flat_map(|output| output.wires).map(|wire| wire.target);
    targets.filter(|&target| level.graph.is_valid_handle(target)).collect()
}

/// Whether a message is a hot key, or a click on one of some menu items.
fn is_order(message: &UiMessage, editor: &Editor, key: &HotKey, items: [Uuid; 2]) -> bool {
    let ui = editor.engine.user_interfaces.first();
    if let Some(&WidgetMessage::KeyDown(code)) = message.data() {
        return !message.handled()
            && *key == HotKey::Some { code, modifiers: ui.keyboard_modifiers() };
    }
    matches!(message.data(), Some(MenuItemMessage::Click))
        && ui.try_get_node(message.destination()).is_ok_and(|item| items.contains(&item.id))
}

impl Copying {
    fn finish_paste(&mut self, editor: &mut Editor) {
        let Some(level) = Level::of(editor) else { return };
        let (scene, roots) = (level.open.scene, level.selected.to_vec());
        let Some(copied) =
            self.pasting.take_if(|before| *before != roots).and(self.copied.get(&scene))
        else {
            return;
        };
        let outside = every_node(level.graph, |node| node);
        rewire(&mut editor.engine.scenes[scene].graph, copied, &roots, outside);
    }

    /// It is part of the same undo step as the deletion.
    fn cut_wires_to_deleted(&mut self, editor: &mut Editor) {
        let (Some(level), mut deleted) = (Level::of(editor), std::mem::take(&mut self.targets))
        else {
            return;
        };
        deleted.retain(|&target| !level.graph.is_valid_handle(target));
        let mut changes = Vec::new();
        for node in level.nodes().filter(|_| !deleted.is_empty()) {
            for (index, mut script) in node.scripts().cloned().enumerate() {
                if cut_wires(&mut script, |target| !deleted.contains(&target)) {
                    changes.push((node.handle(), index, script));
                }
            }
        }
        follow_last(editor, changes);
    }
}

impl EditorPlugin for Copying {
    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        let keys = &editor.settings.key_bindings;
        let Some(level) = Level::of(editor) else { return };
        if is_order(
            message,
            editor,
            &keys.copy_selection,
            [EditMenu::COPY, SceneNodeContextMenu::COPY],
        ) && !level.selected.is_empty()
        {
            self.copied.insert(level.open.scene, originals(level.graph, &selected_roots(&level)));
        } else if is_order(
            message,
            editor,
            &keys.paste,
            [EditMenu::PASTE, SceneNodeContextMenu::PASTE_AS_CHILD],
        ) {
            self.pasting = Some(level.selected.to_vec());
        }
    }

    /// The editor has yet to act on the message.
    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        match (message, Level::of(editor)) {
            (Message::DoCommand(_), Some(level)) => self.targets.extend(targets(&level)),
            (Message::SaveSelectionAsPrefab(file), Some(level)) if !level.selected.is_empty() => {
                self.prefab = Some((file.clone(), prefab_of(&level)))
            }
            _ => {}
        }
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        self.finish_paste(editor);
        self.cut_wires_to_deleted(editor);
    }

    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.pasting = None;
        if let Some((file, mut prefab)) = self.prefab.take() {
            Log::verify(save(&mut prefab, &file, editor));
        }
    }
}
