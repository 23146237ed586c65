//! The lie of a surface where a hand takes it: a bar, a face, or a lump.

use crate::surface::Surface;
use nalgebra::{Matrix3, Point3, Vector3};

/// Metres from its middle to its surface, below which a lump is pinched.
const TINY: f32 = 0.0075;
/// Metres outside the thing from which it is looked at.
const STAND_OFF: f32 = 0.022;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lie {
    /// The point inside it that the palm faces.
    pub centre: Point3<f32>,
    /// Metres from there to its surface.
    pub depth: f32,
    /// What a bar or an edge runs along.
    pub axis: Option<Vector3<f32>>,
    /// Whether that bar is the same all round.
    pub is_round: bool,
    /// The way that a face looks, if it can only be held from there.
    pub outward: Option<Vector3<f32>>,
}

impl Lie {
    /// Whether it would be lost in a fist.
    pub fn is_tiny(&self) -> bool {
        self.depth < TINY && self.axis.is_none() && self.outward.is_none()
    }

    /// About the place on `surface` that is nearest to the hand's origin.
    pub fn of(surface: &Surface) -> Option<Self> {
        let near = surface.nearest_face(Point3::origin(), 2.0 * Surface::REACH)?;
        let far_side = surface.facing(near.point - near.normal * 1e-4, -near.normal);
        let thickness = far_side.map(|it| it.distance).filter(|&it| it < Surface::THICKEST);
        let depth = thickness.map_or(0.012, |it| it / 2.0);
        let mut centre = near.point - near.normal * depth;
        if depth < TINY {
            for way in [Vector3::x(), Vector3::y(), Vector3::z()] {
                centre += way
                    * surface.off_middle(centre, way).filter(|it| it.abs() < TINY).unwrap_or(0.0);
            }
        }

        // The faces, edges and corners of a cube.
        let ways = (0..27).filter(|&it| it != 13).map(|it| {
            Vector3::new(it % 3 - 1, it / 3 % 3 - 1, it / 9 - 1).cast::<f32>().normalize()
        });
        let (mut spread, mut seen) = (Matrix3::zeros(), [None; 26]);
        for (way, seen) in ways.zip(&mut seen) {
            let eye = centre + way * (depth + STAND_OFF);
            let outside = surface
                .nearest(eye, 2.0 * STAND_OFF)
                .filter(|it| (eye - it.point).dot(&it.normal) > 1e-4);
            if let Some(it) = outside {
                let out = (eye - it.point) / it.distance;
                (spread, *seen) = (spread + out * out.transpose(), Some((it.point, out)));
            }
        }
        let eigen = spread.try_symmetric_eigen(1e-5, 30)?;
        let (least, most) = (eigen.eigenvalues.imin(), eigen.eigenvalues.imax());
        let [small, large] = [least, most].map(|it| eigen.eigenvalues[it]);
        let middling = eigen.eigenvalues.sum() - small - large;
        let is_flat = middling < 0.05 * large;
        let axis = (!is_flat && small < 0.35 * middling)
            .then(|| eigen.eigenvectors.column(least).into_owned());

        let is_round = axis.is_some_and(|axis| {
            let radii =
                seen.iter().flatten().map(|(point, _)| (point - centre).cross(&axis).norm());
            thickness.is_some()
                && radii.filter(|radius| (radius - depth).abs() < 0.0025).count() >= 18
        });
        let mean =
            seen.iter().flatten().map(|(_, out)| out).sum::<Vector3<f32>>().try_normalize(1e-6);
        let outward =
            if is_flat { Some(near.normal) } else { mean.filter(|_| thickness.is_none()) };
        Some(Self { centre, depth, axis, is_round, outward })
    }
}
