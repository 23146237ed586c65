//! The Fyrox editor with every Fulcrum plugin. It works on the `data` folder of the working directory.

mod trace;

use clap::Parser;
use fyrox::{event_loop::EventLoop, plugin::Plugin};
use fyroxed_base::{Editor, StartupData, settings::Settings};
use std::{error::Error, path::PathBuf, process::ExitCode};

/// The Fyrox editor with every Fulcrum plugin. Run it in the folder that holds `data`.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// The scenes to open
    #[arg(default_value = "data/levels/workshop.rgs")]
    scenes: Vec<PathBuf>,
    /// Keep printing where every label and node is on the screen, as lines of JSON
    #[arg(long)]
    trace: bool,
}

struct Host(Editor);

impl fulcrum::Host for Host {
    fn add(&mut self, plugin: impl Plugin) {
        self.0.add_game_plugin(plugin);
    }
}

/// The settings of a first run. Play uses the release profile, so it does not build the engine again.
fn first_settings() -> Settings {
    let mut settings = Settings::default();
    // Controls are small, and would be lost under the icons of their sounds and the lines of colliders.
    (
        settings.debugging.pictogram_size,
        settings.debugging.show_physics,
        settings.debugging.show_bounds,
    ) = (0.04, false, false);
    (settings.debugging.show_light_bounds, settings.debugging.show_camera_bounds) = (false, false);
    // The game has none of these.
    let quality = &mut settings.graphics.quality;
    (quality.use_ssao, quality.light_scatter_enabled, quality.use_parallax_mapping) =
        (false, false, false);
    quality.hdr_settings.bloom_settings.use_bloom = false;
    let profiles = &mut settings.build.profiles;
    profiles.retain(|profile| profile.name == "Release");
    if let Some(desktop) = profiles.first_mut() {
        desktop.name = "Desktop".into();
        let mut vr = desktop.clone();
        vr.name = "VR".into();
        vr.run_command.args.extend(["--".into(), "--vr".into()]);
        vr.run_command.skip_passthrough_marker = true;
        profiles.push(vr);
    }
    settings
}

fn run(cli: Cli) -> Result<(), Box<dyn Error>> {
    let working_directory = std::env::current_dir()?;
    let root = working_directory.canonicalize()?;
    // The engine panics on a path outside the working directory.
    let inside = |scene: &PathBuf| {
        let file = scene.canonicalize().map_err(|cause| format!("{}: {cause}", scene.display()))?;
        let relative = file.strip_prefix(&root).map_err(|_| {
            format!("{} is outside this folder. Copy it into data/levels.", scene.display())
        })?;
        Ok::<_, String>(relative.to_owned())
    };
    let scenes = cli.scenes.iter().map(inside).collect::<Result<_, _>>()?;
    let fonts = fulcrum_lettering::use_fonts([root.join("data/fonts")]);
    fonts.iter().for_each(|problem| eprintln!("warning: {problem}"));
    let event_loop = EventLoop::new()?;
    let mut host = Host(Editor::new_with_settings(
        Some(StartupData { working_directory, scenes, named_objects: false }),
        first_settings(),
    ));
    fulcrum::add_plugins(&mut host, &fulcrum_input::Input::default());
    fulcrum_editor_tools::add_to(&mut host.0);
    if cli.trace {
        host.0.add_editor_plugin(trace::Trace::default());
    }
    host.0.run(event_loop);
    Ok(())
}

fn main() -> ExitCode {
    run(Cli::parse()).map_or_else(
        |cause| {
            eprintln!("fulcrum-editor: {cause}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
