//! Mistakes that no one script can see.

use crate::{Kind, Problem, Severity};
use fulcrum_protocol::{Output, PlaySpace, internal, prelude::*};
use fyrox::scene::collider::{Collider, ColliderShape};
use std::collections::HashMap;

/// Checks the players, the rigid bodies, the loops of wires and the weight of what is at and below `root`.
pub fn check_layout(graph: &Graph, root: Handle<Node>, kind: Kind) -> Vec<Problem> {
    let nodes: Vec<_> = graph.traverse_iter(root).map(|(_, node)| node).collect();
    let mut problems = if kind == Kind::Level { players(&nodes) } else { Vec::new() };
    problems.extend(nodes.iter().filter_map(|node| body(graph, node)));
    problems.extend(loops(graph, &nodes));
    problems.extend(crate::weight::check_weight(graph, root));
    problems
}

fn players(nodes: &[&Node]) -> Vec<Problem> {
    let mut players = nodes.iter().filter(|node| {
        node.is_globally_enabled() && node.try_get_script_component::<PlaySpace>().is_some()
    });
    let Some(first) = players.next() else {
        let text = "The level has no player. Add the Player prefab.".into();
        return vec![Problem { severity: Severity::Error, node: Handle::NONE, text }];
    };
    let remedy =
        format!("the level has a player already, '{}'. Delete one of the two.", first.name());
    players.map(|player| Problem::new(Severity::Error, "Player", player, &remedy)).collect()
}

fn body(graph: &Graph, node: &Node) -> Option<Problem> {
    node.cast::<RigidBody>()?;
    let problem = |severity, text: &str| Some(Problem::new(severity, "Rigid body", node, text));
    let is_scaled = |scale: &Vector3<f32>| scale.add_scalar(-1.0).amax() > 1e-3;
    let mut colliders =
        node.children().iter().filter_map(|&child| graph[child].cast::<Collider>()).peekable();
    if is_scaled(node.local_transform().scale()) {
        problem(
            Severity::Error,
            "it is scaled, and physics ignores that. Set its scale to 1, and resize its mesh and its collider instead.",
        )
    } else if colliders.peek().is_none() {
        // A script that needs one says so.
        problem(
            Severity::Warning,
            "it has no collider, so nothing touches it. Add one as a direct child.",
        )
        .filter(|_| node.script_count() == 0)
    } else if is_scaled(&graph.global_scale(node.handle()))
        && colliders.any(|collider| {
            !matches!(collider.shape(), ColliderShape::Trimesh(_) | ColliderShape::Polyhedron(_))
        })
    {
        problem(
            Severity::Warning,
            "a node above it is scaled, and its collider is not. Set that node's scale to 1, or resize the collider.",
        )
    } else {
        None
    }
}

fn loops(graph: &Graph, nodes: &[&Node]) -> Vec<Problem> {
    let places: HashMap<_, _> = nodes.iter().map(|node| node.handle()).zip(0..).collect();
    let links = nodes.iter().flat_map(|node| {
        let wires = node.scripts().flat_map(Output::all).flat_map(|output| output.wires);
        wires.map(|wire| (node.handle(), wire.target))
    });
    let mut sets = internal::loops(links);
    sets.iter_mut().for_each(|set| set.sort_by_key(|node| places[node]));
    sets.sort_by_key(|set| places[&set[0]]);
    let problem = |set: &Vec<Handle<Node>>| {
        let names: Vec<_> = set.iter().map(|&node| format!("'{}'", graph[node].name())).collect();
        let text = format!(
            "wires run in a loop through {}, so a signal may never settle. Remove one, unless that is meant.",
            names.join(", ")
        );
        Problem::new(Severity::Warning, "Wire from", &graph[set[0]], text)
    };
    sets.iter().map(problem).collect()
}
