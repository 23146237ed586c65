//! A door, a lid or a hatch that hands pull and bodies push.

mod outline;

use super::{
    control::{self, LOCK, VALUE, check_parts, mean},
    solid::Solid,
};
use crate::{
    Tuning,
    leaf::{Efforts, Leaf},
};
use fulcrum_bodies::{is_below, local_pose, mount_all, parent_transform, pose, set_local_pose};
use fulcrum_protocol::{
    Description, Holdable, Inputs, Mechanism, Motion, Outlet, Preview, Probes, Pushable, Review,
    Sketch, State, Step, Wire, mechanism, prelude::*, require,
};
use fulcrum_turning::Turning;
use fyrox::{core::algebra::UnitVector3, scene::sound::Sound};

/// Degrees that a handle turns by.
const HANDLE_TURN: f32 = 40.0;
/// Metres a second of its handle, at most, when it is pushed near its hinge.
const FASTEST: f32 = 4.0;

mechanism! {
    /// A solid leaf that swings or slides, and sends 0 when it is shut and 1 when it is wide open.
    #[type_uuid(id = "5d1f8a36-0b7c-4e92-a4d3-6c2e9f7b1a58")]
    #[doc(alias = "lid", alias = "hatch", alias = "hinge")]
    pub struct Door;
    settings {
        /// What it drives. Each target gets 0 when it is shut and 1 when it is wide open.
        targets: Vec<Wire> = Vec::new(),
        /// Whether it slides along its axis. Otherwise it swings about that.
        slides: bool = false,
        /// How far it opens from its pose in the editor: degrees, or world metres if it slides.
        #[reflect(display_name = "Opening (° or m)", min_value = 0.01, max_value = 360.0, step = 1.0)]
        opening: f32 = 100.0,
        /// How far it is open when the level starts, in the same unit.
        #[reflect(display_name = "Start (° or m)", min_value = 0.0, max_value = 360.0, step = 1.0)]
        start: f32 = 0.0,
        /// What it swings about or slides along, in the part's own space. Reverse it to open the other way.
        #[reflect(display_name = "Axis (direction)", min_value = -1.0, max_value = 1.0)]
        axis: Vector3<f32> = Vector3::y(),
        /// The node that moves, with its origin on the hinge. Put a static rigid body below it.
        part: Handle<Node> = Handle::NONE,
        /// A node below the part, where a hand takes it. A first child named "Other side" is the far handle.
        handle: Handle<Node> = Handle::NONE,
        /// Metres from the handle within which a hand takes it.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.12,
        /// Whether its handle must be turned to open it, once it is shut.
        latches: bool = false,
        /// A node below the part that turns with the handle, about its own +Z, and has the handle below it.
        latch_lever: Handle<Node> = Handle::NONE,
        /// Seconds that a closer takes to shut it from wide open. At 0 it has none.
        #[reflect(display_name = "Closer (s)", min_value = 0.0, max_value = 60.0, step = 0.5)]
        closer: f32 = 0.0,
        /// Whether it stays shut, once it is. A wire into its "lock" input overrides this.
        locked: bool = false,
        /// Played when its latch is drawn.
        click_sound: Handle<Sound> = Handle::NONE,
        /// Played when it shuts, or meets something.
        stop_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        rest_position: Option<Vector3<f32>>,
        rest_rotation: UnitQuaternion<f32>,
        lever_rest: UnitQuaternion<f32>,
        value: Option<f32>,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        #[component(include)]
        pushable: Pushable,
        leaf: Leaf,
        solid: Solid,
        outlet: Outlet,
        is_locked: bool,
    }
}

impl Door {
    /// Degrees from shut, or world metres if it slides.
    pub fn value(&self) -> f32 {
        self.leaf.travel.value()
    }

    /// Puts it at a [`value`](Self::value), whatever is in the way.
    pub fn set_value(&mut self, value: f32) {
        self.leaf = Leaf::at(value, &self.tuning());
        self.value = Some(self.value());
    }

    fn tuning(&self) -> Tuning<'static> {
        let overtravel = if *self.slides { 0.02 } else { 3.0 };
        Tuning { min: 0.0, max: *self.opening, overtravel, coast: 0.25, ..Tuning::default() }
    }

    /// The part's pose at a value, in its parent's space.
    fn place(&self, graph: &Graph, value: f32) -> Isometry3<f32> {
        let rest = Isometry3::from_parts(
            self.rest_position.unwrap_or_default().into(),
            self.rest_rotation,
        );
        if *self.slides {
            let axis = self.holdable.axis_in_parent(graph);
            let scale = parent_transform(graph, self.holdable.part).transform_vector(&axis).norm();
            Isometry3::from(axis * value / scale) * rest
        } else {
            rest * UnitQuaternion::from_scaled_axis(self.axis.normalize() * value.to_radians())
        }
    }

    fn pull(&self, graph: &Graph) -> Option<f64> {
        let (geometry, motions) = self.holdable.motions(graph);
        let turning = Turning {
            axis: geometry.axis,
            radius: geometry.arm(geometry.handle).norm(),
            wrist: false,
        };
        let moved = motions.map(|(_, [from, to])| match *self.slides {
            true => (to.translation.vector - from.translation.vector).dot(&geometry.axis).into(),
            false => turning.degrees(&from, &to),
        });
        mean(&self.holdable, moved)
    }

    /// The share of its turn that the hands turned the handle by: with the wrist, or by pressing it down.
    fn twist(&self, graph: &Graph) -> f32 {
        let lever = if self.latch_lever.is_some() { *self.latch_lever } else { *self.handle };
        let (world, to_base) =
            (self.holdable.geometry(graph), pose(graph, self.holdable.base).inverse());
        let mirror = graph[lever].global_transform().determinant().signum();
        let axis = UnitVector3::new_normalize(to_base * pose(graph, lever) * Vector3::z() * mirror);
        let spindle = to_base * (pose(graph, lever) * Point3::origin() - world.pivot);
        let (local, motions) = self.holdable.motions(graph);
        let spoke = axis.cross(&(local.handle.coords - spindle));
        let turning = Turning { axis, radius: 0.0, wrist: true };
        let wrist = |hand: Isometry3<f32>| Isometry3::from_parts(Default::default(), hand.rotation);
        let turned = motions.map(|(_, [from, to])| {
            let twisted = turning.degrees(&wrist(from), &wrist(to)) as f32;
            let travel = to.translation.vector - from.translation.vector;
            let pressed = (travel.dot(&spoke) / spoke.norm_squared().max(0.05 * 0.05)).to_degrees();
            // A hand that goes round with the handle does both at once.
            if pressed.abs() > twisted.abs() { pressed } else { twisted }
        });
        turned.sum::<f32>() / HANDLE_TURN
    }

    /// The speed of its value at which `point` gives way at `velocity`.
    fn speed_for(
        &self,
        graph: &Graph,
        (point, velocity): (Point3<f32>, Vector3<f32>),
    ) -> Option<f32> {
        let geometry = self.holdable.geometry(graph);
        let rate = |point| match *self.slides {
            true => *geometry.axis,
            false => geometry.axis.cross(&geometry.arm(point)) * 1f32.to_radians(),
        };
        let along = rate(point).dot(&velocity);
        let fastest = FASTEST / rate(geometry.handle).norm();
        (along.abs() > 0.3 * rate(point).norm() * velocity.norm())
            .then(|| (velocity.norm_squared() / along).min(fastest).max(-fastest))
    }
}

impl Mechanism for Door {
    const NAME: &str = "Door";
    const INPUTS: &[&str] = &[VALUE, LOCK];
    const PREVIEWS: bool = true;

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        let (opening, closer) = (*self.opening, *self.closer);
        require(
            opening > 0.0 && opening <= 1000.0,
            format_args!("opening is {opening}. Set it above 0, and at most 1000."),
        )?;
        require(
            (0.0..1e4).contains(&closer),
            format_args!("closer is {closer}. Set it to 0, or to some seconds."),
        )?;
        check_parts(graph, node, *self.part, *self.handle, *self.axis)?;
        require(
            self.latch_lever.is_none()
                || is_below(
                    graph,
                    *self.latch_lever,
                    if self.part.is_some() { *self.part } else { node },
                ) && *self.latch_lever != *self.part,
            "its latch lever is not below its part. Make it a child of that, or unassign it.",
        )
    }

    fn advise(&self, review: &mut Review) {
        self.advise_on_leaf(review);
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        self.draw_opening(graph, node, sketch);
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Doors", &["hinged_door", "sliding_door", "doorway", "cabinet", "lid"]);
        description.convert("A door", false, outline::convert);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.value());
        probes.offer("normalized", || self.leaf.travel.normalized(&self.tuning()));
        probes.offer("latched", || self.leaf.is_fast(*self.latches, self.is_locked));
        probes.offer("blocked", || self.leaf.travel.is_obstructed());
    }

    fn start(&mut self, step: &mut Step) {
        let (verb, motion) =
            ("Open or shut", if *self.slides { Motion::Slide } else { Motion::Swing });
        let trigger_verb = if *self.latches { "Turn the handle" } else { "" };
        self.holdable =
            Holdable { verb, trigger_verb, motion, axis: *self.axis, ..Holdable::default() };
        control::describe(&mut self.holdable, step, *self.part, *self.handle, *self.reach, 0.0);
        self.pushable.part = self.holdable.part;
        if self.rest_position.is_none() {
            let rest = local_pose(step.graph, self.holdable.part);
            (self.rest_position, self.rest_rotation) =
                (Some(rest.translation.vector), rest.rotation);
            self.lever_rest = local_pose(step.graph, *self.latch_lever).rotation;
        }
        let was_open = self.value.unwrap_or(0.0);
        self.set_value(self.value.unwrap_or(*self.start));
        let at = self.holdable.geometry(step.graph);
        let shut =
            UnitQuaternion::from_axis_angle(&at.axis, -was_open.to_radians()) * at.arm(at.handle);
        if !*self.slides && at.axis.cross(&shut).y > 0.7 * shut.norm() {
            self.holdable.motion = Motion::Lift;
        }
        self.outlet = Outlet::connect(step, &self.targets);
        self.solid = Solid::new(Leaf::at(*self.start, &self.tuning()).travel.value(), false);
        mount_all(step.graph, step.node);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("leaf", &mut self.leaf);
        // Its opening may have been changed since.
        if state.is_restoring() && self.value() > *self.opening {
            self.set_value(self.value());
        }
    }

    fn restart(&mut self, _: &mut Step) {
        self.set_value(*self.start);
    }

    fn is_busy(&self) -> bool {
        self.leaf.is_moving(*self.closer)
    }

    fn hear(&mut self, message: &dyn ScriptMessagePayload, _: &mut Step) -> bool {
        let Some(Preview(share)) = message.downcast_ref() else { return false };
        self.set_value(share * *self.opening);
        true
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let (tuning, part, from, mut leaf) =
            (self.tuning(), self.holdable.part, self.value(), self.leaf);
        if let Some(share) =
            inputs.changed(VALUE).filter(|&it| it != leaf.travel.normalized(&tuning))
        {
            leaf = Leaf::at(share * tuning.max, &tuning);
        }
        self.is_locked = inputs.any_on(LOCK).unwrap_or(*self.locked);
        let efforts = Efforts {
            pull: self.pull(step.graph),
            twist: if *self.latches { self.twist(step.graph) } else { 0.0 },
            is_unlatching: self.holdable.holds.iter().any(|hold| hold.trigger.is_closed()),
            push: self.pushable.push.take().and_then(|push| self.speed_for(step.graph, push)),
            has_latch: *self.latches,
            is_locked: self.is_locked,
            // A preview in the editor stays where it is put.
            closer: if *step.graph.physics.enabled { *self.closer } else { 0.0 },
        };
        let felt = leaf.step(&tuning, &efforts, step.elapsed);
        let (mut solid, place) =
            (std::mem::take(&mut self.solid), |graph: &Graph, value| self.place(graph, value));
        let bump = solid.make_way(step, &self.holdable, (&mut leaf.travel, &tuning), from, place);
        self.solid = solid;
        let felt = if leaf.travel.is_obstructed() { bump } else { felt };
        (self.leaf, self.value) = (leaf, Some(leaf.travel.value()));
        set_local_pose(step.graph, part, self.place(step.graph, self.value()));
        let mut lever = local_pose(step.graph, *self.latch_lever);
        lever.rotation = self.lever_rest
            * UnitQuaternion::from_scaled_axis(
                Vector3::z() * (leaf.handle * HANDLE_TURN).to_radians(),
            );
        set_local_pose(step.graph, *self.latch_lever, lever);
        control::give_feedback(felt, &self.holdable, step, *self.click_sound, *self.stop_sound);
        self.outlet.send(step, &self.targets, leaf.travel.normalized(&tuning));
    }
}
