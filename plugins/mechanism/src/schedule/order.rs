//! The dependency order of wired nodes: a topological sort, with each feedback loop cut in one place.

use super::stage::Stage;
use crate::prelude::*;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use petgraph::{
    algo::{kosaraju_scc, toposort},
    graphmap::DiGraphMap,
};

/// Loops within loops are cut this deep. In what is left, every wire takes a step.
const DEEPEST_LOOP: u32 = 32;

/// A source and a target.
pub type Link = (Handle<Node>, Handle<Node>);
type Circuit = DiGraphMap<Handle<Node>, ()>;

/// A stage, and the length of the longest chain of wires within it that leads here.
pub(crate) type Position = (Stage, u32);

/// What the order needs to know of a node.
#[derive(Clone, Copy)]
pub(crate) struct Profile<'a> {
    pub name: &'a str,
    /// The latest of its mechanisms' stages. None if it has only plain scripts.
    pub stage: Option<Stage>,
    /// Whether it has state of its own, as a latch has.
    pub remembers: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Order {
    /// For each target, the first position at which all its sources have run.
    ready_at: FxHashMap<Handle<Node>, Position>,
    /// The wires that close loops. What is sent down one arrives in the next step.
    delayed: FxHashSet<Link>,
    /// The most plain scripts that a signal passes through in a row.
    pub plain_run: u32,
}

/// Each set of nodes whose wires run in a loop: the circuit's strongly connected components.
pub fn loops(links: impl IntoIterator<Item = Link>) -> Vec<Vec<Handle<Node>>> {
    let circuit = Circuit::from_edges(links);
    let mut sets = kosaraju_scc(&circuit);
    sets.retain(|set| set.len() > 1 || circuit.contains_edge(set[0], set[0]));
    sets
}

impl Order {
    pub fn new<'a>(links: &[Link], profile: impl Fn(Handle<Node>) -> Profile<'a>) -> Self {
        let mut order = Self { delayed: cut_loops(links, &profile), ..Self::default() };
        let circuit =
            Circuit::from_edges(links.iter().filter(|link| !order.delayed.contains(link)).copied());
        let mut plain_before = FxHashMap::<_, u32>::default();
        for source in toposort(&circuit, None).unwrap_or_default() {
            let own = profile(source).stage;
            let (stage, level) = order.position(source, own.unwrap_or_default());
            let plain = own.map_or(plain_before.get(&source).map_or(1, |run| run + 1), |_| 0);
            order.plain_run = order.plain_run.max(plain);
            for target in circuit.neighbors(source) {
                let ready = order.ready_at.entry(target).or_default();
                *ready = (*ready).max((stage, level + 1));
                if plain > 0 {
                    let run = plain_before.entry(target).or_default();
                    *run = plain.max(*run);
                }
            }
        }
        order
    }

    /// When a script of this stage runs, on this node.
    pub fn position(&self, node: Handle<Node>, stage: Stage) -> Position {
        self.ready_at.get(&node).map_or((stage, 0), |&ready| ready.max((stage, 0)))
    }

    pub fn is_delayed(&self, link: Link) -> bool {
        self.delayed.contains(&link)
    }
}

/// Picks a head for each loop, and returns the loop's wires into it. A control or a latch is the
/// best head, since the gates between two of those then still settle without a glitch.
fn cut_loops<'a>(links: &[Link], profile: impl Fn(Handle<Node>) -> Profile<'a>) -> FxHashSet<Link> {
    let (mut cut, mut links) = (FxHashSet::default(), links.to_vec());
    for _ in 0..DEEPEST_LOOP {
        let sets = loops(links.iter().copied());
        let numbered = sets.iter().enumerate();
        let set_of: FxHashMap<_, _> = numbered
            .flat_map(|(number, set)| set.iter().map(move |&node| (node, number)))
            .collect();
        let is_inside = |(source, target): &Link| {
            set_of.contains_key(source) && set_of.get(source) == set_of.get(target)
        };
        let entrances: FxHashSet<_> =
            links.iter().filter(|link| !is_inside(link)).map(|&(_, target)| target).collect();
        // Names come before handles, so that the order of nodes does not matter.
        let rank = |&node: &Handle<Node>| {
            let Profile { name, stage, remembers } = profile(node);
            (stage != Some(Stage::Controls), !remembers, !entrances.contains(&node), name, node)
        };
        let heads: FxHashSet<_> =
            sets.iter().filter_map(|set| set.iter().copied().min_by_key(rank)).collect();
        links.retain(is_inside);
        cut.extend(links.extract_if(.., |(_, target)| heads.contains(target)));
    }
    cut.extend(links);
    cut
}
