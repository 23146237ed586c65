//! Turns every device's input into steps through a menu.

use super::Step;
use fulcrum_input::{Control, Key, MenuInput, MouseButton, PadButton};
use fyrox::core::algebra::Vector2;
use std::time::{Duration, Instant};

/// How long a direction is held before it repeats, and then between repeats.
const REPEAT: [Duration; 2] = [Duration::from_millis(450), Duration::from_millis(130)];

/// What a cursor, a controller or the gaze is on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pointed {
    pub row: Option<usize>,
    /// Whether it is on the arrow that lowers a value.
    pub lowers: bool,
    /// Whether it has been moved on purpose. A pointer at rest leaves the selection to the other devices.
    pub has_moved: bool,
    /// Rows that a wheel has turned by.
    pub scrolled: isize,
}

#[derive(Default)]
pub(crate) struct Steering {
    /// The direction that is held, and when it next repeats.
    held: Option<(Step, Instant)>,
    were_triggers_open: [bool; 2],
    /// Whether a stick that was walking when the menu opened has yet to be let go.
    is_waiting: bool,
}

fn step_towards(direction: Vector2<f32>) -> Option<Step> {
    let step = if direction.y.abs() >= direction.x.abs() {
        Step::Move(-direction.y.signum() as isize)
    } else {
        Step::Adjust(direction.x.signum() as isize)
    };
    (direction.norm() > 0.5).then_some(step)
}

impl Steering {
    /// Call it when a menu opens over play.
    pub fn begin(&mut self) {
        *self = Self { is_waiting: true, ..Self::default() };
    }

    pub fn steps(
        &mut self,
        input: MenuInput,
        pointed: Pointed,
        is_menu_pressed: bool,
        is_listening: bool,
    ) -> Vec<Step> {
        if is_listening {
            self.is_waiting = true;
            return vec![input.pressed.first().map_or(Step::Wait, |&control| Step::Bind(control))];
        }
        let click = pointed.row.map(|row| {
            [Step::Hover(row), if pointed.lowers { Step::Adjust(-1) } else { Step::Accept }]
        });
        let mut steps = Vec::from_iter(pointed.row.filter(|_| pointed.has_moved).map(Step::Hover));
        steps.extend((pointed.scrolled != 0).then_some(Step::Move(pointed.scrolled)));
        for (hand, was_open) in input.tracking.controllers.iter().zip(&mut self.were_triggers_open)
        {
            let trigger = hand.map_or(0.0, |hand| hand.trigger);
            if *was_open && trigger > 0.6 {
                steps.extend(click.map_or(vec![Step::Accept], Vec::from));
            }
            *was_open = trigger < if *was_open { 0.6 } else { 0.4 };
        }
        for control in &input.pressed {
            match control {
                Control::Mouse(MouseButton::Left) => steps.extend(click.into_iter().flatten()),
                Control::Key(Key::Enter | Key::Space)
                | Control::Pad(PadButton::South)
                | Control::PadCode(_) => steps.push(Step::Accept),
                Control::Key(Key::Escape | Key::Backspace)
                | Control::Pad(PadButton::East | PadButton::Start)
                | Control::Mouse(MouseButton::Right) => steps.push(Step::Back),
                _ => {
                    let step = control.direction().and_then(step_towards);
                    self.held = step.map(|step| (step, Instant::now() + REPEAT[0]));
                    steps.extend(step);
                }
            }
        }
        // A tracked controller's menu button is no control.
        steps.extend((is_menu_pressed && input.pressed.is_empty()).then_some(Step::Back));
        let direction = step_towards(input.direction);
        self.is_waiting &= direction.is_some();
        self.held = match (direction.filter(|_| !self.is_waiting), self.held) {
            (Some(step), Some((held, due))) if step == held && Instant::now() < due => self.held,
            (Some(step), held) => {
                steps.push(step);
                Some((
                    step,
                    Instant::now()
                        + REPEAT[usize::from(held.is_some_and(|(held, _)| held == step))],
                ))
            }
            (None, _) => None,
        };
        steps
    }
}
