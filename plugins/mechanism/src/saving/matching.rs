//! Finds the node that each record of a save is about, in a level that may have been edited since.

use super::{census::id_of, record::Record};
use crate::prelude::*;
use fyrox::{
    asset::manager::ResourceManager,
    core::futures::executor::block_on,
    fxhash::{FxHashMap, FxHashSet},
    resource::model::{Model, ModelResourceExtension},
    scene::Scene,
};

/// From a handle in the saved game to that node's in this one.
pub(crate) type Matches = FxHashMap<Handle<Node>, Handle<Node>>;

/// A node is known by its identifier, or else by its name and its parent. What was spawned in play is
/// spawned again.
pub(crate) fn find(records: &[Record], scene: &mut Scene, resources: &ResourceManager) -> Matches {
    let mut by_id = FxHashMap::default();
    for (handle, node) in scene.graph.pair_iter() {
        by_id.entry(id_of(node)).and_modify(|it| *it = Handle::NONE).or_insert(handle);
    }
    let identified = records.iter().filter_map(|record| {
        Some((record.handle, by_id.get(&record.id?).copied().filter(|node| node.is_some())?))
    });
    let mut matches: Matches = identified.collect();
    let mut taken: FxHashSet<_> = matches.values().copied().collect();
    let mut families = FxHashMap::default();
    for record in records {
        if record.parent.is_none() {
            matches.insert(record.handle, scene.graph.get_root());
        }
        let (false, Some(&parent)) =
            (matches.contains_key(&record.handle), matches.get(&record.parent))
        else {
            continue;
        };
        let found = match record.prefab {
            Some(prefab) => spawn(prefab, record, parent, scene, resources),
            None => {
                let family =
                    families.entry(parent).or_insert_with(|| by_name(&scene.graph, parent));
                family.get(&record.name).and_then(|nodes| nodes.get(record.nth)).copied()
            }
        };
        matches.extend(found.filter(|&node| taken.insert(node)).map(|node| (record.handle, node)));
    }
    matches
}

fn by_name(graph: &Graph, parent: Handle<Node>) -> FxHashMap<String, Vec<Handle<Node>>> {
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for &child in graph[parent].children() {
        children.entry(graph[child].name_owned()).or_default().push(child);
    }
    children
}

fn spawn(
    prefab: Uuid,
    record: &Record,
    parent: Handle<Node>,
    scene: &mut Scene,
    resources: &ResourceManager,
) -> Option<Handle<Node>> {
    let request = resources.try_request::<Model>(resources.uuid_to_resource_path(prefab)?)?;
    let node = block_on(request).ok()?.instantiate(scene);
    scene.graph.link_nodes(node, parent);
    scene.graph[node].set_name(&record.name);
    Some(node)
}
