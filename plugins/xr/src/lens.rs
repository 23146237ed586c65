//! Fits Fyrox's symmetric camera to an eye's asymmetric field of view.
//!
//! The camera must enclose all that the eye sees, and the rest of its pixels are wasted. Turning it
//! towards the middle of the eye's view wastes fewer. Its picture is then projected on to the eye's
//! own image plane, because a runtime need not accept any field of view but its own.

use fyrox::core::algebra::{Matrix3, Matrix4, UnitQuaternion, Vector2, Vector3};
use openxr::Fovf;

/// Pixels. Every desktop GPU can make a texture this wide.
const LARGEST: u32 = 8192;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    /// The camera's rotation in the eye's frame, in Fyrox's axes.
    pub turn: UnitQuaternion<f32>,
    /// Of the camera's picture, in pixels.
    pub size: [u32; 2],
    /// The camera's vertical field of view, in radians.
    pub vertical_fov: f32,
    /// From the camera's picture, as a unit square with y downwards, to the eye's clip space.
    pub to_eye: Matrix4<f32>,
    /// The share of the camera's pixels that the eye cannot see.
    pub waste: f32,
}

/// Where an edge of a field of view crosses the image plane.
pub(crate) fn tangent(angle: f32) -> f32 {
    angle.clamp(-1.45, 1.45).tan()
}

/// The corners of the eye's view on the image plane of a turned camera, as `[right, up]`.
fn corners(fov: &Fovf, turn: &UnitQuaternion<f32>) -> [Vector2<f32>; 4] {
    let [left, right, down, up] =
        [fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up].map(tangent);
    [(left, down), (right, down), (right, up), (left, up)].map(|(x, y)| {
        let ray = turn.inverse() * Vector3::new(-x, y, 1.0);
        Vector2::new(-ray.x, ray.y) / ray.z.max(1e-3)
    })
}

/// The size of the eye's view on its own image plane, and its middle in halves of that size.
fn span_and_middle(fov: &Fovf) -> (Vector2<f32>, Vector2<f32>) {
    let [low, _, high, _] = corners(fov, &UnitQuaternion::identity());
    let span = (high - low).sup(&Vector2::repeat(0.01));
    (span, (high + low).component_div(&span))
}

fn half_extent(corners: &[Vector2<f32>; 4]) -> Vector2<f32> {
    corners.iter().fold(Vector2::zeros(), |extent, corner| extent.sup(&corner.abs()))
}

fn area(corners: &[Vector2<f32>; 4]) -> f32 {
    (corners[2] - corners[0]).perp(&(corners[3] - corners[1])).abs() / 2.0
}

/// The turn that needs the smallest picture. The cost has creases, so a grid is narrowed on it.
fn best_turn(fov: &Fovf) -> UnitQuaternion<f32> {
    let cost = |turn: &Vector3<f32>| {
        half_extent(&corners(fov, &UnitQuaternion::from_scaled_axis(*turn))).product()
    };
    let grid = || {
        (0..729)
            .map(|cell| Vector3::new(cell % 9 - 4, cell / 9 % 9 - 4, cell / 81 - 4).cast::<f32>())
    };
    let best = (0..10).fold(Vector3::zeros(), |best, round| {
        let cells = grid()
            .map(|cell| best + cell * 0.08 * 0.6f32.powi(round))
            .map(|turn| (cost(&turn), turn));
        cells.fold((cost(&best), best), |best, cell| if cell.0 < best.0 { cell } else { best }).1
    });
    UnitQuaternion::from_scaled_axis(best)
}

impl Lens {
    /// The camera has as many pixels to the degree in its middle as the eye's picture of `eye_size`.
    pub fn fit(fov: &Fovf, eye_size: [u32; 2]) -> Self {
        let (turn, (span, _)) = (best_turn(fov), span_and_middle(fov));
        let per_unit = Vector2::from(eye_size).cast::<f32>().component_div(&span).max();
        let size = 2.0 * half_extent(&corners(fov, &turn)) * per_unit;
        Self::new(turn, size.map(|pixels| (pixels.ceil() as u32).clamp(1, LARGEST)).into(), fov)
    }

    /// The same camera and picture, zoomed to enclose another field of view.
    pub fn zoomed_to(&self, fov: &Fovf) -> Self {
        Self::new(self.turn, self.size, fov)
    }

    fn new(turn: UnitQuaternion<f32>, size: [u32; 2], fov: &Fovf) -> Self {
        let (corners, (span, middle)) = (corners(fov, &turn), span_and_middle(fov));
        let shape = Vector2::from(size).cast::<f32>();
        let half = shape * half_extent(&corners).component_div(&shape).max().max(1e-6);
        let to_ray =
            Matrix3::new(-2.0 * half.x, 0.0, half.x, 0.0, -2.0 * half.y, half.y, 0.0, 0.0, 1.0);
        let to_clip = Matrix3::new(
            -2.0 / span.x,
            0.0,
            -middle.x,
            0.0,
            2.0 / span.y,
            -middle.y,
            0.0,
            0.0,
            1.0,
        );
        Self {
            turn,
            size,
            vertical_fov: 2.0 * half.y.atan(),
            to_eye: (to_clip * turn.to_rotation_matrix() * to_ray)
                .insert_row(2, 0.0)
                .insert_column(2, 0.0),
            waste: 1.0 - area(&corners) / (4.0 * half.product()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::core::algebra::Point3;

    const QUEST_LIKE: Fovf =
        Fovf { angle_left: -0.94, angle_right: 0.70, angle_up: 0.77, angle_down: -0.96 };

    #[test]
    fn the_camera_encloses_the_eye_and_wastes_under_a_fifth() {
        let lens = Lens::fit(&QUEST_LIKE, [1832, 1920]);
        let half_height = (lens.vertical_fov / 2.0).tan();
        let half =
            Vector2::new(half_height * lens.size[0] as f32 / lens.size[1] as f32, half_height);
        for (corner, (x, y)) in corners(&QUEST_LIKE, &lens.turn).into_iter().zip([
            (-1.0, -1.0),
            (1.0, -1.0),
            (1.0, 1.0),
            (-1.0, 1.0),
        ]) {
            let drawn =
                Point3::new((1.0 + corner.x / half.x) / 2.0, (1.0 - corner.y / half.y) / 2.0, 0.0);
            assert!((0.0..=1.0).contains(&drawn.x) && (0.0..=1.0).contains(&drawn.y));
            assert!((lens.to_eye.transform_point(&drawn) - Point3::new(x, y, 0.0)).norm() < 1e-4);
        }
        println!("waste {}", lens.waste);
        assert!(lens.waste < 0.2, "{}", lens.waste);
    }

    #[test]
    fn a_symmetric_eye_is_not_turned() {
        let fov = Fovf { angle_left: -0.8, angle_right: 0.8, angle_up: 0.8, angle_down: -0.8 };
        let lens = Lens::fit(&fov, [2000, 2000]);
        assert!(lens.turn.angle() < 1e-3 && lens.waste < 0.002, "{lens:?}");
    }
}
