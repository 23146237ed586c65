//! Tools beyond the plain wrench, and the screws that they turn. Each tool's +Z goes into the hole.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN, wires},
    screws::{Turner, boss, fastener},
    shape::{Paint::*, Shape, Xyz, block, drum, lathe, rod, threaded},
};
use fulcrum_mission::Readout;
use fulcrum_protocol::prelude::*;
use fulcrum_screw::{Head, Screw, Size, Tip, Wrench};

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("torque_wrench", torque_wrench)?;
    forge.prefab("power_driver", power_driver)?;
    for (tool, screw, tip, head, blades) in [
        ("screwdriver", "slotted_screw", Tip::Slotted, Head::Slotted, 1),
        ("cross_screwdriver", "cross_screw", Tip::Cross, Head::Cross, 2),
    ] {
        let crossed = |shape: Shape| {
            (0..blades).map(|it| shape.clone().turned([0.0, 0.0, 90.0 * it as f32])).sum::<Shape>()
        };
        forge.prefab(tool, |draft, _| {
            let root = draft.root_body(RigidBodyType::Dynamic);
            draft.solid_box(root, [0.0, 0.0, -0.11], [0.028, 0.028, 0.21], 900.0);
            let shape = crossed(block(Steel, [0.007, 0.0014, 0.016]).at([0.0, 0.0, -0.007]))
                + rod(Steel, 0.003, [-0.115, -0.01])
                + rod(Rubber, 0.011, [-0.125, -0.105])
                + drum(Grip, 8, 0.016, [-0.215, -0.12]);
            draft.model(root, tool, shape)?;
            let (handle, click) =
                (draft.pivot(root, "Handle", [0.0, 0.0, -0.165]), draft.sound(root, "click")?);
            draft.script(root, |it: &mut Wrench| {
                (*it.tip, *it.handle, *it.click_sound) = (tip, handle, click)
            });
            // Its blade leaves the fist on the thumb's side.
            draft.grip(root, [0.0, 0.0, -0.165], [90.0, 0.0, 0.0], 0.0, false);
            Ok(())
        })?;
        forge.prefab(screw, |draft, root| {
            // Class 4.8, as such screws usually are.
            draft.script(root, |it: &mut Screw| {
                (*it.size, *it.turns, *it.preload) = (Size::M6, 4.0, 4.6)
            });
            draft.model(root, "boss_m6", boss(0.003))?;
            let shape = lathe(
                Grip,
                16,
                &[[0.0, -0.008], [0.005, -0.0078], [0.007, -0.006], [0.007, -0.004], [0.0, -0.004]],
            ) + crossed(
                block(Rubber, [if blades == 1 { 0.0125 } else { 0.008 }, 0.0016, 0.002])
                    .at([0.0, 0.0, -0.0073]),
            ) + threaded(Steel, 0.003, 0.001, [-0.004, 0.006]);
            let (handle, box_size) = ([0.0, 0.0, -0.007], [0.014, 0.014, 0.014]);
            fastener(
                draft,
                root,
                Turner { name: screw, shape, head, handle, box_centre: -0.004, box_size },
            )
        })?;
    }
    Ok(())
}

/// A readout of the torque that a tool is set to.
fn display(
    draft: &mut Draft,
    root: Handle<Node>,
    position: Xyz,
    [width, height]: [f32; 2],
) -> Handle<Node> {
    let display = draft.pivot(root, "Display", position);
    draft.script(display, |it: &mut Readout| {
        (*it.unit, *it.decimals, *it.size) = ("N·m".into(), 0, Vector2::new(width, height))
    });
    display
}

/// It is held as the plain wrench is.
fn torque_wrench(draft: &mut Draft, _: Handle<Node>) -> Result {
    let root = draft.root_body(RigidBodyType::Dynamic);
    draft.solid_box(root, [-0.125, 0.0, -0.014], [0.31, 0.045, 0.028], 1500.0);
    let along = |shape: Shape| shape.turned([0.0, 90.0, 0.0]).at([0.0, 0.0, -0.016]);
    let shape = rod(Steel, 0.021, [-0.012, 0.004])
        + rod(Dark, 0.025, [-0.028, -0.008])
        + along(
            rod(Steel, 0.009, [-0.16, -0.015])
                + rod(Grip, 0.015, [-0.27, -0.155])
                + rod(Rubber, 0.017, [-0.285, -0.268]),
        )
        + block(Red, [0.1, 0.04, 0.024]).at([-0.098, 0.0, -0.017]);
    draft.model(root, "torque_wrench", shape)?;
    let (handle, click, snap) = (
        draft.pivot(root, "Handle", [-0.21, 0.0, -0.016]),
        draft.sound(root, "click")?,
        draft.sound(root, "snap")?,
    );
    let display = display(draft, root, [-0.098, 0.0, -0.0295], [0.088, 0.03]);
    draft.script(root, |it: &mut Wrench| {
        (*it.handle, *it.click_sound, *it.torque_sound, *it.torque_targets) =
            (handle, click, snap, wires(&[display]));
        (*it.torque, *it.torque_steps) = (100.0, vec![20.0, 50.0, 100.0, 200.0, 300.0, 440.0]);
    });
    draft.grip(root, [-0.21, 0.0, -0.016], [0.0, 0.0, -90.0], 0.0, false);
    draft.grip(root, [-0.1, 0.0, -0.011], [0.0, 0.0, -90.0], 0.0, true);
    Ok(())
}

fn power_driver(draft: &mut Draft, _: Handle<Node>) -> Result {
    let root = draft.root_body(RigidBodyType::Dynamic);
    draft.solid_box(root, [0.0, 0.0, -0.125], [0.06, 0.06, 0.21], 900.0);
    draft.solid_box(root, [0.0, -0.105, -0.17], [0.06, 0.15, 0.07], 900.0);
    let shape = rod(Dark, 0.026, [-0.1, -0.075])
        + rod(Machine, 0.031, [-0.23, -0.098])
        + block(Grip, [0.034, 0.11, 0.042]).at([0.0, -0.08, -0.175])
        + block(Rubber, [0.016, 0.026, 0.02]).at([0.0, -0.048, -0.148])
        + block(Rubber, [0.066, 0.045, 0.095]).at([0.0, -0.157, -0.16])
        + block(Dark, [0.058, 0.028, 0.03]).at([0.0, 0.036, -0.215]);
    draft.model(root, "power_driver", shape)?;
    let bit = draft.pivot(root, "Bit", ORIGIN);
    draft.model(
        bit,
        "power_driver_bit",
        drum(Steel, 6, 0.004, [-0.04, 0.0]) + drum(Rubber, 8, 0.02, [-0.076, -0.035]),
    )?;
    let switch = draft.pivot(root, "Switch", [0.0, -0.004, -0.233]);
    draft.model(
        switch,
        "power_driver_switch",
        block(Red, [0.008, 0.028, 0.006]).at([0.0, 0.004, 0.0]),
    )?;
    let handle = draft.pivot(root, "Handle", [0.0, -0.08, -0.175]);
    let [click, knock, whine] = ["click", "snap", "whine"].map(|name| draft.sound(root, name));
    let (sounds, display) =
        ((click?, knock?, whine?), display(draft, root, [0.0, 0.036, -0.2305], [0.052, 0.02]));
    draft.script(root, |it: &mut Wrench| {
        (*it.click_sound, *it.torque_sound, *it.motor_sound) = sounds;
        (*it.tip, *it.speed, *it.clockwise, *it.handle, *it.switch, *it.bit) =
            (Tip::Any, 180.0, true, handle, switch, bit);
        (*it.torque, *it.torque_steps, *it.torque_targets) =
            (4.0, vec![2.0, 4.0, 8.0, 16.0], wires(&[display]));
    });
    draft.grip(root, [0.0, -0.08, -0.175], ORIGIN, 0.0, false);
    Ok(())
}
