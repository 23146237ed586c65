//! The levels that the menus offer, and what the title menu says.

use crate::levels::Level;
use fulcrum_assets::Assets;
use serde::{Deserialize, Serialize};
use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

/// In the `data` folder beside the executable.
pub(crate) const FILE: &str = "course.toml";
const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 1 << 20;

/// What `fulcrum pack` writes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CourseFile {
    #[serde(default)]
    version: u32,
    title: String,
    #[serde(default)]
    note: String,
    /// Relative to the file.
    levels: Vec<PathBuf>,
}

impl CourseFile {
    pub fn new(title: String, note: String, levels: Vec<PathBuf>) -> Self {
        Self { version: VERSION, title, note, levels }
    }

    fn read(path: &Path) -> Result<Self, String> {
        let text = std::fs::File::open(path)
            .and_then(|file| io::read_to_string(file.take(LARGEST_FILE + 1)));
        let text = text.map_err(|cause| cause.to_string())?;
        if text.len() as u64 > LARGEST_FILE {
            return Err("it is over the limit of 1 MiB".into());
        }
        match toml::from_str::<Self>(&text).map_err(|cause| fulcrum_input::explain(&cause))? {
            file if file.version > VERSION => Err(format!(
                "this game reads version {VERSION} of the format, not {}",
                file.version
            )),
            file if file.levels.is_empty() => Err("it lists no levels".into()),
            file => Ok(file),
        }
    }
}

pub(crate) struct Course {
    pub title: String,
    /// Under the title, and over the list of levels.
    pub notes: [String; 2],
    pub levels: Vec<Level>,
}

impl Course {
    /// The one that is packed beside the executable, or else the game's own.
    pub fn open(assets: &mut Assets) -> Result<Self, String> {
        let file = std::env::current_exe().map(|game| game.with_file_name("data").join(FILE));
        let Some(path) = file.ok().filter(|file| file.exists()) else {
            let notes = [
                "Whatever is orange, you can hold.",
                "Try each machine in the Workshop. Then take on The Yard, or do a real job in the Pump Room.",
            ];
            return Ok(Self {
                title: "FULCRUM".into(),
                notes: notes.map(String::from),
                levels: Level::shipped(assets),
            });
        };
        let blame = |cause| format!("{}: {cause}", path.display());
        let CourseFile { title, note, levels, .. } = CourseFile::read(&path).map_err(blame)?;
        let levels =
            levels.iter().map(|level| Level::find_beside(assets, &path, level).map_err(blame));
        Ok(Self { title, notes: [note, String::new()], levels: levels.collect::<Result<_, _>>()? })
    }
}
