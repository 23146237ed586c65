//! A tracked head in a world with walls.

use super::arc::scenery;
use fulcrum_bodies::{Shape, mass, sweep};
use fulcrum_protocol::prelude::*;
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
    let is_wall = |collider: &Collider| {
        scenery(graph)(collider) && mass(graph, collider.parent()).is_none_or(|mass| mass > 40.0)
    };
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
