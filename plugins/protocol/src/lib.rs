//! All that a mechanic imports: the clock, the schedule, hands and grips, signals, saved state, and
//! who moves the player. Mechanics depend on this crate and never on one another.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

#[cfg(feature = "fyrox")]
mod declare;

#[doc(inline)]
pub use fulcrum_values::*;
#[cfg(feature = "fyrox")]
#[doc(inline)]
pub use {fulcrum_hands::*, fulcrum_mechanism::*};
