//! Drives a loose body towards where one hand, or two, would have it.

use super::{footing::bears, swing::Swing};
use crate::{
    hand::Hand,
    holdable::Hold,
    reach::{Trunk, is_wall},
};
use fulcrum_bodies::{centre, is_sunk, mass, pose, ray, set_pose, touching, velocity_at};
use fulcrum_mechanism::{Step, prelude::*};
use fulcrum_values::Side;
use fyrox::scene::collider::Collider;
use serde::{Deserialize, Serialize};

/// Newtons. An arm cannot hold up more than about 60 kg.
const ARM_FORCE: f32 = 600.0;
/// Metres a second, relative to the carrier.
const ARM_SPEED: f32 = 20.0;
/// Metres a second at which it is pressed against what it touches.
const PRESSING_SPEED: f32 = 0.1;
/// Radians a second.
const WRIST_SPEED: f32 = 40.0;
/// Metres in one step, beyond what its velocity explains, by which a carrier has been teleported.
const LEAP: f32 = 0.6;
/// Metres between two hands below which the line from one to the other stops steering.
const SHORTEST_LINE: f32 = 0.1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Arms {
    /// The body's pose in the first hand's frame, and in the second's.
    in_hand: Option<Isometry3<f32>>,
    in_second: Option<Isometry3<f32>>,
    first: Option<Side>,
    /// Where its carrier was in the last step, and their velocity.
    carrier: Vector3<f32>,
    carrier_velocity: Vector3<f32>,
    /// The body's pose in the last step, and that step's length.
    last: Option<(Isometry3<f32>, f32)>,
    swing: Swing,
}

impl Arms {
    /// Ends the carrying. If there was any, gives the velocity and the spin to fly off with.
    pub fn let_go(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
    ) -> Option<(Vector3<f32>, Vector3<f32>)> {
        let (grip, place) = (self.grip()?, pose(graph, body));
        self.swing.record(place, grip, 0.0);
        let motion = self.swing.motion(centre(graph, body) - place * grip);
        let (velocity, spin) = motion.unwrap_or((self.carrier_velocity, Vector3::zeros()));
        (self.in_hand, self.in_second, self.last) = (None, None, None);
        Some((
            self.carrier_velocity
                + (velocity - self.carrier_velocity).cap_magnitude(2.0 * ARM_SPEED),
            spin,
        ))
    }

    pub fn drive(&mut self, step: &mut Step, body: Handle<Node>, holds: &[Hold]) {
        let Some(first) = holds.iter().find(|hold| hold.hand.tracked).or(holds.first()) else {
            return;
        };
        let second = holds.iter().find(|hold| hold.hand.tracked && !hold.hand.is(&first.hand));
        let (hand, other) = (&first.hand, second.map(|hold| &hold.hand));
        let (graph, seconds) = (&mut *step.graph, step.seconds);
        let (start, mut place) = (pose(graph, body), pose(graph, body));
        let own_centre = start.inverse_transform_point(&centre(graph, body));

        let is_fresh = self.in_hand.is_none() || holds.iter().all(|hold| hold.is_new);
        if is_fresh {
            self.last = None;
            self.swing.forget();
        }
        // Each change of hands takes it as it is, so that nothing jolts.
        let is_regripped = is_fresh
            || holds.iter().any(|hold| hold.is_new)
            || other.is_some() != self.in_second.is_some()
            || self.first.is_some_and(|side| side != hand.side);
        if is_regripped && hand.tracked {
            self.first = Some(hand.side);
            (self.in_hand, self.in_second) =
                (Some(hand.pose.inv_mul(&place)), other.map(|it| it.pose.inv_mul(&place)));
        }
        let carrier = pose(graph, hand.owner).translation.vector;
        let leap = carrier - std::mem::replace(&mut self.carrier, carrier);
        let length = self.last.map_or(seconds, |(_, length)| length.max(seconds));
        let speed = std::mem::replace(&mut self.carrier_velocity, hand.carrier_velocity)
            .norm()
            .max(hand.carrier_velocity.norm());
        let has_leapt = !is_fresh && leap.norm() > LEAP + speed * length;
        let wanted = match self.wanted(hand, other) {
            Some(wanted) => wanted,
            None if has_leapt => Isometry3::from(leap) * place,
            None => place,
        };

        let moved = if has_leapt || (hand.jumped && !is_fresh) {
            Some(hand.trunk.map_or(wanted, |trunk| {
                landing(graph, body, &trunk, wanted, own_centre).unwrap_or(place)
            }))
        } else {
            self.last.and_then(|last| before_wall(graph, body, last, own_centre))
        };
        if let Some(moved) = moved {
            place = moved;
            set_pose(graph, body, place);
        }
        if moved.is_some() || !hand.tracked {
            self.swing.forget();
        }
        if let Some(grip) = self.grip().filter(|_| hand.tracked) {
            self.swing.record(place, grip, seconds);
        }
        self.last = Some((place, seconds));
        if hand.trunk.is_some_and(|trunk| bears(graph, body, &trunk)) {
            return;
        }

        let (kilograms, gravity) =
            (mass(graph, body).unwrap_or(1.0).max(1e-3), *graph.physics.gravity);
        let takes_both = hand.stands_for_both && kilograms * gravity.norm() > 0.9 * ARM_FORCE;
        let acceleration =
            ARM_FORCE * if holds.len() > 1 || takes_both { 2.0 } else { 1.0 } / kilograms;
        let gap = wanted * own_centre - place * own_centre;
        // No faster than it can stop again, or a heavy thing would swing about the hand.
        let closing =
            (gap / seconds).cap_magnitude(ARM_SPEED.min((acceleration * gap.norm()).sqrt()));
        // Driven hard at a wall that it already touches, a thin thing would work its way through.
        let walls = touching(graph, body).filter(|&(other, _)| mass(graph, other).is_none());
        let closing = walls.fold(closing, |closing, (_, out)| {
            closing - out * (closing.dot(&out) + PRESSING_SPEED).min(0.0)
        });
        let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body) else { return };
        let velocity = if moved.is_some() { hand.carrier_velocity } else { body.lin_vel() };
        let sag = gravity * body.gravity_scale() * seconds / 2.0;
        let change = closing + hand.carrier_velocity - sag - velocity;
        body.set_lin_vel(velocity + change.cap_magnitude(acceleration * seconds));
        body.set_ang_vel(
            ((wanted.rotation * place.rotation.inverse()).scaled_axis() / seconds)
                .cap_magnitude(WRIST_SPEED),
        );
        if is_fresh {
            body.enable_ccd(true);
        }
    }

    /// The point that it is held by, in its own frame.
    fn grip(&self) -> Option<Point3<f32>> {
        let first = self.in_hand?.inverse() * Point3::origin();
        Some(self.in_second.map_or(first, |it| first.lerp(&(it.inverse() * Point3::origin()), 0.5)))
    }

    /// Two hands aim it by the line between them, and roll it by both wrists.
    fn wanted(&self, hand: &Hand, other: Option<&Hand>) -> Option<Isometry3<f32>> {
        let in_hand = self.in_hand.filter(|_| hand.tracked)?;
        let by_first = hand.pose * in_hand;
        let Some((other, in_second)) = other.zip(self.in_second) else { return Some(by_first) };
        let by_wrists = by_first
            .rotation
            .try_slerp(&(other.pose * in_second).rotation, 0.5, 1e-6)
            .unwrap_or(by_first.rotation);
        let own_line =
            in_second.inverse().translation.vector - in_hand.inverse().translation.vector;
        let line = other.pose.translation.vector - hand.pose.translation.vector;
        let share = (own_line.norm().min(line.norm()) / SHORTEST_LINE).min(1.0);
        let aim = UnitQuaternion::scaled_rotation_between(&(by_wrists * own_line), &line, share);
        let rotation = aim.unwrap_or_default() * by_wrists;
        let middle = hand.pose.translation.vector + line / 2.0;
        Some(Isometry3::from_parts((middle - rotation * self.grip()?.coords).into(), rotation))
    }
}

/// After a teleport or a snap turn: the pose nearest to `wanted`, on the way back to the chest, in
/// which the body is in no wall and on its carrier's side of them all.
fn landing(
    graph: &Graph,
    body: Handle<Node>,
    trunk: &Trunk,
    wanted: Isometry3<f32>,
    own_centre: Point3<f32>,
) -> Option<Isometry3<f32>> {
    /// Metres between the places that are tried. They go on past the chest, for a long thing.
    const SPACING: f32 = 0.04;
    let (chest, start) = (trunk.at(0.75), pose(graph, body));
    let back = chest - wanted * own_centre;
    let way = back.try_normalize(1e-6).unwrap_or_default();
    let solid = |it: &Collider| it.parent() != body && is_wall(graph, it);
    let count = ((back.norm().min(4.0) + 1.0) / SPACING) as u32;
    (0..=count).map(|index| Isometry3::from(way * SPACING * index as f32) * wanted).find(|place| {
        let is_seen =
            |from: Point3<f32>| ray(graph, from, place * own_centre - from, &solid).is_none();
        (is_seen(chest) || is_seen(trunk.eyes))
            && !is_sunk(graph, body, &(place * start.inverse()), 0.005, &solid)
    })
}

/// The last pose, if the body's middle has since passed into a wall. The engine's continuous
/// collision detection lets a fast or spinning body through now and then.
fn before_wall(
    graph: &Graph,
    body: Handle<Node>,
    (last, seconds): (Isometry3<f32>, f32),
    own_centre: Point3<f32>,
) -> Option<Isometry3<f32>> {
    let (from, to) = (last * own_centre, pose(graph, body) * own_centre);
    let own = graph[body].children().iter().find_map(|&child| graph[child].cast::<Collider>())?;
    let solid = |it: &Collider| is_wall(graph, it) && fulcrum_bodies::collides(own, it);
    let wall = ray(graph, from, to - from, &solid).filter(|hit| hit.distance > 0.0)?;
    // A wall that travels along with it has not been passed.
    let drift = velocity_at(graph, wall.body, from).0 * seconds;
    ray(graph, from + drift, to - from - drift, &solid).filter(|hit| hit.distance > 0.0)?;
    // The middle of a ring, or of a hook, is in the air. There it may well pass a peg.
    ray(graph, to, Vector3::y() * 1e-3, &|it| it.parent() == body)
        .filter(|hit| hit.distance == 0.0)?;
    Some(Isometry3::from(drift) * last)
}
