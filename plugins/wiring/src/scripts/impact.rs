//! A source that notices when something is thrown at it.

use fulcrum_bodies::{Contacts, mass, pose, velocity_at};
use fulcrum_protocol::{
    CARRIED, Inputs, Mechanism, Outlet, State, Step, Wire, is_player, mechanism, prelude::*,
    require,
};
use fyrox::scene::{collider::Collider, sound::Sound};

mechanism! {
    /// Goes on a collider, and sends 1 for a moment when a loose thing hits it. The player and what
    /// they carry do not count.
    #[type_uuid(id = "6cdf0851-537a-4bcf-a33b-651e6b07817e")]
    pub struct Impact;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// Metres a second. A slower thing does not count.
        #[reflect(display_name = "Speed (m/s)", min_value = 0.0, max_value = 50.0, step = 0.5)]
        speed: f32 = 1.5,
        /// Seconds that its signal stays on for.
        #[reflect(display_name = "Seconds", min_value = 0.0, max_value = 60.0, step = 0.1)]
        seconds: f32 = 0.5,
        /// Played when it is hit.
        sound: Handle<Sound> = Handle::NONE,
    }
    runtime {
        outlet: Outlet,
        on_for: f32,
        contacts: Contacts,
    }
}

impl Impact {
    /// Whether a loose thing met this collider fast enough. A load, however heavy, has no speed.
    fn is_hit(&mut self, graph: &Graph, collider: &Collider) -> bool {
        collider.active_contacts(&graph.physics).any(|pair| {
            let Ok(other) = graph.try_get(pair.other(collider.handle().transmute())) else {
                return false;
            };
            let is_loose = mass(graph, other.parent()).is_some()
                && !is_player(graph, other)
                && other.collision_groups().memberships != CARRIED;
            let bodies = [other.parent(), collider.parent()];
            let place = pose(graph, other.parent()) * Point3::origin();
            is_loose
                && pair.manifolds.iter().any(|manifold| {
                    let normal = manifold.normal;
                    let before = bodies.map(|body| self.contacts.speed_before(graph, body, normal));
                    // A fast thing is stopped at the surface first, and has not been pushed back yet.
                    let now = bodies.map(|body| velocity_at(graph, body, place).0.dot(&normal));
                    [before, now].iter().any(|[theirs, ours]| (theirs - ours).abs() >= *self.speed)
                })
        })
    }
}

impl Mechanism for Impact {
    const NAME: &str = "Impact";

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require(
            graph.has_component::<Collider>(node),
            "it is not on a collider. Move the script on to one.",
        )
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn keep(&mut self, state: &mut State) {
        state.field("on_for", &mut self.on_for);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        self.on_for -= step.elapsed;
        if self.on_for <= 0.0
            && step
                .graph
                .try_get_of_type(step.node)
                .is_ok_and(|collider| self.is_hit(step.graph, collider))
        {
            self.on_for = self.seconds.max(f32::EPSILON);
            step.play(*self.sound);
        }
        self.outlet.send(step, &self.targets, self.on_for > 0.0);
    }
}
