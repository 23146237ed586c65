//! A vehicle's model may face any way.

use crate::{
    course::path,
    gltf_file::{Gltf, write},
    playtest::*,
};
use fyrox::core::algebra::UnitQuaternion;
use serde_json::json;

const ROAD: [[f32; 2]; 3] = [[0.0, 0.0], [0.0, 14.0], [14.0, 28.0]];
const NUMBERED: [&str; 4] = ["W1", "W2", "W3", "W4"];

/// A car that would face +Z but for `turn`. The first two wheels are in front, and each is a square of 0.8 m.
fn car(folder: &std::path::Path, turn: V3, names: [&str; 4]) -> String {
    let mut file = Gltf::empty();
    let corners: Vec<_> =
        (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })).collect();
    let (positions, strip) = (
        file.vectors(&corners),
        file.accessor(&[0, 1, 2, 3, 7, 1, 5, 0, 4, 2, 6, 7, 4, 5], 5121, "SCALAR", 14),
    );
    let hull = file.show(
        "Hull",
        json!({ "attributes": { "POSITION": positions }, "indices": strip, "mode": 5 }),
    );
    (file.json["nodes"][hull]["translation"], file.json["nodes"][hull]["scale"]) =
        (json!([0, 0.9, 0]), json!([1.4, 0.5, 3]));
    for (name, [x, z]) in
        names.into_iter().zip([[0.9, 1.1], [-0.9, 1.1], [0.9, -1.1], [-0.9, -1.1]])
    {
        file.add("nodes", json!({ "name": name, "mesh": 0, "translation": [x, 0.4, z], "scale": [0.2, 0.8, 0.8] }));
    }
    let turn = UnitQuaternion::from_scaled_axis(turn.map(f32::to_radians));
    file.add(
        "nodes",
        json!({ "name": "Car", "children": [0, 1, 2, 3, 4], "rotation": turn.coords.as_slice() }),
    );
    let wheels = names.map(|name| format!("car/{name}"));
    let model = write(folder, "car.glb", file.glb());
    format!(
        "model = '{}', body = 'dynamic', scripts = ['path_follower'], set = {{ 'path_follower.path' = 'road', 'path_follower.max_speed' = 4, 'path_follower.wheels' = {wheels:?}",
        model.display()
    )
}

/// Drives round a bend, and requires that `leader` is ahead of `trailer` and rolls forwards.
#[track_caller]
fn assert_drives(test: Playtest, [leader, trailer]: [&str; 2]) {
    let probes = [
        format!("car/{leader}.position"),
        format!("car/{trailer}.position"),
        format!("car/{leader}.up"),
    ];
    let mut watch = vec!["car.velocity", "car.finished", "car/Hull.position"];
    watch.extend(probes.iter().map(String::as_str));
    let trace = path(test.rate(60), "road", &ROAD).run(14.0, &watch);
    for (time, way) in [(2.0, V3::z()), (7.5, v(1.0, 0.0, 1.0).normalize())] {
        assert_close(trace.vector(time, "car.velocity"), way * 4.0, 0.3);
        assert_close(
            trace.vector(time, &probes[0]) - trace.vector(time, &probes[1]),
            way * 2.2,
            0.15,
        );
        let [before, after] = [time, time + 0.1].map(|time| trace.vector(time, &probes[2]));
        let (speed, radius) = (4.0f32, 0.4);
        assert_close(before.cross(&after), V3::y().cross(&way) * (0.1 * speed / radius).sin(), 0.1);
    }
    assert!(trace.flag(14.0, "car.finished"));
    assert_close(trace.vector(14.0, "car/Hull.position"), v(14.0, 0.9, 28.0), 0.5);
}

#[test]
fn its_wheels_names_say_which_end_is_the_front_along_any_axis() {
    let cases = [
        (v(0.0, 90.0, 0.0), ["Wheel_FL", "Wheel_FR", "Wheel_RL", "Wheel_RR"]),
        (v(0.0, -90.0, 0.0), ["wheelFrontL", "wheelFrontR", "wheelL", "wheelR"]),
        (v(0.0, 180.0, 0.0), ["A", "B", "Rear left", "Rear right"]),
        (v(0.0, 35.0, 0.0), ["tyre-f-1", "tyre-f-2", "tyre-b-1", "tyre-b-2"]),
        // It has +Z up, and faces -Y.
        (v(90.0, 0.0, 0.0), ["front1", "front2", "back1", "back2"]),
    ];
    for (turn, names) in cases {
        let folder = tempfile::tempdir().unwrap();
        let spawn = format!("{} }}, rotation = {}", car(folder.path(), turn, names), xyz(-turn));
        assert_drives(Playtest::default().spawn("car", spawn), [names[0], names[2]]);
    }
}

#[test]
fn with_no_such_names_it_rolls_as_its_wheels_do_and_one_setting_turns_it_round() {
    let folder = tempfile::tempdir().unwrap();
    let model = car(folder.path(), v(0.0, 90.0, 0.0), NUMBERED);
    for (set, heading, ends) in [("false", -90, ["W1", "W3"]), ("true", 90, ["W3", "W1"])] {
        let spawn = format!(
            "{model}, 'path_follower.turned_round' = {set} }}, rotation = [0, {heading}, 0]"
        );
        assert_drives(Playtest::default().spawn("car", spawn), ends);
    }
}

#[test]
fn it_drives_under_a_mirrored_parent() {
    for (mirror, turn, heading) in
        [("-1, 1, 1", 0.0, 0), ("-1, 1, 1", 90.0, -90), ("1, 1, -1", 0.0, 180)]
    {
        let (folder, names) = (tempfile::tempdir().unwrap(), ["FL", "FR", "RL", "RR"]);
        let spawn = format!(
            "{} }}, parent = 'mirror', rotation = [0, {heading}, 0]",
            car(folder.path(), V3::y() * turn, names)
        );
        assert_drives(
            Playtest::default().spawn("mirror", format!("scale = [{mirror}]")).spawn("car", spawn),
            ["FL", "RL"],
        );
    }
}
