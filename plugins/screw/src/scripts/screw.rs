//! A threaded hole, with the state of whatever is screwed into it.

mod load;

use super::Size;
use crate::{Helix, Thread};
use fulcrum_bodies::{bounds, pose};
use fulcrum_protocol::{
    Description, Dock, Ink, Inputs, Mechanism, Outlet, Phase, Preview, Probes, Review, Sketch,
    State, Step, Wire, mechanism, prelude::*,
};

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
        /// Kilonewtons of clamping force when it is fully tight. 0 means the usual for its size in class 8.8, or 1 for Custom.
        #[reflect(display_name = "Preload (kN)", min_value = 0.0, max_value = 10000.0, step = 1.0)]
        preload: f32 = 0.0,
        /// K in torque = K × preload × diameter. It is 0.2 dry, 0.15 to 0.2 oiled, and 0.12 to 0.16 with anti-seize.
        #[reflect(display_name = "Nut Factor (×)", min_value = 0.05, max_value = 0.5, step = 0.01)]
        nut_factor: f32 = 0.2,
        /// Metres across the thread, if the size is Custom.
        #[reflect(display_name = "Diameter (m)", min_value = 0.001, max_value = 0.5, step = 0.001, precision = 4)]
        diameter: f32 = 0.02,
        /// The least torque that is right. With this and Max Torque at 0, the range is 10% each side of fully tight.
        #[reflect(display_name = "Min Torque (N·m)", min_value = 0.0, max_value = 100000.0, step = 1.0)]
        min_torque: f32 = 0.0,
        /// The most torque that is right. A screw with a range is listed in a job's result.
        #[reflect(display_name = "Max Torque (N·m)", min_value = 0.0, max_value = 100000.0, step = 1.0)]
        max_torque: f32 = 0.0,
        /// The multiple of its full torque at which a tool strips it, such as 1.8. With 0, it stops at fully tight.
        #[reflect(display_name = "Strips At (×)", min_value = 0.0, max_value = 5.0, step = 0.1)]
        strips_at: f32 = 0.0,
        /// These get its torque, in newton metres.
        torque_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while its torque is under its range.
        under_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while its torque is within its range.
        within_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while its torque is over its range.
        over_targets: Vec<Wire> = Vec::new(),
        /// These get 1 once its thread is stripped.
        stripped_targets: Vec<Wire> = Vec::new(),
    }
    saved {
        wound: Option<f64>,
        is_stripped: bool,
    }
    runtime {
        #[component(include)]
        dock: Dock,
        helix: Helix,
        outlets: [Outlet; 10],
        /// The full torque, and the share of it each way, that its flange asks for.
        asked: Option<[f32; 2]>,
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

    fn wires(&self) -> [&[Wire]; 10] {
        [
            &self.targets,
            &self.seated_targets,
            &self.tight_targets,
            &self.tightness_targets,
            &self.free_targets,
            &self.torque_targets,
            &self.under_targets,
            &self.within_targets,
            &self.over_targets,
            &self.stripped_targets,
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
        self.thread().check()?;
        self.check_load()
    }

    fn advise(&self, review: &mut Review) {
        let (size, pitch) = (self.size.as_ref(), *self.pitch);
        if self.size.pitch().is_some_and(|set| set != pitch) && pitch != *Self::default().pitch {
            review.warnings.push(format!(
                "its pitch ({pitch}) is not used, since {size} has its own. Set its size to Custom."
            ));
        }
        self.advise_on_load(review);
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
            self.wound.map_or(self.first_helix(), |wound| Helix::at(wound, &self.travel()));
        self.outlets = self.wires().map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs(
            "Screws",
            &[
                "screw",
                "bolt",
                "bolt_m8",
                "nut",
                "handwheel",
                "threaded_hole",
                "slotted_screw",
                "cross_screw",
                "flange_bolt",
            ],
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
        probes.offer("torque", || self.torque());
        probes.offer("within", || self.verdict().is_eq());
        probes.offer("stripped", || self.is_stripped);
        if let Some([least, most]) = self.stated_range() {
            probes.offer("min_torque", || least);
            probes.offer("max_torque", || most);
        }
        probes.offer("axis", || pose(graph, node) * Vector3::z());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("helix", &mut self.helix);
        state.field("fastener", &mut self.dock.occupant);
        state.field("is_stripped", &mut self.is_stripped);
        // Its thread may have been shortened since.
        let within = Helix::at(self.helix.wound(), &self.travel());
        if state.is_restoring() && within.wound() < self.helix.wound() {
            self.helix = within;
        }
    }

    /// Its fastener puts itself back.
    fn restart(&mut self, _: &mut Step) {
        self.is_stripped = false;
    }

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
            self.torque(),
            self.verdict().is_lt().into(),
            self.verdict().is_eq().into(),
            self.verdict().is_gt().into(),
            self.is_stripped.into(),
        ];
        let mut outlets = std::mem::take(&mut self.outlets);
        for ((outlet, wires), value) in outlets.iter_mut().zip(self.wires()).zip(values) {
            outlet.send(step, wires, value);
        }
        self.outlets = outlets;
    }
}
