//! How the player wants to move.

use super::Player;
use crate::{level_forward, scripts::room::level};
use fulcrum_input::Action;
use fulcrum_protocol::{Intent, prelude::*};

impl Player {
    pub(super) fn intent(
        &mut self,
        space: Isometry3<f32>,
        head: Isometry3<f32>,
        feet: Point3<f32>,
    ) -> Intent {
        let state = &mut self.state;
        let frame = &state.frame;
        let has_both_hands_full = state.other_virtual_hand.has_controls();
        let mut movement =
            if has_both_hands_full || (frame.has_one_stick && state.virtual_hand.has_controls()) {
                Vector2::zeros()
            } else {
                frame.movement
            };
        // A controller with no stick walks by the trigger of an empty hand, and jumps by both.
        let pulled = (frame.tracking.controllers.iter().zip(&state.grasps))
            .filter(|(controller, grasp)| {
                controller.is_some_and(|it| it.is_simple && it.trigger > 0.6)
                    && grasp.held().or(grasp.touched()).is_none()
            })
            .count();
        if pulled > 0 && frame.focused {
            movement = Vector2::y();
        }
        let both_pulled =
            !std::mem::replace(&mut state.both_triggers_were_pulled, pulled == 2) && pulled == 2;
        let forward = level_forward(&head);
        Intent {
            walk: forward * movement.y + forward.cross(&Vector3::y()) * movement.x,
            rise: frame.axis(Action::Down, Action::Up),
            jump: frame.was_pressed(Action::Jump) || both_pulled,
            brake: frame.is_held(Action::Jump),
            sprint: frame.is_held(Action::Sprint),
            crouch: frame.is_held(Action::Crouch),
            toggle_flight: frame.was_pressed(Action::Fly),
            suspended: !frame.focused,
            space,
            head,
            eye_height: frame.tracking.head.map(|head| head.translation.y - state.crouch.depth()),
            stride: if frame.tracking.head.is_some() {
                level(head * Point3::origin() - feet)
            } else {
                Vector3::zeros()
            },
        }
    }
}
