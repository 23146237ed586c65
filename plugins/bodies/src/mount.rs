//! Solid things that are fixed to something that moves, such as a cabinet on a truck.
//!
//! To Rapier, a static body below a moving one is a wall that is teleported in each step. It stops
//! its own vehicle, and drags at whatever lies on it. A mounted body is kinematic instead: it is
//! given its carrier's velocity, it does not collide with that, and its node keeps its pose.

use crate::{lineage, mass::centre_of_mass, velocity_at};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::{Property, PropertyValue},
        collider::{BitMask, Collider, InteractionGroups},
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// The properties of a body's node that name the body that it rides on, and the node that it sits at.
const CARRIER: &str = "Fulcrum carrier";
const SEAT: &str = "Fulcrum seat";
/// The solver group of a dynamic body that carries others, unless its designer has chosen one.
const CARRIERS: BitMask = BitMask(1 << 29);

/// Mounts the static bodies at and below `root` on the moving body that is above each, if any is.
/// Those that have scripts of their own are left to them.
pub fn mount_all(graph: &mut Graph, root: Handle<Node>) {
    if graph
        .try_get_of_type::<RigidBody>(root)
        .is_ok_and(|it| it.body_type() == RigidBodyType::Static)
    {
        mount(graph, root, graph[root].parent());
    }
    for index in 0..graph.try_get_node(root).map_or(0, |root| root.children().len()) {
        let child = graph[root].children()[index];
        if graph[child].script_count() == 0 {
            mount_all(graph, child);
        }
    }
}

/// Keeps a static body at the pose of `seat`, even after physics has moved that. With `is_solid`,
/// it is mounted on whatever moves the seat. With no seat, it is an ordinary body again.
pub fn keep_at(graph: &mut Graph, body: Handle<Node>, seat: Handle<Node>, is_solid: bool) {
    if graph.is_valid_handle(body) && set_link(&mut graph[body], SEAT, seat) {
        mount(graph, body, if is_solid { seat } else { Handle::NONE });
    }
}

pub(crate) fn seat_of(node: &Node) -> Option<Handle<Node>> {
    link(node, SEAT)
}

/// Gives a mounted body its carrier's motion for a step of `seconds`. False for any other. `before`
/// has the carrier's velocity there as the last step began, and is given that of this one.
pub(crate) fn launch(
    graph: &mut Graph,
    body: Handle<Node>,
    before: &mut [Vector3<f32>; 2],
    seconds: f32,
) -> bool {
    /// Rapier moves a body by this share of the velocity that a step adds.
    const MEAN_OF_SUBSTEPS: f32 = 0.625;
    let Some((carrier, node)) = link(&graph[body], CARRIER).zip(graph[body].cast()) else {
        return false;
    };
    let (mut velocity, spin) = velocity_at(graph, carrier, centre_of_mass(graph, node));
    before[1] = velocity;
    // Or what lies on it would creep backwards for as long as its vehicle speeds up.
    if crate::mass(graph, carrier).is_some() {
        velocity += (velocity - before[0]).cap_magnitude(10.0 * seconds) * MEAN_OF_SUBSTEPS;
    }
    let node = graph[body].as_rigid_body_mut();
    if (node.lin_vel(), node.ang_vel()) != (velocity, spin) {
        node.set_lin_vel(velocity);
        node.set_ang_vel(spin);
    }
    node.body_type() == RigidBodyType::KinematicVelocityBased
}

fn mount(graph: &mut Graph, body: Handle<Node>, on: Handle<Node>) {
    let moves = |node: &&Node| {
        node.handle() != body
            && link(node, CARRIER).is_none()
            && node.cast::<RigidBody>().is_some_and(|it| it.body_type() != RigidBodyType::Static)
    };
    let carrier = lineage(graph, on).find(moves).filter(|_| *graph.physics.enabled);
    let (new, old) = (carrier.map(|it| it.handle()), link(&graph[body], CARRIER));
    if !set_link(&mut graph[body], CARRIER, new.unwrap_or_default()) {
        return;
    }
    let [old_groups, new_groups] = [old, new].map(|carrier| {
        let mut memberships = 0;
        if let Some(carrier) = carrier.filter(|&it| crate::mass(graph, it).is_some()) {
            edit_solver_groups(graph, carrier, |groups| {
                if groups.memberships == BitMask(u32::MAX) {
                    groups.memberships = CARRIERS;
                }
                memberships |= groups.memberships.0;
            });
        }
        memberships
    });
    edit_solver_groups(graph, body, |it| it.filter.0 = (it.filter.0 | old_groups) & !new_groups);
    if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body) {
        body.set_body_type(
            new.map_or(RigidBodyType::Static, |_| RigidBodyType::KinematicVelocityBased),
        );
        if new.is_some() {
            body.set_lin_vel(Vector3::zeros());
            body.set_can_sleep(false);
        }
    }
}

fn edit_solver_groups(
    graph: &mut Graph,
    body: Handle<Node>,
    mut edit: impl FnMut(&mut InteractionGroups),
) {
    for index in 0..graph[body].children().len() {
        if let Ok(collider) = graph.try_get_mut_of_type::<Collider>(graph[body].children()[index]) {
            let mut groups = collider.solver_groups();
            edit(&mut groups);
            if groups != collider.solver_groups() {
                collider.set_solver_groups(groups);
            }
        }
    }
}

fn link(node: &Node, name: &str) -> Option<Handle<Node>> {
    match node.find_first_property_ref(name)?.value {
        PropertyValue::NodeHandle(handle) => Some(handle),
        _ => None,
    }
}

/// Says whether that changed it.
fn set_link(node: &mut Node, name: &str, to: Handle<Node>) -> bool {
    let is_change = link(node, name).unwrap_or_default() != to;
    if is_change {
        let properties = node.properties.get_value_mut_and_mark_modified();
        properties.retain(|property| property.name != name);
        let value = PropertyValue::NodeHandle(to);
        properties.extend(to.is_some().then(|| Property { name: name.into(), value }));
    }
    is_change
}
