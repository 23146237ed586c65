//! Ladders and walls, by hand and by walking into them, and crouching in a chair.

use crate::playtest::*;

const WATCH: &[&str] =
    &["player.position", "player.position.y", "player.climbing", "player.grounded"];

/// A ladder 0.4 m ahead, up the side of a block of this height.
fn ladder(test: Playtest, height: f32) -> Playtest {
    test.spawn("ladder", "prefab = 'ladder', position = [0, 0, 0.4]").block(
        "block",
        [3.0, height, 6.0],
        [0.0, height / 2.0, 3.45],
    )
}

/// Each hand in turn takes hold at 1.8 m, and pulls down by 0.6 m in 0.4 s. The first starts at 0.5 s, and the last holds on.
fn hand_over_hand(test: Playtest, pulls: u32) -> Playtest {
    (0..pulls).fold(test, |test, pull| {
        let (time, [side, other], x) = (
            0.5 + 0.6 * pull as f32,
            if pull % 2 == 0 { ["right", "left"] } else { ["left", "right"] },
            if pull % 2 == 0 { -0.1 } else { 0.1 },
        );
        let test = test.take(time, side, v(x, 1.8, 0.38)).at(time, format!("{other}_grip = 0"));
        test.hand(time + 0.4, side, v(x, 1.2, 0.38)).hand(time + 0.62, side, v(x, 1.2, 0.38))
    })
}

#[test]
fn hands_climb_by_what_they_pull_and_the_body_falls_when_they_open() {
    for test in Playtest::at_each_rate() {
        let test = hand_over_hand(ladder(test, 3.0), 2)
            .at(1.8, "left_tracked = false")
            .at(2.0, "left_tracked = true");
        let trace = test.reload(1.3).at(2.1, "turn = 1").at(2.5, "left_grip = 0").run(3.5, WATCH);
        assert_close(trace.vector(1.0, "player.position"), v(0.0, 0.6, 0.0), 0.005);
        assert_close(trace.vector(2.4, "player.position"), v(0.0, 1.2, 0.0), 0.01);
        assert_eq!(
            [0.2, 1.0, 2.4, 2.7].map(|time| trace.flag(time, "player.climbing")),
            [false, true, true, false]
        );
        assert_near(trace.number(2.9, "player.position.y"), 1.2 - GRAVITY * 0.4 * 0.4 / 2.0, 0.08);
        assert_close(trace.vector(3.5, "player.position"), V3::zeros(), 0.02);
    }
}

#[test]
fn at_the_top_letting_go_or_pulling_in_goes_over_the_edge() {
    for test in Playtest::at_each_rate() {
        let up = hand_over_hand(ladder(test, 3.0), 3);
        for test in [up.clone().at(2.5, "right_grip = 0"), up.hand(2.7, "right", v(-0.1, 1.2, 0.1))]
        {
            let trace = test.run(4.5, WATCH);
            let feet = trace.vector(4.5, "player.position");
            assert!(
                (feet.y - 3.0).abs() < 0.01
                    && (0.55..1.0).contains(&feet.z)
                    && trace.flag(4.5, "player.grounded"),
                "{feet:?}"
            );
        }
    }
}

#[test]
fn a_ceiling_stops_a_climber() {
    for test in Playtest::at_each_rate() {
        let test = ladder(test, 3.0).block("ceiling", [3.0, 0.02, 3.0], [0.0, 2.61, 0.0]);
        for test in [hand_over_hand(test.clone(), 2), test.at(0.0, "move = [0, 1]")] {
            assert_near(test.run(2.0, WATCH).highest([0.0, 2.0], "player.position.y"), 0.8, 0.015);
        }
    }
}

#[test]
fn keys_or_a_pad_walk_up_it_over_the_top_and_back_down() {
    for (test, height) in
        Playtest::at_each_rate().into_iter().flat_map(|it| [(it.clone(), 3.0), (it, 2.2)])
    {
        for [forward, back] in [
            ["keys = { w = true }", "keys = { w = false, s = true }"],
            ["pad = { left_stick = [0.2, 1] }", "pad = { left_stick = [0, -1] }"],
        ] {
            let trace = ladder(test.clone(), height)
                .at(0.0, forward)
                .at(1.5, forward.replace("0.2", "0"))
                .at(3.0, back)
                .run(7.0, WATCH);
            let rise =
                trace.number(1.3, "player.position.y") - trace.number(0.3, "player.position.y");
            assert!((rise - 1.5).abs() < 0.04 && trace.flag(1.0, "player.climbing"), "{rise}");
            assert_near(trace.number(3.0, "player.position.y"), height, 0.01);
            if height == 3.0 {
                // It climbs down, and does not fall.
                assert!(trace.largest_jump([3.0, 7.0], "player.position.y") < 1.6 / 60.0);
                let feet = trace.vector(7.0, "player.position");
                assert!(
                    feet.y.abs() < 0.01 && feet.z < -1.0 && !trace.flag(7.0, "player.climbing"),
                    "{feet:?}"
                );
            }
        }
    }
}

#[test]
fn it_hangs_still_with_no_stick_jumps_off_and_stops_at_the_top_of_a_ladder_to_nowhere() {
    for test in Playtest::at_each_rate() {
        let test = test
            .spawn("ladder", "prefab = 'ladder', position = [0, 0, 0.4]")
            .at(0.0, "move = [0, 1]");
        let trace = test.at(3.0, "move = [0, 0]").at(4.0, "jump = true").run(6.0, WATCH);
        assert!((2.0..3.0).contains(&trace.number(3.0, "player.position.y")));
        assert_close(
            trace.vector(3.9, "player.position"),
            trace.vector(2.9, "player.position"),
            0.01,
        );
        let feet = trace.vector(6.0, "player.position");
        assert!(feet.y.abs() < 0.01 && feet.z < -1.0, "{feet:?}");
    }
}

#[test]
fn any_solid_can_be_made_climbable_but_not_a_light_loose_one() {
    for (body, climbs) in [
        ("body = 'static'", true),
        ("body = 'dynamic', mass = 2000", true),
        ("body = 'dynamic', mass = 60", false),
    ] {
        let test = Playtest::new().spawn(
            "rock",
            format!("box = [3, 4, 3], position = [0, 2, 1.9], {body}, scripts = ['climbable']"),
        );
        for test in [hand_over_hand(test.clone(), 2), test.at(0.0, "move = [0, 1]")] {
            assert_eq!(
                test.run(1.7, WATCH).number(1.7, "player.position.y") > 1.1,
                climbs,
                "{body}"
            );
        }
    }
}

#[test]
fn a_ladder_on_a_truck_in_a_bend_carries_its_climber_and_does_not_slow_the_truck() {
    for rate in END_RATES {
        let road = format!(
            "prefab = 'path', points = {:?}",
            (0..40)
                .map(|it| it as f32 * 0.15)
                .map(|it| [20.0 - 20.0 * it.cos(), 0.0, 20.0 * it.sin()])
                .collect::<Vec<_>>()
        );
        let test = Playtest::default()
            .rate(rate)
            .spawn("road", road)
            .spawn("truck", "prefab = 'vehicle', set = { path_follower.path = 'road' }");
        let test = test
            .spawn("ladder", "prefab = 'ladder', parent = 'truck', position = [0, 0.55, 0.4]")
            .spawn("player", "prefab = 'player', position = [0, 0.55, 0]");
        for test in [
            hand_over_hand(test.clone(), 2),
            test.at(0.5, "move = [0, 1]").at(1.36, "move = [0, 0]"),
        ] {
            let trace = test
                .run(6.0, &["player.position", "truck.position", "truck.speed", "player.climbing"]);
            assert!(trace.flag(6.0, "player.climbing") && trace.number(6.0, "truck.speed") > 6.8);
            assert_close(
                trace.vector(6.0, "player.position") - trace.vector(6.0, "truck.position"),
                v(0.0, 1.75, 0.0),
                0.25,
            );
        }
    }
}

#[test]
fn a_seated_player_crouches_by_a_button_and_does_not_stand_up_into_a_beam() {
    for test in Playtest::at_each_rate() {
        let test = test
            .with("settings = { vr = { seated = true } }")
            .block("beam", [4.0, 0.2, 2.0], [0.0, 1.4, 2.0])
            .at(0.0, "head = [0, 1.2, 0]");
        let by_button = test.at(0.2, "crouch = true").at(1.4, "crouch = false");
        let trace = by_button
            .at(0.6, "move = [0, 1]")
            .run(3.0, &["player.head.y", "player.position.z", "player.fade"]);
        assert_near(trace.number(0.6, "player.head.y"), 1.0, 1e-3);
        assert!(
            trace.number(1.7, "player.head.y") < 1.2
                && trace.highest([0.0, 3.0], "player.fade") == 0.0
        );
        assert!(trace.number(3.0, "player.position.z") > 4.0);
        assert_near(trace.number(3.0, "player.head.y"), 1.7, 1e-3);
    }
}
