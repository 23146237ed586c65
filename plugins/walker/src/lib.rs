//! A sure-footed first-person walker.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod ground;
mod model;
mod terrain;

pub use model::{Command, Gait, Tuning};
pub use terrain::{Contact, Terrain};

#[cfg(feature = "fyrox")]
mod script;
#[cfg(feature = "fyrox")]
pub use script::{Walker, WalkerPlugin};
