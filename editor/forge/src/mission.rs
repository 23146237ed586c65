//! The prefabs that make a level a mission.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN, wires},
    shape::{Paint::*, Xyz, block},
};
use fulcrum_mission::{Finish, Mistake, Objective, Readout, Reset, Sign};
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::Button;

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("sign", |draft, root| {
        draft.model(root, "sign", block(Hazard, [1.26, 0.86, 0.04]).at([0.0, 0.0, 0.024]))?;
        draft.script(root, |_: &mut Sign| {});
        Ok(())
    })?;
    forge.prefab("objective", |draft, root| {
        let sound = draft.sound(root, "chime")?;
        draft.scene.graph[sound].set_radius(30.0);
        draft.script(root, |objective: &mut Objective| *objective.sound = sound);
        Ok(())
    })?;
    forge.prefab("label", |draft, root| {
        draft.script(root, |sign: &mut Sign| {
            (*sign.title, *sign.text, *sign.size) =
                ("LABEL".into(), String::new(), Vector2::new(0.2, 0.06));
            *sign.centred = true
        });
        Ok(())
    })?;
    forge.prefab("readout", |draft, root| {
        draft.model(root, "readout", block(Dark, [0.224, 0.094, 0.03]).at([0.0, 0.0, 0.016]))?;
        draft.script(root, |_: &mut Readout| {});
        Ok(())
    })?;
    forge.prefab("mistake", |draft, root| {
        let sound = draft.sound(root, "buzz")?;
        draft.scene.graph[sound].set_radius(30.0);
        draft.script(root, |mistake: &mut Mistake| *mistake.sound = sound);
        Ok(())
    })?;
    forge.prefab("finish", |draft, root| {
        draft.script(root, |_: &mut Finish| {});
        Ok(())
    })?;
    forge.prefab("reset", |draft, root| {
        draft.script(root, |_: &mut Reset| {});
        let button = draft.prefab(root, "button", ORIGIN, 0.0)?;
        draft.edit(button, |button: &mut Button| *button.targets = wires(&[root]))?;
        let label = draft.prefab(root, "sign", [0.0, 0.035, -0.1], 0.0)?;
        draft.turn(label, [50.0, 0.0, 0.0]);
        draft.node(label).set_scale_xyz(0.13, 0.08, 0.1);
        draft.edit(label, |sign: &mut Sign| {
            (*sign.title, *sign.text) = ("RESET".into(), String::new())
        })
    })
}

/// A sign's title, its text, and its text for tracked hands.
pub type Words<'a> = [&'a str; 3];

pub fn sign(
    draft: &mut Draft,
    parent: Handle<Node>,
    position: Xyz,
    heading: f32,
    [title, text, tracked]: Words,
) -> Result<Handle<Node>> {
    let sign = draft.prefab(parent, "sign", position, heading)?;
    draft.node(sign).set_name(format!("Sign: {title}"));
    draft.edit(sign, |sign: &mut Sign| {
        (*sign.title, *sign.text, *sign.tracked_text) = (title.into(), text.into(), tracked.into())
    })?;
    Ok(sign)
}

/// A few words with no frame, of a width and a height.
pub fn label(
    draft: &mut Draft,
    parent: Handle<Node>,
    words: &str,
    position: Xyz,
    size: [f32; 2],
) -> Result<Handle<Node>> {
    let label = draft.named(parent, "label", &format!("Label: {words}"), position)?;
    draft.edit(label, |sign: &mut Sign| (*sign.title, *sign.size) = (words.into(), size.into()))?;
    Ok(label)
}

/// A sign on posts, whose foot is at `position`.
pub fn signpost(
    draft: &mut Draft,
    parent: Handle<Node>,
    position: Xyz,
    heading: f32,
    words: Words,
) -> Result {
    let stand = draft.prefab(parent, "sign_stand", position, heading)?;
    sign(draft, stand, [0.0, 1.65, -0.08], 0.0, words).map(drop)
}

/// A reset for all that is below `parent`, on a pedestal.
pub fn reset_post(
    draft: &mut Draft,
    parent: Handle<Node>,
    [x, y, z]: Xyz,
    heading: f32,
) -> Result<Handle<Node>> {
    draft.prefab(parent, "pedestal", [x, y, z], heading)?;
    draft.prefab(parent, "reset", [x, y + 0.9, z], heading)
}
