//! Steps the engine through a playtest.

use crate::{
    BadFile,
    expect::Expectation,
    file::{Change, Fault, File, Source, at},
    meter::Meter,
    probe::{Moment, Probe},
    spawn::{self, Files},
    timeline::Timeline,
    trace,
};
use fulcrum_assets::Assets;
use fulcrum_input::Input;
use fulcrum_protocol::{Mechanism, Wire, prelude::*, set_step_length};
use fyrox::{
    engine::executor::Executor,
    scene::{Scene, base::BaseBuilder, pivot::PivotBuilder},
};
use std::{cell::RefCell, fmt, path::Path, rc::Rc};

/// Seconds. Times closer than this are the same time.
pub(crate) const SLACK: f64 = 1e-6;
/// Steps before t = 0, in which scripts start and colliders come to be. Each is too short to move anything.
const WARM_UP_STEPS: u32 = 3;
const WARM_UP_STEP: f32 = 1e-5;

/// What a playtest found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// How many expectations the file has.
    pub expectations: usize,
    /// One line for each that did not hold, with its probe, the time, and the wanted and actual values.
    pub failures: Vec<String>,
    /// The lines that the file's `watch` gave, if a trace was asked for.
    pub trace: Vec<String>,
}

/// Runs the playtest at `path`. `add_plugins` adds the game's plugins, and gives them the input.
pub fn run(
    path: &Path,
    mut assets: Assets,
    is_traced: bool,
    add_plugins: impl FnOnce(&mut Executor, &Input),
) -> Result<Outcome, BadFile> {
    let source = Source::read(path)?;
    let prepare = || {
        let file = source.parse()?;
        let timeline = Timeline::new(&file.input)?;
        let files = Files::find(&file, path.parent().unwrap_or(path), &mut assets)?;
        let (mut executor, input) = (Executor::new(None), Input::new(file.settings.clone()));
        assets.install(&mut executor);
        add_plugins(&mut executor, &input);
        executor.serialization_context.script_constructors.add::<Meter>(Meter::NAME);
        let run = Run::new(file, &files, timeline, input, is_traced, &mut executor)?;
        Ok((executor, Rc::new(RefCell::new(run))))
    };
    let (mut executor, run) = prepare().map_err(|fault| source.blame(fault))?;
    executor.set_desired_update_rate(run.borrow().rate as f32);
    executor.set_throttle_frame_interval(usize::MAX);
    executor.add_plugin(RunPlugin { run: run.clone() });
    executor.run();

    let mut run = run.borrow_mut();
    if let Some(fault) = run.fault.take() {
        return Err(source.blame(fault));
    }
    let describe = |expectation: &Expectation| {
        Some(format!(
            "{}, line {}: {}",
            source.path.display(),
            source.line_of(&expectation.span),
            expectation.failure.as_ref()?
        ))
    };
    Ok(Outcome {
        expectations: run.expectations.len(),
        failures: run.expectations.iter().filter_map(describe).collect(),
        trace: std::mem::take(&mut run.trace),
    })
}

struct Run {
    scene: Handle<Scene>,
    /// It shows when scripts have begun to run, and is the source of the file's own signals.
    sentinel: Handle<Node>,
    input: Input,
    timeline: Timeline,
    /// Latest first.
    changes: Vec<(toml::Spanned<Change>, Handle<Node>)>,
    expectations: Vec<Expectation>,
    watched: Vec<Probe>,
    /// Seconds between the lines of the trace. None if there is no trace.
    every: Option<f64>,
    trace: Vec<String>,
    next_line_at: f64,
    rate: f64,
    seconds: f64,
    warm_up_steps: u32,
    steps: u32,
    /// Seconds that hitches have added.
    extra: f64,
    last_step: f32,
    fault: Option<Fault>,
}

impl Run {
    fn new(
        file: File,
        files: &Files,
        timeline: Timeline,
        input: Input,
        is_traced: bool,
        executor: &mut Executor,
    ) -> Result<Self, Fault> {
        let (mut scene, names) = spawn::build(&file, files, executor)?;
        let (graph, seconds) = (&mut scene.graph, file.seconds.get_ref().0);
        let sentinel = PivotBuilder::new(
            BaseBuilder::new().with_name("playtest").with_script(Meter::default()),
        )
        .build(graph)
        .to_base();
        let watched = file.watch.iter().map(|text| {
            Probe::new(text.get_ref(), graph, &names)
                .map(|(probe, _)| probe)
                .map_err(|problem| at(text, problem))
        });
        let mut changes = Vec::new();
        for change in file.change.into_iter().rev() {
            let name = &change.get_ref().node;
            let node = names.find(graph, name.get_ref()).map_err(|problem| at(name, problem))?;
            changes.push((change, node));
        }
        changes.sort_by(|a, b| b.0.get_ref().at.0.total_cmp(&a.0.get_ref().at.0));
        Ok(Self {
            watched: watched.collect::<Result<_, _>>()?,
            expectations: file
                .expect
                .iter()
                .map(|expect| Expectation::new(expect, seconds, graph, &names))
                .collect::<Result<_, _>>()?,
            scene: executor.scenes.add(scene),
            sentinel,
            input,
            timeline,
            changes,
            every: is_traced.then(|| file.every.map_or(0.0, |every| every.get_ref().0)),
            trace: Vec::new(),
            next_line_at: 0.0,
            rate: file.rate.map_or(90.0, |rate| rate.get_ref().0),
            seconds,
            warm_up_steps: 0,
            steps: 0,
            extra: 0.0,
            last_step: 0.0,
            fault: None,
        })
    }

    /// Looks at the step that has ended, and sets up the next. Returns false after the last.
    fn between_steps(&mut self, context: &mut PluginContext) -> bool {
        let Ok(scene) = context.scenes.try_get_mut(self.scene) else { return false };
        if self.warm_up_steps < WARM_UP_STEPS {
            self.warm_up_steps += u32::from(
                scene.graph.try_get_script_of::<Meter>(self.sentinel).is_ok_and(Meter::has_run),
            );
            self.timeline.pose(0.0, &mut self.input.lock());
            set_step_length(scene, WARM_UP_STEP);
            return true;
        }
        let time = f64::from(self.steps) / self.rate + self.extra;
        let is_over = time >= self.seconds - SLACK && self.steps > 0;
        self.observe(time, is_over, &scene.graph);
        if is_over {
            return false;
        }
        while let Some((entry, node)) =
            self.changes.pop_if(|(change, _)| change.get_ref().at.0 <= time + SLACK)
        {
            let change = entry.get_ref();
            let graph = &mut scene.graph;
            let placed = match graph.is_valid_handle(node) {
                true => spawn::place(
                    graph,
                    node,
                    change.position,
                    change.rotation,
                    change.velocity,
                    change.spin,
                ),
                false => Err("its node has been deleted by then. Make it earlier."),
            };
            if let Err(problem) = placed {
                self.fault = Some(at(&entry, problem));
                return false;
            }
            if let (Some(value), Some(scripts)) =
                (change.signal, context.script_processor.scripted_scenes.first())
            {
                Wire { target: node, input: change.input.clone() }.send(
                    &scripts.message_sender,
                    self.sentinel,
                    value.get(),
                );
            }
            if change.delete {
                graph.remove_node(node);
            }
        }
        let usual = (1.0 / self.rate) as f32;
        self.last_step = self.timeline.play(time, usual, &mut self.input.lock());
        self.extra += f64::from(self.last_step - usual);
        self.steps += 1;
        set_step_length(scene, self.last_step);
        true
    }

    fn observe(&mut self, time: f64, is_last: bool, graph: &Graph) {
        let mut devices = self.input.lock();
        let [left, right] = devices.take_haptics();
        let pulses = [left, right, devices.take_rumble()]
            .map(|pulse| pulse.map_or(0.0, |pulse| pulse.strength));
        let moment = Moment { seconds: self.last_step, pulses };
        if self.steps == 0 {
            // Velocities are measured from here, where scripts have put things in their places.
            self.expectations
                .iter_mut()
                .for_each(|expectation| expectation.check(f64::NEG_INFINITY, graph, &moment));
            self.watched.iter_mut().for_each(|probe| probe.skip(graph));
            return;
        }
        self.expectations
            .iter_mut()
            .for_each(|expectation| expectation.check(time, graph, &moment));
        if let Some(every) = self.every {
            if is_last || time >= self.next_line_at - SLACK {
                self.next_line_at = if every > 0.0 {
                    (((time + SLACK) / every).floor() + 1.0) * every
                } else {
                    0.0
                };
                self.trace.push(trace::line(time, &mut self.watched, graph, &moment));
            } else {
                self.watched.iter_mut().for_each(|probe| probe.skip(graph));
            }
        }
    }
}

#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct RunPlugin {
    #[visit(skip)]
    run: Rc<RefCell<Run>>,
}

impl fmt::Debug for RunPlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("RunPlugin")
    }
}

impl Plugin for RunPlugin {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        // The executor steps again at once while it believes that it is behind the clock.
        if self.run.borrow_mut().between_steps(context) {
            *context.lag = 2.5 * context.dt;
        } else {
            *context.lag = 0.0;
            context.loop_controller.exit();
        }
        Ok(())
    }
}
