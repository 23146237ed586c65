//! The part that turns: a screw, a bolt, a nut or a handwheel. It is in a hole, or it is loose.

mod conversion;

use super::{Screw, TOOL_KINDS, Tip, about_z, twist_on};
use crate::{Felt, Helix, torque::SNUG};
use fulcrum_bodies::{is_below, pose, set_pose};
use fulcrum_protocol::{
    Carry, Description, Dock, Fit, Holdable, Ink, Inputs, Mechanism, Motion, Probes, Sketch, State,
    Step, mechanism, prelude::*, require,
};
use fulcrum_turning::Turning;
use fyrox::scene::sound::Sound;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// Metres that a hand pulls back to take out a screw that is only resting at the first thread.
const WITHDRAWAL: f32 = 0.08;

/// What turns a [`Fastener`].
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
#[type_uuid(id = "96c58b97-af0e-4546-b76b-9b70804e19c8")]
#[non_exhaustive]
pub enum Head {
    /// A bare hand, all the way to tight.
    #[default]
    Wing,
    /// Fingers until it is snug, and a wrench beyond that.
    Hex,
    /// One hand or two, anywhere on its rim.
    Wheel,
    /// Fingers until it is snug, and a flat screwdriver beyond that.
    Slotted,
    /// Fingers until it is snug, and a cross screwdriver beyond that.
    Cross,
}

impl Head {
    /// The tip of the tool that it needs.
    fn tip(self) -> Option<Tip> {
        match self {
            Self::Wing | Self::Wheel => None,
            Self::Hex => Some(Tip::Hex),
            Self::Slotted => Some(Tip::Slotted),
            Self::Cross => Some(Tip::Cross),
        }
    }
}

mechanism! {
    /// The rigid body that turns in a Screw's thread. Its origin is its tip, and +Z goes into the hole.
    #[type_uuid(id = "daaf49c2-2d7b-4af8-a67a-eee9e1053f55")]
    pub struct Fastener;
    settings {
        /// The Screw that it belongs to, which gives it its thread. It also fits any other like that.
        screw: Handle<Node> = Handle::NONE,
        /// Whether it starts the level loose, with its hole empty.
        starts_loose: bool = false,
        /// Wing: a hand can tighten it. Hex: that needs a wrench. Slotted, Cross: a screwdriver. Wheel: it is taken by its rim.
        head: Head = Head::Wing,
        /// A node below it, where a hand takes it. If a tool turns it, this is on the axis, and the tool fits here.
        handle: Handle<Node> = Handle::NONE,
        /// Metres from the handle within which a hand takes it.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.09,
        /// A word for it that sockets can ask for. Only a hole's own kind of fastener goes into it.
        kind: String = "screw".into(),
        /// Played when it seats, stops, goes in or comes out.
        stop_sound: Handle<Sound> = Handle::NONE,
        /// Played as it is tightened or loosened.
        strain_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        /// The hole that it is in. Unassigned, it is loose. None until it has started.
        hole: Option<Handle<Node>>,
        /// Degrees that it is turned from the hole's own pose at the first thread.
        phase: f64,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        #[component(include)]
        dock: Dock,
        carry: Carry,
        /// Whether it has been clear of every hole since it last came out.
        is_clear: bool,
        /// Metres that the hand has pulled back since it last turned in.
        pulled: f32,
        /// Whether it must be placed in each step, because its hole is not its parent.
        is_away: bool,
    }
}

impl Fastener {
    /// The node of the hole that it is in, unless it is loose.
    pub fn hole(&self) -> Option<Handle<Node>> {
        self.hole.filter(|node| node.is_some())
    }

    fn enter(&mut self, step: &mut Step, hole: Handle<Node>) {
        self.hole = Some(hole);
        self.holdable.set_base(hole);
        self.holdable.has_rim = hole.is_some() && *self.head == Head::Wheel;
        self.holdable.two_handed = self.holdable.has_rim;
        (self.holdable.verb, self.holdable.motion) =
            if hole.is_some() { ("Turn", Motion::Spin) } else { ("Pick up", Motion::Carry) };
        self.dock.seat =
            if hole.is_some() && self.head.tip().is_some() { *self.handle } else { Handle::NONE };
        self.is_away = hole.is_some() && step.graph[step.node].parent() != hole;
        (self.is_clear, self.pulled) = (false, 0.0);
        if hole.is_some() {
            self.carry.fix(step.graph, step.node);
        } else {
            self.holdable.holds.retain(|hold| !hold.hand.has_tool);
            self.holdable.holds.truncate(1);
        }
    }

    /// The degrees that the hands turned it by, and their strength, unless one has a tool.
    fn hand_motion(&mut self, graph: &Graph) -> (f64, Option<f32>) {
        let (geometry, motions) = self.holdable.motions(graph);
        let turning = Turning {
            axis: geometry.axis,
            radius: geometry.arm(geometry.handle).norm(),
            wrist: *self.head != Head::Wheel,
        };
        let (mut count, mut degrees, mut strength) =
            (0.0, 0.0, Some(if self.head.tip().is_some() { SNUG } else { 1.0 }));
        for (hold, [from, to]) in motions {
            (count, degrees) = (count + 1.0, degrees + turning.degrees(&from, &to));
            self.pulled += (from.translation.vector - to.translation.vector).dot(&geometry.axis);
            if hold.hand.has_tool {
                strength = None;
            }
        }
        (degrees / f64::max(count, 1.0), strength)
    }

    /// Turns it in its hole. Returns false if it has come out, or if the hole is gone.
    fn turn(&mut self, step: &mut Step, hole: Handle<Node>) -> bool {
        let (degrees, strength) = self.hand_motion(step.graph);
        let Ok(screw) = step.graph.try_get_script_of_mut::<Screw>(hole) else { return false };
        // A reset has given the hole back to its own fastener.
        if screw.fastener().is_some_and(|occupant| occupant != step.node) {
            return false;
        }
        let (thread, before) = (screw.thread(), screw.helix());
        let (helix, mut felt) = screw.turned(degrees, strength);
        // In a stripped thread it spins on its seat.
        if screw.is_stripped() && degrees.is_finite() {
            self.phase += degrees - (helix.value(&thread) - before.value(&thread));
        }
        if helix.wound() > 5.0 || thread.captive || !self.holdable.is_held() {
            self.pulled = 0.0;
        } else if self.pulled > WITHDRAWAL {
            felt = Some(Felt::Free);
        }
        let is_in = felt != Some(Felt::Free);
        if is_in {
            screw.hold(step.node, helix);
        } else {
            screw.hold(Handle::NONE, Helix::default());
        }
        step.wake(hole);
        let along = Isometry3::from_parts(
            (Vector3::z() * helix.depth(&thread) as f32).into(),
            about_z(self.phase + helix.value(&thread)),
        );
        set_pose(step.graph, step.node, pose(step.graph, hole) * along);
        match felt {
            Some(Felt::Strain(tightness)) => {
                self.feel(step, 0.2 + 0.7 * tightness, *self.strain_sound)
            }
            Some(Felt::Stop) => self.feel(step, 1.0, *self.stop_sound),
            Some(Felt::Seated | Felt::Free) => self.feel(step, 0.5, *self.stop_sound),
            None => {}
        }
        is_in
    }

    fn be_carried(&mut self, step: &mut Step) {
        let place = pose(step.graph, step.node);
        let offered_to = self
            .holdable
            .is_held()
            .then(|| Dock::nearest(step.graph, &self.holdable.fit, &place, true))
            .flatten();
        self.is_clear |= offered_to.is_none();
        if let Some(hole) = offered_to.filter(|_| self.is_clear) {
            self.phase = twist_on(&pose(step.graph, hole), &place);
            self.enter(step, hole);
            self.turn(step, hole);
            self.feel(step, 0.5, *self.stop_sound);
        } else {
            self.carry.step(step, &self.holdable);
        }
    }

    fn feel(&self, step: &mut Step, strength: f32, sound: Handle<Sound>) {
        self.holdable.pulse(step, strength);
        step.play(sound);
    }
}

impl Mechanism for Fastener {
    const NAME: &str = "Fastener";

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        Carry::check(graph, node)?;
        require(
            is_below(graph, *self.handle, node),
            "it has no handle. Add a child node where a hand takes it, and assign that.",
        )?;
        require(
            self.hole.is_some() || graph.try_get_script_of::<Screw>(*self.screw).is_ok(),
            "it has no thread. Assign the node of a Screw script.",
        )
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        if let Ok(handle) = graph.try_get_node(*self.handle) {
            sketch.circle(
                Ink::Grip,
                handle.global_position().into(),
                pose(graph, node) * Vector3::z(),
                *self.reach,
            );
        }
    }

    fn start(&mut self, step: &mut Step) {
        let own = step.graph.try_get_script_of::<Screw>(*self.screw).ok();
        let fit = Fit { kind: (*self.kind).clone(), key: own.map(Screw::key).unwrap_or_default() };
        let (part, handle, reach) = (step.node, *self.handle, *self.reach);
        self.holdable =
            Holdable { part, axis: Vector3::z(), handle, reach, fit, ..Holdable::default() };
        self.dock = Dock {
            kinds: TOOL_KINDS.map(String::from).into(),
            key: self
                .head
                .tip()
                .unwrap_or_default()
                .keys_for(own.map(|it| *it.size).unwrap_or_default()),
            is_round: true,
            distance: 0.05,
            angle: 35.0,
            ..Dock::default()
        };
        self.carry = Carry::default();
        // The hole warns of a thread that makes no sense. Its fastener stays as it was placed.
        if own.is_none_or(|screw| screw.thread().check().is_ok()) {
            self.enter(
                step,
                self.hole.unwrap_or(if *self.starts_loose { Handle::NONE } else { *self.screw }),
            );
        }
    }

    fn restart(&mut self, step: &mut Step) {
        let (node, home) = (step.node, if *self.starts_loose { Handle::NONE } else { *self.screw });
        if let Ok(hole) = step.graph.try_get_script_of_mut::<Screw>(self.hole().unwrap_or_default())
            && hole.fastener() == Some(node)
        {
            hole.hold(Handle::NONE, Helix::default());
            step.wake(self.hole().unwrap_or_default());
        }
        self.carry.restart(step, &mut self.holdable);
        let home = step
            .graph
            .try_get_script_of_mut::<Screw>(home)
            .map(|hole| hole.hold(node, hole.first_helix()))
            .map(|()| home);
        self.phase = 0.0;
        self.enter(step, home.unwrap_or_default());
    }

    fn is_busy(&self) -> bool {
        self.is_away || self.carry.is_busy() || self.holdable.motion == Motion::None
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("free", || self.hole().is_none());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("hole", &mut self.hole);
        state.field("phase", &mut self.phase);
        state.field("carry", &mut self.carry);
        state.field("is_clear", &mut self.is_clear);
        state.field("pulled", &mut self.pulled);
    }

    fn restored(&mut self, step: &mut Step) {
        let (holds, is_clear, pulled) = (self.holdable.holds.clone(), self.is_clear, self.pulled);
        self.enter(step, self.hole.unwrap_or_default());
        (self.holdable.holds, self.is_clear, self.pulled) = (holds, is_clear, pulled);
    }

    fn describe(&self, description: &mut Description) {
        description.convert("A screw", false, conversion::screw);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        // Its thread may have been mended.
        if self.holdable.motion == Motion::None {
            self.start(step);
        }
        match self.hole() {
            _ if self.holdable.motion == Motion::None => {}
            Some(hole) if self.turn(step, hole) => {}
            Some(_) => {
                self.enter(step, Handle::NONE);
                self.carry.step(step, &self.holdable);
            }
            None => self.be_carried(step),
        }
    }
}
