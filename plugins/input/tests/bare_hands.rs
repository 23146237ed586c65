//! Tracked fingers as a device.

use fulcrum_fingers::Joints;
use fulcrum_input::{Action, Controller, Device, Devices, Frame};
use fulcrum_protocol::Side;
use nalgebra::{Isometry3, Vector3};

const PINCH: [f32; 5] = [0.55, 0.55, 0.0, 0.0, 0.0];

/// The hand is straight ahead of the eyes, turned by `degrees` about Y.
fn frame(devices: &mut Devices, side: Side, degrees: f32, curls: [f32; 5]) -> Frame {
    let pose = Isometry3::new(Vector3::new(0.0, 1.7, 0.35), Vector3::y() * degrees.to_radians());
    devices.tracking.head = Some(Isometry3::translation(0.0, 1.7, 0.0));
    devices.tracking.controllers[side as usize] =
        Some(Controller::bare(Some(pose), &Joints::curled(side, curls)));
    devices.take_frame()
}

#[test]
fn a_pinch_opens_the_menu_only_while_the_player_looks_at_their_other_palm() {
    for (side, degrees, opens) in
        [(Side::Left, -90.0, true), (Side::Left, 90.0, false), (Side::Right, 90.0, false)]
    {
        let mut devices = Devices::default();
        frame(&mut devices, side, degrees, [0.0; 5]);
        let frames = [(); 3].map(|()| frame(&mut devices, side, degrees, PINCH));
        assert_eq!(
            frames.iter().any(|it| it.was_pressed(Action::Menu))
                || devices.take_press(Action::Menu),
            opens
        );
        assert_eq!(frames[2].tracking.controllers[side as usize].unwrap().grip > 0.6, !opens);
        assert_eq!(devices.device(), Device::Hands);
    }
}

#[test]
fn a_recording_gives_back_every_joint_exactly() {
    let mut devices = Devices::default();
    for step in 0..50 {
        let curls = [1.0, 2.0, 3.0, 5.0, 7.0].map(|rate| (step as f32 * rate * 0.1).sin().abs());
        let played = frame(&mut devices, Side::Right, step as f32 * 7.0, curls);
        let replayed: Frame =
            serde_json::from_str(&serde_json::to_string(&played).unwrap()).unwrap();
        assert!(replayed.tracking.controllers[1].unwrap().joints().is_some());
        assert_eq!(format!("{:?}", replayed.tracking), format!("{:?}", played.tracking));
    }
}
