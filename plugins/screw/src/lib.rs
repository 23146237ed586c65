//! Threaded screws, bolted panels and flanges, and the tools that turn them.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

#[cfg_attr(not(feature = "fyrox"), allow(dead_code, reason = "only the scripts use it"))]
mod bolting;
mod helix;
mod ratchet;
#[cfg_attr(not(feature = "fyrox"), allow(dead_code, reason = "only the scripts use it"))]
mod torque;

pub use helix::{Felt, Helix, Thread};
pub use ratchet::Ratchet;

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Fastener, Flange, Head, Panel, Screw, ScrewPlugin, Size, Tip, Wrench};
