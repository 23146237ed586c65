//! The pawl of a ratchet wrench.

use serde::{Deserialize, Serialize};

/// Degrees from one tooth to the next.
const TOOTH: f64 = 15.0;

/// Drives one way, and clicks back the other.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ratchet {
    /// Degrees that the handle has slipped round on the head.
    slip: f64,
}

impl Ratchet {
    /// Swings the handle by `degrees`, with the pawl set to drive in the sense of `drive`'s sign.
    /// Returns the degrees that reach the bolt, and whether it clicked.
    pub fn swing(&mut self, degrees: f64, drive: f64) -> (f64, bool) {
        if degrees * drive >= 0.0 {
            return (degrees, false);
        }
        let tooth_before = (self.slip / TOOTH).trunc();
        self.slip += degrees;
        (0.0, (self.slip / TOOTH).trunc() != tooth_before)
    }

    /// Degrees that the handle has slipped round on the head.
    pub fn slip(&self) -> f64 {
        self.slip
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_driving_strokes_reach_the_bolt_and_each_tooth_back_clicks() {
        for drive in [1.0, -1.0] {
            let mut ratchet = Ratchet::default();
            let strokes = [drive, -drive, drive].into_iter().flat_map(|sense| [sense; 60]);
            let (driven, clicks): (Vec<_>, Vec<_>) =
                strokes.map(|degrees| ratchet.swing(degrees, drive)).unzip();
            assert_eq!(driven.iter().sum::<f64>(), 120.0 * drive);
            assert_eq!(clicks.iter().filter(|&&click| click).count(), 4);
        }
    }
}
