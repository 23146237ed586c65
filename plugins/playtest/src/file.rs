//! The playtest file as it is written, and its limits.

use crate::{recording::Recording, reporting::Reporting};
use fulcrum_input::{Settings, explain};
use fulcrum_mission::{Mode, Request, Resume};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use serde::Deserialize;
use std::{
    cell::OnceCell,
    collections::BTreeMap,
    fmt::Display,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
};
use toml::{Spanned, Value};

/// Seconds. Times closer than this are the same time.
pub(crate) const SLACK: f64 = 1e-6;
const LARGEST_FILE: u64 = 16 << 20;
const MOST_SECONDS: f64 = 86_400.0;
const MOST_SPAWNS: usize = 20_000;
const LARGEST_NUMBER: f64 = 1e6;

/// Why a playtest cannot be run.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {problem}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
pub struct BadFile {
    path: PathBuf,
    line: Option<usize>,
    problem: String,
}

/// A problem, and the bytes of the file that it is about.
#[derive(Debug)]
pub(crate) struct Fault(Option<Range<usize>>, String);

impl Fault {
    pub fn of_report(folder: &Path, cause: &std::io::Error) -> Self {
        Self(None, format!("the result cannot be written into {}: {cause}", folder.display()))
    }

    /// The same problem, in input that was not in the file.
    pub fn of_pilot(self, time: f64) -> Self {
        Self(None, format!("in the input given at {time:.3} s: {}", self.1))
    }
}

/// Reads TOML that has an `input` array, or nothing.
pub(crate) fn more_input(text: &str) -> Result<Vec<Spanned<Input>>, Fault> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct More {
        #[serde(default)]
        input: Vec<Spanned<Input>>,
    }
    toml::from_str(text).map(|more: More| more.input).map_err(|cause| Fault(None, explain(&cause)))
}

/// Blames part of the file for a problem.
pub(crate) fn at<T>(place: &Spanned<T>, problem: impl Display) -> Fault {
    Fault(Some(place.span()), problem.to_string())
}

pub(crate) struct Source {
    pub path: PathBuf,
    text: String,
    /// The place of each line feed, once a line has been asked for.
    line_ends: OnceCell<Vec<usize>>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, BadFile> {
        let bad = |problem| BadFile { path: path.into(), line: None, problem };
        let text = std::fs::File::open(path)
            .and_then(|file| std::io::read_to_string(file.take(LARGEST_FILE + 1)));
        match text {
            Ok(text) if text.len() as u64 > LARGEST_FILE => {
                Err(bad("it is over the limit of 16 MiB. Split it.".into()))
            }
            Ok(text) => Ok(Self { path: path.into(), text, line_ends: OnceCell::new() }),
            Err(cause) => {
                Err(bad(format!("it cannot be read: {cause}. Give the path of a UTF-8 TOML file.")))
            }
        }
    }

    pub fn parse(&self) -> Result<File, Fault> {
        let file: File =
            toml::from_str(&self.text).map_err(|cause| Fault(cause.span(), explain(&cause)))?;
        if let Some(seconds) = file
            .seconds
            .as_ref()
            .filter(|it| it.get_ref().0 <= 0.0 || it.get_ref().0 > MOST_SECONDS)
        {
            return Err(at(
                seconds,
                format_args!("seconds must be above 0, and at most {MOST_SECONDS}."),
            ));
        }
        if let Some(rate) =
            file.rate.as_ref().filter(|rate| !(1.0..=1000.0).contains(&rate.get_ref().0))
        {
            return Err(at(rate, "rate must be between 1 and 1000 steps a second."));
        }
        if let Some(every) = file.every.as_ref().filter(|every| every.get_ref().0 <= 0.0) {
            return Err(at(every, "every must be above 0."));
        }
        match file.spawn.get(MOST_SPAWNS) {
            Some(extra) => Err(at(
                extra,
                format_args!("there are over {MOST_SPAWNS} spawns. Put them in a level."),
            )),
            None => Ok(file),
        }
    }

    pub fn line_of(&self, bytes: &Range<usize>) -> usize {
        let ends =
            self.line_ends.get_or_init(|| self.text.match_indices('\n').map(|it| it.0).collect());
        ends.partition_point(|&end| end < bytes.start) + 1
    }

    pub fn blame(&self, Fault(bytes, problem): Fault) -> BadFile {
        BadFile { path: self.path.clone(), line: bytes.map(|bytes| self.line_of(&bytes)), problem }
    }
}

/// A number of a sane size, written with or without a decimal point.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Number(pub f64);

impl TryFrom<f64> for Number {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if number.abs() <= LARGEST_NUMBER {
            Ok(Self(number))
        } else {
            Err(format!("{number} is not a number between -{LARGEST_NUMBER} and {LARGEST_NUMBER}"))
        }
    }
}

impl Number {
    pub fn get(self) -> f32 {
        self.0 as f32
    }
}

/// Exactly `N` numbers. An array on its own would ignore any more.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub(crate) struct Numbers<const N: usize>(pub [f32; N]);

impl<const N: usize> TryFrom<Vec<Number>> for Numbers<N> {
    type Error = String;

    fn try_from(numbers: Vec<Number>) -> Result<Self, String> {
        let count = numbers.len();
        <[Number; N]>::try_from(numbers)
            .map(|numbers| Self(numbers.map(Number::get)))
            .map_err(|_| format!("this needs {N} numbers, not {count}"))
    }
}

pub(crate) type Triple = Numbers<3>;

impl Triple {
    pub fn vector(self) -> Vector3<f32> {
        self.0.into()
    }
}

/// Degrees about the fixed X, then Y, then Z axis.
pub(crate) fn rotation(degrees: Vector3<f32>) -> UnitQuaternion<f32> {
    UnitQuaternion::from_euler_angles(
        degrees.x.to_radians(),
        degrees.y.to_radians(),
        degrees.z.to_radians(),
    )
}

/// Reads a value that the schema leaves open.
pub(crate) fn read<'de, T: Deserialize<'de>>(value: &Value) -> Result<T, String> {
    value.clone().try_into().map_err(|cause: toml::de::Error| explain(&cause))
}

pub(crate) type Table = BTreeMap<Spanned<String>, Value>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    seconds: Option<Spanned<Number>>,
    replay: Option<Spanned<PathBuf>>,
    pub resume: Option<Spanned<Resume>>,
    pub mode: Option<Spanned<Mode>>,
    pub trainee: Option<String>,
    pub rate: Option<Spanned<Number>>,
    pub every: Option<Spanned<Number>>,
    pub level: Option<Spanned<PathBuf>>,
    #[serde(default)]
    pub watch: Vec<Spanned<String>>,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default)]
    pub spawn: Vec<Spanned<Spawn>>,
    #[serde(default)]
    pub input: Vec<Spanned<Input>>,
    #[serde(default)]
    pub change: Vec<Spanned<Change>>,
    #[serde(default)]
    pub expect: Vec<Spanned<Expect>>,
}

impl File {
    /// Reads the recording that it replays, and takes its level from that unless it names one.
    pub fn open_recording(&mut self, folder: &Path) -> Result<Option<Recording>, Fault> {
        let Some(path) = &self.replay else { return Ok(None) };
        if let Some(input) = self.input.first() {
            return Err(at(input, "a replay has its own input. Remove this, or the replay."));
        }
        let recording = Recording::read(&folder.join(path.get_ref()))
            .map_err(|problem| at(path, format_args!("{}: {problem}", path.get_ref().display())))?;
        self.level.get_or_insert_with(|| Spanned::new(path.span(), recording.header.level.clone()));
        Ok(Some(recording))
    }

    /// Begins the result of its job in `folder`. `path` is its own.
    pub fn begin_report(
        &self,
        path: &Path,
        (folder, trainee): (&Path, Option<&str>),
        (recording, has_changes): (Option<&Recording>, bool),
    ) -> std::io::Result<Reporting> {
        let level = self.level.as_ref().map(Spanned::get_ref);
        let on_disk =
            level.and_then(|level| path.with_file_name("").join(level).canonicalize().ok());
        let name = on_disk.as_deref().or(level.map(PathBuf::as_path)).unwrap_or(path);
        let resume =
            self.resume.as_ref().map(Spanned::get_ref).or(recording.map(|it| &it.header.resume));
        let (resume, mode) = (
            resume.cloned().unwrap_or_default(),
            self.mode.as_ref().map(|it| Request::Mode(*it.get_ref())),
        );
        let is_input_alone = level.is_some() && self.spawn.is_empty() && !has_changes;
        let trainee = trainee.or(self.trainee.as_deref()).unwrap_or("Playtest");
        Reporting::begin(folder, name, trainee, is_input_alone.then_some((&resume, mode)))
    }

    /// How long it runs. A replay ends with its recording, if not before.
    pub fn seconds(&self, recording: Option<&Recording>) -> Result<f64, Fault> {
        match (&self.seconds, recording.map(Recording::seconds)) {
            (Some(seconds), Some(recorded)) if seconds.get_ref().0 > recorded + 1e-3 => Err(at(
                seconds,
                format_args!("the recording lasts only {recorded:.3} s. Give less, or no seconds."),
            )),
            (Some(seconds), recorded) => Ok(seconds.get_ref().0.min(recorded.unwrap_or(f64::MAX))),
            (None, recorded) => recorded
                .ok_or(Fault(Some(0..0), "seconds is missing. Say how long it runs.".into())),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    Static,
    Dynamic,
    Kinematic,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spawn {
    pub name: Option<Spanned<String>>,
    pub prefab: Option<Spanned<String>>,
    #[serde(rename = "box")]
    pub cuboid: Option<Triple>,
    pub sphere: Option<Number>,
    pub model: Option<Spanned<PathBuf>>,
    pub body: Option<Body>,
    pub mass: Option<Number>,
    pub parent: Option<Spanned<String>>,
    pub position: Option<Triple>,
    pub rotation: Option<Triple>,
    pub scale: Option<Triple>,
    pub velocity: Option<Triple>,
    pub spin: Option<Triple>,
    #[serde(default)]
    pub points: Vec<Triple>,
    #[serde(default)]
    pub scripts: Vec<Spanned<String>>,
    #[serde(default)]
    pub set: Table,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Input {
    pub at: Number,
    pub head: Option<Triple>,
    pub left_hand: Option<Triple>,
    pub right_hand: Option<Triple>,
    pub head_rotation: Option<Triple>,
    pub left_hand_rotation: Option<Triple>,
    pub right_hand_rotation: Option<Triple>,
    pub left_grip: Option<Number>,
    pub right_grip: Option<Number>,
    pub left_trigger: Option<Number>,
    pub right_trigger: Option<Number>,
    pub left_curl: Option<Numbers<5>>,
    pub right_curl: Option<Numbers<5>>,
    pub left_thumb_up: Option<bool>,
    pub right_thumb_up: Option<bool>,
    pub left_tracked: Option<bool>,
    pub right_tracked: Option<bool>,
    pub focused: Option<bool>,
    #[serde(rename = "move")]
    pub movement: Option<Numbers<2>>,
    pub turn: Option<Number>,
    pub jump: Option<bool>,
    pub sprint: Option<bool>,
    pub crouch: Option<bool>,
    pub recentre: Option<bool>,
    pub controllers: Option<Controllers>,
    pub hitch: Option<Number>,
    #[serde(default)]
    pub pad: Table,
    #[serde(default)]
    pub keys: Table,
    #[serde(default)]
    pub mouse: Table,
}

/// What a tracked player has in their hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Controllers {
    #[default]
    Full,
    Simple,
    None,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    pub at: Number,
    pub node: Option<Spanned<String>>,
    pub signal: Option<Number>,
    #[serde(default)]
    pub input: String,
    pub position: Option<Triple>,
    pub rotation: Option<Triple>,
    pub velocity: Option<Triple>,
    pub spin: Option<Triple>,
    #[serde(default)]
    pub delete: bool,
    #[serde(default)]
    pub set: Table,
    #[serde(default)]
    pub reload: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expect {
    pub probe: Spanned<String>,
    pub at: Option<Number>,
    pub from: Option<Number>,
    pub until: Option<Number>,
    pub near: Option<Value>,
    pub within: Option<Number>,
    pub above: Option<Number>,
    pub below: Option<Number>,
    pub is: Option<Value>,
}
