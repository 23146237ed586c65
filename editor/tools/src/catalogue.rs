//! What the Create menu offers.

use fulcrum_protocol::{Conversion, Description, Outlined, prelude::*};
use fyrox::engine::SerializationContext;
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub const PREFABS: &str = "data/prefabs";
pub const TEMPLATE: &str = "data/templates/level.rgs";

/// These groups come first, in this order. Any other follows them.
const GROUPS: [&str; 7] =
    ["Controls", "Screws", "Doors", "Effects", "Things", "Vehicles", "Mission"];
/// The prefabs that have no script to list them.
const SCENERY: [(&str, &str); 3] = [
    ("Scenery", "floor wall platform stairs ramp bench counter pedestal sign_stand countryside"),
    ("Industry", "apron shed container container_teal tank chimney pipes floodlight buffer tower"),
    (
        "Plant",
        "plant_room pump pump_pipework control_cabinet tool_board pressure_vessel drain_tank",
    ),
];
/// The group of any prefab that nothing lists.
const REST: &str = "More";

#[derive(Clone, PartialEq)]
pub enum Item {
    Prefab {
        file: PathBuf,
        is_hung: bool,
    },
    /// A script on a node of its own, with its name.
    Script(Uuid, String),
}

/// What each registered script says of itself, with its identifier and its name, in the order of names.
fn descriptions(scripts: &SerializationContext) -> Vec<(Uuid, String, Description)> {
    let mut constructors = scripts.script_constructors.map();
    let described = constructors.iter_mut().filter_map(|(&id, it)| {
        Some((id, it.name.clone(), Outlined::of(&(it.constructor)())?.description()))
    });
    let mut described: Vec<_> = described.collect();
    described.sort_by(|a, b| a.1.cmp(&b.1));
    described
}

pub fn conversions(scripts: &SerializationContext) -> Vec<Conversion> {
    let mut all: Vec<_> = descriptions(scripts).iter().filter_map(|it| it.2.conversion).collect();
    all.sort_by_key(|conversion| conversion.label);
    all
}

/// Whether some script's route is made of this prefab.
pub fn is_point(scripts: &SerializationContext, file: &Path) -> bool {
    descriptions(scripts).iter().filter_map(|it| it.2.point_prefab).any(|it| file == prefab(it))
}

pub fn prefab(stem: &str) -> PathBuf {
    Path::new(PREFABS).join(format!("{stem}.rgs"))
}

pub fn stem(prefab: &Path) -> &str {
    prefab.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn title(prefab: &Path) -> String {
    if fulcrum_models::is_model(prefab) {
        return prefab.file_name().unwrap_or_default().display().to_string();
    }
    let name = stem(prefab).replace('_', " ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The prefabs that the project has and the scripts that need none, in the groups that have any.
pub fn groups(scripts: &SerializationContext) -> Vec<(&'static str, Vec<Item>)> {
    let entries = fyrox::walkdir::WalkDir::new(PREFABS).max_depth(2).sort_by_file_name();
    let mut files: Vec<_> = entries.into_iter().flatten().map(|entry| entry.into_path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end == "rgs"));
    let mut take = |name, is_hung| {
        let index = files.iter().position(|file| stem(file) == name)?;
        Some(Item::Prefab { file: files.remove(index), is_hung })
    };
    let mut items = Vec::new();
    for (id, name, description) in descriptions(scripts) {
        items.extend(description.palette.iter().filter_map(|entry| match entry.prefab {
            Some(stem) => Some((entry.group, take(stem, entry.is_hung)?)),
            None => Some((entry.group, Item::Script(id, name.clone()))),
        }));
    }
    for (group, names) in SCENERY {
        items.extend(names.split(' ').filter_map(|name| Some((group, take(name, false)?))));
    }
    items.extend(take("ceiling_light", true).map(|item| ("Plant", item)));
    items.extend(files.into_iter().map(|file| (REST, Item::Prefab { file, is_hung: false })));
    let place = |group| GROUPS.iter().position(|&it| it == group).unwrap_or(GROUPS.len());
    items.sort_by_cached_key(|&(group, ref item)| {
        (group == REST, place(group), group, item.title())
    });
    let groups = items.chunk_by(|a, b| a.0 == b.0);
    groups.map(|group| (group[0].0, group.iter().map(|(_, item)| item.clone()).collect())).collect()
}

impl Item {
    pub fn title(&self) -> String {
        match self {
            Self::Prefab { file, .. } => title(file),
            Self::Script(_, name) => name.clone(),
        }
    }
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
