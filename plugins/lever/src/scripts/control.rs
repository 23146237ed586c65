//! What levers, sliders and joysticks have in common.

use crate::{Felt, Travel, Tuning};
use fulcrum_bodies::is_below;
use fulcrum_protocol::{Holdable, Inputs, Step, prelude::*, require, require_part};
use fyrox::scene::sound::Sound;

/// The input that moves a control, from 0 at its lower stop to 1 at its upper.
pub(super) const VALUE: &str = "value";
/// The input that locks a control while it is on.
pub(super) const LOCK: &str = "lock";

/// Checks the nodes and the axis that every control has.
pub(super) fn check_parts(
    graph: &Graph,
    own: Handle<Node>,
    part: Handle<Node>,
    handle: Handle<Node>,
    axis: Vector3<f32>,
) -> Result<(), String> {
    let part = require_part(graph, own, part, "part")?;
    require(
        graph.is_valid_handle(handle),
        "it has no handle. Add a node below its part, where a hand takes it, and assign that.",
    )?;
    require(
        is_below(graph, handle, part),
        "its handle does not move with its part. Make the handle a child of the part.",
    )?;
    require(axis.norm().is_normal(), "its axis has no length. Set one, such as (1, 0, 0).")
}

/// Points a holdable at a control's nodes.
pub(super) fn describe(
    holdable: &mut Holdable,
    step: &Step,
    part: Handle<Node>,
    handle: Handle<Node>,
    reach: f32,
    breakaway: f32,
) {
    holdable.part = step.or_own(part);
    holdable.base = step.graph[holdable.part].parent();
    (holdable.handle, holdable.reach, holdable.two_handed) = (handle, reach, true);
    holdable.breakaway = (breakaway > 0.0).then_some(breakaway);
}

/// The mean of the hands' motions, or None if no hand is on the control.
pub(super) fn mean(holdable: &Holdable, motions: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = motions.fold((0.0, 0.0), |(count, sum), motion| (count + 1.0, sum + motion));
    holdable.is_held().then_some(if count > 0.0 { sum / count } else { 0.0 })
}

/// Moves a control by its signals and its hands.
pub(super) fn advance(
    travel: &mut Travel,
    tuning: &Tuning,
    step: &Step,
    inputs: &Inputs,
    is_locked: bool,
    hand: Option<f64>,
) -> Option<Felt> {
    // A control that feeds its own value back must not lose its overtravel or its momentum.
    if let Some(share) = inputs.changed(VALUE).filter(|&share| share != travel.normalized(tuning)) {
        *travel = Travel::at(tuning.min + share * (tuning.max - tuning.min), tuning);
    }
    if inputs.any_on(LOCK).unwrap_or(is_locked) {
        travel.halt();
        return None;
    }
    travel.step(tuning, step.elapsed, hand)
}

pub(super) fn give_feedback(
    felt: Option<Felt>,
    holdable: &Holdable,
    step: &mut Step,
    click: Handle<Sound>,
    stop: Handle<Sound>,
) {
    let (strength, sound) = match felt {
        Some(Felt::Click) => (0.3, click),
        Some(Felt::Stop(strength)) => (strength, stop),
        None => return,
    };
    holdable.pulse(step, strength);
    step.play(sound);
}

/// The lines that a lever and a slider share. Their settings have the same names, in other units.
macro_rules! one_way_control {
    (methods) => {
        /// Its value from 0 at the lower limit to 1 at the upper.
        pub fn normalized(&self) -> f32 {
            self.travel.normalized(&self.tuning())
        }

        /// Puts it at a [`value`](Self::value). A hand goes on from there.
        pub fn set_value(&mut self, value: f32) {
            self.travel = Travel::at(value, &self.tuning());
            self.value = Some(self.travel.value());
        }

        fn tuning(&self) -> Tuning<'_> {
            Tuning {
                min: *self.min,
                max: *self.max,
                overtravel: *self.overtravel,
                detents: &self.detents,
                detent_width: *self.detent_width,
                spring: *self.spring,
                spring_value: *self.spring_value,
                spring_time: *self.spring_time,
                weight: *self.weight,
                coast: *self.coast,
            }
        }

        /// The end of `start`, once its holdable says how it moves.
        fn begin(&mut self, step: &mut Step) {
            fulcrum_bodies::mount_all(step.graph, step.node);
            let Self { part, handle, reach, breakaway, .. } = self;
            control::describe(&mut self.holdable, step, **part, **handle, **reach, **breakaway);
            self.set_value(self.value.unwrap_or(*self.start));
            self.solid = Solid::new(Travel::at(*self.start, &self.tuning()).value(), true);
            self.outlet = Outlet::connect(step, &self.targets);
        }

        fn travel_on(&mut self, step: &mut Step, inputs: &Inputs) {
            let (mut travel, hand) = (self.travel, self.hand_motion(step.graph));
            let mut solid = std::mem::take(&mut self.solid);
            let (tuning, part) = (self.tuning(), self.holdable.part);
            let felt = control::advance(&mut travel, &tuning, step, inputs, *self.locked, hand);
            let place = |graph: &Graph, value| self.place(graph, value);
            let bump =
                solid.make_way(step, &self.holdable, (&mut travel, &tuning), self.value(), place);
            self.solid = solid;
            let felt = if travel.is_obstructed() { bump } else { felt };
            (self.travel, self.value) = (travel, Some(travel.value()));
            set_local_pose(step.graph, part, self.place(step.graph, self.value()));
            control::give_feedback(felt, &self.holdable, step, *self.click_sound, *self.stop_sound);
            let normalized = self.normalized();
            self.outlet.send(step, &self.targets, normalized);
        }
    };
    (mechanism) => {
        const INPUTS: &[&str] = &[control::VALUE, control::LOCK];
        const PREVIEWS: bool = true;

        fn advise(&self, review: &mut Review) {
            drawing::advise_on_start(review, *self.start, &self.tuning());
        }

        fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
            probes.offer("value", || self.value());
            probes.offer("normalized", || self.normalized());
        }

        fn keep(&mut self, state: &mut State) {
            state.field("travel", &mut self.travel);
            // Its limits may have been changed since.
            if state.is_restoring() && !(*self.min..=*self.max).contains(&self.value()) {
                self.set_value(self.value());
            }
        }

        fn restart(&mut self, _: &mut Step) {
            self.set_value(*self.start);
        }

        fn is_busy(&self) -> bool {
            self.travel.is_moving()
        }

        fn hear(&mut self, message: &dyn ScriptMessagePayload, _: &mut Step) -> bool {
            let Some(Preview(share)) = message.downcast_ref() else { return false };
            self.set_value(*self.min + share * (*self.max - *self.min));
            true
        }
    };
}
pub(super) use one_way_control;
