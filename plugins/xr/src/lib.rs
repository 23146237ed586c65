#![doc = include_str!("../README.md")]

mod actions;
mod axes;
mod bare_hand;
mod cameras;
mod casters;
mod connection;
mod controllers;
mod eyes;
mod gl;
mod headset;
mod lender;
mod lens;
mod load;
mod mask;
mod picture;
mod plugin;
mod profiles;
mod room;
mod runtime;
mod shader;
mod shadows;
mod swapchain;
mod system;

pub use connection::Connection;
pub use gl::gl_driver;
pub use plugin::XrPlugin;
pub use runtime::{Runtime, XrError};
