//! Bare hands as a device: a pinch or a fist is a grip, and one sign opens the menu.

use super::Devices;
use crate::{Action, Controller, Device, Tracking};
use fulcrum_fingers::Joints;
use fulcrum_protocol::{Side, Squeeze};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

/// A curl as a button. It closes at 0.57, and opens at 0.43.
fn pressure(curl: f32) -> f32 {
    ((curl - 0.15) / 0.7).clamp(0.0, 1.0)
}

/// It closes with the tips 2.5 cm apart, and opens at 4.5 cm.
fn pinch(joints: &Joints, curls: &[f32; 5]) -> f32 {
    let apart = (joints.0[Joints::TIPS[0]] - joints.0[Joints::TIPS[1]]).norm();
    (0.85 - 10.0 * apart).clamp(0.0, 1.0).max(pressure(curls[0].min(curls[1])))
}

/// A hand that points is no fist.
fn fist(curls: &[f32; 5]) -> f32 {
    pressure(curls[1].min(curls[2..].iter().sum::<f32>() / 3.0))
}

/// Gives each bare hand its grip, its pinch as a trigger, and a ray to point at menus with.
pub(super) fn read(tracking: &mut Tracking) {
    for (hand, left) in tracking.controllers.iter_mut().zip([1.0, -1.0]) {
        let Some((joints, hand)) = hand.as_mut().and_then(|it| Some((it.joints()?, it))) else {
            continue;
        };
        let curls = joints.curls();
        hand.trigger = pinch(&joints, &curls);
        hand.grip = hand.trigger.max(fist(&curls));
        // From the shoulder through the knuckle, which a pinch does not move.
        hand.aim = hand.pose.zip(tracking.head).map(|(pose, head)| {
            let (knuckle, across) = (pose * joints.0[7], head * Vector3::x());
            let shoulder = head * Point3::origin()
                + Vector3::new(across.x * 0.15 * left, -0.15, across.z * 0.15 * left);
            let turn = UnitQuaternion::rotation_between(&Vector3::z(), &(knuckle - shoulder));
            Isometry3::from_parts(knuckle.into(), turn.unwrap_or(pose.rotation))
        });
    }
}

/// Whether the player has raised this hand, and is looking at its palm. One that is lower is at work.
fn is_shown(hand: &Controller, side: Side, head: Option<Isometry3<f32>>) -> bool {
    hand.pose.zip(head).is_some_and(|(pose, head)| {
        let palm = pose * Vector3::x() * if side == Side::Left { -1.0 } else { 1.0 };
        let sight = (pose.translation.vector - head.translation.vector).normalize();
        sight.y > -0.55 && palm.dot(&sight) < -0.8 && (head * Vector3::z()).dot(&sight) > 0.85
    })
}

/// One bare hand's state from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fingers {
    grip: Squeeze,
    /// Whether this closing of the hand is to take nothing.
    is_muted: bool,
}

impl Devices {
    /// Makes a bare hand's reading into what play needs. The player reads its other signs from its joints.
    pub(super) fn play_fingers(
        &mut self,
        hand: &mut Controller,
        side: Side,
        head: Option<Isometry3<f32>>,
    ) {
        let (Some(joints), state) = (hand.joints(), &mut self.fingers[side as usize]) else {
            return;
        };
        if hand.pose.is_some() && state.grip.update(hand.grip) {
            let is_pinch = fist(&joints.curls()) < 0.4;
            let is_menu = is_pinch
                && (side == Side::Left) != self.settings.vr.left_handed
                && is_shown(hand, side, head);
            // Hands that are round a gamepad look like fists.
            state.is_muted = is_menu || (self.device == Device::Pad && !is_pinch);
            if !state.is_muted {
                self.device = Device::Hands;
            }
            if is_menu {
                self.press(Action::Menu);
            }
        }
        let state = self.fingers[side as usize];
        (hand.grip, hand.trigger) =
            (if state.is_muted && state.grip.is_closed() { 0.0 } else { hand.grip }, 0.0);
    }
}
