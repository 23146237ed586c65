//! How far a player has come in a level.

use crate::{
    Finish, Job, Mistake, Mode, Objective,
    order::{is_dropped, is_optional, scripted},
};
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
    /// What the player is told to do: the first objective that is not done, and any that is current beside it.
    /// While a job shows no step, it is the job's brief.
    pub objective: Option<String>,
    /// The message of a mistake that has just been made.
    pub mistake: Option<String>,
    /// The text of a finish that has been reached, or the message of a grave mistake.
    pub ending: Option<String>,
    /// The level that the finish leads to.
    pub next_level: Option<String>,
    /// The mode of the level's job, if it has one.
    pub mode: Option<Mode>,
    /// What to save. A job saves nothing by itself, since it would come back with no mistakes.
    pub resume: Resume,
}

/// By its script's name, since a game may have a player and checkpoints of its own.
fn is_checkpoint(node: &Node) -> bool {
    node.scripts().filter_map(Outlined::of).any(|script| script.name() == "Checkpoint")
}

impl Standing {
    /// Reads it from a level.
    pub fn of(graph: &Graph) -> Self {
        let (mut standing, mut saved, mut pending) = (Self::default(), 0, Vec::new());
        let (mut job, mut latest) = (None, f64::INFINITY);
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
                Some(objective) if !is_dropped(graph, node.handle()) => {
                    pending.push((node, objective))
                }
                _ => {}
            }
            job = job.or(node.try_get_script::<Job>());
            if let Some(mistake) = node.try_get_script::<Mistake>() {
                if mistake.has_ended_the_job() {
                    standing.ending = Some(mistake.message.to_string());
                } else if let Some(since) = mistake.made_lately().filter(|&since| since < latest) {
                    (standing.mistake, latest) = (Some(mistake.message.to_string()), since);
                }
            }
            if let Some(finish) =
                node.try_get_script::<Finish>().filter(|finish| finish.is_reached())
            {
                standing.ending = Some(finish.text.to_string());
                standing.next_level =
                    Some(finish.next_level.trim().to_owned()).filter(|it| !it.is_empty());
            }
            if let Some(space) = node.try_get_script_component::<PlaySpace>() {
                standing.resume.checkpoint =
                    graph.try_get_node(space.checkpoint).ok().map(|node| node.name().into());
            }
        }
        standing.resume.done.truncate(saved);
        standing.mode = job.map(Job::mode);
        standing.mistake.take_if(|_| standing.mode == Some(Mode::Exam));
        pending.retain(|(_, it)| {
            standing.mode.is_none_or(|mode| mode == Mode::Guided) || it.is_shown()
        });
        standing.objective = instructions(graph, &pending);
        if let Some(job) = job {
            standing.resume = Resume::default();
            if job.mode() != Mode::Guided && standing.ending.is_none() {
                standing.objective.get_or_insert_with(|| job.brief.to_string());
            }
        }
        standing
    }
}

/// The texts of the first objective that must be done, and of those that are current in its list. Optional ones are in brackets.
fn instructions(graph: &Graph, pending: &[(&Node, &Objective)]) -> Option<String> {
    const MOST_SHOWN: usize = 4;
    let list_of = |node: &Node| {
        let mut above = fulcrum_bodies::lineage(graph, node.parent());
        above.find(|it| !it.has_script::<crate::Group>()).map(|it| it.handle())
    };
    let first =
        pending.iter().find(|(node, _)| !is_optional(graph, node.handle())).or(pending.first())?.0;
    let shown = pending.iter().filter(|(node, it)| {
        node.handle() == first.handle() || (it.is_current() && list_of(node) == list_of(first))
    });
    let line = |(node, it): &(&Node, &Objective)| match is_optional(graph, node.handle()) {
        true => format!("({})", *it.text),
        false => it.text.to_string(),
    };
    Some(shown.take(MOST_SHOWN).map(line).collect::<Vec<_>>().join("\n"))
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
