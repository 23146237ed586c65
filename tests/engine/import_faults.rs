//! Models that are bad, too large or incomplete, and `.meta` files that clash.

use crate::{
    gltf_file::{Gltf, write},
    loaded::{Loaded, engine_for, machine},
    playtest::fulcrum,
    stage,
};
use serde_json::{Value, json};
use std::{path::Path, process::Command};

/// The exit status, and every line that was printed.
fn run(command: &mut Command) -> (i32, Vec<String>) {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text.lines().map(String::from).collect())
}

fn check(file: &Path) -> (i32, Vec<String>) {
    run(fulcrum().current_dir(file.parent().unwrap()).arg("check").arg(file.file_name().unwrap()))
}

#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let (status, lines) = check(&write(folder.path(), name, contents));
    let [line] = &lines[..] else { panic!("{lines:?}") };
    assert!(
        status == 2 && line.contains(name) && line.contains(cause) && line.len() < 260,
        "{line}"
    );
    assert_eq!(line.contains("damaged"), cause.contains("damaged"), "{line}");
}

fn square_with(change: impl FnOnce(&mut Gltf)) -> Vec<u8> {
    let mut file = Gltf::square();
    change(&mut file);
    file.glb()
}

/// The start of a PNG file, which is all that says how large it is.
fn png_header(side: u32) -> Vec<u8> {
    let chunk = [&b"IHDR"[..], &side.to_be_bytes(), &side.to_be_bytes(), &[8, 6, 0, 0, 0]].concat();
    let step = |sum: u32, _| (sum >> 1) ^ (0xEDB88320 * (sum & 1));
    let sum = !chunk.iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), step));
    [&b"\x89PNG\r\n\x1a\n\0\0\0\x0d"[..], &chunk, &sum.to_be_bytes(), b"\0\0\0\x09IDAT"].concat()
}

#[test]
fn a_bad_file_gets_one_short_line_and_is_called_damaged_only_if_it_is() {
    let (whole, fbx) =
        (Gltf::square().glb(), std::fs::read(machine("models/machine.fbx")).unwrap());
    assert_refused("cut.glb", &whole[..whole.len() - 9], "damaged");
    assert_refused("empty.glb", "", "damaged");
    assert_refused("cut.fbx", &fbx[..9000], "damaged");
    assert_refused("empty.fbx", "", "damaged");
    let mut in_latin_1 = fbx.clone();
    in_latin_1[fbx.windows(5).position(|it| it == b"Hatch").unwrap() + 1] = 0xe4;
    assert_refused("latin.fbx", in_latin_1, "Export it as glTF");
    assert_refused(
        "long.gltf",
        json!({ "asset": { "version": "2.0" }, "nodes": "x".repeat(9000) }).to_string(),
        "damaged",
    );
    assert_refused(
        "loop.glb",
        square_with(|it| it.json["nodes"][0]["children"] = json!([0])),
        "damaged (a node is its own",
    );
    assert_refused(
        "short.glb",
        square_with(|it| it.json["accessors"][0]["count"] = 5.into()),
        "damaged (an accessor runs",
    );
    assert_refused("nan.glb", square_with(|it| it.bytes[..4].fill(255)), "damaged (a vertex");
    assert_refused(
        "first.gltf",
        r#"{ "asset": { "version": "1.0" }, "nodes": {} }"#,
        "Export it as glTF 2.0",
    );
    assert_refused(
        "six.fbx",
        "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\n",
        "too old",
    );
    assert_refused("old.rgs", b"RG3D\x08\0\0\0__ROOT__", "too old");
    assert_refused("pointer.glb", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused("alone.gltf", Gltf::square().text("alone.bin"), "'alone.bin' is missing");
    let required = square_with(|it| {
        it.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"])
    });
    assert_refused(
        "gloss.glb",
        required,
        "KHR_materials_pbrSpecularGlossiness, which is not read. Export it with metallic",
    );
}

#[test]
fn a_file_that_asks_for_too_much_is_refused_from_what_it_declares() {
    let endless = square_with(|it| {
        it.json["accessors"][0] =
            json!({ "componentType": 5126, "type": "VEC3", "count": 1u64 << 40 })
    });
    assert_refused("vertices.glb", endless, "triangles, and the limit is 50000000");
    let copies = square_with(|it| {
        let places = it.add(
            "accessors",
            json!({ "componentType": 5126, "type": "VEC3", "count": 1u64 << 33 }),
        );
        it.json["nodes"][0]["extensions"] =
            json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    });
    assert_refused("copies.glb", copies, "the limit is 50000000");
    let packed = json!({ "EXT_meshopt_compression": { "count": 1u64 << 32, "byteStride": 12, "byteLength": 48 } });
    assert_refused(
        "packed.glb",
        square_with(|it| it.json["bufferViews"][0]["extensions"] = packed),
        "bytes of data, and the limit",
    );
    let chain = square_with(|it| {
        (1..9000).for_each(|node| _ = it.add("nodes", json!({ "children": [node - 1] })))
    });
    assert_refused("chain.glb", chain, "one inside another, and the limit is 500");
    for (side, count, limit) in
        [(60_000, 1, "the limit is 16384"), (16_384, 9, "pixels of texture")]
    {
        let pictures = square_with(|it| {
            let view = it.view(&png_header(side));
            (0..count).for_each(|_| it.paint(json!({ "bufferView": view })));
        });
        assert_refused("pictures.glb", pictures, limit);
    }
}

#[test]
fn what_cannot_be_shown_is_a_warning_and_the_shape_still_loads() {
    type Change = fn(&mut Gltf);
    let cases: [(Change, &str); 5] = [
        (|it| it.paint(json!({ "uri": "gone.png" })), "'gone.png' is missing"),
        (
            |it| it.paint(json!({ "name": "Rust", "bufferView": 0 })),
            "'Rust' is left out, because it cannot be decoded",
        ),
        (
            |it| it.json["extensionsUsed"] = json!(["KHR_materials_sheen", "ACME_x"]),
            "without KHR_materials_sheen, ACME_x",
        ),
        (
            |it| _ = it.show("Wire", json!({ "attributes": { "POSITION": 0 }, "mode": 1 })),
            "points and lines",
        ),
        (
            |it| (0..3000).for_each(|_| _ = it.add("nodes", json!({ "name": "Bolt" }))),
            "2999 of its nodes",
        ),
    ];
    for (change, warning) in cases {
        let folder = tempfile::tempdir().unwrap();
        let file = write(folder.path(), "it.glb", square_with(change));
        let (status, lines) = check(&file);
        assert!(
            status == 0
                && lines.len() == 2
                && lines[0].contains("2 triangles")
                && lines[1].contains(warning),
            "{lines:?}"
        );
        let test = write(
            folder.path(),
            "it.toml",
            "seconds = 0.1\nspawn = [{ model = 'it.glb' }, { model = 'it.glb' }]",
        );
        let (status, lines) = run(fulcrum().arg("playtest").arg(test));
        assert!(
            status == 0 && lines.len() == 2 && lines[1].starts_with("warning: it.glb: "),
            "{lines:?}"
        );
    }
}

#[test]
fn check_gives_a_models_size_and_contents_and_warns_of_a_wrong_unit() {
    let summary = "machine.fbx: 3.300 m wide, 1.600 m high and 0.835 m deep, with 832 triangles, 5 materials and 2 textures";
    assert_eq!(check(&machine("models/machine.fbx")), (0, vec![summary.into()]));
    for (scale, warning) in [(180.0, "it is 180 m long"), (0.0018, "it is only 1.80 mm long")] {
        let folder = tempfile::tempdir().unwrap();
        let file = square_with(|it| it.json["nodes"][0]["scale"] = json!([scale, scale, scale]));
        let (status, lines) = check(&write(folder.path(), "it.glb", file));
        assert!(
            status == 0 && lines[1].contains(warning) && lines[1].contains("wrong unit"),
            "{lines:?}"
        );
    }
}

#[test]
fn a_model_reads_nothing_outside_its_data_folder() {
    let (folder, square) = (tempfile::tempdir().unwrap(), Gltf::square());
    let outside = write(folder.path(), "outside.bin", &square.bytes);
    let mut uris = vec![
        "../../outside.bin".into(),
        "..%2F..%2Foutside.bin".into(),
        outside.display().to_string(),
        format!("file://{}", outside.display()),
    ];
    let model = write(folder.path(), "data/models/it.gltf", "");
    #[cfg(unix)]
    uris.push(
        std::os::unix::fs::symlink(&outside, model.with_file_name("link.bin"))
            .map(|()| "link.bin".into())
            .unwrap(),
    );
    for uri in uris {
        std::fs::write(&model, square.text(&uri)).unwrap();
        let (status, lines) = check(&model);
        assert!(
            status == 2 && lines[0].contains("outside the level's data folder"),
            "{uri}: {lines:?}"
        );
    }
    // The engine's own importer would take an FBX's texture from any folder above it.
    std::fs::copy(machine("models/textures/plates.png"), folder.path().join("plates.png")).unwrap();
    let fbx = write(
        folder.path(),
        "data/models/it.fbx",
        std::fs::read(machine("models/machine.fbx")).unwrap(),
    );
    assert_eq!(Loaded::from(&fbx).drawn("").textured, 0);
    std::fs::rename(
        folder.path().join("plates.png"),
        write(folder.path(), "data/maps/deep/plates.png", ""),
    )
    .unwrap();
    assert_eq!(Loaded::from(&fbx).drawn("").textures, 1);
}

/// Every number in the document in turn becomes a small, a large and a negative one.
#[test]
fn no_wrong_number_in_a_file_causes_a_panic() {
    fn numbers(json: &Value, path: String, found: &mut Vec<String>) {
        match json {
            Value::Array(items) => items
                .iter()
                .take(2)
                .enumerate()
                .for_each(|(at, it)| numbers(it, format!("{path}/{at}"), found)),
            Value::Object(all) => {
                all.iter().for_each(|(key, it)| numbers(it, format!("{path}/{key}"), found))
            }
            _ => found.extend(json.is_number().then_some(path)),
        }
    }
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Vec::new());
    for name in ["machine_merged.glb", "machine_draco.glb"] {
        let bytes = std::fs::read(machine("models").join(name)).unwrap();
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let (json, mut paths) =
            (serde_json::from_slice::<Value>(&bytes[20..end]).unwrap(), Vec::new());
        numbers(&json, String::new(), &mut paths);
        for (path, wrong) in paths
            .iter()
            .flat_map(|path| [json!(3), json!(u64::MAX), json!(-1e30)].map(|it| (path, it)))
        {
            let mut file = Gltf { json: json.clone(), bytes: bytes[end + 8..].to_vec() };
            *file.json.pointer_mut(path).unwrap() = wrong;
            files.push(write(folder.path(), &format!("{0}/{0}.glb", files.len()), file.glb()));
        }
    }
    let (status, lines) = run(fulcrum().arg("check").args(&files));
    assert!(status == 2 && lines.len() >= files.len() && files.len() > 300);
    assert_eq!(lines.iter().find(|line| line.contains("panicked")), None);
}

/// A level in `folder` with an instance of a model or a prefab, saved as `name`.
fn level_with(used: &Path, name: &str) -> std::path::PathBuf {
    let ((engine, path), level) = (engine_for(used), used.parent().unwrap().with_file_name(name));
    let mut scene =
        fulcrum_assets::load_level(&engine, "data/templates/level.rgs".as_ref()).unwrap();
    fulcrum_models::instantiate(
        &fulcrum_assets::load_model(&engine.resource_manager, &path).unwrap(),
        &mut scene,
    );
    stage::save(&mut scene, &level);
    level
}

const META: &str = "(\r\n    resource_id: \"AAAAAAAA-2222-4333-8444-555555555555\",\r\n)";

#[test]
fn a_meta_file_with_a_byte_order_mark_works_and_a_copied_one_is_reported_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let model = write(folder.path(), "data/pump/it.glb", Gltf::square().glb());
    write(folder.path(), "data/pump/it.glb.meta", META);
    let level = level_with(&model, "level.rgs");
    let wide: Vec<_> =
        "\u{feff}".encode_utf16().chain(META.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for meta in [wide, format!("\u{feff}{META}").into()] {
        write(folder.path(), "data/pump/it.glb.meta", meta);
        assert_eq!(check(&level), (0, vec!["level.rgs: no problems".into()]));
    }
    for copy in ["Copy of pump", "pump - Copy"] {
        let other = write(
            folder.path(),
            &format!("data/{copy}/it.glb"),
            std::fs::read(machine("models/machine.glb")).unwrap(),
        );
        write(folder.path(), &format!("data/{copy}/it.glb.meta"), META);
        let both = format!("'pump/it.glb.meta' and '{copy}/it.glb.meta' have the same UUID");
        assert!(check(&level).1.iter().any(|line| line.replace('\\', "/").contains(&both)));
        assert_eq!(Loaded::from(&level).drawn("it.glb").triangles, 2);
        assert_eq!(Loaded::from(&level_with(&other, "other.rgs")).drawn("it.glb").triangles, 832);
    }
}

#[test]
fn a_bad_model_in_a_level_is_one_line_and_a_repeated_warning_has_a_count() {
    let folder = tempfile::tempdir().unwrap();
    let many = square_with(|it| {
        (0..9).for_each(|node| _ = it.add("nodes", json!({ "name": format!("Part {node}") })))
    });
    let model = write(folder.path(), "data/pump/it.glb", &many);
    write(folder.path(), "data/pump/it.glb.meta", META);
    level_with(&model, "level.rgs");
    let lines = |spawns: &str| {
        let test = write(
            folder.path(),
            "it.toml",
            format!("seconds = 0.1\nlevel = 'data/level.rgs'\nspawn = [{spawns}]"),
        );
        run(fulcrum().arg("playtest").arg(test)).1.split_off(1)
    };
    let reversed = "{ prefab = 'lever', set = { 'lever.min' = 90 } },".repeat(40);
    assert!(
        matches!(&lines(&reversed)[..], [line] if line.ends_with("(40 times)")),
        "{:?}",
        lines(&reversed)
    );
    std::fs::write(&model, &many[..40]).unwrap();
    assert!(
        matches!(&lines("")[..], [line] if line.starts_with("warning: it.glb: it is damaged")),
        "{:?}",
        lines("")
    );
}

#[test]
fn a_load_that_cannot_end_times_out_and_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("data/prefabs/snake.rgs");
    write(folder.path(), "data/prefabs/snake.rgs.meta", META);
    stage::save(&mut fyrox::scene::Scene::new(), &inner);
    // Two prefabs, each of which has the other in it.
    let outer = level_with(&inner, "prefabs/tail.rgs");
    write(folder.path(), "data/prefabs/tail.rgs.meta", META.replace("AAAA", "BBBB"));
    std::fs::rename(level_with(&outer, "loop.rgs"), &inner).unwrap();
    let (status, lines) = run(fulcrum().env("FULCRUM_LOAD_SECONDS", "1").arg("check").arg(&outer));
    assert!(
        status == 2
            && lines.len() == 1
            && lines[0].contains("snake.rgs'")
            && lines[0].contains("had not loaded after 1 s"),
        "{lines:?}"
    );
}

#[test]
fn a_stock_game_gets_the_loader_and_reads_marked_and_copied_meta_files_from_its_own_folder() {
    // The engine reads from the working directory, which only a process of its own can have.
    const CHILD: &str = "FULCRUM_TEST_STOCK_GAME";
    if std::env::var_os(CHILD).is_some() {
        let mut engine = fyrox::engine::executor::Executor::new(None);
        engine.add_plugin(fulcrum_models::ModelsPlugin::default());
        let it = fulcrum_assets::load_model(&engine.resource_manager, "data/pump/it.glb".as_ref())
            .unwrap();
        let mut scene = fyrox::scene::Scene::new();
        let root = fulcrum_models::instantiate(&it, &mut scene);
        assert_eq!(fulcrum_models::drawn(&scene.graph, root).triangles, 2);
        assert_eq!(Some(it.resource_uuid()), fulcrum_models::read_id(META.as_bytes()));
        let escape =
            fulcrum_assets::load_model(&engine.resource_manager, "data/escape.gltf".as_ref());
        return assert!(
            escape.unwrap_err().to_string().contains("outside the level's data folder")
        );
    }
    let (folder, marked) = (tempfile::tempdir().unwrap(), format!("\u{feff}{META}"));
    for name in ["a copy", "pump", "pump 2"] {
        write(folder.path(), &format!("data/{name}/it.glb"), Gltf::square().glb());
        write(folder.path(), &format!("data/{name}/it.glb.meta"), &marked);
    }
    write(folder.path(), "outside.bin", Gltf::square().bytes);
    write(folder.path(), "data/escape.gltf", Gltf::square().text("../outside.bin"));
    let mut child = Command::new(std::env::current_exe().unwrap());
    let (status, lines) = run(child
        .args(["a_stock_game_gets_the_loader", "--nocapture"])
        .env(CHILD, "1")
        .current_dir(folder.path()));
    assert!(
        status == 0 && lines.iter().filter(|line| line.contains("have the same UUID")).count() == 2,
        "{lines:#?}"
    );
    assert_eq!(
        std::fs::read_to_string(folder.path().join("data/pump/it.glb.meta")).unwrap(),
        marked
    );
}
