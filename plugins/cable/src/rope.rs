//! A Verlet rope between two ends. It is only drawn, and pulls on nothing.

use nalgebra::{Point3, Vector3};

pub(crate) const POINTS: usize = 25;
/// Seconds in one step of its own, so that it hangs alike at any rate.
const TICK: f32 = 1.0 / 240.0;
const MOST_TICKS: f32 = 8.0;
/// The share of its velocity that it keeps in a tick.
const DRAG: f32 = 0.985;
/// Metres a second below which it is still, and the seconds of that after which it sleeps.
const STILL: f32 = 0.01;
const DROWSY: f32 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Rope {
    pub points: [Point3<f32>; POINTS],
    before: [Point3<f32>; POINTS],
    owed: f32,
    still_for: f32,
}

impl Rope {
    /// Nearly straight. The slight bow tells a slack, upright one which way to fall.
    pub fn between([first, last]: [Point3<f32>; 2]) -> Self {
        let points = std::array::from_fn(|index| {
            let share = index as f32 / (POINTS - 1) as f32;
            first.lerp(&last, share) + Vector3::x() * 0.01 * share * (1.0 - share)
        });
        Self { points, before: points, owed: 0.0, still_for: 0.0 }
    }

    /// `stop` says where a point that goes from one place to another is stopped. Returns false while it sleeps.
    pub fn step(
        &mut self,
        ends: [Point3<f32>; 2],
        length: f32,
        (gravity, seconds): (Vector3<f32>, f32),
        mut stop: impl FnMut(Point3<f32>, Point3<f32>) -> Option<Point3<f32>>,
    ) -> bool {
        let start = self.points;
        let is_tugged =
            (ends[0] - start[0]).norm().max((ends[1] - start[POINTS - 1]).norm()) > 5e-4;
        if self.still_for > DROWSY && !is_tugged {
            return false;
        }
        let link = length / (POINTS - 1) as f32;
        self.owed = (self.owed + seconds / TICK).min(MOST_TICKS);
        while self.owed >= 1.0 {
            self.owed -= 1.0;
            for (point, before) in self.points.iter_mut().zip(&mut self.before) {
                let velocity = (*point - std::mem::replace(before, *point)) * DRAG;
                *point += velocity + gravity * TICK * TICK;
            }
            (0..4).for_each(|_| self.draw_in(ends, link));
        }
        (self.points[0], self.points[POINTS - 1]) = (ends[0], ends[1]);
        for (index, &from) in start.iter().enumerate().take(POINTS - 1).skip(1) {
            if let Some(stopped) = stop(from, self.points[index]) {
                // What it is caught on lets it through rather than stretch it.
                let gap = |other: usize| (self.points[other] - stopped).norm();
                if gap(index - 1).max(gap(index + 1)) < 1.5 * link + 0.05 {
                    (self.points[index], self.before[index]) = (stopped, stopped);
                }
            }
        }
        let moved =
            start.iter().zip(&self.points).map(|(from, to)| (to - from).norm()).fold(0.0, f32::max);
        self.still_for = if moved > STILL * seconds { 0.0 } else { self.still_for + seconds };
        true
    }

    fn draw_in(&mut self, ends: [Point3<f32>; 2], link: f32) {
        for index in 1..POINTS {
            let line = self.points[index] - self.points[index - 1];
            let excess = (line - line.cap_magnitude(link)) / 2.0;
            self.points[index - 1] += excess;
            self.points[index] -= excess;
        }
        // No point is further from an end than the rope between them, which links alone are slow to ensure.
        for (index, point) in self.points.iter_mut().enumerate() {
            for (end, links) in ends.into_iter().zip([index, POINTS - 1 - index]) {
                *point = end + (*point - end).cap_magnitude(link * links as f32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hung(length: f32, rate: u32, floor: f32) -> (Rope, bool) {
        let ends = [Point3::origin(), Point3::new(0.0, 0.0, 2.0)];
        let (mut rope, mut is_awake) = (Rope::between(ends), true);
        let stop = |_, to: Point3<f32>| (to.y < floor).then_some(Point3::new(to.x, floor, to.z));
        for _ in 0..8 * rate {
            is_awake = rope.step(ends, length, (Vector3::y() * -9.81, 1.0 / rate as f32), stop);
        }
        (rope, is_awake)
    }

    #[test]
    fn it_hangs_as_a_catenary_and_then_sleeps() {
        // With a = 1 over a span of 2, the length is 2 sinh 1 and the sag cosh 1 - 1.
        for rate in [60, 144] {
            let (rope, is_awake) = hung(2.0 * 1f32.sinh(), rate, -9.0);
            let sag = -rope.points[POINTS / 2].y;
            assert!((sag / (1f32.cosh() - 1.0) - 1.0).abs() < 0.03 && !is_awake, "{sag}");
        }
    }

    #[test]
    fn it_lies_on_a_floor() {
        let lowest = hung(4.0, 90, -0.5).0.points.iter().map(|it| it.y).fold(0.0, f32::min);
        assert_eq!(lowest, -0.5);
    }
}
