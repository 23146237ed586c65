//! What users stored with the first formats. The files in `fixtures/format_1` are never changed.

use crate::{playtest::fulcrum, stage};
use fulcrum_input::{Action, Input, Quality, Settings};
use fulcrum_protocol::prelude::*;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/format_1").join(name)
}

/// The path to every region and field in a visitor's text, below `owner`.
fn saved_names(owner: &str, text: &str, names: &mut BTreeSet<String>) {
    let mut path = vec![owner];
    for line in text.lines().skip(1).filter(|line| line.contains('[')) {
        let (region, fields) = line.trim_start().split_once('[').unwrap();
        path.truncate(line.len() - line.trim_start().len() + 1);
        path.push(region);
        let fields = fields.split('>').filter_map(|field| Some(field.split_once('<')?.0));
        let own = fields.chain([""]).filter(|field| !["Flags", "Value"].contains(field));
        names.extend(own.map(|field| {
            [&path[..1], &path[path.len().min(3)..], &[field]].concat().join(" ").trim().to_owned()
        }));
    }
}

#[test]
fn every_scripts_uuid_and_saved_names_are_pinned() {
    let (mut engine, mut names) = (stage::engine(), BTreeSet::new());
    fulcrum::add_plugins(&mut engine, &Input::default());
    for (id, script) in engine.serialization_context.script_constructors.map().iter_mut() {
        let mut visitor = Visitor::new();
        (*(script.constructor)()).visit("Data", &mut visitor).unwrap();
        saved_names(&format!("{id} {}:", script.name), &visitor.save_ascii_to_string(), &mut names);
    }
    let pinned = std::fs::read_to_string(frozen("../saved_names.txt")).unwrap();
    let pinned: BTreeSet<_> = pinned.lines().map(String::from).collect();
    assert_eq!(
        pinned.difference(&names).next(),
        None,
        "a saved name has changed, and old levels would lose it"
    );
    let new: Vec<_> = names.difference(&pinned).cloned().collect();
    assert!(new.is_empty(), "add these to fixtures/saved_names.txt:\n{}\n", new.join("\n"));
}

#[test]
fn its_levels_and_prefabs_open_whole() {
    let scenes = ["levels", "prefabs"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(frozen(folder)).unwrap());
    let scenes: Vec<_> = scenes.map(|entry| entry.unwrap().path()).collect();
    let report =
        String::from_utf8(fulcrum().arg("check").args(&scenes).output().unwrap().stdout).unwrap();
    assert_eq!(
        report.lines().filter(|line| line.ends_with("no problems")).count(),
        scenes.len(),
        "{report}"
    );
    let mut engine = stage::engine();
    fulcrum::add_plugins(&mut engine, &Input::default());
    // Every value that a script had is still there when the scene is saved again.
    let values = |text: &str| -> Vec<String> {
        let scripts = text
            .split("ScriptData[")
            .skip(1)
            .map(|rest| rest.split("\n\t\t\t\t\t\t\t}").next().unwrap());
        scripts
            .flat_map(|script| script.split(['[', '>', '\n']))
            .filter(|field| field.contains('<'))
            .map(String::from)
            .collect()
    };
    for file in scenes {
        let (old, mut visitor) = (
            std::fs::read_to_string(&file).unwrap(),
            Visitor::load_from_memory(&std::fs::read(&file).unwrap()).unwrap(),
        );
        let (scripts, types) =
            (engine.serialization_context.clone(), engine.dyn_type_constructors.clone());
        engine.resource_manager.update_or_load_registry();
        let loader = fyrox::scene::SceneLoader::load(
            "Scene",
            scripts,
            types,
            engine.resource_manager.clone(),
            &mut visitor,
            None,
        )
        .unwrap();
        let saved = tempfile::NamedTempFile::new().unwrap();
        stage::save(&mut fyrox::core::futures::executor::block_on(loader.finish()), saved.path());
        let mut kept = values(&std::fs::read_to_string(saved).unwrap()).into_iter();
        assert_eq!(
            values(&old).into_iter().find(|value| !kept.any(|new| new == *value)),
            None,
            "{file:?}"
        );
    }
}

#[test]
fn its_settings_open_whole() {
    let it = Settings::load(&frozen("settings.toml")).unwrap();
    let numbers = [
        it.mouse.sensitivity,
        it.pad.dead_zone,
        it.pad.look_speed,
        it.vr.render_scale,
        it.vr.snap_angle,
        it.vr.turn_speed,
        it.vr.seated_height,
        it.vr.vignette,
        it.game.volume,
        it.game.field_of_view,
    ];
    assert_eq!(numbers, [0.2, 0.25, 200.0, 1.5, 45.0, 90.0, 1.6, 0.5, 0.4, 80.0]);
    let switches = [
        it.mouse.invert_y,
        it.mouse.toggle_grip,
        it.pad.invert_y,
        !it.pad.rumble,
        it.pad.toggle_grip,
        it.pad.left_handed,
        it.vr.seated,
        it.vr.left_handed,
        it.vr.toggle_grip,
        it.vr.teleport,
        it.game.full_screen,
    ];
    assert_eq!(
        (switches, it.game.quality, it.vr.turning),
        ([true; 11], Quality::Low, fulcrum_input::Turning::Smooth)
    );
    assert_eq!(
        it.controls(Action::Jump).iter().map(|control| control.to_string()).collect::<Vec<_>>(),
        ["key.j", "mouse.back", "pad.north", "pad.300"]
    );
}

#[test]
fn its_playtests_and_its_recording_pass() {
    let output = fulcrum().arg("playtest").arg(frozen("playtests")).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("3 passed, 0 failed and 0")
            && output.stderr.is_empty(),
        "{output:?}"
    );
}
