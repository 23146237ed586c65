//! What a step of physics changed in the motion of bodies.

use crate::{bounds::reach, mass::mass};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};
use std::sync::OnceLock;

/// The motion of every body that can move, as physics last took it over.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    /// Each with its velocity and its spin, and whether it was awake.
    motions: Vec<(Handle<Node>, [Vector3<f32>; 2], bool)>,
    stirring: OnceLock<Vec<(Vector3<f32>, f32)>>,
    pub is_any_awake: bool,
    pub seconds: f32,
    pub seconds_before: f32,
    /// How many parts Rapier solves a step in.
    pub substeps: f32,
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
        self.substeps = graph.physics.integration_parameters.num_solver_iterations as f32;
        self.motions.clear();
        self.stirring.take();
        self.is_any_awake = false;
        for body in bodies.filter_map(|body| graph.try_get_of_type::<RigidBody>(body).ok()) {
            if body.body_type() != RigidBodyType::Static {
                self.motions.push((
                    body.handle(),
                    [body.lin_vel(), body.ang_vel()],
                    !body.is_sleeping(),
                ));
                self.is_any_awake |= !body.is_sleeping();
            }
        }
    }

    /// The centre and the radius of a ball round all that each dynamic body passed through in the step,
    /// unless it slept through that.
    pub fn stirring(&self, graph: &Graph) -> &[(Vector3<f32>, f32)] {
        let ball = |&(node, [velocity, _], was_awake): &(Handle<Node>, [Vector3<f32>; 2], bool)| {
            let body = graph.try_get_of_type::<RigidBody>(node).ok()?;
            (body.body_type() == RigidBodyType::Dynamic && (was_awake || !body.is_sleeping())).then(
                || {
                    let travel = (velocity.norm() + body.lin_vel().norm()) * self.seconds;
                    (body.global_position(), reach(graph, body) + travel)
                },
            )
        };
        self.stirring.get_or_init(|| self.motions.iter().filter_map(ball).collect())
    }

    /// A body's speed along `direction` at a point, before the step and after it, and the momentum
    /// along it that the step took away. `lever` is the point's arm crossed with `direction`.
    pub fn change(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        lever: Vector3<f32>,
        direction: Vector3<f32>,
    ) -> [f32; 3] {
        let before = self.motions.iter().find(|(node, ..)| *node == body);
        let Some(((_, before, _), node)) =
            before.zip(graph.try_get_of_type::<RigidBody>(body).ok())
        else {
            return [0.0; 3];
        };
        let after = [node.lin_vel(), node.ang_vel()];
        let [was, is] =
            [before, &after].map(|[velocity, spin]| velocity.dot(&direction) + spin.dot(&lever));
        [was, is, mass(graph, body).unwrap_or(0.0) * (before[0] - after[0]).dot(&direction)]
    }
}
