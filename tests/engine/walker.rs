//! Walking, against values worked out from the physics.

use crate::playtest::*;

const SPEED: f32 = 2.2;
const RADIUS: f32 = 0.25;

/// A long slope that rises along +Z from the floor at z = `foot`.
fn slope(test: Playtest, degrees: f32, foot: f32) -> Playtest {
    let (sin, cos) = degrees.to_radians().sin_cos();
    test.spawn(
        "slope",
        format!(
            "box = [8, 1, 60], rotation = [{}, 0, 0], position = {}",
            -degrees,
            xyz(v(0.0, 28.0 * sin - 0.5 * cos, foot + 28.0 * cos + 0.5 * sin))
        ),
    )
}

/// A player who starts on that slope, 5 m in from its foot.
fn on_slope(degrees: f32) -> Playtest {
    let (tan, cos) = (degrees.to_radians().tan(), degrees.to_radians().cos());
    slope(
        Playtest::default().spawn(
            "player",
            format!(
                "prefab = 'player', position = [0, {}, 0]",
                5.0 * tan + RADIUS * (1.0 / cos - 1.0)
            ),
        ),
        degrees,
        -5.0,
    )
}

pub fn stairs(test: Playtest, rise: f32, tread: f32, count: u32) -> Playtest {
    (1..=count).fold(test, |test, step| {
        let (top, front) = (rise * step as f32, 1.0 + tread * (step - 1) as f32);
        test.spawn(
            &format!("step {step}"),
            format!("box = [4, {top}, 20], position = [0, {}, {}]", top / 2.0, front + 10.0),
        )
    })
}

#[test]
fn it_reaches_its_speed_within_its_acceleration_and_stops_at_every_rate() {
    for rate in RATES {
        let trace = Playtest::new()
            .rate(rate)
            .at(0.5, "move = [0, 1]")
            .at(1.0, "hitch = 0.25")
            .at(2.5, "move = [0, 0]")
            .run(3.0, &["player.velocity.z", "player.position", "player.grounded"]);
        assert_near(trace.number(2.0, "player.velocity.z"), SPEED, 1e-3);
        assert!(trace.largest_jump([0.0, 3.0], "player.velocity.z") <= 75.0 / rate as f32 * 1.001);
        assert_close(
            trace.vector(3.0, "player.position"),
            V3::z() * SPEED * 2.0,
            SPEED / rate as f32,
        );
        assert_eq!(trace.lowest([0.0, 3.0], "player.grounded"), 1.0);
    }
}

#[test]
fn a_jump_is_within_two_centimetres_of_its_height_at_every_rate() {
    for (rate, height) in RATES.into_iter().flat_map(|rate| [(rate, 0.5), (rate, 1.5)]) {
        let test = Playtest::default().rate(rate).spawn(
            "player",
            format!("prefab = 'player', set = {{ walker.jump_height = {height} }}"),
        );
        let trace = test.at(0.5, "jump = true").run(3.0, &["player.position.y", "player.grounded"]);
        assert_near(trace.highest([0.0, 3.0], "player.position.y"), height, 0.02);
        // One jump for one press, and it lands on the floor rather than in it.
        assert!(
            trace.lowest([1.8, 3.0], "player.grounded") == 1.0
                && trace.lowest([0.0, 3.0], "player.position.y") > -0.005
        );
    }
}

#[test]
fn a_jump_has_a_grace_after_an_edge_and_a_buffer_before_landing() {
    let ledge = Playtest::default()
        .spawn("player", "prefab = 'player', position = [0, 5, 0]")
        .spawn("ledge", "box = [2, 5, 2], position = [0, 2.5, 0]")
        .at(0.0, "move = [0, 1]");
    let left =
        ledge.run(1.0, &["player.grounded"]).count([0.0, 1.0], "player.grounded") as f32 / 90.0;
    for (late, jumps) in [(0.08, true), (0.2, false)] {
        assert_eq!(
            ledge
                .clone()
                .at(left + late, "jump = true")
                .run(1.5, &["player.velocity.y"])
                .highest([0.0, 1.5], "player.velocity.y")
                > 2.0,
            jumps
        );
    }
    let landing = (2.0 * 2.0 / GRAVITY).sqrt();
    for (early, jumps) in [(0.08, true), (0.25, false)] {
        let test = Playtest::default()
            .spawn("player", "prefab = 'player', position = [0, 2, 0]")
            .at(landing - early, "jump = true");
        assert_eq!(
            test.run(1.5, &["player.velocity.y"]).highest([0.0, 1.5], "player.velocity.y") > 2.0,
            jumps
        );
    }
}

#[test]
fn there_is_no_air_control_unless_it_is_set() {
    for control in [0.0, 4.0] {
        let test = Playtest::default().spawn(
            "player",
            format!("prefab = 'player', set = {{ walker.air_control = {control} }}"),
        );
        let trace =
            test.at(0.1, "jump = true").at(0.2, "move = [0, 1]").run(0.6, &["player.velocity.z"]);
        assert_near(trace.number(0.6, "player.velocity.z"), control * 0.4, 0.01);
    }
}

#[test]
fn it_walks_up_and_down_slopes_within_the_limit_without_hopping() {
    for (degrees, rate) in
        [10.0f32, 25.0, 35.0, 45.0].into_iter().flat_map(|degrees| [(degrees, 60), (degrees, 144)])
    {
        let test = slope(Playtest::new(), degrees, 1.0)
            .rate(rate)
            .at(0.0, "move = [0, 1]")
            .at(3.0, "move = [0, -1]");
        let trace = test.run(6.5, &["player.position", "player.grounded"]);
        let (tan, cos) = (degrees.to_radians().tan(), degrees.to_radians().cos());
        assert_eq!(trace.lowest([0.0, 6.5], "player.grounded"), 1.0, "{degrees}°");
        assert_near(trace.vector(3.0, "player.position").z, 3.0 * SPEED, 0.05);
        for feet in trace.vectors([0.0, 6.5], "player.position") {
            assert_near(feet.y, ((feet.z - 1.0) * tan + RADIUS * (1.0 / cos - 1.0)).max(0.0), 0.02);
        }
    }
}

#[test]
fn it_stands_on_slopes_without_creeping() {
    for degrees in [5.0, 30.0, 45.0] {
        let trace = on_slope(degrees).run(10.0, &["player.position"]);
        assert_close(
            trace.vector(10.0, "player.position"),
            trace.vector(0.0, "player.position"),
            0.002,
        );
    }
}

#[test]
fn steeper_ground_and_walls_cannot_be_climbed_by_walking_or_by_jumping() {
    for degrees in [46.5, 50.0, 65.0, 89.0] {
        let test = slope(Playtest::new(), degrees, 1.0).at(0.0, "move = [0.2, 1]");
        assert!(
            test.run(3.0, &["player.position.y"]).highest([0.0, 3.0], "player.position.y") < 0.03,
            "{degrees}°"
        );
        let test = (0..60).fold(test, |test, press| {
            test.at(1.0 + press as f32 * 0.1, format!("jump = {}", press % 2 == 0))
        });
        let trace = test.run(9.0, &["player.position.y"]);
        // At most, all its energy becomes height.
        assert!(
            trace.highest([0.0, 9.0], "player.position.y") < 0.52 + SPEED * SPEED / (2.0 * GRAVITY),
            "{degrees}°"
        );
        assert_near(trace.number(9.0, "player.position.y"), 0.0, 0.03);
    }
    let trace = on_slope(50.0).run(4.0, &["player.grounded", "player.position.y"]);
    assert!(!trace.flag(0.5, "player.grounded") && trace.number(4.0, "player.position.y") < 0.03);
}

#[test]
fn it_takes_stairs_up_and_down_at_full_speed_with_the_view_smoothed() {
    for (rise, rate) in
        [0.1, 0.18, 0.25, 0.3].into_iter().flat_map(|rise| [(rise, 60), (rise, 90), (rise, 144)])
    {
        let test = stairs(Playtest::new(), rise, 0.3, 6)
            .rate(rate)
            .at(0.0, "move = [0, 1]")
            .at(2.0, "move = [0, -1]");
        let trace = test.run(4.0, &["player.position", "player.grounded", "player.head.y"]);
        assert_close(trace.vector(2.0, "player.position"), v(0.0, 6.0 * rise, 2.0 * SPEED), 0.05);
        assert_near(trace.vector(4.0, "player.position").y, 0.0, 0.002);
        assert_eq!(trace.lowest([0.0, 4.0], "player.grounded"), 1.0, "{rise} m at {rate} Hz");
        // The stairs rise at up to 2.2 m/s on average. A step taken at once would be over 18.
        let fastest = trace.largest_jump([0.0, 4.0], "player.head.y") * rate as f32;
        assert!(fastest < 4.5, "{rise} m at {rate} Hz: {fastest} m/s");
    }
}

#[test]
fn a_higher_step_stops_it_and_a_jump_from_against_it_gets_on_top() {
    for (rise, can_jump) in [(0.33, true), (0.45, true), (0.65, false)] {
        let trace = stairs(Playtest::new(), rise, 0.3, 1)
            .at(0.0, "move = [0, 1]")
            .at(2.0, "jump = true")
            .run(3.5, &["player.position"]);
        assert_close(trace.vector(2.0, "player.position"), V3::z() * (1.0 - RADIUS), 0.03);
        assert_near(
            trace.vector(3.5, "player.position").y,
            if can_jump { rise } else { 0.0 },
            0.01,
        );
    }
}

#[test]
fn it_slides_along_a_wall_of_pieces_over_a_floor_of_pieces_and_stops_in_a_corner() {
    let tiled = (0..12).fold(
        Playtest::default().spawn("player", "prefab = 'player', position = [0, 1, 0]"),
        |test, z| {
            test.spawn(&format!("tile {z}"), format!("box = [4, 1, 1], position = [0, 0.5, {z}]"))
                .spawn(&format!("wall {z}"), format!("box = [0.2, 3, 1], position = [0.6, 2, {z}]"))
        },
    );
    let trace = tiled
        .spawn("end", "box = [4, 3, 0.2], position = [0, 2, 10]")
        .at(0.0, "move = [-0.6, 0.8]")
        .run(7.0, &["player.velocity", "player.position"]);
    for velocity in trace.vectors([0.5, 5.0], "player.velocity") {
        assert!(
            (0.6..=0.81).contains(&(velocity.z / SPEED)) && velocity.xy().norm() < 0.02,
            "{velocity:?}"
        );
    }
    assert!(
        trace
            .vectors([6.8, 7.0], "player.position")
            .iter()
            .all(|feet| (feet - v(0.25, 1.0, 9.65)).norm() < 0.01)
    );
}

#[test]
fn it_does_not_catch_on_the_triangles_of_a_mesh() {
    let test = Playtest::default()
        .spawn("player", "prefab = 'player', position = [-5, 1, -5]")
        .spawn("tiles", "model = 'data/models/floor.glb', position = [0, 1, 0]");
    let trace =
        test.at(0.0, "move = [-0.5, 0.866]").run(5.0, &["player.position", "player.grounded"]);
    assert_close(
        trace.vector(5.0, "player.position"),
        v(-5.0, 1.0, -5.0) + v(0.5, 0.0, 0.866) * SPEED * 5.0,
        0.05,
    );
    assert_eq!(trace.lowest([0.1, 5.0], "player.grounded"), 1.0);
}

fn riding(motion: &str) -> Playtest {
    Playtest::default()
        .spawn("player", "prefab = 'player', position = [2, 30.1, 0]")
        .spawn("deck", "box = [6, 0.2, 6], body = 'kinematic', position = [0, 30, 0]")
        .spawn("mark", "parent = 'deck', position = [2, 0.1, 0]")
        .change(0.5, "deck", motion)
}

#[test]
fn it_rides_moving_and_turning_platforms_and_lifts_without_slipping() {
    for (motion, rate) in [
        "velocity = [3, 0, 1]",
        "spin = [0, 60, 0]",
        "velocity = [0, 2, 0]",
        "velocity = [0, -2, 0]",
        "velocity = [5, 1, 0], spin = [0, -45, 0]",
    ]
    .into_iter()
    .flat_map(|motion| [(motion, 60), (motion, 144)])
    {
        let trace = riding(motion).rate(rate).run(
            10.5,
            &[
                "player.position",
                "mark.position",
                "player.forward",
                "deck.forward",
                "player.grounded",
            ],
        );
        assert_close(
            trace.vector(10.5, "player.position"),
            trace.vector(10.5, "mark.position"),
            0.02,
        );
        assert_close(
            trace.vector(10.5, "player.forward"),
            trace.vector(10.5, "deck.forward"),
            0.01,
        );
        assert_eq!(trace.lowest([0.0, 10.5], "player.grounded"), 1.0, "{motion}");
    }
}

#[test]
fn it_rides_a_mover_up_and_down() {
    let test = Playtest::default()
        .spawn("player", "prefab = 'player', position = [0, 0.1, 0]")
        .spawn("lift", "prefab = 'lift', set = { mover.seconds = 1 }");
    let trace = test
        .change(0.5, "lift", "signal = 1")
        .change(2.0, "lift", "signal = 0")
        .run(3.5, &["player.position.y", "player.grounded"]);
    assert_near(trace.number(1.9, "player.position.y"), 2.0, 0.005);
    assert_near(trace.number(3.5, "player.position.y"), 0.1, 0.005);
    assert_eq!(trace.lowest([0.0, 3.5], "player.grounded"), 1.0);
}

#[test]
fn it_keeps_a_platforms_velocity_when_it_jumps() {
    let trace = riding("velocity = [3, 1, 0]")
        .at(1.0, "jump = true")
        .run(2.0, &["player.velocity", "player.position", "mark.position"]);
    assert_close(
        trace.vector(1.2, "player.velocity"),
        v(3.0, 1.0 + GRAVITY.sqrt() - GRAVITY * 0.2, 0.0),
        0.02,
    );
    assert_close(trace.vector(2.0, "player.position"), trace.vector(2.0, "mark.position"), 0.02);
}

#[test]
fn it_pushes_light_bodies_and_not_heavy_ones_and_is_never_tipped() {
    for (size, mass, is_pushed) in [
        (0.2, 1.0, true),
        (0.5, 5.0, true),
        (0.8, 30.0, true),
        (0.8, 60.0, false),
        (0.8, 500.0, false),
    ] {
        let test = Playtest::new().spawn(
            "box",
            format!(
                "box = [1, {size}, 1], body = 'dynamic', mass = {mass}, position = [0, {}, 1.5]",
                size / 2.0
            ),
        );
        let trace = test
            .at(0.0, "move = [0, 1]")
            .run(2.0, &["box.position.z", "player.position.y", "player.up"]);
        let pushed = trace.number(2.0, "box.position.z") - 1.5;
        assert!(
            if is_pushed { pushed > 2.0 } else { pushed.abs() < 0.005 },
            "{mass} kg went {pushed} m"
        );
        assert!(trace.highest([0.0, 2.0], "player.position.y") < 0.03, "{mass} kg");
        assert_close(trace.vector(2.0, "player.up"), V3::y(), 1e-5);
    }
    let test = Playtest::new().spawn("shot", "sphere = 0.2, body = 'dynamic', mass = 200, position = [0.1, 1.7, -2], velocity = [0, 0, 15]");
    assert_close(test.run(2.0, &["player.up"]).vector(2.0, "player.up"), V3::y(), 1e-5);
}

#[test]
fn it_sprints_and_crouches_and_does_not_stand_up_under_a_ceiling() {
    let trace =
        Playtest::new().at(0.0, "move = [0, 1], sprint = true").run(1.0, &["player.velocity.z"]);
    assert_near(trace.number(1.0, "player.velocity.z"), 4.0, 1e-3);
    let test = Playtest::new()
        .spawn("roof", "box = [4, 0.2, 2], position = [0, 1.4, 2]")
        .at(0.0, "move = [0, 1]")
        .at(1.0, "crouch = true")
        .at(2.0, "crouch = false");
    let trace = test.run(5.0, &["player.position.z", "player.head.y"]);
    assert_near(trace.number(1.0, "player.position.z"), 1.0 - RADIUS, 0.01);
    assert!(
        trace.number(2.5, "player.position.z") > 2.0
            && trace.highest([2.0, 2.7], "player.head.y") < 1.21
    );
    assert_near(trace.number(5.0, "player.head.y"), 1.7, 1e-3);
}

#[test]
fn falling_out_of_the_world_returns_it_to_the_last_checkpoint() {
    let test = Playtest::default()
        .spawn(
            "player",
            "prefab = 'player', position = [0, 0, 2990], set = { player.lowest = -10 }",
        )
        .at(0.0, "move = [0, 1]")
        .at(5.0, "move = [0, 0]");
    assert_close(
        test.run(8.0, &["player.position"]).vector(8.0, "player.position"),
        V3::z() * 2990.0,
        0.02,
    );
    let test = test.spawn("flag", "prefab = 'checkpoint', position = [1, 0, 2995]");
    assert_close(
        test.run(8.0, &["player.position"]).vector(8.0, "player.position"),
        v(1.0, 0.0, 2995.0),
        0.02,
    );
}
