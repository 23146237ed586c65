//! The path of something thrown, for aiming a throw or a teleport.

use fulcrum_bodies::{Hit, ray};
use fulcrum_protocol::{CARRIED, is_player, prelude::*};
use fyrox::scene::collider::Collider;

const SEGMENTS: u32 = 40;
/// Seconds of flight in each segment.
const SEGMENT_TIME: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(super) struct Arc {
    from: Point3<f32>,
    velocity: Vector3<f32>,
    gravity: Vector3<f32>,
    seconds: f32,
    pub landing: Option<Hit>,
}

impl Arc {
    pub fn trace(graph: &Graph, from: Point3<f32>, velocity: Vector3<f32>) -> Self {
        let mut arc =
            Self { from, velocity, gravity: *graph.physics.gravity, seconds: 0.0, landing: None };
        for _ in 0..SEGMENTS {
            let start = arc.at(arc.seconds);
            let segment = arc.at(arc.seconds + SEGMENT_TIME) - start;
            arc.landing = ray(graph, start, segment, &scenery(graph));
            arc.seconds += SEGMENT_TIME
                * arc.landing.map_or(1.0, |hit| hit.distance / segment.norm().max(1e-9));
            if arc.landing.is_some() {
                break;
            }
        }
        arc
    }

    /// The point at a share of the whole flight.
    pub fn along(&self, share: f32) -> Point3<f32> {
        self.at(self.seconds * share)
    }

    fn at(&self, seconds: f32) -> Point3<f32> {
        self.from + self.velocity * seconds + self.gravity * seconds * seconds / 2.0
    }
}

/// Picks the colliders that are in the way of the player: not the player, nor what they carry.
pub(super) fn scenery(graph: &Graph) -> impl Fn(&Collider) -> bool {
    |it| !is_player(graph, it) && it.collision_groups().memberships.0 & !CARRIED.0 != 0
}
