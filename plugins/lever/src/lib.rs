//! Levers, wheels, knobs, sliders and joysticks that hands can work.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod model;
#[cfg(test)]
mod model_tests;

pub use model::{Felt, Spring, Travel, Tuning};

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Joystick, Lever, LeverPlugin, Slider, Style};
