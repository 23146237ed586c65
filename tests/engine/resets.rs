//! A reset puts back every kind of state.

use crate::playtest::{Playtest, assert_close, v};

#[test]
fn a_reset_puts_back_every_kind_of_thing() {
    let watch = [
        "lever.value",
        "ball.position",
        "clay.deepest",
        "screw.free",
        "screw.value",
        "cart.position",
        "socket.filled",
        "fuse.position",
    ];
    let trace = Playtest::new()
        .spawn("bay", "position = [0, 0, 0]")
        .spawn("reset", "prefab = 'reset', parent = 'bay', position = [5, 0, 0]")
        .spawn("lever", "prefab = 'lever', parent = 'bay', position = [3, 1, 0], set = { 'lever.start' = -20 }")
        .spawn("ball", "prefab = 'ball', parent = 'bay', position = [8, 0.06, 0]")
        .spawn("clay", "prefab = 'clay_block', parent = 'bay', position = [10, 0, 0]")
        .spawn("screw", "prefab = 'screw', parent = 'bay', position = [-0.25, 1.2, 0.5], set = { 'screw.start' = 0.25 }")
        .spawn("socket", "prefab = 'socket', parent = 'bay', position = [0.25, 1.2, 0.4]")
        .spawn("fuse", "prefab = 'fuse', parent = 'bay', position = [0.25, 1.2, 0.4]")
        .spawn("cart", "prefab = 'cart', parent = 'bay', position = [20, 0, 0]")
        .at(0.0, "right_hand = [-0.25, 1.2, 0.45], right_hand_rotation = [0, 0, 0], left_hand = [0.25, 1.2, 0.4]")
        .at(0.3, "right_grip = 1, left_grip = 1, right_hand_rotation = [0, 0, 0], left_hand = [0.25, 1.2, 0.4]")
        .at(1.0, "right_hand_rotation = [0, 0, -200], left_hand = [0.7, 1.2, 0.1]")
        .at(1.5, "right_grip = 0, left_grip = 0")
        .change(0.5, "lever", "signal = 1")
        .change(0.5, "ball", "position = [10, 1, 0], velocity = [0, -12, 0]")
        .change(0.5, "cart/Throttle", "signal = 1")
        .change(3.0, "reset", "signal = 1")
        .run(5.0, &watch);
    assert!(trace.number(2.9, "lever.value") == 45.0 && trace.number(2.9, "clay.deepest") > 0.02);
    assert!(
        trace.flag(2.9, "screw.free")
            && !trace.flag(2.9, "socket.filled")
            && trace.vector(2.9, "cart.position").z > 3.0
    );
    // Each has left its place, or its coming back would prove nothing.
    for probe in ["ball.position", "cart.position", "fuse.position"] {
        assert!((trace.vector(2.9, probe) - trace.vector(0.2, probe)).norm() > 0.5, "{probe}");
    }
    assert_eq!(
        ["lever.value", "clay.deepest", "screw.value"].map(|probe| trace.number(5.0, probe)),
        [-20.0, 0.0, 90.0]
    );
    assert!(!trace.flag(5.0, "screw.free") && trace.flag(5.0, "socket.filled"));
    for probe in ["ball.position", "cart.position", "fuse.position"] {
        assert_close(trace.vector(5.0, probe), trace.vector(0.2, probe), 0.05);
    }
}

/// A bay with a reset, which is worked at 2 s.
fn bay() -> Playtest {
    Playtest::new()
        .meter("out")
        .spawn("bay", "position = [0, 0, 0]")
        .spawn("reset", "scripts = ['reset'], parent = 'bay'")
        .change(2.0, "reset", "signal = 1")
}

#[test]
fn a_reset_puts_back_every_kind_of_control_logic_and_effect() {
    let logic = |script, set| {
        format!("scripts = ['{script}'], set = {{ {script}.targets = 'out', {set} }}")
    };
    for (keys, signals, probe) in [
        (logic("latch", ""), &[1.0, 0.0][..], "out.value"),
        (logic("threshold", ""), &[1.0, 0.5], "out.value"),
        (logic("delay", "delay.seconds = 0.2"), &[1.0], "out.value"),
        (
            logic("sequence", "sequence.steps = 'bay'").replace(".targets", ".wrong_targets"),
            &[1.0],
            "out.value",
        ),
        ("prefab = 'slider'".into(), &[1.0], "it.value"),
        ("prefab = 'door'".into(), &[1.0], "it/Leaf.position.x"),
        ("prefab = 'gauge'".into(), &[1.0], "it/Needle.up.x"),
        ("prefab = 'lamp'".into(), &[1.0], "it.intensity"),
    ] {
        let test = bay().spawn("it", format!("parent = 'bay', position = [5, 0, 5], {keys}"));
        let test = (1..).zip(signals).fold(test, |test, (index, value)| {
            test.change(index as f32 * 0.2, "it", format!("signal = {value}"))
        });
        let trace = test.run(3.9, &[probe]);
        let [first, changed, reset] = [0.1, 1.9, 3.9].map(|time| trace.number(time, probe));
        assert!(
            (changed - first).abs() > 0.2 && (reset - first).abs() < 1e-3,
            "{keys}: {first}, {changed}, {reset}"
        );
    }
}

#[test]
fn a_reset_switches_a_toggled_button_off_and_empties_a_delay() {
    let trace = bay()
        .meter("late")
        .spawn("it", "prefab = 'button', parent = 'bay', position = [0, 1, 0.6], set = { button.targets = ['out', 'delay'], button.toggles = true }")
        .spawn("delay", "scripts = ['delay'], parent = 'bay', set = { delay.seconds = 2, delay.targets = 'late' }")
        .hand(0.0, "left", v(0.0, 1.3, 0.6))
        .hand(0.5, "left", v(0.0, 1.06, 0.6))
        .hand(1.0, "left", v(0.0, 1.3, 0.6))
        .run(4.5, &["out.value", "late.rises"]);
    assert_eq!([1.9, 2.02].map(|time| trace.number(time, "out.value")), [1.0, 0.0]);
    assert_eq!(trace.number(4.5, "late.rises"), 0.0);
}

#[test]
fn what_is_wired_from_outside_follows_its_wire_after_a_reset() {
    let trace = bay()
        .spawn("lever", "prefab = 'lever', position = [3, 1, 0], set = { lever.start = 45, lever.targets = 'door' }")
        .spawn("door", "prefab = 'door', parent = 'bay', position = [0, 0, 5]")
        .run(2.5, &["door.value"]);
    assert_eq!(trace.lowest([0.0, 2.5], "door.value"), 1.0);
}

#[test]
fn objectives_are_undone_only_by_a_reset_that_is_set_to() {
    for undoes in [false, true] {
        let trace = bay()
            .spawn("it", "prefab = 'objective', parent = 'bay'")
            .change(0.1, "reset", format!("set = {{ reset.undoes_objectives = {undoes} }}"))
            .change(0.5, "it", "signal = 1")
            .change(0.6, "it", "signal = 0")
            .run(2.1, &["it.done"]);
        assert_eq!([1.9, 2.1].map(|time| trace.flag(time, "it.done")), [true, !undoes]);
    }
}

#[test]
fn a_latch_is_not_set_again_by_a_zone_that_the_reset_has_emptied() {
    let trace = bay()
        .spawn("ball", "prefab = 'ball', parent = 'bay', position = [5, 0.06, 0]")
        .spawn("zone", "prefab = 'zone', position = [9, 0, 0], set = { zone.watch = 'Things', zone.targets = 'latch' }")
        .spawn("latch", "scripts = ['latch'], parent = 'bay', set = { latch.targets = 'out' }")
        .change(1.0, "ball", "position = [9, 0.06, 0]")
        .run(2.1, &["out.value"]);
    assert_eq!([0.9, 1.9, 2.1].map(|time| trace.number(time, "out.value")), [0.0, 1.0, 0.0]);
}
