//! A primitive's attributes and triangles, from its accessors or from a Draco stream.

use super::{buffers::Buffers, schema::Primitive};
use crate::fault::{Result, damaged};
use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

pub(super) struct Source<'a> {
    pub buffers: &'a Buffers<'a>,
    pub primitive: &'a Primitive,
    decoded: Option<Mesh>,
    /// Vertices.
    pub count: usize,
}

impl<'a> Source<'a> {
    /// The primitive must have positions.
    pub fn new(buffers: &'a Buffers, primitive: &'a Primitive) -> Result<Self> {
        let count = buffers.accessor(primitive.attributes["POSITION"])?.count;
        let Some(draco) = &primitive.extensions.draco else {
            return Ok(Self { buffers, primitive, decoded: None, count });
        };
        // The declared counts were checked against the limits. Exporters' are sometimes a little low.
        let corners =
            primitive.indices.map_or(Ok(count), |it| buffers.accessor(it).map(|it| it.count))?;
        let most = 2 * corners.max(count) as u64 + 1000;
        let limits = DecodeLimits::default().with_max_points(most).with_max_faces(most);
        let mut stream = DecoderBuffer::new(buffers.view(draco.buffer_view)?).with_limits(limits);
        let mut mesh = Mesh::new();
        (MeshDecoder::new().decode(&mut stream, &mut mesh))
            .map_err(|cause| damaged(format_args!("Draco: {cause}")))?;
        Ok(Self { buffers, primitive, count: mesh.num_points(), decoded: Some(mesh) })
    }

    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|it| it.attributes.get(name));
        let Some((mesh, &id)) = self.decoded.as_ref().zip(id) else {
            return self.buffers.vectors(index, self.count).map(Some);
        };
        let accessor = self.buffers.accessor(index)?;
        let stored = mesh.attribute_by_unique_id(id);
        let stored = stored.ok_or_else(|| damaged(format_args!("its Draco data has no {name}")))?;
        let (normalise, width) = (accessor.normalise(), accessor.width());
        let numbers = stored.read_f32s(self.count, width);
        let vector = |stored: &[f32]| {
            std::array::from_fn(|at| stored.get(at).map_or(1.0, |&it| normalise(it)))
        };
        Ok(Some(numbers.chunks(width).map(vector).collect()))
    }

    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        let triangles: Vec<_> = match &self.decoded {
            Some(mesh) => mesh.faces().iter().map(|face| face.map(|point| point.0)).collect(),
            None => {
                let corners = match self.primitive.indices {
                    Some(accessor) => self.buffers.indices(accessor)?,
                    None => (0..self.count as u32).collect(),
                };
                let threes = corners.windows(3);
                match self.primitive.mode {
                    TRIANGLE_STRIP => threes
                        .enumerate()
                        .map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]])
                        .collect(),
                    TRIANGLE_FAN => threes.map(|it| [it[1], it[2], corners[0]]).collect(),
                    _ => corners.as_chunks().0.to_vec(),
                }
            }
        };
        if triangles.as_flattened().iter().any(|&corner| corner as usize >= self.count) {
            return Err(damaged("a triangle has a corner that is not one of its vertices"));
        }
        Ok(triangles)
    }
}
