//! What a scene's scripts and its conductor share: who is due, and what is wired to what.

use super::{
    arbiter::Arbiter,
    order::{Link, Order},
    stage::Stage,
};
use crate::{
    prelude::*,
    wires::signal::{Connect, Disconnect, Signal},
};
use fyrox::{
    core::parking_lot::{Mutex, MutexGuard},
    fxhash::FxHashMap,
    script::ScriptMessageSender,
};
use std::{collections::BTreeSet, sync::Arc};

/// The outputs of a mechanism are numbered as it connects them, within this many for each script.
const OUTPUTS_PER_SCRIPT: u32 = 1 << 12;

/// A script that is due.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Booking {
    pub node: Handle<Node>,
    /// The index of a mechanism on the node. None for a plain script.
    pub script: Option<usize>,
    pub stage: Stage,
}

/// What a disabled node has missed of one wire.
#[derive(Debug)]
enum Missed {
    Connect(Connect),
    Signal(Signal),
    Disconnect(Disconnect),
}

#[derive(Debug, Default)]
pub(crate) struct Board {
    /// Those that the conductor has yet to give a place in the order.
    pub bookings: Vec<Booking>,
    /// Whether a mechanism has had a message since the conductor last looked. More may follow from it.
    pub is_stirred: bool,
    pub order: Order,
    pub is_order_stale: bool,
    pub arbiter: Arbiter,
    links: BTreeSet<Link>,
    /// Each node that has a wire out, once.
    sources: Vec<Handle<Node>>,
    missed: FxHashMap<Handle<Node>, Vec<Missed>>,
    /// The number of the last output, while a mechanism is starting.
    starting: Option<u32>,
    other_outputs: u32,
}

impl Board {
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.links.iter().copied()
    }

    fn links_from(&self, source: Handle<Node>) -> impl Iterator<Item = Link> {
        self.links.range((source, Handle::NONE)..).copied().take_while(move |link| link.0 == source)
    }

    pub fn add_link(&mut self, (source, target): Link) {
        // A signal that names no source cannot lose it.
        if source.is_some() && target.is_some() {
            if self.links_from(source).next().is_none() {
                self.sources.push(source);
            }
            self.is_order_stale |= self.links.insert((source, target));
        }
    }

    /// Says which script is starting, or that none is, so that its outputs get the same numbers each time.
    pub fn set_starting(&mut self, script: Option<usize>) {
        self.starting = script.map(|index| index as u32 * OUTPUTS_PER_SCRIPT);
    }

    pub fn next_output(&mut self) -> u32 {
        let (last, base) = match &mut self.starting {
            Some(last) => (last, 0),
            None => (&mut self.other_outputs, 1 << 31),
        };
        *last = last.wrapping_add(1);
        base | *last
    }

    pub fn keep_connect(&mut self, target: Handle<Node>, connect: Connect) {
        self.missed.entry(target).or_default().push(Missed::Connect(connect));
    }

    /// Keeps the latest value on a wire for a target that is disabled.
    pub fn keep_signal(&mut self, target: Handle<Node>, signal: Signal) {
        let missed = self.missed.entry(target).or_default();
        missed.retain(|old| !matches!(old, Missed::Signal(old) if old.is_on_wire_of(&signal)));
        missed.push(Missed::Signal(signal));
    }

    /// Tells targets of deleted sources, and gives a node that is enabled again what it missed.
    pub fn catch_up(&mut self, graph: &Graph, sender: &ScriptMessageSender) {
        let deleted = self.sources.extract_if(.., |&mut source| !graph.is_valid_handle(source));
        for source in deleted.collect::<Vec<_>>() {
            for link in self.links_from(source).collect::<Vec<_>>() {
                self.is_order_stale |= self.links.remove(&link);
                self.missed.entry(link.1).or_default().push(Missed::Disconnect(Disconnect(source)));
            }
        }
        self.missed.retain(|&target, missed| {
            let Ok(node) = graph.try_get_node(target) else { return false };
            if !node.is_globally_enabled() {
                return true;
            }
            missed.drain(..).for_each(|message| match message {
                Missed::Connect(connect) => sender.send_to_target(target, connect),
                Missed::Signal(signal) => sender.send_to_target(target, signal),
                Missed::Disconnect(disconnect) => sender.send_to_target(target, disconnect),
            });
            false
        });
    }
}

/// A component of the conductor. A copy of a scene gets a new one.
#[derive(Debug, Default)]
pub(crate) struct SharedBoard(Arc<Mutex<Board>>);

impl Clone for SharedBoard {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SharedBoard {
    /// None until a mechanism has started in the scene.
    pub fn of(graph: &Graph) -> Option<&Self> {
        graph.try_get_node(graph.get_root()).ok()?.try_get_script_component()
    }

    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn lock(&self) -> MutexGuard<'_, Board> {
        self.0.lock()
    }
}
