//! What is shipped and what is saved.

use crate::{
    playtest::{Playtest, V3, assert_close, assert_near, fulcrum},
    stage::{engine, run},
};
use fulcrum_input::Input;
use fulcrum_lever::Lever;
use fulcrum_protocol::prelude::*;
use fulcrum_screw::Screw;
use fyrox::scene::Scene;
use std::path::Path;

#[test]
fn every_shipped_prefab_and_level_starts_with_no_warning_and_stays_put() {
    let names = fulcrum::assets().built_in_names("data/prefabs", "rgs");
    assert!(names.len() > 30);
    let all = names.iter().enumerate().fold(Playtest::default(), |test, (index, name)| {
        test.spawn(name, format!("prefab = '{name}', position = [{}, 1, 0]", index * 20))
    });
    // These two are of no use until they are given a path, and say so.
    let warnings = all.run_with_warnings(1.0, &[]).warnings;
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    for name in ["vehicle", "moving_target"] {
        assert!(
            warnings.iter().any(|warning| warning.contains(name) && warning.contains("no path"))
        );
    }
    let trace = Playtest::default()
        .with("level = 'data/levels/workshop.rgs'")
        .run(5.0, &["Player.position", "Wrench.position", "Fuse.position"]);
    for probe in ["Player.position", "Wrench.position", "Fuse.position"] {
        assert_close(trace.vector(5.0, probe), trace.vector(0.0, probe), 0.02);
    }
}

#[test]
fn the_playtests_in_the_manual_pass_and_each_device_finishes_the_yard() {
    let output = fulcrum()
        .args(["playtest", concat!(env!("CARGO_MANIFEST_DIR"), "/playtests")])
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let report = String::from_utf8(output.stdout).unwrap();
    for device in ["fingers", "hands", "mouse", "pad"] {
        assert!(report.contains(&format!("yard_by_{device}.toml: 9 of 9")), "{report}");
    }
}

#[test]
fn the_same_input_gives_the_same_run_bit_for_bit() {
    let test = Playtest::default()
        .with("level = 'data/levels/workshop.rgs'")
        .at(0.0, "keys = { w = true }, mouse = { motion = [-130, 20] }")
        .at(1.0, "keys = { space = true }");
    let watch = ["Player.position", "Player.gaze", "Ball.position"];
    assert!(test.run(6.0, &watch) == test.run(6.0, &watch));
}

/// Turns a screw all the way in, a few steps into a level.
#[derive(Clone, Debug, Visit, Reflect)]
struct Tightener {
    screw: Handle<Node>,
    steps: u32,
}

impl Plugin for Tightener {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.steps += 1;
        if self.steps == 5 {
            let sender = &context.script_processor.scripted_scenes[0].message_sender;
            sender.send_to_target(self.screw, fulcrum_protocol::Preview(1.0));
        }
        Ok(())
    }
}

#[test]
fn a_scene_saved_in_play_loads_with_the_same_values_and_poses() {
    let start = |file: &Path| {
        let (mut engine, mut assets) =
            (fyrox::engine::executor::Executor::new(None), fulcrum::assets());
        let path = assets.find("".as_ref(), file).unwrap();
        assets.install(&mut engine);
        fulcrum::add_plugins(&mut engine, &Input::default());
        let scene = fulcrum_assets::load_level(&engine, &path).unwrap();
        (engine, scene)
    };
    let look = |Scene { graph, .. }: &Scene| {
        let [lever, leaf, screw] = ["Lever", "Leaf", "Screw"]
            .map(|name| &graph[graph.find_handle_by_name_from_root(name)]);
        let handle = graph.find_by_name(lever.handle(), "Handle").unwrap().1.global_position();
        (
            lever.try_get_script::<Lever>().unwrap().value(),
            screw.try_get_script::<Screw>().unwrap().helix().wound(),
            [handle, leaf.global_position()],
            graph.node_count(),
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let (file, (mut engine, scene)) =
        (folder.path().join("saved.rgs"), start("data/levels/workshop.rgs".as_ref()));
    // Fully tight, and so not where the level has it.
    let screw = scene.graph.find_handle_by_name_from_root("Screw");
    let thread = scene.graph.try_get_script_of::<Screw>(screw).unwrap().thread();
    let tight = f64::from(thread.turns * 360.0 + thread.tightening);
    engine.add_plugin(Tightener { screw, steps: 0 });
    let saved_to = file.clone();
    let before = run(engine, scene, 60, move |step, scene, _| {
        let lever = scene.graph.find_handle_by_name_from_root("Lever");
        if step == 5 {
            scene.graph.try_get_script_of_mut::<Lever>(lever).unwrap().set_value(20.0);
        } else if step == 60 {
            crate::stage::save(scene, &saved_to);
        }
        look(scene)
    })[60];
    let report = fulcrum().arg("check").arg(&file).output().unwrap();
    assert!(String::from_utf8_lossy(&report.stdout).contains("no problems"), "{report:?}");
    let (engine, scene) = start(&file);
    let after = run(engine, scene, 60, move |_, scene, _| look(scene))[60];
    assert_eq!((before.0, after.0, after.1, after.3), (20.0, 20.0, tight, before.3));
    assert_near(before.2[1].x, 1.28 * 65.0 / 90.0, 1e-3);
    before
        .2
        .into_iter()
        .zip(after.2)
        .for_each(|(before, after): (V3, V3)| assert_close(after, before, 1e-4));
}

#[test]
fn every_field_of_every_script_has_an_editor_a_tooltip_a_unit_and_bounds() {
    struct Editor(
        fyrox::engine::executor::Executor,
        std::sync::Arc<PropertyEditorDefinitionContainer>,
    );
    impl fulcrum::Host for Editor {
        fn add(&mut self, plugin: impl Plugin) {
            plugin.register_property_editors(self.1.clone());
            self.0.add_plugin(plugin);
        }
    }
    fn check(owner: &str, value: &dyn Reflect, editors: &PropertyEditorDefinitionContainer) {
        value.fields_ref(&mut |fields| {
            for field in fields {
                let (name, value) =
                    (format!("{owner}.{}", field.name), field.value.field_value_as_reflect());
                let mut types = vec![field.value.field_value_as_any_ref().type_id()];
                value.as_any(&mut |inner| types.push(inner.type_id()));
                assert!(
                    types.iter().all(|kind| editors.definitions().contains_key(kind)),
                    "{name} has no editor"
                );
                assert!(field.doc.trim().len() > 10, "{name} has no tooltip");
                if value.type_name().contains("f32") {
                    let has_unit = field.display_name.ends_with(')')
                        || ["Seconds", "Turns"]
                            .iter()
                            .any(|unit| field.display_name.ends_with(unit));
                    assert!(has_unit, "{name} shows no unit");
                    let bounds = field
                        .min_value
                        .zip(field.max_value)
                        .unwrap_or_else(|| panic!("{name} has no bounds"));
                    value.downcast_ref::<f32>(&mut |default| {
                        assert!(
                            default
                                .is_none_or(|&default| (bounds.0 as f32..=bounds.1 as f32)
                                    .contains(&default)),
                            "{name}"
                        );
                    });
                }
                if value.type_name().starts_with("fulcrum") {
                    check(&name, value, editors);
                }
            }
        });
    }
    let engine = engine();
    let sender = fyroxed_base::message::MessageSender(std::sync::mpsc::channel().0);
    let editors = fyroxed_base::plugins::inspector::editors::make_property_editors_container(
        sender,
        engine.resource_manager.clone(),
    );
    let mut editor = Editor(engine, editors.into());
    fulcrum::add_plugins(&mut editor, &Input::default());
    let mut scripts = editor.0.serialization_context.script_constructors.map();
    assert!(scripts.len() > 25);
    scripts.values_mut().for_each(|script| check(&script.name, &(script.constructor)(), &editor.1));
    check("Wire", &fulcrum_protocol::Wire::default(), &editor.1);
}
