//! The folder that the engine sees.

use fulcrum_models::{Identities, MOST_FILE_BYTES, Twins, read_id};
use fyrox::{
    asset::{
        io::{FsResourceIo, ResourceIo, ResourceIoFuture},
        manager::ResourceManager,
    },
    core::{append_extension, io::FileError, log::Log, task::TaskPool, uuid::Uuid},
    engine::{Engine, EngineInitParams, GraphicsContext, executor::Executor},
    walkdir::WalkDir,
};
use include_dir::{Dir, DirEntry};
use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsStr,
    future::ready,
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

const ROOT: &str = "data";
/// Files of the real disk appear below this, at their absolute paths.
const DISK: &str = "data/@disk";
/// How much of a folder is listed.
const MOST_ENTRIES: usize = 50_000;
const DEEPEST: usize = 8;

/// The built-in data, with any number of a designer's folders laid over it.
#[derive(Clone, Debug)]
pub struct Assets {
    built_in: &'static Dir<'static>,
    /// The path that the engine knows each asset by, keyed by the UUID in its `.meta` file.
    /// Scenes refer to assets by UUID alone, so a designer's copy replaces the built-in one.
    known: BTreeMap<Uuid, PathBuf>,
    /// The UUID of each asset on the disk. A copy's is not the one in its `.meta` file.
    ids: HashMap<PathBuf, Uuid>,
    /// The folders on the disk that may be read.
    projects: Vec<PathBuf>,
    twins: Vec<Twins>,
}

impl Assets {
    /// Only the built-in data, whose files appear below `data/`.
    pub fn new(built_in: &'static Dir<'static>) -> Self {
        let (known, ids, projects, twins) = Default::default();
        let (mut assets, mut folders) =
            (Self { built_in, known, ids, projects, twins }, vec![built_in]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let asset = Path::new(ROOT).join(file.path());
                assets.known.extend(assets.id_of(&asset).map(|id| (id, asset)));
            }
        }
        assets
    }

    /// The built-in files in a folder such as `data/prefabs`, without their extensions.
    pub fn built_in_names(&self, folder: &str, extension: &str) -> Vec<String> {
        let files = self
            .built_in_entry(folder.as_ref())
            .and_then(DirEntry::as_dir)
            .into_iter()
            .flat_map(Dir::files);
        let files = files
            .map(|file| file.path())
            .filter(|path| path.extension() == Some(extension.as_ref()));
        files.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect()
    }

    /// Finds a file: relative to `base` on the disk, or else in the built-in data. Returns the
    /// path that the engine knows it by. The assets of its project come with it: those in the
    /// `data` folder that it is in, or else in its own folder.
    pub fn find(&mut self, base: &Path, path: &Path) -> Option<PathBuf> {
        let Some(file) = base.join(path).canonicalize().ok().filter(|file| file.is_file()) else {
            let path = self.canonicalize_path(path).ok()?;
            let id = self
                .built_in_entry(&path)
                .and_then(DirEntry::as_file)
                .map(|_| self.id_of(&path))?;
            return Some(id.and_then(|id| self.known.get(&id).cloned()).unwrap_or(path));
        };
        let project =
            file.ancestors().skip(1).find(|folder| folder.ends_with(ROOT)).or(file.parent())?;
        if !self.projects.iter().any(|known| known == project) {
            self.add_project(project);
        }
        let known_as = on_disk(&file);
        let id = self.id_of(&known_as).unwrap_or_else(Uuid::new_v4);
        self.ids.insert(known_as.clone(), id);
        self.known.insert(id, known_as.clone());
        Some(known_as)
    }

    /// The assets, in the folders found so far, whose `.meta` files have the same UUID.
    pub fn twins(&self) -> &[Twins] {
        &self.twins
    }

    /// Brings the fonts in each project's `fonts` folder into use. Returns a line for each that cannot be.
    pub fn use_fonts(&self) -> Vec<String> {
        fulcrum_lettering::use_fonts(self.projects.iter().map(|project| project.join("fonts")))
    }

    /// Gives an executor this folder in place of the working directory. Do it before adding plugins.
    /// Its fonts come into use.
    pub fn install(self, executor: &mut Executor) {
        let GraphicsContext::Uninitialized(params) = &executor.graphics_context else { return };
        let task_pool = Arc::new(TaskPool::new());
        self.use_fonts().into_iter().for_each(Log::warn);
        let params = EngineInitParams {
            graphics_context_params: params.clone(),
            serialization_context: executor.serialization_context.clone(),
            widget_constructors: executor.widget_constructors.clone(),
            dyn_type_constructors: executor.dyn_type_constructors.clone(),
            resource_manager: ResourceManager::new(Arc::new(self), task_pool.clone()),
            task_pool,
        };
        if let Ok(engine) = Engine::new(params) {
            **executor = engine;
        }
        executor.set_resource_hot_reloading_enabled(false);
    }

    fn add_project(&mut self, folder: &Path) {
        let identities = Identities::scan(folder);
        for (id, file) in identities.assets() {
            self.ids.insert(on_disk(&file), id);
            self.known.insert(id, on_disk(&file));
        }
        identities.twins().iter().for_each(|twins| Log::warn(twins.to_string()));
        self.twins.extend_from_slice(identities.twins());
        self.projects.push(folder.into());
    }

    fn id_of(&self, asset: &Path) -> Option<Uuid> {
        let stated = || read_id(&self.read(&append_extension(asset, "meta")).ok()?);
        self.ids.get(asset).copied().or_else(stated)
    }

    /// Where a path is on the disk, if it is there and may be read. An asset may be a link to anywhere.
    fn permitted(&self, path: &Path) -> io::Result<PathBuf> {
        let file = real_path(path).ok_or(io::ErrorKind::NotFound)?.canonicalize()?;
        if self.ids.contains_key(path) || self.projects.iter().any(|it| file.starts_with(it)) {
            return Ok(file);
        }
        Err(io::Error::other("it is outside the level's data folder. Move it in there"))
    }

    fn built_in_entry(&self, path: &Path) -> Option<&'static DirEntry<'static>> {
        self.built_in.get_entry(path.strip_prefix(ROOT).ok()?)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        if let Some(file) = self.built_in_entry(path).and_then(DirEntry::as_file) {
            return Ok(file.contents().to_vec());
        }
        let file = self.permitted(path)?;
        match file.metadata()? {
            // Reading a pipe would never end.
            found if !found.is_file() => Err(io::Error::from(io::ErrorKind::NotFound).into()),
            found if found.len() > MOST_FILE_BYTES => Err(FileError::Custom(format!(
                "it has {} bytes, and the limit is {MOST_FILE_BYTES}. Split it into several files",
                found.len()
            ))),
            _ => Ok(std::fs::read(file)?),
        }
    }
}

/// The engine's path for an absolute one. A Windows drive becomes the first folder.
fn on_disk(file: &Path) -> PathBuf {
    let names = file.components().filter_map(|part| match part {
        Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().replace('\\', "|")),
        Component::Normal(name) => Some(name.to_string_lossy().into_owned()),
        _ => None,
    });
    std::iter::once(DISK.to_owned()).chain(names).collect::<Vec<_>>().join("/").into()
}

fn real_path(path: &Path) -> Option<PathBuf> {
    let rest = path.strip_prefix(DISK).ok()?;
    Some(if cfg!(windows) {
        rest.to_string_lossy().replace(['|', '/'], "\\").into()
    } else {
        Path::new("/").join(rest)
    })
}

fn done<'a, T: Send + 'a>(value: T) -> ResourceIoFuture<'a, T> {
    Box::pin(ready(value))
}

fn read_only<T>() -> Result<T, FileError> {
    Err(io::Error::from(io::ErrorKind::ReadOnlyFilesystem).into())
}

impl ResourceIo for Assets {
    /// The engine loads no registry from a folder that says it cannot be written to. What it writes
    /// is that registry and new `.meta` files, and those are dropped.
    fn can_write(&self) -> bool {
        true
    }

    fn can_read_directories(&self) -> bool {
        true
    }

    fn load_file<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, Result<Vec<u8>, FileError>> {
        if path.extension() != Some("meta".as_ref()) {
            return done(self.read(path));
        }
        let id = self.id_of(&path.with_extension("")).unwrap_or_else(Uuid::new_v4);
        done(Ok(format!("(resource_id: \"{id}\")").into_bytes()))
    }

    fn write_file<'a>(
        &'a self,
        _: &'a Path,
        _: Vec<u8>,
    ) -> ResourceIoFuture<'a, Result<(), FileError>> {
        done(Ok(()))
    }

    fn write_file_sync(&self, _: &Path, _: &[u8]) -> Result<(), FileError> {
        Ok(())
    }

    fn create_dir_all_sync(&self, _: &Path) -> Result<(), FileError> {
        Ok(())
    }

    fn move_file<'a>(
        &'a self,
        _: &'a Path,
        _: &'a Path,
    ) -> ResourceIoFuture<'a, Result<(), FileError>> {
        done(read_only())
    }

    fn delete_file<'a>(&'a self, _: &'a Path) -> ResourceIoFuture<'a, Result<(), FileError>> {
        done(read_only())
    }

    fn delete_file_sync(&self, _: &Path) -> Result<(), FileError> {
        read_only()
    }

    fn copy_file<'a>(
        &'a self,
        _: &'a Path,
        _: &'a Path,
    ) -> ResourceIoFuture<'a, Result<(), FileError>> {
        done(read_only())
    }

    /// It never fails, since the engine would panic.
    fn canonicalize_path<'a>(&'a self, path: &'a Path) -> Result<PathBuf, FileError> {
        let mut names = Vec::new();
        for part in path.components() {
            match part {
                Component::Normal(name) => names.push(name.to_string_lossy()),
                Component::ParentDir => drop(names.pop()),
                _ => {}
            }
        }
        Ok(names.join("/").into())
    }

    /// The root lists every known asset at once, which is all that the engine's scan needs.
    fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> ResourceIoFuture<'a, Result<Box<dyn Iterator<Item = PathBuf> + Send>, FileError>> {
        let files: Vec<_> =
            self.known.values().filter(|_| path == Path::new(ROOT)).cloned().collect();
        done(Ok(Box::new(files.into_iter()) as Box<dyn Iterator<Item = PathBuf> + Send>))
    }

    /// An FBX file's textures are looked for with this.
    fn walk_directory<'a>(
        &'a self,
        path: &'a Path,
        depth: usize,
    ) -> ResourceIoFuture<'a, Result<Box<dyn Iterator<Item = PathBuf> + Send>, FileError>> {
        let entries = real_path(path)
            .into_iter()
            .flat_map(move |folder| WalkDir::new(folder).max_depth(depth.min(DEEPEST)));
        done(Ok(Box::new(entries.take(MOST_ENTRIES).flatten().map(|entry| on_disk(entry.path())))
            as Box<dyn Iterator<Item = PathBuf> + Send>))
    }

    fn is_valid_file_name(&self, name: &OsStr) -> bool {
        FsResourceIo.is_valid_file_name(name)
    }

    fn exists<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        done(self.exists_sync(path))
    }

    fn exists_sync(&self, path: &Path) -> bool {
        self.built_in_entry(path).is_some() || self.permitted(path).is_ok()
    }

    fn is_file<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        done(self.exists_sync(path) && real_path(path).is_none_or(|file| file.is_file()))
    }

    fn is_dir<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        done(real_path(path).is_some_and(|folder| folder.is_dir()))
    }
}
