//! The scene that is shown: loading the next, pausing it, and recording the play in it.

use crate::{
    levels::{BACKDROP, Level},
    saves,
};
use fulcrum_assets::Loader;
use fulcrum_input::{Frame, Settings};
use fulcrum_mission::{Request, Resume};
use fulcrum_playtest::Recorder;
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::log::Log,
    scene::{Scene, SceneContainer},
};
use std::{
    path::{Path, PathBuf},
    thread::JoinHandle,
};

/// Where in a level play begins.
#[derive(Clone)]
pub(crate) enum Outset {
    /// With the seconds of play so far.
    Resume(Resume, u32),
    /// The file of a saved game.
    Save(PathBuf),
}

struct Loading {
    level: Option<Level>,
    outset: Outset,
    /// The engine's count of loaded assets when this began.
    loaded_before: usize,
    /// It gives the seconds of play too.
    thread: JoinHandle<Result<(Scene, u32), String>>,
}

pub(crate) struct Stage {
    pub scene: Handle<Scene>,
    /// None behind the title menu.
    pub level: Option<Level>,
    loading: Option<Loading>,
    record_to: Option<PathBuf>,
    /// The player's own, and the one beside a job's result.
    recorders: Vec<Recorder>,
    /// How this attempt began. None for a saved game.
    resumed: Option<Resume>,
}

impl Stage {
    pub fn new(
        scenes: &mut SceneContainer,
        scene: Scene,
        level: Option<Level>,
        record_to: Option<PathBuf>,
    ) -> Result<Self, String> {
        let mut stage = Self {
            scene: Handle::NONE,
            level,
            loading: None,
            record_to,
            recorders: Vec::new(),
            resumed: None,
        };
        stage.show(scenes, scene, &Outset::Resume(Resume::default(), 0)).map(|()| stage)
    }

    fn show(
        &mut self,
        scenes: &mut SceneContainer,
        mut scene: Scene,
        outset: &Outset,
    ) -> Result<(), String> {
        // It may be seen behind a menu before its first step.
        scene.graph.update_hierarchical_data();
        let old = std::mem::replace(&mut self.scene, scenes.add(scene));
        if scenes.is_valid_handle(old) {
            scenes.remove(old);
        }
        self.recorders.clear();
        self.resumed =
            if let Outset::Resume(resume, _) = outset { Some(resume.clone()) } else { None };
        if let Some((level, first)) = self.level.as_ref().zip(self.record_to.as_ref()) {
            let Outset::Resume(resume, _) = outset else {
                return Err("a recording cannot begin at a saved game".into());
            };
            // Each level that is begun has a file of its own.
            let numbered = (2..).map(|number| {
                first.with_extension(format!(
                    "{number}.{}",
                    first.extension().unwrap_or_default().display()
                ))
            });
            let file = [first.clone()]
                .into_iter()
                .chain(numbered)
                .find(|file| !file.exists())
                .unwrap_or_default();
            let recorder = Recorder::create(&file, &level.file(), resume);
            self.recorders.push(recorder.map_err(|cause| format!("{}: {cause}", file.display()))?);
        }
        Ok(())
    }

    /// Loads a level, or the title's backdrop, while the present scene is still shown.
    pub fn load(&mut self, context: &PluginContext, level: Option<Level>, outset: Outset) {
        let (loader, path) = (
            Loader::of_plugin(context),
            level.as_ref().map_or(BACKDROP.into(), |level| level.path.clone()),
        );
        let wanted = outset.clone();
        let thread = std::thread::spawn(move || {
            let level = || {
                loader.level(&path).map_err(|cause| format!("The level cannot be played: {cause}."))
            };
            match wanted {
                Outset::Resume(resume, seconds) => level().map(|mut scene| {
                    resume.apply(&mut scene.graph);
                    (scene, seconds)
                }),
                Outset::Save(file) => {
                    let (save, mut scene) =
                        (saves::read(&file).map_err(|cause| cause + ".")?, level()?);
                    save.nodes.restore(&mut scene.graph);
                    Ok((scene, save.seconds))
                }
            }
        });
        let loaded_before = context.resource_manager.state().count_loaded_resources();
        self.loading = Some(Loading { level, outset, loaded_before, thread });
    }

    /// The share of its assets that a level on its way has so far.
    pub fn progress(&self, context: &PluginContext) -> Option<f32> {
        let (loading, assets) = (self.loading.as_ref()?, context.resource_manager.state());
        let loaded = assets.count_loaded_resources().saturating_sub(loading.loaded_before);
        // Reading the level's own file, and joining it up, count as one more at each end.
        Some((loaded + 1) as f32 / (loaded + assets.count_pending_resources() + 2).max(4) as f32)
    }

    /// Shows the new scene if it has come, and returns the seconds of play that it begins with.
    pub fn finish_loading(&mut self, scenes: &mut SceneContainer) -> Option<Result<u32, String>> {
        let Loading { level, outset, thread, .. } =
            self.loading.take_if(|loading| loading.thread.is_finished())?;
        let loaded = thread
            .join()
            .unwrap_or_else(|_| Err("The level cannot be played: it could not be read.".into()));
        Some(loaded.map(|(scene, seconds)| {
            self.level = level;
            self.show(scenes, scene, &outset)
                .unwrap_or_else(|cause| Log::warn(format!("Nothing is being recorded: {cause}")));
            seconds
        }))
    }

    /// The engine steps every scene that it draws. So a paused one is switched off for the steps,
    /// and on again for the drawing.
    pub fn set_running(&self, scenes: &mut SceneContainer, is_running: bool) {
        scenes[self.scene].enabled.set_value_silent(is_running);
    }

    /// Records this attempt into `file` as well, unless it began at a saved game. Call it before the first step is recorded.
    pub fn record_too(&mut self, file: &Path) {
        let Some((level, resume)) = self.level.as_ref().zip(self.resumed.as_ref()) else { return };
        match Recorder::create(file, &level.file(), resume) {
            Ok(recorder) => self.recorders.push(recorder),
            Err(cause) => {
                Log::warn(format!("Nothing is being recorded in {}: {cause}", file.display()))
            }
        }
    }

    pub fn note(&mut self, request: Request) {
        self.recorders.iter_mut().for_each(|recorder| recorder.note(request));
    }

    /// Call it after each step.
    pub fn record(&mut self, seconds: f32, frame: Frame, settings: &Settings) {
        self.recorders.retain_mut(|recorder| {
            let added = recorder.add(seconds, frame, settings);
            added.map_err(|cause| Log::warn(format!("The recording has ended: {cause}"))).is_ok()
        });
    }
}
