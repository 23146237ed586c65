//! Whether something solid lies between two points.

use crate::{Solid, is_below, ray};
use fyrox::{
    core::{algebra::Point3, pool::Handle},
    scene::{collider::Collider, graph::Graph, node::Node},
};

/// Metres by which a handle or a seat may be sunk in whatever it stands on.
const SUNK: f32 = 0.03;

/// Whether `point`, which belongs to the node `thing`, is behind something as seen from `from`.
/// What it is only sunk in does not hide it, but a plate does, however thin and near.
#[doc(alias = "line of sight", alias = "occlusion")]
pub fn is_hidden(
    graph: &Graph,
    from: Point3<f32>,
    point: Point3<f32>,
    thing: Handle<Node>,
    solid: Solid,
) -> bool {
    let line = point - from;
    // Whatever `from` is inside is no obstacle, and nor is what has been found to be a base.
    let mut passed = [Handle::NONE; 3];
    for count in 0..passed.len() {
        let counts = |it: &Collider| !passed[..count].contains(&it.parent()) && solid(it);
        let Some(entry) = ray(graph, from, line, &counts) else { return false };
        if entry.distance > 0.0 {
            let Some(exit) = ray(graph, point, -line, &|it| it.parent() == entry.body && solid(it))
            else {
                return false;
            };
            let (depth, is_inside) = (line.norm() - entry.distance, exit.distance == 0.0);
            // A mesh has no inside. Both rays meet the same face of it.
            let is_sunk = is_inside || depth - exit.distance < 1e-3;
            if !(is_sunk && depth <= SUNK || is_inside && is_below(graph, thing, entry.body)) {
                return true;
            }
        }
        passed[count] = entry.body;
    }
    true
}
