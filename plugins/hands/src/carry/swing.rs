//! How a carried thing has lately moved, which is how it is thrown.

use fulcrum_mechanism::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Seconds of motion that a throw is averaged over, since a hand jerks as it opens.
const THROW_TIME: f32 = 0.06;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Swing {
    /// The thing's pose when the last step began, and that step's length.
    last: Option<(Isometry3<f32>, f32)>,
    /// For each recent step, the newest first: how far the held point went, the turn, and the length.
    steps: VecDeque<(Vector3<f32>, Vector3<f32>, f32)>,
}

impl Swing {
    pub fn forget(&mut self) {
        self.last = None;
        self.steps.clear();
    }

    /// Takes the thing's pose at the start of a step. `grip` is the held point, in its own frame.
    pub fn record(&mut self, place: Isometry3<f32>, grip: Point3<f32>, seconds: f32) {
        let Some((before, length)) = self.last.replace((place, seconds)) else { return };
        let turn = (place.rotation * before.rotation.inverse()).scaled_axis();
        self.steps.push_front((place * grip - before * grip, turn, length));
        while self.steps.iter().rev().skip(1).map(|step| step.2).sum::<f32>() >= THROW_TIME {
            self.steps.pop_back();
        }
    }

    /// The velocity of the point that is `arm` from the held one, and the spin. Averaging that
    /// point's own path would aim a flick of the wrist where it was heading some steps ago.
    pub fn motion(&self, arm: Vector3<f32>) -> Option<(Vector3<f32>, Vector3<f32>)> {
        let (travel, turn, seconds) =
            self.steps.iter().copied().reduce(|a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2))?;
        (seconds > 0.0).then(|| ((travel + turn.cross(&arm)) / seconds, turn / seconds))
    }
}
