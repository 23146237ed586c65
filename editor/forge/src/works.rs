//! Machines that are made of the smaller prefabs.

use crate::{
    Result,
    dents::dentable,
    draft::{Draft, Forge, ORIGIN, wires},
    scenery::Slab,
    shape::{Paint::*, Shape, ball, block, grid_box, ring, rod},
};
use fulcrum_lever::Lever;
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::{Delay, Mover, Threshold, Watch, Zone};
use fyrox::scene::collider::ColliderShape;

/// Metres that the hoist lifts by, and the z of the face of its tower.
const LIFT: f32 = 3.6;
const TOWER: f32 = -8.0;

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("hoist", hoist)?;
    forge.prefab("gate", gate)
}

/// Adds a collider for each slab, turned about X, and returns their shape.
fn tilted(draft: &mut Draft, body: Handle<Node>, degrees: f32, slabs: &[Slab]) -> Shape {
    let solid = |&(paint, position, size): &Slab| {
        let collider = draft.solid_box(body, position, size, 1.0);
        draft.turn(collider, [degrees, 0.0, 0.0]);
        block(paint, size).turned([degrees, 0.0, 0.0]).at(position)
    };
    slabs.iter().map(solid).sum()
}

/// A wheel lifts an iron ball, and a lever lets it go down a chute that ends at the origin.
fn hoist(draft: &mut Draft, root: Handle<Node>) -> Result {
    let frame = draft.body(root, "Frame", RigidBodyType::Static);
    let (slope, length) = ((LIFT / -TOWER).atan().to_degrees(), LIFT.hypot(TOWER));
    let side = |x: f32| (Hazard, [x, LIFT / 2.0 + 0.12, TOWER / 2.0 + 0.05], [0.08, 0.45, length]);
    let mut shape =
        tilted(
            draft,
            frame,
            slope,
            &[
                (Steel, [0.0, LIFT / 2.0 - 0.05, TOWER / 2.0 - 0.02], [1.3, 0.1, length]),
                side(0.69),
                side(-0.69),
            ],
        ) + tilted(draft, frame, 4.5, &[(Dark, [0.0, 0.12, TOWER - 2.2], [1.3, 0.24, 1.6])])
            + tilted(
                draft,
                frame,
                0.0,
                &[
                    (Machine, [0.0, LIFT / 2.0 - 0.02, TOWER + 0.06], [1.46, LIFT - 0.04, 0.12]),
                    (Hazard, [0.0, 0.35, TOWER - 3.05], [1.46, 0.7, 0.1]),
                    (Machine, [-2.6, 0.8, TOWER - 2.8], [0.8, 1.6, 0.4]),
                ],
            );
    for x in [0.72, -0.72] {
        draft.solid_box(frame, [x, 2.9, TOWER - 0.7], [0.1, 5.8, 1.5], 1.0);
        // A player who gets into the trough can jump out of it.
        draft.solid_box(frame, [x, 0.35, TOWER - 2.2], [0.1, 0.7, 1.6], 1.0);
        let brace = block(Steel, [0.05, 0.07, 1.9]);
        shape = shape
            + block(Machine, [0.16, 5.8, 0.16]).at_each([0.0, -1.42].map(|z| [x, 2.9, TOWER + z]))
            + (0..4)
                .map(|bay| {
                    brace.clone().turned([45.0 - 90.0 * (bay % 2) as f32, 0.0, 0.0]).at([
                        x,
                        0.8 + 1.35 * bay as f32,
                        TOWER - 0.71,
                    ])
                })
                .sum()
            + block(Hazard, [0.08, 0.08, 1.6]).at_each([0.35, 0.66].map(|y| [x, y, TOWER - 2.25]))
            + [0.3f32, 0.6]
                .map(|share| {
                    block(Machine, [0.12, LIFT * share, 0.12]).at([
                        x,
                        LIFT * share / 2.0,
                        TOWER * share,
                    ])
                })
                .into_iter()
                .sum();
    }
    let sheave = (ring(Red, 0.5, 0.12)
        + block(Steel, [1.0, 0.06, 0.04]).around(3)
        + rod(Dark, 0.08, [-0.7, 0.7]))
    .turned([0.0, 90.0, 0.0]);
    let head = block(Hazard, [1.8, 0.2, 1.8]).at([0.0, 5.85, TOWER - 0.7])
        + sheave.at([0.0, 6.5, TOWER - 0.7])
        + block(Machine, [0.12, 0.7, 0.3]).at_each([0.6, -0.6].map(|x| [x, 6.25, TOWER - 0.7]))
        + block(Dark, [0.86, 0.05, 0.46]).at([-2.6, 1.62, TOWER - 2.8])
        + rod(Dark, 0.04, [0.0, 1.7]).turned([0.0, 90.0, 0.0]).at([-2.3, 0.06, TOWER - 2.8]);
    draft.model(frame, "hoist", shape + head)?;

    // The ball waits against the deck's side while that is up, so a reset can come at any time.
    let deck = draft.body(root, "Deck", RigidBodyType::KinematicPositionBased);
    let shape = tilted(draft, deck, 4.0, &[(Hazard, [0.0, 0.06, TOWER - 0.69], [1.26, 0.1, 1.34])])
        + tilted(draft, deck, 0.0, &[(Dark, [0.0, -1.85, TOWER - 0.69], [1.2, 3.8, 1.32])]);
    draft.model(deck, "hoist_deck", shape)?;
    draft.script(deck, |mover: &mut Mover| {
        (*mover.slide, *mover.seconds) = (Vector3::y() * LIFT, 4.0)
    });
    let stop = draft.body(root, "Stop", RigidBodyType::KinematicPositionBased);
    let shape =
        tilted(draft, stop, 0.0, &[(Red, [0.0, LIFT + 0.45, TOWER + 0.05], [1.26, 0.9, 0.1])]);
    draft.model(stop, "hoist_stop", shape)?;
    draft.script(stop, |mover: &mut Mover| {
        (*mover.slide, *mover.seconds) = (Vector3::y() * 1.2, 0.6)
    });

    let weight = draft.body(root, "Weight", RigidBodyType::Dynamic);
    draft.node(weight).set_position_xyz(0.0, 0.72, TOWER - 2.1);
    draft.node(weight).as_rigid_body_mut().set_can_sleep(false);
    draft.node(weight).as_rigid_body_mut().set_ang_damping(0.05);
    draft.collider(weight, ORIGIN, ColliderShape::ball(0.45), 1100.0);
    draft.model(weight, "weight", ball(Dark, 0.45) + ring(Hazard, 0.42, 0.08))?;

    let wheel = draft.prefab(root, "valve_wheel", [-2.6, 1.2, TOWER - 3.0], 0.0)?;
    let gauge = draft.prefab(root, "gauge", [-2.88, 1.48, TOWER - 3.0], 0.0)?;
    draft.edit(wheel, |wheel: &mut Lever| {
        (*wheel.targets, *wheel.detent_width) = (wires(&[deck, gauge]), 1.0);
        *wheel.detents = (1..24).map(|tooth| tooth as f32 * 30.0).collect();
    })?;
    draft.prefab(root, "pedestal", [-1.75, 0.0, TOWER - 3.0], 0.0)?;
    let lever = draft.prefab(root, "lever", [-1.75, 0.9, TOWER - 3.0], 0.0)?;
    draft.edit(lever, |lever: &mut Lever| {
        (*lever.start, *lever.targets) = (-45.0, wires(&[stop]))
    })?;

    draft.prefab(root, "pedestal", [-3.45, 0.0, TOWER - 3.0], 0.0)?;
    let reset = draft.prefab(root, "reset", [-3.45, 0.9, TOWER - 3.0], 0.0)?;
    let (delay, zone) = (
        draft.pivot(root, "Reset after a drop", [0.0, 1.0, -1.0]),
        draft.prefab(root, "zone", [0.0, 1.6, -2.5], 0.0)?,
    );
    draft.script(delay, |delay: &mut Delay| {
        (*delay.seconds, *delay.targets) = (8.0, wires(&[reset]))
    });
    draft.edit(zone, |zone: &mut Zone| {
        (*zone.size, *zone.watch, *zone.targets) =
            (Vector3::repeat(1.0), Watch::Things, wires(&[delay]))
    })?;
    let sound = draft.running_sound(root, "winch", 0.6)?;
    draft.scene.graph[sound].set_position_xyz(0.0, 2.0, TOWER);
    draft.edit(deck, |mover: &mut Mover| *mover.running_sound = sound)
}

/// A 4 m length of wall that is one steel plate. A deep dent brings it down flat, away from -Z.
fn gate(draft: &mut Draft, root: Handle<Node>) -> Result {
    let frame = draft.body(root, "Frame", RigidBodyType::Static);
    let post = |x| (Dark, [x, 1.9, 0.0], [0.4, 3.8, 0.5]);
    let shape = tilted(
        draft,
        frame,
        0.0,
        &[post(2.0), post(-2.0), (Hazard, [0.0, 3.55, 0.0], [4.6, 0.5, 0.56])],
    );
    draft.model(frame, "gate_frame", shape)?;
    let leaf = draft.body(root, "Leaf", RigidBodyType::KinematicPositionBased);
    draft.solid_box(leaf, [0.0, 1.6, 0.0], [3.6, 3.2, 0.06], 1.0);
    let paint = |at: Vector3<f32>| match at.y {
        y if y.abs() < 0.2 => {
            if at.x.rem_euclid(0.8) < 0.4 {
                Hazard
            } else {
                Dark
            }
        }
        y if y.abs() > 1.4 || at.x.abs() > 1.6 => Machine,
        _ => Steel,
    };
    draft.model(leaf, "gate_leaf", grid_box(paint, [3.6, 3.2, 0.06], 0.1).at([0.0, 1.6, 0.0]))?;
    let caved = draft.pivot(root, "Caved in", [0.0, 3.5, 0.0]);
    draft.script(caved, |threshold: &mut Threshold| *threshold.targets = wires(&[root]));
    draft.script(root, |mover: &mut Mover| {
        (*mover.part, *mover.slide, *mover.swing, *mover.axis, *mover.seconds) =
            (leaf, Vector3::zeros(), 86.0, Vector3::x(), 2.5)
    });
    dentable(draft, leaf, "clang", |deformer| {
        (*deformer.radius, *deformer.max_depth, *deformer.strength, *deformer.targets) =
            (1.4, 0.5, 3.0, wires(&[caved]))
    })
}
