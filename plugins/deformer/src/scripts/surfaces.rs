//! An instance's own copies of its meshes, made at its first dent and kept in step with the skin.

use super::{
    original::{Copies, Original},
    placing::Placing,
};
use crate::{Change, Skin};
use fulcrum_protocol::{Reading, prelude::*};
use fyrox::{
    core::math::TriangleDefinition,
    material::MaterialResource,
    scene::mesh::{
        BatchingMode, Mesh,
        buffer::{TriangleBuffer, VertexAttributeUsage as Usage, VertexBuffer, VertexReadTrait},
        surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource},
        vertex::SimpleVertex,
    },
};
use std::sync::Arc;

#[derive(Clone, Debug)]
struct Sheet {
    mesh: Handle<Node>,
    data: SurfaceResource,
    placing: Placing,
    changes: Vec<Change>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Surfaces {
    /// Until it has sheets.
    original: Option<Arc<Original>>,
    copies: Arc<Copies>,
    sheets: Vec<Sheet>,
    /// Two vertices, at the corners of a mesh's bounds.
    corners: Vec<Surface>,
}

/// A surface that has positions alone.
pub(super) fn bare_surface(
    count: usize,
    triangles: impl Iterator<Item = [u32; 3]>,
    material: &MaterialResource,
) -> Surface {
    let vertices =
        VertexBuffer::new(count, vec![SimpleVertex::default(); count]).unwrap_or_default();
    let data = SurfaceData::new(
        vertices,
        TriangleBuffer::new(triangles.map(TriangleDefinition).collect()),
    );
    SurfaceBuilder::new(SurfaceResource::new_embedded(data)).with_material(material.clone()).build()
}

/// Sets the positions of a [`bare_surface`].
pub(super) fn place_vertices(surface: &Surface, places: impl Iterator<Item = Vector3<f32>>) {
    let mut data = surface.data_ref().data_ref();
    let mut vertices = data.vertex_buffer.modify();
    let vertices = vertices.cast_data_mut::<SimpleVertex>().unwrap_or_default();
    vertices.iter_mut().zip(places).for_each(|(vertex, place)| vertex.position = place);
}

impl Surfaces {
    pub fn new(original: Arc<Original>) -> Self {
        Self { copies: original.copies.clone(), original: Some(original), ..Self::default() }
    }

    pub fn vertex_count(&self) -> u32 {
        self.copies.count
    }

    /// The position or the normal of each of the skin's vertices as it is drawn, in the space of `node`.
    pub fn drawn(
        &self,
        graph: &Graph,
        node: Handle<Node>,
        meshes: &[Handle<Node>],
        usage: Usage,
    ) -> Reading {
        let to_node = graph[node].global_transform().try_inverse().unwrap_or_default();
        let read = |mesh: Handle<Node>, vertices: &VertexBuffer| {
            let Ok(matrix) = graph.try_get_node(mesh).map(|it| to_node * it.global_transform())
            else {
                return Vec::new();
            };
            let for_normals = matrix.try_inverse().unwrap_or_default().transpose();
            let placed = |value: Vector3<f32>| match usage {
                Usage::Position => matrix.transform_point(&value.into()).coords,
                _ => (for_normals * value.push(0.0)).xyz().try_normalize(0.0).unwrap_or_default(),
            };
            vertices
                .iter()
                .map(|it| placed(it.read_3_f32(usage).unwrap_or_default()).into())
                .collect()
        };
        let parts: Vec<Vec<[f32; 3]>> = match &self.original {
            Some(original) => original
                .parts
                .iter()
                .map(|it| read(meshes[it.source.indices[0]], &it.vertices))
                .collect(),
            None => self
                .sheets
                .iter()
                .map(|it| read(it.mesh, &it.data.data_ref().vertex_buffer))
                .collect(),
        };
        let copies =
            (0..self.copies.count).filter_map(|vertex| self.copies.lists.of(vertex).first());
        Reading::List(
            copies
                .filter_map(|&[part, index]| parts[part as usize].get(index as usize).copied())
                .collect(),
        )
    }

    /// Gives `meshes` surfaces of their own, unless they have them. `rest` gets their undented vertices.
    pub fn take_over(
        &mut self,
        graph: &mut Graph,
        meshes: &[Handle<Node>],
        rest: &mut Vec<VertexBuffer>,
    ) {
        let Some(original) = self.original.take() else { return };
        *rest = original.parts.iter().map(|part| part.vertices.clone()).collect();
        for parts in original.parts.chunk_by(|a, b| a.source.indices[0] == b.source.indices[0]) {
            let handle = meshes[parts[0].source.indices[0]];
            let shared = graph.try_get_of_type::<Mesh>(handle).map_or(&[][..], Mesh::surfaces);
            let mut own = Vec::new();
            for part in parts {
                let data = SurfaceResource::new_embedded(SurfaceData::new(
                    part.vertices.clone(),
                    TriangleBuffer::new(part.triangles.clone()),
                ));
                self.sheets.push(Sheet {
                    mesh: handle,
                    data: data.clone(),
                    placing: part.placing,
                    changes: Vec::new(),
                });
                let material = shared.get(part.source.indices[1]).map(|it| it.material().clone());
                own.extend(material.map(|it| SurfaceBuilder::new(data).with_material(it).build()));
            }
            self.corners = Vec::from_iter(
                own.first().map(|it| bare_surface(2, [].into_iter(), it.material())),
            );
            if let Ok(mesh) = graph.try_get_mut_of_type::<Mesh>(handle) {
                mesh.set_surfaces(own);
                mesh.set_batching_mode(BatchingMode::None);
            }
        }
    }

    /// Writes what has changed in `skin` into the meshes. Nothing else in them is read or written.
    pub fn show(&mut self, graph: &mut Graph, skin: &mut Skin, rest: &[VertexBuffer]) {
        skin.take_changes(|change| {
            for &[part, vertex] in self.copies.lists.of(change.vertex) {
                self.sheets[part as usize].changes.push(Change { vertex, ..change });
            }
        });
        for (sheet, rest) in self.sheets.iter_mut().zip(rest).filter(|it| !it.0.changes.is_empty())
        {
            let bounds =
                sheet.placing.write(&mut sheet.data.data_ref().vertex_buffer, rest, &sheet.changes);
            sheet.changes.clear();
            grow_bounds(graph, sheet.mesh, bounds, &mut self.corners);
        }
    }

    /// Has the engine measure each mesh afresh, which takes a scan.
    pub fn shrink_bounds(&self, graph: &mut Graph) {
        for sheet in &self.sheets {
            if let Ok(mesh) = graph.try_get_mut_of_type::<Mesh>(sheet.mesh) {
                mesh.surfaces_mut();
                mesh.local_transform_mut();
            }
        }
    }
}

/// The engine finds a mesh's bounds only by scanning it, so it is shown two corners in its place.
fn grow_bounds(
    graph: &mut Graph,
    mesh: Handle<Node>,
    [low, high]: [Vector3<f32>; 2],
    corners: &mut Vec<Surface>,
) {
    let Ok(old) = graph.try_get_node(mesh).map(|node| node.local_bounding_box()) else { return };
    let grown = [old.min.inf(&low), old.max.sup(&high)];
    if grown != [old.min, old.max]
        && let Ok(mesh) = graph.try_get_mut_of_type::<Mesh>(mesh)
    {
        corners.iter().for_each(|surface| place_vertices(surface, grown.into_iter()));
        let real = mesh.set_surfaces(std::mem::take(corners));
        mesh.surfaces_mut();
        fyrox::scene::node::NodeTrait::local_bounding_box(mesh);
        *corners = mesh.set_surfaces(real);
        // World bounds are renewed only with the transform.
        mesh.local_transform_mut();
    }
}
