//! Turns what one other body does to the skin into dents.

use crate::{Skin, Strength, Touch, footprint::Footprint};
use fulcrum_protocol::approach;
use std::ops::DerefMut;

/// Seconds. A solver may spread one blow over this long.
const BLOW_TIME: f32 = 0.04;
/// Seconds that a load is averaged over, and in which most of the dent that it needs is made.
const LOAD_LAG: f32 = 0.15;
/// Metres a second. A load follows a surface that sinks no faster, and does not fall on to it.
const CREEP_SPEED: f32 = 0.1;
/// Metres. Less is not worth a new collider.
const LEAST_TRAVEL: f32 = 2e-5;

/// What shapes the dents.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Metres from the middle of a dent to its edge.
    pub radius: f32,
    /// Metres from the first shape that nothing is pushed beyond.
    pub max_depth: f32,
    /// The material.
    pub strength: Strength,
}

impl Default for Tuning {
    /// Those of a new Deformer script.
    fn default() -> Self {
        Self { radius: 0.5, max_depth: 0.2, strength: Strength::default() }
    }
}

/// The recent history of one other body's contact.
#[derive(Clone, Debug, Default)]
pub struct Press {
    /// Newtons, smoothed.
    load: f32,
    /// Joules of the present blow so far, and the seconds that it has left.
    blow: (f32, f32),
    /// Joules that the load gains by sinking after the surface. They have made their dent already.
    spent: f32,
    footprint: Footprint,
}

impl Press {
    /// Dents `skin` for a step in which the contact took up some joules, and bore some newtons besides.
    /// Returns whether any touch was near enough to the skin to be on it.
    pub fn step(
        &mut self,
        mut skin: &mut Skin,
        tuning: &Tuning,
        touches: impl Iterator<Item = Touch>,
        effort: [f32; 2],
        seconds: f32,
    ) -> bool {
        self.step_on(&mut skin, tuning, touches, effort, seconds)
    }

    /// The same, for a skin that is borrowed mutably only to be dented.
    pub(crate) fn step_on(
        &mut self,
        skin: &mut impl DerefMut<Target = Skin>,
        tuning: &Tuning,
        touches: impl Iterator<Item = Touch>,
        [joules, newtons]: [f32; 2],
        seconds: f32,
    ) -> bool {
        let Tuning { radius, max_depth, strength } = *tuning;
        self.load += (newtons - self.load) * approach(seconds, LOAD_LAG);
        let repaid = joules.min(self.spent);
        self.spent = (self.spent - repaid) * (1.0 - approach(seconds, LOAD_LAG));
        let joules = joules - repaid;
        let (earlier, time_left) = if self.blow.1 > 0.0 { self.blow } else { (0.0, BLOW_TIME) };
        let is_blow = earlier + joules > 0.01 * strength.elastic_energy(0.0);
        self.blow = if is_blow { (earlier + joules, time_left - seconds) } else { (0.0, 0.0) };
        if self.load <= strength.yield_force && !is_blow {
            return false;
        }
        let ((dents, share), mut is_on_skin) = (self.footprint.dents(touches, radius), false);
        for &Touch { place, inward: push } in dents {
            let Some((inward, [surface, offset])) =
                push.try_normalize(0.0).zip(skin.nearest(&place, radius))
            else {
                continue;
            };
            is_on_skin = true;
            let depth = offset.dot(&inward);
            let worked = depth.max(0.0);
            let work =
                (earlier + joules) * share - strength.elastic_energy(worked).max(earlier * share);
            let creep =
                strength.travel_for_load(worked, self.load * share) * approach(seconds, LOAD_LAG);
            let creep = creep.min(CREEP_SPEED * seconds);
            self.spent += creep * self.load * share;
            let travel = strength.travel_for_work(worked, work.max(0.0)).max(creep);
            let travel = travel.min(max_depth - depth);
            if travel > LEAST_TRAVEL {
                // A collider that does not follow the dents is touched some way above the skin.
                let centre = place + inward * (surface - place).dot(&inward);
                skin.push(centre, inward * travel, radius, max_depth);
            }
        }
        is_on_skin
    }

    /// Lets a step pass with no contact. Returns whether anything is left to remember.
    pub fn fade(&mut self, seconds: f32) -> bool {
        self.load -= self.load * approach(seconds, LOAD_LAG);
        self.blow.1 -= seconds;
        self.load > 1.0 || self.blow.1 > 0.0
    }
}
