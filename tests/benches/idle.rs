//! A whole step of a scene of controls that nothing touches.

use crate::{alternate, median, report, stage};
use fulcrum_input::Input;
use fulcrum_protocol::prelude::*;
use fyrox::{scene::Scene, script::Script};
use std::time::Instant;

#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "74bbbd53-a866-410e-9250-175ece4dda0e")]
pub struct Empty;

impl ScriptTrait for Empty {}

fn step_time(count: u32, has_mechanics: bool) -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Input::default());
    for index in 0..count {
        stage::spawn(
            &engine,
            &mut scene,
            ["lever", "screw"][index as usize % 2],
            [(index % 100) as f32, 1.0, (index / 100) as f32],
        );
    }
    if !has_mechanics {
        scene
            .graph
            .linear_iter_mut()
            .flat_map(|node| node.scripts_mut())
            .for_each(|script| *script = Script::new(Empty));
    }
    let times = stage::run(engine, scene, 60, |_, _, _| Instant::now());
    median(times[10..].windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).collect())
}

pub fn run() {
    report(
        "1,000 idle levers and screws / empty scripts",
        alternate(|| step_time(1000, true), || step_time(1000, false)),
        1.1,
    );
}
