//! The room that meshes take up.

use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{graph::Graph, mesh::Mesh, node::Node},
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
