//! Compact pieces of a mesh. A dent looks only at those that it reaches, and each has a collider.

use glam::Vec3A;
use std::ops::Range;

/// Smaller patches waste less work at a dent's edge, but each is two nodes in the scene.
const MOST_FACES: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub faces: Range<usize>,
    /// Sorted. Those on its border are in other patches too.
    pub points: Vec<u32>,
    /// The lowest and highest corners of a box round it as it is now.
    pub bounds: [Vec3A; 2],
    /// The furthest that any of its points is from where it began.
    pub deepest: f32,
    /// Whether it has moved since it was last shown.
    pub is_changed: bool,
}

impl Patch {
    /// Orders `faces` so that each patch is a run of them. `corners` gives a face's points.
    pub fn divide<T>(
        faces: &mut [T],
        corners: impl Fn(&T) -> [u32; 3],
        places: &[Vec3A],
    ) -> Vec<Self> {
        let middle = |face: &T| corners(face).map(|point| places[point as usize]).iter().sum();
        let (mut patches, mut pending) = (Vec::new(), Vec::new());
        pending.extend(Some(0..faces.len()).filter(|all| !all.is_empty()));
        while let Some(range) = pending.pop() {
            let run = &mut faces[range.clone()];
            if run.len() > MOST_FACES {
                let [low, high] = enclose(run.iter().map(middle));
                let (axis, half) = ((high - low).max_position(), run.len() / 2);
                run.select_nth_unstable_by(half, |a, b| {
                    middle(a)[axis].total_cmp(&middle(b)[axis])
                });
                pending.extend([range.start + half..range.end, range.start..range.start + half]);
                continue;
            }
            let mut points: Vec<_> = run.iter().flat_map(&corners).collect();
            points.sort_unstable();
            points.dedup();
            points.shrink_to_fit();
            let bounds = enclose(points.iter().map(|&point| places[point as usize]));
            patches.push(Self { faces: range, points, bounds, deepest: 0.0, is_changed: false });
        }
        patches
    }

    pub fn is_within(&self, reach: f32, of: Vec3A) -> bool {
        of.max(self.bounds[0]).min(self.bounds[1]).distance_squared(of) <= reach * reach
    }

    /// Call it after moving any of its points.
    pub fn refit(&mut self, rest: &[Vec3A], now: &[Vec3A]) {
        let points = self.points.iter().map(|&point| point as usize);
        self.bounds = enclose(points.clone().map(|point| now[point]));
        let squares = points.map(|point| now[point].distance_squared(rest[point]));
        self.deepest = squares.fold(0.0, f32::max).sqrt();
        self.is_changed = true;
    }
}

/// The lowest and highest corners of a box round `places`.
pub(crate) fn enclose(places: impl Iterator<Item = Vec3A>) -> [Vec3A; 2] {
    places.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], place| [low.min(place), high.max(place)])
}
