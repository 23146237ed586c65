//! A path as a line on the ground plan, with the speed that its bends allow.
//!
//! Places are `[x, z]`. A heading is radians from +Z towards +X, which is to the left.

use nalgebra::Vector2;
use std::f32::consts::{PI, TAU};

type Place = Vector2<f32>;

/// Metres between samples of a curve.
const SPACING: f32 = 0.5;
/// Metres. Waypoints closer than this are one place.
const SAME_PLACE: f32 = 0.05;
/// A waypoint is on a smooth curve if it turns by less than this, in radians, and its neighbours
/// are within this many metres. Otherwise it is a corner between straight legs.
const SMOOTH_TURN: f32 = 0.9;
const SMOOTH_SPACING: f32 = 8.0;

/// One waypoint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// On the ground plan.
    pub place: Place,
    /// Metres a second, from here to the next.
    pub speed_limit: Option<f32>,
    /// Seconds to stand here.
    pub wait: f32,
}

/// A short straight piece of the line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub start: Place,
    pub direction: Place,
    pub length: f32,
    /// Metres along the route to its start.
    pub distance: f32,
    /// Of the true curve, at its start.
    pub heading: f32,
    /// Radians a metre, positive to the left.
    pub curvature: f32,
    /// The most speed on it, and the most at its end that leaves room to brake for what follows.
    pub speed: f32,
    pub exit_speed: f32,
}

/// Where a waypoint is passed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub distance: f32,
    pub wait: f32,
    /// Metres along the route to the first waypoint from this one on that has a wait.
    pub next_stop: f32,
}

/// A line to drive along. Following it costs the same however long it is.
#[derive(Clone, Debug, Default)]
pub struct Route {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) is_closed: bool,
    pub(crate) length: f32,
    pub(crate) first: Place,
}

pub(crate) fn heading_of(direction: Place) -> f32 {
    direction.x.atan2(direction.y)
}

pub(crate) fn left_of(direction: Place) -> Place {
    Place::new(direction.y, -direction.x)
}

/// The same angle, within half a turn.
pub(crate) fn wrap(angle: f32) -> f32 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

/// A place that the line passes, and its direction there.
type Gate = (Place, Place);

impl Route {
    /// The line through `points`, with each corner cut by up to `arrival_radius`. Its speeds keep to
    /// `cornering` and `braking`, in m/s². None if there are not two different places.
    pub fn new(
        points: &[Point],
        is_closed: bool,
        arrival_radius: f32,
        cornering: f32,
        braking: f32,
    ) -> Option<Self> {
        let is_same = |a: &Point, b: &Point| (a.place - b.place).norm() < SAME_PLACE;
        let ends_at_start = points.len() > 2 && is_same(&points[0], &points[points.len() - 1]);
        let mut points = points.to_vec();
        if let Some(last) = points.pop_if(|_| ends_at_start) {
            points[0].wait = points[0].wait.max(last.wait);
        }
        let is_closed = is_closed || ends_at_start;
        let mut stops: Vec<_> = points.chunk_by(is_same).collect();
        while is_closed && stops.len() > 1 && is_same(&stops[0][0], &stops[stops.len() - 1][0]) {
            stops.pop();
        }
        let places: Vec<_> = stops.iter().map(|stop| stop[0].place).collect();
        if places.len() < 2 || !places.iter().all(|place| place.norm() < 1e6) {
            return None;
        }

        let gates: Vec<_> = (0..places.len())
            .map(|index| gates(&places, index, is_closed, arrival_radius))
            .collect();
        let mut route = Self { is_closed, first: places[0], ..Self::default() };
        for (index, stop) in stops.iter().enumerate() {
            route.marks.extend(stop.iter().map(|point| Mark {
                distance: route.length,
                wait: point.wait,
                next_stop: f32::INFINITY,
            }));
            let Some([entry, middle, _]) =
                gates.get(index + 1).or(gates.first().filter(|_| is_closed))
            else {
                break;
            };
            let limit = stop[stop.len() - 1].speed_limit.unwrap_or(f32::INFINITY);
            for pair in [gates[index][1], gates[index][2], *entry, *middle].windows(2) {
                route.add_curve(pair[0], pair[1], limit, cornering);
            }
        }
        route.look_ahead(braking);
        (!route.pieces.is_empty()).then_some(route)
    }

    /// Adds a cubic that is a circular arc wherever its two gates allow one.
    fn add_curve(
        &mut self,
        (from, leaving): Gate,
        (to, arriving): Gate,
        limit: f32,
        cornering: f32,
    ) {
        let (chord, turn) = ((to - from).norm(), leaving.angle(&arriving));
        let arm = chord / 3.0 / (turn / 4.0).cos().powi(2);
        let [a, b, c, d] = [from, from + leaving * arm, to - arriving * arm, to];
        let at = |t: f32| {
            a + (b - a) * 3.0 * t * (1.0 - t).powi(2)
                + (c - a) * 3.0 * t * t * (1.0 - t)
                + (d - a) * t.powi(3)
        };
        let heading = |t: f32| {
            heading_of(
                (b - a) * (1.0 - t).powi(2) + (c - b) * 2.0 * t * (1.0 - t) + (d - c) * t * t,
            )
        };
        let count = (chord / SPACING).ceil().clamp(1.0, 200.0);
        for [t0, t1] in
            (0..count as u32).map(|index| [index as f32 / count, (index + 1) as f32 / count])
        {
            let Some(direction) = (at(t1) - at(t0)).try_normalize(1e-3) else { continue };
            let length = (at(t1) - at(t0)).norm();
            let curvature = wrap(heading(t1) - heading(t0)) / length;
            let speed = limit.min((cornering / curvature.abs()).sqrt().max(1.5));
            self.pieces.push(Piece {
                start: at(t0),
                direction,
                length,
                distance: self.length,
                heading: heading(t0),
                curvature,
                speed,
                exit_speed: 0.0,
            });
            self.length += length;
        }
    }

    /// Works back from the end, so that each piece knows what is coming. A loop needs two rounds.
    fn look_ahead(&mut self, braking: f32) {
        let (mut speed, mut next_stop) = (f32::INFINITY, f32::INFINITY);
        for _ in 0..1 + usize::from(self.is_closed) {
            for piece in self.pieces.iter_mut().rev() {
                piece.exit_speed = speed;
                speed = piece.speed.min((speed * speed + 2.0 * braking * piece.length).sqrt());
            }
            for mark in self.marks.iter_mut().rev() {
                next_stop = if mark.wait > 0.0 { mark.distance } else { next_stop };
                mark.next_stop = next_stop;
            }
            next_stop += self.length;
        }
    }

    /// The piece that is `ahead` metres on from the start of piece `index`, and how far into it that is.
    pub(crate) fn ahead(&self, mut index: usize, mut ahead: f32) -> (&Piece, f32) {
        while ahead > self.pieces[index].length && (self.is_closed || index + 1 < self.pieces.len())
        {
            ahead -= self.pieces[index].length;
            index = (index + 1) % self.pieces.len();
        }
        (&self.pieces[index], ahead.min(self.pieces[index].length))
    }
}

/// Where the line enters, passes and leaves a waypoint. On a smooth curve, all three are the waypoint.
fn gates(places: &[Place], index: usize, is_closed: bool, arrival_radius: f32) -> [Gate; 3] {
    let (count, here) = (places.len(), places[index]);
    if !is_closed && (index == 0 || index == count - 1) {
        // An end continues the arc that its neighbour is on.
        let neighbour = if index == 0 { 1 } else { count - 2 };
        let chord = (places[index.max(neighbour)] - places[index.min(neighbour)]).normalize();
        let arc = (count > 2)
            .then(|| gates(places, neighbour, false, arrival_radius))
            .filter(|gates| gates[0] == gates[2]);
        return [(
            here,
            arc.map_or(chord, |[(_, along), ..]| chord * 2.0 * chord.dot(&along) - along),
        ); 3];
    }
    let [before, after] =
        [here - places[(index + count - 1) % count], places[(index + 1) % count] - here];
    let (entering, leaving) = (before.normalize(), after.normalize());
    let turn = entering.angle(&leaving);
    if turn < SMOOTH_TURN && before.norm().max(after.norm()) < SMOOTH_SPACING {
        // The tangent of the circle through the three points.
        return [(here, (entering * after.norm() + leaving * before.norm()).normalize()); 3];
    }
    let cut = (arrival_radius * if turn > 2.3 { 0.6 } else { 1.0 })
        .min(before.norm() / 2.0)
        .min(after.norm() / 2.0);
    let inward = (leaving - entering).try_normalize(1e-6).unwrap_or_default();
    let across = (entering + leaving).try_normalize(1e-4).unwrap_or(left_of(entering));
    [
        (here - entering * cut, entering),
        (here + inward * cut * (turn / 4.0).tan() * 0.999, across),
        (here + leaving * cut, leaving),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(places: impl IntoIterator<Item = [f32; 2]>, is_closed: bool) -> Option<Route> {
        let points: Vec<_> = places
            .into_iter()
            .map(|place| Point { place: place.into(), ..Point::default() })
            .collect();
        Route::new(&points, is_closed, 5.0, 4.0, 3.0)
    }

    #[test]
    fn points_on_a_circle_give_that_circle_and_its_speed() {
        let route = through(
            (0..=19)
                .map(|index| (index as f32 * TAU / 19.0).sin_cos())
                .map(|(sin, cos)| [15.0 * sin, 15.0 * cos]),
            false,
        )
        .unwrap();
        assert!(route.is_closed && (route.length - 15.0 * TAU).abs() < 0.02);
        assert!(route.pieces.iter().all(|piece| (piece.start.norm() - 15.0).abs() < 0.001
            && (piece.speed - 60f32.sqrt()).abs() < 0.02));
    }

    #[test]
    fn a_right_angle_is_a_quarter_circle_of_the_arrival_radius() {
        let route = through([[0.0, 0.0], [0.0, 30.0], [30.0, 30.0]], false).unwrap();
        assert!(
            (route.length - (50.0 + 5.0 * PI / 2.0)).abs() < 0.02
                && (route.marks[1].distance - route.length / 2.0).abs() < 0.01
        );
    }

    #[test]
    fn repeats_are_one_place_and_one_place_is_no_route() {
        assert_eq!(through([[0.0, 0.0], [0.0, 0.0], [0.0, 9.0]], false).unwrap().marks.len(), 3);
        assert!(
            through([], true).is_none()
                && through([[1.0, 1.0]; 4], true).is_none()
                && through([[0.0, 0.0], [f32::NAN, 0.0]], false).is_none()
        );
    }
}
