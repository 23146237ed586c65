//! The names of the things that a player can press.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};
use strum::VariantNames as _;
use strum_macros::{Display, EnumString, VariantNames};

macro_rules! keys {
    ($($name:ident = $code:ident),* ; $($same:ident),*) => {
        /// A key by its physical position, named as on a US keyboard.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Key { $($name,)* $($same,)* }

        #[cfg(feature = "fyrox")]
        impl Key {
            pub(crate) fn at(code: fyrox::keyboard::KeyCode) -> Option<Self> {
                use fyrox::keyboard::KeyCode;
                match code {
                    $(KeyCode::$code => Some(Self::$name),)*
                    $(KeyCode::$same => Some(Self::$same),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    A = KeyA, B = KeyB, C = KeyC, D = KeyD, E = KeyE, F = KeyF, G = KeyG, H = KeyH, I = KeyI,
    J = KeyJ, K = KeyK, L = KeyL, M = KeyM, N = KeyN, O = KeyO, P = KeyP, Q = KeyQ, R = KeyR,
    S = KeyS, T = KeyT, U = KeyU, V = KeyV, W = KeyW, X = KeyX, Y = KeyY, Z = KeyZ,
    Up = ArrowUp, Down = ArrowDown, Left = ArrowLeft, Right = ArrowRight,
    LeftShift = ShiftLeft, RightShift = ShiftRight, LeftControl = ControlLeft,
    RightControl = ControlRight, LeftAlt = AltLeft, RightAlt = AltRight;
    Space, Enter, Escape, Tab, Backspace, CapsLock, Insert, Delete, Home, End, PageUp, PageDown,
    Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma, Period,
    Slash, Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[allow(missing_docs)]
pub enum MouseButton {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

/// A button of a gamepad. Face buttons go by their position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum PadButton {
    South,
    East,
    North,
    West,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftThumb,
    RightThumb,
    Select,
    Start,
    DpadUp,
    DpadDown,
    DpadLeft,
    DpadRight,
}

/// A stick of a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    /// Walks.
    Left,
    /// Looks, or works a handle.
    Right,
}

/// Anything that can be bound to an action. In files it is text, such as `key.w`, `mouse.left`,
/// `pad.south` or `pad.288`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Control {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A gamepad's button or trigger.
    Pad(PadButton),
    /// A button of a pad that has no known mapping, by the system's code for it.
    PadCode(u16),
}

impl Control {
    pub(crate) fn is_on_pad(self) -> bool {
        matches!(self, Self::Pad(_) | Self::PadCode(_))
    }

    /// Its name as a prompt shows it, such as "Left mouse" or "Right trigger".
    pub fn label(self) -> String {
        let words = match self {
            Self::Key(key) => key.to_string(),
            Self::Mouse(button) => format!("{button} mouse"),
            Self::Pad(button) => button.to_string(),
            Self::PadCode(code) => format!("button {code}"),
        };
        words[..1].to_uppercase() + &words[1..].replace('_', " ")
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "key.{key}"),
            Self::Mouse(button) => write!(f, "mouse.{button}"),
            Self::Pad(button) => write!(f, "pad.{button}"),
            Self::PadCode(code) => write!(f, "pad.{code}"),
        }
    }
}

impl FromStr for Control {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (device, name) = text.trim().split_once('.').unwrap_or_default();
        let unknown = |names: &[&str]| {
            let nearest = names.iter().min_by_key(|known| strsim::damerau_levenshtein(known, name));
            format!(
                "there is no control '{text}'. The nearest is '{device}.{}'",
                nearest.unwrap_or(&"")
            )
        };
        match device.to_lowercase().as_str() {
            "key" => name.parse().map(Self::Key).map_err(|_| unknown(Key::VARIANTS)),
            "mouse" => name.parse().map(Self::Mouse).map_err(|_| unknown(MouseButton::VARIANTS)),
            "pad" => name
                .parse()
                .map(Self::Pad)
                .or_else(|_| name.parse().map(Self::PadCode))
                .map_err(|_| unknown(PadButton::VARIANTS)),
            _ => Err(format!("'{text}' must start with 'key.', 'mouse.' or 'pad.'")),
        }
    }
}

impl TryFrom<String> for Control {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Control> for String {
    fn from(control: Control) -> Self {
        control.to_string()
    }
}

/// Whose names a pad's buttons go by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PadFamily {
    /// A, B, X and Y, as on an Xbox pad and on most others.
    #[default]
    Xbox,
    /// Cross, circle, square and triangle.
    PlayStation,
    /// The letters of an Xbox pad, with each pair swapped.
    Nintendo,
    /// It has no known layout, so its buttons go by their codes.
    Unmapped,
}
