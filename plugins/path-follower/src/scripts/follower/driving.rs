//! What the vehicle is asked to do: by its signals, by its path, or after it has failed.

use super::PathFollower;
use crate::{Chassis, ChassisTuning, Controls, DriverTuning, Situation, scripts::road};
use fulcrum_bodies::{pose, set_pose};
use fulcrum_protocol::{Inputs, Step, is_on, prelude::*};

/// Seconds on its side or roof before it has failed, and then before it puts itself back.
const FAILING_TIME: f32 = 2.0;
/// Seconds between looks at the road ahead.
const GLANCE: f32 = 0.15;
/// Seconds for which two vehicles wait for each other, before they sort it out.
const STAND_OFF_TIME: f32 = 0.5;

/// Whether it is running after any new "start" or "stop". Stop wins.
pub(super) fn latch(was_running: bool, inputs: &Inputs) -> bool {
    (was_running || inputs.risen("start").count() > 0) && inputs.risen("stop").count() == 0
}

/// The highest signal on an input, from 0 to 1, if it has any.
fn level(inputs: &Inputs, input: &'static str) -> Option<f32> {
    inputs.values(input).reduce(f32::max).map(|value| value.clamp(0.0, 1.0))
}

impl PathFollower {
    /// By its signals. Steering is 0 to the left and 1 to the right, and gentler at speed.
    pub(super) fn by_hand(&self, inputs: &Inputs, tightest: f32) -> Controls {
        let [throttle, brake, reverse] =
            ["throttle", "brake", "reverse"].map(|input| level(inputs, input).unwrap_or(0.0));
        let curvature = (1.0 - 2.0 * level(inputs, "steering").unwrap_or(0.5))
            * tightest.min(1.3 * *self.cornering / (self.speed * self.speed));
        let speed = if brake > 0.05 || throttle < 0.02 { 0.0 } else { throttle * *self.max_speed };
        Controls {
            curvature,
            speed: if is_on(reverse) { -speed } else { speed },
            brake: if self.speed.abs() < 0.5 { 1.0 } else { brake.max(0.2) },
        }
    }

    pub(super) fn by_path(
        &mut self,
        step: &mut Step,
        inputs: &Inputs,
        path: Handle<Node>,
        chassis: &Chassis,
        tuning: &ChassisTuning,
        place: &Isometry3<f32>,
    ) -> Controls {
        let is_running = self.is_running.get_or_insert(*self.running);
        *is_running = inputs.any_on("run").unwrap_or(latch(*is_running, inputs));
        let share = level(inputs, "speed").unwrap_or(1.0);
        let sense = if self.log.is_backing { -1.0 } else { 1.0 };
        // It plans to use no more than this much of its grip, since it may brake in a bend or downhill.
        let bearable = (0.6 * *self.grip * step.graph.physics.gravity.norm()).max(0.1);
        let driving = DriverTuning {
            speed: *self.max_speed * share * f32::from(*is_running),
            arrival_radius: *self.arrival_radius,
            cornering: self.cornering.min(bearable),
            braking: self.acceleration.min(bearable),
            tightest: chassis.tightest(tuning),
            drift: chassis.drift(tuning) * sense,
        };
        let (centre, facing, speed) = (
            (place * chassis.centre()).coords.xz(),
            place * Vector3::z() * sense,
            self.speed * sense,
        );
        self.journey.plan(step.graph, path, &mut self.log, &driving, centre, *self.joins_anywhere);
        if self.journey.route.is_none() {
            self.warn_once(step, &format!("its path {}", crate::scripts::path::SHORT));
        }
        self.room = (self.room.0 - speed * step.seconds, self.room.1 - step.seconds);
        if self.room.1 <= 0.0 {
            let stopping = speed * (speed / (2.0 * driving.braking) + GLANCE);
            // The vehicle that it is going round is making way too.
            let passed = Some(self.waits_for.0)
                .filter(|_| self.journey.driver.is_making_way() && self.is_passing);
            let is_vehicle =
                |node: &Node| node.has_script::<Self>() && Some(node.handle()) != passed;
            let (room, other) = match *self.gives_way {
                true => road::room_ahead(
                    step.graph,
                    (step.node, place),
                    chassis,
                    &self.journey,
                    facing,
                    stopping,
                    &is_vehicle,
                ),
                false => (f32::INFINITY, Handle::NONE),
            };
            self.room = (room, GLANCE);
            let is_held_up = driving.speed > 0.0 && room < 0.5 && speed.abs() < 0.3;
            self.end_stand_off(
                step,
                chassis,
                facing,
                if is_held_up { other } else { Handle::NONE },
            );
        }
        let now = Situation {
            place: centre,
            facing: facing.xz().try_normalize(1e-6).unwrap_or_else(Vector2::y),
            speed,
            room: self.room.0,
        };
        let controls = self.journey.drive(step, *self.mode, &mut self.log, &driving, &now);
        // Backing, a turn to the leading end's left is one to the vehicle's right. Only someone in
        // the way calls for all the brakes' grip.
        let brake = if speed < 1.0 || self.room.0.is_finite() { 1.0 } else { 0.8 };
        Controls { curvature: controls.curvature * sense, speed: controls.speed * sense, brake }
    }

    /// Of two that wait for each other, both keep to their right if they are head on. Otherwise
    /// one backs off.
    fn end_stand_off(
        &mut self,
        step: &Step,
        chassis: &Chassis,
        facing: Vector3<f32>,
        other: Handle<Node>,
    ) {
        if self.journey.driver.is_making_way() {
            return;
        }
        self.waits_for =
            (other, if other == self.waits_for.0 { self.waits_for.1 + GLANCE } else { 0.0 });
        let graph = &*step.graph;
        let theirs =
            graph.try_get_script_of::<Self>(other).ok().filter(|it| it.waits_for.0 == step.node);
        let Some(theirs) = theirs.filter(|_| self.waits_for.1 > STAND_OFF_TIME) else { return };
        let their_facing = pose(graph, other)
            * theirs.facing
            * Vector3::z()
            * if theirs.log.is_backing { -1.0 } else { 1.0 };
        let size = theirs.chassis.map_or(chassis.size(), |it| it.size().sup(&chassis.size()));
        let rank = |node: Handle<Node>| (graph[node].name(), node.index());
        (self.is_passing, self.waits_for.1) = (facing.dot(&their_facing) < -0.7, 0.0);
        if self.is_passing {
            self.journey.driver.make_way(2.0, size.x / 2.0 + 0.5, 4.0 + 2.5 * size.z);
        } else if rank(step.node) < rank(other) {
            self.journey.driver.make_way(2.5, 0.0, 0.5);
        }
    }

    /// Says whether it is overturned or stuck, and puts it back if it should. Returns true if it did.
    pub(super) fn cope_with_failure(
        &mut self,
        step: &mut Step,
        inputs: &Inputs,
        chassis: &Chassis,
        place: &Isometry3<f32>,
    ) -> bool {
        self.overturned_for =
            if (place * Vector3::y()).y < 0.4 { self.overturned_for + step.elapsed } else { 0.0 };
        let has_failed = self.overturned_for > FAILING_TIME || self.journey.driver.is_stuck();
        self.failed_for = if has_failed { self.failed_for + step.elapsed } else { 0.0 };
        self.outlets[1].send(step, &self.stuck_targets, has_failed);
        if !(inputs.risen("recover").count() > 0
            || (*self.recovers && self.failed_for > FAILING_TIME))
        {
            return false;
        }
        // What it was stuck on is just ahead.
        let skip =
            if self.overturned_for > 0.0 || !has_failed { 0.0 } else { 2.0 * chassis.size().z };
        let upright = || {
            Isometry3::new(
                place.translation.vector + Vector3::y() * 0.5,
                Vector3::y() * (place * Vector3::z()).x.atan2((place * Vector3::z()).z),
            )
        };
        let destination = road::place_on_route(
            step.graph,
            step.node,
            chassis,
            &self.journey,
            self.log.is_backing,
            skip,
        )
        .unwrap_or_else(upright);
        set_pose(step.graph, step.node, destination * self.facing.inverse());
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(step.node) {
            body.set_lin_vel(Vector3::zeros());
            body.set_ang_vel(Vector3::zeros());
        }
        self.journey.driver.recover();
        (self.overturned_for, self.failed_for) = (0.0, 0.0);
        true
    }
}
