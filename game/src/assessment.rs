//! The job in the level that is being played: its mode, its hints, and its saved result.

use crate::{levels::Level, stage::Stage};
use fulcrum_mission::{Job, Mode, Report, Reporter, Request};
use fulcrum_protocol::{Snapshot, prelude::*};
use fyrox::core::log::Log;
use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Write the job's result there: result.html, result.csv, result.xapi.json and the recording. An earlier one is moved aside
    #[arg(long, value_name = "FOLDER")]
    pub report: Option<PathBuf>,
    /// Who the result is for. With none, it is the name of the user who is logged in
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    trainee: Option<String>,
    /// Do a job in this mode, and do not ask: guided, practice or exam
    #[arg(long, value_parser = |word: &str| word.parse::<Mode>().map_err(|_| "use guided, practice or exam"))]
    mode: Option<Mode>,
}

pub(crate) struct Assessment {
    flags: Flags,
    /// Where each result gets a folder, unless the flags name one.
    results: PathBuf,
    reporter: Option<Reporter>,
    /// Whether this attempt's result has been begun, or found to be unwanted.
    has_begun: bool,
    /// What has been asked since the last step.
    requests: Vec<Request>,
    /// The job's title and its brief.
    pub briefing: [String; 2],
    /// The result, once the job is over.
    pub report: Option<Report>,
    /// Where that was saved, or why not.
    pub whereabouts: String,
}

impl Assessment {
    /// `folder` has the player's other files.
    pub fn new(flags: Flags, folder: &Path) -> Self {
        let (reporter, has_begun, requests, report, whereabouts) = Default::default();
        Self {
            flags,
            results: folder.join("results"),
            reporter,
            has_begun,
            requests,
            briefing: Default::default(),
            report,
            whereabouts,
        }
    }

    /// For a scene that has just been loaded. Returns whether the trainee is to choose a mode.
    pub fn enter(&mut self, graph: &mut Graph) -> bool {
        self.finish();
        (self.has_begun, self.requests, self.report, self.whereabouts) = Default::default();
        self.briefing = Job::of(graph)
            .map(|job| [&job.title, &job.brief].map(|it| it.trim().into()))
            .unwrap_or_default();
        if Snapshot::is_restoring(graph) {
            return false;
        }
        self.flags.mode.into_iter().for_each(|mode| self.ask(Request::Mode(mode), graph));
        self.flags.mode.is_none() && Job::of(graph).is_some_and(|job| *job.asks_mode)
    }

    pub fn ask(&mut self, request: Request, graph: &mut Graph) {
        self.requests.extend(request.make(graph).then_some(request));
    }

    /// Call it after each step, before that is recorded.
    pub fn after_step(&mut self, graph: &Graph, level: &Level, stage: &mut Stage) {
        if !std::mem::replace(&mut self.has_begun, true)
            && (self.flags.report.is_some() || Job::of(graph).is_some())
        {
            let folder = self.flags.report.clone().unwrap_or_else(|| {
                let moment = humantime::format_rfc3339_seconds(SystemTime::now())
                    .to_string()
                    .replace(':', "");
                self.results.join(format!(
                    "{} {moment}",
                    level.path.file_stem().unwrap_or_default().display()
                ))
            });
            let user =
                || ["USERNAME", "USER"].into_iter().find_map(|name| std::env::var(name).ok());
            let trainee = self.flags.trainee.clone().or_else(user).unwrap_or_default();
            match Reporter::begin(&folder, &level.path, &trainee) {
                Ok(reporter) => stage.record_too(&self.reporter.insert(reporter).recording()),
                Err(cause) => self.fail(&folder, &cause),
            }
        }
        self.requests.drain(..).for_each(|request| stage.note(request));
    }

    /// Brings the saved result up to date.
    pub fn glance(&mut self, graph: &Graph) {
        self.reporter.iter_mut().for_each(|reporter| reporter.update(Report::of(graph)));
    }

    /// The level has ended. A job, or a grave mistake, has a result to show.
    pub fn conclude(&mut self, graph: &Graph) {
        let report = Report::of(graph);
        self.report =
            (Job::of(graph).is_some() || self.reporter.is_some() || report.verdict() == "Failed")
                .then_some(report);
        self.finish();
    }

    pub fn finish(&mut self) {
        if let Some(mut reporter) = self.reporter.take() {
            match reporter.finish() {
                Ok(()) => self.whereabouts = format!("Saved in {}", reporter.folder().display()),
                Err(cause) => self.fail(reporter.folder(), &cause),
            }
        }
    }

    fn fail(&mut self, folder: &Path, cause: &std::io::Error) {
        self.whereabouts = format!("The result cannot be saved in {}: {cause}", folder.display());
        Log::warn(&self.whereabouts);
    }
}
