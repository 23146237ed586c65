//! The player's settings and progress on disk. A file is replaced whole or not at all.

use crate::files::{replace, set_aside};
use fulcrum_input::Settings;
use fulcrum_mission::Resume;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    error::Error,
    io::{self, Read},
    path::{Path, PathBuf},
};
use toml_edit::DocumentMut;

const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progress {
    version: u32,
    /// The level that was played last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last: Option<String>,
    /// By the name of a level that comes with the game, or the full path of another.
    pub levels: BTreeMap<String, LevelProgress>,
}

impl Progress {
    /// Whether an attempt at a level was left part of the way through.
    pub fn is_under_way(&self, key: &str) -> bool {
        self.levels.get(key).is_some_and(|saved| saved.resume != Resume::default())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LevelProgress {
    /// Of play in the attempt that is under way.
    pub seconds: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_seconds: Option<u32>,
    pub resume: Resume,
}

pub(crate) struct Store {
    folder: PathBuf,
    /// As they were last read or written.
    settings: Settings,
    pub progress: Progress,
    saved_progress: Progress,
}

pub(crate) fn folder() -> Option<PathBuf> {
    Some(directories::BaseDirs::new()?.config_dir().join("fulcrum"))
}

fn read_progress(path: &Path) -> Result<Progress, Box<dyn Error>> {
    let text = match std::fs::File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Progress::default()),
        file => io::read_to_string(file?.take(LARGEST_FILE + 1))?,
    };
    if text.len() as u64 > LARGEST_FILE {
        return Err("it is over the limit of 1 MiB".into());
    }
    match toml::from_str::<Progress>(&text).map_err(|cause| fulcrum_input::explain(&cause))? {
        progress if progress.version <= VERSION => Ok(progress),
        progress => Err(format!(
            "this game reads version {VERSION} of the format, not {}",
            progress.version
        )
        .into()),
    }
}

impl Store {
    /// Reads both files. Each that is bad gets a warning, and the defaults stand in for it.
    pub fn open(folder: PathBuf, warn: impl Fn(String)) -> Self {
        let settings = Settings::load(&folder.join("settings.toml"));
        let settings = settings
            .map_err(|cause| warn(format!("{cause}. Playing with the default settings.")))
            .unwrap_or_default();
        let path = folder.join("progress.toml");
        let progress = read_progress(&path)
            .map_err(|cause| warn(format!("{}: {cause}. Starting afresh.", path.display())))
            .unwrap_or_default();
        Self { folder, settings, saved_progress: progress.clone(), progress }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Writes only the values that have changed, so the player's own comments and layout stay.
    pub fn save_settings(&mut self, settings: &Settings) -> Result<(), Box<dyn Error>> {
        if *settings == self.settings {
            return Ok(());
        }
        let path = self.folder.join("settings.toml");
        if Settings::load(&path).is_err() {
            set_aside(&path)?;
        }
        let text =
            if path.exists() { std::fs::read_to_string(&path)? } else { "version = 1\n".into() };
        let mut file: DocumentMut = text.parse()?;
        let [old, new] = [&self.settings, settings]
            .map(|settings| toml::to_string(settings).unwrap_or_default().parse::<DocumentMut>());
        let (old, new) = (old?, new?);
        for (name, table) in new.iter().filter_map(|(name, item)| Some((name, item.as_table()?))) {
            for (key, item) in
                table.iter().filter(|(key, item)| old[name][key].to_string() != item.to_string())
            {
                let slot = &mut file.entry(name).or_insert_with(toml_edit::table)[key];
                let comment = slot.as_value().map(|value| value.decor().clone());
                *slot = item.clone();
                slot.as_value_mut()
                    .zip(comment)
                    .into_iter()
                    .for_each(|(value, comment)| *value.decor_mut() = comment);
            }
        }
        replace(&path, &file.to_string())?;
        self.settings = settings.clone();
        Ok(())
    }

    /// Another game may be running, so only what this one has changed is laid over the file.
    pub fn save_progress(&mut self) -> Result<(), Box<dyn Error>> {
        if self.progress == self.saved_progress {
            return Ok(());
        }
        let path = self.folder.join("progress.toml");
        std::fs::create_dir_all(&self.folder)?;
        let mut lock =
            fd_lock::RwLock::new(std::fs::File::create(self.folder.join("progress.lock"))?);
        let _held = lock.write()?;
        let mut merged = match read_progress(&path) {
            Ok(progress) if path.exists() => progress,
            Ok(_) => self.saved_progress.clone(),
            Err(_) => set_aside(&path).map(|()| self.saved_progress.clone())?,
        };
        for (key, ours) in &self.progress.levels {
            if self.saved_progress.levels.get(key) != Some(ours) {
                let theirs = merged.levels.entry(key.clone()).or_default();
                let best_seconds = ours.best_seconds.into_iter().chain(theirs.best_seconds).min();
                *theirs = LevelProgress { best_seconds, ..ours.clone() };
            }
        }
        let merged = Progress { version: VERSION, last: self.progress.last.clone(), ..merged };
        replace(&path, &toml::to_string(&merged)?)?;
        self.saved_progress = self.progress.clone();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &Path) -> (Store, Settings) {
        let store = Store::open(folder.into(), |_| {});
        let mut settings = store.settings().clone();
        (settings.pad.dead_zone, settings.game.volume) = (0.3, 0.7);
        (store, settings)
    }

    #[test]
    fn a_change_keeps_the_players_comments_and_writes_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        std::fs::write(&path, "\u{feff}# Mine\r\n[pad]\r\ndead_zone = 0.2 # worn stick\r\n")
            .unwrap();
        let (mut store, settings) = open(folder.path());
        store.save_settings(&settings).unwrap();
        assert_eq!(
            std::fs::read_to_string(&path).unwrap(),
            "# Mine\n[pad]\ndead_zone = 0.3 # worn stick\n\n[game]\nvolume = 0.7\n"
        );
        assert_eq!(Settings::load(&path).unwrap(), settings);
    }

    #[test]
    fn a_file_that_cannot_be_read_is_kept_beside_the_new_one() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["settings", "progress"] {
            std::fs::write(folder.path().join(format!("{name}.toml")), "version = 7").unwrap();
        }
        let (mut store, settings) = open(folder.path());
        store.progress.last = Some("a \"b\"\n[c]".into());
        store.save_settings(&settings).and_then(|()| store.save_progress()).unwrap();
        for name in ["settings", "progress"] {
            assert_eq!(
                std::fs::read(folder.path().join(format!("{name}.unread1.toml"))).unwrap(),
                b"version = 7"
            );
        }
        assert_eq!(open(folder.path()).0.progress, Progress { version: 1, ..store.progress });
    }

    #[test]
    fn two_running_games_keep_each_others_progress_and_the_better_time() {
        let folder = tempfile::tempdir().unwrap();
        let mut games = [0, 1].map(|_| open(folder.path()).0);
        for (game, level, best) in
            [(0, "yard", 100), (1, "mine", 7), (0, "other", 8), (1, "yard", 200)]
        {
            games[game].progress.levels.entry(level.into()).or_default().best_seconds = Some(best);
            games[game].save_progress().unwrap();
        }
        let levels = open(folder.path()).0.progress.levels;
        assert_eq!(
            ["yard", "mine", "other"].map(|key| levels[key].best_seconds),
            [100, 7, 8].map(Some)
        );
    }

    #[test]
    fn the_first_format_of_progress_opens_whole() {
        let progress = read_progress(
            concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/format_1/progress.toml")
                .as_ref(),
        )
        .unwrap();
        let yard = &progress.levels["yard"];
        assert_eq!(
            (progress.last.as_deref(), yard.seconds, yard.best_seconds),
            (Some("yard"), 95, Some(412))
        );
        assert_eq!(
            (yard.resume.checkpoint.as_deref(), yard.resume.done.len()),
            (Some("Hoist yard"), 2)
        );
    }
}
