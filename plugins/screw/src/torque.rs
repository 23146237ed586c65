//! Torque: what a thread takes at each angle past its seat, and the click of a torque wrench.

use serde::{Deserialize, Serialize};

/// The share of a screw's tightening that only draws the joint snug. Fingers can do that much.
pub(crate) const SNUG: f32 = 0.25;
/// The share of the full torque that it takes.
const SNUG_TORQUE: f32 = 0.01;
/// Degrees, and seconds, for which a wrench that has clicked turns nothing. The time lets a player react.
const GIVE: f64 = 10.0;
const GIVE_TIME: f32 = 0.5;
/// Degrees back at which a wrench that has clicked is ready to click again.
const BACKLASH: f64 = 3.0;

/// Newtons in a bolt of property class 8.8 at 75% of its proof load (ISO 898-1). Sizes are in metres.
pub(crate) fn usual_preload(diameter: f32, pitch: f32) -> f32 {
    let stress_area = std::f32::consts::FRAC_PI_4 * (diameter - 0.9382 * pitch).powi(2);
    0.75 * stress_area * if diameter <= 0.016 { 580e6 } else { 600e6 }
}

/// The share of the full torque at a share of the tightening. Past snug, the bolt stretches in proportion.
pub(crate) fn torque_share(tightness: f32) -> f32 {
    match tightness {
        ..SNUG => SNUG_TORQUE * tightness.max(0.0) / SNUG,
        _ => SNUG_TORQUE + (1.0 - SNUG_TORQUE) * (tightness - SNUG) / (1.0 - SNUG),
    }
}

/// The inverse of [`torque_share`].
pub(crate) fn tightness_for(share: f32) -> f32 {
    match share {
        ..SNUG_TORQUE => SNUG * share.max(0.0) / SNUG_TORQUE,
        _ => SNUG + (1.0 - SNUG) * (share - SNUG_TORQUE) / (1.0 - SNUG_TORQUE),
    }
}

/// The breaking head of a click wrench. As a real one does, it goes on tightening if it is forced.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Click {
    /// Since it clicked: the seconds, and the degrees that the head has given by.
    broken: Option<(f32, f64)>,
}

impl Click {
    /// Pulls by `degrees`, positive to tighten, with `room` degrees left before the set torque.
    /// Returns the degrees that reach the bolt, and whether it clicked.
    pub fn pull(&mut self, degrees: f64, room: f64, seconds: f32) -> (f64, bool) {
        let Some((waited, given)) = self.broken else {
            let clicks = degrees > 0.0 && degrees >= room;
            self.broken = clicks.then_some((0.0, 0.0));
            return (degrees.min(room.max(0.0)), clicks);
        };
        let given = given + degrees;
        self.broken = (given > -BACKLASH).then_some((waited + seconds, given.min(GIVE)));
        (if waited < GIVE_TIME { 0.0 } else { (given - GIVE).max(0.0) }, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preloads_are_three_quarters_of_the_proof_loads_of_iso_898() {
        for (diameter, pitch, proof) in
            [(0.006, 0.001, 11_600.0), (0.012, 0.00175, 48_900.0), (0.02, 0.0025, 147_000.0)]
        {
            assert!((usual_preload(diameter, pitch) / (0.75 * proof) - 1.0).abs() < 0.01);
        }
    }

    #[test]
    fn the_curve_and_its_inverse_agree() {
        for tightness in (0..40).map(|step| step as f32 * 0.05) {
            assert!((tightness_for(torque_share(tightness)) - tightness).abs() < 1e-5);
        }
        assert_eq!(torque_share(1.0), 1.0);
    }

    #[test]
    fn it_clicks_once_at_the_set_angle_and_goes_on_only_after_its_give() {
        let (mut click, mut turned, mut clicks, mut at_quarter_second) =
            (Click::default(), 0.0, 0, 0.0);
        for step in 0..100 {
            let (driven, clicked) = click.pull(0.7, 7.0 - turned, 0.01);
            (turned, clicks) = (turned + driven, clicks + i32::from(clicked));
            if step == 35 {
                at_quarter_second = turned;
            }
        }
        assert!(clicks == 1 && (at_quarter_second - 7.0).abs() < 1e-9 && turned > 30.0);
    }
}
