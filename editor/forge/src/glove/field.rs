//! The glove's shape as a distance field, and the mesh of its surface.

use fulcrum_fingers::Joints;
use fulcrum_protocol::{Side, prelude::*};
use std::collections::BTreeMap;

/// Metres between the samples that the mesh is made from.
const CELL: f32 = 0.003;
/// Metres from the wrist back to the end of the cuff.
pub const CUFF: f32 = 0.052;

pub struct Field {
    pub joints: Joints,
    pub frames: [Isometry3<f32>; Joints::COUNT],
}

/// The lesser of two distances, with a fillet of about `width` where they meet.
fn blend(a: f32, b: f32, width: f32) -> f32 {
    a.min(b) - (1.0 - (a - b).abs() / width).max(0.0).powi(2) * width / 4.0
}

impl Field {
    pub fn new(side: Side) -> Self {
        let joints = Joints::spread(side);
        Self { joints, frames: joints.frames(side) }
    }

    /// Metres outside the flesh on the bone that begins at `joint`. The wrist's is the cuff.
    pub fn bone(&self, joint: usize, point: Point3<f32>) -> f32 {
        if joint == Joints::WRIST {
            return self.cuff(point);
        }
        let [from, to] = [joint, joint + 1].map(|it| self.joints.0[it]);
        let along = ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0);
        // A finger keeps its girth nearly to its tip, and is rounded off short of that.
        let is_last = Joints::TIPS.contains(&(joint + 1));
        let (along, swell) = if is_last { (along.min(0.9), 0.0016) } else { (along, 0.0) };
        let radius =
            Joints::RADII[joint] * (1.0 - along) + (Joints::RADII[joint + 1] + swell) * along;
        (point - from.lerp(&to, along)).norm() - radius + 0.0007
    }

    fn cuff(&self, point: Point3<f32>) -> f32 {
        let local = self.frames[Joints::WRIST].inverse_transform_point(&point);
        let flare = 1.0 + 3.0 * (-local.z - 0.008).max(0.0);
        let around = (Vector2::new(local.x / 0.0285, local.y / 0.02).norm() / flare - 1.0) * 0.02;
        -blend(-around, -(-CUFF - local.z).max(local.z - 0.012), 0.008)
    }

    pub fn at(&self, point: Point3<f32>) -> f32 {
        let palm = [6, 11, 16, 21]
            .map(|it| self.bone(it, point) + 0.0012)
            .into_iter()
            .fold(1.0, |all, it| blend(all, it, 0.008));
        let palm = blend(blend(palm, self.cuff(point), 0.016), self.bone(2, point), 0.016);
        let digit = |tip: usize| {
            (tip - 3 + usize::from(tip == 5)..tip)
                .map(|it| self.bone(it, point))
                .fold(1.0, |all, it| blend(all, it, 0.0015))
        };
        Joints::TIPS.map(|tip| blend(palm, digit(tip), 0.004)).into_iter().fold(1.0, f32::min)
    }

    pub fn normal(&self, point: Point3<f32>) -> Vector3<f32> {
        let slope = |axis| {
            self.at(point + Vector3::ith(axis, 0.0012))
                - self.at(point - Vector3::ith(axis, 0.0012))
        };
        Vector3::from_fn(|axis, _| slope(axis)).try_normalize(0.0).unwrap_or_else(Vector3::y)
    }

    /// A surface net: a vertex in each cell that the surface crosses, and a quad across each crossed edge.
    pub fn mesh(&self) -> (Vec<Point3<f32>>, Vec<u32>) {
        let [low, high] = self
            .joints
            .0
            .iter()
            .fold([self.joints.0[0]; 2], |[low, high], it| [low.inf(it), high.sup(it)]);
        let (origin, counts) = (
            low - Vector3::repeat(0.07),
            ((high - low).add_scalar(0.1) / CELL).map(|it| it as i32),
        );
        let corner = |cell: Vector3<i32>| origin + cell.cast::<f32>() * CELL;
        let (mut points, mut indices, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut vertex = |cell: Vector3<i32>| {
            *known.entry(<[i32; 3]>::from(cell)).or_insert_with(|| {
                let middle = corner(cell) + Vector3::repeat(CELL / 2.0);
                points.push(
                    (0..4).fold(middle, |point, _| point - self.normal(point) * self.at(point)),
                );
                points.len() as u32 - 1
            })
        };
        for index in 0..counts.product() {
            let cell = Vector3::new(
                index % counts.x,
                index / counts.x % counts.y,
                index / counts.x / counts.y,
            );
            let here = self.at(corner(cell));
            for axis in (0..3).filter(|_| here.abs() < 2.0 * CELL) {
                if (here < 0.0) != (self.at(corner(cell + Vector3::ith(axis, 1))) < 0.0) {
                    let [u, v] = [1, 2].map(|next| Vector3::ith((axis + next) % 3, 1));
                    let [a, b, c, d] = [cell - u - v, cell - v, cell, cell - u].map(&mut vertex);
                    indices.extend(if here < 0.0 {
                        [a, b, c, a, c, d]
                    } else {
                        [a, c, b, a, d, c]
                    });
                }
            }
        }
        (points, indices)
    }
}
