//! Bindings and preferences, and their TOML file.

use crate::{Action, Control};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use std::{
    collections::BTreeMap,
    io::{self, Read},
    path::{Path, PathBuf},
};
use strum::IntoEnumIterator;

const VERSION: u32 = 1;
/// Bytes. A file with every setting in it is about 1,500.
const LARGEST_FILE: u64 = 1 << 20;

/// Everything that a player can choose. Whatever a file leaves out has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The mouse.
    pub mouse: MouseSettings,
    /// Gamepads.
    pub pad: PadSettings,
    /// The headset, and comfort.
    pub vr: VrSettings,
    /// The picture and the sound. These are for the game to apply.
    pub game: GameSettings,
    #[serde(deserialize_with = "with_default_bindings")]
    bindings: BTreeMap<Action, Vec<Control>>,
}

/// The `[mouse]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MouseSettings {
    /// Degrees for each count of the mouse.
    #[serde(deserialize_with = "thousandths::<_, 1, 10_000>")]
    pub sensitivity: f32,
    /// Whether pushing the mouse away looks down.
    pub invert_y: bool,
    /// Whether one click takes hold and the next lets go.
    pub toggle_grip: bool,
}

/// The `[pad]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PadSettings {
    /// The share of a stick's travel that is ignored, in every direction.
    #[serde(deserialize_with = "thousandths::<_, 0, 500>")]
    pub dead_zone: f32,
    /// Degrees a second with the stick fully over.
    #[serde(deserialize_with = "thousandths::<_, 10_000, 1_000_000>")]
    pub look_speed: f32,
    /// Whether pushing the stick up looks down.
    pub invert_y: bool,
    /// With this off, nothing at all is sent to the pad.
    pub rumble: bool,
    /// Whether one press takes hold and the next lets go.
    pub toggle_grip: bool,
    /// Whether the right stick walks and the left looks.
    pub left_handed: bool,
}

/// How much is spent on the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    /// No shadows, and no smoothing of edges.
    Low,
    /// Coarse shadows.
    Medium,
    /// Fine shadows.
    High,
}

/// The `[game]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameSettings {
    /// From 0 to 1.
    #[serde(deserialize_with = "thousandths::<_, 0, 1_000>")]
    pub volume: f32,
    /// Degrees from the top of the window to its bottom.
    #[serde(deserialize_with = "thousandths::<_, 30_000, 120_000>")]
    pub field_of_view: f32,
    /// Of the picture.
    pub quality: Quality,
    /// Whether the window fills the screen.
    pub full_screen: bool,
    /// Whether a glove is seen on what a mouse or a pad holds.
    pub glove: bool,
    /// Whether the times of the frames are shown.
    pub frame_times: bool,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self {
            volume: 1.0,
            field_of_view: 65.0,
            quality: Quality::High,
            full_screen: false,
            glove: true,
            frame_times: false,
        }
    }
}

/// How a stick turns a player who wears a headset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turning {
    /// By a fixed angle at once.
    Snap,
    /// Steadily.
    Smooth,
}

/// The `[vr]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VrSettings {
    /// Pixels across each eye's picture, as a share of what the runtime recommends.
    #[serde(deserialize_with = "thousandths::<_, 100, 2_000>")]
    pub render_scale: f32,
    /// Whether the eyes are drawn with fewer pixels while frames are being missed.
    pub follows_load: bool,
    /// Snap or smooth.
    pub turning: Turning,
    /// Degrees in one snap.
    #[serde(deserialize_with = "thousandths::<_, 5_000, 180_000>")]
    pub snap_angle: f32,
    /// Degrees a second of smooth turning.
    #[serde(deserialize_with = "thousandths::<_, 10_000, 720_000>")]
    pub turn_speed: f32,
    /// Whether recentring lifts the eyes to a standing height.
    pub seated: bool,
    /// Metres. That height.
    #[serde(deserialize_with = "thousandths::<_, 500, 2_500>")]
    pub seated_height: f32,
    /// Whether the right stick walks, the left turns, and the left hand points at menus.
    pub left_handed: bool,
    /// Whether one squeeze closes the grip and the next opens it.
    pub toggle_grip: bool,
    /// How far the edge of the view darkens at speed, from 0 (never) to 1.
    #[serde(deserialize_with = "thousandths::<_, 0, 1_000>")]
    pub vignette: f32,
    /// Whether the walking stick aims a teleport instead.
    pub teleport: bool,
    /// Whether a hand takes a loose thing by pointing at it.
    pub distance_grab: bool,
    /// The share of a stick's or a trackpad's travel that is ignored, in every direction.
    #[serde(deserialize_with = "thousandths::<_, 0, 500>")]
    pub dead_zone: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            mouse: MouseSettings::default(),
            pad: PadSettings::default(),
            vr: VrSettings::default(),
            game: GameSettings::default(),
            bindings: Action::iter().map(|action| (action, action.default_controls())).collect(),
        }
    }
}

impl Default for MouseSettings {
    fn default() -> Self {
        Self { sensitivity: 0.1, invert_y: false, toggle_grip: false }
    }
}

impl Default for PadSettings {
    fn default() -> Self {
        Self {
            dead_zone: 0.15,
            look_speed: 160.0,
            invert_y: false,
            rumble: true,
            toggle_grip: false,
            left_handed: false,
        }
    }
}

impl Default for VrSettings {
    fn default() -> Self {
        Self {
            render_scale: 1.0,
            follows_load: false,
            turning: Turning::Snap,
            snap_angle: 30.0,
            turn_speed: 120.0,
            seated: false,
            seated_height: crate::EYE_HEIGHT,
            left_handed: false,
            toggle_grip: false,
            vignette: 0.0,
            teleport: false,
            distance_grab: false,
            dead_zone: 0.15,
        }
    }
}

/// Why a settings file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
pub struct SettingsError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl Settings {
    /// Reads a file, and never writes to it. A missing file means the defaults.
    pub fn load(path: &Path) -> Result<Self, SettingsError> {
        let error = |line, cause: &dyn std::fmt::Display| SettingsError {
            path: path.into(),
            line,
            cause: cause.to_string(),
        };
        let text = match std::fs::File::open(path)
            .and_then(|file| io::read_to_string(file.take(LARGEST_FILE + 1)))
        {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(cause) => return Err(error(None, &cause)),
            Ok(text) if text.len() as u64 > LARGEST_FILE => {
                return Err(error(None, &"it is over the limit of 1 MiB"));
            }
            Ok(text) => text,
        };
        toml::from_str(&text).map_err(|cause| {
            let line = cause.span().map(|span| {
                text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1
            });
            error(line, &explain(&cause))
        })
    }

    /// The controls that are bound to `action`.
    pub fn controls(&self, action: Action) -> &[Control] {
        self.bindings.get(&action).map_or(&[], Vec::as_slice)
    }

    /// Gives `action` this control, in place of those that it has of the same kind: the mouse and
    /// keyboard's, a pad's, or an unmapped pad's. An action that had the control gets those instead.
    pub fn bind(&mut self, action: Action, control: Control) {
        let kind =
            |control: &Control| (control.is_on_pad(), matches!(control, Control::PadCode(_)));
        let own = self.bindings.entry(action).or_default();
        let freed: Vec<_> = own
            .extract_if(.., |old| kind(old) == kind(&control))
            .filter(|old| *old != control)
            .collect();
        for others in self.bindings.values_mut().filter(|others| others.contains(&control)) {
            others.retain(|other| *other != control);
            others.extend(&freed);
        }
        self.bindings.entry(action).or_default().insert(0, control);
    }

    /// Gives every action its default controls.
    pub fn reset_bindings(&mut self) {
        self.bindings = Self::default().bindings;
    }
}

/// TOML's own message. For a name that is not known, it gives the nearest in place of the whole list.
pub fn explain(error: &toml::de::Error) -> String {
    let is_syntax = !["unknown", "invalid type"].iter().any(|it| error.message().starts_with(it));
    // Text that is pasted from a web page or a word processor has these. The error's own text has the line.
    let is_pasted = |code: &str| code.contains(['\u{a0}', '“', '”', '‘', '’']);
    if is_syntax && error.to_string().split('#').next().is_some_and(is_pasted) {
        return format!(
            "{}. The line has a no-break space or a curly quote: type a plain one",
            error.message()
        );
    }
    let (message, mut names) = (error.message(), error.message().split('`').skip(1).step_by(2));
    let wanted = names.next().filter(|_| message.starts_with("unknown"));
    let nearest = wanted.and_then(|wanted| {
        names.min_by_key(|name| strsim::damerau_levenshtein(name, &wanted.to_lowercase()))
    });
    let plain = [("f32", "a number"), ("f64", "a number"), ("a sequence", "a list in [ ]")]
        .iter()
        .fold(message.to_owned(), |text, (rust, plain)| {
            text.replace(&format!("expected {rust}"), &format!("expected {plain}"))
        });
    wanted.zip(nearest).map_or(plain, |(wanted, nearest)| {
        format!("'{wanted}' is not known here. The nearest is '{nearest}'")
    })
}

fn known_version<'de, D: Deserializer<'de>>(file: D) -> Result<u32, D::Error> {
    match u32::deserialize(file)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format!(
            "this game reads version {VERSION} of the format, not {other}"
        ))),
    }
}

/// A number within limits, which are in thousandths because const generics cannot be floats.
fn thousandths<'de, D: Deserializer<'de>, const LOW: u32, const HIGH: u32>(
    file: D,
) -> Result<f32, D::Error> {
    let (value, low, high) = (f32::deserialize(file)?, LOW as f32 / 1000.0, HIGH as f32 / 1000.0);
    if (low..=high).contains(&value) {
        Ok(value)
    } else {
        Err(D::Error::custom(format!("{value} is not between {low} and {high}")))
    }
}

fn with_default_bindings<'de, D: Deserializer<'de>>(
    file: D,
) -> Result<BTreeMap<Action, Vec<Control>>, D::Error> {
    let mut bindings = Settings::default().bindings;
    bindings.extend(BTreeMap::<Action, Vec<Control>>::deserialize(file)?);
    Ok(bindings)
}
