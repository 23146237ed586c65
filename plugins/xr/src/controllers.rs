//! Tracked controllers, as a device of the input layer.

use crate::{Runtime, actions::Actions, axes::valid_pose, bare_hand::BareHand};
use fulcrum_input::{Action, Controller, Devices};
use fulcrum_protocol::Side;
use fyrox::core::algebra::{Isometry3, UnitQuaternion, Vector2, Vector3};
use openxr::{self as xr, SpaceLocationFlags as Flags};
use std::f32::consts::FRAC_PI_2;

/// Nanoseconds for which a pose that the runtime is only guessing is believed. Cameras on a headset
/// cannot see a hand that reaches behind it for the flight handle.
const GUESS_TIME: i64 = 1_000_000_000;
/// The share of its full force that closes a grip that senses force.
const CLOSING_FORCE: f32 = 0.1;
/// What such a grip reads at most while the fingers only rest on it. Below it, it opens again.
const RESTING_GRIP: f32 = 0.35;

struct Hand {
    path: xr::Path,
    grip: xr::Space,
    aim: xr::Space,
    last_seen: Option<xr::Time>,
    is_guessed: bool,
    is_squeezed: bool,
    bare: Option<BareHand>,
}

pub(crate) struct Controllers {
    actions: Actions,
    hands: [Hand; 2],
    /// The interaction profile that was last in use.
    pub profile: Option<&'static str>,
}

impl Controllers {
    pub fn new(runtime: &Runtime, session: &xr::Session<xr::OpenGL>) -> xr::Result<Self> {
        let actions = Actions::new(&runtime.instance, &runtime.offered)?;
        session.attach_action_sets(&[&actions.set])?;
        let hand = |side: Side| -> xr::Result<Hand> {
            let path = actions.hands[side as usize];
            Ok(Hand {
                path,
                grip: actions.grip_pose.create_space(session, path, xr::Posef::IDENTITY)?,
                aim: actions.aim_pose.create_space(session, path, xr::Posef::IDENTITY)?,
                last_seen: None,
                is_guessed: false,
                is_squeezed: false,
                bare: BareHand::new(runtime, session, side),
            })
        };
        Ok(Self { hands: [hand(Side::Left)?, hand(Side::Right)?], actions, profile: None })
    }

    /// Writes the controllers as they will be at `time` into `devices`, and plays their pulses.
    pub fn exchange(
        &mut self,
        session: &xr::Session<xr::OpenGL>,
        room: &xr::Space,
        time: xr::Time,
        devices: &mut Devices,
    ) -> xr::Result<()> {
        let actions = &self.actions;
        session.sync_actions(&[(&actions.set).into()])?;
        // Simple controllers have no button to spare, so they pause by both of their menu buttons.
        let is_chord = devices
            .tracking
            .controllers
            .iter()
            .all(|hand| hand.is_some_and(|hand| hand.is_simple && hand.grip > 0.5));
        for (action, button) in &actions.buttons {
            let is_held = button.state(session, xr::Path::NULL)?.current_state;
            devices.set_action(*action, is_held || (is_chord && *action == Action::Menu));
        }
        let pulses = devices.take_haptics();
        for (side, hand) in self.hands.iter_mut().enumerate() {
            let path = session.current_interaction_profile(hand.path)?;
            let profile = actions.bound.iter().find(|(bound, _)| *bound == path).map(|(_, it)| *it);
            let stick = actions.stick.state(session, hand.path)?.current_state;
            let mut controller = Controller::default();
            // OpenXR's grip points from the little finger to the thumb. Ours points out of the knuckles.
            let to_knuckles = UnitQuaternion::from_axis_angle(&Vector3::x_axis(), FRAC_PI_2);
            controller.pose = hand.locate(room, time)?.map(|grip| grip * to_knuckles);
            controller.aim =
                valid_pose(hand.aim.locate(room, time)?).filter(|_| controller.pose.is_some());
            controller.trigger = actions.trigger.state(session, hand.path)?.current_state;
            controller.grip = actions.grip.state(session, hand.path)?.current_state;
            if let Some(profile) = profile {
                (devices.controller_names, self.profile) = (profile.names, Some(profile.path));
                controller.is_simple = profile.stick.is_empty();
                controller.is_trigger_touched =
                    actions.trigger_touch.state(session, hand.path)?.current_state;
                controller.is_thumb_up = !profile.thumb_touches.is_empty()
                    && !actions.thumb_touch.state(session, hand.path)?.current_state;
                if !profile.grip_force.is_empty() {
                    let force = actions.grip_force.state(session, hand.path)?.current_state;
                    controller.grip = hand.squeeze(controller.grip, force);
                }
            }
            devices.controller_sticks[side] = Vector2::new(stick.x, stick.y);
            // Some runtimes forget the profile of a controller that is out of sight. Its hand stays.
            let is_known = path != xr::Path::NULL || devices.tracking.controllers[side].is_some();
            let mut reading = is_known.then_some(controller);
            if let Some(bare) = &mut hand.bare {
                // Each real controller has haptics.
                reading =
                    bare.choose(room, time, reading, profile.is_some_and(|it| it.has_haptics))?;
            }
            devices.tracking.controllers[side] = reading;
            if let Some(pulse) = pulses[side] {
                let length = xr::Duration::from_nanos((pulse.seconds * 1e9) as i64);
                let vibration =
                    xr::HapticVibration::new().amplitude(pulse.strength).duration(length);
                // A pulse that is lost spoils nothing.
                let _ = actions.haptic.apply_feedback(session, hand.path, &vibration);
            }
        }
        Ok(())
    }
}

impl Hand {
    /// A grip that closes by force, and then holds for as long as the fingers stay round it.
    fn squeeze(&mut self, touch: f32, force: f32) -> f32 {
        self.is_squeezed = force > CLOSING_FORCE || (self.is_squeezed && touch > RESTING_GRIP);
        if self.is_squeezed { 1.0 } else { touch.min(RESTING_GRIP) }
    }

    fn locate(&mut self, room: &xr::Space, time: xr::Time) -> xr::Result<Option<Isometry3<f32>>> {
        let location = self.grip.locate(room, time)?;
        let is_seen = location.location_flags.contains(Flags::POSITION_TRACKED);
        // A frame with no pose parts the guess from the truth, so that the correction moves nothing.
        let is_corrected = std::mem::replace(&mut self.is_guessed, !is_seen) && is_seen;
        if is_seen {
            self.last_seen = Some(time);
        }
        let is_believed =
            self.last_seen.is_some_and(|seen| time.as_nanos() - seen.as_nanos() < GUESS_TIME);
        Ok(valid_pose(location).filter(|_| is_believed && !is_corrected))
    }
}
