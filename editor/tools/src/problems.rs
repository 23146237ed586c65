//! The list of what is wrong with each open level, and the copy that is kept of one that lost scripts.

use crate::level::Level;
use fulcrum_check::{
    Kind, Problem, check_assets, check_imports, check_layout, check_parts, check_scripts,
    lost_scripts,
};
use fulcrum_models::Identities;
use fulcrum_protocol::prelude::*;
use fyrox::{core::append_extension, gui::messagebox::MessageBoxMessage};
use fyroxed_base::Editor;
use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// The data folder is searched for shared UUIDs no more often than this.
const SCAN_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Problems {
    /// What each file lost when it was opened.
    lost: HashMap<PathBuf, Vec<Problem>>,
    identities: Identities,
    scanned_at: Option<Instant>,
}

/// Keeps `bytes` beside `path`, and never writes over an earlier copy.
fn keep_copy(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut copy = append_extension(path, "original");
    for number in 2.. {
        match std::fs::read(&copy) {
            Ok(kept) if kept == bytes => break,
            Ok(_) => copy = append_extension(path, format!("original{number}")),
            Err(_) => return std::fs::write(&copy, bytes).map(|()| copy),
        }
    }
    Ok(copy)
}

impl Problems {
    pub fn on_open(&mut self, editor: &Editor, path: &Path, graph: &Graph) {
        let bytes = std::fs::read(path).unwrap_or_default();
        let lost = lost_scripts(&bytes, graph);
        if !lost.is_empty() {
            let names: Vec<_> =
                lost.iter().take(8).map(|problem| graph[problem.node].name()).collect();
            let kept = match keep_copy(path, &bytes) {
                Ok(copy) => format!("The file as it was is kept as {}.", copy.display()),
                Err(cause) => {
                    format!("No copy could be kept ({cause}), so do not save or play it.")
                }
            };
            let more = if lost.len() > names.len() { ", and more" } else { "" };
            let text = format!(
                "Scripts that this editor does not know were dropped from: {}{more}. {kept}",
                names.join(", ")
            );
            let message = MessageBoxMessage::Open {
                title: Some("Scripts were lost".into()),
                text: Some(text),
            };
            editor.engine.user_interfaces.first().send(editor.validation_message_box, message);
        }
        self.lost.insert(path.into(), lost);
    }

    /// Those of the level that is shown, errors first.
    pub fn find(&mut self, editor: &Editor) -> Vec<Problem> {
        if self.scanned_at.is_none_or(|then| then.elapsed() > SCAN_INTERVAL) {
            (self.identities, self.scanned_at) =
                (Identities::scan("data".as_ref()), Some(Instant::now()));
        }
        let Some(Level { graph, root, .. }) = Level::of(editor) else { return Vec::new() };
        let path = editor.scenes.current_scene_entry_ref().path.clone().unwrap_or_default();
        let mut problems = [
            self.lost.get(&path).cloned().unwrap_or_default(),
            check_assets(graph, root, &editor.engine.resource_manager),
            check_parts(graph, root),
            check_imports(graph, root, self.identities.twins()),
            check_layout(graph, root, Kind::of(&path)),
            check_scripts(graph, root, Kind::of(&path)),
        ]
        .concat();
        problems.sort_by_key(|problem| problem.severity);
        problems
    }
}
