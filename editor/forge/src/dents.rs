//! The deformer's prefabs. Each stands on its origin.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    shape::{Paint::*, Shape, block, drum, grid_box, lathe, rod},
};
use fulcrum_deformer::{Deformer, Material};
use fulcrum_player::Carryable;
use fulcrum_protocol::prelude::*;
use fyrox::scene::collider::ColliderShape;

/// Makes `node` dentable, with a sound.
pub fn dentable(
    draft: &mut Draft,
    node: Handle<Node>,
    sound: &str,
    set: impl FnOnce(&mut Deformer),
) -> Result {
    let sound = draft.sound(node, sound)?;
    draft.script(node, |deformer: &mut Deformer| {
        (*deformer.hit_sound, *deformer.repair_seconds) = (sound, 1.0);
        set(deformer);
    });
    Ok(())
}

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("panel", |draft, _| {
        let root = draft.root_body(RigidBodyType::Static);
        draft.solid_box(root, [0.0, 1.2, 0.0], [1.5, 1.5, 0.02], 1.0);
        let paint = |at: Vector3<f32>| if at.xy().amax() > 0.68 { Machine } else { Steel };
        draft.model(root, "panel", grid_box(paint, [1.5, 1.5, 0.02], 0.05).at([0.0, 1.2, 0.0]))?;
        let stand = draft.body(root, "Stand", RigidBodyType::Static);
        let sides = [0.79, -0.79];
        for x in sides {
            draft.solid_box(stand, [x, 1.0, 0.0], [0.08, 2.0, 0.1], 1.0);
        }
        let leg = block(Dark, [0.08, 2.0, 0.1]).at([0.0, 1.0, 0.0])
            + block(Hazard, [0.12, 0.06, 0.6]).at([0.0, 0.03, 0.0]);
        draft.model(stand, "panel_stand", leg.at_each(sides.map(|x| [x, 0.0, 0.0])))?;
        dentable(draft, root, "clang", |deformer| *deformer.radius = 0.35)
    })?;
    forge.prefab("barrel", |draft, _| {
        let root = draft.root_body(RigidBodyType::Dynamic);
        draft.collider(root, [0.0, 0.44, 0.0], ColliderShape::cylinder(0.44, 0.29), 90.0);
        draft.model(root, "barrel", barrel())?;
        dentable(draft, root, "clang", |deformer| {
            (*deformer.radius, *deformer.max_depth) = (0.3, 0.12)
        })
    })?;
    forge.prefab("clay_block", |draft, _| {
        let root = draft.root_body(RigidBodyType::Static);
        draft.solid_box(root, [0.0, 0.2, 0.0], [0.5, 0.4, 0.5], 1.0);
        draft.model(
            root,
            "clay_block",
            grid_box(|_| Clay, [0.5, 0.4, 0.5], 0.025).at([0.0, 0.2, 0.0]),
        )?;
        dentable(draft, root, "thud", |deformer| {
            (*deformer.material, *deformer.radius, *deformer.max_depth) =
                (Material::Clay, 0.18, 0.12)
        })
    })?;
    forge.prefab("hammer", |draft, _| {
        // Its origin is where the hand goes, and its head is above that.
        let root = draft.root_body(RigidBodyType::Dynamic);
        draft.solid_box(root, [0.0, 0.12, 0.0], [0.035, 0.42, 0.035], 700.0);
        draft.solid_box(root, [0.0, 0.36, 0.0], [0.16, 0.07, 0.07], 4600.0);
        let shaft = (rod(Wood, 0.016, [0.08, 0.41]) + rod(Grip, 0.02, [-0.09, 0.09])).upright();
        let head = block(Dark, [0.07, 0.072, 0.11]) + drum(Steel, 8, 0.036, [-0.08, 0.08]);
        draft.model(root, "hammer", shaft + head.turned([0.0, 90.0, 0.0]).at([0.0, 0.36, 0.0]))?;
        let grip = draft.pivot(root, "Handle", ORIGIN);
        draft.script(root, |thing: &mut Carryable| {
            (*thing.kind, *thing.handle, *thing.reach) = ("hammer".into(), grip, 0.16)
        });
        draft.grip(root, ORIGIN, [0.0; 3], 0.08, false);
        draft.grip(root, [0.0, 0.19, 0.0], [0.0; 3], 0.12, true);
        Ok(())
    })
}

/// An oil drum with two hoops, in rings that are close enough to dent.
pub fn barrel() -> Shape {
    let rings = |paint, corners: &[[f32; 2]]| {
        let between = corners.windows(2).flat_map(|pair| {
            let (from, to) = (Vector2::from(pair[0]), Vector2::from(pair[1]));
            let count = ((to - from).norm() / 0.04).ceil();
            (1..=count as u32).map(move |index| from.lerp(&to, index as f32 / count).into())
        });
        lathe(paint, 44, &corners[..1].iter().copied().chain(between).collect::<Vec<_>>())
    };
    let hoop = |z: f32| [[0.28, z - 0.02], [0.292, z], [0.28, z + 0.02]];
    let bottom =
        [[0.0, 0.015], [0.27, 0.015], [0.275, 0.0], [0.29, 0.0], [0.29, 0.025], [0.28, 0.03]];
    let top =
        [[0.28, 0.85], [0.29, 0.855], [0.29, 0.88], [0.275, 0.88], [0.27, 0.865], [0.0, 0.865]];
    (rings(Red, &[&bottom[..], &hoop(0.29)].concat())
        + rings(Cream, &[[0.28, 0.31], [0.28, 0.57]])
        + rings(Red, &[&hoop(0.59)[..], &top].concat()))
    .upright()
}
