//! A control that turns: a lever, a switch, a wheel or a knob.

mod conversion;

use super::{
    control::{self, check_parts, mean, one_way_control},
    drawing,
    solid::Solid,
};
use crate::{Spring, Travel, Tuning};
use fulcrum_bodies::{local_pose, set_local_pose};
use fulcrum_protocol::{
    Description, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, Preview, Probes, Review, Sketch,
    State, Step, Track, Wire, mechanism, prelude::*, require,
};
use fulcrum_turning::Turning;
use fyrox::scene::sound::Sound;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// How a hand takes and turns a [`Lever`].
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Visit,
    Reflect,
    TypeUuidProvider,
    AsRefStr,
    EnumString,
    VariantNames,
)]
#[type_uuid(id = "cffc311d-ee6d-4b1a-992c-23346084a55a")]
#[non_exhaustive]
pub enum Style {
    /// By its handle.
    #[default]
    Arm,
    /// Anywhere on the circle that its handle is on.
    Wheel,
    /// By its handle, with a twist of the wrist as well as by circling.
    Knob,
}

mechanism! {
    /// Turns about an axis under a hand, between two limits, and sends its value from 0 to 1.
    #[type_uuid(id = "c6725547-e49b-481f-8de6-fc6847eded26")]
    pub struct Lever;
    settings {
        /// What it drives. Each target gets 0 at the lower limit and 1 at the upper.
        targets: Vec<Wire> = Vec::new(),
        /// The lower limit, in degrees from the pose that it has in the editor.
        #[reflect(display_name = "Min (°)", min_value = -36000.0, max_value = 36000.0, step = 5.0, precision = 1)]
        min: f32 = -45.0,
        /// The upper limit, in degrees. The range may be many turns.
        #[reflect(display_name = "Max (°)", min_value = -36000.0, max_value = 36000.0, step = 5.0, precision = 1)]
        max: f32 = 45.0,
        /// Where it is when the level starts, in degrees.
        #[reflect(display_name = "Start (°)", min_value = -36000.0, max_value = 36000.0, step = 5.0, precision = 1)]
        start: f32 = 0.0,
        /// What it turns about, in the part's own space. Reverse it to swap the ends.
        #[reflect(display_name = "Axis (direction)", min_value = -1.0, max_value = 1.0)]
        axis: Vector3<f32> = Vector3::x(),
        /// The node that turns. Unassigned, it is this node.
        part: Handle<Node> = Handle::NONE,
        /// A child of the part, which the part turns about. Unassigned, it turns about its own origin.
        pivot: Handle<Node> = Handle::NONE,
        /// A node below the part, where a hand takes it. For a wheel, any point of the rim.
        handle: Handle<Node> = Handle::NONE,
        /// Arm: taken by the handle. Wheel: anywhere on the rim. Knob: turned by the wrist too.
        style: Style = Style::Arm,
        /// Metres from the handle within which a hand takes it. Too large, and it steals from its neighbours.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.1,
        /// Degrees of a hand's travel past a limit that must be undone before it moves back. Too much feels stuck.
        #[reflect(display_name = "Overtravel (°)", min_value = 0.0, max_value = 90.0, step = 1.0)]
        overtravel: f32 = 5.0,
        /// The angles, in degrees, at which it clicks into place.
        #[reflect(display_name = "Detents (°)", min_value = -36000.0, max_value = 36000.0)]
        detents: Vec<f32> = Vec::new(),
        /// Degrees from a detent at which it is caught. Keep it under a third of their spacing.
        #[reflect(display_name = "Detent Width (°)", min_value = 0.0, max_value = 45.0, step = 0.5)]
        detent_width: f32 = 3.0,
        /// Where it goes when it is let go.
        spring: Spring = Spring::Off,
        /// The angle that a ToValue spring returns it to, in degrees.
        #[reflect(display_name = "Spring Value (°)", min_value = -36000.0, max_value = 36000.0, step = 5.0, precision = 1)]
        spring_value: f32 = 0.0,
        /// Seconds that the spring takes to close two thirds of the gap.
        #[reflect(display_name = "Spring Time (s)", min_value = 0.0, max_value = 10.0, step = 0.05)]
        spring_time: f32 = 0.1,
        /// Seconds by which it trails the hand. 0.1 feels heavy, and 0.5 feels broken.
        #[reflect(display_name = "Weight (s)", min_value = 0.0, max_value = 2.0, step = 0.02)]
        weight: f32 = 0.0,
        /// Seconds that it keeps turning for after it is let go. At 0 it stops dead.
        #[reflect(display_name = "Coast (s)", min_value = 0.0, max_value = 10.0, step = 0.1)]
        coast: f32 = 0.0,
        /// Whether hands cannot move it. A wire into its "lock" input overrides this.
        locked: bool = false,
        /// Metres that a tracked hand may stray before it loses its hold. At 0 it never does.
        #[reflect(display_name = "Breakaway (m)", min_value = 0.0, max_value = 2.0, step = 0.05)]
        breakaway: f32 = 0.0,
        /// Another control, such as a throttle. While a mouse or a pad holds this one, the walking keys or stick work that.
        other_hand: Handle<Node> = Handle::NONE,
        /// Played at each detent.
        click_sound: Handle<Sound> = Handle::NONE,
        /// Played when it meets a limit.
        stop_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        rest: Option<UnitQuaternion<f32>>,
        /// Where the pivot stays, in the space of the part's parent.
        hinge: Option<Vector3<f32>>,
        value: Option<f32>,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        travel: Travel,
        solid: Solid,
        outlet: Outlet,
    }
}

impl Lever {
    /// Degrees from the rest pose, positive by the right-hand rule about the axis.
    pub fn value(&self) -> f32 {
        self.travel.value()
    }

    one_way_control!(methods);

    /// From the part's origin to its pivot, along the part's own axes.
    fn offset(&self, graph: &Graph) -> Vector3<f32> {
        let scale = graph[self.holdable.part].local_transform().scale();
        local_pose(graph, *self.pivot).translation.vector.component_mul(scale)
    }

    /// The part's pose at a value, in its parent's space.
    fn place(&self, graph: &Graph, value: f32) -> Isometry3<f32> {
        let mut pose = local_pose(graph, self.holdable.part);
        let turn = UnitQuaternion::from_scaled_axis(self.axis.normalize() * value.to_radians());
        pose.rotation = self.rest.unwrap_or_default() * turn;
        if let Some(hinge) = self.hinge {
            pose.translation.vector = hinge - pose.rotation * self.offset(graph);
        }
        pose
    }

    fn hand_motion(&self, graph: &Graph) -> Option<f64> {
        let (geometry, motions) = self.holdable.motions(graph);
        let turning = Turning {
            axis: geometry.axis,
            radius: geometry.arm(geometry.handle).norm(),
            wrist: *self.style == Style::Knob,
        };
        mean(&self.holdable, motions.map(|(_, [from, to])| turning.degrees(&from, &to)))
    }
}

impl Mechanism for Lever {
    const NAME: &str = "Lever";

    one_way_control!(mechanism);

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        self.tuning().check()?;
        check_parts(graph, node, *self.part, *self.handle, *self.axis)?;
        let part = if self.part.is_some() { *self.part } else { node };
        require(
            self.pivot.is_none() || graph[part].children().contains(&self.pivot),
            "its pivot is not a child of its part. Make it one, or unassign it.",
        )
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let part = if self.part.is_some() { *self.part } else { node };
        let (pivot, axis, handle) = (*self.pivot, *self.axis, *self.handle);
        if !graph.is_valid_handle(handle) {
            return;
        }
        let control = Holdable { part, pivot, axis, handle, ..Holdable::default() };
        let geometry = control.geometry(graph);
        let spoke = geometry.arm(geometry.handle);
        let (origin, axis) = (geometry.handle - spoke, geometry.axis);
        // Clear of the handle. A knob's is on its axis.
        let way = spoke.try_normalize(1e-3).or(axis.cross(&Vector3::x()).try_normalize(1e-3));
        let arm = way.unwrap_or_else(Vector3::y) * (spoke.norm() * 1.25).max(0.08);
        // The handle is not at 0 while it is being previewed.
        let arm =
            UnitQuaternion::from_axis_angle(&axis, -self.value.unwrap_or(0.0).to_radians()) * arm;
        let half = *axis * arm.norm() * 0.6;
        sketch.line(Ink::Guide, [geometry.pivot - half, geometry.pivot]);
        drawing::draw_axis(sketch, graph, control, geometry.pivot, arm.norm());
        sketch.circle(Ink::Grip, geometry.handle, *axis, *self.reach);
        drawing::draw_travel(sketch, Track { origin, axis, arm: Some(arm) }, &self.tuning(), 1.0);
    }

    fn start(&mut self, step: &mut Step) {
        let (verb, motion) = match *self.style {
            Style::Arm => ("Pull", Motion::Swing),
            Style::Wheel => ("Turn", Motion::Swing),
            Style::Knob => ("Turn", Motion::Twist),
        };
        self.holdable = Holdable {
            verb,
            motion,
            axis: *self.axis,
            pivot: *self.pivot,
            other_hand: *self.other_hand,
            has_rim: *self.style == Style::Wheel,
            ..Holdable::default()
        };
        self.begin(step);
        let rest = local_pose(step.graph, self.holdable.part);
        self.rest.get_or_insert(rest.rotation);
        if self.pivot.is_some() && self.hinge.is_none() {
            self.hinge = Some(rest.translation.vector + rest.rotation * self.offset(step.graph));
        }
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Controls", &["lever", "switch", "throttle"]);
        description.hung_prefabs("Controls", &["isolator", "ball_valve"]);
        description.hung_prefabs("Controls", &["knob", "valve_wheel", "steering_wheel"]);
        description.convert("A lever", false, conversion::lever);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        self.travel_on(step, inputs);
    }
}
