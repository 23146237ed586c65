//! Sweeps a capsule against a box, exactly. Rapier's general method works in single precision, and
//! on a floor a few metres wide it often reports a contact tens of centimetres early.

use crate::Hit;
use fyrox::core::{
    algebra::{Isometry3, Point3, Vector3},
    pool::Handle,
};

/// Metres. Closer than this is touching.
const TOUCHING: f64 = 1e-5;

/// A capsule along its own Y. With no length, it is a ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub centre: Isometry3<f32>,
    /// From the centre to the middle of each end.
    pub half_length: f32,
    pub radius: f32,
}

impl Capsule {
    /// Metres from its surface to `point`.
    pub fn gap_to(&self, point: Point3<f32>) -> f32 {
        let local = self.centre.inverse_transform_point(&point);
        (local.coords - Vector3::y() * local.y.max(-self.half_length).min(self.half_length)).norm()
            - self.radius
    }

    /// The first contact with a box of these half sizes at `place`, as [`sweep`](crate::sweep) defines it.
    pub fn sweep_to_box(
        &self,
        travel: Vector3<f32>,
        place: &Isometry3<f32>,
        half: Vector3<f32>,
    ) -> Option<Hit> {
        let (place, half) = (place.cast::<f64>(), half.abs().cast::<f64>());
        let centre = place.inv_mul(&self.centre.cast::<f64>());
        let (travel, reach) = (
            place.inverse_transform_vector(&travel.cast()),
            centre * Vector3::y() * f64::from(self.half_length),
        );
        let direction = travel.try_normalize(1e-9);
        // The gap is convex in the distance travelled, so Newton's method never passes the contact.
        let mut distance = 0.0;
        for round in 1.. {
            let (point, normal, gap) = nearest(
                centre.translation.vector + direction.unwrap_or_default() * distance,
                reach,
                half,
            );
            let (gap, closing) = (
                gap - f64::from(self.radius),
                direction.map_or(0.0, |direction| -direction.dot(&normal)),
            );
            if direction.is_some() && closing <= 1e-6 {
                return None;
            }
            if gap <= TOUCHING || round == 24 {
                let (point, normal) = (place * Point3::from(point), place * normal);
                return Some(Hit {
                    body: Handle::NONE,
                    point: point.cast(),
                    normal: normal.cast(),
                    distance: distance as f32,
                });
            }
            distance += gap / closing;
            if !(0.0..=travel.norm()).contains(&distance) {
                break;
            }
        }
        None
    }
}

/// The point of a box that is nearest to the segment `middle ± reach`, the way out of the box
/// there, and the distance between them.
fn nearest(
    middle: Vector3<f64>,
    reach: Vector3<f64>,
    half: Vector3<f64>,
) -> (Vector3<f64>, Vector3<f64>, f64) {
    let inside = |point: Vector3<f64>| point.inf(&half).sup(&-half);
    // The distance falls and then rises along the segment.
    let (mut point, mut span) = (middle, reach);
    while span.norm_squared() > 1e-12 {
        let slope = (point - inside(point)).dot(&reach);
        if slope.abs() < 1e-12 {
            break;
        }
        span /= 2.0;
        point -= span * slope.signum();
    }
    let (surface, out) = (inside(point), point - inside(point));
    match out.try_normalize(1e-9) {
        Some(normal) => (surface, normal, out.norm()),
        None => {
            let face = (half - point.abs()).imin();
            (surface, Vector3::ith(face, point[face].signum()), 0.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: Vector3<f32> = Vector3::new(1.0, 1.0, 1.0);

    fn capsule(x: f32, y: f32, half_length: f32) -> Capsule {
        Capsule { centre: Isometry3::translation(x, y, 0.0), half_length, radius: 0.5 }
    }

    #[test]
    fn it_meets_a_vast_floor_at_its_true_height() {
        let floor = Isometry3::translation(0.0, -1.0, 0.0);
        let hit = capsule(123.4, 2.0, 0.75)
            .sweep_to_box(-Vector3::y(), &floor, Vector3::new(3000.0, 1.0, 3000.0))
            .unwrap();
        assert!((hit.distance - 0.75).abs() < 1e-5 && hit.normal == Vector3::y(), "{hit:?}");
    }

    #[test]
    fn its_end_meets_an_edge_where_pythagoras_says() {
        let hit = capsule(3.0, 2.3, 1.0)
            .sweep_to_box(Vector3::x() * -5.0, &Isometry3::identity(), UNIT)
            .unwrap();
        assert!(
            (hit.distance - 1.6).abs() < 1e-4
                && (hit.normal - Vector3::new(0.8, 0.6, 0.0)).norm() < 1e-3,
            "{hit:?}"
        );
    }

    #[test]
    fn an_overlap_counts_unless_it_is_being_left() {
        let meets = |travel| {
            capsule(1.4, 0.0, 0.0).sweep_to_box(travel, &Isometry3::identity(), UNIT).is_some()
        };
        assert_eq!(
            [-Vector3::x(), Vector3::zeros(), Vector3::y(), Vector3::x()].map(meets),
            [true, true, false, false]
        );
        assert!(
            capsule(1.6, 0.0, 0.0)
                .sweep_to_box(Vector3::zeros(), &Isometry3::identity(), UNIT)
                .is_none()
        );
    }
}
