//! Levers, wheels, knobs, sliders, joysticks and doors that hands can work.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

#[cfg_attr(not(feature = "fyrox"), allow(dead_code, reason = "only the door's script uses it"))]
mod leaf;
mod model;
#[cfg(test)]
mod model_tests;

pub use model::{Felt, Spring, Travel, Tuning};

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Door, Joystick, Lever, LeverPlugin, Slider, Style};
