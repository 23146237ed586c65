//! What a playtest does between one step of the engine and the next.

use crate::{
    change::{self, Means},
    expect::Expectation,
    file::{Change, Fault, File, SLACK, at, more_input},
    meter::Meter,
    names::{Names, check_resume},
    probe::{Moment, Probe},
    recording::Recording,
    reporting::Reporting,
    spawn::{self, Files},
    timeline::Timeline,
    trace,
};
use fulcrum_assets::Loader;
use fulcrum_input::Input;
use fulcrum_mission::Request;
use fulcrum_protocol::{Snapshot, prelude::*, set_step_length};
use fyrox::{
    core::log::Log,
    engine::executor::Executor,
    scene::{Scene, base::BaseBuilder, pivot::PivotBuilder},
};
use std::path::Path;
use toml::Spanned;

/// Steps before t = 0, in which scripts start and colliders come to be. Each is too short to move anything.
const WARM_UP_STEPS: u32 = 3;
const WARM_UP_STEP: f32 = 1e-5;

pub(crate) type Pilot = Box<dyn FnMut(&str) -> Option<String>>;

pub(crate) struct Run {
    file: File,
    files: Files,
    scene: Handle<Scene>,
    names: Names,
    /// It shows when scripts have begun to run, and is the source of the file's own signals.
    sentinel: Handle<Node>,
    input: Input,
    timeline: Timeline,
    recording: Option<Recording>,
    /// Latest first.
    changes: Vec<Spanned<Change>>,
    /// Those that have been made, in order.
    made: Vec<Spanned<Change>>,
    /// A reload is under way, so this moment has been looked at already.
    is_reloading: bool,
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
    pub reporting: Option<Reporting>,
}

/// The level as it is at the start, its names, and its sentinel.
fn build(
    file: &File,
    files: &Files,
    recording: Option<&Recording>,
    loader: &Loader,
) -> Result<(Scene, Names, Handle<Node>), Fault> {
    let (mut scene, names) = spawn::build(file, files, loader)?;
    let graph = &mut scene.graph;
    recording.iter().for_each(|recording| recording.header.resume.apply(graph));
    if let Some(resume) = &file.resume {
        check_resume(resume.get_ref(), graph).map_err(|problem| at(resume, problem))?;
        resume.get_ref().apply(graph);
    }
    if let Some(mode) =
        file.mode.as_ref().filter(|mode| !Request::Mode(*mode.get_ref()).make(graph))
    {
        return Err(at(mode, "the level has no Job, and so no modes. Add one, or remove this."));
    }
    let sentinel = BaseBuilder::new().with_name("playtest").with_script(Meter::default());
    let sentinel = PivotBuilder::new(sentinel).build(graph).to_base();
    Ok((scene, names, sentinel))
}

impl Run {
    pub fn new(
        mut file: File,
        files: Files,
        recording: Option<Recording>,
        input: Input,
        pilot: Option<Pilot>,
        executor: &mut Executor,
    ) -> Result<Self, Fault> {
        let mut timeline = Timeline::default();
        timeline.extend(&file.input)?;
        let (scene, names, sentinel) =
            build(&file, &files, recording.as_ref(), &Loader::of(executor))?;
        let (graph, seconds) = (&scene.graph, file.seconds(recording.as_ref())?);
        let (mut changes, expected) =
            (std::mem::take(&mut file.change), std::mem::take(&mut file.expect));
        let watched = file.watch.iter().map(|text| {
            Probe::new(text.get_ref(), graph, &names)
                .map(|(probe, _)| probe)
                .map_err(|problem| at(text, problem))
        });
        changes.reverse();
        changes.iter().try_for_each(|entry| change::check(entry, graph, &names))?;
        changes.sort_by(|a, b| b.get_ref().at.0.total_cmp(&a.get_ref().at.0));
        let expectations =
            expected.iter().map(|expect| Expectation::new(expect, seconds, graph, &names));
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
            made: Vec::new(),
            is_reloading: false,
            pilot,
            every: file.every.as_ref().map_or(0.0, |every| every.get_ref().0),
            next_line_at: 0.0,
            rate: file.rate.as_ref().map_or(90.0, |rate| rate.get_ref().0),
            seconds,
            steps: 0,
            extra: 0.0,
            last_step: 0.0,
            busiest_frame: [0; 2],
            fault: None,
            reporting: None,
            file,
            files,
            names,
        })
    }

    pub fn begin_report(
        &mut self,
        path: &Path,
        wanted: (&Path, Option<&str>),
    ) -> std::io::Result<()> {
        self.file
            .begin_report(path, wanted, (self.recording.as_ref(), !self.changes.is_empty()))
            .map(|it| self.reporting = Some(it))
    }

    /// Looks at the step that has ended, and sets up the next. Returns false after the last.
    pub fn between_steps(&mut self, context: &mut PluginContext) -> bool {
        self.advance(context).map_err(|fault| self.fault = Some(fault)).unwrap_or(false)
    }

    fn advance(&mut self, context: &mut PluginContext) -> Result<bool, Fault> {
        let Ok(scene) = context.scenes.try_get_mut(self.scene) else { return Ok(false) };
        if let Some(reporting) = &mut self.reporting {
            let seconds = scene.graph.physics.integration_parameters.dt.unwrap_or(context.dt);
            reporting.record(seconds, &mut self.input.lock());
        }
        if self.warm_up_steps < WARM_UP_STEPS {
            self.warm_up_steps += u32::from(
                scene.graph.try_get_script_of::<Meter>(self.sentinel).is_ok_and(Meter::has_run),
            );
            self.timeline.pose(0.0, &mut self.input.lock());
            set_step_length(scene, WARM_UP_STEP);
            return Ok(true);
        }
        if Snapshot::is_restoring(&scene.graph) {
            return Ok(true);
        }
        let time = f64::from(self.steps) / self.rate + self.extra;
        let has_run_out =
            self.recording.as_ref().is_some_and(|recording| recording.steps.is_empty());
        let is_over = (time >= self.seconds - SLACK && self.steps > 0) || has_run_out;
        if std::mem::take(&mut self.is_reloading) {
            Snapshot::take_misfits(&mut scene.graph).into_iter().for_each(Log::warn);
        } else if !self.observe(time, is_over, &scene.graph)? || is_over {
            return Ok(false);
        }
        let is_due = |change: &Spanned<Change>| change.get_ref().at.0 <= time + SLACK;
        // A signal is on its way until the step is over, so a reload comes before the moment's other changes.
        let reload = self
            .changes
            .iter()
            .rev()
            .take_while(|it| is_due(it))
            .position(|it| it.get_ref().reload);
        if let Some(from_end) = reload {
            let entry = self.changes.remove(self.changes.len() - 1 - from_end);
            return self.reload(&entry, context).map(|()| true);
        }
        let scripted =
            context.script_processor.scripted_scenes.iter().find(|it| it.handle == self.scene);
        let sender = scripted.map(|scripted| (&scripted.message_sender, self.sentinel));
        let means = Means { names: &self.names, scripts: context.serialization_context, sender };
        while let Some(entry) = self.changes.pop_if(|it| is_due(it)) {
            change::make(&entry, &mut scene.graph, &means)?;
            self.made.push(entry);
        }
        let (usual, mut devices) = ((1.0 / self.rate) as f32, self.input.lock());
        if let Some(step) = self.recording.as_mut().and_then(|recording| recording.steps.pop()) {
            step.settings.into_iter().for_each(|settings| devices.settings = *settings);
            for &request in &step.requests {
                request.make(&mut scene.graph);
                self.reporting.iter_mut().for_each(|reporting| reporting.note(request));
            }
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

    /// Saves the level, builds it afresh, and gives it the save by way of its text.
    fn reload(
        &mut self,
        entry: &Spanned<Change>,
        context: &mut PluginContext,
    ) -> Result<(), Fault> {
        let snapshot = Snapshot::take(&mut context.scenes[self.scene].graph)
            .ok_or_else(|| at(entry, "the level has not started by then. Make it later."))?;
        let snapshot: Snapshot = serde_json::to_string(&snapshot)
            .and_then(|text| serde_json::from_str(&text))
            .map_err(|cause| at(entry, format_args!("the level cannot be saved: {cause}.")))?;
        let loader = Loader::of_plugin(context);
        let mut scene;
        (scene, self.names, self.sentinel) =
            build(&self.file, &self.files, self.recording.as_ref(), &loader)?;
        let (graph, names) = (&mut scene.graph, &self.names);
        let means = Means { names, scripts: loader.scripts(), sender: None };
        self.made.iter().try_for_each(|made| change::set(made.get_ref(), graph, &means))?;
        // Each name is found while the level is whole, so that it goes on meaning the same node.
        self.changes.iter().try_for_each(|entry| change::check(entry, graph, names))?;
        let probes = self.expectations.iter_mut().map(|it| &mut it.probe).chain(&mut self.watched);
        probes.for_each(|probe| probe.follow(graph, names));
        snapshot.restore(graph);
        // `ReloadPlugin` switches it on.
        scene.enabled.set_value_silent(false);
        let old = std::mem::replace(&mut self.scene, context.scenes.add(scene));
        context.scenes.remove(old);
        self.is_reloading = true;
        Ok(())
    }

    /// Returns false if the pilot has had enough.
    fn observe(&mut self, time: f64, is_last: bool, graph: &Graph) -> Result<bool, Fault> {
        self.reporting.iter_mut().for_each(|reporting| reporting.look(graph, time, is_last));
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
