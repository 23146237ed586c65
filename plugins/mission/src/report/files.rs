//! Keeps a result's files up to date as a job goes on, so that a crash loses nothing.

use super::{Report, page, statements, table};
use fulcrum_protocol::prelude::*;
use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::mpsc::{Sender, channel},
    thread::JoinHandle,
    time::SystemTime,
};

const FILES: [&str; 3] = ["result.html", "result.csv", "result.xapi.json"];
const RECORDING: &str = "recording.jsonl";
/// Seconds of play after which the files are written again although nothing has happened.
const REFRESH: f64 = 5.0;

/// One trainee's one go at a job.
pub(super) struct Attempt {
    pub trainee: String,
    /// The name of the level's file, with no extension.
    pub level: String,
    pub id: Uuid,
    pub began: SystemTime,
}

/// A report, and whether it is the last.
type Draft = (Report, bool);

/// Writes a result into a folder, off the caller's thread. Dropping it writes the last.
#[derive(Debug)]
pub struct Reporter {
    folder: PathBuf,
    last: Option<Report>,
    thread: Option<(Sender<Draft>, JoinHandle<io::Result<()>>)>,
}

/// Moves an earlier result into a folder of its own.
fn make_room(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if !FILES.iter().chain([&RECORDING]).any(|name| folder.join(name).exists()) {
        return Ok(());
    }
    let earlier = (1..)
        .map(|number| folder.join(format!("earlier_{number}")))
        .find(|it| !it.exists())
        .unwrap_or_default();
    fs::create_dir(&earlier)?;
    let mut names = FILES.iter().chain([&RECORDING]).filter(|name| folder.join(name).exists());
    names.try_for_each(|name| fs::rename(folder.join(name), earlier.join(name)))
}

fn write(folder: &Path, attempt: &Attempt, (mut report, is_last): Draft) -> io::Result<()> {
    if report.title.is_empty() {
        report.title = attempt.level.replace('_', " ");
    }
    let contents = [
        page::write(&report, attempt).into(),
        table::write(&report, attempt)?,
        statements::write(&report, attempt, is_last)?,
    ];
    // A reader that has one of them open, as Excel may, must not cost the other two.
    let results = FILES.iter().zip(contents).map(|(name, bytes): (_, Vec<u8>)| {
        let part = folder.join(format!("{name}.part"));
        fs::write(&part, bytes).and_then(|()| fs::rename(part, folder.join(name)))
    });
    results.fold(Ok(()), Result::and)
}

impl Reporter {
    /// Begins a result for the level with this file. One that is in `folder` already is moved aside.
    pub fn begin(folder: &Path, level: &Path, trainee: &str) -> io::Result<Self> {
        make_room(folder)?;
        let level = level.file_stem().unwrap_or_default().display().to_string();
        let trainee =
            Some(trainee.trim()).filter(|name| !name.is_empty()).unwrap_or("Trainee").into();
        let attempt = Attempt { trainee, level, id: Uuid::new_v4(), began: SystemTime::now() };
        let ((sender, drafts), own_folder) = (channel::<Draft>(), folder.to_owned());
        let thread = std::thread::spawn(move || {
            let latest = drafts.iter().map(|draft| drafts.try_iter().last().unwrap_or(draft));
            latest.map(|draft| write(&own_folder, &attempt, draft)).last().unwrap_or(Ok(()))
        });
        Ok(Self { folder: folder.into(), last: None, thread: Some((sender, thread)) })
    }

    /// Where the recording of this attempt belongs.
    pub fn recording(&self) -> PathBuf {
        self.folder.join(RECORDING)
    }

    /// The folder that it writes into.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Takes the result as it stands. Once the job is over, later ones are ignored.
    pub fn update(&mut self, report: Report) {
        if self.last.as_ref().is_some_and(Report::is_over) {
            return;
        }
        let is_news = self.last.as_ref().is_none_or(|last| {
            (report.seconds / REFRESH).floor() != (last.seconds / REFRESH).floor()
                || (&report.steps, &report.mistakes, report.is_finished)
                    != (&last.steps, &last.mistakes, last.is_finished)
        });
        if let Some((sender, _)) = self.thread.as_ref().filter(|_| is_news) {
            let _ = sender.send((report.clone(), report.is_over()));
        }
        self.last = Some(report);
    }

    /// Writes the last result, and waits for that.
    pub fn finish(&mut self) -> io::Result<()> {
        let Some((sender, thread)) = self.thread.take() else { return Ok(()) };
        self.last.iter().for_each(|report| _ = sender.send((report.clone(), true)));
        drop(sender);
        thread.join().unwrap_or_else(|_| Err(io::Error::other("it could not be written")))
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
