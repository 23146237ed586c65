//! Finds the body and the meshes that a deformer is responsible for.

use fulcrum_bodies::lineage;
use fulcrum_protocol::{Outlined, prelude::*, require};
use fyrox::scene::{
    collider::Collider,
    mesh::{Mesh, buffer::VertexAttributeUsage},
};

pub(super) const NAME: &str = "Deformer";
const MOST_VERTICES: u32 = 500_000;

/// The nearest rigid body at or above `node`, or else one that is its child.
pub(super) fn body_of(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let children = graph[node].children().iter().map(|&child| &graph[child]);
    lineage(graph, node)
        .chain(children)
        .find(|node| node.cast::<RigidBody>().is_some())
        .map(|body| body.handle())
}

pub(super) fn colliders(graph: &Graph, body: Handle<Node>) -> impl Iterator<Item = &Collider> {
    graph[body].children().iter().filter_map(|&child| graph[child].cast())
}

pub(super) fn is_deformer(node: &Node) -> bool {
    node.scripts().filter_map(Outlined::of).any(|script| script.name() == NAME)
}

/// The meshes at and below `root`, but for those of another body or another deformer.
pub(super) fn meshes_of(graph: &Graph, root: Handle<Node>, body: Handle<Node>) -> Vec<&Mesh> {
    let (mut meshes, mut pending) = (Vec::new(), vec![root]);
    while let Some(handle) = pending.pop() {
        let node = &graph[handle];
        let is_apart = (node.cast::<RigidBody>().is_some() && handle != body) || is_deformer(node);
        if handle == root || (node.is_enabled() && !is_apart) {
            meshes.extend(node.cast::<Mesh>());
            pending.extend(node.children().iter().rev());
        }
    }
    meshes
}

/// Says why `node` cannot be dented.
pub(super) fn check(graph: &Graph, node: Handle<Node>) -> Result<(), String> {
    let body = body_of(graph, node)
        .ok_or("it is not part of a rigid body. Put it below one that has a collider.")?;
    require(
        colliders(graph, body).next().is_some(),
        "its rigid body has no collider. Add one as a direct child.",
    )?;
    let mut count = 0;
    for mesh in meshes_of(graph, node, body) {
        let name = mesh.name();
        require(
            mesh.blend_shapes().is_empty()
                && mesh.surfaces().iter().all(|surface| surface.bones().is_empty()),
            format_args!(
                "'{name}' is skinned or has blend shapes, and cannot be dented. Use a rigid mesh."
            ),
        )?;
        require(
            mesh.global_transform().try_inverse().is_some_and(|inverse| inverse.sum().is_finite()),
            format_args!("'{name}' has a scale of 0. Give it some thickness."),
        )?;
        for surface in mesh.surfaces() {
            let data = surface.data_ref().data_ref();
            let vertices = data.as_loaded_ref().map(|data| &data.vertex_buffer);
            let vertices = vertices.filter(|all| {
                all.attribute_view::<[f32; 3]>(VertexAttributeUsage::Position).is_some()
            });
            count += vertices
                .ok_or(format!("a surface of '{name}' has no shape. Assign it again."))?
                .vertex_count();
        }
    }
    require(count > 0, "there is no mesh at or below it. Move the script on to one.")?;
    require(
        count <= MOST_VERTICES,
        format_args!(
            "it has {count} vertices, and the limit is {MOST_VERTICES}. Use a lighter mesh, or split it."
        ),
    )
}
