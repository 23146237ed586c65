//! Finds nodes by name, and suggests the nearest name for one that is wrong.

use fulcrum_bodies::lineage;
use fulcrum_mission::Resume;
use fulcrum_protocol::prelude::*;
use std::collections::HashMap;

/// "there is no {kind} '{wanted}'", with the nearest of `known`.
pub(crate) fn unknown(
    kind: &str,
    wanted: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    let distance = |name: &str| {
        let (name, wanted) = (name.to_lowercase(), wanted.to_lowercase());
        (!name.split('_').any(|word| word == wanted), strsim::damerau_levenshtein(&name, &wanted))
    };
    match known.into_iter().min_by_key(|name| distance(name.as_ref())) {
        Some(nearest) => {
            format!("there is no {kind} '{wanted}'. The nearest is '{}'.", nearest.as_ref())
        }
        None => format!("there is no {kind} '{wanted}'."),
    }
}

/// Saved progress may outlive a name, but in a playtest that is a mistake.
pub(crate) fn check_resume(resume: &Resume, graph: &Graph) -> Result<(), String> {
    let [checkpoints, objectives] = Resume::choices(graph);
    let checkpoint = resume.checkpoint.iter().map(|name| ("checkpoint", name, &checkpoints));
    checkpoint
        .chain(resume.done.iter().map(|name| ("objective", name, &objectives)))
        .find(|(_, name, known)| !known.contains(&name.as_str()))
        .map_or(Ok(()), |(kind, name, known)| Err(unknown(kind, name, known)))
}

/// The nodes that the playtest spawned, whose names come before the level's.
#[derive(Debug, Default)]
pub(crate) struct Names(pub HashMap<String, Handle<Node>>);

impl Names {
    /// Finds `name`, or a node below it such as `door/Leaf`. Of several, the least deep is meant.
    pub fn find(&self, graph: &Graph, path: &str) -> Result<Handle<Node>, String> {
        if let Some(&node) = self.0.get(path) {
            return Ok(node);
        }
        let (root, name) = match path.rsplit_once('/') {
            Some((parent, name)) => (self.find(graph, parent)?, name),
            None => (graph.get_root(), path),
        };
        let below = || graph.traverse_iter(root).skip(1);
        let mut found: Vec<_> = below()
            .filter(|(_, node)| node.name() == name)
            .map(|(node, _)| (lineage(graph, node).count(), node))
            .collect();
        found.sort_by_key(|&(depth, _)| depth);
        match found[..] {
            [] => Err(unknown("node", name, below().map(|(_, node)| node.name()))),
            [(depth, _), (next, _), ..] if depth == next => Err(format!(
                "several nodes are named '{name}'. Rename one, or write 'parent/{name}'."
            )),
            [(_, node), ..] => Ok(node),
        }
    }
}
