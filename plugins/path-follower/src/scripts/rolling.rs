//! The chassis on the scene's ground.

use super::clutter;
use crate::{Chassis, ChassisTuning, Controls, Ground, Motion};
use fulcrum_bodies::{is_below, mass, ray, velocity_at};
use fulcrum_protocol::{Step, is_player, prelude::*};
use fyrox::scene::collider::Collider;

/// Metres from the axles up to the underside of a vehicle's body.
pub(super) fn belly(
    graph: &Graph,
    body: Handle<Node>,
    chassis: &Chassis,
    place: &Isometry3<f32>,
) -> f32 {
    let up = place * Vector3::y() * chassis.size().max();
    ray(graph, place * chassis.centre(), up, &|it| it.parent() == body)
        .map_or(0.0, |hit| hit.distance + 0.02)
}

/// Rolls the chassis on whatever is under it, and pushes back on that.
pub(super) fn roll(
    step: &mut Step,
    chassis: &mut Chassis,
    tuning: &ChassisTuning,
    controls: &Controls,
    motion: &Motion,
    belly: f32,
) {
    let graph = &*step.graph;
    // It does not climb on the player or on its own parts. What is light would be shot away by its weight.
    let is_road = |collider: &Collider| {
        let body = collider.parent();
        body != step.node
            && match mass(graph, body) {
                Some(kilograms) => {
                    kilograms > clutter::heaviest(tuning) && !is_player(graph, collider)
                }
                None => !is_below(graph, body, step.node),
            }
    };
    let hits = [0, 1, 2, 3].map(|index| {
        let (from, travel) = chassis.ray(index, tuning, &motion.pose);
        // From as high as the belly, or a hard landing would leave a wheel under a thin floor for good.
        let higher = motion.pose * Vector3::y() * (belly - tuning.travel).max(0.0);
        ray(graph, from + higher, travel - higher, &is_road)
            .filter(|hit| hit.normal.dot(&travel) < 0.0)
    });
    let mut grounds = hits.map(|hit| {
        hit.map(|hit| Ground {
            point: hit.point,
            normal: hit.normal,
            velocity: velocity_at(graph, hit.body, hit.point).0,
        })
    });
    clutter::meet(step, chassis, tuning, motion, &mut grounds);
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
