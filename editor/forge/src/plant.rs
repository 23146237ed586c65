//! A plant room, and the fixed plant in it. Each stands on y = 0, and is worked from -Z.

use crate::{
    Result,
    draft::Forge,
    flanges::{BORE, frame, washer},
    scenery::{scenery, solid},
    shape::{
        Paint::{self, *},
        Shape, Xyz, ball, block, drum, lathe, ring, rod,
    },
};
use fyrox::{
    core::color::Color,
    scene::{
        base::BaseBuilder,
        light::{BaseLightBuilder, point::PointLightBuilder},
    },
};

/// Metres up to the pump's shaft and its pipes, and back from its flange to those pipes.
pub const SHAFT: f32 = 1.2;
const PIPE: f32 = 0.17;
/// Metres to each side at which the valves are.
pub const VALVES: f32 = 1.45;
/// The room's inside: half its width, half its depth, and its height.
pub const ROOM: Xyz = [4.0, 3.2, 3.4];

fn along_x(shape: Shape) -> Shape {
    shape.turned([0.0, 90.0, 0.0])
}

/// A bolted joint in a pipe along Z.
fn joint(paint: Paint, radius: f32) -> Shape {
    drum(paint, 20, radius + 0.05, [-0.026, -0.002])
        + drum(paint, 20, radius + 0.05, [0.002, 0.026])
        + rod(Rubber, radius + 0.04, [-0.004, 0.004])
        + drum(Steel, 6, 0.011, [-0.04, 0.04]).at([radius + 0.028, 0.0, 0.0]).around(8)
}

pub fn write(forge: &mut Forge) -> Result {
    room(forge)?;
    pump(forge)?;
    pipework(forge)?;
    let doors = block(Cabinet, [1.14, 1.72, 0.02]).at([0.0, 1.06, -0.245])
        + block(Dark, [0.5, 0.012, 0.012])
            .at_each((0..7).map(|it| [0.0, 0.35 + 0.035 * it as f32, -0.256]))
        + block(Steel, [0.025, 0.1, 0.02]).at_each([0.5, 1.6].map(|y| [0.565, y, -0.255]))
        + rod(Steel, 0.022, [1.95, 3.0])
            .upright()
            .at_each([-0.3, -0.2, 0.25].map(|x| [x, 0.0, 0.15]));
    scenery(
        forge,
        "control_cabinet",
        &[
            (Cabinet, [0.0, 1.05, 0.0], [1.2, 1.8, 0.49]),
            (Dark, [0.0, 0.075, 0.0], [1.16, 0.15, 0.45]),
        ],
        doors,
    )?;
    let rails = block(Machine, [1.56, 0.04, 0.04]).at_each([0.8, 1.9].map(|y| [0.0, y, 0.0]))
        + block(Machine, [0.04, 1.9, 0.04]).at_each([0.76, -0.76].map(|x| [x, 0.95, 0.0]));
    scenery(forge, "tool_board", &[(Wood, [0.0, 1.35, 0.01], [1.5, 1.1, 0.02])], rails)?;
    forge.prefab("ceiling_light", |draft, root| {
        let tubes = along_x(rod(Glow, 0.018, [-0.6, 0.6]))
            .at_each([0.045, -0.045].map(|z| [0.0, -0.37, z]));
        let hangers =
            rod(Steel, 0.005, [-0.3, 0.0]).upright().at_each([0.5, -0.5].map(|x| [x, 0.0, 0.0]));
        let fitting = draft.model(
            root,
            "ceiling_light",
            block(Cabinet, [1.28, 0.05, 0.2]).at([0.0, -0.32, 0.0]) + tubes + hangers,
        )?;
        draft.without_shadows(fitting);
        let light = BaseLightBuilder::new(BaseBuilder::new().with_cast_shadows(false))
            .with_scatter_enabled(false)
            .with_color(Color::opaque(255, 246, 228))
            .with_intensity(1.3);
        draft.add(
            root,
            "Light",
            [0.0, -0.7, 0.0],
            PointLightBuilder::new(light).with_radius(6.0).build_node(),
        );
        Ok(())
    })
}

fn room(forge: &mut Forge) -> Result {
    let [x, z, height] = ROOM;
    let mut slabs = vec![
        (Paving, [0.0, -0.15, 0.0], [2.0 * x + 0.6, 0.3, 2.0 * z + 0.6]),
        (Concrete, [0.0, height + 0.15, 0.0], [2.0 * x + 0.6, 0.3, 2.0 * z + 0.6]),
    ];
    let mut trim = Shape::default();
    for side in [1.0f32, -1.0] {
        slabs.push((
            Plaster,
            [side * (x + 0.1), height / 2.0, 0.0],
            [0.2, height + 0.2, 2.0 * z + 0.4],
        ));
        slabs.push((
            Plaster,
            [0.0, height / 2.0, side * (z + 0.1)],
            [2.0 * x + 0.4, height + 0.2, 0.2],
        ));
        trim = trim
            + block(Machine, [0.012, 0.7, 2.0 * z]).at([side * x, 0.35, 0.0])
            + block(Machine, [2.0 * x, 0.7, 0.012]).at([0.0, 0.35, side * z])
            + block(Concrete, [0.3, 0.3, 2.0 * z]).at([side * 1.3, height - 0.15, 0.0]);
    }
    let rungs = block(Steel, [0.03, 0.015, 0.3])
        .at_each((0..26).map(|it| [0.3 * it as f32 - 3.75, 2.98, z - 0.25]));
    let tray = block(Steel, [2.0 * x, 0.06, 0.015])
        .at_each([0.1, 0.4].map(|back| [0.0, 3.0, z - back]))
        + rungs
        + along_x(rod(Rubber, 0.016, [-x, x]))
            .at_each([0.18, 0.23, 0.3].map(|back| [0.0, 3.005, z - back]));
    let mains: Shape = [(Red, 0.05, 2.75), (Green, 0.08, 2.45), (Steel, 0.03, 2.2)]
        .map(|(paint, radius, y)| {
            let clips = rod(Dark, radius + 0.01, [-0.02, 0.02])
                + block(Dark, [0.16, 0.02, 0.03]).at([0.08, 0.0, 0.0]);
            (rod(paint, radius, [-z, z])
                + clips.at_each([-2.2, 0.0, 2.2].map(|along| [0.0, 0.0, along])))
            .at([x - 0.16, y, 0.0])
        })
        .into_iter()
        .sum();
    let door = block(Dark, [1.16, 2.18, 0.06]).at([0.0, 1.09, 0.0])
        + block(Green, [1.0, 2.08, 0.09]).at([0.0, 1.05, 0.0])
        + block(Steel, [0.9, 0.25, 0.1]).at([0.0, 0.18, 0.0])
        + block(Steel, [0.8, 0.04, 0.04]).at([0.0, 1.05, 0.08])
        + block(Glass, [0.25, 0.6, 0.1]).at([0.0, 1.6, 0.0]);
    let slats = block(Steel, [0.05, 0.012, 1.1])
        .turned([0.0, 0.0, -35.0])
        .at_each((0..10).map(|it| [0.03, 0.07 * it as f32 - 0.315, 0.0]));
    let vent = block(Dark, [0.04, 0.8, 1.2]) + slats;
    let bars = block(Steel, [0.02, 0.008, 0.22])
        .at_each((0..90).map(|it| [0.05 * it as f32 - 2.2, 0.002, 0.0]));
    let gully = block(Rubber, [4.56, 0.004, 0.26]) + bars;
    let lines = block(Hazard, [7.0, 0.004, 0.08]).at([0.0, 0.0, -0.6])
        + block(Hazard, [0.08, 0.004, 2.6])
            .at_each([1.0, -1.0].map(|side| [side * 0.9, 0.0, -1.9]));
    let bottle =
        lathe(Red, 16, &[[0.0, 0.0], [0.075, 0.0], [0.075, 0.42], [0.025, 0.5], [0.0, 0.5]])
            + rod(Dark, 0.02, [0.5, 0.57]);
    let fixtures = door.at([0.0, 0.0, -z])
        + vent.at([-x, 2.4, 0.5])
        + gully.at([0.0, 0.0, 0.95])
        + bottle.upright().at([1.1, 0.75, 0.09 - z]);
    scenery(forge, "plant_room", &slabs, trim + tray + mains + lines + fixtures)?;

    let shell = lathe(
        Red,
        24,
        &[[0.0, 0.25], [0.25, 0.3], [0.4, 0.45], [0.4, 1.55], [0.25, 1.7], [0.0, 1.75]],
    ) + ring(Red, 0.4, 0.025).at([0.0, 0.0, 1.0])
        + rod(Dark, 0.025, [0.0, 0.45]).at([0.33, 0.0, 0.0]).around(3)
        + rod(Steel, 0.03, [1.7, 3.4]);
    solid(forge, "pressure_vessel", &[([0.0, 0.87, 0.0], [0.75, 1.74, 0.75])], shell.upright())
}

/// A flange goes at the front of its shaft, on z = 0.
fn pump(forge: &mut Forge) -> Result {
    let volute = lathe(
        Blue,
        32,
        &[
            [0.0, 0.15],
            [BORE, 0.15],
            [BORE, 0.04],
            [0.17, 0.04],
            [0.24, 0.08],
            [0.27, 0.17],
            [0.24, 0.26],
            [0.1, 0.31],
            [0.0, 0.31],
        ],
    ) + washer(Dark, [0.02, BORE], [0.145, 0.15])
        + rod(Steel, 0.018, [0.06, 0.75]);
    let motor = drum(Blue, 24, 0.2, [0.82, 1.42])
        + block(Blue, [0.04, 0.012, 0.5]).at([0.21, 0.0, 1.12]).around(24)
        + drum(Dark, 24, 0.225, [1.4, 1.6])
        + drum(Blue, 24, 0.15, [0.76, 0.83])
        + block(Blue, [0.18, 0.11, 0.2]).at([0.0, 0.27, 1.05])
        + rod(Rubber, 0.018, [0.3, 2.2]).upright().at([0.0, 0.0, 1.1]);
    let line = volute
        + drum(Blue, 16, 0.095, [0.3, 0.54])
        + block(Hazard, [0.24, 0.24, 0.24]).at([0.0, 0.0, 0.65])
        + motor
        + rod(Steel, 0.01, [0.2, 0.62]).upright().at([0.0, 0.0, 0.182]);
    let feet = block(Blue, [0.3, 0.16, 0.12]).at([0.0, 0.88, 0.2])
        + block(Blue, [0.12, 0.32, 0.12]).at([0.0, 0.96, 0.44])
        + block(Blue, [0.36, 0.24, 0.45]).at([0.0, 0.92, 1.12]);
    let base = block(Concrete, [0.7, 0.72, 1.65]).at([0.0, 0.36, 0.88])
        + block(Dark, [0.58, 0.08, 1.52]).at([0.0, 0.76, 0.88])
        + drum(Steel, 6, 0.016, [0.0, 0.025])
            .upright()
            .at_each([0.2, 0.88, 1.56].into_iter().flat_map(|z| [[0.25, 0.8, z], [-0.25, 0.8, z]]));
    let mut boxes =
        vec![([0.0, 0.4, 0.88], [0.7, 0.8, 1.65]), ([0.0, SHAFT - 0.05, 0.88], [0.46, 0.6, 1.45])];
    boxes.extend(
        frame([BORE, 0.26], [0.04, 0.16]).map(|([x, y, z], size)| ([x, y + SHAFT, z], size)),
    );
    solid(forge, "pump", &boxes, line.at([0.0, SHAFT, 0.0]) + feet + base)
}

/// The suction comes from the floor on the left, and the discharge goes up on the right. It has the pump's origin.
fn pipework(forge: &mut Forge) -> Result {
    const RADIUS: f32 = 0.075;
    const BEND: f32 = 1.95;
    let (mut shape, mut boxes) = (Shape::default(), Vec::new());
    for (side, span) in [(1.0f32, [-SHAFT, 0.0]), (-1.0, [0.0, ROOM[2] - SHAFT])] {
        let run = rod(Green, RADIUS, [0.42, BEND])
            + rod(Blue, RADIUS + 0.008, [0.2, 0.4])
            + joint(Green, RADIUS)
                .at_each([0.42, VALVES - 0.17, VALVES + 0.17].map(|along| [0.0, 0.0, along]))
            + rod(Cream, RADIUS + 0.002, [0.95, 1.1]);
        let valve = ball(Machine, 0.125) + rod(Machine, 0.07, [-0.15, 0.0]);
        let riser = (rod(Green, RADIUS, span)
            + joint(Green, RADIUS).at([0.0, 0.0, (span[0] + span[1]) / 2.0]))
        .upright();
        let stand =
            block(Dark, [0.05, SHAFT - RADIUS, 0.05]).at([0.0, -(SHAFT + RADIUS) / 2.0, 0.0])
                + block(Dark, [0.2, 0.012, 0.2]).at([0.0, 0.006 - SHAFT, 0.0]);
        shape = shape
            + run.turned([0.0, 90.0 * side, 0.0])
            + valve.at([side * VALVES, 0.0, 0.0])
            + (riser + ball(Green, RADIUS + 0.004)).at([side * BEND, 0.0, 0.0])
            + stand.at([side * 1.15, 0.0, 0.0]);
        boxes.push(([side * 1.15, SHAFT, PIPE], [1.75, 0.15, 0.15]));
        boxes.push((
            [side * BEND, SHAFT + (span[0] + span[1]) / 2.0, PIPE],
            [0.15, span[1] - span[0], 0.15],
        ));
    }
    let drain = along_x(rod(Brass, 0.015, [-0.85, -0.1])).at([0.0, 0.96, 0.06])
        + rod(Brass, 0.015, [0.06, PIPE]).at([-0.1, 0.96, 0.0]);
    // For the bolts and the cover while they are off, and for a button.
    let rack = block(Cabinet, [0.56, 0.52, 0.012]).at([0.72, 0.8, 0.056])
        + block(Cabinet, [0.36, 0.24, 0.012]).at([0.72, 1.46, 0.056])
        + block(Cabinet, [0.16, 0.25, 0.012]).at([-0.72, 1.5, 0.106])
        + block(Dark, [0.03, 1.5, 0.03]).at_each([[0.72, 0.75, 0.078], [-0.72, 0.75, 0.127]]);
    solid(forge, "pump_pipework", &boxes, shape.at([0.0, SHAFT, PIPE]) + drain + rack)?;
    let lid = block(Steel, [0.46, 0.02, 0.46]).at([0.0, 0.56, 0.0])
        + rod(Green, 0.04, [0.0, 0.5]).upright().at([0.0, 0.0, 0.26]);
    scenery(forge, "drain_tank", &[(Machine, [0.0, 0.275, 0.0], [0.42, 0.55, 0.42])], lid)
}
