//! A real headset's room, which is centred on the player at the start of each level.

use super::Devices;
use crate::{Frame, Tracking, tracking::centring};
use nalgebra::Isometry3;

#[derive(Debug, Default)]
pub(super) struct Room {
    /// From the headset's own space to the play space.
    pub centring: Isometry3<f32>,
    /// Whether the centring has changed since a frame was last taken.
    pub has_jumped: bool,
    /// The seated height that it was last centred for.
    centred_height: Option<f32>,
    /// A playtest's head is given in the play space, and so is never centred unasked.
    pub is_real: bool,
    lacks_floor: bool,
    is_centred: bool,
    /// Whether it was centred before it had the focus, when it may have been lying on a desk.
    awaits_focus: bool,
}

impl Devices {
    /// Sets a real headset's pose. Without a floor, its origin is at no known height, and the eyes
    /// are lifted as a seated player's are.
    pub fn track_head(&mut self, head: Isometry3<f32>, has_floor: bool) {
        let is_new = !self.room.is_real;
        (self.tracking.head, self.room.is_real, self.room.lacks_floor) =
            (Some(head), true, !has_floor);
        if !self.room.is_centred || (self.room.awaits_focus && !self.unfocused) {
            self.centre_afresh();
        }
        // Until now, the focus has been the window's.
        self.room.awaits_focus |= is_new;
    }

    /// Puts a real headset above the play space's origin, facing forward, wherever it is in its
    /// room. If it lacks the focus, that is done once more when it gets it.
    pub fn centre_afresh(&mut self) {
        self.room.is_centred = self.room.is_real && self.centre();
        self.room.awaits_focus = self.unfocused;
    }

    /// A frame with nothing in it but the poses, for a paused game. It takes nothing from the next.
    pub fn peek_poses(&self) -> Frame {
        Frame {
            tracking: self.centred_tracking(),
            recentred: self.room.has_jumped,
            ..Frame::default()
        }
    }

    /// Releases all that a headset and its controllers held.
    pub fn forget_headset(&mut self) {
        (self.tracking, self.room) = (Tracking::default(), Room::default());
        (self.controller_sticks, self.controller_names, self.haptics) = Default::default();
        self.release_actions();
        self.set_focus(true);
    }

    fn lifted_to(&self) -> Option<f32> {
        (self.settings.vr.seated || self.room.lacks_floor).then_some(self.settings.vr.seated_height)
    }

    fn centre(&mut self) -> bool {
        let Some(head) = self.tracking.moved(&Isometry3::identity()).head else { return false };
        let (height, room) = (self.lifted_to(), &mut self.room);
        (room.centring, room.centred_height, room.has_jumped) =
            (centring(&head, height), height, true);
        true
    }

    /// Centres the room if that is asked for or due, and says whether tracked poses have jumped.
    pub(super) fn take_recentring(&mut self, is_asked: bool) -> bool {
        if is_asked || self.lifted_to() != self.room.centred_height {
            self.centre();
        }
        std::mem::take(&mut self.room.has_jumped)
    }
}
