//! The order and the passes in which the bolts of a flange are tightened.

use serde::{Deserialize, Serialize};

/// The share of the first pass's torque below which a bolt is slack, and must be done again.
const SLACK: f32 = 0.2;

/// What was wrong with the last bolt to be tightened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Faults {
    pub is_out_of_order: bool,
    /// It went on to a pass before every bolt had had the one before.
    pub is_ahead: bool,
}

/// Bolts are numbered round the circle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bolting {
    /// How many passes each bolt has had.
    passes: Vec<usize>,
    /// Each pass and bolt, as they were done.
    history: Vec<(usize, usize)>,
    pub faults: Faults,
}

impl Bolting {
    /// Takes each bolt's torque. `marks` are the torques, rising, at which the passes count as done.
    pub fn update(&mut self, torques: &[f32], marks: &[f32]) {
        let reached = |torque: f32| marks.partition_point(|&mark| mark <= torque);
        if self.passes.len() != torques.len() {
            *self =
                Self { passes: torques.iter().copied().map(reached).collect(), ..Self::default() };
        }
        for (bolt, &torque) in torques.iter().enumerate() {
            if self.passes[bolt] > 0 && marks.first().is_some_and(|first| torque < SLACK * first) {
                self.passes[bolt] = 0;
                self.history.retain(|&(_, done)| done != bolt);
            }
            for pass in self.passes[bolt]..reached(torque) {
                let is_out_of_order = !self.choices(pass).any(|choice| choice == bolt);
                self.faults = Faults { is_out_of_order, is_ahead: pass > self.whole_passes() };
                self.passes[bolt] = pass + 1;
                self.history.push((pass, bolt));
            }
        }
    }

    /// How many passes every bolt has had.
    pub fn whole_passes(&self) -> usize {
        self.passes.iter().copied().min().unwrap_or(0)
    }

    /// A bolt that may be tightened next, unless all `count` passes are done.
    pub fn next(&self, count: usize) -> Option<usize> {
        self.choices(Some(self.whole_passes()).filter(|&pass| pass < count)?).next()
    }

    /// A star goes in pairs across the flange, from any bolt, and never on to a neighbour while there is another.
    fn choices(&self, pass: usize) -> impl Iterator<Item = usize> {
        let count = self.passes.len();
        let done = || self.history.iter().filter(move |it| it.0 == pass).map(|it| it.1);
        let last = done().next_back();
        let gap = move |bolt: usize| {
            last.map_or(count, |last| last.abs_diff(bolt).min(count - last.abs_diff(bolt)))
        };
        let left = (0..count).filter(move |&bolt| self.passes[bolt] <= pass);
        let widest = left.clone().map(gap).max().unwrap_or(0);
        let least = if done().count() % 2 == 1 { widest } else { widest.min(2) };
        left.filter(move |&bolt| gap(bolt) >= least)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKS: [f32; 3] = [25.0, 55.0, 90.0];

    /// Tightens bolts, numbered from 1, to each torque in turn. Returns every fault on the way.
    fn faults(order: &[usize], passes: &[f32]) -> Faults {
        let (mut bolting, mut torques) = (Bolting::default(), vec![0.0; order.len()]);
        let mut all = Faults::default();
        bolting.update(&torques, &MARKS);
        for (torque, bolt) in passes.iter().flat_map(|it| order.iter().map(move |bolt| (it, bolt)))
        {
            torques[bolt - 1] = *torque;
            bolting.update(&torques, &MARKS);
            all.is_ahead |= bolting.faults.is_ahead;
            all.is_out_of_order |= bolting.faults.is_out_of_order;
        }
        assert_eq!(bolting.whole_passes(), 3);
        all
    }

    #[test]
    fn the_usual_stars_pass_from_any_bolt_and_either_way_round() {
        let stars: [&[usize]; 6] = [
            &[1],
            &[1, 3, 2, 4],
            &[1, 3, 5, 2, 4],
            &[1, 4, 2, 5, 3, 6],
            &[1, 5, 3, 7, 2, 6, 4, 8],
            &[1, 7, 4, 10, 2, 8, 5, 11, 3, 9, 6, 12],
        ];
        for star in stars {
            let count = star.len();
            for (shift, way) in (0..count).flat_map(|shift| [(shift, 1), (shift, count - 1)]) {
                let order: Vec<_> =
                    star.iter().map(|bolt| (bolt * way + shift) % count + 1).collect();
                assert_eq!(faults(&order, &[30.0, 60.0, 100.0]), Faults::default(), "{order:?}");
            }
        }
    }

    #[test]
    fn going_round_the_circle_and_leaving_out_a_pass_are_told_apart() {
        let round = faults(&[1, 2, 3, 4, 5, 6], &[30.0, 60.0, 100.0]);
        assert_eq!(round, Faults { is_out_of_order: true, is_ahead: false });
        let hasty = faults(&[1, 4, 2, 5, 3, 6], &[30.0, 100.0]);
        assert_eq!(hasty, Faults { is_out_of_order: false, is_ahead: true });
    }

    #[test]
    fn the_bolts_that_it_suggests_make_a_star_for_any_number() {
        for count in 1..=24 {
            let (mut bolting, mut torques) = (Bolting::default(), vec![0.0; count]);
            bolting.update(&torques, &MARKS);
            for _ in 0..3 * count {
                torques[bolting.next(3).unwrap()] = MARKS[bolting.whole_passes()];
                bolting.update(&torques, &MARKS);
                assert_eq!(bolting.faults, Faults::default());
            }
            assert_eq!(bolting.next(3), None);
        }
    }

    #[test]
    fn a_shaky_hand_that_loosens_it_makes_no_fault() {
        let mut bolting = Bolting::default();
        for torques in [[100.0, 100.0], [0.0, 100.0], [0.0, 89.0], [0.0, 91.0], [0.0, 0.0]] {
            bolting.update(&torques, &MARKS);
            assert_eq!(bolting.faults, Faults::default());
        }
    }
}
