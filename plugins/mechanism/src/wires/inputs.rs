//! The signals that have reached a script.

use super::signal::BARE;
use crate::{prelude::*, saving::state::State};
use fyrox::fxhash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Whether a signal counts as a switch that is on.
pub fn is_on(value: f32) -> bool {
    value > 0.5
}

/// A wire's source, its output and its input.
pub(crate) type WireId = (Handle<Node>, u32, &'static str);

#[derive(Clone, Debug)]
struct Entry {
    source: Handle<Node>,
    output: u32,
    input: &'static str,
    value: Option<f32>,
    is_new: bool,
    has_risen: bool,
    /// Its value is from a save, so the source's first signal may be no news.
    is_restored: bool,
    /// Whether its source connected to it. A signal that is passed on, as by the player, comes unannounced.
    is_announced: bool,
}

/// When a signal arrives, as far as that decides whether it has switched on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Moment {
    /// The script's first step, in which a wire's first value is how things begin.
    #[default]
    Start,
    /// A step in which the script was reset, and its sources may have been too.
    Reset,
    Play,
}

#[derive(Serialize, Deserialize)]
struct SavedWire {
    source: Handle<Node>,
    output: u32,
    input: String,
    value: f32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unannounced: bool,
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

/// The last value on each wire that ends at a script, by the name of the input.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    entries: Vec<Entry>,
    places: FxHashMap<WireId, usize>,
    /// The inputs that have lost a source since the script last ran.
    bereft: Vec<&'static str>,
}

impl Inputs {
    /// What has arrived at `input` since the script last ran. The highest wins, so that the order
    /// of the sources does not matter. When a source is deleted, it is the highest that is left, or 0.
    pub fn changed(&self, input: &str) -> Option<f32> {
        if self.bereft.contains(&input) {
            return Some(self.values(input).reduce(f32::max).unwrap_or(0.0));
        }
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
        self.entries.iter().filter(move |entry| entry.input == input)
    }

    pub(crate) fn received(&self) -> impl Iterator<Item = Received> {
        self.entries.iter().map(|&Entry { source, input, value, .. }| Received {
            source,
            input,
            value,
        })
    }

    pub(crate) fn has(&self, wire: &WireId) -> bool {
        self.places.contains_key(wire)
    }

    pub(crate) fn announce(&mut self, wire: WireId) {
        let place = self.connect(wire);
        self.entries[place].is_announced = true;
    }

    fn connect(&mut self, wire: WireId) -> usize {
        *self.places.entry(wire).or_insert_with(|| {
            let ((source, output, input), (is_new, has_risen, is_restored)) =
                (wire, Default::default());
            self.entries.push(Entry {
                source,
                output,
                input,
                value: None,
                is_new,
                has_risen,
                is_restored,
                is_announced: false,
            });
            self.entries.len() - 1
        })
    }

    pub(crate) fn record(&mut self, wire: WireId, value: f32, moment: Moment) {
        let place = self.connect(wire);
        let entry = &mut self.entries[place];
        let before = entry.value.replace(value);
        entry.is_new |= !(std::mem::take(&mut entry.is_restored) && before == Some(value));
        let was_off = before.map_or(moment == Moment::Play, |before| !is_on(before));
        entry.has_risen |= was_off && is_on(value) && moment != Moment::Reset;
    }

    pub(crate) fn disconnect(&mut self, source: Handle<Node>) {
        let gone = self.entries.extract_if(.., |entry| entry.source == source);
        self.bereft.extend(gone.map(|entry| entry.input));
        let wires = self.entries.iter().map(|entry| (entry.source, entry.output, entry.input));
        self.places = wires.zip(0..).collect();
    }

    pub(crate) fn mark_read(&mut self) {
        self.bereft.clear();
        self.entries.iter_mut().for_each(|entry| (entry.is_new, entry.has_risen) = (false, false));
    }

    /// Makes the wires' values news again, as they were when the level started.
    pub(crate) fn mark_unread(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.is_new |= entry.output != BARE);
    }

    /// A wire that the level no longer has is left out. `names` are the script's inputs.
    pub(crate) fn keep(&mut self, state: &mut State, names: &[&'static str]) {
        let saved = self.entries.iter().filter_map(
            |&Entry { source, output, input, value, is_announced, .. }| {
                Some(SavedWire {
                    source,
                    output,
                    input: input.into(),
                    value: value?,
                    unannounced: !is_announced,
                })
            },
        );
        let mut saved: Vec<_> = saved.collect();
        state.field("@inputs", &mut saved);
        for SavedWire { source, output, input, value, unannounced } in
            saved.into_iter().filter(|_| state.is_restoring())
        {
            let wire =
                names.iter().find(|name| **name == input).map(|&name| (source, output, name));
            if let Some(wire) = wire.filter(|wire| {
                output == BARE || (unannounced && source.is_some()) || self.has(wire)
            }) {
                let place = self.connect(wire);
                let entry = &mut self.entries[place];
                (entry.value, entry.is_new, entry.is_restored) =
                    (Some(value), false, output != BARE);
            }
        }
    }
}
