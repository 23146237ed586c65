//! Tracked poses, and the recentring that stands between the headset's space and the play space.

use fulcrum_fingers::Joints;
use fulcrum_protocol::Squeeze;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

/// Metres. The eyes of a standing player.
pub const EYE_HEIGHT: f32 = 1.7;

/// One tracked controller, or one bare hand. Poses are in Fyrox's axes: +Z is where the hand points.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Controller {
    /// The middle of the fist. None while it is not tracked.
    pub pose: Option<Isometry3<f32>>,
    /// The ray that it points along.
    pub aim: Option<Isometry3<f32>>,
    /// From 0 to 1.
    pub grip: f32,
    /// From 0 to 1.
    pub trigger: f32,
    /// Whether it has only two buttons and no stick. Its grip is then always toggled.
    pub is_simple: bool,
    /// Whether its touch sensors say that the thumb is off it.
    pub is_thumb_up: bool,
    /// Whether they say that the forefinger rests on the trigger.
    pub is_trigger_touched: bool,
    /// In whole steps of [`JOINT_STEP`], so that a recording is short and exact.
    pub(crate) joints: Option<[[i16; 3]; Joints::COUNT]>,
}

/// Metres.
const JOINT_STEP: f32 = 1e-5;

impl Controller {
    /// A bare hand, with its joints in the frame of its `pose`. Its fingers give its grip and its trigger.
    pub fn bare(pose: Option<Isometry3<f32>>, joints: &Joints) -> Self {
        let joints = joints
            .0
            .map(|joint| <[f32; 3]>::from(joint).map(|it| (it / JOINT_STEP).round() as i16));
        Self { pose, joints: Some(joints), ..Self::default() }
    }

    /// A bare hand's joints, in the frame of its pose. None for a controller.
    pub fn joints(&self) -> Option<Joints> {
        self.joints.map(|joints| {
            Joints(joints.map(|joint| joint.map(|it| f32::from(it) * JOINT_STEP).into()))
        })
    }
}

/// The head and the controllers.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tracking {
    /// Between the eyes. None without a headset.
    pub head: Option<Isometry3<f32>>,
    /// Left, then right. None for one that is not connected.
    pub controllers: [Option<Controller>; 2],
}

impl Tracking {
    /// The same, in another space, and without the poses that are not numbers.
    pub(crate) fn moved(mut self, by: &Isometry3<f32>) -> Self {
        let moved = |pose: Option<Isometry3<f32>>| pose.filter(is_sound).map(|pose| by * pose);
        self.head = moved(self.head);
        for controller in self.controllers.iter_mut().flatten() {
            (controller.pose, controller.aim) = (moved(controller.pose), moved(controller.aim));
            [controller.grip, controller.trigger] = [controller.grip, controller.trigger]
                .map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
        }
        self
    }
}

pub(crate) fn is_sound(pose: &Isometry3<f32>) -> bool {
    pose.translation.vector.norm() < 1e5 && (pose.rotation.norm() - 1.0).abs() < 0.01
}

/// The change of space that puts `head` above the origin, facing forward. A seated head is also
/// lifted to `height`.
pub(crate) fn centring(head: &Isometry3<f32>, height: Option<f32>) -> Isometry3<f32> {
    let (position, left) = (head * Point3::origin(), head * Vector3::x());
    let turn = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), left.z.atan2(left.x));
    let lift = height.map_or(0.0, |height| height - position.y);
    Isometry3::rotation(turn.scaled_axis()) * Isometry3::translation(-position.x, lift, -position.z)
}

/// Makes one press close a grip, and the next open it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Toggle {
    button: Squeeze,
    is_closed: bool,
}

impl Toggle {
    pub fn update(&mut self, button: f32) -> f32 {
        self.is_closed ^= self.button.update(button);
        self.is_closed.into()
    }
}
