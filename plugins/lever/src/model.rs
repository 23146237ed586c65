//! One degree of freedom between two stops. Its unit is degrees for a lever, and metres for a
//! slider. What it drives follows its signal.

use fulcrum_protocol::approach;
use serde::{Deserialize, Serialize};

/// Seconds over which its speed is averaged, for coasting and for the force of a stop.
const SPEED_LAG: f32 = 0.04;
/// A detent holds on for this many times the width at which it catches.
const DETENT_HYSTERESIS: f64 = 1.5;
/// The share of the range that it must leave a stop by before that stop knocks again.
const STOP_HYSTERESIS: f64 = 0.01;

/// Where it goes when it is let go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "fyrox",
    derive(
        fyrox::core::visitor::Visit,
        fyrox::core::reflect::Reflect,
        strum_macros::AsRefStr,
        strum_macros::EnumString,
        strum_macros::VariantNames
    )
)]
#[non_exhaustive]
pub enum Spring {
    /// It stays where it is left.
    #[default]
    Off,
    /// It returns to the spring's value.
    ToValue,
    /// It falls to the nearer stop, as a toggle switch does.
    ToNearestEnd,
    /// It drops into the nearest detent.
    ToNearestDetent,
}

#[cfg(feature = "fyrox")]
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};

/// The settings of a [`Travel`].
#[derive(Clone, Copy, Debug)]
pub struct Tuning<'a> {
    /// The lower stop.
    pub min: f32,
    /// The upper stop.
    pub max: f32,
    /// How much of a hand's travel past a stop must be undone before it moves back.
    pub overtravel: f32,
    /// The values at which it clicks.
    pub detents: &'a [f32],
    /// How near to a detent it is caught.
    pub detent_width: f32,
    /// Where it goes when it is let go.
    pub spring: Spring,
    /// For [`Spring::ToValue`].
    pub spring_value: f32,
    /// The time constant of the spring, in seconds.
    pub spring_time: f32,
    /// The time constant with which it follows a hand, in seconds.
    pub weight: f32,
    /// The time constant with which it slows after it is let go, in seconds.
    pub coast: f32,
}

impl Default for Tuning<'_> {
    fn default() -> Self {
        Self {
            min: -45.0,
            max: 45.0,
            overtravel: 0.0,
            detents: &[],
            detent_width: 0.0,
            spring: Spring::Off,
            spring_value: 0.0,
            spring_time: 0.1,
            weight: 0.0,
            coast: 0.0,
        }
    }
}

impl Tuning<'_> {
    /// Says what makes no sense, and the remedy.
    pub fn check(&self) -> Result<(), String> {
        let Self { min, max, .. } = *self;
        let amounts = [
            ("overtravel", self.overtravel),
            ("detent width", self.detent_width),
            ("spring time", self.spring_time),
            ("weight", self.weight),
            ("coast", self.coast),
        ];
        if !(max - min + self.spring_value).is_finite() {
            Err("min, max and the spring's value must be numbers. Type them again.".into())
        } else if min > max {
            Err(format!("min ({min}) is above max ({max}). Swap them."))
        } else if min == max {
            Err(format!("min and max are both {min}, so it cannot move. Raise max."))
        } else if let Some((name, value)) =
            amounts.iter().find(|(_, value)| !(0.0..f32::INFINITY).contains(value))
        {
            Err(format!("{name} is {value}. Make it 0 or more."))
        } else if let Some(detent) =
            self.detents.iter().find(|detent| !(min..=max).contains(detent))
        {
            Err(format!("the detent at {detent} is outside {min} to {max}. Move it or remove it."))
        } else {
            Ok(())
        }
    }

    fn within(&self, value: f64, margin: f32) -> f64 {
        value.max(f64::from(self.min - margin)).min(f64::from(self.max + margin))
    }

    fn nearest_detent(&self, value: f64) -> Option<f64> {
        nearest(self.detents.iter().copied(), value)
    }
}

fn nearest(places: impl Iterator<Item = f32>, value: f64) -> Option<f64> {
    places.map(f64::from).min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()))
}

/// What a hand feels in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Felt {
    /// It reached or passed a detent.
    Click,
    /// It met a stop, with a strength from 0 to 1.
    Stop(f32),
}

/// Where a control is, and how it is moving.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Travel {
    value: f64,
    /// Where the hand would have it, with no stop, detent or weight in the way.
    wanted: f64,
    /// Where it would be with no detent.
    free: f64,
    speed: f64,
    detent: Option<f64>,
    is_at_stop: bool,
    is_moving: bool,
    /// Where an obstacle last stopped it, until it has left there.
    obstacle: Option<f64>,
}

impl Travel {
    /// At rest at `value`, or as near as the stops allow.
    pub fn at(value: f32, tuning: &Tuning) -> Self {
        let value = tuning.within(value.into(), 0.0);
        let detent = tuning.nearest_detent(value).filter(|&detent| detent == value);
        let is_at_stop = [tuning.min, tuning.max].contains(&(value as f32));
        Self {
            value,
            wanted: value,
            free: value,
            speed: 0.0,
            detent,
            is_at_stop,
            is_moving: true,
            obstacle: None,
        }
    }

    /// Where it is.
    pub fn value(&self) -> f32 {
        self.value as f32
    }

    /// Its value from 0 at the lower stop to 1 at the upper.
    pub fn normalized(&self, tuning: &Tuning) -> f32 {
        ((self.value() - tuning.min) / (tuning.max - tuning.min)).clamp(0.0, 1.0)
    }

    /// Whether it would move with no hand on it.
    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// Stops it dead, as a lock does.
    pub fn halt(&mut self) {
        (self.wanted, self.free, self.speed, self.is_moving) = (self.value, self.value, 0.0, false);
    }

    /// Takes it back to `value`, where something was in the way of its last step.
    #[cfg(feature = "fyrox")]
    pub(crate) fn obstruct(&mut self, tuning: &Tuning, value: f32) -> Option<Felt> {
        let (value, overtravel) = (f64::from(value), f64::from(tuning.overtravel));
        self.wanted = self.wanted.clamp(value - overtravel, value + overtravel);
        (self.value, self.free, self.speed, self.detent) = (value, value, 0.0, None);
        // A spring goes on pressing.
        (self.is_at_stop, self.is_moving) = (false, true);
        self.obstacle.replace(value).is_none().then_some(Felt::Stop(0.5))
    }

    /// Whether it is up against an obstacle.
    #[cfg(feature = "fyrox")]
    pub(crate) fn is_obstructed(&self) -> bool {
        self.obstacle == Some(self.value)
    }

    /// Sets it coasting at `speed`, in its unit a second, unless it is going that way faster.
    pub(crate) fn shove(&mut self, speed: f32) {
        let speed = f64::from(speed);
        if speed.is_finite() && speed != 0.0 && self.speed / speed < 1.0 {
            (self.speed, self.is_moving) = (speed, true);
        }
    }

    /// Advances by `seconds`. `hand` is how far the hands on it moved, or None if there are none.
    pub fn step(&mut self, tuning: &Tuning, seconds: f32, hand: Option<f64>) -> Option<Felt> {
        let (before, free_before, detent_before) = (self.value, self.free, self.detent);
        let speed_before = self.speed;
        match hand {
            Some(moved) => {
                self.follow(tuning, seconds, if moved.is_finite() { moved } else { 0.0 })
            }
            None => self.drift(tuning, seconds),
        }
        if hand.is_some() && seconds > 0.0 {
            self.speed += ((self.free - free_before) / f64::from(seconds) - self.speed)
                * f64::from(approach(seconds, SPEED_LAG));
        }

        let range = f64::from(tuning.max - tuning.min);
        let from_stop =
            (self.value - f64::from(tuning.min)).min(f64::from(tuning.max) - self.value);
        self.obstacle.take_if(|at| (*at - before).abs() > range * STOP_HYSTERESIS);
        let was_at_stop = self.is_at_stop;
        self.is_at_stop = from_stop <= if was_at_stop { range * STOP_HYSTERESIS } else { 0.0 };
        let passed =
            |&detent: &f32| (f64::from(detent) - before) * (f64::from(detent) - self.value) < 0.0;
        if self.is_at_stop && !was_at_stop {
            Some(Felt::Stop((0.5 + speed_before.abs() / range / 4.0).min(1.0) as f32))
        } else {
            ((self.detent.is_some() && self.detent != detent_before)
                || tuning.detents.iter().any(passed))
            .then_some(Felt::Click)
        }
    }

    fn follow(&mut self, tuning: &Tuning, seconds: f32, moved: f64) {
        self.is_moving = true;
        self.wanted = tuning.within(self.wanted + moved, tuning.overtravel);
        // A hand that is brought exactly to a stop may fall short of it by a rounding error.
        let stop = if moved > 0.0 { tuning.max } else { tuning.min };
        if moved != 0.0 && (self.wanted as f32 - stop).abs() < (tuning.max - tuning.min) * 1e-5 {
            self.wanted = stop.into();
        }
        // A heavy thing that is pushed against its stop must arrive there, not creep up on it.
        let at_stop = self.wanted <= f64::from(tuning.min) || self.wanted >= f64::from(tuning.max);
        let lead = if at_stop && tuning.weight > 0.0 {
            moved * f64::from(tuning.weight / seconds.max(1e-4))
        } else {
            0.0
        };
        self.free = tuning.within(
            self.free
                + (self.wanted + lead - self.free) * f64::from(approach(seconds, tuning.weight)),
            0.0,
        );
        if moved == 0.0 && self.free == self.value {
            return;
        }
        let width = f64::from(tuning.detent_width);
        let is_near = |detent: &f64, width: f64| (self.free - detent).abs() <= width;
        let held = self.detent.filter(|detent| is_near(detent, width * DETENT_HYSTERESIS));
        self.detent =
            held.or(tuning.nearest_detent(self.free).filter(|detent| is_near(detent, width)));
        self.value = self.detent.unwrap_or(self.free);
    }

    fn drift(&mut self, tuning: &Tuning, seconds: f32) {
        let resolution = f64::from(tuning.max - tuning.min) * 1e-3;
        let mut value = self.value;
        let coasted = self.speed * f64::from(tuning.coast * approach(seconds, tuning.coast));
        self.speed *= f64::from(1.0 - approach(seconds, tuning.coast));
        let crossed = tuning.detents.iter().copied().filter(|&detent| {
            (f64::from(detent) - value) * (f64::from(detent) - value - coasted) <= 0.0
        });
        let caught = nearest(crossed, value);
        value = caught.unwrap_or(tuning.within(value + coasted, 0.0));
        if value != self.value + coasted
            || (self.speed * f64::from(tuning.coast)).abs() < resolution
        {
            self.speed = 0.0;
        }
        let home = match tuning.spring {
            Spring::Off => None,
            Spring::ToValue => Some(tuning.within(tuning.spring_value.into(), 0.0)),
            Spring::ToNearestEnd => nearest([tuning.min, tuning.max].into_iter(), value),
            Spring::ToNearestDetent => tuning.nearest_detent(value),
        };
        if let Some(home) = home {
            value += (home - value) * f64::from(approach(seconds, tuning.spring_time));
            if (home - value).abs() < resolution {
                value = home;
            }
        }
        (self.value, self.wanted, self.free) = (value, value, value);
        self.detent = tuning.nearest_detent(value).filter(|&detent| detent == value);
        self.is_moving = self.speed != 0.0 || home.is_some_and(|home| home != value);
    }
}
