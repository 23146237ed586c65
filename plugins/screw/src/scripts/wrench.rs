//! A carried tool that becomes a lever about a bolt's axis, and passes its hand's grip on to it.

use super::{Fastener, about_z, twist_on};
use crate::Ratchet;
use fulcrum_bodies::{drawn_pose, is_below, pose, set_pose};
use fulcrum_protocol::{
    Carry, Description, Dock, Feedback, Fit, Grasp, Grip, Hand, Holdable, Inputs, Mechanism,
    Motion, Phase, Probes, Side, State, Step, mechanism, prelude::*, require,
};
use fulcrum_turning::Turning;
use fyrox::scene::sound::Sound;

/// Metres that a hand lifts it along the bolt's axis to take it off.
const LIFT: f32 = 0.08;

mechanism! {
    /// A rigid body that fits on a hex head. Its origin is the middle of its jaw, and +Z goes into the hole.
    #[type_uuid(id = "9e9674a4-9aad-48d0-b1eb-04903526210c")]
    pub struct Wrench;
    settings {
        /// Whether it drives one way and clicks back. The hand's trigger reverses it.
        ratchet: bool = false,
        /// Whether a ratchet starts set to turn clockwise, which tightens a right-handed bolt.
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
    }
    saved {
        is_reversed: bool,
        /// The fastener that it is on, if any.
        bolt: Handle<Node>,
        /// Degrees that it was turned from the bolt's own pose when it last ran.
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
    }
}

impl Wrench {
    /// Whether it is on a bolt.
    pub fn is_fitted(&self) -> bool {
        self.bolt.is_some()
    }

    /// Whether a ratchet is set to turn clockwise now.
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
        (self.holdable.verb, self.holdable.motion) =
            if bolt.is_some() { ("Turn", Motion::Wrench) } else { ("Pick up", Motion::Carry) };
        if bolt.is_some() {
            self.carry.fix(step.graph, step.node);
        }
    }

    /// Turns the bolt by a hand of its own, which moves only as far as the pawl lets through.
    fn pass_on_grip(&mut self, step: &mut Step) {
        let (geometry, mut motions) = self.holdable.motions(step.graph);
        let turning = Turning {
            axis: geometry.axis,
            radius: geometry.arm(geometry.handle).norm(),
            wrist: false,
        };
        let (swung, lifted) = motions.next().map_or((0.0, 0.0), |(_, [from, to])| {
            (
                turning.degrees(&from, &to),
                (from.translation.vector - to.translation.vector).dot(&geometry.axis),
            )
        });
        drop(motions);
        self.lifted = (self.lifted + lifted).max(0.0);
        let slip_before = self.pawl.slip();
        let (driven, clicked) = if *self.ratchet {
            self.pawl.swing(swung, if self.drives_clockwise() { 1.0 } else { -1.0 })
        } else {
            (swung, false)
        };
        self.phase += self.pawl.slip() - slip_before;
        self.driven += driven;
        if clicked {
            self.click(step);
        }
        let mut hand = Hand::new(
            step.node,
            Side::Right,
            pose(step.graph, self.holdable.base) * about_z(self.driven),
        );
        hand.has_tool = true;
        if self.grasp.held().is_some() {
            self.grasp.keep(step, hand);
        }
        if self.grasp.held().is_none() {
            self.grasp.take(step, self.bolt, hand);
        }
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
        let seat = pose(step.graph, hole)
            * drawn_pose(step.graph, hole).inv_mul(&drawn_pose(step.graph, head));
        set_pose(step.graph, step.node, seat * about_z(self.phase));
        true
    }

    fn be_carried(&mut self, step: &mut Step) {
        // Playtests and recordings from before it had a handhold offer it as they picked it up.
        let places =
            [Some(pose(step.graph, step.node)), self.carry.as_taken(step.graph, &self.holdable)];
        let mut places = places.into_iter().flatten().filter(|_| self.holdable.is_held());
        let offered_to = places.find_map(|place| {
            Some((Dock::nearest(step.graph, &self.holdable.fit, &place, true)?, place))
        });
        self.is_clear |= offered_to.is_none();
        if let Some((bolt, place)) =
            offered_to.filter(|&(bolt, _)| self.is_clear && hole_of(step.graph, bolt).is_some())
        {
            self.phase = twist_on(&pose(step.graph, bolt), &place);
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

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        Carry::check(graph, node)?;
        require(
            is_below(graph, *self.handle, node),
            "it has no handle. Add a child node where a hand takes it, and assign that.",
        )
    }

    fn start(&mut self, step: &mut Step) {
        let fit = Fit { kind: super::WRENCH_KIND.into(), key: String::new() };
        let trigger_verb = if *self.ratchet { "Reverse" } else { "" };
        self.holdable = Holdable {
            trigger_verb,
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
        self.is_reversed = false;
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
        description.prefabs("Screws", &["wrench", "ratchet"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("fitted", || self.is_fitted());
        probes.offer("clockwise", || self.drives_clockwise());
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
    }

    fn restored(&mut self, step: &mut Step) {
        let kept = (self.holdable.holds.clone(), self.grasp.clone(), self.lifted, self.is_clear);
        self.fit(step, self.bolt);
        (self.holdable.holds, self.grasp, self.lifted, self.is_clear) = kept;
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        // Its bolt may not have started when it did.
        if self.holdable.motion == Motion::None {
            self.fit(step, self.bolt);
        }
        if *self.ratchet && self.holdable.holds.iter().any(|hold| hold.trigger_pulled) {
            self.is_reversed ^= true;
            self.click(step);
        }
        if let Ok(switch) = step.graph.try_get_node_mut(*self.switch) {
            switch.set_rotation(about_z(if self.drives_clockwise() { 35.0 } else { -35.0 }));
        }
        if !self.is_fitted() {
            self.be_carried(step);
        } else if !self.sit_on_bolt(step) {
            self.fit(step, Handle::NONE);
            self.carry.step(step, &self.holdable);
        }
    }
}
