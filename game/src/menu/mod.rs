//! The menus. A screen is a list of rows, and one list serves the mouse, a pad and a headset.

mod clearing;
mod options;
mod panel;
mod screens;
mod steering;
mod surface;
mod view;
mod words;

pub(crate) use screens::{Screen, Situation};
pub(crate) use steering::Steering;
pub(crate) use surface::Surface;
pub(crate) use view::Heading;

use crate::levels::Level;
use fulcrum_input::{Action, Control, Devices, Key};
use fulcrum_mission::Request;
use screens::Effect;
use std::time::{Duration, Instant};

/// How long a rebinding waits for a button. A pad has none to spare for cancelling.
const LISTENING_TIME: Duration = Duration::from_secs(6);

/// What a menu asks the game to do.
#[derive(Clone)]
pub(crate) enum Order {
    Start(Level),
    Continue(Level),
    Checkpoint,
    /// Goes on in a headset, or in the window.
    Headset(bool),
    /// Asks something of the job, and goes on.
    Ask(Request),
    Save,
    Load(Level),
    /// Shows or hides the live signals.
    Signals(bool),
    Title,
    Quit,
}

/// One thing that the player does to a menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    /// Up or down the rows.
    Move(isize),
    /// Lowers or raises a value.
    Adjust(isize),
    Hover(usize),
    Accept,
    Back,
    /// The control for an action that is being rebound.
    Bind(Control),
    /// Time has passed.
    Wait,
}

/// All that is drawn of a menu.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Page {
    pub title: String,
    pub note: String,
    pub rows: Vec<Row>,
    pub selected: usize,
    pub hint: String,
    /// From 0 to 1, for a bar.
    pub progress: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub label: String,
    pub value: String,
    pub is_adjustable: bool,
}

#[derive(Default)]
pub(crate) struct Menu {
    /// Each open screen, with its selected row. The last is shown.
    open: Vec<(Screen, usize)>,
    listening: Option<(Action, Instant)>,
    pub notice: String,
}

impl Menu {
    pub fn at(screen: Screen) -> Self {
        Self { open: vec![(screen, 0)], ..Self::default() }
    }

    /// Opens a screen over the present one.
    pub fn open(&mut self, screen: Screen) {
        self.open.push((screen, 0));
    }

    pub fn with_notice(self, notice: String) -> Self {
        Self { notice, ..self }
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    pub fn page(&self, situation: &Situation, devices: &Devices) -> Option<Page> {
        let &(screen, selected) = self.open.last()?;
        if let Some((action, _)) = self.listening {
            let note = "Press the key or button for it, or wait to leave it as it is.".into();
            return Some(Page {
                title: screens::action_name(action).into(),
                note,
                ..Page::default()
            });
        }
        let mut page = screen.page(situation, devices);
        page.note = [self.notice.as_str(), &page.note].join("\n").trim().into();
        Some(Page { selected, ..page })
    }

    pub fn take(
        &mut self,
        step: Step,
        situation: &Situation,
        devices: &mut Devices,
    ) -> Option<Order> {
        if let Some((action, since)) = self.listening {
            match step {
                Step::Bind(Control::Key(Key::Escape)) if action != Action::Menu => {}
                Step::Bind(control) => devices.settings.bind(action, control),
                _ if since.elapsed() < LISTENING_TIME => return None,
                _ => {}
            }
            self.listening = None;
            return None;
        }
        let (screen, selected) = self.open.last_mut()?;
        let mut effects: Vec<_> =
            screen.rows(situation, devices).into_iter().map(|(_, effect)| effect).collect();
        let effect = match step {
            Step::Back if screen.can_be_left(situation) => Effect::Back,
            _ if *selected >= effects.len() => return None,
            Step::Move(rows) => {
                *selected = (*selected as isize + rows).rem_euclid(effects.len() as isize) as usize;
                return None;
            }
            Step::Hover(row) => {
                *selected = row.min(effects.len() - 1);
                return None;
            }
            Step::Accept | Step::Adjust(_) => effects.swap_remove(*selected),
            _ => return None,
        };
        match (effect, step) {
            (Effect::Setting(setting), Step::Adjust(steps)) => {
                setting.adjust(&mut devices.settings, steps)
            }
            (_, Step::Adjust(_)) => return None,
            (Effect::Setting(setting), _) => setting.adjust(&mut devices.settings, 1),
            (Effect::Nothing, _) => return None,
            (Effect::Open(screen), _) => self.open(screen),
            (Effect::Back, _) => drop(self.open.pop()),
            (Effect::Rebind(action), _) => self.listening = Some((action, Instant::now())),
            (Effect::DefaultBindings, _) => devices.settings.reset_bindings(),
            (Effect::Recentre, _) => {
                devices.press(Action::Recentre);
                self.open.clear();
            }
            (Effect::Order(order), _) => return Some(order),
        }
        self.notice.clear();
        None
    }
}
