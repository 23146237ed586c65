//! Mass and motion of bodies. The engine cannot read a total mass back, so it is worked out here.

use crate::bulk::{self, Bulk};
use fyrox::{
    core::{
        algebra::{Point3, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyMassPropertiesType, RigidBodyType},
    },
};
use std::f32::consts::PI;

fn bulk(graph: &Graph, body: &RigidBody, collider: &Collider) -> Bulk {
    let ball = |radius: f32| 4.0 / 3.0 * PI * radius.powi(3);
    let volume = match collider.shape() {
        ColliderShape::Ball(shape) => ball(shape.radius),
        ColliderShape::Cuboid(shape) => 8.0 * shape.half_extents.product(),
        ColliderShape::Cylinder(shape) => 2.0 * PI * shape.radius.powi(2) * shape.half_height,
        ColliderShape::Cone(shape) => 2.0 / 3.0 * PI * shape.radius.powi(2) * shape.half_height,
        ColliderShape::Capsule(shape) => {
            ball(shape.radius) + PI * shape.radius.powi(2) * (shape.end - shape.begin).norm()
        }
        // Scenery is large, and its mass has no effect.
        _ if body.body_type() != RigidBodyType::Dynamic => 0.0,
        _ => {
            return bulk::remembered(collider)
                .or_else(|| bulk::measure(graph, collider))
                .unwrap_or_default();
        }
    };
    (volume, Vector3::zeros())
}

/// The mass of a body's colliders, and its moment about the body's origin.
fn collider_mass(graph: &Graph, body: &RigidBody) -> (f32, Vector3<f32>) {
    let colliders =
        body.children().iter().filter_map(|&child| graph.try_get_of_type::<Collider>(child).ok());
    colliders.fold((0.0, Vector3::zeros()), |(total, moment), collider| {
        let ((volume, centre), local) = (bulk(graph, body, collider), collider.local_transform());
        let mass = volume * collider.density().unwrap_or(1.0);
        (total + mass, moment + (**local.position() + **local.rotation() * centre) * mass)
    })
}

/// The total mass of a dynamic body in kg. Anything else cannot be pushed, and has none.
pub fn mass(graph: &Graph, body: Handle<Node>) -> Option<f32> {
    let body = graph.try_get_of_type::<RigidBody>(body).ok()?;
    (body.body_type() == RigidBodyType::Dynamic).then(|| body.mass() + collider_mass(graph, body).0)
}

/// The velocity in m/s and the spin in rad/s of a body at a point, all in world space.
pub fn velocity_at(
    graph: &Graph,
    body: Handle<Node>,
    point: Point3<f32>,
) -> (Vector3<f32>, Vector3<f32>) {
    let Some(body) = graph
        .try_get_of_type::<RigidBody>(body)
        .ok()
        .filter(|body| body.body_type() != RigidBodyType::Static)
    else {
        return Default::default();
    };
    let arm = point - centre_of_mass(graph, body);
    (body.lin_vel() + body.ang_vel().cross(&arm), body.ang_vel())
}

/// A body's centre of mass, in world space. A missing body's is at the origin.
pub fn centre(graph: &Graph, body: Handle<Node>) -> Point3<f32> {
    graph.try_get_of_type(body).map_or(Point3::origin(), |body| centre_of_mass(graph, body))
}

/// In world space.
pub(crate) fn centre_of_mass(graph: &Graph, body: &RigidBody) -> Point3<f32> {
    let (mut mass, mut moment) = collider_mass(graph, body);
    if let RigidBodyMassPropertiesType::Additional { center_of_mass, .. } =
        body.mass_properties_type()
    {
        mass += body.mass();
        moment += center_of_mass * body.mass();
    }
    body.global_transform().transform_point(&(moment / mass.max(1e-9)).into())
}
