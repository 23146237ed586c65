//! Light things on the road. A tyre rides over those that are low, and pushes the rest along.

use crate::{Chassis, ChassisTuning, Ground, Motion};
use fulcrum_bodies::{Shape, centre, mass, sweep, sweep_cylinder, velocity_at};
use fulcrum_protocol::{CARRIED, Step, is_player, prelude::*};
use fyrox::scene::collider::Collider;

/// The share of its radius that a tyre climbs.
const CLIMB: f32 = 0.7;
/// A tyre's width, as a share of its radius.
const WIDTH: f32 = 0.65;

/// Kilograms. Anything heavier bears a wheel as the road does.
pub(super) fn heaviest(tuning: &ChassisTuning) -> f32 {
    tuning.mass / 50.0
}

/// Raises `grounds` to the things that the wheels are on.
pub(super) fn meet(
    step: &mut Step,
    chassis: &Chassis,
    tuning: &ChassisTuning,
    motion: &Motion,
    grounds: &mut [Option<Ground>; 4],
) {
    let (up, middle) = (motion.pose * Vector3::y(), motion.pose * chassis.centre());
    let radius = chassis.wheels.iter().map(|wheel| wheel.radius).fold(0.0, f32::max);
    let vehicle = step.node;
    // Cargo is above the axles.
    let is_clutter = |graph: &Graph, it: &Collider| {
        it.parent() != vehicle
            && mass(graph, it.parent()).is_some_and(|kilograms| kilograms <= heaviest(tuning))
            && it.collision_groups().memberships.0 & !CARRIED.0 != 0
            && !is_player(graph, it)
            && (centre(graph, it.parent()) - middle).dot(&up) < radius / 2.0
    };
    let around = Shape::Box(
        Vector3::new(chassis.size().x, 0.0, chassis.size().z)
            .add_scalar(2.0 * (radius + tuning.travel)),
    );
    let place = Isometry3::from_parts(middle.into(), motion.pose.rotation);
    if sweep(step.graph, around, place, Vector3::zeros(), &|it| is_clutter(step.graph, it))
        .is_none()
    {
        return;
    }
    for (wheel, ground) in chassis.wheels.iter().zip(grounds) {
        let graph = &*step.graph;
        let lowest = motion.pose * wheel.centre - up * (wheel.radius + tuning.travel);
        let road =
            ground.unwrap_or(Ground { point: lowest, normal: up, velocity: Vector3::zeros() });
        let climb = CLIMB * wheel.radius;
        let axle = UnitQuaternion::from_scaled_axis(Vector3::y() * wheel.steer)
            * UnitQuaternion::from_scaled_axis(Vector3::z() * std::f32::consts::FRAC_PI_2);
        let hub = road.point + up * wheel.radius;
        let raised = Isometry3::from_parts((hub + up * climb).into(), motion.pose.rotation * axle);
        let tyre = (WIDTH * wheel.radius, wheel.radius);
        let Some(hit) =
            sweep_cylinder(graph, tyre, raised, up * -climb, &|it| is_clutter(graph, it))
        else {
            continue;
        };
        if hit.distance > 0.0 && (hit.point - road.point).dot(&up) <= climb {
            *ground = Some(Ground { point: road.point + up * (climb - hit.distance), ..road });
            continue;
        }
        let out = hit.point - hub;
        let Some(way) = (out - up * out.dot(&up)).try_normalize(1e-6) else { continue };
        let [own, theirs] = [vehicle, hit.body].map(|body| velocity_at(graph, body, hit.point).0);
        let closing = (own - theirs).dot(&way);
        if let Some(body) =
            step.graph.try_get_mut_of_type::<RigidBody>(hit.body).ok().filter(|_| closing > 0.0)
        {
            body.set_lin_vel(body.lin_vel() + way * closing);
        }
    }
}
