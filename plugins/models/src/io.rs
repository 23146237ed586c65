//! The engine's file access, with what some files say changed on the way.

use fyrox::{
    asset::io::{ResourceIo, ResourceIoFuture},
    core::io::FileError,
};
use std::{
    ffi::OsStr,
    future::ready,
    path::{Path, PathBuf},
    sync::Arc,
};

type Outcome<'a, T = ()> = ResourceIoFuture<'a, Result<T, FileError>>;
type Listing = Box<dyn Iterator<Item = PathBuf> + Send>;

pub(crate) struct Overlay<F> {
    pub inner: Arc<dyn ResourceIo>,
    /// Gives a file's contents, or None to have it read as usual.
    pub read: F,
}

impl<F: Fn(&Path) -> Option<Vec<u8>> + Send + Sync + 'static> ResourceIo for Overlay<F> {
    fn load_file<'a>(&'a self, path: &'a Path) -> Outcome<'a, Vec<u8>> {
        match (self.read)(path) {
            Some(bytes) => Box::pin(ready(Ok(bytes))),
            None => self.inner.load_file(path),
        }
    }

    fn can_write(&self) -> bool {
        self.inner.can_write()
    }

    fn can_read_directories(&self) -> bool {
        self.inner.can_read_directories()
    }

    fn write_file<'a>(&'a self, path: &'a Path, data: Vec<u8>) -> Outcome<'a> {
        self.inner.write_file(path, data)
    }

    fn write_file_sync(&self, path: &Path, data: &[u8]) -> Result<(), FileError> {
        self.inner.write_file_sync(path, data)
    }

    fn create_dir_all_sync(&self, path: &Path) -> Result<(), FileError> {
        self.inner.create_dir_all_sync(path)
    }

    fn move_file<'a>(&'a self, from: &'a Path, to: &'a Path) -> Outcome<'a> {
        self.inner.move_file(from, to)
    }

    fn delete_file<'a>(&'a self, path: &'a Path) -> Outcome<'a> {
        self.inner.delete_file(path)
    }

    fn delete_file_sync(&self, path: &Path) -> Result<(), FileError> {
        self.inner.delete_file_sync(path)
    }

    fn copy_file<'a>(&'a self, from: &'a Path, to: &'a Path) -> Outcome<'a> {
        self.inner.copy_file(from, to)
    }

    fn canonicalize_path<'a>(&'a self, path: &'a Path) -> Result<PathBuf, FileError> {
        self.inner.canonicalize_path(path)
    }

    fn read_directory<'a>(&'a self, path: &'a Path) -> Outcome<'a, Listing> {
        self.inner.read_directory(path)
    }

    fn walk_directory<'a>(&'a self, path: &'a Path, depth: usize) -> Outcome<'a, Listing> {
        self.inner.walk_directory(path, depth)
    }

    fn file_reader<'a>(
        &'a self,
        path: &'a Path,
    ) -> Outcome<'a, Box<dyn fyrox::asset::io::FileReader>> {
        self.inner.file_reader(path)
    }

    fn is_valid_file_name(&self, name: &OsStr) -> bool {
        self.inner.is_valid_file_name(name)
    }

    fn exists<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        self.inner.exists(path)
    }

    fn exists_sync(&self, path: &Path) -> bool {
        self.inner.exists_sync(path)
    }

    fn is_file<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        self.inner.is_file(path)
    }

    fn is_dir<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        self.inner.is_dir(path)
    }
}
