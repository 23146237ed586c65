//! Targets that move a node.

use super::VALUE;
use fulcrum_bodies::{
    bounds, drawn_pose, local_pose, parent_transform, rigid_part, set_local_pose,
};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Phase, Probes, Rig, Sketch, State, Step, approach,
    mechanism, prelude::*, require, require_part,
};

mechanism! {
    /// Carries a door or a lift between two poses, as far as its signal says. The pose in the editor is 0.
    #[type_uuid(id = "733f5765-9bd2-496c-8529-2ceb2b2bd0fa")]
    pub struct Mover;
    settings {
        /// The node that moves. Unassigned, it is this node. Make it a rigid body, so that it pushes things.
        part: Handle<Node> = Handle::NONE,
        /// Where it is at 1, in metres in its own space.
        #[reflect(display_name = "Slide (m)", min_value = -1000.0, max_value = 1000.0, step = 0.1)]
        slide: Vector3<f32> = Vector3::new(0.0, 2.0, 0.0),
        /// Degrees that it has swung by at 1, about its own origin.
        #[reflect(display_name = "Swing (°)", min_value = -36000.0, max_value = 36000.0, step = 5.0, precision = 1)]
        swing: f32 = 0.0,
        /// What it swings about, in its own space.
        #[reflect(display_name = "Axis (direction)", min_value = -1.0, max_value = 1.0)]
        axis: Vector3<f32> = Vector3::y(),
        /// The least time, in seconds, from one end to the other. Near 0, it flings what it pushes.
        #[reflect(display_name = "Seconds", min_value = 0.0, max_value = 600.0, step = 0.1)]
        seconds: f32 = 0.5,
    }
    saved {
        rest_position: Option<Vector3<f32>>,
        rest_rotation: UnitQuaternion<f32>,
        position: Option<f32>,
    }
    runtime {
        wanted: f32,
        /// Its position when this step began.
        before: f32,
        steps: u32,
    }
}

impl Mover {
    /// How far it has gone, from 0 to 1.
    pub fn position(&self) -> f32 {
        self.position.unwrap_or(0.0)
    }

    /// The part's pose at `position`, in the space of its pose at 0.
    fn motion(&self, position: f32) -> Isometry3<f32> {
        let axis = self.axis.try_normalize(0.0).unwrap_or_default();
        Isometry3::new(*self.slide * position, axis * (*self.swing * position).to_radians())
    }
}

/// A plate with its origin on an edge swings on that. Any other slides its own length, and
/// anything else rises.
fn convert(rig: &mut Rig) -> Handle<Node> {
    let (form, mut mover) = (rig.form, Mover::default());
    let [_, middle, long] = form.axes_by_length();
    match form.is_plate().then(|| form.hinge()) {
        Some(hinge) if hinge.is_marked => {
            rig.move_root(Isometry3::from_parts(hinge.pivot.into(), form.foot.rotation));
            (*mover.slide, *mover.swing, *mover.axis) =
                (Vector3::zeros(), 90.0, rig.local_axis(hinge.axis));
        }
        Some(_) => {
            let axis = form.steeper(middle, long);
            *mover.slide = rig.local(form.out(axis) * form.out(axis).y.signum() * form.size[axis]);
        }
        None => *mover.slide = rig.local(Vector3::y() * form.upright_size.y),
    }
    rig.make_moving(rig.root, RigidBodyType::KinematicPositionBased);
    rig.graph[rig.root].add_script(mover);
    rig.root
}

impl Mechanism for Mover {
    const NAME: &str = "Mover";
    const PHASE: Phase = Phase::Following;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require_part(graph, node, *self.part, "part")?;
        require(
            (self.slide.norm() + *self.swing).is_finite() && *self.seconds >= 0.0,
            "slide and swing must be numbers, and seconds 0 or more.",
        )?;
        require(
            *self.swing == 0.0 || self.axis.norm().is_normal(),
            "its axis has no length. Set one, such as (0, 1, 0).",
        )
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let part = if self.part.is_some() { *self.part } else { node };
        let now = parent_transform(graph, part) * local_pose(graph, part).to_homogeneous();
        let corners = now.try_inverse().and_then(|to_part| bounds(graph, part, &to_part));
        let corners = corners.unwrap_or([-0.1, 0.1].map(Vector3::repeat));
        let at = |position| {
            now * self.motion(self.position()).inv_mul(&self.motion(position)).to_homogeneous()
        };
        sketch.cuboid(Ink::Guide, &at(0.0), corners);
        sketch.cuboid(Ink::Limit, &at(1.0), corners);
        let middle = |step: u8| {
            at(f32::from(step) / 12.0).transform_point(&corners[0].lerp(&corners[1], 0.5).into())
        };
        sketch.line(Ink::Guide, (0..12).map(middle));
        sketch.arrow(Ink::Guide, middle(11), middle(12), 0.15);
        let (space, size) = (now.fixed_resize::<3, 3>(0.0), (corners[1] - corners[0]).max());
        if *self.swing == 0.0 {
            sketch.aim("slide", middle(0), (space, *self.slide), (middle(12) - middle(0)).norm());
        } else {
            sketch.aim("axis", now.transform_point(&Point3::origin()), (space, *self.axis), size);
        }
    }

    fn start(&mut self, step: &mut Step) {
        let part = step.or_own(*self.part);
        if self.rest_position.is_none() {
            let rest = local_pose(step.graph, part);
            (self.rest_position, self.rest_rotation) =
                (Some(rest.translation.vector), rest.rotation);
        }
        // A new level starts where its signal says. One saved in play goes on from where it was.
        (self.wanted, self.steps) = (self.position(), self.position.is_some().into());
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(part) {
            body.set_body_type(RigidBodyType::KinematicPositionBased);
        }
    }

    fn is_busy(&self) -> bool {
        self.position() != self.wanted
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Effects", &["door", "lift", "hoist", "gate"]);
        description.convert("A mover", true, convert);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.position());
        probes.offer("normalized", || self.position());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("position", &mut self.position);
        state.field("wanted", &mut self.wanted);
    }

    fn restored(&mut self, _: &mut Step) {
        self.steps = self.position.is_some().into();
    }

    /// It travels back, since a jump could land it in the player.
    fn restart(&mut self, _: &mut Step) {
        self.wanted = 0.0;
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        if step.elapsed > 0.0 {
            (self.before, self.steps) = (self.position(), self.steps.saturating_add(1));
        }
        self.wanted = inputs.changed(VALUE).map_or(self.wanted, |value| value.clamp(0.0, 1.0));
        let is_start = self.steps <= 1;
        let stride = if is_start { 1.0 } else { step.seconds / *self.seconds };
        let position = self.wanted.min(self.before + stride).max(self.before - stride);
        self.position = Some(position);

        let part = step.or_own(*self.part);
        let motion = self.motion(position);
        let place =
            self.rest_position.unwrap_or_default() + self.rest_rotation * motion.translation.vector;
        let rotation = self.rest_rotation * motion.rotation;
        let has_physics = *step.graph.physics.enabled;
        let (parent, parent_now) =
            (parent_transform(step.graph, part), drawn_pose(step.graph, step.graph[part].parent()));
        match step.graph.try_get_mut_of_type::<RigidBody>(part) {
            // Physics moves it there in this step, and so knows its velocity.
            Ok(body) if !is_start && has_physics => {
                let scaled = rigid_part(&parent)
                    .inverse_transform_point(&parent.transform_point(&place.into()));
                body.set_next_kinematic_position(
                    parent_now * Isometry3::from_parts(scaled.into(), rotation),
                );
                body.wake_up();
            }
            _ => set_local_pose(step.graph, part, Isometry3::from_parts(place.into(), rotation)),
        }
    }
}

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
