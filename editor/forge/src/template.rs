//! The level that a designer starts from.

use crate::{
    Result,
    draft::{Forge, ORIGIN},
    sky::add_daylight,
};

pub fn write(forge: &mut Forge) -> Result {
    forge.scene("templates/level.rgs", |draft, root| {
        draft.prefab(root, "player", [0.0, 0.0, -3.0], 0.0)?;
        draft.prefab(root, "floor", ORIGIN, 0.0)?;
        draft.prefab(root, "countryside", ORIGIN, 0.0)?;
        add_daylight(draft, root)
    })
}
