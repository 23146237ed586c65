//! What a step sees of the devices, and what a settings file does to that.

use fulcrum_input::{
    Action, Control, Controller, Device, Devices, Key, PadButton, Settings, Stick,
};
use nalgebra::{Isometry3, Point3, Vector2, Vector3};

const SPACE: Control = Control::Key(Key::Space);

fn tap(devices: &mut Devices, control: Control) {
    devices.set(control, 1.0);
    devices.set(control, 0.0);
}

fn jumps_in(devices: &mut Devices, steps: usize) -> usize {
    (0..steps).filter(|_| devices.take_frame().was_pressed(Action::Jump)).count()
}

fn load(text: &str) -> Result<Settings, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let settings = Settings::load(file.path()).map_err(|error| error.to_string());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    settings
}

#[test]
fn each_press_counts_once_however_the_steps_fall() {
    let mut devices = Devices::default();
    tap(&mut devices, SPACE);
    assert_eq!(jumps_in(&mut devices, 5), 1);
    tap(&mut devices, SPACE);
    tap(&mut devices, SPACE);
    assert_eq!(jumps_in(&mut devices, 5), 2);
    devices.set(SPACE, 1.0);
    devices.set(SPACE, 1.0);
    assert_eq!(jumps_in(&mut devices, 5), 1);
}

#[test]
fn mouse_motion_is_summed_and_handed_out_once() {
    let mut devices = Devices::default();
    (0..10).for_each(|_| devices.move_mouse(Vector2::new(3.0, -1.0)));
    assert_eq!(devices.take_frame().pointer, Vector2::new(3.0, 1.0));
    assert_eq!(devices.take_frame().pointer, Vector2::zeros());
}

#[test]
fn diagonals_and_two_devices_are_no_faster() {
    let mut devices = Devices::default();
    devices.set(Control::Key(Key::W), 1.0);
    devices.set(Control::Key(Key::D), 1.0);
    devices.set_stick(Stick::Left, Vector2::new(1.0, 1.0));
    assert!((devices.take_frame().movement.norm() - 1.0).abs() < 1e-6);
}

#[test]
fn the_dead_zone_is_round_and_half_a_push_is_a_half() {
    let read = |x, y| {
        let mut devices = Devices::default();
        devices.set_stick(Stick::Left, Vector2::new(x, y));
        devices.take_frame().movement
    };
    assert_eq!(read(0.1, 0.1), Vector2::zeros());
    assert_eq!(read(f32::NAN, 0.1), Vector2::zeros());
    assert!(read(0.0, 0.151).norm() < 0.01);
    assert!((read(0.05, 0.5) - Vector2::new(0.05, 0.5)).norm() < 1e-6);
}

#[test]
fn losing_focus_or_the_pad_leaves_nothing_held() {
    let mut devices = Devices::default();
    devices.set(Control::Key(Key::W), 1.0);
    devices.set_focus(false);
    devices.set_stick(Stick::Left, Vector2::new(1.0, 0.0));
    assert_eq!(devices.take_frame().movement, Vector2::zeros());
    devices.set_focus(true);
    devices.set(Control::Pad(PadButton::RightTrigger), 1.0);
    assert_eq!(devices.take_frame().device, Device::Pad);
    devices.release_pad();
    let frame = devices.take_frame();
    assert!(frame.movement == Vector2::zeros() && !frame.is_held(Action::Grab));
}

#[test]
fn a_seated_recentre_is_applied_once_and_stands_the_player_up() {
    let mut devices = Devices::default();
    devices.settings.vr.seated = true;
    devices.tracking.head = Some(Isometry3::new(Vector3::new(1.0, 1.1, -2.0), Vector3::y() * 2.0));
    (0..3).for_each(|_| devices.press(Action::Recentre));
    let frames = [(); 4].map(|()| devices.take_frame());
    assert_eq!(frames.iter().filter(|frame| frame.recentred).count(), 1);
    let head = frames[3].tracking.head.unwrap();
    assert!((head * Point3::new(0.0, 0.0, 1.0) - Point3::new(0.0, 1.7, 1.0)).norm() < 1e-5);
}

#[test]
fn a_simple_controller_toggles_its_grip() {
    let mut devices = Devices::default();
    let grips = [1.0, 0.0, 0.0, 1.0, 0.0].map(|button| {
        let mut controller = Controller::default();
        (controller.is_simple, controller.grip) = (true, button);
        devices.tracking.controllers[0] = Some(controller);
        devices.take_frame().tracking.controllers[0].unwrap().grip
    });
    assert_eq!(grips, [1.0, 1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn a_missing_or_empty_file_means_the_defaults() {
    assert_eq!(Settings::load("no/such/file.toml".as_ref()).unwrap(), Settings::default());
    assert_eq!(load("").unwrap(), Settings::default());
    assert_eq!(load(&toml::to_string(&Settings::default()).unwrap()).unwrap(), Settings::default());
}

#[test]
fn a_file_from_notepad_rebinds_one_action_and_keeps_the_rest() {
    let settings = load("\u{feff}version = 1\r\n[pad]\r\nlook_speed = 90 # slow\r\n[bindings]\r\njump = [\"Key.J\", \"pad.300\"]\r\n").unwrap();
    assert_eq!(settings.pad.look_speed, 90.0);
    assert_eq!(settings.controls(Action::Jump), [Control::Key(Key::J), Control::PadCode(300)]);
    assert_eq!(settings.controls(Action::Grab), Settings::default().controls(Action::Grab));
}

#[test]
fn a_bad_file_is_reported_with_its_line_and_cause() {
    for (text, cause) in [
        ("[pad]\ndead_zone = 7", "7 is not between 0 and 0.5"),
        ("[pad]\ndead_zone = nan", "NaN is not between"),
        ("[pad]\ndeadzone = 0.1", "dead_zone"),
        ("[bindings]\njump = [\"key.spcae\"]", "'key.space'"),
        ("\nversion = 2", "reads version 1"),
        ("\n[mouse", "unclosed table"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.contains("line 2") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_controllers_stick_has_a_round_dead_zone_of_its_own() {
    for (text, rest, walks) in
        [("", 0.1, false), ("", 0.11, true), ("[vr]\ndead_zone = 0.3", 0.2, false)]
    {
        let input = fulcrum_input::Input::new(load(text).unwrap());
        let mut devices = input.lock();
        devices.controller_sticks = [Vector2::repeat(rest); 2];
        let frame = devices.take_frame();
        assert_eq!([frame.movement, frame.stick].map(|it| it.norm() > 0.0), [walks; 2], "{rest}");
    }
}
