//! Finds where the feet can go: along walls, up steps and down slopes.

use crate::{Contact, Terrain};
use fulcrum_protocol::WALKABLE;
use nalgebra::{Point3, Vector3};

/// Metres kept between the capsule and a wall, so that it never meets the seams in one.
const GAP: f32 = 0.003;
/// Metres by which a step may be over the limit, for the rounding in casts.
const STEP_MARGIN: f32 = 0.01;
/// Metres. A light thing lower than this is stepped on, since pushing would only press it down.
const LOW_CLUTTER: f32 = 0.12;

/// Ground that the capsule can rest on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground<Body> {
    pub body: Body,
    /// The height of the capsule's lowest point when it rests there.
    pub feet: f32,
    /// The height of the point that bears it, which differs on a slope or an edge.
    pub support: f32,
    /// Of the face that bears it.
    pub normal: Vector3<f32>,
}

enum Under<Body> {
    Ground(Ground<Body>),
    /// Something too high or too steep, with its level normal.
    Barrier(Vector3<f32>),
    Nothing,
}

/// The outcome of a level move.
pub(crate) struct Advance<Body> {
    pub moved: Vector3<f32>,
    pub ground: Option<Ground<Body>>,
    /// Whether an upright face was in the way.
    pub met_wall: bool,
}

/// The capsule, and the terrain that it feels its way over.
pub(crate) struct Feeler<'a, T> {
    pub terrain: &'a T,
    pub radius: f32,
    pub height: f32,
    pub step_height: f32,
}

pub(crate) fn level(vector: Vector3<f32>) -> Vector3<f32> {
    Vector3::new(vector.x, 0.0, vector.z)
}

fn at_height(point: Point3<f32>, y: f32) -> Point3<f32> {
    Point3::new(point.x, y, point.z)
}

impl<T: Terrain> Feeler<'_, T> {
    /// Moves feet that are borne at the height `support` by as much of `wanted` as they can.
    pub fn advance(
        &self,
        feet: Point3<f32>,
        support: f32,
        wanted: Vector3<f32>,
    ) -> Advance<T::Body> {
        let (mut moved, mut met_wall) = self.slide(feet, wanted);
        for attempt in 0..3 {
            let normal = match self.under(feet + moved, support, moved.norm()) {
                Under::Ground(ground) if self.has_headroom(feet + moved, ground.feet) => {
                    return Advance { moved, ground: Some(ground), met_wall };
                }
                Under::Nothing => return Advance { moved, ground: None, met_wall },
                Under::Barrier(normal) => normal,
                Under::Ground(_) => Vector3::zeros(),
            };
            met_wall = true;
            let inward = moved.dot(&normal);
            moved = if attempt == 0 && inward < 0.0 {
                self.slide(feet, moved - normal * inward * 1.001).0
            } else {
                Vector3::zeros()
            };
        }
        // Something has moved in on the walker. Physics pushes them apart.
        Advance { moved, ground: self.landing(feet, GAP * 4.0), met_wall }
    }

    /// Walkable ground up to `depth` below the feet. An edge counts only if it is well under them.
    pub fn landing(&self, feet: Point3<f32>, depth: f32) -> Option<Ground<T::Body>> {
        const RAISED: f32 = 0.05;
        // Slimmer than the body, so that a wall beside it is not taken for what is under it.
        let centre = self
            .terrain
            .plumb(feet + Vector3::y() * self.radius, 2.0 * self.radius + depth)
            .and_then(|hit| self.on_plane(&hit));
        let swept = || {
            let hit = self.terrain.sweep(
                feet + Vector3::y() * RAISED,
                0.0,
                -Vector3::y() * (RAISED + depth),
                true,
            )?;
            (hit.normal.y > WALKABLE).then_some(Ground {
                body: hit.body,
                feet: feet.y + RAISED - hit.distance,
                support: hit.point.y,
                normal: hit.normal,
            })
        };
        centre.filter(|ground| ground.feet >= feet.y - depth).or_else(swept)
    }

    /// Metres up to the edge of walkable ground that is just ahead, if it is no more than a step.
    pub fn edge_ahead(&self, feet: Point3<f32>, direction: Vector3<f32>) -> Option<f32> {
        let hit = self.terrain.sweep(feet, 0.0, direction.try_normalize(1e-3)? * 0.03, false)?;
        self.tread(&hit, level(hit.normal).try_normalize(1e-3)?)?;
        Some(hit.point.y - feet.y + STEP_MARGIN)
            .filter(|rise| (0.0..self.step_height).contains(rise))
    }

    /// The level part of a velocity in the air that a wall or a steep slope has no room for. Left to
    /// physics, it would push heavy bodies, and be turned into height.
    pub fn denied(&self, feet: Point3<f32>, velocity: Vector3<f32>, seconds: f32) -> Vector3<f32> {
        let travel = velocity * seconds;
        let hit = self.terrain.sweep(feet, self.height, travel, false);
        let Some((hit, outward)) =
            hit.and_then(|hit| Some((hit, level(hit.normal).try_normalize(1e-3)?)))
        else {
            return Vector3::zeros();
        };
        if hit.normal.y.abs() > WALKABLE
            || (hit.normal.y > 0.1 && self.tread(&hit, outward).is_some())
        {
            return Vector3::zeros();
        }
        let relative = velocity - self.terrain.velocity_at(hit.body, hit.point).0;
        let closing =
            (-relative.dot(&hit.normal) / level(hit.normal).norm()).min(-relative.dot(&outward));
        -outward * closing.max(0.0) * (1.0 - hit.distance / travel.norm().max(1e-9)).clamp(0.0, 1.0)
    }

    /// Metres that the top of a capsule `height` tall can rise, up to `wanted`.
    pub fn headroom(&self, feet: Point3<f32>, height: f32, wanted: f32) -> f32 {
        let crown = feet + Vector3::y() * (height - 2.0 * self.radius);
        let ceiling = self
            .terrain
            .sweep(crown, 0.0, Vector3::y() * wanted, false)
            .filter(|hit| hit.normal.y < -0.1);
        ceiling.map_or(wanted, |hit| (hit.distance - GAP).max(0.0))
    }

    fn has_headroom(&self, feet: Point3<f32>, new_feet: f32) -> bool {
        let rise = new_feet - feet.y;
        rise < 0.005 || self.headroom(feet, self.height, rise) >= rise
    }

    /// Slides the part of the capsule that is above step height along whatever it meets.
    fn slide(&self, feet: Point3<f32>, wanted: Vector3<f32>) -> (Vector3<f32>, bool) {
        let raised = self.step_height.min(self.height - 2.0 * self.radius).max(0.0);
        let (mut moved, mut left, mut met_wall) = (Vector3::zeros(), wanted, false);
        for _ in 0..3 {
            let Some(direction) = left.try_normalize(1e-6) else { break };
            let hit = self.terrain.sweep(
                feet + moved + Vector3::y() * raised,
                self.height - raised,
                left + direction * GAP,
                false,
            );
            let Some((hit, normal)) =
                hit.and_then(|hit| Some((hit, level(hit.normal).try_normalize(1e-3)?)))
            else {
                return (moved + left, met_wall);
            };
            let closing = -direction.dot(&normal);
            let free = (hit.distance - GAP / closing.max(0.05)).clamp(0.0, left.norm());
            moved += direction * free;
            left -= direction * free;
            // A hair outward too, or rounding would meet the same wall again.
            left += normal * (left.norm() * closing.max(0.0) + 2e-5);
            met_wall |= hit.normal.y.abs() < 0.1;
            if left.dot(&wanted) <= 1e-7 {
                break;
            }
        }
        (moved, met_wall)
    }

    fn under(&self, feet: Point3<f32>, support: f32, stride: f32) -> Under<T::Body> {
        let (highest, lowest) = (
            support + self.step_height + STEP_MARGIN,
            support - self.step_height - STEP_MARGIN - stride * 1.1,
        );
        let top = at_height(
            feet,
            feet.y + self.step_height.min(self.height - 2.0 * self.radius).max(0.0),
        );
        let drop = -Vector3::y() * (top.y - lowest + self.radius);
        let is_pushed = |hit: &Contact<T::Body>| {
            hit.point.y > support + LOW_CLUTTER && self.terrain.is_light(hit.body)
        };
        let hit = match self.terrain.sweep(top, 0.0, drop, true) {
            Some(hit) if is_pushed(&hit) => self.terrain.sweep(top, 0.0, drop, false),
            hit => hit,
        };
        let centre = self
            .terrain
            .plumb(top + Vector3::y() * self.radius, drop.norm() + self.radius + self.step_height)
            .filter(|hit| !is_pushed(hit));
        let plane = centre
            .and_then(|hit| self.on_plane(&hit))
            .filter(|ground| (lowest..=highest).contains(&ground.support));
        // A ray is exact where a swept shape is not, above all on a very large collider. A sweep
        // that grazes a wall says nothing of the ground.
        let is_plane = |hit: &Contact<T::Body>| {
            plane.is_some_and(|plane| {
                top.y - hit.distance < plane.feet + 0.015
                    || (hit.normal.y < 0.05 && hit.point.y > highest)
            })
        };
        let Some(hit) = hit.filter(|hit| !is_plane(hit)) else {
            return plane.map_or(Under::Nothing, Under::Ground);
        };
        let (rest, outward) =
            (top.y - hit.distance, level(hit.normal).try_normalize(1e-3).unwrap_or_default());
        // Close to an edge, the capsule rolls over it. Far out, it needs a lower step beneath it.
        let is_stair = centre.is_some_and(|below| {
            hit.point.y - below.point.y <= 2.0 * self.step_height + STEP_MARGIN
                && below.normal.y > WALKABLE
        });
        let face = match self.tread(&hit, outward) {
            tread if hit.normal.y > WALKABLE => tread.or(Some(hit.normal)),
            tread => tread.filter(|_| is_stair),
        };
        match face {
            Some(_) if hit.point.y < lowest => Under::Nothing,
            Some(normal) if hit.point.y <= highest => {
                Under::Ground(Ground { body: hit.body, feet: rest, support: hit.point.y, normal })
            }
            _ if rest > feet.y - GAP => Under::Barrier(outward),
            // The foot of a steep slope, met on the way down to ground that is close by.
            _ => {
                plane.map_or(Under::Nothing, |plane| Under::Ground(Ground { feet: rest, ..plane }))
            }
        }
    }

    /// The normal of the walkable face just behind a contact. A steep slope has none.
    fn tread(&self, edge: &Contact<T::Body>, outward: Vector3<f32>) -> Option<Vector3<f32>> {
        let tread = self.terrain.plumb(edge.point - outward * 0.02 + Vector3::y() * 0.05, 0.08)?;
        (tread.normal.y > WALKABLE).then_some(tread.normal)
    }

    /// The capsule at rest on the plane that a ray down its axis found.
    fn on_plane(&self, hit: &Contact<T::Body>) -> Option<Ground<T::Body>> {
        let (body, normal) = (hit.body, hit.normal);
        let feet = hit.point.y + self.radius * (1.0 / normal.y - 1.0);
        (normal.y > WALKABLE).then_some(Ground {
            body,
            feet,
            support: feet + self.radius * (1.0 - normal.y),
            normal,
        })
    }
}
