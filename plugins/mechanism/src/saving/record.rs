//! What a save says of one node. These names are a stored format: add to them, and change none.

use super::state::Fields;
use crate::prelude::*;
use serde::{Deserialize, Serialize};

/// Only what play has changed is there, so that the rest follows edits to the level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    /// As it was in the game that was saved. Other records and scripts' states refer to it by this.
    pub handle: Handle<Node>,
    /// Its parent when the level began, whose record comes earlier. The root has none.
    pub parent: Handle<Node>,
    pub name: String,
    /// How many earlier children of that parent have its name.
    pub nth: usize,
    /// The editor's identifier for it, if no other node had that. It outlasts a new name or parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Uuid>,
    /// The asset that it is an instance of, if it was spawned in play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab: Option<Uuid>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_parent: Option<Handle<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved: Option<Moved>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Vector3<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scripts: Vec<ScriptRecord>,
}

/// In the parent's space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Moved {
    pub from: Isometry3<f32>,
    pub to: Isometry3<f32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    /// Whether it is dynamic, if play has changed that.
    pub loose: Option<bool>,
    pub velocity: Vector3<f32>,
    pub spin: Vector3<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ScriptRecord {
    pub id: Uuid,
    /// For messages.
    pub name: String,
    pub state: Fields,
}

impl Record {
    /// Whether a player would notice its loss. The rest only show the way to others, or are drawn.
    pub fn matters(&self) -> bool {
        !self.scripts.is_empty() || self.body.is_some()
    }

    pub fn is_change(&self) -> bool {
        let placing = self.new_parent.is_some() || self.moved.is_some() || self.scale.is_some();
        self.matters() || placing || self.deleted || self.enabled.is_some() || self.prefab.is_some()
    }
}
