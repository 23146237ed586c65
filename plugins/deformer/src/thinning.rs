//! Thins out a mesh that is finer than its dents need, by edge collapse. The points that stay do not move.

use glam::Vec3A;

/// Metres by which the result may be from the mesh. Rapier makes contacts within as much.
const TOLERANCE: f32 = 0.002;
/// The cosine of the most that a collapse turns a face by.
const LEAST_ALIGNMENT: f32 = 0.9;

struct Thinning<'a> {
    places: &'a [Vec3A],
    longest: f32,
    faces: Vec<[u32; 3]>,
    /// For each face, the metres by which it may be out already.
    errors: Vec<f32>,
    /// For each point, the faces that have it.
    fans: Vec<Vec<usize>>,
}

/// Fewer faces on the same points. It makes no edge over `longest` metres, and keeps creases and open borders.
pub(crate) fn thin(places: &[Vec3A], faces: &[[u32; 3]], longest: f32) -> Vec<[u32; 3]> {
    let faces: Vec<_> =
        faces.iter().copied().filter(|[a, b, c]| a != b && b != c && c != a).collect();
    let mut fans = vec![Vec::new(); places.len()];
    for (face, corners) in faces.iter().enumerate() {
        corners.iter().for_each(|&point| fans[point as usize].push(face));
    }
    let mut mesh = Thinning { places, longest, errors: vec![0.0; faces.len()], faces, fans };
    // The shortest edges go first, so that what is left is even.
    let mut ring = Vec::new();
    for share in [0.125, 0.25, 0.35, 0.5, 0.7] {
        (0..places.len() as u32).for_each(|point| mesh.remove(point, share * longest, &mut ring));
    }
    let is_kept =
        |(face, corners): &(usize, [u32; 3])| mesh.fans[corners[0] as usize].contains(face);
    mesh.faces.iter().copied().enumerate().filter(is_kept).map(|(_, corners)| corners).collect()
}

impl Thinning<'_> {
    fn distance(&self, a: u32, b: u32) -> f32 {
        self.places[a as usize].distance(self.places[b as usize])
    }

    fn normal(&self, corners: [u32; 3]) -> Vec3A {
        let [a, b, c] = corners.map(|point| self.places[point as usize]);
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// Joins `point` to a neighbour within `reach`, if the shape allows.
    fn remove(&mut self, point: u32, reach: f32, ring: &mut Vec<u32>) {
        ring.clear();
        let corners = self.fans[point as usize].iter().flat_map(|&face| self.faces[face]);
        ring.extend(corners.filter(|&other| other != point));
        ring.sort_unstable();
        // Away from a border, each neighbour is in two of its faces.
        if ring.chunk_by(u32::eq).any(|same| same.len() != 2) {
            return;
        }
        ring.dedup();
        let fits = |&&to: &&u32| {
            self.distance(point, to) <= reach
                && ring.iter().all(|&other| self.distance(to, other) <= self.longest)
        };
        let found = ring.iter().filter(fits).find_map(|&to| Some((to, self.error_of(point, to)?)));
        let Some((to, error)) = found else { return };
        for face in std::mem::take(&mut self.fans[point as usize]) {
            let corners = self.faces[face];
            if corners.contains(&to) {
                corners
                    .iter()
                    .for_each(|&it| self.fans[it as usize].retain(|&other| other != face));
            } else {
                (self.faces[face], self.errors[face]) = (moved(corners, point, to), error);
                self.fans[to as usize].push(face);
            }
        }
    }

    /// How far out the faces round `from` would be once it had joined `to`. None if too far, or if one would fold over.
    fn error_of(&self, from: u32, to: u32) -> Option<f32> {
        let (travel, mut worst) = (self.places[to as usize] - self.places[from as usize], 0f32);
        for &face in &self.fans[from as usize] {
            let corners = self.faces[face];
            let normal = self.normal(corners);
            worst = worst.max(self.errors[face] + normal.dot(travel).abs());
            if !corners.contains(&to)
                && normal.dot(self.normal(moved(corners, from, to))) < LEAST_ALIGNMENT
            {
                return None;
            }
        }
        (worst <= TOLERANCE).then_some(worst)
    }
}

fn moved(corners: [u32; 3], from: u32, to: u32) -> [u32; 3] {
    corners.map(|point| if point == from { to } else { point })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: u32 = 101;

    /// A metre square, in cells of 1 cm.
    fn sheet(height: fn(f32, f32) -> f32) -> (Vec<Vec3A>, Vec<[u32; 3]>) {
        let place = |index: u32| {
            let [x, y] = [index % SIDE, index / SIDE].map(|it| it as f32 / 100.0);
            Vec3A::new(x, y, height(x, y))
        };
        let cells = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE != SIDE - 1);
        let faces =
            cells.flat_map(|at| [[at, at + 1, at + SIDE + 1], [at, at + SIDE + 1, at + SIDE]]);
        ((0..SIDE * SIDE).map(place).collect(), faces.collect())
    }

    #[test]
    fn a_flat_creased_or_curved_sheet_keeps_its_shape_with_no_hole_and_no_long_edge() {
        let heights: [fn(f32, f32) -> f32; 3] =
            [|_, _| 0.0, |x, _| (x - 0.5).abs(), |x, y| 0.05 * (6.0 * x).sin() * (4.0 * y).cos()];
        // Edges of 10 cells could leave a hundredth of a flat sheet. A curved one must be halved, to be of use.
        for (height, times_fewer) in heights.into_iter().zip([10, 10, 2]) {
            let (places, faces) = sheet(height);
            let (fewer, mut area) = (thin(&places, &faces, 0.1), 0.0);
            assert!(fewer.len() < faces.len() / times_fewer, "{}", fewer.len());
            for [a, b, c] in fewer.iter().map(|corners| corners.map(|it| places[it as usize])) {
                assert!([a - b, b - c, c - a].iter().all(|edge| edge.length() <= 0.1));
                let middle = (a + b + c) / 3.0;
                assert!((middle.z - height(middle.x, middle.y)).abs() < TOLERANCE);
                area += (b - a).cross(c - a).z.abs() / 2.0;
            }
            assert!((area - 1.0).abs() < 1e-3, "{area}");
        }
    }
}
