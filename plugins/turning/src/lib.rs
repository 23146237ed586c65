//! The geometry of a hand turning something about an axis.
//!
//! Poses are in the mechanism's own orthonormal frame, in metres, with the pivot at the origin.
//! Angles are in degrees, positive by the right-hand rule about the axis.

use nalgebra::{Isometry3, UnitVector3, Vector3};

/// Metres. Closer to the axis than this, the bearing of a hand is mostly tremor.
const SMALLEST_CIRCLE: f64 = 0.024;

/// One way of being turned.
#[derive(Clone, Copy, Debug)]
pub struct Turning {
    /// What it turns about.
    pub axis: UnitVector3<f32>,
    /// Metres from the axis to the handle.
    pub radius: f32,
    /// Whether a twist of the wrist turns it too.
    pub wrist: bool,
}

impl Turning {
    /// How far a hand turns it by moving from one pose to another. The result is finite and no
    /// more than half a turn, whatever the poses.
    pub fn degrees(&self, from: &Isometry3<f32>, to: &Isometry3<f32>) -> f64 {
        let finite = |angle: f64| if angle.is_finite() { angle } else { 0.0 };
        let circled = finite(self.circled(from, to));
        let twisted = if self.wrist { finite(self.twisted(from, to)) } else { 0.0 };
        // A hand that turns with the thing does both at once, and must not count twice.
        let radians = if circled * twisted > 0.0 {
            circled.abs().max(twisted.abs()).copysign(circled)
        } else {
            circled + twisted
        };
        radians.to_degrees()
    }

    fn circled(&self, from: &Isometry3<f32>, to: &Isometry3<f32>) -> f64 {
        let axis = self.axis.cast::<f64>();
        let on_plane = |pose: &Isometry3<f32>| -> Vector3<f64> {
            let position = pose.translation.vector.cast::<f64>();
            position - *axis * position.dot(&axis)
        };
        let (from, to) = (on_plane(from), on_plane(to));
        // The hand loses its purchase as its path nears the axis, so passing through spins nothing.
        let path = to - from;
        let along = (-from.dot(&path) / path.norm_squared()).clamp(0.0, 1.0);
        let closest = (from + path * along).norm();
        let full_purchase = (f64::from(self.radius) * 0.4).max(SMALLEST_CIRCLE);
        let purchase = (2.0 * closest / full_purchase - 1.0).clamp(0.0, 1.0);
        purchase * axis.dot(&from.cross(&to)).atan2(from.dot(&to))
    }

    fn twisted(&self, from: &Isometry3<f32>, to: &Isometry3<f32>) -> f64 {
        let change = to.rotation.cast::<f64>() * from.rotation.cast::<f64>().inverse();
        2.0 * (change.imag().dot(&self.axis.cast()) / change.w).atan()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::TestRunner};

    fn about_z(radius: f32, wrist: bool) -> Turning {
        Turning { axis: Vector3::z_axis(), radius, wrist }
    }

    fn hand(radius: f32, bearing: f32, twist: f32) -> Isometry3<f32> {
        let (sin, cos) = bearing.to_radians().sin_cos();
        Isometry3::new(Vector3::new(cos, sin, 0.3) * radius, Vector3::z() * twist.to_radians())
    }

    fn total(turning: Turning, path: impl Fn(f32) -> Isometry3<f32>) -> f64 {
        (0..200)
            .map(|step| {
                turning.degrees(&path(step as f32 / 200.0), &path((step + 1) as f32 / 200.0))
            })
            .sum()
    }

    #[test]
    fn circling_adds_up_past_a_full_turn() {
        let turned = total(about_z(0.3, false), |t| hand(0.3, 900.0 * t, 0.0));
        assert!((turned - 900.0).abs() < 1e-3, "{turned}");
    }

    #[test]
    fn a_twist_counts_only_where_the_wrist_does() {
        let twist = |t: f32| hand(0.0, 0.0, -400.0 * t);
        assert!((total(about_z(0.02, true), twist) + 400.0).abs() < 1e-3);
        assert_eq!(total(about_z(0.02, false), twist), 0.0);
    }

    #[test]
    fn circling_and_twisting_together_count_once() {
        let turned = total(about_z(0.05, true), |t| hand(0.05, 500.0 * t, 500.0 * t));
        assert!((turned - 500.0).abs() < 0.01, "{turned}");
    }

    #[test]
    fn passing_through_the_axis_spins_nothing() {
        let through = |miss: f32| move |t: f32| Isometry3::translation(0.3 - 0.6 * t, miss, 0.0);
        assert_eq!(total(about_z(0.3, false), through(0.0)), 0.0);
        assert!(total(about_z(0.3, false), through(0.002)).abs() < 3.0);
        assert_eq!(about_z(0.3, false).degrees(&through(0.002)(0.0), &through(0.002)(1.0)), 0.0);
    }

    #[test]
    fn any_two_poses_give_at_most_half_a_turn() {
        let number = prop_oneof![prop::num::f32::ANY, -1.0f32..1.0];
        let pose = || {
            prop::array::uniform6(number.clone()).prop_map(|[x, y, z, a, b, c]| {
                Isometry3::new(Vector3::new(x, y, z), Vector3::new(a, b, c))
            })
        };
        TestRunner::deterministic()
            .run(&(pose(), pose(), any::<bool>()), |(from, to, wrist)| {
                prop_assert!(about_z(0.1, wrist).degrees(&from, &to).abs() <= 180.0);
                Ok(())
            })
            .unwrap();
    }
}
