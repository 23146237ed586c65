#![doc = include_str!("../README.md")]

mod axes;
mod controllers;
mod eyes;
mod headset;
mod lens;
mod picture;
mod plugin;
mod runtime;
mod system;

pub use plugin::XrPlugin;
pub use runtime::{Runtime, XrError};
pub use system::gl_driver;
