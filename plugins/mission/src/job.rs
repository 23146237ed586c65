//! What makes a level a job to be taught and assessed.

use crate::{Finish, Mistake, Objective, Report, legibility::advise_on_message};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Review, Sketch, State, Step, Wire,
    mechanism, prelude::*, require,
};
use serde::{Deserialize, Serialize};
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// How much help a trainee gets.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Visit,
    Reflect,
    TypeUuidProvider,
    AsRefStr,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[type_uuid(id = "5b0e8f73-a2c9-4d16-97e4-3f1c6d8b0a25")]
#[serde(rename_all = "snake_case")]
#[strum(ascii_case_insensitive)]
#[non_exhaustive]
pub enum Mode {
    /// Each step is shown.
    #[default]
    Guided,
    /// A step is shown on request.
    Practice,
    /// No step is shown, and mistakes are told at the end.
    Exam,
}

/// What a trainee asks of a job from outside the level. A recording keeps these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// To do it in this mode.
    Mode(Mode),
    /// To be shown the current step.
    Hint,
}

mechanism! {
    /// Gives a level three modes, a score and a saved result. A level has one. Its input asks for a hint.
    #[type_uuid(id = "f3d27b84-6a19-4e5c-80d2-b7c4e1f95a03")]
    pub struct Job;
    settings {
        /// Its name in the result. With none, that is the level's.
        title: String = String::new(),
        /// What the trainee is told while no step is shown.
        brief: String = "Say what the job is.".into(),
        /// The score, out of 100, that passes.
        #[reflect(display_name = "Pass Mark (0 to 100)", min_value = 0.0, max_value = 100.0, step = 5.0)]
        pass_mark: f32 = 80.0,
        /// What each hint takes from the score.
        #[reflect(display_name = "Hint Penalty (0 to 100)", min_value = 0.0, max_value = 100.0, step = 1.0)]
        hint_penalty: f32 = 0.0,
        /// What each step that is done before its turn takes from the score.
        #[reflect(display_name = "Early Penalty (0 to 100)", min_value = 0.0, max_value = 100.0, step = 5.0)]
        early_penalty: f32 = 10.0,
        /// Its mode, unless the trainee or the command line chooses.
        mode: Mode = Mode::Guided,
        /// Whether the trainee is asked to choose the mode.
        asks_mode: bool = true,
        /// These get 1 in the guided mode. Use it to lock what is not yet to be touched.
        guided_targets: Vec<Wire> = Vec::new(),
        /// These get 1 in an exam. Use it to hide signs that give the answers.
        exam_targets: Vec<Wire> = Vec::new(),
        /// Your organisation's web address, from which xAPI identifiers are made. Nothing is sent to it.
        address: String = DEFAULT_ADDRESS.into(),
        /// The language of its texts, as a tag such as "en" or "zh-Hans". "und" leaves that unsaid.
        language: String = "und".into(),
    }
    runtime {
        chosen: Option<Mode>,
        hints: u32,
        outlets: [Outlet; 2],
    }
}

pub(crate) const DEFAULT_ADDRESS: &str = "https://fulcrum.invalid";

/// The node of the level's job, if it has one.
pub(crate) fn find(graph: &Graph) -> Handle<Node> {
    let found = graph.pair_iter().find(|(_, node)| node.has_script::<Job>() && node.is_enabled());
    found.map(|(node, _)| node).unwrap_or_default()
}

pub(crate) fn has_failed(graph: &Graph) -> bool {
    graph.linear_iter().any(|node| node.try_get_script().is_some_and(Mistake::has_ended_the_job))
}

pub(crate) fn is_over(graph: &Graph) -> bool {
    has_failed(graph)
        || graph.linear_iter().any(|node| node.try_get_script().is_some_and(Finish::has_begun))
}

/// Returns whether any step was shown that was not before.
fn show_current_steps(graph: &mut Graph) -> bool {
    graph
        .linear_iter_mut()
        .filter_map(|node| node.try_get_script_mut().map(Objective::hint))
        .filter(|&it| it)
        .count()
        > 0
}

impl Request {
    /// Makes it of the level's job, between two steps. Returns false if there is no job.
    pub fn make(self, graph: &mut Graph) -> bool {
        let (node, is_practice) =
            (find(graph), Job::of(graph).is_some_and(|job| job.mode() == Mode::Practice));
        let is_hinted = self == Self::Hint && is_practice && show_current_steps(graph);
        let Ok(job) = graph.try_get_script_of_mut::<Job>(node) else { return false };
        job.hints += u32::from(is_hinted);
        if let Self::Mode(mode) = self {
            job.chosen = Some(mode);
        }
        true
    }
}

impl Job {
    /// The level's job.
    pub fn of(graph: &Graph) -> Option<&Self> {
        graph.try_get_script_of(find(graph)).ok()
    }

    /// The mode that it is being done in.
    pub fn mode(&self) -> Mode {
        self.chosen.unwrap_or(*self.mode)
    }

    pub(crate) fn hints(&self) -> u32 {
        self.hints
    }

    /// Its address with no slash at the end, unless that is no web address.
    pub(crate) fn site(&self) -> Option<&str> {
        let address = self.address.trim().trim_end_matches('/');
        let rest = address.strip_prefix("https://").or(address.strip_prefix("http://"))?;
        let is_plain = |letter: char| letter.is_alphanumeric() || "-._~/:".contains(letter);
        (rest.starts_with(char::is_alphanumeric) && rest.chars().all(is_plain)).then_some(address)
    }

    /// Its language, unless that is not shaped as RFC 5646 has it.
    pub(crate) fn language_tag(&self) -> Option<&str> {
        let tag = self.language.trim();
        let mut parts = tag.split('-');
        let is_language = |part: &str| {
            (2..=3).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphabetic())
        };
        let is_subtag = |part: &str| {
            (2..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric())
        };
        (parts.next().is_some_and(is_language) && parts.all(is_subtag)).then_some(tag)
    }
}

impl Mechanism for Job {
    const NAME: &str = "Job";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["hint"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            [*self.pass_mark, *self.hint_penalty, *self.early_penalty]
                .iter()
                .all(|it| (0.0..=100.0).contains(it)),
            "its pass mark or a penalty is not from 0 to 100. Set it so.",
        )
    }

    fn advise(&self, review: &mut Review) {
        let has =
            |test: fn(&Node) -> bool| review.is_unplaced || review.graph.linear_iter().any(test);
        let problems = [
            (
                has(|it| it.has_script::<Objective>()),
                "the level has no objectives. Add one for each step.",
            ),
            (
                has(|it| it.has_script::<Finish>()),
                "the level has no finish, so no one can pass. Add one, and wire the last objective to it.",
            ),
            (
                find(review.graph) == review.node || !review.graph[review.node].is_enabled(),
                "the level has another job. Delete one of the two.",
            ),
            (
                self.site().is_some(),
                "its address is not a plain web address. Write one such as https://example.org/training.",
            ),
            (
                self.language_tag().is_some(),
                "its language is not a tag. Write one such as en, de-CH or zh-Hans.",
            ),
        ];
        review
            .errors
            .extend(problems.iter().filter(|(is_fine, _)| !is_fine).map(|it| it.1.to_owned()));
        advise_on_message(review, &[&self.title, &self.brief]);
    }

    /// A line to each objective and each mistake that it scores.
    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let from = graph[node].global_position().into();
        sketch.ball(Ink::Guide, from, 0.15);
        for scored in graph.linear_iter() {
            let ink = scored.has_script::<Objective>().then_some(Ink::Route);
            if let Some(ink) = ink.or(scored.has_script::<Mistake>().then_some(Ink::Limit)) {
                sketch.line(ink, [from, scored.global_position().into()]);
            }
        }
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Mission");
    }

    fn start(&mut self, step: &mut Step) {
        self.outlets =
            [&self.guided_targets, &self.exam_targets].map(|wires| Outlet::connect(step, wires));
    }

    /// A request sends it no word.
    fn is_busy(&self) -> bool {
        true
    }

    fn probe(&self, graph: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("score", || Report::of(graph).score());
        probes.offer("passed", || Report::of(graph).is_passed());
        probes.offer("mistakes", || Report::of(graph).mistakes.len() as f32);
        probes.offer("over", || is_over(graph));
        probes.offer("hints", || self.hints as f32);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("chosen", &mut self.chosen);
        state.field("hints", &mut self.hints);
    }

    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let mode = self.mode();
        if mode == Mode::Practice && inputs.risen("hint").next().is_some() {
            self.hints += u32::from(show_current_steps(step.graph));
        }
        self.outlets[0].send(step, &self.guided_targets, mode == Mode::Guided);
        self.outlets[1].send(step, &self.exam_targets, mode == Mode::Exam);
    }
}
