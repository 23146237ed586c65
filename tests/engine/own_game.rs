//! The plugins in a game that has its own player, on a stock executor.

use crate::{
    playtest::{V3, assert_close, assert_near},
    stage::{RATE, engine, run, spawn},
};
use fulcrum_bodies::{BodiesPlugin, pose, ray};
use fulcrum_lever::{Joystick, Lever, LeverPlugin, Slider};
use fulcrum_player::Grabber;
use fulcrum_protocol::{Grasp, Hand, Holdable, Side, Step, prelude::*};
use fulcrum_screw::{Screw, ScrewPlugin};
use fyrox::scene::{Scene, base::BaseBuilder, pivot::PivotBuilder};
use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};

/// A game's own tracked hand, which plays back a list of poses and grips.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "37f75f68-650b-41ed-80d4-88c22697344b")]
#[reflect(hide_all)]
struct OwnHand {
    #[visit(skip)]
    moves: Vec<(Isometry3<f32>, f32)>,
    #[visit(skip)]
    grasp: Grasp,
}

impl ScriptTrait for OwnHand {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        if let Some((pose, grip)) = self.moves.pop() {
            let hand = Hand::new(ctx.handle, Side::Right, pose);
            self.grasp.update(&Step::of(ctx), hand, grip);
        }
        Ok(())
    }
}

fn add(scene: &mut Scene, script: impl ScriptTrait) -> Handle<Node> {
    PivotBuilder::new(BaseBuilder::new().with_script(script)).build(&mut scene.graph).to_base()
}

fn with_mechanics() -> fyrox::engine::executor::Executor {
    let mut engine = engine();
    engine.add_plugin(ScrewPlugin);
    engine.add_plugin(LeverPlugin);
    engine.add_plugin(BodiesPlugin::default());
    engine
}

#[test]
fn a_grabber_on_its_own_camera_works_a_screw() {
    let (engine, mut scene) = (with_mechanics(), Scene::new());
    let (camera, screw) =
        (add(&mut scene, Grabber::default()), spawn(&engine, &mut scene, "screw", [0.0, 0.0, 1.0]));
    let seated = run(engine, scene, 2 * RATE, move |step, scene, _| {
        let controls = &mut scene.graph.try_get_script_of_mut::<Grabber>(camera).unwrap().controls;
        (controls.grab, controls.stick) = (step > 2, Vector2::x());
        let screw = scene.graph.try_get_script_of::<Screw>(screw).unwrap();
        screw.helix().is_seated(&screw.thread())
    });
    assert_eq!((seated[RATE as usize], seated[2 * RATE as usize]), (false, true));
}

#[test]
fn code_sets_a_lever_past_a_half_turn_and_its_own_hand_goes_on_from_there() {
    let (engine, mut scene) = (with_mechanics(), Scene::new());
    let lever = spawn(&engine, &mut scene, "lever", [0.0, -0.07, 0.0]);
    *scene.graph.try_get_script_of_mut::<Lever>(lever).unwrap().max = 360.0;
    let at = |degrees: f32| {
        Isometry3::rotation(V3::x() * -degrees.to_radians())
            * Isometry3::translation(0.0, 0.35, 0.0)
    };
    let moves = (0..40)
        .rev()
        .map(|step: i32| (at(200.0 + (step - 9).max(0) as f32), f32::from(step > 5)))
        .collect();
    add(&mut scene, OwnHand { moves, ..OwnHand::default() });
    let values = run(engine, scene, 45, move |step, scene, _| {
        let lever = scene.graph.try_get_script_of_mut::<Lever>(lever).unwrap();
        if step == 2 {
            lever.set_value(200.0);
        }
        lever.value()
    });
    assert_near(values[45], 230.0, 0.01);
}

#[test]
fn no_sequence_of_hand_poses_takes_a_control_out_of_its_limits() {
    let number = prop_oneof![6 => -0.5f32..0.5, 1 => prop::num::f32::ANY, 1 => Just(0.0), 1 => Just(f32::NAN), 1 => Just(1e30)];
    let wild = prop::array::uniform7(number).prop_map(|[x, y, z, i, j, k, w]| {
        let rotation = fyrox::core::algebra::Quaternion::new(w, i, j, k);
        Isometry3::from_parts(
            V3::new(x, y, z).into(),
            UnitQuaternion::new_unchecked(if x > -0.4 { rotation.normalize() } else { rotation }),
        )
    });
    let mut runner = TestRunner::deterministic();
    for prefab in [
        "lever",
        "throttle",
        "switch",
        "valve_wheel",
        "steering_wheel",
        "knob",
        "slider",
        "drawer",
        "joystick",
        "screw",
        "bolt",
        "nut",
        "handwheel",
        "ratchet",
    ] {
        let (engine, mut scene) = (with_mechanics(), Scene::new());
        let node = spawn(&engine, &mut scene, prefab, [0.0; 3]);
        scene.graph.update_hierarchical_data();
        let handle = pose(&scene.graph, scene.graph.find_handle_by_name_from_root("Handle"));
        let poses =
            prop::collection::vec(wild.clone(), 600).new_tree(&mut runner).unwrap().current();
        add(
            &mut scene,
            OwnHand {
                moves: poses.into_iter().chain([handle; 3]).map(|pose| (pose, 1.0)).collect(),
                ..OwnHand::default()
            },
        );
        let held = run(engine, scene, 600, move |_, Scene { graph, .. }, _| {
            let script = &graph[node];
            let shares = [
                script
                    .try_get_script()
                    .map(|lever: &Lever| (lever.value() - *lever.min) / (*lever.max - *lever.min)),
                script.try_get_script().map(|slider: &Slider| slider.value() / *slider.max),
                script.try_get_script().map(|stick: &Joystick| stick.value().amax() / *stick.lean),
                script.try_get_script().map(|screw: &Screw| {
                    screw.helix().depth(&screw.thread()) as f32
                        / (screw.thread().pitch * *screw.turns)
                        * 0.9999
                }),
            ];
            assert!(
                shares.into_iter().flatten().all(|share| (0.0..=1.0).contains(&share)),
                "{prefab}: {shares:?}"
            );
            assert!(
                graph.linear_iter().all(|node| node.global_transform().sum().is_finite()),
                "{prefab}"
            );
            Holdable::all(graph).any(|(_, holdable)| holdable.is_held())
        });
        assert!(held[599], "{prefab}");
    }
}

/// Moves its body in the ordinary Fyrox way, in its tenth step.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "f275bf82-6aea-4ff5-bda4-32b05bb40c78")]
struct Teleport {
    steps: u32,
}

impl ScriptTrait for Teleport {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.steps += 1;
        if self.steps == 10 {
            ctx.scene.graph[ctx.handle]
                .local_transform_mut()
                .set_position(V3::new(20.0, 0.0, 5.0))
                .set_rotation(UnitQuaternion::from_scaled_axis(V3::y() * std::f32::consts::PI));
        }
        Ok(())
    }
}

#[test]
fn a_velocity_that_is_not_a_number_stops_a_body_and_not_the_game() {
    let (engine, mut scene) = (with_mechanics(), Scene::new());
    let ball = spawn(&engine, &mut scene, "ball", [0.0; 3]);
    *scene.graph.physics.gravity = V3::zeros();
    let seen = run(engine, scene, 20, move |step, Scene { graph, .. }, _| {
        if step == 5 {
            graph[ball].as_rigid_body_mut().set_lin_vel(V3::x() * f32::NAN);
        }
        graph[ball].global_position()
    });
    assert_eq!(seen[20], V3::zeros());
}

#[test]
fn its_own_script_teleports_a_body_in_the_ordinary_way() {
    for body_type in
        [RigidBodyType::Static, RigidBodyType::Dynamic, RigidBodyType::KinematicPositionBased]
    {
        let (engine, mut scene) = (with_mechanics(), Scene::new());
        let wall = spawn(&engine, &mut scene, "wall", [0.0; 3]);
        scene.graph[wall].add_script(Teleport::default());
        *scene.graph.physics.gravity = V3::zeros();
        scene.graph.try_get_mut_of_type::<RigidBody>(wall).unwrap().set_body_type(body_type);
        let seen = run(engine, scene, 20, move |_, Scene { graph, .. }, _| {
            (pose(graph, wall), ray(graph, Point3::new(21.9, 1.0, 0.0), V3::z() * 9.0, &|_| true))
        });
        assert_close(seen[20].0 * V3::z(), -V3::z(), 1e-3);
        assert_near(seen[20].1.unwrap().distance, 5.0 - 0.15, 0.002);
    }
}
