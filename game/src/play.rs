//! Starts the game, in a window or a headset.

use crate::{
    assessment::{self, Assessment},
    course::Course,
    display::DisplayPlugin,
    game::{Game, GamePlugin, Library},
    levels::{BACKDROP, Level},
    stage::Stage,
    store::{self, Store},
    window,
};
use fulcrum_input::Input;
use fulcrum_playtest::TracePlugin;
use fulcrum_protocol::Clock;
use fulcrum_xr::{Runtime, XrPlugin};
use fyrox::engine::executor::Executor;
use std::{error::Error, path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub(crate) struct Play {
    /// A level's .rgs file, or the name of one that comes with the game. With none, the title menu opens
    pub level: Option<PathBuf>,
    /// Play in a headset, through OpenXR
    #[arg(long)]
    pub vr: bool,
    /// Save the player's input, for a playtest to replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Print a probe, such as Door.value, after each frame, or with "menu", each page of the menus and each message. It can be given several times
    #[arg(long, value_name = "PROBE")]
    pub trace: Vec<String>,
    /// Show every wire and its live signal. For a level of your own, the pause menu does so too
    #[arg(long)]
    pub signals: bool,
    #[command(flatten)]
    job: assessment::Flags,
    /// The editor's Play button names its level with this
    #[arg(long, hide = true)]
    pub override_scene: Option<PathBuf>,
}

/// The level that a designer chose for an export, which has its `data` beside the executable.
fn exported_level() -> Option<PathBuf> {
    let folder = std::env::current_exe().ok()?.parent()?.to_owned();
    let name = std::fs::read_to_string(folder.join("data/start_level.txt")).ok()?;
    Some(folder.join(name.trim_start_matches('\u{feff}').trim()))
}

pub(crate) fn xr_plugin(runtime: Option<Runtime>, input: Input, clock: Clock) -> XrPlugin {
    match runtime {
        Some(runtime) => XrPlugin::new(runtime, input, clock),
        None => XrPlugin::waiting(input, clock),
    }
}

pub(crate) fn run(
    mut play: Play,
    add_own: crate::AddOwn,
    flush_log: impl Fn() + 'static,
) -> Result<ExitCode, Box<dyn Error>> {
    let folder = store::folder().ok_or("there is no home folder to keep settings in. Set HOME.")?;
    let store = Store::open(folder, |warning| eprintln!("warning: {warning}"));
    let (input, mut assets) = (Input::new(store.settings().clone()), crate::assets());
    let mut course = Course::open(&mut assets)?;
    let levels = &mut course.levels;
    let is_from_editor = play.override_scene.is_some();
    let name = play.override_scene.or(play.level).or_else(exported_level);
    let first = name.as_ref().map(|name| Level::find(&mut assets, name)).transpose()?;
    if let Some(level) = first.as_ref().filter(|level| !levels.contains(level)) {
        // A designer's copy of a level replaces the one that is built in.
        levels
            .retain(|other| assets.find("".as_ref(), &other.file()).as_ref() == Some(&other.path));
        levels.insert(0, level.clone());
    }
    if let Some(file) = play.record.as_ref().filter(|file| file.exists()) {
        return Err(
            format!("{} exists already. Give the recording another name.", file.display()).into()
        );
    }
    if let Some(folder) = &play.job.report {
        std::fs::create_dir_all(folder).map_err(|cause| {
            format!("the result cannot be written into {}: {cause}", folder.display())
        })?;
    }
    let runtime = play.vr.then(Runtime::connect).transpose()?;

    // A bad level is named even where no window can be opened.
    let (mut executor, no_window) =
        match window::open(if play.vr { window::MIRROR } else { window::DESKTOP }, play.vr) {
            Ok(executor) => (executor, None),
            Err(cause) => (Executor::new(None), Some(cause)),
        };
    assets.clone().install(&mut executor);
    let clock = Clock::install(&mut executor);
    let path = first.as_ref().map_or(BACKDROP.into(), |level| level.path.clone());
    crate::add_plugins(&mut executor, &input);
    add_own(&mut executor, &input);
    let scene = fulcrum_assets::load_level(&executor, &path)
        .map_err(|cause| format!("{}: {cause}", name.unwrap_or_default().display()))?;
    no_window.map_or(Ok(()), Err)?;
    // The log has a line for each model that is refused.
    let problems = crate::check::level_problems(&executor, &path, &scene);
    for problem in problems.iter().filter(|it| !it.text.contains("cannot be loaded: ")) {
        eprintln!("{problem}");
    }
    let shows_menu = play.trace.extract_if(.., |probe| probe == "menu").count() > 0;
    let stage = Stage::new(&mut executor.scenes, scene, first, play.record)?;
    let xr = xr_plugin(runtime, input.clone(), clock);
    let library = Library { course, assets, assessment: Assessment::new(play.job, store.folder()) };
    let mut game = Game::new(input.clone(), xr.connection(), store, library, stage, shows_menu);
    game.signals.is_shown = play.signals;
    game.enter(&mut executor.scenes);
    if !is_from_editor {
        game.offer_to_continue();
    }
    executor.add_plugin(GamePlugin { game, flush_log: Box::new(flush_log) });
    executor.add_plugin(DisplayPlugin::new(input));
    executor.add_plugin(TracePlugin::new(play.trace));
    let failure = xr.start_failure();
    executor.add_plugin(xr);
    window::run(executor)?;
    failure.get().cloned().map_or(Ok(ExitCode::SUCCESS), |cause| Err(cause.into()))
}
