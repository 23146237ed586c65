//! Signals, and the wires that carry them. A wire is known by its source, its output and its input.

use crate::{prelude::*, step::Step};
use fyrox::script::ScriptMessageSender;

/// A script message with a source's new value. A source sends one at the start, and on each change.
#[derive(Clone, Debug, ScriptMessagePayload)]
pub struct Signal {
    /// The node that sent it.
    pub source: Handle<Node>,
    /// The input that it is for. Empty means the target's first.
    pub input: String,
    /// Usually from 0 to 1. A switch is on above 0.5.
    pub value: f32,
    /// Which of the source's outlets it is from. [`BARE`] if from none.
    pub(crate) output: u32,
    pub(crate) is_relayed: bool,
}

/// The output of a signal that was sent with [`Wire::send`]. Nothing will send it again.
pub(crate) const BARE: u32 = 0;

impl Signal {
    /// Passes it on to the children of the script's node. Those with no such input ignore it.
    pub fn relay(&self, step: &Step) {
        for &child in step.graph[step.node].children() {
            step.sender.send_to_target(child, Self { is_relayed: true, ..self.clone() });
        }
    }

    pub(crate) fn is_on_wire_of(&self, other: &Self) -> bool {
        (self.source, self.output, &self.input) == (other.source, other.output, &other.input)
    }
}

/// Announces a wire before any value comes down it, so that its target counts it from the start.
#[derive(Debug, ScriptMessagePayload)]
pub(crate) struct Connect {
    pub source: Handle<Node>,
    pub output: u32,
    pub input: String,
}

/// Says that a source has been deleted.
#[derive(Debug, ScriptMessagePayload)]
pub(crate) struct Disconnect(pub Handle<Node>);

/// Where a signal goes.
#[derive(Clone, Debug, Default, PartialEq, Visit, Reflect, TypeUuidProvider)]
#[type_uuid(id = "62a980b4-f71d-4cbb-9c33-c778f73a1234")]
#[visit(optional)]
pub struct Wire {
    /// The node whose script gets the signal: the root of a door, a lamp or a gate, for example.
    pub target: Handle<Node>,
    /// Leave it empty for the target's main input. Some targets have others, such as a lever's
    /// "lock" and a latch's "reset".
    pub input: String,
}

/// The one of `inputs` that a wire's `name` means. The error is a cause and the start of a remedy.
pub(crate) fn find_input(inputs: &[&'static str], name: &str) -> Result<&'static str, String> {
    let is_meant = |input: &&str| name.trim().is_empty() || input.eq_ignore_ascii_case(name.trim());
    inputs.iter().copied().find(is_meant).ok_or_else(|| match inputs {
        [] => "takes no signals. Choose another target".into(),
        _ => format!("has no input '{name}'. Use one of: {}", inputs.join(", ")),
    })
}

impl Wire {
    pub(crate) fn scripted_target<'a>(&self, graph: &'a Graph) -> Result<&'a Node, String> {
        let fault = match graph.try_get_node(self.target) {
            Ok(target) if target.script_count() > 0 => return Ok(target),
            Ok(target) => format!("goes to '{}', which has no script", target.name()),
            Err(_) => "has no target, or its target was deleted".into(),
        };
        Err(format!("{fault}. Point it at a node that takes signals, or remove it."))
    }

    /// Sends `value` down this wire, from the node `source`.
    pub fn send(&self, sender: &ScriptMessageSender, source: Handle<Node>, value: f32) {
        sender.send_to_target(self.target, self.signal(source, BARE, value));
    }

    pub(crate) fn signal(&self, source: Handle<Node>, output: u32, value: f32) -> Signal {
        Signal { source, input: self.input.clone(), value, output, is_relayed: false }
    }
}
