//! Stands between Fyrox and one mechanism: takes its messages, books its runs, and keeps its state.
#![allow(missing_docs, reason = "only the macro uses these")]

use super::{
    arbiter::Award,
    board::{Booking, SharedBoard},
    conductor::Conductor,
    messages::{Restart, Run, Wake},
    stage::Stage,
};
use crate::{
    description::outline::{Outlined, Preview},
    mechanism::{Mechanism, Subscriptions},
    prelude::*,
    saving::state::{Fields, Keeper, State},
    step::Step,
    wires::{
        inputs::{Inputs, Moment, Received, WireId},
        signal::{Connect, Disconnect, Signal, find_input},
    },
};
use fulcrum_values::{Claim, Feedback, Footing, Intent};
use fyrox::script::Script;
use std::any::{Any, TypeId};

/// Scripts that keep waking each other get this many runs each in a step, and go on in the next.
const RUNS_PER_STEP: u8 = 4;

/// A component that the driver keeps up to date for a mechanism: the hands that hold it.
pub trait Attachment: Any + Default {
    fn subscribe(messages: &mut Subscriptions);
    /// Returns whether the message calls for a run.
    fn receive(&mut self, graph: &Graph, message: &dyn ScriptMessagePayload) -> bool;
    fn before_first_run(&mut self);
    /// Returns whether it needs a run in the next step.
    fn after_run(&mut self) -> bool;
    fn keep(&mut self, state: &mut State);
}

/// What the `mechanism!` macro knows of a script.
pub trait Declared: Mechanism + 'static {
    type Attachment: Attachment;
    const HAS_SAVED_FIELDS: bool;
    fn visit_saved_fields(&mut self, visitor: &mut Visitor) -> VisitResult;
}

fn component<T: Any>(script: &mut impl ComponentProvider) -> Option<&mut T> {
    script.query_component_mut(TypeId::of::<T>())?.downcast_mut()
}

/// A field of every mechanism. An idle one's step reads only the flag.
#[derive(Clone, Debug, Default)]
pub struct Driver {
    is_awake: bool,
    running: Option<Box<Running>>,
}

#[derive(Clone, Debug, Default)]
struct Running {
    board: SharedBoard,
    /// The script's index on its node.
    index: usize,
    inputs: Inputs,
    /// What came round a loop in this step, for the next.
    delayed: Vec<(WireId, f32, Moment)>,
    refused_inputs: Vec<String>,
    /// Its state when it first started.
    first_state: Option<Fields>,
    moment: Moment,
    has_updated: bool,
    is_off: bool,
    is_booked: bool,
    /// A run is needed in the next step.
    is_owed: bool,
    /// A zone sees what a reset has moved only after physics, so logic is reset again in the next step.
    restarts_again: bool,
    restored: Option<Restored>,
    runs: u8,
}

/// How a script's state has just been put back.
#[derive(Clone, Copy, Debug)]
enum Restored {
    ByKeep,
    BySavedFields,
}

impl Driver {
    pub fn outlined<M: Declared>() -> Outlined {
        let mut outlined = Outlined::new::<M>();
        (outlined.stage, outlined.remembers) = (Some(M::STAGE), M::HAS_SAVED_FIELDS);
        outlined
    }

    /// Forwarded from `on_start`.
    pub fn start<M: Declared>(script: &mut M, ctx: &mut ScriptContext) -> Self {
        let messages = &mut Subscriptions { dispatcher: ctx.message_dispatcher, node: ctx.handle };
        messages.add::<Run>().add::<Wake>().add::<Restart>();
        messages.add::<Signal>().add::<Connect>().add::<Disconnect>();
        messages.add::<Feedback>().add::<Intent>().add::<Claim>().add::<Footing>().add::<Award>();
        if M::PREVIEWS {
            messages.add::<Preview>();
        }
        M::Attachment::subscribe(messages);
        M::subscribe(messages);
        let (board, index) = (Conductor::join(&mut ctx.scene.graph), ctx.script_index);
        let mut running = Box::new(Running { board, index, is_owed: true, ..Running::default() });
        let step = &mut Step::of(ctx);
        if running.passes_check(script, step) {
            running.start(script, step);
        }
        Self { is_awake: true, running: Some(running) }
    }

    #[inline]
    pub fn is_awake(&self) -> bool {
        self.is_awake
    }

    /// Forwarded from `on_update`, unless it is idle.
    pub fn update<M: Declared>(&mut self, script: &mut M, ctx: &mut ScriptContext) {
        if let Some(running) = &mut self.running {
            running.index = ctx.script_index;
            running.update(script, &mut Step::of(ctx));
            self.is_awake = running.is_off || running.is_booked;
        }
    }

    /// Forwarded from `on_message`.
    pub fn message<M: Declared>(
        &mut self,
        script: &mut M,
        message: &dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) {
        if let Some(running) = &mut self.running {
            (self.is_awake, running.index) = (true, ctx.script_index);
            running.board.lock().is_stirred = true;
            running.message(script, message, &mut Step::of_message(ctx));
        }
    }

    /// Forwarded from `persist`.
    pub fn keep<M: Declared>(&mut self, script: &mut M, state: &mut State) {
        let Some(running) = self.running.as_mut().filter(|it| it.first_state.is_some()) else {
            return;
        };
        let restored = keep_own(script, state);
        if !M::INPUTS.is_empty() {
            running.inputs.keep(state, M::INPUTS);
        }
        component(script).into_iter().for_each(|it: &mut M::Attachment| it.keep(state));
        if state.is_restoring() {
            running.restored = Some(restored);
        }
    }
}

fn keep_own<M: Declared>(script: &mut M, state: &mut State) -> Restored {
    state.wants_saved_fields = false;
    script.keep(state);
    if !state.wants_saved_fields {
        return Restored::ByKeep;
    }
    if M::HAS_SAVED_FIELDS {
        state.visited("@saved", |visitor| script.visit_saved_fields(visitor));
    }
    Restored::BySavedFields
}

impl Running {
    fn start<M: Declared>(&mut self, script: &mut M, step: &mut Step) {
        self.board.lock().set_starting(Some(self.index));
        script.start(step);
        self.board.lock().set_starting(None);
        self.first_state.get_or_insert_with(|| {
            let mut state = State::saving();
            keep_own(script, &mut state);
            state.fields
        });
    }

    fn update<M: Declared>(&mut self, script: &mut M, step: &mut Step) {
        let has_updated = std::mem::replace(&mut self.has_updated, true);
        self.moment = if has_updated { Moment::Play } else { Moment::Start };
        // A script that was disabled in the middle of a step never had its turn.
        self.is_owed |= std::mem::take(&mut self.is_booked) | !self.delayed.is_empty();
        self.runs = 0;
        for (wire, value, moment) in self.delayed.drain(..) {
            self.inputs.record(wire, value, moment);
        }
        if std::mem::take(&mut self.restarts_again) && !self.is_off {
            self.restart(script, step);
            self.is_owed = true;
        }
        if self.is_off && script.check(step.graph, step.node).is_ok() {
            (self.is_off, self.is_owed) = (false, true);
            self.start(script, step);
        }
        if !self.is_off
            && (std::mem::take(&mut self.is_owed)
                || script.is_busy()
                || script.is_disturbed(step.graph))
        {
            self.book::<M>(step);
        }
    }

    fn message<M: Declared>(
        &mut self,
        script: &mut M,
        message: &dyn ScriptMessagePayload,
        step: &mut Step,
    ) {
        if let Some(run) = message.downcast_ref::<Run>() {
            if run.script == self.index && std::mem::take(&mut self.is_booked) {
                self.take_turn(script, run, step);
            }
            return;
        }
        // Inputs are kept up to date while it is off, so that it comes back to the present values.
        let mut must_run = self.receive::<M>(message, step);
        if self.is_off {
            return;
        }
        if message.downcast_ref::<Restart>().is_some() {
            self.restart(script, step);
            self.restarts_again = M::STAGE == Stage::Wiring;
            must_run = true;
        } else if let Some(attachment) = component::<M::Attachment>(script) {
            must_run |= attachment.receive(step.graph, message);
        }
        if script.hear(message, step) | must_run | message.downcast_ref::<Wake>().is_some() {
            self.book::<M>(step);
        }
    }

    /// Returns whether the message has changed an input.
    fn receive<M: Declared>(&mut self, message: &dyn ScriptMessagePayload, step: &Step) -> bool {
        if let Some(signal) = message.downcast_ref::<Signal>() {
            let is_meant = signal.value.is_finite() && !(signal.is_relayed && M::INPUTS.is_empty());
            let input = is_meant.then(|| self.input::<M>(signal.source, &signal.input, step));
            let Some(input) = input.flatten() else { return false };
            let (wire, link) = ((signal.source, signal.output, input), (signal.source, step.node));
            let mut board = self.board.lock();
            if !self.inputs.has(&wire) {
                board.add_link(link);
            }
            let is_delayed = board.order.is_delayed(link);
            match is_delayed {
                true => self.delayed.push((wire, signal.value, self.moment)),
                false => self.inputs.record(wire, signal.value, self.moment),
            }
            return !is_delayed;
        }
        if let Some(&Connect { source, output, ref input }) = message.downcast_ref() {
            let input = self.input::<M>(source, input, step);
            input.into_iter().for_each(|input| self.inputs.announce((source, output, input)));
        } else if let Some(&Disconnect(source)) = message.downcast_ref() {
            self.inputs.disconnect(source);
            return true;
        }
        false
    }

    /// The input that a wire names. A name that it does not have gets one warning.
    fn input<M: Declared>(
        &mut self,
        source: Handle<Node>,
        name: &str,
        step: &Step,
    ) -> Option<&'static str> {
        let found = find_input(M::INPUTS, name);
        if let Err(problem) = &found
            && !self.refused_inputs.iter().any(|refused| refused == name)
        {
            self.refused_inputs.push(name.to_owned());
            let source = step.graph.try_get_node(source).map_or("", |node| node.name());
            step.warn(M::NAME, &format!("a wire from '{source}' comes to it, but it {problem}."));
        }
        found.ok()
    }

    fn book<M: Declared>(&mut self, step: &Step) {
        if self.runs >= RUNS_PER_STEP {
            self.is_owed = true;
        } else if !std::mem::replace(&mut self.is_booked, true) {
            let booking = Booking { node: step.node, script: Some(self.index), stage: M::STAGE };
            self.board.lock().bookings.push(booking);
        }
    }

    fn take_turn<M: Declared>(&mut self, script: &mut M, run: &Run, step: &mut Step) {
        if !self.passes_check(script, step) {
            return;
        }
        if let Some(restored) = self.restored.take() {
            self.take_up(script, restored, step);
        }
        if run.is_put_off {
            (self.is_owed, self.has_updated) = (true, false);
            return;
        }
        if self.runs > 0 {
            step.elapsed = 0.0;
        } else if let Some(attachment) = component::<M::Attachment>(script) {
            attachment.before_first_run();
        }
        self.runs += 1;
        script.run(step, &self.inputs);
        self.inputs.mark_read();
        self.is_owed |= component(script).is_some_and(M::Attachment::after_run);
    }

    fn restart<M: Declared>(&mut self, script: &mut M, step: &mut Step) {
        script.restart(step);
        let keeper = component::<Keeper>(script);
        if keeper.is_some_and(|keeper| std::mem::take(&mut keeper.wants_first_state)) {
            let first = self.first_state.clone().unwrap_or_default();
            let restored = keep_own(script, &mut State::restoring(first));
            self.take_up(script, restored, step);
        }
        self.delayed.iter_mut().for_each(|(.., moment)| *moment = Moment::Reset);
        self.inputs.mark_unread();
        self.moment = Moment::Reset;
    }

    fn take_up<M: Declared>(&mut self, script: &mut M, restored: Restored, step: &mut Step) {
        // Such a script works the rest of its state out afresh, as when a level starts.
        if let Restored::BySavedFields = restored {
            self.inputs.mark_unread();
            if M::HAS_SAVED_FIELDS {
                self.start(script, step);
            }
        }
        script.restored(step);
    }

    fn passes_check<M: Declared>(&mut self, script: &mut M, step: &Step) -> bool {
        if let Err(problem) = script.check(step.graph, step.node) {
            step.warn(M::NAME, &problem);
            self.is_off = true;
            component(script).into_iter().for_each(|it| *it = M::Attachment::default());
        }
        !self.is_off
    }
}

impl Received {
    /// One for each wire that ends at a mechanism. Any other script has none.
    pub fn all(script: &Script) -> impl Iterator<Item = Self> {
        let running = script.query_component_ref::<Driver>().and_then(|it| it.running.as_ref());
        running.into_iter().flat_map(|running| running.inputs.received())
    }
}
