//! Cables, keypads, key switches and padlocks.

use crate::{devices::Device, playtest::*, screws::twist};

const AHEAD: V3 = V3::new(0.0, 1.7, 1.0);

fn at(prefab: &str, position: V3, set: &str) -> String {
    format!("prefab = '{prefab}', position = {}, set = {{ {set} }}", xyz(position))
}

/// A cable of 1.2 m whose plugs start in the sockets `a` and `b`, 1 m apart, with a third socket `c`.
fn plugged() -> (Playtest, [V3; 3]) {
    let sockets = [v(0.5, 1.4, 0.8), v(-0.5, 1.4, 0.8), v(0.0, 1.6, 0.8)];
    let test = Playtest::new()
        .meter("out")
        .spawn("it", at("cable", v(0.0, 1.37, 0.8), "cable.length = 1.2, cable.targets = 'out'"));
    let names = ["a", "b", "c"].into_iter().zip(sockets);
    (
        names.fold(test, |test, (name, place)| test.spawn(name, at("plug_socket", place, ""))),
        sockets,
    )
}

#[test]
fn a_cable_carries_its_signal_while_both_ends_are_in_and_hangs_between_them() {
    let (test, [_, b, c]) = plugged();
    let test = test
        .change(0.3, "it", "signal = 0.7")
        .take(2.0, "right", b)
        .hand(2.5, "right", c - V3::z() * 0.2)
        .hand(3.0, "right", c);
    let trace = test
        .at(3.1, "right_grip = 0")
        .reload(3.5)
        .run(4.0, &["out.value", "it.middle", "c.filled"]);
    assert_eq!(
        [0.2, 1.9, 2.5, 3.4, 4.0].map(|time| trace.number(time, "out.value")),
        [1.0, 0.7, 0.0, 0.7, 0.7]
    );
    // A catenary of 1.2 m over 1 m has a = 0.47, and so sags by a (cosh(0.5 / a) - 1).
    assert_near(
        1.4 - trace.vector(1.9, "it.middle").y,
        0.47 * ((0.5f32 / 0.47).cosh() - 1.0),
        0.02,
    );
}

#[test]
fn a_mouse_and_a_pad_move_a_plug_to_another_socket() {
    for device in Device::BOTH {
        let (test, [_, b, c]) = plugged();
        let test = test.aim(b).at(0.3, device.grab(true)).look(0.6, b, AHEAD + V3::y() * 0.3).look(
            1.2,
            AHEAD + V3::y() * 0.3,
            c,
        );
        let trace = test.at(2.0, device.grab(false)).run(2.5, &["out.value", "c.filled"]);
        assert_eq!(
            [(1.1, "out.value"), (2.5, "out.value"), (2.5, "c.filled")]
                .map(|(time, it)| trace.number(time, it)),
            [0.0, 1.0, 1.0]
        );
    }
}

#[test]
fn no_pull_fall_or_teleport_stretches_it() {
    for rate in END_RATES {
        let (test, [a, b, _]) = plugged();
        let test = test
            .rate(rate)
            .take(0.5, "right", b)
            .hand(0.8, "right", b + v(-0.6, 0.0, -0.3))
            .at(1.5, "right_grip = 0");
        let trace = test.run(5.0, &["it.span", "a.filled", "it/Second plug.position"]);
        assert_near(trace.highest([0.0, 5.0], "it.span"), 1.2, 0.015);
        assert!(
            trace.flag(5.0, "a.filled")
                && (trace.vector(5.0, "it/Second plug.position") - a).y < -0.8
        );

        let test = plugged().0.rate(rate).change(0.5, "b", "position = [-3, 1.4, 0.8]");
        let trace = test.run(2.0, &["it.span", "b.filled", "out.value"]);
        assert!(trace.highest([0.6, 2.0], "it.span") < 1.215 && !trace.flag(2.0, "b.filled"));
        assert_eq!(trace.number(2.0, "out.value"), 0.0);
    }
}

#[test]
fn a_keypad_takes_its_code_from_a_mouse_a_pad_or_a_fingertip() {
    let pad = Playtest::new().meter("open").spawn(
        "it",
        at("keypad", v(0.0, 1.4, 0.6), "keypad.code = '509', keypad.targets = 'open'"),
    );
    let keys = ["5", "9", "enter", "1", "clear", "5", "0", "9", "enter"]
        .map(|key| pad.place(&format!("it/Key {key}")).handle);
    let times = (0..keys.len()).map(|index| 0.5 + index as f32);
    let by_gaze = Device::BOTH.map(|device| {
        let steps = times.clone().zip([AHEAD].into_iter().chain(keys).zip(keys));
        steps.fold(pad.clone(), |test, (time, (from, key))| {
            test.look(time, from, key)
                .at(time + 0.3, device.grab(true))
                .at(time + 0.5, device.grab(false))
        })
    });
    let pointing =
        pad.clone().hand(0.0, "right", v(0.0, 1.3, 0.3)).at(0.0, "right_curl = [1, 0, 1, 1, 1]");
    let tip = pointing.run(0.4, &["player.right_joints"]).list(0.4, "player.right_joints")[10]
        - v(0.0, 1.3, 0.3);
    let by_finger = times.clone().zip(keys).fold(pointing, |test, (time, key)| {
        let gaps = [(0.1, 0.05), (0.4, 0.0), (0.7, 0.05)];
        gaps.into_iter().fold(test, |test, (later, gap)| {
            test.hand(time + later, "right", key - tip - V3::z() * gap)
        })
    });
    for test in by_gaze.into_iter().chain([by_finger]) {
        let trace = test.reload(7.4).run(9.5, &["open.value", "it.wrong", "it.shown"]);
        assert_eq!(
            [2.4, 4.4, 5.4, 8.4].map(|time| trace.number(time, "it.shown")),
            [59.0, 1.0, 0.0, 509.0]
        );
        assert!(trace.flag(3.4, "it.wrong") && trace.highest([0.0, 8.4], "open.value") == 0.0);
        assert_eq!(trace.number(9.5, "open.value"), 1.0);
    }
}

#[test]
fn a_key_turns_its_switch_and_comes_out_only_at_off() {
    let test = Playtest::new().spawn("it", at("key_switch", v(0.0, 1.4, 0.7), ""));
    let key = test.place("it/Key").handle;
    for device in Device::BOTH {
        let trace = device
            .work(test.clone(), key, [1.0, 0.0])
            .at(1.5, device.push([-1.0, 0.0]))
            .run(2.5, &["it.on"]);
        assert_eq!([0.4, 1.5, 2.5].map(|time| trace.flag(time, "it.on")), [false, true, false]);
    }
    let back = key - V3::z() * 0.15;
    let test = twist(test.take(0.3, "right", key), [0.4, 0.8], [0.0, 100.0])
        .hand(1.0, "right", key)
        .hand(1.3, "right", back)
        .hand(1.6, "right", key);
    let test = twist(test.reload(1.7), [1.8, 2.2], [100.0, 0.0])
        .hand(2.3, "right", key)
        .hand(2.6, "right", back);
    let trace = test
        .hand(3.0, "right", back)
        .hand(3.5, "right", key + V3::z() * 0.07)
        .run(3.6, &["it.on", "it.filled"]);
    assert_eq!(
        [1.3, 2.3, 3.0, 3.6].map(|time| ["it.on", "it.filled"].map(|it| trace.flag(time, it))),
        [[true, true], [false, true], [false, false], [false, true]]
    );
}

#[test]
fn a_key_of_another_cut_does_not_go_in() {
    let test = Playtest::new().spawn("it", at("key_switch", v(0.0, 1.4, 0.7), "key.cut = 'B'"));
    assert!(!test.run(0.5, &["it.filled"]).flag(0.5, "it.filled"));
}

#[test]
fn a_padlock_goes_on_only_in_position_and_then_holds_the_control() {
    let (hasp, hook) = (v(0.0, 1.1, 0.6), v(-0.3, 1.1, 0.6));
    for (start, locks) in [(90.0, true), (0.0, false)] {
        let test = Playtest::new()
            .spawn("it", at("isolator", v(0.0, 1.4, 0.65), &format!("lever.start = {start}")))
            .spawn("hasp", at("hasp", hasp, "hasp.control = 'it', hasp.position = 1"))
            .spawn("hook", at("holder", hook, ""))
            .spawn("lock", at("padlock", hook, ""));
        let (lever, lock) = (test.place("it"), test.place("lock").handle);
        let test = test
            .take(0.3, "right", lock)
            .hand(0.8, "right", lock + hasp - hook)
            .at(0.9, "right_grip = 0")
            .hand(1.0, "right", lock + hasp - hook);
        let swing = if locks { -90.0 } else { 90.0 };
        let test = test.reload(1.2).take(1.6, "right", lever.handle).circle(
            "right",
            &lever,
            [1.6, 2.2],
            [0.0, swing],
        );
        let trace = test.run(2.5, &["hasp.filled", "it.value"]);
        assert_eq!(
            (trace.flag(2.5, "hasp.filled"), trace.number(2.5, "it.value").round()),
            (locks, 90.0)
        );
    }
}
