//! Something that a trainee should not have done.

use crate::{Job, Mode, job, legibility::advise_on_message};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Review, Sketch, State, Step, Wire,
    is_on, mechanism, prelude::*, require,
};
use fyrox::scene::sound::Sound;

/// Seconds for which its message is shown.
const READING_TIME: f64 = 7.0;
/// It is counted no more often than this.
const MOST_TIMES: usize = 100;

mechanism! {
    /// It is made when a wire into it switches on, while all those into "while" are on, and none into "unless" is.
    #[type_uuid(id = "18e6d9b3-47a2-4c05-b3f1-9c0a5d7e2f64")]
    pub struct Mistake;
    settings {
        /// What the trainee is told, at once or in the result.
        message: String = "Say what was wrong.".into(),
        /// What it takes from the score, which is out of 100.
        #[reflect(display_name = "Penalty (0 to 100)", min_value = 0.0, max_value = 100.0, step = 5.0)]
        penalty: f32 = 10.0,
        /// Whether it ends the job, as a fail.
        grave: bool = false,
        /// Whether it is a state and not an act: it is then made too if the other inputs change while "made" stays on.
        lasts: bool = false,
        /// Whether it counts each time. Otherwise it counts once.
        repeats: bool = false,
        /// These get 1 once it has been made.
        targets: Vec<Wire> = Vec::new(),
        /// Played when it is made, but in an exam only if it is grave.
        sound: Handle<Sound> = Handle::NONE,
    }
    runtime {
        /// Seconds of play, and those at which it was made.
        age: f64,
        times: Vec<f64>,
        /// None before its first run. How a level begins is no one's mistake.
        was_so: Option<bool>,
        was_on: bool,
        outlet: Outlet,
    }
}

impl Mistake {
    pub(crate) fn times(&self) -> &[f64] {
        &self.times
    }

    pub(crate) fn has_ended_the_job(&self) -> bool {
        *self.grave && !self.times.is_empty()
    }

    /// Seconds since it was made, while its message should still be up.
    pub(crate) fn made_lately(&self) -> Option<f64> {
        self.times.last().map(|time| self.age - time).filter(|&since| since < READING_TIME)
    }
}

impl Mechanism for Mistake {
    const NAME: &str = "Mistake";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["made", "while", "unless"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.0..=100.0).contains(&*self.penalty),
            "its penalty is not from 0 to 100. Set it so.",
        )
    }

    fn advise(&self, review: &mut Review) {
        if !review.is_wired && !review.is_unplaced {
            review.errors.push(
                "nothing is wired to it, so it can never be made. Wire a source to it.".into(),
            );
        }
        advise_on_message(review, &[&self.message]);
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let place = Point3::from(graph[node].global_position());
        for arm in [Vector3::new(0.08, 0.08, 0.0), Vector3::new(0.08, -0.08, 0.0)] {
            sketch.line(Ink::Limit, [place - arm, place + arm]);
        }
    }

    /// It keeps time.
    fn is_busy(&self) -> bool {
        true
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["mistake"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("count", || self.times.len() as f32);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("age", &mut self.age);
        state.field("times", &mut self.times);
        state.field("was_so", &mut self.was_so);
        state.field("was_on", &mut self.was_on);
    }

    /// A reset does not wipe the record, and what it puts back is no one's mistake.
    fn restart(&mut self, _: &mut Step) {
        self.was_so = None;
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        self.age += f64::from(step.elapsed);
        let is_made = inputs.any_on("made") == Some(true);
        let is_new = !std::mem::replace(&mut self.was_on, is_made);
        let is_so = is_made
            && (is_new || *self.lasts)
            && inputs.values("while").all(is_on)
            && inputs.any_on("unless") != Some(true);
        let counts = self.times.len() < if *self.repeats { MOST_TIMES } else { 1 };
        if self.was_so.replace(is_so) == Some(false) && is_so && counts && !job::is_over(step.graph)
        {
            self.times.push(self.age);
            if *self.grave || Job::of(step.graph).is_none_or(|job| job.mode() != Mode::Exam) {
                step.play(*self.sound);
            }
        }
        self.outlet.send(step, &self.targets, !self.times.is_empty());
    }
}
