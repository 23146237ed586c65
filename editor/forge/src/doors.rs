//! Doors, a cabinet, a chest and a ladder. Each stands on y = 0, and is worked from -Z.

use crate::{
    Result,
    draft::{Draft, Forge},
    scenery::{Slab, scenery},
    shape::{Paint::*, Shape, Xyz, block, rod},
};
use fulcrum_climbing::Climbable;
use fulcrum_lever::Door;
use fulcrum_protocol::{Holdable, prelude::*};

/// Slabs that are both drawn and solid, below `parent`.
fn solid(
    draft: &mut Draft,
    parent: Handle<Node>,
    [name, model]: [&str; 2],
    slabs: &[Slab],
    trim: Shape,
) -> Result {
    let boxes: Vec<_> = slabs.iter().map(|&(_, position, size)| (position, size)).collect();
    let body = draft.boxes(parent, name, &boxes);
    let shape =
        trim + slabs.iter().map(|&(paint, position, size)| block(paint, size).at(position)).sum();
    draft.model(body, model, shape).map(drop)
}

fn door(
    draft: &mut Draft,
    root: Handle<Node>,
    [part, handle]: [Handle<Node>; 2],
    set: impl FnOnce(&mut Door),
) -> Result {
    let (click, stop) = (draft.sound(part, "click")?, draft.sound(part, "knock")?);
    draft.script(root, |door: &mut Door| {
        (*door.part, *door.handle, *door.click_sound, *door.stop_sound) =
            (part, handle, click, stop);
        set(door);
    });
    Ok(())
}

/// An upright bar on two posts, standing `out` along Z from a face at the origin.
fn pull(length: f32, out: f32) -> Shape {
    let post = rod(Steel, 0.007, [out.min(0.0), out.max(0.0)]);
    rod(Grip, 0.013, [-length / 2.0, length / 2.0]).upright().at([0.0, 0.0, out])
        + post.at_each([0.4, -0.4].map(|share| [0.0, length * share, 0.0]))
}

/// The posts and the lintel about an opening that is 1 m wide and 2.1 m high.
const FRAME: [Slab; 3] = [
    (Dark, [0.54, 1.05, 0.0], [0.08, 2.1, 0.14]),
    (Dark, [-0.54, 1.05, 0.0], [0.08, 2.1, 0.14]),
    (Dark, [0.0, 2.14, 0.0], [1.16, 0.08, 0.14]),
];

/// A leaf's kick plate and panels, about its middle at `x`.
fn leaf_trim(x: f32) -> Shape {
    (block(Steel, [0.86, 0.22, 0.046]).at([0.0, 0.17, 0.0])
        + block(Cream, [0.56, 0.62, 0.046]).at([0.0, 1.55, 0.0]))
    .at([x, 0.0, 0.0])
}

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("hinged_door", hinged_door)?;
    forge.prefab("sliding_door", sliding_door)?;
    forge.prefab("cabinet", cabinet)?;
    forge.prefab("lid", chest)?;
    let side = |x| (Concrete, [x, 1.5, 0.0], [1.42, 3.0, 0.12]);
    let trim = block(Machine, [1.42, 0.9, 0.13]).at_each([[1.29, 0.45, 0.0], [-1.29, 0.45, 0.0]])
        + block(Dark, [4.0, 0.1, 0.2]).at([0.0, 3.03, 0.0]);
    scenery(
        forge,
        "doorway",
        &[side(1.29), side(-1.29), (Concrete, [0.0, 2.59, 0.0], [1.16, 0.82, 0.12])],
        trim,
    )?;
    forge.prefab("ladder", |draft, root| {
        // One slab, so that a body slides up it and does not catch on each rung.
        let body = draft.boxes(root, "Rungs", &[([0.0, 1.5, 0.0], [0.54, 3.0, 0.04])]);
        let rails =
            block(Hazard, [0.035, 3.0, 0.06]).at_each([[0.25, 1.5, 0.0], [-0.25, 1.5, 0.0]]);
        let rung = rod(Grip, 0.015, [-0.25, 0.25]).turned([0.0, 90.0, 0.0]);
        let rungs = rung.at_each((1..=10).map(|index| [0.0, (index as f32 * 0.3).min(2.985), 0.0]));
        draft.model(body, "ladder", rails + rungs)?;
        draft.script(root, |_: &mut Climbable| {});
        Ok(())
    })
}

/// It opens away, towards +Z.
fn hinged_door(draft: &mut Draft, root: Handle<Node>) -> Result {
    let hinges = rod(Steel, 0.012, [-0.06, 0.06])
        .upright()
        .at_each([0.3, 1.05, 1.8].map(|y| [0.497, y, 0.02]));
    solid(draft, root, ["Frame", "hinged_door_frame"], &FRAME, hinges)?;
    let part = draft.pivot(root, "Part", [0.47, 0.0, 0.0]);
    let rose = block(Steel, [0.05, 0.18, 0.052]).at([-0.89, 1.02, 0.0]);
    solid(
        draft,
        part,
        ["Leaf", "hinged_door"],
        &[(Machine, [-0.47, 1.055, 0.0], [0.98, 2.07, 0.04])],
        leaf_trim(-0.47) + rose,
    )?;
    // Turned half round, so that a rising turn about its +Z presses the handle down.
    let lever = draft.pivot(part, "Latch lever", [-0.89, 1.05, 0.0]);
    draft.turn(lever, [0.0, 180.0, 0.0]);
    let bar = rod(Grip, 0.012, [-0.13, 0.012]).turned([0.0, 90.0, 0.0]);
    draft.model(
        lever,
        "door_handle",
        rod(Steel, 0.009, [-0.07, 0.07]) + bar.at_each([[0.0, 0.0, 0.07], [0.0, 0.0, -0.07]]),
    )?;
    let handle = draft.pivot(lever, "Handle", [-0.08, 0.0, 0.07]);
    draft.pivot(handle, Holdable::OTHER_SIDE, [0.0, 0.0, -0.14]);
    door(draft, root, [part, handle], |door| *door.latch_lever = lever)
}

/// It runs on a rail, in front of its frame and of a doorway's wall.
fn sliding_door(draft: &mut Draft, root: Handle<Node>) -> Result {
    let rail = block(Steel, [2.2, 0.06, 0.07]).at([0.47, 2.19, -0.105]);
    solid(draft, root, ["Frame", "sliding_door_frame"], &FRAME, rail)?;
    let part = draft.pivot(root, "Part", [0.0, 0.0, -0.11]);
    let pulls = pull(0.3, -0.06).at([-0.43, 1.05, 0.0])
        + block(Grip, [0.04, 0.3, 0.02]).at([-0.43, 1.05, 0.022]);
    let hangers = block(Dark, [0.06, 0.14, 0.09]).at_each([[0.4, 2.17, 0.0], [-0.4, 2.17, 0.0]]);
    solid(
        draft,
        part,
        ["Leaf", "sliding_door"],
        &[(Red, [0.0, 1.08, 0.0], [1.08, 2.12, 0.04])],
        leaf_trim(0.0) + pulls + hangers,
    )?;
    let handle = draft.pivot(part, "Handle", [-0.43, 1.05, -0.06]);
    draft.pivot(handle, Holdable::OTHER_SIDE, [0.0, 0.0, 0.1]);
    door(draft, root, [part, handle], |door| {
        (*door.slides, *door.axis, *door.opening) = (true, Vector3::x(), 0.88)
    })
}

/// A tall steel locker with two shelves. Its door opens outwards.
fn cabinet(draft: &mut Draft, root: Handle<Node>) -> Result {
    let shelf = |paint, y| (paint, [0.0, y, 0.0], [0.56, 0.02, 0.4]);
    let side = |x| (Machine, [x, 0.9, 0.0], [0.02, 1.8, 0.4]);
    let back = (Machine, [0.0, 0.9, 0.21], [0.6, 1.8, 0.02]);
    let plinth = (Dark, [0.0, 0.05, 0.0], [0.56, 0.1, 0.4]);
    let case = [
        side(0.29),
        side(-0.29),
        back,
        plinth,
        shelf(Steel, 0.79),
        shelf(Steel, 1.24),
        shelf(Machine, 1.79),
    ];
    solid(draft, root, ["Case", "cabinet"], &case, Shape::default())?;
    let part = draft.pivot(root, "Part", [0.3, 0.0, -0.215]);
    let louvres = block(Dark, [0.3, 0.012, 0.006])
        .at_each([0.3, 0.34, 0.38, 1.52, 1.56, 1.6].map(|y| [-0.3, y, -0.011]));
    let leaf = [(Cream, [-0.3, 0.94, 0.0], [0.6, 1.72, 0.02])];
    solid(
        draft,
        part,
        ["Leaf", "cabinet_door"],
        &leaf,
        louvres + pull(0.16, -0.05).at([-0.54, 1.1, 0.0]),
    )?;
    let handle = draft.pivot(part, "Handle", [-0.54, 1.1, -0.05]);
    door(draft, root, [part, handle], |door| (*door.axis, *door.opening) = (-Vector3::y(), 110.0))
}

/// A chest, with a lid that lifts at the front.
fn chest(draft: &mut Draft, root: Handle<Node>) -> Result {
    let wall = |position: Xyz, size: Xyz| (Red, position, size);
    let case = [
        (Dark, [0.0, 0.01, 0.0], [0.56, 0.02, 0.36]),
        wall([0.29, 0.15, 0.0], [0.02, 0.3, 0.4]),
        wall([-0.29, 0.15, 0.0], [0.02, 0.3, 0.4]),
        wall([0.0, 0.15, 0.19], [0.56, 0.3, 0.02]),
        wall([0.0, 0.15, -0.19], [0.56, 0.3, 0.02]),
    ];
    let hinges = rod(Steel, 0.009, [-0.04, 0.04])
        .turned([0.0, 90.0, 0.0])
        .at_each([[0.18, 0.3, 0.205], [-0.18, 0.3, 0.205]]);
    solid(draft, root, ["Case", "chest"], &case, hinges)?;
    let part = draft.pivot(root, "Part", [0.0, 0.302, 0.2]);
    let grip = pull(0.16, -0.045).turned([0.0, 0.0, 90.0]).at([0.0, 0.012, -0.4]);
    let straps =
        block(Steel, [0.04, 0.004, 0.38]).at_each([[0.18, 0.025, -0.2], [-0.18, 0.025, -0.2]]);
    solid(
        draft,
        part,
        ["Lid", "chest_lid"],
        &[(Red, [0.0, 0.012, -0.2], [0.6, 0.024, 0.4])],
        grip + straps,
    )?;
    let handle = draft.pivot(part, "Handle", [0.0, 0.012, -0.445]);
    door(draft, root, [part, handle], |door| (*door.axis, *door.opening) = (Vector3::x(), 105.0))
}
