//! Raw mouse, key and pad input, through the bindings and the virtual hand.

use crate::playtest::*;

#[derive(Clone, Copy, Debug)]
pub enum Device {
    Mouse,
    Pad,
}

impl Device {
    pub const BOTH: [Self; 2] = [Self::Mouse, Self::Pad];

    pub fn grab(self, is_down: bool) -> String {
        self.button("left", "right_trigger", is_down)
    }

    pub fn button(self, mouse: &str, pad: &str, is_down: bool) -> String {
        match self {
            Self::Mouse => format!("mouse = {{ {mouse} = {is_down} }}"),
            Self::Pad => format!("pad = {{ {pad} = {is_down} }}"),
        }
    }

    /// A steady push, as `[right, up]` on the screen.
    pub fn push(self, [right, up]: [f32; 2]) -> String {
        match self {
            Self::Mouse => format!("mouse = {{ motion = [{}, {}] }}", right * 600.0, -up * 600.0),
            Self::Pad => format!("pad = {{ right_stick = [{right}, {up}] }}"),
        }
    }

    /// Aims at `point`, takes hold at 0.3 s, and pushes from 0.5 s.
    pub fn work(self, test: Playtest, point: V3, push: [f32; 2]) -> Playtest {
        test.aim(point).at(0.3, self.grab(true)).at(0.5, self.push(push))
    }
}

#[test]
fn every_control_is_worked_from_end_to_end_by_a_mouse_and_by_a_pad() {
    const RIGHT: [f32; 2] = [1.0, 0.0];
    const UP: [f32; 2] = [0.0, 1.0];
    const DOWN: [f32; 2] = [0.0, -1.0];
    let controls = [
        ("lever", DOWN),
        ("throttle", UP),
        ("switch", UP),
        ("valve_wheel", RIGHT),
        ("steering_wheel", RIGHT),
        ("knob", RIGHT),
        ("slider", UP),
        ("drawer", DOWN),
    ];
    for (device, (prefab, [right, up])) in
        Device::BOTH.into_iter().flat_map(|device| controls.map(|control| (device, control)))
    {
        let test =
            Playtest::new().spawn("it", format!("prefab = '{prefab}', position = [0, 1.1, 1.2]"));
        let test = device
            .work(test.clone(), test.place("it").handle, [right, up])
            .at(5.0, device.push([-right, -up]));
        let trace = test.run(10.0, &["it.normalized", "player.gaze"]);
        assert_eq!(
            (trace.number(5.0, "it.normalized"), trace.number(10.0, "it.normalized")),
            (1.0, 0.0),
            "{prefab} by {device:?}"
        );
        assert_eq!(trace.vector(0.4, "player.gaze"), trace.vector(10.0, "player.gaze"));
    }
}

#[test]
fn a_joystick_and_a_button_are_worked_by_a_mouse_and_by_a_pad() {
    for device in Device::BOTH {
        let test = Playtest::new().meter("right").meter("forward");
        let test = test.spawn("it", "prefab = 'joystick', position = [0, 1, 1], set = { joystick.right_targets = 'right', joystick.forward_targets = 'forward' }");
        let trace = device
            .work(test.clone(), test.place("it").handle, [1.0, 0.0])
            .at(1.5, device.push([0.0, -1.0]))
            .run(2.5, &["right.value", "forward.value"]);
        assert_eq!(
            [(1.4, "right.value"), (2.5, "forward.value")]
                .map(|(time, probe)| trace.number(time, probe)),
            [1.0, 0.0],
            "{device:?}"
        );
        assert_near(trace.number(1.4, "forward.value"), 0.5, 0.01);

        let test = Playtest::new().meter("out").spawn(
            "it",
            "prefab = 'button', position = [0, 1, 1], set = { button.targets = 'out' }",
        );
        let trace = test
            .aim(v(0.0, 1.05, 1.0))
            .at(0.3, device.grab(true))
            .at(0.3, device.grab(false))
            .run(0.6, &["out.rises", "out.value"]);
        assert_eq!((trace.number(0.6, "out.rises"), trace.number(0.6, "out.value")), (1.0, 0.0));
    }
}

#[test]
fn a_lever_goes_the_way_that_it_is_pushed_on_the_screen_from_any_side() {
    for (device, heading, height) in Device::BOTH.into_iter().flat_map(|device| {
        (0..360)
            .step_by(30)
            .map(move |heading| (device, heading, 0.9 + (heading % 90) as f32 / 100.0))
    }) {
        let test = Playtest::new().spawn(
            "it",
            format!(
                "prefab = 'lever', position = [0, {height}, 1.3], rotation = [0, {heading}, 0]"
            ),
        );
        let place = test.place("it");
        let travel = place.turned(5.0) - place.handle;
        // Right is -X. Edge-on, up sends it away.
        let push =
            if heading % 180 == 0 { [0.0, travel.z.signum()] } else { [-travel.x.signum(), 0.0] };
        let trace = device.work(test, place.handle, push).run(2.0, &["it.value", "it.held"]);
        assert!(trace.numbers([0.0, 2.0], "it.value").is_sorted(), "{heading}° by {device:?}");
        assert!(
            trace.number(2.0, "it.value") == 45.0 && trace.flag(2.0, "it.held"),
            "{heading}° by {device:?}"
        );
    }
}

#[test]
fn a_pad_rumbles_at_a_stop_unless_that_is_off_and_lets_go_when_it_drops_out() {
    for rumble in [true, false] {
        let test = Playtest::new()
            .with(format!("settings.pad.rumble = {rumble}"))
            .spawn("it", "prefab = 'lever', position = [0, 1, 1.2]");
        let test = Device::Pad
            .work(test, v(0.0, 1.42, 1.2), [0.0, -1.0])
            .at(1.5, "pad = { left_stick = [1, 0] }")
            .at(1.6, "pad = { connected = false }");
        let trace = test.run(2.0, &["player.rumble", "it.held", "player.velocity.length"]);
        assert_eq!(trace.count([0.0, 2.0], "player.rumble"), usize::from(rumble));
        assert!(!trace.flag(1.7, "it.held") && trace.number(2.0, "player.velocity.length") == 0.0);
    }
}

#[test]
fn a_pad_takes_a_bolt_head_three_degrees_off_and_a_mouse_does_not() {
    for (device, is_taken) in [(Device::Pad, true), (Device::Mouse, false)] {
        let test = Playtest::new().spawn(
            "it",
            "prefab = 'bolt_m8', position = [0, 1.7, 2.3], set = { fastener.reach = 0.02 }",
        );
        let test = test.aim(v(2.3 * 3f32.to_radians().tan(), 1.7, 2.3)).at(0.3, device.grab(true));
        assert_eq!(test.run(0.5, &["it.held"]).flag(0.5, "it.held"), is_taken);
    }
}

#[test]
fn nothing_is_taken_through_a_wall_or_out_of_range_and_what_can_be_is_highlighted() {
    for (z, wall, is_taken) in [(1.5, 9.0, true), (1.5, 1.0, false), (3.0, 9.0, false)] {
        let test = Playtest::new()
            .spawn("it", format!("prefab = 'lever', position = [0, 1.28, {z}]"))
            .spawn("wall", format!("box = [3, 3, 0.05], position = [0, 1.5, {wall}]"));
        let trace = test
            .at(0.3, Device::Mouse.grab(true))
            .run(0.5, &["it.held", "player/Right highlight.visible"]);
        assert_eq!(
            (trace.flag(0.2, "player/Right highlight.visible"), trace.flag(0.5, "it.held")),
            (is_taken, is_taken)
        );
    }
}

#[test]
fn a_headset_with_a_pad_aims_by_gaze_and_walks_where_the_head_faces() {
    let test = Playtest::new()
        .spawn("it", "prefab = 'lever', position = [3.2, 1.28, 0], rotation = [0, 90, 0]");
    let test = test
        .at(0.0, "head_rotation = [0, 90, 0], controllers = 'none', pad = { left_stick = [0, 1] }")
        .at(1.0, "pad = { left_stick = [0, 0] }");
    let test = test.at(1.2, Device::Pad.grab(true)).at(1.3, Device::Pad.push([0.3, -0.9]));
    let trace =
        test.run(2.5, &["it.value", "player.position", "player.forward", "player/Reticle.visible"]);
    assert_close(trace.vector(2.5, "player.position"), v(2.2, 0.0, 0.0), 0.01);
    assert_eq!(
        (trace.number(2.5, "it.value"), trace.vector(2.5, "player.forward")),
        (45.0, V3::z())
    );
    assert!(trace.flag(1.0, "player/Reticle.visible"));
}

#[test]
fn a_simple_controller_walks_by_its_trigger_and_holds_by_a_toggled_grip() {
    let test = Playtest::new().spawn("it", "prefab = 'lever', position = [0, 1, 2.7]");
    let test = test
        .at(0.0, "controllers = 'simple', left_trigger = 1")
        .at(1.0, "left_trigger = 0")
        .take(1.5, "right", v(0.0, 1.42, 0.5));
    let trace = test.at(1.6, "right_grip = 0").at(2.0, "right_grip = 1").run(2.2, &["it.held"]);
    assert_eq!([1.3, 1.9, 2.2].map(|time| trace.flag(time, "it.held")), [false, true, false]);
}

#[test]
fn keys_and_a_pad_walk_at_one_speed_and_can_be_mixed_and_rebound() {
    let test = Playtest::new()
        .with("settings.bindings.back = ['key.b']")
        .at(0.0, "keys = { w = true, d = true }");
    let test = test
        .at(1.0, "keys = { w = false, d = false }, pad = { left_stick = [0, 0.5] }")
        .at(2.0, "keys = { b = true }");
    let trace = test.run(3.0, &["player.velocity"]);
    assert_close(trace.vector(0.9, "player.velocity"), v(-1.0, 0.0, 1.0).normalize() * 2.2, 1e-3);
    assert_close(trace.vector(1.9, "player.velocity"), V3::z() * 1.1, 1e-3);
    assert_close(trace.vector(2.9, "player.velocity"), V3::z() * -1.1, 1e-3);
}

#[test]
fn walking_is_level_and_full_speed_even_when_looking_straight_down() {
    let test = Playtest::new()
        .at(0.0, "mouse = { motion = [900, 5000] }")
        .at(1.0, "mouse = { motion = [0, 0] }, keys = { w = true }");
    assert_close(
        test.run(2.0, &["player.velocity"]).vector(2.0, "player.velocity"),
        V3::x() * -2.2,
        1e-3,
    );
}
