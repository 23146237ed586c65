//! The room that meshes take up.

use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, GeometrySource},
        graph::Graph,
        mesh::Mesh,
        node::Node,
        rigidbody::RigidBody,
    },
};

/// The lowest and highest corners of a box about the meshes at and below `root`. `to_space` takes
/// world space to the box's own. None if there is no mesh.
pub fn bounds(
    graph: &Graph,
    root: Handle<Node>,
    to_space: &Matrix4<f32>,
) -> Option<[Vector3<f32>; 2]> {
    graph.try_get_node(root).ok()?;
    let meshes = graph.traverse_iter(root).filter(|(_, node)| node.cast::<Mesh>().is_some());
    around(meshes.map(|(_, mesh)| mesh), to_space)
}

pub(crate) fn around<'a>(
    meshes: impl Iterator<Item = &'a Node>,
    to_space: &Matrix4<f32>,
) -> Option<[Vector3<f32>; 2]> {
    meshes
        .map(|mesh| (mesh.local_bounding_box(), to_space * mesh.global_transform()))
        .filter(|(local, _)| local.min <= local.max)
        .flat_map(|(local, matrix)| {
            local.corners().map(|corner| [matrix.transform_point(&corner.into()).coords; 2])
        })
        .reduce(|[low, high], [point, _]| [low.inf(&point), high.sup(&point)])
}

/// Metres from a body's origin that none of its colliders passes.
pub(crate) fn reach(graph: &Graph, body: &RigidBody) -> f32 {
    let of_source = |source: &GeometrySource| {
        graph.try_get_node(source.0).map_or(0.0, |mesh| {
            let bounds = mesh.local_bounding_box().transform(&mesh.global_transform());
            (bounds.center() - body.global_position()).norm() + bounds.half_extents().norm()
        })
    };
    let of_collider = |collider: &Collider| {
        let offset = collider.local_transform().position().norm();
        match collider.shape() {
            ColliderShape::Ball(it) => offset + it.radius,
            ColliderShape::Cuboid(it) => offset + it.half_extents.norm(),
            ColliderShape::Cylinder(it) => offset + it.radius + it.half_height,
            ColliderShape::Cone(it) => offset + it.radius + it.half_height,
            ColliderShape::Capsule(it) => offset + it.radius + it.begin.norm().max(it.end.norm()),
            ColliderShape::Polyhedron(it) => of_source(&it.geometry_source),
            ColliderShape::Trimesh(it) => it.sources.iter().map(of_source).fold(0.0, f32::max),
            _ => f32::INFINITY,
        }
    };
    let colliders = body.children().iter().filter_map(|&child| graph[child].cast());
    colliders.map(of_collider).fold(0.0, f32::max)
}
