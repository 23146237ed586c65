//! The kinds of controller (OpenXR's interaction profiles): what is bound on each, and what prompts call it.

use openxr as xr;

/// The inputs below a hand's `input/`. A name with a bar differs between the left and the right
/// hand, and an empty one is not bound.
#[derive(Clone, Copy)]
pub(crate) struct Profile {
    /// Below `/interaction_profiles/`.
    pub path: &'static str,
    /// A runtime refuses a profile whose extension is not switched on.
    pub extension: Option<fn(&mut xr::ExtensionSet) -> &mut bool>,
    pub trigger: &'static str,
    pub grip: &'static str,
    /// Where `grip` reads a mere touch as a full squeeze.
    pub grip_force: &'static str,
    pub stick: &'static str,
    /// The touch sensors: the trigger's, and all that a thumb may rest on.
    pub trigger_touch: &'static str,
    pub thumb_touches: &'static [&'static str],
    /// Jump, sprint, recentre and pause.
    pub buttons: [&'static str; 4],
    pub has_haptics: bool,
    /// For `Devices::controller_names`.
    pub names: &'static [(&'static str, &'static str)],
}

const IN_MENU: (&str, &str) = ("recentre", "Recentre in the pause menu");
const STICK_CLICK: (&str, &str) = ("sprint", "the left stick's click");

const STICK_AND_BUTTONS: &[&str] = &["thumbstick/touch", "x/touch|a/touch", "y/touch|b/touch"];

const TOUCH: Profile = Profile {
    trigger_touch: "trigger/touch",
    thumb_touches: &["thumbstick/touch", "x/touch|a/touch", "y/touch|b/touch", "thumbrest/touch"],
    ..UNSENSING
};

/// Laid out as Touch is, with no touch sensors.
const UNSENSING: Profile = Profile {
    path: "oculus/touch_controller",
    trigger_touch: "",
    thumb_touches: &[],
    extension: None,
    trigger: "trigger/value",
    grip: "squeeze/value",
    grip_force: "",
    stick: "thumbstick",
    buttons: ["x/click|a/click", "thumbstick/click|", "y/click|", "menu/click|b/click"],
    has_haptics: true,
    names: &[("jump", "A or X"), STICK_CLICK, ("recentre", "Y"), ("menu", "B")],
};

const MIXED_REALITY: Profile = Profile {
    path: "microsoft/motion_controller",
    grip: "squeeze/click",
    buttons: ["trackpad/click", "thumbstick/click|", "menu/click|", "|menu/click"],
    names: &[
        ("jump", "a trackpad's click"),
        STICK_CLICK,
        ("recentre", "the left menu button"),
        ("menu", "the right menu button"),
    ],
    ..UNSENSING
};

const SIMPLE: Profile = Profile {
    path: "khr/simple_controller",
    trigger: "select/click",
    grip: "menu/click",
    stick: "",
    buttons: [""; 4],
    names: &[
        ("grab", "the menu button"),
        ("walk", "an empty hand's trigger"),
        ("jump", "both triggers"),
        IN_MENU,
        ("menu", "both menu buttons"),
    ],
    ..UNSENSING
};

pub(crate) static PROFILES: [Profile; 15] = [
    TOUCH,
    Profile {
        path: "valve/index_controller",
        grip_force: "squeeze/force",
        buttons: ["a/click", "thumbstick/click|", "b/click|", "|b/click"],
        names: &[("jump", "A"), STICK_CLICK, ("recentre", "the left B"), ("menu", "the right B")],
        thumb_touches: &["thumbstick/touch", "trackpad/touch", "a/touch", "b/touch"],
        ..TOUCH
    },
    Profile {
        path: "htc/vive_controller",
        grip: "squeeze/click",
        stick: "trackpad",
        buttons: ["|menu/click", "trackpad/click|", "", "menu/click|"],
        names: &[
            ("stick", "trackpad"),
            ("jump", "the right menu button"),
            ("sprint", "the left trackpad's click"),
            IN_MENU,
            ("menu", "the left menu button"),
        ],
        thumb_touches: &["trackpad/touch"],
        ..UNSENSING
    },
    MIXED_REALITY,
    SIMPLE,
    Profile {
        path: "samsung/odyssey_controller",
        extension: Some(|it| &mut it.ext_samsung_odyssey_controller),
        ..MIXED_REALITY
    },
    Profile {
        path: "hp/mixed_reality_controller",
        extension: Some(|it| &mut it.ext_hp_mixed_reality_controller),
        ..UNSENSING
    },
    Profile {
        path: "htc/vive_cosmos_controller",
        extension: Some(|it| &mut it.htc_vive_cosmos_controller_interaction),
        grip: "squeeze/click",
        ..UNSENSING
    },
    Profile {
        path: "htc/vive_focus3_controller",
        extension: Some(|it| &mut it.htc_vive_focus3_controller_interaction),
        thumb_touches: &["thumbstick/touch", "thumbrest/touch"],
        ..TOUCH
    },
    Profile {
        path: "facebook/touch_controller_pro",
        extension: Some(|it| &mut it.fb_touch_controller_pro),
        ..TOUCH
    },
    Profile {
        path: "meta/touch_controller_plus",
        extension: Some(|it| &mut it.meta_touch_controller_plus),
        ..TOUCH
    },
    Profile {
        path: "bytedance/pico_neo3_controller",
        extension: Some(|it| &mut it.bd_controller_interaction),
        thumb_touches: STICK_AND_BUTTONS,
        ..TOUCH
    },
    Profile {
        path: "bytedance/pico4_controller",
        extension: Some(|it| &mut it.bd_controller_interaction),
        thumb_touches: STICK_AND_BUTTONS,
        ..TOUCH
    },
    Profile {
        path: "khr/generic_controller",
        extension: Some(|it| &mut it.khr_generic_controller),
        buttons: ["primary/click", "thumbstick/click|", "secondary/click|", "|secondary/click"],
        names: &[
            ("jump", "a primary button"),
            STICK_CLICK,
            ("recentre", "the left secondary button"),
            ("menu", "the right secondary button"),
        ],
        ..UNSENSING
    },
    Profile {
        path: "ext/hand_interaction_ext",
        extension: Some(|it| &mut it.ext_hand_interaction),
        trigger: "pinch_ext/value",
        grip: "grasp_ext/value",
        has_haptics: false,
        names: &[
            ("grab", "a fist"),
            ("use", "a pinch"),
            ("walk", "an empty hand's pinch"),
            ("jump", "both pinches"),
            IN_MENU,
            ("menu", "both fists"),
        ],
        ..SIMPLE
    },
];
