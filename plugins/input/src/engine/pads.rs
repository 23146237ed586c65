//! Gamepads, read through gilrs on a thread of their own, so that a slow frame loses no event.

use super::layout::{Change, Layout};
use crate::{Input, Stick};
use fulcrum_protocol::Feedback;
use fyrox::core::{algebra::Vector2, log::Log};
use gilrs::{
    EventType, Filter, GamepadId, Gilrs, GilrsBuilder, MappingSource, PowerInfo,
    ev::filter::axis_dpad_to_button,
    ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks},
};
use std::{
    collections::HashMap,
    sync::mpsc::{Receiver, Sender, TryRecvError, channel},
    time::{Duration, Instant},
};

const POLL: Duration = Duration::from_millis(5);
/// When two hot-plug events come together, gilrs keeps the second until a third. So a pad that
/// has been missing for this long is looked for afresh.
const LOOK_AGAIN: Duration = Duration::from_secs(1);
/// gilrs plays effects in ticks of 50 ms, and can miss one that is shorter than two.
const SHORTEST_RUMBLE_MS: u32 = 100;

/// The pad thread, which ends when this is dropped.
#[derive(Debug)]
pub(super) struct Pads {
    _alive: Sender<()>,
}

impl Pads {
    pub fn start(input: Input) -> Self {
        let (alive, owner) = channel();
        std::thread::spawn(move || {
            loop {
                let rumble = input.lock().settings.pad.rumble;
                match open(rumble)
                    .map(|gilrs| Reader::new(gilrs, input.clone()).run(&owner, rumble))
                {
                    Ok(Next::Reopen) => {}
                    Ok(Next::Stop) => break,
                    Err(cause) => break Log::warn(format!("Gamepads are not available: {cause}")),
                }
            }
        });
        Self { _alive: alive }
    }
}

/// With force feedback on, gilrs sends a pad 20 commands a second even when it is still.
fn open(rumble: bool) -> Result<Gilrs, String> {
    // Its filters would put a square dead zone ahead of our round one.
    let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
    builder.with_force_feedback(rumble).build().map_err(|cause| cause.to_string())
}

enum Next {
    Reopen,
    Stop,
}

/// Our own copy of a pad's state. gilrs keeps its copy after the pad has gone.
struct Pad {
    layout: Layout,
    sticks: [Vector2<f32>; 2],
    is_touchpad: bool,
}

struct Reader {
    gilrs: Gilrs,
    input: Input,
    pads: HashMap<GamepadId, Pad>,
    /// The pad in use is the one last used. Ids are not kept, since like pads can swap them.
    in_use: Option<GamepadId>,
    missing_since: Option<Instant>,
    /// Dropping an effect stops it.
    effect: Option<Effect>,
}

impl Reader {
    fn new(gilrs: Gilrs, input: Input) -> Self {
        Self { gilrs, input, pads: HashMap::new(), in_use: None, missing_since: None, effect: None }
    }

    fn run(mut self, owner: &Receiver<()>, can_rumble: bool) -> Next {
        while owner.try_recv() != Err(TryRecvError::Disconnected) {
            let event = self.gilrs.next_event_blocking(Some(POLL));
            if let Some(event) = event.filter_ev(&axis_dpad_to_button, &mut self.gilrs) {
                self.gilrs.update(&event);
                self.handle(event.id, event.event);
            }
            let pulse = self.input.lock().take_rumble();
            if let Some(pulse) = pulse {
                self.effect = self.rumble(pulse);
            }
            if self.input.lock().settings.pad.rumble != can_rumble {
                self.input.lock().release_pad();
                return Next::Reopen;
            }
            if self.in_use.is_none()
                && self.missing_since.is_some_and(|since| since.elapsed() > LOOK_AGAIN)
            {
                return Next::Reopen;
            }
        }
        Next::Stop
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
        });
        let Some(change) = pad.layout.translate(event).filter(|_| !pad.is_touchpad) else { return };
        let is_deliberate = match change {
            Change::Control(_, value) => value > 0.6,
            Change::Stick(stick, axis, value) => {
                pad.sticks[stick as usize][axis] = value;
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
        }
    }

    fn rumble(&mut self, pulse: Feedback) -> Option<Effect> {
        let length = Ticks::from_ms(((pulse.seconds * 1000.0) as u32).max(SHORTEST_RUMBLE_MS));
        let scheduling = Replay { play_for: length, ..Replay::default() };
        let magnitude = |share: f32| (share * f32::from(u16::MAX)) as u16;
        // A light click is mostly the small motor, and a hard stop the big one too.
        let motors = [
            BaseEffectType::Weak { magnitude: magnitude(pulse.strength.sqrt()) },
            BaseEffectType::Strong { magnitude: magnitude(pulse.strength.powi(2)) },
        ];
        let mut builder = EffectBuilder::new();
        for kind in motors {
            builder.add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() });
        }
        let effect = builder
            .repeat(Repeat::For(length))
            .gamepads(&[self.in_use?])
            .finish(&mut self.gilrs)
            .ok()?;
        effect.play().ok().map(|()| effect)
    }
}

/// One connected gamepad, for a report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PadReport {
    /// What the system calls it.
    pub name: String,
    /// Where its layout comes from, or None if it has no known one.
    pub mapping: Option<&'static str>,
    /// Whether it can rumble.
    pub can_rumble: bool,
    /// Percent, if it says. A Bluetooth pad that does not say is reported by gilrs as wired.
    pub battery: Option<u8>,
}

/// The gamepads that are connected now.
pub fn list_pads() -> Result<Vec<PadReport>, String> {
    let gilrs = open(false)?;
    let report = |(_, pad): (_, gilrs::Gamepad)| PadReport {
        name: pad.os_name().into(),
        mapping: match pad.mapping_source() {
            MappingSource::SdlMappings => Some("SDL's mapping"),
            _ if Layout::of(&pad).is_unlisted_xbox => {
                Some("the Xbox layout, by vendor and product")
            }
            _ => pad.button_code(gilrs::Button::South).map(|_| "the driver's layout"),
        },
        can_rumble: pad.is_ff_supported(),
        battery: match pad.power_info() {
            PowerInfo::Discharging(percent) | PowerInfo::Charging(percent) => Some(percent),
            _ => None,
        },
    };
    Ok(gilrs.gamepads().map(report).collect())
}
