//! Solid things to build a place from. Each has its origin on the ground.

use crate::{
    Result,
    draft::{Draft, Forge},
    shape::{
        Paint::{self, *},
        Shape, Xyz, block, lathe,
    },
};
use fulcrum_protocol::prelude::*;
use fyrox::scene::collider::{ColliderShape, GeometrySource};

/// A box that is both drawn and solid: its paint, its middle and its size.
pub type Slab = (Paint, Xyz, Xyz);

/// A shape that collides as boxes, each given by its middle and its size.
pub fn solid(forge: &mut Forge, name: &str, boxes: &[(Xyz, Xyz)], shape: Shape) -> Result {
    forge.prefab(name, |draft, _| {
        let root = draft.root_body(RigidBodyType::Static);
        for &(position, size) in boxes {
            draft.solid_box(root, position, size, 1.0);
        }
        draft.model(root, name, shape).map(drop)
    })
}

pub fn scenery(forge: &mut Forge, name: &str, slabs: &[Slab], trim: Shape) -> Result {
    let boxes: Vec<_> = slabs.iter().map(|&(_, position, size)| (position, size)).collect();
    solid(
        forge,
        name,
        &boxes,
        trim + slabs.iter().map(|&(paint, position, size)| block(paint, size).at(position)).sum(),
    )
}

/// A shape that collides as it is drawn.
pub fn shaped(forge: &mut Forge, name: &str, shape: Shape) -> Result {
    forge.prefab(name, |draft, _| shaped_body(draft, name, shape).map(drop))
}

fn shaped_body(draft: &mut Draft, name: &str, shape: Shape) -> Result<Handle<Node>> {
    let root = draft.root_body(RigidBodyType::Static);
    draft.model(root, name, shape)?;
    let mesh = draft.scene.graph.find_handle_by_name_from_root("Mesh");
    draft.collider(root, [0.0; 3], ColliderShape::trimesh(vec![GeometrySource(mesh)]), 0.0);
    Ok(root)
}

pub fn write(forge: &mut Forge) -> Result {
    let tile =
        |index: i32| {
            block(if (index + index / 6) % 2 == 0 { Paving } else { PavingDark }, [2.0, 0.1, 2.0])
                .at([(index % 6 * 2 - 5) as f32, -0.05, (index / 6 * 2 - 5) as f32])
        };
    forge.prefab("floor", |draft, _| {
        let root = draft.root_body(RigidBodyType::Static);
        draft.solid_box(root, [0.0, -0.25, 0.0], [12.0, 0.5, 12.0], 1.0);
        draft.model(root, "floor", (0..36).map(tile).sum()).map(drop)
    })?;
    let trim = block(Machine, [4.0, 0.9, 0.33]).at([0.0, 0.45, 0.0])
        + block(Dark, [4.0, 0.1, 0.38]).at([0.0, 3.03, 0.0])
        + block(Dark, [0.2, 3.2, 0.42]).at([2.0, 1.6, 0.0]);
    scenery(forge, "wall", &[(Concrete, [0.0, 1.5, 0.0], [4.0, 3.0, 0.3])], trim)?;
    let cap = block(Steel, [0.36, 0.03, 0.36]).at([0.0, 0.885, 0.0])
        + block(Hazard, [0.42, 0.08, 0.42]).at([0.0, 0.04, 0.0]);
    scenery(forge, "pedestal", &[(Dark, [0.0, 0.4495, 0.0], [0.3, 0.899, 0.3])], cap)?;

    let legs = [1.12, -1.12].map(|x| (Machine, [x, 0.42, 0.0], [0.08, 0.84, 0.6]));
    let board = (Dark, [0.0, 1.45, 0.375], [2.4, 1.1, 0.05]);
    let rail = block(Machine, [2.2, 0.08, 0.05]).at([0.0, 0.25, 0.2])
        + block(Hazard, [2.44, 0.05, 0.08]).at([0.0, 2.02, 0.375]);
    scenery(
        forge,
        "bench",
        &[(Wood, [0.0, 0.87, 0.0], [2.4, 0.06, 0.8]), legs[0], legs[1], board],
        rail,
    )?;

    let steps: Vec<_> = (1..=10)
        .map(|step| step as f32)
        .map(|step| (Concrete, [0.0, step * 0.1, step * 0.3 - 0.15], [1.6, step * 0.2, 0.3]))
        .collect();
    scenery(
        forge,
        "stairs",
        &steps,
        block(Hazard, [1.56, 0.012, 0.05])
            .at_each((1..=10).map(|step| [0.0, step as f32 * 0.2, step as f32 * 0.3 - 0.268])),
    )?;
    let posts =
        block(Machine, [0.2, 0.2, 1.8]).at_corners(1.35, 1.35).upright().at([0.0, 0.9, 0.0]);
    scenery(forge, "platform", &[(Concrete, [0.0, 1.9, 0.0], [3.0, 0.2, 3.0])], posts)?;
    forge.prefab("ramp", |draft, _| {
        // It rises 2 m over 5 m.
        let (root, slope, length) =
            (draft.root_body(RigidBodyType::Static), 0.4f32.atan(), 29f32.sqrt());
        let (middle, tilt) = (
            [0.0, 1.0 - 0.1 * slope.cos(), 2.5 + 0.1 * slope.sin()],
            [-slope.to_degrees(), 0.0, 0.0],
        );
        let collider = draft.solid_box(root, middle, [1.6, 0.2, length], 1.0);
        draft.turn(collider, tilt);
        let edges =
            block(Hazard, [0.08, 0.21, length]).at_each([[0.77, 0.0, 0.0], [-0.77, 0.0, 0.0]]);
        draft
            .model(
                root,
                "ramp",
                (block(Concrete, [1.5, 0.2, length]) + edges).turned(tilt).at(middle),
            )
            .map(drop)
    })?;

    // Green hills, and a ring of blue mountains beyond them.
    let hill = |index: u32| {
        let (bearing, size) = (index as f32 * 2.4, 1.0 + (index * 7 % 5) as f32 * 0.3);
        let (paint, distance, [width, height]) =
            if index < 26 { (Grass, 520.0, [90.0, 30.0]) } else { (Haze, 900.0, [210.0, 105.0]) };
        let outline = [[1.0, 0.0], [0.5, 0.58], [0.17, 0.92], [0.0, 1.0]]
            .map(|[out, up]| [out * width * size, up * height * size]);
        let distance = distance + index as f32 * 6.0;
        lathe(paint, 7, &outline).upright().turned([0.0, bearing * 40.0, 0.0]).at([
            bearing.sin() * distance,
            -0.1,
            bearing.cos() * distance,
        ])
    };
    forge.prefab("countryside", |draft, _| {
        let grass = block(Grass, [3000.0, 2.0, 3000.0]).at([0.0, -1.1, 0.0]);
        let root = shaped_body(draft, "countryside", (0..56).map(hill).sum())?;
        draft.model(root, "grass", grass)?;
        draft.solid_box(root, [0.0, -1.1, 0.0], [3000.0, 2.0, 3000.0], 1.0);
        draft.without_shadows(root);
        Ok(())
    })
}
