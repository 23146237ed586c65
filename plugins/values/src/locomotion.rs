//! How the player wants to move, and what came of it.

use nalgebra::{Isometry3, Vector3};

/// Ground can be stood on where the y of its normal is above this: slopes up to 45.6°.
pub const WALKABLE: f32 = 0.7;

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

/// Says that the player is flying in this step, so the walker stands aside. It goes to every node
/// below the body. Any other way of moving makes a bid to the movement arbiter instead.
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
