//! One end of a cable.

use fulcrum_bodies::pose;
use fulcrum_protocol::{
    Carry, Fit, Holdable, Ink, Inputs, Mechanism, Motion, Probes, Sketch, State, Step, mechanism,
    prelude::*,
};

mechanism! {
    /// A rigid body at the end of a Cable, which is carried to a Socket. Its +Z goes in, and the cable leaves its back.
    #[type_uuid(id = "d83b6a10-5fe2-47c9-91a4-3b0c7f2e8d56")]
    pub struct Plug;
    settings {
        /// A word for it that sockets can ask for, such as "plug" or "coupling".
        kind: String = "plug".into(),
        /// Metres from its origin within which a hand takes it.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.1,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        carry: Carry,
        is_yanked: bool,
    }
}

impl Plug {
    /// Whether it is in a socket.
    pub fn is_in(&self) -> bool {
        self.carry.socket().is_some()
    }

    pub(super) fn is_held(&self) -> bool {
        self.holdable.is_held()
    }

    /// Has it leave its socket when it next runs.
    pub(super) fn yank(&mut self) {
        self.is_yanked = true;
    }
}

impl Mechanism for Plug {
    const NAME: &str = "Plug";

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        Carry::check(graph, node)
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let plug = pose(graph, node);
        sketch.circle(Ink::Grip, plug * Point3::origin(), plug * Vector3::z(), *self.reach);
        sketch.arrow(Ink::Guide, plug * Point3::origin(), plug * Point3::new(0.0, 0.0, 0.1), 0.03);
    }

    fn start(&mut self, step: &mut Step) {
        self.holdable = Holdable {
            verb: "Pick up",
            motion: Motion::Carry,
            part: step.node,
            handle: step.node,
            reach: *self.reach,
            fit: Fit { kind: (*self.kind).clone(), key: String::new() },
            ..Holdable::default()
        };
        self.carry = Carry::default();
    }

    fn restart(&mut self, step: &mut Step) {
        self.carry.restart(step, &mut self.holdable);
    }

    fn is_busy(&self) -> bool {
        self.carry.is_busy()
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("plugged", || self.is_in());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("carry", &mut self.carry);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        if std::mem::take(&mut self.is_yanked) {
            self.carry.pull_out(step, self.holdable.part);
        }
        self.carry.step(step, &self.holdable);
    }
}
