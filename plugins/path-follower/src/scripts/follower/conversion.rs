//! Makes a designer's model a vehicle, on its own wheels or on plain ones.

use super::PathFollower;
use fulcrum_bodies::{bounds, is_below};
use fulcrum_protocol::{Rig, prelude::*};
use fyrox::{
    core::algebra::Matrix4,
    scene::{
        base::BaseBuilder,
        collider::ColliderShape,
        mesh::{
            MeshBuilder,
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};
use std::f32::consts::FRAC_PI_2;

/// Kilograms in each cubic metre of the box about a vehicle, as a car has.
const DENSITY: f32 = 120.0;

/// The model's own wheels, if four of its nodes are named so.
fn own_wheels(rig: &Rig) -> Option<Vec<Handle<Node>>> {
    let mut wheels: Vec<Handle<Node>> = Vec::new();
    for (handle, node) in rig.graph.traverse_iter(rig.model).skip(1) {
        let name = node.name().to_lowercase();
        let is_wheel =
            ["wheel", "tyre", "tire", "caster", "castor"].iter().any(|word| name.contains(word))
                && !["steer", "spare", "wheels"].iter().any(|word| name.contains(word));
        if is_wheel
            && bounds(rig.graph, handle, &Matrix4::identity()).is_some()
            && !wheels.iter().any(|&wheel| is_below(rig.graph, handle, wheel))
        {
            wheels.push(handle);
        }
    }
    (wheels.len() == 4).then_some(wheels)
}

/// They run along the model's longer side.
fn plain_wheels(rig: &mut Rig, radius: f32) -> Vec<Handle<Node>> {
    let (foot, half) = (rig.form.foot, rig.form.upright_size / 2.0);
    let (across, along) = if half.x > 1.1 * half.z { (2, 0) } else { (0, 2) };
    let axle = Vector3::ith(across, 1.0);
    let lying = Isometry3::new(axle * radius * 0.3, axle.cross(&Vector3::y()) * FRAC_PI_2);
    let tyre = SurfaceData::make_cylinder(20, radius, radius * 0.6, true, &lying.to_homogeneous());
    let tyre = SurfaceResource::new_embedded(tyre);
    let wheel = |[side, end]: [f32; 2]| {
        let mesh = MeshBuilder::new(BaseBuilder::new())
            .with_surfaces(vec![SurfaceBuilder::new(tyre.clone()).build()]);
        let at = axle * side * (half[across] + radius * 0.3)
            + Vector3::ith(along, end * half[along] * 0.7);
        rig.add(rig.root, "Wheel", foot * Point3::from(at), mesh.build_node())
    };
    [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(wheel).into()
}

pub(super) fn vehicle(rig: &mut Rig) -> Handle<Node> {
    let (own, half, mut follower) =
        (own_wheels(rig), rig.form.upright_size / 2.0, PathFollower::default());
    let measured = own.as_ref().and_then(|own| bounds(rig.graph, own[0], &Matrix4::identity()));
    let radius =
        measured.map_or((half.xz().max() * 0.25).min(0.4), |[low, high]| (high.y - low.y) / 2.0);
    // The collider is clear of the ground.
    let clearance = if own.is_some() { radius.min(half.y) } else { 0.0 };
    let shape = ColliderShape::cuboid(half.x, half.y - clearance / 2.0, half.z);
    rig.set_body(rig.root, RigidBodyType::Dynamic);
    rig.graph[rig.root].as_rigid_body_mut().enable_ccd(false);
    let middle = rig.form.foot * Point3::new(0.0, half.y + clearance / 2.0, 0.0);
    rig.add(rig.root, "Collider", middle, Rig::collider(shape, 0.0));
    if own.is_some() {
        *follower.mass = (DENSITY * rig.form.upright_size.product()).clamp(1.0, 1e5).round();
        *follower.torque = (3.0 * *follower.mass * radius).ceil();
    }
    *follower.wheels = own.unwrap_or_else(|| plain_wheels(rig, radius));
    *follower.travel = (radius * 0.5).max(0.01);
    rig.graph[rig.root].add_script(follower);
    rig.root
}
