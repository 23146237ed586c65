//! From the hand and the trigger to the bolt: the pawl, the motor, and the click or the clutch.

use super::{Wrench, about_z};
use crate::{Screw, torque::Click};
use fulcrum_bodies::pose;
use fulcrum_protocol::{Hand, Side, Step, prelude::*};
use fulcrum_turning::Turning;

/// Seconds. A shorter pull of a power driver's trigger is a tap.
const TAP: f32 = 0.3;
/// Seconds between the knocks of a slipping clutch.
const KNOCK: f32 = 0.08;
/// Degrees in one step. A bolt would take more for a hand that cut across its axis.
const FURTHEST: f64 = 80.0;

impl Wrench {
    /// Newton metres that it is set to now, or 0.
    pub(super) fn set_torque(&self) -> f32 {
        self.setting.unwrap_or(*self.torque)
    }

    fn is_running(&self) -> bool {
        self.has_motor() && self.holdable.holds.iter().any(|hold| hold.trigger.is_closed())
    }

    fn sense(&self) -> f64 {
        if self.drives_clockwise() { 1.0 } else { -1.0 }
    }

    /// Turns the bolt by a hand of its own, which moves only as far as the tool lets through.
    pub(super) fn pass_on_grip(&mut self, step: &mut Step) {
        let (geometry, mut motions) = self.holdable.motions(step.graph);
        let turning = Turning {
            axis: geometry.axis,
            radius: if self.is_swung() { geometry.arm(geometry.handle).norm() } else { 0.0 },
            wrist: !self.is_swung(),
        };
        let (swung, lifted) = motions.next().map_or((0.0, 0.0), |(_, [from, to])| {
            (
                turning.degrees(&from, &to),
                (from.translation.vector - to.translation.vector).dot(&geometry.axis),
            )
        });
        drop(motions);
        self.lifted = (self.lifted + lifted).max(0.0);
        let (slip_before, sense) = (self.pawl.slip(), self.sense());
        let (mut driven, clicked) =
            if *self.ratchet { self.pawl.swing(swung, sense) } else { (swung, false) };
        self.phase += if self.has_motor() { swung } else { self.pawl.slip() - slip_before };
        if clicked {
            self.click(step);
        }
        if self.is_running() {
            driven = (driven + sense * f64::from(*self.speed * 6.0 * step.seconds))
                .clamp(-FURTHEST, FURTHEST);
        }
        self.driven += self.limited(step, driven);
        let mut hand = Hand::new(
            step.node,
            Side::Right,
            pose(step.graph, self.holdable.base) * about_z(self.driven),
        );
        hand.has_tool = true;
        if self.grasp.held().is_some() {
            self.grasp.keep(step, hand);
        }
        if self.grasp.held().is_none() {
            self.grasp.take(step, self.bolt, hand);
        }
    }

    /// The part of a turn that gets past its click or its clutch.
    fn limited(&mut self, step: &mut Step, degrees: f64) -> f64 {
        let hole = step.graph.try_get_script_of::<Screw>(self.holdable.base);
        let Some(hole) = hole.ok().filter(|_| self.set_torque() > 0.0) else { return degrees };
        let (inward, room) = (hole.thread().inward(), hole.room_before(self.set_torque()).max(0.0));
        let (passed, is_heard) = if self.has_motor() {
            let before = self.slipped_for;
            self.slipped_for = if degrees * inward > room { before + step.seconds } else { 0.0 };
            (
                room.min(degrees * inward),
                (self.slipped_for / KNOCK).ceil() > (before / KNOCK).ceil(),
            )
        } else {
            self.limiter.pull(degrees * inward, room, step.seconds)
        };
        if is_heard {
            self.holdable.pulse(step, 1.0);
            step.play(*self.torque_sound);
        }
        passed * inward
    }

    /// The trigger reverses it, sets its torque or runs its motor.
    pub(super) fn obey_trigger(&mut self, step: &mut Step) {
        let is_pulled = self.holdable.holds.iter().any(|hold| hold.trigger_pulled);
        let (can_be_set, is_on) = (!self.torque_steps.is_empty(), self.is_fitted());
        let (verb, reverses, sets) = if self.has_motor() {
            let before = self.pulled_for;
            self.pulled_for = if self.is_running() { before + step.elapsed } else { 0.0 };
            let is_let_up = before > 0.0 && !self.is_running() && self.holdable.is_held() && !is_on;
            self.spin_bit(step, before > 0.0);
            let verb = match (is_on, can_be_set) {
                (true, _) => "Drive",
                (false, true) => "Tap to reverse, hold to set",
                (false, false) => "Tap to reverse",
            };
            (verb, is_let_up && before < TAP, is_let_up && before >= TAP)
        } else if can_be_set && !(*self.ratchet && is_on) {
            ("Set", false, is_pulled)
        } else {
            (if *self.ratchet { "Reverse" } else { "" }, *self.ratchet && is_pulled, false)
        };
        self.holdable.trigger_verb = verb;
        self.is_reversed ^= reverses;
        if sets && can_be_set {
            let steps = || self.torque_steps.iter().copied();
            let higher = steps().filter(|&torque| torque > self.set_torque()).reduce(f32::min);
            (self.setting, self.limiter) = (higher.or(steps().reduce(f32::min)), Click::default());
        }
        if reverses || (sets && can_be_set) {
            self.click(step);
        }
    }

    fn spin_bit(&self, step: &mut Step, was_running: bool) {
        let is_running = self.is_running();
        if let Some(sound) =
            step.graph.try_get_mut(*self.motor_sound).ok().filter(|_| is_running != was_running)
        {
            sound.set_looping(true);
            if is_running { sound.play() } else { sound.stop() }
        }
        if let Some(bit) = step
            .graph
            .try_get_node_mut(*self.bit)
            .ok()
            .filter(|_| is_running && self.slipped_for == 0.0)
        {
            bit.set_rotation(about_z(
                self.sense() * f64::from(*self.speed * 6.0 * self.pulled_for),
            ));
        }
    }
}
