//! A player's input, step by step, as lines of JSON. A file that is cut short is good up to the cut.

use fulcrum_input::{Frame, Settings};
use fulcrum_mission::{Request, Resume};
use serde::{Deserialize, Serialize};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, LineWriter, Read, Write},
    path::{Path, PathBuf},
};

const VERSION: u32 = 1;
/// Bytes: about eight hours in a headset.
const LARGEST_FILE: u64 = 1 << 30;

/// The first line.
#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    recording: u32,
    pub level: PathBuf,
    #[serde(default)]
    pub resume: Resume,
}

/// Each later line.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    pub seconds: f32,
    pub frame: Frame,
    /// Only where they have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Box<Settings>>,
    /// What was asked of the job before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<Request>,
}

/// Writes a recording as a level is played.
#[derive(Debug)]
pub struct Recorder {
    file: LineWriter<File>,
    settings: Option<Settings>,
    requests: Vec<Request>,
}

impl Recorder {
    /// Begins a recording of `level`, named as a playtest would name it. It never writes over a file.
    pub fn create(path: &Path, level: &Path, resume: &Resume) -> io::Result<Self> {
        let mut recorder = Self {
            file: LineWriter::new(File::create_new(path)?),
            settings: None,
            requests: Vec::new(),
        };
        recorder.write(&Header {
            recording: VERSION,
            level: level.into(),
            resume: resume.clone(),
        })?;
        Ok(recorder)
    }

    /// Adds a step, with what the player was given in it.
    pub fn add(&mut self, seconds: f32, frame: Frame, settings: &Settings) -> io::Result<()> {
        let is_new = self.settings.as_ref() != Some(settings);
        let settings = is_new.then(|| self.settings.insert(settings.clone()).clone().into());
        let requests = std::mem::take(&mut self.requests);
        self.write(&Step { seconds, frame, settings, requests })
    }

    /// Notes what has been asked of the job before the next step.
    pub fn note(&mut self, request: Request) {
        self.requests.push(request);
    }

    fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.file.write_all((serde_json::to_string(line)? + "\n").as_bytes())
    }
}

pub(crate) struct Recording {
    pub header: Header,
    /// Latest first.
    pub steps: Vec<Step>,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|cause| format!("it cannot be read: {cause}."))?;
        if file.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Err("it is over the limit of 1 GiB. Keep only its first lines.".into());
        }
        let lines = BufReader::new(file.take(LARGEST_FILE)).split(b'\n').map_while(Result::ok);
        let mut lines = lines.zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty()).peekable();
        let (first, _) = lines.next().unwrap_or_default();
        let header: Header =
            serde_json::from_str(String::from_utf8_lossy(&first).trim_start_matches('\u{feff}'))
                .map_err(|_| "it is not a recording. Make one with --record.")?;
        if header.recording != VERSION {
            return Err(format!(
                "this game reads version {VERSION} of the format, not {}.",
                header.recording
            ));
        }
        let mut steps = Vec::new();
        while let Some((line, number)) = lines.next() {
            match serde_json::from_slice::<Step>(line.trim_ascii()) {
                Ok(step) if step.seconds > 0.0 && step.seconds <= 10.0 => steps.push(step),
                Ok(_) => {
                    return Err(format!(
                        "line {number} must last more than 0 seconds, and at most 10."
                    ));
                }
                // After a power cut, a file may end in zeros.
                Err(cause)
                    if (cause.is_eof() || line.ends_with(&[0])) && lines.peek().is_none() => {}
                Err(cause) => {
                    return Err(format!(
                        "line {number} is damaged ({cause}). Keep only the lines before it."
                    ));
                }
            }
        }
        steps.reverse();
        if steps.is_empty() {
            Err("it has no steps. Record for longer.".into())
        } else {
            Ok(Self { header, steps })
        }
    }

    pub fn seconds(&self) -> f64 {
        self.steps.iter().rev().map(|step| f64::from(step.seconds)).sum()
    }
}
