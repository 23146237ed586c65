//! Drives a loose body towards where one hand, or two, would have it.

use super::{footing::bears, grips::Grips, swing::Swing};
use crate::{
    holdable::Hold,
    push::Pushable,
    reach::{Trunk, is_wall},
};
use fulcrum_bodies::{centre, is_sunk, mass, pose, ray, set_pose, touching, velocity_at};
use fulcrum_mechanism::{Step, prelude::*};
use fyrox::scene::collider::Collider;
use serde::{Deserialize, Serialize};

/// Newtons. An arm cannot hold up more than about 60 kg.
const ARM_FORCE: f32 = 600.0;
/// Metres a second, relative to the carrier.
const ARM_SPEED: f32 = 20.0;
/// Metres a second at which it is pressed against what it touches.
const PRESSING_SPEED: f32 = 0.1;
/// Metres a second at which it pushes a door.
const PUSHING_SPEED: f32 = 2.5;
/// Radians a second.
const WRIST_SPEED: f32 = 40.0;
/// Metres in one step, beyond what its velocity explains, by which a carrier has been teleported.
const LEAP: f32 = 0.6;
/// Seconds that a thing has to get back to a hand that was out of view.
const CATCHING_UP: f32 = 0.1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Arms {
    pub grips: Grips,
    /// Where its carrier was in the last step, and their velocity.
    carrier: Vector3<f32>,
    carrier_velocity: Vector3<f32>,
    /// The body's pose in the last step, and that step's length.
    last: Option<(Isometry3<f32>, f32)>,
    /// Where its hands wanted its middle in the last step.
    goal: Point3<f32>,
    catching_up: f32,
    swing: Swing,
}

impl Arms {
    /// Ends the carrying. If there was any, gives the velocity and the spin to fly off with.
    pub fn let_go(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
    ) -> Option<(Vector3<f32>, Vector3<f32>)> {
        let (grip, place) = (self.grips.point()?, pose(graph, body));
        self.swing.record(place, grip, 0.0);
        let motion = self.swing.motion(centre(graph, body) - place * grip);
        let (velocity, spin) = motion.unwrap_or((self.carrier_velocity, Vector3::zeros()));
        (self.grips, self.last) = Default::default();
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
        let hand = &first.hand;
        let (graph, seconds) = (&mut *step.graph, step.seconds);
        let (start, mut place) = (pose(graph, body), pose(graph, body));
        let own_centre = start.inverse_transform_point(&centre(graph, body));

        let is_fresh = self.grips.point().is_none() || holds.iter().all(|hold| hold.is_new);
        if is_fresh {
            (self.last, self.catching_up) = (None, 0.0);
            self.swing.forget();
        }
        let carrier = pose(graph, hand.owner).translation.vector;
        let leap = carrier - std::mem::replace(&mut self.carrier, carrier);
        let length = self.last.map_or(seconds, |(_, length)| length.max(seconds));
        let speed = std::mem::replace(&mut self.carrier_velocity, hand.carrier_velocity)
            .norm()
            .max(hand.carrier_velocity.norm());
        let has_leapt = !is_fresh && leap.norm() > LEAP + speed * length;
        let wanted = match self.grips.wanted(graph, body, holds, seconds) {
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
        // Its rush to a hand that has come back into view is no throw.
        self.catching_up =
            if hand.tracked { (self.catching_up - seconds).max(0.0) } else { CATCHING_UP };
        if moved.is_some() || self.catching_up > 0.0 {
            self.swing.forget();
        }
        if let Some(grip) = self.grips.point().filter(|_| self.catching_up == 0.0) {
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
        let travel = wanted * own_centre - std::mem::replace(&mut self.goal, wanted * own_centre);
        let going = if is_fresh || moved.is_some() {
            0.0
        } else {
            ((travel / seconds - hand.carrier_velocity).dot(&gap) / gap.norm().max(1e-6)).max(0.0)
        };
        // It gains on its hands no faster than it can stop again, or a heavy thing would swing about them.
        let stoppable = going + (acceleration * (gap.norm() - going * seconds).max(0.0)).sqrt();
        let closing = (gap / seconds).cap_magnitude(ARM_SPEED.min(stoppable));
        // Driven hard at a wall that it already touches, a thin thing would work its way through.
        let (mut pushed, walls) =
            (None, touching(graph, body).filter(|&(other, _)| mass(graph, other).is_none()));
        let closing = walls.fold(closing, |closing, (wall, out)| {
            let pressing = (closing.dot(&out) + PRESSING_SPEED).min(0.0);
            pushed =
                pushed.or((pressing < 0.0).then_some((wall, out * pressing.max(-PUSHING_SPEED))));
            closing - out * pressing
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
        if let Some((wall, velocity)) = pushed {
            Pushable::push(step, wall, place * own_centre, velocity);
        }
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
