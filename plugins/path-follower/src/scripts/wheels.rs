//! Measures a model's wheels, and moves them. Only the body's axes count, not the wheels' own.

use crate::Wheel;
use fulcrum_bodies::{is_below, lineage, pose, rigid_part};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::Matrix4,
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

/// The centre and the radius of the meshes at and below `wheel`, in the body's frame.
pub(super) fn measure(
    graph: &Graph,
    wheel: Handle<Node>,
    body: Handle<Node>,
) -> Option<(Point3<f32>, f32)> {
    let mut bounds: Option<[Point3<f32>; 2]> = None;
    for (node, mesh) in
        graph.traverse_iter(wheel).filter_map(|(handle, node)| Some((handle, node.cast::<Mesh>()?)))
    {
        let matrix = to_body(graph, node, body);
        for surface in mesh.surfaces() {
            let mut data = surface.data_ref().state();
            let vertices = data.data().into_iter().flat_map(|data| data.vertex_buffer.iter());
            for point in vertices
                .filter_map(|vertex| vertex.read_3_f32(VertexAttributeUsage::Position).ok())
                .map(|point| matrix.transform_point(&point.into()))
            {
                bounds = Some(
                    bounds.map_or([point; 2], |[low, high]| [low.inf(&point), high.sup(&point)]),
                );
            }
        }
    }
    bounds.map(|[low, high]| (low + (high - low) / 2.0, (high.y - low.y) / 2.0))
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
    /// From the body's frame to the node's parent's space.
    to_parent: Matrix4<f32>,
    /// Of the frame that the node's own rotation is in.
    turn_to_parent: UnitQuaternion<f32>,
    /// The node's origin from the wheel's centre, and its rotation, in the body's frame.
    offset: Vector3<f32>,
    rotation: UnitQuaternion<f32>,
}

impl Mount {
    /// For a node that is at rest.
    pub fn new(graph: &Graph, node: Handle<Node>, body: Handle<Node>, centre: Point3<f32>) -> Self {
        let (parent, local) =
            (to_body(graph, graph[node].parent(), body), graph[node].local_transform());
        let frame = rigid_part(&parent).rotation * **local.pre_rotation();
        let offset = parent.transform_point(&(**local.position()).into()) - centre;
        Self {
            node,
            to_parent: parent.try_inverse().unwrap_or_default(),
            turn_to_parent: frame.inverse(),
            offset,
            rotation: frame * **local.rotation(),
        }
    }

    pub fn pose(&self, graph: &mut Graph, wheel: &Wheel) {
        let turn = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), wheel.steer)
            * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), wheel.roll);
        let position = self
            .to_parent
            .transform_point(&(wheel.centre + Vector3::y() * wheel.lift + turn * self.offset));
        if let Ok(node) = graph.try_get_node_mut(self.node) {
            node.local_transform_mut()
                .set_position(position.coords)
                .set_rotation(self.turn_to_parent * turn * self.rotation);
        }
    }
}
