//! Crouching by a button, for a seated headset player. The play space sinks.

use super::arc::scenery;
use fulcrum_bodies::{Shape, sweep};
use fulcrum_input::{Action, Device, Frame, Settings};
use fulcrum_protocol::{Squeeze, Step, prelude::*};
use serde::{Deserialize, Serialize};

/// Metres from the floor to the eyes of someone who sits upright and crouches.
const CROUCHED_EYES: f32 = 1.0;
/// Metres a second.
const SPEED: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Crouch {
    depth: f32,
    /// Controllers have no button to spare, so a pull of the turning stick switches it.
    stick: Squeeze,
    is_switched_on: bool,
}

impl Crouch {
    /// Metres by which the play space has sunk.
    pub fn depth(&self) -> f32 {
        self.depth
    }

    pub fn update(
        &mut self,
        step: &Step,
        frame: &Frame,
        settings: &Settings,
        eyes: Point3<f32>,
        has_stick: bool,
    ) {
        let Some(head) = frame.tracking.head else { return *self = Self::default() };
        let has_controllers =
            frame.device != Device::Pad && frame.tracking.controllers.iter().any(Option::is_some);
        let is_pulled =
            self.stick.update(-frame.stick.y - frame.stick.x.abs()) && has_controllers && has_stick;
        self.is_switched_on = settings.vr.seated && self.is_switched_on != is_pulled;
        let is_wanted =
            self.is_switched_on || (settings.vr.seated && frame.is_held(Action::Crouch));
        // The eyes stay above the floor, however low the real head goes.
        let deepest =
            (settings.vr.seated_height - CROUCHED_EYES).min(head.translation.y - 0.3).max(0.0);
        let wanted = if is_wanted { deepest } else { 0.0 };
        let mut change = (wanted - self.depth).clamp(-SPEED * step.seconds, SPEED * step.seconds);
        if change < 0.0 && self.depth <= deepest {
            // The crown, and enough above it that the view does not fade.
            let (crown, rise) = (eyes - Vector3::y() * 0.11, Vector3::y() * -change);
            let ceiling =
                sweep(step.graph, Shape::Ball(0.24), crown.into(), rise, &scenery(step.graph));
            change = ceiling.filter(|hit| hit.normal.y < -0.1).map_or(change, |hit| -hit.distance);
        }
        self.depth += change;
    }
}
