//! A carried tool that fits on a fastener's head, and passes its hand's grip on to it.

mod drive;
mod tip;

pub use tip::Tip;

use super::{Fastener, Size, TOOL_KINDS, about_z, twist_on};
use crate::{Ratchet, torque::Click};
use fulcrum_bodies::{drawn_pose, is_below, pose, set_pose};
use fulcrum_protocol::{
    Carry, Description, Dock, Feedback, Fit, Grasp, Grip, Holdable, Ink, Inputs, Mechanism, Motion,
    Outlet, Phase, Probes, Sketch, State, Step, Wire, mechanism, prelude::*, require,
};
use fyrox::scene::sound::Sound;

/// Metres that a hand lifts it along the bolt's axis to take it off.
const LIFT: f32 = 0.08;

mechanism! {
    /// A rigid body that turns fasteners: a wrench, a screwdriver or a power driver. Its origin is the middle of its jaw or its tip, and +Z goes into the hole.
    #[type_uuid(id = "9e9674a4-9aad-48d0-b1eb-04903526210c")]
    pub struct Wrench;
    settings {
        /// Whether it drives one way and clicks back. The hand's trigger reverses it.
        ratchet: bool = false,
        /// Whether a ratchet or a power driver starts set to turn clockwise, which tightens a right-handed bolt.
        clockwise: bool = false,
        /// A node below it, where a hand takes it.
        handle: Handle<Node> = Handle::NONE,
        /// Metres from the handle within which a hand takes it.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.12,
        /// A node that is swung to one side or the other, to show which way a ratchet drives.
        switch: Handle<Node> = Handle::NONE,
        /// Played at each tooth of a ratchet, and when it is fitted or reversed.
        click_sound: Handle<Sound> = Handle::NONE,
        /// The heads that it fits. With any tip but Hex, it is twisted in the hand and not swung.
        tip: Tip = Tip::Hex,
        /// The one size of thread that it fits. With Custom, it fits all.
        size: Size = Size::Custom,
        /// The torque at which it clicks, or at which a power driver's clutch slips. 0 means never. A signal sets it too.
        #[reflect(display_name = "Torque (N·m)", min_value = 0.0, max_value = 100000.0, step = 1.0)]
        torque: f32 = 0.0,
        /// Newton metres that the hand's trigger sets it to in turn. A ratchet or a driver is set off the bolt.
        #[reflect(display_name = "Torque Steps (N·m)", min_value = 0.0, max_value = 100000.0, step = 1.0)]
        torque_steps: Vec<f32> = Vec::new(),
        /// These get the torque that it is set to. A Readout shows it.
        torque_targets: Vec<Wire> = Vec::new(),
        /// Played when it reaches its torque.
        torque_sound: Handle<Sound> = Handle::NONE,
        /// Above 0, it has a motor that the trigger runs. Off a screw, a tap of the trigger reverses it.
        #[reflect(display_name = "Speed (turns a minute)", min_value = 0.0, max_value = 600.0, step = 10.0)]
        speed: f32 = 0.0,
        /// A node that its motor spins about Z.
        bit: Handle<Node> = Handle::NONE,
        /// Looped while its motor runs.
        motor_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        is_reversed: bool,
        /// The fastener that it is on, if any.
        bolt: Handle<Node>,
        /// Degrees that it was turned from the bolt's own pose when it last ran, or with a motor, from the hole's.
        phase: f64,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        carry: Carry,
        pawl: Ratchet,
        grasp: Grasp,
        /// Degrees that it has asked the bolt to turn by since it took hold.
        driven: f64,
        lifted: f32,
        /// Whether it has been clear of every bolt since it last came off.
        is_clear: bool,
        /// Whether the hand that has it lifted it off a bolt.
        was_lifted: bool,
        /// The torque that it has been set to in play.
        setting: Option<f32>,
        limiter: Click,
        /// Seconds for which the trigger has been held, and for which the clutch has slipped.
        pulled_for: f32,
        slipped_for: f32,
        outlet: Outlet,
    }
}

impl Wrench {
    /// Whether it is on a bolt.
    pub fn is_fitted(&self) -> bool {
        self.bolt.is_some()
    }

    /// Whether a ratchet or a power driver is set to turn clockwise now.
    pub fn drives_clockwise(&self) -> bool {
        *self.clockwise != self.is_reversed
    }

    fn fit(&mut self, step: &mut Step, bolt: Handle<Node>) {
        for (node, occupant) in [(self.bolt, Handle::NONE), (bolt, step.node)] {
            if let Some(dock) = Dock::of_mut(step.graph, node) {
                dock.occupant = occupant;
            }
        }
        (self.bolt, self.grasp, self.lifted, self.is_clear) = (bolt, Grasp::default(), 0.0, false);
        self.holdable.set_base(hole_of(step.graph, bolt).unwrap_or_default());
        let motion = if self.is_swung() { Motion::Wrench } else { Motion::Drive };
        (self.holdable.verb, self.holdable.motion) =
            if bolt.is_some() { ("Turn", motion) } else { ("Pick up", Motion::Carry) };
        self.limiter = Click::default();
        if bolt.is_some() {
            self.carry.fix(step.graph, step.node);
        }
    }

    fn has_motor(&self) -> bool {
        *self.speed > 0.0
    }

    fn is_swung(&self) -> bool {
        *self.tip == Tip::Hex && !self.has_motor()
    }

    fn sit_on_bolt(&mut self, step: &mut Step) -> bool {
        let head = step
            .graph
            .try_get_script_of::<Fastener>(self.bolt)
            .ok()
            .filter(|bolt| bolt.hole().is_some())
            .map(|bolt| *bolt.handle);
        if !self.holdable.is_held() {
            self.lifted = 0.0;
        }
        let Some(head) = head.filter(|_| self.lifted < LIFT) else { return false };
        // As its own parent does, the hole counts as where it was when the step began.
        let hole = self.holdable.base;
        let mut seat = pose(step.graph, hole)
            * drawn_pose(step.graph, hole).inv_mul(&drawn_pose(step.graph, head));
        if self.has_motor() {
            seat.rotation = pose(step.graph, hole).rotation;
        }
        set_pose(step.graph, step.node, seat * about_z(self.phase));
        true
    }

    fn be_carried(&mut self, step: &mut Step) {
        // Playtests and recordings from before it had a handhold offer it as they picked it up.
        self.was_lifted &= self.holdable.is_held();
        let as_taken = self.carry.as_taken(step.graph, &self.holdable).filter(|_| !self.was_lifted);
        let places = [Some(pose(step.graph, step.node)), as_taken];
        let mut places = places.into_iter().flatten().filter(|_| self.holdable.is_held());
        let offered_to = places.find_map(|place| {
            Some((Dock::nearest(step.graph, &self.holdable.fit, &place, true)?, place))
        });
        self.is_clear |= offered_to.is_none();
        if let Some((bolt, place)) =
            offered_to.filter(|&(bolt, _)| self.is_clear && hole_of(step.graph, bolt).is_some())
        {
            let still = hole_of(step.graph, bolt).filter(|_| self.has_motor());
            self.phase = twist_on(&pose(step.graph, still.unwrap_or(bolt)), &place);
            self.fit(step, bolt);
            self.sit_on_bolt(step);
            self.click(step);
        } else {
            self.carry.step(step, &self.holdable);
        }
    }

    fn click(&self, step: &mut Step) {
        self.holdable.pulse(step, 0.3);
        step.play(*self.click_sound);
    }
}

fn hole_of(graph: &Graph, bolt: Handle<Node>) -> Option<Handle<Node>> {
    graph.try_get_script_of::<Fastener>(bolt).ok()?.hole()
}

impl Mechanism for Wrench {
    const NAME: &str = "Wrench";
    const PHASE: Phase = Phase::Following;
    const INPUTS: &[&str] = &["torque"];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        Carry::check(graph, node)?;
        require(
            self.torque_steps
                .iter()
                .chain([&*self.torque])
                .all(|torque| (0.0..=1e5).contains(torque)),
            "a torque is not from 0 to 100000 N·m. Set it so.",
        )?;
        require(
            (0.0..=600.0).contains(&*self.speed),
            "its speed is not from 0 to 600 turns a minute. Set it so.",
        )?;
        require(
            is_below(graph, *self.handle, node),
            "it has no handle. Add a child node where a hand takes it, and assign that.",
        )
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let jaw = pose(graph, node);
        sketch.arrow(Ink::Guide, jaw * Point3::origin(), jaw * Point3::new(0.0, 0.0, 0.06), 0.02);
        sketch.ball(Ink::Grip, pose(graph, *self.handle) * Point3::origin(), *self.reach);
    }

    fn start(&mut self, step: &mut Step) {
        let kind = TOOL_KINDS[if self.has_motor() { 2 } else { usize::from(!self.is_swung()) }];
        let fit = Fit { kind: kind.into(), key: self.tip.key(*self.size) };
        self.outlet = Outlet::connect(step, &self.torque_targets);
        self.holdable = Holdable {
            part: step.node,
            axis: Vector3::z(),
            handle: *self.handle,
            reach: *self.reach,
            two_handed: true,
            fit,
            ..Holdable::default()
        };
        self.carry = Carry::default();
    }

    fn restart(&mut self, step: &mut Step) {
        (self.is_reversed, self.setting) = (false, None);
        self.fit(step, Handle::NONE);
        self.carry.restart(step, &mut self.holdable);
    }

    fn is_busy(&self) -> bool {
        self.is_fitted() || self.carry.is_busy()
    }

    fn hear(&mut self, message: &dyn ScriptMessagePayload, step: &mut Step) -> bool {
        if let Some(pulse) = message.downcast_ref::<Feedback>() {
            self.holdable.pulse(step, pulse.strength);
        } else if let Some(Grip::Take(hand) | Grip::Keep(hand)) = message.downcast_ref::<Grip>()
            && self.is_fitted()
            && self.holdable.holds.first().is_some_and(|hold| hold.hand.is(hand))
        {
            self.pass_on_grip(step);
        }
        false
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs(
            "Screws",
            &[
                "wrench",
                "ratchet",
                "torque_wrench",
                "screwdriver",
                "cross_screwdriver",
                "power_driver",
            ],
        );
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("fitted", || self.is_fitted());
        probes.offer("clockwise", || self.drives_clockwise());
        probes.offer("setting", || self.set_torque());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_reversed", &mut self.is_reversed);
        state.field("bolt", &mut self.bolt);
        state.field("phase", &mut self.phase);
        state.field("carry", &mut self.carry);
        state.field("pawl", &mut self.pawl);
        state.field("grasp", &mut self.grasp);
        state.field("driven", &mut self.driven);
        state.field("lifted", &mut self.lifted);
        state.field("is_clear", &mut self.is_clear);
        state.field("was_lifted", &mut self.was_lifted);
        state.field("setting", &mut self.setting);
        state.field("limiter", &mut self.limiter);
        state.field("pulled_for", &mut self.pulled_for);
    }

    fn restored(&mut self, step: &mut Step) {
        let kept = (
            self.holdable.holds.clone(),
            self.grasp.clone(),
            self.lifted,
            self.is_clear,
            self.limiter,
        );
        self.fit(step, self.bolt);
        (self.holdable.holds, self.grasp, self.lifted, self.is_clear, self.limiter) = kept;
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        // Its bolt may not have started when it did.
        if self.holdable.motion == Motion::None {
            self.fit(step, self.bolt);
        }
        self.setting = inputs.changed("torque").filter(|torque| *torque > 0.0).or(self.setting);
        self.obey_trigger(step);
        let torque = self.set_torque();
        self.outlet.send(step, &self.torque_targets, torque);
        if let Ok(switch) = step.graph.try_get_node_mut(*self.switch) {
            switch.set_rotation(about_z(if self.drives_clockwise() { 35.0 } else { -35.0 }));
        }
        if !self.is_fitted() {
            self.be_carried(step);
        } else if !self.sit_on_bolt(step) {
            // It goes back to its handhold, or each lift would leave it further from the hand.
            self.was_lifted = self.lifted >= LIFT;
            self.holdable.holds.iter_mut().for_each(|hold| hold.is_new |= self.was_lifted);
            self.fit(step, Handle::NONE);
            self.carry.step(step, &self.holdable);
        }
    }
}
