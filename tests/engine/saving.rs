//! A level that is saved and loaded goes on as if it had not been.

use crate::{
    playtest::{Playtest, assert_close, assert_near, fulcrum, v},
    stage,
};
use fulcrum_lever::Lever;
use fulcrum_protocol::{Snapshot, prelude::*};
use fulcrum_screw::Screw;
use fyrox::{engine::executor::Executor, scene::Scene};

/// Requires the same trace with a reload at each of `times` as with none, and returns it.
#[track_caller]
fn assert_unchanged(
    test: Playtest,
    times: &[f32],
    seconds: f32,
    probes: &[&str],
    within: f32,
) -> crate::playtest::Trace {
    let whole = test.run(seconds, probes);
    let reloaded = times.iter().fold(test, |test, &time| test.reload(time)).run(seconds, probes);
    for probe in probes {
        let [whole, reloaded] =
            [&whole, &reloaded].map(|trace| trace.numbers([0.0, seconds], probe));
        assert_eq!(whole.len(), reloaded.len());
        let miss = whole.iter().zip(&reloaded).position(|(a, b)| (a - b).abs() > within);
        assert_eq!(miss.map(|step| (step, whole[step], reloaded[step])), None, "{probe}");
    }
    reloaded
}

#[test]
fn latches_timers_movers_objectives_and_deletions_go_on() {
    let test = Playtest::default()
        .meter("out")
        .meter("hidden")
        .meter("gone")
        .spawn("source", "scripts = ['any'], set = { any.targets = ['latch.toggle', 'bell'] }")
        .spawn("bell", "scripts = ['meter']")
        .spawn("latch", "scripts = ['latch'], set = { latch.targets = ['delay', 'door', 'switch', 'first', 'hidden'] }")
        .spawn("switch", "scripts = ['enable'], set = { enable.nodes = 'hidden', enable.inverted = true }")
        .spawn("delay", "scripts = ['delay'], set = { delay.seconds = 1, delay.targets = 'out' }")
        .spawn("door", "prefab = 'door', set = { mover.seconds = 2 }")
        .spawn("first", "prefab = 'objective', set = { objective.targets = 'end' }")
        .spawn("end", "prefab = 'finish', set = { finish.delay = 1.5 }")
        .spawn("lock", "prefab = 'lever', position = [3, 1, 0], set = { lever.start = 45, lever.targets = 'gone' }")
        .change(0.2, "source", "signal = 1")
        .change(0.3, "lock", "delete = true")
        .change(1.5, "source", "signal = 0")
        .change(2.0, "source", "signal = 1");
    let probes = [
        "out.value",
        "out.rises",
        "bell.rises",
        "door/Leaf.position.x",
        "first.done",
        "end.done",
        "hidden.enabled",
        "hidden.value",
        "gone.value",
    ];
    let trace = assert_unchanged(test, &[0.0, 0.2, 0.21, 0.7, 1.6, 2.0], 3.5, &probes, 1e-4);
    assert_eq!(
        ["out.rises", "bell.rises", "end.done"].map(|probe| trace.number(3.5, probe)),
        [1.0, 2.0, 1.0]
    );
}

#[test]
fn a_hand_keeps_its_hold_and_a_screw_its_depth() {
    let test = Playtest::new()
        .spawn("lever", "prefab = 'lever', position = [0.3, 1, 0.6], set = { lever.coast = 0.3 }")
        .spawn(
            "screw",
            "prefab = 'screw', position = [-0.25, 1.2, 0.5], set = { screw.start = 0.5 }",
        );
    let place = test.place("lever");
    let test = test
        .take(0.3, "left", place.handle)
        .circle("left", &place, [0.3, 1.0], [0.0, 20.0])
        .at(1.0, "left_grip = 0")
        .at(0.0, "right_hand = [-0.25, 1.2, 0.45], right_hand_rotation = [0, 0, 0]")
        .at(0.3, "right_grip = 1, right_hand_rotation = [0, 0, 0]")
        .at(1.5, "right_hand_rotation = [0, 0, -260]");
    let probes = ["lever.value", "lever.held", "screw.value", "screw.free", "screw.held"];
    let trace = assert_unchanged(test, &[0.25, 0.26, 0.6, 1.05, 1.4], 1.6, &probes, 1e-2);
    assert!(trace.flag(1.6, "screw.free") && trace.number(1.6, "lever.value") > 25.0);
}

#[test]
fn a_falling_thing_a_jump_and_a_dent_go_on() {
    let test = Playtest::new()
        .spawn("clay", "prefab = 'clay_block', position = [10, 0, 0]")
        .spawn("ball", "sphere = 0.1, body = 'dynamic', mass = 3, position = [10, 3, 0]")
        .spawn("zone", "prefab = 'zone', position = [0, 1, 1], set = { zone.targets = 'out', zone.size = [9, 9, 9] }")
        .meter("out")
        .at(0.2, "move = [0, 1]")
        .at(0.5, "jump = true");
    let probes = [
        "ball.position.y",
        "clay.deepest",
        "player.position.y",
        "player.position.z",
        "out.value",
        "out.rises",
    ];
    let trace = assert_unchanged(test, &[0.3, 0.6, 1.5], 2.0, &probes, 5e-3);
    assert!(trace.number(2.0, "clay.deepest") > 0.03);
}

#[test]
fn a_vehicle_goes_on_its_way() {
    let test = Playtest::default()
        .spawn("path", "prefab = 'path', points = [[0, 0, 0], [0, 0, 25], [25, 0, 25]]")
        .spawn("car", "prefab = 'vehicle', set = { path_follower.path = 'path' }");
    let probes = ["car.position.x", "car.position.z", "car.speed"];
    let trace = assert_unchanged(test, &[1.0, 4.0, 5.0, 8.0], 14.0, &probes, 0.05);
    assert_near(trace.number(14.0, "car.position.x"), 25.0, 0.3);
}

#[test]
fn each_device_finishes_the_yard_with_a_save_and_a_load_every_few_seconds() {
    let folder = tempfile::tempdir().unwrap();
    for device in ["fingers", "hands", "mouse", "pad"] {
        let name = format!("yard_by_{device}.toml");
        let route =
            std::fs::read_to_string(format!("{}/playtests/{name}", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let reloads: String = (0..30)
            .map(|it| format!("{{ at = {}, reload = true }},", 2.0 + it as f32 * 6.1))
            .collect();
        std::fs::write(folder.path().join(name), format!("change = [{reloads}]\n{route}")).unwrap();
    }
    let output = fulcrum().arg("playtest").arg(folder.path()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.matches("9 of 9").count() == 4 && output.stderr.is_empty(), "{output:?}");
}

fn workshop() -> (Executor, Scene) {
    let mut engine = stage::engine();
    fulcrum::add_plugins(&mut engine, &Default::default());
    let scene = fulcrum_assets::load_level(&engine, "data/levels/workshop.rgs".as_ref()).unwrap();
    (engine, scene)
}

fn named(graph: &Graph, name: &str) -> Handle<Node> {
    graph.find_handle_by_name_from_root(name)
}

#[test]
fn a_save_outlasts_edits_to_the_level_and_says_what_no_longer_fits() {
    let (engine, scene) = workshop();
    let barrel =
        fulcrum_assets::load_model(&engine.resource_manager, "data/prefabs/crate.rgs".as_ref())
            .unwrap();
    let saved = stage::run(engine, scene, 60, move |step, scene, _| {
        if step == 5 {
            let spawned = fulcrum_models::instantiate(&barrel, scene);
            let graph = &mut scene.graph;
            graph[spawned].set_name("Delivery");
            graph[spawned].set_position_xyz(0.0, 50.0, 0.0);
            let [lever, ball] = ["Lever", "Ball"].map(|name| named(graph, name));
            graph.try_get_script_of_mut::<Lever>(lever).unwrap().set_value(20.0);
            graph.remove_node(ball);
        }
        Snapshot::take(&mut scene.graph).filter(|_| step == 60)
    });

    let (engine, mut scene) = workshop();
    let graph = &mut scene.graph;
    let [lever, ball, wrench, fuse] =
        ["Lever", "Ball", "Wrench", "Fuse"].map(|name| named(graph, name));
    graph.remove_node(wrench);
    // The new node takes the wrench's place in the pool.
    let added = stage::spawn(&engine, &mut scene, "lever", [30.0, 1.0, 0.0]);
    let graph = &mut scene.graph;
    graph[added].set_name("Added");
    graph[lever].local_transform_mut().offset(v(0.2, 0.0, 0.0));
    graph[fuse].local_transform_mut().offset(v(0.0, 20.0, 0.0));
    graph.update_hierarchical_data();
    let placed = [lever, fuse].map(|node| graph[node].global_position());
    saved[60].clone().unwrap().restore(graph);
    stage::run(engine, scene, 3, move |step, Scene { graph, .. }, _| {
        if step == 3 {
            let value = |node| graph.try_get_script_of::<Lever>(node).unwrap().value();
            assert_eq!(
                ([lever, added].map(value), graph.is_valid_handle(ball)),
                ([20.0, 0.0], false)
            );
            assert_close(graph[lever].global_position(), placed[0], 1e-5);
            assert_close(graph[fuse].global_position(), placed[1], 0.01);
            // It has fallen for 55 steps before the save, and one since.
            let fall = 9.81 / 2.0 * (56.0 / stage::RATE as f32).powi(2);
            assert_near(graph[named(graph, "Delivery")].global_position().y, 50.0 - fall, 0.1);
            assert_eq!(Snapshot::take_misfits(graph), ["'Wrench' is no longer in the level."]);
        }
    });
}

#[test]
fn a_save_of_the_first_format_opens_whole() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format_2/yard.json");
    let save: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let mut engine = stage::engine();
    fulcrum::add_plugins(&mut engine, &Default::default());
    let mut scene = fulcrum_assets::load_level(&engine, "data/levels/yard.rgs".as_ref()).unwrap();
    serde_json::from_value::<Snapshot>(save["nodes"].clone()).unwrap().restore(&mut scene.graph);
    stage::run(engine, scene, 3, |step, Scene { graph, .. }, _| {
        if step == 3 {
            assert_eq!(Snapshot::take_misfits(graph), Vec::<String>::new());
            let done = fulcrum_mission::Standing::of(graph).resume.done;
            assert_eq!(done, ["Unbolt", "Switch on", "Cave in", "Set the points"]);
            let screws = graph.linear_iter().filter_map(|node| node.try_get_script::<Screw>());
            assert!(screws.filter(|screw| screw.fastener().is_none()).count() >= 2);
            let [player, cart] = ["Player", "Rail cart"].map(|name| &graph[named(graph, name)]);
            assert!(cart.as_rigid_body().lin_vel().norm() > 3.0);
            assert_close(player.global_position(), cart.global_position(), 2.0);
        }
    });
}
