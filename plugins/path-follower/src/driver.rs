//! Follows a route. It steers by the curve ahead and corrects what is left, and finds no way of its
//! own round an obstacle beyond trying to one side.

use crate::{
    Controls, Route,
    route::{heading_of, left_of, wrap},
};
use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

type Place = Vector2<f32>;

/// Metres short of a stop at which it has arrived.
const ARRIVED: f32 = 0.1;
/// It is stuck if it has not gone this many metres in this many seconds.
const PROGRESS: f32 = 0.3;
const PATIENCE: f32 = 2.0;
/// Seconds and metres a second of backing away.
const BACKING_TIME: f32 = 3.0;
const BACKING_SPEED: f32 = 2.0;
const TRIES: u32 = 3;
/// Seconds after which it says that it is stuck, unless it has got this many metres further.
const STUCK_TIME: f32 = 9.0;
const FREED: f32 = 0.5;
/// Metres a second while it is turning round.
const MANOEUVRING: f32 = 2.0;
/// Metres a second with only its trailing wheels steering. Faster, it would weave.
const TRAILING_SPEED: f32 = 3.0;
/// Metres from the end of its route at which it has missed it, and comes round again.
const MISSED: f32 = 0.4;

/// The settings of a [`Driver`], in metres and seconds.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The speed that it keeps where it can.
    pub speed: f32,
    /// It has reached the first waypoint within this.
    pub arrival_radius: f32,
    /// Sideways acceleration in bends.
    pub cornering: f32,
    /// Deceleration before bends and stops.
    pub braking: f32,
    /// Of the vehicle's tightest turn, in radians a metre.
    pub tightest: f32,
    /// Radians by which the centre's course leads the heading, for each unit of curvature. It is 0
    /// when all four wheels steer.
    pub drift: f32,
}

impl Default for Tuning {
    /// Those of a new Path follower script, on a vehicle that turns in a circle of 2 m radius.
    fn default() -> Self {
        Self {
            speed: 25.0 / 3.6,
            arrival_radius: 5.0,
            cornering: 4.5,
            braking: 3.0,
            tightest: 0.5,
            drift: 0.0,
        }
    }
}

/// What the driver sees.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// The vehicle's centre on the ground plan.
    pub place: Place,
    /// The unit direction of its leading end.
    pub facing: Place,
    /// Along that.
    pub speed: f32,
    /// Metres that it may go before it must stand, as for someone in the way.
    pub room: f32,
}

/// How far along a route a vehicle is, and what it is doing about it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Driver {
    piece: usize,
    /// Metres into that piece.
    into: f32,
    /// The next waypoint. Until it has joined the route, that is the first.
    next: usize,
    has_joined: bool,
    is_drawing_away: bool,
    waiting_for: f32,
    /// Where it last made progress, and the seconds since.
    progress: (Place, f32),
    /// Its speed then. Gaining on that is progress too.
    progress_speed: f32,
    is_homing: bool,
    backing_for: f32,
    tries: u32,
    /// Metres for which it keeps to one side of the line, after being stuck.
    detour: f32,
    /// How far it had come when it was first held up, and the seconds since.
    stall: Option<(f32, f32)>,
    /// To let a vehicle by: the metres to the right that it keeps, and for how many metres more.
    passing: (f32, f32),
}

impl Driver {
    /// A driver that takes up `route` where it is nearest to `place`, between two of its waypoints.
    pub fn joining(route: &Route, place: Place, between: Option<[usize; 2]>) -> Self {
        let distance_of =
            |mark: usize| route.marks.get(mark).map_or(route.length, |mark| mark.distance);
        let [from, to] = between.map_or([0.0, route.length], |marks| marks.map(distance_of));
        let pieces = route
            .pieces
            .iter()
            .enumerate()
            .filter(|(_, piece)| piece.distance + piece.length >= from && piece.distance <= to);
        let piece = pieces
            .min_by(|a, b| (a.1.start - place).norm().total_cmp(&(b.1.start - place).norm()))
            .map_or(0, |(index, _)| index);
        let next = between.map_or_else(
            || route.marks.partition_point(|mark| mark.distance < route.pieces[piece].distance),
            |[_, next]| next,
        );
        Self { piece, next, has_joined: true, ..Self::default() }
    }

    /// The waypoint that it is heading for, once it is on the route.
    pub fn next_waypoint(&self) -> Option<usize> {
        self.has_joined.then_some(self.next)
    }

    /// Whether a driver from a save can be on this route.
    #[cfg(feature = "fyrox")]
    pub(crate) fn fits(&self, route: &Route) -> bool {
        self.piece < route.pieces.len() && self.next <= route.marks.len() + 1
    }

    /// Whether it has tried backing away enough times, and given up.
    pub fn has_given_up(&self) -> bool {
        self.tries > TRIES
    }

    /// Whether it has got no further for some seconds. It may still be trying.
    pub fn is_stuck(&self) -> bool {
        self.has_given_up() || self.stall.is_some_and(|(_, seconds)| seconds > STUCK_TIME)
    }

    /// Backs for `seconds`, and then keeps `aside` metres to the right for `metres`, to let a vehicle by.
    pub fn make_way(&mut self, seconds: f32, aside: f32, metres: f32) {
        (self.backing_for, self.passing) = (seconds, (aside, metres));
    }

    /// Whether it is still doing that.
    pub fn is_making_way(&self) -> bool {
        self.passing.1 > 0.0
    }

    /// Whether it is standing at a waypoint.
    pub fn is_waiting(&self) -> bool {
        self.waiting_for > 0.0
    }

    /// The place and the direction of the route, some metres on.
    pub fn ahead(&self, route: &Route, metres: f32) -> (Place, Place) {
        let (piece, into) = route.ahead(self.piece, self.into + metres);
        (piece.start + piece.direction * into, piece.direction)
    }

    /// Starts afresh after the vehicle has been put back on the route.
    pub fn recover(&mut self) {
        *self = Self { piece: self.piece, next: self.next, has_joined: true, ..Self::default() };
    }

    /// Works out one step, and returns the waypoint that was reached in it, if any. With `goes_on`
    /// false, it stops on coming back to the start of a closed route, which counts as one more.
    pub fn step(
        &mut self,
        route: &Route,
        tuning: &Tuning,
        now: &Situation,
        goes_on: bool,
        seconds: f32,
    ) -> (Controls, Option<usize>) {
        self.waiting_for -= seconds;
        self.has_joined |= (route.first - now.place).norm() <= tuning.arrival_radius;
        let (mut controls, reached) = if self.has_joined {
            self.follow(route, tuning, now, goes_on)
        } else {
            (self.approach(route.first, tuning, now), None)
        };
        controls.speed =
            controls.speed.min(tuning.speed).min((2.0 * tuning.braking * now.room.max(0.0)).sqrt());
        if tuning.drift < 0.0 || self.is_making_way() {
            controls.speed = controls.speed.min(TRAILING_SPEED);
        }
        // It slows for a turn that it has to make, and turns no harder than its tyres will bear.
        controls.speed = controls
            .speed
            .min((1.3 * tuning.cornering / controls.curvature.abs()).sqrt().max(MANOEUVRING));
        let bearable = tuning.tightest.min(1.8 * tuning.cornering / (now.speed * now.speed));
        controls.curvature = controls.curvature.clamp(-bearable, bearable);
        let come = match route.pieces.get(self.piece).filter(|_| self.has_joined) {
            Some(piece) => piece.distance + self.into,
            None => -(route.first - now.place).norm(),
        };
        self.stall.take_if(|(at, _)| come > *at + FREED || reached.is_some());
        (self.get_unstuck(controls, tuning, (now, come), seconds), reached)
    }

    fn follow(
        &mut self,
        route: &Route,
        tuning: &Tuning,
        now: &Situation,
        goes_on: bool,
    ) -> (Controls, Option<usize>) {
        let laps_ahead = self.move_on(route, now.place, goes_on);
        let piece = &route.pieces[self.piece];
        let distance = piece.distance + self.into;
        let end = if route.is_closed && goes_on { f32::INFINITY } else { route.length };
        let first = route.marks[0];
        let (mark, wait, stop) = route
            .marks
            .get(self.next)
            .map_or((route.length, first.wait, first.next_stop + route.length), |mark| {
                (mark.distance, mark.wait, mark.next_stop)
            });

        let miss = now.place - piece.start - piece.direction * self.into;
        if mark >= end && distance >= end - 0.6 {
            let (goal, _) = self.ahead(route, end - distance);
            let to_go = (goal - now.place).norm();
            let is_done = self.is_homing && to_go < MISSED / 2.0;
            self.is_homing = (self.is_homing || miss.norm() > MISSED) && !is_done;
            if self.is_homing {
                let controls =
                    self.approach(goal, &Tuning { arrival_radius: MISSED / 2.0, ..*tuning }, now);
                let speed = controls.speed.min((tuning.braking * to_go).sqrt()).min(2.0 * to_go);
                return (Controls { speed, ..controls }, None);
            }
        }
        let is_stop = wait > 0.0 || mark >= end;
        let is_due =
            self.next < route.marks.len() + usize::from(route.is_closed) && !self.is_waiting();
        let is_reached = laps_ahead
            || (distance >= mark - if is_stop { ARRIVED } else { 0.0 }
                && (!is_stop || now.speed.abs() < 0.3));
        let reached = (is_due && is_reached).then_some(self.next);
        if reached.is_some() {
            (self.next, self.waiting_for) = (self.next + 1, wait);
        }
        if self.next > route.marks.len() && goes_on {
            (self.next, self.piece, self.into) = (1, 0, 0.0);
        }

        let speed = piece.speed.min(
            (piece.exit_speed.powi(2) + 2.0 * tuning.braking * (piece.length - self.into)).sqrt(),
        );
        // The gentler last metre lets it arrive on the spot instead of sliding over it.
        let to_stop = (stop.min(end) - distance).max(0.0);
        let speed = if self.is_waiting() {
            0.0
        } else {
            speed.min((2.0 * tuning.braking * to_stop).sqrt()).min(3.0 * to_stop)
        };

        // Errors die away without overshoot, over about this many metres.
        let reach = (0.35 * now.speed.abs()).max(1.5).max(0.5 / tuning.tightest);
        let bend = route
            .ahead(self.piece, self.into + 0.06 * now.speed.max(0.0))
            .0
            .curvature
            .clamp(-tuning.tightest, tuning.tightest);
        let side = if self.detour > 0.0 {
            2.5 * self.tries.div_ceil(2) as f32 * if self.tries % 2 == 1 { 1.0 } else { -1.0 }
        } else if self.is_making_way() {
            -self.passing.0
        } else {
            0.0
        };
        let off_line = miss.dot(&left_of(piece.direction)) - side;
        // Off the line with a stop ahead, it cuts in more sharply and slowly, to be on it in time.
        let is_late = off_line.abs() > 0.2 + to_stop / 5.0;
        let speed = if is_late { speed.min(MANOEUVRING.max(off_line.abs() / 2.0)) } else { speed };
        let closing =
            (2.0 * reach).min(to_stop / 5.0).max(0.7 / tuning.tightest).max(0.4 * now.speed.abs());
        let wanted = piece.heading + piece.curvature * self.into - (off_line / closing).atan();
        let error = wrap(wanted - heading_of(now.facing) - (tuning.drift * bend).clamp(-0.8, 0.8));
        let speed = if error.abs() > 1.0 { speed.min(MANOEUVRING) } else { speed };
        (
            Controls::driving(bend * error.cos().max(0.0) + 2.0 * error / reach, speed),
            reached.map(|index| index % route.marks.len()),
        )
    }

    /// Moves along the route while that comes nearer to `place`. It never goes back, and never
    /// jumps to another part that happens to be close. Returns whether it has come to the end of a lap.
    fn move_on(&mut self, route: &Route, place: Place, goes_on: bool) -> bool {
        let nearest = |index: usize| {
            let piece = &route.pieces[index];
            let into = (place - piece.start).dot(&piece.direction).clamp(0.0, piece.length);
            (into, (piece.start + piece.direction * into - place).norm_squared())
        };
        let mut here = nearest(self.piece);
        while let Some(next) = (self.piece + 1 < route.pieces.len())
            .then(|| nearest(self.piece + 1))
            .filter(|next| next.1 <= here.1)
        {
            (self.piece, here) = (self.piece + 1, next);
        }
        self.into = here.0;
        let is_at_end =
            self.piece + 1 == route.pieces.len() && self.into >= route.pieces[self.piece].length;
        is_at_end && route.is_closed && goes_on && route.marks[0].wait == 0.0
    }

    fn get_unstuck(
        &mut self,
        controls: Controls,
        tuning: &Tuning,
        (now, come): (&Situation, f32),
        seconds: f32,
    ) -> Controls {
        // Time that it is told to stand for does not count.
        if let Some((_, stalled_for)) = self.stall.as_mut().filter(|_| controls.speed > 0.0) {
            *stalled_for += seconds;
        }
        if self.has_given_up() {
            return Controls::PARKED;
        }
        let gone = (now.place - self.progress.0).norm();
        if self.backing_for > 0.0 {
            self.backing_for -= seconds;
            self.progress = (now.place, 0.0);
            return Controls::driving(0.0, -BACKING_SPEED.min(tuning.speed));
        }
        self.passing.1 -= now.speed.max(0.0) * seconds;
        let is_gaining = now.speed > self.progress_speed.max(0.0) + 0.05;
        if gone > PROGRESS || is_gaining || controls.speed < 2.0 * PROGRESS / PATIENCE {
            (self.progress, self.progress_speed) = ((now.place, 0.0), now.speed);
            self.detour -= gone;
            self.tries = if self.detour > -5.0 { self.tries } else { 0 };
        }
        self.progress.1 += seconds;
        if self.progress.1 > PATIENCE {
            self.stall.get_or_insert((come, PATIENCE));
            (self.backing_for, self.tries, self.detour) =
                (BACKING_TIME, self.tries + 1, 2.2 * BACKING_TIME * BACKING_SPEED);
        }
        controls
    }

    /// Drives to a place on the arc that meets it.
    fn approach(&mut self, goal: Place, tuning: &Tuning, now: &Situation) -> Controls {
        let line = goal - now.place;
        let bearing = wrap(heading_of(line) - heading_of(now.facing));
        let arc = 2.0 * line.dot(&left_of(now.facing)) / line.norm_squared();
        let radius = 1.0 / tuning.tightest;
        // Turning would only circle a goal that is inside the turning circle, so it first draws well away.
        let hub = left_of(now.facing) * radius.copysign(arc) - now.facing * tuning.drift;
        let clearance =
            if self.is_drawing_away { 1.4 * radius } else { radius - 0.9 * tuning.arrival_radius };
        self.is_drawing_away = (line - hub).norm() < clearance;
        let turn =
            (bearing / (0.35 * now.speed.abs()).max(1.5)).clamp(-tuning.tightest, tuning.tightest);
        let curvature = if self.is_drawing_away {
            0.0
        } else if turn.abs() > arc.abs() {
            turn
        } else {
            arc
        };
        let to_go = (line.norm() - tuning.arrival_radius).max(0.0);
        Controls::driving(
            curvature,
            (MANOEUVRING.powi(2) * 4.0 + 2.0 * tuning.braking * to_go).sqrt(),
        )
    }
}
