//! The game: its command line, and the list of its plugins that the editor and the tests share.

mod assessment;
mod check;
mod cli;
#[cfg(windows)]
mod console;
mod course;
mod display;
mod doctor;
mod files;
mod frame_times;
mod game;
mod levels;
mod menu;
mod pack;
mod play;
mod playtest;
mod saves;
mod signals;
mod stage;
mod store;
mod unpack;
mod window;
mod writer;

pub use cli::{main, main_with};

use fulcrum_assets::Assets;
use fulcrum_input::{Input, InputPlugin};
use fyrox::{engine::executor::Executor, plugin::Plugin};
use include_dir::{Dir, include_dir};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/../data");

/// The data that is built into the game.
pub fn assets() -> Assets {
    Assets::new(&DATA)
}

/// Something that plugins are added to: the executor, or the editor.
pub trait Host {
    /// Adds one plugin.
    fn add(&mut self, plugin: impl Plugin);
}

impl Host for Executor {
    fn add(&mut self, plugin: impl Plugin) {
        self.add_plugin(plugin);
    }
}

type AddOwn = fn(&mut Executor, &Input);

/// Adds every plugin that a level can use.
pub fn add_plugins(host: &mut impl Host, input: &Input) {
    host.add(fulcrum_models::ModelsPlugin::default());
    host.add(fulcrum_bodies::BodiesPlugin::default());
    host.add(InputPlugin::new(input.clone()));
    host.add(fulcrum_player::PlayerPlugin::default());
    host.add(fulcrum_walker::WalkerPlugin);
    host.add(fulcrum_flyer::FlyerPlugin);
    host.add(fulcrum_climbing::ClimbingPlugin);
    host.add(fulcrum_lever::LeverPlugin);
    host.add(fulcrum_screw::ScrewPlugin);
    host.add(fulcrum_path_follower::PathFollowerPlugin);
    host.add(fulcrum_deformer::DeformerPlugin);
    host.add(fulcrum_cable::CablePlugin);
    host.add(fulcrum_locks::LocksPlugin);
    host.add(fulcrum_wiring::WiringPlugin);
    host.add(fulcrum_mission::MissionPlugin::new(input.clone()));
    host.add(fulcrum_rendering::RenderingPlugin::default());
}
