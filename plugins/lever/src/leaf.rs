//! The leaf of a door: a travel from shut to open, with a latch, a lock and a closer.

use crate::{Felt, Travel, Tuning};
use fulcrum_protocol::approach;
use serde::{Deserialize, Serialize};

/// The share of its turn beyond which a handle has drawn the latch.
const UNLATCHED: f32 = 0.6;
/// Seconds in which a handle springs back, or is turned by a button.
const HANDLE_TIME: f32 = 0.04;
/// The share of its opening within which a latch catches it.
const CATCHING: f32 = 0.01;

/// What acts on a [`Leaf`] in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Efforts {
    /// How far the hands on it moved, or None if there are none.
    pub pull: Option<f64>,
    /// The share of its whole turn by which they turned the handle.
    pub twist: f32,
    /// Whether a button is turning the handle for them.
    pub is_unlatching: bool,
    /// The speed that a body or an open hand pushes it at.
    pub push: Option<f32>,
    pub has_latch: bool,
    pub is_locked: bool,
    /// Seconds that its closer takes from wide open. 0 is no closer.
    pub closer: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Leaf {
    pub travel: Travel,
    /// How far the handle is turned, from 0 to 1.
    pub handle: f32,
    /// The part of that which the wrists have done.
    twisted: f32,
    /// Seconds since it was last pushed. A closer waits, so that it does not fight a body.
    unpushed_for: f32,
    /// The speed of a push that has come while it is held, for the next step.
    pushed_at: f32,
    is_straining: bool,
}

impl Leaf {
    pub fn at(value: f32, tuning: &Tuning) -> Self {
        Self { travel: Travel::at(value, tuning), ..Self::default() }
    }

    pub fn is_shut(&self) -> bool {
        self.travel.value() == 0.0
    }

    pub fn is_moving(&self, closer: f32) -> bool {
        self.travel.is_moving() || self.handle > 0.0 || (closer > 0.0 && !self.is_shut())
    }

    /// Whether the latch or the lock holds it. Either takes effect only once it is shut.
    pub fn is_fast(&self, has_latch: bool, is_locked: bool) -> bool {
        self.is_shut() && (is_locked || (has_latch && self.handle < UNLATCHED))
    }

    pub fn step(&mut self, tuning: &Tuning, efforts: &Efforts, seconds: f32) -> Option<Felt> {
        let was_fast = self.is_fast(efforts.has_latch, efforts.is_locked);
        self.turn_handle(efforts, seconds);
        if self.is_fast(efforts.has_latch, efforts.is_locked) {
            self.travel.halt();
            let is_pulled = efforts
                .pull
                .is_some_and(|pull| self.is_straining || pull > 1e-3 * f64::from(tuning.max));
            // It rattles once for each hold.
            return (!std::mem::replace(&mut self.is_straining, is_pulled) && is_pulled)
                .then_some(Felt::Stop(0.4));
        }
        self.unpushed_for =
            if efforts.push.is_some() { 0.0 } else { (self.unpushed_for + seconds).min(1.0) };
        let is_closing = efforts.closer > 0.0 && !self.is_shut() && self.unpushed_for > 0.5;
        if let Some(speed) = efforts
            .push
            .or(is_closing.then(|| -tuning.max / efforts.closer))
            .filter(|_| efforts.pull.is_none())
        {
            self.travel.shove(speed);
        }
        let before = self.travel.value();
        // A body that walks into a door which it holds moves that, unless its hand is doing more.
        self.pushed_at = efforts.push.unwrap_or(self.pushed_at);
        let pushed = if seconds > 0.0 {
            f64::from(std::mem::take(&mut self.pushed_at) * seconds)
        } else {
            0.0
        };
        let pull = efforts.pull.map(|pull| {
            if pushed.abs() > pull.abs() && pushed * pull >= 0.0 { pushed } else { pull }
        });
        let felt = self.travel.step(tuning, seconds, pull);
        let value = self.travel.value();
        if value < before && value > 0.0 && value < CATCHING * tuning.max {
            self.travel = Travel::at(0.0, tuning);
            return Some(Felt::Stop(0.5));
        }
        felt.or(was_fast.then_some(Felt::Click))
    }

    fn turn_handle(&mut self, efforts: &Efforts, seconds: f32) {
        let is_held = efforts.pull.is_some() && efforts.has_latch;
        self.twisted = if is_held { (self.twisted + efforts.twist).clamp(0.0, 1.0) } else { 0.0 };
        let wanted = if is_held && efforts.is_unlatching { 1.0 } else { self.twisted };
        self.handle += (wanted - self.handle) * approach(seconds, HANDLE_TIME);
        if (wanted - self.handle).abs() < 0.01 {
            self.handle = wanted;
        }
    }
}
