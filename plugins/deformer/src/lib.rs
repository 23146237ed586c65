//! Meshes that collisions dent.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod footprint;
mod lists;
mod patch;
mod press;
mod set;
mod shades;
mod shell;
mod skin;
mod strength;
mod subdivide;
mod thinning;

pub use footprint::Touch;
pub use press::{Press, Tuning};
pub use skin::{Change, Skin};
pub use strength::Strength;
pub use subdivide::{Finer, subdivide};

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Deformer, DeformerPlugin, Material};
