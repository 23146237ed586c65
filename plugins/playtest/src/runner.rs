//! Sets the engine up for a playtest, and runs it to the end.

use crate::{
    BadFile,
    expect::Expectation,
    file::{Fault, Source},
    meter::Meter,
    run::{Pilot, Run},
    spawn::Files,
};
use fulcrum_assets::Assets;
use fulcrum_input::Input;
use fulcrum_protocol::{Mechanism, Snapshot, prelude::*};
use fyrox::engine::{GraphicsContext, executor::Executor};
use std::{
    cell::RefCell,
    fmt,
    path::{Path, PathBuf},
    rc::Rc,
};

/// How to run a playtest.
#[derive(Default)]
#[non_exhaustive]
pub struct Options {
    /// Gets each line of the trace. It answers with more of the file's `input`, as TOML that is
    /// usually empty, or with None to end the run there.
    pub pilot: Option<Pilot>,
    /// An executor with a window, to show the run in at its true speed.
    pub window: Option<Executor>,
    /// A folder to write the result of the level's job into.
    pub report: Option<PathBuf>,
    /// Who that result is for, in place of the file's `trainee`.
    pub trainee: Option<String>,
}

/// What a playtest found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// How many expectations the file has.
    pub expectations: usize,
    /// One line for each that did not hold, with its probe, the time, and the wanted and actual values.
    pub failures: Vec<String>,
    /// The most draw calls, and the most triangles, in a frame that was shown.
    pub busiest_frame: [usize; 2],
}

/// Runs the playtest at `path`. `add_plugins` adds the game's plugins, and gives them the input.
pub fn run(
    path: &Path,
    mut assets: Assets,
    Options { pilot, window, report, trainee }: Options,
    add_plugins: impl FnOnce(&mut Executor, &Input),
) -> Result<Outcome, BadFile> {
    let (source, folder) = (Source::read(path)?, path.parent().unwrap_or(path));
    let prepare = || -> Result<_, Fault> {
        let mut file = source.parse()?;
        let recording = file.open_recording(folder)?;
        let files = Files::find(&file, folder, &mut assets)?;
        let (mut executor, input) =
            (window.unwrap_or_else(|| Executor::new(None)), Input::new(file.settings.clone()));
        input.lock().is_scripted = true;
        assets.install(&mut executor);
        executor.add_plugin(ReloadPlugin);
        add_plugins(&mut executor, &input);
        executor.serialization_context.script_constructors.add::<Meter>(Meter::NAME);
        let mut run = Run::new(file, files, recording, input, pilot, &mut executor)?;
        if let Some(folder) = &report {
            run.begin_report(path, (folder, trainee.as_deref()))
                .map_err(|cause| Fault::of_report(folder, &cause))?;
        }
        Ok((executor, Rc::new(RefCell::new(run))))
    };
    let (mut executor, run) = prepare().map_err(|fault| source.blame(fault))?;
    executor.set_desired_update_rate(run.borrow().rate as f32);
    executor.set_throttle_frame_interval(usize::MAX);
    executor.add_plugin(RunPlugin { run: run.clone(), is_over: false });
    executor.run();

    let mut run = run.borrow_mut();
    if let Some(fault) = run.fault.take() {
        return Err(source.blame(fault));
    }
    if let Some((reporting, folder)) = run.reporting.as_mut().zip(report) {
        reporting.finish().map_err(|cause| source.blame(Fault::of_report(&folder, &cause)))?;
    }
    let describe = |expectation: &Expectation| {
        let (verdict, line) = (expectation.verdict()?, source.line_of(&expectation.span));
        Some(format!("{}, line {line}: {verdict}", source.path.display()))
    };
    Ok(Outcome {
        expectations: run.expectations.len(),
        failures: run.expectations.iter().filter_map(describe).collect(),
        busiest_frame: run.busiest_frame,
    })
}

#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct RunPlugin {
    #[visit(skip)]
    run: Rc<RefCell<Run>>,
    is_over: bool,
}

impl fmt::Debug for RunPlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("RunPlugin")
    }
}

impl Plugin for RunPlugin {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let mut run = self.run.borrow_mut();
        self.is_over = self.is_over || !run.between_steps(context);
        if self.is_over {
            *context.lag = 0.0;
            context.loop_controller.exit();
        } else if context.scenes.iter().any(|it| !*it.enabled && Snapshot::is_restoring(&it.graph))
        {
            // The executor looks for new scenes only when it has caught up with the clock.
            *context.lag = 0.0;
        } else if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            let drawn = graphics.renderer.get_statistics().geometry;
            let [calls, triangles] = run.busiest_frame;
            run.busiest_frame =
                [calls.max(drawn.draw_calls), triangles.max(drawn.triangles_rendered)];
            // The executor counts one tick for a step, however long the step is.
            *context.lag = (*context.lag + context.dt - run.last_step).min(1.0);
        } else {
            // The executor steps again at once while it believes that it is behind the clock.
            *context.lag = 2.5 * context.dt;
        }
        Ok(())
    }
}

/// Switches a reloaded level on once the executor will run its scripts. It comes before the game's
/// plugins, so that `bodies` sees the level before physics does.
#[derive(Clone, Debug, Visit, Reflect)]
struct ReloadPlugin;

impl Plugin for ReloadPlugin {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        for scripted in &context.script_processor.scripted_scenes {
            let scene = context.scenes.try_get_mut(scripted.handle).ok();
            if let Some(scene) = scene.filter(|scene| Snapshot::is_restoring(&scene.graph)) {
                scene.enabled.set_value_silent(true);
            }
        }
        Ok(())
    }
}
