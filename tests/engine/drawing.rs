//! Merged scenery draws just what the level has, and a level that is too heavy is named.

use crate::{playtest::fulcrum, stage};
use fulcrum_deformer::Deformer;
use fulcrum_protocol::prelude::*;
use fulcrum_rendering::Scenery;
use fyrox::{
    core::algebra::Matrix4,
    scene::{
        Scene,
        base::BaseBuilder,
        camera::CameraBuilder,
        collider::BitMask,
        mesh::{
            Mesh, MeshBuilder,
            buffer::{VertexAttributeUsage, VertexReadTrait},
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};

/// What a camera would draw: its calls, its triangles, and the volume that they enclose, each taken about its own place.
fn drawn(graph: &Graph) -> (usize, usize, f64) {
    let (mut calls, mut count, mut moment) = (0, 0, 0.0);
    let meshes = graph.linear_iter().filter_map(|node| node.cast::<Mesh>());
    for mesh in meshes.filter(|it| {
        it.global_visibility() && it.is_globally_enabled() && *it.render_mask != BitMask::none()
    }) {
        for surface in mesh.surfaces() {
            let (data, transform) = (surface.data_ref().data_ref(), mesh.global_transform());
            let place = |index: u32| {
                data.vertex_buffer
                    .get(index as usize)
                    .unwrap()
                    .read_3_f32(VertexAttributeUsage::Position)
                    .unwrap()
            };
            for triangle in data.geometry_buffer.iter() {
                let [a, b, c] = triangle
                    .0
                    .map(|it| transform.transform_point(&place(it).into()).coords.cast::<f64>());
                // By the divergence theorem, these add up to the volume times its middle's height above a slanting plane.
                let slant = Vector3::new(0.3, 0.5, 0.8);
                moment += a.dot(&b.cross(&c)) / 6.0
                    * (10.0 + (a + b + c).dot(&slant) / 4.0)
                    * f64::from(transform.determinant().signum());
            }
            (calls, count) = (calls + 1, count + data.geometry_buffer.len());
        }
    }
    (calls, count, moment)
}

fn set_masks(graph: &mut Graph, root: Handle<Node>, mask: BitMask) {
    let nodes: Vec<_> = graph.traverse_handle_iter(root).collect();
    nodes.into_iter().for_each(|node| *graph[node].render_mask = mask);
}

#[test]
fn whatever_changes_the_merged_level_draws_the_same_triangles_in_fewer_calls() {
    let mut engine = stage::engine();
    fulcrum::add_plugins(&mut engine, &Default::default());
    let mut scenes = [(); 2].map(|()| Scene::new());
    let prefabs = ["wall", "lever", "bench", "crate", "wall", "valve_wheel", "pedestal", "lever"];
    let [nodes, _] = scenes.each_mut().map(|scene| {
        let nodes: Vec<_> = (0..)
            .zip(prefabs)
            .map(|(x, prefab)| stage::spawn(&engine, scene, prefab, [x as f32 * 0.7, 0.0, 1.0]))
            .collect();
        scene.graph[nodes[1]].set_scale_xyz(-1.0, 2.0, 1.0);
        nodes
    });
    let mut scenery = Scenery::new(&mut scenes[0].graph, true);
    type Change = fn(&mut Graph, &[Handle<Node>]);
    // Each with the calls straight after it, and those once all has settled. At first, scenery is one and details are another.
    let changes: [(Change, [usize; 2]); 9] = [
        (|_, _| {}, [2, 2]),
        (|graph, nodes| graph[nodes[3]].set_position(Vector3::new(1.0, 2.0, 3.0)), [3, 2]),
        (|graph, nodes| _ = graph[nodes[5]].set_visibility(false), [2, 2]),
        (|graph, nodes| _ = graph[nodes[5]].set_visibility(true), [4, 2]),
        (|graph, nodes| graph.remove_node(nodes[2]), [2, 2]),
        (|graph, nodes| graph[nodes[0]].set_position(Vector3::y()), [3, 3]),
        (|graph, nodes| set_masks(graph, nodes[6], BitMask::none()), [3, 3]),
        (|graph, nodes| set_masks(graph, nodes[6], BitMask(2)), [4, 4]),
        // The engine copies each child twice.
        (|graph, nodes| _ = graph.copy_node_inplace(nodes[3], &mut |_, _| true), [6, 4]),
    ];
    for (change, calls) in changes {
        scenery.end_frame(&mut scenes[0].graph);
        for scene in &mut scenes {
            change(&mut scene.graph, &nodes);
            scene.graph.update_hierarchical_data();
        }
        for (frames, calls) in [1, 200].into_iter().zip(calls) {
            (0..frames).for_each(|_| scenery.update(&mut scenes[0].graph));
            let [merged, plain] = scenes.each_ref().map(|scene| drawn(&scene.graph));
            assert_eq!((merged.0, merged.1), (calls, plain.1));
            assert!((merged.2 - plain.2).abs() < 1e-3, "{merged:?} {plain:?}");
        }
    }
}

fn add_ball(graph: &mut Graph, name: &str, slices: usize, radius: f32) -> Handle<Node> {
    let ball = SurfaceData::make_sphere(slices, slices, radius, &Matrix4::identity());
    let material =
        fyrox::material::MaterialResource::new_embedded(fyrox::material::Material::standard());
    let surface =
        SurfaceBuilder::new(SurfaceResource::new_embedded(ball)).with_material(material).build();
    MeshBuilder::new(BaseBuilder::new().with_name(name))
        .with_surfaces(vec![surface])
        .build(graph)
        .to_base()
}

#[test]
fn far_away_a_designers_own_mesh_has_fewer_triangles_and_a_speck_is_not_drawn() {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    let player = stage::spawn(&engine, &mut scene, "player", [0.0, 0.0, -5.0]);
    add_ball(&mut scene.graph, "Statue", 64, 2.0);
    add_ball(&mut scene.graph, "Speck", 6, 0.01);
    let seen = stage::run(engine, scene, 12, {
        let mut scenery = None;
        move |step, Scene { graph, .. }, _| {
            if step == 3 || step == 9 {
                graph[player].set_position(Vector3::z() * if step == 3 { -100.0 } else { -5.0 });
            }
            if step > 1 {
                scenery.get_or_insert_with(|| Scenery::new(graph, true)).update(graph);
            }
            drawn(graph)
        }
    });
    let [near, far, back] = [2, 8, 12].map(|step| seen[step]);
    assert_eq!((far.0, back.0, back.1), (near.0 - 1, near.0, near.1));
    assert!(far.1 < near.1 / 2, "{near:?} {far:?}");
}

#[test]
fn a_speck_is_drawn_if_another_camera_is_near_it_or_if_it_is_skinned() {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    stage::spawn(&engine, &mut scene, "player", [0.0, 0.0, -100.0]);
    let [speck, skinned] = ["Speck", "Skinned"].map(|it| add_ball(&mut scene.graph, it, 6, 0.01));
    let graph = &mut scene.graph;
    graph[skinned].as_mesh_mut().surfaces_mut()[0].bones.push(speck);
    let monitor = CameraBuilder::new(BaseBuilder::new()).build(graph);
    let mut scenery = None;
    let seen = stage::run(engine, scene, 6, move |step, Scene { graph, .. }, _| {
        graph[monitor].set_enabled(step == 4);
        if step > 1 {
            scenery.get_or_insert_with(|| Scenery::new(graph, true)).update(graph);
        }
        [speck, skinned].map(|it| *graph[it].render_mask == BitMask::all())
    });
    assert_eq!(seen[3..6], [[false, true], [true, true], [false, true]]);
}

#[test]
fn the_check_warns_of_a_level_that_is_too_heavy_and_names_its_heaviest_parts() {
    let (folder, mut engine, mut scene) =
        (tempfile::tempdir().unwrap(), stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    stage::spawn(&engine, &mut scene, "player", [0.0; 3]);
    let file = folder.path().join("heavy.rgs");
    let check = |scene: &mut Scene| {
        stage::save(scene, &file);
        String::from_utf8(fulcrum().arg("check").arg(&file).output().unwrap().stdout).unwrap()
    };
    (0..600).for_each(|_| _ = stage::spawn(&engine, &mut scene, "pedestal", [0.0; 3]));
    assert!(check(&mut scene).contains("no problems"), "these merge into one");
    (0..400).for_each(|_| _ = add_ball(&mut scene.graph, "Own material", 3, 1.0));
    let statue = add_ball(&mut scene.graph, "Statue", 32, 1.0);
    let surface = scene.graph[statue].as_mesh().surfaces()[0].clone();
    scene.graph[statue].as_mesh_mut().set_surfaces(vec![surface; 1000]);
    let said = check(&mut scene);
    assert!(
        said.contains("draw calls for each eye, and should have under 400")
            && said.contains("'Own material' (1)"),
        "{said}"
    );
    assert!(
        said.contains("triangles for each eye")
            && said.contains("The heaviest parts are 'Statue' ("),
        "{said}"
    );
}

#[test]
fn instances_share_a_mesh_until_one_is_dented_and_a_dent_changes_only_its_own_part() {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    let ball = SurfaceData::make_sphere(150, 150, 3.0, &Matrix4::identity());
    let first = stage::solid_mesh(&mut scene.graph, ball);
    scene.graph[first].add_script(Deformer::default());
    let second = scene.graph.copy_single_node(first);
    let second = scene.graph.add_node(second);
    for child in scene.graph[first].children().to_vec() {
        let copy = scene.graph.copy_single_node(child);
        let copy = scene.graph.add_node(copy);
        scene.graph.link_nodes(copy, second);
    }
    let seen = stage::run(engine, scene, 30, move |step, Scene { graph, .. }, _| {
        if [5, 25].contains(&step) {
            let deformer = graph.try_get_script_of_mut::<Deformer>(first).unwrap();
            deformer.strike(Point3::new(1.0, 2.0, 2.0), Vector3::new(-1.0, -2.0, -2.0), 60.0);
        }
        [first, second].map(|body| {
            let surfaces =
                graph[graph[body].children()[0]].as_mesh().surfaces().iter().map(|it| it.data());
            let state = |it: SurfaceResource| {
                let data = it.data_ref();
                (it.key(), data.vertex_buffer.modifications_count(), data.geometry_buffer.len())
            };
            surfaces.map(state).collect::<Vec<_>>()
        })
    });
    assert_eq!([&seen[4][0], &seen[4][1], &seen[30][1]], [&seen[0][0]; 3]);
    let triangles = |surfaces: &[(u64, u64, usize)]| surfaces.iter().map(|it| it.2).sum::<usize>();
    let changed: Vec<_> =
        seen[30][0].iter().copied().filter(|it| !seen[24][0].contains(it)).collect();
    assert!(triangles(&seen[30][0]) >= triangles(&seen[0][0]));
    assert!((1..=triangles(&seen[30][0]) / 2).contains(&triangles(&changed)), "{changed:?}");
}
