//! Moving by an arc instead of by walking.

use super::{
    arc::{Arc, scenery},
    room::{has_room, has_way},
};
use fulcrum_bodies::{pose, ray, velocity_at};
use fulcrum_protocol::{Squeeze, Trunk, WALKABLE, prelude::*};
use serde::{Deserialize, Serialize};

/// Metres a second of the arc, which gives a range of about 8 m on level ground.
const ARC_SPEED: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Teleport {
    stick: Squeeze,
    /// The arc that is being aimed.
    #[serde(skip)]
    pub arc: Option<Arc>,
    /// Where the feet would go, if that is allowed.
    pub feet: Option<Point3<f32>>,
    /// The body that is there, and the same place in its frame, since it may be moving.
    ground: (Handle<Node>, Point3<f32>),
}

impl Teleport {
    /// Aims along `pointer` while the stick is pushed, and when it is let go, returns where to go
    /// and the velocity of the ground there.
    pub fn update(
        &mut self,
        graph: &Graph,
        stick: f32,
        pointer: Option<Isometry3<f32>>,
        trunk: &Trunk,
        height: f32,
    ) -> Option<(Point3<f32>, Vector3<f32>)> {
        self.stick.update(stick);
        self.arc = None;
        let (last, pointer) = (self.feet.take(), pointer?);
        if !self.stick.is_closed() {
            let (body, local) = self.ground;
            let feet = if graph.is_valid_handle(body) {
                last.and(Some(pose(graph, body) * local))
            } else {
                last
            }?;
            return Some((feet, velocity_at(graph, body, feet).0));
        }
        let arc = Arc::trace(graph, pointer * Point3::origin(), pointer * Vector3::z() * ARC_SPEED);
        let ground = arc.landing.filter(|hit| hit.normal.y > WALKABLE);
        // A capsule on a slope stands a little above the point under its middle.
        let feet = ground.map(|hit| hit.point + Vector3::y() * 0.25 * (1.0 / hit.normal.y - 1.0));
        // The arc can clear a wall that is meant to keep the player in.
        let is_in_sight = |feet: Point3<f32>| {
            let (eyes, eyes_there) = (trunk.eyes, feet + Vector3::y() * (height - 0.1));
            feet.y < eyes.y && ray(graph, eyes, eyes_there - eyes, &scenery(graph)).is_none()
        };
        let feet = feet.filter(|&feet| {
            is_in_sight(feet)
                && has_room(graph, feet, height)
                && has_way(graph, trunk.feet, feet, height)
        });
        if let Some((hit, feet)) = ground.zip(feet) {
            self.ground = (hit.body, pose(graph, hit.body).inverse_transform_point(&feet));
        }
        (self.arc, self.feet) = (Some(arc), feet);
        None
    }
}
