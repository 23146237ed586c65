//! Hand over hand: the hand that took hold last stays where it is, and the body moves.

use crate::climbable::Held;
use fulcrum_bodies::pose;
use fulcrum_protocol::{Side, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Hang {
    pub thing: Handle<Node>,
    side: Side,
    /// Where the hand is to stay, in the thing's frame. None while it is not tracked.
    anchor: Option<Point3<f32>>,
}

impl Hang {
    /// Chooses the hand that leads in this step, and says how far the body must go to keep it in place.
    pub fn follow(
        last: Option<Self>,
        graph: &Graph,
        held: &[Option<Held>; 2],
    ) -> Option<(Self, Vector3<f32>)> {
        let is_leader = |it: &Held| {
            last.is_some_and(|last| (last.thing, last.side) == (it.thing, it.hand.side))
        };
        let leader =
            held.iter().flatten().max_by_key(|it| (it.hand.tracked, it.is_new, is_leader(it)))?;
        let (place, hand) = (pose(graph, leader.thing), leader.hand.pose * Point3::origin());
        // A hand that takes over starts from where it is, so that the body does not jump.
        let kept = last
            .and_then(|it| it.anchor)
            .filter(|_| is_leader(leader) && !leader.is_new && !leader.hand.jumped);
        let anchor = leader
            .hand
            .tracked
            .then(|| kept.unwrap_or_else(|| place.inverse_transform_point(&hand)));
        let error = anchor.map_or(Vector3::zeros(), |anchor| place * anchor - hand);
        Some((Self { thing: leader.thing, side: leader.hand.side, anchor }, error))
    }
}
