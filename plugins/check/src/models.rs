//! Imported models: what they lack, and the parts of them that a level relies on.

use crate::{Problem, Severity};
use fulcrum_models::{ModelPart, Twins, lost_part, warnings};
use fulcrum_protocol::prelude::*;
use std::collections::HashSet;

/// Lists each part, at or below `root`, that its model no longer has.
pub fn check_parts(graph: &Graph, root: Handle<Node>) -> Vec<Problem> {
    let problem = |(_, node): (_, &Node)| {
        let (severity, what) = match node.has_script::<ModelPart>() {
            true => (Severity::Error, "Model part"),
            false => (Severity::Warning, "Node"),
        };
        Some(Problem::new(severity, what, node, lost_part(graph, node)?))
    };
    graph.traverse_iter(root).filter_map(problem).collect()
}

/// Lists what is also in the log: what was left out of each model at or below `root`, and `twins`.
pub fn check_imports(graph: &Graph, root: Handle<Node>, twins: &[Twins]) -> Vec<Problem> {
    let (mut seen, mut problems) = (HashSet::new(), Vec::new());
    for (_, node) in graph.traverse_iter(root) {
        if let Some(model) = node.root_resource().filter(|model| seen.insert(model.key())) {
            let problem = |text| Problem::new(Severity::Warning, "Model", node, text);
            problems.extend(warnings(&model).into_iter().map(problem));
        }
    }
    let problem = |twins: &Twins| Problem {
        severity: Severity::Warning,
        node: Handle::NONE,
        text: twins.to_string(),
    };
    problems.extend(twins.iter().map(problem));
    problems
}
