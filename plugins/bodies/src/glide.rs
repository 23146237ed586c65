//! Lets a box slide over a mesh of small triangles.
//!
//! Fyrox cannot ask Rapier to ignore a mesh's inner edges, and a sliding box trips on nearly every
//! one. So it is held just clear of the mesh while it slides, and its friction is worked out here.

use crate::{
    Hit, Shape, Solid, centre, collides, local_pose, mass, pose, ray, set_pose, sweep, velocity_at,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Point3, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::RigidBody,
    },
};
use std::cell::RefCell;

/// Metres that it is held clear by. Rapier makes contacts within 2 mm.
const HOVER: f32 = 0.003;
/// Metres within which it lies on the mesh, and the depth of a hollow that it skims.
const ON: f32 = 0.008;
const HOLLOW: f32 = 0.03;
/// Metres a second towards the mesh, above which it is landing a blow.
const LANDING: f32 = 0.4;

/// Carries each box that `picks`, and that is sliding on the body `ground`, through one step.
/// `corners` are those of a box about the mesh, in that body's frame.
pub fn glide_over(
    graph: &mut Graph,
    ground: Handle<Node>,
    [low, high]: [Vector3<f32>; 2],
    seconds: f32,
    picks: Solid,
) {
    let (sliders, around) = (RefCell::new(Vec::new()), Shape::Box((high - low).add_scalar(0.4)));
    let middle = pose(graph, ground) * Isometry3::from(low.lerp(&high, 0.5));
    sweep(graph, around, middle, Vector3::zeros(), &|it| {
        if it.parent() != ground && picks(it) {
            sliders.borrow_mut().extend(Glide::of(graph, it, ground, seconds));
        }
        false
    });
    for Glide { body, lift, velocity, spin } in sliders.into_inner() {
        set_pose(graph, body, Isometry3::from(lift) * pose(graph, body));
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body) {
            body.set_lin_vel(velocity);
            body.set_ang_vel(spin);
        }
    }
}

struct Glide {
    body: Handle<Node>,
    lift: Vector3<f32>,
    velocity: Vector3<f32>,
    spin: Vector3<f32>,
}

impl Glide {
    fn of(graph: &Graph, own: &Collider, ground: Handle<Node>, seconds: f32) -> Option<Self> {
        let (ColliderShape::Cuboid(shape), body) = (own.shape(), own.parent()) else { return None };
        mass(graph, body)?;
        let (middle, gravity) = (centre(graph, body), *graph.physics.gravity);
        let [(velocity, spin), (carried, turning)] =
            [body, ground].map(|it| velocity_at(graph, it, middle));
        let (slip, place) =
            (velocity - carried, pose(graph, body) * local_pose(graph, own.handle()));
        let down = place.inverse_transform_vector(&gravity.try_normalize(1e-6)?);
        let (axis, half) = (down.iamax(), shape.half_extents.abs());
        let up = place * Vector3::ith(axis, -down[axis].signum());
        let (weight, rise, tipping) =
            (-gravity.dot(&up), slip.dot(&up), (spin - turning).cross(&up).norm());
        let along = slip - up * rise;
        let mut others =
            graph[body].children().iter().filter_map(|&it| graph[it].cast::<Collider>());
        if along.norm() < 0.02 || rise.abs() > LANDING || tipping > 0.5 || others.nth(1).is_some() {
            return None;
        }

        // From just inside its bottom face: at the corners, the edges and the middle.
        let sides = [1, 2].map(|next| (axis + next) % 3);
        let (inset, solid) = (half[axis].min(0.02), |it: &Collider| collides(own, it));
        let feel = |index: usize| {
            let mut local =
                Point3::from(Vector3::ith(axis, (half[axis] - inset) * down[axis].signum()));
            for (side, row) in sides.into_iter().zip([index / 3, index % 3]) {
                local[side] = half[side] * (row as f32 - 1.0) * 0.98;
            }
            ray(graph, place * local, -up * (inset + 0.3), &solid)
                .map(|hit| Hit { distance: hit.distance - inset, ..hit })
        };
        let hits = [4, 0, 1, 2, 3, 5, 6, 7, 8].map(feel);
        let under = || hits.iter().flatten();
        let nearest = under().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        // What is left of a step's fall, when it was held up in the last.
        let was_held = (rise + 0.375 * weight * seconds).abs() < 0.02;
        let is_flush =
            under().all(|it| it.distance > nearest.distance + 0.002 || it.normal.dot(&up) > 0.9);
        let is_on = nearest.distance < if was_held { HOLLOW } else { ON };
        if hits[0].is_none() || !(is_on && is_flush) || under().all(|it| it.body != ground) {
            return None;
        }
        let surface =
            graph[nearest.body].children().iter().find_map(|&it| graph[it].cast::<Collider>())?;
        let friction = (own.friction() + surface.friction()) / 2.0;
        // One that friction would topple is left to do so.
        if friction * half[axis] > half[sides[0]].min(half[sides[1]]) {
            return None;
        }

        let slowing = friction * weight * seconds;
        if along.norm() <= slowing {
            let settling = if nearest.distance < ON { -nearest.distance.max(0.0) } else { 0.0 };
            return was_held.then_some(Self {
                body,
                lift: up * settling,
                velocity: carried,
                spin: turning,
            });
        }
        let yaw = (spin - turning).dot(&up) * (1.0 - slowing / along.norm());
        Some(Self {
            body,
            lift: up * (HOVER - nearest.distance).max(0.0),
            // In Rapier's four substeps, this much upward speed ends a step at the same height.
            velocity: carried
                + along * (1.0 - slowing / along.norm())
                + up * 0.625 * weight * seconds,
            spin: turning + up * yaw,
        })
    }
}
