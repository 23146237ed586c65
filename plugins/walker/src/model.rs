//! The rules of walking: a character controller. Up is always +Y: this is not for walking on walls or planets.
//!
//! On the ground the capsule hovers a hair above it, with no gravity, and its velocity follows the
//! ground that casts have found (snap to ground). So it cannot creep, hop or catch on a seam. In the air it is an
//! ordinary falling body.

use crate::{
    Terrain,
    ground::{Feeler, Ground, level},
};
use fulcrum_protocol::{Footing, Intent};
use nalgebra::{Point3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

/// Metres from the eyes to the top of the head.
const CROWN: f32 = 0.1;
/// Metres above the ground at which a falling walker has landed.
const LANDED: f32 = 0.015;
/// Seconds at one height in the air after which the walker is wedged, as between steep slopes.
const WEDGED: f32 = 0.1;
/// Radians a second above which a light body underfoot is rolling.
const ROLLING: f32 = 0.5;

/// The settings of a [`Gait`], in metres and seconds.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Level speed over the ground.
    pub speed: f32,
    /// Level speed while sprinting.
    pub sprint_speed: f32,
    /// Level speed while crouching.
    pub crouch_speed: f32,
    /// The most that the level velocity changes by in a second.
    pub acceleration: f32,
    /// The same, in the air.
    pub air_acceleration: f32,
    /// Of the feet, at the top of a jump.
    pub jump_height: f32,
    /// Coyote time: how long after walking off a ledge a jump still works.
    #[doc(alias = "coyote time")]
    pub jump_grace: f32,
    /// Jump buffering: how long before landing a jump can be pressed.
    pub jump_buffer: f32,
    /// Autostep: the highest step that is taken without a jump.
    #[doc(alias = "autostep", alias = "step offset")]
    pub step_height: f32,
    /// Of the capsule.
    pub radius: f32,
    /// Of the capsule, standing.
    pub height: f32,
    /// Of the capsule, crouching.
    pub crouch_height: f32,
    /// The size of gravity, which pulls along -Y.
    pub gravity: f32,
}

impl Default for Tuning {
    /// Those of a new Walker script, on Earth.
    fn default() -> Self {
        Self {
            speed: 2.2,
            sprint_speed: 4.0,
            crouch_speed: 1.1,
            acceleration: 75.0,
            air_acceleration: 0.0,
            jump_height: 0.5,
            jump_grace: 0.12,
            jump_buffer: 0.12,
            step_height: 0.3,
            radius: 0.25,
            height: 1.8,
            crouch_height: 1.1,
            gravity: 9.81,
        }
    }
}

impl Tuning {
    /// Says what makes no sense, and the remedy.
    pub fn check(&self) -> Result<(), String> {
        let amounts = [
            ("speed", self.speed),
            ("sprint speed", self.sprint_speed),
            ("crouch speed", self.crouch_speed),
            ("acceleration", self.acceleration),
            ("air acceleration", self.air_acceleration),
            ("jump height", self.jump_height),
            ("jump grace", self.jump_grace),
            ("jump buffer", self.jump_buffer),
            ("step height", self.step_height),
        ];
        if let Some((name, value)) =
            amounts.iter().find(|(_, value)| !(0.0..=10_000.0).contains(value))
        {
            Err(format!("{name} is {value}. Set it between 0 and 10000."))
        } else if self.radius > 0.05
            && 2.0 * self.radius <= self.crouch_height
            && self.crouch_height <= self.height
            && self.height < 100.0
        {
            Ok(())
        } else {
            Err("its sizes do not fit. Make radius above 0.05, crouch height at least twice that, and height at least crouch height.".into())
        }
    }
}

/// What to do to the body in one step.
#[derive(Clone, Copy, Debug)]
pub struct Command<Body> {
    /// Moves it at once, before physics does.
    pub shift: Vector3<f32>,
    /// Its velocity for this step.
    pub velocity: Vector3<f32>,
    /// Its spin about +Y in rad/s, with the ground that it rides.
    pub spin: f32,
    /// Of its capsule.
    pub height: f32,
    /// What it stands on. While there is something, gravity must be off.
    pub ground: Option<Body>,
    /// For the player.
    pub footing: Footing,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Standing<Body> {
    body: Body,
    /// Metres from the feet up to the point that bears them.
    support: f32,
    normal: Vector3<f32>,
    /// The part of the body's velocity that the ground gave it.
    carried: Vector3<f32>,
    /// A point of the ground in the ground's own frame, and where it was expected to be by now.
    anchor: Option<(Point3<f32>, Point3<f32>)>,
    /// Metres to drop at the start of the next step. Sooner, the capsule would clip the edge.
    drop: f32,
}

/// The state of a walker.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gait<Body> {
    standing: Option<Standing<Body>>,
    height: Option<f32>,
    jump_wanted_for: f32,
    can_jump_for: f32,
    /// The velocity of the ground that it last stood on.
    ground_velocity: Vector3<f32>,
    /// The run-up that a wall denied to a jump. It is given back at the top of the wall.
    lunge: Option<Vector3<f32>>,
    still_in_air_for: f32,
}

impl<Body> Default for Gait<Body> {
    fn default() -> Self {
        Self {
            standing: None,
            height: None,
            jump_wanted_for: -1.0,
            can_jump_for: -1.0,
            ground_velocity: Vector3::zeros(),
            lunge: None,
            still_in_air_for: 0.0,
        }
    }
}

impl<Body: Copy + PartialEq> Gait<Body> {
    /// Forgets the ground, after something else has moved the body.
    pub fn let_go(&mut self) {
        *self = Self { height: self.height, ..Self::default() };
    }

    /// Works out one step, from where the feet are and how the body is moving.
    pub fn step<T: Terrain<Body = Body>>(
        &mut self,
        tuning: &Tuning,
        terrain: &T,
        intent: &Intent,
        feet: Point3<f32>,
        velocity: Vector3<f32>,
        seconds: f32,
    ) -> Command<Body> {
        let mut feeler = Feeler {
            terrain,
            radius: tuning.radius,
            height: self.height.unwrap_or(tuning.height),
            step_height: tuning.step_height,
        };
        feeler.height = new_height(tuning, &feeler, intent, feet, seconds);
        self.height = Some(feeler.height);
        self.jump_wanted_for =
            if intent.jump { tuning.jump_buffer } else { self.jump_wanted_for - seconds };
        self.can_jump_for -= seconds;
        let speed = match intent.eye_height {
            None if feeler.height < tuning.height - 0.05 => tuning.crouch_speed,
            _ if intent.sprint => tuning.sprint_speed,
            _ => tuning.speed,
        };
        let wish = level(intent.walk).cap_magnitude(1.0) * speed;
        let footing = Footing { height: feeler.height, ..Footing::default() };
        let mut command = Command {
            shift: Vector3::zeros(),
            velocity,
            spin: 0.0,
            height: feeler.height,
            ground: None,
            footing,
        };

        // Anything that throws the body upwards, such as a game's own jump pad, takes it off the ground.
        let standing =
            self.standing.take().filter(|standing| velocity.y - standing.carried.y < 1.5);
        match standing.or_else(|| land(&feeler, feet, velocity)) {
            Some(standing) => self.walk(
                tuning,
                &feeler,
                standing,
                (wish, intent.stride),
                feet,
                seconds,
                &mut command,
            ),
            None => self.fall(tuning, &feeler, wish, feet, seconds, &mut command),
        }
        if self.jump_wanted_for >= 0.0 && self.can_jump_for >= 0.0 && tuning.jump_height > 0.0 {
            command.velocity.y =
                self.ground_velocity.y + (2.0 * tuning.gravity * tuning.jump_height).sqrt();
            (self.standing, self.jump_wanted_for, self.can_jump_for, command.ground) =
                (None, -1.0, -1.0, None);
        }
        command.footing.grounded = command.ground.is_some();
        command
    }

    #[expect(clippy::too_many_arguments)]
    fn walk<T: Terrain<Body = Body>>(
        &mut self,
        tuning: &Tuning,
        feeler: &Feeler<T>,
        standing: Standing<Body>,
        (wish, stride): (Vector3<f32>, Vector3<f32>),
        start: Point3<f32>,
        seconds: f32,
        command: &mut Command<Body>,
    ) {
        let terrain = feeler.terrain;
        // The ground's velocity is known only for the last step. Make up what that missed.
        let missed = standing
            .anchor
            .zip(terrain.pose(standing.body))
            .map(|((local, expected), pose)| pose * local - expected);
        let mut feet = start + missed.filter(|missed| missed.norm() < 1.0).unwrap_or_default()
            - Vector3::y() * standing.drop;
        // Far from the origin, each step is rounded the same way, which would add up to a slip.
        let spot = standing
            .anchor
            .zip(terrain.pose(standing.body))
            .map(|((local, _), pose)| (local, level(pose * local - feet)));
        let spot = spot.filter(|(_, error)| {
            level(standing.carried) != Vector3::zeros() && error.norm() < 1e-6 * feet.coords.norm()
        });
        feet += spot.map(|(_, error)| error).unwrap_or_default();
        let mut support = feet.y + standing.support;
        command.footing.lift = -standing.drop;
        if stride.norm() > 1e-3 {
            let advance = feeler.advance(feet, support, level(stride));
            let lift = advance.ground.map_or(0.0, |ground| ground.feet - feet.y);
            feet += advance.moved + Vector3::y() * lift;
            support = advance.ground.map_or(support, |ground| ground.support);
            (command.footing.stride, command.footing.lift) =
                (advance.moved, command.footing.lift + lift);
        }

        let over_ground = level(command.velocity - standing.carried);
        let over_ground =
            over_ground + (wish - over_ground).cap_magnitude(tuning.acceleration * seconds);
        let advance = feeler.advance(feet, support, over_ground * seconds);
        self.lunge = advance.met_wall.then_some(wish);
        self.can_jump_for = tuning.jump_grace;
        command.velocity = advance.moved / seconds;
        if let Some(ground) = advance.ground {
            // A slope is climbed by velocity. The rest, such as a stair, is taken at once.
            let [from, to] = [standing.normal, ground.normal]
                .map(|normal| -advance.moved.dot(&normal) / normal.y);
            let climb = (ground.feet - feet.y).max(from.min(to)).min(from.max(to));
            let rest =
                Some(ground.feet - feet.y - climb).filter(|rest| rest.abs() > 2e-4).unwrap_or(0.0);
            let is_moving = advance.moved.norm() > 1e-5;
            let (lift, drop) = if rest < 0.0 && is_moving { (0.0, -rest) } else { (rest, 0.0) };
            feet.y += lift;
            command.footing.lift += lift;
            let is_in_place = !is_moving
                && stride.norm() <= 1e-3
                && lift == 0.0
                && standing.drop == 0.0
                && ground.body == standing.body;
            let kept = spot.filter(|_| is_in_place).map(|(local, _)| local);
            let anchor;
            (self.ground_velocity, command.spin, anchor) =
                ride(terrain, &ground, feet + advance.moved, kept, seconds);
            let carried = self.ground_velocity + Vector3::y() * climb / seconds;
            self.standing = Some(Standing {
                body: ground.body,
                support: ground.support - ground.feet,
                normal: ground.normal,
                carried,
                anchor,
                drop,
            });
            command.velocity += carried;
            command.ground = Some(ground.body);
        } else {
            command.velocity += self.ground_velocity;
        }
        command.shift = feet - start;
    }

    fn fall<T: Terrain<Body = Body>>(
        &mut self,
        tuning: &Tuning,
        feeler: &Feeler<T>,
        wish: Vector3<f32>,
        feet: Point3<f32>,
        seconds: f32,
        command: &mut Command<Body>,
    ) {
        let velocity = &mut command.velocity;
        let is_held_up = velocity.y.abs() < 0.3 * tuning.gravity * WEDGED;
        self.still_in_air_for = if is_held_up { self.still_in_air_for + seconds } else { 0.0 };
        if self.still_in_air_for > WEDGED {
            (self.can_jump_for, self.lunge) = (0.0, Some(wish));
            *velocity += (wish - level(*velocity)).cap_magnitude(tuning.acceleration * seconds);
            // Sunk in a crack, it scrambles out over the edge.
            if let Some(rise) = feeler.edge_ahead(feet, wish) {
                velocity.y = (2.0 * tuning.gravity * rise).sqrt();
            }
        } else if wish != Vector3::zeros() {
            *velocity += (wish - level(*velocity - self.ground_velocity))
                .cap_magnitude(tuning.air_acceleration * seconds);
        }
        let is_clear = |lunge: &mut Vector3<f32>| {
            feeler.terrain.sweep(feet, feeler.height, *lunge * 0.04, false).is_none()
        };
        if let Some(lunge) = self.lunge.take_if(is_clear) {
            *velocity = level(self.ground_velocity) + lunge + Vector3::y() * velocity.y;
        }
        let denied = feeler.denied(feet, *velocity, seconds);
        *velocity -= denied;
        if velocity.y > 0.0 && denied.dot(&wish) > 0.0 {
            self.lunge = Some(wish);
        }
        // It lands on the ground, not in it.
        let fall = (tuning.gravity * seconds - velocity.y) * seconds;
        if fall > LANDED
            && let Some(ground) = feeler.landing(feet + level(*velocity) * seconds, fall)
        {
            let ground_speed = feeler.terrain.velocity_at(ground.body, feet).0.y;
            velocity.y = velocity.y.max(
                ((ground.feet - feet.y) / seconds).min(0.0)
                    + ground_speed
                    + tuning.gravity * seconds / 2.0,
            );
        }
    }
}

fn new_height<T: Terrain>(
    tuning: &Tuning,
    feeler: &Feeler<T>,
    intent: &Intent,
    feet: Point3<f32>,
    seconds: f32,
) -> f32 {
    /// Metres a second at which it crouches and stands, when no head is tracked.
    const STOOP_SPEED: f32 = 4.0;
    let now = feeler.height;
    let wanted = match intent.eye_height {
        // Each change rebuilds the collider, so the sway of a head is left out.
        Some(eyes) if (eyes + CROWN - now).abs() < 0.02 => now,
        Some(eyes) => (eyes + CROWN).clamp(2.0 * tuning.radius, 1.5 * tuning.height),
        None if intent.crouch => tuning.crouch_height.max(now - STOOP_SPEED * seconds),
        None => tuning.height.min(now + STOOP_SPEED * seconds),
    };
    if wanted > now { now + feeler.headroom(feet, now, wanted - now) } else { wanted }
}

fn land<T: Terrain>(
    feeler: &Feeler<T>,
    feet: Point3<f32>,
    velocity: Vector3<f32>,
) -> Option<Standing<T::Body>> {
    let ground = feeler.landing(feet, LANDED)?;
    let carried = if is_rolling(feeler.terrain, ground.body) {
        Vector3::zeros()
    } else {
        feeler.terrain.velocity_at(ground.body, feet).0
    };
    let standing = Standing {
        body: ground.body,
        support: ground.support - ground.feet,
        normal: ground.normal,
        carried,
        anchor: None,
        drop: feet.y - ground.feet,
    };
    ((velocity - carried).dot(&ground.normal) < 0.5).then_some(standing)
}

/// A rolling bolt underfoot must not carry the player off.
fn is_rolling<T: Terrain>(terrain: &T, body: T::Body) -> bool {
    terrain.is_light(body) && terrain.velocity_at(body, Point3::origin()).1.norm() > ROLLING
}

type Ride = (Vector3<f32>, f32, Option<(Point3<f32>, Point3<f32>)>);

/// The velocity and spin that keep feet at `point` on the ground for a step, and their anchor.
fn ride<T: Terrain>(
    terrain: &T,
    ground: &Ground<T::Body>,
    point: Point3<f32>,
    kept: Option<Point3<f32>>,
    seconds: f32,
) -> Ride {
    let Some(pose) = terrain.pose(ground.body).filter(|_| !is_rolling(terrain, ground.body)) else {
        return (Vector3::zeros(), 0.0, None);
    };
    let (tangent, spin) = terrain.velocity_at(ground.body, point);
    // On turning ground the feet go along the chord of their arc.
    let velocity = UnitQuaternion::from_scaled_axis(spin * seconds / 2.0) * tangent;
    let local = kept.unwrap_or_else(|| pose.inverse_transform_point(&point));
    (velocity, spin.y, Some((local, pose * local + velocity * seconds)))
}
