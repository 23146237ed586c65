//! Many surfaces of one material, copied into one mesh in world space.

use crate::piece::{self, diameter, set_drawn};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::{
        algebra::Matrix4,
        math::{TriangleDefinition, aabb::AxisAlignedBoundingBox},
    },
    scene::{
        base::BaseBuilder,
        mesh::{
            Mesh, MeshBuilder,
            buffer::{
                BytesStorage, TriangleBuffer, VertexAttribute, VertexAttributeDataType,
                VertexAttributeUsage as Usage, VertexBuffer,
            },
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};
use meshoptimizer_rs::{Positions, SimplifyOptions, SimplifySettings, Workspace, simplify};
use std::ops::Range;

pub(crate) const NAME: &str = "Merged scenery";
/// Metres beyond which it is drawn with fewer triangles, and by how much those may be out: about a headset's pixel.
const FAR: f32 = 30.0;
const FAR_ERROR: f32 = 0.025;
/// A mesh with fewer triangles is not worth simplifying.
pub(crate) const HEAVY: usize = 2000;
/// Radians. What looks smaller than this, about three of a headset's pixels, is not drawn.
pub(crate) const SPECK: f32 = 0.0025;

pub(crate) struct Batch {
    node: Handle<Node>,
    data: SurfaceResource,
    /// The vertices that came from each mesh.
    sources: Vec<(Handle<Node>, Range<u32>)>,
    /// The triangles of the level of detail that is not in use.
    spare: Option<Vec<TriangleDefinition>>,
    is_far: bool,
    is_drawn: bool,
    bounds: AxisAlignedBoundingBox,
    /// Metres across its largest source.
    largest: f32,
}

/// From the nearest eye, and 0 if there is none.
pub(crate) fn distance(bounds: &AxisAlignedBoundingBox, eyes: &[Vector3<f32>]) -> f32 {
    let gaps = eyes.iter().map(|eye| (eye.sup(&bounds.min).inf(&bounds.max) - eye).norm());
    gaps.reduce(f32::min).unwrap_or(0.0)
}

/// Takes packed vertices into world space, and adds their places to `places`.
fn place_vertices(
    bytes: &mut [u8],
    buffer: &VertexBuffer,
    transform: &Matrix4<f32>,
    places: &mut Vec<[f32; 3]>,
) {
    let linear = transform.fixed_resize::<3, 3>(0.0);
    let (for_normals, handedness) =
        (linear.try_inverse().unwrap_or_default().transpose(), linear.determinant().signum());
    let is_vector = |it: &&VertexAttribute| {
        it.data_type == VertexAttributeDataType::F32
            && it.size >= 3
            && [Usage::Position, Usage::Normal, Usage::Tangent].contains(&it.usage)
    };
    for attribute in buffer.layout().iter().filter(is_vector) {
        for vertex in bytes.chunks_exact_mut(buffer.vertex_size().into()) {
            let numbers = vertex[attribute.offset.into()..][..4 * usize::from(attribute.size)]
                .as_chunks_mut()
                .0;
            let old = Vector3::from_fn(|axis, _| f32::from_ne_bytes(numbers[axis]));
            let new = match attribute.usage {
                Usage::Position => transform.transform_point(&old.into()).coords,
                Usage::Normal => (for_normals * old).try_normalize(0.0).unwrap_or(old),
                _ => (linear * old).try_normalize(0.0).unwrap_or(old),
            };
            numbers.iter_mut().zip(&new).for_each(|(number, new)| *number = new.to_ne_bytes());
            match (attribute.usage, numbers.get_mut(3)) {
                (Usage::Position, _) => places.push(new.into()),
                (Usage::Tangent, Some(sign)) => {
                    *sign = (f32::from_ne_bytes(*sign) * handedness).to_ne_bytes()
                }
                _ => {}
            }
        }
    }
}

fn simplified(
    triangles: &[TriangleDefinition],
    places: &[[f32; 3]],
) -> Option<Vec<TriangleDefinition>> {
    let corners: Vec<_> = triangles.iter().flat_map(|it| it.0).collect();
    // Borders stay, or a crack would open between two materials.
    let options =
        SimplifyOptions::ERROR_ABSOLUTE | SimplifyOptions::PRUNE | SimplifyOptions::LOCK_BORDER;
    let settings = SimplifySettings { target_index_count: 0, target_error: FAR_ERROR, options };
    let fewer =
        simplify(&corners, Positions::from_packed(places), settings, &mut Workspace::default())
            .ok()?
            .indices;
    (fewer.len() * 10 < corners.len() * 9)
        .then(|| fewer.as_chunks().0.iter().copied().map(TriangleDefinition).collect())
}

impl Batch {
    /// `parts` are meshes, each with the index of a surface, that have one key.
    pub fn new(
        graph: &mut Graph,
        parts: &[(Handle<Node>, usize)],
        key: piece::Key,
    ) -> Option<Self> {
        let (mut bytes, mut places, mut triangles, mut sources) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut bounds, mut largest, mut pattern) =
            (AxisAlignedBoundingBox::default(), 0f32, None);
        for &(node, index) in parts {
            let mesh = graph.try_get_of_type::<Mesh>(node).ok()?;
            let (surface, transform) = (mesh.surfaces().get(index)?, mesh.global_transform());
            let (data, first, start) =
                (surface.data_ref().data_ref(), places.len() as u32, bytes.len());
            let (vertices, count) = (&data.vertex_buffer, data.vertex_buffer.vertex_count());
            bytes.extend_from_slice(vertices.raw_data());
            place_vertices(&mut bytes[start..], vertices, &transform, &mut places);
            let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            let whole =
                data.geometry_buffer.iter().filter(|it| it.0.iter().all(|&corner| corner < count));
            triangles.extend(
                whole.map(|it| TriangleDefinition(order.map(|corner| first + it.0[corner]))),
            );
            sources.push((node, first..first + count));
            bounds.add_box(piece::bounds(mesh));
            largest = largest.max(diameter(&piece::bounds(mesh)));
            pattern.get_or_insert_with(|| {
                (Vec::from_iter(vertices.layout_descriptor()), surface.material().clone())
            });
        }
        let (layout, material) = pattern?;
        // Details are merged again in play, where there is no time to simplify them.
        let spare = (key.is_large && triangles.len() >= HEAVY)
            .then(|| simplified(&triangles, &places))
            .flatten();
        let vertices =
            VertexBuffer::new_with_layout(&layout, places.len(), BytesStorage::new(bytes)).ok()?;
        let data = SurfaceResource::new_embedded(SurfaceData::new(
            vertices,
            TriangleBuffer::new(triangles),
        ));
        let surface = SurfaceBuilder::new(data.clone()).with_material(material).build();
        let base = BaseBuilder::new().with_name(NAME).with_cast_shadows(key.casts_shadows);
        let node = MeshBuilder::new(base).with_surfaces(vec![surface]).build(graph).to_base();
        graph.update_hierarchical_data_for_descendants(node);
        Some(Self { node, data, sources, spare, is_far: false, is_drawn: true, bounds, largest })
    }

    pub fn node(&self) -> Handle<Node> {
        self.node
    }

    /// Takes out the triangles of one mesh. Only the indices are sent to the GPU again.
    pub fn leave_out(&mut self, mesh: Handle<Node>) {
        let gone: Vec<_> =
            self.sources.extract_if(.., |source| source.0 == mesh).map(|source| source.1).collect();
        let stays = |triangle: &TriangleDefinition| {
            !gone.iter().any(|range| range.contains(&triangle.0[0]))
        };
        let triangles = &mut self.data.data_ref().geometry_buffer;
        triangles.set_triangles(triangles.iter().copied().filter(stays).collect());
        self.spare.iter_mut().for_each(|spare| spare.retain(stays));
    }

    /// Chooses its level of detail for the nearest eye.
    pub fn show(&mut self, graph: &mut Graph, eyes: &[Vector3<f32>]) {
        let distance = distance(&self.bounds, eyes);
        let is_far = distance > if self.is_far { FAR } else { FAR * 1.2 };
        if let Some(spare) = self.spare.as_mut().filter(|_| is_far != self.is_far) {
            let triangles = &mut self.data.data_ref().geometry_buffer;
            triangles.set_triangles(std::mem::replace(spare, triangles.triangles_ref().to_vec()));
        }
        self.is_far = is_far;
        let is_drawn = !self.sources.is_empty() && self.largest >= SPECK * distance;
        if std::mem::replace(&mut self.is_drawn, is_drawn) != is_drawn {
            set_drawn(graph, self.node, is_drawn);
        }
    }
}
