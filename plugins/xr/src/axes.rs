//! Between OpenXR's axes (+X right, -Z forward) and Fyrox's (+X left, +Z forward): half a turn about Y.

use fyrox::core::algebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use openxr::{self as xr, SpaceLocationFlags as Flags};

pub(crate) fn from_xr(pose: xr::Posef) -> Isometry3<f32> {
    let (p, q) = (pose.position, pose.orientation);
    Isometry3::from_parts(
        Vector3::new(-p.x, p.y, -p.z).into(),
        UnitQuaternion::new_normalize(Quaternion::new(q.w, -q.x, q.y, -q.z)),
    )
}

/// The inverse of [`from_xr`].
pub(crate) fn to_xr(pose: Isometry3<f32>) -> xr::Posef {
    let (p, q) = (pose.translation, pose.rotation);
    xr::Posef {
        position: xr::Vector3f { x: -p.x, y: p.y, z: -p.z },
        orientation: xr::Quaternionf { x: -q.i, y: q.j, z: -q.k, w: q.w },
    }
}

pub(crate) fn is_finite(pose: &Isometry3<f32>) -> bool {
    (pose.translation.vector.norm() + pose.rotation.norm()).is_finite()
}

pub(crate) fn valid_pose(location: xr::SpaceLocation) -> Option<Isometry3<f32>> {
    let is_valid =
        location.location_flags.contains(Flags::POSITION_VALID | Flags::ORIENTATION_VALID);
    Some(from_xr(location.pose)).filter(|pose| is_valid && is_finite(pose))
}
