//! Changes that undo exactly: values, and which of them override a prefab.

use fulcrum_bodies::rigid_part;
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::Matrix4, graph::SceneGraphNode, scene::transform::Transform, script::Script,
};
use fyroxed_base::{
    Editor,
    command::{Command, CommandContext, CommandGroup, CommandTrait},
    scene::{
        Selection,
        commands::{ChangeSelectionCommand, GameSceneContext, graph::AddModelCommand},
    },
    world::selection::GraphSelection,
};

/// Does `steps` as one undo step.
pub fn commit(editor: &Editor, name: impl AsRef<str>, steps: Vec<Command>) {
    editor.message_sender.do_command(CommandGroup::from(steps).with_custom_name(name));
}

/// Takes nodes that have just been built in `graph` out again, for the command to put back.
pub fn add(graph: &mut Graph, root: Handle<Node>) -> Command {
    Command::new(AddModelCommand::new(graph.take_reserve_sub_graph(root)))
}

pub fn select(node: Handle<Node>) -> Command {
    Command::new(ChangeSelectionCommand::new(Selection::new(GraphSelection::single_or_empty(node))))
}

/// Changes a setting of the first script on `node` that has it.
pub fn set<T: 'static>(node: &Node, field: &str, change: impl FnOnce(&mut T)) -> Option<Command> {
    let mut change = Some(change);
    (0..node.script_count()).find_map(|index| {
        let mut script = node.script(index)?.clone();
        script.fields_mut(&mut |fields| {
            let value = fields.iter_mut().find(|found| found.name == field);
            if let Some(value) = value.and_then(|field| {
                field.value.field_value_as_any_mut().downcast_mut::<InheritableVariable<T>>()
            }) && let Some(change) = change.take()
            {
                change(value);
            }
        });
        change.is_none().then(|| Command::new(Swap::Script { node: node.handle(), index, script }))
    })
}

/// Moves `node` below `parent`, whose world transform will be `parent_space`, and leaves it where it is.
pub fn relink(node: &Node, parent: Handle<Node>, parent_space: &Matrix4<f32>) -> Command {
    let matrix = parent_space.try_inverse().unwrap_or_default() * node.global_transform();
    let pose = rigid_part(&matrix);
    let scale = (pose.inverse().to_homogeneous() * matrix).diagonal().xyz();
    let mut transform = node.local_transform().clone();
    // An importer's pivots and offsets are all in the matrix.
    let (none, zero) = (UnitQuaternion::identity(), Vector3::zeros());
    transform.set_pre_rotation(none).set_post_rotation(none);
    transform
        .set_rotation_offset(zero)
        .set_rotation_pivot(zero)
        .set_scaling_offset(zero)
        .set_scaling_pivot(zero);
    transform.set_position(pose.translation.vector).set_rotation(pose.rotation).set_scale(scale);
    Command::new(Swap::Place {
        node: node.handle(),
        parent,
        position: usize::MAX,
        transform: transform.into(),
    })
}

/// Holds the state that a node does not have at present.
#[derive(Debug)]
enum Swap {
    Script { node: Handle<Node>, index: usize, script: Script },
    Place { node: Handle<Node>, parent: Handle<Node>, position: usize, transform: Box<Transform> },
}

impl CommandTrait for Swap {
    fn name(&mut self, _: &dyn CommandContext) -> String {
        "Change a node".into()
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        let graph = &mut context.get_mut::<GameSceneContext>().scene.graph;
        match self {
            Self::Script { node, index, script } => {
                if let Some(present) = graph[*node].script_mut(*index) {
                    std::mem::swap(present, script);
                }
            }
            Self::Place { node, parent, position, transform } => {
                let old_parent = graph[*node].parent();
                let old_position = graph[old_parent].child_position(*node).unwrap_or_default();
                graph.link_nodes(*node, *parent);
                let last = graph[*parent].children().len() - 1;
                graph[*parent].set_child_position(*node, last.min(*position));
                std::mem::swap(graph[*node].local_transform_mut(), transform);
                (*parent, *position) = (old_parent, old_position);
            }
        }
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        self.execute(context);
    }
}
