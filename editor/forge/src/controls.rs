//! The lever plugin's prefabs. Each stands on y = 0 or hangs on z = 0, and is worked from -Z.

use crate::{
    Result,
    draft::{Draft, Forge},
    shape::{Paint::*, Shape, Xyz, ball, block, drum, foot, plate, rod, wheel},
};
use fulcrum_lever::{Joystick, Lever, Slider, Spring, Style};
use fulcrum_protocol::prelude::*;
use fyrox::scene::sound::Sound;

/// A fixed shape, and a moving one with its place and its handle.
struct Look {
    fixed: Shape,
    pivot: Xyz,
    moving: Shape,
    handle: Xyz,
}

struct Nodes {
    part: Handle<Node>,
    handle: Handle<Node>,
    click: Handle<Sound>,
    stop: Handle<Sound>,
}

fn assemble(
    draft: &mut Draft,
    root: Handle<Node>,
    name: &str,
    look: Look,
    stop: &str,
) -> Result<Nodes> {
    draft.model(root, &format!("{name}_base"), look.fixed)?;
    let part = draft.pivot(root, "Part", look.pivot);
    draft.model(part, name, look.moving)?;
    Ok(Nodes {
        part,
        handle: draft.pivot(part, "Handle", look.handle),
        click: draft.sound(root, "click")?,
        stop: draft.sound(root, stop)?,
    })
}

fn lever(
    forge: &mut Forge,
    name: &str,
    look: Look,
    stop: &str,
    set: impl FnOnce(&mut Lever),
) -> Result {
    forge.prefab(name, |draft, root| {
        let nodes = assemble(draft, root, name, look, stop)?;
        draft.script(root, |lever: &mut Lever| {
            (*lever.part, *lever.handle, *lever.click_sound, *lever.stop_sound) =
                (nodes.part, nodes.handle, nodes.click, nodes.stop);
            set(lever);
        });
        Ok(())
    })
}

/// `solid` has the boxes that the base collides as, and then the part's.
fn slider(
    forge: &mut Forge,
    name: &str,
    look: Look,
    solid: [&[(Xyz, Xyz)]; 2],
    set: impl FnOnce(&mut Slider),
) -> Result {
    forge.prefab(name, |draft, root| {
        let nodes = assemble(draft, root, name, look, "knock")?;
        draft.script(root, |slider: &mut Slider| {
            (*slider.part, *slider.handle, *slider.click_sound, *slider.stop_sound) =
                (nodes.part, nodes.handle, nodes.click, nodes.stop);
            set(slider);
        });
        for ((parent, name), boxes) in [(root, "Case"), (nodes.part, "Tray")].into_iter().zip(solid)
        {
            if !boxes.is_empty() {
                draft.boxes(parent, name, boxes);
            }
        }
        Ok(())
    })
}

fn across(shape: Shape) -> Shape {
    shape.turned([0.0, 90.0, 0.0])
}

/// Two round cheeks on a foot, with an axle at `height`.
fn bearing(radius: f32, height: f32) -> Shape {
    let cheeks = across(
        rod(Machine, radius, [0.016, 0.04])
            + rod(Machine, radius, [-0.04, -0.016])
            + rod(Dark, radius * 0.8, [-0.02, 0.02])
            + drum(Brass, 6, 0.016, [-0.05, 0.05]),
    );
    foot(0.15, 2.0 * radius + 0.07, 0.02)
        + block(Machine, [0.082, height, 2.0 * radius]).at([0.0, height / 2.0, 0.0])
        + cheeks.at([0.0, height, 0.0])
}

pub fn write(forge: &mut Forge) -> Result {
    write_arms(forge)?;
    write_wheels(forge)?;
    write_sliders(forge)?;
    forge.prefab("joystick", |draft, root| {
        let boot = ball(Dark, 0.04)
            + rod(Steel, 0.009, [0.0, 0.12]).upright()
            + (rod(Grip, 0.019, [0.1, 0.19]) + ball(Grip, 0.024).at([0.0, 0.0, 0.195])).upright();
        let look = Look {
            fixed: foot(0.16, 0.16, 0.03) + rod(Steel, 0.052, [0.02, 0.038]).upright(),
            pivot: [0.0, 0.03, 0.0],
            moving: boot,
            handle: [0.0, 0.16, 0.0],
        };
        let nodes = assemble(draft, root, "joystick", look, "clink")?;
        draft.script(root, |stick: &mut Joystick| {
            (*stick.part, *stick.handle, *stick.stop_sound) =
                (nodes.part, nodes.handle, nodes.click)
        });
        Ok(())
    })
}

fn write_arms(forge: &mut Forge) -> Result {
    let arm = (rod(Steel, 0.011, [0.0, 0.3])
        + rod(Brass, 0.016, [0.27, 0.295])
        + rod(Grip, 0.02, [0.29, 0.39])
        + ball(Grip, 0.028).at([0.0, 0.0, 0.395]))
    .upright();
    let look = Look {
        fixed: bearing(0.065, 0.07),
        pivot: [0.0, 0.07, 0.0],
        moving: arm,
        handle: [0.0, 0.35, 0.0],
    };
    lever(forge, "lever", look, "knock", |lever| *lever.axis = -Vector3::x())?;

    const NOTCHES: [f32; 4] = [-30.0, -10.0, 10.0, 30.0];
    let marks: Shape = NOTCHES
        .map(|angle| {
            block(Cream, [0.084, 0.008, 0.005])
                .at([0.0, 0.098, 0.0])
                .turned([angle, 0.0, 0.0])
                .at([0.0, 0.04, 0.0])
        })
        .into_iter()
        .sum();
    let arm = block(Steel, [0.012, 0.23, 0.022]).at([0.0, 0.115, 0.0])
        + across(rod(Grip, 0.02, [-0.055, 0.055])).at([0.0, 0.24, 0.0]);
    let fixed = bearing(0.1, 0.1) + marks.at([0.0, 0.06, 0.0]);
    lever(
        forge,
        "throttle",
        Look { fixed, pivot: [0.0, 0.1, 0.0], moving: arm, handle: [0.0, 0.24, 0.0] },
        "knock",
        |lever| {
            (*lever.min, *lever.max, *lever.start) = (-30.0, 30.0, -30.0);
            (*lever.detents, *lever.spring, *lever.spring_time) =
                (NOTCHES.into(), Spring::ToNearestDetent, 0.05);
        },
    )?;

    let fixed = foot(0.09, 0.12, 0.025) + drum(Steel, 6, 0.02, [0.02, 0.038]).upright();
    let bat = (rod(Steel, 0.006, [0.0, 0.06]) + rod(Grip, 0.012, [0.05, 0.095])).upright();
    lever(
        forge,
        "switch",
        Look { fixed, pivot: [0.0, 0.025, 0.0], moving: bat, handle: [0.0, 0.08, 0.0] },
        "clink",
        |lever| {
            (*lever.min, *lever.max, *lever.start, *lever.reach) = (-25.0, 25.0, -25.0, 0.08);
            (*lever.spring, *lever.spring_time) = (Spring::ToNearestEnd, 0.02);
        },
    )
}

fn write_wheels(forge: &mut Forge) -> Result {
    let as_wheel = |lever: &mut Lever| {
        (*lever.axis, *lever.style, *lever.overtravel) = (Vector3::z(), Style::Wheel, 0.0)
    };
    let bonnet = rod(Machine, 0.085, [-0.025, 0.0])
        + drum(Steel, 6, 0.009, [-0.033, -0.02]).at([0.068, 0.0, 0.0]).around(6)
        + rod(Machine, 0.045, [-0.08, 0.0])
        + rod(Brass, 0.014, [-0.13, 0.0]);
    lever(
        forge,
        "valve_wheel",
        Look {
            fixed: bonnet,
            pivot: [0.0, 0.0, -0.13],
            moving: wheel(0.18, 5),
            handle: [0.0, 0.18, 0.0],
        },
        "knock",
        |lever| {
            as_wheel(lever);
            (*lever.min, *lever.max, *lever.weight, *lever.coast) = (0.0, 720.0, 0.06, 0.25);
        },
    )?;

    let column = plate(0.16, 0.16, 0.02).at([0.0, 0.0, -0.02]) + rod(Dark, 0.03, [-0.17, 0.0]);
    let moving = wheel(0.19, 3) + block(Cream, [0.02, 0.036, 0.036]).at([0.0, 0.19, 0.0]);
    lever(
        forge,
        "steering_wheel",
        Look { fixed: column, pivot: [0.0, 0.0, -0.18], moving, handle: [0.0, 0.19, 0.0] },
        "knock",
        |lever| {
            as_wheel(lever);
            (*lever.min, *lever.max, *lever.spring, *lever.spring_time) =
                (-180.0, 180.0, Spring::ToValue, 0.4);
        },
    )?;

    let ticks: Shape = (-3..=3)
        .map(|tick| {
            block(Cream, [0.004, 0.012, 0.003]).at([0.0, 0.052, -0.015]).turned([
                0.0,
                0.0,
                45.0 * tick as f32,
            ])
        })
        .sum();
    let moving = drum(Grip, 8, 0.03, [-0.035, 0.0])
        + rod(Dark, 0.04, [-0.008, 0.0])
        + block(Cream, [0.005, 0.022, 0.004]).at([0.0, 0.015, -0.035]);
    let fixed = plate(0.14, 0.14, 0.015).at([0.0, 0.0, -0.015]) + ticks;
    lever(
        forge,
        "knob",
        Look { fixed, pivot: [0.0, 0.0, -0.015], moving, handle: [0.0, 0.0, -0.025] },
        "clink",
        |lever| {
            (*lever.axis, *lever.style, *lever.overtravel, *lever.reach) =
                (Vector3::z(), Style::Knob, 0.0, 0.08);
            (*lever.min, *lever.max) = (-135.0, 135.0);
        },
    )
}

fn write_sliders(forge: &mut Forge) -> Result {
    let ticks = block(Cream, [0.016, 0.003, 0.004])
        .at_each((0..=6).map(|tick| [0.025, 0.025, -0.15 + 0.05 * tick as f32]));
    let fixed =
        foot(0.11, 0.4, 0.025) + block(Dark, [0.012, 0.004, 0.33]).at([0.0, 0.025, 0.0]) + ticks;
    let moving = block(Steel, [0.008, 0.04, 0.02]).at([0.0, 0.02, 0.0])
        + block(Grip, [0.06, 0.035, 0.035]).at([0.0, 0.045, 0.0]);
    slider(
        forge,
        "slider",
        Look { fixed, pivot: [0.0, 0.025, -0.15], moving, handle: [0.0, 0.045, 0.0] },
        [&[], &[]],
        |_| {},
    )?;

    let walls = |paint, [x, y, z]: Xyz, thickness: f32| {
        block(paint, [x, thickness, z]).at([0.0, thickness / 2.0, 0.0])
            + block(paint, [thickness, y, z])
                .at_each([-1.0, 1.0].map(|side| [side * (x - thickness) / 2.0, y / 2.0, 0.0]))
            + block(paint, [x, y, thickness]).at([0.0, y / 2.0, (z - thickness) / 2.0])
    };
    let fixed = walls(Machine, [0.38, 0.16, 0.36], 0.016)
        + block(Machine, [0.39, 0.018, 0.37]).at([0.0, 0.165, 0.0]);
    let pull = across(rod(Grip, 0.012, [-0.07, 0.07])).at([0.0, 0.065, -0.225])
        + rod(Steel, 0.006, [-0.225, -0.19]).at_each([[0.055, 0.065, 0.0], [-0.055, 0.065, 0.0]]);
    let moving = walls(Steel, [0.335, 0.11, 0.33], 0.006).at([0.0, 0.0, -0.012])
        + block(Cream, [0.37, 0.145, 0.016]).at([0.0, 0.062, -0.186])
        + pull;
    slider(
        forge,
        "drawer",
        Look { fixed, pivot: [0.0, 0.02, 0.0], moving, handle: [0.0, 0.065, -0.225] },
        [
            &[
                ([0.0, 0.165, 0.0], [0.39, 0.018, 0.37]),
                ([0.182, 0.08, 0.0], [0.016, 0.16, 0.36]),
                ([-0.182, 0.08, 0.0], [0.016, 0.16, 0.36]),
                ([0.0, 0.08, 0.172], [0.38, 0.16, 0.016]),
            ],
            &[
                ([0.0, -0.002, -0.012], [0.335, 0.016, 0.33]),
                ([0.1645, 0.055, -0.012], [0.006, 0.11, 0.33]),
                ([-0.1645, 0.055, -0.012], [0.006, 0.11, 0.33]),
                ([0.0, 0.055, 0.153], [0.335, 0.11, 0.012]),
                ([0.0, 0.062, -0.186], [0.37, 0.145, 0.016]),
            ],
        ],
        |slider| {
            (*slider.axis, *slider.max, *slider.coast) = (-Vector3::z(), 0.28, 0.12);
        },
    )
}
