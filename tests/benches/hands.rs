//! A whole step with two solid hands, one of them carrying, beside one with hands that are not solid.

use crate::{alternate, median, report, stage};
use fulcrum_bodies::pose;
use fulcrum_input::{Controller, Input};
use fulcrum_player::Player;
use fulcrum_protocol::{Holdable, prelude::*};
use fyrox::scene::Scene;
use std::time::Instant;

const STEPS: u32 = 1500;
const BALL: [f32; 3] = [-0.2, 1.2, 0.3];

/// The right hand waves a ball, and the left is pressed into a bench and wiped along it.
fn step_time(is_solid: bool, level: Option<&str>) -> f64 {
    let (mut engine, input) = (stage::engine(), Input::default());
    fulcrum::add_plugins(&mut engine, &input);
    let mut scene = level.map_or_else(Scene::new, |level| {
        fulcrum_assets::load_level(&engine, level.as_ref()).unwrap()
    });
    if level.is_none() {
        stage::spawn(&engine, &mut scene, "floor", [0.0; 3]);
        stage::spawn(&engine, &mut scene, "player", [0.0; 3]);
    }
    stage::spawn(&engine, &mut scene, "bench", [0.0, 0.0, 0.7]);
    let ball = stage::spawn(&engine, &mut scene, "ball", BALL);
    let (player, _) = scene.graph.find_first_by_script::<Player>(scene.graph.get_root()).unwrap();
    *scene.graph.try_get_script_of_mut::<Player>(player).unwrap().solid_hands = is_solid;
    let times = stage::run(engine, scene, STEPS, move |step, scene, _| {
        let (wave, mut devices) =
            ((step.saturating_sub(10) as f32 * 0.05).sin() * 0.15, input.lock());
        devices.tracking.head = Some(Isometry3::translation(0.0, 1.7, 0.0));
        let places =
            [Vector3::new(0.3 + wave, 0.85, 0.5), Vector3::from(BALL) + Vector3::x() * wave];
        for ((slot, place), grip) in
            devices.tracking.controllers.iter_mut().zip(places).zip([0.0, 1.0])
        {
            let controller = slot.get_or_insert_with(Controller::default);
            (controller.pose, controller.grip) = (Some(place.into()), grip);
        }
        if step == STEPS {
            let graph = &scene.graph;
            let hand = graph.try_get_script_of::<Player>(player).unwrap().parts.left_hand;
            assert!(Holdable::of(graph, ball).unwrap().is_held());
            assert_eq!(pose(graph, hand).translation.y > 0.9, is_solid);
        }
        Instant::now()
    });
    median(times[100..].windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).collect())
}

pub fn run() {
    for (name, level) in [("a bare room", None), ("the workshop", Some("data/levels/workshop.rgs"))]
    {
        let times = alternate(|| step_time(true, level), || step_time(false, level));
        report(&format!("solid hands / hands that are not, in {name}"), times, 1.3);
    }
}
