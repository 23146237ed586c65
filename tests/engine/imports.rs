//! Valid models give the shapes and places that their specifications say.

use crate::{
    gltf_file::{FLOAT, Gltf, SQUARE, floats, write},
    loaded::{Loaded, machine},
    playtest::{Playtest, V3, assert_close, assert_near, fulcrum, v},
    stage,
};
use fulcrum_protocol::prelude::*;
use fyrox::{
    resource::model::ModelResourceExtension,
    scene::{
        animation::AnimationPlayer,
        light::{BaseLight, spot::SpotLight},
        mesh::buffer::{VertexAttributeUsage, VertexReadTrait},
    },
};
use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::json;
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

const UNIT: [[f32; 3]; 2] = [[0.0; 3], [1.0, 1.0, 0.0]];
const EXPORTS: [&str; 9] = [
    ".glb",
    ".gltf",
    ".fbx",
    "_z_up.fbx",
    "_packed.glb",
    "_merged.glb",
    "_draco.glb",
    "_webp.glb",
    "_ktx2.glb",
];

#[test]
fn every_export_of_the_machine_has_its_modelled_bounds_and_triangles() {
    // A box has 12 triangles, a rod of n sides 4n - 4, and the ring 24 by 6 quads.
    let rod = |sides: f32| 4.0 * sides - 4.0;
    let textured = 6.0 * 12.0 + rod(16.0);
    let plain = 2.0 * 12.0 + 288.0 + 3.0 * rod(6.0) + rod(8.0) + 5.0 * rod(16.0);
    for end in EXPORTS {
        let file = machine(&format!("models/machine{end}"));
        let test = Playtest::default()
            .spawn("it", format!("model = '{}', position = [0, 1, 0]", file.display()));
        let trace = test.run(0.1, &["it.low", "it.high", "it.triangles", "it.textured"]);
        assert_close(trace.vector(0.1, "it.low"), v(-2.5, 1.0, -0.465), 0.001);
        assert_close(trace.vector(0.1, "it.high"), v(0.8, 2.6, 0.37), 0.001);
        let counts = ["it.triangles", "it.textured"].map(|probe| trace.number(0.1, probe));
        assert_eq!(counts, [textured + plain, textured], "{end}");
    }
}

#[test]
fn a_playtest_scales_an_fbx_from_its_true_size_along_the_worlds_axes() {
    let file = machine("models/machine_z_up.fbx");
    // The last is how a playtest had to convert centimetres itself.
    for (scale, high) in [("1, 2, 3", v(0.8, 3.2, 1.11)), ("0.01, 0.01, 0.01", v(0.8, 1.6, 0.37))] {
        let test = Playtest::default()
            .spawn("it", format!("model = '{}', scale = [{scale}]", file.display()));
        assert_close(test.run(0.1, &["it.high"]).vector(0.1, "it.high"), high, 0.001);
    }
}

#[test]
fn a_shared_mesh_one_with_no_material_and_one_in_base64_are_solid() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/blocks");
    let output = fulcrum().args(["playtest", cases]).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("3 passed") && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn lists_strips_and_fans_face_the_same_way_with_any_indices_or_none() {
    for (mode, corners) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])] {
        for (size, component_type) in [(0, 0), (1, 5121), (2, 5123), (4, 5125)] {
            let (mut file, mut primitive) = (Gltf::empty(), json!({ "mode": mode }));
            let mut points = SQUARE.to_vec();
            if size == 0 {
                points = corners.iter().map(|&corner: &usize| SQUARE[corner]).collect();
            } else {
                let bytes: Vec<_> =
                    corners.iter().flat_map(|it| it.to_le_bytes()[..size].to_vec()).collect();
                primitive["indices"] =
                    file.accessor(&bytes, component_type, "SCALAR", corners.len()).into();
            }
            primitive["attributes"] = json!({ "POSITION": file.vectors(&points) });
            file.show("Square", primitive);
            let it = file.load();
            assert_eq!((it.drawn("").triangles, it.facing_area("")), (2, V3::z()), "mode {mode}");
            let data = it.scene.graph[it.node("Square")].as_mesh().surfaces()[0].data();
            let is_flat = |normal| normal == V3::z();
            assert!(
                data.data_ref()
                    .vertex_buffer
                    .iter()
                    .all(|it| is_flat(it.read_3_f32(VertexAttributeUsage::Normal).unwrap()))
            );
        }
    }
}

#[test]
fn quantised_interleaved_and_sparse_accessors_give_their_numbers() {
    // The component type, its size, the two stored values, and what they stand for when normalised.
    let kinds = [
        (5120, 1, [-128, 127], -1.0),
        (5121, 1, [0, 255], 0.0),
        (5122, 2, [-32768, 32767], -1.0),
        (5123, 2, [0, 65535], 0.0),
    ];
    for (component_type, size, stored, least) in kinds {
        for normalized in [true, false] {
            let vertex = |corner: [f32; 3]| {
                let numbers = corner
                    .into_iter()
                    .flat_map(|it| i32::to_le_bytes(stored[it as usize])[..size].to_vec());
                // Another attribute's bytes come before it and after it.
                [0xEE; 4].into_iter().chain(numbers).chain([0xEE; 12]).take(16).collect::<Vec<_>>()
            };
            let mut file = Gltf::empty();
            let positions = file.accessor(&SQUARE.map(vertex).concat(), component_type, "VEC3", 4);
            file.json["bufferViews"][0]["byteStride"] = 16.into();
            file.json["accessors"][0]["byteOffset"] = 4.into();
            file.json["accessors"][0]["normalized"] = normalized.into();
            file.show("Square", json!({ "attributes": { "POSITION": positions }, "mode": 6 }));
            let [low, high] = if normalized { [least, 1.0] } else { stored.map(|it| it as f32) };
            file.load().assert_corners("", [[low; 3], [high, high, low]], 0.0);
        }
    }
    for (has_base, high) in [(true, [1.0, 5.0, 7.0]), (false, [0.5, 5.0, 7.0])] {
        let mut file = Gltf::square();
        let (indices, values) = (file.view(&[2]), file.view(&floats(&[[0.5, 5.0, 7.0]])));
        let accessor = file.json["accessors"][0].as_object_mut().unwrap();
        let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
        accessor.insert("sparse".into(), sparse);
        accessor.retain(|key, _| has_base || key != "bufferView");
        file.load().assert_corners("", [[0.0; 3], high], 0.0);
    }
}

#[test]
fn matrices_mirrors_and_parents_place_their_nodes_and_only_the_chosen_scene_is_drawn() {
    let mut file = Gltf::square();
    // X becomes -2 Z, and Z becomes -X: a mirror.
    let matrix = [0, 0, -2, 0, 0, 3, 0, 0, -1, 0, 0, 0, 10, 20, 30, 1];
    file.add("nodes", json!({ "name": "Mirrored", "mesh": 0, "matrix": matrix }));
    let turned = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
    file.add(
        "nodes",
        json!({ "name": "Parent", "children": [3], "rotation": turned, "scale": [2, 2, 2] }),
    );
    file.add("nodes", json!({ "name": "Child", "mesh": 0, "translation": [1, 0, 0] }));
    file.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1, 2] }]);
    let first = file.load();
    assert_eq!(first.drawn("").triangles, 2);
    first.assert_corners("", UNIT, 0.0);
    file.json["scene"] = 1.0.into();
    let second = file.load();
    assert_eq!(second.drawn("").triangles, 4);
    second.assert_corners("Mirrored", [[10.0, 20.0, 28.0], [10.0, 23.0, 30.0]], 1e-5);
    second.assert_corners("Child", [[-2.0, 2.0, 0.0], [0.0, 4.0, 0.0]], 1e-5);
}

#[test]
fn gpu_instances_are_each_drawn_and_a_mirrored_one_keeps_its_front() {
    let mut file = Gltf::square();
    let attributes = json!({
        "TRANSLATION": file.vectors(&[[0.0; 3], [5.0, 0.0, 0.0], [0.0, 0.0, 3.0]]),
        "SCALE": file.vectors(&[[1.0; 3], [2.0; 3], [-1.0, 1.0, 1.0]]),
    });
    file.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    let it = file.load();
    it.assert_corners("", [[-1.0, 0.0, 0.0], [7.0, 2.0, 3.0]], 0.0);
    assert_eq!((it.drawn("").triangles, it.facing_area("")), (6, V3::z() * 6.0));
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node_and_is_measured_at_rest() {
    let mut file = Gltf::square();
    // More joints than the engine's shader has, of which the square uses two.
    let joints: Vec<_> = (0..300)
        .map(|it| {
            file.add("nodes", json!({ "name": format!("Joint {it}"), "translation": [0, 0, it] }))
        })
        .collect();
    let back = fyrox::core::algebra::Matrix4::new_translation(&v(-4.0, 0.0, 0.0));
    let binds = file.vectors::<16>(&[back.as_slice().try_into().unwrap(); 300]);
    file.json["nodes"][0]["skin"] =
        file.add("skins", json!({ "joints": joints, "inverseBindMatrices": binds })).into();
    file.json["nodes"][0]["translation"] = json!([50, 50, 50]);
    let indices: Vec<_> =
        [[10u16, 290, 0, 0]; 4].as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
    let (indices, weights) =
        (file.accessor(&indices, 5123, "VEC4", 4), file.vectors(&[[0.5, 0.5, 0.0, 0.0]; 4]));
    let attributes = &mut file.json["meshes"][0]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (indices.into(), weights.into());
    let mut it = file.load();
    let joint = it.node("Joint 10");
    it.scene.graph[joint].set_position_xyz(9.0, 9.0, 9.0);
    it.scene.graph.update_hierarchical_data();
    it.assert_corners("", [[-4.0, 0.0, 150.0], [-3.0, 1.0, 150.0]], 1e-4);
}

/// The square, held at `seconds` into a clip whose keys are at 0 and 2.
fn animated<const N: usize>(
    path: &str,
    interpolation: &str,
    keys: &[[f32; N]],
    seconds: f32,
) -> Loaded {
    let mut file = Gltf::square();
    file.json["meshes"][0]["primitives"][0]["targets"] =
        json!([{ "POSITION": file.vectors(&[[0.0, 0.0, 8.0]; 4]) }]);
    let sampler = json!({ "input": file.vectors(&[[0.0], [2.0]]), "output": file.vectors(keys), "interpolation": interpolation });
    file.add("animations", json!({ "samplers": [sampler], "channels": [{ "sampler": 0, "target": { "node": 0, "path": path } }] }));
    let mut it = file.load();
    let player = it.node("AnimationPlayer");
    for clip in
        it.scene.graph[player].cast_mut::<AnimationPlayer>().unwrap().animations_mut().iter_mut()
    {
        clip.set_speed(0.0).set_time_position(seconds);
    }
    for _ in 0..2 {
        it.scene.graph.update(Default::default(), 0.01, Default::default());
    }
    it
}

#[test]
fn animations_interpolate_as_the_specification_says() {
    let low = |it: Loaded| it.drawn("").corners.unwrap()[0];
    let line = [[0.0; 3], [4.0, 0.0, 0.0]];
    assert_near(low(animated("translation", "LINEAR", &line, 0.5)).x, 1.0, 1e-4);
    assert_near(low(animated("translation", "STEP", &line, 1.9)).x, 0.0, 1e-4);
    assert_near(low(animated("weights", "LINEAR", &[[0.0], [1.0]], 0.5)).z, 2.0, 1e-3);
    // Hermite's basis at a quarter is 10/64 for the end, and 9/64 for the first slope times the span.
    let spline = [[0.0; 3], [0.0; 3], [3.0, 0.0, 0.0], [0.0; 3], [4.0, 0.0, 0.0], [0.0; 3]];
    assert_near(
        low(animated("translation", "CUBICSPLINE", &spline, 0.5)).x,
        (4.0 * 10.0 + 6.0 * 9.0) / 64.0,
        1e-3,
    );
    // 160° about Y, with its sign reversed. It goes the short way, at an even rate.
    let (sin, cos) = 80f32.to_radians().sin_cos();
    let it = animated("rotation", "LINEAR", &[[0.0, 0.0, 0.0, 1.0], [0.0, -sin, 0.0, -cos]], 0.55);
    let turn = it.scene.graph[it.node("Square")].local_transform().rotation().scaled_axis();
    assert_close(turn.map(f32::to_degrees), V3::y() * 44.0, 0.05);
}

#[test]
fn a_spot_light_shines_along_its_nodes_minus_z_with_its_cone_and_range() {
    let mut file = Gltf::square();
    let spot = json!({ "type": "spot", "range": 7, "spot": { "innerConeAngle": 0.2, "outerConeAngle": FRAC_PI_2 / 3.0 } });
    file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot, { "type": "directional", "intensity": 1366 }] } });
    file.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    for (light, name) in ["Torch", "Sun"].into_iter().enumerate() {
        file.add(
            "nodes",
            json!({ "name": name, "extensions": { "KHR_lights_punctual": { "light": light } } }),
        );
    }
    let it = file.load();
    let (_, torch) = it.scene.graph.find_component::<SpotLight>(it.node("Torch")).unwrap();
    assert_close(-torch.up_vector(), -V3::z(), 1e-5);
    assert_close(
        v(torch.hotspot_cone_angle(), torch.full_cone_angle().to_degrees(), torch.distance()),
        v(0.4, 60.0, 7.0),
        1e-3,
    );
    assert_eq!(
        it.scene.graph.find_component::<BaseLight>(it.node("Sun")).unwrap().1.intensity(),
        2.0
    );
}

#[test]
fn files_beside_a_gltf_are_found_in_any_folder_of_the_data_and_by_any_name() {
    let picture = std::fs::read(machine("models/textures/plates.png")).unwrap();
    let names = [
        ("data/models/my parts/50% off", "my%20parts/50%25%20off"),
        ("data/models/as it stands 100%", "as it stands 100%"),
        ("data/models/a%20b", "a%20b"),
        ("data/models/maps/Türen", "maps\\T%C3%BCren"),
        ("data/shared/x", "./../shared/x"),
    ];
    for (path, uri) in names {
        let (folder, mut file) = (tempfile::tempdir().unwrap(), Gltf::square());
        file.paint(json!({ "uri": format!("{uri}.png") }));
        write(folder.path(), &format!("{path}.png"), &picture);
        write(folder.path(), &format!("{path}.bin"), &file.bytes);
        let text = format!("\u{feff}{}\r\n", file.text(&format!("{uri}.bin")));
        let it = Loaded::from(&write(folder.path(), "data/models/100% IT.GLTF", text));
        assert_eq!((it.drawn("").textured, it.drawn("").textures), (2, 1), "{uri}");
        it.assert_corners("", UNIT, 0.0);
    }
}

#[test]
fn a_flat_mesh_is_a_dynamic_body_like_any_other() {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), Gltf::square());
    let line = file.accessor(&floats(&SQUARE[..3]), FLOAT, "VEC3", 3);
    file.show("Triangle", json!({ "attributes": { "POSITION": line } }));
    let model = write(folder.path(), "flat.glb", file.glb());
    let spawn = format!(
        "model = '{}', body = 'dynamic', position = [0, 1, 0], rotation = [90, 0, 0]",
        model.display()
    );
    assert_near(
        Playtest::default()
            .spawn("it", spawn)
            .run(2.0, &["it.position.y"])
            .number(2.0, "it.position.y"),
        0.0,
        0.02,
    );
}

/// Saved levels find their nodes by these names.
#[test]
fn namesakes_get_the_names_that_the_engines_own_loader_gives_and_the_rest_are_numbered() {
    let tree = prop::collection::vec((0..5usize, any::<prop::sample::Index>()), 1..14);
    let config = ProptestConfig { cases: 60, failure_persistence: None, ..Default::default() };
    let rng = proptest::test_runner::TestRng::deterministic_rng(config.rng_algorithm);
    let check = |tree: Vec<(usize, prop::sample::Index)>| {
        let (folder, mut file) = (tempfile::tempdir().unwrap(), Gltf::square());
        for (index, (name, parent)) in tree.iter().enumerate() {
            let name = ["", "Arm", "Left", "Right", "Bolt"][*name];
            let node = file.add(
                "nodes",
                json!({ "name": name, "children": [], "translation": [index + 1, 0, 0] }),
            );
            if let Some(serde_json::Value::Array(children)) =
                file.json["nodes"][parent.index(node)].get_mut("children")
            {
                children.push(node.into());
            }
        }
        (file.json["accessors"][0]["min"], file.json["accessors"][0]["max"]) =
            (json!(UNIT[0]), json!(UNIT[1]));
        let (model, mut stock, mut assets) =
            (write(folder.path(), "it.glb", file.glb()), stage::engine(), fulcrum::assets());
        let path = assets.find("".as_ref(), &model).unwrap();
        assets.install(&mut stock);
        let mut theirs = fyrox::scene::Scene::new();
        fulcrum_assets::load_model(&stock.resource_manager, &path)
            .unwrap()
            .instantiate(&mut theirs);
        let ours = Loaded::from(&model).scene;
        let by_index = |graph: &Graph| {
            let mut nodes: Vec<_> = graph
                .linear_iter()
                .map(|it| (it.local_transform().position().x as u32, it.name_owned()))
                .collect();
            nodes.sort();
            nodes.into_iter().map(|(_, name)| name).collect::<Vec<_>>()
        };
        let (ours, theirs) = (by_index(&ours.graph), by_index(&theirs.graph));
        for (index, name) in theirs.iter().enumerate() {
            prop_assert_eq!(
                *name == ours[index],
                !theirs[..index].contains(name),
                "{:?} {:?}",
                ours,
                theirs
            );
            prop_assert!(!ours[..index].contains(&ours[index]));
        }
        Ok(())
    };
    TestRunner::new_with_rng(config, rng).run(&tree, check).unwrap();
}
