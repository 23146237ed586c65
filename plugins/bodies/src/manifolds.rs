//! Reads Rapier's contact points, and leaves out what is stale in them.

use crate::{local_pose, mass::centre_of_mass, pose};
use fyrox::{
    core::{
        algebra::{Point3, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::Collider,
        graph::{
            Graph,
            physics::{ContactData, ContactManifold},
        },
        node::Node,
        rigidbody::RigidBody,
    },
};
use std::collections::HashMap;

/// Metres beyond which a point does not touch. It counts from the furthest that was just pushed at.
const TOUCHING: f32 = 0.003;
/// Rapier solves at most this many points of a manifold. The rest keep their old impulses.
const SOLVED_POINTS: usize = 4;
/// Newton seconds that are added to each point's, so that every point has a direction.
const LEAST_IMPULSE: f32 = 1e-6;

/// Where one other body touches a body.
#[derive(Default)]
pub(crate) struct Meeting {
    pub other: Handle<Node>,
    /// In the body's frame, with the impulse on it at each. The deepest is first.
    pub points: Vec<(Point3<f32>, Vector3<f32>)>,
    /// The sum of the sizes of those impulses.
    pub impulse: f32,
    /// Their moment about the centre of mass of the other body, and of this one, in world space.
    pub moments: [Vector3<f32>; 2],
    /// Metres, at the deepest point.
    pub overlap: f32,
}

/// The engine does not say which impulses are new, so they are compared with the last step's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Manifolds {
    impulses: Vec<f32>,
    old_impulses: Vec<f32>,
}

impl Manifolds {
    /// `share` is how much of a collider's reported impulses belongs to the last step.
    pub fn read(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        share: impl Fn(Handle<Node>) -> f32,
    ) -> Vec<Meeting> {
        std::mem::swap(&mut self.impulses, &mut self.old_impulses);
        self.impulses.clear();
        self.old_impulses.sort_unstable_by(f32::total_cmp);
        let mut meetings = Vec::<Meeting>::new();
        // A dented body has many colliders to weigh, and many manifolds.
        let mut known = HashMap::new();
        let mut centre = |body: Handle<RigidBody>| {
            *known.entry(body).or_insert_with(|| {
                graph.try_get(body).map(|body| centre_of_mass(graph, body)).unwrap_or_default()
            })
        };
        let children = graph.try_get_node(body).map_or(&[][..], |body| body.children());
        for collider in children.iter().filter_map(|&child| graph[child].cast::<Collider>()) {
            for pair in collider.active_contacts(&graph.physics) {
                let colliders = [pair.collider1, pair.collider2].map(|collider| collider.to_base());
                let ours = usize::from(colliders[0] != collider.handle());
                let (place, share) = (local_pose(graph, colliders[ours]), share(colliders[ours]));
                let frames = colliders.map(|collider| pose(graph, collider));
                for manifold in &pair.manifolds {
                    let (bodies, normals) = (
                        [manifold.rigid_body1, manifold.rigid_body2],
                        [manifold.local_n1, manifold.local_n2],
                    );
                    let other = bodies[1 - ours].to_base();
                    let centres = bodies.map(&mut centre);
                    for (point, impulse) in self.touching(graph, manifold) {
                        let index = meetings
                            .iter()
                            .position(|meeting| meeting.other == other)
                            .unwrap_or_else(|| {
                                meetings.push(Meeting {
                                    other,
                                    overlap: f32::MIN,
                                    ..Meeting::default()
                                });
                                meetings.len() - 1
                            });
                        let (meeting, impulse) =
                            (&mut meetings[index], impulse * share + LEAST_IMPULSE);
                        let places = [point.local_p1, point.local_p2].map(Point3::from);
                        // Both have moved since they met, so each body's own point and normal are used.
                        let moment = |side: usize| {
                            (frames[side] * places[side] - centres[side])
                                .cross(&(frames[side] * normals[side]))
                                * impulse
                        };
                        meeting.moments[0] += moment(1 - ours);
                        meeting.moments[1] -= moment(ours);
                        let at =
                            if -point.dist > meeting.overlap { 0 } else { meeting.points.len() };
                        meeting
                            .points
                            .insert(at, (place * places[ours], place * -normals[ours] * impulse));
                        meeting.overlap = meeting.overlap.max(-point.dist);
                        meeting.impulse += impulse;
                    }
                }
            }
        }
        meetings.iter_mut().for_each(|meeting| flatten(&mut meeting.points));
        meetings
    }

    /// The points that touch, each with its impulse, or 0 for one that is left over.
    fn touching<'a>(
        &'a mut self,
        graph: &Graph,
        manifold: &'a ContactManifold,
    ) -> impl Iterator<Item = (&'a ContactData, f32)> + use<'a> {
        let points = &manifold.points;
        self.impulses
            .extend(points.iter().map(|point| point.impulse).filter(|&impulse| impulse > 0.0));
        let is_new = |point: &ContactData| {
            point.impulse > 0.0
                && self.old_impulses.binary_search_by(|old| old.total_cmp(&point.impulse)).is_err()
        };
        // A fast body is stopped before it arrives.
        let reach =
            points.iter().filter(|point| is_new(point)).map(|point| point.dist).fold(0.0, f32::max);
        let prediction = graph.physics.integration_parameters.prediction_distance;
        points.iter().filter(move |point| point.dist < reach + TOUCHING).map(move |point| {
            let is_solved =
                is_new(point) || (point.dist < prediction && points.len() <= SOLVED_POINTS);
            (point, if is_solved { point.impulse } else { 0.0 })
        })
    }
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
