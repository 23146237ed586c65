//! One primitive's vertices: read, completed as the specification says, and packed for the engine.

use super::source::Source;
use crate::fault::{Limit, Result, damaged};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector2, Vector3},
        math::{Matrix4Ext, TriangleDefinition},
    },
    scene::mesh::{
        buffer::{
            BytesStorage, TriangleBuffer, VertexAttributeDataType as Number,
            VertexAttributeDescriptor, VertexAttributeUsage as Usage, VertexBuffer,
        },
        surface::{BlendShapesContainer, InputBlendShapeData, SurfaceData},
    },
    utils::vec3_f16_from_f32,
};

/// An attribute that the primitive lacks is empty.
#[derive(Default)]
pub(super) struct Vertices {
    triangles: Vec<[u32; 3]>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    tangents: Vec<[f32; 4]>,
    uvs: [Vec<[f32; 2]>; 2],
    colours: Vec<[f32; 4]>,
    /// A vertex's four strongest joints, as indices into `joints`, with their weights.
    influences: Vec<[(u8, f32); 4]>,
    /// The skin's joints that move it.
    pub joints: Vec<usize>,
    /// What each shape key adds to the positions, the normals and the tangents.
    morphs: Vec<[Vec<[f32; 3]>; 3]>,
}

fn gather<T: Copy>(values: &mut Vec<T>, order: impl Iterator<Item = usize>) {
    if !values.is_empty() {
        *values = order.map(|index| values[index]).collect();
    }
}

impl Vertices {
    /// `uv_sets` are the two that the material uses. Its normal map uses the one at `normal_uvs`.
    pub fn read(source: &Source, uv_sets: [u32; 2], normal_uvs: usize) -> Result<Self> {
        let uvs = |set| Ok(source.attribute(&format!("TEXCOORD_{set}"))?.unwrap_or_default());
        let mut vertices = Self {
            triangles: source.triangles()?,
            positions: source.attribute("POSITION")?.unwrap_or_default(),
            normals: source.attribute("NORMAL")?.unwrap_or_default(),
            tangents: source.attribute("TANGENT")?.unwrap_or_default(),
            uvs: [uvs(uv_sets[0])?, uvs(uv_sets[1])?],
            colours: source.attribute("COLOR_0")?.unwrap_or_default(),
            ..Self::default()
        };
        // Physics would panic on it.
        if !vertices.positions.as_flattened().iter().all(|metres| metres.is_finite()) {
            return Err(damaged("a vertex's position is not a number"));
        }
        vertices.read_joints(source)?;
        Limit::MORPHS.check(source.primitive.targets.len() as u64)?;
        for target in &source.primitive.targets {
            let offsets = |name| match target.get(name) {
                Some(&accessor) => source.buffers.vectors(accessor, source.count),
                None => Ok(Vec::new()),
            };
            vertices.morphs.push([offsets("POSITION")?, offsets("NORMAL")?, offsets("TANGENT")?]);
        }
        if vertices.normals.is_empty() {
            vertices.shade_flat();
        }
        if vertices.tangents.is_empty() {
            vertices.find_tangents(normal_uvs);
        }
        Ok(vertices)
    }

    fn read_joints(&mut self, source: &Source) -> Result<()> {
        let mut strongest = Vec::new();
        for set in 0.. {
            let joints = source.attribute::<4>(&format!("JOINTS_{set}"))?;
            let weights = source.attribute::<4>(&format!("WEIGHTS_{set}"))?;
            let Some((joints, weights)) = joints.zip(weights) else { break };
            strongest.resize(source.count, [(0, 0.0); 4]);
            for ((best, joints), weights) in strongest.iter_mut().zip(joints).zip(weights) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|it| it.1 > 0.0) {
                    if weight > best[3].1 {
                        best[3] = (joint as usize, weight);
                        best.sort_by(|a, b| b.1.total_cmp(&a.1));
                    }
                }
            }
        }
        let used = strongest.as_flattened().iter().filter(|(_, weight)| *weight > 0.0);
        self.joints = used.map(|&(joint, _)| joint).collect();
        self.joints.sort_unstable();
        self.joints.dedup();
        Limit::JOINTS.check(self.joints.len() as u64)?;
        let compact = |best: &[(usize, f32); 4]| {
            let total = best.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
            best.map(|(joint, weight)| {
                (self.joints.binary_search(&joint).unwrap_or(0) as u8, weight / total)
            })
        };
        self.influences = strongest.iter().map(compact).collect();
        Ok(())
    }

    fn reorder(&mut self, order: impl Iterator<Item = usize> + Clone) {
        let offsets = self.morphs.iter_mut().flatten();
        for values in [&mut self.positions, &mut self.normals].into_iter().chain(offsets) {
            gather(values, order.clone());
        }
        self.uvs.iter_mut().for_each(|uvs| gather(uvs, order.clone()));
        gather(&mut self.tangents, order.clone());
        gather(&mut self.colours, order.clone());
        gather(&mut self.influences, order);
    }

    /// Gives each corner a vertex of its own, with its triangle's normal.
    fn shade_flat(&mut self) {
        let triangles = std::mem::take(&mut self.triangles);
        self.tangents.clear();
        self.reorder(triangles.as_flattened().iter().map(|&corner| corner as usize));
        self.triangles =
            (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|it| 3 * at + it)).collect();
        let normal = |corners: &[[f32; 3]; 3]| {
            let [a, b, c] = corners.map(Vector3::from);
            [<[f32; 3]>::from((b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or(Vector3::y()));
                3]
        };
        self.normals = self.positions.as_chunks().0.iter().flat_map(normal).collect();
    }

    /// A tangent points along rising U. With its sign, normal × tangent points up the picture.
    fn find_tangents(&mut self, uv_set: usize) {
        let uvs = &self.uvs[uv_set];
        self.tangents = vec![[0.0; 4]; self.positions.len()];
        for corners in self.triangles.iter().filter(|_| !uvs.is_empty()) {
            let [a, b, c] = corners.map(|at| Vector3::from(self.positions[at as usize]));
            let [at_a, at_b, at_c] = corners.map(|at| Vector2::from(uvs[at as usize]));
            let (to_b, to_c) = (at_b - at_a, at_c - at_a);
            let area = to_b.perp(&to_c);
            let along_u = ((b - a) * to_c.y - (c - a) * to_b.y) * area.signum();
            for &corner in corners {
                let sum = &mut self.tangents[corner as usize];
                *sum = [sum[0] + along_u.x, sum[1] + along_u.y, sum[2] + along_u.z, sum[3] - area];
            }
        }
        for (tangent, &normal) in self.tangents.iter_mut().zip(&self.normals) {
            let (sum, normal) = (Vector3::from_row_slice(&tangent[..3]), Vector3::from(normal));
            let square = (sum - normal * normal.dot(&sum)).try_normalize(1e-20);
            let any = || normal.cross(&Vector3::ith(normal.iamin(), 1.0)).try_normalize(0.0);
            let sign = if tangent[3] < 0.0 { -1.0 } else { 1.0 };
            *tangent = square.or_else(any).unwrap_or(Vector3::x()).push(sign).into();
        }
    }

    /// Makes it one copy of itself at each of `places`, for one draw call.
    pub fn repeat(&mut self, places: &[Matrix4<f32>]) {
        let (count, triangles) = (self.positions.len(), std::mem::take(&mut self.triangles));
        self.reorder((0..count).cycle().take(count * places.len()));
        for (copy, place) in places.iter().enumerate() {
            let (axes, own) = (place.basis(), copy * count..(copy + 1) * count);
            let for_normals = axes.try_inverse().unwrap_or(axes).transpose();
            let handedness = axes.determinant().signum();
            let unit = |vector: Vector3<f32>| vector.try_normalize(0.0).unwrap_or(Vector3::y());
            for at in own.clone() {
                let [x, y, z, sign] = self.tangents[at];
                self.positions[at] = place.transform_point(&self.positions[at].into()).into();
                self.normals[at] = unit(for_normals * Vector3::from(self.normals[at])).into();
                self.tangents[at] =
                    unit(axes * Vector3::new(x, y, z)).push(sign * handedness).into();
            }
            for offsets in self.morphs.iter_mut().flatten().filter(|it| !it.is_empty()) {
                offsets[own.clone()]
                    .iter_mut()
                    .for_each(|it| *it = (axes * Vector3::from(*it)).into());
            }
            self.triangles.extend(triangles.iter().map(|&[a, b, c]| {
                (if handedness < 0.0 { [a, c, b] } else { [a, b, c] })
                    .map(|it| it + own.start as u32)
            }));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// The first four attributes are those of the engine's own vertices, so any material can draw it.
    pub fn pack(self) -> Result<SurfaceData> {
        let is_skinned = !self.joints.is_empty();
        let attributes = [
            (Usage::Position, Number::F32, 3, true),
            (Usage::TexCoord0, Number::F32, 2, true),
            (Usage::Normal, Number::F32, 3, true),
            (Usage::Tangent, Number::F32, 4, true),
            (Usage::BoneWeight, Number::F32, 4, is_skinned),
            (Usage::BoneIndices, Number::U8, 4, is_skinned),
            (Usage::TexCoord1, Number::F32, 2, !self.uvs[1].is_empty()),
            (Usage::Color, Number::F32, 4, !self.colours.is_empty()),
        ];
        let layout: Vec<_> = (attributes.into_iter().zip(0..))
            .filter(|((.., is_present), _)| *is_present)
            .map(|((usage, data_type, size, _), shader_location)| VertexAttributeDescriptor {
                usage,
                data_type,
                size,
                divisor: 0,
                shader_location,
                normalized: false,
            })
            .collect();
        let size: u8 = layout.iter().map(|it| it.size * it.data_type.size()).sum();
        let mut words = Vec::<u32>::with_capacity(self.positions.len() * usize::from(size / 4));
        for at in 0..self.positions.len() {
            words.extend(self.positions[at].map(f32::to_bits));
            words.extend(self.uvs[0].get(at).unwrap_or(&[0.0; 2]).map(f32::to_bits));
            words.extend(self.normals[at].map(f32::to_bits));
            words.extend(self.tangents[at].map(f32::to_bits));
            if is_skinned {
                words.extend(self.influences[at].map(|(_, weight)| weight.to_bits()));
                words.push(u32::from_ne_bytes(self.influences[at].map(|(joint, _)| joint)));
            }
            words.extend(self.uvs[1].get(at).into_iter().flat_map(|uv| uv.map(f32::to_bits)));
            words.extend(self.colours.get(at).into_iter().flat_map(|it| it.map(f32::to_bits)));
        }
        let vertices =
            VertexBuffer::new_with_layout(&layout, self.positions.len(), BytesStorage::new(words))
                .map_err(damaged)?;
        let triangles = self.triangles.into_iter().map(TriangleDefinition).collect();
        let mut data = SurfaceData::new(vertices, TriangleBuffer::new(triangles));
        let shapes: Vec<_> = self.morphs.into_iter().map(blend_shape).collect();
        data.blend_shapes_container = (!shapes.is_empty())
            .then(|| BlendShapesContainer::from_lists(&data.vertex_buffer, &shapes));
        Ok(data)
    }
}

fn blend_shape(morph: [Vec<[f32; 3]>; 3]) -> InputBlendShapeData {
    let [positions, normals, tangents] = morph.map(|offsets| {
        let moved = (0..).zip(offsets).filter(|(_, offset)| *offset != [0.0; 3]);
        moved.map(|(vertex, offset)| (vertex, vec3_f16_from_f32(offset.into()))).collect()
    });
    InputBlendShapeData { name: String::new(), default_weight: 0.0, positions, normals, tangents }
}
