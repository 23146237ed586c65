//! Signals, from the outlet of a source to the inputs of a target.

pub mod inputs;
pub mod outlet;
pub mod signal;
