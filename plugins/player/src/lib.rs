//! A head and hands in the world: aiming, grabbing, carrying and comfort.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod rig;
mod stroke;

pub use rig::{Rig, level_forward};
pub use stroke::{Stroke, screen_direction};

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Carryable, Checkpoint, Grabber, HandControls, Player, PlayerPlugin, Socket};
