//! Where a virtual hand holds what it carries: before the eyes, or at the dock that they are on.

use super::{aim::Gaze, hand_controls::HandControls};
use crate::level_forward;
use fulcrum_bodies::{is_below, mass, pose};
use fulcrum_protocol::{Dock, Holdable, Step, approach, prelude::*};
use serde::{Deserialize, Serialize};

/// Seconds in which a thing comes to the hand, or goes to a dock.
const LAG: f32 = 0.07;
/// Joules in the hardest throw, which slows heavy things.
const THROW_ENERGY: f32 = 150.0;
/// Degrees above the gaze at which a throw leaves.
const LOFT: f32 = 8.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Carrying {
    /// Where it is now, in the eye's frame.
    position: Point3<f32>,
    /// How it is turned now, in the frame of the level gaze, so that a crate stays upright.
    rotation: UnitQuaternion<f32>,
    /// How the player has chosen to hold it, in the same frame.
    chosen: UnitQuaternion<f32>,
    /// Whether the gaze has yet to leave the dock that the thing came out of.
    is_leaving: bool,
}

fn heading(gaze: &Gaze) -> UnitQuaternion<f32> {
    UnitQuaternion::face_towards(&level_forward(&gaze.eye), &Vector3::y())
}

impl Carrying {
    pub fn new(gaze: &Gaze, place: &Isometry3<f32>, was_fitted: bool) -> Self {
        let rotation = heading(gaze).inverse() * place.rotation;
        Self {
            position: gaze.eye.inv_mul(place) * Point3::origin(),
            rotation,
            chosen: rotation,
            is_leaving: was_fitted,
        }
    }

    /// The world pose that the thing should have in this step.
    pub fn pose(
        &mut self,
        step: &Step,
        gaze: &Gaze,
        node: Handle<Node>,
        holdable: &Holdable,
        controls: &HandControls,
    ) -> Isometry3<f32> {
        if controls.rotate {
            let push = controls.pointer * 3.0 + controls.stick * 180.0 * step.seconds;
            self.chosen = UnitQuaternion::from_scaled_axis(
                Vector3::new(push.y, push.x, 0.0).map(f32::to_radians),
            ) * self.chosen;
            self.chosen.renormalize();
        }
        let heading = heading(gaze);
        let now = Isometry3::from_parts((gaze.eye * self.position).into(), heading * self.rotation);
        // Just out of its socket, a thing is still where the gaze is.
        self.is_leaving |= holdable.holds.iter().any(|hold| hold.is_new);
        let dock = docked_pose(step.graph, gaze, node, holdable, &now);
        self.is_leaving &= dock.is_some();
        // Low and to the right, so that it does not hide the crosshair.
        let at_hand = Point3::new(-0.15, -0.1 - holdable.reach * 0.6, 0.45 + holdable.reach * 1.5);
        let (position, rotation) = match dock.filter(|_| !self.is_leaving) {
            Some(seated) => {
                (gaze.eye.inv_mul(&seated) * Point3::origin(), heading.inverse() * seated.rotation)
            }
            None => (at_hand, self.chosen),
        };
        let share = approach(step.seconds, LAG);
        self.position += (position - self.position) * share;
        self.rotation = self.rotation.try_slerp(&rotation, share, 1e-6).unwrap_or(rotation);
        Isometry3::from_parts((gaze.eye * self.position).into(), heading * self.rotation)
    }

    /// Where a throw would start, and its velocity relative to the thrower.
    pub fn throw(
        graph: &Graph,
        gaze: &Gaze,
        holdable: &Holdable,
        speed: f32,
    ) -> (Point3<f32>, Vector3<f32>) {
        let from = pose(graph, holdable.part) * Point3::origin();
        let towards = gaze.eye * Point3::new(0.0, LOFT.to_radians().tan() * 6.0, 6.0) - from;
        let speed =
            speed.min((2.0 * THROW_ENERGY / mass(graph, holdable.part).unwrap_or(1.0)).sqrt());
        (from, towards.normalize() * speed)
    }
}

/// The pose on the way into the dock that the gaze is on. A thing stands off until it is lined up.
fn docked_pose(
    graph: &Graph,
    gaze: &Gaze,
    node: Handle<Node>,
    holdable: &Holdable,
    now: &Isometry3<f32>,
) -> Option<Isometry3<f32>> {
    let (_, dock) = Dock::open_to(graph, &holdable.fit)
        .filter_map(|(owner, dock)| {
            let is_own = |body| {
                body == holdable.part || is_below(graph, body, owner) || is_below(graph, body, node)
            };
            Some((
                gaze.miss(
                    graph,
                    (dock.seat, pose(graph, dock.seat) * Point3::origin()),
                    dock.distance,
                    &is_own,
                )?,
                dock,
            ))
        })
        .min_by(|a, b| a.0.total_cmp(&b.0))?;
    let seated = dock.seated(graph, now);
    let miss = seated.inv_mul(now);
    let stand_off = if dock.is_round {
        (miss.translation.vector.xy().norm() + 0.1 * miss.rotation.angle()).min(0.2)
    } else {
        0.0
    };
    Some(seated * Isometry3::translation(0.0, 0.0, -stand_off))
}
