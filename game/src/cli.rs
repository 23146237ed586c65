//! The command line.

use crate::{pack::Pack, play::Play, playtest::Playtest};
use clap::{CommandFactory, Parser, Subcommand};
use fulcrum_input::Input;
use fyrox::engine::executor::Executor;
use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Levers, screws and flight, with a mouse, a gamepad or a PC VR headset.
#[derive(Parser)]
#[command(name = "fulcrum", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(flatten)]
    play: Play,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run playtest files with no window. Exits 1 if an expectation fails, and 2 for a bad file
    Playtest(Playtest),
    /// List the mistakes in levels or prefabs, or the size and contents of models. Exits 1 if there is an error, and 2 for a file that cannot be read
    Check {
        /// .rgs, .glb, .gltf or .fbx files, or the names of levels that come with the game
        #[arg(required = true)]
        levels: Vec<PathBuf>,
    },
    /// Write a folder that holds the game and a course of your own levels, for a PC that has nothing else
    Pack(Pack),
    /// Write the game's prefabs, models and sounds into a project's data folder. No file there is replaced
    Unpack {
        /// The data folder
        folder: PathBuf,
    },
    /// Report on the graphics driver, gamepads, OpenXR and the settings file
    Doctor {
        /// Then show each control as it moves, and send a pulse at each press
        #[arg(long)]
        live: bool,
    },
}

/// A misspelt command would be taken for a level, so clap cannot suggest the right one.
fn meant_command(word: &str) -> Option<String> {
    let cli = Cli::command();
    let names = cli.get_subcommands().map(clap::Command::get_name);
    let (edits, near) = names.map(|name| (strsim::damerau_levenshtein(name, word), name)).min()?;
    ((1..=2).contains(&edits) && !Path::new(word).exists()).then(|| near.to_owned())
}

/// Runs the game as its command line says.
pub fn main() -> ExitCode {
    main_with(|_, _| {})
}

/// As [`main`], with plugins of a game's own. `add_own` is called after [`add_plugins`](crate::add_plugins),
/// for play, for playtests and for checks.
pub fn main_with(add_own: fn(&mut Executor, &Input)) -> ExitCode {
    #[cfg(windows)]
    crate::console::attach();
    let word = std::env::args_os().nth(1).unwrap_or_default();
    if let Some(command) = word.to_str().and_then(meant_command) {
        eprintln!("fulcrum: there is no command '{}'. The nearest is '{command}'.", word.display());
        return ExitCode::from(2);
    }
    let cli = Cli::parse();
    let flush_log = fulcrum_assets::log_to_stderr();
    match cli.command {
        Some(Command::Playtest(flags)) => crate::playtest::run(&flags, add_own, &flush_log),
        Some(Command::Unpack { folder }) => match crate::unpack::unpack(&crate::DATA, &folder) {
            Ok(count) => {
                println!("{count} files were written into {}.", folder.display());
                ExitCode::SUCCESS
            }
            Err(cause) => {
                eprintln!("fulcrum: {}: {cause}", folder.display());
                ExitCode::FAILURE
            }
        },
        Some(Command::Pack(flags)) => crate::pack::run(&flags, add_own).unwrap_or_else(|cause| {
            eprintln!("fulcrum: {cause}");
            ExitCode::from(2)
        }),
        Some(Command::Check { levels }) => crate::check::run(&levels, add_own),
        Some(Command::Doctor { live }) => crate::doctor::run(live, flush_log),
        None => crate::play::run(cli.play, add_own, flush_log).unwrap_or_else(|cause| {
            eprintln!("fulcrum: {cause}");
            #[cfg(windows)]
            crate::console::alert(&cause.to_string());
            ExitCode::FAILURE
        }),
    }
}
