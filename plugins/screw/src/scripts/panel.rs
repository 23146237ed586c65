//! A cover that screws hold in place.

use super::{Screw, screws_below};
use fulcrum_bodies::pose;
use fulcrum_protocol::{
    Carry, Description, Dock, Fit, Holdable, Inputs, Mechanism, Motion, Outlet, Phase, Probes,
    State, Step, Wire, mechanism, prelude::*, require,
};
use fyrox::scene::sound::Sound;

mechanism! {
    /// The place of a rigid body that screws hold on. When the last is out, the body falls. Let go
    /// near this node, it hangs here, and can be fastened again.
    #[type_uuid(id = "854ced59-1744-4b1e-b21b-f1785733af60")]
    pub struct Panel;
    settings {
        /// These get 1 while the panel is off, and 0 while it is in place.
        targets: Vec<Wire> = Vec::new(),
        /// The Screw nodes that hold it. They must not be below the body.
        screws: Vec<Handle<Node>> = Vec::new(),
        /// The rigid body that comes off. In place, it has this node's pose.
        part: Handle<Node> = Handle::NONE,
        /// Metres from the body's origin within which a hand takes it.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 2.0, step = 0.05)]
        reach: f32 = 0.3,
        /// Metres from its place within which it goes back on when it is let go.
        #[reflect(display_name = "Offer Distance (m)", min_value = 0.01, max_value = 1.0, step = 0.05)]
        offer_distance: f32 = 0.15,
        /// Played when it comes off or goes on.
        sound: Handle<Sound> = Handle::NONE,
        /// Whether every Screw below this node holds it too, with no need to be listed.
        uses_screws_below: bool = false,
        /// Whether it falls when the last screw is out. Otherwise it hangs in place until it is taken.
        falls: bool = true,
    }
    saved {
        is_off: bool,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        #[component(include)]
        dock: Dock,
        carry: Carry,
        outlet: Outlet,
        was_fastened: bool,
        was_held: bool,
        below: Vec<Handle<Node>>,
    }
}

impl Panel {
    /// Whether it is away from its place.
    pub fn is_off(&self) -> bool {
        self.is_off
    }
}

impl Mechanism for Panel {
    const NAME: &str = "Panel";
    const PHASE: Phase = Phase::Following;

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require(
            graph.is_valid_handle(*self.part) && *self.part != node,
            "it has no part. Assign the rigid body that comes off, which is another node.",
        )?;
        Carry::check(graph, *self.part)?;
        let stray = self
            .screws
            .iter()
            .filter_map(|&screw| graph.try_get_node(screw).ok())
            .find(|node| !node.has_script::<Screw>());
        stray.map_or(Ok(()), |node| {
            Err(format!(
                "'{}' is in its screws, but has no Screw script. Assign the screw's root.",
                node.name()
            ))
        })
    }

    fn start(&mut self, step: &mut Step) {
        let (part, key) = (*self.part, format!("panel {}", step.node));
        let fit = Fit { kind: "panel".into(), key: key.clone() };
        self.holdable = Holdable {
            verb: "Pick up",
            part,
            handle: part,
            reach: *self.reach,
            two_handed: true,
            fit,
            ..Holdable::default()
        };
        self.dock = Dock { key, distance: *self.offer_distance, ..Dock::default() };
        self.carry = Carry::default();
        self.below =
            if *self.uses_screws_below { screws_below(step.graph, step.node) } else { Vec::new() };
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn restart(&mut self, step: &mut Step) {
        self.carry.restart(step, &mut self.holdable);
        (self.is_off, self.was_fastened, self.was_held) = (false, false, false);
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Screws", &["bolted_panel", "hatch"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("free", || self.is_off);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_off", &mut self.is_off);
        state.field("was_fastened", &mut self.was_fastened);
        state.field("was_held", &mut self.was_held);
        state.field("carry", &mut self.carry);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let is_filled = |&screw: &Handle<Node>| {
            step.graph
                .try_get_script_of::<Screw>(screw)
                .is_ok_and(|screw| screw.fastener().is_some())
        };
        let (is_fastened, is_held, was_off) = (
            self.screws.iter().chain(&self.below).any(is_filled),
            self.holdable.is_held(),
            self.is_off,
        );
        let miss = pose(step.graph, step.node)
            .inv_mul(&pose(step.graph, *self.part))
            .translation
            .vector
            .norm();
        if self.is_off {
            let from = pose(step.graph, *self.part) * Point3::origin();
            self.is_off = is_held
                || !self.was_held
                || is_fastened
                || miss > *self.offer_distance
                || self.dock.is_covered(step.graph, from);
        } else {
            self.is_off = !is_fastened && ((self.was_fastened && *self.falls) || is_held);
        }
        (self.was_fastened, self.was_held) = (is_fastened, is_held);

        self.holdable.motion =
            if is_fastened && !self.is_off { Motion::None } else { Motion::Carry };
        self.dock.seat = if self.is_off && !is_fastened { step.node } else { Handle::NONE };
        if self.is_off {
            self.carry.step(step, &self.holdable);
        } else {
            self.holdable.holds.clear();
            self.carry.rest_at(step.graph, *self.part, step.node);
        }
        if self.is_off != was_off {
            step.play(*self.sound);
        }
        self.outlet.send(step, &self.targets, self.is_off);
    }
}
