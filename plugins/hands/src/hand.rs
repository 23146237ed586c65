//! A hand, and what it says to the thing that it holds.

use crate::reach::Trunk;
use fulcrum_mechanism::prelude::*;
use fulcrum_values::Side;
use serde::{Deserialize, Serialize};

/// A hand as a mechanic sees it, whatever device moves it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hand {
    /// The node whose script speaks for the hand, and gets its [`Feedback`](fulcrum_values::Feedback).
    pub owner: Handle<Node>,
    /// Which of the owner's hands it is.
    pub side: Side,
    /// In world space, at the start of the step.
    pub pose: Isometry3<f32>,
    /// The button that is not holding on, from 0 to 1: usually the trigger.
    pub trigger: f32,
    /// False while the pose is unknown. The hand keeps its hold, and moves nothing.
    pub tracked: bool,
    /// True when the pose has changed by no real motion, as in a snap turn or a recentre.
    pub jumped: bool,
    /// True when it acts through a tool, with a tool's leverage.
    pub has_tool: bool,
    /// Of the body that the hand belongs to, in m/s. What it carries keeps up by this.
    pub carrier_velocity: Vector3<f32>,
    /// Where a solid hand has been stopped, short of its pose. It takes only what it can touch from there.
    #[serde(default)]
    pub stopped_at: Option<Point3<f32>>,
    /// The body that its arm comes from. With one, it lets go of what a wall has cut off from that.
    #[serde(default)]
    pub trunk: Option<Trunk>,
    /// Where its forefinger's tip is, if it has fingers. That presses buttons.
    #[serde(default)]
    pub fingertip: Option<Point3<f32>>,
    /// For a bare hand: the point between its thumb and its forefinger, which takes things as its palm does.
    #[serde(default)]
    pub pinch: Option<Point3<f32>>,
    /// True for the one hand of a mouse or a pad, which lifts what takes two.
    #[serde(default)]
    pub stands_for_both: bool,
}

impl Hand {
    /// A bare, tracked hand with its trigger up.
    pub fn new(owner: Handle<Node>, side: Side, pose: Isometry3<f32>) -> Self {
        Self {
            owner,
            side,
            pose,
            trigger: 0.0,
            tracked: true,
            jumped: false,
            has_tool: false,
            carrier_velocity: Vector3::zeros(),
            stopped_at: None,
            trunk: None,
            fingertip: None,
            pinch: None,
            stands_for_both: false,
        }
    }

    /// Whether the two are the same hand, perhaps at different times.
    pub fn is(&self, other: &Self) -> bool {
        (self.owner, self.side) == (other.owner, other.side)
    }

    pub(crate) fn is_usable(&self) -> bool {
        let pose = &self.pose;
        self.tracked
            && pose.translation.vector.norm() < 1e6
            && (pose.rotation.norm() - 1.0).abs() < 0.01
    }
}

/// A script message from a hand to the node that it holds. [`Grasp`](crate::Grasp) sends these.
#[derive(Clone, Copy, Debug, ScriptMessagePayload)]
pub enum Grip {
    /// The hand closes on it.
    Take(Hand),
    /// The hand is still there. A hand that says nothing for a step has let go.
    Keep(Hand),
    /// The hand opens. With a velocity, it throws what it carried at that.
    Release(Hand, Option<Vector3<f32>>),
}
