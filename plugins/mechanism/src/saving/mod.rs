//! Saves a level as it stands, and puts that back into a fresh copy of the level.

pub mod census;
pub mod matching;
pub mod record;
pub mod restoring;
pub mod snapshot;
pub mod state;
