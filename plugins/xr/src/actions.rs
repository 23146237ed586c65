//! The game's OpenXR actions, and their suggested bindings on each kind of controller.

use crate::profiles::{PROFILES, Profile};
use fulcrum_input::Action;
use fyrox::core::log::Log;
use openxr as xr;

pub(crate) struct Actions {
    pub set: xr::ActionSet,
    /// Left, then right.
    pub hands: [xr::Path; 2],
    pub grip_pose: xr::Action<xr::Posef>,
    pub aim_pose: xr::Action<xr::Posef>,
    pub trigger: xr::Action<f32>,
    pub grip: xr::Action<f32>,
    pub grip_force: xr::Action<f32>,
    pub trigger_touch: xr::Action<bool>,
    pub thumb_touch: xr::Action<bool>,
    pub stick: xr::Action<xr::Vector2f>,
    pub buttons: [(Action, xr::Action<bool>); 4],
    pub haptic: xr::Action<xr::Haptic>,
    /// The profiles that the runtime has accepted.
    pub bound: Vec<(xr::Path, &'static Profile)>,
}

impl Actions {
    pub fn new(instance: &xr::Instance, offered: &xr::ExtensionSet) -> xr::Result<Self> {
        let hands = [
            instance.string_to_path("/user/hand/left")?,
            instance.string_to_path("/user/hand/right")?,
        ];
        let set = instance.create_action_set("play", "Play", 0)?;
        let button = |action, name, title| {
            set.create_action::<bool>(name, title, &[]).map(|button| (action, button))
        };
        let mut actions = Self {
            grip_pose: set.create_action("hand", "Hand", &hands)?,
            aim_pose: set.create_action("aim", "Aim", &hands)?,
            trigger: set.create_action("trigger", "Trigger", &hands)?,
            grip: set.create_action("grip", "Grip", &hands)?,
            grip_force: set.create_action("grip_force", "Grip force", &hands)?,
            trigger_touch: set.create_action(
                "trigger_touch",
                "Forefinger on the trigger",
                &hands,
            )?,
            thumb_touch: set.create_action("thumb_touch", "Thumb at rest", &hands)?,
            stick: set.create_action("stick", "Walk or turn", &hands)?,
            haptic: set.create_action("haptic", "Vibration", &hands)?,
            buttons: [
                button(Action::Jump, "jump", "Jump")?,
                button(Action::Sprint, "sprint", "Sprint")?,
                button(Action::Recentre, "recentre", "Recentre")?,
                button(Action::Menu, "menu", "Pause")?,
            ],
            set,
            hands,
            bound: Vec::new(),
        };
        let mut offered = offered.clone();
        for profile in
            PROFILES.iter().filter(|it| it.extension.is_none_or(|has| *has(&mut offered)))
        {
            match actions.suggest(instance, profile) {
                Ok(path) => actions.bound.push((path, profile)),
                Err(code) => Log::warn(format!(
                    "The OpenXR runtime refused the bindings of {} ({code:?}). Other controllers still work.",
                    profile.path
                )),
            }
        }
        Ok(actions)
    }

    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<xr::Path> {
        let mut bindings = Vec::new();
        for (side, hand) in ["left", "right"].into_iter().enumerate() {
            let path = |rest: &str| instance.string_to_path(&format!("/user/hand/{hand}/{rest}"));
            let input = |both: &str| {
                let own = both.split('|').nth(side).unwrap_or(both);
                (!own.is_empty()).then(|| path(&format!("input/{own}"))).transpose()
            };
            for (action, name) in [(&self.grip_pose, "grip/pose"), (&self.aim_pose, "aim/pose")] {
                bindings.extend(input(name)?.map(|path| xr::Binding::new(action, path)));
            }
            for (action, name) in [
                (&self.trigger, profile.trigger),
                (&self.grip, profile.grip),
                (&self.grip_force, profile.grip_force),
            ] {
                bindings.extend(input(name)?.map(|path| xr::Binding::new(action, path)));
            }
            for ((_, action), name) in self.buttons.iter().zip(profile.buttons) {
                bindings.extend(input(name)?.map(|path| xr::Binding::new(action, path)));
            }
            let thumb = profile.thumb_touches.iter().map(|name| (&self.thumb_touch, name));
            for (action, name) in thumb.chain([(&self.trigger_touch, &profile.trigger_touch)]) {
                bindings.extend(input(name)?.map(|path| xr::Binding::new(action, path)));
            }
            bindings.extend(input(profile.stick)?.map(|path| xr::Binding::new(&self.stick, path)));
            if profile.has_haptics {
                bindings.push(xr::Binding::new(&self.haptic, path("output/haptic")?));
            }
        }
        let path = instance.string_to_path(&format!("/interaction_profiles/{}", profile.path))?;
        instance.suggest_interaction_profile_bindings(path, &bindings).map(|()| path)
    }
}
