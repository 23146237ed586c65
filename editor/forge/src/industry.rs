//! The buildings and plant of an industrial site. Each has its origin on the ground.

use crate::{
    Result,
    draft::Forge,
    scenery::scenery,
    shape::{
        Paint::{self, *},
        Shape, block, drum, lathe, ring, rod,
    },
};

fn steps(count: u32, spacing: f32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |index| (index as f32 - (count - 1) as f32 / 2.0) * spacing)
}

pub fn write(forge: &mut Forge) -> Result {
    let tiles = steps(10, 4.0).enumerate().flat_map(|(row, x)| {
        steps(10, 4.0).enumerate().map(move |(column, z)| {
            block(
                if (row * 7 + column * column * 3) % 5 < 2 { PavingDark } else { Paving },
                [4.0, 0.1, 4.0],
            )
            .at([x, -0.05, z])
        })
    });
    crate::scenery::solid(forge, "apron", &[([0.0, -0.25, 0.0], [40.0, 0.5, 40.0])], tiles.sum())?;
    shed(forge)?;
    container(forge, "container", Red)?;
    container(forge, "container_teal", Machine)?;

    let bands = [1.5, 4.5, 7.5].map(|z| ring(Machine, 4.0, 0.16).at([0.0, 0.0, z]));
    let tank = lathe(Cream, 24, &[[4.0, 0.0], [4.0, 9.0], [0.6, 10.2], [0.0, 10.2]])
        + drum(Concrete, 24, 4.4, [0.0, 0.4])
        + bands.into_iter().sum();
    let ladder = block(Hazard, [0.5, 0.05, 0.05])
        .at_each(steps(22, 0.4).map(|y| [0.0, 4.8 + y, -4.15]))
        + block(Hazard, [0.05, 9.4, 0.05]).at_each([0.25, -0.25].map(|x| [x, 4.9, -4.15]));
    crate::scenery::shaped(forge, "tank", tank.upright() + ladder)?;

    let band = |index: u32| {
        let [low, high] =
            [index, index + 1].map(|step| [1.9 - 0.11 * step as f32, 3.0 + 4.0 * step as f32]);
        lathe(
            if index < 4 {
                Brick
            } else if index.is_multiple_of(2) {
                Cream
            } else {
                Red
            },
            12,
            &[low, high],
        )
    };
    let stack: Shape = (0..8).map(band).sum();
    crate::scenery::shaped(
        forge,
        "chimney",
        (stack + drum(Concrete, 8, 2.6, [0.0, 3.0]) + drum(Dark, 12, 1.2, [34.8, 35.6])).upright(),
    )?;

    let legs = [5.0, -5.0].map(|z| (Dark, [0.0, 2.3, z], [0.25, 4.6, 0.25]));
    let pipes = rod(Steel, 0.3, [-6.0, 6.0]).at([0.45, 5.0, 0.0])
        + rod(Hazard, 0.18, [-6.0, 6.0]).at([-0.2, 4.88, 0.0])
        + rod(Red, 0.12, [-6.0, 6.0]).at([-0.62, 4.82, 0.0])
        + rod(Dark, 0.36, [-0.08, 0.08]).at_each(steps(3, 4.0).map(|z| [0.45, 5.0, z]))
        + block(Dark, [1.8, 0.16, 0.25]).at_each([5.0, -5.0].map(|z| [0.0, 4.62, z]));
    scenery(forge, "pipes", &legs, pipes)?;

    let lamp = (block(Dark, [0.55, 0.4, 0.25])
        + block(Glow, [0.45, 0.3, 0.02]).at([0.0, 0.0, -0.125]))
    .turned([-30.0, 0.0, 0.0]);
    let lamps = lamp.at_each([0.45, -0.45].map(|x| [x, 7.9, -0.2]))
        + block(Dark, [1.5, 0.1, 0.1]).at([0.0, 8.0, 0.0]);
    scenery(
        forge,
        "floodlight",
        &[
            (Steel, [0.0, 4.0, 0.0], [0.16, 8.0, 0.16]),
            (Concrete, [0.0, 0.25, 0.0], [0.6, 0.5, 0.6]),
        ],
        lamps,
    )?;

    let pads = rod(Steel, 0.16, [-0.6, -0.3]).at_each([0.6, -0.6].map(|x| [x, 0.6, 0.0]));
    scenery(
        forge,
        "buffer",
        &[(Concrete, [0.0, 0.4, 0.3], [2.0, 0.8, 0.9]), (Red, [0.0, 0.65, -0.25], [2.2, 0.4, 0.2])],
        pads,
    )?;
    let posts = [0.5, -0.5].map(|x| (Dark, [x, 1.0, 0.0], [0.07, 2.0, 0.07]));
    scenery(forge, "sign_stand", &posts, block(Concrete, [1.3, 0.08, 0.3]).at([0.0, 0.04, 0.0]))?;
    let [front, back] = [-0.23, 0.23].map(|z| (Wood, [0.0, 0.91, z], [1.6, 0.03, 0.04]));
    let [left, right] = [0.78, -0.78].map(|x| (Wood, [x, 0.91, 0.0], [0.04, 0.03, 0.5]));
    let top = (Wood, [0.0, 0.87, 0.0], [1.6, 0.06, 0.5]);
    scenery(
        forge,
        "counter",
        &[(Machine, [0.0, 0.42, 0.0], [1.5, 0.84, 0.42]), top, front, back, left, right],
        Shape::default(),
    )?;
    tower(forge)
}

fn shed(forge: &mut Forge) -> Result {
    let gable = lathe(Cream, 4, &[[0.0, -10.0], [7.0, -10.0], [7.0, 10.0], [0.0, 10.0]])
        .stretched([1.0, 0.3, 1.0])
        .at([0.0, 7.0, 0.0]);
    let roof: Shape = [1.0f32, -1.0]
        .map(|side| {
            block(Brick, [7.9, 0.2, 21.0]).turned([0.0, 0.0, -16.7 * side]).at([
                3.7 * side,
                8.1,
                0.0,
            ])
        })
        .into_iter()
        .sum();
    let ribs = block(Machine, [14.3, 7.0, 0.3]).at_each(steps(6, 3.94).map(|z| [0.0, 3.5, z]));
    let windows = block(Glass, [14.1, 1.3, 2.6]).at_each(steps(5, 3.94).map(|z| [0.0, 5.3, z]));
    let door = block(Hazard, [5.4, 5.0, 20.16]).at([0.0, 2.5, 0.0])
        + block(Steel, [5.0, 0.5, 20.24]).at_each(steps(9, 0.53).map(|y| [0.0, 2.4 + y, 0.0]));
    let vents =
        drum(Steel, 8, 0.45, [9.0, 10.0]).upright().at_each(steps(3, 6.0).map(|z| [0.0, 0.0, z]));
    let walls = block(Cream, [13.98, 7.0, 20.06]).at([0.0, 3.5, 0.0])
        + block(Concrete, [14.14, 1.2, 20.1]).at([0.0, 0.6, 0.0]);
    crate::scenery::shaped(forge, "shed", walls + gable + roof + ribs + windows + door + vents)
}

fn container(forge: &mut Forge, name: &str, paint: Paint) -> Result {
    let ribs = block(paint, [2.46, 2.3, 0.14]).at_each(steps(17, 0.33).map(|z| [0.0, 1.3, z]));
    let corners = block(Dark, [0.16, 2.6, 0.16])
        .at_each([1.16, -1.16].into_iter().flat_map(|x| [2.95, -2.95].map(|z| [x, 1.3, z])));
    let bars = block(Steel, [0.04, 2.4, 6.08]).at_each(steps(4, 0.45).map(|x| [x, 1.3, 0.0]));
    scenery(forge, name, &[(paint, [0.0, 1.29, 0.0], [2.38, 2.58, 6.0])], ribs + corners + bars)
}

/// The height of the tower's deck.
pub const TOWER_DECK: f32 = 32.0;

fn tower(forge: &mut Forge) -> Result {
    let bay = |level: u32| {
        let (paint, y) =
            (if level.is_multiple_of(2) { Red } else { Cream }, 4.0 * level as f32 + 2.0);
        let side = block(paint, [0.3, 4.0, 0.3]).at([2.0, y, 2.0])
            + block(paint, [4.0, 0.2, 0.2]).at([0.0, y + 1.7, 2.0])
            + [45.0, -45.0]
                .map(|lean| {
                    block(paint, [5.5, 0.14, 0.14]).turned([0.0, 0.0, lean]).at([0.0, y, 2.0])
                })
                .into_iter()
                .sum();
        (0..4).map(|quarter| side.clone().turned([0.0, 90.0 * quarter as f32, 0.0])).sum::<Shape>()
    };
    let rail = block(Hazard, [8.0, 0.06, 0.06])
        .at_each([0.5, 1.0].map(|y| [0.0, TOWER_DECK + y, 3.95]))
        + block(Hazard, [0.06, 1.0, 0.06])
            .at_each(steps(5, 1.975).map(|x| [x, TOWER_DECK + 0.5, 3.95]));
    // The side towards -Z is open, to land on.
    let rails: Shape = [0.0, 90.0, -90.0]
        .map(|heading| rail.clone().turned([0.0, heading, 0.0]))
        .into_iter()
        .sum();
    let deck = block(Dark, [8.0, 0.3, 8.0]).at([0.0, TOWER_DECK - 0.15, 0.0])
        + lathe(Cream, 32, &[[1.5, 0.004], [1.35, 0.004]]).upright().at([0.0, TOWER_DECK, -1.5]);
    let mast = block(Machine, [1.6, 2.6, 1.0]).at([0.0, TOWER_DECK + 1.3, 3.2])
        + block(Steel, [0.25, 5.0, 0.25]).at([0.0, TOWER_DECK + 5.0, 3.2]);
    let solids = [
        ([0.0, TOWER_DECK / 2.0 - 0.1, 0.0], [4.3, TOWER_DECK - 0.2, 4.3]),
        ([0.0, TOWER_DECK - 0.15, 0.0], [8.0, 0.3, 8.0]),
        ([0.0, TOWER_DECK + 1.3, 3.2], [1.6, 2.6, 1.0]),
        ([0.0, TOWER_DECK + 0.5, 3.95], [8.0, 1.0, 0.06]),
        ([3.95, TOWER_DECK + 0.5, 0.0], [0.06, 1.0, 8.0]),
        ([-3.95, TOWER_DECK + 0.5, 0.0], [0.06, 1.0, 8.0]),
    ];
    crate::scenery::solid(
        forge,
        "tower",
        &solids,
        (0..8).map(bay).sum::<Shape>().at([0.0, -0.2, 0.0])
            + rails
            + deck
            + mast
            + block(Concrete, [6.0, 0.6, 6.0]),
    )
}
