//! A loose body in a hand. It is driven by its velocity, so it collides with the world.

use crate::{
    carrier::{CARRIED, edit_colliders, is_player},
    dock::Dock,
    holdable::{Hold, Holdable},
};
use fulcrum_bodies::{Shape, lineage, mass, pose, set_pose, sweep, touching};
use fulcrum_mechanism::{Step, prelude::*, require};
use fyrox::scene::{
    base::{Property, PropertyValue},
    collider::{BitMask, Collider},
};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The property of a collider that has its own collision groups while they are replaced.
const OWN_GROUPS: &str = "Fulcrum own groups";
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
/// Seconds of the hand's motion that a throw is averaged over.
const THROW_TIME: f32 = 0.06;

/// The state of a thing that can be carried, and put in sockets. Its script owns one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Carry {
    /// The body's pose in the hand's frame.
    in_hand: Option<Isometry3<f32>>,
    /// Where the hand wanted it in the last few steps, with the length of each.
    trail: VecDeque<(Point3<f32>, f32)>,
    /// Whether its collision groups are replaced, because it is carried or fixed.
    is_regrouped: bool,
    /// Where its carrier was in the last step.
    carrier: Vector3<f32>,
    socket: Handle<Node>,
    is_loose: bool,
}

impl Carry {
    /// Checks that `body` is a rigid body with a collider.
    pub fn check(graph: &Graph, body: Handle<Node>) -> Result<(), String> {
        let body = graph
            .try_get_of_type::<RigidBody>(body)
            .map_err(|_| "it needs a rigid body. Move the script on to one.")?;
        let has_collider =
            body.children().iter().any(|&child| graph.try_get_of_type::<Collider>(child).is_ok());
        require(has_collider, "its rigid body has no collider. Add one as a direct child.")
    }

    /// Whether [`step`](Self::step) has work to do with no hand on it.
    pub fn is_busy(&self) -> bool {
        self.socket.is_some() || (self.is_loose && self.is_regrouped)
    }

    /// Takes the body from its hand or its socket, where it has just been put back at its start.
    pub fn restart(&mut self, step: &mut Step, holdable: &mut Holdable) {
        holdable.holds.clear();
        self.leave_socket(step);
        // The true poses of this step are from before it was moved.
        step.graph.update_hierarchical_data_for_descendants(holdable.part);
        (self.in_hand, self.is_loose) = (None, false);
    }

    /// Takes the body out of physics and out of collisions, for its script to place.
    pub fn fix(&mut self, graph: &mut Graph, body: Handle<Node>) {
        self.set_loose(graph, body, false);
        self.set_memberships(graph, body, Some(BitMask(0)));
    }

    /// Holds the body at the pose of `seat`, where it is still solid.
    pub fn rest_at(&mut self, graph: &mut Graph, body: Handle<Node>, seat: Handle<Node>) {
        // A fixed collider would stop the vehicle that it rides on.
        let rides = lineage(graph, seat).any(|node| mass(graph, node.handle()).is_some());
        self.set_loose(graph, body, false);
        self.set_memberships(graph, body, rides.then_some(BitMask(0)));
        set_pose(graph, body, pose(graph, seat));
    }

    /// Moves the body with the hand on it, throws it, or keeps it in its socket. A body that was
    /// fixed comes loose.
    pub fn step(&mut self, step: &mut Step, holdable: &Holdable) {
        let body = holdable.part;
        if let Some(hold) = holdable.holds.first() {
            self.leave_socket(step);
            self.set_loose(step.graph, body, true);
            self.set_memberships(step.graph, body, Some(CARRIED));
            if step.elapsed > 0.0 {
                self.follow(step, body, hold);
            }
            return;
        }
        let was_carried = self.in_hand.take().is_some();
        // A thing that starts the level in a socket goes into it too.
        if self.socket.is_none() && (was_carried || !self.is_loose) && holdable.thrown.is_none() {
            self.socket = Dock::nearest(step.graph, &holdable.fit, &pose(step.graph, body), false)
                .unwrap_or_default();
        }
        if self.sit_in_socket(step, body) {
            return;
        }
        self.set_loose(step.graph, body, true);
        if was_carried {
            let velocity = holdable.thrown.unwrap_or_else(|| self.recent_velocity());
            if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(body) {
                body.set_lin_vel(velocity);
            }
        }
        // It stays clear of collisions with its carrier until they have parted.
        let around = Shape::Ball(holdable.reach);
        let is_by_carrier = sweep(
            step.graph,
            around,
            pose(step.graph, holdable.handle),
            Vector3::zeros(),
            &|collider| is_player(step.graph, collider),
        )
        .is_some();
        let is_ghost = is_by_carrier && self.is_regrouped;
        self.set_memberships(step.graph, body, is_ghost.then_some(CARRIED));
    }

    fn follow(&mut self, step: &mut Step, body: Handle<Node>, hold: &Hold) {
        let (hand, seconds, mut place) = (hold.hand, step.seconds, pose(step.graph, body));
        let carrier = pose(step.graph, hand.owner).translation.vector;
        let leap = carrier - std::mem::replace(&mut self.carrier, carrier);
        if let Some(in_hand) = self
            .in_hand
            .filter(|_| !hold.is_new && leap.norm() > LEAP + hand.carrier_velocity.norm() * seconds)
        {
            place = hand.pose * in_hand;
            set_pose(step.graph, body, place);
            self.trail.clear();
            if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(body) {
                body.set_lin_vel(hand.carrier_velocity);
            }
        }
        if hold.is_new {
            self.in_hand = None;
        }
        if hold.is_new || hand.jumped || !hand.tracked {
            self.trail.clear();
        }
        let wanted = if hand.tracked {
            hand.pose * *self.in_hand.get_or_insert_with(|| hand.pose.inv_mul(&place))
        } else {
            place
        };
        self.trail.push_front((wanted * Point3::origin(), seconds));
        while self.trail.iter().rev().skip(2).map(|(_, seconds)| seconds).sum::<f32>() >= THROW_TIME
        {
            self.trail.pop_back();
        }
        let acceleration = ARM_FORCE / mass(step.graph, body).unwrap_or(1.0).max(1e-3);
        let gravity = *step.graph.physics.gravity;
        let gap = wanted.translation.vector - place.translation.vector;
        // No faster than it can stop again, or a heavy thing would swing about the hand.
        let closing =
            (gap / seconds).cap_magnitude(ARM_SPEED.min((acceleration * gap.norm()).sqrt()));
        // Driven hard at a wall that it already touches, a thin thing would work its way through.
        let walls =
            touching(step.graph, body).filter(|&(other, _)| mass(step.graph, other).is_none());
        let closing = walls.fold(closing, |closing, (_, out)| {
            closing - out * (closing.dot(&out) + PRESSING_SPEED).min(0.0)
        });
        let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(body) else { return };
        let sag = gravity * body.gravity_scale() * seconds / 2.0;
        let change = closing + hand.carrier_velocity - sag - body.lin_vel();
        body.set_lin_vel(body.lin_vel() + change.cap_magnitude(acceleration * seconds));
        body.set_ang_vel(
            ((wanted.rotation * place.rotation.inverse()).scaled_axis() / seconds)
                .cap_magnitude(WRIST_SPEED),
        );
    }

    fn recent_velocity(&self) -> Vector3<f32> {
        let seconds: f32 = self.trail.iter().rev().skip(1).map(|(_, seconds)| seconds).sum();
        match (self.trail.front(), self.trail.back()) {
            (Some(newest), Some(oldest)) if seconds > 0.0 => {
                ((newest.0 - oldest.0) / seconds).cap_magnitude(2.0 * ARM_SPEED)
            }
            _ => Vector3::zeros(),
        }
    }

    fn sit_in_socket(&mut self, step: &mut Step, body: Handle<Node>) -> bool {
        let Some(dock) = Dock::of_mut(step.graph, self.socket) else {
            self.socket = Handle::NONE;
            return false;
        };
        let seat = dock.seat;
        if std::mem::replace(&mut dock.occupant, step.node) != step.node {
            step.wake(self.socket);
        }
        self.rest_at(step.graph, body, seat);
        true
    }

    fn leave_socket(&mut self, step: &mut Step) {
        let socket = std::mem::take(&mut self.socket);
        if let Some(dock) = Dock::of_mut(step.graph, socket) {
            dock.occupant = Handle::NONE;
            step.wake(socket);
        }
    }

    fn set_loose(&mut self, graph: &mut Graph, body: Handle<Node>, is_loose: bool) {
        self.is_loose = is_loose;
        if !is_loose {
            self.in_hand = None;
        }
        let body_type = if is_loose { RigidBodyType::Dynamic } else { RigidBodyType::Static };
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body)
            && body.body_type() != body_type
        {
            body.set_body_type(body_type);
            body.set_lin_vel(Vector3::zeros());
            body.set_ang_vel(Vector3::zeros());
            body.enable_ccd(true);
            body.wake_up();
        }
    }

    /// Replaces the groups that the body's colliders are in, or with None, puts them back.
    fn set_memberships(&mut self, graph: &mut Graph, body: Handle<Node>, wanted: Option<BitMask>) {
        self.is_regrouped = wanted.is_some();
        edit_colliders(graph, body, |collider| {
            let (mut groups, kept) = (collider.collision_groups(), own_groups(collider));
            // A scene of format 1 that was saved in play has only the replacement.
            let is_lost = [CARRIED, BitMask(0)].contains(&groups.memberships);
            let own = kept.unwrap_or(if is_lost { BitMask(u32::MAX) } else { groups.memberships });
            if kept.is_some() != wanted.is_some() {
                let properties = collider.properties.get_value_mut_and_mark_modified();
                properties.retain(|property| property.name != OWN_GROUPS);
                let value = PropertyValue::U32(own.0);
                properties.extend(wanted.map(|_| Property { name: OWN_GROUPS.into(), value }));
            }
            if groups.memberships != wanted.unwrap_or(own) {
                groups.memberships = wanted.unwrap_or(own);
                collider.set_collision_groups(groups);
            }
        });
    }
}

fn own_groups(collider: &Collider) -> Option<BitMask> {
    match collider.find_first_property_ref(OWN_GROUPS)?.value {
        PropertyValue::U32(bits) => Some(BitMask(bits)),
        _ => None,
    }
}
