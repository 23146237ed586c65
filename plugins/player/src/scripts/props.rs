//! Things that a level has for the player: to carry, to put things in, and to come back to.

use fulcrum_bodies::{Shape, pose, sweep};
use fulcrum_protocol::{
    Carry, Dock, Fit, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, Phase, Review, Sketch,
    Step, Wire, is_carrier, mechanism, prelude::*, require, require_part,
};
use fyrox::scene::sound::Sound;

mechanism! {
    /// Lets hands pick up, pass, throw and put away the rigid body that it is on.
    #[type_uuid(id = "059a12d5-1af3-4c65-a9a0-a155945d42d7")]
    pub struct Carryable;
    settings {
        /// These get 1 while it is held.
        targets: Vec<Wire> = Vec::new(),
        /// A word for what it is, such as "fuse". Sockets and zones can ask for it.
        kind: String = String::new(),
        /// A node below it, where a hand takes it. Unassigned, it is taken about its origin.
        handle: Handle<Node> = Handle::NONE,
        /// Metres from the handle within which a hand takes it. Make it a little more than its own radius.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 2.0, step = 0.01)]
        reach: f32 = 0.2,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        carry: Carry,
        outlet: Outlet,
    }
}

impl Mechanism for Carryable {
    const NAME: &str = "Carryable";

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require_part(graph, node, *self.handle, "handle")?;
        Carry::check(graph, node)
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let handle = pose(graph, if self.handle.is_some() { *self.handle } else { node });
        sketch.circle(Ink::Grip, handle * Point3::origin(), Vector3::y(), *self.reach);
    }

    fn start(&mut self, step: &mut Step) {
        let (handle, fit) =
            (step.or_own(*self.handle), Fit { kind: (*self.kind).clone(), key: String::new() });
        self.holdable = Holdable {
            verb: "Pick up",
            motion: Motion::Carry,
            part: step.node,
            handle,
            reach: *self.reach,
            fit,
            ..Holdable::default()
        };
        self.carry = Carry::default();
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn restart(&mut self, step: &mut Step) {
        self.carry.restart(step, &mut self.holdable);
    }

    fn is_busy(&self) -> bool {
        self.carry.is_busy()
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        self.carry.step(step, &self.holdable);
        self.outlet.send(step, &self.targets, self.holdable.is_held());
    }
}

mechanism! {
    /// Holds a thing that is let go near it, at this node's pose, and sends 1 while it is filled.
    #[type_uuid(id = "43ad28ad-6a91-4e99-b329-cab8def1b73a")]
    pub struct Socket;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// The kinds of thing that it takes, such as "fuse" or "wrench". With none listed, it takes any.
        accepts: Vec<String> = Vec::new(),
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

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let is_filled = self.dock.is_filled(step.graph);
        if self.was_filled.replace(is_filled) == Some(false) && is_filled {
            step.play(*self.click_sound);
        }
        self.outlet.send(step, &self.targets, is_filled);
    }
}

/// Tells the player where to come back to.
#[derive(Debug, ScriptMessagePayload)]
pub(super) struct Reached(pub Handle<Node>);

mechanism! {
    /// The place that a player who falls out of the level comes back to, once they have been near it
    /// or its input has switched on. Put it on the ground.
    #[type_uuid(id = "97345c14-4b13-4925-acf5-d9a97ce8420b")]
    pub struct Checkpoint;
    settings {
        /// Metres within which the player reaches it. At 0, only a signal does.
        #[reflect(display_name = "Radius (m)", min_value = 0.0, max_value = 100.0, step = 0.5)]
        radius: f32 = 2.0,
    }
    runtime {
        was_near: bool,
    }
}

impl Mechanism for Checkpoint {
    const NAME: &str = "Checkpoint";
    const INPUTS: &[&str] = &["reach"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.0..1e6).contains(&*self.radius),
            format_args!("radius is {}. Make it 0 or more.", *self.radius),
        )
    }

    fn advise(&self, review: &mut Review) {
        let name = review.graph[review.node].name();
        let is_namesake = |other: &&Node| other.name() == name && other.has_script::<Self>();
        if review.graph.linear_iter().filter(is_namesake).count() > 1 {
            let text =
                "another checkpoint has this name, and saved progress goes by it. Rename one.";
            review.warnings.push(text.into());
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let centre = graph[node].global_position() + Vector3::y() * 0.03;
        sketch.circle(Ink::Guide, centre.into(), Vector3::y(), *self.radius);
    }

    fn is_busy(&self) -> bool {
        *self.radius > 0.0
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let place = pose(step.graph, step.node);
        let is_near = self.is_busy()
            && sweep(step.graph, Shape::Ball(*self.radius), place, Vector3::zeros(), &is_carrier)
                .is_some();
        if (!std::mem::replace(&mut self.was_near, is_near) && is_near)
            || inputs.risen("reach").next().is_some()
        {
            step.sender.send_global(Reached(step.node));
        }
    }
}
