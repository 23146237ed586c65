//! Plays a file's inputs into the devices.

use crate::{
    file::{self, Controllers, Fault, Number, Numbers, SLACK, Table, Triple, at, read, rotation},
    names::unknown,
};
use fulcrum_fingers::Joints;
use fulcrum_input::{
    Action, Control, Controller, Devices, EYE_HEIGHT, Key, MouseButton, PadButton, Stick,
};
use fulcrum_protocol::Side;
use fyrox::core::algebra::{Isometry3, Vector2, Vector3};
use strum::VariantNames;
use toml::{Spanned, Value};

/// Where the head and the hands are unless the file says.
const REST: [Vector3<f32>; 3] = [
    Vector3::new(0.0, EYE_HEIGHT, 0.0),
    Vector3::new(0.25, 0.9, 0.0),
    Vector3::new(-0.25, 0.9, 0.0),
];

#[derive(Clone, Copy, Debug)]
enum Event {
    Control(Control, f32),
    Stick(Stick, Vector2<f32>),
    PadConnected(bool),
    Mouse(Vector2<f32>),
    Action(Action, bool),
    Move(Vector2<f32>),
    Turn(f32),
    Grip(usize, f32),
    Trigger(usize, f32),
    Curl(usize, [f32; 5]),
    ThumbUp(usize, bool),
    Tracked(usize, bool),
    Focused(bool),
    Controllers(Controllers),
    Hitch(f32),
}

/// Values at times, with straight lines between them.
#[derive(Debug, Default)]
struct Track(Vec<(f64, Vector3<f32>)>);

impl Track {
    fn at(&self, time: f64) -> Option<Vector3<f32>> {
        let next = self.0.partition_point(|&(key, _)| key <= time + SLACK);
        let (before, after) =
            (self.0.get(next.saturating_sub(1))?, self.0.get(next).or(self.0.last())?);
        Some(if after.0 > before.0 {
            before.1.lerp(&after.1, ((time - before.0) / (after.0 - before.0)).max(0.0) as f32)
        } else {
            before.1
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    /// Latest first.
    events: Vec<(f64, Event)>,
    /// The position and the rotation of the head, the left hand and the right hand.
    tracks: [[Track; 2]; 3],
    hands: [Controller; 2],
    /// Of each hand that is bare.
    curls: [Option<[f32; 5]>; 2],
    has_bare_hands: bool,
    is_lost: [bool; 2],
    controllers: Controllers,
    /// Counts a second.
    mouse: Vector2<f32>,
}

impl Timeline {
    /// Adds inputs. Of those at one time, the later one is played last.
    pub fn extend(&mut self, inputs: &[Spanned<file::Input>]) -> Result<(), Fault> {
        let mut added = Vec::new();
        let mut inputs: Vec<_> = inputs.iter().collect();
        inputs.sort_by(|a, b| a.get_ref().at.0.total_cmp(&b.get_ref().at.0));
        for entry in inputs {
            let input = entry.get_ref();
            let poses = [
                [input.head, input.head_rotation],
                [input.left_hand, input.left_hand_rotation],
                [input.right_hand, input.right_hand_rotation],
            ];
            for (track, value) in self.tracks.iter_mut().flatten().zip(poses.into_iter().flatten())
            {
                let place = track.0.partition_point(|&(key, _)| key <= input.at.0);
                track
                    .0
                    .splice(place..place, value.map(|value: Triple| (input.at.0, value.vector())));
            }
            self.has_bare_hands |= input.left_curl.or(input.right_curl).is_some();
            let mut events = named_events(input).map_err(|problem| at(entry, problem))?;
            raw_events(&input.pad, pad_event, &mut events)?;
            raw_events(&input.keys, key_event, &mut events)?;
            raw_events(&input.mouse, mouse_event, &mut events)?;
            added.extend(events.into_iter().map(|event| (input.at.0, event)));
        }
        if !added.is_empty() {
            self.events.splice(0..0, added.into_iter().rev());
            self.events.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        Ok(())
    }

    /// Plays the step that starts at `time`. Returns its length, which is `seconds` unless it hitches.
    pub fn play(&mut self, time: f64, mut seconds: f32, devices: &mut Devices) -> f32 {
        while let Some((_, event)) = self.events.pop_if(|(at, _)| *at <= time + SLACK) {
            match event {
                Event::Control(control, value) => devices.set(control, value),
                Event::Stick(stick, value) => devices.set_stick(stick, value),
                Event::PadConnected(true) => {}
                Event::PadConnected(false) => devices.release_pad(),
                Event::Mouse(speed) => self.mouse = speed,
                Event::Action(action, is_held) => devices.set_action(action, is_held),
                Event::Move(value) => devices.controller_sticks[0] = value,
                Event::Turn(value) => devices.controller_sticks[1].x = value,
                Event::Grip(side, value) => {
                    (self.hands[side].grip, self.curls[side]) = (value, None)
                }
                Event::Trigger(side, value) => {
                    (self.hands[side].trigger, self.curls[side]) = (value, None)
                }
                Event::Curl(side, curls) => self.curls[side] = Some(curls),
                Event::ThumbUp(side, is_up) => self.hands[side].is_thumb_up = is_up,
                Event::Tracked(side, is_tracked) => self.is_lost[side] = !is_tracked,
                Event::Focused(is_focused) => devices.set_focus(is_focused),
                Event::Controllers(controllers) => {
                    (self.controllers, self.curls) = (controllers, [None; 2])
                }
                Event::Hitch(length) => seconds = length,
            }
        }
        devices.move_mouse(self.mouse * seconds);
        self.pose(time, devices);
        seconds
    }

    /// Puts the head and the hands where they are at `time`, if the player is a tracked one.
    pub fn pose(&self, time: f64, devices: &mut Devices) {
        if !self.has_bare_hands && self.tracks.iter().flatten().all(|track| track.0.is_empty()) {
            return;
        }
        let [head, hands @ ..] = [0, 1, 2].map(|part| {
            let [position, degrees] = &self.tracks[part];
            Isometry3::from_parts(
                position.at(time).unwrap_or(REST[part]).into(),
                rotation(degrees.at(time).unwrap_or_default()),
            )
        });
        devices.tracking.head = Some(head);
        devices.tracking.controllers = [0, 1].map(|side| {
            let mut controller = self.hands[side];
            controller.pose = Some(hands[side]).filter(|_| !self.is_lost[side]);
            if let Some(curls) = self.curls[side] {
                return Some(Controller::bare(
                    controller.pose,
                    &Joints::curled(Side::BOTH[side], curls),
                ));
            }
            controller.is_simple = self.controllers == Controllers::Simple;
            Some(controller).filter(|_| self.controllers != Controllers::None)
        });
    }
}

fn within(name: &str, value: f32, low: f32, high: f32) -> Result<f32, String> {
    if (low..=high).contains(&value) {
        Ok(value)
    } else {
        Err(format!("{name} is {value}, but must be between {low} and {high}."))
    }
}

fn stick(name: &str, Numbers([x, y]): Numbers<2>) -> Result<Vector2<f32>, String> {
    Ok(Vector2::new(within(name, x, -1.0, 1.0)?, within(name, y, -1.0, 1.0)?))
}

fn named_events(input: &file::Input) -> Result<Vec<Event>, String> {
    let number = |name, value: Option<Number>, low, high| {
        value.map(|value| within(name, value.get(), low, high)).transpose()
    };
    within("at", input.at.get(), 0.0, f32::INFINITY)?;
    let mut events = vec![
        input.focused.map(Event::Focused),
        input.controllers.map(Event::Controllers),
        input.movement.map(|value| stick("move", value)).transpose()?.map(Event::Move),
        number("turn", input.turn, -1.0, 1.0)?.map(Event::Turn),
        number("hitch", input.hitch, 0.001, 10.0)?.map(Event::Hitch),
    ];
    for (side, (grip, trigger, tracked)) in [
        (input.left_grip, input.left_trigger, input.left_tracked),
        (input.right_grip, input.right_trigger, input.right_tracked),
    ]
    .into_iter()
    .enumerate()
    {
        events.push(number("a grip", grip, 0.0, 1.0)?.map(|value| Event::Grip(side, value)));
        events
            .push(number("a trigger", trigger, 0.0, 1.0)?.map(|value| Event::Trigger(side, value)));
        events.push(tracked.map(|value| Event::Tracked(side, value)));
    }
    for (side, (curls, is_up)) in
        [(input.left_curl, input.left_thumb_up), (input.right_curl, input.right_thumb_up)]
            .into_iter()
            .enumerate()
    {
        if let Some(Numbers(curls)) = curls {
            curls.into_iter().try_for_each(|curl| within("a curl", curl, 0.0, 1.0).map(drop))?;
            events.push(Some(Event::Curl(side, curls)));
        }
        events.push(is_up.map(|value| Event::ThumbUp(side, value)));
    }
    for (action, value) in [
        (Action::Jump, input.jump),
        (Action::Sprint, input.sprint),
        (Action::Crouch, input.crouch),
        (Action::Recentre, input.recentre),
    ] {
        events.push(value.map(|value| Event::Action(action, value)));
    }
    Ok(events.into_iter().flatten().collect())
}

fn raw_events(
    table: &Table,
    event: fn(&str, &Value) -> Result<Event, String>,
    events: &mut Vec<Event>,
) -> Result<(), Fault> {
    for (key, value) in table {
        events.push(event(key.get_ref(), value).map_err(|problem| at(key, problem))?);
    }
    Ok(())
}

/// A button is true or false, or anything from 0 to 1.
fn press(control: Control, name: &str, value: &Value) -> Result<Event, String> {
    let amount =
        value.as_bool().map_or_else(|| read(value).map(Number::get), |is_down| Ok(is_down.into()));
    Ok(Event::Control(control, within(name, amount?, 0.0, 1.0)?))
}

fn pad_event(name: &str, value: &Value) -> Result<Event, String> {
    match (name, format!("pad.{name}").parse()) {
        ("left_stick", _) => Ok(Event::Stick(Stick::Left, stick(name, read(value)?)?)),
        ("right_stick", _) => Ok(Event::Stick(Stick::Right, stick(name, read(value)?)?)),
        ("connected", _) => read(value).map(Event::PadConnected),
        (_, Ok(control)) => press(control, name, value),
        ("a" | "b" | "x" | "y", _) => Err(format!(
            "'{name}' differs between pads. Name the button by its place: south, east, west or north."
        )),
        _ => Err(unknown(
            "pad control",
            name,
            PadButton::VARIANTS.iter().chain(&["left_stick", "right_stick", "connected"]),
        )),
    }
}

fn key_event(name: &str, value: &Value) -> Result<Event, String> {
    press(Control::Key(name.parse().map_err(|_| unknown("key", name, Key::VARIANTS))?), name, value)
}

fn mouse_event(name: &str, value: &Value) -> Result<Event, String> {
    match name.parse() {
        _ if name == "motion" => {
            read(value).map(|Numbers(speed): Numbers<2>| Event::Mouse(speed.into()))
        }
        Ok(button) => press(Control::Mouse(button), name, value),
        Err(_) => {
            Err(unknown("mouse control", name, MouseButton::VARIANTS.iter().chain(&["motion"])))
        }
    }
}
