//! Cables and hoses.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

#[cfg_attr(not(feature = "fyrox"), allow(dead_code, reason = "only the scripts use it"))]
mod rope;

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Cable, CablePlugin, Plug};
