//! How a change through gates, and the loading of a playtest, grow with their sizes.

use crate::{alternate, median, note, report, stage};
use fulcrum_lever::Lever;
use fulcrum_protocol::{Received, Wire, prelude::*};
use fulcrum_wiring::Any;
use fyrox::scene::{Scene, base::BaseBuilder, pivot::PivotBuilder};
use std::time::Instant;

fn wires(targets: &[Handle<Node>]) -> Vec<Wire> {
    targets.iter().map(|&target| Wire { target, input: String::new() }).collect()
}

/// A whole step with `count` gates, through which a lever's new value goes if it `moves`.
fn step_time(count: usize, is_chain: bool, moves: bool) -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    let lever = stage::spawn(&engine, &mut scene, "lever", [0.0; 3]);
    let mut gate = |targets: &[Handle<Node>]| -> Handle<Node> {
        let mut any = Any::default();
        *any.targets = wires(targets);
        PivotBuilder::new(BaseBuilder::new().with_script(any)).build(&mut scene.graph).to_base()
    };
    let last = gate(&[]);
    let first = match is_chain {
        true => vec![(1..count).fold(last, |next, _| gate(&[next]))],
        false => (1..count).map(|_| gate(&[last])).collect(),
    };
    *scene.graph.try_get_script_of_mut::<Lever>(lever).unwrap().targets = wires(&first);
    let times = stage::run(engine, scene, 30, move |step, Scene { graph, .. }, _| {
        let arrived = graph[last].scripts().flat_map(Received::all).last().and_then(|it| it.value);
        assert!(step < 2 || !moves || arrived == Some((1 - step % 2) as f32), "it came late");
        if moves {
            let lever = graph.try_get_script_of_mut::<Lever>(lever).unwrap();
            lever.set_value([-45.0, 45.0][step as usize % 2]);
        }
        Instant::now()
    });
    median(times[5..].windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).collect())
}

fn playtest_time(count: usize) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let (file, expect) = (
        folder.path().join("many.toml"),
        "[[expect]]\nat = 0.01\nprobe = 'Door.value'\nbelow = 2\n",
    );
    let text =
        format!("seconds = 0.01\nlevel = 'data/levels/workshop.rgs'\n{}", expect.repeat(count));
    std::fs::write(&file, text).unwrap();
    let began = Instant::now();
    let outcome =
        fulcrum_playtest::run(&file, fulcrum::assets(), Default::default(), fulcrum::add_plugins);
    assert!(outcome.is_ok_and(|it| it.expectations == count && it.failures.is_empty()));
    began.elapsed().as_secs_f64()
}

pub fn run() {
    for (name, is_chain) in [("a chain", true), ("a fan-in", false)] {
        let [whole, idle] = [true, false].map(|moves| {
            alternate(|| step_time(10_000, is_chain, moves), || step_time(1000, is_chain, moves))
        });
        let change = [0, 1].map(|size| whole[size] - idle[size]);
        report(&format!("A change through 10,000 gates as {name} / 1,000"), change, 12.0);
        note("  the step that it is added to: the engine's own growth", idle);
    }
    let times = alternate(|| playtest_time(100_000), || playtest_time(10_000));
    report("A playtest of 100,000 expectations / 10,000", times, 12.0);
}
