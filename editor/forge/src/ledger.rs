//! Writes files into `data`, and knows which of them have been edited since.

use crate::Result;
use fyrox::{core::uuid::Uuid, fxhash::hash64};
use std::{collections::BTreeMap, fs, path::Path};

const LEDGER: &str = "editor/forge/written.json";

/// A UUID that depends on `name` alone, so that every run writes the same files.
pub fn uuid_for(name: &str) -> Uuid {
    Uuid::from_u64_pair(hash64(&("high", name)), hash64(&(name, "low")))
}

/// The hash of each file as it was last written.
pub struct Ledger(BTreeMap<String, u64>);

impl Ledger {
    pub fn open() -> Result<Self> {
        let text = fs::read_to_string(LEDGER)
            .map_err(|cause| format!("{LEDGER}: {cause}. Run this from the project's root."))?;
        Ok(Self(serde_json::from_str(&text)?))
    }

    pub fn write(&mut self, path: &str, bytes: &[u8]) -> Result {
        // A checkout on Windows may have changed the line endings of a text file. That is no edit.
        let as_written = |old: Vec<u8>| match str::from_utf8(&old) {
            Ok(text) if old != bytes => text.replace("\r\n", "\n").into_bytes(),
            _ => old,
        };
        match fs::read(path).map(as_written) {
            Ok(old) if old == bytes => {}
            Ok(old) if self.0.get(path) != Some(&hash64(&old)) => {
                eprintln!(
                    "{path} has been edited, and is left as it is. Delete it to have it written again."
                );
                return Ok(());
            }
            _ => fs::write(path, bytes)?,
        }
        self.0.insert(path.into(), hash64(bytes));
        fs::write(LEDGER, serde_json::to_string_pretty(&self.0)? + "\n")?;
        identify(path)
    }
}

/// Gives an asset its `.meta` file, unless it has one.
pub fn identify(path: &str) -> Result {
    let meta = format!("{path}.meta");
    if !Path::new(&meta).exists() {
        fs::write(meta, format!("(\n    resource_id: \"{}\",\n)", uuid_for(path)))?;
    }
    Ok(())
}
