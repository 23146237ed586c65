//! What modes, waypoints and signals tell a vehicle to do.

use crate::{course::*, playtest::*};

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
fn its_engine_is_heard_only_while_it_moves() {
    let trace = Course::FLAT
        .with_route(&[[0.0, 0.0], [0.0, 20.0]], "mode = 'Once'")
        .run(12.0, &["car/Running sound.playing", "car.finished"]);
    let heard = [0.0, 3.0, 12.0].map(|time| trace.flag(time, "car/Running sound.playing"));
    assert!(heard == [false, true, false] && trace.flag(12.0, "car.finished"));
}
