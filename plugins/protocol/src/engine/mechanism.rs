//! Runs a script at its place in the step, whatever the order of the nodes.
//!
//! Fyrox updates scripts in pool order, and then delivers messages first in, first out. So a
//! mechanism does nothing in `on_update`. It sends itself a message, passes that on a number of
//! times set by its phase, and runs when it arrives: after everything that it depends on.

use super::{
    Grip, Holdable, Inputs, Preview, Review, Signal, Sketch, Step,
    prelude::*,
    signal::{Connect, find_input},
};
use crate::{Claim, Feedback, Footing, Intent};

/// A loop of wires gets this many runs of each script in a step, and goes on in the next.
const RUNS_PER_STEP: u8 = 4;

/// When in a step a mechanism runs.
#[derive(Clone, Copy, Debug)]
pub enum Phase {
    /// As soon as the signals that were sent together have all arrived.
    Wiring = 0,
    /// After every hand has spoken, directly or through a tool.
    Mechanics = 2,
    /// After the mechanics: the walker, and tools that follow what they turn.
    Following = 6,
}

/// The behaviour of a script declared with [`mechanism!`](crate::mechanism).
pub trait Mechanism: ComponentProvider + Sized {
    /// The script's name in the inspector and in warnings.
    const NAME: &str;
    /// When it runs.
    const PHASE: Phase = Phase::Mechanics;
    /// The names of its inputs. A wire that names none goes to the first.
    const INPUTS: &[&str] = &[];
    /// Whether it [hears](Self::hear) a [`Preview`].
    const PREVIEWS: bool = false;

    /// Says what is wrong with its set-up, and the remedy. It is asked before every run. A
    /// mechanism that fails logs that once and switches itself off.
    fn check(&self, _graph: &Graph, _node: Handle<Node>) -> Result<(), String> {
        Ok(())
    }

    /// Adds to a review whatever does not switch it off. It is asked only if it passes its check.
    fn advise(&self, _review: &mut Review) {}

    /// Draws what it will do, for an editor. It has not started, and its settings may make no sense.
    fn draw(&self, _graph: &Graph, _node: Handle<Node>, _sketch: &mut Sketch) {}

    /// Sets up its run-time state. Other scripts may not have started yet.
    fn start(&mut self, _step: &mut Step) {}

    /// Goes back to how it began, on a [`Restart`]. It runs afterwards.
    fn restart(&mut self, _step: &mut Step) {}

    /// Whether it must run in this step although no hand holds it and no signal has come.
    fn is_busy(&self) -> bool {
        false
    }

    /// Sees each message as it arrives, and says whether that calls for a run.
    fn hear(&mut self, _message: &dyn ScriptMessagePayload, _step: &mut Step) -> bool {
        false
    }

    /// Reads the scene, steps the model and writes the result.
    fn run(&mut self, step: &mut Step, inputs: &Inputs);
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

#[derive(Debug, ScriptMessagePayload)]
struct Due {
    script: usize,
    passes_left: u8,
}

#[derive(Debug, ScriptMessagePayload)]
pub(crate) struct Wake;

/// A script message that asks a mechanism to go back to how it began. Its sender moves loose bodies.
#[derive(Debug, ScriptMessagePayload)]
pub struct Restart;

/// The scheduling state that [`mechanism!`](crate::mechanism) adds to a script.
#[derive(Clone, Debug, Default)]
pub struct Driver {
    pub(super) inputs: Inputs,
    is_off: bool,
    is_scheduled: bool,
    /// A run is needed in the next step.
    is_owed: bool,
    is_first_step: bool,
    has_updated: bool,
    runs: u8,
    refused_inputs: Vec<String>,
}

impl Driver {
    /// Forwarded from `on_start`.
    pub fn start<M: Mechanism>(&mut self, script: &mut M, ctx: &mut ScriptContext) {
        *self = Self { is_owed: true, ..Self::default() };
        let (node, dispatcher) = (ctx.handle, &mut *ctx.message_dispatcher);
        dispatcher.subscribe_to::<Due>(node);
        dispatcher.subscribe_to::<Wake>(node);
        dispatcher.subscribe_to::<Restart>(node);
        dispatcher.subscribe_to::<Signal>(node);
        dispatcher.subscribe_to::<Connect>(node);
        dispatcher.subscribe_to::<Grip>(node);
        dispatcher.subscribe_to::<Feedback>(node);
        dispatcher.subscribe_to::<Intent>(node);
        dispatcher.subscribe_to::<Claim>(node);
        dispatcher.subscribe_to::<Footing>(node);
        if M::PREVIEWS {
            dispatcher.subscribe_to::<Preview>(node);
        }
        let step = &mut Step::of(ctx);
        if self.passes_check(script, step) {
            script.start(step);
        }
    }

    /// Forwarded from `on_update`.
    #[inline]
    pub fn update<M: Mechanism>(&mut self, is_busy: bool, ctx: &mut ScriptContext) {
        self.is_first_step = !std::mem::replace(&mut self.has_updated, true);
        (self.runs, self.is_scheduled) = (0, false);
        if (std::mem::take(&mut self.is_owed) || is_busy) && !self.is_off {
            self.schedule::<M>(ctx.script_index, &Step::of(ctx));
        }
    }

    /// Forwarded from `on_message`.
    pub fn message<M: Mechanism>(
        &mut self,
        script: &mut M,
        message: &dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) {
        let index = ctx.script_index;
        let step = &mut Step::of_message(ctx);
        if self.is_off {
            return;
        }
        if let Some(due) = message.downcast_ref::<Due>() {
            match due.passes_left.checked_sub(1) {
                _ if due.script != index => {}
                Some(passes_left) => {
                    step.sender.send_to_target(step.node, Due { passes_left, ..*due })
                }
                None => self.run(script, step),
            }
            return;
        }
        let mut must_run = message.downcast_ref::<Wake>().is_some();
        if let Some(signal) = message.downcast_ref::<Signal>() {
            if signal.value.is_finite() && !(signal.is_relayed && M::INPUTS.is_empty()) {
                must_run =
                    self.receive::<M>(signal.source, &signal.input, Some(signal.value), step);
            }
        } else if message.downcast_ref::<Restart>().is_some() {
            script.restart(step);
            must_run = true;
        } else if let Some(wire) = message.downcast_ref::<Connect>() {
            self.receive::<M>(wire.source, &wire.input, None, step);
        } else if let (Some(grip), Some(holdable)) =
            (message.downcast_ref::<Grip>(), holdable(script))
        {
            holdable.receive(step.graph, grip);
            must_run = true;
        }
        if script.hear(message, step) | must_run {
            self.schedule::<M>(index, step);
        }
    }

    fn receive<M: Mechanism>(
        &mut self,
        source: Handle<Node>,
        name: &str,
        value: Option<f32>,
        step: &Step,
    ) -> bool {
        match find_input(M::INPUTS, name) {
            Ok(input) => {
                self.inputs.record(source, input, value, self.is_first_step);
                return true;
            }
            Err(_) if self.refused_inputs.iter().any(|refused| refused == name) => {}
            Err(problem) => {
                self.refused_inputs.push(name.to_owned());
                let source = step.graph.try_get_node(source).map_or("", |node| node.name());
                step.warn(
                    M::NAME,
                    &format!("a wire from '{source}' comes to it, but it {problem}."),
                );
            }
        }
        false
    }

    fn schedule<M: Mechanism>(&mut self, script: usize, step: &Step) {
        if self.runs >= RUNS_PER_STEP {
            self.is_owed = true;
        } else if !std::mem::replace(&mut self.is_scheduled, true) {
            step.sender.send_to_target(step.node, Due { script, passes_left: M::PHASE as u8 });
        }
    }

    fn run<M: Mechanism>(&mut self, script: &mut M, step: &mut Step) {
        self.is_scheduled = false;
        // A gate that ran on half of its first values could trip a latch by mistake. In a loop the
        // rest never come, so the wait ends with the step.
        if self.is_first_step && matches!(M::PHASE, Phase::Wiring) && !self.inputs.all_have_spoken()
        {
            self.is_owed = true;
            return;
        }
        if !self.passes_check(script, step) {
            return;
        }
        if self.runs > 0 {
            step.elapsed = 0.0;
        } else if let Some(holdable) = holdable(script) {
            holdable.drop_silent_hands();
        }
        self.runs += 1;
        script.run(step, &self.inputs);
        self.inputs.mark_read();
        if let Some(holdable) = holdable(script) {
            holdable.mark_read();
            self.is_owed |= holdable.is_held();
        }
    }

    fn passes_check<M: Mechanism>(&mut self, script: &mut M, step: &Step) -> bool {
        if let Err(problem) = script.check(step.graph, step.node) {
            step.warn(M::NAME, &problem);
            self.is_off = true;
            if let Some(holdable) = holdable(script) {
                *holdable = Holdable::default();
            }
        }
        !self.is_off
    }
}

fn holdable(script: &mut impl ComponentProvider) -> Option<&mut Holdable> {
    script.query_component_mut(std::any::TypeId::of::<Holdable>())?.downcast_mut()
}

/// Declares a script whose behaviour is a [`Mechanism`]. It needs the [`prelude`](crate::prelude).
///
/// * `settings` show in the inspector, follow their prefab, and have the given defaults.
/// * `saved` is hidden state that a scene saved in play keeps.
/// * `runtime` is neither shown nor saved. Mark a [`Holdable`] or a [`Dock`](crate::Dock) there
///   with `#[component(include)]`, so that hands can find it.
///
/// Any field may be missing from a file, so that old levels keep loading.
#[macro_export]
macro_rules! mechanism {
    (
        $(#[$($attribute:tt)*])*
        pub struct $name:ident;
        settings { $($(#[$($setting_attribute:tt)*])* $setting:ident: $setting_type:ty = $default:expr,)* }
        $(saved { $($(#[$($saved_attribute:tt)*])* $saved:ident: $saved_type:ty,)* })?
        $(runtime { $($(#[$($runtime_attribute:tt)*])* $runtime:ident: $runtime_type:ty,)* })?
    ) => {
        #[derive(Clone, Debug, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
        $(#[$($attribute)*])*
        #[visit(optional)]
        pub struct $name {
            $($(#[$($setting_attribute)*])* pub $setting: InheritableVariable<$setting_type>,)*
            $($($(#[$($saved_attribute)*])* #[reflect(hidden)] $saved: $saved_type,)*)?
            $($($(#[$($runtime_attribute)*])* #[visit(skip)] #[reflect(hidden)] $runtime: $runtime_type,)*)?
            #[component(include)]
            #[visit(skip)]
            #[reflect(hidden)]
            driver: Option<Box<$crate::Driver>>,
            #[component(include)]
            #[visit(skip)]
            #[reflect(hidden)]
            outlined: $crate::Outlined,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($setting: InheritableVariable::new_modified($default),)*
                    $($($saved: Default::default(),)*)?
                    $($($runtime: Default::default(),)*)?
                    driver: None,
                    outlined: $crate::Outlined::new::<Self>(),
                }
            }
        }

        impl ScriptTrait for $name {
            fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
                let mut driver = Box::<$crate::Driver>::default();
                driver.start(self, ctx);
                self.driver = Some(driver);
                Ok(())
            }

            fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
                let is_busy = $crate::Mechanism::is_busy(self);
                if let Some(driver) = &mut self.driver {
                    driver.update::<Self>(is_busy, ctx);
                }
                Ok(())
            }

            fn on_message(&mut self, message: &mut dyn ScriptMessagePayload, ctx: &mut ScriptMessageContext) -> GameResult {
                if let Some(mut driver) = self.driver.take() {
                    driver.message(self, message, ctx);
                    self.driver = Some(driver);
                }
                Ok(())
            }
        }
    };
}
