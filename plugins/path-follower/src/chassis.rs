//! A raycast vehicle: four wheels on suspension, under a rigid body.
//! Tyres grip without slip up to their friction limit, and
//! slide beyond it. There is no gearbox, and no tyre model for racing.

use nalgebra::{Isometry3, Point3, Vector2, Vector3};
use std::f32::consts::TAU;

/// Radians a second at which the wheels are steered.
const STEERING_RATE: f32 = 4.0;
/// Rounds of the tyre solver. It starts from the last step's answer, so few are needed.
const ROUNDS: u32 = 2;

/// The settings of a [`Chassis`], in metres, kilograms, seconds and radians.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Of the whole vehicle.
    pub mass: f32,
    /// The suspension's natural frequency, in hertz. A car has 1 to 2.
    #[doc(alias = "suspension", alias = "stiffness")]
    pub frequency: f32,
    /// The suspension's damping ratio.
    pub damping: f32,
    /// Suspension travel: how far a wheel moves each way from where it was modelled.
    pub travel: f32,
    /// The tyres' coefficient of friction.
    pub grip: f32,
    /// The most on each driven wheel, in newton metres.
    pub torque: f32,
    /// Whether the rear wheels, and the front ones, are driven.
    pub driven: [bool; 2],
    /// The most that a wheel steers by.
    pub steering: f32,
    /// Whether the rear wheels mirror the front.
    pub rear_steers: bool,
    /// The most that it speeds up by in a second.
    pub acceleration: f32,
}

impl Default for Tuning {
    /// Those of a new Path follower script.
    fn default() -> Self {
        Self {
            mass: 1000.0,
            frequency: 1.6,
            damping: 0.7,
            travel: 0.2,
            grip: 1.0,
            torque: 1000.0,
            driven: [true; 2],
            steering: 55f32.to_radians(),
            rear_steers: true,
            acceleration: 3.0,
        }
    }
}

/// What a driver asks of a chassis.
#[derive(Clone, Copy, Debug)]
pub struct Controls {
    /// Of the centre's path, in radians a metre, positive to the left.
    pub curvature: f32,
    /// The speed to reach and hold. It is negative in reverse.
    pub speed: f32,
    /// The share of the tyres' grip that may be used to slow down.
    pub brake: f32,
}

impl Controls {
    /// Standing, with the brakes full on.
    pub const PARKED: Self = Self::driving(0.0, 0.0);

    /// Holding a speed, with as much braking as that takes.
    pub const fn driving(curvature: f32, speed: f32) -> Self {
        Self { curvature, speed, brake: 1.0 }
    }
}

/// The body, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// Of its origin.
    pub pose: Isometry3<f32>,
    /// Of its centre of mass.
    pub velocity: Vector3<f32>,
    /// Radians a second.
    pub spin: Vector3<f32>,
    /// The acceleration of free fall.
    pub gravity: Vector3<f32>,
}

/// The ground under a wheel, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// Where the wheel's ray met it.
    pub point: Point3<f32>,
    /// Out of it.
    pub normal: Vector3<f32>,
    /// Of that point.
    pub velocity: Vector3<f32>,
}

/// One wheel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wheel {
    /// In the body's frame, as it was modelled.
    pub centre: Point3<f32>,
    /// Of its tyre.
    pub radius: f32,
    /// Metres that it has risen towards the body.
    pub lift: f32,
    /// Radians to the left.
    pub steer: f32,
    /// Radians that it has rolled forwards.
    pub roll: f32,
    /// Of the ground on it, in newtons and in world space.
    pub force: Vector3<f32>,
    /// Newtons across it and along it.
    traction: [f32; 2],
    speed: f32,
}

/// One way in which a tyre can push, in the body's frame.
#[derive(Clone, Copy, Default)]
struct Row {
    direction: Vector3<f32>,
    moment: Vector3<f32>,
    /// The body's spin for a unit of impulse.
    turning: Vector3<f32>,
    mass: f32,
    /// The speed that the contact should have.
    wanted: f32,
}

/// Four wheels, and the body's mass between them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chassis {
    /// Its wheels.
    pub wheels: [Wheel; 4],
    centre: Point3<f32>,
    /// Full sizes of the box that its mass fills.
    size: Vector3<f32>,
    wheelbase: f32,
    curvature: f32,
}

impl Chassis {
    /// A chassis on wheels with these centres and radii, in the body's frame. None unless two are
    /// ahead of the other two along +Z.
    pub fn new(wheels: [(Point3<f32>, f32); 4]) -> Option<Self> {
        let centre = Point3::from(
            wheels.iter().map(|(centre, _)| centre.coords).sum::<Vector3<f32>>() / 4.0,
        );
        let spread = wheels.iter().map(|(at, _)| (at - centre).abs()).sum::<Vector3<f32>>() / 2.0;
        let is_sound =
            wheels.iter().filter(|(at, radius)| at.z > centre.z && *radius > 0.0).count() == 2
                && spread.x.min(spread.z) > 0.01;
        let size = Vector3::new(spread.x * 1.2, spread.x * 0.7, spread.z * 1.4);
        is_sound.then(|| Self {
            wheels: wheels.map(|(centre, radius)| Wheel { centre, radius, ..Wheel::default() }),
            centre,
            size,
            wheelbase: spread.z,
            curvature: 0.0,
        })
    }

    /// All that a step changes, for a save. The rest is measured from the model.
    #[cfg(feature = "fyrox")]
    pub(crate) fn moving_numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let wheels = self.wheels.iter_mut().flat_map(|wheel| {
            let Wheel { lift, steer, roll, traction: [across, along], speed, .. } = wheel;
            [lift, steer, roll, across, along, speed]
        });
        wheels.chain([&mut self.curvature])
    }

    /// Its centre of mass, in the body's frame: between the wheels, so that each bears a quarter.
    pub fn centre(&self) -> Point3<f32> {
        self.centre
    }

    /// The full sizes of the box that its mass fills.
    pub fn size(&self) -> Vector3<f32> {
        self.size
    }

    /// Its moments of inertia about the body's axes.
    pub fn inertia(&self, mass: f32) -> Vector3<f32> {
        let squares = self.size.component_mul(&self.size);
        squares.map(|square| squares.sum() - square) * mass / 12.0
    }

    /// Metres from the centre back to the line that it turns about.
    pub fn drift(&self, tuning: &Tuning) -> f32 {
        if tuning.rear_steers { 0.0 } else { self.wheelbase / 2.0 }
    }

    /// The curvature of its tightest turn.
    pub fn tightest(&self, tuning: &Tuning) -> f32 {
        let drift = self.drift(tuning);
        1.0 / ((self.wheelbase / 2.0 + drift) / tuning.steering.tan()).hypot(drift)
    }

    /// Where each wheel's ray starts, and where it goes, in world space.
    pub fn ray(
        &self,
        index: usize,
        tuning: &Tuning,
        pose: &Isometry3<f32>,
    ) -> (Point3<f32>, Vector3<f32>) {
        let wheel = &self.wheels[index];
        (
            pose * (wheel.centre + Vector3::y() * tuning.travel),
            pose * Vector3::y() * -(2.0 * tuning.travel + wheel.radius),
        )
    }

    /// The force and the torque on the body for one step, in world space.
    pub fn step(
        &mut self,
        tuning: &Tuning,
        controls: &Controls,
        body: &Motion,
        grounds: &[Option<Ground>; 4],
        seconds: f32,
    ) -> [Vector3<f32>; 2] {
        let (to_world, inertia) =
            (body.pose.rotation.to_rotation_matrix(), self.inertia(tuning.mass));
        let to_body = to_world.inverse();
        let (velocity, spin) = (to_body * body.velocity, to_body * body.spin);
        self.steer(tuning, controls.curvature, seconds);

        let quarter = tuning.mass / 4.0;
        let natural = TAU * tuning.frequency;
        let (stiffness, damper) =
            (quarter * natural * natural, 2.0 * tuning.damping * quarter * natural);
        // In a very long step, a spring at full strength would throw the body off.
        let easing = 1.0 / (2.0 * (damper + stiffness * seconds) * seconds / quarter).max(1.0);
        let (mut rows, mut loads, mut normals) =
            ([[Row::default(); 2]; 4], [0.0; 4], [Vector3::zeros(); 4]);
        let (mut force, mut torque, mut speed) =
            (Vector3::zeros(), Vector3::zeros(), (0.0, 0.0f32));
        for (index, (wheel, ground)) in self.wheels.iter_mut().zip(grounds).enumerate() {
            let Some(ground) = ground else {
                wheel.lift = (wheel.lift - 2.0 * seconds).max(-tuning.travel);
                continue;
            };
            let (point, normal) =
                (to_body * (ground.point - body.pose.translation.vector), to_body * ground.normal);
            let (arm, ground_velocity) = (point - self.centre, to_body * ground.velocity);
            let slip = velocity + spin.cross(&arm) - ground_velocity;
            wheel.lift = (point.y + wheel.radius - wheel.centre.y).min(tuning.travel);
            let weight = quarter * body.gravity.norm();
            (loads[index], normals[index]) = (
                (weight + easing * (stiffness * wheel.lift - damper * slip.dot(&normal))).max(0.0),
                normal,
            );
            force += normal * loads[index];
            torque += arm.cross(&normal) * loads[index];

            // As it will point when the step is over, or the body would always run a little wide.
            let (sin, cos) = (wheel.steer + spin.y * seconds).sin_cos();
            let across = normal
                .cross(&Vector3::new(sin, 0.0, cos))
                .try_normalize(1e-6)
                .unwrap_or_else(Vector3::x);
            rows[index] = [across, across.cross(&normal)].map(|direction| {
                let moment = arm.cross(&direction);
                let turning = moment.component_div(&inertia);
                Row {
                    direction,
                    moment,
                    turning,
                    mass: 1.0 / (1.0 / tuning.mass + moment.dot(&turning)),
                    wanted: ground_velocity.dot(&direction),
                }
            });
            wheel.speed = slip.dot(&rows[index][1].direction);
            speed = (speed.0 + wheel.speed, speed.1 + 1.0);
        }

        let speed = speed.0 / speed.1.max(1.0);
        let is_slowing = (controls.speed - speed) * speed < 0.0 || controls.speed == 0.0;
        let change = (controls.speed - speed)
            .clamp(-1.0, 1.0)
            .abs()
            .min(if is_slowing { 1.0 } else { tuning.acceleration * seconds })
            .copysign(controls.speed - speed);
        let mut ahead = [
            velocity + (to_body * body.gravity + force / tuning.mass) * seconds,
            spin + torque.component_div(&inertia) * seconds,
        ];
        let push = |ahead: &mut [Vector3<f32>; 2], row: &Row, newtons: f32| {
            ahead[0] += row.direction * (newtons * seconds / tuning.mass);
            ahead[1] += row.turning * (newtons * seconds);
        };
        self.share_side_forces(&loads);
        for (wheel, (rows, load)) in self.wheels.iter_mut().zip(rows.iter_mut().zip(loads)) {
            // Each wheel keeps its own speed in a bend, as through a differential, until it is parked.
            rows[1].wanted += if controls.speed == 0.0 { 0.0 } else { wheel.speed + change };
            wheel.traction =
                if load > 0.0 { wheel.traction.map(|newtons| newtons * easing) } else { [0.0; 2] };
            (0..2).for_each(|row| push(&mut ahead, &rows[row], wheel.traction[row]));
        }
        for index in
            (0..4 * ROUNDS as usize).map(|turn| turn % 4).filter(|&index| loads[index] > 0.0)
        {
            let (wheel, rows, friction) =
                (&mut self.wheels[index], &rows[index], tuning.grip * loads[index]);
            let motor = if tuning.driven[usize::from(wheel.centre.z > self.centre.z)] {
                tuning.torque / wheel.radius
            } else {
                0.0
            };
            // While it is short of its speed, one wheel's brake must not fight another's drive.
            let brake = if !is_slowing && (controls.speed - speed).abs() > 0.05 {
                0.0
            } else {
                friction * controls.brake
            };
            let limits = [
                [-friction, friction],
                if controls.speed > 0.0 {
                    [-brake, motor]
                } else if controls.speed < 0.0 {
                    [-motor, brake]
                } else {
                    [-brake, brake]
                },
            ];
            // Holding the line comes first. Driving and braking have the grip that is left.
            let mut grip = friction;
            for (row, (traction, [low, high])) in
                rows.iter().zip(wheel.traction.iter_mut().zip(limits))
            {
                let error = row.wanted - ahead[0].dot(&row.direction) - ahead[1].dot(&row.moment);
                let newtons = (*traction + error * row.mass / seconds)
                    .max(low.max(-grip))
                    .min(high.min(grip));
                push(&mut ahead, row, newtons - *traction);
                (*traction, grip) =
                    (newtons, (grip * grip - newtons * newtons).max(0.09 * grip * grip).sqrt());
            }
        }

        for (index, wheel) in self.wheels.iter_mut().enumerate() {
            let [across, along] = &rows[index];
            let traction =
                across.direction * wheel.traction[0] + along.direction * wheel.traction[1];
            force += traction;
            torque += across.moment * wheel.traction[0] + along.moment * wheel.traction[1];
            wheel.force = to_world * (traction + normals[index] * loads[index]);
            wheel.roll = (wheel.roll + wheel.speed / wheel.radius * seconds) % TAU;
        }
        [to_world * force, to_world * torque]
    }

    /// Shares each axle's side force by load. Otherwise its tyres come to spend their grip on each other.
    fn share_side_forces(&mut self, loads: &[f32; 4]) {
        let axles = self.wheels.map(|wheel| usize::from(wheel.centre.z > self.centre.z));
        let mut totals = [Vector2::zeros(); 2];
        (0..4).for_each(|index| {
            totals[axles[index]] += Vector2::new(self.wheels[index].traction[0], loads[index])
        });
        for (index, wheel) in self.wheels.iter_mut().enumerate() {
            wheel.traction[0] =
                totals[axles[index]].x * loads[index] / totals[axles[index]].y.max(1e-6);
        }
    }

    /// Points each wheel along its own circle about the one centre of the turn.
    fn steer(&mut self, tuning: &Tuning, curvature: f32, seconds: f32) {
        let (tightest, drift) = (self.tightest(tuning), self.drift(tuning));
        let most = tightest * STEERING_RATE / tuning.steering * seconds;
        self.curvature +=
            (curvature.clamp(-tightest, tightest) - self.curvature).clamp(-most, most);
        let turn = self.curvature / (1.0 - (self.curvature * drift).powi(2)).max(1e-3).sqrt();
        for wheel in &mut self.wheels {
            let offset = wheel.centre - self.centre;
            let steers = tuning.rear_steers || offset.z > 0.0;
            wheel.steer =
                if steers { (turn * (offset.z + drift)).atan2(1.0 - turn * offset.x) } else { 0.0 };
        }
    }
}
