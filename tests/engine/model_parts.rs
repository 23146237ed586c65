//! The level that the editor made from Blender's machine, as it is and with the machine exported again.

use crate::{
    gltf_file::write,
    loaded::{Loaded, machine},
    playtest::{Place, Playtest, V3, assert_close, assert_near, fulcrum, v, xyz},
    stage,
};
use fulcrum_models::ModelPart;
use fulcrum_protocol::prelude::*;
use std::path::{Path, PathBuf};

fn play(level: &Path) -> Playtest {
    Playtest::default().with(format!("level = '{}'", level.display()))
}

/// Where the machine's origin is in the level.
fn origin() -> V3 {
    let level = Loaded::from(&machine("levels/pump.rgs"));
    level.scene.graph[level.node("machine.fbx")].global_position()
}

/// A copy of the level, whose model is another file.
fn with_export(folder: &Path, export: &str) -> PathBuf {
    let copy = |from: &str, to: &str| {
        write(folder, &format!("data/{to}"), std::fs::read(machine(from)).unwrap())
    };
    for name in [
        "models/machine.fbx.meta",
        "models/textures/plates.png",
        "models/textures/warning stripes.png",
    ] {
        copy(name, name);
    }
    copy(&format!("models/{export}"), "models/machine.fbx");
    copy("levels/pump.rgs", "levels/pump.rgs")
}

fn problems(level: &Path) -> Vec<String> {
    let output = fulcrum().arg("check").arg(level).output().unwrap();
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|it| it.split_once(".rgs: ").unwrap().1.into())
        .collect()
}

#[test]
fn each_parts_axis_and_handle_were_guessed_from_its_shape() {
    let (test, origin) = (play(&machine("levels/pump.rgs")), origin());
    let [wheel, bolt, drawer] = ["Wheel", "Bolt", "Drawer"].map(|name| test.place(name));
    assert_close(wheel.pivot - origin, v(0.0, 1.3, -0.42), 0.002);
    assert_close(wheel.axis, -V3::z(), 1e-3);
    assert_near((wheel.handle - wheel.pivot).norm(), 0.16, 0.015);
    assert_close(bolt.axis, V3::z(), 1e-3);
    assert_close(bolt.handle - origin, v(-0.4, 1.3, -0.34), 0.002);
    assert_close(drawer.axis, -V3::z(), 1e-3);
    assert_close(drawer.handle - origin, v(-0.5, 0.85, -0.34), 0.002);

    let trace = test
        .change(0.1, "Wheel", "signal = 1")
        .run(1.0, &["Hatch.low", "Hatch.high", "Hatch.signal", "Bolt.seated"]);
    // The hatch stands straight out from its hinge.
    assert_close(trace.vector(1.0, "Hatch.low") - origin, v(0.71, 0.95, -0.71), 0.002);
    assert_close(trace.vector(1.0, "Hatch.high") - origin, v(0.73, 1.45, -0.31), 0.002);
    assert_eq!([0.05, 1.0].map(|time| trace.number(time, "Hatch.signal")), [0.0, 1.0]);
    assert!(trace.flag(1.0, "Bolt.seated"));
}

#[test]
fn the_button_goes_in_the_guard_dents_and_the_trolley_drives_off_front_first() {
    let origin = origin();
    let ball = format!(
        "sphere = 0.08, body = 'dynamic', mass = 10, position = {}, velocity = [0, 1, 12]",
        xyz(origin + v(0.0, 0.35, -1.2))
    );
    // The play space starts at the player.
    let cap = origin + v(-0.62, 1.3, -0.33) - v(0.0, 0.0, -3.0);
    let trace = play(&machine("levels/pump.rgs"))
        .spawn("ball", ball)
        .hand(0.0, "left", cap - V3::z() * 0.3)
        .hand(0.5, "left", cap)
        .change(0.0, "Trolley", "input = 'reverse', signal = 1")
        .change(0.5, "Drawer", "signal = 0.2")
        .run(
            2.0,
            &["Start.low", "Guard.deepest", "Trolley.velocity", "Trolley.speed", "Trolley.up"],
        );
    assert_near(trace.vector(2.0, "Start.low").z - origin.z, -0.33 + 0.012, 0.001);
    assert!(trace.number(2.0, "Guard.deepest") > 0.005);
    // In reverse, since the machine is ahead of it.
    let speed = 0.2 * 25.0 / 3.6;
    assert_close(trace.vector(2.0, "Trolley.velocity"), -V3::x() * speed, 0.05);
    assert_close(trace.vector(2.0, "Trolley.up"), V3::y(), 0.02);
}

#[test]
fn mechanisms_follow_parts_that_are_moved_and_grouped_and_new_parts_are_solid() {
    let (folder, origin) = (tempfile::tempdir().unwrap(), origin());
    let level = with_export(folder.path(), "machine_revised.fbx");
    let drawn = |file: &Path, root| Loaded::from(file).drawn(root).triangles;
    assert_eq!(drawn(&level, "machine.fbx"), drawn(&machine("models/machine_revised.fbx"), ""));

    let ball =
        format!("sphere = 0.05, body = 'dynamic', position = {}", xyz(origin + V3::y() * 2.0));
    let watch =
        ["Wheel.pivot", "Wheel.axis", "Wheel.handle", "Wheel.low", "Wheel.high", "ball.position.y"];
    let trace = play(&level)
        .spawn("ball", ball)
        .change(0.1, "Wheel", "signal = 0.25")
        .run_with_warnings(1.0, &watch);
    let [pivot, axis, handle] = [0, 1, 2].map(|probe| trace.vector(0.05, watch[probe]));
    assert_close(pivot - origin, v(0.0, 1.0, -0.42), 0.002);
    assert_close(axis, v(-0.5, 0.0, -0.866), 0.002);
    assert_close(
        trace.vector(1.0, "Wheel.handle"),
        Place { pivot, axis, handle }.turned(90.0),
        0.002,
    );
    assert_close(
        trace.vector(1.0, "Wheel.low").lerp(&trace.vector(1.0, "Wheel.high"), 0.5),
        pivot,
        0.002,
    );
    assert_near(trace.number(1.0, "ball.position.y"), 1.85, 0.01);

    // Saved and opened again, it has moved once and gained nothing.
    let mut first = Loaded::from(&level);
    stage::save(&mut first.scene, &level);
    let second = Loaded::from(&level);
    assert_eq!(first.scene.graph.node_count(), second.scene.graph.node_count());
    assert_close(second.scene.graph[second.node("Pivot")].global_position(), pivot, 1e-4);
}

#[test]
fn a_renamed_or_removed_part_is_a_problem_and_keeps_its_wires_for_when_it_is_named_again() {
    let (folder, origin) = (tempfile::tempdir().unwrap(), origin());
    let level = with_export(folder.path(), "machine_revised.fbx");
    let mut listed = problems(&level);
    listed.sort();
    assert_eq!(listed.len(), 2, "{listed:?}");
    for (line, part) in listed.iter().zip(["Hatch", "Start"]) {
        assert!(
            line.starts_with("error: ")
                && line.contains(&format!("'machine.fbx' no longer has a part named '{part}'")),
            "{line}"
        );
    }

    let mut it = Loaded::from(&level);
    let mount = it.node("Hatch mount");
    *it.scene.graph.try_get_script_of_mut::<ModelPart>(mount).unwrap().name = "Lid".into();
    stage::save(&mut it.scene, &level);
    assert_eq!(problems(&level).len(), 1);
    let trace =
        play(&level).change(0.1, "Wheel", "signal = 1").run_with_warnings(1.0, &["Lid.low"]);
    assert_close(trace.vector(1.0, "Lid.low") - origin, v(0.71, 0.95, -0.71), 0.002);
}

#[test]
fn a_machine_in_a_prefab_is_placed_twice_and_each_follows_the_export() {
    let (folder, origin) = (tempfile::tempdir().unwrap(), origin());
    let level = with_export(folder.path(), "machine.fbx");
    let (it, mut prefab) = (Loaded::from(&level), fyrox::scene::Scene::new());
    it.scene.graph.copy_node(
        it.node("machine"),
        &mut prefab.graph,
        false,
        &mut |_, _| true,
        &mut |_, _| {},
        &mut |_, _, _| {},
    );
    let file = write(folder.path(), "data/prefabs/pump.rgs", "");
    stage::save(&mut prefab, &file);
    std::fs::copy(
        machine("models/machine_revised.fbx"),
        folder.path().join("data/models/machine.fbx"),
    )
    .unwrap();
    let spawn = |test: Playtest, name, x: f32| {
        test.spawn(name, format!("prefab = '{}', position = [{x}, 0, 0]", file.display()))
    };
    let test = spawn(spawn(Playtest::default(), "one", 0.0), "two", 9.0);
    let trace = test.run_with_warnings(
        0.1,
        &["one/Wheel.pivot", "two/Wheel.pivot", "two.triangles", "two/Guard.triangles"],
    );
    assert_close(trace.vector(0.1, "one/Wheel.pivot") - origin, v(0.0, 1.0, -0.42), 0.002);
    assert_close(trace.vector(0.1, "two/Wheel.pivot") - origin, v(9.0, 1.0, -0.42), 0.002);
    // The guard is a box, which its deformer has subdivided.
    let triangles =
        trace.number(0.1, "two.triangles") - trace.number(0.1, "two/Guard.triangles") + 12.0;
    assert_eq!(
        triangles as usize,
        Loaded::from(&machine("models/machine_revised.fbx")).drawn("").triangles
    );
}

/// Commit ae3f0ee saved this level. It has two FBX machines that its designer scaled and stood up, one
/// by its own root and one by a parent, and a glTF one with scripts on its nodes and another material.
#[test]
fn a_level_saved_with_the_engines_own_loaders_keeps_its_nodes_scripts_wires_and_sizes() {
    let file = machine("levels/released.rgs");
    assert_eq!(problems(&file), ["no problems"]);
    let level = Loaded::from(&file);
    for (name, [x, z]) in [("Scaled", [4.0, 3.0]), ("Wrapped", [-2.0, 3.0]), ("Pump", [1.0, 1.0])] {
        level.assert_corners(name, [[x - 2.5, 0.0, z - 0.465], [x + 0.8, 1.6, z + 0.37]], 0.001);
        assert_eq!(level.drawn(name).triangles, 832);
    }
    let (mut stock, mut assets) = (fyrox::engine::executor::Executor::new(None), fulcrum::assets());
    let path = assets.find("".as_ref(), &file).unwrap();
    assets.install(&mut stock);
    let nodes = |graph: &Graph| {
        graph.pair_iter().map(|(at, it)| (at, it.name_owned(), it.parent())).collect::<Vec<_>>()
    };
    assert_eq!(
        nodes(&level.scene.graph),
        nodes(&fulcrum_assets::load_level(&stock, &path).unwrap().graph)
    );

    let trace = play(&file)
        .change(0.1, "Pump/Wheel", "signal = 1")
        .run(1.0, &["Pump/Wheel.value", "Pump/Hatch.position"]);
    assert_eq!(trace.number(1.0, "Pump/Wheel.value"), 180.0);
    assert_close(trace.vector(1.0, "Pump/Hatch.position"), v(1.72, 1.7, 0.69), 0.001);
}

#[test]
fn such_a_level_gains_no_material_or_unit_when_it_is_saved_again() {
    let (file, saved) = (machine("levels/released.rgs"), tempfile::NamedTempFile::new().unwrap());
    let mut level = Loaded::from(&file);
    let roots: Vec<_> = level.scene.graph.pair_iter().map(|(node, _)| node).collect();
    assert!(
        !roots.into_iter().any(|node| fulcrum_models::apply_unit(&mut level.scene.graph, node))
    );
    stage::save(&mut level.scene, saved.path());
    let embedded =
        |file: &Path| std::fs::read_to_string(file).unwrap().matches("Embedded[").count();
    assert_eq!(embedded(saved.path()), embedded(&file));
}
