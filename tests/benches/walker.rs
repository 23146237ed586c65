//! The walker's work in a step, beside one `move_shape` of Rapier's character controller.

use crate::{alternate, median, report, stage};
use fulcrum_protocol::{Intent, Step, prelude::*};
use fulcrum_walker::{Walker, WalkerPlugin};
use fyrox::scene::{
    Scene,
    base::BaseBuilder,
    collider::{ColliderBuilder, ColliderShape},
    pivot::PivotBuilder,
    rigidbody::RigidBodyBuilder,
};
use rapier3d::{
    control::{CharacterAutostep, CharacterLength, KinematicCharacterController},
    prelude as rapier,
};
use std::time::Instant;

const WALKERS: u32 = 50;
const STEPS: u32 = 200;
const WALK: [f32; 3] = [0.6, 0.0, 0.8];

/// The middle and half sizes of the floor, and of the wall that [`WALK`] runs into.
fn boxes(has_wall: bool) -> impl Iterator<Item = ([f32; 3], [f32; 3])> {
    [([0.0, -0.5, 0.0], [100.0, 0.5, 100.0]), ([0.36, 1.5, 0.0], [0.1, 1.5, 100.0])]
        .into_iter()
        .take(1 + usize::from(has_wall))
}

#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "2c3680a3-152d-413a-b9cd-cfcae7fb42f5")]
struct WalkOn;

impl ScriptTrait for WalkOn {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<Intent>(ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let step = Step::of(ctx);
        step.send_down(step.node, Intent { walk: WALK.into(), ..Intent::default() });
        Ok(())
    }
}

/// The time that all scripts take in a step, for each body.
fn scripts_time(has_wall: bool, has_walker: bool) -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    engine.add_plugin(fulcrum_bodies::BodiesPlugin::default());
    engine.add_plugin(WalkerPlugin);
    let graph = &mut scene.graph;
    let mut body =
        |base: BaseBuilder, shape, body_type, position: [f32; 3], walker: Option<BaseBuilder>| {
            let base = base.with_child(
                ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(graph),
            );
            let base = base.with_child(PivotBuilder::new(walker.unwrap_or_default()).build(graph));
            let body = RigidBodyBuilder::new(base)
                .with_body_type(body_type)
                .with_locked_rotations(true)
                .build(graph);
            graph[body].set_position(position.into());
        };
    for (middle, [x, y, z]) in boxes(has_wall) {
        body(
            BaseBuilder::new(),
            ColliderShape::cuboid(x, y, z),
            RigidBodyType::Static,
            middle,
            None,
        );
    }
    for index in 0..WALKERS {
        let capsule = ColliderShape::capsule(Vector3::y() * 0.25, Vector3::y() * 1.55, 0.245);
        let walker = has_walker.then(|| BaseBuilder::new().with_script(Walker::default()));
        body(
            BaseBuilder::new().with_script(WalkOn),
            capsule,
            RigidBodyType::Dynamic,
            [0.0, 0.0, index as f32 * 2.0 - 60.0],
            walker,
        );
    }
    median(stage::run(engine, scene, STEPS, |_, _, statistics| {
        statistics.scripts_time.as_secs_f64()
    })) / f64::from(WALKERS)
}

fn move_shape_time(has_wall: bool) -> f64 {
    let (bodies, mut colliders, mut broad_phase) =
        (rapier::RigidBodySet::new(), rapier::ColliderSet::new(), rapier::DefaultBroadPhase::new());
    let added: Vec<_> = boxes(has_wall)
        .map(|(middle, [x, y, z])| {
            colliders.insert(rapier::ColliderBuilder::cuboid(x, y, z).translation(middle.into()))
        })
        .collect();
    broad_phase.update(&Default::default(), &colliders, &bodies, &added, &[], &mut Vec::new());
    let queries = broad_phase.as_query_pipeline(
        &rapier3d::parry::query::DefaultQueryDispatcher,
        &bodies,
        &colliders,
        Default::default(),
    );
    let autostep =
        CharacterAutostep { max_height: CharacterLength::Absolute(0.3), ..Default::default() };
    let controller =
        KinematicCharacterController { autostep: Some(autostep), ..Default::default() };
    let (shape, seconds) = (rapier::Capsule::new_y(0.65, 0.25), 1.0 / stage::RATE as f32);
    let wanted = (rapier::Vector::from(WALK) * 2.2 - rapier::Vector::Y * 9.81 * seconds) * seconds;
    let (mut pose, start) = (rapier::Pose::translation(-0.02, 0.92, 0.0), Instant::now());
    for _ in 0..STEPS * 5 {
        pose.translation +=
            controller.move_shape(seconds, &queries, &shape, &pose, wanted, |_| {}).translation;
    }
    assert!(
        pose.translation.z > 10.0 && pose.translation.y > 0.8,
        "the peer did not walk: {pose:?}"
    );
    start.elapsed().as_secs_f64() / f64::from(STEPS * 5)
}

pub fn run() {
    for (name, has_wall) in [
        ("walker on flat ground / Rapier's move_shape", false),
        ("walker against a wall / Rapier's move_shape", true),
    ] {
        report(
            name,
            alternate(
                || scripts_time(has_wall, true) - scripts_time(has_wall, false),
                || move_shape_time(has_wall),
            ),
            1.0,
        );
    }
}
