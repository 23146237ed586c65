//! The signals that have reached a script.

use super::{Driver, prelude::*};
use fyrox::script::Script;

/// Whether a signal counts as a switch that is on.
pub fn is_on(value: f32) -> bool {
    value > 0.5
}

#[derive(Clone, Debug)]
struct Entry {
    source: Handle<Node>,
    input: &'static str,
    value: Option<f32>,
    is_new: bool,
    has_risen: bool,
}

/// What has come down one wire to a script that is running.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Received {
    /// The node that the wire is from.
    pub source: Handle<Node>,
    /// The input that it goes to.
    pub input: &'static str,
    /// None until the source has sent something.
    pub value: Option<f32>,
}

impl Received {
    /// One for each wire that ends at a mechanism. Any other script has none.
    pub fn all(script: &Script) -> impl Iterator<Item = Self> {
        let driver = script.query_component_ref::<Option<Box<Driver>>>().and_then(Option::as_ref);
        let entries = driver.into_iter().flat_map(|driver| &driver.inputs.0);
        entries.map(|&Entry { source, input, value, .. }| Self { source, input, value })
    }
}

/// The last value on each wire that ends at a script, by the name of the input.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Vec<Entry>);

impl Inputs {
    /// What has arrived at `input` since the script last ran. The highest wins, so that the order
    /// of the sources does not matter.
    pub fn changed(&self, input: &str) -> Option<f32> {
        self.entries(input)
            .filter(|entry| entry.is_new)
            .filter_map(|entry| entry.value)
            .reduce(f32::max)
    }

    /// Each source that has switched on at `input` since the script last ran. One that is on
    /// when the level starts has not.
    pub fn risen(&self, input: &str) -> impl Iterator<Item = Handle<Node>> {
        self.entries(input).filter(|entry| entry.has_risen).map(|entry| entry.source)
    }

    /// The present value of every wire into `input`. One that has sent nothing yet is at 0.
    pub fn values(&self, input: &str) -> impl Iterator<Item = f32> {
        self.entries(input).map(|entry| entry.value.unwrap_or(0.0))
    }

    /// Whether any wire into `input` is on. None if nothing is wired to it.
    pub fn any_on(&self, input: &str) -> Option<bool> {
        self.values(input).reduce(f32::max).map(is_on)
    }

    fn entries(&self, input: &str) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(move |entry| entry.input == input)
    }

    pub(crate) fn record(
        &mut self,
        source: Handle<Node>,
        input: &'static str,
        value: Option<f32>,
        is_start: bool,
    ) {
        let has_risen = value.is_some_and(is_on) && !is_start;
        let entry = Entry { source, input, value, is_new: value.is_some(), has_risen };
        match self.0.iter_mut().find(|old| old.source == source && old.input == input) {
            Some(old) if value.is_some() => {
                *old = Entry {
                    has_risen: old.has_risen || (has_risen && !old.value.is_some_and(is_on)),
                    ..entry
                }
            }
            Some(_) => {}
            None => self.0.push(entry),
        }
    }

    pub(crate) fn all_have_spoken(&self) -> bool {
        self.0.iter().all(|entry| entry.value.is_some())
    }

    pub(crate) fn mark_read(&mut self) {
        self.0.iter_mut().for_each(|entry| (entry.is_new, entry.has_risen) = (false, false));
    }
}
