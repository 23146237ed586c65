//! A vehicle that is blocked, overturned, ill equipped or without a route.

use crate::{course::*, playtest::*};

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
