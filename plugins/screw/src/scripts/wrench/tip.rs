//! Which tools fit which heads.

use crate::Size;
use fulcrum_protocol::prelude::*;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// The working end of a [`Wrench`](crate::Wrench).
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Visit,
    Reflect,
    TypeUuidProvider,
    AsRefStr,
    EnumString,
    VariantNames,
)]
#[type_uuid(id = "c1e6b2a9-4f37-4d58-a0b1-7e92d3c5f864")]
#[non_exhaustive]
pub enum Tip {
    /// A jaw or a socket.
    #[default]
    Hex,
    /// A flat blade.
    Slotted,
    /// A cross point.
    Cross,
    /// It always has the right bit.
    Any,
}

impl Tip {
    /// A tool's key, for the dock on a head. That of a plain wrench is empty, as a game's own wrench has it.
    pub(super) fn key(self, size: Size) -> String {
        match (self, size) {
            (Self::Hex, Size::Custom) => String::new(),
            _ => format!("{} {}", self.as_ref(), size.as_ref()),
        }
    }

    /// The keys of all the tools that fit a head which needs this tip.
    pub(in crate::scripts) fn keys_for(self, size: Size) -> String {
        [self, Self::Any].map(|tip| [tip.key(Size::Custom), tip.key(size)]).as_flattened().join("|")
    }
}
