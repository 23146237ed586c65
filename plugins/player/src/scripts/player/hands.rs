//! Turns controllers, or a mouse or a pad, into grips.

use super::Player;
use crate::scripts::{aim::Gaze, glove::free_joints, hand_controls::HandControls};
use fulcrum_fingers::Joints;
use fulcrum_input::{Action, Controller, Device, Settings};
use fulcrum_protocol::{Grasp, Hand, Holdable, Motion, Side, Step, Trunk, prelude::*};

/// Where the player is at the start of a step, in world space.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub space: Isometry3<f32>,
    pub head: Isometry3<f32>,
    pub trunk: Trunk,
    pub velocity: Vector3<f32>,
    /// Whether the hands have moved by no real motion.
    pub jumped: bool,
}

impl Player {
    pub(super) fn work_hands(&mut self, step: &mut Step, stance: &Stance, settings: &Settings) {
        for side in Side::BOTH {
            let (state, index) = (&mut self.state, side as usize);
            let controller = state.frame.tracking.controllers[index];
            state.hands[index] = controller.and_then(|it| it.pose).unwrap_or(state.hands[index]);
            let mut hand = Hand::new(step.node, side, stance.space * state.hands[index]);
            (hand.jumped, hand.carrier_velocity, hand.trunk) =
                (stance.jumped, stance.velocity, Some(stance.trunk));
            // The virtual hand is the right hand too.
            match controller
                .filter(|_| side == Side::Left || state.virtual_hand.grasp.held().is_none())
            {
                Some(controller) => self.work_controller(step, stance, hand, &controller, settings),
                None => {
                    state.grasps[index].release(step, hand, Some(stance.velocity));
                    state.grasps[index] = Grasp::default();
                    state.solid_hands[index].forget();
                }
            }
        }
        self.work_virtual_hands(step, stance, self.state.toggles_grip(settings));
    }

    fn work_controller(
        &mut self,
        step: &mut Step,
        stance: &Stance,
        mut hand: Hand,
        controller: &Controller,
        settings: &Settings,
    ) {
        let (state, index) = (&mut self.state, hand.side as usize);
        let (grasp, solid, far) = (
            &mut state.grasps[index],
            &mut state.solid_hands[index],
            &mut state.distance_grabs[index],
        );
        (hand.tracked, hand.trigger) = (controller.pose.is_some(), controller.trigger);
        let real = hand.pose * Point3::origin();
        let is_solid = *self.solid_hands && hand.tracked && real.coords.norm() < 1e6;
        let joints = free_joints(controller, hand.side);
        hand.fingertip = Some(hand.pose * joints.0[Joints::TIPS[1]]);
        if controller.joints().is_some() {
            state.signs[index].work(step.graph, &joints, grasp, &mut hand, step.seconds);
        }
        // Taking up a controller, or putting it down, is no motion of the hand.
        hand.tracked &=
            std::mem::replace(&mut state.were_bare[index], controller.joints().is_some())
                == controller.joints().is_some()
                || grasp.held().is_none();
        far.reel(grasp, &mut hand, step.seconds);
        if stance.jumped || !is_solid {
            solid.forget();
        }
        let held = grasp.held().and_then(|node| Holdable::of(step.graph, node));
        let on_thing = grasp.anchor(step.graph).zip(held).filter(|_| !far.is_pulling());
        match on_thing {
            _ if !is_solid => {}
            Some((anchor, held)) => solid.hold(anchor * Point3::origin(), held.part),
            None => hand.stopped_at = solid.follow(step, &stance.trunk, real),
        }
        hand.trunk = hand.trunk.filter(|_| *self.solid_hands);
        let was_empty = grasp.held().is_none();
        grasp.update(step, hand, controller.grip);
        if !(was_empty && grasp.held().is_none() && hand.tracked) {
            return;
        }
        solid.push(step, real, controller.grip > 0.6, grasp.touched().is_some());
        if settings.vr.distance_grab && grasp.touched().is_none() && state.teleport.arc.is_none() {
            let mut pointer = controller.aim.map_or(hand.pose, |aim| stance.space * aim);
            pointer.translation.vector += hand.stopped_at.map_or(Vector3::zeros(), |at| at - real);
            far.aim(step, grasp, hand, pointer);
        }
    }

    fn work_virtual_hands(&mut self, step: &Step, stance: &Stance, is_toggled: bool) {
        let state = &mut self.state;
        let (frame, head) = (state.frame, stance.head);
        if state.aims_by_gaze() {
            let mut controls = HandControls {
                pointer: frame.pointer,
                stick: if frame.has_one_stick { frame.movement } else { frame.stick },
                ..HandControls::default()
            };
            [controls.grab, controls.trigger, controls.throw, controls.rotate] =
                [Action::Grab, Action::Use, Action::Throw, Action::Rotate]
                    .map(|action| frame.is_held(action));
            let held =
                state.virtual_hand.grasp.held().and_then(|node| Holdable::of(step.graph, node));
            if is_toggled && held.is_none_or(|held| held.motion != Motion::Press) {
                controls.grab = held.is_some() != frame.was_pressed(Action::Grab);
            }
            let assist = if frame.device == Device::Mouse && frame.tracking.head.is_none() {
                1.0
            } else {
                4.0
            };
            state.virtual_hand.update(
                step,
                &Gaze { eye: head, range: *self.range, assist },
                controls,
                (stance.trunk, stance.velocity),
                *self.throw_speed,
            );
        } else {
            state.virtual_hand.let_go(step, Hand::new(step.node, Side::Right, head), None);
        }
        state.other_virtual_hand.assist(
            step,
            (&Gaze { eye: head, range: *self.range, assist: 0.0 }, stance.trunk),
            &state.virtual_hand,
            frame.movement,
        );
    }
}
