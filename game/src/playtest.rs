//! The `playtest` command.

use crate::AddOwn;
use fulcrum_playtest::Options;
use fyrox::walkdir::WalkDir;
use std::{
    collections::HashSet,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    sync::Mutex,
    time::Instant,
};

#[derive(clap::Args)]
pub(crate) struct Playtest {
    /// TOML files, as described in docs/playtests.md, or folders of them. Several run in parallel
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Print each file's watched probes, as one JSON object a line
    #[arg(long)]
    pub trace: bool,
    /// Show it in a window, at its true speed
    #[arg(long)]
    pub watch: bool,
    /// Trace it, and after each line read one of more input from standard input
    #[arg(long)]
    pub steer: bool,
    /// Write the job's result there: result.html, result.csv and result.xapi.json. Several playtests get a folder each
    #[arg(long, value_name = "FOLDER")]
    pub report: Option<PathBuf>,
    /// Who the result is for
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub trainee: Option<String>,
}

/// A reader may stop early, as `head` does.
fn say(line: &str, is_traced: bool) {
    // A trace has standard output to itself.
    let _ =
        if is_traced { writeln!(io::stderr(), "{line}") } else { writeln!(io::stdout(), "{line}") };
}

/// A playtest's file, and the folder for its result.
type Task = (PathBuf, Option<PathBuf>);

fn tasks(files: Vec<PathBuf>, report: Option<&Path>) -> Vec<Task> {
    let (is_alone, mut taken) = (files.len() == 1, HashSet::new());
    let mut own_folder = |file: &Path| {
        let stem = file.file_stem().unwrap_or_default().display();
        let mut names = (1..)
            .map(|number| if number == 1 { stem.to_string() } else { format!("{stem}_{number}") });
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    let folder = |file: &PathBuf| {
        report.map(|report| if is_alone { report.into() } else { report.join(own_folder(file)) })
    };
    let folders: Vec<_> = files.iter().map(folder).collect();
    files.into_iter().zip(folders).collect()
}

fn run_one(
    (file, report): &Task,
    flags: &Playtest,
    add_own: AddOwn,
    flush_log: &dyn Fn(),
) -> Result<bool, Box<dyn std::error::Error>> {
    let (mut options, is_steered, is_traced) =
        (Options::default(), flags.steer, flags.trace || flags.steer);
    if is_traced {
        options.pilot = Some(Box::new(move |line| {
            let (_, mut answer) = (writeln!(io::stdout(), "{line}"), String::new());
            (!is_steered || io::stdin().read_line(&mut answer).ok()? > 0).then_some(answer)
        }));
    }
    (options.report, options.trainee) = (report.clone(), flags.trainee.clone());
    options.window =
        flags.watch.then(|| crate::window::open(crate::window::DESKTOP, false)).transpose()?;
    let outcome = fulcrum_playtest::run(file, crate::assets(), options, |executor, input| {
        crate::add_plugins(executor, input);
        add_own(executor, input);
        executor.add_plugin(crate::display::DisplayPlugin::new(input.clone()));
    });
    flush_log();
    let outcome = outcome?;
    outcome.failures.iter().for_each(|line| say(line, is_traced));
    let (held, all) = (outcome.expectations - outcome.failures.len(), outcome.expectations);
    say(&format!("{}: {held} of {all} expectations held", file.display()), is_traced);
    if let ([calls, triangles], true) = (outcome.busiest_frame, flags.watch) {
        say(
            &format!("The busiest frames had {calls} draw calls and {triangles} triangles."),
            is_traced,
        );
    }
    Ok(held == all)
}

/// Each runs in a process of its own, since the engine's log is one for all threads.
fn run_in_parallel(files: &[Task], trainee: Option<&str>) -> u8 {
    let (began, waiting, statuses) =
        (Instant::now(), Mutex::new(files.iter()), Mutex::new(Vec::new()));
    let work = || {
        while let Some((file, report)) = waiting.lock().ok().and_then(|mut files| files.next()) {
            let output = std::env::current_exe().and_then(|game| {
                let mut command = Command::new(game);
                command.arg("playtest").args(trainee.map(|name| format!("--trainee={name}")));
                report.iter().for_each(|folder| _ = command.arg("--report").arg(folder));
                command.arg("--").arg(file).output()
            });
            let Ok(mut statuses) = statuses.lock() else { return };
            let (status, out, errors) = match output {
                Ok(output) => (
                    output.status.code().filter(|code| (0..=2).contains(code)),
                    output.stdout,
                    output.stderr,
                ),
                Err(cause) => (None, Vec::new(), format!("{cause}\n").into_bytes()),
            };
            statuses.push(status.unwrap_or(2) as u8);
            let _ = io::stderr().write_all(&errors);
            let report = if out.is_empty() {
                format!("{}: it could not be run", file.display())
            } else {
                String::from_utf8_lossy(&out).into()
            };
            report.lines().for_each(|line| {
                say(&format!("[{}/{}] {line}", statuses.len(), files.len()), false)
            });
        }
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
    let statuses = statuses.into_inner().unwrap_or_default();
    let [passed, failed, bad] =
        [0, 1, 2].map(|status| statuses.iter().filter(|&&other| other == status).count());
    say(
        &format!(
            "{passed} passed, {failed} failed and {bad} could not be run, in {:.1} s",
            began.elapsed().as_secs_f32()
        ),
        false,
    );
    statuses.into_iter().max().unwrap_or(2)
}

/// A file itself, or the playtests in and below a folder.
fn files_at(path: &PathBuf) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.clone()]);
    }
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let shown = entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let mut files: Vec<_> = shown.flatten().map(|entry| entry.into_path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
    if files.is_empty() {
        Err(format!("{} has no .toml files.", path.display()))
    } else {
        Ok(files)
    }
}

pub(crate) fn run(flags: &Playtest, add_own: AddOwn, flush_log: &dyn Fn()) -> ExitCode {
    let refuse = |cause: &dyn std::fmt::Display| {
        eprintln!("{cause}");
        2
    };
    let one = |file: &Task| {
        run_one(file, flags, add_own, flush_log)
            .map_or_else(|cause| refuse(&cause), |held| u8::from(!held))
    };
    let status = match flags
        .files
        .iter()
        .map(files_at)
        .collect::<Result<Vec<_>, _>>()
        .map(|lists| tasks(lists.concat(), flags.report.as_deref()))
    {
        Err(cause) => refuse(&cause),
        Ok(files) if files.len() > 1 && (flags.watch || flags.steer) => {
            refuse(&"--watch and --steer take one playtest at a time.")
        }
        Ok(files) if files.len() > 1 && !flags.trace => {
            run_in_parallel(&files, flags.trainee.as_deref())
        }
        Ok(files) => files.iter().map(one).max().unwrap_or(2),
    };
    status.into()
}
