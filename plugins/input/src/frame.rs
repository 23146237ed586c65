//! What the player asks for in one step.

mod stored;

use crate::{Control, Key, MouseButton, PadButton, Tracking};
use nalgebra::Vector2;
use serde::{Deserialize, Serialize};
use strum_macros::{EnumCount, EnumIter};

/// Something that a control can be bound to.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumIter, EnumCount,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Walk forwards.
    Forward,
    /// Walk backwards.
    Back,
    /// Step to the left.
    Left,
    /// Step to the right.
    Right,
    /// Jump, or stop in flight.
    Jump,
    /// Sprint, or boost in flight.
    Sprint,
    /// Crouch.
    Crouch,
    /// Hold what the crosshair is on.
    Grab,
    /// Use what is held, as its trigger does in VR: reverse a ratchet.
    Use,
    /// Hold to aim a throw, and let go to throw. It also pulls a wrench off its bolt.
    Throw,
    /// Hold to turn what is carried.
    Rotate,
    /// Start or stop flying.
    Fly,
    /// Fly up.
    Up,
    /// Fly down.
    Down,
    /// Make the way that the headset faces the way forward.
    Recentre,
    /// Pause, and free the cursor.
    Menu,
}

impl Action {
    /// The controls that it has until the settings say otherwise. The raw codes are the first
    /// buttons of a generic one-stick remote.
    pub(crate) fn default_controls(self) -> Vec<Control> {
        use Control::{Key as K, Mouse, Pad, PadCode};
        match self {
            Self::Forward => vec![K(Key::W), K(Key::Up), Pad(PadButton::DpadUp)],
            Self::Back => vec![K(Key::S), K(Key::Down), Pad(PadButton::DpadDown)],
            Self::Left => vec![K(Key::A), K(Key::Left), Pad(PadButton::DpadLeft)],
            Self::Right => vec![K(Key::D), K(Key::Right), Pad(PadButton::DpadRight)],
            Self::Jump => vec![K(Key::Space), Pad(PadButton::South), PadCode(289)],
            Self::Sprint => vec![K(Key::LeftShift), Pad(PadButton::LeftThumb)],
            Self::Crouch => vec![K(Key::C), K(Key::LeftControl), Pad(PadButton::RightThumb)],
            Self::Grab => {
                vec![Mouse(MouseButton::Left), Pad(PadButton::RightTrigger), PadCode(288)]
            }
            Self::Use => vec![Mouse(MouseButton::Right), Pad(PadButton::West), PadCode(290)],
            Self::Throw => {
                vec![K(Key::G), Mouse(MouseButton::Middle), Pad(PadButton::East), PadCode(291)]
            }
            Self::Rotate => vec![K(Key::R), Pad(PadButton::LeftTrigger)],
            Self::Fly => vec![K(Key::F), Pad(PadButton::North)],
            Self::Up => vec![K(Key::E), Pad(PadButton::RightBumper)],
            Self::Down => vec![K(Key::Q), Pad(PadButton::LeftBumper)],
            Self::Recentre => vec![K(Key::Home), Pad(PadButton::Select)],
            Self::Menu => vec![K(Key::Escape), Pad(PadButton::Start), PadCode(293)],
        }
    }
}

/// The kind of device that was used last. It chooses the words of prompts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Device {
    /// Mouse and keyboard.
    #[default]
    Mouse,
    /// A gamepad.
    Pad,
    /// Tracked controllers.
    Controllers,
    /// Tracked bare hands.
    Hands,
}

/// One step's input, from every device at once. Vectors are `[right, up or forward]`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "stored::Stored", into = "stored::Stored")]
#[non_exhaustive]
pub struct Frame {
    /// Where to walk. It is at most 1 long.
    pub movement: Vector2<f32>,
    /// How far the mouse moved, in degrees of looking.
    pub pointer: Vector2<f32>,
    /// The stick that looks, or works a handle. It is at most 1 long.
    pub stick: Vector2<f32>,
    /// Whether the pad in use has no second stick, so that `movement` has to work handles.
    pub has_one_stick: bool,
    /// The head and the controllers, after recentring.
    pub tracking: Tracking,
    /// True in the step in which tracked poses jumped because of a recentre.
    pub recentred: bool,
    /// False while the window or the headset's session is in the background. Nothing is held then.
    pub focused: bool,
    /// The device that was used last.
    pub device: Device,
    pub(crate) held: u32,
    pub(crate) pressed: u32,
}

impl Frame {
    /// Whether `action` is down. A press that was over before the step still counts for it.
    pub fn is_held(&self, action: Action) -> bool {
        (self.held | self.pressed) & 1 << action as u32 != 0
    }

    /// True in exactly one frame for each press.
    pub fn was_pressed(&self, action: Action) -> bool {
        self.pressed & 1 << action as u32 != 0
    }

    /// 1 while only `positive` is held, -1 while only `negative` is, and otherwise 0.
    pub fn axis(&self, negative: Action, positive: Action) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }
}
