//! Cuts the time between frames into steps: a variable timestep, with substeps for a long frame.

/// Seconds. Longer frames take several steps.
const LONGEST_STEP: f32 = 1.0 / 50.0;
/// Seconds. Shorter frames wait for more time to pass.
const SHORTEST_STEP: f32 = 1.0 / 250.0;
/// Seconds. Time beyond this in one frame is dropped, so a stall cannot feed on itself.
const LONGEST_FRAME: f32 = 0.25;

/// The steps that are due. Each frame ends on a step, so nothing needs interpolating.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pacing {
    owed: f32,
    steps: u32,
    step: f32,
}

impl Pacing {
    /// Adds a frame that lasted `seconds`.
    pub fn add_frame(&mut self, seconds: f32) {
        self.owed = (self.owed + seconds.max(0.0)).min(LONGEST_FRAME);
        self.steps =
            if self.owed < SHORTEST_STEP { 0 } else { (self.owed / LONGEST_STEP).ceil() as u32 };
        self.step = self.owed / self.steps.max(1) as f32;
    }

    /// The length of the next step, if one is due.
    pub fn peek(&self) -> Option<f32> {
        (self.steps > 0).then_some(self.step)
    }

    /// Takes the next step.
    pub fn take(&mut self) -> Option<f32> {
        let step = self.peek()?;
        self.steps -= 1;
        self.owed = step * self.steps as f32;
        Some(step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_of(pacing: &mut Pacing, frame: f32) -> Vec<f32> {
        pacing.add_frame(frame);
        std::iter::from_fn(|| pacing.take()).collect()
    }

    #[test]
    fn a_display_gets_one_step_a_frame_at_its_own_rate() {
        for rate in [60.0, 72.0, 90.0, 120.0, 144.0] {
            assert_eq!(steps_of(&mut Pacing::default(), 1.0 / rate), [1.0 / rate]);
        }
    }

    #[test]
    fn no_time_is_lost_at_any_frame_rate() {
        for rate in [5, 30, 61, 1000] {
            let mut pacing = Pacing::default();
            let steps: Vec<_> =
                (0..rate).flat_map(|_| steps_of(&mut pacing, 1.0 / rate as f32)).collect();
            assert!((steps.iter().sum::<f32>() - 1.0).abs() <= SHORTEST_STEP);
            assert!(
                steps.iter().all(|&step| (SHORTEST_STEP..=LONGEST_STEP * 1.001).contains(&step))
            );
        }
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        let total: f32 = steps_of(&mut Pacing::default(), 30.0).iter().sum();
        assert!((total - LONGEST_FRAME).abs() < 1e-5);
    }
}
