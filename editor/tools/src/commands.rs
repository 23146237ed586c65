//! Changes that undo exactly: values, and which of them override a prefab.

use crate::level::graph_mut;
use fulcrum_bodies::transform_of;
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::Matrix4,
    graph::SceneGraphNode,
    scene::{collider::ColliderShape, transform::Transform},
    script::Script,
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
    let transform = transform_of(&matrix).into();
    Command::new(Swap::Place { node: node.handle(), parent, position: usize::MAX, transform })
}

/// Gives `node` another transform in its parent's space.
pub fn place(node: &Node, matrix: &Matrix4<f32>) -> Command {
    Command::new(Swap::Transform { node: node.handle(), transform: transform_of(matrix).into() })
}

pub fn set_shape(collider: Handle<Node>, shape: ColliderShape) -> Command {
    Command::new(Swap::Shape { collider, shape })
}

/// Replaces some nodes' scripts, by their indices, as part of the command that has just been done.
pub fn follow_last(editor: &mut Editor, scripts: Vec<(Handle<Node>, usize, Script)>) {
    let Some(graph) = graph_mut(editor).filter(|_| !scripts.is_empty()) else { return };
    let mut then: Vec<_> = scripts
        .into_iter()
        .map(|(node, index, script)| Swap::Script { node, index, script })
        .collect();
    then.iter_mut().for_each(|swap| _ = swap.swap(graph));
    let stack = &mut editor.scenes.current_scene_entry_mut().command_stack;
    if let Some(first) = stack.commands.pop() {
        stack.commands.push(Command::new(Followed { first, then }));
    }
}

#[derive(Debug)]
struct Followed {
    first: Command,
    then: Vec<Swap>,
}

impl CommandTrait for Followed {
    fn name(&mut self, context: &dyn CommandContext) -> String {
        self.first.name(context)
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        self.first.execute(context);
        self.then.iter_mut().for_each(|swap| swap.execute(context));
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        self.then.iter_mut().for_each(|swap| swap.revert(context));
        self.first.revert(context);
    }

    fn finalize(&mut self, context: &mut dyn CommandContext) {
        self.first.finalize(context);
    }
}

/// Holds the state that a node does not have at present.
#[derive(Debug)]
enum Swap {
    Script { node: Handle<Node>, index: usize, script: Script },
    Place { node: Handle<Node>, parent: Handle<Node>, position: usize, transform: Box<Transform> },
    Transform { node: Handle<Node>, transform: Box<Transform> },
    Shape { collider: Handle<Node>, shape: ColliderShape },
}

impl Swap {
    /// A node may be gone, if its model has been exported again without it.
    fn swap(&mut self, graph: &mut Graph) -> Option<()> {
        match self {
            Self::Script { node, index, script } => {
                std::mem::swap(graph.try_get_node_mut(*node).ok()?.script_mut(*index)?, script)
            }
            Self::Place { node, parent, position, transform } => {
                let old_parent = graph
                    .try_get_node(*node)
                    .and(graph.try_get_node(*parent))
                    .map(|_| graph[*node].parent())
                    .ok()?;
                let old_position = graph[old_parent].child_position(*node).unwrap_or_default();
                graph.link_nodes(*node, *parent);
                let last = graph[*parent].children().len() - 1;
                graph[*parent].set_child_position(*node, last.min(*position));
                std::mem::swap(graph[*node].local_transform_mut(), transform);
                (*parent, *position) = (old_parent, old_position);
            }
            Self::Transform { node, transform } => {
                std::mem::swap(graph.try_get_node_mut(*node).ok()?.local_transform_mut(), transform)
            }
            Self::Shape { collider, shape } => std::mem::swap(
                graph.try_get_node_mut(*collider).ok()?.as_collider_mut().shape_mut(),
                shape,
            ),
        }
        Some(())
    }
}

impl CommandTrait for Swap {
    fn name(&mut self, _: &dyn CommandContext) -> String {
        "Change a node".into()
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        self.swap(&mut context.get_mut::<GameSceneContext>().scene.graph);
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        self.execute(context);
    }
}
