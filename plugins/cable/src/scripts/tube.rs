//! The mesh that shows a rope.

use crate::rope::POINTS;
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::{color::Color, math::TriangleDefinition},
    material::{Material, MaterialResource},
    scene::{
        base::BaseBuilder,
        mesh::{
            Mesh, MeshBuilder,
            buffer::{TriangleBuffer, VertexBuffer},
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            vertex::StaticVertex,
        },
    },
};

const NAME: &str = "Cable's rope";
const SIDES: usize = 8;

/// Puts a tube below `parent`, in place of any that a scene saved in play has.
pub(super) fn add(graph: &mut Graph, parent: Handle<Node>, color: Color) -> Handle<Node> {
    if let Some(old) = graph[parent].children().iter().copied().find(|&it| graph[it].name() == NAME)
    {
        graph.remove_node(old);
    }
    let corner = |ring: usize, side: usize| (ring * SIDES + side % SIDES) as u32;
    let quads = (1..POINTS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)));
    let triangles = quads.flat_map(|(ring, side)| {
        let [a, b, c, d] = [
            corner(ring - 1, side),
            corner(ring - 1, side + 1),
            corner(ring, side + 1),
            corner(ring, side),
        ];
        [TriangleDefinition([a, b, c]), TriangleDefinition([a, c, d])]
    });
    let Ok(vertices) =
        VertexBuffer::new(POINTS * SIDES, vec![StaticVertex::default(); POINTS * SIDES])
    else {
        return Handle::NONE;
    };
    let mut material = Material::standard();
    material.set_property("diffuseColor", color);
    let data = SurfaceData::new(vertices, TriangleBuffer::new(triangles.collect()));
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(data))
        .with_material(MaterialResource::new_embedded(material));
    let tube = MeshBuilder::new(BaseBuilder::new().with_name(NAME))
        .with_surfaces(vec![surface.build()])
        .build(graph);
    graph.link_nodes(tube, parent);
    graph.update_hierarchical_data_for_descendants(tube);
    tube.to_base()
}

/// Runs the tube through `points`, which are in world space.
pub(super) fn bend(
    graph: &mut Graph,
    tube: Handle<Node>,
    points: &[Point3<f32>; POINTS],
    radius: f32,
) {
    let Ok(mesh) = graph.try_get_mut_of_type::<Mesh>(tube) else { return };
    let Some(to_own) = mesh.global_transform().try_inverse() else { return };
    // Each of these two marks some of its bounds as stale.
    mesh.local_transform_mut();
    let Some(surface) = mesh.surfaces_mut().first() else { return };
    let mut data = surface.data_ref().data_ref();
    let mut buffer = data.vertex_buffer.modify();
    let Ok(vertices) = buffer.cast_data_mut::<StaticVertex>() else { return };
    let mut across = Vector3::new(0.6, 0.0, 0.8);
    for (ring, vertices) in vertices.chunks_mut(SIDES).enumerate() {
        let along = points[(ring + 1).min(POINTS - 1)] - points[ring.saturating_sub(1)];
        let along = along.try_normalize(1e-6).unwrap_or_else(Vector3::y);
        // Each ring is turned as little as can be from the last, so that the tube does not twist.
        across = (across - along * across.dot(&along)).try_normalize(1e-6).unwrap_or(along.yzx());
        for (side, vertex) in vertices.iter_mut().enumerate() {
            let (sin, cos) = (std::f32::consts::TAU * side as f32 / SIDES as f32).sin_cos();
            let outward = across * cos + along.cross(&across) * sin;
            vertex.position = to_own.transform_point(&(points[ring] + outward * radius)).coords;
            vertex.normal = to_own.transform_vector(&outward);
            vertex.tangent = to_own.transform_vector(&along).push(1.0);
        }
    }
}
