//! The wrench and the ratchet.

use crate::{
    devices::Device,
    playtest::*,
    screws::{HOLE, with},
};

/// Where the tool's jaw starts, in the air beside the bolt, and its handle from there.
const JAW: V3 = V3::new(0.0, 1.2, 0.5);
const HANDLE: V3 = V3::new(-0.21, 0.0, -0.016);

/// A tight bolt, with a tool that the right hand has fitted on it by 1 s.
fn fitted(tool: &str) -> (Playtest, Place) {
    let (test, bolt) = with("bolt", "screw.start_tightness = 1");
    let test = test
        .spawn("tool", format!("prefab = '{tool}', position = {}", xyz(JAW)))
        .hand(0.0, "right", JAW + HANDLE)
        .at(0.0, "right_grip = 1");
    let place = Place { handle: bolt.handle + HANDLE, ..bolt };
    (test.hand(0.4, "right", place.handle - V3::z() * 0.15).hand(0.9, "right", place.handle), place)
}

#[test]
fn fitted_on_a_head_it_is_a_lever_that_loosens_a_tight_bolt() {
    let (test, place) = fitted("wrench");
    let test = test.circle("right", &place, [1.0, 2.0], [0.0, -200.0]).circle(
        "right",
        &place,
        [2.2, 3.0],
        [-200.0, -150.0],
    );
    let trace = test.run(3.2, &["it.value", "tool.fitted", "tool.handle", "player.right_haptic"]);
    assert!(trace.flag(1.0, "tool.fitted") && trace.count([1.05, 2.0], "player.right_haptic") >= 8);
    assert_near(trace.number(3.2, "it.value"), 4.0 * 360.0 + 90.0 - 150.0, 0.1);
    assert_close(trace.vector(3.2, "tool.handle"), place.turned(-150.0), 0.003);
}

#[test]
fn a_ratchet_drives_one_way_clicks_back_and_can_be_reversed() {
    let (mut test, place) = fitted("ratchet");
    for stroke in 0..5 {
        let start = 1.0 + stroke as f32;
        test = test.circle("right", &place, [start, start + 0.4], [0.0, -62.0]).circle(
            "right",
            &place,
            [start + 0.5, start + 0.9],
            [-62.0, 0.0],
        );
    }
    let trace = test
        .at(4.95, "right_trigger = 1")
        .run(6.0, &["it.value", "tool.handle", "player.right_haptic", "tool.clockwise"]);
    let tight = 4.0 * 360.0 + 90.0;
    assert_near(trace.number(4.95, "it.value"), tight - 4.0 * 62.0, 0.1);
    assert_eq!(trace.count([3.5, 3.95], "player.right_haptic"), 4);
    assert_close(trace.vector(4.95, "tool.handle"), place.handle, 0.003);
    assert_near(trace.number(6.0, "it.value"), tight - 3.0 * 62.0, 0.1);
}

#[test]
fn it_stays_on_the_bolt_when_let_go_and_comes_off_when_lifted() {
    let (test, place) = fitted("wrench");
    let test = test.at(1.0, "right_grip = 0").take(2.0, "left", place.handle).hand(
        2.5,
        "left",
        place.handle - V3::z() * 0.3,
    );
    let trace = test.run(3.0, &["tool.fitted", "tool.position", "it.tightness"]);
    assert!(trace.flag(1.9, "tool.fitted") && !trace.flag(3.0, "tool.fitted"));
    assert!(
        trace.vector(3.0, "tool.position").z < HOLE.z - 0.15
            && trace.number(3.0, "it.tightness") == 1.0
    );
}

#[test]
fn a_bolt_that_it_turns_right_out_drops_and_leaves_it_in_the_hand() {
    let (test, place) = fitted("wrench");
    let trace = test
        .circle("right", &place, [1.0, 5.0], [0.0, -1570.0])
        .run(7.0, &["it.free", "it.pivot.y", "tool.fitted", "tool.held"]);
    assert!(
        trace.flag(7.0, "it.free")
            && trace.flag(7.0, "tool.held")
            && !trace.flag(7.0, "tool.fitted")
    );
    assert!(trace.number(7.0, "it.pivot.y") < 0.1);
}

#[test]
fn a_mouse_or_a_pad_picks_it_up_fits_it_reverses_it_and_takes_it_off() {
    for (device, tool) in
        Device::BOTH.into_iter().flat_map(|device| [(device, "ratchet"), (device, "wrench")])
    {
        let (test, bolt) = with("bolt", "screw.start_tightness = 1");
        let test = test.spawn("wall", "box = [3, 3, 0.1], position = [0, 1.5, 0.87]").spawn(
            "tool",
            format!("prefab = '{tool}', position = [0.5, 0.005, 0.6], rotation = [90, 0, 0]"),
        );
        let handle = test.place("tool").handle;
        let test = test.aim(handle).at(0.3, device.grab(true)).look(1.0, handle, bolt.handle);
        // Its handle is on the right, so up is anticlockwise.
        let test = test
            .at(2.0, device.push([0.0, 1.0]))
            .at(3.0, device.push([0.0, 0.0]))
            .at(3.1, device.button("right", "west", true));
        let test = test
            .at(3.5, device.push([0.0, -1.0]))
            .at(5.0, device.push([0.0, 0.0]))
            .at(5.2, device.button("middle", "east", true))
            .at(5.4, device.button("middle", "east", false));
        let trace = test.run(6.0, &["tool.fitted", "tool.held", "it.seated", "it.tightness"]);
        assert!(
            trace.flag(2.0, "tool.fitted") && !trace.flag(3.0, "it.seated"),
            "{tool} by {device:?}"
        );
        assert!(
            trace.number(5.0, "it.tightness") == 1.0
                && !trace.flag(6.0, "tool.fitted")
                && trace.flag(6.0, "tool.held"),
            "{tool} by {device:?}"
        );
    }
}
