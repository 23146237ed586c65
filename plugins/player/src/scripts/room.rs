//! A tracked head in a world with walls.

use super::arc::scenery;
use fulcrum_bodies::{Shape, sweep};
use fulcrum_protocol::{is_wall, prelude::*};
use fyrox::scene::collider::Collider;

/// Metres from the eyes at which a wall begins to darken the view.
const HEAD_RADIUS: f32 = 0.12;
/// Metres further in at which the view is black, and beyond which the head cannot go.
const FADE_DEPTH: f32 = 0.07;
/// Metres that the head may lean out from a body that cannot follow, as over a table.
pub(super) const LONGEST_LEAN: f32 = 1.2;
const BODY_RADIUS: f32 = 0.25;

pub(super) fn level(vector: Vector3<f32>) -> Vector3<f32> {
    Vector3::new(vector.x, 0.0, vector.z)
}

/// How dark the view is, from 0 to 1, and how far the play space must give way to keep the head
/// on this side of a wall.
pub(super) fn head_in_wall(
    graph: &Graph,
    feet: Point3<f32>,
    height: f32,
    head: Point3<f32>,
) -> (f32, Vector3<f32>) {
    let neck = Point3::new(
        feet.x,
        head.y.min(feet.y + height - BODY_RADIUS).max(feet.y + BODY_RADIUS),
        feet.z,
    );
    let is_wall = |collider: &Collider| is_wall(graph, collider);
    let Some(hit) = sweep(graph, Shape::Ball(HEAD_RADIUS), neck.into(), head - neck, &is_wall)
    else {
        return Default::default();
    };
    let depth = HEAD_RADIUS - (head - hit.point).dot(&hit.normal);
    ((depth / FADE_DEPTH).clamp(0.0, 1.0), level(hit.normal) * (depth - FADE_DEPTH).max(0.0))
}

fn body(feet: Point3<f32>, height: f32) -> (Shape, Isometry3<f32>) {
    (Shape::Capsule { height, radius: BODY_RADIUS }, (feet + Vector3::y() * height / 2.0).into())
}

/// As much of `stride` as a body that is off the ground has room for.
pub(super) fn free_stride(
    graph: &Graph,
    feet: Point3<f32>,
    height: f32,
    stride: Vector3<f32>,
) -> Vector3<f32> {
    let (shape, centre) = body(feet + Vector3::y() * 0.02, height - 0.04);
    sweep(graph, shape, centre, stride, &scenery(graph))
        .map_or(stride, |hit| stride.cap_magnitude((hit.distance - 0.005).max(0.0)))
}

/// Whether a body would fit with its feet at `feet`.
pub(super) fn has_room(graph: &Graph, feet: Point3<f32>, height: f32) -> bool {
    let (shape, centre) = body(feet + Vector3::y() * 0.02, height - 0.04);
    sweep(graph, shape, centre, Vector3::zeros(), &scenery(graph)).is_none()
}

/// Whether a crouching body could go straight from one footing to another, at some level from a
/// step up to the eyes. So it clears a railing, but passes no window, hatch or bars.
pub(super) fn has_way(graph: &Graph, from: Point3<f32>, to: Point3<f32>, height: f32) -> bool {
    const CROUCHED: f32 = 1.1;
    const SIDESTEP: f32 = 0.55;
    let (tall, is_wall) = (CROUCHED.min(height), |collider: &Collider| is_wall(graph, collider));
    // One who is ducking already may go on just above the floor.
    [0.3, 0.02, 0.65, 1.0, 1.35, 1.7].into_iter().filter(|&lift| lift < height).any(|lift| {
        let (_, centre) = body(from + Vector3::y() * lift, tall);
        // Slimmer than the body, which may be leaning on a wall.
        let shape = Shape::Capsule { height: tall, radius: BODY_RADIUS - 0.01 };
        let stop = |start: Vector3<f32>, travel| {
            sweep(graph, shape, Isometry3::from(start) * centre, travel, &is_wall)
        };
        let (line, start) = (to - from, Vector3::zeros());
        if stop(start, Vector3::zeros()).is_some() {
            return false;
        }
        // It steps round a post.
        let Some(post) = stop(start, line) else { return true };
        let side = line.cross(&Vector3::y()).try_normalize(1e-6).unwrap_or_default() * SIDESTEP;
        let beside = line.cap_magnitude(post.distance + BODY_RADIUS);
        [beside + side, beside - side]
            .into_iter()
            .any(|via| stop(start, via).or_else(|| stop(via, line - via)).is_none())
    })
}
