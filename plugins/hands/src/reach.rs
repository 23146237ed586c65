//! What an arm can really reach.

use crate::carrier::{CARRIED, is_player};
use fulcrum_bodies::{is_hidden, mass, ray};
use fulcrum_mechanism::prelude::*;
use fyrox::scene::collider::{Collider, ColliderShape};
use serde::{Deserialize, Serialize};

/// Kilograms. A loose thing that is heavier is in the way as a wall is.
const LIGHT: f32 = 40.0;
/// Metres across a loose thing that fingers can get round.
const FINGERS_SPAN: f32 = 0.125;
/// Metres from the hand to the elbow, by which it reaches round a corner.
const FOREARM: f32 = 0.3;

/// Whether a collider stops an arm: it is fixed or heavy, and is neither a player nor carried.
pub fn is_wall(graph: &Graph, collider: &Collider) -> bool {
    collider.collision_groups().memberships.0 & !CARRIED.0 != 0
        && mass(graph, collider.parent())
            .is_none_or(|mass| mass > LIGHT && !is_player(graph, collider))
}

/// Whether a collider keeps a hand, or a thing, from what is behind it. Fingers get round a loose
/// thing that is small or slender.
pub(crate) fn is_cover(graph: &Graph, collider: &Collider) -> bool {
    let breadth = match collider.shape() {
        ColliderShape::Cuboid(it) => {
            it.half_extents.sum() - it.half_extents.max() - it.half_extents.min()
        }
        ColliderShape::Ball(it) => it.radius,
        ColliderShape::Capsule(it) => it.radius,
        ColliderShape::Cylinder(it) => it.radius,
        _ => f32::INFINITY,
    };
    let is_about =
        collider.collision_groups().memberships.0 & !CARRIED.0 != 0 && !is_player(graph, collider);
    is_wall(graph, collider) || (is_about && 2.0 * breadth > FINGERS_SPAN)
}

/// A player's body, in world space. It is always on their own side of any wall.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trunk {
    /// Where it stands.
    pub feet: Point3<f32>,
    /// It may be leaning out from there.
    pub eyes: Point3<f32>,
}

impl Trunk {
    /// A body with these ends.
    pub fn new(feet: Point3<f32>, eyes: Point3<f32>) -> Self {
        Self { feet, eyes }
    }

    /// The point above the feet that is at a share of the eyes' height.
    pub fn at(&self, share: f32) -> Point3<f32> {
        self.feet + Vector3::y() * (self.eyes.y - self.feet.y) * share
    }

    /// Whether an arm, straight or bent once, could get to a point of the node `thing`. Bodies for
    /// which `is_own` holds are not in its way.
    pub fn reaches(
        &self,
        graph: &Graph,
        point: Point3<f32>,
        thing: Handle<Node>,
        is_own: &dyn Fn(Handle<Node>) -> bool,
    ) -> bool {
        let solid = |it: &Collider| is_wall(graph, it) && !is_own(it.parent());
        let sees = |from| !is_hidden(graph, from, point, thing, &solid);
        let shoulders = [self.eyes, self.at(0.8), self.at(0.45)];
        if shoulders.into_iter().any(sees) {
            return true;
        }
        let side =
            (point - self.eyes).cross(&Vector3::y()).try_normalize(1e-6).unwrap_or_else(Vector3::x);
        [Vector3::y(), -Vector3::y(), side, -side].into_iter().map(|way| point + way * FOREARM).any(
            |elbow| {
                shoulders[..2].iter().any(|&from| ray(graph, from, elbow - from, &solid).is_none())
                    && sees(elbow)
            },
        )
    }
}
