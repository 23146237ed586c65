//! Reads a mesh's vertices into the body's frame, and writes the skin's changes back into them.

use crate::Change;
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::Matrix4,
    scene::mesh::buffer::{
        AttributeViewRef, VertexAttributeUsage as Usage, VertexBuffer, VertexWriteTrait,
    },
};
use glam::{Mat3A, Quat, Vec3A, Vec4};

/// How a mesh lies in its body's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placing {
    to_frame: Matrix4<f32>,
    to_mesh: Mat3A,
    /// Takes the axis of a turn to the mesh's space. None if the mesh is stretched more in one way
    /// than another, since a turn is then no turn there.
    axis_to_mesh: Option<Mat3A>,
}

impl Placing {
    pub fn new(to_frame: Matrix4<f32>) -> Self {
        let linear = Mat3A::from_mat4(to_frame.into());
        let to_mesh = linear.inverse();
        // Its sign also turns an axis round in a mirror.
        let rotation = to_mesh * linear.determinant().cbrt();
        let is_even = (rotation * rotation.transpose()).abs_diff_eq(Mat3A::IDENTITY, 1e-5);
        Self { to_frame, to_mesh, axis_to_mesh: is_even.then_some(rotation) }
    }

    /// In the body's frame.
    pub fn places(&self, vertices: &VertexBuffer) -> Vec<Vector3<f32>> {
        let places = read_all(vertices, Usage::Position);
        places.map(|place| self.to_frame.transform_point(&place.into()).coords).collect()
    }

    /// In the body's frame.
    pub fn normals(&self, vertices: &VertexBuffer) -> impl Iterator<Item = Vector3<f32>> {
        let normals = read_all(vertices, Usage::Normal);
        normals.map(|normal| (self.to_mesh.transpose() * Vec3A::from(normal)).normalize().into())
    }

    /// Returns the corners of a box round what it wrote.
    pub fn write(
        &self,
        vertices: &mut VertexBuffer,
        rest: &VertexBuffer,
        changes: &[Change],
    ) -> [Vector3<f32>; 2] {
        let [places, normals] =
            [Usage::Position, Usage::Normal].map(|usage| rest.attribute_view::<[f32; 3]>(usage));
        let tangents = rest.attribute_view::<[f32; 4]>(Usage::Tangent);
        let (mut vertices, mut low, mut high) = (vertices.modify(), Vec3A::MAX, Vec3A::MIN);
        for change in changes {
            let index = change.vertex as usize;
            let Some(mut new) = vertices.get_mut(index) else { continue };
            let [place, normal] = [&places, &normals].map(|all| Vec3A::from(read(all, index)));
            let tangent = Vec4::from(read(&tangents, index));
            let place = place + self.to_mesh * Vec3A::from(change.offset);
            let [normal, along] =
                self.turn(change.turn.into(), [normal, Vec3A::from_vec4(tangent)]);
            let _ = new.cast_attribute(Usage::Position).map(|new| *new = place.to_array());
            let _ = new.cast_attribute(Usage::Normal).map(|new| *new = normal.to_array());
            let tangent = along.extend(tangent.w).to_array();
            let _ = new.cast_attribute(Usage::Tangent).map(|new| *new = tangent);
            (low, high) = (low.min(place), high.max(place));
        }
        [low, high].map(Into::into)
    }

    /// What has not turned keeps its exact value.
    #[inline]
    fn turn(&self, turn: Quat, [normal, tangent]: [Vec3A; 2]) -> [Vec3A; 2] {
        if turn == Quat::IDENTITY {
            return [normal, tangent];
        }
        let Self { to_frame, to_mesh, axis_to_mesh } = *self;
        let Some(axis_to_mesh) = axis_to_mesh else {
            let to_frame = Mat3A::from_mat4(to_frame.into());
            return [
                (to_frame.transpose() * (turn * (to_mesh.transpose() * normal)))
                    .normalize_or(normal),
                (to_mesh * (turn * (to_frame * tangent))).normalize_or(tangent),
            ];
        };
        let axis = axis_to_mesh * Vec3A::from_vec4(turn.into());
        [normal, tangent].map(|old| {
            let sideways = axis.cross(old + old);
            old + sideways * turn.w + axis.cross(sideways)
        })
    }
}

/// Zero for an attribute that the mesh does not have.
#[inline]
fn read<T: Copy + Default>(all: &Option<AttributeViewRef<T>>, index: usize) -> T {
    all.as_ref().and_then(|all| all.get(index)).copied().unwrap_or_default()
}

fn read_all(vertices: &VertexBuffer, usage: Usage) -> impl Iterator<Item = [f32; 3]> {
    let all = vertices.attribute_view(usage);
    (0..vertices.vertex_count() as usize).map(move |index| read(&all, index))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::scene::mesh::vertex::StaticVertex;

    #[test]
    fn a_vertex_changes_alike_in_the_frame_whether_its_mesh_is_scaled_mirrored_or_stretched() {
        let old = StaticVertex {
            position: Vector3::new(1.0, 2.0, 3.0),
            normal: Vector3::new(0.6, 0.0, 0.8),
            tangent: Vector3::new(0.8, 0.0, -0.6).push(-1.0),
            ..Default::default()
        };
        let (offset, turn) =
            (Vector3::new(0.1, -0.2, 0.05), UnitQuaternion::new(Vector3::new(0.3, -0.5, 0.2)));
        let rest = VertexBuffer::new(1, vec![old]).unwrap();
        for scale in [[1.0; 3], [0.01; 3], [2.0, -2.0, 2.0], [3.0, 0.1, 1.0], [-3.0, 0.1, 1.0]] {
            let to_frame = Matrix4::new_rotation(Vector3::new(1.0, 0.4, -2.0))
                * Matrix4::new_nonuniform_scaling(&scale.into());
            let (mut vertices, normals) =
                (rest.clone(), to_frame.try_inverse().unwrap().transpose());
            let changes = [0, 1].map(|vertex| Change { vertex, offset, turn });
            Placing::new(to_frame).write(&mut vertices, &rest, &changes);
            let new = vertices.cast_data_ref::<StaticVertex>().unwrap()[0];
            let moved = to_frame.transform_vector(&(new.position - old.position));
            assert!((moved - offset).norm() < 1e-5 && new.tangent.w == -1.0, "{scale:?}");
            for (matrix, old, new) in [
                (normals, old.normal, new.normal),
                (to_frame, old.tangent.xyz(), new.tangent.xyz()),
            ] {
                let [before, after] =
                    [old, new].map(|way| matrix.transform_vector(&way).normalize());
                assert!((turn * before - after).norm() < 1e-4, "{scale:?}");
                assert!((new.norm() - 1.0).abs() < 1e-5, "{scale:?}");
            }
        }
    }
}
