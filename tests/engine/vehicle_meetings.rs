//! A vehicle with cargo, clutter on its road, another vehicle, a wall, or a thin floor.

use crate::{course::*, playtest::*};

fn flat() -> [Course; 2] {
    END_RATES.map(|rate| Course { rate, ..Course::FLAT })
}

#[test]
fn it_drives_off_with_a_vehicle_on_its_deck() {
    for course in flat() {
        let cargo = "prefab = 'cart', position = [0, 0.56, 0], set = { path_follower.mass = 300 }";
        let test =
            course.with_route(&[[0.0, 0.0], [0.0, 30.0]], "acceleration = 1").spawn("cargo", cargo);
        let trace = test.run(15.0, &[WATCH, &["cargo.position"]].concat());
        assert_ends_at(&trace, 15.0, [0.0, 30.0], course);
        assert_close(trace.vector(15.0, "cargo.position"), v(0.0, 0.5, 30.0), 0.5);
    }
}

#[test]
fn a_wheel_rides_over_what_is_low_and_pushes_what_is_not() {
    for course in flat() {
        // Each is under the outer half of the left tyres, clear of the body and of the wheels' middles.
        for (height, rides) in [(0.05, true), (0.15, true), (0.29, false)] {
            let thing = format!(
                "box = [0.2, {height}, 0.3], position = [1.02, {}, 6], body = 'dynamic', mass = 1",
                height / 2.0
            );
            let test =
                course.with_route(&[[0.0, 0.0], [0.0, 30.0]], "max_speed = 2").spawn("it", thing);
            let trace =
                test.run(5.0, &["car/Front left.position.y", "it.position", "it.velocity.length"]);
            let (rise, moved) = (
                trace.highest([1.0, 5.0], "car/Front left.position.y") - 0.34,
                (trace.vector(5.0, "it.position") - v(1.02, height / 2.0, 6.0)).norm(),
            );
            assert!(
                if rides { (rise - height).abs() < 0.015 && moved < 0.01 } else { moved > 0.1 },
                "{height}: {rise}, {moved}"
            );
            assert!(trace.highest([0.0, 5.0], "it.velocity.length") < 3.0);
        }
    }
}

#[test]
fn dropped_on_a_thin_floor_or_sunk_in_one_it_ends_on_its_wheels() {
    for course in flat() {
        for (height, speed) in
            [(0.0, 0), (-0.25, 0), (-0.4, 0), (1.0, 10), (1.0, 20), (1.1, 25), (1.1, 30), (1.1, 40)]
        {
            let test = path(course.empty(), "road", &[[0.0, 0.0], [0.0, 20.0]]).block(
                "deck",
                [20.0, 0.02, 60.0],
                [0.0, 4.99, 0.0],
            );
            let test = test.spawn("car", format!("prefab = 'vehicle', position = [0, {}, 0], velocity = [0, -{speed}, 0], set = {{ path_follower.path = 'road' }}", 5.0 + height));
            let end = test.run(10.0, WATCH).vector(10.0, "car.position");
            assert!(
                (end - v(0.0, 5.0, 20.0)).norm() < 0.5 && (end.y - 5.0).abs() < 0.02,
                "from {height} at {speed} m/s: {end:?}"
            );
        }
    }
}

#[test]
fn two_that_meet_head_on_or_at_a_crossing_both_arrive() {
    for course in Course::all() {
        for [from, to] in
            [[[0.0, 60.0], [0.0, 0.0]], [[0.6, 64.0], [0.0, -8.0]], [[30.0, 30.0], [-30.0, 30.0]]]
        {
            let test = path(
                course
                    .with_route(&[[0.0, 0.0], [0.0, 60.0]], "stuck_targets = 'alarm'")
                    .meter("alarm"),
                "back",
                &[from, to],
            );
            let degrees = f32::atan2(to[0] - from[0], to[1] - from[1]).to_degrees();
            let test = course.car(test, "other", from, degrees, "path = 'back'");
            let trace = test
                .run(35.0, &[WATCH, &["other.position", "other.finished", "alarm.rises"]].concat());
            assert_ends_at(&trace, 35.0, [0.0, 60.0], course);
            assert!(trace.flag(35.0, "other.finished") && trace.number(35.0, "alarm.rises") == 0.0);
            let [own, other] =
                ["car.position", "other.position"].map(|it| trace.vectors([0.0, 35.0], it));
            let nearest = own
                .iter()
                .zip(other)
                .map(|(own, other)| (own - other).norm())
                .fold(f32::MAX, f32::min);
            // Each is 1.8 m wide.
            assert!(nearest > 2.0, "{nearest} from {from:?} on {course:?}");
        }
    }
}

#[test]
fn against_a_wall_at_any_angle_it_gets_by_or_reports_within_ten_seconds() {
    for (course, degrees, width) in flat().into_iter().flat_map(|it| {
        [(it, 0, 100), (it, 20, 100), (it, 45, 100), (it, 70, 100), (it, 0, 4), (it, 30, 8)]
    }) {
        let test =
            course.with_route(&[[0.0, 0.0], [0.0, 50.0]], "stuck_targets = 'alarm'").meter("alarm");
        let test = test.spawn(
            "wall",
            format!("box = [{width}, 3, 0.5], position = [0, 0, 20], rotation = [0, {degrees}, 0]"),
        );
        let trace = test.run(20.0, &["car.speed", "car.position", "alarm.rises"]);
        // It cruises from 2.4 s until it meets the wall.
        let met = (25..100)
            .map(|it| it as f32 / 10.0)
            .find(|&time| trace.number(time, "car.speed") < 6.5)
            .unwrap();
        let place = trace.vector(met + 9.9, "car.position");
        let has_rejoined = place.z > 22.0 && place.x.abs() < 3.0;
        assert!(
            has_rejoined || trace.number(met + 9.9, "alarm.rises") > 0.0,
            "{degrees}°, {width} m wide: {place:?}"
        );
    }
}

#[test]
fn a_tall_one_that_lands_on_its_belly_gets_its_wheels_back_out_of_a_thin_floor() {
    for course in flat() {
        // Its body is raised to 0.7 m, well above the tops of its wheels' travel.
        let test = path(course.empty(), "road", &[[0.0, 0.0], [0.0, 20.0]]).block(
            "deck",
            [20.0, 0.02, 60.0],
            [0.0, 4.99, 0.0],
        );
        let test = test.spawn(
            "car",
            "prefab = 'vehicle', position = [0, 5, 0], set = { path_follower.path = 'road' }",
        );
        let test = test.change(0.0, "car/Collider", "position = [0, 0.825, 0]").change(
            0.5,
            "car",
            "position = [0, 4.31, 0]",
        );
        assert_close(test.run(10.0, WATCH).vector(10.0, "car.position"), v(0.0, 5.0, 20.0), 0.2);
    }
}
