//! Prefabs that send or show signals, and things to carry.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    shape::{Paint::*, Shape, ball, block, foot, lathe, ring, rod},
};
use fulcrum_player::{Carryable, Checkpoint, Socket};
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::{Button, Gauge, Lamp, Mover, Speaker, Zone};
use fyrox::scene::{
    base::BaseBuilder,
    collider::ColliderShape,
    light::{BaseLightBuilder, point::PointLightBuilder},
};

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("door", door)?;
    forge.prefab("lift", |draft, root| {
        let deck = draft.body(root, "Deck", RigidBodyType::KinematicPositionBased);
        draft.solid_box(deck, [0.0, 0.05, 0.0], [2.0, 0.1, 2.0], 1.0);
        let ram = rod(Steel, 0.12, [-2.2, 0.0]).upright();
        draft.model(
            deck,
            "lift_deck",
            block(Hazard, [2.0, 0.09, 2.0]).at([0.0, 0.045, 0.0])
                + block(Dark, [1.8, 0.02, 1.8]).at([0.0, 0.09, 0.0])
                + ram,
        )?;
        let sound = draft.running_sound(root, "pump", 0.4)?;
        draft.script(root, |mover: &mut Mover| {
            (*mover.part, *mover.slide, *mover.seconds, *mover.running_sound) =
                (deck, Vector3::y() * 1.9, 3.0, sound)
        });
        Ok(())
    })?;
    forge.prefab("button", |draft, root| {
        draft.model(
            root,
            "button_base",
            foot(0.12, 0.12, 0.03) + rod(Steel, 0.038, [0.02, 0.04]).upright(),
        )?;
        let (cap, click) =
            (draft.pivot(root, "Cap", [0.0, 0.055, 0.0]), draft.sound(root, "click")?);
        draft.model(cap, "button_cap", rod(Grip, 0.03, [-0.02, 0.005]).upright())?;
        draft.script(root, |button: &mut Button| {
            (*button.part, *button.travel, *button.click_sound) =
                (cap, Vector3::y() * -0.014, click)
        });
        Ok(())
    })?;
    write_indicators(forge)?;
    write_things(forge)?;
    forge.prefab("zone", |draft, root| {
        draft.script(root, |_: &mut Zone| {});
        Ok(())
    })?;
    forge.prefab("checkpoint", |draft, root| {
        draft.model(
            root,
            "checkpoint",
            lathe(Cream, 32, &[[0.6, 0.004], [0.52, 0.004]]).upright(),
        )?;
        draft.script(root, |_: &mut Checkpoint| {});
        Ok(())
    })
}

/// A 4 m length of wall, as tall as the plain one, with a shutter that slides to one side.
fn door(draft: &mut Draft, root: Handle<Node>) -> Result {
    let frame = draft.body(root, "Frame", RigidBodyType::Static);
    let mut shape = Shape::default();
    for (position, size) in [
        ([1.35, 1.5, 0.0], [1.3, 3.0, 0.3]),
        ([-1.35, 1.5, 0.0], [1.3, 3.0, 0.3]),
        ([0.0, 2.65, 0.0], [1.4, 0.7, 0.3]),
    ] {
        draft.solid_box(frame, position, size, 1.0);
        shape = shape + block(Concrete, size).at(position);
    }
    let trim = block(Hazard, [0.12, 2.3, 0.36]).at_each([[0.74, 1.15, 0.0], [-0.74, 1.15, 0.0]])
        + block(Hazard, [1.6, 0.12, 0.36]).at([0.0, 2.35, 0.0]);
    let skirting = block(Machine, [1.2, 0.9, 0.33]).at_each([[1.4, 0.45, 0.0], [-1.4, 0.45, 0.0]]);
    draft.model(
        frame,
        "door_frame",
        shape + trim + skirting + block(Dark, [4.0, 0.1, 0.38]).at([0.0, 3.03, 0.0]),
    )?;
    let leaf = draft.body(root, "Leaf", RigidBodyType::KinematicPositionBased);
    draft.solid_box(leaf, [0.0, 1.15, 0.0], [1.4, 2.3, 0.1], 1.0);
    let ribs = block(Steel, [1.24, 0.07, 0.12]).at_each([0.35, 1.15, 1.95].map(|y| [0.0, y, 0.0]));
    draft.model(leaf, "door_leaf", block(Red, [1.4, 2.3, 0.08]).at([0.0, 1.15, 0.0]) + ribs)?;
    let sound = draft.running_sound(root, "whine", 0.3)?;
    draft.script(root, |mover: &mut Mover| {
        (*mover.part, *mover.slide, *mover.running_sound) = (leaf, Vector3::x() * 1.28, sound)
    });
    Ok(())
}

fn write_indicators(forge: &mut Forge) -> Result {
    forge.prefab("lamp", |draft, root| {
        draft.model(
            root,
            "lamp_base",
            rod(Dark, 0.055, [-0.025, 0.0]) + ring(Steel, 0.044, 0.012).at([0.0, 0.0, -0.026]),
        )?;
        let bulb = draft.pivot(root, "Bulb", [0.0, 0.0, -0.02]);
        draft.model(bulb, "lamp_bulb", ball(Cream, 0.04))?;
        let light = BaseLightBuilder::new(BaseBuilder::new().with_cast_shadows(false))
            .with_scatter_enabled(false)
            .with_intensity(0.0);
        draft.add(
            bulb,
            "Light",
            [0.0, 0.0, -0.12],
            PointLightBuilder::new(light).with_radius(0.6).build_node(),
        );
        draft.script(root, |lamp: &mut Lamp| *lamp.part = bulb);
        Ok(())
    })?;
    forge.prefab("gauge", |draft, root| {
        let tick = |step: i32| {
            block(if step >= 3 { Red } else { Dark }, [0.005, 0.016, 0.002])
                .at([0.0, 0.064, -0.03])
                .turned([0.0, 0.0, 30.0 * step as f32])
        };
        draft.model(
            root,
            "gauge_dial",
            rod(Cream, 0.082, [-0.03, 0.0])
                + ring(Brass, 0.085, 0.018).at([0.0, 0.0, -0.027])
                + (-4..=4).map(tick).sum(),
        )?;
        let needle = draft.pivot(root, "Needle", [0.0, 0.0, -0.034]);
        draft.model(
            needle,
            "gauge_needle",
            block(Dark, [0.006, 0.075, 0.002]).at([0.0, 0.024, 0.0])
                + rod(Dark, 0.009, [-0.003, 0.003]),
        )?;
        draft.script(root, |gauge: &mut Gauge| *gauge.part = needle);
        Ok(())
    })?;
    forge.prefab("bell", |draft, root| {
        draft.model(
            root,
            "bell",
            lathe(
                Brass,
                16,
                &[[0.0, -0.05], [0.035, -0.046], [0.06, -0.03], [0.07, -0.008], [0.0, -0.008]],
            ) + rod(Dark, 0.012, [-0.056, 0.0]),
        )?;
        let sound = draft.sound(root, "chime")?;
        draft.script(root, |speaker: &mut Speaker| *speaker.sound = sound);
        Ok(())
    })
}

fn thing(
    forge: &mut Forge,
    kind: &str,
    shape: Shape,
    solid: ColliderShape,
    density: f32,
    reach: f32,
) -> Result {
    forge.prefab(kind, |draft, _| {
        let root = draft.root_body(RigidBodyType::Dynamic);
        draft.collider(root, ORIGIN, solid, density);
        draft.model(root, kind, shape)?;
        draft.script(root, |thing: &mut Carryable| {
            (*thing.kind, *thing.reach) = (kind.into(), reach)
        });
        Ok(())
    })
}

fn write_things(forge: &mut Forge) -> Result {
    let posts = block(Dark, [0.04, 0.04, 0.3]).at_corners(0.13, 0.13).upright();
    let straps = block(Grip, [0.296, 0.05, 0.296]);
    thing(
        forge,
        "crate",
        block(Wood, [0.28, 0.29, 0.28]) + posts + straps,
        ColliderShape::cuboid(0.15, 0.15, 0.15),
        150.0,
        0.25,
    )?;
    thing(
        forge,
        "ball",
        ball(Grip, 0.06) + ring(Cream, 0.056, 0.01),
        ColliderShape::ball(0.06),
        550.0,
        0.13,
    )?;
    let fuse = (rod(Grip, 0.024, [-0.045, 0.045])
        + rod(Brass, 0.028, [0.04, 0.07])
        + rod(Brass, 0.028, [-0.07, -0.04]))
    .upright();
    thing(forge, "fuse", fuse, ColliderShape::cuboid(0.025, 0.07, 0.025), 900.0, 0.12)?;
    forge.prefab("socket", |draft, root| {
        let clips =
            block(Brass, [0.008, 0.025, 0.06]).at([0.0, 0.0, 0.01]).at_corners(0.032, 0.055);
        draft.model(root, "socket", block(Dark, [0.11, 0.2, 0.02]).at([0.0, 0.0, 0.04]) + clips)?;
        let click = draft.sound(root, "clink")?;
        draft.script(root, |socket: &mut Socket| {
            (*socket.accepts, *socket.click_sound) = (vec!["fuse".into()], click)
        });
        Ok(())
    })
}
