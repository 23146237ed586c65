//! What a playtest does between one step of the engine and the next.

use crate::{
    expect::Expectation,
    file::{Change, Fault, File, at, more_input},
    meter::Meter,
    names::check_resume,
    probe::{Moment, Probe},
    recording::Recording,
    spawn::{self, Files},
    timeline::Timeline,
    trace,
};
use fulcrum_input::Input;
use fulcrum_protocol::{Wire, prelude::*, require, set_step_length};
use fyrox::{
    engine::executor::Executor,
    scene::{Scene, base::BaseBuilder, pivot::PivotBuilder},
};

/// Seconds. Times closer than this are the same time.
pub(crate) const SLACK: f64 = 1e-6;
/// Steps before t = 0, in which scripts start and colliders come to be. Each is too short to move anything.
const WARM_UP_STEPS: u32 = 3;
const WARM_UP_STEP: f32 = 1e-5;

pub(crate) type Pilot = Box<dyn FnMut(&str) -> Option<String>>;

pub(crate) struct Run {
    scene: Handle<Scene>,
    /// It shows when scripts have begun to run, and is the source of the file's own signals.
    sentinel: Handle<Node>,
    input: Input,
    timeline: Timeline,
    recording: Option<Recording>,
    /// Latest first.
    changes: Vec<(toml::Spanned<Change>, Handle<Node>)>,
    pub expectations: Vec<Expectation>,
    watched: Vec<Probe>,
    pilot: Option<Pilot>,
    /// Seconds between the lines of the trace.
    every: f64,
    next_line_at: f64,
    pub rate: f64,
    seconds: f64,
    warm_up_steps: u32,
    steps: u32,
    /// Seconds that steps of other lengths have added.
    extra: f64,
    pub last_step: f32,
    pub busiest_frame: [usize; 2],
    pub fault: Option<Fault>,
}

impl Run {
    pub fn new(
        file: File,
        files: &Files,
        recording: Option<Recording>,
        input: Input,
        pilot: Option<Pilot>,
        executor: &mut Executor,
    ) -> Result<Self, Fault> {
        let mut timeline = Timeline::default();
        timeline.extend(&file.input)?;
        let (mut scene, names) = spawn::build(&file, files, executor)?;
        let (graph, seconds) = (&mut scene.graph, file.seconds(recording.as_ref())?);
        recording.iter().for_each(|recording| recording.header.resume.apply(graph));
        if let Some(resume) = &file.resume {
            check_resume(resume.get_ref(), graph).map_err(|problem| at(resume, problem))?;
            resume.get_ref().apply(graph);
        }
        let sentinel = BaseBuilder::new().with_name("playtest").with_script(Meter::default());
        let sentinel = PivotBuilder::new(sentinel).build(graph).to_base();
        let watched = file.watch.iter().map(|text| {
            Probe::new(text.get_ref(), graph, &names)
                .map(|(probe, _)| probe)
                .map_err(|problem| at(text, problem))
        });
        let mut changes = Vec::new();
        for change in file.change.into_iter().rev() {
            let name = &change.get_ref().node;
            let node = names.find(graph, name.get_ref()).map_err(|problem| at(name, problem))?;
            check_change(change.get_ref(), graph, node).map_err(|problem| at(&change, problem))?;
            changes.push((change, node));
        }
        changes.sort_by(|a, b| b.0.get_ref().at.0.total_cmp(&a.0.get_ref().at.0));
        let expectations =
            file.expect.iter().map(|expect| Expectation::new(expect, seconds, graph, &names));
        Ok(Self {
            watched: watched.collect::<Result<_, _>>()?,
            expectations: expectations.collect::<Result<_, _>>()?,
            scene: executor.scenes.add(scene),
            sentinel,
            input,
            timeline,
            // A game has no warm-up, so a replay of one must not either.
            warm_up_steps: if recording.is_some() { WARM_UP_STEPS } else { 0 },
            recording,
            changes,
            pilot,
            every: file.every.map_or(0.0, |every| every.get_ref().0),
            next_line_at: 0.0,
            rate: file.rate.map_or(90.0, |rate| rate.get_ref().0),
            seconds,
            steps: 0,
            extra: 0.0,
            last_step: 0.0,
            busiest_frame: [0; 2],
            fault: None,
        })
    }

    /// Looks at the step that has ended, and sets up the next. Returns false after the last.
    pub fn between_steps(&mut self, context: &mut PluginContext) -> bool {
        self.advance(context).map_err(|fault| self.fault = Some(fault)).unwrap_or(false)
    }

    fn advance(&mut self, context: &mut PluginContext) -> Result<bool, Fault> {
        let Ok(scene) = context.scenes.try_get_mut(self.scene) else { return Ok(false) };
        if self.warm_up_steps < WARM_UP_STEPS {
            self.warm_up_steps += u32::from(
                scene.graph.try_get_script_of::<Meter>(self.sentinel).is_ok_and(Meter::has_run),
            );
            self.timeline.pose(0.0, &mut self.input.lock());
            set_step_length(scene, WARM_UP_STEP);
            return Ok(true);
        }
        let time = f64::from(self.steps) / self.rate + self.extra;
        let has_run_out =
            self.recording.as_ref().is_some_and(|recording| recording.steps.is_empty());
        let is_over = (time >= self.seconds - SLACK && self.steps > 0) || has_run_out;
        if !self.observe(time, is_over, &scene.graph)? || is_over {
            return Ok(false);
        }
        while let Some((entry, node)) =
            self.changes.pop_if(|(change, _)| change.get_ref().at.0 <= time + SLACK)
        {
            let (change, graph) = (entry.get_ref(), &mut scene.graph);
            if !graph.is_valid_handle(node) {
                return Err(at(&entry, "its node has been deleted by then. Make it earlier."));
            }
            spawn::place(
                graph,
                node,
                change.position,
                change.rotation,
                change.velocity,
                change.spin,
            )
            .map_err(|problem| at(&entry, problem))?;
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
        let (usual, mut devices) = ((1.0 / self.rate) as f32, self.input.lock());
        if let Some(step) = self.recording.as_mut().and_then(|recording| recording.steps.pop()) {
            step.settings.into_iter().for_each(|settings| devices.settings = *settings);
            devices.replay(step.frame);
            self.last_step = step.seconds;
            self.extra += f64::from(step.seconds) - 1.0 / self.rate;
        } else {
            self.last_step = self.timeline.play(time, usual, &mut devices);
            self.extra += f64::from(self.last_step - usual);
        }
        self.steps += 1;
        set_step_length(scene, self.last_step);
        Ok(true)
    }

    /// Returns false if the pilot has had enough.
    fn observe(&mut self, time: f64, is_last: bool, graph: &Graph) -> Result<bool, Fault> {
        let ([left, right], rumble) = {
            let mut devices = self.input.lock();
            (devices.take_haptics(), devices.take_rumble())
        };
        let pulses = [left, right, rumble].map(|pulse| pulse.map_or(0.0, |pulse| pulse.strength));
        let moment = Moment { seconds: self.last_step, pulses };
        // Velocities are measured from the first step's start, where scripts have put things in their places.
        let time = if self.steps == 0 { f64::NEG_INFINITY } else { time };
        self.expectations
            .iter_mut()
            .for_each(|expectation| expectation.check(time, graph, &moment));
        let Some(pilot) =
            self.pilot.as_mut().filter(|_| is_last || time >= self.next_line_at - SLACK)
        else {
            self.watched.iter_mut().for_each(|probe| probe.skip(graph));
            return Ok(true);
        };
        if self.every > 0.0 {
            self.next_line_at = (((time + SLACK) / self.every).floor() + 1.0) * self.every;
        }
        let Some(answer) = pilot(&trace::line(time, &mut self.watched, graph, &moment)) else {
            return Ok(false);
        };
        let added = more_input(&answer).and_then(|inputs| match inputs.first() {
            Some(input) if self.recording.is_some() => {
                Err(at(input, "a replay has its own input."))
            }
            _ => self.timeline.extend(&inputs),
        });
        added.map(|()| true).map_err(|fault| fault.of_pilot(time))
    }
}

/// A change that could have no effect would let a test pass that tried nothing.
fn check_change(change: &Change, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
    let motions = [change.position, change.rotation, change.velocity, change.spin];
    if change.signal.is_some() {
        let wire = Wire { target: node, input: change.input.clone() };
        return wire.check(graph).map_err(|problem| format!("its signal {problem}"));
    }
    require(change.input.is_empty(), "it names an input, but has no signal. Add signal = 1.")?;
    require(
        change.delete || motions.iter().any(Option::is_some),
        "it changes nothing. Give it a signal, position, rotation, velocity or spin, or delete = true.",
    )
}
