//! A screw in its thread. It is geometry and a tightness: it puts no load on what it clamps.

use serde::{Deserialize, Serialize};

/// Degrees that it turns back beyond the first thread before it comes free.
const LEAD_IN: f64 = 15.0;
/// Degrees of tightening between pulses.
const STRAIN_SPACING: f64 = 10.0;

/// The settings of a [`Helix`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thread {
    /// Metres of travel in one turn.
    pub pitch: f32,
    /// From the first thread to seated.
    pub turns: f32,
    /// Whether it goes in anticlockwise, seen from the head.
    pub left_handed: bool,
    /// Degrees from seated to fully tight.
    pub tightening: f32,
    /// Whether it stops at the first thread instead of coming free.
    pub captive: bool,
}

impl Default for Thread {
    /// That of a new Screw script.
    fn default() -> Self {
        Self { pitch: 0.004, turns: 5.0, left_handed: false, tightening: 90.0, captive: false }
    }
}

impl Thread {
    /// Says what makes no sense, and the remedy.
    pub fn check(&self) -> Result<(), String> {
        if !(self.pitch > 0.0 && self.pitch <= 1.0) {
            Err(format!(
                "pitch is {}. Give the metres that it travels in a turn, such as 0.002, or choose a size.",
                self.pitch
            ))
        } else if !(self.turns > 0.0 && self.turns <= 10_000.0) {
            Err(format!("turns is {}. Set it above 0, and at most 10000.", self.turns))
        } else if !(0.0..=3600.0).contains(&self.tightening) {
            Err(format!("tightening is {}. Set it between 0 and 3600 degrees.", self.tightening))
        } else {
            Ok(())
        }
    }

    /// The sense, by the right-hand rule about the axis into the hole, in which it goes in.
    pub fn inward(&self) -> f64 {
        if self.left_handed { -1.0 } else { 1.0 }
    }

    fn seat(&self) -> f64 {
        f64::from(self.turns) * 360.0
    }

    fn at_tightness(&self, tightness: f32) -> f64 {
        self.seat() + f64::from(self.tightening * tightness)
    }
}

/// What a hand feels in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Felt {
    /// The head has met its seat.
    Seated,
    /// It is being tightened or loosened, at this tightness from 0 to 1.
    Strain(f32),
    /// It will go no further for this hand.
    Stop,
    /// It has come out.
    Free,
}

/// How far a screw has been turned in.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Helix {
    /// Degrees in from the first thread. Below 0, it is on its way out.
    wound: f64,
    /// Degrees that the hand has turned in vain, signed as `wound` is.
    resisted: f64,
}

impl Helix {
    /// A screw that is `degrees` in from the first thread, or as near as it can be.
    pub fn at(degrees: f64, thread: &Thread) -> Self {
        Self { wound: degrees.max(0.0).min(thread.at_tightness(1.0)), resisted: 0.0 }
    }

    /// Degrees in from the first thread, whichever way the thread runs.
    pub fn wound(&self) -> f64 {
        self.wound.max(0.0)
    }

    /// Degrees from the first thread, by the right-hand rule about the axis into the hole.
    pub fn value(&self, thread: &Thread) -> f64 {
        self.wound() * thread.inward()
    }

    /// From 0 at the first thread to 1 when seated.
    pub fn normalized(&self, thread: &Thread) -> f32 {
        (self.wound() / thread.seat()).min(1.0) as f32
    }

    /// Metres in from the first thread.
    pub fn depth(&self, thread: &Thread) -> f64 {
        self.wound().min(thread.seat()) / 360.0 * f64::from(thread.pitch)
    }

    /// Whether the head is down on its seat.
    pub fn is_seated(&self, thread: &Thread) -> bool {
        self.wound >= thread.seat() - 0.01
    }

    /// From 0 when just seated to 1 when fully tight.
    pub fn tightness(&self, thread: &Thread) -> f32 {
        if self.wound >= thread.at_tightness(1.0) {
            1.0
        } else {
            ((self.wound - thread.seat()).max(0.0) / f64::from(thread.tightening).max(1e-9)) as f32
        }
    }

    /// Turns it by `degrees` about the axis. `strength` is the most tightness that the hand can
    /// make or undo: 1 with a wrench.
    pub fn turn(&mut self, thread: &Thread, degrees: f64, strength: f32) -> Option<Felt> {
        if !degrees.is_normal() {
            return None;
        }
        let (before, was_seated, was_resisted) =
            (self.wound, self.is_seated(thread), self.resisted);
        let (wanted, limit) =
            (before + degrees * thread.inward(), thread.at_tightness(strength.min(1.0)));
        if before <= limit {
            self.wound = wanted.min(limit).max(if thread.captive { 0.0 } else { -LEAD_IN });
        }
        self.resisted = if self.wound == wanted { 0.0 } else { was_resisted + wanted - self.wound };
        let strain = |wound: f64| ((wound - thread.seat()).max(0.0) / STRAIN_SPACING).floor();
        // Tremor against a stop must not buzz, so the hand has to push a little first.
        let is_pushed = |resisted: f64| resisted.abs() > 2.0;
        if self.wound <= -LEAD_IN {
            Some(Felt::Free)
        } else if self.is_seated(thread) && !was_seated {
            Some(Felt::Seated)
        } else if is_pushed(self.resisted) && !is_pushed(was_resisted) {
            Some(Felt::Stop)
        } else {
            (strain(self.wound) != strain(before)).then(|| Felt::Strain(self.tightness(thread)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::TestRunner};

    const M8: Thread =
        Thread { pitch: 0.00125, turns: 4.0, left_handed: false, tightening: 90.0, captive: false };

    fn turn(helix: &mut Helix, thread: &Thread, degrees: i32, strength: f32) -> Vec<Felt> {
        (0..degrees.abs())
            .filter_map(|_| helix.turn(thread, degrees.signum().into(), strength))
            .collect()
    }

    #[test]
    fn a_turn_travels_one_pitch_in_the_sense_of_the_thread() {
        for (left_handed, degrees) in [(false, 360), (true, -360)] {
            let (thread, mut helix) = (Thread { left_handed, ..M8 }, Helix::default());
            turn(&mut helix, &thread, degrees, 1.0);
            assert!((helix.depth(&thread) - 0.00125).abs() < 1e-9);
            assert_eq!(helix.value(&thread), f64::from(degrees));
        }
    }

    #[test]
    fn it_seats_and_then_tightens_with_rising_strain_and_no_more_travel() {
        let mut helix = Helix::at(1430.0, &M8);
        let felt = turn(&mut helix, &M8, 200, 1.0);
        assert_eq!((felt[0], felt[felt.len() - 1]), (Felt::Seated, Felt::Stop));
        let strains: Vec<_> = felt
            .iter()
            .filter_map(|felt| if let Felt::Strain(strain) = felt { Some(*strain) } else { None })
            .collect();
        assert!(strains.len() == 9 && strains.is_sorted() && strains[8] == 1.0);
        assert!((helix.depth(&M8) - 0.005).abs() < 1e-9);
    }

    #[test]
    fn fingers_undo_what_fingers_did_and_no_more() {
        let mut helix = Helix::at(1440.0, &M8);
        turn(&mut helix, &M8, 200, 0.25);
        assert_eq!(helix.tightness(&M8), 0.25);
        turn(&mut helix, &M8, -10, 0.25);
        turn(&mut helix, &M8, 30, 1.0);
        assert_eq!(turn(&mut helix, &M8, -200, 0.25), [Felt::Stop]);
        assert_eq!(helix.wound(), 1440.0 + 22.5 - 10.0 + 30.0);
    }

    #[test]
    fn it_comes_free_unless_it_is_captive() {
        assert_eq!(turn(&mut Helix::at(10.0, &M8), &M8, -25, 1.0), [Felt::Free]);
        let captive = Thread { captive: true, ..M8 };
        assert_eq!(turn(&mut Helix::at(10.0, &captive), &captive, -900, 1.0), [Felt::Stop]);
    }

    #[test]
    fn no_motion_takes_it_out_of_its_limits() {
        let moves = prop::collection::vec(
            (prop_oneof![prop::num::f64::ANY, -900.0..900.0], 0.0f32..=1.0),
            1..60,
        );
        TestRunner::deterministic()
            .run(
                &(moves, prop::num::f64::ANY, any::<[bool; 2]>()),
                |(moves, start, [left_handed, captive])| {
                    let thread = Thread { left_handed, captive, ..M8 };
                    let mut helix = Helix::at(start, &thread);
                    for (degrees, strength) in moves {
                        helix.turn(&thread, degrees, strength);
                        prop_assert!((0.0..=0.005_000_1).contains(&helix.depth(&thread)));
                        prop_assert!((0.0..=1.0).contains(&helix.tightness(&thread)));
                    }
                    Ok(())
                },
            )
            .unwrap();
    }
}
