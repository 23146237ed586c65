//! Speed, as ratios that are measured in one run. With the argument `stereo`, it needs a display and
//! an OpenXR runtime.

mod idle;
#[path = "../engine/stage.rs"]
mod stage;
mod stereo;
mod vehicles;
mod walker;

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// Measures two things in turn, so that both meet the same machine, and returns the median of each.
fn alternate(mut ours: impl FnMut() -> f64, mut baseline: impl FnMut() -> f64) -> [f64; 2] {
    let (ours, baseline) = (0..5).map(|_| (ours(), baseline())).unzip();
    [ours, baseline].map(median)
}

fn report(name: &str, [ours, baseline]: [f64; 2], at_most: f64) {
    let (ratio, verdict) =
        (ours / baseline, if ours / baseline <= at_most { "met" } else { "MISSED" });
    println!(
        "{name:<58} {:>10.1} µs {:>10.1} µs {ratio:>7.3}  at most {at_most:<5} {verdict}",
        ours * 1e6,
        baseline * 1e6
    );
}

fn main() {
    if std::env::args().any(|argument| argument == "stereo") {
        return stereo::run();
    }
    println!("{:<58} {:>13} {:>13} {:>7}", "", "ours", "baseline", "ratio");
    vehicles::run();
    idle::run();
    walker::run();
}
