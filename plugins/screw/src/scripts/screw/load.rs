//! A hole's torque, its range, and the stripping of its thread.

use super::Screw;
use crate::{
    Felt, Helix, Thread,
    torque::{tightness_for, torque_share, usual_preload},
};
use fulcrum_protocol::{Review, require};
use std::cmp::Ordering;

/// Newtons in a custom thread that a hand has tightened.
const HAND_PRELOAD: f32 = 1000.0;
/// The share of the full torque, each way, that is within range unless a range is set.
const USUAL_TOLERANCE: f32 = 0.1;

impl Screw {
    /// Newton metres that it has been tightened to.
    pub fn torque(&self) -> f32 {
        let thread = self.thread();
        let past_seat = (self.helix.wound() - f64::from(thread.turns) * 360.0) as f32;
        let tightness =
            (past_seat / thread.tightening.max(1e-6)).max(self.helix.tightness(&thread));
        if self.is_stripped { 0.0 } else { self.full_torque() * torque_share(tightness) }
    }

    fn full_torque(&self) -> f32 {
        let size = self.size.metres();
        let usual = size.map_or(HAND_PRELOAD, |[diameter, pitch]| usual_preload(diameter, pitch));
        let preload = if *self.preload > 0.0 { *self.preload * 1000.0 } else { usual };
        let own =
            *self.nut_factor * preload * size.map_or(*self.diameter, |[diameter, _]| diameter);
        self.asked.map_or(own, |[torque, _]| torque)
    }

    /// Has it be fully tight at a flange's torque, within a share of that.
    pub(in crate::scripts) fn ask_for(&mut self, torque: f32, tolerance: f32) -> bool {
        self.asked.replace([torque, tolerance]) != self.asked
    }

    fn range(&self) -> [f32; 2] {
        let about = |share: f32| [1.0 - share, 1.0 + share].map(|it| it * self.full_torque());
        match self.asked {
            Some([_, tolerance]) => about(tolerance),
            None if *self.max_torque > 0.0 => [*self.min_torque, *self.max_torque],
            None => about(USUAL_TOLERANCE),
        }
    }

    /// Its range, if a designer has given it one.
    pub(super) fn stated_range(&self) -> Option<[f32; 2]> {
        (self.asked.is_some() || *self.max_torque > 0.0).then(|| self.range())
    }

    /// Whether its torque is under, within or over its range.
    pub(in crate::scripts) fn verdict(&self) -> Ordering {
        let (torque, [least, most]) = (self.torque(), self.range());
        // A wrench that is set to an end of the range must not miss it by a rounding.
        match torque {
            _ if self.is_stripped || self.fastener().is_none() || torque < least * 0.999 => {
                Ordering::Less
            }
            _ if torque > most * 1.001 => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }

    /// Whether its thread is ruined. A reset mends it.
    pub fn is_stripped(&self) -> bool {
        self.is_stripped
    }

    /// The tightness at which it stops, or strips.
    fn utmost(&self) -> f32 {
        if *self.strips_at > 0.0 { tightness_for(*self.strips_at) } else { 1.0 }
    }

    /// Its thread, as far as a tool can turn it.
    pub(super) fn travel(&self) -> Thread {
        let tightening = *self.tightening * self.utmost();
        // A stripped thread never gets tight, and so is given a little room that it never enters.
        Thread { tightening: if self.is_stripped { 1.0 } else { tightening }, ..self.thread() }
    }

    /// Degrees further in at which it takes `torque`. Negative if it is past that.
    pub(in crate::scripts) fn room_before(&self, torque: f32) -> f64 {
        let past_seat = *self.tightening * tightness_for(torque / self.full_torque());
        let is_reached = !self.is_stripped && past_seat <= self.travel().tightening * 1.0001;
        let goal = f64::from(*self.turns) * 360.0 + f64::from(past_seat);
        if is_reached { goal - self.helix.wound() } else { f64::INFINITY }
    }

    /// Turns its fastener by `degrees`. A bare hand has a `strength`: the most tightness that it can make.
    pub(in crate::scripts) fn turned(
        &mut self,
        degrees: f64,
        strength: Option<f32>,
    ) -> (Helix, Option<Felt>) {
        let (mut helix, travel) = (self.helix, self.travel());
        if self.is_stripped {
            let felt = helix.turn(&travel, degrees, 0.0);
            return (helix, felt.filter(|felt| *felt == Felt::Free));
        }
        let felt = helix.turn(&travel, degrees, strength.map_or(1.0, |it| it / self.utmost()));
        self.is_stripped = *self.strips_at > 0.0 && helix.tightness(&travel) >= 1.0;
        match self.is_stripped {
            true => (Helix::at(f64::from(travel.turns) * 360.0, &travel), Some(Felt::Stop)),
            false => (helix, felt),
        }
    }

    pub(super) fn check_load(&self) -> Result<(), String> {
        require(
            (0.0..=1e4).contains(&*self.preload)
                && self.full_torque().is_normal()
                && self.full_torque() > 0.0,
            "its preload, nut factor or diameter is out of range. Use 0, 0.2 and the thread's diameter in metres.",
        )?;
        require(
            (0.0..=*self.max_torque).contains(&*self.min_torque),
            format_args!(
                "min torque ({}) is not between 0 and max torque ({}). Set both.",
                *self.min_torque, *self.max_torque
            ),
        )?;
        require(
            *self.strips_at == 0.0
                || (*self.strips_at > 1.0 && *self.strips_at <= 5.0 && *self.tightening > 0.0),
            format_args!(
                "strips at is {}. Set it above 1 and at most 5, with some tightening, or to 0 for never.",
                *self.strips_at
            ),
        )
    }

    pub(super) fn advise_on_load(&self, review: &mut Review) {
        let utmost = self.full_torque() * torque_share(self.utmost());
        if *self.min_torque > utmost {
            review.errors.push(format!(
                "it goes no further than {utmost:.0} N·m, which is under its range. Raise its preload, or lower the range."
            ));
        }
    }
}
