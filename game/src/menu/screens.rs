//! What is on each screen.

use super::{
    Order, Page, Row,
    options::{GROUPS, Setting},
};
use crate::{assessment::Assessment, course::Course, levels::Level, saves::Saves, store::Progress};
use fulcrum_input::{Action, Control, Device, Devices, PadButton, PadFamily};
use fulcrum_mission::{Mode, Request, Standing};

const ACTIONS: [(Action, &str); 16] = [
    (Action::Grab, "Hold"),
    (Action::Use, "Use a tool"),
    (Action::Throw, "Throw"),
    (Action::Rotate, "Turn what is carried"),
    (Action::Jump, "Jump"),
    (Action::Sprint, "Sprint"),
    (Action::Crouch, "Crouch"),
    (Action::Fly, "Fly"),
    (Action::Up, "Fly up"),
    (Action::Down, "Fly down"),
    (Action::Forward, "Walk forwards"),
    (Action::Back, "Walk backwards"),
    (Action::Left, "Step left"),
    (Action::Right, "Step right"),
    (Action::Recentre, "Recentre the headset"),
    (Action::Menu, "Pause"),
];

pub(super) fn action_name(action: Action) -> &'static str {
    ACTIONS.iter().find(|(known, _)| *known == action).map_or("", |(_, name)| name)
}

/// What the screens tell of the game.
pub(crate) struct Situation<'a> {
    pub course: &'a Course,
    pub assessment: &'a Assessment,
    pub next_level: Option<&'a Level>,
    pub level: Option<&'a Level>,
    pub progress: &'a Progress,
    pub saves: &'a Saves,
    pub standing: &'a Standing,
    pub shows_signals: bool,
    pub has_headset: bool,
    /// The share of a level that has loaded.
    pub loaded: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Screen {
    Title,
    Levels,
    /// Asks what to do with an unfinished attempt at the level with this index.
    UnderWay(usize),
    Loading,
    /// Asks how a job is to be done.
    Mode,
    Pause,
    /// Of a job that is over.
    Result,
    /// With the seconds that the level took.
    Ending(u32),
    Settings,
    /// An index into [`GROUPS`].
    Group(usize),
    Bindings,
}

pub(super) enum Effect {
    Open(Screen),
    Back,
    Order(Order),
    Setting(&'static Setting),
    Rebind(Action),
    DefaultBindings,
    Recentre,
    /// A row that is only read.
    Nothing,
}

fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn row(label: impl Into<String>, value: impl Into<String>, effect: Effect) -> (Row, Effect) {
    (
        Row {
            label: label.into(),
            value: value.into(),
            is_adjustable: matches!(effect, Effect::Setting(_)),
        },
        effect,
    )
}

impl Screen {
    pub(super) fn can_be_left(self, situation: &Situation) -> bool {
        match self {
            Self::Title | Self::Loading | Self::Mode => false,
            // Leaving it would begin again unasked.
            Self::UnderWay(_) => situation.level.is_none(),
            _ => true,
        }
    }

    pub(super) fn rows(self, situation: &Situation, devices: &Devices) -> Vec<(Row, Effect)> {
        use Effect::{Back, Open};
        let order = |label, order| row(label, "", Effect::Order(order));
        let (settings, back) = (row("Settings", "", Open(Self::Settings)), row("Back", "", Back));
        let (to_title, quit) = (order("Leave the level", Order::Title), order("Quit", Order::Quit));
        let headset = match situation.has_headset {
            true => order("Play in the window", Order::Headset(false)),
            false => order("Play in a headset", Order::Headset(true)),
        };
        let saved = |level: &Level| situation.progress.levels.get(&level.key);
        let again = situation.level.map(|level| order("Start again", Order::Start(level.clone())));
        let load = |level: &Level| {
            situation.saves.has(level).then(|| order("Load the save", Order::Load(level.clone())))
        };
        match self {
            Self::Title => {
                let under_way = situation
                    .course
                    .levels
                    .iter()
                    .filter(|level| situation.progress.is_under_way(&level.key));
                let last = under_way
                    .max_by_key(|level| Some(&level.key) == situation.progress.last.as_ref());
                let resume = last.map(|level| {
                    row("Continue", &level.title, Effect::Order(Order::Continue(level.clone())))
                });
                resume
                    .into_iter()
                    .chain([row("Play", "", Open(Self::Levels)), settings, headset, quit])
                    .collect()
            }
            Self::Levels => {
                let choice = |(index, level): (usize, &Level)| {
                    if situation.progress.is_under_way(&level.key) || situation.saves.has(level) {
                        return row(&level.title, "Under way", Open(Self::UnderWay(index)));
                    }
                    let best = saved(level).and_then(|saved| saved.best_seconds);
                    let best = best.map(|best| format!("Best {}", clock(best)));
                    let start = Effect::Order(Order::Start(level.clone()));
                    row(&level.title, best.unwrap_or_default(), start)
                };
                situation.course.levels.iter().enumerate().map(choice).chain([back]).collect()
            }
            Self::UnderWay(index) => {
                let level = &situation.course.levels[index];
                let played = clock(saved(level).map_or(0, |saved| saved.seconds));
                let resume = situation.progress.is_under_way(&level.key).then(|| {
                    row("Continue", played, Effect::Order(Order::Continue(level.clone())))
                });
                let last = [
                    order("Start again", Order::Start(level.clone())),
                    if situation.level.is_some() { quit } else { back },
                ];
                resume.into_iter().chain(load(level)).chain(last).collect()
            }
            Self::Loading => Vec::new(),
            Self::Mode => {
                let modes = [
                    (Mode::Guided, "Each step is shown"),
                    (Mode::Practice, "Hints on request"),
                    (Mode::Exam, "No help"),
                ];
                let choice = |(mode, meaning): (Mode, &str)| {
                    row(mode.as_ref(), meaning, Effect::Order(Order::Ask(Request::Mode(mode))))
                };
                modes.map(choice).into_iter().chain([to_title]).collect()
            }
            Self::Result => {
                let lines = situation.assessment.report.iter().flat_map(|report| report.rows());
                let lines = lines.map(|[label, value]| row(label, value, Effect::Nothing));
                [row("Go on", "", Back)].into_iter().chain(lines).collect()
            }
            Self::Pause => {
                let recentre = devices.head().map(|_| row("Recentre", "", Effect::Recentre));
                let signals = situation
                    .level
                    .filter(|level| !level.is_built_in() || situation.shows_signals)
                    .map(|_| {
                        let label = if situation.shows_signals {
                            "Hide the signals"
                        } else {
                            "Show the signals"
                        };
                        order(label, Order::Signals(!situation.shows_signals))
                    });
                let mode = situation.standing.mode;
                let hint = (mode == Some(Mode::Practice))
                    .then(|| order("Show a hint", Order::Ask(Request::Hint)));
                // A save would let an examinee take a mistake back.
                let saving =
                    [order("Save", Order::Save)].into_iter().chain(situation.level.and_then(load));
                [row("Resume", "", Back)]
                    .into_iter()
                    .chain(hint)
                    .chain(saving.filter(|_| mode != Some(Mode::Exam)))
                    .chain(
                        mode.is_none()
                            .then(|| order("Restart from the checkpoint", Order::Checkpoint)),
                    )
                    .chain(again)
                    .chain(recentre)
                    .chain(signals)
                    .chain([settings, headset, to_title, quit])
                    .collect()
            }
            Self::Ending(_) => {
                let next = situation.next_level.map(|level| {
                    row("Next", &level.title, Effect::Order(Order::Start(level.clone())))
                });
                let result = situation
                    .assessment
                    .report
                    .as_ref()
                    .map(|_| row("See the result", "", Open(Self::Result)));
                let stay = row("Stay and look round", "", Back);
                next.into_iter()
                    .chain([stay])
                    .chain(result)
                    .chain(again)
                    .chain([to_title, quit])
                    .collect()
            }
            Self::Settings => {
                let groups = GROUPS
                    .iter()
                    .enumerate()
                    .map(|(index, (name, _))| row(*name, "", Open(Self::Group(index))));
                groups.chain([row("Keys and buttons", "", Open(Self::Bindings)), back]).collect()
            }
            Self::Group(index) => {
                let shown = |setting: &'static Setting| {
                    row(setting.name, setting.show(&devices.settings), Effect::Setting(setting))
                };
                GROUPS[index].1.iter().map(shown).chain([back]).collect()
            }
            Self::Bindings => {
                let bound = |(action, name): (Action, &str)| {
                    let label = |on_pad| {
                        devices
                            .control_for(action, on_pad)
                            .map_or("-".into(), |control| devices.label(control))
                    };
                    row(
                        name,
                        format!("{}  /  {}", label(false), label(true)),
                        Effect::Rebind(action),
                    )
                };
                ACTIONS
                    .map(bound)
                    .into_iter()
                    .chain([row("Restore the defaults", "", Effect::DefaultBindings), back])
                    .collect()
            }
        }
    }

    pub(super) fn page(self, situation: &Situation, devices: &Devices) -> Page {
        let told = |text: &Option<String>| devices.describe(text.as_deref().unwrap_or_default());
        let report = situation.assessment.report.as_ref();
        let (title, note) = match self {
            Self::Title => (situation.course.title.as_str(), situation.course.notes[0].clone()),
            Self::Levels => ("Play", situation.course.notes[1].clone()),
            Self::Mode => {
                let [title, brief] = &situation.assessment.briefing;
                let level = situation.level.filter(|_| title.is_empty());
                (level.map_or(title, |it| &it.title).as_str(), devices.describe(brief))
            }
            Self::Result => report.map(|it| (it.verdict(), it.summary())).unwrap_or_default(),
            Self::UnderWay(index) => (
                situation.course.levels[index].title.as_str(),
                "You left this part of the way through.".into(),
            ),
            Self::Loading => ("Loading", String::new()),
            Self::Pause => ("Paused", told(&situation.standing.objective)),
            Self::Ending(_) if report.is_some() => (
                report.map_or("", |it| it.verdict()),
                format!(
                    "{}\n{}",
                    told(&situation.standing.ending),
                    situation.assessment.whereabouts
                ),
            ),
            Self::Ending(seconds) => (
                "Finished",
                format!("{}\nYour time: {}", told(&situation.standing.ending), clock(seconds)),
            ),
            Self::Settings => ("Settings", String::new()),
            Self::Group(index) => (GROUPS[index].0, String::new()),
            Self::Bindings => ("Keys and buttons", String::new()),
        };
        let [choose, back] =
            [PadButton::South, PadButton::East].map(|button| devices.label(Control::Pad(button)));
        let hint = match devices.device() {
            _ if self == Self::Loading => String::new(),
            Device::Pad if devices.pad_family == PadFamily::Unmapped => "Any button: choose".into(),
            Device::Pad => format!("{choose}: choose      {back}: back"),
            Device::Hands => "Point, and pinch".into(),
            Device::Controllers => "Point, and pull the trigger".into(),
            _ => "Click or Enter: choose      Escape: back".into(),
        };
        let rows = self.rows(situation, devices).into_iter().map(|(row, _)| row).collect();
        Page {
            title: title.into(),
            note,
            rows,
            selected: 0,
            hint,
            progress: (self == Self::Loading).then_some(situation.loaded),
        }
    }
}
