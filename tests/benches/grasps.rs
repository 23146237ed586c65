//! Closing the fingers on a thing, from its meshes, beside a whole step of The Yard.

use crate::{median, report, stage, whole_game};
use fulcrum_bodies::pose;
use fulcrum_fingers::{Clasp, Style};
use fulcrum_protocol::{Holdable, Side, prelude::*, surface_near};
use fyrox::scene::Scene;
use std::{hint::black_box, time::Instant};

/// The median over 100 ways of turning the wrist, one in each step.
fn solving_time(prefab: &str) -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    stage::spawn(&engine, &mut scene, "floor", [0.0; 3]);
    let thing = stage::spawn(&engine, &mut scene, prefab, [0.0, 1.0, 0.0]);
    let times = stage::run(engine, scene, 102, move |step, Scene { graph, .. }, _| {
        let holdable = graph.traverse_iter(thing).find_map(|(node, _)| Holdable::of(graph, node));
        let holdable = holdable.filter(|_| step > 2)?;
        let mut hand = pose(graph, holdable.handle);
        hand.rotation =
            UnitQuaternion::from_euler_angles(step as f32, step as f32 * 0.7, step as f32 * 0.3);
        let start = Instant::now();
        black_box(Clasp::solve(
            &surface_near(graph, holdable.part, Side::Right, &hand),
            Style::Wrap,
        ));
        Some(start.elapsed().as_secs_f64())
    });
    median(times.into_iter().flatten().collect())
}

pub fn run() {
    let prefabs = ["lever", "valve_wheel", "wrench", "crate", "ball"];
    let step = whole_game::step_time();
    for prefab in prefabs {
        let solving = median((0..5).map(|_| solving_time(prefab)).collect());
        report(
            &format!("solving a grasp of a {prefab} / a step of The Yard"),
            [solving, step],
            2.0,
        );
    }
}
