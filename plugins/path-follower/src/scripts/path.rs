//! A path, and its waypoints.

use crate::{Point, Route};
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Outlet, State, Step, Wire, mechanism, prelude::*,
};
use std::sync::Arc;

/// The least time, in seconds, that a waypoint's signal is on for.
const PULSE: f32 = 0.25;
pub(super) const SHORT: &str = "has fewer than two places. Add waypoints to it, as its children.";

mechanism! {
    /// A route for vehicles. Its children are its waypoints, in order. Their heights do not matter.
    #[type_uuid(id = "e35cbe47-4d99-4b59-914a-305a53718553")]
    pub struct Path;
    settings {
        /// Whether the last waypoint leads on to the first. Placing the last on the first does that too.
        closed: bool = false,
    }
    runtime {
        /// The latest routes that were laid along it. Vehicles that drive alike share one.
        laid: Vec<(Plan, Option<Arc<Route>>)>,
    }
}

/// All that a route is made from.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    pub points: Vec<Point>,
    pub is_closed: bool,
    pub arrival_radius: f32,
    pub cornering: f32,
    pub braking: f32,
}

impl Path {
    pub(super) fn route(graph: &mut Graph, node: Handle<Node>, plan: Plan) -> Option<Arc<Route>> {
        const KEPT: usize = 8;
        let mut unshared = Vec::new();
        let laid =
            graph.try_get_script_of_mut::<Self>(node).map_or(&mut unshared, |path| &mut path.laid);
        if let Some((_, route)) = laid.iter().find(|(known, _)| *known == plan) {
            return route.clone();
        }
        let route = Route::new(
            &plan.points,
            plan.is_closed,
            plan.arrival_radius,
            plan.cornering,
            plan.braking,
        )
        .map(Arc::new);
        laid.truncate(KEPT - 1);
        laid.insert(0, (plan, route.clone()));
        route
    }
    /// The line that a vehicle with this arrival radius takes through the children of `node`.
    pub(super) fn lay(graph: &Graph, node: Handle<Node>, arrival_radius: f32) -> Option<Route> {
        let is_closed = graph.try_get_script_of::<Self>(node).is_ok_and(|path| *path.closed);
        let points: Vec<_> =
            graph[node].children().iter().map(|&child| Waypoint::point(&graph[child])).collect();
        Route::new(&points, is_closed, arrival_radius, 1.0, 1.0)
    }
}

mechanism! {
    /// Gives a child of a Path a speed limit, a wait or a signal. A plain child is a waypoint too.
    #[type_uuid(id = "cae41614-982b-4ef0-83fc-47d0c8013531")]
    pub struct Waypoint;
    settings {
        /// These get 1 when a vehicle arrives, and 0 when it has waited, or after a moment.
        targets: Vec<Wire> = Vec::new(),
        /// Metres a second from here to the next waypoint. At 0 there is no limit.
        #[reflect(display_name = "Speed Limit (m/s)", min_value = 0.0, max_value = 100.0, step = 0.5)]
        speed_limit: f32 = 0.0,
        /// Seconds that a vehicle stands here.
        #[reflect(display_name = "Wait (s)", min_value = 0.0, max_value = 3600.0, step = 0.5)]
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

    fn describe(&self, description: &mut Description) {
        description.prefabs("Vehicles", &["waypoint"]);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("on_for", &mut self.on_for);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        self.on_for -= step.elapsed.min(PULSE / 2.0);
        self.outlet.send(step, &self.targets, self.on_for > 0.0);
    }
}
