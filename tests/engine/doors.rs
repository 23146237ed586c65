//! Doors and lids that hands pull and bodies push.

use crate::{devices::Device, playtest::*};

fn door(test: Playtest, set: &str) -> Playtest {
    test.spawn(
        "it",
        format!("prefab = 'hinged_door', position = [0, 0, 0.6], set = {{ door = {{ {set} }} }}"),
    )
}

#[test]
fn a_hand_opens_and_shuts_each_kind() {
    for test in Playtest::at_each_rate() {
        for (prefab, position, degrees) in [
            ("hinged_door", [0.0, 0.0, 0.6], 90.0),
            ("cabinet", [0.3, 0.0, 1.2], 90.0),
            ("lid", [0.0, 0.6, 0.8], 90.0),
        ] {
            let test = test.clone().meter("out").spawn(
                "it",
                format!(
                    "prefab = '{prefab}', position = {position:?}, set = {{ door.targets = 'out' }}"
                ),
            );
            let place = test.place("it");
            let test = test
                .take(0.3, "right", place.handle)
                .circle("right", &place, [0.3, 1.0], [0.0, degrees])
                .circle("right", &place, [1.2, 1.8], [degrees, -5.0]);
            let trace = test.run(2.0, &["it.value", "it.normalized", "it.handle", "out.value"]);
            assert_near(trace.number(1.15, "it.value"), degrees, 0.2);
            assert_close(trace.vector(1.15, "it.handle"), place.turned(degrees), 0.005);
            assert_eq!(trace.number(1.15, "out.value"), trace.number(1.15, "it.normalized"));
            assert_eq!(trace.number(2.0, "it.value"), 0.0, "{prefab}");
        }
        let test = test
            .spawn("it", "prefab = 'sliding_door', position = [0, 0, 0.7]")
            .spawn("wall", "prefab = 'doorway', position = [0, 0, 0.7]");
        let handle = test.place("it").handle;
        let trace = test
            .take(0.3, "right", handle)
            .hand(1.0, "right", handle + V3::x() * 0.7)
            .run(1.2, &["it.value"]);
        assert_near(trace.number(1.2, "it.value"), 0.7, 1e-3);
    }
}

#[test]
fn a_mouse_or_a_pad_opens_each_kind_and_from_the_far_side() {
    const UP: [f32; 2] = [0.0, 1.0];
    for device in Device::BOTH {
        for (prefab, heading, push) in [
            ("hinged_door", 0, UP),
            ("hinged_door", 180, [0.0, -1.0]),
            ("sliding_door", 0, [-1.0, 0.0]),
            ("cabinet", 0, [0.0, -1.0]),
            ("lid", 0, UP),
        ] {
            let test = Playtest::new().spawn(
                "it",
                format!(
                    "prefab = '{prefab}', position = [0, 0, 1.5], rotation = [0, {heading}, 0]"
                ),
            );
            let trace = device
                .work(test.clone(), test.place("it").handle, push)
                .run(3.0, &["it.normalized"]);
            assert_eq!(
                trace.number(3.0, "it.normalized"),
                1.0,
                "{prefab} at {heading}° by {device:?}"
            );
        }
    }
}

#[test]
fn a_latch_holds_until_the_handle_is_turned_and_a_lock_holds_even_then() {
    for (test, is_locked) in
        Playtest::at_each_rate().into_iter().flat_map(|it| [(it.clone(), false), (it, true)])
    {
        let test = door(test, &format!("latches = true, locked = {is_locked}"));
        let place = test.place("it");
        let lowered = Place { handle: place.handle - V3::y() * 0.06, ..place };
        let taken = test.clone().take(0.3, "right", place.handle);
        let swing = |test: Playtest, place| test.circle("right", place, [0.6, 1.2], [0.0, 40.0]);
        let twisted = taken
            .clone()
            .at(0.3, "right_hand_rotation = [0, 0, 0]")
            .at(0.5, "right_hand_rotation = [0, 0, -40]");
        let by_hand = [
            (swing(taken.clone(), &place), false),
            (swing(twisted, &place), true),
            (swing(taken, &lowered), true),
        ];
        let by_gaze = Device::BOTH.into_iter().flat_map(|device| {
            let pushing = device.work(test.clone(), place.handle, [0.0, 1.0]);
            [
                (pushing.clone(), false),
                (pushing.at(0.4, device.button("right", "west", true)), true),
            ]
        });
        for (index, (test, is_turned)) in by_hand.into_iter().chain(by_gaze).enumerate() {
            let value = test.run(1.5, &["it.value"]).number(1.5, "it.value");
            assert!(
                if is_turned && !is_locked { value > 35.0 } else { value == 0.0 },
                "way {index}: {value}"
            );
        }
    }
}

#[test]
fn a_body_walks_through_it_unless_it_is_fast_and_a_closer_shuts_and_latches_it() {
    for test in Playtest::at_each_rate() {
        for (set, passes) in [
            ("closer = 2", true),
            ("latches = true", false),
            ("locked = true", false),
            ("locked = true, start = 20, closer = 2", true),
        ] {
            let test =
                door(test.clone(), set).spawn("wall", "prefab = 'doorway', position = [0, 0, 0.6]");
            let trace = test
                .at(0.0, "move = [0, 1]")
                .at(2.0, "move = [0, 0]")
                .run(5.0, &["player.position.z", "it.value", "it.latched"]);
            let z = trace.number(2.0, "player.position.z");
            assert!(if passes { z > 3.0 } else { z < 0.34 }, "{set}: {z}");
            assert_eq!(
                (trace.number(5.0, "it.value"), trace.flag(5.0, "it.latched")),
                (0.0, set != "closer = 2")
            );
        }
    }
}

#[test]
fn an_open_hand_pushes_it() {
    for test in Playtest::at_each_rate() {
        let test = door(test, "").hand(0.2, "right", v(-0.1, 1.4, 0.3)).hand(
            1.2,
            "right",
            v(-0.1, 1.4, 0.9),
        );
        // It clears a hand that is 0.57 m across from the hinge, and 0.3 m beyond it.
        assert!((28.0..60.0).contains(&test.run(2.0, &["it.value"]).number(2.0, "it.value")));
    }
}

#[test]
fn it_stops_at_a_post_a_heavy_thing_or_a_player_and_sweeps_a_light_thing_aside() {
    for test in Playtest::at_each_rate() {
        // Each is 0.2 m wide, at 60° round from the hinge and 0.7 m out.
        for (body, stops) in [
            ("body = 'static'", true),
            ("body = 'dynamic', mass = 80", true),
            ("body = 'dynamic', mass = 3", false),
        ] {
            let test = door(test.clone(), "").spawn("thing", format!("box = [0.2, 0.2, 0.2], rotation = [0, 45, 0], position = [0.12, 0.1, 1.206], {body}"));
            let place = test.place("it");
            let test = test.take(0.3, "right", place.handle).circle(
                "right",
                &place,
                [0.3, 1.0],
                [0.0, 85.0],
            );
            let trace = test.run(1.5, &["it.value", "it.blocked", "thing.velocity.length"]);
            let value = trace.number(1.5, "it.value");
            assert!(
                if stops { (45.0..52.0).contains(&value) } else { value > 84.0 },
                "{body}: {value}"
            );
            assert!(
                trace.flag(1.5, "it.blocked") == stops
                    && trace.highest([0.0, 1.5], "thing.velocity.length") < 1.5
            );
        }
        let test =
            door(test, "start = 100, closer = 1").change(0.0, "player", "position = [0, 0, 1]");
        let trace = test.run(3.0, &["it.value", "player.position"]);
        assert!(trace.number(3.0, "it.value") > 60.0);
        assert_close(trace.vector(3.0, "player.position"), v(0.0, 0.0, 1.0), 0.01);
    }
}

#[test]
fn what_is_in_a_cabinet_is_out_of_reach_until_its_door_is_open() {
    for start in [0, 110] {
        let test = Playtest::new().spawn(
            "cabinet",
            format!(
                "prefab = 'cabinet', position = [0, 0, 0.95], set = {{ door.start = {start} }}"
            ),
        );
        let (ball, test) =
            (v(0.0, 1.31, 0.85), test.spawn("it", "prefab = 'ball', position = [0, 1.31, 0.85]"));
        let by_gaze = Device::BOTH.map(|device| test.clone().aim(ball).at(0.3, device.grab(true)));
        for test in by_gaze.into_iter().chain([test.take(0.5, "right", ball)]) {
            assert_eq!(test.run(0.6, &["it.held"]).flag(0.6, "it.held"), start > 0);
        }
    }
}

#[test]
fn a_reload_keeps_it_and_a_reset_shuts_it() {
    let test = door(Playtest::new(), "").spawn("reset", "prefab = 'reset', position = [5, 0, 0]");
    let place = test.place("it");
    let test = test
        .take(0.3, "right", place.handle)
        .circle("right", &place, [0.3, 1.0], [0.0, 60.0])
        .reload(0.7)
        .at(1.5, "right_grip = 0")
        .hand(1.5, "right", place.turned(60.0))
        .hand(1.7, "right", v(0.0, 1.0, 0.0));
    let trace = test.change(2.0, "reset", "signal = 1").run(2.2, &["it.value"]);
    assert_near(trace.number(1.9, "it.value"), 60.0, 0.2);
    assert_eq!(trace.number(2.2, "it.value"), 0.0);
}
