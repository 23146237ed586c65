//! Nothing may depend on which other plugins there are, or on the order of plugins or of nodes.

use crate::{
    playtest::{V3, assert_close},
    stage,
};
use fulcrum_bodies::BodiesPlugin;
use fulcrum_deformer::{Deformer, DeformerPlugin};
use fulcrum_flyer::FlyerPlugin;
use fulcrum_input::{Control, Input, Key};
use fulcrum_lever::{Lever, LeverPlugin};
use fulcrum_path_follower::{PathFollower, PathFollowerPlugin};
use fulcrum_protocol::{Intent, Preview, Wire, prelude::*};
use fulcrum_screw::ScrewPlugin;
use fulcrum_walker::WalkerPlugin;
use fyrox::{engine::executor::Executor, scene::Scene};

/// Stands in for a game's own code: it says the same things to everything.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "08144685-3750-4ccc-b995-a3cff4648be5")]
struct Prompter {
    flies: bool,
    steps: u32,
}

impl ScriptTrait for Prompter {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.steps += 1;
        let intent = Intent {
            walk: V3::z(),
            rise: self.flies.into(),
            toggle_flight: self.flies && self.steps == 5,
            ..Intent::default()
        };
        ctx.message_sender.send_global(intent);
        if self.steps == 5 {
            ctx.message_sender.send_global(Preview(1.0));
        }
        Ok(())
    }
}

/// Plays two seconds with one mechanic's plugin and `bodies`, and returns how far a node has moved.
fn alone(
    plugin: impl Plugin,
    prefab: &str,
    watched: &'static str,
    set_up: impl FnOnce(&Executor, &mut Scene, Handle<Node>),
) -> V3 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    engine.add_plugin(plugin);
    engine.add_plugin(BodiesPlugin::default());
    let floor = stage::spawn(&engine, &mut scene, "apron", [0.0; 3]);
    scene.graph[floor].add_script(Prompter::default());
    let node = stage::spawn(&engine, &mut scene, prefab, [0.0; 3]);
    set_up(&engine, &mut scene, node);
    let places = stage::run(engine, scene, 120, move |_, Scene { graph, .. }, _| {
        graph[graph.find_handle_by_name_from_root(watched)].global_position()
    });
    places[120] - places[0]
}

fn add_path(engine: &Executor, scene: &mut Scene, vehicle: Handle<Node>) {
    let path = stage::spawn(engine, scene, "path", [0.0; 3]);
    for z in [0.0, 18.0] {
        let waypoint = stage::spawn(
            engine,
            scene,
            "waypoint",
            [scene.graph[vehicle].local_transform().position().x, 0.0, z],
        );
        scene.graph.link_nodes(waypoint, path);
    }
    *scene.graph.try_get_script_of_mut::<PathFollower>(vehicle).unwrap().path = path;
}

#[test]
fn each_mechanic_works_with_only_the_ground_plugins() {
    let swing = 0.35 * 0.5f32.sqrt();
    assert_close(
        alone(LeverPlugin, "lever", "Handle", |_, _, _| {}),
        V3::new(0.0, swing - 0.35, -swing),
        1e-4,
    );
    assert!((alone(ScrewPlugin, "screw", "Fastener", |_, _, _| {}).z - 5.0 * 0.004).abs() < 1e-5);
    assert!((alone(WalkerPlugin, "player", "Player", |_, _, _| {}).z - 2.0 * 2.2).abs() < 0.2);
    // It speeds up at 3 m/s².
    assert!((alone(PathFollowerPlugin, "vehicle", "Vehicle", add_path).z - 6.0).abs() < 0.6);
    let flown = alone(FlyerPlugin, "player", "Player", |_, scene, _| {
        let (floor, _) =
            scene.graph.find_first_by_script::<Prompter>(scene.graph.get_root()).unwrap();
        scene.graph.try_get_script_of_mut::<Prompter>(floor).unwrap().flies = true;
    });
    assert!(flown.y > 5.0, "{flown}");
    let sunk = alone(DeformerPlugin, "clay_block", "Ball", |engine, scene, clay| {
        stage::spawn(engine, scene, "ball", [0.0, 0.47, 0.0]);
        scene.graph.try_get_script_of_mut::<Deformer>(clay).unwrap().strike(
            Point3::new(0.0, 0.4, 0.0),
            -V3::y(),
            10.0,
        );
    });
    assert!(sunk.y < -0.04, "{sunk}");
}

/// Every mechanic at work in one scene. Returns where some nodes end up.
fn together(is_reversed: bool) -> Vec<V3> {
    type Adding = Box<dyn FnOnce(&mut Executor)>;
    struct Plugins(Vec<Adding>);
    impl fulcrum::Host for Plugins {
        fn add(&mut self, plugin: impl Plugin) {
            self.0.push(Box::new(move |engine| engine.add_plugin(plugin)));
        }
    }
    let (mut engine, mut scene, input, mut plugins) =
        (stage::engine(), Scene::new(), Input::default(), Plugins(Vec::new()));
    fulcrum::add_plugins(&mut plugins, &input);
    let mut prefabs = vec![
        ("apron", [0.0; 3]),
        ("player", [-8.0, 0.0, 0.0]),
        ("lever", [-4.0, 1.0, 0.0]),
        ("door", [-4.0, 0.0, 5.0]),
        ("screw", [-2.0, 1.0, 0.0]),
        ("vehicle", [6.0, 0.0, 0.0]),
        ("clay_block", [0.0; 3]),
        ("ball", [0.0, 4.0, 0.0]),
    ];
    if is_reversed {
        plugins.0.reverse();
        prefabs.reverse();
    }
    plugins.0.into_iter().for_each(|add| add(&mut engine));
    prefabs
        .into_iter()
        .for_each(|(prefab, position)| _ = stage::spawn(&engine, &mut scene, prefab, position));
    let [lever, door, vehicle, screw] = ["Lever", "Door", "Vehicle", "Screw"]
        .map(|name| scene.graph.find_handle_by_name_from_root(name));
    add_path(&engine, &mut scene, vehicle);
    *scene.graph.try_get_script_of_mut::<Lever>(lever).unwrap().targets =
        vec![Wire { target: door, input: String::new() }];
    *scene.graph.try_get_script_of_mut::<fulcrum_screw::Screw>(screw).unwrap().start = 2.0;
    let places = stage::run(engine, scene, 100, move |step, Scene { graph, .. }, _| {
        match step {
            10 => input.lock().set(Control::Key(Key::W), 1.0),
            50 => input.lock().set(Control::Key(Key::F), 1.0),
            90 => graph.try_get_script_of_mut::<Lever>(lever).unwrap().set_value(45.0),
            _ => {}
        }
        ["Player", "Leaf", "Fastener", "Vehicle", "Ball"]
            .map(|name| graph[graph.find_handle_by_name_from_root(name)].global_position())
    });
    assert!(
        places[0].iter().zip(places[100]).all(|(first, last)| (first - last).norm() > 0.005),
        "{places:?}"
    );
    places.concat()
}

#[test]
fn all_of_them_do_the_same_in_every_step_with_plugins_and_nodes_in_reversed_order() {
    // Rapier's solver takes bodies in the order that they were made, which changes its rounding.
    together(false)
        .into_iter()
        .zip(together(true))
        .for_each(|(forward, reversed)| assert_close(reversed, forward, 2e-3));
}
