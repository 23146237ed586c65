//! A saved game, apart from the file that it is kept in.

use super::{record::Record, restoring::Restoring};
use crate::{
    prelude::*,
    schedule::conductor::{Conductor, Score},
};
use serde::{Deserialize, Serialize};

/// How a level has changed since it began: its scripts' states, and what has moved, gone or been spawned.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[doc(alias = "save", alias = "savegame")]
pub struct Snapshot(Vec<Record>);

fn score(graph: &mut Graph) -> Option<&mut Score> {
    let conductor = graph.try_get_script_of_mut::<Conductor>(graph.get_root());
    conductor.ok().map(|conductor| &mut conductor.score)
}

impl Snapshot {
    /// Saves a level between two steps. None before its first, and while it [is being restored](Self::is_restoring).
    pub fn take(graph: &mut Graph) -> Option<Self> {
        if Self::is_restoring(graph) {
            return None;
        }
        let census = score(graph)?.census.take()?;
        let records = census.records(graph);
        score(graph)?.census = Some(census);
        Some(Self(records))
    }

    /// Gives it to a level that has just been loaded, and has not started.
    pub fn restore(self, graph: &mut Graph) {
        Conductor::join(graph);
        if let Some(score) = score(graph) {
            score.restoring = Some(Restoring::new(self.0));
        }
    }

    /// Whether the level is still taking up a snapshot. That takes two steps, in which no time passes.
    pub fn is_restoring(graph: &Graph) -> bool {
        let conductor = graph.try_get_script_of::<Conductor>(graph.get_root());
        conductor.is_ok_and(|it| it.score.restoring.as_ref().is_some_and(|it| !it.is_over()))
    }

    /// Once a snapshot has been restored: a line for each part of it that no longer fits the level.
    pub fn take_misfits(graph: &mut Graph) -> Vec<String> {
        score(graph).map(|score| std::mem::take(&mut score.misfits)).unwrap_or_default()
    }
}
