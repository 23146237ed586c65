//! Finds nodes by name, and suggests the nearest name for one that is wrong.

use fulcrum_bodies::lineage;
use fulcrum_mission::Resume;
use fulcrum_protocol::prelude::*;
use std::{cell::RefCell, collections::HashMap};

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
pub(crate) struct Names {
    pub spawned: HashMap<String, Handle<Node>>,
    /// What each path has meant, once the scene is whole. A search visits every node.
    found: Option<RefCell<HashMap<String, Handle<Node>>>>,
}

impl Names {
    pub fn remember_searches(&mut self) {
        self.found = Some(RefCell::default());
    }

    /// Finds `name`, or a node below it such as `door/Leaf`. Of several, the least deep is meant.
    pub fn find(&self, graph: &Graph, path: &str) -> Result<Handle<Node>, String> {
        let known = || self.found.as_ref()?.borrow().get(path).copied();
        if let Some(node) = self.spawned.get(path).copied().or_else(known) {
            return Ok(node);
        }
        let node = self.search(graph, path)?;
        self.found.iter().for_each(|found| _ = found.borrow_mut().insert(path.into(), node));
        Ok(node)
    }

    fn search(&self, graph: &Graph, path: &str) -> Result<Handle<Node>, String> {
        let (root, name) = match path.rsplit_once('/') {
            Some((parent, name)) => (self.find(graph, parent)?, name),
            None => (graph.get_root(), path),
        };
        graph
            .try_get_node(root)
            .map_err(|_| format!("the parent of '{name}' has been deleted."))?;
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
