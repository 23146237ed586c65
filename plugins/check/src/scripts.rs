//! What each script says of itself, and where its wires end.

use crate::{Kind, Problem, Severity};
use fulcrum_protocol::{Outlined, Output, Review, prelude::*};
use std::collections::HashSet;

/// Reviews every script at and below `root`, and follows its wires. Global transforms must be current.
pub fn check_scripts(graph: &Graph, root: Handle<Node>, kind: Kind) -> Vec<Problem> {
    let scripts = || {
        graph
            .traverse_iter(root)
            .flat_map(|(_, node)| node.scripts().map(move |script| (node, script)))
    };
    let wires =
        scripts().flat_map(|(_, script)| Output::all(script)).flat_map(|output| output.wires);
    let wired: HashSet<_> = wires.map(|wire| wire.target).collect();
    let mut problems = Vec::new();
    for (node, script) in scripts() {
        let outline = Outlined::of(script);
        let mut review = Review::new(graph, node.handle());
        review.is_wired = wired.contains(&node.handle());
        review.is_unplaced = kind == Kind::Prefab && node.handle() == root;
        outline.inspect(|outline| outline.review(&mut review));
        for output in Output::all(script) {
            for (index, wire) in output.wires.iter().enumerate() {
                let fault = wire.check(graph).err();
                review.errors.extend(fault.map(|fault| {
                    format!("wire {index} of its {} {fault}", output.field.replace('_', " "))
                }));
            }
        }
        let name = outline.map_or("Script", |outline| outline.name());
        for (severity, lines) in
            [(Severity::Error, review.errors), (Severity::Warning, review.warnings)]
        {
            problems.extend(lines.iter().map(|line| Problem::new(severity, name, node, line)));
        }
    }
    problems
}
