//! Sources, logic and targets.

use crate::playtest::*;

/// A gate of `script`, wired to a meter named `out`.
fn gate(script: &str, set: &str) -> Playtest {
    Playtest::default().meter("out").spawn(
        "gate",
        format!("scripts = ['{script}'], set = {{ {script}.targets = 'out', {set} }}"),
    )
}

/// A source whose value a `change` sets.
fn source(test: Playtest, name: &str, target: &str) -> Playtest {
    test.spawn(name, format!("scripts = ['any'], set = {{ any.targets = '{target}' }}"))
}

/// Sends each value to its node a second apart, and returns what the meter has after each.
fn outputs(test: Playtest, signals: &[(&str, f32)]) -> Vec<f32> {
    let times = || (1..=signals.len()).map(|index| index as f32);
    let test = times().zip(signals).fold(test, |test, (time, (node, value))| {
        test.change(time, node, format!("signal = {value}"))
    });
    let trace = test.run(signals.len() as f32 + 0.5, &["out.value"]);
    // A signal gets through in the step that it is sent in.
    times().map(|time| trace.number(time + 0.01, "out.value")).collect()
}

#[test]
fn all_any_and_not_follow_their_truth_tables() {
    let two = |script| source(source(gate(script, ""), "a", "gate"), "b", "gate");
    let signals = [("a", 1.0), ("b", 1.0), ("a", 0.0), ("b", 0.0)];
    assert_eq!(outputs(two("all"), &signals), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(outputs(two("any"), &signals), [1.0, 1.0, 1.0, 0.0]);
    assert_eq!(outputs(gate("not", ""), &[("gate", 1.0), ("gate", 0.25)]), [0.0, 0.75]);
}

#[test]
fn a_threshold_has_hysteresis_and_a_remap_holds_its_ends() {
    let to_gate = |values: &[f32]| values.iter().map(|&value| ("gate", value)).collect::<Vec<_>>();
    assert_eq!(
        outputs(
            gate("threshold", "threshold.on = 0.8, threshold.off = 0.3"),
            &to_gate(&[0.7, 0.8, 0.4, 0.3, 0.7])
        ),
        [0.0, 1.0, 1.0, 0.0, 0.0]
    );
    assert_eq!(
        outputs(
            gate("remap", "remap.from_start = 0.5, remap.to_start = 1, remap.to_end = 0"),
            &to_gate(&[0.25, 0.75, 1.0])
        ),
        [1.0, 0.5, 0.0]
    );
}

#[test]
fn a_latch_is_set_reset_and_toggled() {
    let test = [("set", "gate"), ("reset", "gate.reset"), ("toggle", "gate.toggle")]
        .into_iter()
        .fold(gate("latch", ""), |test, (name, target)| source(test, name, target));
    let signals = [
        ("set", 1.0),
        ("set", 0.0),
        ("reset", 1.0),
        ("reset", 0.0),
        ("toggle", 1.0),
        ("toggle", 0.0),
        ("toggle", 1.0),
    ];
    assert_eq!(outputs(test, &signals), [1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn a_delay_repeats_a_pulse_later_at_every_rate() {
    for rate in RATES {
        let test = gate("delay", "delay.seconds = 1")
            .rate(rate)
            .change(0.5, "gate", "signal = 1")
            .change(1.0, "gate", "signal = 0");
        let trace = test.run(2.5, &["out.value"]);
        assert_eq!(
            [1.5, 1.501, 2.0, 2.001].map(|time| trace.number(time, "out.value")),
            [0.0, 1.0, 1.0, 0.0]
        );
    }
}

#[test]
fn a_sequence_is_done_in_order_and_signals_a_wrong_step() {
    let test = |watched: &str| {
        let test = Playtest::default().meter("out").spawn("gate", format!("scripts = ['sequence'], set = {{ sequence.{watched} = 'out', sequence.steps = ['a', 'b', 'a'] }}"));
        source(source(test, "a", "gate"), "b", "gate")
    };
    let signals = [("b", 1.0), ("b", 0.0), ("a", 1.0), ("a", 0.0), ("b", 1.0), ("a", 1.0)];
    assert_eq!(outputs(test("targets"), &signals), [0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    assert_eq!(outputs(test("wrong_targets"), &signals), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_gate_does_not_trip_a_latch_while_its_first_values_arrive_in_any_order_of_nodes() {
    let mut nodes = [
        ("on", "prefab = 'lever', set = { lever.start = 45, lever.targets = 'all' }"),
        ("off", "prefab = 'bolt', set = { screw.free_targets = 'all' }"),
        ("all", "scripts = ['all'], set = { all.targets = 'latch' }"),
        ("latch", "scripts = ['latch'], set = { latch.targets = 'out' }"),
    ];
    for _ in 0..2 {
        let test = nodes
            .iter()
            .fold(Playtest::default().meter("out"), |test, (name, keys)| test.spawn(name, keys));
        assert_eq!(test.run(0.2, &["out.value"]).highest([0.0, 0.2], "out.value"), 0.0);
        nodes.reverse();
    }
}

#[test]
fn a_loop_goes_round_once_in_each_step() {
    let test = Playtest::default()
        .meter("out")
        .spawn("gate", "scripts = ['not'], set = { not.targets = ['gate', 'out'] }");
    let rises = test.run(1.0, &["out.rises"]).number(1.0, "out.rises");
    // It flips in each of 90 steps. The steps before t = 0 may add two more rises.
    assert!((45.0..=47.0).contains(&rises), "{rises}");
}

#[test]
fn a_deleted_target_is_skipped_with_one_warning_and_the_rest_go_on() {
    let test = Playtest::default()
        .meter("gone")
        .meter("out")
        .spawn("gate", "scripts = ['any'], set = { any.targets = ['gone', 'out'] }")
        .change(0.1, "gone", "delete = true");
    let trace = test
        .change(0.2, "gate", "signal = 1")
        .change(0.3, "gate", "signal = 0.5")
        .run_with_warnings(0.5, &["out.value"]);
    trace.assert_one_warning(&["'gate'", "deleted"]);
    assert_eq!(trace.number(0.5, "out.value"), 0.5);
}

#[test]
fn a_wire_to_an_input_that_is_not_there_names_the_ones_that_are() {
    source(gate("latch", ""), "a", "gate.rset").run_with_warnings(0.2, &[]).assert_one_warning(&[
        "Latch 'gate'",
        "'rset'",
        "set, reset, toggle",
    ]);
}

#[test]
fn a_door_opens_as_far_as_its_lever_is_pulled_and_starts_where_that_says() {
    let test = Playtest::new()
        .spawn("door", "prefab = 'door', position = [0, 0, 5], rotation = [0, 180, 0]");
    let test = test
        .spawn("it", "prefab = 'lever', position = [0, 1, 0.6], set = { lever.targets = 'door' }");
    let place = test.place("it");
    let trace = test
        .take(0.5, "right", place.handle)
        .circle("right", &place, [0.5, 1.5], [0.0, 22.5])
        .run(2.0, &["door/Leaf.position", "door.value", "it.normalized"]);
    assert_close(trace.vector(0.0, "door/Leaf.position"), v(-1.28 * 0.5, 0.0, 5.0), 1e-3);
    assert_close(trace.vector(2.0, "door/Leaf.position"), v(-1.28 * 0.75, 0.0, 5.0), 1e-3);
    assert_eq!(trace.numbers([0.0, 2.0], "door.value"), trace.numbers([0.0, 2.0], "it.normalized"));
}

#[test]
fn a_mover_pushes_a_sleeping_body_at_its_own_speed_and_swings_past_a_half_turn() {
    let test = Playtest::default()
        .spawn("ram", "box = [1, 1, 0.2], position = [0, 0.51, 0], scripts = ['mover'], set = { mover.slide = [0, 0, 2], mover.seconds = 2 }")
        .spawn("load", "box = [0.5, 0.5, 0.5], body = 'dynamic', mass = 20, position = [0, 0.25, 0.5]")
        .spawn("gate", "box = [1, 1, 0.1], position = [5, 1, 0], scripts = ['mover'], set = { mover.slide = [0, 0, 0], mover.swing = 270 }");
    let trace = test
        .change(3.0, "ram", "signal = 1")
        .change(3.0, "gate", "signal = 1")
        .run(6.0, &["load.velocity.z", "load.position.z", "gate.forward"]);
    assert_near(trace.number(4.5, "load.velocity.z"), 1.0, 0.05);
    // It slides on for v² / 2µg.
    assert_near(trace.number(6.0, "load.position.z"), 2.35 + 1.0 / (2.0 * 0.8 * GRAVITY), 0.03);
    assert_close(trace.vector(6.0, "gate.forward"), -V3::x(), 1e-3);
}

#[test]
fn one_source_drives_a_lamp_a_gauge_a_bell_and_an_enable() {
    let test = ["lamp", "gauge", "bell"]
        .into_iter()
        .fold(Playtest::default(), |test, name| test.spawn(name, format!("prefab = '{name}'")));
    let test = test
        .spawn("barrier", "box = [1, 1, 1], position = [0, 1, 0]")
        .spawn("ball", "sphere = 0.1, body = 'dynamic', position = [0, 1.6, 0]");
    let test = test.spawn(
        "switch",
        "scripts = ['enable'], set = { enable.nodes = 'barrier', enable.inverted = true }",
    );
    let test = test
        .spawn(
            "gate",
            "scripts = ['any'], set = { any.targets = ['lamp', 'gauge', 'bell', 'switch'] }",
        )
        .change(0.5, "gate", "signal = 0.75");
    let trace =
        test.run(2.5, &["lamp.intensity", "gauge/Needle.up", "bell.playing", "ball.position.y"]);
    assert_eq!(
        [0.4, 0.6]
            .map(|time| (trace.number(time, "lamp.intensity"), trace.flag(time, "bell.playing"))),
        [(0.0, false), (0.75, true)]
    );
    assert_close(
        trace.vector(2.5, "gauge/Needle.up"),
        v(-60f32.to_radians().sin(), 0.5, 0.0),
        1e-3,
    );
    assert_near(trace.number(0.4, "ball.position.y"), 1.6, 0.01);
    assert_near(trace.number(2.5, "ball.position.y"), 0.1, 0.01);
}

#[test]
fn a_signal_scrubs_an_imported_clip() {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/rising.gltf");
    let test = Playtest::default().spawn(
        "it",
        format!("model = '{model}', scripts = ['animation'], set = {{ animation.clip = 'Rise' }}"),
    );
    let trace = test
        .change(0.5, "it", "signal = 0.25")
        .change(1.0, "it", "signal = 1")
        .run(1.5, &["it/Flag.position.y"]);
    for (time, height) in [(0.4, 0.0), (0.9, 1.0), (1.5, 4.0)] {
        assert_near(trace.number(time, "it/Flag.position.y"), height, 1e-3);
    }
}

#[test]
fn a_tracked_hand_presses_a_button_by_touch() {
    for (toggles, after) in [(false, 0.0), (true, 1.0)] {
        let test = Playtest::new().meter("out").spawn("it", format!("prefab = 'button', position = [0, 1, 0.6], set = {{ button.targets = 'out', button.toggles = {toggles} }}"));
        let test = test
            .hand(0.0, "left", v(0.0, 1.3, 0.6))
            .hand(0.5, "left", v(0.0, 1.06, 0.6))
            .hand(1.0, "left", v(0.0, 1.3, 0.6));
        let trace = test.run(1.0, &["out.value", "out.rises", "player.left_haptic"]);
        assert_eq!([0.1, 0.5, 1.0].map(|time| trace.number(time, "out.value")), [0.0, 1.0, after]);
        assert_eq!(
            (trace.number(1.0, "out.rises"), trace.count([0.0, 1.0], "player.left_haptic")),
            (1.0, 1)
        );
    }
}

#[test]
fn a_zone_notices_what_it_watches_for() {
    // The crate falls in at once, and the player walks through from 1.25 s to 2.4 s.
    for (set, seen) in [
        ("zone.watch = 'Player'", [0.0, 1.0, 0.0]),
        ("zone.watch = 'Things'", [1.0; 3]),
        ("zone.watch = 'Things', zone.kind = 'fuse'", [0.0; 3]),
    ] {
        let test = Playtest::new().meter("out").spawn(
            "zone",
            format!(
                "prefab = 'zone', position = [0, 1, 4], set = {{ zone.targets = 'out', {set} }}"
            ),
        );
        let trace = test
            .spawn("crate", "prefab = 'crate', position = [0.8, 2.5, 4]")
            .at(0.0, "move = [0, 1]")
            .run(3.0, &["out.value"]);
        assert_eq!([1.2, 1.35, 2.5].map(|time| trace.number(time, "out.value")), seen, "{set}");
    }
}
