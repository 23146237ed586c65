//! What a deformer does to the engine's meshes and colliders.

use crate::{
    models::{export_fbx, export_gltf},
    playtest::{Playtest, V3, assert_near, v},
    stage::{self, solid_mesh},
};
use fulcrum_deformer::Deformer;
use fulcrum_input::Input;
use fulcrum_protocol::{Mechanism, prelude::*};
use fyrox::{
    core::algebra::Matrix4,
    engine::executor::Executor,
    material::{Material, MaterialResource},
    scene::{
        Scene,
        collider::ColliderShape,
        mesh::{
            Mesh,
            buffer::{VertexAttributeUsage as Usage, VertexBuffer, VertexReadTrait, VertexViewRef},
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};

fn engine() -> Executor {
    let mut engine = stage::engine();
    fulcrum::add_plugins(&mut engine, &Input::default());
    engine
}

fn buffers(graph: &Graph, root: Handle<Node>) -> Vec<VertexBuffer> {
    let meshes = graph
        .traverse_iter(root)
        .filter_map(|(_, node)| node.cast::<Mesh>())
        .filter(|mesh| mesh.is_enabled());
    meshes
        .flat_map(Mesh::surfaces)
        .map(|surface| surface.data_ref().data_ref().vertex_buffer.clone())
        .collect()
}

fn bytes(graph: &Graph, root: Handle<Node>) -> Vec<u8> {
    buffers(graph, root).iter().flat_map(|buffer| buffer.raw_data().to_vec()).collect()
}

fn strike(graph: &mut Graph, node: Handle<Node>, point: V3, along: V3) {
    graph.try_get_script_of_mut::<Deformer>(node).unwrap().strike(point.into(), along, 202.0);
}

/// 200 J of work in sheet metal.
const DEPTH: f32 = 0.1;

#[test]
fn other_instances_and_the_asset_never_change_and_an_idle_mesh_is_not_written() {
    let (engine, mut scene) = (engine(), Scene::new());
    let [hit, spared] =
        [0.0, 5.0].map(|x| stage::spawn(&engine, &mut scene, "panel", [x, 0.0, 0.0]));
    stage::spawn(&engine, &mut scene, "ball", [9.0, 0.0, 0.0]);
    let asset =
        fulcrum_assets::load_model(&engine.resource_manager, "data/models/panel.glb".as_ref())
            .unwrap();
    let states = stage::run(engine, scene, 30, move |step, Scene { graph, .. }, _| {
        if step == 10 {
            strike(graph, hit, v(0.0, 1.2, 0.0), V3::z());
        }
        let asset = asset.data_ref();
        let model = &asset.get_scene().graph;
        let writes =
            |node| buffers(graph, node).iter().map(VertexBuffer::modifications_count).sum::<u64>();
        (
            [bytes(graph, hit), bytes(graph, spared), bytes(model, model.get_root())],
            [hit, spared].map(writes),
        )
    });
    let ([hit, spared, asset], writes) = &states[30];
    assert!(*hit != states[5].0[0] && *spared == states[5].0[1] && *asset == states[0].0[2]);
    assert_eq!(*writes, [states[12].1[0], states[5].1[1]]);
}

#[test]
fn a_ray_and_the_bounds_find_the_new_surface_within_two_steps_even_below_a_scaled_parent() {
    let (engine, mut scene) = (engine(), Scene::new());
    let sheet = solid_mesh(
        &mut scene.graph,
        SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&v(1.0, 1.0, 0.01))),
    );
    scene.graph[sheet].add_script(Deformer::default());
    scene.graph[sheet].set_position_xyz(1.0, 0.0, 0.0);
    let root = scene.graph.get_root();
    scene.graph[root].set_uniform_scale(2.0);
    let states = stage::run(engine, scene, 12, move |step, Scene { graph, .. }, _| {
        if step == 10 {
            strike(graph, sheet, v(2.0, 0.0, 0.0), V3::z());
        }
        let hit = fulcrum_bodies::ray(graph, Point3::new(2.0, 0.0, -1.0), V3::z() * 2.0, &|_| true);
        (hit.map(|hit| hit.point.z), graph[graph[sheet].children()[0]].world_bounding_box().max.z)
    });
    for (step, depth) in [(10, 0.0), (12, DEPTH)] {
        assert_near(states[step].0.unwrap(), depth - 0.01, 1e-3);
        assert_near(states[step].1, depth + 0.01, 1e-3);
    }
}

#[test]
fn a_sphere_stays_smooth_across_its_seam_with_tangents_square_to_its_normals() {
    let (engine, mut scene) = (engine(), Scene::new());
    let ball =
        solid_mesh(&mut scene.graph, SurfaceData::make_sphere(24, 24, 1.0, &Matrix4::identity()));
    scene.graph[ball].add_script(Deformer::default());
    let states = stage::run(engine, scene, 12, move |step, Scene { graph, .. }, _| {
        for side in
            [V3::x(), -V3::x(), V3::z(), -V3::z(), V3::y()].into_iter().filter(|_| step == 10)
        {
            strike(graph, ball, side, -side);
        }
        let read = |vertex: VertexViewRef| {
            [Usage::Position, Usage::Normal, Usage::Tangent]
                .map(|usage| vertex.read_3_f32(usage).unwrap())
        };
        buffers(graph, ball)[0].iter().map(read).collect::<Vec<_>>()
    });
    let (rest, dented, mut seams) = (&states[10], &states[12], 0);
    let moved: Vec<_> =
        rest.iter().zip(dented).filter(|(before, after)| before[0] != after[0]).collect();
    for (index, (before, after)) in moved.iter().enumerate() {
        assert_near(after[1].dot(&after[2]), before[1].dot(&before[2]), 0.02);
        for (_, twin) in
            moved[..index].iter().filter(|(other, _)| (other[0] - before[0]).norm() < 1e-6)
        {
            assert!((twin[0] - after[0]).norm() < 1e-6 && (twin[1] - after[1]).norm() < 1e-3);
            seams += 1;
        }
    }
    assert!(seams > 10 && moved.iter().any(|(before, after)| before[1].angle(&after[1]) > 0.2));
}

#[test]
fn a_scene_saved_in_play_keeps_its_dents_and_can_still_be_repaired() {
    let (first, mut scene) = (engine(), Scene::new());
    let panel = stage::spawn(&first, &mut scene, "panel", [0.0; 3]);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dented.rgs");
    let path = file.clone();
    stage::run(first, scene, 12, move |step, scene, _| match step {
        10 => strike(&mut scene.graph, panel, v(0.0, 1.2, 0.0), V3::z()),
        12 => {
            let mut visitor = Visitor::new();
            scene.save("Scene", &mut visitor).unwrap();
            visitor.save_ascii_to_file(&path).unwrap();
        }
        _ => {}
    });
    let watch = ["Panel.deepest", "Panel.vertices"];
    let loaded = Playtest::default()
        .with(format!("level = '{}'\nevery = 1", file.display()))
        .change(1.0, "Panel", "signal = 1")
        .run(3.0, &watch);
    let fresh = Playtest::default().spawn("Panel", "prefab = 'panel'").run(0.01, &watch);
    assert_near(loaded.number(1.0, "Panel.deepest"), DEPTH, 1e-3);
    assert!(loaded.list(3.0, "Panel.vertices") == fresh.list(0.0, "Panel.vertices"));
}

#[test]
fn one_dent_runs_across_the_nodes_of_a_gltf_or_fbx_model() {
    for export in [export_gltf, export_fbx] {
        let folder = tempfile::tempdir().unwrap();
        // The ball hits the face of a wheel, at x = 1, just below the hull's side, at x = 0.7.
        let trace = Playtest::default()
            .with("every = 1")
            .spawn("car", format!("model = '{}', scripts = ['deformer']", export(folder.path())))
            .spawn("ball", "sphere = 0.1, body = 'dynamic', mass = 5, position = [1.12, 0.6, 1.1], velocity = [-9, 0, 0]")
            .run(0.1, &["car.vertices", "car.normals", "car.deepest"]);
        assert_near(trace.number(0.1, "car.deepest"), DEPTH, 0.004);
        let (before, after) = (trace.list(0.0, "car.vertices"), trace.list(0.1, "car.vertices"));
        let moved: Vec<_> =
            before.iter().zip(&after).filter(|(before, after)| before != after).collect();
        assert!(moved.iter().all(
            |(before, after)| after.x < before.x && (*before - v(1.0, 0.6, 1.1)).norm() < 0.52
        ));
        assert!(
            moved.iter().any(|(before, _)| before.x < 0.71)
                && moved.iter().any(|(before, _)| before.x > 0.99)
        );
        assert!(trace.list(0.1, "car.normals").iter().all(|normal| normal.sum().is_finite()));
    }
}

#[test]
fn one_dent_runs_across_surfaces_of_different_materials_and_leaves_no_gap_between_them() {
    let (engine, mut scene) = (engine(), Scene::new());
    // Two cubes side by side, whose faces meet at x = 0.
    let cube = |x: f32| SurfaceData::make_cube(Matrix4::new_translation(&v(x, 0.0, 0.5)));
    let body = solid_mesh(&mut scene.graph, cube(0.5));
    let mesh = scene.graph[body].children()[0];
    let second = SurfaceBuilder::new(SurfaceResource::new_embedded(cube(-0.5)))
        .with_material(MaterialResource::new_embedded(Material::standard()));
    scene.graph[mesh].as_mesh_mut().add_surface(second.build());
    scene.graph[body].add_script(Deformer::default());
    let seams = stage::run(engine, scene, 6, move |step, Scene { graph, .. }, _| {
        if step == 3 {
            graph.try_get_script_of_mut::<Deformer>(body).unwrap().strike(
                Point3::new(0.1, 0.0, 0.0),
                V3::z(),
                90.0,
            );
        }
        let surfaces = graph[mesh].as_mesh().surfaces();
        assert_ne!(surfaces[0].material(), surfaces[1].material());
        [0, 1].map(|surface| {
            let data = surfaces[surface].data_ref().data_ref();
            let places =
                data.vertex_buffer.iter().map(|vertex| vertex.read_3_f32(Usage::Position).unwrap());
            places.filter(|place| place.xy().norm() < 1e-4).map(|place| place.z).fold(1.0, f32::min)
        })
    });
    // The cubes have no vertex there until they are dented.
    assert!(
        seams[3] == [1.0; 2] && seams[6][0] == seams[6][1] && (0.04..0.2).contains(&seams[6][0]),
        "{seams:?}"
    );
}

#[test]
fn a_skinned_or_huge_mesh_is_refused_and_a_quarter_of_a_million_vertices_are_not() {
    let verdict = |count: usize, is_skinned: bool| {
        let mut graph = Graph::new();
        let vertices = VertexBuffer::new(
            count,
            vec![fyrox::scene::mesh::vertex::SimpleVertex::default(); count],
        )
        .unwrap();
        let body = solid_mesh(&mut graph, SurfaceData::new(vertices, Default::default()));
        let mesh = graph[body].children()[0];
        graph[mesh].as_mesh_mut().surfaces_mut()[0].bones.extend(is_skinned.then_some(body));
        Deformer::default().check(&graph, body)
    };
    assert_eq!(verdict(250_000, false), Ok(()));
    assert!(verdict(500_001, false).unwrap_err().contains("limit is 500000"));
    assert!(verdict(3, true).unwrap_err().contains("skinned"));
}

fn surface_at(graph: &Graph, x: f32, y: f32) -> f32 {
    fulcrum_bodies::ray(graph, Point3::new(x, y, -1.0), V3::z() * 2.0, &|_| true).unwrap().point.z
}

#[test]
fn at_rest_it_has_no_more_nodes_than_before_and_still_collides_and_dents() {
    const REST: u32 = 3 * stage::RATE;
    for shape in [None, Some(ColliderShape::cuboid(1.0, 1.0, 0.01))] {
        let (engine, mut scene) = (engine(), Scene::new());
        *scene.graph.physics.gravity = V3::zeros();
        let sheet = solid_mesh(
            &mut scene.graph,
            SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&v(2.0, 2.0, 0.02))),
        );
        let collider = scene.graph[sheet].children()[1];
        if let Some(shape) = shape {
            scene.graph[collider].as_collider_mut().set_shape(shape);
        }
        let mut deformer = Deformer::default();
        *deformer.radius = 0.8;
        scene.graph[sheet].add_script(deformer);
        let block = stage::block(&mut scene.graph, [-0.5, -0.5, -6.0], Some(20.0));
        let states = stage::run(engine, scene, 3 * REST, move |step, Scene { graph, .. }, _| {
            if step == 10 {
                strike(graph, sheet, v(0.5, 0.5, 0.0), V3::z());
            } else if step == REST {
                graph[block].as_rigid_body_mut().set_lin_vel(V3::z() * 4.5);
            } else if step == 2 * REST {
                graph.remove_node(block);
            }
            let depths =
                (step > 5).then(|| [surface_at(graph, 0.5, 0.5), surface_at(graph, -0.5, -0.5)]);
            (graph.traverse_iter(sheet).count(), depths.unwrap_or_default())
        });
        let [whole, dented, resting, hit_again] =
            [9, 12, REST, 3 * REST].map(|step| states[step as usize]);
        assert!(dented.0 > whole.0 && resting.0 == whole.0 && hit_again.0 == whole.0);
        assert_near(resting.1[0], DEPTH - 0.01, 3e-3);
        assert_near(resting.1[0], dented.1[0], 1e-4);
        // The block brings as many joules as the strike did.
        assert!(hit_again.1[1] > 0.8 * DEPTH - 0.01, "{hit_again:?}");
    }
}

#[test]
fn a_fine_mesh_collides_as_few_triangles_that_keep_to_its_dent() {
    let (engine, mut scene) = (engine(), Scene::new());
    let ball =
        solid_mesh(&mut scene.graph, SurfaceData::make_sphere(300, 300, 0.9, &Matrix4::identity()));
    scene.graph[ball].add_script(Deformer::default());
    let states = stage::run(engine, scene, 30, move |step, Scene { graph, .. }, _| {
        if step == 5 {
            strike(graph, ball, v(0.0, 0.0, -0.9), V3::z());
        }
        let sources = graph.traverse_iter(ball).filter(|it| it.1.name() == "Dented shape");
        let triangles: usize = sources
            .map(|it| it.1.as_mesh().surfaces()[0].data().data_ref().geometry_buffer.len())
            .sum();
        let drawn = buffers(graph, ball).into_iter().take(usize::from(step == 30) * 99).flat_map(
            |buffer| {
                Vec::from_iter(
                    buffer.iter().step_by(37).map(|it| it.read_3_f32(Usage::Position).unwrap()),
                )
            },
        );
        let gaps =
            drawn.filter(|it| it.z < -0.7).map(|it| (surface_at(graph, it.x, it.y) - it.z).abs());
        (triangles, Vec::from_iter(gaps), (step == 30).then(|| surface_at(graph, 0.0, 0.0)))
    });
    let (triangles, gaps, middle) = &states[30];
    assert!((1..2 * 300 * 300 / 2).contains(triangles), "{triangles}");
    // The thinning's own 2 mm, and the sag of a dent's profile over a fifth of its radius.
    assert!(gaps.len() > 50 && gaps.iter().all(|&gap| gap < 0.002 + DEPTH / 25.0), "{gaps:?}");
    assert_near(middle.unwrap(), DEPTH - 0.9, 0.002 + DEPTH / 25.0);
}
