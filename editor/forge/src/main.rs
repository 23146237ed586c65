//! Writes the shipped models, sounds, prefabs and levels into `data`. Run it from the project's root.
//!
//! The files in `data` are the source of truth, so this leaves alone any that has been edited since
//! it last wrote it. Instances find their prefab's nodes by the order in which those were made, so
//! add new nodes to a released prefab at its end only.

mod controls;
mod course;
mod dents;
mod doors;
mod draft;
mod equipment;
mod fixtures;
mod flanges;
mod glb;
mod glove;
mod hills;
mod industry;
mod ledger;
mod marker;
mod mission;
mod noise;
mod plant;
mod player;
mod pump_room;
mod railway;
mod scenery;
mod screws;
mod shape;
mod site;
mod sky;
mod sounds;
mod surfaces;
mod template;
mod tools;
mod vehicles;
mod works;
mod workshop;
mod yard;

use draft::Forge;
use fyrox::engine::executor::Executor;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let flush_log = fulcrum_assets::log_to_stderr();
    let mut engine = Executor::new(None);
    fulcrum::add_plugins(&mut engine, &Default::default());
    let mut forge = Forge::open(engine.resource_manager.clone())?;
    for write in [
        sounds::write,
        sky::write,
        surfaces::write,
        player::write,
        controls::write,
        screws::write,
        fixtures::write,
        dents::write,
        scenery::write,
        doors::write,
        industry::write,
        mission::write,
        equipment::write,
        tools::write,
        flanges::write,
        plant::write,
        works::write,
        railway::write,
        vehicles::write,
        hills::write,
        workshop::write,
        yard::write,
        pump_room::write,
        site::write,
        template::write,
        marker::write,
        course::write,
    ] {
        write(&mut forge)?;
    }
    flush_log();
    Ok(())
}
