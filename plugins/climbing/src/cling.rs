//! Climbing by walking: towards the face goes up, and away from it goes down.

use crate::body::{Body, level};
use fulcrum_bodies::pose;
use fulcrum_protocol::prelude::*;
use serde::{Deserialize, Serialize};

/// Metres between the body and the face, while it climbs.
const STAND_OFF: f32 = 0.03;
/// Metres from the face at which it has lost its hold.
const ARM: f32 = 0.45;
/// Metres above the feet at which it holds on, and the height at which it feels over an edge.
const HANDS: [f32; 2] = [0.7, 1.4];
/// The height at which the foot of a leaning ladder is met.
const SHINS: f32 = 0.3;
const BELOW_EDGE: f32 = -0.25;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cling {
    pub thing: Handle<Node>,
    /// The level direction into the face, in the thing's frame.
    inward: Vector3<f32>,
}

/// What it does in a step.
pub(crate) enum Move {
    /// At this share of its climbing speed.
    Go(Vector3<f32>),
    /// It is going up, and has run out of things to hold.
    TopOut,
    LetGo,
}

impl Cling {
    /// Takes hold of what the body walks into, or of what goes down from the edge that it walks off.
    pub fn catch(body: &Body, walk: Vector3<f32>) -> Option<Self> {
        let way = walk.try_normalize(0.2)?;
        let faces = |way: Vector3<f32>, (_, hit): &(_, fulcrum_bodies::Hit)| {
            level(hit.normal).normalize().dot(&way) < -0.6
        };
        let ahead = HANDS
            .into_iter()
            .chain([SHINS])
            .find_map(|height| body.feel(height, way, 2.0 * STAND_OFF).filter(|it| faces(way, it)));
        let behind = || {
            let found = body.feel(BELOW_EDGE, -way, 0.1).filter(|it| faces(-way, it))?;
            body.drop_from(body.feet + way * 0.3, 1.0).is_none().then_some(found)
        };
        let (thing, hit) = ahead.or_else(behind)?;
        Some(Self {
            thing,
            inward: pose(body.graph, thing).inverse() * -level(hit.normal).normalize(),
        })
    }

    pub fn inward(&self, graph: &Graph) -> Vector3<f32> {
        level(pose(graph, self.thing) * self.inward).try_normalize(1e-3).unwrap_or_default()
    }

    pub fn step(&mut self, body: &Body, walk: Vector3<f32>) -> Move {
        let inward = self.inward(body.graph);
        let (up, sideways) = (walk.dot(&inward), walk - inward * walk.dot(&inward));
        let in_hand = HANDS.into_iter().find_map(|height| body.feel(height, inward, ARM));
        let Some((thing, hit)) = in_hand.or_else(|| {
            [BELOW_EDGE, SHINS].into_iter().find_map(|height| body.feel(height, inward, ARM))
        }) else {
            return Move::LetGo;
        };
        // One ladder may be stacked on another.
        *self = Self { thing, inward: pose(body.graph, thing).inverse() * inward };
        let gap = (hit.point - body.feet).dot(&inward) - body.radius - STAND_OFF;
        let gap =
            body.sweep(body.feet, inward * ARM).map_or(gap, |it| gap.min(it.distance - STAND_OFF));
        if up > 0.1 && in_hand.is_none() {
            return Move::TopOut;
        }
        if up < 0.1 && gap > -STAND_OFF - 0.01 && body.drop_from(body.feet, 0.015).is_some() {
            return Move::LetGo;
        }
        // Walking at a ladder a little askew must not slide the body off its side, but draws it on.
        let across = level(hit.point - body.feet) - inward * (hit.point - body.feet).dot(&inward);
        let sideways =
            if sideways.norm() > up.abs() { sideways * 0.6 } else { across * 3.0 * up.abs() };
        Move::Go(Vector3::y() * up + sideways + inward * (gap * 8.0).clamp(-1.0, 1.0))
    }
}
