//! A deformer's undented shape. It is made once, and all its instances share it until each is dented.

use super::placing::Placing;
use crate::{Finer, Skin, lists::Lists, patch::Patch, shell::Piece, subdivide};
use fulcrum_bodies::{lineage, pose};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::{algebra::Matrix4, math::TriangleDefinition, parking_lot::Mutex},
    scene::mesh::{
        Mesh,
        buffer::{
            BytesStorage, TriangleBuffer, VertexAttributeDataType, VertexAttributeUsage as Usage,
            VertexBuffer,
        },
        surface::{SurfaceData, SurfaceResource},
    },
};
use glam::Vec3A;
use std::{
    collections::BTreeMap,
    ops::{Deref, DerefMut},
    sync::{Arc, Weak},
};

/// The most vertices that subdivision adds to one deformer's meshes.
const VERTEX_BUDGET: usize = 20_000;
/// The engine sends a changed surface to the GPU whole, so a larger one is cut up. Each part is a draw call.
const MOST_IN_PART: usize = 16_384;

/// By all that each was made from.
static KNOWN: Mutex<BTreeMap<Vec<u64>, Weak<Original>>> = Mutex::new(BTreeMap::new());

/// A surface of one of the deformer's meshes.
#[derive(Clone, Debug)]
pub(super) struct Source {
    /// Its mesh's index among those, and its own in that mesh.
    pub indices: [usize; 2],
    /// Held, so that no other surface is given its key.
    data: SurfaceResource,
    to_frame: Matrix4<f32>,
}

/// All or some of a source, subdivided.
#[derive(Debug)]
pub(super) struct Part {
    pub source: Source,
    pub placing: Placing,
    pub vertices: VertexBuffer,
    pub triangles: Vec<TriangleDefinition>,
}

/// For each of the skin's vertices, the parts that have it and its index in each.
#[derive(Debug, Default)]
pub(super) struct Copies {
    pub count: u32,
    pub lists: Lists<[u32; 2]>,
}

#[derive(Debug)]
pub(super) struct Original {
    pub parts: Vec<Part>,
    pub copies: Arc<Copies>,
    pub skin: SharedSkin,
}

/// A skin that is copied when it is first changed.
#[derive(Clone, Debug, Default)]
pub(super) struct SharedSkin {
    skin: Arc<Skin>,
    pub is_own: bool,
}

impl Deref for SharedSkin {
    type Target = Skin;

    fn deref(&self) -> &Skin {
        &self.skin
    }
}

impl DerefMut for SharedSkin {
    fn deref_mut(&mut self) -> &mut Skin {
        self.is_own = true;
        Arc::make_mut(&mut self.skin)
    }
}

/// How a mesh lies in its body's frame, with none of the rounding that depends on where the body is.
fn to_frame(graph: &Graph, mesh: Handle<Node>, body: Handle<Node>) -> Matrix4<f32> {
    let in_frame = |node: Handle<Node>| {
        pose(graph, body).inverse().to_homogeneous() * graph[node].global_transform()
    };
    if !lineage(graph, mesh).any(|node| node.handle() == body) {
        return in_frame(mesh);
    }
    let scale = in_frame(body).fixed_resize::<3, 3>(0.0);
    let grain = (scale.amax().log2().round() - 18.0).exp2();
    let scale = scale.map(|it| (it / grain).round() * grain + 0.0).to_homogeneous();
    let between = lineage(graph, mesh).take_while(|node| node.handle() != body);
    scale * between.fold(Matrix4::identity(), |below, node| node.local_transform().matrix() * below)
}

impl Source {
    pub fn all(graph: &Graph, meshes: &[Handle<Node>], body: Handle<Node>) -> Vec<Self> {
        let of_mesh = |(mesh, &handle): (usize, &Handle<Node>)| {
            let (surfaces, to_frame) = (
                graph.try_get_of_type::<Mesh>(handle).map_or(&[][..], Mesh::surfaces),
                to_frame(graph, handle, body),
            );
            surfaces.iter().enumerate().map(move |(index, surface)| Self {
                indices: [mesh, index],
                data: surface.data(),
                to_frame,
            })
        };
        meshes.iter().enumerate().flat_map(of_mesh).collect()
    }

    pub fn vertex_count(&self) -> u32 {
        self.data.data_ref().vertex_buffer.vertex_count()
    }

    /// Of its vertices as they are now, in the body's frame.
    fn places(&self) -> Vec<Vector3<f32>> {
        Placing::new(self.to_frame).places(&self.data.data_ref().vertex_buffer)
    }

    fn identity(&self) -> impl Iterator<Item = u64> {
        let data = self.data.data_ref();
        let edits =
            [data.vertex_buffer.modifications_count(), data.geometry_buffer.modifications_count()];
        let own = [self.data.key(), self.indices[0] as u64].into_iter().chain(edits);
        own.chain(self.to_frame.iter().map(|it| it.to_bits().into()))
    }
}

impl Original {
    /// With no edge over `longest` metres.
    pub fn shared(sources: &[Source], longest: f32) -> Arc<Self> {
        let key: Vec<_> =
            sources.iter().flat_map(Source::identity).chain([longest.to_bits().into()]).collect();
        if let Some(known) = KNOWN.lock().get(&key).and_then(Weak::upgrade) {
            return known;
        }
        let vertices = sources.iter().map(|it| it.data.data_ref().vertex_buffer.clone()).collect();
        let (made, mut known) =
            (Arc::new(Self::new(sources, vertices, longest, VERTEX_BUDGET)), KNOWN.lock());
        known.retain(|_, it| it.strong_count() > 0);
        known.insert(key, Arc::downgrade(&made));
        made
    }

    /// For a scene that was saved in play, whose sources are dented. `rest` has their undented vertices.
    pub fn of_saved(sources: &[Source], rest: Vec<VertexBuffer>, longest: f32) -> Arc<Self> {
        let offsets = |(source, rest): (&Source, &VertexBuffer)| {
            let undented = Placing::new(source.to_frame).places(rest);
            source.places().into_iter().zip(undented).map(|(dented, place)| dented - place)
        };
        let offsets: Vec<_> = sources.iter().zip(&rest).flat_map(offsets).collect();
        let mut original = Self::new(sources, rest, longest, 0);
        original.skin.restore(|vertex| offsets[vertex as usize]);
        Arc::new(original)
    }

    /// Subdivision adds at most `budget` vertices.
    fn new(sources: &[Source], rest: Vec<VertexBuffer>, longest: f32, budget: usize) -> Self {
        let shape = |(source, rest): (&Source, &VertexBuffer)| {
            let triangles: Vec<_> =
                source.data.data_ref().geometry_buffer.iter().map(|it| it.0).collect();
            (Placing::new(source.to_frame).places(rest), triangles)
        };
        let shapes: Vec<_> = sources.iter().zip(&rest).map(shape).collect();
        let shapes: Vec<_> =
            shapes.iter().map(|(places, triangles)| (&places[..], &triangles[..])).collect();
        let (mut vertices, mut faces, mut parts, mut copies) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for ((source, rest), finer) in
            sources.iter().zip(rest).zip(subdivide(&shapes, longest, budget))
        {
            let (placing, first) = (Placing::new(source.to_frame), vertices.len() as u32);
            faces
                .extend(finer.triangles.iter().map(|corners| corners.map(|vertex| vertex + first)));
            let mut whole = SurfaceData::new(rest, TriangleBuffer::default());
            refine(&mut whole, finer);
            let places = placing.places(&whole.vertex_buffer);
            vertices.extend(
                places
                    .iter()
                    .zip(placing.normals(&whole.vertex_buffer))
                    .map(|(&place, normal)| [place, normal]),
            );
            for (used, triangles) in cut_up(&whole.geometry_buffer, &places) {
                copies.extend(
                    (0..)
                        .zip(&used)
                        .map(|(index, vertex)| (first + vertex, [parts.len() as u32, index])),
                );
                parts.push(Part {
                    source: source.clone(),
                    placing,
                    vertices: picked(&whole.vertex_buffer, &used),
                    triangles,
                });
            }
        }
        let copies = Copies {
            count: vertices.len() as u32,
            lists: Lists::new(vertices.len(), copies.iter().copied()),
        };
        let skin = SharedSkin {
            skin: Skin::for_edges(&vertices, &faces, Some(longest)).into(),
            is_own: false,
        };
        Self { parts, copies: copies.into(), skin }
    }
}

/// For each part, the vertices that it uses, and its triangles as indices into those.
fn cut_up(
    triangles: &TriangleBuffer,
    places: &[Vector3<f32>],
) -> Vec<(Vec<u32>, Vec<TriangleDefinition>)> {
    let count = places.len() as u32;
    let mut faces: Vec<_> = triangles
        .iter()
        .map(|it| it.0)
        .filter(|it| it.iter().all(|&vertex| vertex < count))
        .collect();
    if faces.len() <= MOST_IN_PART {
        return vec![((0..count).collect(), faces.into_iter().map(TriangleDefinition).collect())];
    }
    let runs = Patch::divide(&mut faces, MOST_IN_PART, |it| {
        it.iter().map(|&vertex| Vec3A::from(places[vertex as usize])).sum()
    });
    let parts = runs.into_iter().map(|run| Piece::new(&faces[run]));
    parts.map(|it| (it.points, it.faces.into_iter().map(TriangleDefinition).collect())).collect()
}

fn picked(all: &VertexBuffer, used: &[u32]) -> VertexBuffer {
    let size = usize::from(all.vertex_size());
    let bytes: Vec<_> =
        used.iter().map(|&vertex| &all.raw_data()[vertex as usize * size..][..size]).collect();
    let layout = Vec::from_iter(all.layout_descriptor());
    VertexBuffer::new_with_layout(&layout, used.len(), BytesStorage::new(bytes.concat()))
        .unwrap_or_default()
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
