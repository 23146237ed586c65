//! Names controls as the player knows them.

use crate::{Action, Control, Device, Devices, PadButton, PadFamily};
use serde::{
    Deserialize,
    de::value::{Error, StrDeserializer},
};

/// What prompts call the signs of bare hands.
const SIGNS: &[(&str, &str)] = &[
    ("grab", "your fingers"),
    ("use", "your thumb up and down"),
    ("walk", "a palm up and a pinch"),
    ("menu", "a pinch, while you look at your other palm"),
    ("recentre", "Recentre in the pause menu"),
];

impl PadFamily {
    fn name(self, button: PadButton) -> Option<&'static str> {
        let names = match button {
            PadButton::South => ["A", "Cross", "B"],
            PadButton::East => ["B", "Circle", "A"],
            PadButton::West => ["X", "Square", "Y"],
            PadButton::North => ["Y", "Triangle", "X"],
            PadButton::LeftBumper => ["LB", "L1", "L"],
            PadButton::RightBumper => ["RB", "R1", "R"],
            PadButton::LeftTrigger => ["LT", "L2", "ZL"],
            PadButton::RightTrigger => ["RT", "R2", "ZR"],
            PadButton::Select => ["View", "Share", "Minus"],
            PadButton::Start => ["Menu", "Options", "Plus"],
            _ => return None,
        };
        names.get(self as usize).copied()
    }
}

impl Devices {
    /// A control's name, as it is written on the pad in use.
    pub fn label(&self, control: Control) -> String {
        match control {
            Control::Pad(button) => {
                self.pad_family.name(button).map_or_else(|| control.label(), String::from)
            }
            _ => control.label(),
        }
    }

    /// The first control for `action` that the pad in use has, or else that the mouse and keyboard have.
    pub fn control_for(&self, action: Action, on_pad: bool) -> Option<Control> {
        let suits = |control: &Control| match control {
            Control::Pad(_) => on_pad && self.pad_family != PadFamily::Unmapped,
            Control::PadCode(_) => on_pad && self.pad_family == PadFamily::Unmapped,
            _ => !on_pad,
        };
        self.settings.controls(action).iter().copied().find(suits)
    }

    /// Replaces each action's name in braces, such as `{grab}`, with its control on the device in
    /// use. `{walk}` is what walks, and `{push}` is what works a handle.
    pub fn describe(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |told, piece| {
            let known = piece
                .split_once('}')
                .and_then(|(word, rest)| Some(self.word_for(&word.trim().to_lowercase())? + rest));
            told + &known.unwrap_or_else(|| format!("{{{piece}"))
        })
    }

    fn word_for(&self, word: &str) -> Option<String> {
        let device = self.device();
        let names = match device {
            Device::Controllers => self.controller_names,
            Device::Hands => SIGNS,
            _ => &[],
        };
        let own =
            |word: &str| names.iter().find(|(known, _)| *known == word).map(|(_, name)| *name);
        if let Some(name) = own(word) {
            return Some(name.into());
        }
        let name = |action| match (device, action) {
            (Device::Controllers, Action::Grab) => "the grip".into(),
            (Device::Controllers, Action::Use) => "the trigger".into(),
            _ => self
                .control_for(action, device == Device::Pad)
                .map_or("(unbound)".into(), |control| self.label(control)),
        };
        let is_swapped = if device == Device::Pad {
            self.settings.pad.left_handed
        } else {
            self.settings.vr.left_handed
        };
        let stick = |is_left: bool| match is_left != is_swapped {
            _ if device == Device::Pad && self.pad_has_one_stick => "the stick".to_owned(),
            true => format!("the left {}", own("stick").unwrap_or("stick")),
            false => format!("the right {}", own("stick").unwrap_or("stick")),
        };
        Some(match (word, device) {
            ("walk", Device::Mouse) => {
                [Action::Forward, Action::Left, Action::Back, Action::Right].map(name).join(" ")
            }
            ("walk", _) => stick(true),
            ("push", Device::Mouse) => "the mouse".into(),
            ("push", Device::Pad) => stick(false),
            ("push", _) => "your hand".into(),
            _ => name(Action::deserialize(StrDeserializer::<Error>::new(word)).ok()?),
        })
    }
}
