//! The triangles of a thing that are near a hand.

use crate::skeleton::mirrored;
use fulcrum_values::Side;
use glam::Vec3A;
use nalgebra::{Point3, Vector3};

/// Triangles in a box, and boxes in a larger one. A mesh lists neighbours together, so runs of it are compact.
const RUN: usize = 6;

type Bounds = [Vec3A; 2];

/// What a hand is to close on.
#[derive(Clone, Debug)]
pub struct Surface {
    pub(crate) side: Side,
    /// As a right hand would find them.
    triangles: Vec<[Vec3A; 3]>,
    /// Of each triangle, of each run of those, and of each run of runs.
    bounds: [Vec<Bounds>; 3],
}

/// The nearest place on a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    pub point: Point3<f32>,
    /// Out of the face there.
    pub normal: Vector3<f32>,
    pub distance: f32,
    /// Of the triangle that it is on.
    middle: Point3<f32>,
}

fn packed(point: Point3<f32>) -> Vec3A {
    Vec3A::new(point.x, point.y, point.z)
}

impl Surface {
    /// Metres from a hand's origin beyond which nothing can matter to it.
    pub const REACH: f32 = 0.2;
    /// Metres. Anything thicker is held by its outside, and not round its middle.
    pub(crate) const THICKEST: f32 = 0.135;

    /// Triangles in the frame of the hand on `side`, each anticlockwise from outside.
    pub fn new(side: Side, triangles: impl IntoIterator<Item = [Point3<f32>; 3]>) -> Self {
        let as_right = |[a, b, c]: [Point3<f32>; 3]| {
            if side == Side::Left { [a, c, b] } else { [a, b, c] }
                .map(|it| packed(mirrored(it, side)))
        };
        let has_area = |[a, b, c]: &[Vec3A; 3]| (b - a).cross(c - a).length_squared().is_normal();
        let triangles: Vec<_> = triangles.into_iter().map(as_right).filter(has_area).collect();
        let each: Vec<_> =
            triangles.iter().map(|&[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]).collect();
        let enclose = |inner: &[Bounds]| -> Vec<Bounds> {
            inner
                .chunks(RUN)
                .map(|run| {
                    run.iter().fold(run[0], |all, it| [all[0].min(it[0]), all[1].max(it[1])])
                })
                .collect()
        };
        let runs = enclose(&each);
        let outer = enclose(&runs);
        Self { side, triangles, bounds: [each, runs, outer] }
    }

    /// None if it is further than `within`.
    pub(crate) fn nearest(&self, point: Point3<f32>, within: f32) -> Option<Nearest> {
        let (from, mut least, mut best) = (packed(point), within * within, None);
        let gap = |[low, high]: &Bounds| from.distance_squared(from.max(*low).min(*high));
        let run = |level: usize, index: usize| {
            index * RUN..((index + 1) * RUN).min(self.bounds[level].len())
        };
        for (outer, bounds) in self.bounds[2].iter().enumerate() {
            if gap(bounds) >= least {
                continue;
            }
            for inner in run(1, outer) {
                if gap(&self.bounds[1][inner]) >= least {
                    continue;
                }
                for index in run(0, inner) {
                    if gap(&self.bounds[0][index]) < least {
                        let on = closest(from, self.triangles[index]);
                        if on.distance_squared(from) < least {
                            (least, best) = (on.distance_squared(from), Some((on, index)));
                        }
                    }
                }
            }
        }
        best.map(|(on, index)| {
            let [a, b, c] = self.triangles[index];
            Nearest {
                point: on.to_array().into(),
                normal: (b - a).cross(c - a).normalize().to_array().into(),
                distance: least.sqrt(),
                middle: ((a + b + c) / 3.0).to_array().into(),
            }
        })
    }

    /// The same, but on the outside, and a little way in from any edge of its triangle, where a ray could go either way.
    pub(crate) fn nearest_face(&self, point: Point3<f32>, within: f32) -> Option<Nearest> {
        let near = self.nearest(point, within)?;
        let inward = near.middle - near.point;
        let point = near.point + inward.cap_magnitude(0.003);
        // The face may be buried in another part.
        Some(
            self.facing(point + near.normal * 1e-4, near.normal)
                .unwrap_or(Nearest { point, ..near }),
        )
    }

    /// Metres to it, or `at_most`.
    pub(crate) fn distance(&self, point: Point3<f32>, at_most: f32) -> f32 {
        self.nearest(point, at_most).map_or(at_most, |it| it.distance)
    }

    /// From a point inside the thing, the metres along `way` to its middle, if a hand could span it that way.
    pub(crate) fn off_middle(&self, from: Point3<f32>, way: Vector3<f32>) -> Option<f32> {
        let (ahead, behind) = (self.facing(from, way)?.distance, self.facing(from, -way)?.distance);
        (ahead + behind < 1.5 * Self::THICKEST).then_some((ahead - behind) / 2.0)
    }

    /// Where a ray comes out of the thing, which may be made of parts that overlap. None if it
    /// starts outside, or never comes out.
    pub(crate) fn facing(&self, from: Point3<f32>, way: Vector3<f32>) -> Option<Nearest> {
        let (from, way) = (packed(from), packed(way.into()));
        let crossings = self.triangles.iter().filter_map(|&[a, b, c]| {
            let normal = (b - a).cross(c - a);
            let distance = (normal.dot(way).abs() > 0.05 * normal.length())
                .then(|| normal.dot(a - from) / normal.dot(way))?;
            (distance > 0.0 && is_over(from + way * distance, [a, b, c], normal)).then_some((
                distance,
                normal.dot(way).signum() as i32,
                normal,
            ))
        });
        let mut crossings: Vec<_> = crossings.collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        // An edge is in two triangles.
        crossings.dedup_by(|a, b| a.1 == b.1 && a.0 - b.0 < 1e-4);
        // It is out of them all once it has left as many as it ever will.
        let (mut left, mut most, mut out) = (0, 0, None);
        for (distance, sense, normal) in crossings {
            left += sense;
            if left > most {
                (most, out) = (left, Some((distance, normal)));
            }
        }
        let (distance, normal) = out?;
        let point = (from + way * distance).to_array().into();
        Some(Nearest {
            point,
            normal: normal.normalize().to_array().into(),
            distance,
            middle: point,
        })
    }
}

fn is_over(point: Vec3A, [a, b, c]: [Vec3A; 3], normal: Vec3A) -> bool {
    let slack = -1e-4 * normal.length_squared();
    [(a, b), (b, c), (c, a)]
        .into_iter()
        .all(|(from, to)| (to - from).cross(point - from).dot(normal) >= slack)
}

fn closest(point: Vec3A, [a, b, c]: [Vec3A; 3]) -> Vec3A {
    let normal = (b - a).cross(c - a);
    if is_over(point, [a, b, c], normal) {
        return point - normal * (normal.dot(point - a) / normal.length_squared());
    }
    let on_edge = |from: Vec3A, to: Vec3A| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    };
    let nearer = |x: Vec3A, y: Vec3A| {
        if x.distance_squared(point) < y.distance_squared(point) { x } else { y }
    };
    nearer(nearer(on_edge(a, b), on_edge(b, c)), on_edge(c, a))
}
