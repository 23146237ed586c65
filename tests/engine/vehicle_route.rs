//! A vehicle on its route. Distances are from the curve that the waypoints were taken from.

use crate::playtest::*;
use std::f32::consts::TAU;

pub const CRUISE: f32 = 25.0 / 3.6;
const WATCH: &[&str] = &["car.position", "car.speed", "car.waypoint", "car.finished", "car.up.y"];

#[derive(Clone, Copy, Debug)]
pub struct Course {
    is_hilly: bool,
    rate: u32,
}

impl Course {
    pub const FLAT: Self = Self { is_hilly: false, rate: 60 };

    pub fn all() -> impl Iterator<Item = Self> {
        [false, true].into_iter().flat_map(|is_hilly| [60, 144].map(|rate| Self { is_hilly, rate }))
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
fn sample(curve: impl Fn(f32) -> [f32; 2], count: u32) -> Vec<[f32; 2]> {
    (0..=count).map(|index| curve(TAU * (index % count) as f32 / count as f32)).collect()
}

fn circle(radius: f32) -> Vec<[f32; 2]> {
    sample(|angle| [radius * angle.cos(), radius * angle.sin()], (TAU * radius / 5.0).ceil() as u32)
}

fn distance_from(line: &[[f32; 2]], point: V3) -> f32 {
    let from_stretch = |ends: &[[f32; 2]]| {
        let (from, to) = (v(ends[0][0], point.y, ends[0][1]), v(ends[1][0], point.y, ends[1][1]));
        (point
            - from.lerp(
                &to,
                ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0),
            ))
        .norm()
    };
    line.windows(2).map(from_stretch).fold(f32::INFINITY, f32::min)
}

fn rms(line: &[[f32; 2]], track: &[V3]) -> f32 {
    let squares: Vec<_> =
        track.iter().step_by(6).map(|&point| distance_from(line, point).powi(2)).collect();
    (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
}

#[track_caller]
fn assert_ends_at(trace: &Trace, time: f32, [x, z]: [f32; 2], course: Course) {
    let end = trace.vector(time, "car.position");
    assert!(
        trace.flag(time, "car.finished") && (end.x - x).hypot(end.z - z) < 0.5,
        "{end:?} on {course:?}"
    );
}

#[test]
fn it_keeps_within_10_cm_of_a_winding_route_at_25_km_h() {
    let clover = |angle: f32| {
        [angle.cos(), angle.sin()].map(|part| part * (40.0 + 9.0 * (3.0 * angle).cos()))
    };
    let ring = |angle: f32| [15.0 * angle.cos(), 15.0 * angle.sin()];
    for course in Course::all() {
        for set in
            ["", "rear_steers = false; drive = 'Rear'", "rear_steers = false; drive = 'Front'"]
        {
            for (points, line) in
                [(sample(clover, 70), sample(clover, 1000)), (circle(15.0), sample(ring, 500))]
            {
                let trace = course.with_route(&points, set).run(45.0, WATCH);
                let error = rms(&line, &trace.vectors([0.0, 45.0], "car.position"));
                println!("RMS {error:.3} m at 25 km/h, {} points, {course:?} {set}", points.len());
                assert!(error <= 0.10, "{error} on {course:?} with {set}");
                assert!(
                    trace.lowest([6.0, 45.0], "car.speed") > 0.95 * CRUISE
                        && trace.highest([0.0, 45.0], "car.speed") < 1.05 * CRUISE,
                    "{course:?} with {set}"
                );
            }
        }
    }
}

#[test]
fn it_keeps_within_30_cm_at_72_km_h_and_brakes_for_bends() {
    let oval = |angle: f32| [110.0 * angle.cos(), 45.0 * angle.sin()];
    for course in Course::all() {
        let trace = course.with_route(&sample(oval, 140), "max_speed = 20").run(45.0, WATCH);
        let track = trace.vectors([0.0, 45.0], "car.position");
        let error = rms(&sample(oval, 2000), &track);
        println!("RMS {error:.3} m at 72 km/h, {course:?}");
        assert!(error <= 0.30, "{error} on {course:?}");
        assert_near(trace.highest([0.0, 45.0], "car.speed"), 20.0, 1.0);
        // The ends of an ellipse have the radius b² / a.
        let at_ends = track
            .iter()
            .zip(trace.numbers([0.0, 45.0], "car.speed"))
            .filter(|(place, _)| place.x < -109.8);
        assert_near(
            at_ends.map(|(_, speed)| speed).fold(0.0, f32::max),
            (4.5f32 * 45.0 * 45.0 / 110.0).sqrt(),
            1.0,
        );
    }
}

#[test]
fn it_rounds_corners_crosses_itself_doubles_back_and_stops_at_the_end() {
    let crossing = [[0.0, 0.0], [0.0, 40.0], [20.0, 40.0], [20.0, 20.0], [-20.0, 20.0]];
    let doubling = [[0.0, 0.0], [0.0, 30.0], [0.0, 10.0], [0.5, 40.0]];
    let tight = [[0.0, 0.0], [0.0, 20.0], [1.0, 20.5], [0.0, 21.0], [-20.0, 21.0]];
    for (course, points) in Course::all()
        .flat_map(|course| [&crossing[..], &doubling, &tight].map(|points| (course, points)))
    {
        for set in ["", "rear_steers = false; steering = 35"] {
            let trace = course.with_route(points, set).run(60.0, WATCH);
            assert_ends_at(&trace, 60.0, points[points.len() - 1], course);
            let (track, passed) = (
                trace.vectors([0.0, 60.0], "car.position"),
                trace.numbers([0.0, 60.0], "car.waypoint"),
            );
            for (index, &[x, z]) in points.iter().enumerate() {
                let place = track[passed.iter().position(|&count| count > index as f32).unwrap()];
                assert!(
                    (place.x - x).hypot(place.z - z) <= 5.0,
                    "waypoint {index} at {place:?} on {course:?} with {set}"
                );
            }
        }
    }
}

#[test]
fn it_crosses_its_own_route_by_a_bridge() {
    let points = [[0.0, 0.0], [0.0, 70.0], [25.0, 70.0], [25.0, 30.0], [-25.0, 30.0]];
    // Ramps of 1 in 8 lead to a deck that is 2.5 m up.
    let (slope, ramp) = ((1.0f32 / 8.0).atan().to_degrees(), "box = [6, 0.02, 20.16]");
    for rate in [60, 144] {
        let trace = Course { is_hilly: false, rate }
            .with_route(&points, "")
            .spawn("up", format!("{ramp}, position = [0, 1.24, 15], rotation = [-{slope}, 0, 0]"))
            .spawn("deck", "box = [6, 0.02, 10], position = [0, 2.49, 30]")
            .spawn("down", format!("{ramp}, position = [0, 1.24, 45], rotation = [{slope}, 0, 0]"))
            .run(35.0, WATCH);
        let track = trace.vectors([0.0, 35.0], "car.position");
        let mut heights: Vec<_> = track
            .iter()
            .filter(|place| place.x.hypot(place.z - 30.0) < 0.3)
            .map(|place| (place.y * 2.0).round() / 2.0)
            .collect();
        heights.dedup();
        assert_eq!(heights, [2.5, 0.0]);
        assert_ends_at(&trace, 35.0, points[4], Course::FLAT);
    }
}

#[test]
fn it_finds_the_route_from_anywhere_and_circles_nothing() {
    let points = [[0.0, 0.0], [0.0, 15.0], [0.0, 30.0]];
    for course in Course::all() {
        for (place, degrees, set) in [
            ([0.0, 0.0], 180.0, ""),
            ([30.0, 35.0], 0.0, "joins_anywhere = true"),
            ([0.0, 60.0], 0.0, "joins_anywhere = true; rear_steers = false"),
            ([30.0, 20.0], 90.0, ""),
            ([30.0, 20.0], 90.0, "joins_anywhere = true"),
            ([-3.0, 0.0], 0.0, "rear_steers = false; steering = 20; arrival_radius = 0.5"),
        ] {
            let test = course.car(
                path(course.empty(), "road", &points),
                "car",
                place,
                degrees,
                &format!("path = 'road'; {set}"),
            );
            assert_ends_at(&test.run(50.0, WATCH), 50.0, points[2], course);
        }
    }
}

#[test]
fn it_goes_once_or_back_and_forth() {
    for course in Course::all() {
        let trace = course.with_route(&circle(15.0), "mode = 'Once'").run(25.0, WATCH);
        assert_ends_at(&trace, 25.0, [15.0, 0.0], course);
        assert!(trace.vectors([0.0, 25.0], "car.position").iter().any(|place| place.x < -14.5));
        let trace = course
            .with_route(&[[0.0, 0.0], [3.0, 10.0], [0.0, 20.0]], "mode = 'BackAndForth'")
            .run(40.0, &["car.position.z"]);
        for span in [[3.0, 20.0], [20.0, 40.0]] {
            assert_near(trace.lowest(span, "car.position.z"), 0.0, 0.5);
            assert_near(trace.highest(span, "car.position.z"), 20.0, 0.5);
        }
    }
}

#[test]
fn it_backs_round_a_corner_with_front_steering() {
    let points = [[0.0, 0.0], [0.0, 30.0], [30.0, 30.0]];
    for course in Course::all() {
        let trace = course
            .with_route(&points, "mode = 'BackAndForth'; rear_steers = false")
            .run(45.0, WATCH);
        let track = trace.vectors([12.0, 45.0], "car.position");
        assert!(
            track.iter().filter(|place| place.z < 18.0).all(|place| place.x.abs() < 0.5),
            "{course:?}"
        );
        assert!(track.iter().any(|place| place.z < 0.5), "{course:?}");
    }
}

#[test]
fn a_slippery_hasty_or_weak_vehicle_does_not_pass_the_end_or_think_itself_stuck() {
    for set in [
        "grip = 0.25",
        "acceleration = 15; max_speed = 20",
        "acceleration = 0.1",
        "mass = 10000; torque = 100",
    ] {
        let trace = Course::FLAT
            .with_route(&[[0.0, 0.0], [0.0, 60.0]], set)
            .run(70.0, &[WATCH, &["car.position.z"]].concat());
        assert_ends_at(&trace, 70.0, [0.0, 60.0], Course::FLAT);
        assert!(
            trace.lowest([0.0, 70.0], "car.position.z") > -0.01
                && trace.highest([0.0, 70.0], "car.position.z") < 60.5,
            "{set}"
        );
    }
}

#[test]
fn the_waypoint_that_closes_a_loop_keeps_its_wait_and_its_signal() {
    let test = path(Course::FLAT.empty(), "road", &circle(15.0)[..19]).meter("bell").spawn(
        "last",
        "prefab = 'waypoint', parent = 'road', position = [15, 0, 0], set = { 'waypoint.wait' = 3, 'waypoint.targets' = 'bell' }",
    );
    let trace = Course::FLAT
        .car(test, "car", [15.0, 0.0], 0.0, "path = 'road'")
        .run(28.0, &["car.speed", "bell.rises"]);
    assert_eq!(trace.number(28.0, "bell.rises"), 1.0);
    assert!(trace.lowest([10.0, 28.0], "car.speed") < 0.01);
}

#[test]
fn a_waypoint_limits_holds_and_signals() {
    for course in Course::all() {
        let test = course.empty().meter("bell").spawn("road", "prefab = 'path'");
        let stops = [
            (0, "'waypoint.speed_limit' = 2"),
            (10, "'waypoint.wait' = 3, 'waypoint.targets' = 'bell'"),
            (50, ""),
        ];
        let test = stops.into_iter().fold(test, |test, (z, set)| test.spawn(&format!("at{z}"), format!("prefab = 'waypoint', parent = 'road', position = [0, 77, {z}], set = {{ {set} }}")));
        let trace = course
            .car(test, "car", [0.0, 0.0], 0.0, "path = 'road'")
            .run(25.0, &[WATCH, &["bell.value", "bell.rises", "car.position.z"]].concat());
        assert_near(trace.number(3.0, "car.speed"), 2.0, 0.1);
        assert_near(trace.number(8.0, "car.position.z"), 10.0, 0.5);
        assert_near(trace.count([0.0, 25.0], "bell.value") as f32 / course.rate as f32, 3.0, 0.05);
        assert_near(trace.highest([9.0, 25.0], "car.speed"), CRUISE, 0.05 * CRUISE);
        assert_eq!(trace.number(25.0, "bell.rises"), 1.0);
        assert_ends_at(&trace, 25.0, [0.0, 50.0], course);
    }
}

#[test]
fn signals_start_slow_stop_and_switch_it() {
    for course in Course::all() {
        let test = course
            .with_route(&[[0.0, 0.0], [0.0, 100.0]], "running = false; other_path = 'siding'");
        let trace = path(test, "siding", &[[10.0, 0.0], [10.0, 70.0]])
            .change(2.0, "car", "signal = 1, input = 'start'")
            .change(6.0, "car", "signal = 0.5, input = 'speed'")
            .change(9.0, "car", "signal = 1, input = 'stop'")
            .change(12.0, "car", "signal = 1, input = 'switch'")
            .change(12.0, "car", "signal = 1, input = 'run'")
            .run(35.0, WATCH);
        for (time, share) in [(1.9, 0.0), (5.9, 1.0), (8.9, 0.5), (11.9, 0.0)] {
            assert_near(trace.number(time, "car.speed"), share * CRUISE, 0.17);
        }
        assert_ends_at(&trace, 35.0, [10.0, 70.0], course);
    }
}

#[test]
fn it_waits_for_a_player_or_a_vehicle_unless_told_not_to() {
    let line = [[0.0, 0.0], [0.0, 60.0]];
    for course in Course::all() {
        let player = format!(
            "prefab = 'player', position = {}",
            xyz(course.at([0.0, 30.0]) + V3::y() * 0.1)
        );
        let parked = course.car(
            course.with_route(&line, ""),
            "other",
            [0.0, 31.25],
            0.0,
            "path = 'road'; running = false",
        );
        for test in [course.with_route(&line, "").spawn("other", &player), parked] {
            let trace = test.change(15.0, "other", "delete = true").run(30.0, WATCH);
            assert!(
                (25.0..28.0).contains(&trace.vector(14.9, "car.position").z),
                "{:?}",
                trace.vector(14.9, "car.position")
            );
            assert_ends_at(&trace, 30.0, line[1], course);
        }
        let trace =
            course.with_route(&line, "gives_way = false").spawn("other", &player).run(7.0, WATCH);
        assert!(trace.vector(7.0, "car.position").z > 29.0);
    }
}

#[test]
fn it_backs_away_from_a_post_and_gives_up_at_a_wall() {
    let line = [[0.0, 0.0], [0.0, 50.0]];
    for course in Course::all() {
        let run = |width: f32, set: &str| {
            let test =
                course.with_route(&line, &format!("stuck_targets = 'alarm'; {set}")).meter("alarm");
            test.spawn("block", format!("box = [{width}, 20, 0.5], position = [0, 0, 20]"))
                .run(70.0, &[WATCH, &["alarm.rises", "alarm.value"]].concat())
        };
        let (post, wall, recovering) =
            (run(0.5, ""), run(100.0, ""), run(100.0, "recovers = true"));
        assert_ends_at(&post, 70.0, line[1], course);
        assert_eq!(post.number(70.0, "alarm.rises"), 0.0);
        assert!(wall.number(70.0, "alarm.value") == 1.0 && wall.number(70.0, "car.speed") < 0.01);
        assert_ends_at(&recovering, 70.0, line[1], course);
        assert_eq!(
            [recovering.number(70.0, "alarm.rises"), recovering.number(70.0, "alarm.value")],
            [1.0, 0.0]
        );
    }
}

#[test]
fn overturned_it_signals_and_rights_itself() {
    for course in Course::all() {
        let trace = course
            .with_route(&[[0.0, 0.0], [0.0, 50.0]], "stuck_targets = 'alarm'; recovers = true")
            .meter("alarm")
            .change(
                2.0,
                "car",
                format!(
                    "position = {}, rotation = [0, 0, 180]",
                    xyz(course.at([4.0, 10.0]) + V3::y() * 1.2)
                ),
            )
            .run(25.0, &[WATCH, &["alarm.value"]].concat());
        assert!(trace.number(5.0, "alarm.value") == 1.0 && trace.number(5.0, "car.up.y") < 0.0);
        assert_ends_at(&trace, 25.0, [0.0, 50.0], course);
    }
}

#[test]
fn a_route_that_is_no_route_brakes_it_with_one_warning() {
    for course in Course::all() {
        for (points, set, words) in [
            (&[][..], "", "no path"),
            (&[[5.0, 5.0]], "path = 'road'", "fewer than two"),
            (&[[5.0, 5.0]; 3], "path = 'road'", "fewer than two"),
        ] {
            let trace = course
                .car(path(course.empty(), "road", points), "car", [0.0, 0.0], 0.0, set)
                .run_with_warnings(3.0, WATCH);
            trace.assert_one_warning(&["car", words]);
            assert!(trace.number(3.0, "car.speed") < 0.01);
        }
        let test = course
            .with_route(&[[0.0, 0.0], [0.0, 20.0], [0.0, 20.0], [30.0, 30.0], [0.0, 50.0]], "");
        let trace = test.clone().change(1.0, "road/Waypoint 4", "delete = true").run(15.0, WATCH);
        assert_ends_at(&trace, 15.0, [0.0, 50.0], course);
        assert!(trace.vectors([0.0, 15.0], "car.position").iter().all(|place| place.x.abs() < 1.0));
        let trace = test.change(2.0, "road", "delete = true").run_with_warnings(6.0, WATCH);
        trace.assert_one_warning(&["car"]);
        assert!(trace.number(6.0, "car.speed") < 0.01);
    }
}

#[test]
fn a_hundred_laps_have_no_jump_in_them() {
    let (points, seconds) = (circle(12.0), 100.0 * TAU * 12.0 / CRUISE + 15.0);
    for course in [Course::FLAT, Course { is_hilly: true, rate: 144 }] {
        let trace = course
            .with_route(&points, "")
            .run(seconds, &["car.position", "car.forward", "car.waypoint"]);
        assert!(trace.number(seconds - 0.1, "car.waypoint") >= 99.0 * (points.len() - 1) as f32);
        for (probe, fastest) in
            [("car.position", 1.05 * CRUISE), ("car.forward", 1.5 * CRUISE / 12.0)]
        {
            let largest = trace
                .vectors([5.0, seconds], probe)
                .windows(2)
                .map(|pair| (pair[1] - pair[0]).norm())
                .fold(0.0, f32::max);
            assert!(largest * course.rate as f32 <= fastest, "{probe} {largest} on {course:?}");
        }
    }
}
