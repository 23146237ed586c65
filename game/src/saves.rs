//! Saved games: one file for each level, which is written and read off the frame's thread.

use crate::{
    files::{replace, set_aside},
    levels::Level,
};
use fulcrum_protocol::Snapshot;
use serde::{Deserialize, Serialize};
use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    thread::JoinHandle,
};

const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct Save {
    save: u32,
    level: String,
    /// Of play.
    pub seconds: u32,
    pub nodes: Snapshot,
}

pub(crate) struct Saves {
    folder: PathBuf,
    writing: Option<JoinHandle<Result<(), String>>>,
}

pub(crate) fn read(path: &Path) -> Result<Save, String> {
    #[derive(Deserialize)]
    struct Header {
        save: u32,
    }
    let bad =
        |cause: &dyn std::fmt::Display| format!("{} cannot be loaded: {cause}", path.display());
    let file = std::fs::File::open(path).map_err(|cause| bad(&cause))?;
    if file.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
        return Err(bad(&"it is over the limit of 256 MiB"));
    }
    let text = io::read_to_string(file.take(LARGEST_FILE)).map_err(|cause| bad(&cause))?;
    let text = text.trim_start_matches('\u{feff}');
    let damaged = |cause| bad(&format_args!("it is damaged ({cause})"));
    match serde_json::from_str(text).map_err(damaged)? {
        Header { save: VERSION } => serde_json::from_str(text).map_err(damaged),
        Header { save } => {
            Err(bad(&format_args!("this game reads version {VERSION} of the format, not {save}")))
        }
    }
}

fn write(path: &Path, save: &Save) -> io::Result<()> {
    let text = serde_json::to_string(save)?;
    if text.len() as u64 > LARGEST_FILE {
        return Err(io::Error::other("it would be over the limit of 256 MiB"));
    }
    if path.is_file() && read(path).is_err() {
        set_aside(path)?;
    }
    replace(path, &text)
}

impl Saves {
    /// `folder` has the player's other files.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.join("saves"), writing: None }
    }

    /// Levels of one name in two folders have two files.
    pub fn file(&self, level: &Level) -> PathBuf {
        let stem = level.path.file_stem().unwrap_or_default().display();
        self.folder.join(match level.is_built_in() {
            true => format!("{stem}.json"),
            false => format!("{stem}-{:08x}.json", crc32fast::hash(level.key.as_bytes())),
        })
    }

    pub fn has(&self, level: &Level) -> bool {
        self.file(level).is_file()
    }

    pub fn begin_writing(&mut self, level: &Level, seconds: u32, nodes: Snapshot) {
        let (path, earlier) = (self.file(level), self.writing.take());
        let save = Save { save: VERSION, level: level.key.clone(), seconds, nodes };
        self.writing = Some(std::thread::spawn(move || {
            // The later save must be the one that is left.
            drop(earlier.map(JoinHandle::join));
            write(&path, &save).map_err(|cause| format!("{}: {cause}", path.display()))
        }));
    }

    /// How the last save went, once it is over. With `waits`, that is now.
    pub fn outcome(&mut self, waits: bool) -> Option<Result<(), String>> {
        let thread = self.writing.take_if(|thread| waits || thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err("it could not be written".into())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(key: &str) -> Level {
        Level { path: "data/levels/yard.rgs".into(), key: key.into(), title: String::new() }
    }

    #[test]
    fn the_last_of_several_saves_is_left_and_namesakes_are_kept_apart() {
        let folder = tempfile::tempdir().unwrap();
        let mut saves = Saves::new(folder.path());
        let own = level(folder.path().join("yard.rgs").to_str().unwrap());
        (1..=20)
            .for_each(|seconds| saves.begin_writing(&level("yard"), seconds, Snapshot::default()));
        saves.begin_writing(&own, 99, Snapshot::default());
        assert_eq!(saves.outcome(true), Some(Ok(())));
        assert_eq!(
            [level("yard"), own].map(|it| read(&saves.file(&it)).unwrap().seconds),
            [20, 99]
        );
        assert_eq!(std::fs::read_dir(&saves.folder).unwrap().count(), 2);
    }

    #[test]
    fn a_save_that_cannot_be_read_says_why_and_is_kept_beside_the_next() {
        for (text, cause) in [("{\"save\": 7}", "not 7"), ("{\"save\": 1, \"lev", "damaged")] {
            let folder = tempfile::tempdir().unwrap();
            let (mut saves, level) = (Saves::new(folder.path()), level("yard"));
            replace(&saves.file(&level), text).unwrap();
            assert!(read(&saves.file(&level)).is_err_and(|problem| problem.contains(cause)));
            saves.begin_writing(&level, 5, Snapshot::default());
            assert_eq!(saves.outcome(true), Some(Ok(())));
            assert_eq!(
                std::fs::read_to_string(saves.folder.join("yard.unread1.json")).unwrap(),
                text
            );
        }
    }
}
