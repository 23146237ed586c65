//! The standard sizes of thread.

use fulcrum_protocol::prelude::*;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// An ISO metric coarse thread.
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
#[type_uuid(id = "83937a29-3086-4eb7-835b-44c7e74580b6")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Size {
    /// The pitch is the screw's own setting.
    #[default]
    Custom,
    M6,
    M8,
    M10,
    M12,
    M16,
    M20,
}

impl Size {
    /// Its diameter and its pitch, in metres.
    pub(super) fn metres(self) -> Option<[f32; 2]> {
        match self {
            Self::Custom => None,
            Self::M6 => Some([0.006, 0.001]),
            Self::M8 => Some([0.008, 0.00125]),
            Self::M10 => Some([0.01, 0.0015]),
            Self::M12 => Some([0.012, 0.00175]),
            Self::M16 => Some([0.016, 0.002]),
            Self::M20 => Some([0.02, 0.0025]),
        }
    }

    pub(super) fn pitch(self) -> Option<f32> {
        self.metres().map(|[_, pitch]| pitch)
    }
}
