//! Writes the player's files, each whole or not at all.

use std::{
    io::{self, Write},
    path::Path,
};

pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Moves a file that could not be read out of the way of a new one.
pub(crate) fn set_aside(path: &Path) -> io::Result<()> {
    let kind = path.extension().unwrap_or_default().display();
    let mut names = (1..).map(|number| path.with_extension(format!("unread{number}.{kind}")));
    std::fs::rename(path, names.find(|name| !name.exists()).unwrap_or_default())
}
