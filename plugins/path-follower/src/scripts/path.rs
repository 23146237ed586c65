//! A path, and its waypoints.

use crate::Point;
use fulcrum_protocol::{Inputs, Mechanism, Outlet, Step, Wire, mechanism, prelude::*};

/// The least time, in seconds, that a waypoint's signal is on for.
const PULSE: f32 = 0.25;

mechanism! {
    /// A route for vehicles. Its children are its waypoints, in order. Their heights do not matter.
    #[type_uuid(id = "e35cbe47-4d99-4b59-914a-305a53718553")]
    pub struct Path;
    settings {
        /// Whether the last waypoint leads on to the first. Placing the last on the first does that too.
        closed: bool = false,
    }
}

impl Mechanism for Path {
    const NAME: &str = "Path";

    fn run(&mut self, _: &mut Step, _: &Inputs) {}
}

mechanism! {
    /// Gives a child of a Path a speed limit, a wait or a signal. A plain child is a waypoint too.
    #[type_uuid(id = "cae41614-982b-4ef0-83fc-47d0c8013531")]
    pub struct Waypoint;
    settings {
        /// These get 1 when a vehicle arrives, and 0 when it has waited, or after a moment.
        targets: Vec<Wire> = Vec::new(),
        /// Metres a second from here to the next waypoint. At 0 there is no limit.
        #[reflect(min_value = 0.0, max_value = 100.0, step = 0.5)]
        speed_limit: f32 = 0.0,
        /// Seconds that a vehicle stands here.
        #[reflect(min_value = 0.0, max_value = 3600.0, step = 0.5)]
        wait: f32 = 0.0,
    }
    runtime {
        outlet: Outlet,
        on_for: f32,
    }
}

impl Waypoint {
    /// The node as a point of a route, whether it has this script or not.
    pub(super) fn point(node: &Node) -> Point {
        let (limit, wait) = node
            .try_get_script()
            .map_or((0.0, 0.0), |it: &Self| (*it.speed_limit, it.wait.max(0.0)));
        Point {
            place: node.global_position().xz(),
            speed_limit: (limit > 0.0).then_some(limit),
            wait,
        }
    }

    pub(super) fn arrive(step: &mut Step, node: Handle<Node>) {
        if let Ok(waypoint) = step.graph.try_get_script_of_mut::<Self>(node) {
            waypoint.on_for = waypoint.wait.max(PULSE);
            step.wake(node);
        }
    }
}

impl Mechanism for Waypoint {
    const NAME: &str = "Waypoint";
    // After the vehicles, so that an arrival is sent in its own step.
    const PHASE: fulcrum_protocol::Phase = fulcrum_protocol::Phase::Following;

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn is_busy(&self) -> bool {
        self.on_for > 0.0
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        self.on_for -= step.elapsed.min(PULSE / 2.0);
        self.outlet.send(step, &self.targets, self.on_for > 0.0);
    }
}
