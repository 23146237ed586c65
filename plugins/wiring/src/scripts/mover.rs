//! A door or a lift that a signal moves.

mod clearance;

use super::VALUE;
use clearance::Clearance;
use fulcrum_bodies::{
    Passage, bounds, drawn_pose, local_pose, parent_transform, pose, rigid_part, set_local_pose,
    set_pose,
};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Rig, Sketch, State, Step, Wire,
    mechanism, prelude::*, require, require_part,
};
use fyrox::scene::sound::Sound;

/// Seconds that one which has gone back waits before it tries again.
const RETRY_TIME: f32 = 1.0;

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
        /// The least time, in seconds, from one end to the other. It slows down while it pushes something.
        #[reflect(display_name = "Seconds", min_value = 0.0, max_value = 600.0, step = 0.1)]
        seconds: f32 = 0.5,
        /// Whether it goes back when it is blocked, and tries again a second later. Otherwise it waits there.
        goes_back: bool = false,
        /// These get 1 while a player or a thing that cannot give way is blocking it.
        blocked_targets: Vec<Wire> = Vec::new(),
        /// It loops while the part moves, and is lower while that is slowed.
        running_sound: Handle<Sound> = Handle::NONE,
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
        /// Where its signal had it before `wanted`.
        wanted_before: f32,
        /// While it is going back: the seconds that it has yet to wait when it gets there.
        retreat: Option<f32>,
        is_blocked: bool,
        is_sounding: bool,
        outlet: Outlet,
    }
}

impl Mover {
    /// How far it has gone, from 0 to 1.
    pub fn position(&self) -> f32 {
        self.position.unwrap_or(0.0)
    }

    /// The part's pose at `position`, in its parent's space.
    fn place(&self, position: f32) -> Isometry3<f32> {
        Isometry3::from_parts(self.rest_position.unwrap_or_default().into(), self.rest_rotation)
            * self.motion(position)
    }

    /// Goes as far in this step as its speed, and whatever is in its way, allow.
    fn advance(&mut self, step: &mut Step) -> f32 {
        let goal = if self.retreat.is_some() { self.wanted_before } else { self.wanted };
        let (before, stride) = (self.before, step.seconds / *self.seconds);
        let next = goal.min(before + stride).max(before - stride);
        let place = |share: f32| self.place(before + (next - before) * share);
        let is_moving = next != before && *step.graph.physics.enabled;
        let passage =
            is_moving.then(|| Passage::new(step.graph, step.or_own(*self.part), &place)).flatten();
        let middle = pose(step.graph, step.or_own(*self.part)) * Point3::origin();
        let strides = (goal - before) / (next - before);
        let Clearance { share, is_blocked, squeezed } =
            passage.map_or(Clearance::FREE, |it| Clearance::find(step, &it, middle, strides));
        for (body, by) in squeezed {
            set_pose(step.graph, body, Isometry3::from(by) * pose(step.graph, body));
        }
        self.retreat = match self.retreat {
            Some(wait) if before == goal || is_blocked => {
                Some(wait - step.elapsed).filter(|&it| it > 0.0)
            }
            None if is_blocked && *self.goes_back => Some(RETRY_TIME),
            retreat => retreat,
        };
        self.is_blocked = is_blocked || self.retreat.is_some();
        if share == 1.0 { next } else { before + (next - before) * share }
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
        self.outlet = Outlet::connect(step, &self.blocked_targets);
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(part) {
            body.set_body_type(RigidBodyType::KinematicPositionBased);
        }
    }

    fn is_busy(&self) -> bool {
        self.position() != self.wanted || self.is_blocked || self.is_sounding
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Effects", &["door", "lift", "hoist", "gate"]);
        description.convert("A mover", true, convert);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.position());
        probes.offer("normalized", || self.position());
        probes.offer("blocked", || self.is_blocked);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("position", &mut self.position);
        state.field("wanted", &mut self.wanted);
        state.field("wanted_before", &mut self.wanted_before);
        state.field("retreat", &mut self.retreat);
        state.field("is_blocked", &mut self.is_blocked);
    }

    fn restored(&mut self, _: &mut Step) {
        self.steps = self.position.is_some().into();
    }

    /// It travels back, since a jump could land it in the player.
    fn restart(&mut self, _: &mut Step) {
        (self.wanted, self.wanted_before, self.retreat) = (0.0, self.position(), None);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        if step.elapsed > 0.0 {
            (self.before, self.steps) = (self.position(), self.steps.saturating_add(1));
        }
        let wanted = inputs.changed(VALUE).map_or(self.wanted, |value| value.clamp(0.0, 1.0));
        if wanted != self.wanted {
            (self.wanted_before, self.wanted, self.retreat) = (self.wanted, wanted, None);
        }
        let is_start = self.steps <= 1;
        let position = if is_start { self.wanted } else { self.advance(step) };
        self.position = Some(position);
        self.outlet.send(step, &self.blocked_targets, self.is_blocked);
        let pace = if is_start {
            0.0
        } else {
            (position - self.before).abs() * *self.seconds / step.seconds
        };
        self.is_sounding = pace > 0.0 && self.running_sound.is_some();
        step.play_running(*self.running_sound, pace);

        let (part, local) = (step.or_own(*self.part), self.place(position));
        let (place, rotation) = (local.translation.vector, local.rotation);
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
            _ => set_local_pose(step.graph, part, local),
        }
    }
}
