//! What is on each screen.

use super::{
    Order, Page, Row,
    options::{GROUPS, Setting},
};
use crate::{levels::Level, saves::Saves, store::Progress};
use fulcrum_input::{Action, Control, Device, Devices, PadButton, PadFamily};
use fulcrum_mission::Standing;

const ACTIONS: [(Action, &str); 16] = [
    (Action::Grab, "Hold"),
    (Action::Use, "Reverse a ratchet"),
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
    pub levels: &'a [Level],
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
    Pause,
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
            Self::Title | Self::Loading => false,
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
                situation.levels.iter().enumerate().map(choice).chain([back]).collect()
            }
            Self::UnderWay(index) => {
                let level = &situation.levels[index];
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
                let first = [row("Resume", "", Back), order("Save", Order::Save)];
                first
                    .into_iter()
                    .chain(situation.level.and_then(load))
                    .chain([order("Restart from the checkpoint", Order::Checkpoint)])
                    .chain(again)
                    .chain(recentre)
                    .chain(signals)
                    .chain([settings, headset, to_title, quit])
                    .collect()
            }
            Self::Ending(_) => [row("Stay and look round", "", Back)]
                .into_iter()
                .chain(again)
                .chain([to_title, quit])
                .collect(),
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
        let (title, note) = match self {
            Self::Title => ("FULCRUM", "Whatever is orange, you can hold.".into()),
            Self::Levels => {
                ("Play", "Try each machine in the Workshop, and then take on The Yard.".into())
            }
            Self::UnderWay(index) => (
                situation.levels[index].title.as_str(),
                "You left this part of the way through.".into(),
            ),
            Self::Loading => ("Loading", String::new()),
            Self::Pause => ("Paused", told(&situation.standing.objective)),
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
