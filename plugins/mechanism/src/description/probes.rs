//! Probes: the quantities of a script that a playtest or `--trace` can read by name.

use crate::prelude::*;

/// What a probe reads.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Reading {
    /// True or false.
    Flag(bool),
    /// One number.
    Number(f32),
    /// A point or a direction.
    Vector([f32; 3]),
    /// Many of those. It can be watched, but not tested.
    List(Vec<[f32; 3]>),
}

impl From<bool> for Reading {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f32> for Reading {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<Vector3<f32>> for Reading {
    fn from(vector: Vector3<f32>) -> Self {
        Self::Vector(vector.into())
    }
}

/// A question to a script: the reading of one probe, or the names of them all.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Probes<'a> {
    /// The probe to read. With None, the names are listed instead.
    pub wanted: Option<&'a str>,
    /// The first reading that was offered for it.
    pub reading: Option<Reading>,
    /// Every name that was offered.
    pub names: Vec<&'static str>,
}

impl<'a> Probes<'a> {
    /// Asks for the probe with this name.
    pub fn named(name: &'a str) -> Self {
        Self { wanted: Some(name), ..Self::default() }
    }

    /// Offers a probe. `read` is called only if it is the one that is wanted.
    pub fn offer<R: Into<Reading>>(&mut self, name: &'static str, read: impl FnOnce() -> R) {
        match self.wanted {
            Some(wanted) if wanted == name => _ = self.reading.get_or_insert_with(|| read().into()),
            Some(_) => {}
            None => self.names.push(name),
        }
    }
}
