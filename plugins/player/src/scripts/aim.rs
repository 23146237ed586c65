//! What a gaze is on.

use fulcrum_bodies::{is_below, is_hidden};
use fulcrum_protocol::{Holdable, Motion, is_player, prelude::*};
use fyrox::scene::collider::Collider;

/// A line of sight, and how forgiving it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gaze {
    /// It looks along its +Z.
    pub eye: Isometry3<f32>,
    /// Metres within which things can be taken.
    pub range: f32,
    /// Degrees by which the aim may miss.
    pub assist: f32,
}

impl Gaze {
    pub fn origin(&self) -> Point3<f32> {
        self.eye * Point3::origin()
    }

    pub fn forward(&self) -> Vector3<f32> {
        self.eye * Vector3::z()
    }

    /// Radians off the line of sight, if a ball at a node's `point` is in range, aimed at and not hidden.
    /// Bodies for which `is_own` holds do not hide it.
    pub fn miss(
        &self,
        graph: &Graph,
        (node, point): (Handle<Node>, Point3<f32>),
        radius: f32,
        is_own: &dyn Fn(Handle<Node>) -> bool,
    ) -> Option<f32> {
        let line = point - self.origin();
        let (distance, angle) = (line.norm(), line.angle(&self.forward()));
        let is_aimed_at =
            distance <= self.range && angle <= radius.atan2(distance).max(self.assist.to_radians());
        let hides = |collider: &Collider| !is_player(graph, collider) && !is_own(collider.parent());
        (is_aimed_at && !is_hidden(graph, self.origin(), point, node, &hides)).then_some(angle)
    }

    /// The holdable that is nearest to the line of sight, and the place to take it.
    pub fn target(&self, graph: &Graph) -> Option<(Handle<Node>, Point3<f32>)> {
        Holdable::all(graph)
            .filter(|(_, holdable)| !matches!(holdable.motion, Motion::Worn | Motion::Climb))
            .filter_map(|(node, holdable)| {
                let grip = self.grip_on(graph, holdable);
                Some((
                    self.miss(graph, (node, grip), holdable.reach, &|body| {
                        is_below(graph, body, node)
                    })?,
                    node,
                    grip,
                ))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, node, grip)| (node, grip))
    }

    fn grip_on(&self, graph: &Graph, holdable: &Holdable) -> Point3<f32> {
        if !holdable.has_rim {
            return holdable.grip_near(graph, self.origin());
        }
        let (geometry, origin, forward) = (holdable.geometry(graph), self.origin(), self.forward());
        let facing = forward.dot(&geometry.axis);
        // An edge-on wheel is taken on its near side.
        let on_plane = if facing.abs() > 0.1 {
            origin + forward * (geometry.handle - origin).dot(&geometry.axis) / facing
        } else {
            origin
        };
        (0..3).fold(holdable.grip_near(graph, on_plane), |grip, _| {
            holdable.grip_near(graph, origin + forward * (grip - origin).dot(&forward))
        })
    }
}
