//! What the Create menu offers.

use fulcrum_protocol::{Mechanism, prelude::*};
use fulcrum_wiring::{All, Any, Delay, Enable, Latch, Not, Remap, Sequence, Threshold};
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub const PREFABS: &str = "data/prefabs";
pub const TEMPLATE: &str = "data/templates/level.rgs";

/// Each group's name, and the prefabs in it. Any other prefab goes under "More".
const GROUPS: [(&str, &str); 9] = [
    (
        "Controls",
        "lever switch throttle button knob valve_wheel steering_wheel joystick slider drawer",
    ),
    ("Screws", "screw bolt bolt_m8 nut handwheel threaded_hole bolted_panel hatch wrench ratchet"),
    ("Effects", "door lift hoist gate lamp gauge bell"),
    ("Things", "ball crate fuse socket hammer barrel panel clay_block"),
    ("Vehicles", "path waypoint cart rail_cart vehicle moving_target"),
    ("Mission", "player checkpoint zone sign objective finish reset"),
    ("Scenery", "floor wall platform stairs ramp bench counter pedestal sign_stand countryside"),
    ("Industry", "apron shed container container_teal tank chimney pipes floodlight buffer tower"),
    ("More", ""),
];

/// A script's name, and what adds it to a node.
pub type Logic = (&'static str, fn(&mut Node));

const fn logic<T: Mechanism + ScriptTrait + Default>() -> Logic {
    (T::NAME, |node| node.add_script(T::default()))
}

/// The scripts that need nothing but a node of their own.
pub const LOGIC: [Logic; 9] = [
    logic::<All>(),
    logic::<Any>(),
    logic::<Not>(),
    logic::<Threshold>(),
    logic::<Remap>(),
    logic::<Latch>(),
    logic::<Delay>(),
    logic::<Sequence>(),
    logic::<Enable>(),
];

/// Prefabs that hang on their origin, or lie about it, and so are put above the ground.
const HUNG: &str = "knob valve_wheel steering_wheel screw bolt bolt_m8 nut handwheel threaded_hole bolted_panel hatch lamp gauge bell socket zone sign objective finish";

pub fn stem(prefab: &Path) -> &str {
    prefab.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn is_hung(prefab: &Path) -> bool {
    HUNG.split(' ').any(|name| name == stem(prefab))
}

pub fn title(prefab: &Path) -> String {
    if fulcrum_models::is_model(prefab) {
        return prefab.file_name().unwrap_or_default().display().to_string();
    }
    let name = stem(prefab).replace('_', " ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The prefabs that the project has, in the groups that have any.
pub fn groups() -> Vec<(&'static str, Vec<PathBuf>)> {
    let entries = fyrox::walkdir::WalkDir::new(PREFABS).max_depth(2).sort_by_file_name();
    let mut files: Vec<_> = entries.into_iter().flatten().map(|entry| entry.into_path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end == "rgs"));
    let groups = GROUPS.iter().map(|&(group, names)| {
        let take = |name| {
            files.iter().position(|file| stem(file) == name).map(|index| files.remove(index))
        };
        let listed = names.split(' ').filter_map(take).collect();
        (group, if names.is_empty() { std::mem::take(&mut files) } else { listed })
    });
    groups.filter(|(_, prefabs): &(_, Vec<_>)| !prefabs.is_empty()).collect()
}

/// The project's models, but for those that the shipped prefabs are made of.
pub fn own_models() -> Vec<PathBuf> {
    /// More would not fit in a menu. The asset browser has the rest.
    const MOST: usize = 30;
    let is_forged = |file: &Path| {
        let mut start = Vec::new();
        let read = File::open(file).and_then(|file| file.take(4096).read_to_end(&mut start));
        read.is_ok() && String::from_utf8_lossy(&start).contains("fulcrum-forge")
    };
    let entries = fyrox::walkdir::WalkDir::new("data").sort_by_file_name();
    let files = entries.into_iter().flatten().map(|entry| entry.into_path());
    files.filter(|file| fulcrum_models::is_model(file) && !is_forged(file)).take(MOST).collect()
}
