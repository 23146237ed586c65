//! A control that leans two ways at once.

use super::control::{LOCK, advance, check_parts, describe, give_feedback, mean};
use crate::{Spring, Travel, Tuning};
use fulcrum_bodies::{local_pose, pose, set_local_pose};
use fulcrum_protocol::{
    Description, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, Probes, Sketch, State, Step,
    Wire, mechanism, prelude::*, require,
};
use fyrox::scene::sound::Sound;

mechanism! {
    /// A stick that stands along its part's +Y and leans any way. Each of its two signals is 0.5
    /// when it is upright.
    #[type_uuid(id = "854b9d58-a784-4d19-9020-996d06c6b7b9")]
    pub struct Joystick;
    settings {
        /// What its sideways lean drives: 1 to the right (its -X), and 0 to the left.
        right_targets: Vec<Wire> = Vec::new(),
        /// What its forward lean drives: 1 forwards (its +Z), and 0 back.
        forward_targets: Vec<Wire> = Vec::new(),
        /// Degrees that it leans each way.
        #[reflect(display_name = "Lean (°)", min_value = 1.0, max_value = 60.0, step = 1.0)]
        lean: f32 = 25.0,
        /// The node that leans, about its own origin. Unassigned, it is this node.
        part: Handle<Node> = Handle::NONE,
        /// A node below the part, where a hand takes it.
        handle: Handle<Node> = Handle::NONE,
        /// Metres from the handle within which a hand takes it. Too large, and it steals from its neighbours.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.1,
        /// Whether it springs upright when it is let go.
        centres: bool = true,
        /// Whether hands cannot move it. A wire into its "lock" input overrides this.
        locked: bool = false,
        /// Metres that a tracked hand may stray before it loses its hold. At 0 it never does.
        #[reflect(display_name = "Breakaway (m)", min_value = 0.0, max_value = 2.0, step = 0.05)]
        breakaway: f32 = 0.0,
        /// Played when it meets a limit.
        stop_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        rest: Option<UnitQuaternion<f32>>,
        value: Vector2<f32>,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        travels: [Travel; 2],
        outlets: [Outlet; 2],
    }
}

/// To its right, then forwards.
const WAYS: [Vector3<f32>; 2] = [Vector3::new(-1.0, 0.0, 0.0), Vector3::new(0.0, 0.0, 1.0)];

impl Joystick {
    /// Degrees of lean, to the right and forwards.
    pub fn value(&self) -> Vector2<f32> {
        self.value
    }

    fn tuning(&self) -> Tuning<'static> {
        let spring = if *self.centres { Spring::ToValue } else { Spring::Off };
        Tuning {
            min: -*self.lean,
            max: *self.lean,
            overtravel: 5.0,
            spring,
            spring_time: 0.06,
            ..Tuning::default()
        }
    }

    fn hand_motion(&self, graph: &Graph, way: Vector3<f32>) -> Option<f64> {
        let to_rest = self.rest.unwrap_or_default().inverse();
        let (geometry, motions) = self.holdable.motions(graph);
        // A hand that sinks to the pivot would swing the stick wildly, so its height has a floor.
        let lean = |pose: Isometry3<f32>| {
            let offset = to_rest * pose.translation.vector;
            f64::from(offset.dot(&way).atan2(offset.y.max(geometry.handle.coords.norm() / 2.0)))
                .to_degrees()
        };
        mean(&self.holdable, motions.map(|(_, [from, to])| lean(to) - lean(from)))
    }
}

impl Mechanism for Joystick {
    const NAME: &str = "Joystick";
    const INPUTS: &[&str] = &[LOCK];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require(
            *self.lean > 0.0 && *self.lean <= 60.0,
            format_args!("lean is {}. Set it between 1 and 60 degrees.", *self.lean),
        )?;
        check_parts(graph, node, *self.part, *self.handle, Vector3::y())
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let Ok(handle) = graph.try_get_node(*self.handle) else { return };
        let pivot =
            pose(graph, if self.part.is_some() { *self.part } else { node }) * Point3::origin();
        let (stick, (sin, cos)) =
            (handle.global_position() - pivot.coords, self.lean.to_radians().sin_cos());
        sketch.circle(Ink::Limit, pivot + stick * cos, stick, stick.norm() * sin);
    }

    fn start(&mut self, step: &mut Step) {
        self.holdable = Holdable {
            verb: "Steer",
            motion: Motion::Tilt,
            axis: Vector3::y(),
            ..Holdable::default()
        };
        describe(&mut self.holdable, step, *self.part, *self.handle, *self.reach, *self.breakaway);
        self.rest.get_or_insert(local_pose(step.graph, self.holdable.part).rotation);
        self.travels = [0, 1].map(|way| Travel::at(self.value[way], &self.tuning()));
        self.outlets =
            [&self.right_targets, &self.forward_targets].map(|wires| Outlet::connect(step, wires));
    }

    fn restart(&mut self, _: &mut Step) {
        self.travels = [Travel::at(0.0, &self.tuning()); 2];
    }

    fn is_busy(&self) -> bool {
        self.travels.iter().any(Travel::is_moving)
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Controls", &["joystick"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("lean", || self.value().push(0.0));
    }

    fn keep(&mut self, state: &mut State) {
        state.field("travels", &mut self.travels);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let (tuning, mut stick) = (self.tuning(), Vector3::y());
        for (way, wires) in [&self.right_targets, &self.forward_targets].into_iter().enumerate() {
            let hand = self.hand_motion(step.graph, WAYS[way]);
            let travel = &mut self.travels[way];
            let felt = advance(travel, &tuning, step, inputs, *self.locked, hand);
            give_feedback(felt, &self.holdable, step, Handle::NONE, *self.stop_sound);
            self.outlets[way].send(step, wires, travel.normalized(&tuning));
            self.value[way] = travel.value();
            stick += WAYS[way] * travel.value().to_radians().tan();
        }
        let mut pose = local_pose(step.graph, self.holdable.part);
        pose.rotation = self.rest.unwrap_or_default()
            * UnitQuaternion::rotation_between(&Vector3::y(), &stick).unwrap_or_default();
        set_local_pose(step.graph, self.holdable.part, pose);
    }
}
