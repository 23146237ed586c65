//! Signals into effects: sources, logic and targets, all joined in the inspector.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod rules;

pub use rules::{DelayLine, Progress, passes_threshold, remap};

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::*;
