//! Tracked fingers, with no controllers.

use crate::playtest::*;

const HAND: V3 = V3::new(-0.2, 1.2, 0.4);
const OPEN: &str = "right_curl = [0, 0, 0, 0, 0]";
const FIST: &str = "right_curl = [1, 1, 1, 1, 1]";
const PINCH: &str = "right_curl = [0.55, 0.55, 0, 0, 0]";
const POINT: &str = "right_curl = [1, 0, 1, 1, 1]";
const JOINTS: &str = "player.right_joints";

/// From the middle of a pinching hand to where its tips meet.
fn to_pinch() -> V3 {
    let joints = Playtest::new()
        .hand(0.0, "right", HAND)
        .at(0.0, PINCH)
        .run(0.1, &[JOINTS])
        .list(0.1, JOINTS);
    joints[5].lerp(&joints[10], 0.5) - HAND
}

#[test]
fn a_fist_or_a_pinch_works_a_lever_and_a_pointing_hand_does_not() {
    for test in Playtest::at_each_rate() {
        let test = test.spawn("it", "prefab = 'lever', position = [0, 0.8, 0.4]");
        let place = test.place("it");
        for (curl, offset, wanted) in
            [(FIST, V3::zeros(), 30.0), (PINCH, to_pinch(), 30.0), (POINT, V3::zeros(), 0.0)]
        {
            let test = test.clone().at(0.0, OPEN).at(0.2, curl);
            let test = [(0.3, 0.0), (0.5, 15.0), (0.7, 30.0)]
                .into_iter()
                .fold(test, |test, (time, degrees)| {
                    test.hand(time, "right", place.turned(degrees) - offset)
                });
            let trace = test.at(0.9, OPEN).run(1.0, &["it.value", "it.held"]);
            assert_near(trace.number(0.85, "it.value"), wanted, 0.5);
            assert!(!trace.flag(1.0, "it.held"));
        }
    }
}

#[test]
fn a_knob_turns_with_the_wrist_and_between_finger_and_thumb() {
    let test = Playtest::new().spawn("it", "prefab = 'knob', position = [0, 1.2, 0.5]");
    let hand = test.place("it").handle - to_pinch();
    let test = test.hand(0.0, "right", hand).at(0.0, OPEN).at(0.2, PINCH);
    let rolled = (1..=10).fold(test.clone(), |test, step| {
        let by = 0.006 * step as f32;
        test.at(
            0.4 + 0.03 * step as f32,
            format!("right_curl = [{}, {}, 0, 0, 0]", 0.55 - 2.0 * by, 0.55 + by),
        )
    });
    let trace = rolled.run(0.8, &["it.value", "it.held", JOINTS]);
    let [before, after] = [0.38, 0.8].map(|time| trace.number(time, "it.value"));
    assert!(trace.flag(0.8, "it.held") && (after - before).abs() > 10.0, "{before} to {after}");

    let trace = test
        .at(0.4, "right_hand_rotation = [0, 0, 0]")
        .at(0.7, "right_hand_rotation = [0, 0, 40]")
        .run(0.8, &["it.value"]);
    assert_near(trace.number(0.8, "it.value") - trace.number(0.3, "it.value"), 40.0, 1.0);
}

#[test]
fn a_hand_that_flickers_keeps_its_hold_and_throws_nothing() {
    for test in Playtest::at_each_rate() {
        let test =
            test.spawn("it", format!("prefab = 'ball', position = {}", xyz(HAND))).at(0.0, FIST);
        // It is seen again 25 cm away, and opens at once.
        let test = test.hand(0.5, "right", HAND).at(0.45, "right_tracked = false").hand(
            0.6,
            "right",
            HAND + V3::x() * 0.25,
        );
        let test = test.at(0.5, OPEN).at(0.6, FIST).at(0.7, "right_tracked = true").at(0.73, OPEN);
        let trace = test.run(0.9, &["it.held", "it.velocity"]);
        assert_eq!(trace.lowest([0.1, 0.72], "it.held"), 1.0);
        assert!(!trace.flag(0.9, "it.held") && trace.vector(0.9, "it.velocity").xz().norm() < 0.1);
    }
}

#[test]
fn a_controller_is_put_down_and_taken_up_while_the_hand_holds() {
    let test = Playtest::new().spawn("it", format!("prefab = 'ball', position = {}", xyz(HAND)));
    let test = test
        .hand(0.0, "right", HAND)
        .at(0.0, "right_grip = 1")
        .at(0.3, FIST)
        .at(0.6, "right_grip = 1");
    let trace = test.at(0.9, OPEN).run(1.0, &["it.held"]);
    assert_eq!((trace.lowest([0.1, 0.89], "it.held"), trace.flag(1.0, "it.held")), (1.0, false));
}

#[test]
fn an_upturned_palm_aims_a_teleport_and_only_a_pinch_goes_there() {
    // From 1.2 m up, at 8 m/s.
    let landing = v(HAND.x, 0.0, HAND.z + 8.0 * (2.0 * HAND.y / GRAVITY).sqrt());
    for (roll, last, wanted) in [
        (90, PINCH, landing),
        (90, FIST, V3::zeros()),
        (-90, PINCH, V3::zeros()),
        (90, "right_tracked = false", V3::zeros()),
    ] {
        let test = Playtest::new()
            .hand(0.0, "right", HAND)
            .at(0.0, format!("{OPEN}, right_hand_rotation = [0, 0, {roll}]"));
        assert_close(
            test.at(0.5, last).run(0.8, &["player.position"]).vector(0.8, "player.position"),
            wanted,
            0.03,
        );
    }
}

#[test]
fn a_thumb_to_one_side_turns_that_way_once_though_it_flickers() {
    for (roll, degrees) in [(90, -30.0), (-90, 30.0), (0, 0.0)] {
        let test = Playtest::new().with("settings.vr.snap_angle = 30").hand(0.0, "right", HAND);
        let test = test
            .at(0.0, format!("right_curl = [0, 1, 1, 1, 1], right_hand_rotation = [0, 0, {roll}]"));
        let test = [0.4, 0.7].into_iter().fold(test, |it, time| {
            it.at(time, "right_tracked = false").at(time + 0.03, "right_tracked = true")
        });
        let forward = test.run(1.0, &["player.forward"]).vector(1.0, "player.forward");
        assert_near(forward.x.atan2(forward.z).to_degrees(), degrees, 0.1);
    }
}

#[test]
fn the_other_hand_teleports_only_while_the_main_one_is_full() {
    for (curl, goes) in [(FIST, true), (OPEN, false)] {
        let test =
            Playtest::new().spawn("it", format!("prefab = 'ball', position = {}", xyz(HAND)));
        let test = test.hand(0.0, "right", HAND).at(0.0, curl).hand(0.0, "left", v(0.2, 1.2, 0.4));
        let test = test.at(0.0, "left_curl = [0, 0, 0, 0, 0], left_hand_rotation = [0, 0, -90]");
        let trace = test
            .at(0.5, "left_curl = [0.55, 0.55, 0, 0, 0]")
            .run(0.8, &["player.position.z", "it.held"]);
        assert_eq!(
            (trace.number(0.8, "player.position.z") > 4.0, trace.flag(0.8, "it.held")),
            (goes, goes)
        );
    }
}

/// Moves the fingers evenly between two times.
fn bend(test: Playtest, [start, end]: [f32; 2], from: [f32; 5], to: [f32; 5]) -> Playtest {
    (0..=30).map(|step| step as f32 / 30.0).fold(test, |test, share| {
        let curls: [f32; 5] = std::array::from_fn(|it| from[it] + (to[it] - from[it]) * share);
        test.at(start + (end - start) * share, format!("right_curl = {curls:?}"))
    })
}

#[test]
fn an_upturned_hand_that_closes_into_a_fist_goes_nowhere() {
    for seconds in [0.15, 0.6, 2.0] {
        let test = Playtest::new()
            .hand(0.0, "right", HAND)
            .at(0.0, format!("{OPEN}, right_hand_rotation = [0, 0, 90]"));
        let trace =
            bend(test, [0.5, 0.5 + seconds], [0.0; 5], [1.0; 5]).run(2.6, &["player.position"]);
        assert_close(trace.vector(2.6, "player.position"), V3::zeros(), 0.01);
    }
}

#[test]
fn closing_on_a_knob_and_letting_go_of_it_do_not_turn_it() {
    for closed in [[0.55, 0.55, 0.0, 0.0, 0.0], [1.0; 5]] {
        let test = Playtest::new()
            .spawn("it", "prefab = 'knob', position = [0, 1.2, 0.5], set = { lever.start = 90 }");
        let hand = test.place("it").handle - to_pinch();
        let test = bend(test.hand(0.0, "right", hand), [0.0, 0.4], [0.0; 5], closed);
        let trace = bend(test, [0.6, 1.0], closed, [0.0; 5]).run(1.1, &["it.value", "it.held"]);
        assert!(trace.flag(0.5, "it.held"));
        assert_near(trace.number(1.1, "it.value"), trace.number(0.0, "it.value"), 1.0);
    }
}

#[test]
fn a_thumb_reverses_a_ratchet_each_time_that_it_is_raised_but_not_when_it_twitches() {
    let test = Playtest::new().spawn("it", "prefab = 'ratchet', position = [0, 1.2, 0.5]");
    let handle = test.place("it").handle;
    let raise = |test: Playtest, (time, seconds): (f32, f32)| {
        test.at(time, "right_curl = [0, 1, 1, 1, 1]").at(time + seconds, FIST)
    };
    let test = [(0.3, 0.3), (0.8, 0.05), (1.1, 0.3)]
        .into_iter()
        .fold(test.hand(0.0, "right", handle).at(0.0, FIST), raise);
    let trace = test.run(1.6, &["it.clockwise"]);
    let reversed = [0.7, 1.0, 1.6]
        .map(|time| trace.flag(time, "it.clockwise") != trace.flag(0.2, "it.clockwise"));
    assert_eq!(reversed, [true, true, false]);
}

#[test]
fn a_small_thing_stays_between_the_fingers_that_pinch_it() {
    let keys = format!(
        "sphere = 0.008, body = 'dynamic', mass = 0.02, scripts = ['carryable'], position = {}",
        xyz(HAND + to_pinch())
    );
    let trace = Playtest::new()
        .spawn("it", keys)
        .hand(0.0, "right", HAND)
        .at(0.0, PINCH)
        .run(0.5, &[JOINTS, "it.position"]);
    for tip in [5, 10] {
        assert_close(trace.list(0.5, JOINTS)[tip], trace.vector(0.5, "it.position"), 0.015);
    }
}
