//! A vehicle as a body on springs and tyres, and as something to ride, drive and hit.

use crate::{
    course::*,
    models::{export_fbx, export_gltf},
    playtest::*,
};

const LINE: [[f32; 2]; 2] = [[0.0, 0.0], [0.0, 100.0]];

/// A vehicle with no path, whose throttle is wired and closed.
fn parked(rate: u32, keys: &str) -> Playtest {
    Playtest::default().rate(rate).spawn("car", format!("prefab = 'vehicle', {keys}")).change(
        0.0,
        "car",
        "signal = 0, input = 'throttle'",
    )
}

#[test]
fn any_mass_settles_at_its_modelled_height_and_holds_on_a_slope() {
    for (rate, mass) in
        VEHICLE_RATES.into_iter().flat_map(|rate| [100, 1000, 10_000].map(|mass| (rate, mass)))
    {
        let set = format!("set = {{ 'path_follower.mass' = {mass} }}");
        let trace =
            parked(rate, &format!("position = [0, 0.3, 0], {set}")).run(3.0, &["car.position.y"]);
        for height in trace.numbers([1.5, 3.0], "car.position.y") {
            assert_near(height, 0.0, 0.002);
        }
        for rotation in ["[-15, 0, 0]", "[0, 0, 15]"] {
            let trace =
                parked(rate, &format!("position = [0, 10.52, 0], rotation = {rotation}, {set}"))
                    .spawn(
                        "slope",
                        format!("box = [30, 1, 30], position = [0, 10, 0], rotation = {rotation}"),
                    )
                    .run(11.0, &["car.position"]);
            assert_close(
                trace.vector(11.0, "car.position"),
                trace.vector(1.0, "car.position"),
                0.01,
            );
        }
    }
}

#[test]
fn it_bounces_at_its_frequency() {
    let trace = parked(144, "position = [0, 0.05, 0], set = { 'path_follower.damping' = 0.05, 'path_follower.frequency' = 1.25 }").run(4.0, &["car.position.y"]);
    let crossings = trace
        .numbers([0.0, 4.0], "car.position.y")
        .windows(2)
        .filter(|pair| pair[0] * pair[1] < 0.0)
        .count();
    assert_eq!(crossings, 2 * 5);
}

#[test]
fn torque_and_grip_limit_its_acceleration() {
    for rate in VEHICLE_RATES {
        for (set, acceleration) in [
            ("'path_follower.torque' = 100", 4.0 * 100.0 / 0.34 / 1000.0),
            (
                "'path_follower.torque' = 100, 'path_follower.drive' = 'Rear'",
                2.0 * 100.0 / 0.34 / 1000.0,
            ),
            ("'path_follower.grip' = 0.1", 0.1 * GRAVITY),
        ] {
            let trace = parked(rate, &format!("set = {{ {set} }}"))
                .change(1.0, "car", "signal = 1, input = 'throttle'")
                .run(4.0, &["car.speed"]);
            assert_near(trace.number(4.0, "car.speed") / 3.0, acceleration, 0.03 * acceleration);
        }
    }
}

#[test]
fn it_stands_on_a_loose_raft_and_tips_a_seesaw() {
    let trace = parked(60, "position = [0, 0.4, 0]")
        .spawn("raft", "box = [4, 0.4, 60], position = [0, 0.2, 0], body = 'dynamic', mass = 100")
        .spawn("tipper", "box = [1, 0.4, 1], position = [20, 0.2, 0]")
        .spawn(
            "seesaw",
            "box = [4, 0.1, 12], position = [20, 0.45, 0], body = 'dynamic', mass = 300",
        )
        .spawn("other", "prefab = 'vehicle', position = [20, 0.5, 3]")
        .change(0.0, "other", "signal = 0, input = 'throttle'")
        .run(3.0, &["car.position.y", "seesaw.forward.y"]);
    assert_near(trace.number(3.0, "car.position.y"), 0.4, 0.01);
    // It tips about the edge of the block until its end is on the floor.
    assert_near(trace.number(3.0, "seesaw.forward.y"), -0.4 / 5.5, 0.01);
}

#[test]
fn a_gltf_model_becomes_a_vehicle_by_naming_its_wheels() {
    drive_model(export_gltf);
}

#[test]
fn an_fbx_model_becomes_a_vehicle_by_naming_its_wheels() {
    drive_model(export_fbx);
}

fn drive_model(export: fn(&std::path::Path) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let set = "'path_follower.path' = 'road', 'path_follower.max_speed' = 2, 'path_follower.wheels' = ['car/A', 'car/B', 'car/C', 'car/D']";
    let trace = path(Playtest::default().rate(60), "road", &LINE)
        .spawn(
            "car",
            format!(
                "model = '{}', body = 'dynamic', scripts = ['path_follower'], set = {{ {set} }}",
                export(folder.path())
            ),
        )
        .run(
            4.0,
            &[
                "car.position",
                "car/A.up",
                "car/B.up",
                "car/C.forward",
                "car/C.up",
                "car/D.position",
            ],
        );
    assert_near(trace.vector(4.0, "car.position").y, 0.0, 0.01);
    assert_close(
        trace.vector(4.0, "car/D.position") - trace.vector(4.0, "car.position"),
        v(0.9, 0.4, -1.1),
        0.01,
    );
    assert_close(trace.vector(4.0, "car/C.up"), -V3::x(), 0.01);
    for spoke in ["car/A.up", "car/B.up", "car/C.forward"] {
        let (before, after) = (trace.vector(3.0, spoke), trace.vector(3.1, spoke));
        assert_close(before.cross(&after), V3::x() * (0.1f32 * 2.0 / 0.4).sin(), 0.02);
    }
}

#[test]
fn a_rider_stays_in_place_and_is_not_in_its_way() {
    for course in Course::all() {
        let trace = course
            .with_route(&[[0.0, 0.0], [0.0, 30.0], [30.0, 30.0]], "running = false")
            .spawn("player", "prefab = 'player', position = [0, 1, 0]")
            .change(2.0, "car", "signal = 1, input = 'start'")
            .run(20.0, &["car.position", "car.up", "car.finished", "player.position"]);
        assert!(trace.flag(20.0, "car.finished"));
        let deck = trace.vector(20.0, "car.position") + trace.vector(20.0, "car.up") * 0.55;
        assert_close(trace.vector(20.0, "player.position"), deck, 0.25);
    }
}

#[test]
fn the_cart_is_steered_and_throttled_at_once_by_keys_or_a_pad() {
    for rate in VEHICLE_RATES {
        let test = Playtest::default()
            .rate(rate)
            .spawn("cart", "prefab = 'cart'")
            .spawn("player", "prefab = 'player', position = [0, 0.55, 0.2]");
        let wheel = test.place("cart/Steering wheel").handle - v(0.0, 0.55, 0.2);
        for (grab, work) in [
            (
                "mouse = { left = true }",
                "keys = { w = true }, mouse = { left = true, motion = [150, 0] }",
            ),
            (
                "pad = { right_trigger = 1 }",
                "pad = { right_trigger = 1, left_stick = [0, 1], right_stick = [0.5, 0] }",
            ),
        ] {
            let trace = test
                .clone()
                .aim(wheel)
                .at(0.5, grab)
                .at(1.0, work)
                .run(4.0, &["cart.speed", "cart.position", "cart.forward", "player.position"]);
            assert!(trace.highest([1.0, 4.0], "cart.speed") > 0.5 * CRUISE, "{work}");
            // +X is to the left.
            assert!(
                trace.vector(2.5, "cart.forward").x < -0.05,
                "{work}: {:?}",
                trace.vector(2.5, "cart.forward")
            );
            let stand = trace.vector(4.0, "cart.position")
                + trace.vector(4.0, "cart.forward") * 0.2
                + V3::y() * 0.55;
            assert_close(trace.vector(4.0, "player.position"), stand, 0.1);
        }
    }
}

#[test]
fn the_target_signals_a_hit_and_not_a_miss() {
    for rate in VEHICLE_RATES {
        for (height, speed, hits) in [(1.8, 8, 1.0), (1.8, 25, 1.0), (3.2, 8, 0.0)] {
            let trace = path(Playtest::default().rate(rate), "road", &LINE)
                .meter("score")
                .spawn("target", "prefab = 'moving_target', set = { 'path_follower.path' = 'road', 'impact.targets' = 'score' }")
                .spawn("ball", format!("prefab = 'ball', position = [2, {height}, 0], velocity = [-{speed}, 0, 0]"))
                .run(2.0, &["score.rises", "target.speed"]);
            assert_eq!(trace.number(2.0, "score.rises"), hits, "{speed} m/s at {rate}");
            assert_near(trace.number(2.0, "target.speed"), 2.0, 0.1);
        }
    }
}
