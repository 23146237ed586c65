//! Every step of a playthrough of The Yard.

use crate::{median, report};
use fulcrum_protocol::prelude::*;
use std::{cell::RefCell, rc::Rc, time::Instant};

/// At the start of each step: the time, and the seconds that scripts and plugins took in the last.
#[derive(Clone, Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct Timer(#[visit(skip)] Rc<RefCell<Vec<(Instant, f64)>>>);

impl Plugin for Timer {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let taken = context.performance_statistics;
        self.0
            .borrow_mut()
            .push((Instant::now(), (taken.scripts_time + taken.plugins_time).as_secs_f64()));
        Ok(())
    }
}

/// Each step's length, and our share of it.
fn play() -> Vec<[f64; 2]> {
    fyrox::core::log::Log::set_log_info(false);
    let (timer, file) =
        (Timer::default(), concat!(env!("CARGO_MANIFEST_DIR"), "/playtests/yard_by_hands.toml"));
    let outcome = fulcrum_playtest::run(
        file.as_ref(),
        fulcrum::assets(),
        Default::default(),
        |engine, input| {
            fulcrum::add_plugins(engine, input);
            engine.add_plugin(timer.clone());
        },
    );
    assert_eq!(outcome.unwrap().failures, Vec::<String>::new());
    timer.0.take()[10..]
        .windows(2)
        .map(|pair| [(pair[1].0 - pair[0].0).as_secs_f64(), pair[1].1])
        .collect()
}

/// The mean length of a step.
pub fn step_time() -> f64 {
    let steps = play();
    steps.iter().map(|step| step[0]).sum::<f64>() / steps.len() as f64
}

pub fn run() {
    // The runs are the same step for step, so each step's median leaves out the machine's own hiccups.
    let runs = [play(), play(), play()];
    let [mut whole, ours] = [0, 1].map(|part| {
        (0..runs[0].len())
            .map(|step| median(runs.iter().map(|run| run[step][part]).collect()))
            .collect::<Vec<_>>()
    });
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    report("The Yard: our scripts and plugins / the whole step", [mean(&ours), mean(&whole)], 0.4);
    whole.sort_by(f64::total_cmp);
    report(
        "  the 99th percentile step / the median",
        [whole[whole.len() * 99 / 100], whole[whole.len() / 2]],
        3.0,
    );
}
