//! Xbox pads through XInput, which Windows serves to a window that lacks the focus, as the mirror of
//! a headset often does.
#![allow(unsafe_code)]

use super::{pads::POLL, rumble::Motors};
use crate::{Control, Devices, Input, PadButton, PadFamily, Stick};
use nalgebra::Vector2;
use std::time::{Duration, Instant};
use windows_sys::Win32::UI::Input::XboxController::*;

const BUTTONS: [(XINPUT_GAMEPAD_BUTTON_FLAGS, PadButton); 14] = [
    (XINPUT_GAMEPAD_A, PadButton::South),
    (XINPUT_GAMEPAD_B, PadButton::East),
    (XINPUT_GAMEPAD_X, PadButton::West),
    (XINPUT_GAMEPAD_Y, PadButton::North),
    (XINPUT_GAMEPAD_LEFT_SHOULDER, PadButton::LeftBumper),
    (XINPUT_GAMEPAD_RIGHT_SHOULDER, PadButton::RightBumper),
    (XINPUT_GAMEPAD_LEFT_THUMB, PadButton::LeftThumb),
    (XINPUT_GAMEPAD_RIGHT_THUMB, PadButton::RightThumb),
    (XINPUT_GAMEPAD_BACK, PadButton::Select),
    (XINPUT_GAMEPAD_START, PadButton::Start),
    (XINPUT_GAMEPAD_DPAD_UP, PadButton::DpadUp),
    (XINPUT_GAMEPAD_DPAD_DOWN, PadButton::DpadDown),
    (XINPUT_GAMEPAD_DPAD_LEFT, PadButton::DpadLeft),
    (XINPUT_GAMEPAD_DPAD_RIGHT, PadButton::DpadRight),
];
/// Asking an empty slot is slow.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

fn read(slot: u32) -> Option<XINPUT_GAMEPAD> {
    let mut state = XINPUT_STATE::default();
    // SAFETY: it writes only the state that it is lent.
    (unsafe { XInputGetState(slot, &mut state) } == 0).then_some(state.Gamepad)
}

fn motors(slot: u32) -> Motors {
    Motors::new(move |big, small, _| {
        // SAFETY: it reads only the speeds that it is lent.
        unsafe {
            XInputSetState(
                slot,
                &XINPUT_VIBRATION { wLeftMotorSpeed: big, wRightMotorSpeed: small },
            )
        };
    })
}

fn sticks(pad: &XINPUT_GAMEPAD) -> [Vector2<f32>; 2] {
    [[pad.sThumbLX, pad.sThumbLY], [pad.sThumbRX, pad.sThumbRY]]
        .map(|axes| axes.map(|axis| f32::from(axis) / 32767.0).into())
}

fn is_touched(pad: &XINPUT_GAMEPAD) -> bool {
    let is_pushed = sticks(pad).iter().any(|stick| stick.norm() > 0.3);
    is_pushed || pad.wButtons != 0 || pad.bLeftTrigger.max(pad.bRightTrigger) > 128
}

fn write(pad: &XINPUT_GAMEPAD, devices: &mut Devices) {
    (devices.pad_family, devices.pad_has_one_stick) = (PadFamily::Xbox, false);
    for (flag, button) in BUTTONS {
        devices.set(Control::Pad(button), (pad.wButtons & flag != 0).into());
    }
    devices.set(Control::Pad(PadButton::LeftTrigger), f32::from(pad.bLeftTrigger) / 255.0);
    devices.set(Control::Pad(PadButton::RightTrigger), f32::from(pad.bRightTrigger) / 255.0);
    for (stick, value) in [Stick::Left, Stick::Right].into_iter().zip(sticks(pad)) {
        devices.set_stick(stick, value);
    }
}

/// Feeds `input` with the pad that was touched last.
pub(super) fn read_while(input: &Input, mut goes_on: impl FnMut() -> bool) {
    let (mut slots, mut looked, mut in_use) = (Vec::new(), None::<Instant>, None::<(u32, Motors)>);
    while goes_on() {
        std::thread::sleep(POLL);
        if looked.is_none_or(|then| then.elapsed() > LOOK_AGAIN) {
            slots = (0..XUSER_MAX_COUNT).filter(|&slot| read(slot).is_some()).collect();
            looked = Some(Instant::now());
        }
        let present = in_use.as_ref().map(|(slot, _)| *slot);
        let touched = present
            .iter()
            .chain(&slots)
            .copied()
            .find(|&it| read(it).is_some_and(|pad| is_touched(&pad)));
        if let Some(slot) = touched.filter(|_| touched != present) {
            in_use = Some((slot, motors(slot)));
        }
        let Some((slot, motors)) = &mut in_use else { continue };
        let Some(pad) = read(*slot) else {
            input.lock().lose_pad();
            in_use = None;
            continue;
        };
        write(&pad, &mut input.lock());
        let pulse = input.lock().take_rumble();
        pulse.into_iter().for_each(|pulse| motors.play(pulse));
        motors.stop_if_due();
    }
    input.lock().release_pad();
}
