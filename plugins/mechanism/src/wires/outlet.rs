//! The sending end of wires.

use super::signal::{BARE, Connect, Signal, Wire};
use crate::{prelude::*, schedule::board::SharedBoard, step::Step};
use fyrox::script::ScriptMessageSender;

/// One output of a source. It sends only changes, and skips a broken wire with one warning.
#[derive(Clone, Debug, Default)]
pub struct Outlet {
    /// Tells its wires from those of the node's other outlets.
    output: Option<u32>,
    last: Option<f32>,
    broken: Vec<usize>,
}

/// The board, if `target` is disabled and so needs its messages kept there.
fn mailbox(graph: &Graph, target: Handle<Node>) -> Option<&SharedBoard> {
    graph.try_get_node(target).ok().filter(|target| !target.is_globally_enabled())?;
    SharedBoard::of(graph)
}

fn deliver(graph: &Graph, sender: &ScriptMessageSender, target: Handle<Node>, signal: Signal) {
    match mailbox(graph, target) {
        Some(board) => board.lock().keep_signal(target, signal),
        None => sender.send_to_target(target, signal),
    }
}

impl Outlet {
    /// An outlet whose targets know to expect it. Make it when the script starts.
    pub fn connect(step: &Step, wires: &[Wire]) -> Self {
        let Some(board) = SharedBoard::of(step.graph) else { return Self::default() };
        let (mut board, source) = (board.lock(), step.node);
        let output = board.next_output();
        for wire in wires {
            board.add_link((source, wire.target));
            let connect = Connect { source, output, input: wire.input.clone() };
            match mailbox(step.graph, wire.target) {
                Some(_) => board.keep_connect(wire.target, connect),
                None => step.sender.send_to_target(wire.target, connect),
            }
        }
        Self { output: Some(output), ..Self::default() }
    }

    /// Sends `value` down every wire, if it is new. A disabled target gets it once it is enabled.
    pub fn send(&mut self, step: &Step, wires: &[Wire], value: impl Into<f32>) {
        let value = value.into();
        if !value.is_finite() || self.last.replace(value) == Some(value) {
            return;
        }
        let output =
            *self.output.get_or_insert_with(|| Self::connect(step, wires).output.unwrap_or(BARE));
        for (index, wire) in wires.iter().enumerate() {
            match wire.scripted_target(step.graph) {
                Ok(_) => {
                    let signal = wire.signal(step.node, output, value);
                    deliver(step.graph, step.sender, wire.target, signal);
                }
                Err(_) if self.broken.contains(&index) => {}
                Err(fault) => {
                    self.broken.push(index);
                    step.warn("Wire from", &format!("wire {index} {fault}"));
                }
            }
        }
    }
}

impl Wire {
    /// As [`send`](Self::send), but a target that is disabled gets the value once it is enabled.
    pub fn post(
        &self,
        graph: &Graph,
        sender: &ScriptMessageSender,
        source: Handle<Node>,
        value: f32,
    ) {
        deliver(graph, sender, self.target, self.signal(source, BARE, value));
    }
}
