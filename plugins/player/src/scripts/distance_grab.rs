//! Taking a thing by pointing at it. The hold begins out at the thing, and is reeled in to the hand,
//! so that the thing is pulled by an arm's force and walls stop it.

use super::aim::Gaze;
use fulcrum_bodies::{is_below, mass, ray};
use fulcrum_protocol::{Grasp, Hand, Holdable, Motion, Step, prelude::*};
use serde::{Deserialize, Serialize};

/// Metres, and degrees by which the aim may miss.
const RANGE: f32 = 5.0;
const ASSIST: f32 = 5.0;
/// Metres a second at which the hold is reeled in.
const SPEED: f32 = 8.0;
/// Kilograms. One arm could not hold up more.
const HEAVIEST: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct DistanceGrab {
    /// From the real hand to the hold, in world metres.
    line: Vector3<f32>,
}

impl DistanceGrab {
    pub fn is_pulling(&self) -> bool {
        self.line != Vector3::zeros()
    }

    /// Moves `hand` out to where its hold is in this step.
    pub fn reel(&mut self, grasp: &Grasp, hand: &mut Hand, seconds: f32) {
        let left = if grasp.held().is_some() { self.line.norm() - SPEED * seconds } else { 0.0 };
        self.line = self.line.cap_magnitude(left.max(0.0));
        hand.pose.translation.vector += self.line;
    }

    /// Lights what an empty hand points at, and takes that if the hand closes.
    pub fn aim(&mut self, step: &Step, grasp: &mut Grasp, mut hand: Hand, pointer: Isometry3<f32>) {
        let graph = &*step.graph;
        let gaze = Gaze { eye: pointer, range: RANGE, assist: ASSIST };
        let loose =
            Holdable::all(graph).filter(|(_, it)| it.motion == Motion::Carry && !it.is_held());
        let aimed = loose.filter_map(|(node, it)| {
            let is_own = |body| is_below(graph, body, it.part);
            let miss =
                gaze.miss(graph, (node, it.handle_position(graph)), it.reach / 2.0, &is_own)?;
            // What is seated, such as a cover, is only taken by a hand that is on it.
            mass(graph, it.part)
                .is_some_and(|kilograms| kilograms <= HEAVIEST)
                .then_some((miss, node, it))
        });
        let Some((_, node, holdable)) = aimed.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let (real, handle) = (hand.pose * Point3::origin(), holdable.handle_position(graph));
        let near_side = ray(graph, real, handle - real, &|it| it.parent() == holdable.part);
        let grip = near_side
            .map(|hit| hit.point)
            .filter(|it| (it - handle).norm() <= holdable.reach)
            .unwrap_or(handle);
        (hand.pose.translation, hand.stopped_at) = (grip.into(), None);
        grasp.offer(step, node, hand);
        if grasp.held().is_some() {
            self.line = grip - real;
        }
    }
}
