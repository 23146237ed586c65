//! The lock that a key turns.

use crate::{KEY_KIND, Key, cut_key};
use fulcrum_bodies::pose;
use fulcrum_protocol::{
    Description, Dock, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Review, Sketch, State, Step,
    Track, Wire, mechanism, prelude::*,
};
use fyrox::scene::sound::Sound;

/// Degrees clockwise from off to on.
const THROW: f32 = 90.0;
/// Degrees from an end within which it switches, and within which a key comes out.
const NEAR_END: f32 = 25.0;

mechanism! {
    /// A keyhole along this node's +Z. A Key of its cut turns it a quarter turn clockwise, to on.
    #[type_uuid(id = "b92d47e1-30c6-4a85-8f7b-15e8d6a0c3f9")]
    pub struct KeySwitch;
    settings {
        /// These get 1 while it is on.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 while a key is in it.
        key_targets: Vec<Wire> = Vec::new(),
        /// A word that its key must have too.
        cut: String = "A".into(),
        /// Whether the key comes out only at off, as in an interlock.
        traps_key: bool = true,
        /// Whether it is on when the level starts.
        starts_on: bool = false,
        /// Played when it switches, and when a key goes in.
        click_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        /// Degrees from off, and whether it is on.
        angle: Option<f32>,
        is_on: bool,
    }
    runtime {
        #[component(include)]
        dock: Dock,
        outlets: [Outlet; 2],
    }
}

impl KeySwitch {
    pub(crate) fn angle(&self) -> f32 {
        self.angle.unwrap_or(if *self.starts_on { THROW } else { 0.0 })
    }

    /// Turns it, or with None, lets it spring to the end that it is switched to. Returns whether it switched.
    pub(crate) fn turn(&mut self, degrees: Option<f32>) -> bool {
        let was_on = self.is_on();
        let angle = degrees
            .map_or(if was_on { THROW } else { 0.0 }, |it| (self.angle() + it).clamp(0.0, THROW));
        (self.angle, self.is_on) =
            (Some(angle), angle > if was_on { NEAR_END } else { THROW - NEAR_END });
        self.is_on != was_on
    }

    /// Whether it is on.
    pub fn is_on(&self) -> bool {
        if self.angle.is_some() { self.is_on } else { *self.starts_on }
    }

    pub(crate) fn frees_key(&self) -> bool {
        self.angle() < NEAR_END || (!*self.traps_key && self.angle() > THROW - NEAR_END)
    }
}

impl Mechanism for KeySwitch {
    const NAME: &str = "Key switch";
    const PHASE: Phase = Phase::Following;

    fn advise(&self, review: &mut Review) {
        let mut keys = review.graph.linear_iter().filter_map(|node| node.try_get_script::<Key>());
        if !keys.any(|key| cut_key(&key.cut) == cut_key(&self.cut)) {
            review.warnings.push(format!(
                "no key has its cut, '{}'. Add a Key, and give it that cut.",
                *self.cut
            ));
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let hole = pose(graph, node);
        let (origin, arm) = (hole * Point3::origin(), Some(hole * Vector3::y() * 0.06));
        sketch.track(
            Ink::Guide,
            &Track { origin, axis: hole * Vector3::z_axis(), arm },
            0.0,
            THROW,
        );
        sketch.arrow(Ink::Grip, hole * Point3::new(0.0, 0.0, -0.12), origin, 0.03);
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Controls", &["key_switch"]);
    }

    fn start(&mut self, step: &mut Step) {
        self.dock = Dock {
            seat: step.node,
            kinds: vec![KEY_KIND.into()],
            key: cut_key(&self.cut),
            is_round: true,
            distance: 0.04,
            angle: 35.0,
            ..Dock::default()
        };
        self.outlets = [&self.targets, &self.key_targets].map(|wires| Outlet::connect(step, wires));
    }

    /// Its key may be deleted.
    fn is_busy(&self) -> bool {
        self.dock.occupant.is_some()
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("on", || self.is_on());
        probes.offer("value", || self.angle());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("angle", &mut self.angle);
        state.field("is_on", &mut self.is_on);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let (is_on, has_key) = (self.is_on(), self.dock.is_filled(step.graph));
        self.outlets[0].send(step, &self.targets, is_on);
        self.outlets[1].send(step, &self.key_targets, has_key);
    }
}
