//! The script messages that make a script run.

use super::stage::Stage;
use crate::prelude::*;

/// From the conductor: it is the turn of the script with this index on the node.
#[derive(Debug, ScriptMessagePayload)]
pub(crate) struct Run {
    pub script: usize,
    /// A save is being restored, so the run is put off to the next step.
    pub is_put_off: bool,
}

#[derive(Debug, ScriptMessagePayload)]
pub(crate) struct Wake;

/// A script message that asks a mechanism to go back to how it began. Its sender moves loose bodies.
#[derive(Debug, ScriptMessagePayload)]
#[doc(alias = "reset")]
pub struct Restart;

/// A script message that says that a stage has come. A plain script asks for it with
/// [`Step::book`](crate::Step::book).
#[derive(Clone, Copy, Debug, ScriptMessagePayload)]
pub struct Turn(pub Stage);
