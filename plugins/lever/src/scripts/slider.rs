//! A control that slides: a fader, a bolt or a drawer.

use super::{
    control::{self, check_parts, mean, one_way_control},
    drawing,
    solid::Solid,
};
use crate::{Spring, Travel, Tuning};
use fulcrum_bodies::{local_pose, parent_transform, set_local_pose};
use fulcrum_protocol::{
    Description, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, Preview, Probes, Pushable,
    Review, Rig, Sketch, State, Step, Track, Wire, mechanism, prelude::*,
};
use fyrox::scene::sound::Sound;

mechanism! {
    /// Slides along an axis under a hand, between two limits, and sends its value from 0 to 1.
    #[type_uuid(id = "99b4f5c2-0c0c-44b8-a043-45a6557095f8")]
    pub struct Slider;
    settings {
        /// What it drives. Each target gets 0 at the lower limit and 1 at the upper.
        targets: Vec<Wire> = Vec::new(),
        /// The lower limit, in world metres from the place that it has in the editor.
        #[reflect(display_name = "Min (m)", min_value = -1000.0, max_value = 1000.0, step = 0.01)]
        min: f32 = 0.0,
        /// The upper limit, in world metres.
        #[reflect(display_name = "Max (m)", min_value = -1000.0, max_value = 1000.0, step = 0.01)]
        max: f32 = 0.3,
        /// Where it is when the level starts, in metres.
        #[reflect(display_name = "Start (m)", min_value = -1000.0, max_value = 1000.0, step = 0.01)]
        start: f32 = 0.0,
        /// What it slides along, in the part's own space.
        #[reflect(display_name = "Axis (direction)", min_value = -1.0, max_value = 1.0)]
        axis: Vector3<f32> = Vector3::z(),
        /// The node that slides. Unassigned, it is this node.
        part: Handle<Node> = Handle::NONE,
        /// A node below the part, where a hand takes it.
        handle: Handle<Node> = Handle::NONE,
        /// Metres from the handle within which a hand takes it. Too large, and it steals from its neighbours.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.1,
        /// Metres of a hand's travel past a limit that must be undone before it moves back. Too much feels stuck.
        #[reflect(display_name = "Overtravel (m)", min_value = 0.0, max_value = 0.5, step = 0.01)]
        overtravel: f32 = 0.02,
        /// The places, in metres, at which it clicks.
        #[reflect(display_name = "Detents (m)", min_value = -1000.0, max_value = 1000.0)]
        detents: Vec<f32> = Vec::new(),
        /// Metres from a detent at which it is caught. Keep it under a third of their spacing.
        #[reflect(display_name = "Detent Width (m)", min_value = 0.0, max_value = 0.2, step = 0.005)]
        detent_width: f32 = 0.01,
        /// Where it goes when it is let go.
        spring: Spring = Spring::Off,
        /// The place that a ToValue spring returns it to, in metres.
        #[reflect(display_name = "Spring Value (m)", min_value = -1000.0, max_value = 1000.0, step = 0.01)]
        spring_value: f32 = 0.0,
        /// Seconds that the spring takes to close two thirds of the gap.
        #[reflect(display_name = "Spring Time (s)", min_value = 0.0, max_value = 10.0, step = 0.05)]
        spring_time: f32 = 0.1,
        /// Seconds by which it trails the hand. 0.1 feels heavy, and 0.5 feels broken.
        #[reflect(display_name = "Weight (s)", min_value = 0.0, max_value = 2.0, step = 0.02)]
        weight: f32 = 0.0,
        /// Seconds that it keeps sliding for after it is let go. At 0 it stops dead.
        #[reflect(display_name = "Coast (s)", min_value = 0.0, max_value = 10.0, step = 0.1)]
        coast: f32 = 0.0,
        /// Whether hands cannot move it. A wire into its "lock" input overrides this.
        locked: bool = false,
        /// Metres that a tracked hand may stray before it loses its hold. At 0 it never does.
        #[reflect(display_name = "Breakaway (m)", min_value = 0.0, max_value = 2.0, step = 0.05)]
        breakaway: f32 = 0.0,
        /// Played at each detent.
        click_sound: Handle<Sound> = Handle::NONE,
        /// Played when it meets a limit.
        stop_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        rest: Option<Vector3<f32>>,
        value: Option<f32>,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        #[component(include)]
        pushable: Pushable,
        travel: Travel,
        solid: Solid,
        outlet: Outlet,
    }
}

impl Slider {
    /// World metres along the axis from the rest pose.
    pub fn value(&self) -> f32 {
        self.travel.value()
    }

    one_way_control!(methods);

    /// The part's pose at a value, in its parent's space.
    fn place(&self, graph: &Graph, value: f32) -> Isometry3<f32> {
        let (part, axis) = (self.holdable.part, self.holdable.axis_in_parent(graph));
        let scale = parent_transform(graph, part).transform_vector(&axis).norm();
        let mut pose = local_pose(graph, part);
        pose.translation.vector = self.rest.unwrap_or_default() + axis * value / scale;
        pose
    }

    fn hand_motion(&self, graph: &Graph) -> Option<f64> {
        let (geometry, motions) = self.holdable.motions(graph);
        mean(
            &self.holdable,
            motions.map(|(_, [from, to])| {
                (to.translation.vector - from.translation.vector).dot(&geometry.axis).into()
            }),
        )
    }
}

impl Mechanism for Slider {
    const NAME: &str = "Slider";

    one_way_control!(mechanism);

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        self.tuning().check()?;
        check_parts(graph, node, *self.part, *self.handle, *self.axis)
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let part = if self.part.is_some() { *self.part } else { node };
        let (axis, handle, motion) = (*self.axis, *self.handle, Motion::Slide);
        if graph.is_valid_handle(handle) {
            let control = Holdable { part, axis, handle, motion, ..Holdable::default() };
            let place = control.geometry(graph);
            drawing::draw_axis(sketch, graph, control, place.handle, self.max.max(0.0) + 0.15);
            let origin = place.handle - *place.axis * self.value.unwrap_or(0.0);
            sketch.circle(Ink::Grip, place.handle, *place.axis, *self.reach);
            drawing::draw_travel(
                sketch,
                Track { origin, axis: place.axis, arm: None },
                &self.tuning(),
                0.01,
            );
        }
    }

    fn start(&mut self, step: &mut Step) {
        self.holdable = Holdable {
            verb: "Slide",
            motion: Motion::Slide,
            axis: *self.axis,
            ..Holdable::default()
        };
        self.begin(step);
        self.pushable.part = self.holdable.part;
        self.rest.get_or_insert(local_pose(step.graph, self.holdable.part).translation.vector);
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Controls", &["slider", "drawer"]);
        description.convert("A slider", false, convert);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        if let Some((_, velocity)) = self.pushable.push.take().filter(|_| !self.holdable.is_held())
        {
            self.travel.shove(velocity.dot(&self.holdable.geometry(step.graph).axis));
        }
        self.travel_on(step, inputs);
    }
}

/// A plate or a rod slides along its length. Anything thicker pulls out, as a drawer does.
fn convert(rig: &mut Rig) -> Handle<Node> {
    let form = rig.form;
    let [thin, middle, long] = form.axes_by_length();
    let outmost = (form.frame.rotation.inverse() * form.outward).iamax();
    let is_drawer = rig.is_part && !form.is_plate() && form.size[middle] > 0.4 * form.size[long];
    let axis = if is_drawer { outmost } else { long };
    let grip = if form.is_plate() { form.outer_end(thin) } else { form.outer_end(axis) };
    let part = rig.marker(rig.root, "Part", form.foot * Point3::origin());
    let handle = rig.marker(part, "Handle", grip);
    let way = rig.local(form.out(axis)).normalize();
    rig.script(rig.root, |slider: &mut Slider| {
        (*slider.part, *slider.handle, *slider.axis) = (part, handle, way);
        *slider.max = (form.size[axis] * 80.0).ceil().max(5.0) / 100.0;
    });
    part
}
