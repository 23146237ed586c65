//! The logic that has a memory or a formula.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// A switch with hysteresis: on at or above `on`, off at or below `off`, and as it was between.
pub fn passes_threshold(was_on: bool, value: f32, on: f32, off: f32) -> bool {
    value >= on || (was_on && value > off)
}

/// Maps `from` on to `to` in a straight line, and holds the ends beyond it.
pub fn remap(value: f32, from: [f32; 2], to: [f32; 2]) -> f32 {
    to[0] + (to[1] - to[0]) * ((value - from[0]) / (from[1] - from[0])).clamp(0.0, 1.0)
}

/// Gives back each value a fixed time after it went in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DelayLine {
    now: f64,
    waiting: VecDeque<(f64, f32)>,
}

impl DelayLine {
    /// Advances by `seconds`, takes in any new value, and returns the latest that is due.
    pub fn step(&mut self, seconds: f32, delay: f32, new: Option<f32>) -> Option<f32> {
        self.now += f64::from(seconds);
        self.waiting.extend(new.map(|value| (self.now + f64::from(delay), value)));
        // Steps that add up to the delay must not miss it by a rounding.
        let due = self.waiting.partition_point(|&(time, _)| time <= self.now + 1e-4);
        self.waiting.drain(..due).next_back().map(|(_, value)| value)
    }

    /// Whether any value has yet to come out.
    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }
}

/// How far through an ordered list of steps someone is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Steps taken so far.
    pub done: usize,
    /// Whether the last thing done was out of order.
    pub is_wrong: bool,
}

impl Progress {
    /// Takes things that were done at one moment, in whichever order suits the list.
    pub fn take<T: PartialEq>(&mut self, steps: &[T], mut taken: Vec<T>, restarts: bool) {
        while !taken.is_empty() && self.done < steps.len() {
            let Some(index) = taken.iter().position(|step| *step == steps[self.done]) else {
                *self = Self { done: if restarts { 0 } else { self.done }, is_wrong: true };
                return;
            };
            taken.swap_remove(index);
            *self = Self { done: self.done + 1, is_wrong: false };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_keeps_its_state_between_its_two_levels() {
        let mut is_on = false;
        let states = [0.5, 0.6, 0.5, 0.4, 0.5].map(|value| {
            is_on = passes_threshold(is_on, value, 0.6, 0.4);
            is_on
        });
        assert_eq!(states, [false, true, true, false, false]);
    }

    #[test]
    fn a_delay_is_the_same_time_at_every_rate() {
        for rate in [60, 72, 90, 120, 144] {
            let mut line = DelayLine::default();
            let arrival = (0..).find(|&step| {
                line.step(1.0 / rate as f32, 0.5, (step == 0).then_some(1.0)).is_some()
            });
            assert_eq!(arrival, Some(rate / 2));
        }
    }

    #[test]
    fn steps_taken_together_count_in_either_order() {
        for taken in [vec!['a', 'b'], vec!['b', 'a']] {
            let mut progress = Progress::default();
            progress.take(&['a', 'b', 'a'], taken, true);
            assert_eq!(progress, Progress { done: 2, is_wrong: false });
            progress.take(&['a', 'b', 'a'], vec!['b'], true);
            assert_eq!(progress, Progress { done: 0, is_wrong: true });
        }
    }
}
