//! Keeps the nodes of one scene and Rapier's bodies in agreement.

use crate::{
    bulk, mount,
    native::{CLOSE_ENOUGH, Native, angle_between},
    pose::{
        lineage, local_pose, parent_transform, pose, rigid_part, rotation_below, set_local_pose,
        set_pose,
    },
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4, UnitQuaternion, Vector3},
        log::Log,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        graph::{Graph, event::GraphEvent},
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};
use std::sync::mpsc::{Receiver, channel};

struct Body {
    node: Handle<Node>,
    /// The world transform that Rapier's body stands for. None while Rapier has no such body.
    synced: Option<Matrix4<f32>>,
    /// Whether it was static, and fixed to nothing, as physics last began. Physics leaves such a one alone.
    is_scenery: bool,
    /// Whether the volumes of its mesh colliders are known.
    is_measured: bool,
    /// The local pose of a mounted body. Physics moves it, and its carrier does too.
    mounted_at: Option<Isometry3<f32>>,
    /// Its carrier's velocity as the last step began, and as this one does.
    carried: [Vector3<f32>; 2],
}

impl Body {
    fn new(node: Handle<Node>) -> Self {
        Self {
            node,
            synced: None,
            is_scenery: false,
            is_measured: false,
            mounted_at: None,
            carried: Default::default(),
        }
    }
}

pub(crate) struct Tracker {
    bodies: Vec<Body>,
    events: Receiver<GraphEvent>,
    native: Native,
    /// Dynamic bodies below other bodies, with their depth and their world pose.
    nested: Vec<(usize, Handle<Node>, Isometry3<f32>)>,
    /// By a node's index, whether a write has found it up to date. Many bodies have the same ancestors.
    fresh: Vec<bool>,
}

impl Tracker {
    pub fn new(graph: &mut Graph) -> Self {
        let (sender, events) = channel();
        graph.event_broadcaster.subscribe(sender);
        let bodies = graph.pair_iter().filter(|(_, node)| node.cast::<RigidBody>().is_some());
        Self {
            bodies: bodies.map(|(node, _)| Body::new(node)).collect(),
            events,
            native: Native::default(),
            nested: Vec::new(),
            fresh: Vec::new(),
        }
    }

    /// Those that physics may move.
    pub fn bodies(&self) -> impl Iterator<Item = Handle<Node>> {
        self.bodies.iter().filter(|body| !body.is_scenery).map(|body| body.node)
    }

    /// After physics: mends the rotations that the engine misread, and updates global transforms.
    pub fn read(&mut self, graph: &mut Graph) {
        let seconds = graph.physics.integration_parameters.dt.unwrap_or(0.0);
        self.native.swap(graph);
        for body in self.bodies.iter_mut().filter(|body| !body.is_scenery) {
            let Some(before) = body.synced else { continue };
            if let Some(local) = body.mounted_at {
                set_local_pose(graph, body.node, local);
                // Rapier's body is at no pose that the node has had.
                body.synced = Some(Matrix4::zeros());
                body.carried[0] = body.carried[1];
                continue;
            }
            let Some(local) = true_local_pose(&mut self.native, graph, body.node, &before, seconds)
            else {
                continue;
            };
            if angle_between(&local.rotation, &local_pose(graph, body.node).rotation) > CLOSE_ENOUGH
            {
                set_local_pose(graph, body.node, local);
            }
            let world =
                parent_transform(graph, body.node) * graph[body.node].local_transform().matrix();
            body.synced = Some(world);
            let mut above = lineage(graph, body.node).skip(1);
            if is_dynamic(graph, body.node) && above.any(|node| node.cast::<RigidBody>().is_some())
            {
                self.nested.push((
                    lineage(graph, body.node).count(),
                    body.node,
                    rigid_part(&world),
                ));
            }
        }
        // Physics has moved a nested body already. Its parent's motion must not move it again.
        self.nested.sort_unstable_by_key(|&(depth, ..)| depth);
        for (_, node, world) in self.nested.drain(..) {
            refresh(graph, node);
            set_pose(graph, node, world);
            refresh(graph, node);
            if let Some(body) = self.bodies.iter_mut().find(|body| body.node == node) {
                body.synced = Some(graph[node].global_transform());
            }
        }
        self.native.swap(graph);
    }

    /// Before physics: gives Rapier the pose of every body that is new or was moved by hand.
    /// Scenery is looked at only `with_scenery`, which is needed once in a step.
    pub fn write(&mut self, graph: &mut Graph, with_scenery: bool) {
        for event in self.events.try_iter() {
            match event {
                GraphEvent::Added(node) if graph.try_get_of_type::<RigidBody>(node).is_ok() => {
                    self.bodies.push(Body::new(node));
                }
                _ => {}
            }
        }
        let seconds = graph.physics.integration_parameters.dt.unwrap_or(1.0 / 60.0);
        self.native.swap(graph);
        self.fresh.clear();
        self.fresh.resize(graph.capacity() as usize, false);
        self.bodies.retain_mut(|body| {
            if body.is_scenery && !with_scenery {
                return true;
            }
            refresh_below(graph, body.node, &mut self.fresh);
            body.mounted_at = None;
            if graph.try_get_node(body.node).is_ok_and(|node| !node.properties.is_empty()) {
                if let Some(seat) = mount::seat_of(&graph[body.node]).filter(|&it| graph.is_valid_handle(it)) {
                    refresh(graph, seat);
                    set_pose(graph, body.node, pose(graph, seat));
                    refresh(graph, body.node);
                }
                body.mounted_at = mount::launch(graph, body.node, &mut body.carried, seconds).then(|| local_pose(graph, body.node));
            }
            let Ok(node) = graph.try_get_mut_of_type::<RigidBody>(body.node) else {
                return false;
            };
            body.is_scenery = node.body_type() == RigidBodyType::Static && node.properties.is_empty();
            // Rapier would panic two steps later.
            if !(node.lin_vel() + node.ang_vel()).sum().is_finite() {
                Log::warn(format!("Rigid body '{}': a script gave it a velocity that is not a number, so it was stopped.", node.name()));
                node.set_lin_vel(Default::default());
                node.set_ang_vel(Default::default());
            }
            let drawn = node.is_globally_enabled().then(|| node.global_transform());
            if drawn.is_some() && drawn != body.synced {
                if body.synced.is_none() {
                    self.native.create(node);
                } else if node.is_sleeping() {
                    node.wake_up();
                }
                self.native.write(node);
            }
            body.synced = drawn;
            if node.body_type() == RigidBodyType::Dynamic && !std::mem::replace(&mut body.is_measured, true) {
                bulk::remember(graph, body.node);
            }
            true
        });
        self.native.swap(graph);
    }
}

fn is_dynamic(graph: &Graph, node: Handle<Node>) -> bool {
    graph
        .try_get_of_type::<RigidBody>(node)
        .is_ok_and(|body| body.body_type() == RigidBodyType::Dynamic)
}

/// Where physics left a body, in its parent's space. None if it did not move, or if something
/// else has moved its node since.
fn true_local_pose(
    native: &mut Native,
    graph: &mut Graph,
    node: Handle<Node>,
    before: &Matrix4<f32>,
    seconds: f32,
) -> Option<Isometry3<f32>> {
    if graph.try_get_of_type::<RigidBody>(node).ok()?.body_type() == RigidBodyType::Static {
        return None;
    }
    let (parent, stored) = (parent_transform(graph, node), local_pose(graph, node));
    let body = graph.try_get_mut_of_type::<RigidBody>(node).ok()?;
    if !body.is_globally_enabled() || parent * body.local_transform().matrix() == *before {
        return None;
    }
    let expected =
        UnitQuaternion::from_scaled_axis(body.ang_vel() * seconds) * rigid_part(before).rotation;
    let world = expected * native.read(body, expected.to_homogeneous()).rotation;
    // The engine's reading is repeatable, so a pose that differs from it was set by someone else.
    let rotation = rotation_below(&parent, world);
    (native.read(body, parent) == stored).then_some(Isometry3::from_parts(
        stored.translation,
        UnitQuaternion::new_normalize(*rotation),
    ))
}

/// Updates the global state of `node`, from its highest ancestor that is out of date.
fn refresh(graph: &mut Graph, node: Handle<Node>) {
    refresh_below(graph, node, &mut []);
}

/// The same, but it stops at a node that `fresh` marks, and marks those that it passes.
fn refresh_below(graph: &mut Graph, node: Handle<Node>, fresh: &mut [bool]) {
    let mut is_unseen = |node: Handle<Node>| {
        fresh.get_mut(node.index() as usize).is_none_or(|it| !std::mem::replace(it, true))
    };
    let mut upwards = lineage(graph, node).map(|node| &**node);
    let (mut child, mut highest) = (upwards.next(), None);
    while let Some(node) = child.filter(|node| is_unseen(node.handle())) {
        child = upwards.next();
        let (transform, enabled) = child.map_or((Matrix4::identity(), true), |parent| {
            (parent.global_transform(), parent.is_globally_enabled())
        });
        if transform * node.local_transform().matrix() != node.global_transform()
            || (enabled && node.is_enabled()) != node.is_globally_enabled()
        {
            highest = Some(node.handle());
        }
    }
    drop(upwards);
    if let Some(highest) = highest {
        graph.update_hierarchical_data_for_descendants(highest);
    }
}
