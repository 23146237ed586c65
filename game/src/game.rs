//! The flow of the game: which scene is shown, whether a menu is over it, and what is saved when.

use crate::{
    assessment::Assessment,
    course::Course,
    frame_times::FrameTimes,
    levels::Level,
    menu::{Heading, Menu, Order, Screen, Situation, Steering, Surface},
    saves::Saves,
    signals::Signals,
    stage::{Outset, Stage},
    store::{LevelProgress, Progress, Store},
    writer::Writer,
};
use fulcrum_assets::Assets;
use fulcrum_input::{Action, Input};
use fulcrum_mission::{Resume, Standing};
use fulcrum_player::Player;
use fulcrum_protocol::{Snapshot, prelude::*};
use fulcrum_xr::Connection;
use fyrox::{core::log::Log, event::Event, scene::SceneContainer};
use std::fmt;

/// Seconds of play between looks at how the mission stands.
const GLANCE: f64 = 0.1;
const JOINING: &str = "Looking for a headset…";
const SAVING: &str = "Saving…";

/// What there is to play, and how it is assessed.
pub(crate) struct Library {
    pub course: Course,
    /// For finding the level that a finish leads to.
    pub assets: Assets,
    pub assessment: Assessment,
}

pub(crate) struct Game {
    input: Input,
    headset: Connection,
    progress: Progress,
    writer: Writer,
    saves: Saves,
    library: Library,
    /// The level that the finish which has been reached leads to.
    next_level: Option<Level>,
    stage: Stage,
    menu: Menu,
    is_menu_asked: bool,
    /// A failure that waits for a menu to be shown in.
    untold: Option<String>,
    has_used_vr: bool,
    /// A headset that is joined with the mouse is put on afterwards, so it is centred when play goes on.
    centres_on_resume: bool,
    steering: Steering,
    surface: Surface,
    standing: Standing,
    pub signals: Signals,
    /// While they are shown.
    frame_times: Option<FrameTimes>,
    /// Seconds of play in this attempt, and when the mission was last looked at.
    seconds: f64,
    glanced_at: f64,
    /// Whether this attempt has got anywhere. Until then, the last one's progress is kept.
    is_saving: bool,
}

impl Game {
    pub fn new(
        input: Input,
        headset: Connection,
        store: Store,
        library: Library,
        stage: Stage,
        prints_menu: bool,
    ) -> Self {
        let (steering, standing) = Default::default();
        let surface = Surface::new(prints_menu);
        Self {
            input,
            saves: Saves::new(store.folder()),
            headset,
            progress: store.progress.clone(),
            writer: Writer::new(store),
            library,
            next_level: None,
            stage,
            menu: Menu::default(),
            is_menu_asked: false,
            untold: None,
            has_used_vr: false,
            centres_on_resume: false,
            steering,
            surface,
            standing,
            signals: Signals::default(),
            frame_times: None,
            seconds: 0.0,
            glanced_at: 0.0,
            is_saving: false,
        }
    }

    /// For a scene that has just been put on the stage.
    pub fn enter(&mut self, scenes: &mut SceneContainer) {
        let asks_mode = self.library.assessment.enter(&mut scenes[self.stage.scene].graph);
        self.menu = match self.stage.level {
            None => Menu::at(Screen::Title),
            Some(_) if asks_mode => Menu::at(Screen::Mode),
            Some(_) => Menu::default(),
        };
    }

    /// For a level that is played with no title menu before it.
    pub fn offer_to_continue(&mut self) {
        let index = self.library.course.levels.iter().position(|level| {
            Some(level) == self.stage.level.as_ref() && self.progress.is_under_way(&level.key)
        });
        if let Some(index) = index {
            self.menu = Menu::at(Screen::UnderWay(index));
        }
    }

    fn is_paused(&self) -> bool {
        self.menu.is_open() && self.stage.level.is_some()
    }

    /// Once a frame, before its steps.
    fn begin_frame(&mut self, context: &mut PluginContext) {
        match self.stage.finish_loading(context.scenes) {
            Some(Ok(seconds)) => {
                (self.seconds, self.glanced_at) = (seconds.into(), 0.0);
                (self.standing, self.is_saving) = Default::default();
                // The player does so too, but its first step may come after the first frame.
                self.input.lock().centre_afresh();
                self.enter(context.scenes);
            }
            Some(Err(cause)) => self.menu = self.home().with_notice(cause),
            None => {}
        }
        self.report_on_saving(false);
        self.report_on_headset();
        let input = self.input.clone();
        let mut devices = input.lock();
        let is_asked = devices.take_press(Action::Menu) | std::mem::take(&mut self.is_menu_asked);
        let has_lost_pad = devices.take_pad_loss();
        if !self.menu.is_open() && (is_asked || has_lost_pad) {
            let notice = if has_lost_pad { "The pad has disconnected." } else { "" };
            self.menu = Menu::at(Screen::Pause).with_notice(notice.into());
            self.steering.begin();
        } else if self.menu.is_open() {
            let menu_input = devices.take_menu_input();
            let pointed = self.surface.point(&menu_input.tracking, &devices);
            for step in self.steering.steps(menu_input, pointed, is_asked, self.menu.is_listening())
            {
                let situation = Situation {
                    course: &self.library.course,
                    assessment: &self.library.assessment,
                    next_level: self.next_level.as_ref(),
                    level: self.stage.level.as_ref(),
                    progress: &self.progress,
                    saves: &self.saves,
                    standing: &self.standing,
                    shows_signals: self.signals.is_shown,
                    has_headset: self.headset.is_joined(),
                    loaded: 0.0,
                };
                if let Some(order) = self.menu.take(step, &situation, &mut devices) {
                    self.obey(order, context);
                }
            }
            self.writer.write(&devices.settings, &self.progress);
        }
        if !self.menu.is_open() && std::mem::take(&mut self.centres_on_resume) {
            devices.centre_afresh();
        }
        devices.set_in_menu(self.menu.is_open());
        self.stage.set_running(context.scenes, !self.is_paused());
        context.scenes[self.stage.scene].graph.sound_context.state().pause(self.is_paused());
    }

    /// When VR ends, the game pauses, so that the player can come back to it as it stood.
    fn report_on_headset(&mut self) {
        self.has_used_vr |= self.headset.is_joined();
        if let Some(cause) = self.headset.take_failure() {
            if !self.menu.is_open() {
                self.menu = self.home();
                self.steering.begin();
            }
            self.menu.notice = format!("No VR: {cause}");
        } else if self.menu.notice == JOINING && self.headset.is_joined() {
            self.menu.notice = "Connected. Put the headset on.".into();
        }
    }

    fn finish(&mut self) {
        self.library.assessment.finish();
        self.writer.finish();
        self.report_on_saving(true);
    }

    fn report_on_saving(&mut self, waits: bool) {
        while let Some(failure) = self.writer.take_failure() {
            Log::warn(&failure);
            self.untold = Some(failure);
        }
        if let Some(failure) = self.untold.take_if(|_| self.menu.is_open()) {
            self.menu.notice = failure;
        }
        match self.saves.outcome(waits) {
            Some(Ok(())) if self.menu.notice == SAVING => self.menu.notice = "Saved.".into(),
            Some(Err(cause)) => {
                let notice = format!("The game was not saved: {cause}.");
                Log::warn(&notice);
                self.menu = self.home().with_notice(notice);
            }
            _ => {}
        }
    }

    fn save(&mut self, context: &mut PluginContext) {
        let snapshot = Snapshot::take(&mut context.scenes[self.stage.scene].graph);
        self.menu.notice = match self.stage.level.as_ref().zip(snapshot) {
            Some((level, snapshot)) => {
                self.saves.begin_writing(level, self.seconds as u32, snapshot);
                SAVING.into()
            }
            None => "The level has not started yet. Resume, and then save.".into(),
        };
    }

    /// Pauses a game that has just been loaded, if the level no longer has all that was saved.
    fn report_misfits(&mut self, graph: &mut Graph) {
        const MOST_SHOWN: usize = 3;
        let mut misfits = Snapshot::take_misfits(graph);
        misfits.iter().for_each(Log::warn);
        if misfits.len() > MOST_SHOWN {
            let more = misfits.split_off(MOST_SHOWN).len();
            misfits.push(format!("The log has {more} more."));
        }
        if !misfits.is_empty() {
            let notice = format!("The level has changed since this save. {}", misfits.join(" "));
            self.menu = Menu::at(Screen::Pause).with_notice(notice);
            self.steering.begin();
        }
    }

    fn home(&self) -> Menu {
        Menu::at(if self.stage.level.is_some() { Screen::Pause } else { Screen::Title })
    }

    fn obey(&mut self, order: Order, context: &mut PluginContext) {
        let afresh = Outset::Resume(Resume::default(), 0);
        let (level, outset) = match order {
            Order::Quit => {
                self.report_on_saving(true);
                return context.loop_controller.exit();
            }
            Order::Signals(is_shown) => {
                (self.signals.is_shown, self.menu) = (is_shown, Menu::default());
                return;
            }
            Order::Headset(true) => {
                self.menu.notice = JOINING.into();
                (self.has_used_vr, self.centres_on_resume) = (true, true);
                return self.headset.join();
            }
            Order::Headset(false) => return self.headset.leave(),
            Order::Ask(request) => {
                self.menu = Menu::default();
                return self
                    .library
                    .assessment
                    .ask(request, &mut context.scenes[self.stage.scene].graph);
            }
            Order::Save => return self.save(context),
            Order::Load(level) => {
                self.report_on_saving(true);
                let file = self.saves.file(&level);
                (Some(level), Outset::Save(file))
            }
            Order::Title => (None, afresh),
            Order::Start(level) => (Some(level), afresh),
            Order::Continue(level) => {
                let saved = self.progress.levels.get(&level.key).cloned().unwrap_or_default();
                (Some(level), Outset::Resume(saved.resume, saved.seconds))
            }
            Order::Checkpoint => (
                self.stage.level.clone(),
                Outset::Resume(self.standing.resume.clone(), self.seconds as u32),
            ),
        };
        self.stage.load(context, level, outset);
        self.menu = Menu::at(Screen::Loading);
    }

    fn after_step(&mut self, context: &mut PluginContext) {
        self.frame_times
            .iter_mut()
            .for_each(|it| it.after_step(context, &context.scenes[self.stage.scene].graph));
        let graph = &mut context.scenes[self.stage.scene].graph;
        if Snapshot::is_restoring(graph) {
            return;
        }
        self.report_misfits(graph);
        let (Some(level), false) = (self.stage.level.clone(), self.menu.is_open()) else { return };
        self.library.assessment.after_step(graph, &level, &mut self.stage);
        let seconds = graph.physics.integration_parameters.dt.unwrap_or(context.dt);
        let mut devices = self.input.lock();
        if let Some(frame) = devices.take_last_frame() {
            // A headset's controllers are read after `begin_frame`, so the player has had their press.
            self.is_menu_asked |= frame.was_pressed(Action::Menu);
            self.stage.record(seconds, frame, &devices.settings);
        }
        drop(devices);
        self.seconds += f64::from(seconds);
        if self.seconds < self.glanced_at + GLANCE {
            return;
        }
        self.glanced_at = self.seconds;
        let before = std::mem::replace(&mut self.standing, Standing::of(graph));
        self.library.assessment.glance(graph);
        self.is_saving |=
            self.standing.resume != Resume::default() || self.standing.ending.is_some();
        if self.standing == before || !self.is_saving {
            return;
        }
        self.progress.last = Some(level.key.clone());
        let (saved, seconds) =
            (self.progress.levels.entry(level.key.clone()).or_default(), self.seconds as u32);
        if self.standing.ending.is_none() {
            (saved.resume, saved.seconds) = (self.standing.resume.clone(), seconds);
        } else if before.ending.is_none() {
            self.library.assessment.conclude(graph);
            let is_won = self.library.assessment.report.as_ref().is_none_or(|it| it.is_passed());
            let best_seconds =
                saved.best_seconds.into_iter().chain(is_won.then_some(seconds)).min();
            *saved = LevelProgress { best_seconds, seconds: 0, resume: Resume::default() };
            self.show_ending(&level, seconds, is_won);
        }
        self.writer.write(&self.input.lock().settings, &self.progress);
    }

    fn show_ending(&mut self, level: &Level, seconds: u32, is_won: bool) {
        let name = self.standing.next_level.as_ref().filter(|_| is_won);
        let next = name.map(|name| {
            Level::find_beside(&mut self.library.assets, level.key.as_ref(), name.as_ref())
        });
        let notice = next
            .clone()
            .and_then(Result::err)
            .map(|cause| format!("The finish leads nowhere: {cause}"));
        self.next_level = next.and_then(Result::ok);
        self.menu = Menu::at(Screen::Ending(seconds)).with_notice(notice.unwrap_or_default());
        if self.library.assessment.report.is_some() {
            self.menu.open(Screen::Result);
        }
        self.steering.begin();
    }

    fn draw(&mut self, context: &mut PluginContext) -> GameResult {
        self.stage.set_running(context.scenes, true);
        if self.is_paused() {
            let devices = self.input.lock();
            let graph = &mut context.scenes[self.stage.scene].graph;
            Player::follow_while_paused(graph, &devices.peek_poses());
        }
        context.scenes[self.stage.scene].drawing_context.clear_lines();
        self.signals.draw(self.stage.scene, &mut context.scenes[self.stage.scene]);
        let loaded = self.stage.progress(context).unwrap_or(1.0);
        let devices = self.input.lock();
        let situation = Situation {
            course: &self.library.course,
            assessment: &self.library.assessment,
            next_level: self.next_level.as_ref(),
            level: self.stage.level.as_ref(),
            progress: &self.progress,
            saves: &self.saves,
            standing: &self.standing,
            shows_signals: self.signals.is_shown,
            has_headset: self.headset.is_joined(),
            loaded,
        };
        let page = self.menu.page(&situation, &devices);
        let told =
            |heading, text: &Option<String>| Some((heading, devices.describe(text.as_ref()?)));
        let objective = told(Heading::Mistake, &self.standing.mistake)
            .or(told(Heading::Objective, &self.standing.objective));
        self.frame_times =
            devices.settings.game.frame_times.then(|| self.frame_times.take().unwrap_or_default());
        let times = self.frame_times.as_mut().map(|it| {
            it.before_drawing(context.graphics_context, &context.scenes[self.stage.scene].graph)
        });
        let objective = times.map(|times| (Heading::Frames, times.to_owned())).or(objective);
        let head = devices.head();
        self.surface.follow_room(self.stage.scene, devices.centring());
        drop(devices);
        self.surface.show(context, self.stage.scene, page, objective, head)
    }
}

#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub(crate) struct GamePlugin {
    #[visit(skip)]
    pub game: Game,
    #[visit(skip)]
    pub flush_log: Box<dyn Fn()>,
}

impl fmt::Debug for GamePlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("GamePlugin")
    }
}

impl Plugin for GamePlugin {
    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        self.game.frame_times.iter_mut().for_each(FrameTimes::on_event);
        match event {
            Event::AboutToWait => self.game.begin_frame(&mut context),
            Event::LoopExiting => {
                self.game.finish();
                if self.game.has_used_vr {
                    crate::window::limit_exit();
                }
            }
            Event::WindowEvent { event, .. } => self.game.surface.on_window_event(event),
            _ => {}
        }
        (self.flush_log)();
        Ok(())
    }

    fn on_deinit(&mut self, _: PluginContext) -> GameResult {
        self.game.finish();
        (self.flush_log)();
        Ok(())
    }

    fn post_update(&mut self, context: &mut PluginContext) -> GameResult {
        self.game.after_step(context);
        Ok(())
    }

    fn before_rendering(&mut self, mut context: PluginContext) -> GameResult {
        self.game.draw(&mut context)
    }
}
