//! Fyrox drops a script that it cannot read, and those after it on the node, and says nothing.

use crate::{Problem, Severity};
use fulcrum_bodies::BodiesPlugin;
use fulcrum_protocol::{Carrier, internal::Conductor, prelude::*};
use fyrox::core::uuid::Uuid;

/// The regions in which one kind of node keeps the kind that it is built on.
const INNER: [&str; 4] = ["Base", "Common", "BaseLight", "Light"];

/// Names the nodes that have fewer scripts in `graph` than in `file`, which it has just been loaded from.
pub fn lost_scripts(file: &[u8], graph: &Graph) -> Vec<Problem> {
    let Ok(mut stored) = Visitor::load_from_memory(file) else { return Vec::new() };
    // A scene that was saved in play has these. They are added again when it next runs.
    let helpers = [BodiesPlugin::helper_script(), Conductor::type_uuid(), Carrier::type_uuid()];
    let check = |records: &mut Visitor| {
        let lost = graph.pair_iter().filter_map(|(handle, node)| {
            let record = [&format!("Item{}", handle.index()), "Payload", "Data", "NodeData"];
            let mut ids = within(records, &record, &mut script_ids)??;
            ids.retain(|id| !helpers.contains(id));
            let first = ids.get(node.script_count())?;
            let text = format!(
                "it has lost {} of its {} scripts, because {first} is unknown here or damaged. Saving would make that permanent. Open it with the plugin that has that script.",
                ids.len() - node.script_count(),
                ids.len()
            );
            Some(Problem::new(Severity::Error, "Node", node, text))
        });
        lost.collect()
    };
    within(&mut stored, &["Scene", "Graph", "Pool", "Records"], &mut { check }).unwrap_or_default()
}

fn within<T>(
    visitor: &mut Visitor,
    path: &[&str],
    read: &mut impl FnMut(&mut Visitor) -> T,
) -> Option<T> {
    match path {
        [] => Some(read(visitor)),
        [name, rest @ ..] => within(&mut *visitor.enter_region(name).ok()?, rest, read),
    }
}

fn script_ids(node: &mut Visitor) -> Option<Vec<Uuid>> {
    let Ok(mut scripts) = node.enter_region("Scripts") else {
        return INNER.iter().find_map(|inner| script_ids(&mut *node.enter_region(inner).ok()?));
    };
    let ids = (0..).map_while(|index| {
        let mut id = Uuid::nil();
        id.visit("TypeUuid", &mut *scripts.enter_region(&format!("Item{index}")).ok()?).ok()?;
        Some(id)
    });
    Some(ids.collect())
}
