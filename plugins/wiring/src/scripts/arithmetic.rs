//! Logic on values that are more than switches.

use super::VALUE;
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Outlet, Phase, Step, Wire, mechanism, prelude::*, require,
};

mechanism! {
    /// Sends 1 while its input is from Low to High.
    #[type_uuid(id = "8b3e5f21-6c0a-4d97-b4e8-19a7c2d6f035")]
    pub struct Range;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// The least value that is within it.
        #[reflect(display_name = "Low (signal)", min_value = -1000000.0, max_value = 1000000.0, step = 0.1)]
        low: f32 = 0.25,
        /// The greatest value that is within it.
        #[reflect(display_name = "High (signal)", min_value = -1000000.0, max_value = 1000000.0, step = 0.1)]
        high: f32 = 0.75,
    }
    runtime {
        outlet: Outlet,
    }
}

impl Mechanism for Range {
    const NAME: &str = "Range";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            *self.low <= *self.high,
            format_args!("low ({}) is above high ({}). Swap them.", *self.low, *self.high),
        )
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let value = inputs.values(VALUE).reduce(f32::max).unwrap_or(0.0);
        self.outlet.send(step, &self.targets, (*self.low..=*self.high).contains(&value));
    }
}

mechanism! {
    /// Sends the total of the wires into "add", less those into "subtract".
    #[type_uuid(id = "2f9a4c68-d1b7-4e30-9c55-a8e0b3f7d142")]
    pub struct Sum;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// This is added too.
        #[reflect(display_name = "Offset (signal)", min_value = -1000000.0, max_value = 1000000.0, step = 0.1)]
        offset: f32 = 0.0,
    }
    runtime {
        outlet: Outlet,
    }
}

impl Mechanism for Sum {
    const NAME: &str = "Sum";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["add", "subtract"];

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        // In double precision, so that the order of the wires does not show.
        let [added, taken] =
            ["add", "subtract"].map(|it| inputs.values(it).map(f64::from).sum::<f64>());
        self.outlet.send(step, &self.targets, (f64::from(*self.offset) + added - taken) as f32);
    }
}

mechanism! {
    /// Sends the product of the wires into it.
    #[type_uuid(id = "e47c19b5-08d3-4a6f-82b9-5d6f1c0a7e93")]
    pub struct Product;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// It is multiplied by this too.
        #[reflect(display_name = "Factor (×)", min_value = -1000000.0, max_value = 1000000.0, step = 0.1)]
        factor: f32 = 1.0,
    }
    runtime {
        outlet: Outlet,
    }
}

impl Mechanism for Product {
    const NAME: &str = "Product";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let product: f64 = inputs.values(VALUE).chain([*self.factor]).map(f64::from).product();
        self.outlet.send(step, &self.targets, product as f32);
    }
}
