//! What a path says and shows of itself, which depends on the vehicles that follow it.

use super::{
    PathFollower,
    path::{Path, SHORT},
};
use fulcrum_protocol::{Description, Ink, Inputs, Mechanism, Review, Sketch, Step, prelude::*};

impl Mechanism for Path {
    const NAME: &str = "Path";

    fn advise(&self, review: &mut Review) {
        if !review.is_unplaced && Self::lay(review.graph, review.node, 1.0).is_none() {
            review.errors.push(format!("it {SHORT}"));
        }
    }

    /// The line that its least agile vehicle takes, at heights between the waypoints' own.
    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let places: Vec<_> =
            graph[node].children().iter().map(|&child| graph[child].global_position()).collect();
        for &place in &places {
            sketch.line(Ink::Route, [place.into(), (place + Vector3::y()).into()]);
        }
        let vehicles = graph.pair_iter().filter_map(|(body, vehicle)| {
            let follower: &PathFollower = vehicle.try_get_script()?;
            [*follower.path, *follower.other_path]
                .contains(&node)
                .then(|| follower.agility(graph, body))
        });
        let (arrival_radius, tightest) = vehicles
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((*PathFollower::default().arrival_radius, f32::INFINITY));
        let Some(route) = Self::lay(graph, node, arrival_radius) else { return };
        let raised = |place: Vector2<f32>, distance: f32| {
            let next = route.marks.partition_point(|mark| mark.distance <= distance).max(1);
            let from = route.marks[next - 1].distance;
            let to = route.marks.get(next).map_or(route.length, |mark| mark.distance);
            let [low, high] = [next - 1, next % route.marks.len()].map(|index| places[index].y);
            let share = ((distance - from) / (to - from).max(1e-3)).min(1.0);
            Point3::new(place.x, low + (high - low) * share + 0.1, place.y)
        };
        for piece in &route.pieces {
            let ink = if piece.curvature.abs() > tightest { Ink::Fault } else { Ink::Route };
            let ends = [0.0, piece.length]
                .map(|along| raised(piece.start + piece.direction * along, piece.distance + along));
            // An arrow every three metres.
            let has_head = piece.distance % 3.0 + piece.length >= 3.0;
            sketch.arrow(ink, ends[0], ends[1], if has_head { 0.5 } else { 0.0 });
        }
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Vehicles", &["path"]);
        description.point_prefab = Some("waypoint");
    }

    fn run(&mut self, _: &mut Step, _: &Inputs) {}
}
