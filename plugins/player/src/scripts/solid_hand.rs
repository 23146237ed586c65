//! A tracked hand that stops at what is solid, slides along it, and pushes what is loose.

use fulcrum_bodies::{Hit, Shape, mass, sweep, velocity_at};
use fulcrum_protocol::{CARRIED, Holdable, Motion, Pushable, Step, Trunk, is_player, prelude::*};
use fyrox::scene::collider::Collider;
use serde::{Deserialize, Serialize};

/// Metres. The hand is a ball about the middle of its fist.
const RADIUS: f32 = 0.04;
/// Metres that it keeps from a surface, so that it slides over seams.
const GAP: f32 = 0.002;
/// Metres from the real hand at which it has strayed, and comes out again from the body.
const STRAYED: f32 = 0.6;
/// Seconds for which it stays caught on something while the real hand is in plain sight.
const SNAG_TIME: f32 = 0.1;
/// Newtons, at most, and for each metre that the real hand is pressed in.
const FORCE: f32 = 150.0;
const STIFFNESS: f32 = 1500.0;
/// Metres a second at which it pushes, at most, and the seconds in which it would close the gap.
const SPEED: f32 = 3.0;
const CLOSING_TIME: f32 = 0.05;
/// Metres past its handle that an open hand must go to push a thing that it could pick up.
const CUPPING: f32 = 0.03;
/// Seconds for which it passes through what it has let go, and then until they have parted.
const PARTING_TIME: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SolidHand {
    /// In world space. None while it is not tracked.
    position: Option<Point3<f32>>,
    snagged_for: f32,
    /// The body that it last held, and the seconds until that may be solid again.
    let_go: (Handle<Node>, f32),
    #[serde(skip)]
    shortfall: Vector3<f32>,
    #[serde(skip)]
    pressed: Option<Hit>,
}

impl SolidHand {
    /// From the real hand to where this one has stopped.
    pub fn shortfall(&self) -> Vector3<f32> {
        self.shortfall
    }

    /// Has it come out from the body when it next moves.
    pub fn forget(&mut self) {
        *self = Self { let_go: self.let_go, ..Self::default() };
    }

    /// Keeps it on the thing that it holds, which is the rigid body `body` if it is carried.
    pub fn hold(&mut self, position: Point3<f32>, body: Handle<Node>) {
        *self = Self { position: Some(position), let_go: (body, PARTING_TIME), ..Self::default() };
    }

    /// Goes as far towards the real hand as it can, and returns where it stopped if that is short.
    pub fn follow(&mut self, step: &Step, trunk: &Trunk, real: Point3<f32>) -> Option<Point3<f32>> {
        let graph = &*step.graph;
        self.part(graph, step.seconds);
        let solid = |it: &Collider| {
            it.parent() != self.let_go.0
                && it.collision_groups().memberships.0 & !CARRIED.0 != 0
                && !is_player(graph, it)
        };
        let slid = self.position.map(|last| {
            let slid = slide(graph, last, real, &solid);
            // On a moving deck, it has been carried along with what it leans on.
            let deck =
                slid.1.filter(|hit| mass(graph, hit.body).is_none_or(|kilograms| kilograms > 40.0));
            let drift = deck.map_or(Vector3::zeros(), |hit| velocity_at(graph, hit.body, last).0);
            if drift.norm() > 0.01 {
                slide(graph, last + drift * step.seconds, real, &solid)
            } else {
                slid
            }
        });
        let slid = slid.filter(|(at, _)| {
            (at - real).norm() < STRAYED && trunk.reaches(graph, *at, Handle::NONE, &|_| false)
        });
        let (mut at, mut pressed) = slid.unwrap_or_else(|| {
            let [from_eyes, from_hip] =
                [trunk.eyes, trunk.at(0.5)].map(|from| slide(graph, from, real, &solid));
            if (from_hip.0 - real).norm() < (from_eyes.0 - real).norm() - GAP {
                from_hip
            } else {
                from_eyes
            }
        });
        let is_snagged = at != real
            && sweep(graph, Shape::Ball(RADIUS), trunk.eyes.into(), real - trunk.eyes, &solid)
                .is_none();
        self.snagged_for = if is_snagged { self.snagged_for + step.seconds } else { 0.0 };
        if self.snagged_for > SNAG_TIME {
            (at, pressed) = (real, None);
        }
        (self.position, self.pressed, self.shortfall) = (Some(at), pressed, at - real);
        (at != real).then_some(at)
    }

    /// Pushes what has stopped it. A hand that `is_reaching` for a handle leaves doors alone.
    pub fn push(&self, step: &mut Step, real: Point3<f32>, is_fist: bool, is_reaching: bool) {
        let Some((hit, at)) = self.pressed.zip(self.position) else { return };
        let way = -hit.normal;
        // An open hand closes round what it can pick up, and must not knock that away first.
        let thing =
            Holdable::of(step.graph, hit.body).filter(|it| it.motion == Motion::Carry && !is_fist);
        let cupped =
            thing.map_or(0.0, |it| (it.handle_position(step.graph) - at).dot(&way) + CUPPING);
        let depth = (real - at).dot(&way) - cupped.max(0.0);
        if depth <= 0.0 {
            return;
        }
        let speed = (depth / CLOSING_TIME).min(SPEED);
        let Some(kilograms) = mass(step.graph, hit.body) else {
            if !is_reaching {
                Pushable::push(step, hit.body, hit.point, way * speed);
            }
            return;
        };
        // Speeds count from the player's own, who may be on a moving deck.
        let [own, theirs] =
            [step.node, hit.body].map(|body| velocity_at(step.graph, body, hit.point).0);
        let lacking = (speed - (theirs - own).dot(&way)).max(0.0);
        // Pushed at its edge, a thing gives way as if it had a third of its mass.
        let newtons = (STIFFNESS * depth).min(FORCE).min(kilograms / 3.0 * lacking / step.seconds);
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(hit.body) {
            body.apply_force_at_point(way * newtons, hit.point.coords);
            body.wake_up();
        }
    }

    fn part(&mut self, graph: &Graph, seconds: f32) {
        let (body, left) = (self.let_go.0, self.let_go.1 - seconds);
        let is_in_it = |at: Point3<f32>| {
            sweep(graph, Shape::Ball(RADIUS), at.into(), Vector3::zeros(), &|it| {
                it.parent() == body
            })
            .is_some()
        };
        let is_parting =
            mass(graph, body).is_some() && (left > 0.0 || self.position.is_some_and(is_in_it));
        self.let_go = if is_parting { (body, left.max(0.0)) } else { Default::default() };
    }
}

/// Where a hand ends up on its way between two points, and the last thing that was in its way.
fn slide(
    graph: &Graph,
    from: Point3<f32>,
    to: Point3<f32>,
    solid: &dyn Fn(&Collider) -> bool,
) -> (Point3<f32>, Option<Hit>) {
    let (mut at, mut left, mut last) = (from, to - from, None::<Hit>);
    for _ in 0..3 {
        let Some(way) = left.try_normalize(1e-5) else { break };
        let Some(hit) = sweep(graph, Shape::Ball(RADIUS), at.into(), left + way * GAP, solid)
        else {
            at += left;
            break;
        };
        let free = (hit.distance - GAP / (-way.dot(&hit.normal)).max(0.2)).clamp(0.0, left.norm());
        (at, left) = (at + way * free, left - way * free);
        // A hair outward too, or rounding would meet the same wall again.
        left -= hit.normal * (left.dot(&hit.normal) - 1e-4 * left.norm());
        // In a corner, it goes along the crease.
        if let Some(crease) = last
            .filter(|it| left.dot(&it.normal) < 0.0)
            .and_then(|it| it.normal.cross(&hit.normal).try_normalize(1e-3))
        {
            left = crease * left.dot(&crease);
        }
        last = Some(hit);
    }
    if last.is_none() { (to, None) } else { (at, last) }
}
