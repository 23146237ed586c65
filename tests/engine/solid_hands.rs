//! A tracked hand stops at what is solid, and works only what it can reach.

use crate::{devices::Device, playtest::*};

/// Metres from the middle of a hand to a surface that it rests on.
const HAND: f32 = 0.042;

/// Its near face is at z = 0.45.
fn walled(test: Playtest) -> Playtest {
    test.block("wall", [4.0, 3.0, 0.02], [0.0, 1.5, 0.46])
}

#[test]
fn the_reported_faults_are_mended_at_each_rate() {
    let (cases, folder) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/solid"), tempfile::tempdir().unwrap());
    for (case, rate) in std::fs::read_dir(cases)
        .unwrap()
        .flatten()
        .flat_map(|it| [60, 90, 144].map(|rate| (it.path(), rate)))
    {
        let text = std::fs::read_to_string(&case).unwrap();
        let name = format!("{rate}_{}", case.file_name().unwrap().display());
        std::fs::write(folder.path().join(name), format!("rate = {rate}\n{text}")).unwrap();
    }
    let output = fulcrum().arg("playtest").arg(folder.path()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("102 passed"), "{report}");
}

#[test]
fn it_stops_at_a_wall_however_fast_slides_along_it_and_comes_back() {
    for test in Playtest::at_each_rate() {
        let test = walled(test)
            .hand(0.2, "right", v(0.0, 1.2, 0.1))
            .hand(0.21, "right", v(0.0, 1.2, 0.8))
            .hand(0.5, "right", v(0.0, 1.2, 0.8))
            .hand(1.0, "right", v(0.4, 1.5, 0.8))
            .hand(1.2, "right", v(0.4, 1.5, 0.8))
            .hand(1.3, "right", v(0.4, 1.5, 3.0))
            .hand(1.5, "right", v(0.4, 1.5, 3.0))
            .hand(1.8, "right", v(0.1, 1.0, 0.2));
        let trace = test.run(2.0, &["player.right_hand", "player.right_hand.z"]);
        assert_close(trace.vector(0.4, "player.right_hand"), v(0.0, 1.2, 0.45 - HAND), 0.005);
        assert_close(trace.vector(1.15, "player.right_hand"), v(0.4, 1.5, 0.45 - HAND), 0.005);
        assert!(trace.highest([0.0, 2.0], "player.right_hand.z") < 0.42);
        assert_close(trace.vector(2.0, "player.right_hand"), v(0.1, 1.0, 0.2), 1e-4);
    }
}

#[test]
fn it_rests_on_a_table_reaches_under_one_and_keeps_its_place_on_a_moving_deck() {
    for (test, speed) in Playtest::at_each_rate()
        .into_iter()
        .zip([9.0, 0.0])
        .chain(Playtest::at_each_rate().map(|it| (it, 5.0)))
    {
        let moving = |keys| format!("{keys}, body = 'kinematic', velocity = [0, 0, {speed}]");
        let test = test
            .change(0.0, "player", format!("position = [0, 0.1, 0], velocity = [0, 0, {speed}]"))
            .spawn("deck", moving("box = [4, 0.1, 6], position = [0, 0.05, 0]"))
            .spawn("table", moving("box = [2, 0.04, 0.8], position = [0, 0.98, 0.75]"));
        let path = [
            (0.5, 1.2, 0.6),
            (0.8, 0.7, 0.6),
            (1.2, 0.7, 0.6),
            (1.5, 0.7, 0.1),
            (1.7, 0.7, 0.1),
            (2.0, 0.7, 0.6),
        ];
        let test = path
            .into_iter()
            .fold(test, |test, (time, y, z)| test.hand(time, "right", v(0.0, y, z)));
        let trace = test.run(2.5, &["player.right_hand", "player.position"]);
        let hand =
            |time| trace.vector(time, "player.right_hand") - trace.vector(time, "player.position");
        assert_close(hand(1.1), v(0.0, 0.9 + HAND, 0.6), 0.006);
        assert_close(hand(2.5), v(0.0, 0.7, 0.6), 0.002);
    }
}

#[test]
fn it_pushes_a_loose_thing_with_a_bounded_force_and_does_not_knock_it_away() {
    // Friction is 0.8, so 150 N slides up to 19 kg.
    for test in Playtest::at_each_rate() {
        for (thing, moves) in [
            ("box = [0.3, 0.3, 0.3], body = 'dynamic', mass = 5", true),
            ("prefab = 'crate'", true),
            ("box = [0.3, 0.3, 0.3], body = 'dynamic', mass = 25", false),
        ] {
            let test = test
                .clone()
                .block("table", [2.0, 1.0, 2.0], [0.0, 0.5, 1.3])
                .spawn("it", format!("{thing}, position = [0, 1.15, 0.6]"));
            let test =
                test.hand(0.3, "right", v(0.0, 1.08, 0.3)).hand(1.5, "right", v(0.0, 1.08, 0.9));
            let trace = test.run(2.0, &["it.position.z", "it.velocity.length"]);
            let z = trace.number(2.0, "it.position.z");
            assert!(
                if moves { (0.8..1.15).contains(&z) } else { (z - 0.6).abs() < 0.005 },
                "{thing}: {z}"
            );
            // What a spring pushes from rest goes at up to twice the hand's 0.5 m/s.
            assert!(trace.highest([0.0, 2.0], "it.velocity.length") < 1.0, "{thing}");
        }
    }
}

#[test]
fn nothing_is_taken_pressed_or_turned_through_a_thin_plate_but_all_are_without_it() {
    for test in Playtest::at_each_rate() {
        for prefab in ["button", "knob", "bolt", "screw", "switch", "valve_wheel", "fuse"] {
            let test = test
                .clone()
                .spawn("it", format!("prefab = '{prefab}', position = [0, 1.2, 0.6]"))
                .block("shelf", [0.5, 0.02, 0.1], [0.0, 1.12, 0.6]);
            let handle = test.place("it").handle;
            // The hand is as near as it can be, and well within the thing's reach.
            let gap = if prefab == "fuse" { 0.035 } else { 0.012 };
            let covered =
                test.clone().block("plate", [3.0, 3.0, 0.004], [0.0, 1.5, handle.z - gap]);
            for (test, is_held) in [(test, true), (covered, false)] {
                let trace = test
                    .hand(0.0, "right", v(0.0, 1.2, 0.1))
                    .take(0.5, "right", handle)
                    .run(0.8, &["it.held"]);
                assert_eq!(trace.count([0.0, 0.8], "it.held") > 0, is_held, "{prefab}");
            }
        }
    }
}

#[test]
fn a_mouse_or_a_pad_turns_no_bolt_behind_a_plate() {
    for (device, is_covered) in Device::BOTH.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let test = Playtest::new().spawn("it", "prefab = 'bolt', position = [0, 1.7, 1]");
        let handle = test.place("it").handle;
        let test = if is_covered {
            test.block("plate", [0.3, 0.3, 0.004], [0.0, 1.7, handle.z - 0.012])
        } else {
            test
        };
        assert_eq!(
            test.at(0.3, device.grab(true)).run(0.5, &["it.held"]).flag(0.5, "it.held"),
            !is_covered
        );
    }
}

#[test]
fn a_handle_by_its_own_base_is_taken_from_every_side_that_it_was() {
    for way in [V3::x(), -V3::x(), V3::y(), -V3::y(), V3::z(), -V3::z()] {
        // Each is within its reach of a wall, and the last is sunk in that.
        for (prefab, z) in [("knob", 0.45), ("bolt_m8", 0.44), ("bolt", 0.47)] {
            let test = walled(Playtest::new())
                .spawn("it", format!("prefab = '{prefab}', position = [0, 1.3, {z}]"));
            let test = test.clone().hand(0.0, "right", v(-0.2, 1.0, 0.0)).take(
                0.5,
                "right",
                test.place("it").handle + way * 0.06,
            );
            assert!(test.run(1.0, &["it.held"]).flag(1.0, "it.held"), "{prefab} from {way:?}");
        }
    }
}

#[test]
fn a_hold_ends_when_a_door_comes_between() {
    for test in Playtest::at_each_rate() {
        let test = test.spawn("it", "prefab = 'lever', position = [0, 0.9, 0.7]").block(
            "shutter",
            [4.0, 3.0, 0.02],
            [0.0, 9.0, 0.4],
        );
        let (handle, test) =
            (test.place("it").handle, test.change(1.0, "shutter", "position = [0, 1.5, 0.4]"));
        let by_gaze =
            Device::BOTH.map(|device| test.clone().aim(handle).at(0.3, device.grab(true)));
        for test in by_gaze.into_iter().chain([test.take(0.3, "right", handle)]) {
            let trace = test.run(1.5, &["it.held", "player.right_hand.z"]);
            assert!(trace.flag(0.9, "it.held") && !trace.flag(1.3, "it.held"));
            assert!(trace.number(1.5, "player.right_hand.z") < 0.39);
        }
    }
}

#[test]
fn a_socket_and_a_bolt_take_nothing_through_a_cover() {
    for (test, is_covered) in
        Playtest::at_each_rate().into_iter().flat_map(|it| [(it.clone(), true), (it, false)])
    {
        let test = if is_covered { walled(test) } else { test };
        let fuse = test
            .clone()
            .spawn("socket", "prefab = 'socket', position = [0, 1.2, 0.52]")
            .spawn("it", "prefab = 'fuse', position = [0, 1.2, 0.2]");
        let fuse = fuse
            .hand(0.0, "right", v(0.0, 1.2, 0.2))
            .at(0.0, "right_grip = 1")
            .hand(0.5, "right", v(0.0, 1.2, 0.5))
            .at(0.7, "right_grip = 0");
        assert_eq!(fuse.run(1.0, &["socket.filled"]).flag(1.0, "socket.filled"), !is_covered);

        let wrench = test
            .spawn("bolt", "prefab = 'bolt', position = [0, 1.2, 0.495]")
            .spawn("it", "prefab = 'wrench', position = [0, 1.2, 0.2]");
        let handle = wrench.place("it").handle;
        let wrench = wrench.hand(0.0, "right", handle).at(0.0, "right_grip = 1").hand(
            0.5,
            "right",
            handle + V3::z() * 0.28,
        );
        assert_eq!(wrench.run(1.0, &["it.fitted"]).flag(1.0, "it.fitted"), !is_covered);
    }
}
