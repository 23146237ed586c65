//! The result of a job: as it stands, and in the files that it is saved as.

mod files;
mod page;
mod statements;
mod table;

pub use files::Reporter;

use crate::{
    Finish, Job, Mistake, Mode, Objective,
    job::DEFAULT_ADDRESS,
    order::{Turn, is_dropped, is_optional, scripted},
};
use fulcrum_input::Devices;
use fulcrum_protocol::{Outlined, Probes, Reading, prelude::*};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StepLine {
    pub name: String,
    pub text: String,
    /// The second of play in which it was done, and how long after the one before.
    pub done: Option<[f64; 2]>,
    pub is_optional: bool,
    pub is_hinted: bool,
    pub is_early: bool,
    pub points: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MistakeLine {
    pub name: String,
    pub message: String,
    pub time: f64,
    pub penalty: f32,
    pub is_grave: bool,
}

/// In newton metres.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TorqueLine {
    pub name: String,
    pub torque: f32,
    pub range: [f32; 2],
    pub is_stripped: bool,
}

/// Each step with its time, the mistakes, the torques and the score.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    title: String,
    mode: Mode,
    site: String,
    language: String,
    pass_mark: f32,
    hints: u32,
    hint_penalty: f32,
    early_penalty: f32,
    is_finished: bool,
    seconds: f64,
    steps: Vec<StepLine>,
    pub(crate) mistakes: Vec<MistakeLine>,
    torques: Vec<TorqueLine>,
}

fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

impl StepLine {
    fn verdict(&self) -> &'static str {
        match self.done {
            Some(_) if self.is_early => "Done before its turn",
            Some(_) if self.is_hinted => "Done, with a hint",
            Some(_) => "Done",
            None if self.is_optional => "Not done (optional)",
            None => "Not done",
        }
    }
}

impl TorqueLine {
    /// It knows no mechanic, so it asks each script for these probes.
    fn of(graph: &Graph, node: &Node) -> Option<Self> {
        let read = |name| {
            let mut probes = Probes::named(name);
            node.scripts()
                .filter_map(Outlined::of)
                .for_each(|it| it.readings(graph, node.handle(), &mut probes));
            probes.reading
        };
        let number = |name| {
            if let Reading::Number(it) = read(name)? {
                Some((it * 10.0).round() / 10.0)
            } else {
                None
            }
        };
        Some(Self {
            range: [number("min_torque")?, number("max_torque")?],
            torque: number("torque")?,
            is_stripped: read("stripped") == Some(Reading::Flag(true)),
            name: node.name().into(),
        })
    }

    fn verdict(&self) -> &'static str {
        match self.torque {
            _ if self.is_stripped => "Stripped",
            torque if torque < self.range[0] => "Under",
            torque if torque > self.range[1] => "Over",
            _ => "Within",
        }
    }
}

impl Report {
    /// Reads it from a level. One with no [`Job`] is judged as a new Job would judge it.
    pub fn of(graph: &Graph) -> Self {
        let (usual, devices) = (Job::default(), Devices::default());
        let job = Job::of(graph).unwrap_or(&usual);
        let mut report = Self {
            title: job.title.trim().into(),
            mode: job.mode(),
            site: job.site().unwrap_or(DEFAULT_ADDRESS).into(),
            language: job.language_tag().unwrap_or("und").into(),
            pass_mark: *job.pass_mark,
            hints: job.hints(),
            hint_penalty: *job.hint_penalty,
            early_penalty: *job.early_penalty,
            is_finished: false,
            seconds: 0.0,
            steps: Vec::new(),
            mistakes: Vec::new(),
            torques: Vec::new(),
        };
        for (handle, node) in scripted(graph).into_iter().map(|node| (node, &graph[node])) {
            report.is_finished |= node.try_get_script().is_some_and(Finish::has_begun);
            report
                .torques
                .extend(node.is_globally_enabled().then(|| TorqueLine::of(graph, node)).flatten());
            if let Some(mistake) = node.try_get_script::<Mistake>() {
                report.mistakes.extend(mistake.times().iter().map(|&time| MistakeLine {
                    name: node.name().into(),
                    message: devices.describe(&mistake.message),
                    time,
                    penalty: *mistake.penalty,
                    is_grave: *mistake.grave,
                }));
            }
            let Some(step) = node.try_get_script::<Objective>() else { continue };
            let is_optional = is_optional(graph, handle);
            let is_wanted = match is_optional {
                true => step.item().turn != Turn::PassedOver,
                false => !is_dropped(graph, handle),
            };
            if step.is_done() || (is_wanted && node.is_globally_enabled()) {
                report.seconds = report.seconds.max(step.age());
                report.steps.push(StepLine {
                    name: node.name().into(),
                    text: devices.describe(&step.text),
                    done: step.is_done().then_some([step.early_at().unwrap_or(step.age()), 0.0]),
                    is_early: step.early_at().is_some(),
                    is_optional,
                    is_hinted: step.is_hinted(),
                    points: if is_optional { 0.0 } else { *step.points },
                });
            }
        }
        report.set_times();
        report
    }

    fn set_times(&mut self) {
        self.mistakes.sort_by(|a, b| a.time.total_cmp(&b.time));
        let mut done: Vec<_> =
            self.steps.iter_mut().filter_map(|step| step.done.as_mut()).collect();
        done.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let last = done.into_iter().fold(0.0, |before, [time, taken]| {
            *taken = *time - before;
            *time
        });
        let last_mistake = self.mistakes.last().map_or(0.0, |it| it.time);
        self.seconds = match self.has_grave_mistake() {
            true => last_mistake,
            false => last_mistake.max(if self.is_finished { last } else { self.seconds }),
        };
    }

    fn has_grave_mistake(&self) -> bool {
        self.mistakes.iter().any(|it| it.is_grave)
    }

    /// Whether the job has been finished, or ended by a grave mistake.
    pub fn is_over(&self) -> bool {
        self.is_finished || self.has_grave_mistake()
    }

    /// Out of 100, to a tenth: the share of the steps' points that were earned, less the penalties.
    pub fn score(&self) -> f32 {
        let points = |counts: fn(&&StepLine) -> bool| {
            self.steps.iter().filter(counts).map(|it| it.points).sum::<f32>()
        };
        let (earned, possible) = (points(|it| it.done.is_some()), points(|_| true));
        let share = if possible > 0.0 { earned / possible } else { self.is_finished.into() };
        let penalties = self.mistakes.iter().map(|it| it.penalty).sum::<f32>()
            + self.hints as f32 * self.hint_penalty
            + self.steps.iter().filter(|it| it.is_early && !it.is_optional).count() as f32
                * self.early_penalty;
        ((100.0 * share - penalties).max(0.0) * 10.0).round().min(1000.0) / 10.0 + 0.0
    }

    /// Whether it was finished, with no grave mistake, and at the pass mark or above.
    pub fn is_passed(&self) -> bool {
        self.is_finished && !self.has_grave_mistake() && self.score() >= self.pass_mark
    }

    /// "Passed", "Failed" or "Not finished".
    pub fn verdict(&self) -> &'static str {
        match self.is_over() {
            _ if self.is_passed() => "Passed",
            true => "Failed",
            false => "Not finished",
        }
    }

    /// The score, the pass mark and the time, in one line.
    pub fn summary(&self) -> String {
        format!(
            "Score {} of 100, where {} passes. Time {}.",
            self.score(),
            self.pass_mark,
            clock(self.seconds)
        )
    }

    /// A label and a value for each mistake, each step and each torque, for a menu.
    pub fn rows(&self) -> Vec<[String; 2]> {
        let mistakes = self.mistakes.iter().map(|it| {
            [
                it.message.clone(),
                if it.is_grave { "Grave".into() } else { format!("-{}", it.penalty) },
            ]
        });
        let steps = self.steps.iter().map(|it| {
            [
                it.text.clone(),
                it.done.map_or("Not done".into(), |[_, taken]| {
                    if it.is_early { "Too early".into() } else { clock(taken) }
                }),
            ]
        });
        let torques = self
            .torques
            .iter()
            .map(|it| [format!("{}: {} N·m", it.name, it.torque), it.verdict().into()]);
        mistakes.chain(steps).chain(torques).collect()
    }
}
