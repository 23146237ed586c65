//! Compact pieces of a mesh. A dent looks only at those that it reaches.

use glam::Vec3A;
use std::ops::Range;

/// Smaller patches waste less work at a dent's edge, but each is two nodes in the scene.
pub(crate) const MOST_FACES: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub faces: Range<usize>,
    /// The points that no earlier patch has. A push moves each point through its owner, so only once.
    pub own: Range<usize>,
    /// Its other points, sorted.
    borrowed: Vec<u32>,
    /// The lowest and highest corners of a box round it as it is now.
    pub bounds: [Vec3A; 2],
    /// The furthest that any of its points is from where it began.
    pub deepest: f32,
}

impl Patch {
    /// Orders `faces` into compact runs of up to `most`, and returns the runs.
    pub fn divide(
        faces: &mut [[u32; 3]],
        most: usize,
        middle: impl Fn(&[u32; 3]) -> Vec3A,
    ) -> Vec<Range<usize>> {
        let (mut runs, mut pending) = (Vec::new(), Vec::new());
        pending.extend(Some(0..faces.len()).filter(|all| !all.is_empty()));
        while let Some(range) = pending.pop() {
            let run = &mut faces[range.clone()];
            if run.len() <= most {
                // Back to the order of their vertices, which are then written in runs.
                run.sort_unstable();
                runs.push(range);
                continue;
            }
            let [low, high] = enclose(run.iter().map(&middle));
            let (axis, half) = ((high - low).max_position(), run.len() / 2);
            run.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            pending.extend([range.start + half..range.end, range.start..range.start + half]);
        }
        runs
    }

    /// One for each run of `faces`, whose points must be numbered in the order of their first use.
    pub fn all(runs: Vec<Range<usize>>, faces: &[[u32; 3]], places: &[Vec3A]) -> Vec<Self> {
        let mut owned = 0;
        let patches = runs.into_iter().map(|run| {
            let mut borrowed = faces[run.clone()].as_flattened().to_vec();
            borrowed.sort_unstable();
            borrowed.dedup();
            let bounds = enclose(borrowed.iter().map(|&point| places[point as usize]));
            let count = borrowed.len();
            borrowed.retain(|&point| (point as usize) < owned);
            borrowed.shrink_to_fit();
            let own = owned..owned + count - borrowed.len();
            owned = own.end;
            Self { faces: run, own, borrowed, bounds, deepest: 0.0 }
        });
        patches.collect()
    }

    /// In ascending order.
    #[inline]
    pub fn points(&self) -> impl Iterator<Item = usize> {
        self.borrowed.iter().map(|&point| point as usize).chain(self.own.clone())
    }

    /// Call it after moving any of its points.
    pub fn refit(&mut self, rest: &[Vec3A], now: &[Vec3A]) {
        let take = |(low, high, square): (Vec3A, Vec3A, Vec3A), (&now, &rest): (&Vec3A, &Vec3A)| {
            (low.min(now), high.max(now), square.max((now - rest).dot_into_vec(now - rest)))
        };
        let own = now[self.own.clone()].iter().zip(&rest[self.own.clone()]);
        let borrowed =
            self.borrowed.iter().map(|&point| (&now[point as usize], &rest[point as usize]));
        let (low, high, square) =
            borrowed.fold(own.fold((Vec3A::MAX, Vec3A::MIN, Vec3A::ZERO), take), take);
        (self.bounds, self.deepest) = ([low, high], square.x.sqrt());
    }
}

/// The lowest and highest corners of a box round `places`.
pub(crate) fn enclose(places: impl Iterator<Item = Vec3A>) -> [Vec3A; 2] {
    places.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], place| [low.min(place), high.max(place)])
}

/// The square of the distance from a box to `place`.
#[inline]
pub(crate) fn gap_squared([low, high]: [Vec3A; 2], place: Vec3A) -> f32 {
    place.max(low).min(high).distance_squared(place)
}
