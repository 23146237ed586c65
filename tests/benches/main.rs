//! Speed, as ratios that are measured in one run. With the argument `uploads` it needs a display, and with `stereo`
//! or `frames LEVEL` an OpenXR runtime too.

mod allocation;
mod deformers;
mod dents;
mod frames;
#[path = "../engine/gltf_file.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod gltf_file;
mod grasps;
mod hands;
mod heap;
mod idle;
mod models;
#[path = "../engine/stage.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod stage;
mod stereo;
mod vehicles;
mod walker;
mod whole_game;
mod wiring;

use statrs::statistics::{Data, Median};

fn median(seconds: Vec<f64>) -> f64 {
    Data::new(seconds).median()
}

/// Measures two things in turn, so that both meet the same machine, and returns the median of each.
fn alternate(mut ours: impl FnMut() -> f64, mut baseline: impl FnMut() -> f64) -> [f64; 2] {
    let (ours, baseline) = (0..5).map(|_| (ours(), baseline())).unzip();
    [ours, baseline].map(median)
}

fn row(name: &str, [ours, baseline]: [f64; 2], (scale, unit): (f64, &str), at_most: Option<f64>) {
    let ratio = ours / baseline;
    let verdict = at_most.map_or(String::new(), |most| {
        format!("  at most {most:<5.3} {}", if ratio <= most { "met" } else { "MISSED" })
    });
    println!(
        "{name:<58} {:>10.1} {unit} {:>10.1} {unit} {ratio:>7.3}{verdict}",
        ours * scale,
        baseline * scale
    );
}

fn report(name: &str, seconds: [f64; 2], at_most: f64) {
    row(name, seconds, (1e6, "µs"), Some(at_most));
}

fn report_sizes(name: &str, bytes: [f64; 2], at_most: f64) {
    row(name, bytes, (1e-6, "MB"), Some(at_most));
}

/// A figure that has no target.
fn note(name: &str, seconds: [f64; 2]) {
    row(name, seconds, (1e6, "µs"), None);
}

fn is_asked(word: &str) -> bool {
    std::env::args().any(|argument| argument == word)
}

fn main() {
    if is_asked("stereo") {
        return stereo::run();
    }
    if is_asked("uploads") {
        return dents::run_uploads();
    }
    if let Some(level) = std::env::args().skip_while(|argument| argument != "frames").nth(1) {
        return frames::run(&level);
    }
    println!("{:<58} {:>13} {:>13} {:>7}", "", "ours", "baseline", "ratio");
    let all: [(&str, fn()); 11] = [
        ("idle", idle::run),
        ("wiring", wiring::run),
        ("walker", walker::run),
        ("hands", hands::run),
        ("grasps", grasps::run),
        ("vehicles", vehicles::run),
        ("dents", dents::run),
        ("deformers", deformers::run),
        ("models", models::run),
        ("yard", whole_game::run),
        ("allocation", allocation::run),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in all {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            run();
        }
    }
}
