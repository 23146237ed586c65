//! Writes a playtest, runs it through the real `fulcrum` command, and reads its trace.

use fyrox::core::algebra::{UnitQuaternion, Vector3};
use serde_json::Value;
use std::{fmt::Write, path::PathBuf, process::Command};

pub type V3 = Vector3<f32>;

pub const RATES: [u32; 5] = [60, 72, 90, 120, 144];
/// The slowest and the fastest.
pub const END_RATES: [u32; 2] = [60, 144];
pub const GRAVITY: f32 = 9.81;

/// The game's binary. `cargo test --workspace` builds it beside the tests.
pub fn fulcrum() -> Command {
    let tests: PathBuf = std::env::current_exe().unwrap();
    Command::new(tests.ancestors().nth(2).unwrap().join("fulcrum"))
}

/// One of the examples, which `make test` builds.
pub fn example(name: &str) -> Command {
    Command::new(PathBuf::from(fulcrum().get_program()).with_file_name("examples").join(name))
}

pub fn v(x: f32, y: f32, z: f32) -> V3 {
    V3::new(x, y, z)
}

/// A vector as TOML.
pub fn xyz(vector: V3) -> String {
    format!("[{}, {}, {}]", vector.x, vector.y, vector.z)
}

#[track_caller]
pub fn assert_near(actual: f32, wanted: f32, within: f32) {
    assert!((actual - wanted).abs() <= within, "{actual} is not within {within} of {wanted}");
}

#[track_caller]
pub fn assert_close(actual: V3, wanted: V3, within: f32) {
    assert!((actual - wanted).norm() <= within, "{actual:?} is not within {within} of {wanted:?}");
}

/// Where a control is, as its probes say.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub pivot: V3,
    pub axis: V3,
    pub handle: V3,
}

impl Place {
    /// Where the handle would be after turning by `degrees`.
    pub fn turned(&self, degrees: f32) -> V3 {
        self.pivot
            + UnitQuaternion::from_scaled_axis(self.axis * degrees.to_radians())
                * (self.handle - self.pivot)
    }
}

#[derive(Clone, Default)]
pub struct Playtest {
    top: String,
    spawns: String,
    inputs: String,
    changes: String,
    /// The example that runs it, in place of the game.
    example: Option<&'static str>,
}

impl Playtest {
    /// The flat floor, with a player at the origin.
    pub fn new() -> Self {
        Self::default().spawn("player", "prefab = 'player'")
    }

    /// The same, at each of the [`END_RATES`].
    pub fn at_each_rate() -> [Self; 2] {
        END_RATES.map(|rate| Self::new().rate(rate))
    }

    /// Adds a top-level key.
    pub fn with(mut self, line: impl AsRef<str>) -> Self {
        self.top = format!("{}{}\n", self.top, line.as_ref());
        self
    }

    pub fn rate(self, rate: u32) -> Self {
        self.with(format!("rate = {rate}"))
    }

    pub fn spawn(mut self, name: &str, keys: impl AsRef<str>) -> Self {
        writeln!(self.spawns, "{{ name = '{name}', {} }},", keys.as_ref()).unwrap();
        self
    }

    /// Adds a static box.
    pub fn block(self, name: &str, size: [f32; 3], position: [f32; 3]) -> Self {
        self.spawn(name, format!("box = {size:?}, position = {position:?}"))
    }

    /// Adds a node that remembers the signal wired to it.
    pub fn meter(self, name: &str) -> Self {
        self.spawn(name, "scripts = ['meter']")
    }

    pub fn at(mut self, time: f32, keys: impl AsRef<str>) -> Self {
        writeln!(self.inputs, "{{ at = {time}, {} }},", keys.as_ref()).unwrap();
        self
    }

    pub fn change(mut self, time: f32, node: &str, keys: impl AsRef<str>) -> Self {
        writeln!(self.changes, "{{ at = {time}, node = '{node}', {} }},", keys.as_ref()).unwrap();
        self
    }

    pub fn reload(mut self, time: f32) -> Self {
        writeln!(self.changes, "{{ at = {time}, reload = true }},").unwrap();
        self
    }

    pub fn in_example(self, name: &'static str) -> Self {
        Self { example: Some(name), ..self }
    }

    pub fn hand(self, time: f32, side: &str, position: V3) -> Self {
        self.at(time, format!("{side}_hand = {}", xyz(position)))
    }

    /// Puts a hand at `position`, and closes it a little before `time`.
    pub fn take(self, time: f32, side: &str, position: V3) -> Self {
        self.hand(time - 0.1, side, position)
            .at(time - 0.05, format!("{side}_grip = 1"))
            .hand(time, side, position)
    }

    /// Moves a hand round a control's axis, between two times and two angles.
    pub fn circle(
        self,
        side: &str,
        place: &Place,
        [start, end]: [f32; 2],
        [from, to]: [f32; 2],
    ) -> Self {
        let count = ((to - from).abs() / 10.0).ceil().max(1.0);
        (0..=count as u32).map(|index| index as f32 / count).fold(self, |test, share| {
            test.hand(start + (end - start) * share, side, place.turned(from + (to - from) * share))
        })
    }

    /// Looks from the player's eyes at the origin towards `point`, with the mouse, from `time` for 0.1 s.
    pub fn look(self, time: f32, from: V3, point: V3) -> Self {
        let angles = |point: V3| {
            let line = point - v(0.0, 1.7, 0.0);
            [-line.x.atan2(line.z), -line.y.atan2(line.xz().norm())].map(f32::to_degrees)
        };
        // A count is 0.1°.
        let [right, down] = [0, 1].map(|axis| (angles(point)[axis] - angles(from)[axis]) * 100.0);
        self.at(time, format!("mouse = {{ motion = [{right}, {down}] }}"))
            .at(time + 0.1, "mouse = { motion = [0, 0] }")
    }

    /// Looks from straight ahead towards `point`, in the first 0.1 s.
    pub fn aim(self, point: V3) -> Self {
        self.look(0.0, v(0.0, 1.7, 1.0), point)
    }

    pub fn place(&self, name: &str) -> Place {
        let probes = ["pivot", "axis", "handle"].map(|probe| format!("{name}.{probe}"));
        let trace = self.run(0.02, &probes.each_ref().map(String::as_str));
        let [pivot, axis, handle] = probes.map(|probe| trace.vector(0.02, &probe));
        Place { pivot, axis, handle }
    }

    /// Runs it, and requires that nothing warns.
    #[track_caller]
    pub fn run(&self, seconds: f32, watch: &[&str]) -> Trace {
        let trace = self.run_with_warnings(seconds, watch);
        assert_eq!(trace.warnings, Vec::<String>::new());
        trace
    }

    #[track_caller]
    pub fn run_with_warnings(&self, seconds: f32, watch: &[&str]) -> Trace {
        let Self { top, spawns, inputs, changes, .. } = self;
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("test.toml");
        std::fs::write(&file, format!("seconds = {seconds}\nwatch = {watch:?}\n{top}spawn = [\n{spawns}]\ninput = [\n{inputs}]\nchange = [\n{changes}]\n")).unwrap();
        let output = self
            .example
            .map_or_else(fulcrum, example)
            .arg("playtest")
            .arg(&file)
            .arg("--trace")
            .output()
            .expect("build the game first: use cargo test --workspace");
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{errors}");
        Trace {
            lines: String::from_utf8_lossy(&output.stdout)
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect(),
            warnings: errors
                .lines()
                .filter_map(|line| line.strip_prefix("warning: "))
                .map(String::from)
                .collect(),
        }
    }
}

#[derive(PartialEq)]
pub struct Trace {
    lines: Vec<Value>,
    pub warnings: Vec<String>,
}

fn number(value: &Value) -> f32 {
    value.as_bool().map_or_else(
        || value.as_f64().unwrap_or_else(|| panic!("{value} is not a number")) as f32,
        f32::from,
    )
}

impl Trace {
    fn line(&self, time: f32) -> &Value {
        self.lines
            .iter()
            .find(|line| number(&line["t"]) >= time - 1e-4)
            .expect("the trace has ended by then")
    }

    pub fn number(&self, time: f32, probe: &str) -> f32 {
        number(&self.line(time)[probe])
    }

    pub fn flag(&self, time: f32, probe: &str) -> bool {
        self.line(time)[probe].as_bool().unwrap()
    }

    pub fn vector(&self, time: f32, probe: &str) -> V3 {
        V3::from_fn(|axis, _| number(&self.line(time)[probe][axis]))
    }

    pub fn list(&self, time: f32, probe: &str) -> Vec<V3> {
        let items = self.line(time)[probe].as_array().unwrap();
        items.iter().map(|item| V3::from_fn(|axis, _| number(&item[axis]))).collect()
    }

    fn during(&self, [from, until]: [f32; 2]) -> impl Iterator<Item = &Value> {
        self.lines
            .iter()
            .filter(move |line| (from - 1e-4..=until + 1e-4).contains(&number(&line["t"])))
    }

    /// A probe at every step in a span of time. A flag is 0 or 1.
    pub fn numbers(&self, span: [f32; 2], probe: &str) -> Vec<f32> {
        self.during(span).map(|line| number(&line[probe])).collect()
    }

    pub fn vectors(&self, span: [f32; 2], probe: &str) -> Vec<V3> {
        self.during(span).map(|line| V3::from_fn(|axis, _| number(&line[probe][axis]))).collect()
    }

    pub fn highest(&self, span: [f32; 2], probe: &str) -> f32 {
        self.numbers(span, probe).into_iter().reduce(f32::max).unwrap()
    }

    pub fn lowest(&self, span: [f32; 2], probe: &str) -> f32 {
        self.numbers(span, probe).into_iter().reduce(f32::min).unwrap()
    }

    /// The most that a probe changes by in one step.
    pub fn largest_jump(&self, span: [f32; 2], probe: &str) -> f32 {
        self.numbers(span, probe)
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).abs())
            .reduce(f32::max)
            .unwrap()
    }

    /// How many steps a probe is above 0 in.
    pub fn count(&self, span: [f32; 2], probe: &str) -> usize {
        self.numbers(span, probe).into_iter().filter(|&value| value > 0.0).count()
    }

    #[track_caller]
    pub fn assert_one_warning(&self, words: &[&str]) {
        assert!(
            self.warnings.len() == 1 && words.iter().all(|word| self.warnings[0].contains(word)),
            "{:?}",
            self.warnings
        );
    }
}
