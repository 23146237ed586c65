//! What a mouse or a pad asks of a virtual hand.

use fulcrum_protocol::prelude::*;
use serde::{Deserialize, Serialize};

/// One step's input to a virtual hand. Vectors are `[right, up]` on the screen.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HandControls {
    /// Held to take and keep hold.
    pub grab: bool,
    /// Held as the hand's trigger, which reverses a ratchet, sets a torque wrench and runs a power driver.
    pub trigger: bool,
    /// Held to aim a throw, which happens on release. It also pulls a wrench off its bolt.
    pub throw: bool,
    /// Held to turn what is carried, instead of the view.
    pub rotate: bool,
    /// Mouse motion in this step, in degrees of looking.
    pub pointer: Vector2<f32>,
    /// A stick, at most 1 long.
    pub stick: Vector2<f32>,
}
