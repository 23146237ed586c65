//! A script that only playtests have: the end of a wire that a probe can read.

use fulcrum_protocol::{Inputs, Mechanism, Phase, Probes, State, Step, mechanism, prelude::*};

mechanism! {
    /// Remembers its signal.
    #[type_uuid(id = "ea1b9f10-3c00-4f5f-b3c9-ff17dcb4d44d")]
    pub struct Meter;
    settings {}
    runtime {
        value: f32,
        /// How many times it has switched on.
        rises: u32,
        has_run: bool,
    }
}

impl Meter {
    pub fn has_run(&self) -> bool {
        self.has_run
    }
}

impl Mechanism for Meter {
    const NAME: &str = "Meter";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["value"];

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.value);
        probes.offer("rises", || self.rises as f32);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("value", &mut self.value);
        state.field("rises", &mut self.rises);
    }

    /// It goes on counting.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, _: &mut Step, inputs: &Inputs) {
        self.value = inputs.changed("value").unwrap_or(self.value);
        self.rises += inputs.risen("value").count() as u32;
        self.has_run = true;
    }
}
