//! The rules of flight. They change the body's velocity smoothly, and never turn it.

use fulcrum_protocol::{Intent, approach};
use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

/// The settings of a [`Flight`], in metres and seconds.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Speed for each metre that the hand is from its mark.
    pub gain: f32,
    /// The most that it aims for.
    pub top_speed: f32,
    /// With a stick or a key fully over.
    pub cruise_speed: f32,
    /// The time constant with which it follows the pilot.
    pub response: f32,
    /// The time constant with which it slows when left alone.
    pub glide: f32,
}

impl Default for Tuning {
    /// Those of a new Flyer script.
    fn default() -> Self {
        Self { gain: 30.0, top_speed: 30.0, cruise_speed: 6.0, response: 0.05, glide: 1.1 }
    }
}

impl Tuning {
    /// Says what makes no sense, and the remedy.
    pub fn check(&self) -> Result<(), String> {
        let amounts = [
            ("gain", self.gain),
            ("top speed", self.top_speed),
            ("cruise speed", self.cruise_speed),
            ("response", self.response),
            ("glide", self.glide),
        ];
        let bad = amounts.iter().find(|(_, value)| !(0.0..=10_000.0).contains(value));
        bad.map_or(Ok(()), |(name, value)| {
            Err(format!("{name} is {value}. Set it between 0 and 10000."))
        })
    }
}

/// The hand on the flight handle.
#[derive(Clone, Copy, Debug)]
pub struct Pilot {
    /// In the play space. None while it is not tracked.
    pub position: Option<Point3<f32>>,
    /// Whether its trigger is pulled.
    pub is_steering: bool,
    /// Whether its position changed by no real motion.
    pub jumped: bool,
}

/// The state of a flight.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Flight {
    mark: Option<Point3<f32>>,
    offset: Vector3<f32>,
}

impl Flight {
    /// Where the hand was when its trigger was pulled, in the play space.
    pub fn mark(&self) -> Option<Point3<f32>> {
        self.mark
    }

    /// The body's velocity after `seconds`.
    pub fn step(
        &mut self,
        tuning: &Tuning,
        intent: &Intent,
        pilot: Option<Pilot>,
        velocity: Vector3<f32>,
        seconds: f32,
    ) -> Vector3<f32> {
        let steering = pilot
            .filter(|pilot| pilot.is_steering)
            .and_then(|pilot| Some((pilot.position?, pilot.jumped)));
        self.mark = steering.map(|(hand, jumped)| match self.mark {
            Some(_) if jumped => hand - self.offset,
            mark => mark.unwrap_or(hand),
        });
        self.offset =
            steering.zip(self.mark).map_or_else(Vector3::zeros, |((hand, _), mark)| hand - mark);

        let stick = (intent.walk + Vector3::y() * intent.rise).cap_magnitude(1.0);
        let is_blind = intent.suspended || pilot.is_some_and(|pilot| pilot.position.is_none());
        let (target, lag) = if is_blind || intent.brake {
            (Vector3::zeros(), tuning.response)
        } else if self.mark.is_some() || stick != Vector3::zeros() {
            let cruise = stick * if intent.sprint { tuning.top_speed } else { tuning.cruise_speed };
            (
                (intent.space.rotation * self.offset * tuning.gain + cruise)
                    .cap_magnitude(tuning.top_speed),
                tuning.response,
            )
        } else {
            (Vector3::zeros(), tuning.glide)
        };
        velocity + (target - velocity) * approach(seconds, lag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TUNING: Tuning =
        Tuning { gain: 30.0, top_speed: 30.0, cruise_speed: 6.0, response: 0.05, glide: 1.1 };

    fn pilot(z: f32, jumped: bool) -> Option<Pilot> {
        Some(Pilot { position: Some(Point3::new(0.0, 1.0, z)), is_steering: true, jumped })
    }

    #[test]
    fn a_recentre_keeps_the_course_and_a_lost_hand_starts_afresh() {
        let (mut flight, intent) = (Flight::default(), Intent::default());
        let mut settle = |pilot| flight.step(&TUNING, &intent, pilot, Vector3::zeros(), 10.0).z;
        assert_eq!(settle(pilot(0.0, false)), 0.0);
        assert!((settle(pilot(0.2, false)) - 6.0).abs() < 1e-4);
        assert!((settle(pilot(5.0, true)) - 6.0).abs() < 1e-4);
        assert_eq!(settle(Some(Pilot { position: None, is_steering: true, jumped: false })), 0.0);
        assert_eq!(settle(pilot(9.0, false)), 0.0);
        assert!((settle(pilot(99.0, false)) - 30.0).abs() < 1e-4);
    }
}
