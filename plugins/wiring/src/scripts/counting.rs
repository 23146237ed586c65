//! Logic that counts events, or time.

use super::{RESET, VALUE};
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Outlet, Phase, Probes, State, Step, Wire, mechanism,
    prelude::*, require,
};

mechanism! {
    /// Counts each time that a wire into "up" switches on, and back for "down", but not below 0.
    #[type_uuid(id = "71d8a3f4-2b96-4c0e-a7d1-c4f58e2b0963")]
    pub struct Counter;
    settings {
        /// These get 1 while the count is at its goal or above.
        targets: Vec<Wire> = Vec::new(),
        /// These get the count.
        count_targets: Vec<Wire> = Vec::new(),
        /// The count at which it switches on.
        #[reflect(display_name = "Goal (count)", min_value = 1.0, max_value = 1000000.0, step = 1.0)]
        goal: u32 = 3,
    }
    saved {
        count: u32,
    }
    runtime {
        outlets: [Outlet; 2],
    }
}

impl Mechanism for Counter {
    const NAME: &str = "Counter";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["up", "down", RESET];

    fn start(&mut self, step: &mut Step) {
        self.outlets =
            [&self.targets, &self.count_targets].map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.count as f32);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("count", &mut self.count);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let [up, down] = ["up", "down"].map(|input| inputs.risen(input).count() as u32);
        self.count = match inputs.any_on(RESET) {
            Some(true) => 0,
            _ => self.count.saturating_add(up).saturating_sub(down),
        };
        self.outlets[0].send(step, &self.targets, self.count >= *self.goal);
        self.outlets[1].send(step, &self.count_targets, self.count as f32);
    }
}

mechanism! {
    /// Counts seconds while its "run" input is on, or always if nothing is wired to that.
    #[type_uuid(id = "a50b7e92-c3f8-41d6-b27a-6e1d94c8f5b0")]
    pub struct Timer;
    settings {
        /// These get 1 once the time is up.
        targets: Vec<Wire> = Vec::new(),
        /// These get the seconds so far.
        time_targets: Vec<Wire> = Vec::new(),
        /// How long it runs.
        #[reflect(display_name = "Seconds", min_value = 0.0, max_value = 86400.0, step = 1.0)]
        seconds: f32 = 10.0,
        /// Whether it goes back to 0 when "run" switches off. Otherwise it waits there.
        restarts: bool = true,
    }
    saved {
        time: f64,
        is_running: bool,
    }
    runtime {
        outlets: [Outlet; 2],
    }
}

impl Mechanism for Timer {
    const NAME: &str = "Timer";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["run", RESET];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.0..=86_400.0).contains(&*self.seconds),
            format_args!("seconds is {}. Set it between 0 and 86400.", *self.seconds),
        )
    }

    fn start(&mut self, step: &mut Step) {
        self.outlets =
            [&self.targets, &self.time_targets].map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn is_busy(&self) -> bool {
        self.is_running
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.time as f32);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("time", &mut self.time);
        state.field("is_running", &mut self.is_running);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let (runs, is_reset) =
            (inputs.any_on("run") != Some(false), inputs.any_on(RESET) == Some(true));
        let length = f64::from(*self.seconds);
        self.time = match is_reset || (*self.restarts && !runs) {
            true => 0.0,
            false if self.is_running => (self.time + f64::from(step.elapsed)).min(length),
            false => self.time,
        };
        // Steps that add up to its length must not miss it by a rounding.
        let is_up = self.time >= length - 1e-4 && (self.time > 0.0 || (runs && !is_reset));
        self.is_running = runs && !is_reset && !is_up;
        self.outlets[0].send(step, &self.targets, is_up);
        self.outlets[1].send(step, &self.time_targets, self.time as f32);
    }
}

mechanism! {
    /// Rises or falls towards its input at a set rate, as a pressure or a level does. It stays while "hold" is on.
    #[type_uuid(id = "3c62f0d7-9e15-4b84-8a3f-d07b5e1c92a6")]
    pub struct Ramp;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// Its value when the level starts.
        #[reflect(display_name = "Start (signal)", min_value = -1000000.0, max_value = 1000000.0, step = 0.1)]
        start: f32 = 0.0,
        /// How much it rises by in a second.
        #[reflect(display_name = "Rise (a second)", min_value = 0.0, max_value = 1000000.0, step = 0.1)]
        rise: f32 = 1.0,
        /// How much it falls by in a second.
        #[reflect(display_name = "Fall (a second)", min_value = 0.0, max_value = 1000000.0, step = 0.1)]
        fall: f32 = 1.0,
    }
    saved {
        value: Option<f64>,
    }
    runtime {
        /// What it is on its way to.
        goal: Option<f32>,
        outlet: Outlet,
    }
}

impl Mechanism for Ramp {
    const NAME: &str = "Ramp";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE, "hold"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            *self.rise >= 0.0 && *self.fall >= 0.0 && self.start.is_finite(),
            "its rise or its fall is below 0. Give both as positive rates.",
        )
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn is_busy(&self) -> bool {
        self.goal.is_some()
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.value.map_or(*self.start, |value| value as f32));
    }

    fn keep(&mut self, state: &mut State) {
        state.field("value", &mut self.value);
        state.field("goal", &mut self.goal);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let value = self.value.get_or_insert((*self.start).into());
        // The time that has passed was spent on the way to the old goal.
        if let Some(goal) = self.goal {
            let [rise, fall] = [*self.rise, *self.fall].map(|rate| f64::from(rate * step.elapsed));
            *value = f64::from(goal).min(*value + rise).max(*value - fall);
        }
        let (value, goal) = (*value as f32, inputs.values(VALUE).reduce(f32::max));
        self.goal = goal.filter(|&goal| goal != value && inputs.any_on("hold") != Some(true));
        self.outlet.send(step, &self.targets, value);
    }
}
