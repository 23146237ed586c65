//! What is on the road: someone in the way, or room to put a vehicle back.

use super::journey::Journey;
use crate::Chassis;
use fulcrum_bodies::{Shape, is_below, pose, ray, sweep};
use fulcrum_protocol::{is_player, prelude::*};
use fyrox::scene::collider::Collider;

/// Metres that it stands back from whoever is in its way.
const COURTESY: f32 = 1.5;
/// Metres of the route in each sweep.
const STRETCH: f32 = 6.0;

/// Metres that a vehicle can go along its route before it must stand for a player or a vehicle,
/// and who that is. It looks no further than it needs to stop in `distance`.
pub(super) fn room_ahead(
    graph: &Graph,
    (vehicle, place): (Handle<Node>, &Isometry3<f32>),
    chassis: &Chassis,
    journey: &Journey,
    facing: Vector3<f32>,
    distance: f32,
    is_vehicle: &dyn Fn(&Node) -> bool,
) -> (f32, Handle<Node>) {
    let size = chassis.size();
    let is_riding = |body| {
        let feet = place.inv_mul(&pose(graph, body)) * Point3::origin() - chassis.centre();
        feet.y > 0.0 && feet.x.abs() < size.x / 2.0 + 0.3 && feet.z.abs() < size.z / 2.0 + 0.3
    };
    let is_traffic = |collider: &Collider| {
        let body = collider.parent();
        body != vehicle
            && (is_player(graph, collider) || is_vehicle(&graph[body]))
            && !is_riding(body)
    };
    let (radius, centre) = (size.x / 2.0, place * chassis.centre());
    let (mut from, mut gone) =
        (centre + facing * (size.z / 2.0 - radius).max(0.0), (size.z / 2.0 - radius).max(0.0));
    let route = journey.route.as_ref().filter(|_| journey.driver.next_waypoint().is_some());
    while gone < (distance + COURTESY + size.z / 2.0).min(150.0) {
        // Waypoints have no useful height, so the road is taken to go on at the slope that it is on.
        let to = route.map_or(from + facing * STRETCH, |route| {
            let ahead = journey.driver.ahead(route, gone + STRETCH).0;
            Point3::new(ahead.x, from.y + facing.y * STRETCH, ahead.y)
        });
        if let Some(hit) = sweep(graph, Shape::Ball(radius), from.into(), to - from, &is_traffic)
            .filter(|_| to != from)
        {
            return (gone + hit.distance + radius - size.z / 2.0 - COURTESY, hit.body);
        }
        (from, gone) = (to, gone + STRETCH);
    }
    (f32::INFINITY, Handle::NONE)
}

/// The first pose on the route, from where the vehicle is, in which it has room to stand.
pub(super) fn place_on_route(
    graph: &Graph,
    vehicle: Handle<Node>,
    chassis: &Chassis,
    journey: &Journey,
    is_backing: bool,
    skip: f32,
) -> Option<Isometry3<f32>> {
    let (route, height) = (journey.route.as_ref()?, pose(graph, vehicle).translation.y);
    let is_other = |collider: &Collider| !is_below(graph, collider.parent(), vehicle);
    (0..30).find_map(|metres| {
        let (place, along) = journey.driver.ahead(route, skip + metres as f32);
        // From just above it first, so that it stays under a bridge.
        let ground = [2.0, 50.0, 2000.0].into_iter().find_map(|above| {
            ray(
                graph,
                Point3::new(place.x, height + above, place.y),
                Vector3::y() * -(above + 100.0),
                &is_other,
            )
            .filter(|hit| hit.normal.y > 0.7)
        })?;
        let along = Vector3::new(along.x, 0.0, along.y) * if is_backing { -1.0 } else { 1.0 };
        let rotation = UnitQuaternion::face_towards(
            &(along - ground.normal * along.dot(&ground.normal)),
            &ground.normal,
        );
        let standing = Isometry3::from_parts(ground.point.into(), rotation);
        let body = standing
            * Isometry3::translation(0.0, chassis.wheels[0].radius + chassis.size().y / 2.0, 0.0);
        let to_origin = Vector3::y() * (chassis.wheels[0].radius + 0.05) - chassis.centre().coords;
        sweep(graph, Shape::Box(chassis.size()), body, Vector3::zeros(), &is_other)
            .is_none()
            .then(|| standing * Isometry3::from(to_origin))
    })
}
