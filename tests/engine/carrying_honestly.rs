//! What is carried stays on its carrier's side of walls, is shared by two hands, and is thrown as it moved.

use crate::{devices::Device, playtest::*};

const START: V3 = V3::new(0.0, 1.2, 0.6);

fn holding(test: Playtest, prefab: &str) -> Playtest {
    let test = test.spawn("it", format!("prefab = '{prefab}', position = {}", xyz(START)));
    let handle = test.place("it").handle;
    test.hand(0.0, "right", handle).at(0.0, "right_grip = 1").hand(0.5, "right", handle)
}

/// A bar 1 m long, along X, with a hand at each end.
fn shared(test: Playtest, kilograms: f32) -> Playtest {
    let bar = format!(
        "box = [1, 0.1, 0.1], body = 'dynamic', mass = {kilograms}, position = [0, 1.05, 0.6]"
    );
    let test = test.block("table", [0.4, 1.0, 0.4], [0.0, 0.5, 0.6]);
    let test = test
        .spawn("it", format!("{bar}, scripts = ['carryable'], set = {{ carryable.reach = 0.6 }}"));
    test.take(0.3, "right", v(-0.4, 1.05, 0.6)).hand(0.5, "right", v(-0.4, 1.05, 0.6))
}

#[test]
fn no_swing_hitch_or_snap_turn_takes_it_through_a_thin_wall() {
    for (test, prefab) in Playtest::at_each_rate().into_iter().flat_map(|it| {
        ["ball", "fuse", "hammer", "wrench", "crate"].map(|prefab| (it.clone(), prefab))
    }) {
        let test = holding(test, prefab);
        let ahead = test.clone().block("wall", [8.0, 8.0, 0.02], [0.0, 1.0, 1.0]);
        let swing = ahead
            .clone()
            .hand(0.55, "right", START + V3::z() * 2.0)
            .at(0.5, "right_hand_rotation = [0, 0, 0]")
            .at(0.55, "right_hand_rotation = [120, 90, 0]");
        let thrown = swing.clone().at(0.53, "right_grip = 0");
        let hitch = ahead.at(0.52, "hitch = 0.25").hand(0.52, "right", START + V3::z() * 1.5);
        for (name, test) in [("swing", swing), ("throw", thrown), ("hitch", hitch)] {
            let z = test.run(2.0, &["it.position.z"]).number(2.0, "it.position.z");
            assert!(z < 1.0, "{prefab} is at {z} after a {name}");
        }
        // A quarter turn to the right would put it at x = -0.6.
        let turn = test
            .with("settings = { vr = { snap_angle = 90 } }")
            .block("wall", [0.02, 8.0, 8.0], [-0.4, 1.0, 0.0])
            .at(0.6, "turn = 1");
        let trace =
            turn.run(1.5, &["it.position.x", "it.position.z", "it.held", "it.velocity.length"]);
        assert!(
            trace.lowest([0.0, 1.5], "it.position.x") > -0.4 && trace.flag(1.5, "it.held"),
            "{prefab}"
        );
        assert!(trace.number(0.65, "it.position.z") < 0.3, "{prefab} was left behind");
    }
}

#[test]
fn what_is_stuck_is_let_go_and_lies_still() {
    for test in Playtest::at_each_rate() {
        // It is drawn sideways at bars that an arm passes, and a crate does not.
        let test = holding(test, "crate").block("bar", [0.05, 3.0, 0.05], [0.3, 1.5, 0.5]).block(
            "other",
            [0.05, 3.0, 0.05],
            [0.3, 1.5, 0.7],
        );
        let trace =
            test.hand(1.0, "right", START + V3::x() * 1.3).run(3.0, &["it.held", "it.position"]);
        assert!(trace.flag(0.9, "it.held") && !trace.flag(1.8, "it.held"));
        assert_close(trace.vector(3.0, "it.position"), v(0.1, 0.15, 0.6), 0.15);
    }
}

#[test]
fn nobody_lifts_themselves_through_a_stack_or_a_plank() {
    for (rate, height) in END_RATES.into_iter().flat_map(|rate| [(rate, 1), (rate, 2)]) {
        let top = 0.3 * (height + 1) as f32 + 0.05;
        let test = Playtest::default()
            .rate(rate)
            .spawn("player", format!("prefab = 'player', position = [0, {top}, 0]"));
        let test = (0..=height).fold(test, |test, index| {
            test.spawn(
                &format!("crate{index}"),
                format!("prefab = 'crate', position = [0, {}, 0]", 0.15 + 0.3 * index as f32),
            )
        });
        let test = test.spawn(
            "plank",
            format!(
                "box = [0.6, 0.05, 0.3], body = 'dynamic', mass = 3, position = [0, {}, 0]",
                top - 0.025
            ),
        );
        let grip = v(0.0, 0.15 - top, 0.2);
        let trace = test
            .take(0.8, "right", grip)
            .hand(1.0, "right", grip + V3::y() * 0.3)
            .run(3.0, &["player.position.y", "crate0.held"]);
        assert!(trace.flag(0.9, "crate0.held"));
        assert!(trace.highest([0.0, 3.0], "player.position.y") < top + 0.02);
    }
}

#[test]
fn two_hands_steer_it_by_the_line_between_them_and_either_lets_go_without_a_jolt() {
    for (test, opens) in
        Playtest::at_each_rate().into_iter().flat_map(|it| [(it.clone(), "left"), (it, "right")])
    {
        let test = shared(test, 4.0).take(0.5, "left", v(0.4, 1.05, 0.6));
        // The wrists do not turn. The line between the hands rises at 3 in 4.
        let test =
            test.hand(1.0, "left", v(0.32, 1.78, 0.6)).hand(1.0, "right", v(-0.32, 1.3, 0.6));
        let trace = test
            .at(1.5, format!("{opens}_grip = 0"))
            .run(2.0, &["it.position", "it.up", "it.velocity.length"]);
        for time in [1.4, 2.0] {
            assert_close(trace.vector(time, "it.position"), v(0.0, 1.54, 0.6), 0.005);
            assert_close(trace.vector(time, "it.up"), v(-0.6, 0.8, 0.0), 0.01);
        }
        assert!(trace.highest([1.4, 2.0], "it.velocity.length") < 0.15);
    }
}

#[test]
fn two_hands_a_mouse_or_a_pad_lift_what_is_too_heavy_for_one_hand() {
    for test in Playtest::at_each_rate() {
        for (kilograms, has_left, rises) in
            [(90.0, false, false), (90.0, true, true), (140.0, true, false)]
        {
            let test = shared(test.clone(), kilograms).hand(1.5, "right", v(-0.4, 1.45, 0.6));
            let test = if has_left {
                test.take(0.5, "left", v(0.4, 1.05, 0.6)).hand(1.5, "left", v(0.4, 1.45, 0.6))
            } else {
                test
            };
            let y = test.run(2.5, &["it.position.y"]).number(2.5, "it.position.y");
            assert_near(y, if rises { 1.45 } else { 1.05 }, 0.06);
        }
    }
    for device in Device::BOTH {
        let test = Playtest::new().spawn("it", "box = [0.3, 0.3, 0.3], body = 'dynamic', mass = 90, position = [0, 0.15, 1], scripts = ['carryable']");
        let test = test.aim(v(0.0, 0.15, 1.0)).at(0.3, device.grab(true)).look(
            0.5,
            v(0.0, 0.15, 1.0),
            v(0.0, 1.7, 1.0),
        );
        assert!(test.run(4.0, &["it.position.y"]).number(4.0, "it.position.y") > 1.2);
    }
}

#[test]
fn a_flick_of_the_wrist_throws_a_hammer_with_its_speed_and_spin() {
    // Its shaft is 0.36 kg at 0.12 m from the hand, and its head is 3.61 kg at 0.36 m.
    let (arm, spin) = ((0.36 * 0.12 + 3.61 * 0.36) / 3.97, 600f32.to_radians());
    for test in Playtest::at_each_rate() {
        let turned = |test: Playtest, time, degrees| {
            test.at(time, format!("right_hand_rotation = [{degrees}, 0, 0]"))
        };
        let test = [(0.3, 0), (0.8, -90), (1.0, -90), (1.3, 90)]
            .into_iter()
            .fold(holding(test, "hammer"), |it, (time, degrees)| turned(it, time, degrees));
        let trace = test.at(1.15, "right_grip = 0").run(1.3, &["it.velocity", "it.up"]);
        // It is let go as it comes upright, and flies square to its shaft.
        let flight = trace.vector(1.25, "it.velocity") + V3::y() * GRAVITY * 0.1;
        assert_near(flight.norm(), trace.vector(1.15, "it.velocity").norm(), 0.06 * arm * spin);
        assert_near(flight.norm(), arm * spin, 0.1 * arm * spin);
        assert!(
            flight.z > 3.2 && flight.normalize().dot(&trace.vector(1.15, "it.up")).abs() < 0.1,
            "{flight:?}"
        );
        assert_near(trace.vector(1.2, "it.up").angle(&trace.vector(1.3, "it.up")), spin * 0.1, 0.1);
    }
}

#[test]
fn a_distance_grab_lights_and_fetches_what_is_pointed_at_by_a_clear_line() {
    for test in Playtest::at_each_rate() {
        let hand = v(0.0, 1.1, 0.3);
        let run = |is_on: bool, x: f32, z: f32, has_pane: bool| {
            let test =
                test.clone().with(format!("settings = {{ vr = {{ distance_grab = {is_on} }} }}"));
            let test = test
                .block("post", [0.2, 1.0, 0.2], [x, 0.5, z])
                .spawn("it", format!("prefab = 'ball', position = [{x}, 1.06, {z}]"));
            let test =
                if has_pane { test.block("pane", [2.0, 3.0, 0.01], [0.0, 1.5, 2.0]) } else { test };
            let trace = test
                .hand(0.0, "right", hand)
                .at(0.5, "right_grip = 1")
                .run(1.5, &["it.position", "player/Right highlight.visible", "player.right_hand"]);
            assert!(
                trace
                    .vectors([0.1, 1.5], "player.right_hand")
                    .iter()
                    .all(|at| (at - hand).norm() < 0.15)
            );
            (
                trace.flag(0.4, "player/Right highlight.visible"),
                (trace.vector(1.5, "it.position") - hand).norm() < 0.08,
            )
        };
        assert_eq!(run(true, 0.2, 4.0, false), (true, true));
        for missed in [
            run(false, 0.2, 4.0, false),
            run(true, 0.6, 4.0, false),
            run(true, 0.0, 5.6, false),
            run(true, 0.2, 4.0, true),
        ] {
            assert_eq!(missed, (false, false));
        }
    }
}

fn teleporting(test: Playtest) -> Playtest {
    let test = test.with("settings = { vr = { teleport = true } }");
    test.hand(0.0, "left", v(0.0, 1.6, 0.1)).at(0.5, "move = [0, 1]").at(0.8, "move = [0, 0]")
}

#[test]
fn a_teleport_clears_a_railing_and_passes_a_doorway_but_no_slit_or_window() {
    for test in Playtest::at_each_rate() {
        // A wall 1.5 m ahead, with a gap of this width, from this height to that.
        for (width, [low, high], passes) in [
            (0.9, [0.0, 2.1], true),
            (9.0, [1.0, 4.0], true),
            (0.3, [0.0, 3.0], false),
            (2.0, [1.1, 1.9], false),
        ] {
            let sides = [("left", 1.0), ("right", -1.0)].into_iter().fold(
                test.clone(),
                |test, (name, side)| {
                    test.block(name, [4.0, 5.0, 0.1], [side * (2.0 + width / 2.0), 2.5, 1.5])
                },
            );
            let test = sides.block("sill", [9.0, 2.0, 0.1], [0.0, low - 1.0, 1.5]).block(
                "lintel",
                [9.0, 2.0, 0.1],
                [0.0, high + 1.0, 1.5],
            );
            let z =
                teleporting(test).run(1.0, &["player.position.z"]).number(1.0, "player.position.z");
            assert_eq!(z > 3.0, passes, "{width} wide, from {low} to {high}");
        }
    }
}

#[test]
fn a_teleport_and_a_socket_keep_up_with_a_moving_deck() {
    for test in Playtest::at_each_rate() {
        let test = test.change(0.0, "player", "position = [0, 0.1, 0], velocity = [8, 0, 0]");
        let test = test.spawn(
            "deck",
            "box = [6, 0.1, 20], position = [0, 0.05, 0], body = 'kinematic', velocity = [8, 0, 0]",
        );
        let test = test
            .spawn("socket", "prefab = 'socket', parent = 'deck', position = [1, 1, 0]")
            .spawn("it", "prefab = 'fuse', position = [1, 1.05, 0]");
        let trace = teleporting(test).run(
            1.5,
            &[
                "player.position",
                "player.velocity.x",
                "deck.position",
                "it.position",
                "socket.position",
            ],
        );
        let on_deck =
            |time| trace.vector(time, "player.position") - trace.vector(time, "deck.position");
        assert!(on_deck(1.5).z > 3.0 && trace.lowest([0.4, 1.5], "player.velocity.x") > 7.99);
        assert_near(on_deck(1.5).x, on_deck(0.5).x, 0.01);
        assert_close(trace.vector(1.5, "it.position"), trace.vector(1.5, "socket.position"), 1e-4);
    }
}
