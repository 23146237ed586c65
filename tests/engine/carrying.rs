//! Picking up, passing, throwing and putting away.

use crate::{devices::Device, playtest::*};

const START: V3 = V3::new(0.0, 1.2, 0.6);

/// A thing in the right hand from the first step.
fn holding(prefab: &str) -> Playtest {
    Playtest::new()
        .spawn("it", format!("prefab = '{prefab}', position = {}", xyz(START)))
        .hand(0.0, "right", START)
        .at(0.0, "right_grip = 1")
}

#[test]
fn it_goes_with_the_hand_and_trails_it_by_no_more_than_a_step_while_walking() {
    for prefab in ["crate", "ball", "fuse"] {
        let test = holding(prefab)
            .hand(1.0, "right", START + v(0.3, 0.3, 0.0))
            .at(0.0, "right_hand_rotation = [0, 0, 0]")
            .at(1.0, "right_hand_rotation = [0, 180, 0], move = [0, 1]");
        let trace = test.run(3.0, &["it.position", "it.forward", "player.position"]);
        assert_close(
            trace.vector(3.0, "it.position") - trace.vector(3.0, "player.position"),
            START + v(0.3, 0.3, 0.0),
            0.003,
        );
        assert_close(trace.vector(3.0, "it.forward"), -V3::z(), 0.01);
    }
}

#[test]
fn it_passes_from_hand_to_hand() {
    let test = holding("crate")
        .take(0.5, "left", START + V3::x() * 0.1)
        .at(0.7, "right_grip = 0")
        .hand(0.7, "left", START + V3::x() * 0.1)
        .hand(1.2, "left", START + V3::x() * 0.6);
    assert_close(
        test.run(1.5, &["it.position"]).vector(1.5, "it.position"),
        START + V3::x() * 0.5,
        0.005,
    );
}

#[test]
fn it_is_thrown_with_the_hands_velocity_at_every_rate() {
    for rate in RATES {
        let test = holding("ball")
            .rate(rate)
            .hand(0.5, "right", START)
            .hand(1.0, "right", START + v(0.0, 1.5, 2.5))
            .at(0.75, "right_grip = 0");
        let trace = test.run(1.0, &["it.velocity"]);
        assert_close(trace.vector(1.0, "it.velocity"), v(0.0, 3.0 - GRAVITY * 0.25, 5.0), 0.06);
    }
}

#[test]
fn a_hand_that_loses_tracking_throws_nothing() {
    let test = holding("ball")
        .hand(0.5, "right", START)
        .at(0.5, "right_tracked = false, right_grip = 0")
        .hand(0.9, "right", START + V3::z() * 2.0)
        .at(1.0, "right_tracked = true");
    let trace = test.run(1.2, &["it.position", "it.velocity"]);
    assert_close(trace.vector(1.0, "it.position"), START, 0.02);
    assert_near(trace.vector(1.2, "it.velocity").xz().norm(), 0.0, 0.01);
}

#[test]
fn it_does_not_go_through_a_thin_wall_however_hard_it_is_pushed() {
    for prefab in ["crate", "ball", "wrench"] {
        let handle = holding(prefab).place("it").handle;
        let test = Playtest::new()
            .spawn("it", format!("prefab = '{prefab}', position = {}", xyz(START)))
            .spawn("wall", "box = [6, 6, 0.05], position = [0, 1, 1.2]");
        let test = test
            .hand(0.0, "right", handle)
            .at(0.0, "right_grip = 1")
            .hand(0.5, "right", handle)
            .hand(0.55, "right", handle + V3::z() * 3.0);
        assert!(
            test.run(3.0, &["it.position.z"]).highest([0.0, 3.0], "it.position.z") < 1.19,
            "{prefab}"
        );
    }
}

#[test]
fn it_cannot_lift_or_push_its_carrier() {
    let test = Playtest::default()
        .spawn("player", "prefab = 'player', position = [0, 0.3, 0]")
        .spawn("it", "prefab = 'crate', position = [0, 0.15, 0]");
    let test = test.take(0.5, "right", v(0.0, -0.15, 0.0)).hand(1.5, "right", v(0.0, 1.5, 0.0));
    let trace = test.run(3.0, &["player.position.y", "it.held"]);
    assert!(trace.flag(3.0, "it.held") && trace.highest([0.0, 3.0], "player.position.y") < 0.31);
    assert_near(trace.number(3.0, "player.position.y"), 0.0, 0.01);
}

#[test]
fn a_socket_takes_only_its_kinds_and_signals_while_it_is_filled() {
    for (prefab, fits) in [("fuse", true), ("ball", false)] {
        let socket = START + v(0.3, 0.2, 0.2);
        let test = holding(prefab).meter("out").spawn(
            "socket",
            format!(
                "prefab = 'socket', position = {}, set = {{ socket.targets = 'out' }}",
                xyz(socket)
            ),
        );
        let test = test
            .hand(0.5, "right", socket - V3::z() * 0.08)
            .at(0.7, "right_grip = 0")
            .take(1.5, "left", socket)
            .hand(2.0, "left", START);
        let trace = test.run(2.0, &["out.value", "it.position"]);
        assert_eq!(
            [0.6, 1.3, 2.0].map(|time| trace.number(time, "out.value")),
            [0.0, f32::from(fits), 0.0]
        );
        assert_eq!((trace.vector(1.3, "it.position") - socket).norm() < 1e-4, fits);
    }
}

#[test]
fn a_thing_placed_in_a_socket_starts_there_and_deleting_it_empties_the_socket() {
    let test =
        Playtest::new().meter("out").spawn("it", "prefab = 'fuse', position = [0, 1.05, 1]").spawn(
            "socket",
            "prefab = 'socket', position = [0, 1, 1], set = { socket.targets = 'out' }",
        );
    let trace = test.change(1.0, "it", "delete = true").run(1.2, &["out.value"]);
    assert_eq!((trace.lowest([0.0, 1.0], "out.value"), trace.number(1.2, "out.value")), (1.0, 0.0));
}

#[test]
fn deleting_what_is_held_frees_the_hand() {
    let test = holding("ball").spawn("next", "prefab = 'lever', position = [0, 0.78, 0.6]").change(
        0.5,
        "it",
        "delete = true",
    );
    assert!(
        test.at(0.7, "right_grip = 0")
            .at(0.8, "right_grip = 1")
            .run(1.0, &["next.held"])
            .flag(1.0, "next.held")
    );
}

#[test]
fn a_mouse_or_a_pad_carries_turns_and_places_it() {
    for device in Device::BOTH {
        let (floor, socket) = (v(0.0, 0.07, 1.0), v(-0.8, 1.3, 1.5));
        let test = Playtest::new()
            .spawn("it", format!("prefab = 'fuse', position = {}", xyz(floor)))
            .spawn("socket", format!("prefab = 'socket', position = {}", xyz(socket)));
        let rotate = |is_down| {
            if let Device::Mouse = device {
                format!("keys = {{ r = {is_down} }}")
            } else {
                device.button("", "left_trigger", is_down)
            }
        };
        let test = test
            .aim(floor)
            .at(0.3, device.grab(true))
            .at(1.0, rotate(true))
            .at(1.1, device.push([1.0, 0.0]))
            .at(1.6, device.push([0.0, 0.0]))
            .at(1.7, rotate(false));
        let trace = test
            .look(2.5, floor, socket)
            .at(3.3, device.grab(false))
            .run(3.5, &["it.position", "it.forward", "socket.filled"]);
        assert!((trace.vector(1.0, "it.position") - v(0.0, 1.7, 0.0)).norm() < 0.8);
        // Both pushes turn it at 180° a second.
        assert_close(trace.vector(2.4, "it.forward"), V3::x(), 0.02);
        assert!(trace.flag(3.5, "socket.filled"), "{device:?}");
    }
}

#[test]
fn a_mouse_or_a_pad_throws_it_along_the_arc_that_is_shown() {
    for device in Device::BOTH {
        let floor = v(0.0, 0.06, 1.0);
        let test = Playtest::new()
            .spawn("it", format!("prefab = 'ball', position = {}", xyz(floor)))
            .aim(floor)
            .at(0.3, device.grab(true))
            .look(0.5, floor, v(0.5, 1.9, 1.0));
        let test = test
            .at(1.2, device.button("middle", "east", true))
            .at(1.5, device.button("middle", "east", false));
        let trace =
            test.run(4.0, &["it.position", "player/Arc.visible", "player/Landing.position"]);
        assert_eq!(
            [1.1, 1.4, 1.7].map(|time| trace.flag(time, "player/Arc.visible")),
            [false, true, false]
        );
        let landed = trace
            .vectors([1.5, 4.0], "it.position")
            .into_iter()
            .find(|position| position.y < 0.08)
            .unwrap();
        assert!(landed.xz().norm() > 5.0);
        assert_close(landed, trace.vector(1.4, "player/Landing.position"), 0.2);
    }
}
