//! What a bare hand does in place of a controller's stick and its second button.

use fulcrum_fingers::Joints;
use fulcrum_input::{Controller, Frame};
use fulcrum_protocol::{Grasp, Hand, Holdable, Motion, Side, Squeeze, prelude::*};
use serde::{Deserialize, Serialize};

/// Seconds for which a sign must be held, so that a hand on its way to something makes none.
const DWELL: f32 = 0.2;
/// Metres between the tips of a thumb and a forefinger that are rolling something.
const ROLLING: std::ops::Range<f32> = 0.004..0.035;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Signs {
    /// Seconds for which it has thumbed to one side, had its palm up, and had its thumb up while it holds.
    thumbing: f32,
    offering: f32,
    cocked: f32,
    /// The way that it last thumbed, and the seconds for which it has been out of view.
    way: f32,
    unseen: f32,
    pinch: Squeeze,
    thumb: Squeeze,
    /// Of the thumb and the forefinger, in the last step.
    curls: [f32; 2],
    /// While it holds a control: where, and how far its fingers have rolled that, in its own frame.
    hold: Option<Isometry3<f32>>,
    /// The line from the thumb's tip to the forefinger's in the last step.
    line: Vector3<f32>,
}

fn held_for(seconds: &mut f32, is_held: bool, step: f32) -> bool {
    *seconds = if is_held { (*seconds + step).min(1.0) } else { 0.0 };
    *seconds > DWELL
}

/// The pose and the joints of a bare hand that is in view, and neither holds nor touches anything.
fn idle(frame: &Frame, side: Side, grasp: &Grasp) -> Option<(Controller, Isometry3<f32>, Joints)> {
    let hand = frame.tracking.controllers[side as usize]
        .filter(|_| grasp.held().or(grasp.touched()).is_none())?;
    Some((hand, hand.pose?, hand.joints()?))
}

impl Signs {
    /// A fist with its thumb out to one side turns that way, as a stick would.
    pub fn turn(&mut self, frame: &Frame, side: Side, grasp: &Grasp, seconds: f32) -> f32 {
        // A flicker must not pass for a stick that was let go and pushed again.
        let is_unseen =
            frame.tracking.controllers[side as usize].is_some_and(|it| it.pose.is_none());
        if !held_for(&mut self.unseen, is_unseen, seconds) && is_unseen {
            return self.way;
        }
        let way = idle(frame, side, grasp).zip(frame.tracking.head).map_or(
            0.0,
            |((_, pose, joints), head)| {
                let (curls, thumb) =
                    (joints.curls(), pose * (joints.0[5] - joints.0[3]).normalize());
                let is_thumbing = curls[0] < 0.3 && curls[1..].iter().all(|&it| it > 0.6);
                if is_thumbing { -thumb.dot(&(head * Vector3::x())) } else { 0.0 }
            },
        );
        let is_turning = held_for(&mut self.thumbing, way.abs() > 0.75, seconds);
        self.way = if is_turning { way.signum() } else { 0.0 };
        self.way
    }

    pub fn is_aiming(&self) -> bool {
        self.offering > DWELL
    }

    pub fn stop_aiming(&mut self) {
        self.offering = 0.0;
    }

    /// An open palm that faces up aims a teleport along its fingers, and a pinch goes there. Gives
    /// the stick that would do the same, and the pointer in the play space.
    pub fn teleport(
        &mut self,
        frame: &Frame,
        side: Side,
        grasp: &Grasp,
        seconds: f32,
    ) -> Option<(f32, Isometry3<f32>)> {
        let offered = idle(frame, side, grasp).filter(|(_, pose, joints)| {
            let palm = pose * Vector3::x() * if side == Side::Left { -1.0 } else { 1.0 };
            // A hand that closes into a fist goes through a pinch, but not with these three still open.
            palm.y > 0.6 && joints.curls()[2..].iter().sum::<f32>() < 1.2
        });
        let (was_aiming, is_pinched) =
            (self.is_aiming(), self.pinch.update(offered.map_or(0.0, |it| it.0.grip)));
        let is_aiming =
            held_for(&mut self.offering, offered.is_some() && !self.pinch.is_closed(), seconds);
        let (_, pose, _) = offered.filter(|_| is_aiming || (was_aiming && is_pinched))?;
        Some((is_aiming.into(), pose))
    }

    /// Gives `hand` what its fingers add. A thumb that has been raised is its trigger. It works a control
    /// from where it took that, and turns a small one by rolling it.
    pub fn work(
        &mut self,
        graph: &Graph,
        joints: &Joints,
        grasp: &Grasp,
        hand: &mut Hand,
        seconds: f32,
    ) {
        let [thumb, forefinger] = [0, 1].map(|digit| joints.0[Joints::TIPS[digit]]);
        let (pinch, before) =
            (thumb.lerp(&forefinger, 0.5), std::mem::replace(&mut self.line, forefinger - thumb));
        hand.pinch = Some(hand.pose * pinch);
        let curls = joints.curls();
        let was_curled = std::mem::replace(&mut self.curls, [curls[0], curls[1]]);
        let Some(held) = grasp.held().and_then(|node| Holdable::of(graph, node)) else {
            (self.hold, self.cocked, self.thumb) = Default::default();
            return;
        };
        if self.cocked > DWELL
            || held_for(&mut self.cocked, hand.tracked && curls[0] < 0.2, seconds)
        {
            let was_pressed = self.thumb.is_closed();
            self.thumb.update(curls[0]);
            hand.trigger = curls[0];
            if was_pressed && !self.thumb.is_closed() {
                self.cocked = 0.0;
            }
        }
        if self.hold.is_none()
            && !matches!(
                held.motion,
                Motion::Carry | Motion::Wrench | Motion::Drive | Motion::Worn | Motion::Press
            )
        {
            let distance = |point: Point3<f32>| (held.grip_near(graph, point) - point).norm();
            let is_pinched = distance(hand.pose * pinch) < distance(hand.pose * Point3::origin());
            (self.hold, hand.jumped) = (
                Some(if is_pinched { pinch.into() } else { Isometry3::identity() }),
                is_pinched || hand.jumped,
            );
        }
        let Some(hold) = &mut self.hold else { return };
        // Two that bend together are closing or opening.
        let is_rolling = [before, self.line].iter().all(|line| ROLLING.contains(&line.norm()))
            && (curls[0] - was_curled[0]) * (curls[1] - was_curled[1]) < 0.0;
        if is_rolling && matches!(held.motion, Motion::Twist | Motion::Spin) && !held.has_rim {
            hold.rotation = UnitQuaternion::rotation_between(&before, &self.line)
                .unwrap_or_default()
                * hold.rotation;
            hold.rotation.renormalize();
        }
        hand.pose *= *hold;
    }
}
