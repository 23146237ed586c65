//! Fits Fyrox's symmetric camera to an eye's asymmetric field of view.
//!
//! The camera must enclose all that the eye sees, and the rest of its pixels are wasted. Turning it
//! towards the middle of the eye's view wastes fewer. The picture is then submitted with the turned
//! pose and the camera's own field of view, which a runtime allows when it says `fovMutable`.
//! Otherwise the camera looks straight ahead, and the eye's part of its picture is cut out.

use fyrox::core::algebra::{UnitQuaternion, Vector2, Vector3};
use openxr::Fovf;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    /// The camera's rotation in the eye's frame, in Fyrox's axes.
    pub turn: UnitQuaternion<f32>,
    /// Of the camera's picture, in pixels.
    pub size: [u32; 2],
    /// The camera's vertical field of view, in radians.
    pub vertical_fov: f32,
    /// The part of the picture to submit: left, bottom, right and top, in pixels.
    pub crop: [i32; 4],
    /// The field of view of that part.
    pub submitted: Fovf,
    /// The share of the camera's pixels that the eye cannot see.
    pub waste: f32,
}

/// The corners of the eye's view on the image plane of a turned camera, as `[right, up]`.
fn corners(fov: &Fovf, turn: &UnitQuaternion<f32>) -> [Vector2<f32>; 4] {
    let [left, right, down, up] = [fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up]
        .map(|angle| angle.clamp(-1.45, 1.45).tan());
    [(left, down), (right, down), (right, up), (left, up)].map(|(x, y)| {
        let ray = turn.inverse() * Vector3::new(-x, y, 1.0);
        Vector2::new(-ray.x, ray.y) / ray.z.max(1e-3)
    })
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
    /// `eye_size` is the picture that the eye's own frustum would have. The camera has at least as
    /// many pixels to the degree in its middle, unless that would be over `largest`.
    pub fn fit(fov: &Fovf, eye_size: [f32; 2], largest: [u32; 2], may_turn: bool) -> Self {
        let straight = corners(fov, &UnitQuaternion::identity());
        let turn = if may_turn { best_turn(fov) } else { UnitQuaternion::identity() };
        let corners = corners(fov, &turn);
        let extent = half_extent(&corners).sup(&Vector2::repeat(0.01));
        let wanted =
            Vector2::from(eye_size).component_div(&(straight[2] - straight[0]).abs()).max();
        let per_unit = wanted.min(
            (Vector2::from(largest).cast::<f32>().add_scalar(-1.0))
                .component_div(&(2.0 * extent))
                .min(),
        );
        let size = (2.0 * extent * per_unit).map(|pixels| pixels.ceil().max(1.0));
        let [low, high] = if may_turn {
            [Vector2::zeros(), size]
        } else {
            [0, 2].map(|corner| (size / 2.0 + corners[corner] * per_unit).map(f32::round))
        };
        let [from, to] = [low, high].map(|pixel| ((pixel - size / 2.0) / per_unit).map(f32::atan));
        Self {
            turn,
            size: [size.x as u32, size.y as u32],
            vertical_fov: 2.0 * (size.y / 2.0 / per_unit).atan(),
            crop: [low.x, low.y, high.x, high.y].map(|pixel| pixel as i32),
            submitted: if may_turn {
                Fovf { angle_left: from.x, angle_right: to.x, angle_down: from.y, angle_up: to.y }
            } else {
                *fov
            },
            waste: 1.0 - area(&corners) * per_unit.powi(2) / size.product(),
        }
    }

    /// The size of the submitted picture.
    pub fn cropped_size(&self) -> [i32; 2] {
        [(self.crop[2] - self.crop[0]).max(1), (self.crop[3] - self.crop[1]).max(1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUEST_LIKE: Fovf =
        Fovf { angle_left: -0.94, angle_right: 0.70, angle_up: 0.77, angle_down: -0.96 };

    #[test]
    fn a_turned_camera_encloses_the_eye_and_wastes_under_a_fifth() {
        let lens = Lens::fit(&QUEST_LIKE, [1832.0, 1920.0], [8192; 2], true);
        let seen = half_extent(&corners(&QUEST_LIKE, &lens.turn));
        assert!(
            seen.x <= lens.submitted.angle_right.tan() && seen.y <= lens.submitted.angle_up.tan()
        );
        assert!(lens.waste < 0.2, "{}", lens.waste);
    }

    #[test]
    fn a_straight_camera_is_cropped_to_the_eye_at_its_own_resolution() {
        let [left, right, up, down] = [0.94f32, 0.70, 0.77, 0.96].map(f32::tan);
        let lens =
            Lens::fit(&QUEST_LIKE, [(left + right) * 800.0, (up + down) * 800.0], [8192; 2], false);
        let wanted = [0.0, 0.0, (left + right) * 800.0, (up + down) * 800.0];
        assert!(
            lens.crop
                .iter()
                .zip(wanted)
                .all(|(&pixel, wanted)| (pixel as f32 - wanted).abs() <= 1.0),
            "{lens:?}"
        );
        assert!(
            (lens.waste - (1.0 - (left + right) * (up + down) / (4.0 * left * down))).abs() < 0.002
        );
    }

    #[test]
    fn a_symmetric_eye_is_not_turned_and_no_picture_is_over_the_limit() {
        let fov = Fovf { angle_left: -0.8, angle_right: 0.8, angle_up: 0.9, angle_down: -0.9 };
        let lens = Lens::fit(&fov, [9000.0, 9000.0], [2048; 2], true);
        assert!(
            lens.turn.angle() < 1e-3
                && lens.waste < 0.002
                && lens.size.iter().all(|&side| side <= 2048),
            "{lens:?}"
        );
    }
}
