//! The end of a level.

use crate::legibility::advise_on_message;
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Phase, Probes, Review, State, Step, mechanism, prelude::*,
};

mechanism! {
    /// Ends the level some time after its input switches on.
    #[type_uuid(id = "94eadd0f-f881-4583-9a59-54d98e592d5e")]
    pub struct Finish;
    settings {
        /// What the player is told at the end.
        text: String = "Well done.".into(),
        /// Seconds that the player has to look round first.
        #[reflect(display_name = "Delay (s)", min_value = 0.0, max_value = 600.0, step = 0.5)]
        delay: f32 = 3.0,
        /// The level that is offered next: a file beside this one, such as "part_2.rgs", or the name of one that comes with the game.
        next_level: String = String::new(),
    }
    saved {
        waited: Option<f32>,
    }
}

impl Finish {
    /// Whether the level is over.
    pub fn is_reached(&self) -> bool {
        self.waited.is_some_and(|waited| waited >= *self.delay)
    }

    /// Whether its input has switched on. It may still be waiting.
    pub(crate) fn has_begun(&self) -> bool {
        self.waited.is_some()
    }

    pub(crate) fn undo(&mut self) {
        self.waited = None;
    }
}

impl Mechanism for Finish {
    const NAME: &str = "Finish";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["finish"];

    fn advise(&self, review: &mut Review) {
        if !review.is_wired && !review.is_unplaced {
            review.errors.push(
                "nothing is wired to it, so the level never ends. Wire the last objective to it."
                    .into(),
            );
        }
        advise_on_message(review, &[&self.text]);
    }

    fn is_busy(&self) -> bool {
        self.waited.is_some() && !self.is_reached()
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["finish"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("done", || self.is_reached());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("waited", &mut self.waited);
    }

    /// Progress is undone only by a reset that is set to do that.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let begun = (inputs.any_on("finish") == Some(true)).then_some(0.0);
        self.waited = self.waited.map(|waited| waited + step.elapsed).or(begun);
    }
}
