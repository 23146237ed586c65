//! A path, and its waypoints.

use crate::{Point, Route};
use fulcrum_protocol::{Inputs, Mechanism, Outlet, Step, Wire, mechanism, prelude::*};
use std::sync::Arc;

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
    /// The line that a vehicle with this arrival radius takes along the path on `node`, in world
    /// space, at heights between the waypoints' own. It is empty if there is no route.
    pub fn line(graph: &Graph, node: Handle<Node>, arrival_radius: f32) -> Vec<Vector3<f32>> {
        let Ok(path) = graph.try_get_script_of::<Self>(node) else { return Vec::new() };
        let waypoints: Vec<_> = graph[node].children().iter().map(|&child| &graph[child]).collect();
        let points: Vec<_> = waypoints.iter().map(|waypoint| Waypoint::point(waypoint)).collect();
        let Some(route) = Route::new(&points, *path.closed, arrival_radius, 1.0, 1.0) else {
            return Vec::new();
        };
        let height = |distance: f32| {
            let next = route.marks.partition_point(|mark| mark.distance <= distance).max(1);
            let (from, to) = (
                route.marks[next - 1].distance,
                route.marks.get(next).map_or(route.length, |mark| mark.distance),
            );
            let [low, high] = [next - 1, next % route.marks.len()]
                .map(|index| waypoints[index].global_position().y);
            low + (high - low) * (distance - from) / (to - from).max(1e-3)
        };
        let starts = route.pieces.iter().map(|piece| (piece.start, piece.distance));
        let end = route
            .pieces
            .last()
            .map(|piece| (piece.start + piece.direction * piece.length, route.length));
        starts
            .chain(end)
            .map(|(place, distance)| Vector3::new(place.x, height(distance), place.y))
            .collect()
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
