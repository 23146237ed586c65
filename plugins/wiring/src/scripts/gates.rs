//! Logic whose output follows its inputs at once.

use super::VALUE;
use crate::{passes_threshold, remap};
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Outlet, Phase, State, Step, Wire, mechanism, prelude::*,
    require,
};

/// Declares a gate with no settings, whose output is a function of its inputs.
macro_rules! gate {
    ($(#[$($attribute:tt)*])* $name:ident, |$inputs:ident| $output:expr) => {
        mechanism! {
            $(#[$($attribute)*])*
            pub struct $name;
            settings {
                /// What it drives.
                targets: Vec<Wire> = Vec::new(),
            }
            runtime {
                outlet: Outlet,
            }
        }

        impl Mechanism for $name {
            const NAME: &str = stringify!($name);
            const PHASE: Phase = Phase::Wiring;
            const INPUTS: &[&str] = &[VALUE];

            fn start(&mut self, step: &mut Step) {
                self.outlet = Outlet::connect(step, &self.targets);
            }

            fn describe(&self, description: &mut Description) {
                description.bare_node("Logic");
            }

            fn run(&mut self, step: &mut Step, $inputs: &Inputs) {
                self.outlet.send(step, &self.targets, $output);
            }
        }
    };
}

gate! {
    /// Sends the lowest of its inputs, so it is on when all of them are.
    #[type_uuid(id = "f6540768-e5fa-4755-a090-1eb730a919ac")]
    All, |inputs| inputs.values(VALUE).reduce(f32::min).unwrap_or(0.0)
}

gate! {
    /// Sends the highest of its inputs, so it is on when any of them is.
    #[type_uuid(id = "96bbf3a3-54ed-4281-94c8-efd8cf719f5e")]
    Any, |inputs| highest(inputs)
}

gate! {
    /// Sends 1 minus its input.
    #[type_uuid(id = "d381af70-69ba-45e8-996b-9aae630d5971")]
    Not, |inputs| 1.0 - highest(inputs)
}

fn highest(inputs: &Inputs) -> f32 {
    inputs.values(VALUE).reduce(f32::max).unwrap_or(0.0)
}

mechanism! {
    /// Turns a value into a switch that does not chatter.
    #[type_uuid(id = "3da1ebd3-d422-4f45-b997-08c8f662dad4")]
    pub struct Threshold;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// It switches on when its input reaches this.
        #[reflect(display_name = "On (0 to 1)", min_value = 0.0, max_value = 1.0, step = 0.05)]
        on: f32 = 0.6,
        /// It switches off when its input falls to this. Too close to On, and a shaky hand flickers it.
        #[reflect(display_name = "Off (0 to 1)", min_value = 0.0, max_value = 1.0, step = 0.05)]
        off: f32 = 0.4,
    }
    saved {
        is_on: bool,
    }
    runtime {
        outlet: Outlet,
    }
}

impl Mechanism for Threshold {
    const NAME: &str = "Threshold";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            *self.off <= *self.on,
            format_args!("off ({}) is above on ({}). Swap them.", *self.off, *self.on),
        )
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

    fn restart(&mut self, _: &mut Step) {
        self.is_on = false;
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        self.is_on = passes_threshold(self.is_on, highest(inputs), *self.on, *self.off);
        self.outlet.send(step, &self.targets, self.is_on);
    }
}

mechanism! {
    /// Maps one range of values on to another, and holds the ends beyond it.
    #[type_uuid(id = "f3c8ade5-f55b-497a-ad76-c807ffb6aa2a")]
    pub struct Remap;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// The input that gives To Start.
        #[reflect(display_name = "From Start (signal)", min_value = -1000.0, max_value = 1000.0, step = 0.05)]
        from_start: f32 = 0.0,
        /// The input that gives To End.
        #[reflect(display_name = "From End (signal)", min_value = -1000.0, max_value = 1000.0, step = 0.05)]
        from_end: f32 = 1.0,
        /// The output at From Start. Make it the higher one to reverse the signal.
        #[reflect(display_name = "To Start (signal)", min_value = -1000.0, max_value = 1000.0, step = 0.05)]
        to_start: f32 = 0.0,
        /// The output at From End.
        #[reflect(display_name = "To End (signal)", min_value = -1000.0, max_value = 1000.0, step = 0.05)]
        to_end: f32 = 1.0,
    }
    runtime {
        outlet: Outlet,
    }
}

impl Mechanism for Remap {
    const NAME: &str = "Remap";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (*self.from_end - *self.from_start).is_normal(),
            "from start and from end are the same. Move them apart, or use a Threshold.",
        )
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let value = remap(
            highest(inputs),
            [*self.from_start, *self.from_end],
            [*self.to_start, *self.to_end],
        );
        self.outlet.send(step, &self.targets, value);
    }
}
