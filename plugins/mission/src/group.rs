//! Several steps that count as one in the order.

use crate::order::{self, Item, Turn, WHEN};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Review, Sketch, State, Step, Wire,
    mechanism, prelude::*,
};

mechanism! {
    /// Takes its turn as an objective does, and is done when the objectives and groups that are its children are.
    /// If its "when" input is wired, and is off when its turn comes, it is passed over.
    #[type_uuid(id = "c5a81f36-d7e0-49b2-8c14-6b9f0e3a72d8")]
    pub struct Group;
    settings {
        /// These get 1 once it is done.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 while it is its turn.
        current_targets: Vec<Wire> = Vec::new(),
        /// Whether its children may be done in any order.
        any_order: bool = true,
        /// How many of its children are enough. 0 means all. With 1, the player chooses between them.
        #[reflect(display_name = "Needs (count)", min_value = 0.0, max_value = 1000.0, step = 1.0)]
        needs: u32 = 0,
        /// Whether the player may go on without it.
        optional: bool = false,
    }
    saved {
        is_done: bool,
    }
    runtime {
        turn: Turn,
        outlets: [Outlet; 2],
    }
}

fn members(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = (Handle<Node>, Item)> {
    graph[node].children().iter().filter_map(|&child| Some((child, Item::of(graph, child)?)))
}

impl Group {
    pub(crate) fn item(&self) -> Item {
        let turn = if self.is_done { Turn::Waiting } else { self.turn };
        Item { is_done: self.is_done, is_optional: *self.optional, turn }
    }

    pub(crate) fn undo(&mut self) {
        (self.is_done, self.turn) = (false, Turn::Waiting);
    }
}

impl Mechanism for Group {
    const NAME: &str = "Group";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[WHEN];

    fn advise(&self, review: &mut Review) {
        let count = members(review.graph, review.node).count();
        if count < (*self.needs as usize).max(1) && !review.is_unplaced {
            review.errors.push(format!(
                "it has {count} objectives, and needs {}. Drag objectives on to it in the World Viewer.",
                (*self.needs).max(1)
            ));
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let mut from = graph[node].global_position().into();
        for to in members(graph, node).map(|(child, _)| graph[child].global_position().into()) {
            sketch.arrow(Ink::Route, from, to, 0.08);
            from = if *self.any_order { from } else { to };
        }
    }

    fn is_busy(&self) -> bool {
        !self.is_done && matches!(self.turn, Turn::Waiting | Turn::Current)
    }

    fn start(&mut self, step: &mut Step) {
        self.outlets =
            [&self.targets, &self.current_targets].map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Mission");
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("done", || self.is_done);
        probes.offer("current", || self.item().turn == Turn::Current);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_done", &mut self.is_done);
        state.field("turn", &mut self.turn);
    }

    /// Progress is undone only by a reset that is set to do that.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        if self.is_busy() {
            let items = || members(step.graph, step.node).map(|(_, item)| item);
            let (done, before) = (items().filter(|it| it.is_done).count(), self.turn);
            // In a resumed game, a branch that was begun stays taken.
            self.turn = order::next_turn(
                step,
                before,
                *self.optional,
                inputs.any_on(WHEN).filter(|_| done == 0),
            );
            self.is_done = self.turn == Turn::Current
                && match *self.needs as usize {
                    0 => items().all(Item::is_settled),
                    needs => done >= needs,
                };
            if self.turn != before || self.is_done {
                members(step.graph, step.node).for_each(|(child, _)| step.wake(child));
            }
            if !self.is_busy() {
                order::wake_followers(step);
            }
        }
        let is_current = self.item().turn == Turn::Current;
        self.outlets[0].send(step, &self.targets, self.is_done);
        self.outlets[1].send(step, &self.current_targets, is_current);
    }
}
