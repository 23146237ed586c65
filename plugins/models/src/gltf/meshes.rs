//! The surfaces of a document's meshes. Nodes that use one mesh share them.

use super::{
    buffers::Buffers,
    materials::Materials,
    schema::{Attributes, Node},
    source::Source,
    vertices::Vertices,
};
use crate::{
    fault::{Result, damaged, item},
    notes::Notes,
};
use fyrox::{
    asset::untyped::ResourceKind,
    core::{
        algebra::{Matrix4, Quaternion, UnitQuaternion, Vector3},
        uuid::Uuid,
    },
    scene::mesh::surface::{BlendShape, Surface, SurfaceResource},
};
use std::collections::HashMap;

const TRIANGLES: u32 = 4;

/// A surface, and the joints of its node's skin that move it.
pub(super) type Piece = (Surface, Vec<usize>);

pub(super) struct Meshes<'a> {
    buffers: &'a Buffers<'a>,
    materials: Materials<'a>,
    notes: &'a mut Notes,
    shared: HashMap<usize, Vec<Piece>>,
}

impl<'a> Meshes<'a> {
    pub fn new(buffers: &'a Buffers, materials: Materials<'a>, notes: &'a mut Notes) -> Self {
        Self { buffers, materials, notes, shared: HashMap::new() }
    }

    pub fn pieces(&mut self, node: &Node, mesh: usize) -> Result<Vec<Piece>> {
        if let Some(instancing) = &node.extensions.instancing {
            return self.build(mesh, Some(&self.places(&instancing.attributes)?));
        }
        if !self.shared.contains_key(&mesh) {
            let pieces = self.build(mesh, None)?;
            self.shared.insert(mesh, pieces);
        }
        Ok(self.shared[&mesh].clone())
    }

    pub fn blend_shapes(&self, node: &Node, mesh: usize) -> Vec<BlendShape> {
        let mesh = &self.buffers.document.meshes[mesh];
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let shape = |index: usize| BlendShape {
            // The engine's are percentages.
            weight: 100.0 * weights.get(index).unwrap_or(&0.0),
            name: mesh.extras["targetNames"][index].as_str().map_or(index.to_string(), Into::into),
        };
        (0..mesh.primitives.first().map_or(0, |first| first.targets.len())).map(shape).collect()
    }

    fn build(&mut self, mesh: usize, places: Option<&[Matrix4<f32>]>) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for primitive in &item(&self.buffers.document.meshes, mesh, "mesh")?.primitives {
            if primitive.mode < TRIANGLES {
                self.notes.warn("its loose points and lines are left out. Give them faces.");
                continue;
            } else if !primitive.attributes.contains_key("POSITION") {
                continue;
            }
            let (uv_sets, normal_uvs) = self.materials.description(primitive.material)?.uv_sets();
            let source = Source::new(self.buffers, primitive)?;
            let mut vertices = Vertices::read(&source, uv_sets, normal_uvs)?;
            places.inspect(|places| vertices.repeat(places));
            if vertices.is_empty() {
                continue;
            }
            let joints = vertices.joints.clone();
            // An embedded one would be saved in any level that changes the surface's material.
            let data =
                SurfaceResource::new_ok(Uuid::new_v4(), ResourceKind::External, vertices.pack()?);
            let mut surface = Surface::new(data);
            let has_colours = primitive.attributes.contains_key("COLOR_0");
            surface.set_material(self.materials.get(primitive.material, has_colours)?);
            pieces.push((surface, joints));
        }
        Ok(pieces)
    }

    /// Of a node's GPU instances, in its own space.
    fn places(&self, attributes: &Attributes) -> Result<Vec<Matrix4<f32>>> {
        let any = attributes.values().next().map(|&index| self.buffers.accessor(index));
        let count = any.transpose()?.map_or(1, |accessor| accessor.count);
        let read = |name: &str, default: [f32; 4]| match attributes.get(name) {
            Some(&accessor) => self.buffers.vectors(accessor, count),
            None => Ok(vec![default; count]),
        };
        let (moves, turns, scales) = (
            read("TRANSLATION", [0.0; 4])?,
            read("ROTATION", [0.0, 0.0, 0.0, 1.0])?,
            read("SCALE", [1.0; 4])?,
        );
        let place = |at: usize| {
            let ([x, y, z, _], [width, height, depth, _]) = (moves[at], scales[at]);
            let turn = UnitQuaternion::new_normalize(Quaternion::from(turns[at])).to_homogeneous();
            let place = turn
                .prepend_nonuniform_scaling(&Vector3::new(width, height, depth))
                .append_translation(&Vector3::new(x, y, z));
            Some(place).filter(|place| place.sum().is_finite())
        };
        (0..count)
            .map(place)
            .collect::<Option<_>>()
            .ok_or_else(|| damaged("an instance's place is not a number"))
    }
}
