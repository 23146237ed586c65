//! What a vehicle shows and says of itself in an editor.

use super::PathFollower;
use crate::scripts::path::{Path, SHORT};
use fulcrum_bodies::pose;
use fulcrum_protocol::{Ink, Review, Sketch, prelude::*};

pub(super) const NO_PATH: &str =
    "it has no path, so it stays parked. Assign one, or wire a control to its \"throttle\" input.";

impl PathFollower {
    /// Its arrival radius, and the curvature of its tightest turn.
    pub(in crate::scripts) fn agility(&self, graph: &Graph, node: Handle<Node>) -> (f32, f32) {
        let tightest =
            self.measure(graph, node).map(|(chassis, _)| chassis.tightest(&self.tuning()));
        (*self.arrival_radius, tightest.unwrap_or(f32::INFINITY))
    }

    pub(super) fn advise_on_paths(&self, review: &mut Review) {
        let graph = review.graph;
        if self.path.is_none() && !review.is_wired && !review.is_unplaced {
            review.warnings.push(NO_PATH.into());
        }
        let (arrival_radius, tightest) = self.agility(graph, review.node);
        for path in [*self.path, *self.other_path].into_iter().filter(|path| path.is_some()) {
            let Ok(node) = graph.try_get_node(path) else {
                review.errors.push("its path was deleted. Assign another.".into());
                continue;
            };
            match Path::lay(graph, path, arrival_radius) {
                // A Path says so itself.
                None if !node.has_script::<Path>() => {
                    review.errors.push(format!("its path {SHORT}"))
                }
                Some(route)
                    if route.pieces.iter().any(|piece| piece.curvature.abs() > tightest) =>
                {
                    review.warnings.push(format!(
                        "'{}' bends more tightly than it can turn ({:.1} m), so it swings wide there. Move the waypoints at the red bends apart.",
                        node.name(),
                        tightest.recip()
                    ));
                }
                _ => {}
            }
        }
    }

    pub(super) fn draw_wheels(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let Ok((chassis, facing)) = self.measure(graph, node) else { return };
        let body = pose(graph, node) * facing;
        let [left, up, ahead] = [0, 1, 2].map(|axis| body * Vector3::ith(axis, 1.0));
        for wheel in &chassis.wheels {
            let centre = body * wheel.centre;
            sketch.circle(Ink::Guide, centre, left, wheel.radius * 1.05);
            sketch.line(Ink::Limit, [-1.0, 1.0].map(|way| centre + up * way * *self.travel));
        }
        let radius = chassis.tightest(&self.tuning()).recip();
        let ground = body * chassis.centre().xz().coords.insert_row(1, 0.0);
        let wheel = chassis.wheels[0];
        let centre = body * Point3::origin() + ground + up * (wheel.centre.y - wheel.radius + 0.05);
        for side in [-1.0, 1.0] {
            sketch.circle(Ink::Guide, centre + left * side * radius, up, radius);
        }
        sketch.arrow(Ink::Guide, centre, centre + ahead * chassis.size().z * 1.2, 0.4);
    }
}
