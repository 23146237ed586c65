//! Threaded screws, bolted panels and wrenches.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod helix;
mod ratchet;

pub use helix::{Felt, Helix, Thread};
pub use ratchet::Ratchet;

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Fastener, Head, Panel, Screw, ScrewPlugin, Size, Wrench};
