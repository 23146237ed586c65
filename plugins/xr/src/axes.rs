//! Between OpenXR's axes (+X right, -Z forward) and Fyrox's (+X left, +Z forward): half a turn about Y.

use fyrox::core::algebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use openxr as xr;

pub(crate) fn from_xr(pose: xr::Posef) -> Isometry3<f32> {
    let (p, q) = (pose.position, pose.orientation);
    Isometry3::from_parts(
        Vector3::new(-p.x, p.y, -p.z).into(),
        UnitQuaternion::new_normalize(Quaternion::new(q.w, -q.x, q.y, -q.z)),
    )
}
