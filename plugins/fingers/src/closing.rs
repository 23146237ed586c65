//! Closes one finger, or the thumb, until it meets a surface.

use crate::{Joints, skeleton::Bends, surface::Surface};
use nalgebra::{Isometry3, Point3};

/// Metres by which a padded finger sinks in, and within which its tip is on the thing.
const SQUASH: f32 = 0.0015;
const ON: f32 = 0.0012;
/// The share of a whole bend in each try. A tip goes up to 7 mm in that.
const STRIDE: f32 = 0.03;
/// The curl of a finger that finds nothing to close on.
const IDLE: f32 = 0.8;
/// Metres beyond which a distance is not looked for.
const HORIZON: f32 = 0.03;
/// The places that are felt: a bone, and a share of the way along it.
const PADS: [(usize, f32); 7] =
    [(0, 0.4), (0, 0.7), (0, 1.0), (1, 0.5), (1, 1.0), (2, 0.5), (2, 1.0)];

pub(crate) struct Digit<'a> {
    surface: &'a Surface,
    /// The wrist's frame, in the surface's.
    wrist: Isometry3<f32>,
    digit: usize,
    /// Where each pad was last measured, and its distance there. Nothing can be nearer than that less its travel since.
    known: [(Point3<f32>, f32); PADS.len()],
}

impl<'a> Digit<'a> {
    pub fn new(surface: &'a Surface, wrist: Isometry3<f32>, digit: usize) -> Self {
        Self { surface, wrist, digit, known: [(Point3::origin(), 0.0); PADS.len()] }
    }

    /// Bends it in `hand` so that it wraps the surface, and if it can, so that its tip is on that.
    pub fn close(&mut self, hand: &mut Bends) {
        let best = if self.digit == 0 { self.close_thumb(*hand) } else { self.close_finger(*hand) };
        *hand = best;
    }

    /// The most open pose of a finger that is clear of the surface.
    pub fn first_clear(&mut self, hand: Bends) -> Option<Bends> {
        let bent = |shares| {
            let mut hand = hand;
            hand.shares[self.digit] = shares;
            hand
        };
        // A straight finger may be in the door behind a handle.
        let starts = [
            [0.0; 3],
            [-0.2, 0.0, 0.0],
            [0.0, 0.3, 0.3],
            [0.2, 0.5, 0.5],
            [0.5, 0.5, 0.5],
            [0.4, 0.8, 0.8],
            [0.8, 0.8, 0.8],
        ]
        .map(bent);
        starts.into_iter().find(|start| self.sunk_bone(start).is_none())
    }

    fn close_finger(&mut self, hand: Bends) -> Bends {
        let mut idle = hand;
        idle.shares[self.digit] = [IDLE; 3];
        let Some(start) = self.first_clear(hand) else {
            return idle;
        };
        let (wrapped, has_met) = self.wrap(start, 1.0);
        if !has_met && self.tip_gap(&wrapped) > 0.02 {
            return if self.sunk_bone(&idle).is_none() { idle } else { wrapped };
        }
        // Round something thin, a tip goes past it unless the knuckle stays further open.
        let (knuckle, mut best) =
            (wrapped.shares[self.digit][0], (self.tip_gap(&wrapped), wrapped));
        for share in [0.85, 0.7, 0.55, 0.4, 0.2] {
            if best.0 < ON {
                break;
            }
            let tried = self.wrap(start, knuckle * share).0;
            let gap = self.tip_gap(&tried);
            if gap < best.0 - 0.001 && (gap < 0.004 || !has_met) {
                best = (gap, tried);
            }
        }
        best.1
    }

    /// It comes as far round in front of the palm as there is room for, and closes from there.
    fn close_thumb(&mut self, mut hand: Bends) -> Bends {
        hand.shares[0] = [0.0; 3];
        let swung = |opposition| Bends { opposition, ..hand };
        let mut best = (f32::INFINITY, swung(-20.0));
        for opposition in (-2..=10).rev().map(|step| step as f32 * 10.0) {
            let start = swung(opposition);
            if self.sunk_bone(&start).is_some() {
                continue;
            }
            // On a flat face it lies out straight.
            let laid = self
                .sunk_bone(&swung(opposition + 10.0))
                .map(|_| self.until_sunk(|share| swung(opposition + 10.0 * share)));
            let (wrapped, has_met) = self.wrap(start, 1.0);
            let hooked = has_met.then(|| self.wrap(start, wrapped.shares[0][0] * 0.6).0);
            for tried in [has_met.then_some(wrapped), hooked, laid].into_iter().flatten() {
                let gap = self.tip_gap(&tried);
                if gap < best.0 - 0.001 {
                    best = (gap, tried);
                }
            }
            if best.0 == f32::INFINITY {
                let mut resting = Bends::curled([IDLE; 5]);
                resting.shares[1..].copy_from_slice(&hand.shares[1..]);
                best = (HORIZON, if self.sunk_bone(&resting).is_none() { resting } else { start });
            }
            if best.0 < 2.0 * ON {
                break;
            }
        }
        best.1
    }

    /// Bends every joint together. When a bone meets the surface, only the joints beyond it go on.
    /// Also says whether any did.
    fn wrap(&mut self, mut hand: Bends, knuckle_limit: f32) -> (Bends, bool) {
        let (digit, limits, mut first) = (self.digit, [knuckle_limit, 1.0, 1.0], 0);
        while (first..3).any(|joint| hand.shares[digit][joint] < limits[joint]) {
            let further = |share: f32| {
                let mut further = hand;
                for (now, limit) in further.shares[digit].iter_mut().zip(limits).skip(first) {
                    *now = (*now + STRIDE * share).min(limit.max(*now));
                }
                further
            };
            (hand, first) = match self.sunk_bone(&further(1.0)) {
                Some(bone) => (self.until_sunk(further), bone.max(first) + 1),
                None => (further(1.0), first),
            };
        }
        (hand, first > 0)
    }

    /// The last pose that is clear, on a way that begins clear and ends sunk.
    fn until_sunk(&mut self, pose: impl Fn(f32) -> Bends) -> Bends {
        let mut clear = 0.0;
        for half in [0.5, 0.25, 0.125, 0.0625] {
            if self.sunk_bone(&pose(clear + half)).is_none() {
                clear += half;
            }
        }
        pose(clear)
    }

    /// The bone nearest to the hand that is in the surface.
    fn sunk_bone(&mut self, hand: &Bends) -> Option<usize> {
        let (points, first) = (hand.digit(self.digit), Joints::TIPS[self.digit] - 3);
        PADS.into_iter().zip(&mut self.known).find_map(|((bone, share), known)| {
            let point = self.wrist * points[bone].lerp(&points[bone + 1], share);
            let radius = Joints::RADII[first + bone] * (1.0 - share)
                + Joints::RADII[first + bone + 1] * share
                - SQUASH;
            if known.1 - (point - known.0).norm() >= radius {
                return None;
            }
            if point != known.0 {
                *known = (point, self.surface.distance(point, HORIZON));
            }
            (known.1 < radius).then_some(bone)
        })
    }

    fn tip_gap(&self, hand: &Bends) -> f32 {
        let tip = self.wrist * hand.digit(self.digit)[3];
        self.surface.distance(tip, HORIZON) - Joints::RADII[Joints::TIPS[self.digit]]
    }
}
