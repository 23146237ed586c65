//! What is drawn of a node: its triangles, where they are, and what they are painted with.

use fulcrum_bodies::lineage;
use fyrox::{
    core::{
        algebra::{Matrix4, Point3, Vector3},
        pool::Handle,
    },
    graph::{PrefabData, SceneGraph},
    scene::{
        graph::Graph,
        mesh::{
            Mesh,
            buffer::{VertexAttributeUsage as Usage, VertexReadTrait},
            surface::{Surface, SurfaceData},
        },
        node::Node,
    },
};
use std::collections::HashSet;

/// All that is drawn at and below a node.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Drawn {
    /// The lowest and highest corners of a box about it in world space, at its rest pose if skinned.
    pub corners: Option<[Vector3<f32>; 2]>,
    /// Each use of a mesh counts.
    pub triangles: usize,
    /// The triangles that have a base colour texture.
    pub textured: usize,
    /// How many different materials it has.
    pub materials: usize,
    /// How many different textures those have.
    pub textures: usize,
}

/// Measures what is drawn at and below `root`. Global transforms must be current.
pub fn drawn(graph: &Graph, root: Handle<Node>) -> Drawn {
    let (mut drawn, mut materials, mut textures) =
        (Drawn::default(), HashSet::new(), HashSet::new());
    for mesh in drawn_meshes(graph, root) {
        for surface in mesh.surfaces() {
            let before = drawn.triangles;
            surface_triangles(graph, mesh, surface, &mut |corners| {
                let [low, high] = drawn.corners.get_or_insert([corners[0].coords; 2]);
                for corner in corners {
                    (*low, *high) = (low.inf(&corner.coords), high.sup(&corner.coords));
                }
                drawn.triangles += 1;
            });
            materials.insert(surface.material().key());
            let mut material = surface.material().state();
            let Some(material) = material.data() else { continue };
            let bound = material.bindings().values().filter_map(|binding| binding.as_texture());
            textures.extend(bound.map(|texture| texture.key()));
            if material.texture("diffuseTexture").is_some_and(|texture| texture.is_ok()) {
                drawn.textured += drawn.triangles - before;
            }
        }
    }
    Drawn { materials: materials.len(), textures: textures.len(), ..drawn }
}

/// The meshes at and below `root` that are visible and enabled.
pub fn drawn_meshes(graph: &Graph, root: Handle<Node>) -> impl Iterator<Item = &Mesh> {
    let meshes = graph.traverse_iter(root).filter_map(|(_, node)| node.cast::<Mesh>());
    meshes.filter(|mesh| mesh.global_visibility() && mesh.is_globally_enabled())
}

/// Gives `each` the corners of a mesh's triangles in world space, at its rest pose if it is skinned.
pub fn for_each_triangle(graph: &Graph, mesh: &Mesh, mut each: impl FnMut([Point3<f32>; 3])) {
    mesh.surfaces().iter().for_each(|surface| surface_triangles(graph, mesh, surface, &mut each));
}

fn surface_triangles(
    graph: &Graph,
    mesh: &Mesh,
    surface: &Surface,
    each: &mut impl FnMut([Point3<f32>; 3]),
) {
    let bones: Vec<_> = surface.bones().iter().map(|&bone| skinning_at_rest(graph, bone)).collect();
    let mut data = surface.data_ref().state();
    let Some(data) = data.data() else { return };
    let (world, morphs) = (mesh.global_transform(), morph_offsets(mesh, data));
    let place = |(index, vertex): (usize, fyrox::scene::mesh::buffer::VertexViewRef)| {
        let own = vertex.read_3_f32(Usage::Position).unwrap_or_default();
        let point = Point3::from(own + morphs.get(index).copied().unwrap_or_default());
        match (vertex.read_4_u8(Usage::BoneIndices), vertex.read_4_f32(Usage::BoneWeight)) {
            (Ok(joints), Ok(weights)) if !bones.is_empty() => {
                let moved = joints.iter().zip(&weights).filter_map(|(&joint, &weight)| {
                    Some(bones.get(usize::from(joint))?.transform_point(&point).coords * weight)
                });
                moved.sum::<Vector3<f32>>().into()
            }
            _ => world.transform_point(&point),
        }
    };
    let points: Vec<_> = data.vertex_buffer.iter().enumerate().map(place).collect();
    for triangle in data.geometry_buffer.iter() {
        if let [Some(&a), Some(&b), Some(&c)] = triangle.0.map(|corner| points.get(corner as usize))
        {
            each([a, b, c]);
        }
    }
}

/// A bone's matrix with the nodes of its model as they were exported, whatever is animating them.
fn skinning_at_rest(graph: &Graph, bone: Handle<Node>) -> Matrix4<f32> {
    let exported = |node: &Node| {
        let model = node.resource().filter(|_| !node.is_resource_instance_root())?;
        let mut state = model.state();
        let source = state.data()?.graph();
        let original = source.try_get_node(node.original_handle_in_resource()).ok()?;
        let is_in_place = graph[node.parent()].original_handle_in_resource() == original.parent();
        is_in_place.then(|| original.local_transform().matrix())
    };
    let bind =
        graph.try_get_node(bone).map_or(Matrix4::identity(), |it| it.inv_bind_pose_transform());
    lineage(graph, bone)
        .fold(bind, |below, node| exported(node).unwrap_or(node.local_transform().matrix()) * below)
}

/// What a mesh's shape keys add to each vertex. The engine keeps them only as a texture, with a layer
/// for each key, and a position, a normal and a tangent for each vertex.
fn morph_offsets(mesh: &Mesh, data: &SurfaceData) -> Vec<Vector3<f32>> {
    let Some(shapes) = &data.blend_shapes_container else { return Vec::new() };
    let Some(storage) = shapes.blend_shape_storage.as_ref().map(|it| it.data_ref()) else {
        return Vec::new();
    };
    let texels: &[[[[u8; 2]; 3]; 3]] = storage.data().as_chunks().0.as_chunks().0.as_chunks().0;
    let mut offsets = vec![Vector3::zeros(); data.vertex_buffer.vertex_count() as usize];
    let layers = texels.chunks((texels.len() / shapes.blend_shapes.len().max(1)).max(1));
    for (layer, shape) in layers.zip(mesh.blend_shapes()) {
        for (offset, [position, ..]) in offsets.iter_mut().zip(layer) {
            *offset += Vector3::from(position.map(|it| half::f16::from_ne_bytes(it).to_f32()))
                * shape.weight
                / 100.0;
        }
    }
    offsets
}
