//! Measures a model's wheels, and moves them. Only the vehicle's axes count, not the wheels' own.

use super::facing::Shape;
use crate::Wheel;
use fulcrum_bodies::{is_below, lineage, pose, rigid_part, rotation_below};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::{Matrix4, Quaternion},
    scene::{
        collider::{Collider, ColliderShape},
        mesh::{
            Mesh,
            buffer::{VertexAttributeUsage, VertexReadTrait},
        },
    },
};

/// A wheel's node as it was modelled, in its parent's space.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub(super) struct Rest {
    position: Vector3<f32>,
    rotation: UnitQuaternion<f32>,
}

impl Rest {
    pub fn of(node: &Node) -> Self {
        Self {
            position: **node.local_transform().position(),
            rotation: **node.local_transform().rotation(),
        }
    }

    pub fn restore(&self, node: &mut Node) {
        node.local_transform_mut().set_position(self.position).set_rotation(self.rotation);
    }
}

/// From a node's space to the body's frame, which is in world metres.
fn to_body(graph: &Graph, node: Handle<Node>, body: Handle<Node>) -> Matrix4<f32> {
    let below = lineage(graph, node).take_while(|node| node.handle() != body);
    pose(graph, body).inverse().to_homogeneous()
        * graph[body].global_transform()
        * below.fold(Matrix4::identity(), |inner, node| node.local_transform().matrix() * inner)
}

/// The meshes at and below `wheel`. None if it has none.
pub(super) fn shape(graph: &Graph, wheel: Handle<Node>, body: Handle<Node>) -> Option<Shape<'_>> {
    let mut points = Vec::new();
    for (node, mesh) in
        graph.traverse_iter(wheel).filter_map(|(handle, node)| Some((handle, node.cast::<Mesh>()?)))
    {
        let matrix = to_body(graph, node, body);
        for surface in mesh.surfaces() {
            let mut data = surface.data_ref().state();
            let vertices = data.data().into_iter().flat_map(|data| data.vertex_buffer.iter());
            let own = vertices.filter_map(|it| it.read_3_f32(VertexAttributeUsage::Position).ok());
            points.extend(own.map(|point| matrix.transform_point(&point.into())));
        }
    }
    (!points.is_empty()).then(|| Shape { name: graph[wheel].name(), points })
}

/// A wheel's centre and radius in the vehicle's frame, which `facing` takes to the body's.
pub(super) fn measure(wheel: &Shape, facing: &UnitQuaternion<f32>) -> (Point3<f32>, f32) {
    let [[x, _], [y, height], [z, _]] =
        [0, 1, 2].map(|axis| wheel.span(&(facing * Vector3::ith(axis, 1.0))));
    (Point3::new(x, y, z), height / 2.0)
}

/// Takes colliders that were made from the wheels' meshes out of use. The rays do their work.
pub(super) fn disable_colliders(graph: &mut Graph, body: Handle<Node>, wheels: &[Handle<Node>]) {
    for child in graph[body].children().to_vec() {
        if let Ok(ColliderShape::Polyhedron(shape)) =
            graph.try_get_of_type::<Collider>(child).map(Collider::shape)
            && wheels.iter().any(|&wheel| is_below(graph, shape.geometry_source.0, wheel))
        {
            graph[child].set_enabled(false);
        }
    }
}

/// What is needed to pose one wheel's node.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mount {
    node: Handle<Node>,
    /// From the vehicle's frame to the node's parent's space.
    to_parent: Matrix4<f32>,
    /// The node's origin from the wheel's centre, in the vehicle's frame.
    offset: Vector3<f32>,
    /// The vehicle's upward and leftward axes, in the frame that the node's own rotation is in. In a
    /// mirror they are reversed, as turns about them are.
    axes: [Vector3<f32>; 2],
    rest: UnitQuaternion<f32>,
}

impl Mount {
    /// For a node that is at rest.
    pub fn new(
        graph: &Graph,
        node: Handle<Node>,
        (body, facing): (Handle<Node>, UnitQuaternion<f32>),
        centre: Point3<f32>,
    ) -> Self {
        let parent = facing.inverse().to_homogeneous() * to_body(graph, graph[node].parent(), body);
        let local = graph[node].local_transform();
        let frame = parent * local.pre_rotation().to_homogeneous();
        let own = |axis| {
            let turned = UnitQuaternion::from_scaled_axis(axis) * rigid_part(&frame).rotation;
            rotation_below(&frame, turned).scaled_axis()
        };
        Self {
            node,
            to_parent: parent.try_inverse().unwrap_or_default(),
            offset: parent.transform_point(&(**local.position()).into()) - centre,
            axes: [Vector3::y(), Vector3::x()].map(|axis| own(axis).normalize()),
            rest: **local.rotation(),
        }
    }

    pub fn pose(&self, graph: &mut Graph, wheel: &Wheel) {
        let [steer, roll] = [wheel.steer, wheel.roll].map(|angle| (angle / 2.0).sin_cos());
        let about =
            |axis: Vector3<f32>, (sin, cos): (f32, f32)| Quaternion::from_parts(cos, axis * sin);
        let turn = |[up, left]: [Vector3<f32>; 2]| {
            UnitQuaternion::new_unchecked(about(up, steer) * about(left, roll))
        };
        let offset = turn([Vector3::y(), Vector3::x()]) * self.offset;
        let position =
            self.to_parent.transform_point(&(wheel.centre + Vector3::y() * wheel.lift + offset));
        if let Ok(node) = graph.try_get_node_mut(self.node) {
            node.local_transform_mut()
                .set_position(position.coords)
                .set_rotation(turn(self.axes) * self.rest);
        }
    }
}
