//! The devices as a menu sees them. Its controls are fixed, so that no rebinding can lock a player out.

use super::Devices;
use crate::{Action, Control, Frame, Key, PadButton, Tracking};
use nalgebra::Vector2;

/// What the player has done since a menu last asked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MenuInput {
    /// The controls that went down, in order.
    pub pressed: Vec<Control>,
    /// Every stick and held arrow together, as `[right, up]`.
    pub direction: Vector2<f32>,
    /// The head and the controllers, in the play space. Their grips and triggers are as they really are.
    pub tracking: Tracking,
}

impl Control {
    /// The way that it moves in a menu, as `[right, up]`.
    pub fn direction(self) -> Option<Vector2<f32>> {
        match self {
            Self::Key(Key::Up | Key::W) | Self::Pad(PadButton::DpadUp) => Some(Vector2::y()),
            Self::Key(Key::Down | Key::S) | Self::Pad(PadButton::DpadDown) => Some(-Vector2::y()),
            Self::Key(Key::Right | Key::D) | Self::Pad(PadButton::DpadRight) => Some(Vector2::x()),
            Self::Key(Key::Left | Key::A) | Self::Pad(PadButton::DpadLeft) => Some(-Vector2::x()),
            _ => None,
        }
    }
}

impl Devices {
    /// While a menu is open, the cursor is free, and frames have nothing in them but poses.
    pub fn set_in_menu(&mut self, is_in_menu: bool) {
        if std::mem::replace(&mut self.is_in_menu, is_in_menu) != is_in_menu {
            let recentre = self.presses[Action::Recentre as usize];
            (self.presses, self.mouse) = Default::default();
            self.presses[Action::Recentre as usize] = recentre;
            self.menu_presses.clear();
        }
    }

    /// Whether a menu is open.
    pub fn is_in_menu(&self) -> bool {
        self.is_in_menu
    }

    /// Takes a waiting press of `action`, ahead of the player.
    pub fn take_press(&mut self, action: Action) -> bool {
        std::mem::take(&mut self.presses[action as usize]) > 0
    }

    /// The input for one frame of a menu.
    pub fn take_menu_input(&mut self) -> MenuInput {
        let held = self
            .controls
            .iter()
            .filter(|(_, state)| state.is_closed())
            .filter_map(|(control, _)| control.direction());
        let sticks = self
            .pad_sticks
            .into_iter()
            .chain(self.controller_sticks)
            .filter(|stick| stick.norm() > 0.5);
        MenuInput {
            direction: held.chain(sticks.filter(|_| !self.unfocused)).sum(),
            pressed: std::mem::take(&mut self.menu_presses),
            tracking: self.centred_tracking(),
        }
    }

    pub(super) fn frame_behind_menu(&mut self) -> Frame {
        let recentred = std::mem::take(&mut self.room.has_jumped);
        let mut tracking = self.centred_tracking();
        tracking
            .controllers
            .iter_mut()
            .flatten()
            .for_each(|hand| (hand.grip, hand.trigger) = (0.0, 0.0));
        Frame { tracking, recentred, device: self.device, focused: true, ..Frame::default() }
    }
}
