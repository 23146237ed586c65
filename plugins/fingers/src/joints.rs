//! Where a hand's joints are, and what can be read from that.

use crate::skeleton::{Bends, FINGER_BENDS, THUMB_BENDS, THUMB_IN_FIST};
use fulcrum_values::Side;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

/// A hand's joints, in OpenXR's order: the palm, the wrist, four of the thumb, and five of each
/// finger, from its metacarpal to its tip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joints(pub [Point3<f32>; Self::COUNT]);

impl Joints {
    /// How many there are.
    pub const COUNT: usize = 26;
    /// The palm's index.
    pub const PALM: usize = 0;
    /// The wrist's index.
    pub const WRIST: usize = 1;
    /// The indices of the tips, the thumb's first.
    pub const TIPS: [usize; 5] = [5, 10, 15, 20, 25];
    /// Metres from each joint to the outside of the glove.
    pub const RADII: [f32; Self::COUNT] = [
        0.0135, 0.02, // the palm and the wrist
        0.015, 0.0125, 0.0105, 0.006, // the thumb
        0.0135, 0.0115, 0.0098, 0.0085, 0.0055, // the forefinger
        0.0135, 0.0115, 0.0098, 0.0085, 0.0055, // the middle finger
        0.0135, 0.0115, 0.0095, 0.0083, 0.0055, // the ring finger
        0.0135, 0.0115, 0.0088, 0.0078, 0.0055, // the little finger
    ];

    /// A hand with these curls, the thumb's first, from 0 (straight) to 1 (a fist).
    pub fn curled(side: Side, curls: [f32; 5]) -> Self {
        Bends::curled(curls).joints(side)
    }

    /// A hand with its fingers spread well apart, to model a glove on.
    pub fn spread(side: Side) -> Self {
        Bends { spread: 2.2, ..Bends::curled([0.22, 0.16, 0.16, 0.16, 0.16]) }.joints(side)
    }

    /// The joint that a joint's bone hangs from. The wrist is its own.
    pub fn parent(joint: usize) -> usize {
        if joint <= 2 || Self::TIPS.contains(&(joint - 1)) { Self::WRIST } else { joint - 1 }
    }

    /// How far the thumb and each finger are curled, from 0 to 1.
    pub fn curls(&self) -> [f32; 5] {
        let bend = |at: usize| {
            (self.0[at] - self.0[at - 1]).angle(&(self.0[at + 1] - self.0[at])).to_degrees()
        };
        let whole_thumb = THUMB_BENDS[1] * THUMB_IN_FIST[1] + THUMB_BENDS[2] * THUMB_IN_FIST[2];
        Self::TIPS
            .map(|tip| match tip {
                5 => (bend(3) + bend(4)) / whole_thumb,
                _ => {
                    (bend(tip - 3) + bend(tip - 2) + bend(tip - 1))
                        / FINGER_BENDS.iter().sum::<f32>()
                }
            })
            .map(|curl| curl.min(1.0))
    }

    /// The frame of each joint, as OpenXR has them but with +Z towards the tip: +Y is out of the hand's back.
    pub fn frames(&self, side: Side) -> [Isometry3<f32>; Self::COUNT] {
        let joints = &self.0;
        let (along, across) = (joints[12] - joints[Self::WRIST], joints[7] - joints[22]);
        let back = along.cross(&across) * if side == Side::Left { -1.0 } else { 1.0 };
        let wrist = if back.norm() > 1e-9 {
            UnitQuaternion::face_towards(&along, &back)
        } else {
            UnitQuaternion::identity()
        };
        let mut turns = [wrist; Self::COUNT];
        for joint in 2..Self::COUNT {
            let parent = turns[Self::parent(joint)];
            let bone = if Self::TIPS.contains(&joint) {
                Vector3::zeros()
            } else {
                joints[joint + 1] - joints[joint]
            };
            turns[joint] = UnitQuaternion::rotation_between(&(parent * Vector3::z()), &bone)
                .unwrap_or_default()
                * parent;
        }
        std::array::from_fn(|joint| Isometry3::from_parts(joints[joint].into(), turns[joint]))
    }

    /// The frame of the hand that has these joints, which may be in any space.
    pub fn hand_frame(&self, side: Side) -> Isometry3<f32> {
        // From the middle knuckle, so that a hand of any size holds things at the root of its fingers.
        let at_knuckle = |joints: &Self| {
            Isometry3::from_parts(joints.0[12].into(), joints.frames(side)[Self::WRIST].rotation)
        };
        at_knuckle(self) * at_knuckle(&Self::curled(side, [0.0; 5])).inverse()
    }

    /// The same joints, moved.
    pub fn moved(&self, by: &Isometry3<f32>) -> Self {
        Self(self.0.map(|joint| by * joint))
    }

    /// A share of the way to `other`.
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self(std::array::from_fn(|joint| self.0[joint].lerp(&other.0[joint], share)))
    }
}
