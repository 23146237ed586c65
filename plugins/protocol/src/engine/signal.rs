//! Signals, and the wires that carry them out of a source.

use super::{Outlined, Step, prelude::*};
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
    pub(crate) is_relayed: bool,
}

impl Signal {
    /// Passes it on to the children of the script's node. Those with no such input ignore it.
    pub fn relay(&self, step: &Step) {
        for &child in step.graph[step.node].children() {
            step.sender.send_to_target(child, Self { is_relayed: true, ..self.clone() });
        }
    }
}

/// Announces a wire before any value comes down it, so that a gate can wait for all its inputs.
#[derive(Debug, ScriptMessagePayload)]
pub(crate) struct Connect {
    pub source: Handle<Node>,
    pub input: String,
}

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
    /// Says why nothing will get what is sent down it, in words that follow "wire 2".
    pub fn check(&self, graph: &Graph) -> Result<(), String> {
        let target = self.scripted_target(graph)?;
        // A script that is not Fulcrum's may take anything.
        let refusals = target.scripts().map(|script| {
            let inputs = Outlined::of(script)?.inputs();
            find_input(inputs, &self.input).err()
        });
        match refusals.collect::<Option<Vec<_>>>().as_deref() {
            Some([problem, ..]) => Err(format!("goes to '{}', which {problem}.", target.name())),
            _ => Ok(()),
        }
    }

    fn scripted_target<'a>(&self, graph: &'a Graph) -> Result<&'a Node, String> {
        let fault = match graph.try_get_node(self.target) {
            Ok(target) if target.script_count() > 0 => return Ok(target),
            Ok(target) => format!("goes to '{}', which has no script", target.name()),
            Err(_) => "has no target, or its target was deleted".into(),
        };
        Err(format!("{fault}. Point it at a node that takes signals, or remove it."))
    }

    /// Sends `value` down this wire, from the node `source`.
    pub fn send(&self, sender: &ScriptMessageSender, source: Handle<Node>, value: f32) {
        sender.send_to_target(
            self.target,
            Signal { source, input: self.input.clone(), value, is_relayed: false },
        );
    }
}

/// One output of a source. It sends only changes, and skips a broken wire with one warning.
#[derive(Clone, Debug, Default)]
pub struct Outlet {
    last: Option<f32>,
    broken: Vec<usize>,
}

impl Outlet {
    /// An outlet whose targets know to expect it. Make it when the script starts.
    pub fn connect(step: &Step, wires: &[Wire]) -> Self {
        for wire in wires {
            step.sender.send_to_target(
                wire.target,
                Connect { source: step.node, input: wire.input.clone() },
            );
        }
        Self::default()
    }

    /// Sends `value` down every wire, if it is new.
    pub fn send(&mut self, step: &Step, wires: &[Wire], value: impl Into<f32>) {
        let value = value.into();
        if !value.is_finite() || self.last.replace(value) == Some(value) {
            return;
        }
        for (index, wire) in wires.iter().enumerate() {
            match wire.scripted_target(step.graph) {
                Ok(_) => wire.send(step.sender, step.node, value),
                Err(_) if self.broken.contains(&index) => {}
                Err(fault) => {
                    self.broken.push(index);
                    step.warn("Wire from", &format!("wire {index} {fault}"));
                }
            }
        }
    }
}
