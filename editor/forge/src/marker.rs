//! Levels for the tests. The headset's has a magenta ball before a wall of grey.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN, wires},
};
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::Zone;
use fyrox::{core::color::Color, material::Material};

/// Two instances of one panel. When the player jumps, a weight is fired at the left one.
fn twins(draft: &mut Draft, root: Handle<Node>) -> Result {
    draft.prefab(root, "player", ORIGIN, 0.0)?;
    draft.prefab(root, "floor", ORIGIN, 0.0)?;
    crate::sky::add_daylight(draft, root)?;
    for (name, x) in [("Hit", 1.0), ("Spared", -1.0)] {
        let panel = draft.prefab(root, "panel", [x, 0.5, 2.2], 0.0)?;
        draft.node(panel).set_name(name);
    }
    let shot = draft.body(root, "Shot", RigidBodyType::Dynamic);
    draft.solid_box(shot, ORIGIN, [0.1; 3], 5000.0);
    draft.node(shot).set_position_xyz(1.0, 1.7, 1.5);
    draft.node(shot).set_enabled(false);
    draft.node(shot).as_rigid_body_mut().set_lin_vel(Vector3::z() * 14.0);
    let trigger = draft.pivot(root, "Trigger", ORIGIN);
    draft.script(trigger, |enable: &mut fulcrum_wiring::Enable| *enable.nodes = vec![shot]);
    let latch = draft.pivot(root, "Latch", ORIGIN);
    draft.script(latch, |latch: &mut fulcrum_wiring::Latch| *latch.targets = wires(&[trigger]));
    let overhead = draft.prefab(root, "zone", [0.0, 2.6, 0.0], 0.0)?;
    draft.edit(overhead, |zone: &mut Zone| {
        (*zone.size, *zone.targets) = (Vector3::repeat(1.0), wires(&[latch]))
    })
}

pub fn write(forge: &mut Forge) -> Result {
    forge.scene("../tests/fixtures/dents.rgs", twins)?;
    forge.scene("../tests/fixtures/lever.rgs", |draft, root| {
        draft.prefab(root, "player", ORIGIN, 0.0)?;
        draft.prefab(root, "floor", ORIGIN, 0.0)?;
        // Its handle starts under the crosshair. Pulling it brings a green ball up through the floor.
        let lever = draft.prefab(root, "lever", [0.0, 1.28, 1.5], 0.0)?;
        let mut material = Material::standard();
        material.set_property("diffuseColor", Color::opaque(0, 255, 0));
        let part = draft.scene.graph.find_handle_by_name_from_root("Part");
        draft.unlit_ball(part, "Flag", [1.0, -3.0, 4.0], 0.5, material);
        draft.edit(lever, |lever: &mut fulcrum_lever::Lever| *lever.min = 0.0)?;
        crate::sky::add_daylight(draft, root)
    })?;
    forge.scene("../tests/fixtures/plain.rgs", |draft, root| {
        let model = draft.instance(root, "models/lever.glb", [0.0, 0.5, 1.0])?;
        draft.turn(model, [0.0, 180.0, 0.0]);
        draft.node(model).set_uniform_scale(3.0);
        draft.prefab(root, "player", [0.0, 0.0, -5.0], 0.0)?;
        draft.prefab(root, "floor", ORIGIN, 0.0)?;
        crate::sky::add_daylight(draft, root)
    })?;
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
