//! Runs scripted input through the real engine with no window, and checks what happens.
//!
//! The file format is in `docs/playtests.md`.

mod assign;
mod change;
mod expect;
mod file;
mod meter;
mod names;
mod probe;
mod recording;
mod reporting;
mod run;
mod runner;
mod spawn;
mod timeline;
mod trace;

pub use file::BadFile;
pub use recording::Recorder;
pub use runner::{Options, Outcome, run};
pub use trace::TracePlugin;
