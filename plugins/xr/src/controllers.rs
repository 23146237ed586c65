//! OpenXR's actions, as a device of the input layer.

use crate::axes::from_xr;
use fulcrum_input::{Action, Controller, Devices};
use fyrox::core::algebra::{Isometry3, UnitQuaternion, Vector2, Vector3};
use openxr::{self as xr, SpaceLocationFlags as Flags};

const SIMPLE: &str = "khr/simple_controller";
/// Nanoseconds for which a pose that the runtime is only guessing is believed. Cameras on a headset
/// cannot see a hand that reaches behind it for the flight handle.
const GUESS_TIME: i64 = 1_000_000_000;

/// For each profile, the inputs for: trigger, grip, stick, jump, sprint, recentre and menu. A name with a
/// bar differs between the left and the right hand. An empty one is not bound.
const PROFILES: [(&str, [&str; 7]); 5] = [
    (
        "oculus/touch_controller",
        [
            "trigger/value",
            "squeeze/value",
            "thumbstick",
            "x/click|a/click",
            "thumbstick/click|",
            "y/click|",
            "menu/click|b/click",
        ],
    ),
    (
        "valve/index_controller",
        [
            "trigger/value",
            "squeeze/value",
            "thumbstick",
            "a/click",
            "thumbstick/click|",
            "b/click|",
            "|b/click",
        ],
    ),
    (
        "htc/vive_controller",
        [
            "trigger/value",
            "squeeze/click",
            "trackpad",
            "|menu/click",
            "trackpad/click|",
            "",
            "menu/click|",
        ],
    ),
    (
        "microsoft/motion_controller",
        [
            "trigger/value",
            "squeeze/click",
            "thumbstick",
            "trackpad/click",
            "thumbstick/click|",
            "menu/click|",
            "|menu/click",
        ],
    ),
    (SIMPLE, ["select/click", "menu/click", "", "", "", "", ""]),
];

struct Hand {
    path: xr::Path,
    grip: xr::Space,
    aim: xr::Space,
    last_seen: Option<xr::Time>,
    is_guessed: bool,
}

pub(crate) struct Controllers {
    set: xr::ActionSet,
    trigger: xr::Action<f32>,
    grip: xr::Action<f32>,
    stick: xr::Action<xr::Vector2f>,
    buttons: [(Action, xr::Action<bool>); 4],
    haptic: xr::Action<xr::Haptic>,
    simple: xr::Path,
    hands: [Hand; 2],
}

impl Controllers {
    pub fn new(session: &xr::Session<xr::OpenGL>) -> xr::Result<Self> {
        let instance = session.instance();
        let profile = |name| instance.string_to_path(&format!("/interaction_profiles/{name}"));
        let both = [
            instance.string_to_path("/user/hand/left")?,
            instance.string_to_path("/user/hand/right")?,
        ];
        let set = instance.create_action_set("play", "Play", 0)?;
        let (grip_pose, aim_pose) = (
            set.create_action::<xr::Posef>("hand", "Hand", &both)?,
            set.create_action::<xr::Posef>("aim", "Aim", &both)?,
        );
        let (trigger, grip) = (
            set.create_action("trigger", "Trigger", &both)?,
            set.create_action("grip", "Grip", &both)?,
        );
        let (stick, haptic) = (
            set.create_action("stick", "Walk or turn", &both)?,
            set.create_action("haptic", "Vibration", &both)?,
        );
        let button = |action, name, title| {
            set.create_action::<bool>(name, title, &[]).map(|button| (action, button))
        };
        let buttons = [
            button(Action::Jump, "jump", "Jump")?,
            button(Action::Sprint, "sprint", "Sprint")?,
            button(Action::Recentre, "recentre", "Recentre")?,
            button(Action::Menu, "menu", "Pause")?,
        ];

        for (name, inputs) in PROFILES {
            let mut bindings = Vec::new();
            for (side, hand) in ["left", "right"].into_iter().enumerate() {
                let path =
                    |rest: &str| instance.string_to_path(&format!("/user/hand/{hand}/{rest}"));
                bindings.push(xr::Binding::new(&grip_pose, path("input/grip/pose")?));
                bindings.push(xr::Binding::new(&aim_pose, path("input/aim/pose")?));
                bindings.push(xr::Binding::new(&haptic, path("output/haptic")?));
                let inputs = inputs.map(|input| input.split('|').nth(side).unwrap_or(input));
                for (index, input) in
                    inputs.into_iter().enumerate().filter(|(_, input)| !input.is_empty())
                {
                    let path = path(&format!("input/{input}"))?;
                    bindings.push(match index {
                        0 => xr::Binding::new(&trigger, path),
                        1 => xr::Binding::new(&grip, path),
                        2 => xr::Binding::new(&stick, path),
                        _ => xr::Binding::new(&buttons[index - 3].1, path),
                    });
                }
            }
            instance.suggest_interaction_profile_bindings(profile(name)?, &bindings)?;
        }
        session.attach_action_sets(&[&set])?;
        let hand = |path| -> xr::Result<Hand> {
            let space = |action: &xr::Action<xr::Posef>| {
                action.create_space(session, path, xr::Posef::IDENTITY)
            };
            Ok(Hand {
                path,
                grip: space(&grip_pose)?,
                aim: space(&aim_pose)?,
                last_seen: None,
                is_guessed: false,
            })
        };
        Ok(Self {
            hands: [hand(both[0])?, hand(both[1])?],
            simple: profile(SIMPLE)?,
            set,
            trigger,
            grip,
            stick,
            buttons,
            haptic,
        })
    }

    /// Writes the controllers as they will be at `time` into `devices`, and plays their pulses.
    pub fn exchange(
        &mut self,
        session: &xr::Session<xr::OpenGL>,
        room: &xr::Space,
        time: xr::Time,
        devices: &mut Devices,
    ) -> xr::Result<()> {
        session.sync_actions(&[(&self.set).into()])?;
        // Simple controllers have no button to spare, so they pause by both of their menu buttons.
        let is_chord = devices
            .tracking
            .controllers
            .iter()
            .all(|hand| hand.is_some_and(|hand| hand.is_simple && hand.grip > 0.5));
        for (action, button) in &self.buttons {
            let is_held = button.state(session, xr::Path::NULL)?.current_state;
            devices.set_action(*action, is_held || (is_chord && *action == Action::Menu));
        }
        let pulses = devices.take_haptics();
        for (side, hand) in self.hands.iter_mut().enumerate() {
            let profile = session.current_interaction_profile(hand.path)?;
            let stick = self.stick.state(session, hand.path)?.current_state;
            let mut controller = Controller::default();
            // OpenXR's grip points from the little finger to the thumb. Ours points out of the knuckles.
            controller.pose = hand.locate(room, time)?.map(|grip| {
                grip * UnitQuaternion::from_axis_angle(
                    &Vector3::x_axis(),
                    std::f32::consts::FRAC_PI_2,
                )
            });
            controller.aim =
                valid_pose(hand.aim.locate(room, time)?).filter(|_| controller.pose.is_some());
            controller.trigger = self.trigger.state(session, hand.path)?.current_state;
            controller.grip = self.grip.state(session, hand.path)?.current_state;
            controller.is_simple = profile == self.simple;
            devices.controller_sticks[side] = Vector2::new(stick.x, stick.y);
            // Some runtimes forget the profile of a controller that is out of sight. Its hand stays.
            let is_known =
                profile != xr::Path::NULL || devices.tracking.controllers[side].is_some();
            devices.tracking.controllers[side] = is_known.then_some(controller);
            if let Some(pulse) = pulses[side] {
                let length = xr::Duration::from_nanos((pulse.seconds * 1e9) as i64);
                self.haptic.apply_feedback(
                    session,
                    hand.path,
                    &xr::HapticVibration::new().amplitude(pulse.strength).duration(length),
                )?;
            }
        }
        Ok(())
    }
}

impl Hand {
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

pub(crate) fn valid_pose(location: xr::SpaceLocation) -> Option<Isometry3<f32>> {
    location
        .location_flags
        .contains(Flags::POSITION_VALID | Flags::ORIENTATION_VALID)
        .then(|| from_xr(location.pose))
}
