//! How hard bodies met in the last step.
//!
//! The impulses that Rapier reports lose a blow that fell in an early substep, and count some of
//! the step before. So a blow is measured by the change in momentum, and they give only a steady load.

use crate::{
    launch::Launch,
    manifolds::{Manifolds, Meeting},
    mass::mass,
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
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// Metres a second. Anything slower is settling or following a surface, and not landing on it.
const LANDING: f32 = 0.25;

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
}

/// Reads contacts. Keep one for each scene, or for each script.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// The node that has the record of each step's start.
    keeper: Handle<Node>,
    manifolds: Manifolds,
}

impl Contacts {
    fn launch<'a>(&mut self, graph: &'a Graph) -> Option<&'a Launch> {
        if graph.try_get_script_of::<AfterScripts>(self.keeper).is_err() {
            // It was added last, and a search from the front would visit the whole level.
            let mut tops = graph[graph.get_root()].children().iter().rev();
            self.keeper = tops
                .find(|&&it| graph[it].has_script::<AfterScripts>())
                .copied()
                .unwrap_or_default();
        }
        graph.try_get_script_of::<AfterScripts>(self.keeper).ok().map(|script| &script.launch)
    }

    /// Metres a second at which a body's centre of mass moved along `direction` as the last step began,
    /// and so before any blow in it.
    pub fn speed_before(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        direction: Vector3<f32>,
    ) -> f32 {
        self.launch(graph).map_or(0.0, |it| it.change(graph, body, Vector3::zeros(), direction)[0])
    }

    /// Whether a dynamic body that is awake may have come within `reach` metres of the origin of `body` in the last
    /// step, or is that body. It is far quicker than [`of`](Self::of), and is true until that has been asked.
    pub fn is_any_near(&self, graph: &Graph, body: &RigidBody, reach: f32) -> bool {
        let Ok(keeper) = graph.try_get_script_of::<AfterScripts>(self.keeper) else { return true };
        let origin = body.global_position();
        let is_near = |(centre, radius): &(Vector3<f32>, f32)| {
            (centre - origin).norm_squared() <= (radius + reach).powi(2)
        };
        (body.body_type() == RigidBodyType::Dynamic && !body.is_sleeping())
            || keeper.launch.stirring(graph).iter().any(is_near)
    }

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
        let Some(launch) = self.launch(graph).filter(|launch| launch.is_any_awake || even_asleep)
        else {
            return Vec::new();
        };
        // A reported impulse has the last substep of the step before in it too, unless a shape is new.
        let lasting = launch.seconds / (launch.seconds + launch.seconds_before / launch.substeps);
        let share = |collider| if rebuilt.contains(&collider) { 1.0 } else { lasting };
        let (meetings, frame) = (self.manifolds.read(graph, body, share), pose(graph, body));
        let inward = |meeting: &Meeting| {
            let push: Vector3<f32> = meeting.points.iter().map(|(_, inward)| inward).sum();
            frame * push.try_normalize(0.0).unwrap_or_default()
        };
        let directions: Vec<_> = meetings.iter().map(inward).collect();
        let contacts = meetings.into_iter().zip(&directions).map(|(meeting, direction)| {
            // A body that lands on two things at once is stopped by both.
            let sharers = directions.iter().filter(|other| other.dot(direction) > 0.7).count();
            measure(graph, launch, body, meeting, *direction, sharers.max(1))
        });
        contacts.filter(|contact| (contact.joules + contact.newtons).is_finite()).collect()
    }
}

/// `direction` is into `body`, in world space.
fn measure(
    graph: &Graph,
    launch: &Launch,
    body: Handle<Node>,
    meeting: Meeting,
    direction: Vector3<f32>,
    sharers: usize,
) -> Contact {
    let Meeting { other, points, impulse, moments, overlap } = meeting;
    let [theirs, ours] = [(other, moments[0]), (body, moments[1])]
        .map(|(body, moment)| launch.change(graph, body, moment / impulse, direction));
    let stopping = match mass(graph, other) {
        Some(_) => theirs[2],
        None => -ours[2] / sharers as f32,
    };
    let [before, after] = [0, 1].map(|when| (theirs[when] - ours[when]).max(0.0));
    // What went into a bounce was not taken up.
    let bounce = ((ours[1] - theirs[1]).max(0.0) / before.max(1e-6)).min(1.0);
    let gravity = graph.physics.gravity.dot(&direction);
    // The step began with a falling body too far in, or still short. What counts is its energy at the touch.
    let upper = if gravity > 0.0 { other } else { body };
    let has_landed = before > LANDING && after < 0.1 * before;
    // In Rapier, a falling body is half a substep further on than its speed accounts for.
    let substep = launch.seconds / launch.substeps;
    let fallen_in = if has_landed { overlap - before * substep / 2.0 } else { overlap.max(0.0) };
    let overshoot = mass(graph, upper).unwrap_or(0.0) * gravity.abs() * fallen_in;
    let joules = (stopping * (before + after) / 2.0 * (1.0 - bounce) - overshoot).max(0.0);
    let is_asleep = [other, body]
        .into_iter()
        .filter(|&body| mass(graph, body).is_some())
        .all(|body| graph.try_get_of_type::<RigidBody>(body).is_ok_and(RigidBody::is_sleeping));
    let force = ((impulse - stopping) / launch.seconds).max(0.0);
    // Friction wedges a body in a hollow, and that adds to the impulses but not to the load.
    let weight = mass(graph, other).unwrap_or(0.0) * gravity;
    let newtons = match force {
        _ if is_asleep => 0.0,
        _ if (force - weight).abs() < 0.25 * weight => weight,
        _ => force,
    };
    Contact { other, points, joules, newtons }
}
