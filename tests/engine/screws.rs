//! Screws, nuts and bolted panels.

use crate::{devices::Device, playtest::*};

/// The place of every hole here. Its axis is +Z.
pub const HOLE: V3 = V3::new(0.0, 1.4, 0.8);

pub fn with(prefab: &str, set: &str) -> (Playtest, Place) {
    let test = Playtest::new()
        .spawn("it", format!("prefab = '{prefab}', position = {}, set = {{ {set} }}", xyz(HOLE)));
    let place = test.place("it");
    (test, place)
}

/// Twists the right wrist clockwise, as the player sees it, between two times and two angles.
pub fn twist(test: Playtest, times: [f32; 2], angles: [f32; 2]) -> Playtest {
    (0..2).fold(test, |test, end| {
        test.at(times[end], format!("right_hand_rotation = [0, 0, {}]", angles[end]))
    })
}

#[test]
fn it_travels_one_pitch_a_turn_in_the_sense_of_its_thread() {
    for (left_handed, degrees) in [(false, 900.0), (true, -900.0)] {
        let (test, place) =
            with("screw", &format!("screw.pitch = 0.003, screw.left_handed = {left_handed}"));
        let test = test.take(0.5, "right", place.handle).circle(
            "right",
            &place,
            [0.5, 2.5],
            [0.0, degrees],
        );
        let trace = test.run(3.0, &["it.value", "it.depth", "it.handle"]);
        assert_near(trace.number(3.0, "it.value"), degrees, 0.01);
        assert_near(trace.number(3.0, "it.depth"), 2.5 * 0.003, 1e-6);
        assert_close(
            trace.vector(3.0, "it.handle"),
            place.turned(degrees) + V3::z() * 2.5 * 0.003,
            1e-5,
        );
    }
}

#[test]
fn a_twist_of_the_wrist_turns_each_iso_size_by_its_coarse_pitch() {
    for (size, millimetres) in
        [("M6", 1.0), ("M8", 1.25), ("M10", 1.5), ("M12", 1.75), ("M16", 2.0), ("M20", 2.5)]
    {
        let (test, place) = with("bolt_m8", &format!("screw.size = '{size}'"));
        let test = twist(test.take(0.5, "right", place.handle), [0.5, 1.5], [0.0, 360.0]);
        assert_near(
            test.run(2.0, &["it.depth"]).number(2.0, "it.depth"),
            millimetres / 1000.0,
            1e-7,
        );
    }
}

#[test]
fn a_hundred_turns_in_and_out_lose_under_a_hundredth_of_a_millimetre() {
    let (test, place) = with("screw", "screw.turns = 110, screw.start = 1");
    let test = test
        .take(0.5, "right", place.handle)
        .circle("right", &place, [0.5, 25.5], [0.0, 36_000.0])
        .circle("right", &place, [26.0, 45.0], [36_000.0, 0.0]);
    let trace = test.run(45.5, &["it.depth"]);
    assert_near(trace.number(25.8, "it.depth"), 101.0 * 0.004, 1e-5);
    assert_near(trace.number(45.5, "it.depth"), 0.004, 1e-5);
}

#[test]
fn it_seats_and_tightens_with_rising_feedback_and_signals_each() {
    let test = Playtest::new().meter("seated").meter("tight").meter("tightness");
    let set = "screw.start = 4.5, screw.seated_targets = 'seated', screw.tight_targets = 'tight', screw.tightness_targets = 'tightness'";
    let test =
        test.spawn("it", format!("prefab = 'screw', position = {}, set = {{ {set} }}", xyz(HOLE)));
    let test =
        twist(test.clone().take(0.5, "right", test.place("it").handle), [0.5, 3.5], [0.0, 300.0]);
    let trace = test.run(
        4.0,
        &[
            "it.depth",
            "seated.value",
            "tight.value",
            "tightness.value",
            "player.right_haptic",
            "it/Sound of creak.playing",
        ],
    );
    assert_eq!(
        [2.2, 2.4, 4.0]
            .map(|time| (trace.number(time, "seated.value"), trace.number(time, "tight.value"))),
        [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0)]
    );
    assert_near(trace.number(2.75, "tightness.value"), 0.5, 0.03);
    assert_near(trace.highest([0.0, 4.0], "it.depth"), 5.0 * 0.004, 1e-7);
    let pulses: Vec<_> = trace
        .numbers([2.35, 4.0], "player.right_haptic")
        .into_iter()
        .filter(|&pulse| pulse > 0.0)
        .collect();
    assert!(
        pulses.len() >= 9 && pulses.is_sorted() && trace.flag(3.0, "it/Sound of creak.playing"),
        "{pulses:?}"
    );
}

#[test]
fn a_tight_bolt_does_not_yield_to_bare_fingers() {
    let (test, place) = with("bolt", "screw.start_tightness = 1");
    let trace = twist(test.take(0.5, "right", place.handle), [0.5, 1.5], [0.0, -720.0])
        .run(2.0, &["it.tightness", "it.held"]);
    assert!(trace.flag(2.0, "it.held") && trace.lowest([0.0, 2.0], "it.tightness") == 1.0);
}

#[test]
fn a_captive_handwheel_raises_its_stem_and_stays_in() {
    let (test, place) = with("handwheel", "");
    let test = test.take(0.5, "right", place.turned(120.0)).circle(
        "right",
        &place,
        [0.5, 3.5],
        [120.0, -1800.0],
    );
    let trace = test.run(4.0, &["it.free", "it.pivot"]);
    assert!(!trace.flag(4.0, "it.free"));
    assert_close(trace.vector(4.0, "it.pivot"), place.pivot - V3::z() * 4.0 * 0.02, 1e-5);
}

/// Unscrews `it`, draws it back, and offers it at `offered`, askew by `tilt` degrees, before twisting it in.
fn move_to(prefab: &str, other: &str, offered: V3, tilt: f32) -> Trace {
    let test = Playtest::new().meter("free").spawn(
        "other",
        format!(
            "prefab = 'threaded_hole', position = {}, set = {{ {other} }}",
            xyz(HOLE + V3::x() * 0.4)
        ),
    );
    let test = test.spawn("it", format!("prefab = '{prefab}', position = {}, set = {{ screw.start = 1, screw.free_targets = 'free' }}", xyz(HOLE)));
    let back = V3::z() * -0.2;
    let test = twist(test.take(0.5, "right", HOLE), [0.5, 1.5], [0.0, -450.0])
        .hand(1.5, "right", HOLE)
        .hand(2.0, "right", HOLE + back)
        .hand(2.5, "right", offered + back);
    let test = test
        .at(2.0, format!("right_hand_rotation = [{tilt}, 0, -450]"))
        .hand(3.0, "right", offered)
        .at(3.2, format!("right_hand_rotation = [{tilt}, 0, -450]"));
    test.at(4.0, format!("right_hand_rotation = [{tilt}, 0, 270]")).run(
        4.5,
        &["it.free", "it.held", "it.pivot", "it.value", "other.free", "other.depth", "free.value"],
    )
}

#[test]
fn unscrewed_it_comes_free_in_the_hand_and_threads_into_its_own_hole_again() {
    for prefab in ["screw", "bolt", "nut"] {
        let trace = move_to(prefab, "", HOLE, 0.0);
        assert!(trace.flag(2.2, "it.free") && trace.flag(2.2, "it.held"));
        assert_close(trace.vector(2.4, "it.pivot"), HOLE - V3::z() * 0.2, 0.005);
        assert_eq!([0.3, 2.2, 4.5].map(|time| trace.number(time, "free.value")), [0.0, 1.0, 0.0]);
        assert_near(trace.number(4.5, "it.value"), 720.0, 0.1);
    }
}

#[test]
fn it_goes_into_another_hole_only_if_that_matches_and_it_is_offered_straight_and_near() {
    let other = HOLE + V3::x() * 0.4;
    assert_near(
        move_to("bolt", "", other + V3::y() * 0.015, 15.0).number(4.5, "other.depth"),
        2.0 * 0.0025,
        1e-5,
    );
    assert!(move_to("bolt", "screw.size = 'M16'", other, 0.0).flag(4.5, "other.free"));
    assert!(move_to("bolt", "screw.left_handed = true", other, 0.0).flag(4.5, "other.free"));
    assert!(move_to("bolt", "", other, 40.0).flag(4.5, "other.free"));
    assert!(move_to("bolt", "", other + V3::y() * 0.04, 0.0).flag(4.5, "other.free"));
}

#[test]
fn let_go_when_free_it_falls_to_the_floor() {
    let (test, place) = with("bolt", "");
    let trace = twist(test.take(0.5, "right", place.handle), [0.5, 1.0], [0.0, -60.0])
        .at(1.2, "right_grip = 0")
        .run(3.0, &["it.pivot.y"]);
    assert_near(trace.number(3.0, "it.pivot.y"), 0.015, 0.02);
}

#[test]
fn a_mouse_or_a_pad_makes_ten_turns_in_a_few_seconds_on_every_kind() {
    for (device, prefab) in Device::BOTH.into_iter().flat_map(|device| {
        ["screw", "bolt", "bolt_m8", "nut", "handwheel"].map(|prefab| (device, prefab))
    }) {
        let (test, place) = with(prefab, "screw.turns = 10, screw.start = 0, screw.pitch = 0.002");
        assert!(
            device
                .work(test, place.handle, [1.0, 0.0])
                .run(4.0, &["it.seated"])
                .flag(4.0, "it.seated"),
            "{prefab} by {device:?}"
        );
    }
}

#[test]
fn a_mouse_or_a_pad_takes_a_bolt_out_and_puts_it_in_the_hole_that_it_aims_at() {
    for device in Device::BOTH {
        let other = HOLE + v(0.5, 0.1, 0.2);
        let (test, place) = with("bolt", "screw.start = 1");
        let test = test.spawn(
            "other",
            format!("prefab = 'threaded_hole', position = {}, rotation = [0, 60, 0]", xyz(other)),
        );
        let test = device
            .work(test, place.handle, [-1.0, 0.0])
            .at(1.2, device.push([0.0, 0.0]))
            .look(2.0, place.handle, other)
            .at(3.0, device.push([1.0, 0.0]));
        let trace = test.run(5.0, &["it.free", "other.free", "other.seated"]);
        assert!(
            trace.flag(1.9, "it.free")
                && !trace.flag(2.9, "other.free")
                && trace.flag(5.0, "other.seated"),
            "{device:?}"
        );
    }
}

#[test]
fn a_panel_falls_when_its_last_bolt_is_out_and_can_be_put_back_and_fastened() {
    let mut test = Playtest::new().spawn(
        "it",
        format!("prefab = 'bolted_panel', position = {}, set = {{ screw.start = 0.1 }}", xyz(HOLE)),
    );
    let holes = [[0.21, 0.15], [-0.21, 0.15], [0.21, -0.15], [-0.21, -0.15]]
        .map(|[x, y]| HOLE + v(x, y, -0.008));
    for (index, hole) in holes.into_iter().enumerate() {
        let start = 0.5 + index as f32;
        test = twist(test.take(start, "right", hole), [start, start + 0.3], [0.0, -90.0])
            .hand(start + 0.3, "right", hole)
            .hand(start + 0.6, "right", hole - V3::z() * 0.4);
        test = if index < 3 {
            test.at(start + 0.7, "right_grip = 0").hand(start + 0.7, "right", hole - V3::z() * 0.4)
        } else {
            test
        };
    }
    let fallen = test.run(6.0, &["it/Cover.position"]).vector(6.0, "it/Cover.position");
    let test = test.take(6.0, "left", fallen);
    let test = test
        .hand(6.5, "left", HOLE - V3::z() * 0.2)
        .hand(7.0, "left", HOLE - V3::z() * 0.1)
        .at(7.3, "left_grip = 0");
    let test = test
        .hand(7.5, "right", holes[3] - V3::z() * 0.4)
        .hand(8.0, "right", holes[3])
        .hand(8.2, "left", HOLE)
        .at(8.5, "left_grip = 1");
    let trace = test.run(9.0, &["it.free", "it/Cover.position", "it/Bolt 4.free", "it.held"]);
    assert_close(trace.vector(3.5, "it/Cover.position"), HOLE, 1e-4);
    assert!(!trace.flag(3.5, "it.free") && trace.flag(4.0, "it.free") && fallen.y < 0.3);
    assert_close(trace.vector(9.0, "it/Cover.position"), HOLE, 1e-4);
    assert!(
        !trace.flag(9.0, "it.free")
            && !trace.flag(9.0, "it/Bolt 4.free")
            && !trace.flag(9.0, "it.held")
    );
}

#[test]
fn a_thread_that_makes_no_sense_gets_one_warning_with_the_node_and_the_remedy() {
    let test = Playtest::new()
        .spawn("Clamp", "prefab = 'screw', position = [0, 1, 1], set = { screw.pitch = 0 }");
    test.run_with_warnings(0.5, &[]).assert_one_warning(&[
        "Screw 'Clamp'",
        "pitch is 0",
        "such as 0.002",
    ]);
}
