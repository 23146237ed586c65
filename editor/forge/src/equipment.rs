//! Keypads, keys, padlocks, cables and quarter-turn handles. Each hangs on z = 0, and is worked from -Z.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    mission::label,
    shape::{Paint::*, Shape, Xyz, block, drum, plate, ring, rod},
};
use fulcrum_cable::{Cable, Plug};
use fulcrum_lever::{Lever, Spring};
use fulcrum_locks::{Hasp, Key, KeySwitch};
use fulcrum_mission::Readout;
use fulcrum_player::{Carryable, Socket};
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::{Button, Keypad};
use fyrox::core::color::Color;

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("keypad", keypad)?;
    write_locks(forge)?;
    write_cables(forge)?;
    forge.prefab("holder", |draft, root| {
        draft.model(
            root,
            "holder",
            rod(Steel, 0.004, [0.0, 0.05]) + rod(Steel, 0.013, [0.046, 0.05]),
        )?;
        let click = draft.sound(root, "clink")?;
        draft.script(root, |it: &mut Socket| *it.click_sound = click);
        Ok(())
    })?;
    let dial =
        plate(0.3, 0.3, 0.02).at([0.0, 0.0, -0.02]) + drum(Hazard, 32, 0.125, [-0.024, -0.01]);
    quarter_turn(forge, "isolator", dial, Spring::ToNearestEnd)?;
    let body = drum(Brass, 6, 0.03, [-0.05, 0.05]).turned([0.0, 90.0, 0.0])
        + rod(Brass, 0.022, [-0.03, 0.0]);
    quarter_turn(forge, "ball_valve", body, Spring::default())
}

/// A handle that points up, and turns clockwise by 90°.
fn quarter_turn(forge: &mut Forge, name: &str, fixed: Shape, spring: Spring) -> Result {
    forge.prefab(name, |draft, root| {
        draft.model(root, &format!("{name}_base"), fixed)?;
        let part = draft.pivot(root, "Part", [0.0, 0.0, -0.045]);
        let arm = rod(Dark, 0.02, [-0.012, 0.025])
            + block(Steel, [0.02, 0.08, 0.008]).at([0.0, 0.03, 0.0])
            + block(Grip, [0.03, 0.09, 0.02]).at([0.0, 0.1, 0.0]);
        draft.model(part, "quarter_turn", arm)?;
        let (handle, stop) =
            (draft.pivot(part, "Handle", [0.0, 0.11, 0.0]), draft.sound(root, "knock")?);
        draft.script(root, |it: &mut Lever| {
            (*it.part, *it.handle, *it.stop_sound, *it.axis, *it.reach) =
                (part, handle, stop, Vector3::z(), 0.09);
            (*it.min, *it.max, *it.overtravel, *it.spring, *it.spring_time) =
                (0.0, 90.0, 0.0, spring, 0.05);
        });
        Ok(())
    })
}

fn keypad(draft: &mut Draft, root: Handle<Node>) -> Result {
    const PITCH: f32 = 0.055;
    draft.model(root, "keypad", plate(0.21, 0.33, 0.03).at([0.0, 0.03, -0.03]))?;
    draft.script(root, |_: &mut Keypad| {});
    let (display, click) =
        (draft.pivot(root, "Display", [0.0, 0.145, -0.031]), draft.sound(root, "click")?);
    draft.script(display, |it: &mut Readout| {
        (*it.unit, *it.decimals, *it.size) = (String::new(), 0, Vector2::new(0.15, 0.05))
    });
    draft.wire((root, "typed_targets"), (display, ""))?;
    for (index, input) in "1 2 3 4 5 6 7 8 9 clear 0 enter".split(' ').enumerate() {
        let position =
            [PITCH * (1.0 - (index % 3) as f32), PITCH * (1.5 - (index / 3) as f32), -0.042];
        let key = draft.pivot(root, &format!("Key {input}"), position);
        let cap = draft.pivot(key, "Cap", ORIGIN);
        draft.model(cap, "keypad_key", block(Grip, [0.042, 0.042, 0.014]).at([0.0, 0.0, 0.007]))?;
        let words = match input {
            "clear" => "C",
            "enter" => "OK",
            digit => digit,
        };
        let face = label(draft, cap, words, [0.0, 0.0, -0.0004], [0.05, 0.05])?;
        draft.node(face).set_uniform_scale(0.62);
        draft.script(key, |it: &mut Button| {
            (*it.part, *it.travel, *it.reach, *it.click_sound) =
                (cap, Vector3::z() * 0.006, 0.026, click)
        });
        draft.wire((key, "targets"), (root, input))?;
    }
    Ok(())
}

fn write_locks(forge: &mut Forge) -> Result {
    forge.prefab("key", |draft, _| {
        let root = draft.root_body(RigidBodyType::Dynamic);
        draft.solid_box(root, [0.0, 0.0, -0.026], [0.012, 0.036, 0.05], 2000.0);
        let shape = block(Brass, [0.003, 0.009, 0.042]).at([0.0, 0.0, 0.006])
            + block(Grip, [0.008, 0.036, 0.036]).at([0.0, 0.0, -0.032]);
        draft.model(root, "key", shape)?;
        let handle = draft.pivot(root, "Handle", [0.0, 0.0, -0.034]);
        draft.script(root, |key: &mut Key| *key.handle = handle);
        Ok(())
    })?;
    forge.prefab("key_switch", |draft, root| {
        let marks = block(Cream, [0.004, 0.014, 0.003]).at([0.0, 0.034, 0.006])
            + block(Red, [0.014, 0.004, 0.003]).at([-0.034, 0.0, 0.006]);
        let barrel = rod(Steel, 0.02, [0.0, 0.01]) + block(Rubber, [0.004, 0.012, 0.002]);
        draft.model(
            root,
            "key_switch",
            plate(0.11, 0.11, 0.02).at([0.0, 0.0, 0.006]) + barrel + marks,
        )?;
        let click = draft.sound(root, "clink")?;
        draft.script(root, |it: &mut KeySwitch| *it.click_sound = click);
        draft.prefab(root, "key", ORIGIN, 0.0).map(drop)
    })?;
    forge.prefab("padlock", |draft, _| {
        let root = draft.root_body(RigidBodyType::Dynamic);
        draft.solid_box(root, [0.0, -0.035, 0.0], [0.044, 0.08, 0.022], 2000.0);
        let tag = block(Red, [0.05, 0.09, 0.002]).at([0.0, -0.075, 0.012])
            + block(Cream, [0.04, 0.025, 0.003]).at([0.0, -0.098, 0.012]);
        let shape = ring(Steel, 0.014, 0.006).stretched([1.0, 1.6, 1.0]).at([0.0, -0.018, 0.0])
            + block(Grip, [0.044, 0.048, 0.02]).at([0.0, -0.05, 0.0]);
        draft.model(root, "padlock", shape + tag)?;
        let handle = draft.pivot(root, "Handle", [0.0, -0.05, 0.0]);
        draft.script(root, |it: &mut Carryable| {
            (*it.kind, *it.handle, *it.reach) = ("padlock".into(), handle, 0.08)
        });
        Ok(())
    })?;
    forge.prefab("hasp", |draft, root| {
        let eye = ring(Steel, 0.012, 0.006).turned([0.0, 90.0, 0.0]).at([0.0, 0.01, 0.0]);
        draft.model(
            root,
            "hasp",
            eye + block(Steel, [0.006, 0.02, 0.022]).at([0.0, 0.01, 0.02])
                + block(Red, [0.045, 0.06, 0.006]).at([0.0, 0.01, 0.03]),
        )?;
        let click = draft.sound(root, "clink")?;
        draft.script(root, |it: &mut Hasp| *it.click_sound = click);
        Ok(())
    })?;
    forge.prefab("lockable_isolator", |draft, root| {
        let switch = draft.named(root, "isolator", "Switch", ORIGIN)?;
        draft.edit(switch, |it: &mut Lever| *it.start = 90.0)?;
        let hasp = draft.named(root, "hasp", "Hasp", [0.0, -0.185, -0.035])?;
        draft.edit(hasp, |it: &mut Hasp| *it.control = switch)
    })
}

fn write_cables(forge: &mut Forge) -> Result {
    let plug = rod(Grip, 0.017, [-0.035, 0.012])
        + rod(Rubber, 0.01, [-0.055, -0.03])
        + rod(Steel, 0.011, [0.01, 0.03]);
    let coupling = drum(Grip, 8, 0.028, [-0.025, 0.012]) + rod(Steel, 0.019, [-0.06, 0.03]);
    let kinds = [
        ("cable", "plug", plug, 0.012, Color::opaque(36, 38, 42)),
        ("hose", "coupling", coupling, 0.032, Color::opaque(200, 170, 40)),
    ];
    for (name, kind, shape, thickness, color) in kinds {
        forge.prefab(name, |draft, root| {
            let mut end = |end: &str, position: Xyz| -> Result<_> {
                let body = draft.body(root, end, RigidBodyType::Dynamic);
                draft.node(body).set_position(position.into());
                draft.scene.graph.try_get_mut_of_type::<RigidBody>(body)?.set_lin_damping(0.8);
                draft.solid_box(body, [0.0, 0.0, -0.01], [0.04, 0.04, 0.06], 2000.0);
                draft.model(body, kind, shape.clone())?;
                draft.script(body, |it: &mut Plug| *it.kind = kind.into());
                Ok(body)
            };
            let ends =
                (end("First plug", [0.5, 0.03, 0.0])?, end("Second plug", [-0.5, 0.03, 0.0])?);
            draft.script(root, |it: &mut Cable| {
                ((*it.first_plug, *it.second_plug), *it.thickness, *it.color) =
                    (ends, thickness, color)
            });
            Ok(())
        })?;
        let socket = if name == "hose" { "hose_socket" } else { "plug_socket" };
        forge.prefab(socket, |draft, root| {
            let radius = 0.015 + thickness / 2.0;
            let shape = plate(0.09, 0.09, 0.012).at([0.0, 0.0, 0.04])
                + rod(Brass, radius, [0.013, 0.04])
                + rod(Rubber, radius * 0.6, [0.0125, 0.02]);
            draft.model(root, socket, shape)?;
            let click = draft.sound(root, "clink")?;
            draft.script(root, |it: &mut Socket| {
                (*it.accepts, *it.distance, *it.click_sound) = (vec![kind.into()], 0.1, click)
            });
            Ok(())
        })?;
    }
    Ok(())
}
