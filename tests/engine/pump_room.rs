//! The Pump Room, done rightly on each device and wrongly in six ways.

use crate::playtest::fulcrum;
use std::path::{Path, PathBuf};

pub fn playtest(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("playtests").join(name)
}

fn assert_pass(files: &[PathBuf], count: usize) {
    let output = fulcrum().arg("playtest").args(files).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(
        said.contains(&format!("{count} passed, 0 failed and 0")) && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn it_is_passed_on_each_device() {
    assert_pass(
        &["hands", "mouse", "pad"].map(|it| playtest(&format!("pump_room_by_{it}.toml"))),
        3,
    );
}

#[test]
fn each_wrong_way_gives_its_mistake_and_its_score() {
    assert_pass(&[playtest("wrong_ways")], 6);
}

#[test]
fn it_is_passed_through_a_save_and_a_load_every_seven_seconds() {
    let (folder, route) = (
        tempfile::tempdir().unwrap(),
        std::fs::read_to_string(playtest("pump_room_by_hands.toml")).unwrap(),
    );
    let seconds: f32 =
        route.lines().find_map(|line| line.strip_prefix("seconds = ")).unwrap().parse().unwrap();
    let reloads: String = (3..seconds as u32)
        .step_by(7)
        .map(|time| format!("{{ at = {time}.03, reload = true }},"))
        .collect();
    let file = folder.path().join("reloaded.toml");
    std::fs::write(&file, format!("change = [{reloads}]\n{route}")).unwrap();
    let output = fulcrum().arg("playtest").arg(file).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
