//! Flight, against values worked out from its two time constants.

use crate::playtest::*;

const BEHIND_HEAD: V3 = V3::new(0.0, 1.7, -0.1);
const MARK: V3 = V3::new(-0.2, 1.3, 0.3);

/// A player high up, who has the handle in a hand at [`MARK`] by 0.5 s.
fn hovering(side: &str) -> Playtest {
    let test = Playtest::default().spawn("player", "prefab = 'player', position = [0, 50, 0]");
    test.hand(0.0, side, BEHIND_HEAD)
        .at(0.0, format!("{side}_grip = 1"))
        .hand(0.1, side, BEHIND_HEAD)
        .hand(0.5, side, MARK)
}

/// Pulls the trigger at 0.9 s, and has the hand `offset` from the mark from 1 s on.
fn steering(offset: V3) -> Playtest {
    hovering("right").at(0.9, "right_trigger = 1").hand(1.0, "right", MARK).hand(
        1.0,
        "right",
        MARK + offset,
    )
}

#[test]
fn either_hand_hovers_for_a_minute_through_hitches_and_pauses() {
    for side in ["left", "right"] {
        let test = hovering(side)
            .at(5.0, "hitch = 0.25")
            .at(10.0, "focused = false")
            .at(20.0, "focused = true")
            .at(30.0, "hitch = 2");
        let trace = test.run(60.0, &["player.position", "player.flying"]);
        assert_close(trace.vector(60.0, "player.position"), V3::y() * 50.0, 0.001);
        assert_eq!(trace.lowest([0.0, 60.0], "player.flying"), 1.0);
    }
}

#[test]
fn the_velocity_follows_the_offset_times_the_gain_up_to_the_top_speed() {
    for (offset, target) in [(v(0.1, 0.05, 0.2), v(3.0, 1.5, 6.0)), (V3::z() * 2.0, V3::z() * 30.0)]
    {
        let trace = steering(offset).rate(120).run(
            2.0,
            &[
                "player.velocity",
                "player/Flight mark.position",
                "player/Flight line.visible",
                "player.origin",
            ],
        );
        assert_close(trace.vector(1.05, "player.velocity"), target * (1.0 - (-1f32).exp()), 0.01);
        assert_close(trace.vector(2.0, "player.velocity"), target, 0.01);
        assert_close(
            trace.vector(2.0, "player/Flight mark.position") - trace.vector(2.0, "player.origin"),
            MARK,
            0.001,
        );
        assert!(
            trace.flag(2.0, "player/Flight line.visible")
                && !trace.flag(0.8, "player/Flight line.visible")
        );
    }
}

#[test]
fn letting_go_of_the_trigger_glides_eleven_metres_from_ten_a_second_at_every_rate() {
    for rate in RATES {
        let trace = steering(V3::z() / 3.0)
            .rate(rate)
            .at(2.0, "right_trigger = 0")
            .run(12.0, &["player.position.z"]);
        assert_near(
            trace.number(12.0, "player.position.z") - trace.number(2.0, "player.position.z"),
            11.0,
            0.22,
        );
    }
}

#[test]
fn pulling_the_trigger_again_with_a_still_hand_stops() {
    let trace = steering(V3::z() / 3.0)
        .at(2.0, "right_trigger = 0")
        .at(2.05, "right_trigger = 1")
        .run(2.5, &["player.velocity.length"]);
    assert!(trace.number(2.3, "player.velocity.length") < 0.1);
}

#[test]
fn looking_round_keeps_the_course_and_a_snap_turn_swings_it_smoothly() {
    let test = steering(V3::z() / 3.0)
        .at(1.5, "head_rotation = [0, 0, 0]")
        .at(2.0, "head_rotation = [40, 150, 0]")
        .at(2.5, "turn = 1");
    let trace = test.rate(120).run(3.5, &["player.velocity", "player.up", "player.forward"]);
    let (before, after) = (V3::z() * 10.0, v(-5.0, 0.0, 75f32.sqrt()));
    assert_close(trace.vector(2.5, "player.velocity"), before, 0.01);
    assert_close(
        trace.vector(2.55, "player.velocity"),
        after + (before - after) * (-1f32).exp(),
        0.02,
    );
    assert_close(trace.vector(3.5, "player.velocity"), after, 0.01);
    assert_eq!(
        (trace.vector(2.4, "player.forward"), trace.vector(2.4, "player.up")),
        (V3::z(), V3::y())
    );
}

#[test]
fn on_losing_focus_or_tracking_the_player_hovers() {
    for (lost, found) in
        [("focused = false", "focused = true"), ("right_tracked = false", "right_tracked = true")]
    {
        let trace = steering(V3::z() / 3.0)
            .at(2.0, lost)
            .at(3.0, found)
            .run(4.0, &["player.velocity.length", "player.flying"]);
        assert!(
            trace.highest([2.4, 4.0], "player.velocity.length") < 0.01
                && trace.flag(4.0, "player.flying")
        );
    }
}

#[test]
fn dropping_the_handle_gives_the_walker_the_velocity_and_stows_the_handle() {
    let trace = steering(V3::z() / 3.0).at(2.0, "right_grip = 0").run(
        7.0,
        &["player.velocity", "player.grounded", "player.head", "player/Flight handle.position"],
    );
    assert_close(trace.vector(3.0, "player.velocity"), v(0.0, -GRAVITY, 10.0), 0.02);
    assert!(trace.flag(7.0, "player.grounded"));
    assert_close(
        trace.vector(7.0, "player/Flight handle.position") - trace.vector(7.0, "player.head"),
        V3::z() * -0.1,
        1e-3,
    );
}

#[test]
fn the_stick_moves_a_hovering_player_and_the_other_hand_works_a_lever() {
    let test = hovering("right").spawn("it", "prefab = 'lever', position = [0.3, 51, 0.6]");
    let mut place = test.place("it");
    (place.pivot.y, place.handle.y) = (place.pivot.y - 50.0, place.handle.y - 50.0);
    let test = test
        .take(1.0, "left", place.handle)
        .circle("left", &place, [1.0, 1.5], [0.0, 30.0])
        .at(1.8, "left_grip = 0")
        .at(2.0, "move = [1, 0]");
    let trace = test.run(3.0, &["it.value", "player.velocity"]);
    assert_near(trace.number(3.0, "it.value"), 30.0, 0.05);
    assert_close(trace.vector(3.0, "player.velocity"), V3::x() * -6.0, 0.01);
}

#[test]
fn keys_and_a_pad_fly_with_the_same_smoothing_and_a_boost() {
    let keys = [
        "keys = { f = true }",
        "keys = { e = true, f = false }",
        "keys = { e = false, w = true, left_shift = true }",
        "keys = { w = false, q = true, left_shift = false }",
        "keys = { q = false, f = true }",
    ];
    let pad = [
        "pad = { north = true }",
        "pad = { right_bumper = true, north = false }",
        "pad = { right_bumper = false, left_stick = [0, 1], left_thumb = true }",
        "pad = { left_stick = [0, 0], left_bumper = true, left_thumb = false }",
        "pad = { left_bumper = false, north = true }",
    ];
    for inputs in [keys, pad] {
        let test = [0.5, 1.0, 2.0, 3.0, 3.5]
            .into_iter()
            .zip(inputs)
            .fold(Playtest::new().rate(120), |test, (time, input)| test.at(time, input));
        let trace = test.run(5.0, &["player.velocity", "player.flying", "player.grounded"]);
        for (time, velocity) in [
            (1.05, V3::y() * 6.0 * (1.0 - (-1f32).exp())),
            (3.0, V3::z() * 30.0),
            (3.5, V3::y() * -6.0),
        ] {
            assert_close(trace.vector(time, "player.velocity"), velocity, 0.01);
        }
        assert!(trace.flag(3.4, "player.flying") && trace.flag(5.0, "player.grounded"));
    }
}

#[test]
fn a_thin_wall_is_not_passed_at_top_speed() {
    for (rate, z) in RATES.into_iter().zip([20.0, 20.1, 20.2, 20.3, 20.4]) {
        let test = steering(V3::z() * 2.0)
            .rate(rate)
            .spawn("wall", format!("box = [50, 50, 0.1], position = [0, 50, {z}]"));
        let test = if rate == 90 { test.at(1.6, "hitch = 0.25") } else { test };
        assert_near(
            test.run(3.0, &["player.position.z"]).highest([0.0, 3.0], "player.position.z"),
            z - 0.05 - 0.25,
            0.02,
        );
    }
}

#[test]
fn a_signal_or_a_zone_allows_and_forbids_flight() {
    let test = Playtest::default()
        .spawn("player", "prefab = 'player', set = { flyer.allowed = false }")
        .at(0.2, "keys = { f = true }")
        .at(0.3, "keys = { f = false }");
    let test = test
        .change(0.5, "player", "signal = 1, input = 'allow_flight'")
        .at(1.0, "keys = { f = true, w = true }");
    let test = test.spawn(
        "zone",
        "prefab = 'zone', position = [0, 1, 7], set = { zone.targets = 'player.forbid_flight' }",
    );
    let trace = test.run(3.0, &["player.flying"]);
    assert_eq!([0.9, 1.5, 3.0].map(|time| trace.flag(time, "player.flying")), [false, true, false]);
}

#[test]
fn the_walker_and_the_flyer_each_work_with_the_other_absent() {
    let walking = Playtest::new()
        .change(0.0, "player/Flyer", "delete = true")
        .at(0.0, "keys = { f = true, w = true }");
    assert_close(
        walking.run(1.0, &["player.velocity"]).vector(1.0, "player.velocity"),
        V3::z() * 2.2,
        0.01,
    );
    let trace = steering(V3::z() / 3.0)
        .change(0.0, "player/Walker", "delete = true")
        .at(2.0, "right_grip = 0")
        .run(7.0, &["player.velocity", "player.position.y"]);
    assert_close(trace.vector(2.0, "player.velocity"), V3::z() * 10.0, 0.01);
    assert_near(trace.number(7.0, "player.position.y"), 0.0, 0.02);
}

#[test]
fn it_does_not_drive_a_crate_into_a_wall() {
    for test in Playtest::at_each_rate() {
        let test = test.block("wall", [4.0, 3.0, 0.2], [0.0, 1.5, 2.1]);
        let test = test.spawn(
            "it",
            "box = [0.6, 0.6, 0.6], body = 'dynamic', mass = 6, position = [0, 0.3, 1.7]",
        );
        let test = test
            .at(0.1, "keys = { f = true }")
            .at(0.2, "keys = { f = false, w = true, left_shift = true }");
        let trace = test.run(2.0, &["it.position.z", "player.flying", "player.position.z"]);
        assert!(trace.flag(2.0, "player.flying") && trace.number(2.0, "player.position.z") > 1.0);
        assert_near(trace.highest([0.0, 2.0], "it.position.z"), 1.7, 0.01);
    }
}

#[test]
fn it_does_not_drive_a_ball_into_the_floor() {
    for test in Playtest::at_each_rate() {
        let test = test
            .change(0.0, "player", "position = [0, 2, 0]")
            .spawn("it", "prefab = 'ball', position = [0, 0.06, 0]");
        let test = test
            .at(0.0, "keys = { f = true }")
            .at(0.1, "keys = { f = false, q = true, left_shift = true }");
        let trace = test.run(2.0, &["it.position.y", "player.position.y"]);
        assert!(trace.number(2.0, "player.position.y") < 0.2);
        assert_near(trace.lowest([0.0, 2.0], "it.position.y"), 0.06, 0.01);
    }
}
