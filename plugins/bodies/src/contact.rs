//! How hard bodies met in the last step.
//!
//! The impulses that Rapier reports lose a blow that fell in an early substep, and count some of
//! the step before. So a blow is measured by the change in momentum, and they give only a steady load.

use crate::{
    local_pose,
    mass::{centre_of_mass, mass},
    plugin::AfterScripts,
    pose,
};
use fyrox::{
    core::{
        algebra::{Point3, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::Collider,
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// Metres. A point further apart than this was not solved, and has an old impulse.
const TOUCHING: f32 = 0.003;

/// The motion of every body that can move, as physics last took it over.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    /// Each with its velocity and its spin.
    motions: Vec<(Handle<Node>, [Vector3<f32>; 2])>,
    is_any_awake: bool,
    seconds: f32,
    seconds_before: f32,
}

impl Launch {
    pub fn record(&mut self, graph: &Graph, bodies: impl Iterator<Item = Handle<Node>>, tick: f32) {
        self.seconds_before = self.seconds;
        self.seconds = graph
            .physics
            .integration_parameters
            .dt
            .filter(|&seconds| seconds > 0.0)
            .unwrap_or(tick);
        self.motions.clear();
        self.is_any_awake = false;
        for body in bodies.filter_map(|body| graph.try_get_of_type::<RigidBody>(body).ok()) {
            if body.body_type() != RigidBodyType::Static {
                self.motions.push((body.handle(), [body.lin_vel(), body.ang_vel()]));
                self.is_any_awake |= !body.is_sleeping();
            }
        }
    }

    /// A body's speed along `direction` at `point`, before the step and after it, and the momentum
    /// along it that the step took away.
    fn change(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        point: Point3<f32>,
        direction: Vector3<f32>,
    ) -> [f32; 3] {
        let before = self.motions.iter().find(|(node, _)| *node == body);
        let Some(((_, before), node)) = before.zip(graph.try_get_of_type::<RigidBody>(body).ok())
        else {
            return [0.0; 3];
        };
        let (arm, after) = (point - centre_of_mass(graph, node), [node.lin_vel(), node.ang_vel()]);
        let [was, is] =
            [before, &after].map(|[velocity, spin]| (velocity + spin.cross(&arm)).dot(&direction));
        [was, is, mass(graph, body).unwrap_or(0.0) * (before[0] - after[0]).dot(&direction)]
    }
}

/// All that one other body did to a body in a step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Contact {
    /// The other body.
    pub other: Handle<Node>,
    /// At least one, in the body's own frame. Each has the direction into the body, as long as
    /// that point's part in the push.
    pub points: Vec<(Point3<f32>, Vector3<f32>)>,
    /// The energy of their approach that the contact took up.
    pub joules: f32,
    /// The force between them, without what stopped that approach.
    pub newtons: f32,
    /// Metres of overlap at the first point, which is the deepest.
    overlap: f32,
}

/// Reads contacts. Keep one for each scene, or for each script.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// The node that has the [`Launch`].
    keeper: Handle<Node>,
}

impl Contacts {
    /// What touched `body` in the last step. While the whole scene sleeps, that is nothing unless
    /// `even_asleep`. Only a pair that includes a dynamic body ever touches. `rebuilt` are the
    /// body's colliders that were given a new shape for that step.
    pub fn of(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        rebuilt: &[Handle<Node>],
        even_asleep: bool,
    ) -> Vec<Contact> {
        if graph.try_get_script_of::<AfterScripts>(self.keeper).is_err() {
            self.keeper = graph.find_handle_by_name_from_root(AfterScripts::NODE);
        }
        let launch =
            graph.try_get_script_of::<AfterScripts>(self.keeper).map(|script| &script.launch);
        let Some(launch) = launch.ok().filter(|launch| launch.is_any_awake || even_asleep) else {
            return Vec::new();
        };
        // A reported impulse has the last substep of the step before in it too, unless a shape is new.
        let substeps = graph.physics.integration_parameters.num_solver_iterations as f32;
        let lasting = launch.seconds / (launch.seconds + launch.seconds_before / substeps);
        let share = |collider| if rebuilt.contains(&collider) { 1.0 } else { lasting };
        let (mut contacts, frame) = (gather(graph, body, share), pose(graph, body));
        let inward = |contact: &Contact| {
            let push: Vector3<f32> = contact.points.iter().map(|(_, inward)| inward).sum();
            frame * push.try_normalize(0.0).unwrap_or_default()
        };
        let directions: Vec<_> = contacts.iter().map(inward).collect();
        for (contact, direction) in contacts.iter_mut().zip(&directions) {
            let weighted = contact
                .points
                .iter()
                .map(|(point, inward)| (point.coords * inward.norm()).push(inward.norm()));
            let sum: fyrox::core::algebra::Vector4<f32> = weighted.sum();
            let point = frame * Point3::from(sum.xyz() / sum.w);
            let [theirs, ours] =
                [contact.other, body].map(|body| launch.change(graph, body, point, *direction));
            // A body that lands on two things at once is stopped by both.
            let sharers =
                directions.iter().filter(|other| other.dot(direction) > 0.7).count().max(1);
            let stopping = match mass(graph, contact.other) {
                Some(_) => theirs[2],
                None => -ours[2] / sharers as f32,
            };
            let [before, after] = [0, 1].map(|when| (theirs[when] - ours[when]).max(0.0));
            // What went into a bounce was not taken up.
            let bounce = ((ours[1] - theirs[1]).max(0.0) / before.max(1e-6)).min(1.0);
            contact.joules = (stopping * (before + after) / 2.0 * (1.0 - bounce)).max(0.0);
            let is_asleep = [contact.other, body]
                .into_iter()
                .filter(|&body| mass(graph, body).is_some())
                .all(|body| {
                    graph.try_get_of_type::<RigidBody>(body).is_ok_and(RigidBody::is_sleeping)
                });
            let force = ((contact.newtons - stopping) / launch.seconds).max(0.0);
            // Friction wedges a body in a hollow, and that adds to the impulses but not to the load.
            let weight =
                mass(graph, contact.other).unwrap_or(0.0) * graph.physics.gravity.dot(direction);
            contact.newtons = match force {
                _ if is_asleep => 0.0,
                _ if (force - weight).abs() < 0.25 * weight => weight,
                _ => force,
            };
        }
        contacts.retain(|contact| (contact.joules + contact.newtons).is_finite());
        contacts
    }
}

/// The points of each contact, with the sum of their impulses in `newtons`. `share` is how much of
/// a collider's reported impulses belongs to the last step.
fn gather(graph: &Graph, body: Handle<Node>, share: impl Fn(Handle<Node>) -> f32) -> Vec<Contact> {
    let mut contacts = Vec::<Contact>::new();
    let children = graph.try_get_node(body).map_or(&[][..], |body| body.children());
    for collider in children.iter().filter_map(|&child| graph[child].cast::<Collider>()) {
        for pair in collider.active_contacts(&graph.physics) {
            let (is_first, place) = (
                pair.collider1.to_base() == collider.handle(),
                local_pose(graph, collider.handle()),
            );
            for manifold in &pair.manifolds {
                let (other, outward) = match is_first {
                    true => (manifold.rigid_body2.to_base(), manifold.local_n1),
                    false => (manifold.rigid_body1.to_base(), manifold.local_n2),
                };
                for point in manifold.points.iter().filter(|point| point.dist < TOUCHING) {
                    let index = contacts
                        .iter()
                        .position(|contact| contact.other == other)
                        .unwrap_or_else(|| {
                            contacts.push(Contact {
                                other,
                                overlap: f32::MIN,
                                ..Contact::default()
                            });
                            contacts.len() - 1
                        });
                    let local = if is_first { point.local_p1 } else { point.local_p2 };
                    let (contact, impulse) =
                        (&mut contacts[index], point.impulse * share(collider.handle()));
                    let is_deepest = -point.dist > contact.overlap;
                    contact.points.insert(
                        if is_deepest { 0 } else { contact.points.len() },
                        (place * Point3::from(local), place * -outward * (impulse + 1e-6)),
                    );
                    contact.overlap = contact.overlap.max(-point.dist);
                    contact.newtons += impulse;
                }
            }
        }
    }
    contacts.iter_mut().for_each(|contact| flatten(&mut contact.points));
    contacts
}

/// On a triangle mesh, the edges within a flat face give slanted normals. They get the deepest point's.
fn flatten(points: &mut [(Point3<f32>, Vector3<f32>)]) {
    let (deepest, normal) = (points[0].0, points[0].1.normalize());
    for (point, inward) in points {
        let away = *point - deepest;
        if away.dot(&normal).abs() < 0.02 * away.norm() + 1e-4 {
            *inward = normal * inward.norm();
        }
    }
}
