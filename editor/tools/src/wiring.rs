//! Makes a wire from a source and a target that are picked in turn.

use crate::{
    commands::{commit, set},
    level::{CLICK_RADIUS, Level, mesh_at, outline},
    lines::anchor,
};
use fulcrum_bodies::lineage;
use fulcrum_protocol::{Output, Wire, prelude::*};
use fyroxed_base::Editor;

/// What the designer is to do next, and the answers to choose from if that is a question.
pub type Prompt = (String, Vec<String>);

/// A wire that is being made. Where there is only one output or input, that is taken unasked.
#[derive(Default)]
pub struct Wiring {
    pub source: Handle<Node>,
    output: Option<String>,
    target: Handle<Node>,
}

fn outputs(node: &Node) -> Vec<String> {
    node.scripts().flat_map(Output::all).map(|output| output.field).collect()
}

fn inputs(node: &Node) -> Vec<String> {
    outline(node)
        .into_iter()
        .flat_map(|outline| outline.inputs())
        .map(|&input| input.into())
        .collect()
}

impl Wiring {
    fn suits(&self, node: &Node) -> bool {
        match self.source.is_none() {
            true => !outputs(node).is_empty(),
            false => node.handle() != self.source && !inputs(node).is_empty(),
        }
    }

    pub fn prompt(&self, level: &Level) -> Prompt {
        let [source, target] =
            [self.source, self.target].map(|node| level.graph.try_get_node(node).ok());
        match (source, &self.output, target) {
            (None, ..) => ("Click a source, such as a lever.".into(), Vec::new()),
            (Some(source), None, _) => {
                (format!("Which output of '{}'?", source.name()), outputs(source))
            }
            (Some(source), _, None) => {
                (format!("Click what '{}' drives.", source.name()), Vec::new())
            }
            (.., Some(target)) => (format!("Which input of '{}'?", target.name()), inputs(target)),
        }
    }

    /// A node with no mesh is picked by its place. Returns true if the wire is made.
    pub fn click(&mut self, editor: &mut Editor, pixel: Vector2<f32>) -> bool {
        let mesh = mesh_at(editor, pixel, false).map(|(mesh, _)| mesh).unwrap_or_default();
        let Some(level) = Level::of(editor) else { return false };
        let miss = |node: &Node| {
            level.pixel(anchor(level.graph, node)).map_or(f32::MAX, |at| (at - pixel).norm())
        };
        let near = level.nodes().filter(|node| self.suits(node) && miss(node) < CLICK_RADIUS);
        let node =
            near.min_by(|a, b| miss(a).total_cmp(&miss(b))).map_or(mesh, |node| node.handle());
        self.pick(editor, node)
    }

    /// Takes the nearest node that suits, at or above `node`. Returns true if the wire is made.
    pub fn pick(&mut self, editor: &Editor, node: Handle<Node>) -> bool {
        let node = Level::of(editor)
            .and_then(|level| lineage(level.graph, node).find(|node| self.suits(node)));
        let Some(node) = node.filter(|_| self.source.is_none() || self.output.is_some()) else {
            return false;
        };
        let choices = if self.source.is_none() {
            self.source = node.handle();
            outputs(node)
        } else {
            self.target = node.handle();
            inputs(node)
        };
        matches!(&choices[..], [only] if self.answer(editor, only))
    }

    /// Returns true if the wire is made.
    pub fn answer(&mut self, editor: &Editor, choice: &str) -> bool {
        let Some(output) = &self.output else {
            self.output = Some(choice.into());
            return false;
        };
        let Some(graph) = Level::of(editor).map(|level| level.graph) else { return false };
        let (Ok(source), Ok(target)) =
            (graph.try_get_node(self.source), graph.try_get_node(self.target))
        else {
            return false;
        };
        let input =
            if inputs(target).first().is_some_and(|main| main == choice) { "" } else { choice };
        let wire = Wire { target: self.target, input: input.into() };
        let change = set(source, output, |wires: &mut Vec<Wire>| {
            wires.retain(|old| *old != wire);
            wires.push(wire);
        });
        commit(
            editor,
            format!("Wire {} to {}", source.name(), target.name()),
            change.into_iter().collect(),
        );
        true
    }
}
