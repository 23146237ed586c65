//! Turns one gilrs event into a change of our controls, and mends gilrs's mappings on the way.

use crate::{Control, PadButton, PadFamily, Stick};
use gilrs::{Axis, Button, EventType, Gamepad, MappingSource, ev::Code};

const MICROSOFT: u16 = 0x045E;
const SONY: u16 = 0x054C;
const NINTENDO: u16 = 0x057E;
/// Product ids of the Xbox pads that Linux drives as plain Bluetooth HID devices.
const XBOX_BLUETOOTH: [u16; 5] = [0x02FD, 0x0B05, 0x0B13, 0x0B20, 0x0B22];
/// Linux's `BTN_TOUCH`, which only a touchpad has.
const TOUCH: u16 = 0x14A;
/// Linux's `BTN_JOYSTICK`, the code of the first button of a pad that has no known layout.
const FIRST_CODE: u16 = 288;

#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Control(Control, f32),
    /// The stick, 0 for its x or 1 for its y, and the value.
    Stick(Stick, usize, f32),
    /// The device is a pad's touchpad, listed as a pad of its own.
    Touch,
}

/// What gilrs does not know about one pad.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// gilrs finds a mapping only for an exact firmware version. This goes by vendor and product.
    pub is_unlisted_xbox: bool,
    /// Axes that `SDL_GAMECONTROLLERCONFIG` inverts with `~`, which gilrs ignores.
    inverted: Vec<Axis>,
    /// Windows counts any pad's buttons from 0, and gilrs names them as a gamepad's.
    is_misnamed: bool,
}

impl Layout {
    pub fn of(pad: &Gamepad) -> Self {
        let guid = format!("{:032x}", u128::from_be_bytes(pad.uuid()));
        let mappings = std::env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default();
        let mapping = mappings
            .lines()
            .rfind(|line| line.to_lowercase().starts_with(&guid))
            .unwrap_or_default();
        let is_inverted = |name: &str| {
            mapping.split(',').any(|entry| entry.starts_with(name) && entry.ends_with('~'))
        };
        let axes = [
            ("leftx:", Axis::LeftStickX),
            ("lefty:", Axis::LeftStickY),
            ("rightx:", Axis::RightStickX),
            ("righty:", Axis::RightStickY),
        ];
        Self {
            is_unlisted_xbox: cfg!(target_os = "linux")
                && pad.mapping_source() != MappingSource::SdlMappings
                && pad.vendor_id() == Some(MICROSOFT)
                && pad.product_id().is_some_and(|product| XBOX_BLUETOOTH.contains(&product))
                && pad.axis_code(Axis::RightStickX).is_none(),
            inverted: axes
                .into_iter()
                .filter(|(name, _)| is_inverted(name))
                .map(|(_, axis)| axis)
                .collect(),
            is_misnamed: cfg!(windows) && !Self::is_mapped(pad),
        }
    }

    /// Whether the names that gilrs gives its buttons mean anything.
    pub fn is_mapped(pad: &Gamepad) -> bool {
        let is_remote = cfg!(windows)
            && pad.mapping_source() != MappingSource::SdlMappings
            && pad.axis_code(Axis::RightStickX).is_none();
        pad.button_code(Button::South).is_some() && !is_remote
    }

    /// Whether its sticks are known to be sticks, and not a wheel's pedals or a throttle.
    pub fn has_listed_sticks(pad: &Gamepad) -> bool {
        pad.mapping_source() == MappingSource::SdlMappings || Self::of(pad).is_unlisted_xbox
    }

    pub fn family(pad: &Gamepad) -> PadFamily {
        match pad.vendor_id() {
            _ if !Self::is_mapped(pad) => PadFamily::Unmapped,
            Some(SONY) => PadFamily::PlayStation,
            Some(NINTENDO) => PadFamily::Nintendo,
            _ => PadFamily::Xbox,
        }
    }

    pub fn has_one_stick(&self, pad: &Gamepad) -> bool {
        !self.is_unlisted_xbox && pad.axis_code(Axis::RightStickX).is_none()
    }

    pub fn translate(&self, event: EventType) -> Option<Change> {
        match event {
            // A trigger that is pulled fully at once sends only the first of these.
            EventType::ButtonPressed(button, code) => self.button(button, code, 1.0),
            EventType::ButtonReleased(button, code) => self.button(button, code, 0.0),
            EventType::ButtonChanged(button, value, code) => self.button(button, code, value),
            EventType::AxisChanged(axis, value, code) => self.axis(axis, code, value),
            _ => None,
        }
    }

    fn button(&self, button: Button, code: Code, value: f32) -> Option<Change> {
        let button = match button {
            // Numbered as Linux does, so that one settings file serves both. The upper half is 0 for a button.
            _ if self.is_misnamed && code.into_u32() < 0x1000 => {
                return Some(Change::Control(Control::PadCode(FIRST_CODE + number(code)), value));
            }
            // These pads report X and Y in the order of the letters, not by position.
            Button::North if self.is_unlisted_xbox => PadButton::West,
            Button::West if self.is_unlisted_xbox => PadButton::North,
            Button::South => PadButton::South,
            Button::East => PadButton::East,
            Button::North => PadButton::North,
            Button::West => PadButton::West,
            Button::LeftTrigger => PadButton::LeftBumper,
            Button::RightTrigger => PadButton::RightBumper,
            Button::LeftTrigger2 => PadButton::LeftTrigger,
            Button::RightTrigger2 => PadButton::RightTrigger,
            Button::LeftThumb => PadButton::LeftThumb,
            Button::RightThumb => PadButton::RightThumb,
            Button::Select => PadButton::Select,
            Button::Start => PadButton::Start,
            Button::DPadUp => PadButton::DpadUp,
            Button::DPadDown => PadButton::DpadDown,
            Button::DPadLeft => PadButton::DpadLeft,
            Button::DPadRight => PadButton::DpadRight,
            Button::Unknown if number(code) == TOUCH => return Some(Change::Touch),
            Button::Unknown => return Some(Change::Control(Control::PadCode(number(code)), value)),
            Button::C | Button::Z | Button::Mode => return None,
        };
        Some(Change::Control(Control::Pad(button), value))
    }

    fn axis(&self, axis: Axis, code: Code, value: f32) -> Option<Change> {
        let value = if self.inverted.contains(&axis) { -value } else { value };
        let trigger = |button| Change::Control(Control::Pad(button), (value + 1.0) / 2.0);
        Some(match (axis, number(code)) {
            // Linux's ABS_Z, ABS_RZ, ABS_GAS and ABS_BRAKE.
            (_, 2) if self.is_unlisted_xbox => Change::Stick(Stick::Right, 0, value),
            (_, 5) if self.is_unlisted_xbox => Change::Stick(Stick::Right, 1, -value),
            (_, 9) if self.is_unlisted_xbox => trigger(PadButton::RightTrigger),
            (_, 10) if self.is_unlisted_xbox => trigger(PadButton::LeftTrigger),
            (Axis::LeftStickX, _) => Change::Stick(Stick::Left, 0, value),
            (Axis::LeftStickY, _) => Change::Stick(Stick::Left, 1, value),
            (Axis::RightStickX, _) => Change::Stick(Stick::Right, 0, value),
            (Axis::RightStickY, _) => Change::Stick(Stick::Right, 1, value),
            // Where a pad is unlisted but its driver follows Linux's gamepad layout.
            (Axis::LeftZ, _) => trigger(PadButton::LeftTrigger),
            (Axis::RightZ, _) => trigger(PadButton::RightTrigger),
            _ => return None,
        })
    }
}

/// The code without the kind of event, which is in its upper half.
fn number(code: Code) -> u16 {
    code.into_u32() as u16
}
