//! A playtest's `[[change]]`: something that is done to the level at a set time.

use crate::{
    assign::assign,
    file::{Change, Fault, at},
    names::Names,
    spawn,
};
use fulcrum_protocol::{Wire, prelude::*, require};
use fyrox::{engine::SerializationContext, script::ScriptMessageSender};
use toml::Spanned;

/// A change that could have no effect would let a test pass that tried nothing.
pub(crate) fn check(entry: &Spanned<Change>, graph: &Graph, names: &Names) -> Result<(), Fault> {
    let change = entry.get_ref();
    let motions = [change.position, change.rotation, change.velocity, change.spin];
    let does_more = change.delete || !change.set.is_empty() || motions.iter().any(Option::is_some);
    let outcome = match &change.node {
        _ if change.reload => require(
            change.node.is_none()
                && !does_more
                && change.signal.is_none()
                && change.input.is_empty(),
            "reload is of the whole level. Give it a change of its own, with only a time.",
        ),
        None => Err("it has no node. Name one, or write reload = true.".into()),
        Some(name) => {
            let target = names.find(graph, name.get_ref()).map_err(|problem| at(name, problem))?;
            match change.signal {
                Some(_) => (Wire { target, input: change.input.clone() }.check(graph))
                    .map_err(|problem| format!("its signal {problem}")),
                None => require(change.input.is_empty(), "it names an input, but has no signal. Add signal = 1.")
                    .and(require(
                        does_more,
                        "it changes nothing. Give it a signal, position, rotation, velocity, spin or set, or delete = true.",
                    )),
            }
        }
    };
    outcome.map_err(|problem| at(entry, problem))
}

/// What a change is made with.
pub(crate) struct Means<'a> {
    pub names: &'a Names,
    pub scripts: &'a SerializationContext,
    /// With the node that its signals come from.
    pub sender: Option<(&'a ScriptMessageSender, Handle<Node>)>,
}

fn node_of(change: &Change, graph: &Graph, names: &Names) -> Option<Handle<Node>> {
    let node = names.find(graph, change.node.as_ref()?.get_ref()).ok();
    node.filter(|&node| graph.is_valid_handle(node))
}

/// Applies only its settings. A level that is built afresh needs those again.
pub(crate) fn set(change: &Change, graph: &mut Graph, means: &Means) -> Result<(), Fault> {
    let root = node_of(change, graph, means.names).filter(|_| !change.set.is_empty());
    let nodes: Vec<_> =
        root.into_iter().flat_map(|root| graph.traverse_handle_iter(root)).collect();
    assign(graph, means.names, means.scripts, &nodes, &change.set)
}

pub(crate) fn make(entry: &Spanned<Change>, graph: &mut Graph, means: &Means) -> Result<(), Fault> {
    let change = entry.get_ref();
    let node = node_of(change, graph, means.names)
        .ok_or_else(|| at(entry, "its node has been deleted by then. Make it earlier."))?;
    spawn::place(graph, node, change.position, change.rotation, change.velocity, change.spin)
        .map_err(|problem| at(entry, problem))?;
    set(change, graph, means)?;
    if let Some((value, (sender, source))) = change.signal.zip(means.sender) {
        Wire { target: node, input: change.input.clone() }.post(graph, sender, source, value.get());
    }
    if change.delete {
        graph.remove_node(node);
    }
    Ok(())
}
