//! The level that the headset's picture is measured in: a magenta ball before a wall of plain grey.

use crate::{
    Result,
    draft::{Forge, ORIGIN},
};
use fyrox::{core::color::Color, material::Material};

pub fn write(forge: &mut Forge) -> Result {
    forge.scene("../tests/fixtures/marker.rgs", |draft, root| {
        draft.scene.set_skybox(None);
        draft.prefab(root, "player", ORIGIN, 0.0)?;
        draft.prefab(root, "floor", ORIGIN, 0.0)?;
        for (name, position, radius, colour) in [
            ("Marker", [-0.5, 2.1, 2.0], 0.05, Color::opaque(255, 0, 255)),
            ("Grey", [0.0, 1.7, 60.0], 50.0, Color::opaque(40, 40, 40)),
        ] {
            let mut material = Material::standard();
            material.set_property("diffuseColor", colour);
            draft.unlit_ball(root, name, position, radius, material);
        }
        Ok(())
    })
}
