//! Turns what one other body does to the skin into dents.

use crate::{Skin, Strength, patch::enclose};
use fulcrum_protocol::approach;
use nalgebra::Vector3;

/// Touches that fit in this many radii make one dent. Those further apart share the blow.
const FOOTPRINT: f32 = 1.5;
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

/// One point of contact, in the skin's frame.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Where it is.
    pub place: Vector3<f32>,
    /// Into the skin, and as long as this point's part in the push.
    pub inward: Vector3<f32>,
}

/// The recent history of one other body's contact.
#[derive(Clone, Debug, Default)]
pub struct Press {
    /// Newtons, smoothed.
    load: f32,
    /// Joules of the present blow so far, and the seconds that it has left.
    blow: (f32, f32),
    /// The box round each group of touches, and the sum of their pushes.
    groups: Vec<([Vector3<f32>; 2], Vector3<f32>)>,
}

impl Press {
    /// Dents `skin` for a step in which the contact took up `joules`, and bore `newtons` besides.
    /// Returns whether any touch was near enough to the skin to be on it.
    pub fn step(
        &mut self,
        skin: &mut Skin,
        tuning: &Tuning,
        touches: impl Iterator<Item = Touch>,
        [joules, newtons]: [f32; 2],
        seconds: f32,
    ) -> bool {
        let Tuning { radius, max_depth, strength } = *tuning;
        self.load += (newtons - self.load) * approach(seconds, LOAD_LAG);
        let (earlier, time_left) = if self.blow.1 > 0.0 { self.blow } else { (0.0, BLOW_TIME) };
        let is_blow = earlier + joules > 0.01 * strength.elastic_energy(0.0);
        self.blow = if is_blow { (earlier + joules, time_left - seconds) } else { (0.0, 0.0) };
        if self.load <= strength.yield_force && !is_blow {
            return false;
        }
        self.group(touches, FOOTPRINT * radius);
        let (total, mut is_on_skin) =
            (self.groups.iter().map(|(_, push)| push.norm()).sum::<f32>(), false);
        for ([low, high], push) in &self.groups {
            let (place, share) = ((low + high) / 2.0, push.norm() / total);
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
            let travel = strength
                .travel_for_work(worked, work.max(0.0))
                .max(creep.min(CREEP_SPEED * seconds));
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

    /// Only the extent of a group counts, so the number of points in it does not.
    fn group(&mut self, touches: impl Iterator<Item = Touch>, widest: f32) {
        self.groups.clear();
        for Touch { place, inward } in touches {
            let grown = |[low, high]: [Vector3<f32>; 2]| enclose([low, high, place].into_iter());
            let joined = self.groups.iter_mut().find(|(bounds, push)| {
                let [low, high] = grown(*bounds);
                (high - low).norm() <= widest && push.dot(&inward) >= 0.0
            });
            match joined {
                Some((bounds, push)) => (*bounds, *push) = (grown(*bounds), *push + inward),
                None => self.groups.push(([place; 2], inward)),
            }
        }
    }
}
