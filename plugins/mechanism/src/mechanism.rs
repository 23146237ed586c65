//! The trait that a mechanic's script implements.

use crate::{
    description::{
        catalogue::Description,
        outline::{Outline, Review},
        probes::Probes,
        sketch::Sketch,
    },
    prelude::*,
    saving::state::{Keeper, State},
    schedule::stage::{Phase, Stage},
    step::Step,
    wires::inputs::Inputs,
};
use fyrox::engine::ScriptMessageDispatcher;
use std::any::TypeId;

/// The behaviour of a script declared with the `mechanism!` macro.
pub trait Mechanism: ComponentProvider + Sized {
    /// The script's name in the inspector and in warnings.
    const NAME: &str;
    /// When it runs, unless [`STAGE`](Self::STAGE) says.
    const PHASE: Phase = Phase::Mechanics;
    /// When it runs, at the earliest. It also waits for whatever is wired to it.
    const STAGE: Stage = Self::PHASE.stage();
    /// The names of its inputs. A wire that names none goes to the first.
    const INPUTS: &[&str] = &[];
    /// Whether it [hears](Self::hear) a [`Preview`](crate::Preview).
    const PREVIEWS: bool = false;

    /// Says what is wrong with its set-up, and the remedy. It is asked before every run. A
    /// mechanism that fails logs that once, and is off until it passes. It is then started again.
    fn check(&self, _graph: &Graph, _node: Handle<Node>) -> Result<(), String> {
        Ok(())
    }

    /// Adds to a review whatever does not switch it off. It is asked only if it passes its check.
    fn advise(&self, _review: &mut Review) {}

    /// Draws its gizmo, for an editor. It has not started, and its settings may make no sense.
    fn draw(&self, _graph: &Graph, _node: Handle<Node>, _sketch: &mut Sketch) {}

    /// Gives its palette entries, and whatever else the editor needs to place it.
    fn describe(&self, _description: &mut Description) {}

    /// Offers what a playtest can read of it. It may not have started.
    fn probe(&self, _graph: &Graph, _node: Handle<Node>, _probes: &mut Probes) {}

    /// Names the message types of its own that it [hears](Self::hear).
    fn subscribe(_messages: &mut Subscriptions) {}

    /// Sets up its run-time state. Other scripts may not have started yet.
    fn start(&mut self, _step: &mut Step) {}

    /// Gives its state for a save, or takes it back after [`start`](Self::start). Unless this is
    /// written, its `saved` fields are kept, and it is started again once they are back.
    fn keep(&mut self, state: &mut State) {
        state.wants_saved_fields = true;
    }

    /// Brings the scene into line with the state that [`keep`](Self::keep) has taken back. It runs afterwards.
    fn restored(&mut self, _step: &mut Step) {}

    /// Goes back to how it began, on a [`Restart`](crate::Restart). It runs afterwards. Unless this is
    /// written, it takes back the state that it gave when it started.
    fn restart(&mut self, _step: &mut Step) {
        let keeper = self.query_component_mut(TypeId::of::<Keeper>());
        if let Some(keeper) = keeper.and_then(|keeper| keeper.downcast_mut::<Keeper>()) {
            keeper.wants_first_state = true;
        }
    }

    /// Whether it must run in this step although no hand holds it and no signal has come.
    fn is_busy(&self) -> bool {
        false
    }

    /// The same, for what only a look at the scene can tell. It is asked in every step, so it must be quick.
    fn is_disturbed(&self, _graph: &Graph) -> bool {
        false
    }

    /// Sees each message as it arrives, and says whether that calls for a run.
    fn hear(&mut self, _message: &dyn ScriptMessagePayload, _step: &mut Step) -> bool {
        false
    }

    /// Reads the scene, steps the model and writes the result.
    fn run(&mut self, step: &mut Step, inputs: &Inputs);
}

impl<M: Mechanism> Outline for M {
    fn name(&self) -> &'static str {
        M::NAME
    }

    fn inputs(&self) -> &'static [&'static str] {
        M::INPUTS
    }

    fn review(&self, review: &mut Review) {
        match self.check(review.graph, review.node) {
            Ok(()) => self.advise(review),
            Err(problem) => review.errors.push(problem),
        }
    }

    fn sketch(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        self.draw(graph, node, sketch);
    }

    fn previews(&self) -> bool {
        M::PREVIEWS
    }

    fn readings(&self, graph: &Graph, node: Handle<Node>, probes: &mut Probes) {
        Mechanism::probe(self, graph, node, probes);
    }

    fn description(&self) -> Description {
        let mut description = Description::default();
        Mechanism::describe(self, &mut description);
        description
    }
}

/// The types of message that a mechanism's node gets.
pub struct Subscriptions<'a> {
    pub(crate) dispatcher: &'a mut ScriptMessageDispatcher,
    pub(crate) node: Handle<Node>,
}

impl Subscriptions<'_> {
    /// Subscribes it to one more.
    pub fn add<T: ScriptMessagePayload>(&mut self) -> &mut Self {
        self.dispatcher.subscribe_to::<T>(self.node);
        self
    }
}

/// Passes a check if `holds`. Otherwise fails it with `problem`.
pub fn require(holds: bool, problem: impl std::fmt::Display) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_string()) }
}

/// Checks a setting that names a node, where unassigned means the script's own, and returns it.
pub fn require_part(
    graph: &Graph,
    own: Handle<Node>,
    part: Handle<Node>,
    setting: &str,
) -> Result<Handle<Node>, String> {
    let part = if part.is_some() { part } else { own };
    require(
        graph.is_valid_handle(part),
        format_args!("its {setting} was deleted. Assign another node."),
    )?;
    Ok(part)
}
