//! A threaded hole, with the state of whatever is screwed into it.

use crate::{Helix, Thread};
use fulcrum_bodies::{bounds, pose};
use fulcrum_protocol::{
    Description, Dock, Ink, Inputs, Mechanism, Outlet, Phase, Preview, Probes, Review, Sketch,
    State, Step, Wire, mechanism, prelude::*,
};
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// An ISO metric coarse thread.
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
#[type_uuid(id = "83937a29-3086-4eb7-835b-44c7e74580b6")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Size {
    /// The pitch is the screw's own setting.
    #[default]
    Custom,
    M6,
    M8,
    M10,
    M12,
    M16,
    M20,
}

impl Size {
    fn pitch(self) -> Option<f32> {
        match self {
            Self::Custom => None,
            Self::M6 => Some(0.001),
            Self::M8 => Some(0.00125),
            Self::M10 => Some(0.0015),
            Self::M12 => Some(0.00175),
            Self::M16 => Some(0.002),
            Self::M20 => Some(0.0025),
        }
    }
}

mechanism! {
    /// A thread that runs along this node's +Z. A Fastener turns in it, and it sends the signals.
    #[type_uuid(id = "fb526140-119a-42bc-8538-b73881886ca2")]
    pub struct Screw;
    settings {
        /// What its depth drives: 0 at the first thread or when empty, and 1 when seated.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 while the head is down on its seat, and otherwise 0.
        seated_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while it is fully tight, and otherwise 0.
        tight_targets: Vec<Wire> = Vec::new(),
        /// These get how tight it is, from 0 when just seated to 1.
        tightness_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while the hole is empty, and otherwise 0.
        free_targets: Vec<Wire> = Vec::new(),
        /// An ISO coarse thread, which sets the pitch. With Custom, the pitch below is used.
        size: Size = Size::Custom,
        /// Metres of travel in one turn, if the size is Custom.
        #[reflect(display_name = "Pitch (m)", min_value = 0.0001, max_value = 0.2, step = 0.00025, precision = 5)]
        pitch: f32 = 0.004,
        /// Turns from the first thread to seated. More than 5 is tiring with tracked hands.
        #[reflect(display_name = "Turns", min_value = 0.1, max_value = 1000.0, step = 0.5)]
        turns: f32 = 5.0,
        /// Turns that it is already in when the level starts.
        #[reflect(display_name = "Start (turns)", min_value = 0.0, max_value = 1000.0, step = 0.5)]
        start: f32 = 0.0,
        /// How tight it starts, from 0 to 1. Above 0 it starts seated, whatever Start says.
        #[reflect(display_name = "Start Tightness (0 to 1)", min_value = 0.0, max_value = 1.0, step = 0.1)]
        start_tightness: f32 = 0.0,
        /// Degrees from seated to fully tight.
        #[reflect(display_name = "Tightening (°)", min_value = 0.0, max_value = 720.0, step = 15.0)]
        tightening: f32 = 90.0,
        /// Whether it goes in anticlockwise, seen from the head.
        left_handed: bool = false,
        /// Whether it stops at the first thread instead of coming free.
        captive: bool = false,
        /// Metres by which an offered screw may miss the hole and still go in.
        #[reflect(display_name = "Offer Distance (m)", min_value = 0.001, max_value = 0.2, step = 0.005)]
        offer_distance: f32 = 0.025,
        /// Degrees by which an offered screw may be askew and still go in.
        #[reflect(display_name = "Offer Angle (°)", min_value = 1.0, max_value = 90.0, step = 5.0)]
        offer_angle: f32 = 25.0,
    }
    saved {
        wound: Option<f64>,
    }
    runtime {
        #[component(include)]
        dock: Dock,
        helix: Helix,
        outlets: [Outlet; 5],
    }
}

impl Screw {
    /// Its thread.
    pub fn thread(&self) -> Thread {
        Thread {
            pitch: self.size.pitch().unwrap_or(*self.pitch),
            turns: *self.turns,
            left_handed: *self.left_handed,
            tightening: *self.tightening,
            captive: *self.captive,
        }
    }

    /// How far its fastener is in. An empty hole is at the first thread.
    pub fn helix(&self) -> Helix {
        self.helix
    }

    /// The node of the fastener that is in it, if there is one.
    pub fn fastener(&self) -> Option<Handle<Node>> {
        Some(self.dock.occupant).filter(|node| node.is_some())
    }

    /// What a fastener must match.
    pub(super) fn key(&self) -> String {
        format!(
            "{} {} {}",
            self.size.as_ref(),
            self.thread().pitch,
            if *self.left_handed { "left" } else { "right" }
        )
    }

    pub(super) fn hold(&mut self, fastener: Handle<Node>, helix: Helix) {
        (self.dock.occupant, self.helix, self.wound) = (fastener, helix, Some(helix.wound()));
    }

    /// How far in its own fastener starts.
    pub(super) fn first_helix(&self) -> Helix {
        let degrees = match *self.start_tightness {
            tightness if tightness > 0.0 => {
                f64::from(*self.turns) * 360.0 + f64::from(*self.tightening * tightness)
            }
            _ => f64::from(self.start.min(*self.turns)) * 360.0,
        };
        Helix::at(degrees, &self.thread())
    }

    fn wires(&self) -> [&[Wire]; 5] {
        [
            &self.targets,
            &self.seated_targets,
            &self.tight_targets,
            &self.tightness_targets,
            &self.free_targets,
        ]
        .map(|wires| wires.as_slice())
    }
}

impl Mechanism for Screw {
    const NAME: &str = "Screw";
    // After its fastener, so that a hole that starts full is never reported empty.
    const PHASE: Phase = Phase::Following;
    const PREVIEWS: bool = true;

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        self.thread().check()
    }

    fn advise(&self, review: &mut Review) {
        let (size, pitch) = (self.size.as_ref(), *self.pitch);
        if self.size.pitch().is_some_and(|set| set != pitch) && pitch != *Self::default().pitch {
            review.warnings.push(format!(
                "its pitch ({pitch}) is not used, since {size} has its own. Set its size to Custom."
            ));
        }
        if *self.start > *self.turns {
            review.warnings.push(format!(
                "start ({}) is above turns ({}), so it starts seated. Lower it.",
                *self.start, *self.turns
            ));
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let (hole, thread) = (pose(graph, node), self.thread());
        let [low, high] = bounds(graph, node, &hole.inverse().to_homogeneous()).unwrap_or_default();
        let (radius, travel) =
            ((high - low).xy().max().max(0.04) * 0.6, thread.pitch * thread.turns);
        // Drawn where the head goes, since the thread itself is out of sight.
        let on_axis = |depth: f32| hole * Point3::new(0.0, 0.0, low.z + depth);
        sketch.arrow(Ink::Guide, on_axis(-2.0 * radius), on_axis(travel), radius * 0.3);
        let (space, length) = (hole.rotation.to_rotation_matrix().into(), high.z - low.z);
        sketch.aim("", on_axis(length / 2.0), (space, -Vector3::z()), length / 2.0 + 2.0 * radius);
        for depth in [0.0, travel] {
            sketch.circle(Ink::Limit, on_axis(depth), hole * Vector3::z(), radius);
        }
        let turns = thread.turns.clamp(0.0, 40.0);
        let helix = (0..=(turns * 24.0) as u32).map(|step| {
            let (sin, cos) =
                (step as f32 / 24.0 * std::f32::consts::TAU * thread.inward() as f32).sin_cos();
            on_axis(travel * step as f32 / 24.0 / turns)
                + hole * Vector3::new(cos, sin, 0.0) * radius
        });
        sketch.line(Ink::Guide, helix);
    }

    fn hear(&mut self, message: &dyn ScriptMessagePayload, step: &mut Step) -> bool {
        let (Some(Preview(share)), Some(fastener)) = (message.downcast_ref(), self.fastener())
        else {
            return false;
        };
        let tight = f64::from(*self.turns) * 360.0 + f64::from(*self.tightening);
        self.hold(fastener, Helix::at(tight * f64::from(*share), &self.thread()));
        step.wake(fastener);
        true
    }

    fn start(&mut self, step: &mut Step) {
        self.dock = Dock {
            seat: step.node,
            key: self.key(),
            is_round: true,
            distance: *self.offer_distance,
            angle: *self.offer_angle,
            ..Dock::default()
        };
        self.helix =
            self.wound.map_or(self.first_helix(), |wound| Helix::at(wound, &self.thread()));
        self.outlets = self.wires().map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs(
            "Screws",
            &["screw", "bolt", "bolt_m8", "nut", "handwheel", "threaded_hole"],
        );
    }

    fn probe(&self, graph: &Graph, node: Handle<Node>, probes: &mut Probes) {
        let (helix, thread) = (self.helix, self.thread());
        probes.offer("value", || helix.value(&thread) as f32);
        probes.offer("normalized", || helix.normalized(&thread));
        probes.offer("depth", || helix.depth(&thread) as f32);
        probes.offer("seated", || helix.is_seated(&thread));
        probes.offer("tightness", || helix.tightness(&thread));
        probes.offer("free", || self.fastener().is_none());
        probes.offer("axis", || pose(graph, node) * Vector3::z());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("helix", &mut self.helix);
        state.field("fastener", &mut self.dock.occupant);
        // Its thread may have been shortened since.
        let within = Helix::at(self.helix.wound(), &self.thread());
        if state.is_restoring() && within.wound() < self.helix.wound() {
            self.helix = within;
        }
    }

    /// Its fastener puts itself back.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let is_free = !self.dock.is_filled(step.graph);
        if is_free {
            self.hold(Handle::NONE, Helix::default());
        }
        let (helix, thread) = (self.helix, self.thread());
        let tightness = helix.tightness(&thread);
        let values = [
            helix.normalized(&thread),
            helix.is_seated(&thread).into(),
            (tightness >= 1.0).into(),
            tightness,
            is_free.into(),
        ];
        let mut outlets = std::mem::take(&mut self.outlets);
        for ((outlet, wires), value) in outlets.iter_mut().zip(self.wires()).zip(values) {
            outlet.send(step, wires, value);
        }
        self.outlets = outlets;
    }
}
