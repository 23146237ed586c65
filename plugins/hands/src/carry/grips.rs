//! Where each hand has a carried thing, and so where they would have it be.

use crate::{hand::Hand, handhold::Handhold, holdable::Hold};
use fulcrum_bodies::pose;
use fulcrum_mechanism::prelude::*;
use fulcrum_values::{Side, approach};
use serde::{Deserialize, Serialize};

/// Metres between two hands below which the line from one to the other stops steering.
const SHORTEST_LINE: f32 = 0.1;
/// Metres within which a thing is keeping up with its hand.
const KEEPING_UP: f32 = 0.15;
/// The time constant, in seconds, with which a tool turns to its handhold.
const SETTLING: f32 = 0.04;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Grips {
    /// The body's pose in the frame of each hand that steers it.
    in_hands: [Option<Isometry3<f32>>; 2],
    /// For a tool: the first hand, the body's pose in it as it was taken, and the pose that it turns to.
    marked: Option<(Side, Isometry3<f32>, Isometry3<f32>)>,
    /// How they had it turned in the last step.
    rotation: UnitQuaternion<f32>,
}

impl Grips {
    /// The point that it is held by, in its own frame. None if it is not held.
    pub fn point(&self) -> Option<Point3<f32>> {
        let points = self.in_hands.into_iter().flatten().map(|it| it.inverse() * Point3::origin());
        points.reduce(|first, second| first.lerp(&second, 0.5))
    }

    /// Where it would be, had it not turned to its handhold.
    pub fn as_taken(&self, holds: &[Hold]) -> Option<Isometry3<f32>> {
        let (side, taken, _) = self.marked?;
        holds
            .iter()
            .find(|it| it.hand.side == side && it.hand.tracked)
            .map(|it| it.hand.pose * taken)
    }

    /// Takes up any change of hands, and gives the pose that they want. None if none is tracked.
    pub fn wanted(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        holds: &[Hold],
        seconds: f32,
    ) -> Option<Isometry3<f32>> {
        let tracked =
            Side::BOTH.map(|side| holds.iter().find(|it| it.hand.side == side && it.hand.tracked));
        tracked.iter().flatten().next()?;
        let was_shared = self.in_hands.iter().all(Option::is_some);
        for (in_hand, hold) in self.in_hands.iter_mut().zip(tracked) {
            in_hand.take_if(|_| hold.is_none_or(|it| it.is_new));
        }
        let hands = tracked.map(|hold| hold.map(|it| &it.hand));
        for (in_hand, hand) in self
            .in_hands
            .iter_mut()
            .zip(hands)
            .filter(|_| was_shared && hands.iter().any(Option::is_none))
        {
            // The hand that is left keeps it turned as it is, and has it by its own grip again.
            if let Some((in_hand, hand)) = in_hand.as_mut().zip(hand) {
                let (grip, turn) = (
                    in_hand.inverse().translation.vector,
                    hand.pose.rotation.inverse() * self.rotation,
                );
                (*in_hand, self.marked) =
                    (Isometry3::from_parts((turn * -grip).into(), turn), None);
            }
        }
        let place = pose(graph, body);
        for hold in tracked.into_iter().flatten() {
            if self.in_hands[hold.hand.side as usize].is_none() {
                self.join(graph, body, hold, hands, place);
            }
        }
        if let Some((side, _, settled)) = self.marked.filter(|_| hands.iter().any(Option::is_none))
        {
            let in_hand = &mut self.in_hands[side as usize];
            *in_hand = in_hand.map(|it| {
                it.try_lerp_slerp(&settled, approach(seconds, SETTLING), 1e-6).unwrap_or(settled)
            });
        }
        let wanted = self.steered(hands)?;
        self.rotation = wanted.rotation;
        Some(wanted)
    }

    fn join(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        hold: &Hold,
        hands: [Option<&Hand>; 2],
        place: Isometry3<f32>,
    ) {
        let (hand, by_other) = (&hold.hand, self.steered(hands));
        // It trails the other hand by a step, and must not stall for that.
        let keeps_up = |it: &Isometry3<f32>| {
            (it.translation.vector - place.translation.vector).norm() < KEEPING_UP
        };
        let taken = hand.pose.inv_mul(&by_other.filter(keeps_up).unwrap_or(place));
        self.in_hands[hand.side as usize] = Some(taken);
        // A mouse or a pad has its own way to turn things.
        let turns_to_it = by_other.is_none() && hold.is_new && !hand.stands_for_both;
        let handhold = turns_to_it
            .then(|| Handhold::nearest(graph, body, hand.pose * Point3::origin(), false))
            .flatten();
        self.marked = handhold.map(|it| (hand.side, taken, it.inv_mul(&place)));
    }

    /// Two hands aim it by the line between them, and roll it by both wrists.
    fn steered(&self, hands: [Option<&Hand>; 2]) -> Option<Isometry3<f32>> {
        let mut grips = hands
            .into_iter()
            .zip(self.in_hands)
            .filter_map(|(hand, in_hand)| Some((hand?.pose, in_hand?)));
        let (hand, in_hand) = grips.next()?;
        let by_first = hand * in_hand;
        let Some((other, in_second)) = grips.next() else { return Some(by_first) };
        let by_wrists = by_first
            .rotation
            .try_slerp(&(other * in_second).rotation, 0.5, 1e-6)
            .unwrap_or(by_first.rotation);
        let own_line =
            in_second.inverse().translation.vector - in_hand.inverse().translation.vector;
        let line = other.translation.vector - hand.translation.vector;
        let share = (own_line.norm().min(line.norm()) / SHORTEST_LINE).min(1.0);
        let aim = UnitQuaternion::scaled_rotation_between(&(by_wrists * own_line), &line, share);
        let rotation = aim.unwrap_or_default() * by_wrists;
        let middle = hand.translation.vector + line / 2.0;
        Some(Isometry3::from_parts((middle - rotation * self.point()?.coords).into(), rotation))
    }
}
