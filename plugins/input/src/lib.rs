//! One device-neutral [`Frame`] of actions and hands for each step.
//!
//! Devices write their raw state into the shared [`Input`] whenever it changes. The player takes a
//! frame from it in each step, through the [`Settings`] and their bindings.

mod control;
mod devices;
mod frame;
mod settings;
mod tracking;
mod words;

pub use control::PadFamily;
pub use control::{Control, Key, MouseButton, PadButton, Stick};
pub use devices::{Devices, Input, MenuInput};
pub use frame::{Action, Device, Frame};
#[doc(hidden)]
pub use settings::explain;
pub use settings::{
    GameSettings, MouseSettings, PadSettings, Quality, Settings, SettingsError, Turning, VrSettings,
};
pub use tracking::{Controller, EYE_HEIGHT, Tracking};

#[cfg(feature = "fyrox")]
mod engine;
#[cfg(feature = "fyrox")]
pub use engine::{InputPlugin, PadReport, list_pads};
