//! A level that is too heavy for a headset.

use crate::{Problem, Severity};
use fulcrum_protocol::prelude::*;
use fulcrum_rendering::Weight;

/// For one eye, in the whole level. About a third is in view at once.
const MOST_CALLS: usize = 400;
const MOST_TRIANGLES: usize = 2_000_000;

pub(crate) fn check_weight(graph: &Graph, root: Handle<Node>) -> Vec<Problem> {
    let Weight { calls, triangles, mut parts, .. } = Weight::of(graph, root);
    let limits = [
        (
            calls,
            MOST_CALLS,
            "draw calls",
            "Give their meshes fewer materials, and switch off lamps' shadows.",
        ),
        (triangles, MOST_TRIANGLES, "triangles", "Decimate them, or use fewer."),
    ];
    let mut problems = Vec::new();
    for (what, (count, most, unit, remedy)) in
        limits.into_iter().enumerate().filter(|(_, it)| it.0 > it.1)
    {
        parts.sort_by_key(|part| std::cmp::Reverse(part.1[what]));
        let heaviest: Vec<_> = parts
            .iter()
            .take(3)
            .map(|(node, own)| format!("'{}' ({})", graph[*node].name(), own[what]))
            .collect();
        let text = format!(
            "The level is too heavy for a headset: it has {count} {unit} for each eye, and should have under {most}. The heaviest parts are {}. {remedy}",
            heaviest.join(", ")
        );
        problems.push(Problem { severity: Severity::Warning, node: parts[0].0, text });
    }
    problems
}
