//! Hand tracking, and the choice between a hand's fingers and its controller.

use crate::{Runtime, axes::from_xr};
use fulcrum_fingers::Joints;
use fulcrum_input::Controller;
use fulcrum_protocol::Side;
use fyrox::core::algebra::Point3;
use openxr::{self as xr, SpaceLocationFlags as Flags};

/// Metres from a hand at which its controller is not in it. Some runtimes give joints for a hand that holds one.
const APART: f32 = 0.2;
/// Nanoseconds for which a hand may be out of view while its controller lies tracked on a desk.
const PATIENCE: i64 = 3_000_000_000;

pub(crate) struct BareHand {
    tracker: xr::HandTracker,
    side: Side,
    /// While it is bare: its last reading, and when that was.
    last: Option<(Controller, xr::Time)>,
}

impl BareHand {
    /// None if the runtime or the headset cannot track hands.
    pub fn new(runtime: &Runtime, session: &xr::Session<xr::OpenGL>, side: Side) -> Option<Self> {
        runtime.instance.supports_hand_tracking(runtime.system).ok().filter(|&it| it)?;
        let hand = if side == Side::Left { xr::Hand::LEFT } else { xr::Hand::RIGHT };
        Some(Self { tracker: session.create_hand_tracker(hand).ok()?, side, last: None })
    }

    /// The bare hand, or else `held`, which is what its controller reads. A runtime may also pass
    /// fingers off as a controller, and `is_real` is false for that.
    pub fn choose(
        &mut self,
        room: &xr::Space,
        time: xr::Time,
        held: Option<Controller>,
        is_real: bool,
    ) -> xr::Result<Option<Controller>> {
        let (seen, was_bare) = (self.locate(room, time)?, self.last.is_some());
        let real = held.filter(|_| is_real);
        let grip = real.and_then(|it| it.pose);
        let is_used = real.is_some_and(|it| it.grip.max(it.trigger) > 0.6);
        self.last = match seen {
            _ if is_used && grip.is_some() => None,
            Some(hand) => {
                let apart = hand
                    .pose
                    .zip(grip)
                    .map(|(hand, grip)| (hand.translation.vector - grip.translation.vector).norm());
                apart.is_none_or(|it| it > APART).then_some((hand, time))
            }
            None => self
                .last
                .filter(|(_, at)| grip.is_none() || time.as_nanos() - at.as_nanos() < PATIENCE),
        };
        let mut chosen = self.last.map(|(hand, _)| hand).or(held);
        // A frame with no pose parts the one from the other, so that the change moves and throws nothing.
        if let Some(hand) = chosen
            .as_mut()
            .filter(|_| was_bare != self.last.is_some() || (was_bare && seen.is_none()))
        {
            (hand.pose, hand.aim) = (None, None);
        }
        Ok(chosen)
    }

    fn locate(&self, room: &xr::Space, time: xr::Time) -> xr::Result<Option<Controller>> {
        let Some(located) = room.locate_hand_joints(&self.tracker, time)? else { return Ok(None) };
        let joints = Joints(located.map(|joint| from_xr(joint.pose) * Point3::origin()));
        let is_valid = located.iter().all(|it| it.location_flags.contains(Flags::POSITION_VALID));
        let is_finite = joints.0.iter().all(|it| it.coords.sum().is_finite());
        Ok((is_valid && is_finite).then(|| {
            let pose = joints.hand_frame(self.side);
            Controller::bare(Some(pose), &joints.moved(&pose.inverse()))
        }))
    }
}
