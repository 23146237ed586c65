//! The plain values that plugins exchange. None of them needs the engine.

use nalgebra::{Isometry3, Vector3};

/// Ground can be stood on where the y of its normal is above this: slopes up to 45.6°.
pub const WALKABLE: f32 = 0.7;

/// The share of a gap that closes in `seconds`, at a time constant of `lag`. It is the same
/// however the time is cut into steps. With no lag, the gap closes at once.
pub fn approach(seconds: f32, lag: f32) -> f32 {
    if lag > 0.0 { -(-seconds / lag).exp_m1() } else { 1.0 }
}

/// Which hand. As a number, it indexes a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// An analogue grip or trigger read as a switch. It closes above 0.6 and opens below 0.4.
#[derive(Clone, Copy, Debug, Default)]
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

/// A pulse for a hand to feel. A mechanic sends it to the hand's owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feedback {
    /// The hand that feels it.
    pub side: Side,
    /// From 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub seconds: f32,
}

/// How the player wants to move. The player sends it each step to every node below its body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// Level, in world space, and at most 1 long.
    pub walk: Vector3<f32>,
    /// From -1 (down) to 1 (up), for flight.
    pub rise: f32,
    /// True in the one step in which jump was pressed.
    pub jump: bool,
    /// Held to stop in flight.
    pub brake: bool,
    /// Held to sprint, or to boost in flight.
    pub sprint: bool,
    /// Held to crouch.
    pub crouch: bool,
    /// True in the one step in which flight was toggled.
    pub toggle_flight: bool,
    /// True while input is being ignored, such as under the headset's own menu.
    pub suspended: bool,
    /// The play space, in world space. Tracked poses are measured in it.
    pub space: Isometry3<f32>,
    /// The head, in world space.
    pub head: Isometry3<f32>,
    /// Metres from the feet to the eyes, if the head is tracked.
    pub eye_height: Option<f32>,
    /// How far the player's real steps have taken the head from the body: level, in world metres.
    pub stride: Vector3<f32>,
}

/// Says that the sender moves the body in this step, so the walker stands aside. It goes to every
/// node below the body, before the walker's phase.
#[derive(Clone, Copy, Debug)]
pub struct Claim;

/// What the walker did in a step. It goes to the body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// Whether the feet are on walkable ground.
    pub grounded: bool,
    /// Metres that the body was lifted at once, as on a stair. The view eases through this.
    pub lift: f32,
    /// The part of [`Intent::stride`] that the body has now taken.
    pub stride: Vector3<f32>,
    /// Metres from the feet to the top of the body.
    pub height: f32,
}
