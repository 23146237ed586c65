//! A loose body in a hand. It is driven by its velocity, so it collides with the world.

mod arms;
mod footing;
mod grips;
mod swing;

use crate::{
    carrier::{CARRIED, Carrier, edit_colliders, is_player},
    dock::Dock,
    holdable::Holdable,
    reach::is_cover,
};
use arms::Arms;
use fulcrum_bodies::{Shape, keep_at, lineage, pose, ray, set_pose, sweep};
use fulcrum_mechanism::{Step, prelude::*, require};
use fyrox::scene::{
    base::{Property, PropertyValue},
    collider::{BitMask, Collider},
};
use serde::{Deserialize, Serialize};

/// The property of a collider that has its own collision groups while they are replaced.
const OWN_GROUPS: &str = "Fulcrum own groups";
/// Metres from a socket within which nothing could be between.
const SEATED: f32 = 0.02;

/// The state of a thing that can be carried, and put in sockets. Its script owns one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Carry {
    #[serde(flatten)]
    arms: Arms,
    /// Whether its collision groups are replaced, because it is carried or fixed.
    is_regrouped: bool,
    socket: Handle<Node>,
    is_loose: bool,
    /// Whether it has started the level near a socket, before physics could say if that is covered.
    is_waiting: bool,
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
        self.socket.is_some() || self.is_waiting || (self.is_loose && self.is_regrouped)
    }

    /// The node of the socket that it is in.
    pub fn socket(&self) -> Option<Handle<Node>> {
        Some(self.socket).filter(|socket| socket.is_some())
    }

    /// Pulls the body out of its socket, as a taut cable does.
    pub fn pull_out(&mut self, step: &mut Step, body: Handle<Node>) {
        self.leave_socket(step);
        self.set_loose(step.graph, body, true);
    }

    /// Where a tool would be, had it stayed as it was picked up instead of turning to its handhold.
    pub fn as_taken(&self, graph: &Graph, holdable: &Holdable) -> Option<Isometry3<f32>> {
        let from = pose(graph, holdable.part) * Point3::origin();
        let is_open = |to| ray(graph, from, to - from, &|it| is_cover(graph, it)).is_none();
        self.arms.grips.as_taken(&holdable.holds).filter(|it| is_open(it * Point3::origin()))
    }

    /// Takes the body from its hand or its socket, where it has just been put back at its start.
    pub fn restart(&mut self, step: &mut Step, holdable: &mut Holdable) {
        holdable.holds.clear();
        self.leave_socket(step);
        keep_at(step.graph, holdable.part, Handle::NONE, false);
        // The true poses of this step are from before it was moved.
        step.graph.update_hierarchical_data_for_descendants(holdable.part);
        (self.arms, self.is_loose) = Default::default();
    }

    /// Takes the body out of physics and out of collisions, for its script to place.
    pub fn fix(&mut self, graph: &mut Graph, body: Handle<Node>) {
        keep_at(graph, body, Handle::NONE, false);
        self.set_loose(graph, body, false);
        self.set_memberships(graph, body, Some(BitMask(0)));
    }

    /// Holds the body at the pose of `seat`, where it is still solid.
    pub fn rest_at(&mut self, graph: &mut Graph, body: Handle<Node>, seat: Handle<Node>) {
        // In a holster, it would be in its wearer's way.
        let is_worn = lineage(graph, seat).any(|node| node.has_script::<Carrier>());
        self.set_loose(graph, body, false);
        self.set_memberships(graph, body, is_worn.then_some(BitMask(0)));
        keep_at(graph, body, seat, !is_worn);
        set_pose(graph, body, pose(graph, seat));
    }

    /// Moves the body with the hands on it, throws it, or keeps it in its socket. A body that was
    /// fixed comes loose.
    pub fn step(&mut self, step: &mut Step, holdable: &Holdable) {
        let body = holdable.part;
        if holdable.is_held() {
            self.leave_socket(step);
            self.set_loose(step.graph, body, true);
            self.set_memberships(step.graph, body, Some(CARRIED));
            if step.elapsed > 0.0 {
                self.arms.drive(step, body, &holdable.holds);
            }
            return;
        }
        let throw = self.arms.let_go(step.graph, body);
        let was_carried = throw.is_some();
        // A thing that starts the level in a socket goes into it too.
        let (is_start, was_waiting) = (!self.is_loose, std::mem::take(&mut self.is_waiting));
        if self.socket.is_none()
            && (was_carried || is_start || was_waiting)
            && holdable.thrown.is_none()
        {
            let place = pose(step.graph, body);
            let socket = Dock::nearest(step.graph, &holdable.fit, &place, false);
            let is_off_seat = |it| {
                (pose(step.graph, it).translation.vector - place.translation.vector).norm() > SEATED
            };
            self.is_waiting = is_start && socket.is_some_and(is_off_seat);
            self.socket = socket.filter(|_| !self.is_waiting).unwrap_or_default();
        }
        if self.sit_in_socket(step, body) {
            return;
        }
        self.set_loose(step.graph, body, true);
        if let (Some((velocity, spin)), Ok(body)) =
            (throw, step.graph.try_get_mut_of_type::<RigidBody>(body))
        {
            body.set_lin_vel(holdable.thrown.unwrap_or(velocity));
            body.set_ang_vel(spin);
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
        if is_loose {
            keep_at(graph, body, Handle::NONE, false);
        } else {
            self.arms = Arms::default();
        }
        let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body) else { return };
        // One that is mounted on a moving deck is neither, and comes loose with the deck's velocity.
        let is_mounted = !is_loose && body.body_type() == RigidBodyType::KinematicVelocityBased;
        let body_type = if is_loose { RigidBodyType::Dynamic } else { RigidBodyType::Static };
        if body.body_type() != body_type && !is_mounted {
            body.set_body_type(body_type);
            if !is_loose {
                body.set_lin_vel(Vector3::zeros());
                body.set_ang_vel(Vector3::zeros());
            }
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
