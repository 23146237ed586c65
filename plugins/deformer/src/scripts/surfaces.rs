//! An instance's own copies of its meshes, kept in step with the skin.

use super::placing::Placing;
use crate::{Change, Finer, Skin, subdivide};
use fulcrum_protocol::{Reading, prelude::*};
use fyrox::{
    core::math::TriangleDefinition,
    material::MaterialResource,
    scene::mesh::{
        BatchingMode, Mesh,
        buffer::{
            TriangleBuffer, VertexAttributeDataType, VertexAttributeUsage as Usage, VertexBuffer,
            VertexReadTrait,
        },
        surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource},
        vertex::SimpleVertex,
    },
};

/// The most vertices that subdivision adds to one deformer's meshes.
const VERTEX_BUDGET: usize = 20_000;

#[derive(Clone, Debug)]
struct Sheet {
    mesh: Handle<Node>,
    data: SurfaceResource,
    /// The skin's index for its first vertex.
    first: u32,
    placing: Placing,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Surfaces {
    sheets: Vec<Sheet>,
    changes: Vec<Change>,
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

/// The positions or normals of `meshes` as they are drawn, in the space of `node`.
pub(super) fn drawn(
    graph: &Graph,
    node: Handle<Node>,
    meshes: &[Handle<Node>],
    usage: Usage,
) -> Reading {
    let (mut list, to_node) =
        (Vec::new(), graph[node].global_transform().try_inverse().unwrap_or_default());
    for mesh in meshes.iter().filter_map(|&mesh| graph.try_get_of_type::<Mesh>(mesh).ok()) {
        let matrix = to_node * mesh.global_transform();
        let for_normals = matrix.try_inverse().unwrap_or_default().transpose();
        for surface in mesh.surfaces() {
            let data = surface.data_ref().data_ref();
            list.extend(data.vertex_buffer.iter().map(|vertex| -> [f32; 3] {
                let value = vertex.read_3_f32(usage).unwrap_or_default();
                match usage {
                    Usage::Position => matrix.transform_point(&value.into()).into(),
                    _ => (for_normals * value.push(0.0))
                        .xyz()
                        .try_normalize(0.0)
                        .unwrap_or_default()
                        .into(),
                }
            }));
        }
    }
    Reading::List(list)
}

impl Surfaces {
    /// Gives `meshes` surfaces of their own, with no edge over `longest` metres, and makes their skin.
    /// `rest` gets their undented vertices. If it has them already, the scene was saved in play.
    pub fn take_over(
        graph: &mut Graph,
        meshes: &[Handle<Node>],
        frame: &Isometry3<f32>,
        longest: f32,
        rest: &mut Vec<VertexBuffer>,
    ) -> (Self, Skin) {
        let (mut sheets, mut shapes, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        for &handle in meshes {
            let Ok(mesh) = graph.try_get_mut_of_type::<Mesh>(handle) else { continue };
            let placing = Placing::new(frame.inverse().to_homogeneous() * mesh.global_transform());
            let copies = mesh.surfaces().iter().map(|surface| {
                let shared = surface.data_ref().data_ref();
                let triangles: Vec<_> =
                    shared.geometry_buffer.iter().map(|triangle| triangle.0).collect();
                shapes.push((placing.places(&shared.vertex_buffer), triangles));
                // A clone of the whole would share the original's buffer on the GPU.
                let data =
                    SurfaceData::new(shared.vertex_buffer.clone(), TriangleBuffer::default());
                let data = SurfaceResource::new_embedded(data);
                sheets.push(Sheet { mesh: handle, data: data.clone(), first: 0, placing });
                corners = vec![bare_surface(2, [].into_iter(), surface.material())];
                SurfaceBuilder::new(data).with_material(surface.material().clone()).build()
            });
            let copies = copies.collect();
            mesh.set_surfaces(copies);
            mesh.set_batching_mode(BatchingMode::None);
        }
        let counts = shapes.iter().map(|(places, _)| places.len() as u32);
        let is_saved = rest.iter().map(VertexBuffer::vertex_count).eq(counts);
        if !is_saved {
            rest.clear();
        }
        let shapes: Vec<_> =
            shapes.iter().map(|(places, triangles)| (&places[..], &triangles[..])).collect();
        let finer =
            subdivide(&shapes, if is_saved { f32::INFINITY } else { longest }, VERTEX_BUDGET);
        let (mut vertices, mut triangles, mut offsets) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (sheet, finer)) in sheets.iter_mut().zip(finer).enumerate() {
            let mut data = sheet.data.data_ref();
            sheet.first = vertices.len() as u32;
            triangles.extend(
                finer.triangles.iter().map(|corners| corners.map(|vertex| vertex + sheet.first)),
            );
            refine(&mut data, finer);
            if !is_saved {
                rest.push(data.vertex_buffer.clone());
            }
            let places = sheet.placing.places(&rest[index]);
            let dented = sheet.placing.places(&data.vertex_buffer);
            offsets.extend(dented.iter().zip(&places).map(|(dented, place)| dented - place));
            let normals = sheet.placing.normals(&rest[index]);
            vertices.extend(places.into_iter().zip(normals).map(|(place, normal)| [place, normal]));
        }
        let mut skin = Skin::new(&vertices, &triangles);
        skin.restore(|vertex| offsets[vertex as usize]);
        (Self { sheets, changes: Vec::new(), corners }, skin)
    }

    /// Writes what has changed in `skin` into the meshes. Nothing else in them is read or written.
    pub fn show(&mut self, graph: &mut Graph, skin: &mut Skin, rest: &[VertexBuffer]) {
        self.changes.clear();
        skin.take_changes(|change| self.changes.push(change));
        for (sheet, rest) in self.sheets.iter().zip(rest) {
            let own = sheet.first..sheet.first + rest.vertex_count();
            if self.changes.iter().any(|change| own.contains(&change.vertex)) {
                let mut data = sheet.data.data_ref();
                let bounds =
                    sheet.placing.write(&mut data.vertex_buffer, rest, sheet.first, &self.changes);
                drop(data);
                grow_bounds(graph, sheet.mesh, bounds, &mut self.corners);
            }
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

/// Adds the vertices that subdivision asks for, with every attribute half way between its parents'.
fn refine(data: &mut SurfaceData, Finer { halves, triangles }: Finer) {
    let (layout, size) =
        (data.vertex_buffer.layout().to_vec(), usize::from(data.vertex_buffer.vertex_size()));
    let mut vertices = data.vertex_buffer.modify();
    for ends in halves {
        let [mut half, other] =
            ends.map(|vertex| vertices.raw_data()[vertex as usize * size..][..size].to_vec());
        for attribute in &layout {
            let start = usize::from(attribute.offset);
            let bytes = start..start + usize::from(attribute.size * attribute.data_type.size());
            let (half, other) = (&mut half[bytes.clone()], &other[bytes]);
            if attribute.data_type == VertexAttributeDataType::F32 {
                for (half, other) in half.as_chunks_mut().0.iter_mut().zip(other.as_chunks().0) {
                    *half = f32::from_le_bytes(*half)
                        .midpoint(f32::from_le_bytes(*other))
                        .to_le_bytes();
                }
            } else if attribute.usage == Usage::Color
                && attribute.data_type == VertexAttributeDataType::U8
            {
                half.iter_mut().zip(other).for_each(|(half, other)| *half = half.midpoint(*other));
            }
        }
        let _ = vertices.push_vertex_raw(&half);
    }
    drop(vertices);
    data.geometry_buffer =
        TriangleBuffer::new(triangles.into_iter().map(TriangleDefinition).collect());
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
