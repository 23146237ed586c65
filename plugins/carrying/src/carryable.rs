//! A loose thing that hands can pick up.

use fulcrum_bodies::pose;
use fulcrum_protocol::{
    Carry, Description, Fit, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, Rig, Sketch, State,
    Step, Wire, mechanism, prelude::*, require_part,
};

mechanism! {
    /// Lets hands pick up, pass, throw and put away the rigid body that it is on.
    #[type_uuid(id = "059a12d5-1af3-4c65-a9a0-a155945d42d7")]
    #[doc(alias = "grab interactable", alias = "pickable")]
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
            two_handed: true,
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

    fn describe(&self, description: &mut Description) {
        description.prefabs(
            "Things",
            &[
                "ball",
                "crate",
                "fuse",
                "hammer",
                "gasket",
                "worn_gasket",
                "impeller",
                "worn_impeller",
            ],
        );
        description.convert("A thing to carry", true, convert);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("carry", &mut self.carry);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        self.carry.step(step, &self.holdable);
        self.outlet.send(step, &self.targets, self.holdable.is_held());
    }
}

fn convert(rig: &mut Rig) -> Handle<Node> {
    rig.make_moving(rig.root, RigidBodyType::Dynamic);
    let handle = rig.marker(rig.root, "Handle", rig.form.centre());
    let reach = (rig.form.size.max() / 2.0 + 0.08).min(2.0);
    rig.script(rig.root, |thing: &mut Carryable| (*thing.handle, *thing.reach) = (handle, reach));
    rig.root
}
