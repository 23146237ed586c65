//! A pad's two motors. They are driven through gilrs-core, because gilrs's own force feedback has a
//! thread that never ends, and writes to every pad 20 times a second even with rumble off.

use fulcrum_protocol::Feedback;
use gilrs::{GamepadId, Gilrs};
use std::time::{Duration, Instant};

/// A motor takes about this long to spin up.
const SHORTEST: f32 = 0.1;
const LONGEST: f32 = 10.0;

/// Sets the big and the small motor, for a time.
type Drive = Box<dyn FnMut(u16, u16, Duration)>;

pub(super) struct Motors {
    drive: Drive,
    /// Windows keeps a motor going until it is told to stop.
    stop_at: Option<Instant>,
}

impl Motors {
    pub fn new(drive: impl FnMut(u16, u16, Duration) + 'static) -> Self {
        Self { drive: Box::new(drive), stop_at: None }
    }

    pub fn of(gilrs: &Gilrs, id: GamepadId) -> Self {
        let mut device =
            gilrs_core::Gilrs::new().ok().and_then(|core| find(&core, gilrs, id)?.ff_device());
        Self::new(move |big, small, time| {
            device.iter_mut().for_each(|device| device.set_ff_state(big, small, time));
        })
    }

    pub fn play(&mut self, pulse: Feedback) {
        let time =
            Duration::try_from_secs_f32(pulse.seconds.clamp(SHORTEST, LONGEST)).unwrap_or_default();
        let magnitude = |share: f32| (share * f32::from(u16::MAX)) as u16;
        // A light click is mostly the small motor, and a hard stop the big one too.
        (self.drive)(magnitude(pulse.strength.powi(2)), magnitude(pulse.strength.sqrt()), time);
        self.stop_at = Some(Instant::now() + time);
    }

    pub fn stop_if_due(&mut self) {
        if self.stop_at.take_if(|at| *at <= Instant::now()).is_some() {
            (self.drive)(0, 0, Duration::ZERO);
        }
    }
}

impl Drop for Motors {
    fn drop(&mut self) {
        self.stop_at = self.stop_at.map(|_| Instant::now());
        self.stop_if_due();
    }
}

fn connected(core: &gilrs_core::Gilrs) -> impl Iterator<Item = &gilrs_core::Gamepad> {
    (0..core.last_gamepad_hint()).filter_map(|id| core.gamepad(id)).filter(|pad| pad.is_connected())
}

#[cfg(target_os = "linux")]
fn find<'a>(
    core: &'a gilrs_core::Gilrs,
    gilrs: &Gilrs,
    id: GamepadId,
) -> Option<&'a gilrs_core::Gamepad> {
    use gilrs::LinuxGamepadExt;
    connected(core).find(|pad| pad.devpath() == gilrs.gamepad(id).devpath())
}

/// Like pads can be told apart only by their order.
#[cfg(not(target_os = "linux"))]
fn find<'a>(
    core: &'a gilrs_core::Gilrs,
    gilrs: &Gilrs,
    id: GamepadId,
) -> Option<&'a gilrs_core::Gamepad> {
    let kind = gilrs.gamepad(id).uuid();
    let place = gilrs
        .gamepads()
        .filter(|(_, pad)| pad.uuid() == kind)
        .position(|(other, _)| other == id)?;
    connected(core).filter(|pad| pad.uuid() == kind).nth(place)
}
