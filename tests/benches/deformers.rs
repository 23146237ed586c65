//! What a Deformer costs while nothing hits it, beside the same prefab with none.

use crate::{alternate, heap, idle::Empty, median, note, report, report_sizes, stage};
use fulcrum_deformer::Deformer;
use fulcrum_protocol::prelude::*;
use fyrox::{core::algebra::Matrix4, engine::executor::Executor, scene::Scene};
use std::time::Instant;

/// Steps in which a dented one comes to rest.
const SETTLING: usize = 130;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bare,
    EmptyScript,
    Undented,
    /// This many at a time, each lot once the last is at rest.
    Dented(usize),
}

fn level(prefab: &str, count: u32, kind: Kind) -> (Executor, Scene) {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    *scene.graph.physics.gravity = Vector3::zeros();
    for index in 0..count {
        stage::spawn(
            &engine,
            &mut scene,
            prefab,
            [(index % 30) as f32 * 5.1, 1.0, (index / 30) as f32 * 5.1],
        );
    }
    scene.graph.update_hierarchical_data();
    let nodes = scene.graph.linear_iter().filter(|node| node.has_script::<Deformer>());
    let nodes: Vec<_> = nodes.map(|node| node.handle()).collect();
    assert_eq!(nodes.len(), count as usize);
    for node in nodes {
        let node = &mut scene.graph[node];
        if matches!(kind, Kind::Bare | Kind::EmptyScript) {
            let index = node.scripts().position(|it| it.cast::<Deformer>().is_some());
            node.remove_script(index.unwrap());
        }
        if kind == Kind::EmptyScript {
            node.add_script(Empty);
        }
    }
    (engine, scene)
}

fn step_time(kind: Kind) -> f64 {
    let (engine, mut scene) = level("panel", 200, kind);
    // A game always has something awake.
    let ball = stage::block(&mut scene.graph, [-9.0, 0.0, 0.0], Some(1.0));
    scene.graph[ball].as_rigid_body_mut().set_can_sleep(false);
    let panels: Vec<_> =
        scene.graph.pair_iter().filter(|it| it.1.has_script::<Deformer>()).map(|it| it.0).collect();
    let lots: Vec<Vec<_>> = match kind {
        Kind::Dented(count) => panels.chunks(count).map(Vec::from).collect(),
        _ => Vec::new(),
    };
    let at_rest = SETTLING * lots.len().max(1);
    let times =
        stage::run(engine, scene, at_rest as u32 + 100, move |step, Scene { graph, .. }, _| {
            let (lot, into) = (step as usize / SETTLING, step as usize % SETTLING);
            for &panel in lots.get(lot).filter(|_| into <= 1).into_iter().flatten() {
                let [low, high] =
                    fulcrum_bodies::bounds(graph, panel, &Matrix4::identity()).unwrap();
                let deformer = graph.try_get_script_of_mut::<Deformer>(panel).unwrap();
                match into {
                    0 => deformer.strike(low.lerp(&high, 0.5).into(), Vector3::z(), 60.0),
                    _ => assert!(deformer.depth() > 0.0),
                }
            }
            Instant::now()
        });
    median(times[at_rest..].windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).collect())
}

/// The seconds until a level of vehicles has taken its first steps, and the bytes that it then holds.
fn loading(kind: Kind) -> [f64; 2] {
    let (began, before) = (Instant::now(), heap::bytes_held() as f64);
    let (engine, scene) = level("vehicle", 1000, kind);
    stage::run(engine, scene, 3, move |_, _, _| {
        [began.elapsed().as_secs_f64(), heap::bytes_held() as f64 - before]
    })[3]
}

pub fn run() {
    let against_bare = |kind| alternate(|| step_time(kind), || step_time(Kind::Bare));
    report("A step with 200 undented panels / with no script", against_bare(Kind::Undented), 1.1);
    report(
        "  dented ten at a time, and at rest / with no script",
        against_bare(Kind::Dented(10)),
        1.1,
    );
    note("  dented all at once, and at rest / with no script", against_bare(Kind::Dented(200)));
    note("  with empty scripts / with no script", against_bare(Kind::EmptyScript));
    let [time, bytes] = [0, 1]
        .map(|what| alternate(|| loading(Kind::Undented)[what], || loading(Kind::Bare)[what]));
    report("Loading 1,000 vehicles / with no Deformer", time, 1.5);
    report_sizes("  their memory / with no Deformer", bytes, 1.5);
}
