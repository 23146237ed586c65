//! Chooses the eyes' resolution by how many frames are missed.
//!
//! The engine stalls when a camera's picture changes size, so there are few sizes, and it is slow to go back up.

/// Shares of the full resolution, along each side.
const SCALES: [f32; 4] = [1.0, 0.85, 0.7, 0.55];
/// Seconds over which frames are counted, and the share of them that may be late.
const WINDOW: f32 = 2.0;
const TOLERATED: f32 = 0.2;
/// Seconds with no trouble before it first tries more pixels. Each step down doubles that.
const PATIENCE: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Load {
    level: usize,
    /// The shortest period that the runtime has named. It names a longer one while it halves the rate.
    period: Option<f32>,
    seconds: f32,
    frames: f32,
    late: f32,
    calm_for: f32,
    steps_down: i32,
}

impl Load {
    /// Takes the seconds since the last frame, and the runtime's period.
    pub fn note(&mut self, elapsed: f32, period: f32) {
        let period = *self.period.insert(self.period.map_or(period, |least| least.min(period)));
        // One long stall, as of a level that loads, counts as one late frame.
        self.seconds += elapsed.min(WINDOW / 8.0);
        (self.frames, self.late) =
            (self.frames + 1.0, self.late + f32::from(elapsed > 1.5 * period));
        if self.seconds < WINDOW {
            return;
        }
        let is_overloaded = self.late > TOLERATED * self.frames;
        self.calm_for =
            if self.late > 0.02 * self.frames { 0.0 } else { self.calm_for + self.seconds };
        (self.seconds, self.frames, self.late) = (0.0, 0.0, 0.0);
        if is_overloaded && self.level + 1 < SCALES.len() {
            (self.level, self.steps_down) = (self.level + 1, (self.steps_down + 1).min(6));
        } else if self.level > 0 && self.calm_for >= PATIENCE * 2f32.powi(self.steps_down - 1) {
            (self.level, self.calm_for) = (self.level - 1, 0.0);
        }
    }

    pub fn scale(&self) -> f32 {
        SCALES[self.level]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays at 90 Hz on a GPU that needs `cost` periods at full size. Returns each frame's scale.
    fn play(load: &mut Load, cost: f32, seconds: f32) -> Vec<f32> {
        let (mut scales, mut time) = (Vec::new(), 0.0);
        while time < seconds {
            let elapsed = (cost * load.scale().powi(2)).ceil() / 90.0;
            load.note(elapsed, 1.0 / 90.0);
            scales.push(load.scale());
            time += elapsed;
        }
        scales
    }

    #[test]
    fn it_finds_the_largest_size_that_fits_seldom_changes_and_comes_back() {
        let mut load = Load::default();
        let scales = play(&mut load, 1.8, 600.0);
        let fitting = scales.iter().filter(|&&scale| scale == 0.7).count();
        assert!(fitting * 100 > scales.len() * 97 && scales.chunk_by(|a, b| a == b).count() <= 12);
        assert_eq!(play(&mut load, 0.5, 700.0).last(), Some(&1.0));
    }

    #[test]
    fn one_stall_changes_nothing() {
        let mut load = Load::default();
        load.note(9.0, 1.0 / 90.0);
        assert!(play(&mut load, 0.5, 10.0).iter().all(|&scale| scale == 1.0));
    }
}
