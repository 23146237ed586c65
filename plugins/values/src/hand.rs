//! Which hand, how hard it squeezes, and what it feels.

use serde::{Deserialize, Serialize};

/// Which hand. As a number, it indexes a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// Index 0.
    Left,
    /// Index 1.
    Right,
}

impl Side {
    /// Both hands, in index order.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

/// An analogue grip or trigger read as a switch, with hysteresis. It closes above 0.6 and opens below 0.4.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Squeeze {
    closed: bool,
}

impl Squeeze {
    /// Takes a new reading, and says whether it has just closed.
    pub fn update(&mut self, value: f32) -> bool {
        let was_closed = self.closed;
        self.closed = if was_closed { value >= 0.4 } else { value > 0.6 };
        self.closed && !was_closed
    }

    /// Whether it is closed now.
    pub fn is_closed(self) -> bool {
        self.closed
    }
}

/// A haptic pulse for a hand to feel. A mechanic sends it to the hand's owner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "haptics", alias = "rumble")]
pub struct Feedback {
    /// The hand that feels it.
    pub side: Side,
    /// From 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub seconds: f32,
}
