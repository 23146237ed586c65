//! Puts part of a level back as it began.

use crate::{Finish, Group, Objective};
use fulcrum_bodies::{local_pose, mass, set_local_pose};
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Phase, PlaySpace, Restart, State, Step, mechanism, prelude::*,
    require_part,
};

mechanism! {
    /// When its input switches on, it puts back the loose things, controls, screws, dents, vehicles,
    /// logic and effects that are below its part.
    #[type_uuid(id = "04a3a716-f7bd-4bf2-b3b7-e7b4628ff3a6")]
    pub struct Reset;
    settings {
        /// All that is at or below this node is reset. Unassigned, it is this node's parent.
        part: Handle<Node> = Handle::NONE,
        /// Whether the objectives and the finish that are below its part must be done again.
        undoes_objectives: bool = false,
    }
    saved {
        /// The loose bodies, and where each began.
        homes: Option<Vec<Home>>,
    }
}

#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
struct Home {
    body: Handle<Node>,
    position: Vector3<f32>,
    rotation: UnitQuaternion<f32>,
}

impl Mechanism for Reset {
    const NAME: &str = "Reset";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["reset"];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require_part(graph, node, *self.part, "part").map(drop)
    }

    fn start(&mut self, step: &mut Step) {
        let graph = &*step.graph;
        let is_loose = |&(body, node): &(_, &Node)| {
            mass(graph, body).is_some() && node.try_get_script_component::<PlaySpace>().is_none()
        };
        let home = |(body, _)| {
            let pose = local_pose(graph, body);
            Home { body, position: pose.translation.vector, rotation: pose.rotation }
        };
        let root = self.root(step);
        self.homes
            .get_or_insert_with(|| graph.traverse_iter(root).filter(is_loose).map(home).collect());
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Mission", &["reset"]);
    }

    /// Its homes are those of the level as it is now.
    fn keep(&mut self, _: &mut State) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        if inputs.risen("reset").next().is_none() {
            return;
        }
        for home in self.homes.iter().flatten() {
            set_local_pose(
                step.graph,
                home.body,
                Isometry3::from_parts(home.position.into(), home.rotation),
            );
            if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(home.body) {
                body.set_lin_vel(Vector3::zeros());
                body.set_ang_vel(Vector3::zeros());
                body.wake_up();
            }
        }
        if *self.undoes_objectives {
            for node in step.graph.traverse_handle_iter(self.root(step)).collect::<Vec<_>>() {
                step.graph[node].try_get_scripts_mut().for_each(Objective::undo);
                step.graph[node].try_get_scripts_mut().for_each(Group::undo);
                step.graph[node].try_get_scripts_mut().for_each(Finish::undo);
            }
        }
        step.send_down(self.root(step), Restart);
    }
}

impl Reset {
    fn root(&self, step: &Step) -> Handle<Node> {
        if self.part.is_some() { *self.part } else { step.or_own(step.graph[step.node].parent()) }
    }
}
