//! The `unpack` command.

use include_dir::Dir;
use std::{io, path::Path};

/// Writes the built-in data below `folder`, and leaves every file that is there already. Returns
/// how many it wrote.
pub(crate) fn unpack(data: &Dir, folder: &Path) -> io::Result<usize> {
    std::fs::create_dir_all(folder.join(data.path()))?;
    let is_wanted = |file: &&include_dir::File| {
        file.path().parent() != Some("".as_ref()) && !folder.join(file.path()).exists()
    };
    let files = data
        .files()
        .filter(is_wanted)
        .map(|file| std::fs::write(folder.join(file.path()), file.contents()).map(|()| 1));
    files.chain(data.dirs().map(|inner| unpack(inner, folder))).sum()
}
