//! `fulcrum check`, on levels that each have one mistake.

use crate::{
    models,
    playtest::{Playtest, fulcrum},
    stage,
};
use fulcrum_input::Input;
use fulcrum_lever::Lever;
use fulcrum_path_follower::PathFollower;
use fulcrum_protocol::{Wire, prelude::*};
use fyrox::{
    engine::executor::Executor,
    scene::{Scene, collider::Collider},
};
use std::path::Path;

/// A level with a player, a lever that is wired to a door, and a vehicle on a path.
struct Level {
    engine: Executor,
    scene: Scene,
}

impl Level {
    fn new() -> Self {
        let mut level = Self { engine: stage::engine(), scene: Scene::new() };
        fulcrum::add_plugins(&mut level.engine, &Input::default());
        let [.., door, path] = ["player", "lever", "crate", "vehicle", "door", "path"]
            .map(|prefab| level.add(prefab, [0.0; 3]));
        for z in [0.0, 20.0] {
            level.waypoint([0.0, 0.0, z]);
        }
        *level.lever().targets = vec![Wire { target: door, input: String::new() }];
        *level.vehicle().path = path;
        level
    }

    fn add(&mut self, prefab: &str, position: [f32; 3]) -> Handle<Node> {
        stage::spawn(&self.engine, &mut self.scene, prefab, position)
    }

    fn waypoint(&mut self, position: [f32; 3]) {
        let (waypoint, path) = (self.add("waypoint", position), self.find("Path"));
        self.scene.graph.link_nodes(waypoint, path);
    }

    fn find(&self, name: &str) -> Handle<Node> {
        self.scene.graph.find_handle_by_name_from_root(name)
    }

    fn node(&mut self, name: &str) -> &mut Node {
        let node = self.find(name);
        &mut self.scene.graph[node]
    }

    fn delete(&mut self, name: &str) {
        self.scene.graph.remove_node(self.find(name));
    }

    fn lever(&mut self) -> &mut Lever {
        self.node("Lever").try_get_script_mut().unwrap()
    }

    fn vehicle(&mut self) -> &mut PathFollower {
        self.node("Vehicle").try_get_script_mut().unwrap()
    }

    fn text(mut self) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        stage::save(&mut self.scene, file.path());
        std::fs::read_to_string(file).unwrap()
    }
}

/// The exit status, and the lines of standard output.
fn check(files: &[impl AsRef<Path>]) -> (i32, Vec<String>) {
    let mut command = fulcrum();
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let output = command.arg("check").args(files.iter().map(AsRef::as_ref)).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect(),
    )
}

#[track_caller]
fn assert_finds(folder: &Path, level: &str, status: i32, words: &str) {
    let file = folder.join("level.rgs");
    std::fs::write(&file, level).unwrap();
    let (found, lines) = check(&[file]);
    assert!(
        found == status && lines.len() == 1 && lines[0].contains(words),
        "{words}: {found}, {lines:?}"
    );
}

#[test]
fn each_mistake_is_listed_once_with_its_node_and_only_an_error_fails() {
    type Mistake = fn(&mut Level);
    let cases: [(Mistake, &str); 15] = [
        (|_| {}, "no problems"),
        (|level| level.delete("Player"), "error: The level has no player"),
        (
            |level| _ = level.add("player", [2.0; 3]),
            "error: Player 'Player': the level has a player already",
        ),
        (|level| *level.lever().min = 50.0, "error: Lever 'Lever': min (50) is above max (45)"),
        (|level| *level.lever().handle = Handle::NONE, "error: Lever 'Lever': it has no handle"),
        (|level| *level.lever().start = 90.0, "warning: Lever 'Lever': start (90)"),
        (|level| level.delete("Door"), "error: Lever 'Lever': wire 0 of its targets has no target"),
        (
            |level| level.lever().targets[0].input = "lok".into(),
            "goes to 'Door', which has no input 'lok'",
        ),
        (
            |level| level.lever().targets[0].target = level.find("Lever"),
            "warning: Wire from 'Lever': wires run in a loop",
        ),
        (
            |level| _ = level.vehicle().wheels.pop(),
            "error: Path follower 'Vehicle': it needs four wheels",
        ),
        (
            |level| *level.vehicle().path = Handle::NONE,
            "warning: Path follower 'Vehicle': it has no path",
        ),
        (|level| level.delete("Waypoint"), "error: Path 'Path': it has fewer than two places"),
        (
            |level| {
                [[0.5, 0.0, 20.0], [0.5, 0.0, 0.0]]
                    .into_iter()
                    .for_each(|place| level.waypoint(place))
            },
            "warning: Path follower 'Vehicle': 'Path' bends more tightly",
        ),
        (
            |level| level.node("Crate").set_uniform_scale(2.0),
            "error: Rigid body 'Crate': it is scaled",
        ),
        (
            |level| {
                let (collider, _) =
                    level.scene.graph.find_component::<Collider>(level.find("Crate")).unwrap();
                level
                    .scene
                    .graph
                    .link_nodes(collider, level.scene.graph[level.find("Crate")].children()[1]);
            },
            "error: Carryable 'Crate': its rigid body has no collider",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (mistake, words) in cases {
        let mut level = Level::new();
        mistake(&mut level);
        let is_fine = words.starts_with("warning") || words == "no problems";
        assert_finds(folder.path(), &level.text(), (!is_fine).into(), words);
    }
}

#[test]
fn the_game_gives_the_same_words_for_the_same_mistake() {
    let (mut level, folder) = (Level::new(), tempfile::tempdir().unwrap());
    *level.lever().max = -50.0;
    let file = folder.path().join("level.rgs");
    stage::save(&mut level.scene, &file);
    let warnings =
        Playtest::default().with(format!("level = {file:?}")).run_with_warnings(0.1, &[]).warnings;
    assert_eq!(check(&[&file]).1, [format!("{}: error: {}", file.display(), warnings[0])]);
}

#[test]
fn a_script_that_would_be_dropped_is_an_error_on_any_kind_of_node() {
    let (mut level, folder) = (Level::new(), tempfile::tempdir().unwrap());
    let base = || {
        fyrox::scene::base::BaseBuilder::new()
            .with_name("Odd")
            .with_script(fulcrum_wiring::Not::default())
    };
    let graph = &mut level.scene.graph;
    fyrox::scene::mesh::MeshBuilder::new(base()).build(graph);
    fyrox::scene::sound::SoundBuilder::new(base()).build(graph);
    fyrox::scene::camera::CameraBuilder::new(base()).build(graph);
    fyrox::scene::collider::ColliderBuilder::new(base()).build(graph);
    fyrox::scene::pivot::PivotBuilder::new(base().with_script(fulcrum_wiring::Any::default()))
        .build(graph);
    fyrox::scene::light::point::PointLightBuilder::new(fyrox::scene::light::BaseLightBuilder::new(
        base(),
    ))
    .build(graph);
    let (file, unknown) = (folder.path().join("level.rgs"), "00000000-0000-4000-8000-000000000001");
    std::fs::write(
        &file,
        level.text().replace(&fulcrum_wiring::Not::type_uuid().to_string(), unknown),
    )
    .unwrap();
    let (status, lines) = check(&[file]);
    assert!(status == 1 && lines.len() == 6, "{lines:?}");
    assert!(lines.iter().all(|line| line.contains("'Odd': it has lost") && line.contains(unknown)));
    assert!(lines[4].contains("lost 2 of its 2"), "{lines:?}");
}

#[test]
fn a_missing_or_damaged_model_is_an_error_and_a_missing_texture_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let (model, id) = (models::export_gltf(folder.path()), "11111111-2222-4333-8444-555555555555");
    std::fs::write(format!("{model}.meta"), format!("(resource_id: \"{id}\")")).unwrap();
    let (mut level, mut engine, mut assets) =
        (Level::new(), Executor::new(None), fulcrum::assets());
    let path = assets.find("".as_ref(), model.as_ref()).unwrap();
    assets.install(&mut engine);
    let car = fulcrum_assets::load_model(&engine.resource_manager, &path).unwrap();
    fyrox::resource::model::ModelResourceExtension::instantiate(&car, &mut level.scene);
    let (level, sound) = (level.text(), std::fs::read_to_string(&model).unwrap());
    assert_finds(folder.path(), &level, 0, "no problems");

    let painted = r#""images":[{"uri":"paint.png"}],"textures":[{"source":0}],"materials":[{"emissiveTexture":{"index":0}}]"#;
    std::fs::write(&model, sound.replace(r#""materials":[{}]"#, painted)).unwrap();
    assert_finds(
        folder.path(),
        &level,
        0,
        "warning: Model 'car.gltf': a texture is left out: 'paint.png' is missing",
    );
    std::fs::write(&model, &sound[..100]).unwrap();
    assert_finds(folder.path(), &level, 1, "'car.gltf' cannot be loaded");
    std::fs::remove_file(&model).unwrap();
    assert_finds(folder.path(), &level, 1, id);
}

#[test]
fn a_file_that_cannot_be_read_exits_2_and_the_rest_are_still_checked() {
    let file = tempfile::Builder::new().suffix(".rgs").tempfile().unwrap();
    std::fs::write(&file, &Level::new().text()[..5000]).unwrap();
    for bad in [file.path(), "nowhere.rgs".as_ref()] {
        assert_eq!(check(&[bad, "workshop".as_ref()]), (2, vec!["workshop: no problems".into()]));
    }
}

#[test]
fn everything_that_is_shipped_passes_and_loses_nothing_when_it_is_saved_again() {
    let names = |folder: &'static str| {
        fulcrum::assets()
            .built_in_names(folder, "rgs")
            .into_iter()
            .map(move |name| format!("{folder}/{name}.rgs"))
    };
    let files: Vec<_> = ["data/levels", "data/menus", "data/prefabs", "data/templates"]
        .into_iter()
        .flat_map(names)
        .collect();
    let clean: Vec<_> = files.iter().map(|file| format!("{file}: no problems")).collect();
    assert_eq!(check(&files), (0, clean));
    let (engine, saved) = (Level::new().engine, tempfile::NamedTempFile::new().unwrap());
    for file in files {
        stage::save(&mut fulcrum_assets::load_level(&engine, file.as_ref()).unwrap(), saved.path());
        let shipped =
            std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&file))
                .unwrap();
        let saved = std::fs::read_to_string(&saved).unwrap();
        // A scene that has been loaded also saves its empty list of sounds that are playing.
        let mut lines: Vec<_> = saved.lines().collect();
        if let Some(start) = lines.iter().rposition(|line| line.trim() == "Sources[]") {
            lines.drain(start..start + 5);
        }
        assert_eq!(lines.len(), shipped.lines().count(), "{file}");
        let saved = lines.join("\n") + if shipped.ends_with('\n') { "\n" } else { "" };
        // The engine normalises each rotation again, which may change its last bit.
        let words = |text| str::split(text, [':', ';', ' ', '>']);
        for (new, old) in words(&saved).zip(words(&shipped)).filter(|(new, old)| new != old) {
            let [new, old] = [new, old]
                .map(|word| word.parse::<f32>().unwrap_or_else(|_| panic!("{file}: {word}")));
            assert!((new - old).abs() < 1e-6, "{file}: {old} became {new}");
        }
    }
}
