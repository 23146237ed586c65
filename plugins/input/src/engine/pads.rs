//! Gamepads, read through gilrs on a thread of their own, so that a slow frame loses no event.

use super::{
    layout::{Change, Layout},
    rumble::Motors,
};
use crate::{Input, Stick};
use fyrox::core::{algebra::Vector2, log::Log};
use gilrs::{EventType, Filter, GamepadId, Gilrs, GilrsBuilder, ev::filter::axis_dpad_to_button};
use std::{
    collections::HashMap,
    panic::catch_unwind,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

pub(super) const POLL: Duration = Duration::from_millis(5);
/// When two hot-plug events come together, gilrs keeps the second until a third. So a pad that
/// has been missing for this long is looked for afresh.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// The pad thread, which ends when this is dropped.
#[derive(Debug)]
pub(super) struct Pads {
    window_has_focus: Arc<AtomicBool>,
}

impl Pads {
    pub fn start(input: Input, window_has_focus: bool) -> Self {
        let window_has_focus = Arc::new(AtomicBool::new(window_has_focus));
        let owner = Arc::downgrade(&window_has_focus);
        std::thread::spawn(move || {
            while owner.strong_count() > 0 {
                // gilrs panics at an event that it does not expect, as from a pad not yet announced.
                match catch_unwind(|| open().map(|gilrs| Reader::new(gilrs, &input).run(&owner))) {
                    Ok(Ok(())) => {}
                    Ok(Err(cause)) => {
                        let lost = if cfg!(windows) {
                            "Gamepads other than Xbox pads"
                        } else {
                            "Gamepads"
                        };
                        Log::warn(format!("{lost} are not available: {cause}"));
                        #[cfg(windows)]
                        super::xinput::read_while(&input, || owner.strong_count() > 0);
                        return;
                    }
                    Err(_) => {
                        Log::warn("The gamepad library has failed, and is started again.");
                        input.lock().release_pad();
                        std::thread::sleep(LOOK_AGAIN);
                    }
                }
            }
        });
        Self { window_has_focus }
    }

    pub fn set_window_focus(&self, has_focus: bool) {
        self.window_has_focus.store(has_focus, Relaxed);
    }
}

pub(super) fn open() -> Result<Gilrs, String> {
    GilrsBuilder::new()
        // Its filters would put a square dead zone ahead of our round one.
        .with_default_filters(false)
        .set_update_state(false)
        // With other thresholds than ours, its release is followed by a value that presses again.
        .set_axis_to_btn(0.6, 0.4)
        .with_force_feedback(false)
        .build()
        .map_err(|cause| cause.to_string())
}

/// Our own copy of a pad's state. gilrs keeps its copy after the pad has gone.
struct Pad {
    layout: Layout,
    sticks: [Vector2<f32>; 2],
    is_touchpad: bool,
    /// For each axis, whether it has been near its middle. A pedal at rest reads as a full stick.
    is_stick: [[bool; 2]; 2],
}

struct Reader<'a> {
    gilrs: Gilrs,
    input: &'a Input,
    pads: HashMap<GamepadId, Pad>,
    /// The pad in use is the one last used. Ids are not kept, since like pads can swap them.
    in_use: Option<GamepadId>,
    missing_since: Option<Instant>,
    /// Of the pad in use, once it has had a pulse to play.
    motors: Option<Motors>,
}

impl<'a> Reader<'a> {
    fn new(gilrs: Gilrs, input: &'a Input) -> Self {
        Self { gilrs, input, pads: HashMap::new(), in_use: None, missing_since: None, motors: None }
    }

    /// Returns when the game has ended, or when gilrs should be opened again.
    fn run(mut self, window_has_focus: &Weak<AtomicBool>) {
        while window_has_focus.strong_count() > 0 {
            #[cfg(windows)]
            self.read_in_background(window_has_focus);
            let event = self.gilrs.next_event_blocking(Some(POLL));
            if let Some(event) = event.filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
                self.gilrs.update(&event);
                self.handle(event.id, event.event);
            }
            let pulse = self.input.lock().take_rumble();
            if let Some((pulse, id)) = pulse.zip(self.in_use) {
                self.motors.get_or_insert_with(|| Motors::of(&self.gilrs, id)).play(pulse);
            }
            self.motors.iter_mut().for_each(Motors::stop_if_due);
            if self.in_use.is_none()
                && self.missing_since.is_some_and(|since| since.elapsed() > LOOK_AGAIN)
            {
                return;
            }
        }
    }

    /// Without the focus, gilrs's back end on Windows reads nothing, or nonsense.
    #[cfg(windows)]
    fn read_in_background(&mut self, window_has_focus: &Weak<AtomicBool>) {
        let is_behind = || window_has_focus.upgrade().is_some_and(|it| !it.load(Relaxed));
        if is_behind() {
            self.in_use.into_iter().for_each(|id| self.put_down(id));
            super::xinput::read_while(self.input, || {
                while let Some(event) = self.gilrs.next_event() {
                    self.gilrs.update(&event);
                }
                is_behind()
            });
            self.pads.clear();
        }
    }

    fn handle(&mut self, id: GamepadId, event: EventType) {
        if let EventType::Connected | EventType::Disconnected = event {
            self.missing_since = (event == EventType::Disconnected).then(Instant::now);
            self.pads.remove(&id);
            if event == EventType::Disconnected && self.in_use == Some(id) {
                self.input.lock().lose_pad();
            }
            return self.put_down(id);
        }
        let gamepad = self.gilrs.gamepad(id);
        let pad = self.pads.entry(id).or_insert_with(|| Pad {
            layout: Layout::of(&gamepad),
            sticks: Default::default(),
            is_touchpad: false,
            is_stick: [[Layout::has_listed_sticks(&gamepad); 2]; 2],
        });
        let Some(change) = pad.layout.translate(event).filter(|_| !pad.is_touchpad) else { return };
        let is_deliberate = match change {
            Change::Control(_, value) => value > 0.6,
            Change::Stick(stick, axis, value) => {
                let is_stick = &mut pad.is_stick[stick as usize][axis];
                *is_stick |= value.abs() < 0.5;
                pad.sticks[stick as usize][axis] = if *is_stick { value } else { 0.0 };
                let threshold = if self.in_use.is_some() { 0.5 } else { 0.0 };
                // A touchpad's position looks like a stick, so a one-stick device cannot take over.
                pad.sticks[stick as usize].norm() > threshold
                    && !(self.in_use.is_some() && pad.layout.has_one_stick(&gamepad))
            }
            Change::Touch => {
                pad.is_touchpad = true;
                return self.put_down(id);
            }
        };
        let mut devices = self.input.lock();
        if is_deliberate && self.in_use.replace(id) != Some(id) {
            devices.release_pad();
            self.motors = None;
            devices.pad_has_one_stick = pad.layout.has_one_stick(&gamepad);
            devices.pad_family = Layout::family(&gamepad);
        }
        match change {
            _ if self.in_use != Some(id) => {}
            Change::Control(control, value) => devices.set(control, value),
            _ => {
                for stick in [Stick::Left, Stick::Right] {
                    devices.set_stick(stick, pad.sticks[stick as usize]);
                }
            }
        }
    }

    fn put_down(&mut self, id: GamepadId) {
        if self.in_use.take_if(|in_use| *in_use == id).is_some() {
            self.input.lock().release_pad();
            self.motors = None;
        }
    }
}
