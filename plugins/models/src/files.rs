//! Reads a model's own file, and the files that it names. None may be outside the data folder.

use crate::fault::{Fault, Limit, Result, quote};
use fyrox::{asset::io::ResourceIo, core::io::FileError};
use pollster::block_on;
use std::{
    io::ErrorKind,
    path::{Component, Path, PathBuf},
};

pub(crate) struct Files<'a> {
    pub io: &'a dyn ResourceIo,
    pub model: &'a Path,
    /// The folder that the engine's assets are in.
    pub data_folder: &'a Path,
}

fn outside(name: &str) -> Fault {
    Fault(format!(
        "'{}' is outside the level's data folder, and is not read. Move it beside the model, and export that again.",
        quote(name)
    ))
}

impl Files<'_> {
    pub fn file_name(&self) -> String {
        self.model.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn read_model(&self) -> Result<Vec<u8>> {
        let bytes = self.read(self.model, &self.file_name())?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Fault("it is only a Git LFS pointer. Run 'git lfs pull'.".into()));
        }
        Ok(bytes)
    }

    /// Reads the first of `names` that there is, relative to the model. A fault is about the first.
    pub fn read_beside(&self, names: &[String]) -> Result<Vec<u8>> {
        let is_there = |name: &&String| self.resolve(name).is_ok_and(|at| self.io.exists_sync(&at));
        let name = names.iter().find(is_there).or(names.first()).map_or("", String::as_str);
        self.read(&self.resolve(name)?, name)
    }

    /// The first file of this name in the model's data folder, relative to the model.
    pub fn search(&self, name: &str) -> Option<String> {
        let folders = || self.model.ancestors().skip(1).enumerate();
        let data = folders().find(|(_, folder)| folder.ends_with(self.data_folder));
        folders().take(1).chain(data).find_map(|(levels, folder)| {
            let files = block_on(self.io.walk_directory(folder, usize::MAX)).ok()?;
            let found = files.filter(|file| file.ends_with(name)).min()?;
            Some("../".repeat(levels) + found.strip_prefix(folder).ok()?.to_str()?)
        })
    }

    fn resolve(&self, name: &str) -> Result<PathBuf> {
        let mut path = self.model.parent().unwrap_or(self.model).to_owned();
        let is_in_data = path.starts_with(self.data_folder);
        let fence = if is_in_data { self.data_folder.to_owned() } else { path.clone() };
        for part in Path::new(&name.replace('\\', "/")).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if path != fence => drop(path.pop()),
                // A colon is a drive's or a scheme's.
                Component::Normal(part) if !part.as_encoded_bytes().contains(&b':') => {
                    path.push(part)
                }
                _ => return Err(outside(name)),
            }
        }
        // A link may lead out of the data folder, but not out of the model's real folder too.
        let homes = [&*fence, self.model.parent().unwrap_or(&fence)].map(Path::canonicalize);
        match path.canonicalize() {
            Ok(real) if !homes.iter().flatten().any(|home| real.starts_with(home)) => {
                Err(outside(name))
            }
            _ => Ok(path),
        }
    }

    fn read(&self, path: &Path, name: &str) -> Result<Vec<u8>> {
        Limit::BYTES.check(path.metadata().map_or(0, |file| file.len()))?;
        let bytes = match self.io.exists_sync(path) && !block_on(self.io.is_file(path)) {
            // Reading a pipe would never end.
            true => Err(FileError::Io(ErrorKind::NotFound.into())),
            false => block_on(self.io.load_file(path)),
        };
        let name = quote(name);
        bytes.map_err(|cause| match cause {
            FileError::Io(cause) if cause.kind() == ErrorKind::NotFound => {
                Fault(format!("'{name}' is missing. Put it back, or export the model again."))
            }
            FileError::Io(cause) => Fault(format!("'{name}' cannot be read: {cause}.")),
            FileError::Custom(cause) => Fault(format!("'{name}' cannot be read: {cause}.")),
        })
    }
}
