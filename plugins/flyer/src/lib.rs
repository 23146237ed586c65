//! One-handed flight.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod model;

pub use model::{Flight, Pilot, Tuning};

#[cfg(feature = "fyrox")]
mod script;
#[cfg(feature = "fyrox")]
pub use script::{Flyer, FlyerPlugin};
