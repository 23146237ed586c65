//! The bones of a gloved right hand, 0.2 m long, in its wrist's frame: +Z is along the fingers, +Y
//! is out of the hand's back, and +X is the thumb's side.

use crate::Joints;
use fulcrum_values::Side;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use std::f32::consts::FRAC_PI_2;

/// For the thumb and each finger: where its first moving bone begins, and the lengths of the three.
const KNUCKLES: [[f32; 3]; 5] = [
    [0.021, -0.009, 0.022],
    [0.027, 0.002, 0.090],
    [0.005, 0.005, 0.093],
    [-0.016, 0.002, 0.087],
    [-0.035, -0.003, 0.078],
];
const LENGTHS: [[f32; 3]; 5] = [
    [0.045, 0.033, 0.027],
    [0.042, 0.025, 0.022],
    [0.047, 0.029, 0.023],
    [0.043, 0.027, 0.022],
    [0.034, 0.020, 0.020],
];
/// Where each finger's metacarpal begins.
const ROOTS: [[f32; 3]; 4] =
    [[0.013, 0.001, 0.024], [0.002, 0.002, 0.024], [-0.009, 0.001, 0.024], [-0.019, -0.001, 0.022]];
/// Degrees by which each open finger fans out towards the thumb.
const FAN: [f32; 4] = [5.0, 0.0, -4.5, -11.0];
/// Degrees that the three joints of a finger bend by in a fist, and those of the thumb at most.
pub(crate) const FINGER_BENDS: [f32; 3] = [85.0, 100.0, 65.0];
pub(crate) const THUMB_BENDS: [f32; 3] = [50.0, 50.0, 65.0];
/// The shares of those that the thumb has in a fist.
pub(crate) const THUMB_IN_FIST: [f32; 3] = [0.4, 0.6, 0.7];
/// Degrees between a thumb that is up and the fingers.
const THUMB_UP: f32 = 70.0;
/// The middle of the fist, and the degrees by which a handle slants across the palm.
pub(crate) const FIST: Point3<f32> = Point3::new(0.0, -0.03, 0.078);
const SLANT: f32 = 10.0;

/// How a hand is bent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bends {
    /// For the thumb and each finger, each joint's share of its whole bend.
    pub shares: [[f32; 3]; 5],
    /// Degrees that the thumb has swung from beside the palm towards the front of it.
    pub opposition: f32,
    /// A multiple of the fingers' natural fan.
    pub spread: f32,
}

impl Bends {
    /// Equal curls of a little over a half bring the thumb and the forefinger together.
    pub fn curled(curls: [f32; 5]) -> Self {
        let mut shares = curls.map(|curl| [curl; 3]);
        shares[0] = THUMB_IN_FIST.map(|share| share * curls[0]);
        Self { shares, opposition: 10.0 + 90.0 * (curls[0] / 0.65).min(1.0), spread: 1.0 }
    }

    /// The knuckle, the two joints and the tip of the thumb (0) or of a finger.
    pub fn digit(&self, digit: usize) -> [Point3<f32>; 4] {
        let shares = self.shares[digit];
        let (along, inward, mut angle, bends) = if digit == 0 {
            let (sin, cos) = self.opposition.to_radians().sin_cos();
            (Vector3::z(), Vector3::new(-cos, sin, 0.0), -THUMB_UP, THUMB_BENDS)
        } else {
            let (sin, cos) = (FAN[digit - 1] * self.spread).to_radians().sin_cos();
            (Vector3::new(sin, 0.0, cos), -Vector3::y(), 0.0, FINGER_BENDS)
        };
        let mut points = [Point3::from(KNUCKLES[digit]); 4];
        for bone in 0..3 {
            angle += bends[bone] * shares[bone];
            let (sin, cos) = angle.to_radians().sin_cos();
            points[bone + 1] = points[bone] + (along * cos + inward * sin) * LENGTHS[digit][bone];
        }
        points
    }

    pub fn joints(&self, side: Side) -> Joints {
        let mut joints = [Point3::origin(); Joints::COUNT];
        joints[Joints::PALM] = Point3::from(ROOTS[1]).lerp(&KNUCKLES[2].into(), 0.5);
        for (digit, tip) in Joints::TIPS.into_iter().enumerate() {
            joints[tip - 3..=tip].copy_from_slice(&self.digit(digit));
        }
        for (root, tip) in ROOTS.into_iter().zip(&Joints::TIPS[1..]) {
            joints[tip - 4] = root.into();
        }
        let wrist = wrist();
        Joints(joints.map(|joint| mirrored(wrist * joint, side)))
    }
}

/// A right wrist's frame, in the hand's.
pub(crate) fn wrist() -> Isometry3<f32> {
    let turn = UnitQuaternion::from_axis_angle(&Vector3::x_axis(), -SLANT.to_radians())
        * UnitQuaternion::from_axis_angle(&Vector3::z_axis(), FRAC_PI_2);
    Isometry3::from_parts((turn * -FIST.coords).into(), turn)
}

/// Between a right hand's frame and that of the hand on `side`.
pub(crate) fn mirrored(point: Point3<f32>, side: Side) -> Point3<f32> {
    Point3::new(if side == Side::Left { -point.x } else { point.x }, point.y, point.z)
}

/// Balls that fill the palm and the wrist, each with its radius.
pub(crate) fn palm() -> impl Iterator<Item = (Point3<f32>, f32)> {
    let bones = ROOTS.into_iter().zip(&KNUCKLES[1..]).flat_map(|(root, &knuckle)| {
        [(0.0, 0.0135), (0.45, 0.0135), (0.75, 0.013), (1.0, 0.0115)]
            .map(|(share, radius)| (Point3::from(root).lerp(&knuckle.into(), share), radius))
    });
    bones.chain([(KNUCKLES[0].into(), 0.015), (Point3::origin(), 0.02)])
}
