//! The hand's side of a grip.

use crate::{
    hand::{Grip, Hand},
    handhold::Handhold,
    holdable::{Holdable, Motion},
    touch::{OVERREACH, is_own, is_still_pressed, surface, touched},
};
use fulcrum_bodies::{drawn_pose, pose};
use fulcrum_mechanism::{Step, prelude::*};
use fulcrum_values::Squeeze;
use serde::{Deserialize, Serialize};

/// Seconds for which a hand that closed on nothing can still catch something.
const CATCH_TIME: f32 = 0.1;
/// Seconds for which a hold lasts once a wall has cut it off from the body.
const CUT_OFF_TIME: f32 = 0.2;
/// What stays this many metres from the hand, for this many seconds, is stuck.
const STUCK_DISTANCE: f32 = 0.75;
const STUCK_TIME: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Means {
    Grip,
    Trigger,
    Touch,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Held {
    node: Handle<Node>,
    /// The hand's place on the part, in the part's frame.
    anchor: Isometry3<f32>,
    means: Means,
    #[serde(default)]
    is_marked: bool,
    #[serde(default)]
    cut_off_for: f32,
    /// Metres from the anchor to the hand in the last step, and seconds for which it has been stuck.
    #[serde(default)]
    lag: (f32, f32),
}

impl Held {
    /// Counts the time for which the hand could not really be holding it, and says if that is too long.
    fn is_lost(&mut self, step: &Step, holdable: &Holdable, hand: &Hand) -> bool {
        let graph = &*step.graph;
        let Some(trunk) = hand.trunk.filter(|_| holdable.motion != Motion::Worn) else {
            return false;
        };
        let anchor = pose(graph, holdable.part) * self.anchor * Point3::origin();
        // A hand may have closed a little inside the table that the thing lies on.
        let point =
            if holdable.motion == Motion::Carry { holdable.handle_position(graph) } else { anchor };
        let is_reached = trunk
            .reaches(graph, point, self.node, &|body| is_own(graph, body, self.node, holdable));
        self.cut_off_for = if is_reached { 0.0 } else { self.cut_off_for + step.seconds };
        let lag = (anchor - hand.pose * Point3::origin()).norm();
        // A mouse's hand is wherever the view is, which may be in the wall that its player stands at.
        let is_ahead = hand.stands_for_both
            && (anchor - trunk.eyes).norm() < (hand.pose * Point3::origin() - trunk.eyes).norm();
        let is_stuck = !is_ahead
            && matches!(holdable.motion, Motion::Carry | Motion::Climb)
            && hand.tracked
            && lag > STUCK_DISTANCE
            && lag > self.lag.0 - 0.2 * step.seconds;
        self.lag = (lag, if is_stuck { self.lag.1 + step.seconds } else { 0.0 });
        // One long step may be a teleport that what is carried has yet to follow.
        self.cut_off_for > CUT_OFF_TIME.max(step.seconds) || self.lag.1 > STUCK_TIME
    }
}

/// One hand's hold on the world. Keep one for each hand, and use it once in every step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[doc(alias = "interactor", alias = "grabber")]
pub struct Grasp {
    held: Option<Held>,
    touched: Option<Handle<Node>>,
    grip: Squeeze,
    trigger: Squeeze,
    /// The button that has just closed, and the time that it has left to catch something.
    catching: Option<(Means, f32)>,
    /// The grip's last reading, from 0 to 1.
    grip_pull: f32,
}

impl Grasp {
    /// Works a tracked hand: it takes what it touches when `grip` or its trigger closes, and lets
    /// go when that same button opens.
    pub fn update(&mut self, step: &Step, mut hand: Hand, grip: f32) {
        if !hand.is_usable() {
            (self.touched, hand.tracked) = (None, false);
            return self.keep(step, hand);
        }
        self.catching = match (self.grip.update(grip), self.trigger.update(hand.trigger)) {
            (true, _) => Some((Means::Grip, CATCH_TIME)),
            (_, true) => Some((Means::Trigger, CATCH_TIME)),
            _ => self
                .catching
                .map(|(means, left)| (means, left - step.seconds))
                .filter(|&(_, left)| left > 0.0),
        };
        self.grip_pull = grip;
        if let Some(held) = self.held {
            (self.touched, self.catching) = (None, None);
            if self.is_closed(held.means) && !has_strayed(step.graph, &held, &hand) {
                self.keep(step, self.with_free_button(hand, held.means));
            } else {
                self.release(step, hand, None);
            }
            return;
        }
        self.touched = None;
        if let Some(node) = touched(step.graph, &hand) {
            self.offer(step, node, hand);
        }
    }

    /// Has an empty tracked hand touch `node` in this step, wherever that is, and take it if it has
    /// just closed. For a distance grab. Call it after [`update`](Self::update).
    pub fn offer(&mut self, step: &Step, node: Handle<Node>, hand: Hand) {
        let Some(holdable) = Holdable::of(step.graph, node) else { return };
        self.touched = Some(node);
        let means = match self.catching {
            _ if holdable.motion == Motion::Press => Means::Touch,
            Some((means, _)) if self.is_closed(means) => means,
            _ => return,
        };
        self.take_by(step, node, self.with_free_button(hand, means), means);
    }

    /// Takes hold of `node`, wherever the hand is. For a hand that aims instead of touching.
    pub fn take(&mut self, step: &Step, node: Handle<Node>, hand: Hand) {
        self.take_by(step, node, hand, Means::Grip);
    }

    /// Keeps hold for this step, unless the thing is gone, stuck, behind a wall or in another hand.
    pub fn keep(&mut self, step: &Step, hand: Hand) {
        self.held = self.held.filter(|held| {
            Holdable::of(step.graph, held.node)
                .is_some_and(|holdable| holdable.holds.iter().any(|hold| hold.hand.is(&hand)))
        });
        let Some(held) = &mut self.held else { return };
        if Holdable::of(step.graph, held.node).is_some_and(|it| held.is_lost(step, it, &hand)) {
            self.release(step, hand, Some(Vector3::zeros()));
        } else {
            step.sender.send_to_target(held.node, Grip::Keep(hand));
        }
    }

    /// Lets go. What was carried flies off at `throw`, or else at the hand's recent velocity.
    pub fn release(&mut self, step: &Step, hand: Hand, throw: Option<Vector3<f32>>) {
        if let Some(held) =
            self.held.take().filter(|held| Holdable::of(step.graph, held.node).is_some())
        {
            step.sender.send_to_target(held.node, Grip::Release(hand, throw));
        }
    }

    /// The node that the hand holds.
    pub fn held(&self) -> Option<Handle<Node>> {
        self.held.map(|held| held.node)
    }

    /// The node that a tracked hand would take if it closed now.
    pub fn touched(&self) -> Option<Handle<Node>> {
        self.touched
    }

    /// Whether its [`anchor`](Self::anchor) is a designer's [`Handhold`].
    pub fn is_on_handhold(&self) -> bool {
        self.held.is_some_and(|held| held.is_marked)
    }

    /// Where to draw the hand so that it stays on what it holds, in world space.
    pub fn anchor(&self, graph: &Graph) -> Option<Isometry3<f32>> {
        let held = self.held.filter(|held| held.means != Means::Touch)?;
        let holdable =
            Holdable::of(graph, held.node).filter(|holdable| holdable.motion != Motion::Worn)?;
        Some(drawn_pose(graph, holdable.part) * held.anchor)
    }

    fn take_by(&mut self, step: &Step, node: Handle<Node>, hand: Hand, means: Means) {
        let Some(holdable) = Holdable::of(step.graph, node) else { return };
        let (mut place, real) = (hand.pose, hand.pose * Point3::origin());
        let solid = hand.stopped_at.unwrap_or(real);
        place.translation = match holdable.motion {
            Motion::Carry if (solid - real).norm() > holdable.reach + OVERREACH => real,
            Motion::Carry => solid,
            Motion::Climb => surface(step.graph, solid).map_or(solid, |(_, point)| point),
            _ => holdable.grip_near(step.graph, solid),
        }
        .into();
        let is_second =
            holdable.two_handed && holdable.holds.iter().any(|hold| !hold.hand.is(&hand));
        let marked = Handhold::nearest(
            step.graph,
            holdable.part,
            place * Point3::origin(),
            is_second && holdable.motion == Motion::Carry,
        );
        // A hand that joins another takes a long thing wherever it is, unless it is near the handhold.
        let marked = marked.filter(|it| {
            !is_second || (it.translation.vector - place.translation.vector).norm() < holdable.reach
        });
        let anchor = pose(step.graph, holdable.part).inv_mul(&marked.unwrap_or(place));
        self.held = Some(Held {
            node,
            anchor,
            is_marked: marked.is_some(),
            means,
            cut_off_for: 0.0,
            lag: (0.0, 0.0),
        });
        step.sender.send_to_target(node, Grip::Take(hand));
    }

    fn with_free_button(&self, hand: Hand, means: Means) -> Hand {
        Hand {
            trigger: if means == Means::Trigger { self.grip_pull } else { hand.trigger },
            ..hand
        }
    }

    fn is_closed(&self, means: Means) -> bool {
        match means {
            Means::Grip => self.grip.is_closed(),
            Means::Trigger => self.trigger.is_closed(),
            Means::Touch => true,
        }
    }
}

fn has_strayed(graph: &Graph, held: &Held, hand: &Hand) -> bool {
    Holdable::of(graph, held.node).is_some_and(|holdable| {
        if held.means == Means::Touch {
            return !is_still_pressed(graph, holdable, hand);
        }
        let anchor = pose(graph, holdable.part) * held.anchor * Point3::origin();
        holdable
            .breakaway
            .is_some_and(|limit| (anchor - hand.pose * Point3::origin()).norm() > limit)
    })
}
