//! Ground, routes and vehicles for playtests.

use crate::playtest::*;
use std::f32::consts::TAU;

pub const VEHICLE_RATES: [u32; 2] = [60, 144];
pub const CRUISE: f32 = 25.0 / 3.6;
pub const WATCH: &[&str] =
    &["car.position", "car.speed", "car.waypoint", "car.finished", "car.up.y"];

#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub is_hilly: bool,
    pub rate: u32,
}

impl Course {
    pub const FLAT: Self = Self { is_hilly: false, rate: 60 };

    pub fn all() -> impl Iterator<Item = Self> {
        [false, true]
            .into_iter()
            .flat_map(|is_hilly| VEHICLE_RATES.map(|rate| Self { is_hilly, rate }))
    }

    /// A place on the ground.
    pub fn at(self, [x, z]: [f32; 2]) -> V3 {
        v(x, if self.is_hilly { 2.5 * ((x / 16.0).sin() + (z / 16.0).sin()) } else { 0.0 }, z)
    }

    pub fn empty(self) -> Playtest {
        let test = Playtest::default().rate(self.rate);
        if self.is_hilly {
            test.with(concat!("level = '", env!("CARGO_MANIFEST_DIR"), "/fixtures/hills.rgs'"))
        } else {
            test
        }
    }

    pub fn car(
        self,
        test: Playtest,
        name: &str,
        place: [f32; 2],
        degrees: f32,
        set: &str,
    ) -> Playtest {
        let position = xyz(self.at(place) + V3::y() * if self.is_hilly { 0.3 } else { 0.0 });
        test.spawn(name, format!("prefab = 'vehicle', position = {position}, rotation = [0, {degrees}, 0], set = {{ {} }}", settings(set)))
    }

    /// A car on the first of `points`, facing the second.
    pub fn with_route(self, points: &[[f32; 2]], set: &str) -> Playtest {
        let degrees = (points[1][0] - points[0][0]).atan2(points[1][1] - points[0][1]).to_degrees();
        self.car(
            path(self.empty(), "road", points),
            "car",
            points[0],
            degrees,
            &format!("path = 'road'; {set}"),
        )
    }
}

/// Spells out `mass = 5; grip = 1`.
fn settings(set: &str) -> String {
    let pairs = set.split(';').filter_map(|pair| pair.split_once('='));
    pairs
        .map(|(key, value)| format!("'path_follower.{}' = {value}", key.trim()))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn path(test: Playtest, name: &str, points: &[[f32; 2]]) -> Playtest {
    let points: Vec<_> = points.iter().map(|&[x, z]| [x, 0.0, z]).collect();
    test.spawn(name, format!("prefab = 'path', points = {points:?}"))
}

/// `count` stretches of a closed curve.
pub fn sample(curve: impl Fn(f32) -> [f32; 2], count: u32) -> Vec<[f32; 2]> {
    (0..=count).map(|index| curve(TAU * (index % count) as f32 / count as f32)).collect()
}

pub fn circle(radius: f32) -> Vec<[f32; 2]> {
    sample(|angle| [radius * angle.cos(), radius * angle.sin()], (TAU * radius / 5.0).ceil() as u32)
}

#[track_caller]
pub fn assert_ends_at(trace: &Trace, time: f32, [x, z]: [f32; 2], course: Course) {
    let end = trace.vector(time, "car.position");
    assert!(
        trace.flag(time, "car.finished") && (end.x - x).hypot(end.z - z) < 0.5,
        "{end:?} on {course:?}"
    );
}
