//! A place that a carried thing snaps into.

use fulcrum_protocol::{
    Description, Dock, Holdable, Ink, Inputs, Mechanism, Outlet, Phase, Review, Rig, Sketch, Step,
    Wire, mechanism, prelude::*,
};
use fyrox::scene::sound::Sound;

mechanism! {
    /// Holds a thing that is let go near it, at this node's pose, and sends 1 while it is filled.
    #[type_uuid(id = "43ad28ad-6a91-4e99-b329-cab8def1b73a")]
    pub struct Socket;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// The kinds of thing that it takes, such as "fuse" or "wrench". With none listed, it takes any.
        accepts: Vec<String> = Vec::new(),
        /// If this is set, it sends 1 only for a thing of this kind, such as the new part and not the worn one.
        wanted: String = String::new(),
        /// Metres from this node within which a thing snaps in.
        #[reflect(display_name = "Distance (m)", min_value = 0.01, max_value = 2.0, step = 0.01)]
        distance: f32 = 0.15,
        /// Played when a thing goes in.
        click_sound: Handle<Sound> = Handle::NONE,
    }
    runtime {
        #[component(include)]
        dock: Dock,
        outlet: Outlet,
        was_filled: Option<bool>,
    }
}

impl Mechanism for Socket {
    const NAME: &str = "Socket";
    const PHASE: Phase = Phase::Following;

    fn advise(&self, review: &mut Review) {
        let wanted = self.wanted.trim();
        let is_taken = self.accepts.iter().any(|kind| kind.trim().eq_ignore_ascii_case(wanted));
        if !(wanted.is_empty() || self.accepts.is_empty() || is_taken) {
            review.errors.push(format!(
                "it wants '{wanted}', and does not accept that. Add it to its accepts."
            ));
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        sketch.ball(Ink::Guide, graph[node].global_position().into(), *self.distance);
    }

    fn start(&mut self, step: &mut Step) {
        self.dock = Dock {
            seat: step.node,
            kinds: (*self.accepts).clone(),
            distance: *self.distance,
            ..Dock::default()
        };
        self.outlet = Outlet::connect(step, &self.targets);
    }

    /// What is in it may be deleted.
    fn is_busy(&self) -> bool {
        self.was_filled == Some(true)
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Things", &["socket", "holder"]);
        description.convert("A socket", false, convert);
        description.conversion.iter_mut().for_each(|it| it.takes_bodies = true);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let is_filled = self.dock.is_filled(step.graph);
        if self.was_filled.replace(is_filled) == Some(false) && is_filled {
            step.play(*self.click_sound);
        }
        let is_wanted = self.wanted.trim().is_empty()
            || Holdable::of(step.graph, self.dock.occupant)
                .is_some_and(|it| it.fit.kind.trim().eq_ignore_ascii_case(self.wanted.trim()));
        self.outlet.send(step, &self.targets, is_filled && is_wanted);
    }
}

fn convert(rig: &mut Rig) -> Handle<Node> {
    let top = rig.form.foot * Point3::new(0.0, rig.form.upright_size.y, 0.0);
    let seat = rig.marker(rig.root, "Socket", top);
    rig.script(seat, |_: &mut Socket| {});
    rig.root
}
