//! When each script runs. `stage` has the order of a step, and `conductor` keeps to it.

pub mod arbiter;
pub mod board;
pub mod conductor;
pub mod driver;
pub mod messages;
pub mod order;
pub mod stage;
