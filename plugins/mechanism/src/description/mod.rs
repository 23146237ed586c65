//! What a script says of itself to the editor, to `fulcrum check` and to playtests.

pub mod catalogue;
pub mod choices;
pub mod editors;
pub mod form;
pub mod outline;
pub mod probes;
pub mod rig;
pub mod sketch;
