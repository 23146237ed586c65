//! A vehicle as a body on springs and tyres, and as something to ride, drive and hit.

use crate::{course::*, playtest::*};
use serde_json::json;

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

/// A glTF car whose wheels are 0.8 m cubes, squashed, each exported with other axes.
fn export_gltf(folder: &std::path::Path) -> String {
    let corners: Vec<[f32; 3]> =
        (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })).collect();
    let faces: [u16; 36] = [
        0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6,
        1, 3, 5, 3, 7, 5,
    ];
    let bytes = corners
        .iter()
        .flatten()
        .flat_map(|number| number.to_le_bytes())
        .chain(faces.into_iter().flat_map(u16::to_le_bytes));
    std::fs::write(folder.join("car.bin"), bytes.collect::<Vec<_>>()).unwrap();
    let half = 0.5f32.sqrt();
    let model = json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0, 1, 2, 3, 4] }],
        "nodes": [
            { "name": "Hull", "mesh": 0, "translation": [0, 0.9, 0], "scale": [1.4, 0.5, 3] },
            { "name": "A", "mesh": 0, "translation": [0.9, 0.4, 1.1], "scale": [0.2, 0.8, 0.8] },
            { "name": "B", "mesh": 0, "translation": [-0.9, 0.4, -1.1], "scale": [0.8, 0.8, 0.2], "rotation": [0, half, 0, half] },
            { "name": "C", "mesh": 0, "translation": [-0.9, 0.4, 1.1], "scale": [0.8, 0.2, 0.8], "rotation": [0, 0, half, half] },
            { "name": "D", "mesh": 0, "translation": [0.9, 0.4, -1.1], "scale": [0.8, 0.8, 0.2], "rotation": [0, -half, 0, half] },
        ],
        "materials": [{}],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 2 }, "indices": 1, "material": 0 }] }],
        "buffers": [{ "uri": "car.bin", "byteLength": 168 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 72 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5] },
            { "bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC2" },
        ],
    });
    std::fs::write(folder.join("car.gltf"), model.to_string()).unwrap();
    folder.join("car.gltf").display().to_string()
}

/// The same car as text FBX, with one wheel turned by a pre-rotation, as exporters often do.
fn export_fbx(folder: &std::path::Path) -> String {
    let parts = [
        ("Hull", "0,0.9,0", "1.4,0.5,3", "Lcl Rotation", "0,0,0"),
        ("A", "0.9,0.4,1.1", "0.2,0.8,0.8", "Lcl Rotation", "0,0,0"),
        ("B", "-0.9,0.4,-1.1", "0.8,0.8,0.2", "PreRotation", "0,90,0"),
        ("C", "-0.9,0.4,1.1", "0.8,0.2,0.8", "Lcl Rotation", "0,0,90"),
        ("D", "0.9,0.4,-1.1", "0.8,0.8,0.2", "Lcl Rotation", "0,-90,0"),
    ];
    let corners =
        (0..8).flat_map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { "-0.5" } else { "0.5" }));
    let corners = corners.collect::<Vec<_>>().join(",");
    let (mut objects, mut links) = (String::new(), String::new());
    for (id, (name, place, scale, turn, degrees)) in (1..).zip(parts) {
        objects += &format!(
            r#"Geometry: 10{id}, "Geometry::", "Mesh" {{
                Vertices: *24 {{
                    a: {corners}
                }}
                PolygonVertexIndex: *24 {{
                    a: 0,2,3,-2,4,5,7,-7,0,1,5,-5,2,6,7,-4,0,4,6,-3,1,3,7,-6
                }}
            }}
            Model: {id}, "Model::{name}", "Mesh" {{
                Properties70: {{
                    P: "Lcl Translation", "Vector", "", "A",{place}
                    P: "Lcl Scaling", "Vector", "", "A",{scale}
                    P: "{turn}", "Vector", "", "A",{degrees}
                }}
            }}
            "#
        );
        links += &format!("C: \"OO\",{id},0\nC: \"OO\",10{id},{id}\n");
    }
    let text = format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nObjects: {{\n{objects}}}\nConnections: {{\n{links}}}\n"
    );
    std::fs::write(folder.join("car.fbx"), text).unwrap();
    folder.join("car.fbx").display().to_string()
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
