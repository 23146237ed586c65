//! A frame as a recording keeps it. Whatever is at rest is left out.

use super::{Action, Device, Frame};
use crate::{Controller, Tracking};
use fulcrum_fingers::Joints;
use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

/// A position, and then a quaternion with its real part last.
type Pose = [f32; 7];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

macro_rules! sparse {
    ($name:ident { $($field:ident: $kind:ty,)* }) => {
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $name { $(#[serde(skip_serializing_if = "is_default")] $field: $kind,)* }
    };
}

sparse!(Hand {
    pose: Option<Pose>,
    aim: Option<Pose>,
    grip: f32,
    trigger: f32,
    simple: bool,
    thumb_up: bool,
    trigger_touched: bool,
    joints: Option<[[i16; 3]; Joints::COUNT]>,
});

sparse!(Stored {
    movement: [f32; 2],
    pointer: [f32; 2],
    stick: [f32; 2],
    one_stick: bool,
    head: Option<Pose>,
    hands: [Option<Hand>; 2],
    recentred: bool,
    unfocused: bool,
    device: Device,
    held: Vec<Action>,
    pressed: Vec<Action>,
});

fn pack(pose: Isometry3<f32>) -> Pose {
    let ([x, y, z], [i, j, k, w]) = (pose.translation.vector.into(), pose.rotation.coords.into());
    [x, y, z, i, j, k, w]
}

/// Normalising would change the last bits, and so the replay.
fn unpack([x, y, z, i, j, k, w]: Pose) -> Option<Isometry3<f32>> {
    let pose = Isometry3::from_parts(
        [x, y, z].into(),
        UnitQuaternion::new_unchecked(Quaternion::new(w, i, j, k)),
    );
    Some(pose).filter(crate::tracking::is_sound)
}

impl From<Frame> for Stored {
    fn from(frame: Frame) -> Self {
        let actions =
            |bits: u32| Action::iter().filter(|&action| bits & 1 << action as u32 != 0).collect();
        let hand = |it: Controller| Hand {
            pose: it.pose.map(pack),
            aim: it.aim.map(pack),
            grip: it.grip,
            trigger: it.trigger,
            simple: it.is_simple,
            thumb_up: it.is_thumb_up,
            trigger_touched: it.is_trigger_touched,
            joints: it.joints,
        };
        Self {
            movement: frame.movement.into(),
            pointer: frame.pointer.into(),
            stick: frame.stick.into(),
            one_stick: frame.has_one_stick,
            head: frame.tracking.head.map(pack),
            hands: frame.tracking.controllers.map(|controller| controller.map(hand)),
            recentred: frame.recentred,
            unfocused: !frame.focused,
            device: frame.device,
            held: actions(frame.held),
            pressed: actions(frame.pressed),
        }
    }
}

impl From<Stored> for Frame {
    fn from(stored: Stored) -> Self {
        let bits = |actions: Vec<Action>| {
            actions.into_iter().fold(0, |bits, action| bits | 1 << action as u32)
        };
        let controller = |it: Hand| Controller {
            pose: it.pose.and_then(unpack),
            aim: it.aim.and_then(unpack),
            grip: it.grip,
            trigger: it.trigger,
            is_simple: it.simple,
            is_thumb_up: it.thumb_up,
            is_trigger_touched: it.trigger_touched,
            joints: it.joints,
        };
        let within =
            |numbers: [f32; 2], most: f32| numbers.map(|number| number.clamp(-most, most)).into();
        Self {
            movement: within(stored.movement, 2.0),
            pointer: within(stored.pointer, 1e9),
            stick: within(stored.stick, 2.0),
            has_one_stick: stored.one_stick,
            tracking: Tracking {
                head: stored.head.and_then(unpack),
                controllers: stored.hands.map(|hand| hand.map(controller)),
            },
            recentred: stored.recentred,
            focused: !stored.unfocused,
            device: stored.device,
            held: bits(stored.held),
            pressed: bits(stored.pressed),
        }
    }
}
