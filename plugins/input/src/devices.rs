//! The raw state of every device, and the making of a frame from it.

mod fingers;
mod headset;
mod menu;

pub use menu::MenuInput;

use crate::{
    Action, Control, Device, Frame, PadFamily, Settings, Stick, Tracking, tracking::Toggle,
};
use fulcrum_protocol::{Feedback, Side, Squeeze};
use nalgebra::{Isometry3, Vector2};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use strum::{EnumCount, IntoEnumIterator};

/// Presses of one action that can wait for a step. Any more would play out long after they were made.
const WAITING_PRESSES: u8 = 3;

/// The devices of one game. Clones share them, and can be sent to other threads.
#[derive(Clone, Debug, Default)]
pub struct Input(Arc<Mutex<Devices>>);

impl Input {
    /// Devices that go through `settings`.
    pub fn new(settings: Settings) -> Self {
        Self(Arc::new(Mutex::new(Devices { settings, ..Devices::default() })))
    }

    /// Takes the devices for a moment.
    pub fn lock(&self) -> MutexGuard<'_, Devices> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What every device is doing now, and what it has done since the last frame was taken.
#[derive(Debug, Default)]
pub struct Devices {
    /// The bindings and preferences in force.
    pub settings: Settings,
    /// The head and controllers in the headset's own space, whose origin is on the floor.
    pub tracking: Tracking,
    /// The controllers' sticks: the one that walks, then the one that turns.
    pub controller_sticks: [Vector2<f32>; 2],
    /// What prompts call the controllers' buttons, by the words that [`describe`](Self::describe)
    /// takes in braces. `stick` is what a stick is called.
    pub controller_names: &'static [(&'static str, &'static str)],
    /// Whether the pad in use has one stick only.
    pub pad_has_one_stick: bool,
    /// Whose names the buttons of the pad in use go by.
    pub pad_family: PadFamily,
    /// Whether a program is at the controls, so that the real devices are not read.
    pub is_scripted: bool,
    is_in_menu: bool,
    menu_presses: Vec<Control>,
    has_lost_pad: bool,
    replayed: Option<Frame>,
    last_frame: Option<Frame>,
    controls: BTreeMap<Control, Squeeze>,
    /// The actions that controllers hold directly, with no binding.
    direct: [bool; Action::COUNT],
    presses: [u8; Action::COUNT],
    mouse: Vector2<f32>,
    pad_sticks: [Vector2<f32>; 2],
    unfocused: bool,
    device: Device,
    room: headset::Room,
    toggles: [Toggle; 2],
    fingers: [fingers::Fingers; 2],
    last_tracking: Tracking,
    rumble: Option<Feedback>,
    haptics: [Option<Feedback>; 2],
}

impl Devices {
    /// Sets a key or button to 0 or 1, or a trigger to anything between.
    pub fn set(&mut self, control: Control, value: f32) {
        // The keys can still work the menus while a headset sleeps.
        let is_ignored = self.unfocused && (control.is_on_pad() || !self.room.is_real);
        if is_ignored || !self.controls.entry(control).or_default().update(value) {
            return;
        }
        self.device = if control.is_on_pad() { Device::Pad } else { Device::Mouse };
        if self.is_in_menu {
            self.menu_presses.push(control);
            return;
        }
        for action in Action::iter() {
            if self.settings.controls(action).contains(&control) {
                self.press(action);
            }
        }
    }

    /// Holds or releases an action directly, for a device that has its own bindings.
    pub fn set_action(&mut self, action: Action, is_held: bool) {
        if !std::mem::replace(&mut self.direct[action as usize], is_held) && is_held {
            self.press(action);
        }
    }

    /// Releases every action that was held directly.
    pub fn release_actions(&mut self) {
        self.direct = Default::default();
    }

    /// Presses and releases an action.
    pub fn press(&mut self, action: Action) {
        // However many events announce a recentre, it is one.
        let limit = if action == Action::Recentre { 1 } else { WAITING_PRESSES };
        self.presses[action as usize] = (self.presses[action as usize] + 1).min(limit);
    }

    /// Adds mouse motion, in counts to the right and down.
    pub fn move_mouse(&mut self, counts: Vector2<f32>) {
        if !self.unfocused && counts.norm().is_finite() && counts != Vector2::zeros() {
            self.mouse += counts;
            self.device = Device::Mouse;
        }
    }

    /// Sets a pad's stick, as `[right, up]` before any dead zone.
    pub fn set_stick(&mut self, stick: Stick, value: Vector2<f32>) {
        self.pad_sticks[stick as usize] = value;
        if value.norm() > 0.5 {
            self.device = Device::Pad;
        }
    }

    /// Releases everything on the pad, as when it drops out.
    pub fn release_pad(&mut self) {
        self.controls.retain(|control, _| !control.is_on_pad());
        self.pad_sticks = Default::default();
    }

    /// Releases everything on a pad that has disconnected.
    pub fn lose_pad(&mut self) {
        self.release_pad();
        self.has_lost_pad |= self.device == Device::Pad;
    }

    /// Whether the pad that the player was using has disconnected since this was last asked.
    pub fn take_pad_loss(&mut self) -> bool {
        std::mem::take(&mut self.has_lost_pad)
    }

    /// The kind of device that was used last. In a headset, that is the controllers, or bare hands, until a pad is touched.
    pub fn device(&self) -> Device {
        let hands = || self.tracking.controllers.iter().flatten();
        match self.device {
            Device::Pad => Device::Pad,
            _ if hands().any(|it| it.joints.is_none()) => Device::Controllers,
            _ if hands().next().is_some() => Device::Hands,
            device => device,
        }
    }

    /// The head in the play space, if there is a headset.
    pub fn head(&self) -> Option<Isometry3<f32>> {
        self.centred_tracking().head
    }

    /// The head and the controllers in the play space.
    fn centred_tracking(&self) -> Tracking {
        let mut tracking = self.tracking.moved(&self.centring());
        fingers::read(&mut tracking);
        tracking
    }

    /// Every control that is off its rest, by name, from -1 to 1. It is for checking a device.
    #[doc(hidden)]
    pub fn readings(&self) -> BTreeMap<String, f32> {
        let held = self.controls.iter().filter(|(_, state)| state.is_closed());
        let mut all: BTreeMap<_, _> =
            held.map(|(&control, _)| (self.label(control), 1.0)).collect();
        let direct = Action::iter().filter(|&action| self.direct[action as usize]);
        all.extend(direct.map(|action| (format!("Controller's {action:?} button"), 1.0)));
        for (index, side) in ["Left", "Right"].into_iter().enumerate() {
            let (pad, hand) = (self.pad_sticks[index], self.controller_sticks[index]);
            let controller = self.centred_tracking().controllers[index].unwrap_or_default();
            let values = [
                ("pad stick x", pad.x),
                ("pad stick y", pad.y),
                ("hand's stick x", hand.x),
                ("hand's stick y", hand.y),
                ("hand's grip", controller.grip),
                ("hand's trigger", controller.trigger),
                ("hand is bare", controller.joints.is_some().into()),
                ("hand's thumb is up", controller.is_thumb_up.into()),
                ("hand's trigger is touched", controller.is_trigger_touched.into()),
                ("hand is tracked", controller.pose.is_some().into()),
            ];
            all.extend(values.map(|(name, value)| (format!("{side} {name}"), value)));
        }
        all.retain(|_, value| *value != 0.0);
        all
    }

    /// Releases every key and mouse button.
    pub fn release_keys(&mut self) {
        self.controls.retain(|control, _| control.is_on_pad());
    }

    /// Without focus, input is ignored. Losing it releases everything.
    pub fn set_focus(&mut self, focused: bool) {
        if !focused {
            self.controls.clear();
        }
        self.unfocused = !focused;
    }

    /// From the headset's own space to the play space.
    pub fn centring(&self) -> Isometry3<f32> {
        self.room.centring
    }

    /// Asks for a pulse: in the hand's controller if it has one, else in the pad if that is in use.
    pub fn pulse(&mut self, pulse: Feedback) {
        let slot = match self.tracking.controllers[pulse.side as usize] {
            Some(_) if self.device != Device::Pad => &mut self.haptics[pulse.side as usize],
            _ if self.device == Device::Pad && self.settings.pad.rumble => &mut self.rumble,
            _ => return,
        };
        if slot.is_none_or(|waiting| waiting.strength <= pulse.strength) {
            *slot = Some(pulse);
        }
    }

    /// The strongest pulse that the pad has yet to play.
    pub fn take_rumble(&mut self) -> Option<Feedback> {
        self.rumble.take()
    }

    /// The strongest pulse that each controller has yet to play.
    pub fn take_haptics(&mut self) -> [Option<Feedback>; 2] {
        std::mem::take(&mut self.haptics)
    }

    /// The input for one step. Motion and presses are handed out once.
    pub fn take_frame(&mut self) -> Frame {
        if self.is_in_menu {
            return self.frame_behind_menu();
        }
        let frame = self.replayed.take().unwrap_or_else(|| self.read_frame());
        *self.last_frame.insert(frame)
    }

    /// The frame that was taken last, unless this has been asked since. It is for a recording.
    pub fn take_last_frame(&mut self) -> Option<Frame> {
        self.last_frame.take()
    }

    /// Makes `frame` the next that is taken, whatever the devices say.
    pub fn replay(&mut self, frame: Frame) {
        (self.replayed, self.device) = (Some(frame), frame.device);
        self.tracking = frame.tracking;
    }

    fn read_frame(&mut self) -> Frame {
        let mut frame = Frame {
            focused: !self.unfocused,
            has_one_stick: self.pad_has_one_stick,
            ..Frame::default()
        };
        let mouse = std::mem::take(&mut self.mouse);
        if self.unfocused {
            self.presses
                .iter_mut()
                .zip(Action::iter())
                .filter(|(_, action)| *action != Action::Recentre)
                .for_each(|(presses, _)| *presses = 0);
        } else {
            self.read_actions(&mut frame);
            let [walk, look] = [0, 1].map(|stick| {
                let on_pad =
                    stick ^ usize::from(self.settings.pad.left_handed && !self.pad_has_one_stick);
                let in_hand = stick ^ usize::from(self.settings.vr.left_handed);
                without_dead_zone(self.pad_sticks[on_pad], self.settings.pad.dead_zone)
                    + without_dead_zone(self.controller_sticks[in_hand], self.settings.vr.dead_zone)
            });
            let keys = Vector2::new(
                frame.axis(Action::Left, Action::Right),
                frame.axis(Action::Back, Action::Forward),
            );
            frame.movement = (walk + keys).cap_magnitude(1.0);
            frame.stick = look.cap_magnitude(1.0);
            frame.pointer = Vector2::new(mouse.x, -mouse.y) * self.settings.mouse.sensitivity;
        }
        self.read_tracking(&mut frame);
        frame.device = self.device;
        frame
    }

    fn read_actions(&mut self, frame: &mut Frame) {
        for action in Action::iter() {
            let is_down = |control| {
                self.controls.get(control).is_some_and(|control: &Squeeze| control.is_closed())
            };
            let is_held =
                self.direct[action as usize] || self.settings.controls(action).iter().any(is_down);
            let presses = &mut self.presses[action as usize];
            frame.held |= u32::from(is_held) << action as u32;
            frame.pressed |= u32::from(*presses > 0) << action as u32;
            *presses = presses.saturating_sub(1);
        }
    }

    fn read_tracking(&mut self, frame: &mut Frame) {
        frame.recentred = self.take_recentring(frame.was_pressed(Action::Recentre));
        frame.tracking = self.centred_tracking();
        // A head that is lost for a moment stays where it was.
        frame.tracking.head = frame
            .tracking
            .head
            .or(self.last_tracking.head.filter(|_| self.tracking.head.is_some()));
        for (side, controller) in frame.tracking.controllers.iter_mut().enumerate() {
            let Some(controller) = controller else { continue };
            if self.unfocused {
                (controller.pose, controller.aim) = (None, None);
            } else if controller.joints.is_none() && controller.grip.max(controller.trigger) > 0.6 {
                self.device = Device::Controllers;
            }
            if controller.joints.is_some() {
                self.play_fingers(controller, Side::BOTH[side], frame.tracking.head);
            } else if controller.is_simple || self.settings.vr.toggle_grip {
                controller.grip = self.toggles[side].update(controller.grip);
            }
        }
        self.last_tracking = frame.tracking;
    }
}

/// A radial dead zone. The lost travel is made up by twice its radius, so that there is no jump at
/// its edge and a stick pushed halfway still reads a half.
fn without_dead_zone(stick: Vector2<f32>, radius: f32) -> Vector2<f32> {
    let length = stick.norm();
    if length.is_finite() && length > radius {
        stick * (2.0 * (length - radius)).min(length).min(1.0) / length
    } else {
        Vector2::zeros()
    }
}
