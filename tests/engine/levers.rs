//! Levers, wheels, knobs and sliders under tracked hands.

use crate::playtest::*;

fn with(prefab: &str, set: &str) -> (Playtest, Place) {
    let test = Playtest::new()
        .spawn("it", format!("prefab = '{prefab}', position = [0, 1, 0.6], set = {{ {set} }}"));
    let place = test.place("it");
    (test, place)
}

#[test]
fn a_lever_follows_the_hand_at_every_rate_and_through_a_hitch() {
    for rate in RATES {
        let (test, place) = with("lever", "lever.start = 10");
        let test = test
            .rate(rate)
            .take(0.5, "right", place.handle)
            .circle("right", &place, [0.5, 1.5], [0.0, -40.0])
            .at(0.8, "hitch = 0.25");
        let trace = test.run(2.0, &["it.value", "it.normalized", "it.handle"]);
        assert_near(trace.number(2.0, "it.value"), -30.0, 0.01);
        assert_near(trace.number(2.0, "it.normalized"), 15.0 / 90.0, 0.001);
        assert_close(trace.vector(2.0, "it.handle"), place.turned(-40.0), 1e-4);
    }
}

#[test]
fn grabbing_off_centre_does_not_move_the_lever() {
    let (test, place) = with("lever", "");
    let trace = test
        .take(0.5, "left", place.handle + v(0.03, 0.04, 0.06))
        .run(1.0, &["it.value", "it.held"]);
    assert!(trace.flag(1.0, "it.held"));
    assert_eq!(
        (trace.lowest([0.0, 1.0], "it.value"), trace.highest([0.0, 1.0], "it.value")),
        (0.0, 0.0)
    );
}

#[test]
fn a_hand_takes_only_what_it_touches_as_it_closes_by_grip_or_by_trigger() {
    let (test, place) = with("lever", "");
    let held = |test: Playtest| test.run(1.5, &["it.held"]).flag(1.5, "it.held");
    assert!(!held(test.clone().take(0.5, "right", place.handle + v(0.15, 0.0, 0.0))));
    assert!(!held(test.clone().take(0.2, "right", v(0.0, 0.5, 0.0)).hand(
        1.0,
        "right",
        place.handle
    )));
    assert!(held(test.clone().hand(0.0, "right", place.handle).at(0.5, "right_trigger = 0.7")));
    assert!(held(test.clone().take(0.5, "right", place.handle).at(1.0, "right_grip = 0.45")));
    assert!(!held(test.take(0.5, "right", place.handle).at(1.0, "right_grip = 0.35")));
}

#[test]
fn a_range_of_several_turns_adds_up() {
    let (test, place) = with("lever", "lever.min = -1000, lever.max = 1000");
    let trace = test
        .take(0.5, "right", place.handle)
        .circle("right", &place, [0.5, 2.5], [0.0, 900.0])
        .run(3.0, &["it.value"]);
    assert_near(trace.number(3.0, "it.value"), 900.0, 0.01);
}

#[test]
fn a_hand_that_goes_on_round_never_flips_it_and_soon_brings_it_back() {
    let (test, place) = with("lever", "");
    let test = test
        .take(0.5, "right", place.handle)
        .circle("right", &place, [0.5, 2.5], [0.0, 400.0])
        .circle("right", &place, [3.0, 3.5], [400.0, 380.0]);
    let trace = test.run(4.0, &["it.value", "player.right_haptic", "it/Sound of knock.playing"]);
    assert_eq!(trace.lowest([0.8, 3.0], "it.value"), 45.0);
    assert_near(trace.number(4.0, "it.value"), 45.0 + 5.0 - 20.0, 0.01);
    assert_eq!(trace.count([0.0, 4.0], "player.right_haptic"), 1);
    assert!(
        !trace.flag(0.6, "it/Sound of knock.playing")
            && trace.flag(0.8, "it/Sound of knock.playing")
    );
}

#[test]
fn a_hand_that_passes_through_the_axis_spins_nothing() {
    let (test, place) = with("steering_wheel", "");
    let trace = test
        .take(0.5, "right", place.handle)
        .hand(1.5, "right", place.turned(180.0))
        .run(2.0, &["it.value"]);
    assert_near(
        trace.highest([0.0, 2.0], "it.value") - trace.lowest([0.0, 2.0], "it.value"),
        0.0,
        0.1,
    );
}

#[test]
fn two_hands_on_a_wheel_turn_it_as_one_and_come_and_go_without_moving_it() {
    let (test, place) = with("steering_wheel", "");
    let test = test.take(0.5, "left", place.turned(-100.0)).take(1.0, "right", place.turned(70.0));
    let test = test
        .circle("left", &place, [1.2, 2.0], [-100.0, -70.0])
        .circle("right", &place, [1.2, 2.0], [70.0, 100.0])
        .at(2.5, "left_grip = 0");
    let trace = test.run(3.0, &["it.value"]);
    assert!(
        trace.largest_jump([0.0, 1.2], "it.value") < 0.1
            && trace.largest_jump([2.1, 3.0], "it.value") < 0.1
    );
    assert_near(trace.number(3.0, "it.value"), 30.0, 0.05);
}

#[test]
fn a_wheel_turns_hand_over_hand_and_has_no_overtravel() {
    let (mut test, place) = with("valve_wheel", "lever.max = 500, lever.coast = 0");
    for (stroke, side) in ["left", "right", "left", "right"].into_iter().enumerate() {
        let start = 0.5 + stroke as f32;
        test = test.take(start, side, place.turned(-70.0)).circle(
            side,
            &place,
            [start, start + 0.6],
            [-70.0, 70.0],
        );
        test = if stroke < 3 {
            test.at(start + 1.0, format!("{side}_grip = 0")).hand(
                start + 1.0,
                side,
                place.turned(70.0),
            )
        } else {
            test
        };
    }
    let trace = test.circle("right", &place, [4.5, 5.0], [70.0, 40.0]).run(5.5, &["it.value"]);
    assert_near(trace.number(3.45, "it.value"), 3.0 * 140.0, 0.5);
    assert_near(trace.number(5.5, "it.value"), 500.0 - 30.0, 0.5);
}

#[test]
fn a_knob_turns_by_the_wrist_and_by_circling() {
    let (test, mut place) = with("knob", "");
    let twisted = test
        .clone()
        .take(0.5, "right", place.handle)
        .at(0.5, "right_hand_rotation = [0, 0, 0]")
        .at(1.5, "right_hand_rotation = [0, 0, 80]");
    assert_near(twisted.run(2.0, &["it.value"]).number(2.0, "it.value"), 80.0, 0.01);
    place.handle.y += 0.04;
    let circled =
        test.take(0.5, "right", place.handle).circle("right", &place, [0.5, 1.5], [0.0, -100.0]);
    assert_near(circled.run(2.0, &["it.value"]).number(2.0, "it.value"), -100.0, 0.01);
}

#[test]
fn a_throttle_clicks_at_each_notch_and_drops_into_the_nearest() {
    let (test, place) = with("throttle", "");
    let test = test
        .take(0.5, "right", place.handle)
        .circle("right", &place, [0.5, 1.5], [0.0, 47.0])
        .at(1.7, "right_grip = 0");
    let trace = test.run(2.5, &["it.value", "player.right_haptic", "it/Sound of click.playing"]);
    assert_eq!(trace.count([0.0, 1.7], "player.right_haptic"), 2);
    assert_near(trace.number(1.6, "it.value"), 17.0, 0.01);
    assert_eq!(trace.number(2.5, "it.value"), 10.0);
    assert!(trace.flag(1.6, "it/Sound of click.playing"));
}

#[test]
fn a_switch_snaps_over_only_once_it_is_past_the_middle() {
    for (push, end) in [(20.0, -25.0), (30.0, 25.0)] {
        let (test, place) = with("switch", "");
        let test = test
            .take(0.5, "right", place.handle)
            .circle("right", &place, [0.5, 1.0], [0.0, push])
            .at(1.2, "right_grip = 0");
        assert_eq!(test.run(1.5, &["it.value"]).number(1.5, "it.value"), end);
    }
}

#[test]
fn a_heavy_wheel_trails_the_hand_and_coasts_on() {
    let (test, place) = with("valve_wheel", "lever.weight = 0.1, lever.coast = 0.5");
    let test = test
        .take(0.5, "right", place.handle)
        .circle("right", &place, [0.5, 2.5], [0.0, 400.0])
        .at(2.0, "right_grip = 0");
    let trace = test.run(6.0, &["it.value"]);
    // At 200° a second.
    assert_near(trace.number(2.0, "it.value"), 300.0 - 200.0 * 0.1, 2.5);
    assert_near(trace.number(6.0, "it.value") - trace.number(2.0, "it.value"), 200.0 * 0.5, 1.5);
}

#[test]
fn sliders_move_by_the_hand_along_their_axis_in_world_metres() {
    for (prefab, scale) in [("slider", 1.0), ("drawer", 1.0), ("slider", 2.0)] {
        let test = Playtest::new().spawn("it", format!("prefab = '{prefab}', position = [0, 1, 0.9], rotation = [0, 30, 0], scale = [{scale}, {scale}, {scale}]"));
        let place = test.place("it");
        let test = test.take(0.5, "right", place.handle).hand(
            1.0,
            "right",
            place.handle + place.axis * 0.2 + v(0.0, 0.3, 0.0),
        );
        let trace = test.run(1.5, &["it.value", "it.handle"]);
        assert_near(trace.number(1.5, "it.value"), 0.2, 1e-4);
        assert_close(trace.vector(1.5, "it.handle"), place.handle + place.axis * 0.2, 1e-4);
    }
}

#[test]
fn a_joystick_leans_two_ways_at_once_and_springs_upright() {
    let (test, place) = with("joystick", "");
    let lean = v(-(20f32.to_radians().tan()), 0.0, -(10f32.to_radians().tan()))
        * (place.handle - place.pivot).norm();
    let trace = test
        .take(0.5, "right", place.handle)
        .hand(1.0, "right", place.handle + lean)
        .at(1.5, "right_grip = 0")
        .run(2.5, &["it.lean"]);
    assert_close(trace.vector(1.4, "it.lean"), v(20.0, -10.0, 0.0), 0.01);
    assert_eq!(trace.vector(2.5, "it.lean"), V3::zeros());
}

#[test]
fn it_behaves_the_same_on_any_axis_under_a_turned_tilted_scaled_or_mirrored_parent() {
    for scale in ["[1, 1, 1]", "[2, 2, 2]", "[2, 0.7, 1.5]", "[-1, 1, 1]"] {
        let test = Playtest::new()
            .spawn("mount", format!("position = [1, 1.5, 1], rotation = [25, 180, -40], scale = {scale}"))
            .spawn("it", "prefab = 'lever', parent = 'mount', position = [0.1, 0, 0], rotation = [0, 20, 0], set = { lever.axis = [2, 0, 1] }");
        let place = test.place("it");
        let trace = test
            .take(0.5, "right", place.handle)
            .circle("right", &place, [0.5, 1.0], [0.0, 30.0])
            .run(1.5, &["it.value", "it.handle"]);
        assert_near(trace.number(1.5, "it.value"), 30.0, 0.01);
        // An uneven scale makes the handle's circle an ellipse.
        assert_close(
            trace.vector(1.5, "it.handle"),
            place.turned(30.0),
            if scale.contains("0.7") { 0.25 } else { 1e-3 },
        );
    }
}

#[test]
fn held_still_on_a_vehicle_that_drives_and_turns_it_does_not_drift() {
    let test = Playtest::default()
        .spawn("player", "prefab = 'player', position = [1, 0.3, 1]")
        .spawn("vehicle", "box = [5, 0.2, 5], body = 'kinematic', position = [0, 0.2, 0]")
        .spawn("it", "prefab = 'lever', parent = 'vehicle', position = [1, 1, 1.5]")
        .change(1.0, "vehicle", "velocity = [0, 0, 4], spin = [0, 40, 0]");
    let trace = test.take(0.5, "right", v(0.0, 1.25, 0.5)).run(20.0, &["it.value", "it.held"]);
    assert!(trace.flag(20.0, "it.held"));
    assert_near(trace.highest([1.1, 20.0], "it.value"), 0.0, 0.5);
    assert_near(trace.lowest([1.1, 20.0], "it.value"), 0.0, 0.5);
}

#[test]
fn a_signal_sets_it_past_a_half_turn_and_the_next_grab_goes_on_from_there() {
    let (test, place) = with("lever", "lever.min = 0, lever.max = 400");
    let test = test
        .change(0.1, "it", "signal = 0.625")
        .take(0.5, "right", place.turned(250.0))
        .circle("right", &place, [0.5, 1.0], [250.0, 280.0]);
    assert_near(test.run(1.5, &["it.value"]).number(1.5, "it.value"), 280.0, 0.01);
}

#[test]
fn a_lock_holds_it_and_it_does_not_jump_when_unlocked() {
    let (test, place) = with("lever", "");
    let test = test.change(0.1, "it", "signal = 1, input = 'lock'").change(
        1.2,
        "it",
        "signal = 0, input = 'lock'",
    );
    let test = test
        .take(0.5, "right", place.handle)
        .circle("right", &place, [0.5, 1.0], [0.0, 30.0])
        .circle("right", &place, [1.5, 2.0], [30.0, 40.0]);
    let trace = test.run(2.5, &["it.value"]);
    assert_eq!(trace.highest([0.0, 1.5], "it.value"), 0.0);
    assert_near(trace.number(2.5, "it.value"), 10.0, 0.01);
}

#[test]
fn a_straying_hand_breaks_away_only_if_that_is_set_and_is_drawn_on_the_handle_until_then() {
    for (breakaway, is_held) in [(0.0, true), (0.3, false)] {
        let (test, place) = with("lever", &format!("lever.breakaway = {breakaway}"));
        let strayed = place.handle + v(0.5, 0.0, 0.0);
        let trace = test
            .take(0.5, "right", place.handle)
            .hand(1.5, "right", strayed)
            .run(2.0, &["it.held", "player/Right hand.position"]);
        assert!(trace.flag(1.0, "it.held"));
        assert_eq!(trace.flag(2.0, "it.held"), is_held);
        assert_close(
            trace.vector(2.0, "player/Right hand.position"),
            if is_held { place.handle } else { strayed },
            1e-3,
        );
    }
}

#[test]
fn lost_tracking_lost_focus_a_snap_turn_and_a_recentre_move_nothing() {
    for (from, until) in
        [("right_tracked = false", "right_tracked = true"), ("focused = false", "focused = true")]
    {
        let (test, place) = with("lever", "");
        let test = test
            .take(0.5, "right", place.handle)
            .at(0.6, from)
            .circle("right", &place, [0.7, 1.0], [0.0, 30.0])
            .at(1.2, until);
        let trace = test.circle("right", &place, [1.5, 2.0], [30.0, 20.0]).run(2.5, &["it.value"]);
        assert_near(trace.largest_jump([0.0, 1.5], "it.value"), 0.0, 0.001);
        assert_near(trace.number(2.5, "it.value"), -10.0, 0.01);
    }
    for jump in ["turn = 1", "recentre = true"] {
        let (test, place) = with("lever", "");
        let trace = test
            .at(0.0, "head_rotation = [0, 50, 0]")
            .take(0.5, "right", place.handle)
            .at(1.0, jump)
            .run(1.5, &["it.value"]);
        assert_near(trace.number(1.5, "it.value"), 0.0, 0.01);
    }
}

#[test]
fn settings_that_make_no_sense_get_one_warning_with_the_node_and_the_remedy() {
    for (set, remedy) in [
        ("lever.min = 50", "min (50) is above max (45). Swap them."),
        ("lever.axis = [0, 0, 0]", "Set one"),
        ("lever.handle = ''", "assign that"),
        ("lever.detents = [99]", "Move it"),
    ] {
        let test = Playtest::new()
            .spawn("Brake", format!("prefab = 'lever', position = [0, 1, 0.6], set = {{ {set} }}"));
        let trace =
            test.take(0.3, "right", v(0.0, 1.42, 0.6)).run_with_warnings(0.5, &["Brake.held"]);
        trace.assert_one_warning(&["Lever 'Brake'", remedy]);
        assert!(!trace.flag(0.5, "Brake.held"));
    }
}
