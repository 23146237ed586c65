//! Counts what each model allocates in a steady step.

use crate::heap;
use fulcrum_deformer::{Press, Skin, Strength, Touch};
use fulcrum_fingers::{Clasp, Style, Surface};
use fulcrum_flyer::Flight;
use fulcrum_lever::Travel;
use fulcrum_path_follower::{
    Chassis, ChassisTuning, Driver, DriverTuning, Ground, Motion, Point, Route, Situation,
};
use fulcrum_protocol::{Intent, Side, prelude::*};
use fulcrum_screw::{Helix, Thread};
use fulcrum_walker::{Contact, Gait, Terrain};
use std::hint::black_box;

const STEP: f32 = 1.0 / 90.0;

/// Allocations in 1,000 steps, after 100 to settle.
fn count<T>(mut step: impl FnMut(f32) -> T) -> usize {
    let mut run = |steps: std::ops::Range<u32>| {
        steps.for_each(|index| _ = black_box(step(index as f32 * STEP)))
    };
    run(0..100);
    let before = heap::allocations();
    run(100..1100);
    heap::allocations() - before
}

struct Floor;

impl Terrain for Floor {
    type Body = ();

    fn sweep(
        &self,
        base: Point3<f32>,
        _: f32,
        travel: Vector3<f32>,
        _: bool,
    ) -> Option<Contact<()>> {
        self.plumb(base, -travel.y)
    }

    fn plumb(&self, from: Point3<f32>, length: f32) -> Option<Contact<()>> {
        (from.y < length).then_some(Contact {
            body: (),
            point: Point3::new(from.x, 0.0, from.z),
            normal: Vector3::y(),
            distance: from.y,
        })
    }

    fn is_light(&self, (): ()) -> bool {
        false
    }

    fn pose(&self, (): ()) -> Option<Isometry3<f32>> {
        Some(Isometry3::identity())
    }

    fn velocity_at(&self, (): (), _: Point3<f32>) -> (Vector3<f32>, Vector3<f32>) {
        Default::default()
    }
}

fn hands() -> usize {
    let tuning = fulcrum_lever::Tuning {
        min: -45.0,
        max: 45.0,
        detents: &[-20.0, 0.0, 20.0],
        detent_width: 3.0,
        ..Default::default()
    };
    let thread =
        Thread { pitch: 0.004, turns: 5.0, left_handed: false, tightening: 90.0, captive: true };
    let (mut travel, mut helix) = (Travel::default(), Helix::default());
    count(|time| {
        (travel.step(&tuning, STEP, Some(time.cos().into())), helix.turn(&thread, 3.0, 1.0))
    })
}

fn moving() -> usize {
    let walking = fulcrum_walker::Tuning {
        speed: 2.2,
        sprint_speed: 4.0,
        crouch_speed: 1.1,
        acceleration: 75.0,
        air_acceleration: 0.0,
        jump_height: 0.5,
        jump_grace: 0.1,
        jump_buffer: 0.1,
        step_height: 0.3,
        radius: 0.25,
        height: 1.8,
        crouch_height: 1.1,
        gravity: 9.81,
    };
    let flying = fulcrum_flyer::Tuning {
        gain: 30.0,
        top_speed: 30.0,
        cruise_speed: 6.0,
        response: 0.05,
        glide: 1.1,
    };
    let (mut gait, mut flight, intent) =
        (Gait::default(), Flight::default(), Intent { walk: Vector3::z(), ..Intent::default() });
    count(|time| {
        let (feet, velocity) = (Point3::new(0.0, 0.0, 2.2 * time), Vector3::z() * 2.2);
        (
            gait.step(&walking, &Floor, &intent, feet, velocity, STEP),
            flight.step(&flying, &intent, None, velocity, STEP),
        )
    })
}

fn driving() -> usize {
    let points =
        [0.0, 30.0, 60.0, 200.0].map(|z| Point { place: Vector2::new(0.0, z), ..Point::default() });
    let (route, mut driver) =
        (Route::new(&points, false, 5.0, 4.5, 3.0).unwrap(), Driver::default());
    let mut chassis = Chassis::new(
        [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
            .map(|[x, z]| (Point3::new(x, 0.3, z), 0.3)),
    )
    .unwrap();
    let tuning = ChassisTuning {
        mass: 1000.0,
        frequency: 1.6,
        damping: 0.7,
        travel: 0.2,
        grip: 1.0,
        torque: 1000.0,
        driven: [true; 2],
        steering: 0.9,
        rear_steers: true,
        acceleration: 3.0,
    };
    let manner = DriverTuning {
        speed: 7.0,
        arrival_radius: 5.0,
        cornering: 4.5,
        braking: 3.0,
        tightest: chassis.tightest(&tuning),
        drift: 0.0,
    };
    count(|time| {
        let now = Situation {
            place: Vector2::y() * 7.0 * time,
            facing: Vector2::y(),
            speed: 7.0,
            room: f32::INFINITY,
        };
        let motion = Motion {
            pose: Isometry3::translation(0.0, 0.0, 7.0 * time),
            velocity: Vector3::z() * 7.0,
            spin: Vector3::zeros(),
            gravity: Vector3::y() * -9.81,
        };
        let grounds = chassis.wheels.map(|wheel| {
            Some(Ground {
                point: motion.pose * wheel.centre - Vector3::y() * 0.3,
                normal: Vector3::y(),
                velocity: Vector3::zeros(),
            })
        });
        chassis.step(
            &tuning,
            &driver.step(&route, &manner, &now, false, STEP).0,
            &motion,
            &grounds,
            STEP,
        )
    })
}

fn denting() -> usize {
    let vertices: Vec<_> = (0..400)
        .map(|index| {
            [Vector3::new((index % 20) as f32, (index / 20) as f32, 0.0) * 0.05, Vector3::z()]
        })
        .collect();
    let triangles: Vec<_> = (0..380)
        .filter(|at| at % 20 != 19)
        .flat_map(|at| [[at, at + 1, at + 21], [at, at + 21, at + 20]])
        .collect();
    let (mut skin, mut press) = (Skin::new(&vertices, &triangles), Press::default());
    let tuning =
        fulcrum_deformer::Tuning { radius: 0.3, max_depth: 0.2, strength: Strength::SHEET_METAL };
    count(|time| {
        let touch = Touch { place: Vector3::new(0.5, 0.5, 0.0), inward: -Vector3::z() };
        press.step(&mut skin, &tuning, [touch].into_iter(), [0.0, 2000.0 + 200.0 * time], STEP);
        skin.take_changes(|change| _ = black_box(change));
    })
}

fn holding() -> usize {
    let ring = |at: u32, y| {
        Point3::new(
            (at as f32 * std::f32::consts::FRAC_PI_8).cos() * 0.015,
            y,
            (at as f32 * std::f32::consts::FRAC_PI_8).sin() * 0.015,
        )
    };
    let bar = (0..16).flat_map(|at| {
        [
            [ring(at, -0.2), ring(at, 0.2), ring(at + 1, 0.2)],
            [ring(at, -0.2), ring(at + 1, 0.2), ring(at + 1, -0.2)],
        ]
    });
    let clasp = Clasp::solve(&Surface::new(Side::Right, bar), Style::Wrap);
    assert!(clasp.bar.is_some());
    count(|time| {
        let place = clasp
            .follow(&Isometry3::new(Vector3::y() * time.sin() * 0.1, Vector3::y() * time.cos()));
        clasp.joints.moved(&place).frames(Side::Right)
    })
}

pub fn run() {
    let total = hands() + holding() + moving() + driving() + denting();
    let verdict = if total == 0 { "met" } else { "MISSED" };
    println!(
        "{:<58} {total:>13} {:>21}  at most 0     {verdict}",
        "Allocations in 1,000 steady steps of all seven models", ""
    );
}
