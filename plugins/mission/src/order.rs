//! Whose turn it is, among objectives and groups of them.

use crate::{Group, Objective};
use fulcrum_bodies::lineage;
use fulcrum_protocol::{Step, prelude::*};
use serde::{Deserialize, Serialize};

/// The input that makes an objective or a group a branch.
pub(crate) const WHEN: &str = "when";

/// Where an objective or a group stands, unless it is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Turn {
    #[default]
    Waiting,
    Current,
    /// It is optional, and the player went on.
    Missed,
    /// It is a branch that was not taken.
    PassedOver,
}

/// An objective or a group, as the others see it.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub is_done: bool,
    pub is_optional: bool,
    pub turn: Turn,
}

impl Item {
    /// None for any other node, and for one that is disabled.
    pub fn of(graph: &Graph, node: Handle<Node>) -> Option<Self> {
        let node = graph.try_get_node(node).ok().filter(|node| node.is_enabled())?;
        node.try_get_script()
            .map(Objective::item)
            .or_else(|| node.try_get_script().map(Group::item))
    }

    /// Whether those after it may go on.
    pub fn is_settled(self) -> bool {
        self.is_done || self.is_optional || self.turn == Turn::PassedOver
    }
}

/// The nodes before and after this one, below its parent.
fn siblings(graph: &Graph, node: Handle<Node>) -> [&[Handle<Node>]; 2] {
    let all = graph.try_get_node(graph[node].parent()).map_or(&[][..], |parent| parent.children());
    let mut sides = all.splitn(2, |&sibling| sibling == node);
    [(); 2].map(|()| sides.next().unwrap_or_default())
}

fn group_of(graph: &Graph, node: Handle<Node>) -> Option<&Group> {
    graph.try_get_script_of(graph[node].parent()).ok()
}

/// The turn that follows `turn`, for the script that is running. `when` is its branch's input, if that is wired.
pub(crate) fn next_turn(step: &Step, turn: Turn, is_optional: bool, when: Option<bool>) -> Turn {
    let (graph, [earlier, later]) = (&*step.graph, siblings(step.graph, step.node));
    let group = group_of(graph, step.node);
    let is_ordered = group.is_none_or(|group| !*group.any_order);
    let item = |&node: &Handle<Node>| Item::of(graph, node);
    let is_due = group.is_none_or(|group| group.item().turn == Turn::Current)
        && (!is_ordered || earlier.iter().rev().filter_map(item).all(Item::is_settled));
    let is_overtaken = || is_ordered && later.iter().filter_map(item).any(|it| it.is_done);
    match turn {
        Turn::Missed | Turn::PassedOver => turn,
        Turn::Current if !is_due && is_optional => Turn::Missed,
        _ if !is_due => Turn::Waiting,
        // A branch is decided once, when its turn comes. A resumed game may be past it.
        Turn::Waiting if when.is_some_and(|is_on| !is_on || is_overtaken()) => Turn::PassedOver,
        _ if is_optional && is_overtaken() => Turn::Missed,
        _ => Turn::Current,
    }
}

/// Has those whose turn may have come run in this step.
pub(crate) fn wake_followers(step: &Step) {
    for &node in siblings(step.graph, step.node)[1] {
        let Some(item) = Item::of(step.graph, node).filter(|it| !it.is_done) else { continue };
        step.wake(node);
        if !item.is_settled() {
            break;
        }
    }
    if group_of(step.graph, step.node).is_some() {
        step.wake(step.graph[step.node].parent());
    }
}

/// Whether the objective on `node` is the first of its siblings to be current.
pub(crate) fn is_first_current(graph: &Graph, node: Handle<Node>) -> bool {
    let mut earlier = siblings(graph, node)[0].iter().filter_map(|&it| Item::of(graph, it));
    earlier.all(|it| it.is_done || it.is_optional || it.turn != Turn::Current)
}

/// Whether an objective that is not done no longer needs to be: it, or a group above it, is behind the player.
pub(crate) fn is_dropped(graph: &Graph, node: Handle<Node>) -> bool {
    let mut items = lineage(graph, node).map_while(|it| Item::of(graph, it.handle()));
    items.any(|it| it.is_done || matches!(it.turn, Turn::Missed | Turn::PassedOver))
}

/// Whether an objective is optional, or in an optional group.
pub(crate) fn is_optional(graph: &Graph, node: Handle<Node>) -> bool {
    lineage(graph, node).map_while(|it| Item::of(graph, it.handle())).any(|it| it.is_optional)
}

/// The nodes that have scripts, in the order of the World Viewer. The engine's own walk goes backwards.
pub(crate) fn scripted(graph: &Graph) -> Vec<Handle<Node>> {
    let (mut found, mut pending) = (Vec::new(), vec![graph.get_root()]);
    while let Some(node) = pending.pop() {
        found.extend(Some(node).filter(|&node| graph[node].script_count() > 0));
        pending.extend(graph[node].children().iter().rev());
    }
    found
}
