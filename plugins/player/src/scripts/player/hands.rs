//! Turns controllers, or a mouse or a pad, into grips.

use super::Player;
use crate::scripts::{aim::Gaze, hand_controls::HandControls};
use fulcrum_input::{Action, Device};
use fulcrum_protocol::{Grasp, Hand, Holdable, Motion, Side, Step, prelude::*};

impl Player {
    pub(super) fn work_hands(
        &mut self,
        step: &Step,
        space: Isometry3<f32>,
        head: Isometry3<f32>,
        velocity: Vector3<f32>,
        jumped: bool,
        is_toggled: bool,
    ) {
        let state = &mut self.state;
        let frame = state.frame;
        for side in Side::BOTH {
            let (grasp, last_pose) =
                (&mut state.grasps[side as usize], &mut state.hands[side as usize]);
            let controller = frame.tracking.controllers[side as usize];
            *last_pose = controller.and_then(|controller| controller.pose).unwrap_or(*last_pose);
            let mut hand = Hand::new(step.node, side, space * *last_pose);
            (hand.jumped, hand.carrier_velocity) = (jumped, velocity);
            // The virtual hand is the right hand too.
            match controller
                .filter(|_| side == Side::Left || state.virtual_hand.grasp.held().is_none())
            {
                Some(controller) => {
                    (hand.tracked, hand.trigger) = (controller.pose.is_some(), controller.trigger);
                    grasp.update(step, hand, controller.grip);
                }
                None => {
                    grasp.release(step, hand, Some(velocity));
                    *grasp = Grasp::default();
                }
            }
        }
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
                velocity,
                *self.throw_speed,
            );
        } else {
            state.virtual_hand.let_go(step, Hand::new(step.node, Side::Right, head), None);
        }
        state.other_virtual_hand.assist(
            step,
            &Gaze { eye: head, range: *self.range, assist: 0.0 },
            &state.virtual_hand,
            frame.movement,
        );
    }
}
