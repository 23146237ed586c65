//! The pull over the top: up until the body clears the edge, and then across on to it.

use crate::body::{Body, level};
use fulcrum_bodies::pose;
use fulcrum_protocol::prelude::*;
use serde::{Deserialize, Serialize};

/// Metres a second.
const SPEED: f32 = 3.0;
/// Metres beyond the edge at which the body's middle ends up.
const OVER: f32 = 0.3;
/// Metres that it will drop on the far side, as from a ladder that stands above its landing.
const DEEPEST_DROP: f32 = 1.3;
/// Seconds after which it gives up, since something has come in the way.
const PATIENCE: f32 = 1.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Vault {
    pub thing: Handle<Node>,
    /// Where the feet are above the landing, in the thing's frame.
    goal: Point3<f32>,
    seconds: f32,
}

impl Vault {
    /// The lowest way over what is ahead, if it needs a rise of at most `highest` and ends on ground.
    pub fn plan(
        body: &Body,
        thing: Handle<Node>,
        ahead: Vector3<f32>,
        highest: f32,
    ) -> Option<Self> {
        let ahead = level(ahead).try_normalize(1e-3)?;
        let edge = body.sweep(body.feet, ahead * 0.8)?;
        let across = ahead * ((edge.point - body.feet).dot(&ahead) + OVER);
        let headroom =
            body.sweep(body.feet, Vector3::y() * highest).map_or(highest, |hit| hit.distance);
        let levels = (1..).map(|level| level as f32 * 0.05).take_while(|&rise| rise <= headroom);
        let raised = levels
            .map(|rise| body.feet + Vector3::y() * rise)
            .find(|&feet| body.sweep(feet, across).is_none())?;
        body.drop_from(raised + across, DEEPEST_DROP)?;
        let goal = pose(body.graph, thing).inverse_transform_point(&(raised + across));
        Some(Self { thing, goal, seconds: 0.0 })
    }

    /// Its velocity over the thing in this step, or None once it is over.
    pub fn step(&mut self, body: &Body, seconds: f32) -> Option<Vector3<f32>> {
        self.seconds += seconds;
        let left = pose(body.graph, self.thing) * self.goal - body.feet;
        let travel = if left.y > 0.02 { Vector3::y() * left.y } else { left };
        let goes_on =
            left.norm() > 0.02 && self.seconds < PATIENCE && body.graph.is_valid_handle(self.thing);
        goes_on.then(|| (travel / seconds).cap_magnitude(SPEED))
    }
}
