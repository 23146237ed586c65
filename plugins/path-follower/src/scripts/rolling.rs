//! The chassis on the scene's ground.

use crate::{Chassis, ChassisTuning, Controls, Ground, Motion};
use fulcrum_bodies::{mass, ray, velocity_at};
use fulcrum_protocol::{Step, is_player, prelude::*};
use fyrox::scene::collider::Collider;

/// Rolls the chassis on whatever is under it, and pushes back on that.
pub(super) fn roll(
    step: &mut Step,
    chassis: &mut Chassis,
    tuning: &ChassisTuning,
    controls: &Controls,
    motion: &Motion,
) {
    let graph = &*step.graph;
    // It does not climb on the player, on its own parts, or on what it would kick aside.
    let is_road = |collider: &Collider| {
        collider.parent() != step.node
            && !is_player(graph, collider)
            && mass(graph, collider.parent()).is_none_or(|mass| mass > tuning.mass / 50.0)
    };
    let hits = [0, 1, 2, 3].map(|index| {
        let (from, travel) = chassis.ray(index, tuning, &motion.pose);
        ray(graph, from, travel, &is_road).filter(|hit| hit.normal.dot(&travel) < 0.0)
    });
    let grounds = hits.map(|hit| {
        hit.map(|hit| Ground {
            point: hit.point,
            normal: hit.normal,
            velocity: velocity_at(graph, hit.body, hit.point).0,
        })
    });
    let [force, torque] = chassis.step(tuning, controls, motion, &grounds, step.seconds);
    if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(step.node) {
        body.apply_force(force);
        body.apply_torque(torque);
    }
    for (hit, wheel) in
        hits.iter().zip(&chassis.wheels).filter_map(|(hit, wheel)| Some((hit.as_ref()?, wheel)))
    {
        if let Some(ground) = step
            .graph
            .try_get_mut_of_type::<RigidBody>(hit.body)
            .ok()
            .filter(|ground| ground.body_type() == RigidBodyType::Dynamic)
        {
            ground.apply_force_at_point(-wheel.force, hit.point.coords);
            ground.wake_up();
        }
    }
}
