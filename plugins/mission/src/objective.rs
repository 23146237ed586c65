//! One step of a mission or a job.

use crate::{
    Job, Mode, job,
    legibility::advise_on_message,
    order::{self, Item, Turn, WHEN},
};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Review, Sketch, State, Step, Wire,
    is_on, mechanism, prelude::*, require,
};
use fyrox::scene::sound::Sound;

/// Seconds in which a level settles, and in which one act can finish two steps.
const MOMENT: f64 = 0.5;

mechanism! {
    /// One step of a mission. Objectives under one parent are taken in their order in the World Viewer.
    /// It is done, for good, once every wire into it is on while it is the current one.
    /// If its "when" input is wired, and is off when its turn comes, it is passed over.
    #[type_uuid(id = "9dc44a44-cfab-4828-886c-462d385cc0c0")]
    pub struct Objective;
    settings {
        /// What the player is told to do. A word in braces, such as {grab}, becomes the button for that.
        text: String = "Say what to do.".into(),
        /// These get 1 once it is done. Open the way on from here, so that a resumed game finds it open.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 while it is the current objective.
        current_targets: Vec<Wire> = Vec::new(),
        /// Switch this off if a resumed game would undo the player's work, as it puts bolts back.
        /// It is then saved only together with a later objective.
        saves_progress: bool = true,
        /// Played when it is done, but not in an exam.
        sound: Handle<Sound> = Handle::NONE,
        /// Whether the player may go on without it. It never counts in the score.
        optional: bool = false,
        /// Its weight in a job's score.
        #[reflect(display_name = "Points (count)", min_value = 0.0, max_value = 1000.0, step = 1.0)]
        points: f32 = 1.0,
        /// What is lit, and pointed to, while it is being shown: in a guided job, or after a hint.
        parts: Vec<Handle<Node>> = Vec::new(),
        /// A spoken line, which is played when it is first shown.
        voice: Handle<Sound> = Handle::NONE,
        /// These get 1 while it is being shown.
        shown_targets: Vec<Wire> = Vec::new(),
    }
    saved {
        is_done: bool,
    }
    runtime {
        turn: Turn,
        /// Seconds of play until it was done or dropped.
        age: f64,
        /// Its age since when all its wires have been on.
        met_at: Option<f64>,
        is_hinted: bool,
        is_shown: bool,
        has_spoken: bool,
        job: Handle<Node>,
        outlets: [Outlet; 3],
    }
}

impl Objective {
    /// Whether it has been done.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub(crate) fn item(&self) -> Item {
        Item { is_done: self.is_done, is_optional: *self.optional, turn: self.turn }
    }

    pub(crate) fn is_current(&self) -> bool {
        !self.is_done && self.turn == Turn::Current
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.is_shown
    }

    pub(crate) fn is_hinted(&self) -> bool {
        self.is_hinted
    }

    pub(crate) fn age(&self) -> f64 {
        self.age
    }

    /// Shows it from now on, if it is current. Returns whether that is news.
    pub(crate) fn hint(&mut self) -> bool {
        self.is_current() && !std::mem::replace(&mut self.is_hinted, true)
    }

    pub(crate) fn complete(&mut self) {
        self.is_done = true;
    }

    pub(crate) fn undo(&mut self) {
        (self.is_done, self.turn, self.has_spoken) = (false, Turn::Waiting, false);
        self.met_at = None;
    }

    /// When it was really done, if that was before its turn. What was so from the start is not early.
    pub(crate) fn early_at(&self) -> Option<f64> {
        self.met_at.filter(|time| self.is_done && (MOMENT..self.age - MOMENT).contains(time))
    }

    fn speak(&mut self, step: &mut Step, was_shown: bool) {
        if self.is_shown && !self.has_spoken && order::is_first_current(step.graph, step.node) {
            self.has_spoken = true;
            step.play(*self.voice);
        } else if was_shown && !self.is_shown {
            step.graph.try_get_mut(*self.voice).into_iter().for_each(Sound::stop);
        }
    }
}

impl Mechanism for Objective {
    const NAME: &str = "Objective";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["done", WHEN];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.0..=1000.0).contains(&*self.points),
            "its points are not from 0 to 1000. Set them so.",
        )
    }

    fn advise(&self, review: &mut Review) {
        if !review.is_wired && !review.is_unplaced {
            review.errors.push(
                "nothing is wired to it, so it can never be done. Wire a source to it.".into(),
            );
        }
        if !self.parts.iter().all(|&part| review.graph.is_valid_handle(part)) {
            review
                .warnings
                .push("one of its parts is unassigned or deleted. Assign it, or remove it.".into());
        }
        advise_on_message(review, &[&self.text]);
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        for part in self.parts.iter().filter_map(|&part| graph.try_get_node(part).ok()) {
            sketch.arrow(
                Ink::Guide,
                graph[node].global_position().into(),
                part.global_position().into(),
                0.08,
            );
        }
    }

    // An earlier objective may be deleted or disabled, and sends no word of it.
    fn is_busy(&self) -> bool {
        !self.is_done && matches!(self.turn, Turn::Waiting | Turn::Current)
    }

    fn start(&mut self, step: &mut Step) {
        self.job = job::find(step.graph);
        self.outlets = [&self.targets, &self.current_targets, &self.shown_targets]
            .map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["objective"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("done", || self.is_done);
        probes.offer("current", || self.is_current());
        probes.offer("shown", || self.is_shown);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_done", &mut self.is_done);
        state.field("turn", &mut self.turn);
        state.field("age", &mut self.age);
        state.field("met_at", &mut self.met_at);
        state.field("is_hinted", &mut self.is_hinted);
    }

    /// Progress is undone only by a reset that is set to do that.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let mode = step.graph.try_get_script_of::<Job>(self.job).map_or(Mode::Guided, Job::mode);
        if self.is_busy() {
            self.age += f64::from(step.elapsed);
            self.turn = order::next_turn(step, self.turn, *self.optional, inputs.any_on(WHEN));
            let is_met = inputs.values("done").reduce(f32::min).is_some_and(is_on);
            self.met_at = is_met.then(|| self.met_at.unwrap_or(self.age));
            self.is_done = self.turn == Turn::Current && is_met && !job::has_failed(step.graph);
            if self.is_done && mode != Mode::Exam {
                step.play(*self.sound);
            }
            if !self.is_busy() {
                order::wake_followers(step);
            }
        }
        let is_current = self.is_current();
        let was_shown = std::mem::replace(
            &mut self.is_shown,
            is_current && (mode == Mode::Guided || self.is_hinted),
        );
        self.speak(step, was_shown);
        self.outlets[0].send(step, &self.targets, self.is_done);
        self.outlets[1].send(step, &self.current_targets, is_current);
        self.outlets[2].send(step, &self.shown_targets, self.is_shown);
    }
}
