//! Mends an instance whose model has been exported again.
//!
//! The engine matches nodes by name, and adds those that are missing. But a renamed part's old node
//! hides a new one that has its place in the file, a new group brings second copies of all that is in
//! it, and a part that has moved to another parent stays under its old one.

use crate::{
    ModelPart,
    inheritance::{has_own_material, is_modified, mark_inherited},
    origin::is_stamped,
};
use fulcrum_bodies::{is_below, lineage};
use fyrox::{
    core::pool::Handle,
    graph::{NodeMapping, PrefabData, SceneGraph},
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{
        base::Base,
        collider::{Collider, ColliderShape, GeometrySource},
        graph::Graph,
        light::BaseLight,
        mesh::{Mesh, surface::Surface},
        node::Node,
        rigidbody::RigidBody,
    },
};
use std::collections::{HashMap, HashSet};

/// The roots of the instances of imported models.
pub(crate) fn instances(graph: &Graph) -> Vec<Handle<Node>> {
    let is_imported = |model: ModelResource| {
        model.state().data().is_some_and(|model| model.mapping() == NodeMapping::UseNames)
    };
    let roots = graph.pair_iter().filter(|(_, node)| node.is_resource_instance_root());
    roots
        .filter(|(_, node)| node.resource().is_some_and(is_imported))
        .map(|(root, _)| root)
        .collect()
}

/// The nodes below an instance's root that came from its model.
fn members(graph: &Graph, root: Handle<Node>) -> Vec<Handle<Node>> {
    let (model, mut found, mut pending) =
        (graph[root].resource(), Vec::new(), graph[root].children().to_vec());
    while let Some(handle) = pending.pop() {
        let node = &graph[handle];
        if !node.is_resource_instance_root() {
            found.extend((node.resource() == model).then_some(handle));
            pending.extend(node.children());
        }
    }
    found
}

/// Gives the instance one node for each of its model's, in the same place. Returns those that it has
/// gained since it was saved.
pub(crate) fn match_nodes(graph: &mut Graph, root: Handle<Node>) -> Vec<Handle<Node>> {
    let Some(resource) = graph.try_get_node(root).ok().and_then(|node| node.resource()) else {
        return Vec::new();
    };
    let mut state = resource.state();
    let Some(model) = state.data() else { return Vec::new() };
    let (source, source_root) = (model.graph(), model.graph().get_root());
    // Each load of a model gives its nodes new ids, and a copy keeps its node's.
    let present_ids: HashSet<_> = source.linear_iter().map(|node| node.instance_id()).collect();
    let is_new = |node: &Node| present_ids.contains(&node.instance_id());
    if is_new(&graph[root]) {
        return Vec::new();
    }

    let mut nodes = members(graph, root);
    nodes.sort_by_key(|&node| (is_new(&graph[node]), node.index()));
    let mut named = HashMap::new();
    nodes.iter().for_each(|&node| _ = named.entry(graph[node].name_owned()).or_insert(node));
    named.insert(source[source_root].name_owned(), root);
    for (handle, original) in source.traverse_iter(source_root).skip(1) {
        let parent = named[source[original.parent()].name()];
        if !named.contains_key(original.name()) {
            let (copy, _) = ModelResource::instantiate_from(
                resource.clone(),
                model,
                handle,
                graph,
                &mut |_, _| {},
            );
            graph.link_nodes(copy, parent);
            for (node, copy) in graph.traverse_iter(copy) {
                named.entry(copy.name_owned()).or_insert(node);
                nodes.push(node);
            }
        }
        let node = named[original.name()];
        // A node that the designer has put elsewhere has a place of its own.
        let is_moved = graph[node].local_transform().position().is_modified()
            || graph[graph[node].parent()].resource().as_ref() != Some(&resource);
        if graph[node].parent() != parent && !is_moved && !is_below(graph, parent, node) {
            graph.link_nodes(node, parent);
        }
        restore_surfaces(&mut graph[node], original);
        let is_older = |node: Handle<Node>| !is_stamped(&graph[node]);
        if is_older(parent) && is_new(&graph[node]) && graph.has_component::<BaseLight>(node) {
            graph[node].set_visibility(false);
        } else if is_older(node)
            && !original.visibility()
            && !is_modified::<Base>(&graph[node], "visibility")
        {
            graph[node].set_visibility(true);
        }
    }
    nodes.retain(|&node| is_new(&graph[node]));
    for &node in &nodes {
        let keeper = graph.try_get_node(node).map(|node| named[node.name()]);
        if keeper.is_ok_and(|keeper| !is_new(&graph[keeper]) && !is_below(graph, keeper, node)) {
            graph.remove_node(node);
        }
    }
    nodes.retain(|&node| graph.is_valid_handle(node));
    nodes
}

/// Where a designer has changed a material, the engine keeps the shapes only while the mesh has as
/// many surfaces as before.
fn restore_surfaces(node: &mut Node, original: &Node) {
    let (Some(mesh), Some(original)) = (node.cast_mut::<Mesh>(), original.cast::<Mesh>()) else {
        return;
    };
    let is_lost = |surface: &Surface| !is_modified(surface, "data");
    if mesh.surfaces().len() != original.surfaces().len() && mesh.surfaces().iter().all(is_lost) {
        let mut surfaces = original.surfaces().to_vec();
        for (index, surface) in surfaces.iter_mut().enumerate() {
            mark_inherited(surface);
            if let Some(old) = mesh.surfaces().get(index).filter(|old| has_own_material(old)) {
                surface.set_material(old.material().clone());
            }
        }
        mesh.set_surfaces(surfaces);
    }
}

/// Adds new meshes to the collider that was made from the rest of their model, or of their part.
pub(crate) fn make_solid(graph: &mut Graph, root: Handle<Node>, added: &[Handle<Node>]) {
    for &mesh in added {
        if !graph.has_component::<Mesh>(mesh) || !graph[mesh].global_visibility() {
            continue;
        }
        let is_owner =
            |node: &&Node| node.cast::<RigidBody>().is_some() || node.has_script::<ModelPart>();
        let siblings = lineage(graph, mesh).find(is_owner).map(|it| it.children().to_vec());
        let is_models = |source: &GeometrySource| {
            !graph.is_valid_handle(source.0) || is_below(graph, source.0, root)
        };
        let collider = siblings.into_iter().flatten().find(|&child| {
            let shape = graph[child].cast::<Collider>().map(Collider::shape);
            matches!(shape, Some(ColliderShape::Trimesh(shape))
                if shape.sources.iter().any(is_models) && !shape.sources.contains(&GeometrySource(mesh)))
        });
        if let Ok(collider) = graph.try_get_mut_of_type::<Collider>(collider.unwrap_or_default())
            && let ColliderShape::Trimesh(shape) = collider.shape_mut()
        {
            shape.sources.push(GeometrySource(mesh));
        }
    }
}
