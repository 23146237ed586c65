//! The levels that a player can choose from.

use fulcrum_assets::Assets;
use std::path::{Path, PathBuf};

/// The scene behind the title menu.
pub(crate) const BACKDROP: &str = "data/menus/title.rgs";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Level {
    /// What the engine knows it by.
    pub path: PathBuf,
    /// What progress is kept under: the name of a level that is built in, or else its full path.
    pub key: String,
    pub title: String,
}

impl Level {
    /// Finds a level's file, or one that is built in by its name.
    pub fn find(assets: &mut Assets, name: &Path) -> Result<Self, String> {
        let shipped = Path::new("data/levels").join(name).with_extension("rgs");
        let path = assets
            .find(Path::new(""), name)
            .or_else(|| assets.find(Path::new(""), &shipped).filter(|_| name.extension().is_none()))
            .ok_or_else(|| {
                let known = assets.built_in_names("data/levels", "rgs").join(", ");
                format!(
                    "there is no level '{}'. Give a .rgs file, or one of: {known}.",
                    name.display()
                )
            })?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let file = name.canonicalize().ok().filter(|file| file.is_file());
        let mut letters = stem.chars().map(|letter| if letter == '_' { ' ' } else { letter });
        let title =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        Ok(Self {
            path,
            title: match stem.as_str() {
                "yard" => "The Yard".into(),
                "pump_room" => "The Pump Room".into(),
                _ => title,
            },
            key: file.map_or(stem, |file| file.display().to_string()),
        })
    }

    /// Finds a level that the file `other` names: beside that, with or without its extension, or else built in.
    pub fn find_beside(assets: &mut Assets, other: &Path, name: &Path) -> Result<Self, String> {
        // It may have been typed on Windows.
        let name = PathBuf::from(name.to_string_lossy().replace('\\', "/"));
        let beside = other.with_file_name("").join(&name);
        let found = [fyrox::core::append_extension(&beside, "rgs"), beside]
            .into_iter()
            .find(|file| other.is_absolute() && file.is_file());
        match found {
            Some(file) => Self::find(assets, &file),
            None => Self::shipped(assets).into_iter().find(|level| name.with_extension("") == Path::new(&level.key)).ok_or_else(|| {
                format!("there is no level '{}' beside it. Give the name of a level's file in the same folder.", name.display())
            }),
        }
    }

    /// Those that are built in.
    pub fn shipped(assets: &mut Assets) -> Vec<Self> {
        let mut names = assets.built_in_names("data/levels", "rgs");
        // The Workshop is where to begin.
        names.sort_by_key(|name| name == "pump_room");
        names.iter().filter_map(|name| Self::find(assets, name.as_ref()).ok()).collect()
    }

    pub fn is_built_in(&self) -> bool {
        !Path::new(&self.key).is_absolute()
    }

    /// As a playtest names it.
    pub fn file(&self) -> PathBuf {
        if self.is_built_in() { format!("data/levels/{}.rgs", self.key) } else { self.key.clone() }
            .into()
    }
}
