//! The walker's work in a step, beside one `move_shape` of Rapier's character controller.

use crate::{alternate, report, stage};
use fulcrum_protocol::{Intent, Step, prelude::*};
use fulcrum_walker::{Walker, WalkerPlugin};
use fyrox::core::math::TriangleDefinition;
use fyrox::scene::{
    Scene,
    base::BaseBuilder,
    collider::{ColliderBuilder, ColliderShape, GeometrySource},
    mesh::{
        buffer::{TriangleBuffer, VertexBuffer},
        surface::SurfaceData,
        vertex::SimpleVertex,
    },
    pivot::PivotBuilder,
    rigidbody::RigidBodyBuilder,
    terrain::TerrainBuilder,
};
use rapier3d::{
    control::{CharacterAutostep, CharacterLength, KinematicCharacterController},
    prelude as rapier,
};
use std::time::Instant;

const WALKERS: u32 = 50;
const STEPS: u32 = 200;
const WALK: [f32; 3] = [0.6, 0.0, 0.8];

/// Metres along a side of the uneven ground, which is centred on the origin, and its cells along that.
const SIDE: f32 = 128.0;
const CELLS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Flat,
    Wall,
    Stairs,
    Terrain,
    Triangles,
}

fn height(x: f32, z: f32) -> f32 {
    0.2 * x.sin() * (0.7 * z).sin()
}

/// The middle and half sizes of the floor, and of what [`WALK`] runs into.
fn boxes(ground: Ground) -> Vec<([f32; 3], [f32; 3])> {
    let floor = ([0.0, -0.5, 0.0], [100.0, 0.5, 100.0]);
    let stair = |index: u8| {
        ([0.55 + 0.28 * f32::from(index), 0.0, 0.0], [0.14, 0.17 * f32::from(index + 1), 100.0])
    };
    match ground {
        Ground::Flat => vec![floor],
        Ground::Wall => vec![floor, ([0.36, 1.5, 0.0], [0.1, 1.5, 100.0])],
        Ground::Stairs => (0..14).map(stair).chain([floor]).collect(),
        Ground::Terrain | Ground::Triangles => Vec::new(),
    }
}

/// The uneven ground as a mesh.
fn triangles() -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let (side, along) = (CELLS as u32 + 1, |index: u32| (index as f32 / CELLS as f32 - 0.5) * SIDE);
    let places = (0..side * side)
        .map(|it| [along(it % side), along(it / side)])
        .map(|[x, z]| [x, height(x, z), z]);
    let cells = (0..side * (side - 1)).filter(|index| index % side != side - 1);
    (
        places.collect(),
        cells
            .flat_map(|at| [[at, at + side + 1, at + 1], [at, at + side, at + side + 1]])
            .collect(),
    )
}

fn add_uneven(graph: &mut Graph, ground: Ground) {
    if ground == Ground::Triangles {
        let (places, faces) = triangles();
        let vertices = places.iter().map(|&[x, y, z]| SimpleVertex::new(x, y, z)).collect();
        let faces = TriangleBuffer::new(faces.into_iter().map(TriangleDefinition).collect());
        stage::solid_mesh(
            graph,
            SurfaceData::new(VertexBuffer::new(places.len(), vertices).unwrap(), faces),
        );
    } else if ground == Ground::Terrain {
        let terrain = TerrainBuilder::new(BaseBuilder::new())
            .with_width_chunks(0..1)
            .with_length_chunks(0..1);
        let terrain = terrain
            .with_chunk_size(Vector2::repeat(SIDE))
            .with_height_map_size(Vector2::repeat(CELLS as u32 + 3))
            .build(graph);
        graph[terrain].set_position(Vector3::new(-SIDE / 2.0, 0.0, -SIDE / 2.0));
        graph[terrain].for_each_height_map_pixel(|it, place| {
            *it = height(place.x - SIDE / 2.0, place.y - SIDE / 2.0)
        });
        let shape = ColliderShape::heightfield(GeometrySource(terrain.to_base()));
        let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(graph);
        let base = BaseBuilder::new().with_child(terrain).with_child(collider);
        RigidBodyBuilder::new(base).with_body_type(RigidBodyType::Static).build(graph);
    }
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
fn scripts_time(ground: Ground, has_walker: bool) -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    engine.add_plugin(fulcrum_bodies::BodiesPlugin::default());
    engine.add_plugin(WalkerPlugin);
    let graph = &mut scene.graph;
    add_uneven(graph, ground);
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
    for (middle, [x, y, z]) in boxes(ground) {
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
    let times = stage::run(engine, scene, STEPS, move |step, scene, statistics| {
        if has_walker && step == STEPS {
            let walkers = scene.graph.linear_iter().filter(|it| it.has_script::<WalkOn>());
            walkers.for_each(|it| assert_walked(ground, it.global_position().into()));
        }
        statistics.scripts_time.as_secs_f64()
    });
    // On stairs most steps are on a tread, and the costly ones must count.
    times[10..].iter().sum::<f64>() / (times.len() - 10) as f64 / f64::from(WALKERS)
}

fn assert_walked(ground: Ground, [x, y, _]: [f32; 3]) {
    let lowest = if ground == Ground::Stairs { 0.5 } else { -0.3 };
    assert!((ground == Ground::Wall || x > 1.0) && y > lowest, "it got to {x}, at a height of {y}");
}

fn move_shape_time(ground: Ground) -> f64 {
    let (bodies, mut colliders, mut broad_phase) =
        (rapier::RigidBodySet::new(), rapier::ColliderSet::new(), rapier::DefaultBroadPhase::new());
    let cuboid = |(middle, [x, y, z]): ([f32; 3], [f32; 3])| {
        rapier::ColliderBuilder::cuboid(x, y, z).translation(middle.into())
    };
    let mut shapes: Vec<_> = boxes(ground).into_iter().map(cuboid).collect();
    let (places, faces) = triangles();
    if ground == Ground::Terrain {
        // Its heights go down each column, which is along Z.
        let heights = (0..places.len())
            .map(|it| places[it % (CELLS + 1) * (CELLS + 1) + it / (CELLS + 1)][1]);
        let heights = rapier3d::parry::utils::Array2::new(CELLS + 1, CELLS + 1, heights.collect());
        shapes.push(rapier::ColliderBuilder::heightfield(heights, [SIDE, 1.0, SIDE].into()));
    } else if ground == Ground::Triangles {
        shapes.push(
            rapier::ColliderBuilder::trimesh(places.into_iter().map(Into::into).collect(), faces)
                .unwrap(),
        );
    }
    let added: Vec<_> = shapes.into_iter().map(|shape| colliders.insert(shape)).collect();
    broad_phase.update(&Default::default(), &colliders, &bodies, &added, &[], &mut Vec::new());
    let queries = broad_phase.as_query_pipeline(
        &rapier3d::parry::query::DefaultQueryDispatcher,
        &bodies,
        &colliders,
        Default::default(),
    );
    let autostep = CharacterAutostep {
        max_height: CharacterLength::Absolute(0.3),
        min_width: CharacterLength::Absolute(0.1),
        ..Default::default()
    };
    let controller =
        KinematicCharacterController { autostep: Some(autostep), ..Default::default() };
    let (shape, seconds) = (rapier::Capsule::new_y(0.65, 0.25), 1.0 / stage::RATE as f32);
    let wanted = (rapier::Vector::from(WALK) * 2.2 - rapier::Vector::Y * 9.81 * seconds) * seconds;
    let (mut travelled, start) = (0.0, Instant::now());
    for lane in 0..5 {
        let mut pose = rapier::Pose::translation(-0.02, 0.94, lane as f32 * 2.0);
        for _ in 0..STEPS {
            let motion =
                controller.move_shape(seconds, &queries, &shape, &pose, wanted, |_| {}).translation;
            (pose.translation, travelled) = (pose.translation + motion, travelled + motion.z);
        }
        assert!(pose.translation.y > 0.6, "the peer fell: {pose:?}");
    }
    assert!(travelled > 10.0, "the peer did not walk");
    start.elapsed().as_secs_f64() / f64::from(STEPS * 5)
}

pub fn run() {
    for (name, ground) in [
        ("on flat ground", Ground::Flat),
        ("against a wall", Ground::Wall),
        ("up stairs", Ground::Stairs),
        ("on a terrain", Ground::Terrain),
        ("on a triangle mesh", Ground::Triangles),
    ] {
        let times = alternate(
            || scripts_time(ground, true) - scripts_time(ground, false),
            || move_shape_time(ground),
        );
        report(&format!("The walker {name} / Rapier's move_shape"), times, 1.0);
    }
}
