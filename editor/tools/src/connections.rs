//! The wires into and out of the selection.

use crate::{
    commands::{commit, set},
    level::{Level, outline},
};
use fulcrum_bodies::is_below;
use fulcrum_protocol::{Output, Wire, prelude::*};
use fyroxed_base::Editor;

#[derive(Clone, PartialEq)]
pub struct Connection {
    pub text: String,
    /// The node at its other end.
    pub other: Handle<Node>,
    source: Handle<Node>,
    output: String,
    wire: Wire,
}

/// Those of the selected mechanism, and those that cross into or out of what is below it. Inward ones first.
pub fn of_selection(level: &Level) -> Vec<Connection> {
    let graph = level.graph;
    let find = |subject: &Node| {
        let (own, mut found) = (subject.handle(), Vec::new());
        for node in level.nodes() {
            for Output { field, wires, .. } in node.scripts().flat_map(Output::all) {
                for wire in wires {
                    let [from_it, to_it] =
                        [node.handle(), wire.target].map(|end| is_below(graph, end, own));
                    if from_it != to_it || node.handle() == own || wire.target == own {
                        let is_inward = wire.target == own || !from_it;
                        found.push(describe(graph, node, &field, wire, is_inward));
                    }
                }
            }
        }
        found.sort_by(|a: &Connection, b| a.text.cmp(&b.text));
        found
    };
    // A click in the view picks a mesh, which is some way below its mechanism.
    let picked = level.selected(|_| true).filter(|it| it.handle() != level.root).map(find);
    let mechanism = || level.selected(|node| outline(node).is_some()).map(find);
    picked.filter(|found| !found.is_empty()).or_else(mechanism).unwrap_or_default()
}

fn describe(graph: &Graph, source: &Node, output: &str, wire: Wire, is_inward: bool) -> Connection {
    let port = |name: &str| if name.is_empty() { String::new() } else { format!(" ({name})") };
    let text = format!(
        "{}: {}{} to {}{}",
        if is_inward { "In" } else { "Out" },
        source.name(),
        port(output.trim_end_matches("targets").replace('_', " ").trim()),
        graph.try_get_node(wire.target).map_or("nothing", |target| target.name()),
        port(wire.input.trim()),
    );
    let other = if is_inward { source.handle() } else { wire.target };
    Connection { text, other, source: source.handle(), output: output.into(), wire }
}

impl Connection {
    pub fn remove(&self, editor: &Editor) {
        let source = Level::of(editor).and_then(|level| level.graph.try_get_node(self.source).ok());
        let change = source.and_then(|source| {
            set(source, &self.output, |wires: &mut Vec<Wire>| {
                wires.iter().position(|wire| *wire == self.wire).map(|index| wires.remove(index));
            })
        });
        commit(editor, "Remove a wire", change.into_iter().collect());
    }
}
