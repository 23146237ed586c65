//! Where a node came from: which model it is a copy from, and which loader made it.

use fulcrum_bodies::lineage;
use fyrox::{
    core::{pool::Handle, reflect::Reflect, uuid::Uuid},
    graph::{NodeMapping, PrefabData, SceneGraph},
    resource::model::ModelResource,
    scene::{
        base::{Base, SceneNodeId},
        graph::Graph,
        node::Node,
    },
};
use std::path::Path;

/// The first half of the id of every node that is loaded here. A copy keeps its node's id and is
/// saved with it, so this tells it from one that was placed with Fyrox's own loaders.
const STAMP: u64 = 0x46756c63_72756d31;

/// Gives a node a new id with the stamp.
pub(crate) fn stamp(node: &mut Node) {
    let id = SceneNodeId(Uuid::from_u64_pair(STAMP, Uuid::new_v4().as_u64_pair().1));
    let base: &mut Base = node;
    base.set_field("instance_id", Box::new(id), &mut |_| {});
}

pub(crate) fn is_stamped(node: &Base) -> bool {
    node.instance_id().0.as_u64_pair().0 == STAMP
}

/// Whether a file is a glTF or FBX model, by its name.
pub fn is_model(file: &Path) -> bool {
    let end = file.extension().unwrap_or_default();
    ["glb", "gltf", "fbx"].iter().any(|known| end.eq_ignore_ascii_case(known))
}

/// The imported model that a node is a copy from, through any prefabs, and whether it is its root.
pub(crate) fn source(node: &Node) -> Option<(ModelResource, bool)> {
    let (mut model, mut original) = (node.resource()?, node.original_handle_in_resource());
    loop {
        let (next, is_imported, is_root) = {
            let mut state = model.state();
            let data = state.data()?;
            let inner = data.graph().try_get_node(original).ok();
            let next =
                inner.and_then(|it| Some((it.resource()?, it.original_handle_in_resource())));
            (next, data.mapping() == NodeMapping::UseNames, original == data.graph().get_root())
        };
        if is_imported {
            return Some((model, is_root));
        }
        (model, original) = next?;
    }
}

/// The root of the instance of an imported model that `node` is a part of.
pub(crate) fn instance_root(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let root = Some((source(graph.try_get_node(node).ok()?)?.0, true));
    lineage(graph, node).find(|above| source(above) == root).map(|root| root.handle())
}
