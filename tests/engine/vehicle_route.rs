//! A vehicle on its route. Distances are from the curve that the waypoints were taken from.

use crate::{course::*, playtest::*};
use std::f32::consts::TAU;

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
    for rate in VEHICLE_RATES {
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
