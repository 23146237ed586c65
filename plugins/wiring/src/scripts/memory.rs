//! Logic that remembers.

use super::{RESET, VALUE};
use crate::{DelayLine, Progress};
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Outlet, Phase, State, Step, Wire, mechanism, prelude::*,
    require,
};

mechanism! {
    /// Stays on once its "set" input has been on, until "reset" is. Its "toggle" input flips it.
    #[type_uuid(id = "f066b190-9021-441b-afb1-5a9e2f51ced0")]
    pub struct Latch;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// Whether it is on when the level starts.
        starts_on: bool = false,
    }
    saved {
        is_on: Option<bool>,
    }
    runtime {
        outlet: Outlet,
    }
}

impl Mechanism for Latch {
    const NAME: &str = "Latch";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["set", RESET, "toggle"];

    fn restart(&mut self, _: &mut Step) {
        self.is_on = None;
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_on", &mut self.is_on);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let is_on = self.is_on.get_or_insert(*self.starts_on);
        *is_on ^= inputs.risen("toggle").next().is_some();
        *is_on =
            (*is_on || inputs.any_on("set") == Some(true)) && inputs.any_on(RESET) != Some(true);
        self.outlet.send(step, &self.targets, *is_on);
    }
}

mechanism! {
    /// Repeats its input some time later.
    #[type_uuid(id = "65c5bedf-4b70-4962-b52c-3dc10cef5c7c")]
    pub struct Delay;
    settings {
        /// What it drives. They get 0 until the first value comes through.
        targets: Vec<Wire> = Vec::new(),
        /// Seconds from input to output.
        #[reflect(display_name = "Seconds", min_value = 0.0, max_value = 3600.0, step = 0.1)]
        seconds: f32 = 1.0,
    }
    saved {
        output: f32,
    }
    runtime {
        line: DelayLine,
        outlet: Outlet,
    }
}

impl Mechanism for Delay {
    const NAME: &str = "Delay";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.0..=3600.0).contains(&*self.seconds),
            format_args!("seconds is {}. Set it between 0 and 3600.", *self.seconds),
        )
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn is_busy(&self) -> bool {
        self.line.is_waiting()
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn keep(&mut self, state: &mut State) {
        state.field("output", &mut self.output);
        state.field("line", &mut self.line);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        self.output = self
            .line
            .step(step.elapsed, *self.seconds, inputs.changed(VALUE))
            .unwrap_or(self.output);
        self.outlet.send(step, &self.targets, self.output);
    }
}

mechanism! {
    /// Checks that sources switch on in a set order. Wire each to it, and list them in Steps.
    #[type_uuid(id = "ef78a983-d630-49ab-a0a5-b1a349b90059")]
    pub struct Sequence;
    settings {
        /// These get 1 once every step is done, until its "reset" input switches on.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 after a step out of order, until the next right one.
        wrong_targets: Vec<Wire> = Vec::new(),
        /// These get the share of the steps that are done.
        progress_targets: Vec<Wire> = Vec::new(),
        /// The sources, in order. One may come more than once. A wired source that is not here is always wrong.
        steps: Vec<Handle<Node>> = Vec::new(),
        /// Whether a wrong step sends it back to the first.
        restarts: bool = true,
    }
    saved {
        done: usize,
        is_wrong: bool,
    }
    runtime {
        outlets: [Outlet; 3],
    }
}

impl Mechanism for Sequence {
    const NAME: &str = "Sequence";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["step", RESET];

    fn restart(&mut self, _: &mut Step) {
        (self.done, self.is_wrong) = (0, false);
    }

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            !self.steps.is_empty() && self.steps.iter().all(|source| source.is_some()),
            "its steps are empty, or one is unassigned. List the sources in order.",
        )
    }

    fn start(&mut self, step: &mut Step) {
        self.outlets = [&self.targets, &self.wrong_targets, &self.progress_targets]
            .map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn keep(&mut self, state: &mut State) {
        state.field("done", &mut self.done);
        state.field("is_wrong", &mut self.is_wrong);
        self.done = self.done.min(self.steps.len());
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let mut progress = Progress { done: self.done, is_wrong: self.is_wrong };
        progress.take(&self.steps, inputs.risen("step").collect(), *self.restarts);
        if inputs.any_on(RESET) == Some(true) {
            progress = Progress::default();
        }
        (self.done, self.is_wrong) = (progress.done, progress.is_wrong);
        self.outlets[0].send(step, &self.targets, self.done >= self.steps.len());
        self.outlets[1].send(step, &self.wrong_targets, self.is_wrong);
        self.outlets[2].send(
            step,
            &self.progress_targets,
            self.done as f32 / self.steps.len() as f32,
        );
    }
}
