//! How each vertex's normal turns as the points round it move.
//!
//! The vertices of a point that have one normal are one *shade*, so smooth stays smooth and hard
//! stays hard.

use crate::{lists::Lists, set::Set};
use glam::{Quat, Vec3A, Vec3Swizzles};

#[derive(Clone, Copy, Debug, Default)]
struct Shade {
    /// The way that its faces looked at rest.
    facing: Vec3A,
    /// In `members`: where its rim starts, where its vertices do, and where those end.
    spans: [u32; 3],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Shades {
    of_points: Lists<Shade>,
    members: Vec<u32>,
}

impl Shades {
    /// Takes each point's place, each shade's point, each vertex's shade and each face's shades.
    pub fn new(places: &[Vec3A], points: &[u32], vertex_shade: &[u32], faces: &[[u32; 3]]) -> Self {
        let edges = faces.iter().flat_map(|shades| {
            let [a, b, c] = shades.map(|shade| points[shade as usize]);
            [(shades[0], [b, c]), (shades[1], [c, a]), (shades[2], [a, b])]
        });
        let edges = Lists::new(points.len(), edges);
        let vertices = Lists::new(points.len(), vertex_shade.iter().copied().zip(0..));
        // In the order of their points, so that a dent reads from few places in memory.
        let mut order: Vec<(u32, u32)> = points.iter().copied().zip(0..).collect();
        order.sort_unstable();
        let mut members = Vec::new();
        let shades = order.into_iter().map(|(point, shade)| {
            let (start, rim) = (members.len(), rim(point, edges.of(shade).to_vec()));
            members.extend(rim.iter().chain(vertices.of(shade)));
            let spans = [start, start + rim.len(), members.len()].map(|index| index as u32);
            let facing = facing(places, point, &rim, |_| {}).normalize_or_zero();
            (point, Shade { facing, spans })
        });
        let shades: Vec<_> = shades.collect();
        members.shrink_to_fit();
        Self { of_points: Lists::new(places.len(), shades.iter().copied()), members }
    }

    /// Any one of a point's vertices.
    pub fn vertex_of(&self, point: u32) -> u32 {
        self.members[self.of_points.of(point)[0].spans[1] as usize]
    }

    /// Gives the point, the index and the turn of each vertex at or beside the `moved` points.
    #[inline]
    pub fn turn(&self, places: &[Vec3A], moved: &mut Set, mut show: impl FnMut(u32, u32, Quat)) {
        // The neighbours of what has moved join the list as it is worked through.
        let (moved_count, mut index) = (moved.points().len(), 0);
        while let Some(&point) = moved.points().get(index) {
            for Shade { facing: before, spans: [start, middle, end] } in self.of_points.of(point) {
                let rim = &self.members[*start as usize..*middle as usize];
                let (flags, mut is_surrounded) = (&moved.flags()[..places.len()], true);
                let after = facing(places, point, rim, |other| is_surrounded &= flags[other]);
                if !is_surrounded && index < moved_count {
                    rim.iter().for_each(|&neighbour| moved.insert(neighbour));
                }
                let turn = turn_between(*before, after);
                let vertices = &self.members[*middle as usize..*end as usize];
                vertices.iter().for_each(|&vertex| show(point, vertex, turn));
            }
            index += 1;
        }
    }
}

/// Chains the far edges of the faces round `hub`, which run anticlockwise, so that each point and
/// the next make a face. The hub itself stands in each gap, where it makes faces that have no area.
fn rim(hub: u32, mut edges: Vec<[u32; 2]>) -> Vec<u32> {
    edges.sort_unstable();
    let (mut rim, mut is_used) = (Vec::new(), vec![false; edges.len()]);
    for first in 0..edges.len() {
        if is_used[first] {
            continue;
        }
        rim.extend((first > 0).then_some(hub));
        rim.push(edges[first][0]);
        let mut next = Some(first);
        while let Some(edge) = next.filter(|&edge| !is_used[edge]) {
            is_used[edge] = true;
            rim.push(edges[edge][1]);
            next = edges.binary_search_by_key(&edges[edge][1], |[from, _]| *from).ok();
        }
    }
    rim
}

/// The sum of the normals of the faces within a rim, each as long as twice its area.
#[inline]
fn facing(places: &[Vec3A], hub: u32, rim: &[u32], mut visit: impl FnMut(usize)) -> Vec3A {
    let hub = places[hub as usize];
    let mut spokes = rim.iter().map(|&point| {
        visit(point as usize);
        places[point as usize] - hub
    });
    let mut last = spokes.next().unwrap_or_default();
    let (mut sum, mut last_shuffled) = (Vec3A::ZERO, last.zxy());
    for spoke in spokes {
        // A cross product, but for a shuffle that is made once at the end.
        sum += last_shuffled * spoke - last * spoke.zxy();
        (last, last_shuffled) = (spoke, spoke.zxy());
    }
    sum.zxy()
}

/// The shortest turn from a unit vector to any other. None at all where either has no direction.
#[inline]
fn turn_between(from: Vec3A, to: Vec3A) -> Quat {
    let (square, axis) = (to.length_squared(), from.cross(to));
    let (axis_square, real) = (axis.length_squared(), square.sqrt() + from.dot(to));
    let length = (axis_square + real * real).sqrt();
    if axis_square > 1e-12 * square && length < f32::INFINITY {
        Quat::from_vec4(axis.extend(real) / length)
    } else {
        Quat::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rim_gives_the_sum_of_its_faces_whether_closed_open_doubled_or_in_pieces() {
        let place =
            |index: u8| Vec3A::from([1.0, 2.3, 4.1].map(|rate| (rate * f32::from(index)).sin()));
        let places: Vec<_> = (0..6).map(place).collect();
        for edges in [
            &[[1, 2], [3, 1], [2, 3]][..],
            &[[4, 5], [5, 1], [1, 2]],
            &[[1, 2], [1, 2], [2, 1], [2, 3]],
            &[[1, 2], [4, 5], [3, 3], [0, 1]],
            &[],
        ] {
            let spoke = |point: u32| places[point as usize] - places[0];
            let sum: Vec3A = edges.iter().map(|&[b, c]| spoke(b).cross(spoke(c))).sum();
            let found = facing(&places, 0, &rim(0, edges.to_vec()), |_| {});
            assert!(found.abs_diff_eq(sum, 1e-5), "{edges:?}: {found} for {sum}");
        }
    }
}
