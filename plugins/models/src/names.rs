//! Gives every node of a model a name of its own, since a level finds them by name.

use fulcrum_bodies::lineage;
use fyrox::{
    core::pool::Handle,
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// The order of the groups is that of the engine's own table, which a name's suffix can depend on.
fn namesakes<T>(named: impl Iterator<Item = (String, T)>) -> impl Iterator<Item = Vec<T>> {
    let mut groups: FxHashMap<String, Vec<T>> = FxHashMap::default();
    named.for_each(|(name, item)| groups.entry(name).or_default().push(item));
    groups.into_values().filter(|group| group.len() > 1)
}

/// Tells namesakes apart by their ancestors, with the names that Fyrox's glTF loader gives, which
/// saved levels have. Below a namesake, "Arm" becomes "Arm+1". Below "Left" and "Right", two become
/// "Arm+Left" and "Arm+Right".
pub(crate) fn qualify(graph: &mut Graph) {
    let all = graph.pair_iter().map(|(handle, node)| (node.name_owned(), handle));
    for group in namesakes(all).collect::<Vec<_>>() {
        let members: FxHashSet<_> = group.iter().copied().collect();
        let nested = |&node: &Handle<Node>| {
            let above = lineage(graph, node).skip(1);
            match above.take_while(|above| members.contains(&above.handle())).count() {
                0 => graph[node].name_owned(),
                depth => format!("{}+{depth}", graph[node].name()),
            }
        };
        let mut names: Vec<_> = group.iter().map(nested).collect();
        for alike in namesakes(names.clone().into_iter().zip(0..)) {
            let nodes = alike.iter().map(|&index: &usize| group[index]).collect();
            for (index, suffix) in alike.into_iter().zip(differing_ancestors(graph, nodes)) {
                names[index] += &format!("+{suffix}");
            }
        }
        group.into_iter().zip(names).for_each(|(node, name)| graph[node].set_name(name));
    }
}

/// The names of the nearest generation above `nodes` in which all differ. Empty if there is none.
fn differing_ancestors(graph: &Graph, mut nodes: Vec<Handle<Node>>) -> Vec<&str> {
    loop {
        nodes.iter_mut().for_each(|node| *node = graph[*node].parent());
        if nodes.iter().any(|node| node.is_none()) {
            return Vec::new();
        }
        let names: Vec<_> = nodes.iter().map(|&node| graph[node].name()).collect();
        if names.iter().collect::<FxHashSet<_>>().len() == names.len() {
            return names;
        }
    }
}

/// Numbers the namesakes that are left: "Bolt", "Bolt+2", "Bolt+3". Returns how many were renamed.
pub(crate) fn number(graph: &mut Graph) -> usize {
    let taken: FxHashSet<_> = graph.linear_iter().map(|node| node.name_owned()).collect();
    let (mut last_numbers, mut renamed) = (FxHashMap::<String, usize>::default(), 0);
    for node in graph.linear_iter_mut() {
        let number = last_numbers.entry(node.name_owned()).or_default();
        *number += 1;
        if *number > 1 {
            while taken.contains(&format!("{}+{number}", node.name())) {
                *number += 1;
            }
            let name = format!("{}+{number}", node.name());
            node.set_name(name);
            renamed += 1;
        }
    }
    renamed
}
