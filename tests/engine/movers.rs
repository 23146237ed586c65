//! A mover crushes nothing and flings nothing, and a control's solid part stops at what is in its way.

use crate::playtest::*;

/// A kinematic slab that `set` moves when it is told to, at 0.2 s.
fn mover(test: Playtest, size: [f32; 3], position: [f32; 3], set: &str) -> Playtest {
    let keys =
        format!("box = {size:?}, position = {position:?}, body = 'kinematic', scripts = ['mover']");
    let test = test.meter("alarm").spawn(
        "mover",
        format!("{keys}, set = {{ mover = {{ blocked_targets = 'alarm', {set} }} }}"),
    );
    test.change(0.2, "mover", "signal = 1")
}

#[test]
fn a_ram_pushes_a_player_or_a_row_of_things_to_a_wall_and_goes_on_when_they_are_gone() {
    for (rate, seconds) in END_RATES.into_iter().flat_map(|rate| [(rate, 2.0), (rate, 0.0)]) {
        // Each with the room that it takes up.
        for (things, depth) in
            [(&["player"][..], 0.49), (&["ball"], 0.12), (&["crate", "crate", "barrel"], 1.18)]
        {
            let test =
                Playtest::default().rate(rate).block("wall", [4.0, 3.0, 0.02], [0.0, 1.5, 3.01]);
            let test = things.iter().enumerate().fold(test, |test, (index, prefab)| {
                let y = match *prefab {
                    "crate" => 0.15,
                    "ball" => 0.06,
                    _ => 0.0,
                };
                test.spawn(
                    &format!("it{index}"),
                    format!(
                        "prefab = '{prefab}', position = [0, {y}, {}]",
                        1.0 + 0.55 * index as f32
                    ),
                )
            });
            let test = mover(
                test,
                [3.0, 2.0, 0.1],
                [0.0, 1.0, -0.05],
                &format!("slide = [0, 0, 3], seconds = {seconds}"),
            );
            let test = (0..things.len()).fold(test, |test, index| {
                test.change(5.0, &format!("it{index}"), "position = [9, 1, 0]")
            });
            let trace = test.run(
                7.0,
                &[
                    "mover.value",
                    "mover.blocked",
                    "alarm.value",
                    "it0.velocity.length",
                    "it0.position.z",
                ],
            );
            assert_near(trace.number(4.9, "mover.value") * 3.0, 3.0 - depth, 0.03);
            assert!(
                trace.lowest([4.0, 4.9], "alarm.value") == 1.0 && trace.flag(4.9, "mover.blocked"),
                "{things:?}"
            );
            assert!(
                trace.highest([0.0, 4.9], "it0.velocity.length") < 1.5
                    && trace.number(4.9, "it0.position.z") < 3.0,
                "{things:?}"
            );
            assert_eq!(
                (trace.number(7.0, "mover.value"), trace.flag(7.0, "mover.blocked")),
                (1.0, false)
            );
        }
    }
}

#[test]
fn a_press_stops_on_a_head_or_a_crate_and_can_go_back_and_try_again() {
    for rate in END_RATES {
        for (thing, top) in
            [("prefab = 'player'", 1.795), ("prefab = 'crate', position = [0, 0.15, 0]", 0.3)]
        {
            let press = |set: &str| {
                mover(
                    Playtest::default().rate(rate).spawn("it", thing),
                    [2.0, 0.2, 2.0],
                    [0.0, 2.6, 0.0],
                    &format!("slide = [0, -2.5, 0], seconds = 1, {set}"),
                )
            };
            let trace = press("goes_back = false")
                .at(1.0, "hitch = 0.25")
                .run(3.0, &["mover.position.y", "it.position.y"]);
            assert_near(trace.number(3.0, "mover.position.y") - 0.1, top, 0.015);
            assert_near(
                trace.lowest([0.0, 3.0], "it.position.y"),
                trace.number(0.0, "it.position.y"),
                0.01,
            );

            let test = press("goes_back = true").change(1.5, "it", "position = [9, 1, 0]");
            let trace = test.run(5.0, &["mover.value", "alarm.rises"]);
            assert_eq!(
                [
                    trace.lowest([0.7, 3.0], "mover.value"),
                    trace.number(5.0, "mover.value"),
                    trace.number(5.0, "alarm.rises")
                ],
                [0.0, 1.0, 1.0]
            );
        }
    }
}

#[test]
fn a_swinging_mover_stops_at_a_thing_against_a_wall() {
    for test in END_RATES.map(|rate| Playtest::default().rate(rate)) {
        let test = test
            .block("wall", [0.1, 2.0, 4.0], [-0.05, 1.0, -2.0])
            .spawn("it", "prefab = 'crate', position = [0.16, 0.15, -0.8]");
        let test = test.spawn(
            "mover",
            "scripts = ['mover'], set = { mover = { slide = [0, 0, 0], swing = 90, seconds = 1 } }",
        );
        let test = test
            .spawn("leaf", "box = [1.2, 1, 0.05], position = [0.6, 0.52, 0], parent = 'mover'")
            .change(0.2, "mover", "signal = 1");
        let trace = test.run(3.0, &["mover.value", "mover.blocked", "it.position.x"]);
        assert!(trace.flag(3.0, "mover.blocked") && trace.number(3.0, "mover.value") < 0.8);
        assert!(trace.lowest([0.0, 3.0], "it.position.x") > 0.14);
    }
}

#[test]
fn a_fast_lift_tosses_nothing_and_is_not_slowed_by_its_rider() {
    for rate in END_RATES {
        let lift = |thing| {
            mover(
                Playtest::default().rate(rate).spawn("it", thing),
                [2.0, 0.1, 2.0],
                [0.0, 0.05, 0.0],
                "slide = [0, 6, 0], seconds = 1",
            )
        };
        // At 6 m/s, a dead stop would toss it by 1.8 m.
        let trace = lift("prefab = 'crate', position = [0, 0.25, 0]")
            .run(3.0, &["it.position.y", "alarm.rises"]);
        assert!(
            trace.highest([0.0, 3.0], "it.position.y") < 6.25 + 0.12
                && trace.number(3.0, "alarm.rises") == 0.0
        );
        assert_near(trace.number(3.0, "it.position.y"), 6.25, 0.005);
        let trace = lift("prefab = 'player', position = [0, 0.1, 0]")
            .run(2.0, &["it.position.y", "mover.value", "alarm.rises"]);
        assert_eq!(
            [trace.number(1.22, "mover.value"), trace.number(2.0, "alarm.rises")],
            [1.0, 0.0]
        );
        assert_near(trace.number(2.0, "it.position.y"), 6.1, 0.01);
    }
}

#[test]
fn a_drawer_carries_what_lies_in_it_however_hard_it_is_snatched_and_on_a_moving_truck() {
    for (rate, is_driven) in END_RATES.into_iter().flat_map(|rate| [(rate, false), (rate, true)]) {
        let test = Playtest::default()
            .rate(rate)
            .spawn("road", "prefab = 'path', points = [[0, 0, 0], [0, 0, 90]]");
        let test = test.spawn("truck", format!("prefab = 'vehicle', set = {{ path_follower = {{ path = 'road', running = {is_driven} }} }}"));
        let test = test.spawn("player", "prefab = 'player', position = [0, 0.55, -0.5]");
        let test =
            test.spawn("it", "prefab = 'drawer', parent = 'truck', position = [0, 0.55, 0.5]");
        let test = test
            .spawn("fuse", "prefab = 'fuse', position = [0, 0.605, 0.5], rotation = [0, 0, 90]");
        let handle = v(0.0, 0.085, 0.775);
        let test = test
            .take(3.5, "right", handle)
            .hand(3.55, "right", handle - V3::z() * 0.3)
            .hand(4.0, "right", handle - V3::z() * 0.3)
            .hand(4.05, "right", handle + V3::z() * 0.05);
        let trace = test.run(4.5, &["fuse.position", "truck.position", "truck.speed", "it.value"]);
        let fuse =
            |time| trace.vector(time, "fuse.position") - trace.vector(time, "truck.position");
        assert_near(trace.number(3.9, "it.value"), 0.28, 1e-3);
        assert_close(fuse(3.9), fuse(3.3) - V3::z() * 0.28, 0.01);
        assert_close(fuse(4.5), v(0.0, 0.6, 0.5), 0.03);
        assert_near(trace.number(3.3, "truck.speed"), if is_driven { 6.94 } else { 0.0 }, 0.05);
    }
}

#[test]
fn a_drawer_or_a_lever_with_a_solid_part_stops_at_an_obstacle_and_knocks_once() {
    for test in Playtest::at_each_rate() {
        // The drawer's front is at z = 0.606, and the post's face is at 0.5.
        let drawer = test.clone().spawn("it", "prefab = 'drawer', position = [0, 0.9, 0.8]").block(
            "post",
            [0.04, 2.0, 0.04],
            [0.15, 1.0, 0.48],
        );
        let handle = drawer.place("it").handle;
        let trace = drawer
            .take(0.3, "right", handle)
            .hand(0.8, "right", handle - V3::z() * 0.28)
            .run(1.0, &["it.value", "player.right_haptic"]);
        assert_near(trace.number(1.0, "it.value"), 0.106, 0.006);
        assert_eq!(trace.count([0.0, 1.0], "player.right_haptic"), 1);

        let lever = test
            .spawn("it", "prefab = 'lever', position = [0, 0.9, 0.7]")
            .spawn("bar", "box = [0.3, 0.3, 0.02], parent = 'it/Part', position = [0, 0.15, 0]");
        let lever = lever.block("post", [0.04, 2.0, 0.04], [0.12, 1.0, 0.53]);
        let place = lever.place("it");
        let lever = lever
            .take(0.3, "right", place.handle)
            .circle("right", &place, [0.3, 0.8], [0.0, 45.0])
            .circle("right", &place, [1.0, 1.5], [45.0, -45.0]);
        let trace = lever.run(1.6, &["it.value"]);
        // The bar's corner, 0.3 m out and 1 cm thick, comes 0.15 m forward.
        assert_near(trace.number(1.0, "it.value"), (0.15f32 / 0.3).asin().to_degrees() - 1.9, 1.2);
        assert_eq!(trace.number(1.6, "it.value"), -45.0);
    }
}

#[test]
fn a_door_and_a_lift_sound_for_as_long_as_they_move() {
    for (prefab, seconds) in [("door", 0.5), ("lift", 3.0)] {
        let trace = Playtest::default()
            .spawn("it", format!("prefab = '{prefab}'"))
            .change(1.0, "it", "signal = 1")
            .run(5.0, &["it.playing"]);
        assert_eq!(trace.count([0.0, 1.0], "it.playing"), 0);
        assert_near(trace.count([0.0, 5.0], "it.playing") as f32 / 90.0, seconds, 0.03);
    }
}
