//! What Fulcrum's plugins say to each other: the clock, hands and grips, signals, feedback, and
//! who moves the player. Mechanics depend on this crate and never on one another.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod pacing;
mod words;

pub use pacing::Pacing;
pub use words::{Claim, Feedback, Footing, Intent, Side, Squeeze, WALKABLE, approach};

#[cfg(feature = "fyrox")]
mod engine;
#[cfg(feature = "fyrox")]
pub use engine::*;
