//! Torque, the tools that limit it, and flanges.

use crate::{
    devices::Device,
    playtest::*,
    screws::{HOLE, twist, with},
};

const JAW: V3 = V3::new(0.0, 1.2, 0.5);
const HANDLE: V3 = V3::new(-0.21, 0.0, -0.016);
const SEATED: &str = "screw.start = 4";

/// A bolt, and a wrench that the right hand has offered to it by 1 s.
fn offered(bolt: &str, tool: &str, set: &str) -> (Playtest, Place) {
    offered_to(with("bolt", bolt), tool, set)
}

fn offered_to((test, bolt): (Playtest, Place), tool: &str, set: &str) -> (Playtest, Place) {
    let test = test
        .spawn("tool", format!("prefab = '{tool}', position = {}, set = {{ {set} }}", xyz(JAW)))
        .hand(0.0, "right", JAW + HANDLE)
        .at(0.0, "right_grip = 1");
    let place = Place { handle: bolt.handle + HANDLE, ..bolt };
    (test.hand(0.4, "right", place.handle - V3::z() * 0.15).hand(0.9, "right", place.handle), place)
}

/// A screw, and a tool on a hook that a mouse or a pad has taken and fitted by 2 s.
fn fitted_by(
    device: Device,
    (screw, set): (&str, &str),
    (tool, tool_set): (&str, &str),
) -> Playtest {
    let ((test, head), hook) = (with(screw, set), xyz(v(0.5, 1.5, 0.9)));
    let test = test
        .spawn("hook", format!("prefab = 'holder', position = {hook}"))
        .spawn("tool", format!("prefab = '{tool}', position = {hook}, set = {{ {tool_set} }}"));
    let handle = test.place("tool").handle;
    test.aim(handle).at(0.3, device.grab(true)).look(0.8, handle, head.handle)
}

#[test]
fn full_torque_is_the_nut_factor_times_preload_times_diameter() {
    // ISO 898-1 gives class 8.8 a proof load of 147 kN in M20, and 21.2 kN in M8.
    for (prefab, set, wanted) in [
        ("bolt", "", 0.2 * 0.75 * 147_000.0 * 0.02),
        ("bolt", ", screw.nut_factor = 0.15", 0.15 * 0.75 * 147_000.0 * 0.02),
        ("bolt_m8", "", 0.2 * 0.75 * 21_200.0 * 0.008),
        ("bolt", ", screw.preload = 50", 0.2 * 50_000.0 * 0.02),
    ] {
        let trace =
            with(prefab, &format!("screw.start_tightness = 1{set}")).0.run(0.1, &["it.torque"]);
        assert_near(trace.number(0.1, "it.torque"), wanted, wanted * 0.01);
    }
    let (test, place) = with("bolt", SEATED);
    let trace = twist(test.take(0.3, "right", place.handle), [0.4, 1.0], [0.0, 90.0])
        .run(1.0, &["it.torque"]);
    assert!(
        (1.0..6.0).contains(&trace.number(1.0, "it.torque")),
        "fingers make a few newton metres"
    );
}

#[test]
fn a_torque_wrench_clicks_at_its_setting_and_goes_on_if_it_is_forced() {
    for rate in END_RATES {
        let (test, place) = offered(SEATED, "torque_wrench", "wrench.torque = 200");
        let test = test.rate(rate).circle("right", &place, [1.0, 2.0], [0.0, 60.0]).reload(2.1);
        let trace = test
            .circle("right", &place, [3.0, 4.0], [60.0, 80.0])
            .run(4.0, &["it.torque", "player.right_haptic"]);
        let (torques, pulses) = (
            trace.numbers([1.0, 2.0], "it.torque"),
            trace.numbers([1.0, 2.0], "player.right_haptic"),
        );
        let clicks: Vec<_> =
            torques.iter().zip(pulses).filter(|(_, pulse)| *pulse == 1.0).collect();
        assert_eq!(clicks.len(), 1);
        assert_near(*clicks[0].0, 200.0, 0.1);
        assert_near(trace.number(3.0, "it.torque"), 200.0, 0.1);
        assert!(trace.number(4.0, "it.torque") > 260.0);
    }
}

#[test]
fn a_mouse_and_a_pad_set_it_and_stop_at_its_click() {
    for device in Device::BOTH {
        let trigger = |is_down| device.button("right", "west", is_down);
        let test = fitted_by(device, ("bolt", SEATED), ("torque_wrench", ""))
            .at(2.0, trigger(true))
            .at(2.1, trigger(false));
        let test = test.at(2.3, device.push([0.0, -1.0])).at(2.9, device.push([0.0, 0.0]));
        let trace = test.run(3.0, &["it.torque", "tool.setting", "tool.shown"]);
        assert_eq!(["tool.setting", "tool.shown"].map(|it| trace.number(3.0, it)), [200.0; 2]);
        assert_near(trace.number(3.0, "it.torque"), 200.0, 0.1);
    }
}

#[test]
fn a_bolt_goes_under_within_and_over_its_range_and_then_strips_until_it_is_reset() {
    let range = "screw.min_torque = 300, screw.max_torque = 400, screw.strips_at = 1.5";
    let names = ["under", "within", "over", "stripped"];
    let wires = names.map(|name| format!("screw.{name}_targets = '{name}'")).join(", ");
    let bolt = format!(
        "prefab = 'bolt', position = {}, set = {{ {SEATED}, {range}, {wires} }}",
        xyz(HOLE)
    );
    let test =
        names.into_iter().fold(Playtest::new().spawn("it", bolt), |test, name| test.meter(name));
    let head = test.place("it");
    let (test, place) = offered_to((test, head), "wrench", "");
    let test = test.spawn("reset", "scripts = ['reset'], set = { reset.part = 'it' }");
    let test = test.circle("right", &place, [1.0, 4.0], [0.0, 200.0]).reload(4.2).change(
        4.5,
        "reset",
        "signal = 1",
    );
    let trace = test.run(
        5.0,
        &[
            "it.torque",
            "it.stripped",
            "it.seated",
            "under.value",
            "within.value",
            "over.value",
            "stripped.value",
        ],
    );
    let span = [1.0, 4.0];
    for (index, torque) in trace.numbers(span, "it.torque").into_iter().enumerate() {
        let wanted =
            [torque < 299.7, (299.7..=400.4).contains(&torque), torque > 400.4].map(f32::from);
        assert_eq!(
            ["under.value", "within.value", "over.value"].map(|it| trace.numbers(span, it)[index]),
            wanted,
            "{torque}"
        );
    }
    assert_near(trace.highest(span, "it.torque"), 1.5 * 441.0, 8.0);
    assert_eq!(
        ["it.torque", "it.stripped", "it.seated", "stripped.value"].map(|it| trace.number(4.4, it)),
        [0.0, 1.0, 1.0, 1.0]
    );
    assert!(!trace.flag(5.0, "it.stripped"));
}

#[test]
fn a_tool_fits_only_its_own_size_and_head() {
    for (size, fits) in [("M20", true), ("M16", false)] {
        let (test, _) = offered(SEATED, "wrench", &format!("wrench.size = '{size}'"));
        assert_eq!(test.run(1.2, &["tool.fitted"]).flag(1.2, "tool.fitted"), fits);
    }
    for (screw, fitting) in
        [("bolt", "wrench"), ("slotted_screw", "screwdriver"), ("cross_screw", "cross_screwdriver")]
    {
        for tool in ["wrench", "screwdriver", "cross_screwdriver", "power_driver"] {
            let trace =
                fitted_by(Device::Mouse, (screw, SEATED), (tool, "")).run(2.0, &["tool.fitted"]);
            assert_eq!(
                trace.flag(2.0, "tool.fitted"),
                [fitting, "power_driver"].contains(&tool),
                "{tool} on {screw}"
            );
        }
    }
}

#[test]
fn a_screwdriver_is_twisted_by_a_mouse_a_pad_or_a_wrist() {
    for device in Device::BOTH {
        let test = fitted_by(device, ("cross_screw", "screw.start = 3"), ("cross_screwdriver", ""))
            .at(2.0, device.push([1.0, 0.0]));
        let off = |is_down| {
            format!(
                "{} = {{ {} = {is_down} }}",
                ["keys", "pad"][device as usize],
                ["g", "east"][device as usize]
            )
        };
        let test = test.at(3.5, device.push([0.0, 0.0])).at(3.6, off(true)).at(3.7, off(false));
        let trace = test.run(4.0, &["it.tightness", "tool.fitted", "tool.held"]);
        assert_eq!(
            ["it.tightness", "tool.fitted", "tool.held"].map(|it| trace.number(4.0, it)),
            [1.0, 0.0, 1.0],
            "{device:?}"
        );
    }
    // The blade leaves the fist on the thumb's side, so the thumb points at the screw.
    let (test, head) = with("slotted_screw", "screw.start_tightness = 1");
    let fist = head.handle - V3::z() * 0.165;
    let test = test
        .spawn(
            "tool",
            format!("prefab = 'screwdriver', position = {}", xyz(head.handle - V3::z() * 0.2)),
        )
        .hand(0.0, "right", fist - V3::z() * 0.2)
        .at(0.0, "right_grip = 1, right_hand_rotation = [90, 0, 0]")
        .hand(0.6, "right", fist)
        .at(1.0, "right_hand_rotation = [90, 0, 0]")
        .at(2.0, "right_hand_rotation = [90, 0, -120]");
    assert_near(
        test.run(2.1, &["it.value"]).number(2.1, "it.value"),
        4.0 * 360.0 + 90.0 - 120.0,
        0.5,
    );
}

#[test]
fn a_power_driver_runs_at_its_speed_until_its_clutch_slips_and_a_tap_reverses_it() {
    for device in Device::BOTH {
        let trigger = |is_down| device.button("right", "west", is_down);
        let test =
            fitted_by(device, ("cross_screw", ""), ("power_driver", "")).at(2.0, trigger(true));
        let trace = test.run(4.5, &["it.value", "it.torque"]);
        assert_near(
            trace.number(3.0, "it.value") - trace.number(2.5, "it.value"),
            180.0 * 6.0 * 0.5,
            1.0,
        );
        assert_near(trace.number(4.5, "it.torque"), 4.0, 0.01);

        let test =
            fitted_by(device, ("cross_screw", "screw.start_tightness = 1"), ("power_driver", ""));
        let trace = test
            .at(0.5, trigger(true))
            .at(0.6, trigger(false))
            .at(2.0, trigger(true))
            .run(4.5, &["it.free", "tool.clockwise"]);
        assert!(trace.flag(4.5, "it.free") && !trace.flag(4.5, "tool.clockwise"));
    }
    let ((test, head), grip) = (with("cross_screw", ""), v(0.0, -0.08, -0.175));
    let test = test
        .spawn(
            "tool",
            format!("prefab = 'power_driver', position = {}", xyz(head.handle - V3::z() * 0.2)),
        )
        .hand(0.0, "right", head.handle + grip - V3::z() * 0.2)
        .at(0.0, "right_grip = 1")
        .hand(0.6, "right", head.handle + grip)
        .at(1.0, "right_trigger = 1");
    let trace = test.run(3.0, &["it.torque", "tool.up"]);
    assert_near(trace.number(3.0, "it.torque"), 4.0, 0.01);
    assert_close(trace.vector(1.5, "tool.up"), V3::y(), 0.02);
}

#[test]
fn a_wrench_comes_back_to_its_handle_after_each_lift() {
    let (test, place) = offered(SEATED, "wrench", "");
    let back = place.handle - V3::z() * 0.3;
    let trace =
        test.hand(1.0, "right", place.handle).hand(1.5, "right", back).run(2.0, &["tool.handle"]);
    assert_close(trace.vector(2.0, "tool.handle"), back, 0.01);
}

#[test]
fn a_flange_spaces_any_number_of_bolts_and_is_sealed_only_on_a_good_gasket() {
    let mut test = Playtest::new().spawn(
        "it",
        format!("prefab = 'bare_flange', position = {}, set = {{ flange.torque = 80 }}", xyz(HOLE)),
    );
    for index in 0..5 {
        test = test.spawn(
            &format!("b{index}"),
            "prefab = 'flange_bolt', parent = 'it/Cover place', position = [0, 0.1, -0.011]",
        );
    }
    let probes = [
        "it.sealed",
        "it.passes",
        "b0.position",
        "b1.position",
        "b2.position",
        "b3.position",
        "b4.position",
        "b4.torque",
    ];
    let trace = test.reload(0.3).change(0.6, "it/Gasket", "delete = true").run(1.0, &probes);
    assert_eq!(
        ["it.sealed", "it.passes", "b4.torque"].map(|it| trace.number(0.5, it)),
        [1.0, 3.0, 80.0]
    );
    let places: Vec<_> = probes[2..7].iter().map(|it| trace.vector(0.5, it)).collect();
    for place in &places {
        let nearest =
            places.iter().map(|it| (it - place).norm()).filter(|&it| it > 0.0).fold(9.0, f32::min);
        assert_near(nearest, 2.0 * 0.175 * 36f32.to_radians().sin(), 1e-4);
    }
    assert!(!trace.flag(1.0, "it.sealed"));
}
