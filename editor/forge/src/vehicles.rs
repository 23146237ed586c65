//! The path follower's prefabs. Each faces +Z, with its origin on the ground.

use crate::{
    Result,
    draft::{Draft, Forge},
    shape::{Paint::*, Shape, block, drum, lathe, rod},
};
use fulcrum_lever::Lever;
use fulcrum_path_follower::{Mode, Path, PathFollower, Waypoint};
use fulcrum_protocol::{Wire, prelude::*};
use fulcrum_wiring::{Impact, Speaker};
use fyrox::scene::collider::ColliderShape;

const DECK: f32 = 0.55;

/// A flat truck, and its four wheels.
fn truck(draft: &mut Draft, set: impl FnOnce(&mut PathFollower)) -> Result<Handle<Node>> {
    let root = draft.root_body(RigidBodyType::Dynamic);
    // It is far too long to pass through anything in a step, and a sweep against hills is slow.
    draft.node(root).as_rigid_body_mut().enable_ccd(false);
    draft.solid_box(root, [0.0, DECK - 0.125, 0.0], [1.8, 0.25, 3.0], 0.0);
    let planks = block(Wood, [0.2, 0.04, 2.7])
        .at_each((-3..=3).map(|plank| [plank as f32 * 0.205, DECK - 0.02, 0.0]));
    let bumpers = block(Hazard, [1.8, 0.18, 0.14])
        .at_each([[0.0, DECK - 0.11, 1.43], [0.0, DECK - 0.11, -1.43]]);
    let lamps =
        rod(Glow, 0.05, [1.49, 1.51]).at_each([[0.6, DECK - 0.11, 0.0], [-0.6, DECK - 0.11, 0.0]]);
    let axles = rod(Dark, 0.05, [-0.85, 0.85])
        .turned([0.0, 90.0, 0.0])
        .at_each([[0.0, 0.33, 1.0], [0.0, 0.33, -1.0]]);
    let body = draft.model(
        root,
        "truck",
        block(Machine, [1.48, 0.22, 2.8]).at([0.0, DECK - 0.14, 0.0])
            + planks
            + bumpers
            + lamps
            + axles,
    )?;
    crate::dents::dentable(draft, body, "clang", |deformer| {
        (*deformer.radius, *deformer.strength) = (0.8, 12.0)
    })?;
    let tyre = lathe(
        Dark,
        20,
        &[[0.2, -0.09], [0.3, -0.11], [0.34, -0.07], [0.34, 0.07], [0.3, 0.11], [0.2, 0.09]],
    );
    let hub = rod(Cream, 0.205, [-0.07, 0.07])
        + drum(Steel, 6, 0.02, [-0.09, 0.09]).at([0.12, 0.0, 0.0]).around(5)
        + rod(Red, 0.06, [-0.1, 0.1]);
    let mut wheels = Vec::new();
    for (name, x, z) in [
        ("Front left", 0.88, 1.0),
        ("Front right", -0.88, 1.0),
        ("Rear left", 0.88, -1.0),
        ("Rear right", -0.88, -1.0),
    ] {
        let wheel = draft.pivot(root, name, [x, 0.34, z]);
        draft.model(wheel, "truck_wheel", (tyre.clone() + hub.clone()).turned([0.0, 90.0, 0.0]))?;
        wheels.push(wheel);
    }
    draft.script(root, |follower: &mut PathFollower| {
        *follower.wheels = wheels;
        set(follower);
    });
    Ok(root)
}

fn add_engine(draft: &mut Draft, root: Handle<Node>) -> Result {
    let sound = draft.running_sound(root, "engine", 0.5)?;
    draft.edit(root, |follower: &mut PathFollower| *follower.running_sound = sound)
}

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("waypoint", |draft, root| {
        draft.script(root, |_: &mut Waypoint| {});
        Ok(())
    })?;
    forge.prefab("path", |draft, root| {
        draft.script(root, |_: &mut Path| {});
        Ok(())
    })?;
    forge.prefab("vehicle", |draft, _| {
        truck(draft, |_| {}).and_then(|root| add_engine(draft, root))
    })?;
    forge.prefab("cart", cart)?;
    forge.prefab("rail_cart", rail_cart)?;
    forge.prefab("moving_target", |draft, _| {
        let root = truck(draft, |follower| {
            (*follower.mode, *follower.max_speed) = (Mode::BackAndForth, 2.0)
        })?;
        let rings: Shape = [Cream, Red, Cream, Red]
            .into_iter()
            .zip([0.6, 0.46, 0.3, 0.14])
            .map(|(paint, radius)| {
                drum(paint, 32, radius, [-0.06 + radius * 0.05, 0.06 - radius * 0.05])
            })
            .sum();
        draft.model(
            root,
            "target",
            rings.turned([0.0, 90.0, 0.0]).at([0.0, 1.7, 0.0])
                + block(Steel, [0.05, 0.6, 0.1]).at([0.0, DECK + 0.3, 0.0]),
        )?;
        let face = draft.collider(root, [0.0, 1.7, 0.0], ColliderShape::cylinder(0.05, 0.6), 0.0);
        draft.turn(face, [0.0, 0.0, 90.0]);
        draft.node(face).set_name("Face");
        let sound = draft.sound(face, "chime")?;
        draft.script(face, |impact: &mut Impact| *impact.sound = sound);
        add_engine(draft, root)
    })
}

/// The truck with a desk, and a step to board it by.
fn boardable(draft: &mut Draft) -> Result<Handle<Node>> {
    let root = truck(draft, |_| {})?;
    draft.solid_box(root, [0.0, DECK + 0.45, 1.2], [1.3, 0.9, 0.35], 0.0);
    draft.solid_box(root, [0.0, 0.265, -1.65], [1.0, 0.03, 0.34], 0.0);
    let desk = block(Machine, [1.3, 0.88, 0.35]).at([0.0, DECK + 0.44, 1.2])
        + block(Dark, [1.36, 0.03, 0.4]).at([0.0, DECK + 0.885, 1.2]);
    let step = block(Steel, [1.0, 0.03, 0.34]).at([0.0, 0.265, -1.65])
        + block(Dark, [0.04, 0.16, 0.06]).at_each([[0.45, 0.33, -1.5], [-0.45, 0.33, -1.5]]);
    draft.model(root, "cart_desk", desk + step)?;
    Ok(root)
}

/// It keeps to its path, as fast as its throttle says. Railings keep the rider on.
fn rail_cart(draft: &mut Draft, _: Handle<Node>) -> Result {
    let root = boardable(draft)?;
    let mut railings = Shape::default();
    for x in [0.72, -0.72] {
        draft.solid_box(root, [x, DECK + 0.5, 0.0], [0.05, 1.0, 2.7], 0.0);
        railings = railings
            + rod(Hazard, 0.025, [-1.35, 1.35]).at_each([0.5, 1.0].map(|y| [x, DECK + y, 0.0]))
            + rod(Hazard, 0.025, [0.0, 1.0])
                .upright()
                .at_each([-1.33, 0.0, 1.33].map(|z| [x, DECK, z]));
    }
    draft.model(root, "cart_railings", railings)?;
    let (throttle, motor) = (
        draft.prefab(root, "throttle", [-0.3, DECK + 0.9, 1.18], 0.0)?,
        draft.sound(root, "motor")?.to_base(),
    );
    draft.script(motor, |speaker: &mut Speaker| (*speaker.loops, *speaker.volume) = (true, 0.5));
    let targets =
        [(root, "speed"), (motor, "")].map(|(target, input)| Wire { target, input: input.into() });
    draft.edit(throttle, |lever: &mut Lever| *lever.targets = targets.into())
}

/// It is driven by a steering wheel, a throttle and a switch for reverse.
fn cart(draft: &mut Draft, _: Handle<Node>) -> Result {
    let root = boardable(draft)?;
    draft.model(
        root,
        "cart_column",
        block(Machine, [0.2, 0.26, 0.2]).at([0.0, DECK + 0.98, 1.16]),
    )?;
    let wheel = draft.prefab(root, "steering_wheel", [0.0, DECK + 1.02, 1.07], 0.0)?;
    draft.turn(wheel, [25.0, 0.0, 0.0]);
    let throttle = draft.prefab(root, "throttle", [-0.45, DECK + 0.9, 1.18], 0.0)?;
    let reverse = draft.prefab(root, "switch", [0.45, DECK + 0.9, 1.15], 180.0)?;
    for (control, input) in [(wheel, "steering"), (throttle, "throttle"), (reverse, "reverse")] {
        draft.edit(control, |lever: &mut Lever| {
            *lever.targets = vec![Wire { target: root, input: input.into() }]
        })?;
    }
    draft.edit(wheel, |lever: &mut Lever| *lever.other_hand = throttle)?;
    add_engine(draft, root)
}
