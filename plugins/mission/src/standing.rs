//! How far a player has come in a level.

use crate::{Finish, Objective};
use fulcrum_bodies::{pose, set_pose};
use fulcrum_protocol::{Outlined, PlaySpace, prelude::*};
use serde::{Deserialize, Serialize};

/// What is needed to take a mission up again. It goes by the names of nodes, so it outlasts edits to the level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Resume {
    /// The checkpoint that was reached last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<String>,
    /// The objectives that are done.
    pub done: Vec<String>,
}

/// A mission as it stands.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The text of the first objective that is not done.
    pub objective: Option<String>,
    /// The text of a finish that has been reached.
    pub ending: Option<String>,
    /// What to save.
    pub resume: Resume,
}

/// The nodes that have scripts, in the order of the World Viewer. The engine's own walk goes backwards.
fn scripted(graph: &Graph) -> Vec<Handle<Node>> {
    let (mut found, mut pending) = (Vec::new(), vec![graph.get_root()]);
    while let Some(node) = pending.pop() {
        found.extend(Some(node).filter(|&node| graph[node].script_count() > 0));
        pending.extend(graph[node].children().iter().rev());
    }
    found
}

/// By its script's name, since a game may have a player and checkpoints of its own.
fn is_checkpoint(node: &Node) -> bool {
    node.scripts().filter_map(Outlined::of).any(|script| script.name() == "Checkpoint")
}

impl Standing {
    /// Reads it from a level.
    pub fn of(graph: &Graph) -> Self {
        let (mut standing, mut saved) = (Self::default(), 0);
        for node in scripted(graph).into_iter().map(|node| &graph[node]) {
            // What was done stays done when its part of the level is switched off.
            match node.try_get_script::<Objective>() {
                Some(objective) if objective.is_done() => {
                    standing.resume.done.push(node.name().into());
                    if *objective.saves_progress {
                        saved = standing.resume.done.len();
                    }
                }
                _ if !node.is_globally_enabled() => continue,
                Some(objective) => {
                    _ = standing.objective.get_or_insert_with(|| objective.text.to_string())
                }
                None => {}
            }
            if let Some(finish) =
                node.try_get_script::<Finish>().filter(|finish| finish.is_reached())
            {
                standing.ending = Some(finish.text.to_string());
            }
            if let Some(space) = node.try_get_script_component::<PlaySpace>() {
                standing.resume.checkpoint =
                    graph.try_get_node(space.checkpoint).ok().map(|node| node.name().into());
            }
        }
        standing.resume.done.truncate(saved);
        standing
    }
}

impl Resume {
    /// The names of a level's checkpoints, and of its objectives.
    pub fn choices(graph: &Graph) -> [Vec<&str>; 2] {
        [is_checkpoint, |node: &Node| node.has_script::<Objective>()].map(|suits| {
            graph.linear_iter().filter(|node| suits(node)).map(|node| node.name()).collect()
        })
    }

    /// Sets up a level that has not yet started. A name that it no longer has is passed over.
    pub fn apply(&self, graph: &mut Graph) {
        graph.update_hierarchical_data();
        let nodes = scripted(graph);
        // Of several objectives with one name, the earlier are the ones that were done.
        let mut done: Vec<_> = self.done.iter().collect();
        for &node in
            nodes.iter().filter(|&&node| graph[node].has_script::<Objective>()).collect::<Vec<_>>()
        {
            if let Some(index) = done.iter().position(|name| *name == graph[node].name()) {
                done.swap_remove(index);
                graph[node].try_get_script_mut().into_iter().for_each(Objective::complete);
            }
        }
        let checkpoint = nodes.iter().find(|&&node| {
            Some(graph[node].name()) == self.checkpoint.as_deref() && is_checkpoint(&graph[node])
        });
        let player = nodes
            .iter()
            .find(|&&node| graph[node].try_get_script_component::<PlaySpace>().is_some());
        if let Some((&checkpoint, &player)) = checkpoint.zip(player) {
            set_pose(graph, player, pose(graph, checkpoint));
            graph[player]
                .try_get_script_component_mut()
                .into_iter()
                .for_each(|space: &mut PlaySpace| space.checkpoint = checkpoint);
        }
    }
}
