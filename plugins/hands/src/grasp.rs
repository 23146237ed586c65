//! The hand's side of a grip.

use crate::{
    hand::{Grip, Hand},
    holdable::{Holdable, Motion},
};
use fulcrum_bodies::{drawn_pose, pose};
use fulcrum_mechanism::{Step, prelude::*};
use fulcrum_values::Squeeze;
use serde::{Deserialize, Serialize};

/// Seconds for which a hand that closed on nothing can still catch something.
const CATCH_TIME: f32 = 0.1;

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
}

impl Grasp {
    /// Works a tracked hand: it takes what it touches when `grip` or its trigger closes, and lets
    /// go when that same button opens.
    pub fn update(&mut self, step: &Step, mut hand: Hand, grip: f32) {
        let position = hand.pose * Point3::origin();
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
        let with_free_button = |means| Hand {
            trigger: if means == Means::Trigger { grip } else { hand.trigger },
            ..hand
        };
        if let Some(held) = self.held {
            (self.touched, self.catching) = (None, None);
            if self.is_closed(held.means) && !has_strayed(step.graph, &held, position) {
                self.keep(step, with_free_button(held.means));
            } else {
                self.release(step, hand, None);
            }
            return;
        }
        let touched = touched(step.graph, position);
        self.touched = touched.map(|(node, _)| node);
        let Some((node, holdable)) = touched else { return };
        let means = match self.catching {
            _ if holdable.motion == Motion::Press => Means::Touch,
            Some((means, _)) if self.is_closed(means) => means,
            _ => return,
        };
        self.take_by(step, node, with_free_button(means), means);
    }

    /// Takes hold of `node`, wherever the hand is. For a hand that aims instead of touching.
    pub fn take(&mut self, step: &Step, node: Handle<Node>, hand: Hand) {
        self.take_by(step, node, hand, Means::Grip);
    }

    /// Keeps hold for this step, unless the thing is gone or has gone to another hand.
    pub fn keep(&mut self, step: &Step, hand: Hand) {
        self.held = self.held.filter(|held| {
            Holdable::of(step.graph, held.node)
                .is_some_and(|holdable| holdable.holds.iter().any(|hold| hold.hand.is(&hand)))
        });
        if let Some(held) = self.held {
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

    /// Where to draw the hand so that it stays on what it holds, in world space.
    pub fn anchor(&self, graph: &Graph) -> Option<Isometry3<f32>> {
        let held = self.held.filter(|held| held.means != Means::Touch)?;
        let holdable =
            Holdable::of(graph, held.node).filter(|holdable| holdable.motion != Motion::Worn)?;
        Some(drawn_pose(graph, holdable.part) * held.anchor)
    }

    fn take_by(&mut self, step: &Step, node: Handle<Node>, hand: Hand, means: Means) {
        let Some(holdable) = Holdable::of(step.graph, node) else { return };
        let mut place = hand.pose;
        if holdable.motion != Motion::Carry {
            place.translation = holdable.grip_near(step.graph, hand.pose * Point3::origin()).into();
        }
        self.held =
            Some(Held { node, anchor: pose(step.graph, holdable.part).inv_mul(&place), means });
        step.sender.send_to_target(node, Grip::Take(hand));
    }

    fn is_closed(&self, means: Means) -> bool {
        match means {
            Means::Grip => self.grip.is_closed(),
            Means::Trigger => self.trigger.is_closed(),
            Means::Touch => true,
        }
    }
}

fn touched(graph: &Graph, position: Point3<f32>) -> Option<(Handle<Node>, &Holdable)> {
    Holdable::all(graph)
        .map(|(node, holdable)| {
            ((holdable.grip_near(graph, position) - position).norm(), node, holdable)
        })
        .filter(|(distance, _, holdable)| *distance <= holdable.reach)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, node, holdable)| (node, holdable))
}

fn has_strayed(graph: &Graph, held: &Held, position: Point3<f32>) -> bool {
    Holdable::of(graph, held.node).is_some_and(|holdable| {
        let limit = if held.means == Means::Touch {
            Some(holdable.reach * 1.3)
        } else {
            holdable.breakaway
        };
        let anchor = pose(graph, holdable.part) * held.anchor * Point3::origin();
        limit.is_some_and(|limit| (anchor - position).norm() > limit)
    })
}
