//! Wheels and driver, beside `update_vehicle` of Rapier's ray-cast vehicle.

use crate::{alternate, median, note, report, stage};
use fulcrum_path_follower::{PathFollower, PathFollowerPlugin};
use fulcrum_protocol::prelude::*;
use fyrox::scene::{
    Scene,
    base::BaseBuilder,
    collider::{ColliderBuilder, ColliderShape},
    pivot::PivotBuilder,
    rigidbody::RigidBodyBuilder,
};
use rapier3d::{control::DynamicRayCastVehicleController, prelude as rapier};
use std::time::Instant;

const VEHICLES: u32 = 100;
const STEPS: u32 = 200;
const FLOOR: [f32; 3] = [100.0, 0.5, 1100.0];

/// The least that any vehicle script does: it casts a ray for each wheel, poses that wheel, and pushes its body.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0b6a1c1e-5f0d-4b67-9d55-0f7c54a1e9b3")]
struct Rays(Vec<Handle<Node>>);

impl ScriptTrait for Rays {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        for &wheel in &self.0 {
            let from = graph[wheel].global_position().xz();
            let hit = fulcrum_bodies::ray(
                graph,
                Point3::new(from.x, 0.5, from.y),
                -Vector3::y(),
                &|it| it.parent() != ctx.handle,
            );
            graph[wheel].local_transform_mut().set_rotation(UnitQuaternion::new(
                Vector3::x() * ctx.elapsed_time * hit.map_or(0.0, |it| it.distance),
            ));
        }
        graph[ctx.handle].as_rigid_body_mut().set_lin_vel(Vector3::z() * 2.0);
        Ok(())
    }
}

/// The time that all scripts take in a step, with each vehicle at its own place on a winding road.
fn scripts_time(points: u32, nodes: u32, is_bare: bool) -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    engine.add_plugin(fulcrum_bodies::BodiesPlugin::default());
    engine.add_plugin(PathFollowerPlugin);
    let floor = ColliderBuilder::new(BaseBuilder::new())
        .with_shape(ColliderShape::cuboid(FLOOR[0], FLOOR[1], FLOOR[2]))
        .build(&mut scene.graph);
    let floor = RigidBodyBuilder::new(BaseBuilder::new().with_child(floor))
        .with_body_type(RigidBodyType::Static)
        .build(&mut scene.graph);
    scene.graph[floor].set_position(Vector3::y() * -0.5);
    let place = |index: u32| [3.0 * (index as f32).sin(), 0.0, index as f32 * 20.0 - 1000.0];
    let road = stage::spawn(&engine, &mut scene, "path", [0.0; 3]);
    // The engine's cost grows with the nodes in a scene, so those that the road leaves out are there too.
    for index in 0..nodes {
        let waypoint = PivotBuilder::new(BaseBuilder::new()).build(&mut scene.graph);
        scene.graph[waypoint].set_position(place(index).into());
        if index < points {
            scene.graph.link_nodes(waypoint, road);
        }
    }
    for index in 0..VEHICLES {
        let vehicle =
            stage::spawn(&engine, &mut scene, "vehicle", [0.0, 0.0, index as f32 * 19.5 - 1000.0]);
        let follower = scene.graph.try_get_script_of_mut::<PathFollower>(vehicle).unwrap();
        (*follower.path, *follower.joins_anywhere) = (road, true);
        if is_bare {
            let wheels = scene
                .graph
                .traverse_iter(vehicle)
                .filter(|(_, node)| node.name().to_lowercase().contains("wheel"));
            let wheels: Vec<_> = wheels.map(|it| it.0).take(4).collect();
            assert_eq!(wheels.len(), 4);
            scene.graph[vehicle].remove_all_scripts();
            scene.graph[vehicle].add_script(Rays(wheels));
        }
    }
    let steps = stage::run(engine, scene, STEPS, |_, scene, statistics| {
        let followers =
            scene.graph.linear_iter().filter_map(|node| node.try_get_script::<PathFollower>());
        (
            statistics.scripts_time.as_secs_f64(),
            followers.filter(|follower| follower.speed() > 1.0).count(),
        )
    });
    assert!(is_bare || steps[STEPS as usize].1 == VEHICLES as usize, "not all are driving");
    median(steps.into_iter().map(|(seconds, _)| seconds).collect())
}

/// The time of `update_vehicle`, and of as many rays alone.
fn update_vehicle_times() -> [f64; 2] {
    let (mut bodies, mut colliders, mut broad_phase) =
        (rapier::RigidBodySet::new(), rapier::ColliderSet::new(), rapier::DefaultBroadPhase::new());
    let mut added = vec![
        colliders.insert(
            rapier::ColliderBuilder::cuboid(FLOOR[0], FLOOR[1], FLOOR[2])
                .translation([0.0, -0.5, 0.0].into()),
        ),
    ];
    let mut vehicles: Vec<_> = (0..VEHICLES)
        .map(|index| {
            let body = bodies.insert(
                rapier::RigidBodyBuilder::dynamic()
                    .translation([0.0, 0.5, index as f32 * 20.0 - 1000.0].into()),
            );
            added.push(colliders.insert_with_parent(
                rapier::ColliderBuilder::cuboid(0.9, 0.125, 1.5).mass(1000.0),
                body,
                &mut bodies,
            ));
            let mut vehicle = DynamicRayCastVehicleController::new(body);
            for [x, z] in [[0.88, 1.0], [-0.88, 1.0], [0.88, -1.0], [-0.88, -1.0]] {
                vehicle
                    .add_wheel(
                        [x, 0.0, z].into(),
                        -rapier::Vector::Y,
                        rapier::Vector::X,
                        0.2,
                        0.34,
                        &Default::default(),
                    )
                    .engine_force = 100.0;
            }
            vehicle
        })
        .collect();
    broad_phase.update(&Default::default(), &colliders, &bodies, &added, &[], &mut Vec::new());
    let times = (0..STEPS).map(|_| {
        let start = Instant::now();
        for vehicle in &mut vehicles {
            let filter = rapier::QueryFilter::default().exclude_rigid_body(vehicle.chassis);
            let queries = broad_phase.as_query_pipeline_mut(
                &rapier3d::parry::query::DefaultQueryDispatcher,
                &mut bodies,
                &mut colliders,
                filter,
            );
            vehicle.update_vehicle(1.0 / stage::RATE as f32, queries);
        }
        let (whole, start) = (start.elapsed().as_secs_f64(), Instant::now());
        for vehicle in &vehicles {
            let filter = rapier::QueryFilter::default().exclude_rigid_body(vehicle.chassis);
            let dispatcher = &rapier3d::parry::query::DefaultQueryDispatcher;
            let queries = broad_phase.as_query_pipeline(dispatcher, &bodies, &colliders, filter);
            for wheel in vehicle.wheels() {
                let ray = rapier::Ray::new(wheel.raycast_info().hard_point_ws, -rapier::Vector::Y);
                assert!(queries.cast_ray_and_get_normal(&ray, 0.54, true).is_some());
            }
        }
        (whole, start.elapsed().as_secs_f64())
    });
    let times = <[Vec<f64>; 2]>::from(times.unzip()).map(median);
    assert!(
        vehicles
            .iter()
            .flat_map(|vehicle| vehicle.wheels())
            .all(|wheel| wheel.raycast_info().is_in_contact)
    );
    times
}

fn update_vehicle_time() -> f64 {
    update_vehicle_times()[0]
}

pub fn run() {
    report(
        "100 vehicles / Rapier's update_vehicle",
        alternate(|| scripts_time(100, 100, false), update_vehicle_time),
        2.0,
    );
    note(
        "  scripts with only their rays and poses / the same",
        alternate(|| scripts_time(100, 100, true), update_vehicle_time),
    );
    let least = || {
        let [whole, rays] = update_vehicle_times();
        scripts_time(100, 100, true) + whole - rays
    };
    note(
        "  those, with Rapier's own springs and tyres / the same",
        alternate(least, update_vehicle_time),
    );
    report(
        "100 vehicles on 10,000 waypoints / on 100",
        alternate(|| scripts_time(10_000, 10_000, false), || scripts_time(100, 10_000, false)),
        1.2,
    );
}
