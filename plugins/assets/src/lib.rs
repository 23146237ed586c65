//! Gives a game its data wherever it is run from.
//!
//! Fyrox loads only from below the working directory, and an installed binary has no data beside
//! it. So the engine is given a folder of its own, made of the data that is built into the binary
//! and of the folders that a designer's files are in. Nothing is ever written to either.

mod folder;
mod level;
mod log;

pub use folder::Assets;
pub use level::{LoadError, Loader, load_level, load_model};
pub use log::log_to_stderr;
