//! The plain values that Fulcrum's plugins exchange. None of them needs the engine.
//! Import them from `fulcrum_protocol`.

mod hand;
mod locomotion;
mod pacing;
mod smoothing;

pub use hand::{Feedback, Side, Squeeze};
pub use locomotion::{Claim, Footing, Intent, WALKABLE};
pub use pacing::Pacing;
pub use smoothing::approach;

#[cfg(feature = "fyrox")]
mod messages {
    use fyrox::script::ScriptMessagePayload;

    impl ScriptMessagePayload for crate::Claim {}
    impl ScriptMessagePayload for crate::Feedback {}
    impl ScriptMessagePayload for crate::Footing {}
    impl ScriptMessagePayload for crate::Intent {}
}
