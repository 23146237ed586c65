//! A model's copies in a scene: making one at its true size, and bringing them up to date.

use crate::{
    look,
    notes::Notes,
    origin::{source, stamp},
    part, reexport,
};
use fulcrum_bodies::{lineage, transform_of};
use fyrox::{
    core::pool::Handle,
    graph::{PrefabData, SceneGraph},
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{Scene, graph::Graph, node::Node},
};

/// Adds a prefab or a model to a scene. An FBX file's unit and axes become the scale and rotation of
/// the instance, so that it stands upright at its size in metres.
pub fn instantiate(model: &ModelResource, scene: &mut Scene) -> Handle<Node> {
    let root = model.instantiate(scene);
    apply_unit(&mut scene.graph, root);
    root
}

/// Does what [`instantiate`] adds, to an instance that the engine has just made. It returns false,
/// and changes nothing, for any other node: one that was loaded with a level, or has had this done.
pub fn apply_unit(graph: &mut Graph, root: Handle<Node>) -> bool {
    let to_metres = || {
        let node = graph.try_get_node(root).ok().filter(|node| node.is_resource_instance_root())?;
        let model = node.resource()?;
        let mut state = model.state();
        let model = state.data()?;
        let is_new = model.graph()[model.graph().get_root()].instance_id() == node.instance_id();
        is_new.then(|| Notes::of(model).to_metres)?
    };
    let Some(to_metres) = to_metres() else { return false };
    let transform = graph[root].local_transform_mut();
    *transform = transform_of(&(transform.matrix() * to_metres.to_homogeneous()));
    stamp(&mut graph[root]);
    graph.update_hierarchical_data_for_descendants(root);
    true
}

/// Brings a scene that has just been loaded, or whose models have, into step with them. Parts that
/// are new appear, mechanisms follow their parts, and older instances keep their look.
/// [`ModelsPlugin`](crate::ModelsPlugin) does this for each scene of a game.
pub fn refresh(graph: &mut Graph) {
    let instances = reexport::instances(graph);
    let added: Vec<_> = instances.iter().map(|&root| reexport::match_nodes(graph, root)).collect();
    graph.update_hierarchical_data();
    part::follow_all(graph);
    for (root, added) in instances.into_iter().zip(added) {
        reexport::make_solid(graph, root, &added);
    }
    look::keep_released_colours(graph);
    look::unmirror_lights(graph);
    look::show_mirrored(graph);
}

/// Says so, with the remedy, if a node is a part that its model no longer has, or is mounted on one.
pub fn lost_part(graph: &Graph, node: &Node) -> Option<String> {
    if let Some(part) = node.try_get_script::<part::ModelPart>() {
        return part.check(graph).err();
    }
    let (model, is_root) = source(node)?;
    let mut state = model.state();
    let model = state.data()?;
    let is_lost = !is_root && model.find_node_by_name(node.name()).is_none();
    let is_mounted = || {
        let mut parts =
            lineage(graph, node.handle()).filter_map(|it| it.try_get_script::<part::ModelPart>());
        parts.next().is_some_and(|part| *part.node == node.handle())
    };
    let file = model.graph()[model.graph().get_root()].name();
    (is_lost && !is_mounted()).then(|| {
        format!("'{file}' has no part of this name, so it is empty. Give the part its name back, or delete this node.")
    })
}
