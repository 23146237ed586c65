//! The scenery of The Yard, which is also behind the title menu.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    railway::GRASS,
    shape::Xyz,
    sky::add_daylight,
};
use fulcrum_protocol::prelude::*;

pub const TOWER: Xyz = [-60.0, GRASS, 330.0];

/// Each prefab, its place and its heading.
const PLACES: &[(&str, Xyz, f32)] = &[
    ("countryside", [0.0, 0.0, 150.0], 0.0),
    ("yard_hills", ORIGIN, 0.0),
    ("yard_track", ORIGIN, 0.0),
    ("apron", [20.0, 0.0, 0.0], 0.0),
    ("apron", [-20.0, 0.0, 0.0], 90.0),
    ("apron", [20.0, 0.0, 40.0], 90.0),
    ("apron", [-20.0, 0.0, 40.0], 0.0),
    ("apron", [36.0, 0.0, 232.0], 0.0),
    ("shed", [22.0, 0.0, 20.0], 0.0),
    ("shed", [-26.0, 0.0, 46.0], 90.0),
    ("shed", [24.0, 0.0, -9.0], 90.0),
    ("shed", [38.0, 0.0, 243.0], 90.0),
    ("chimney", [27.0, 0.0, 42.0], 0.0),
    ("chimney", [34.0, 0.0, 50.0], 0.0),
    ("tank", [-18.0, 0.0, 15.0], -60.0),
    ("tank", [-19.0, 0.0, 26.0], -80.0),
    ("tank", [-28.0, 0.0, 20.0], 0.0),
    ("tank", [20.0, 0.0, 231.0], 40.0),
    ("pipes", [-12.0, 0.0, 2.0], 0.0),
    ("pipes", [-12.0, 0.0, 14.0], 0.0),
    ("pipes", [-12.0, 0.0, 26.0], 0.0),
    ("pipes", [-12.0, 0.0, 38.0], 0.0),
    ("container", [7.6, 0.0, 3.0], 0.0),
    ("container_teal", [7.0, 0.0, 33.0], 6.0),
    ("container", [10.0, 0.0, 48.0], 0.0),
    ("container_teal", [12.8, 0.0, 48.5], 0.0),
    ("container_teal", [10.2, 2.58, 48.2], 4.0),
    ("container", [-9.0, 0.0, 56.0], -20.0),
    ("container", [50.0, 0.0, 222.0], 15.0),
    ("container_teal", [-13.5, 0.0, -4.0], 0.0),
    ("floodlight", [8.8, 0.0, 8.8], 45.0),
    ("floodlight", [-8.8, 0.0, 36.6], -45.0),
    ("floodlight", [5.0, 0.0, 57.0], 30.0),
    ("floodlight", [45.0, 0.0, 214.0], 40.0),
    ("buffer", [5.6, GRASS, 78.5], 10.0),
    ("buffer", [40.0, GRASS, 210.5], 0.0),
    ("barrel", [-8.6, 0.0, 1.5], 0.0),
    ("barrel", [-8.0, 0.0, 2.0], 40.0),
    ("barrel", [4.6, 0.0, 36.6], 0.0),
    ("barrel", [7.2, 0.0, 45.0], 0.0),
    ("barrel", [28.0, 0.0, 220.0], 0.0),
    ("tower", TOWER, 0.0),
];

/// The works beyond the walls: a pump by the tanks, flow in the pipes, and machines in two sheds.
const SOUNDS: &[(&str, Xyz, f32)] = &[
    ("pump", [-16.0, 1.0, 20.0], 0.5),
    ("rush", [-12.0, 5.0, 8.0], 0.4),
    ("motor", [18.0, 2.0, 20.0], 0.5),
    ("motor", [38.0, 2.0, 240.0], 0.5),
];

pub fn add_site(draft: &mut Draft, root: Handle<Node>) -> Result {
    add_daylight(draft, root)?;
    let site = draft.pivot(root, "Site", ORIGIN);
    for &(prefab, position, heading) in PLACES {
        draft.prefab(site, prefab, position, heading)?;
    }
    let walls = draft.pivot(site, "Walls", ORIGIN);
    for z in (0..11).map(|length| length as f32 * 4.0 - 4.0) {
        draft.prefab(walls, "wall", [10.0, 0.0, z], 90.0)?;
        draft.prefab(walls, "wall", [-10.0, 0.0, z], -90.0)?;
    }
    draft.prefab(walls, "wall", [0.0, 0.0, -6.0], 180.0)?;
    for (x, z) in
        [-8.0f32, -4.0, 4.0, 8.0].into_iter().flat_map(|x| [-6.0, 10.0, 38.0].map(|z| (x, z)))
    {
        draft.prefab(walls, "wall", [x, 0.0, z], if x > 0.0 { 0.0 } else { 180.0 })?;
    }
    for &(sound, position, gain) in SOUNDS {
        draft.ambient_sound(site, sound, position, gain)?;
    }
    Ok(())
}

pub fn write(forge: &mut Forge) -> Result {
    forge.scene("menus/title.rgs", |draft, root| {
        draft.prefab(root, "player", [-6.5, 0.0, 19.5], 58.0)?;
        draft.prefab(root, "hoist", [0.0, 0.0, 35.0], 0.0)?;
        draft.prefab(root, "gate", [0.0, 0.0, 38.0], 0.0)?;
        draft.prefab(root, "door", [0.0, 0.0, 10.0], 0.0)?;
        add_site(draft, root)
    })
}
