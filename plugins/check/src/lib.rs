//! Finds the mistakes in a level, for the editor's Problems panel, `fulcrum check` and the game's log.
//!
//! It knows no mechanic. Each script is asked for its own [`Review`](fulcrum_protocol::Review),
//! which begins with the check that it makes at run time.

mod files;
mod layout;
mod loss;
mod models;
mod scripts;
mod weight;

pub use files::check_assets;
pub use layout::check_layout;
pub use loss::lost_scripts;
pub use models::{check_imports, check_parts};
pub use scripts::check_scripts;

use fyrox::{core::pool::Handle, scene::node::Node};
use std::{fmt, path::Path};

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Something will not work.
    Error,
    /// It works, but is probably not what was meant.
    Warning,
}

/// One mistake.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// Where to mend it. It is unassigned for what the whole level lacks.
    pub node: Handle<Node>,
    /// The node's name, the cause and the remedy.
    pub text: String,
}

impl Problem {
    /// A problem of `node`, which is called `what`, such as "Lever".
    pub fn new(severity: Severity, what: &str, node: &Node, problem: impl fmt::Display) -> Self {
        Self { severity, node: node.handle(), text: format!("{what} '{}': {problem}", node.name()) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let word = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{word}: {}", self.text)
    }
}

/// What a scene is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It is played, and needs a player.
    Level,
    /// It is put in levels, which connect it.
    Prefab,
}

impl Kind {
    /// A scene is a prefab if it is kept in a folder named `prefabs`, or one folder below that.
    pub fn of(file: &Path) -> Self {
        let is_prefab = file.ancestors().skip(1).take(2).any(|folder| folder.ends_with("prefabs"));
        if is_prefab { Self::Prefab } else { Self::Level }
    }
}
