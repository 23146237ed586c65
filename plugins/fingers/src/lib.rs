//! A hand's 26 joints, and fingers that close on any shape. It needs no engine.
//!
//! Everything is in the hand's frame, in metres. Its origin is the middle of the fist, +Z goes out
//! of the knuckles, and +Y runs along a held handle towards the thumb. A right palm faces +X.

mod clasp;
mod closing;
mod joints;
mod lie;
mod skeleton;
mod surface;

pub use clasp::{Bar, Clasp, Style};
pub use joints::Joints;
pub use surface::Surface;
