//! The mouse and keyboard, read from window events. The engine's `InputState` drops mouse motion,
//! and numbers buttons differently on each system.

use crate::{Action, Control, Devices, Key, MouseButton};
use fyrox::{
    core::algebra::Vector2,
    engine::GraphicsContext,
    event::{self, DeviceEvent, Event, WindowEvent},
    keyboard::PhysicalKey,
    window::CursorGrabMode,
};

/// Frames after the mouse is taken in which its motion is ignored. That is from before, as while a level
/// loaded, or under Wine is the cursor's jump into the window.
const STALE_FRAMES: u8 = 2;

#[derive(Debug, Default)]
pub(super) struct Window {
    has_mouse: bool,
    /// Whether to take the mouse as soon as the window has the focus. It lasts until the player does
    /// something, since Windows passes the focus to and fro as a window opens.
    wants_mouse: bool,
    is_in_menu: bool,
    frames_with_mouse: u8,
}

impl Window {
    pub fn has_mouse(&self) -> bool {
        self.has_mouse
    }

    pub fn open(&mut self, graphics: &GraphicsContext) {
        self.wants_mouse = true;
        if matches!(graphics, GraphicsContext::Initialized(graphics) if graphics.window.has_focus())
        {
            self.capture(graphics, true);
        }
    }

    pub fn handle(&mut self, event: &Event<()>, graphics: &GraphicsContext, devices: &mut Devices) {
        if std::mem::replace(&mut self.is_in_menu, devices.is_in_menu()) != self.is_in_menu {
            if self.is_in_menu {
                self.capture(graphics, false);
            } else {
                self.open(graphics);
            }
        }
        let is_players = matches!(
            event,
            Event::DeviceEvent { event: DeviceEvent::MouseMotion { .. }, .. }
                | Event::WindowEvent {
                    event: WindowEvent::KeyboardInput { is_synthetic: false, .. }
                        | WindowEvent::MouseInput { .. },
                    ..
                }
        );
        self.wants_mouse &= !(is_players && self.has_mouse);
        match event {
            Event::AboutToWait => {
                self.frames_with_mouse =
                    if self.has_mouse { self.frames_with_mouse.saturating_add(1) } else { 0 };
            }
            Event::DeviceEvent { event: DeviceEvent::MouseMotion { delta }, .. }
                if self.has_mouse && self.frames_with_mouse >= STALE_FRAMES =>
            {
                devices.move_mouse(Vector2::new(delta.0 as f32, delta.1 as f32));
            }
            Event::WindowEvent { event, .. } => self.handle_window(event, graphics, devices),
            _ => {}
        }
    }

    fn handle_window(
        &mut self,
        event: &WindowEvent,
        graphics: &GraphicsContext,
        devices: &mut Devices,
    ) {
        match event {
            WindowEvent::Focused(focused) => {
                // With a headset on, the focus that counts is its session's.
                if devices.tracking.head.is_none() {
                    devices.set_focus(*focused);
                }
                devices.release_keys();
                self.capture(graphics, *focused && self.wants_mouse);
            }
            // A window that regains the focus is told of keys that went down elsewhere.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                let PhysicalKey::Code(code) = event.physical_key else { return };
                let Some(control) = Key::at(code).map(Control::Key) else { return };
                if event.state.is_pressed()
                    && !self.is_in_menu
                    && devices.settings.controls(Action::Menu).contains(&control)
                {
                    devices.release_keys();
                    self.capture(graphics, false);
                }
                devices.set(control, event.state.is_pressed().into());
            }
            // On the release, since X11 refuses a grab while a button is down.
            WindowEvent::MouseInput { state, .. } if !self.has_mouse && !self.is_in_menu => {
                devices.release_keys();
                self.capture(graphics, !state.is_pressed())
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    event::MouseButton::Left => MouseButton::Left,
                    event::MouseButton::Right => MouseButton::Right,
                    event::MouseButton::Middle => MouseButton::Middle,
                    event::MouseButton::Back => MouseButton::Back,
                    event::MouseButton::Forward => MouseButton::Forward,
                    event::MouseButton::Other(_) => return,
                };
                devices.set(Control::Mouse(button), state.is_pressed().into());
            }
            _ => {}
        }
    }

    fn capture(&mut self, graphics: &GraphicsContext, wanted: bool) {
        let GraphicsContext::Initialized(graphics) = graphics else { return };
        let grab = |mode| graphics.window.set_cursor_grab(mode).is_ok();
        // Wayland can lock the cursor, and X11 can only confine it. Windows would lock it where it
        // is, even outside the window, and a click would then go elsewhere.
        let [first, second] = match cfg!(windows) {
            true => [CursorGrabMode::Confined, CursorGrabMode::Locked],
            false => [CursorGrabMode::Locked, CursorGrabMode::Confined],
        };
        self.has_mouse = wanted && !self.is_in_menu && (grab(first) || grab(second));
        if !self.has_mouse {
            grab(CursorGrabMode::None);
        }
        graphics.window.set_cursor_visible(!self.has_mouse);
    }
}
