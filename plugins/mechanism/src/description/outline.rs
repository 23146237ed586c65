//! What a script can say about itself before it runs, to an editor or a checker.

use super::{catalogue::Description, probes::Probes, sketch::Sketch};
use crate::{
    prelude::*,
    schedule::stage::Stage,
    wires::signal::{Wire, find_input},
};
use fyrox::script::Script;
use std::any::Any;

/// A script as tools see it. Every [`Mechanism`](crate::Mechanism) is one.
pub trait Outline {
    /// Its name in the inspector and in warnings.
    fn name(&self) -> &'static str;

    /// The names of its inputs, the main one first.
    fn inputs(&self) -> &'static [&'static str];

    /// Says what is wrong with its set-up.
    fn review(&self, review: &mut Review);

    /// Draws its gizmo, which shows what it will do.
    fn sketch(&self, _graph: &Graph, _node: Handle<Node>, _sketch: &mut Sketch) {}

    /// Whether it answers a [`Preview`].
    fn previews(&self) -> bool {
        false
    }

    /// Offers what a playtest can read of it.
    fn readings(&self, _graph: &Graph, _node: Handle<Node>, _probes: &mut Probes) {}

    /// What the editor needs to know to place it.
    fn description(&self) -> Description {
        Description::default()
    }
}

/// The component by which tools find a script's [`Outline`].
#[derive(Clone, Copy, Debug)]
pub struct Outlined {
    cast: fn(&dyn Any) -> Option<&dyn Outline>,
    /// None for a plain script.
    pub(crate) stage: Option<Stage>,
    /// Whether it has `saved` fields.
    pub(crate) remembers: bool,
}

impl Outlined {
    /// For a field of the script `T`, marked `#[component(include)]`.
    pub fn new<T: Outline + 'static>() -> Self {
        Self {
            cast: |script| script.downcast_ref::<T>().map(|script| script as _),
            stage: None,
            remembers: false,
        }
    }

    /// The outline of a script, unless it has none.
    pub fn of(script: &Script) -> Option<&dyn Outline> {
        (script.query_component_ref::<Self>()?.cast)(script.as_any_ref())
    }
}

impl Wire {
    /// Says why nothing will get what is sent down it, in words that follow "wire 2".
    pub fn check(&self, graph: &Graph) -> Result<(), String> {
        let target = self.scripted_target(graph)?;
        // A script that is not Fulcrum's may take anything.
        let refusals = target.scripts().map(|script| {
            let inputs = Outlined::of(script)?.inputs();
            find_input(inputs, &self.input).err()
        });
        match refusals.collect::<Option<Vec<_>>>().as_deref() {
            Some([problem, ..]) => Err(format!("goes to '{}', which {problem}.", target.name())),
            _ => Ok(()),
        }
    }
}

/// What is found wrong with one script. Each line gives a cause and a remedy.
#[non_exhaustive]
pub struct Review<'a> {
    /// The scene.
    pub graph: &'a Graph,
    /// The node that the script is on.
    pub node: Handle<Node>,
    /// Whether any wire ends at the node.
    pub is_wired: bool,
    /// Whether the node is the root of a prefab, which a level has yet to connect to anything.
    pub is_unplaced: bool,
    /// What stops it from working.
    pub errors: Vec<String>,
    /// What is probably not meant.
    pub warnings: Vec<String>,
}

impl<'a> Review<'a> {
    /// An empty review of a placed node that nothing is wired to.
    pub fn new(graph: &'a Graph, node: Handle<Node>) -> Self {
        let (errors, warnings) = Default::default();
        Self { graph, node, is_wired: false, is_unplaced: false, errors, warnings }
    }
}

/// A script message that puts a control at a share of its travel, from 0 to 1, as a hand might.
#[derive(Clone, Copy, Debug, ScriptMessagePayload)]
pub struct Preview(pub f32);

/// One of a script's lists of wires.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The name of the field.
    pub field: String,
    /// Its wires.
    pub wires: Vec<Wire>,
}

impl Output {
    /// Every list of wires in a script's settings, the main one first.
    pub fn all(script: &Script) -> Vec<Self> {
        let mut outputs = Vec::new();
        script.fields_ref(&mut |fields| {
            outputs.extend(fields.iter().filter_map(|field| {
                let value = field.value.field_value_as_any_ref();
                let wires: &InheritableVariable<Vec<Wire>> = value.downcast_ref()?;
                Some(Self { field: field.name.to_owned(), wires: wires.to_vec() })
            }));
        });
        outputs
    }
}
