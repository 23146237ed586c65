//! A needle that shows a signal.

use super::VALUE;
use fulcrum_bodies::{local_pose, set_local_pose};
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Phase, State, Step, approach, mechanism, prelude::*, require,
    require_part,
};

mechanism! {
    /// Shows its signal with a needle.
    #[type_uuid(id = "6079df51-4dfd-4a6c-9762-b96ff7707afa")]
    pub struct Gauge;
    settings {
        /// The needle, which turns about its own origin. Unassigned, it is this node.
        part: Handle<Node> = Handle::NONE,
        /// What the needle turns about, in its own space.
        #[reflect(display_name = "Axis (direction)", min_value = -1.0, max_value = 1.0)]
        axis: Vector3<f32> = Vector3::z(),
        /// Degrees from the needle's pose in the editor, at 0.
        #[reflect(display_name = "From (°)", min_value = -36000.0, max_value = 36000.0, step = 5.0, precision = 1)]
        from: f32 = -120.0,
        /// Degrees from the needle's pose in the editor, at 1.
        #[reflect(display_name = "To (°)", min_value = -36000.0, max_value = 36000.0, step = 5.0, precision = 1)]
        to: f32 = 120.0,
        /// Seconds by which the needle trails its signal.
        #[reflect(display_name = "Lag (s)", min_value = 0.0, max_value = 10.0, step = 0.05)]
        lag: f32 = 0.15,
    }
    saved {
        rest: Option<UnitQuaternion<f32>>,
        shown: f32,
    }
    runtime {
        wanted: f32,
    }
}

impl Mechanism for Gauge {
    const NAME: &str = "Gauge";
    const PHASE: Phase = Phase::Following;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require_part(graph, node, *self.part, "part")?;
        require(self.axis.norm().is_normal(), "its axis has no length. Set one, such as (0, 0, 1).")
    }

    fn is_busy(&self) -> bool {
        self.shown != self.wanted
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Effects", &["gauge"]);
    }

    fn start(&mut self, step: &mut Step) {
        self.rest.get_or_insert(local_pose(step.graph, step.or_own(*self.part)).rotation);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("shown", &mut self.shown);
        state.field("wanted", &mut self.wanted);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        self.wanted = inputs.changed(VALUE).map_or(self.wanted, |value| value.clamp(0.0, 1.0));
        self.shown += (self.wanted - self.shown) * approach(step.elapsed, *self.lag);
        if (self.wanted - self.shown).abs() < 1e-3 {
            self.shown = self.wanted;
        }
        let part = step.or_own(*self.part);
        let mut pose = local_pose(step.graph, part);
        let angle = (*self.from + (*self.to - *self.from) * self.shown).to_radians();
        pose.rotation = self.rest.unwrap_or_default()
            * UnitQuaternion::from_scaled_axis(self.axis.normalize() * angle);
        set_local_pose(step.graph, part, pose);
    }
}
