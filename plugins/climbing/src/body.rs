//! The climber's body, and what is about it.

use crate::climbable::bears_a_climber;
use fulcrum_bodies::{Hit, Shape, collides, drawn_pose, is_hidden, mass, ray, sweep};
use fulcrum_protocol::{Holdable, WALKABLE, prelude::*};
use fyrox::scene::collider::{Collider, ColliderShape};

pub(crate) fn level(vector: Vector3<f32>) -> Vector3<f32> {
    Vector3::new(vector.x, 0.0, vector.z)
}

/// An upright capsule, with its origin at its feet.
pub(crate) struct Body<'a> {
    pub graph: &'a Graph,
    pub feet: Point3<f32>,
    pub radius: f32,
    pub height: f32,
    own: &'a Collider,
}

impl<'a> Body<'a> {
    pub fn of(graph: &'a Graph, body: Handle<Node>) -> Option<Self> {
        let children = graph.try_get_of_type::<RigidBody>(body).ok()?.children();
        let mut colliders = children.iter().filter_map(|&child| graph[child].cast::<Collider>());
        let own = colliders.find(|it| !it.is_sensor())?;
        let (radius, height) = match own.shape() {
            ColliderShape::Capsule(it) => (it.radius, (it.end - it.begin).norm() + 2.0 * it.radius),
            _ => (0.25, 1.8),
        };
        Some(Self { graph, feet: drawn_pose(graph, body) * Point3::origin(), radius, height, own })
    }

    /// What would stop it, if it went by `travel` from `feet`.
    pub fn sweep(&self, feet: Point3<f32>, travel: Vector3<f32>) -> Option<Hit> {
        let shape = Shape::Capsule { height: self.height, radius: self.radius };
        let solid = |it: &Collider| {
            collides(self.own, it) && mass(self.graph, it.parent()).is_none_or(|it| it > 40.0)
        };
        sweep(
            self.graph,
            shape,
            (feet + Vector3::y() * (self.height / 2.0 + 0.005)).into(),
            travel,
            &solid,
        )
    }

    /// Metres down to ground that it could stand on, if there is some within `depth` of `feet`.
    pub fn drop_from(&self, feet: Point3<f32>, depth: f32) -> Option<f32> {
        self.sweep(feet, Vector3::y() * -depth)
            .filter(|hit| hit.normal.y > WALKABLE)
            .map(|hit| hit.distance)
    }

    /// The climbable face that is within `metres` of the body, in the level direction `way`, at `height`.
    pub fn feel(&self, height: f32, way: Vector3<f32>, metres: f32) -> Option<(Handle<Node>, Hit)> {
        // Wide enough that it cannot pass between two rungs.
        const PROBE: f32 = 0.2;
        let (from, travel) =
            (self.feet + Vector3::y() * height, way * (self.radius + metres - PROBE));
        let is_climbable = |it: &Collider| {
            collides(self.own, it) && Holdable::climbable(self.graph, it.parent()).is_some()
        };
        let mut hit = sweep(self.graph, Shape::Ball(PROBE), from.into(), travel, &is_climbable)?;
        // At a ladder's side the ball meets an edge, which faces any way. The face behind that is wanted.
        let face = ray(
            self.graph,
            hit.point - hit.normal * 0.01 - way * PROBE,
            way * 1.5 * PROBE,
            &is_climbable,
        );
        if let Some(face) = face.filter(|face| face.distance > 0.0 && hit.normal.y < WALKABLE) {
            hit.normal = face.normal;
        }
        let is_wall = |it: &Collider| collides(self.own, it) && !is_climbable(it);
        if is_hidden(self.graph, from, hit.point, hit.body, &is_wall) {
            return None;
        }
        let (thing, _) = Holdable::climbable(self.graph, hit.body)?;
        (hit.normal.y < WALKABLE && bears_a_climber(self.graph, thing)).then_some((thing, hit))
    }

    /// `velocity`, without the part that would take it into something in a step.
    pub fn short_of_walls(&self, mut velocity: Vector3<f32>, seconds: f32) -> Vector3<f32> {
        for _ in 0..3 {
            let Some(hit) = self.sweep(self.feet, velocity * seconds) else { break };
            let beyond =
                1.0 - (hit.distance - 0.003).max(0.0) / (velocity.norm() * seconds).max(1e-9);
            velocity -= hit.normal * velocity.dot(&hit.normal).min(0.0) * beyond;
        }
        velocity
    }
}
