//! The hills of The Yard, and the track that is laid over them. Places are `[x, z]` in the level.

use crate::{
    Result,
    draft::Forge,
    shape::{
        Paint::{self, *},
        Shape, drum, facet, lathe,
    },
};
use fulcrum_protocol::prelude::*;

/// The height of the grass.
pub const GRASS: f32 = -0.1;
pub const MAIN_LINE: &[[f32; 2]] = &[
    [0.0, 52.0],
    [0.0, 62.0],
    [-4.0, 75.0],
    [-15.0, 91.0],
    [-22.0, 110.0],
    [-14.0, 131.0],
    [6.0, 146.0],
    [27.0, 160.0],
    [38.0, 178.0],
    [40.0, 196.0],
    [40.0, 207.0],
];
pub const SIDING: &[[f32; 2]] = &[[0.0, 52.0], [0.0, 60.0], [3.5, 68.0], [5.0, 75.0]];
const CELL: f32 = 5.0;
/// Each hill's middle, radius and height.
const HILLS: [[f32; 4]; 9] = [
    [-22.0, 110.0, 36.0, 4.6],
    [25.0, 160.0, 40.0, 5.2],
    [38.0, 108.0, 32.0, 13.0],
    [-32.0, 178.0, 36.0, 15.0],
    [-72.0, 120.0, 36.0, 11.0],
    [82.0, 160.0, 36.0, 14.0],
    [75.0, 105.0, 26.0, 7.0],
    [-70.0, 215.0, 30.0, 9.0],
    [-25.0, 255.0, 28.0, 8.0],
];

fn corner([column, row]: [i32; 2]) -> Vector3<f32> {
    let place = Vector2::new(column as f32, row as f32) * CELL;
    let rise = |[x, z, radius, height]: [f32; 4]| {
        height * (1.0 - ((place - Vector2::new(x, z)).norm() / radius).powi(2)).max(0.0).powi(2)
    };
    Vector3::new(place.x, GRASS - 0.02 + HILLS.map(rise).iter().sum::<f32>(), place.y)
}

/// The point of the ground, as its triangles have it, at a place.
pub fn ground(place: Vector2<f32>) -> Vector3<f32> {
    let cell = (place / CELL).map(f32::floor);
    let (within, [column, row]) = (place / CELL - cell, [cell.x as i32, cell.y as i32]);
    let [first, last] = [[column, row], [column + 1, row + 1]].map(|at| corner(at).y);
    let middle = corner(if within.x > within.y { [column + 1, row] } else { [column, row + 1] }).y;
    let height = first + (middle - first) * within.max() + (last - middle) * within.min();
    Vector3::new(place.x, height.max(if place.y < 60.0 { 0.0 } else { GRASS }), place.y)
}

/// A smooth line through `places`, in steps of about `spacing` metres.
pub fn curve(places: &[[f32; 2]], spacing: f32) -> Vec<Vector2<f32>> {
    let at = |index: usize| Vector2::from(places[index.min(places.len() - 1)]);
    let span = |index: usize| {
        let [before, from, to, after] =
            [index.saturating_sub(1), index, index + 1, index + 2].map(at);
        let length = (to - from).norm();
        let (leaving, arriving) = (
            from + (to - before).normalize() * length / 3.0,
            to - (after - from).normalize() * length / 3.0,
        );
        let count = (length / spacing).ceil();
        (0..count as u32).map(move |step| {
            let (t, u) = (step as f32 / count, 1.0 - step as f32 / count);
            from * u * u * u
                + leaving * 3.0 * u * u * t
                + arriving * 3.0 * u * t * t
                + to * t * t * t
        })
    };
    (0..places.len() - 1).flat_map(span).chain([at(places.len())]).collect()
}

fn track(places: &[[f32; 2]], lift: f32) -> Shape {
    let line = curve(places, 0.9);
    let beside = |index: usize, along: f32, left: f32, height: f32| {
        let ahead =
            (line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)]).normalize();
        ground(line[index] + ahead * along + Vector2::new(ahead.y, -ahead.x) * left)
            + Vector3::y() * (height + lift)
    };
    let length = |index: usize| {
        let strip = |paint, [a, b]: [f32; 2], height| {
            facet(
                paint,
                &[(index, a), (index, b), (index + 1, b), (index + 1, a)]
                    .map(|(at, left)| beside(at, 0.0, left, height)),
            )
        };
        strip(Gravel, [-1.7, 0.0], 0.03)
            + strip(Gravel, [0.0, 1.7], 0.03)
            + facet(
                Dark,
                &[[-0.14, 1.25], [0.14, 1.25], [0.14, -1.25], [-0.14, -1.25]]
                    .map(|[along, left]| beside(index, along, left, 0.07)),
            )
            + strip(Steel, [0.83, 0.93], 0.09)
            + strip(Steel, [-0.83, -0.93], 0.09)
    };
    (0..line.len() - 1).map(length).sum()
}

pub fn pine(paint: Paint, height: f32) -> Shape {
    let tier = |step: f32| {
        lathe(
            paint,
            6,
            &[
                [0.0, 0.18 + 0.22 * step],
                [0.27 - 0.06 * step, 0.18 + 0.22 * step],
                [0.0, 0.58 + 0.21 * step],
            ],
        )
    };
    (drum(Wood, 5, 0.035, [-0.1, 0.25]) + [0.0, 1.0, 2.0].map(tier).into_iter().sum())
        .upright()
        .stretched([height; 3])
}

pub fn write(forge: &mut Forge) -> Result {
    let cells = (-23..25).flat_map(|column| (13..58).map(move |row| [column, row]));
    let halves = cells.flat_map(|[column, row]| {
        [[column + 1, row], [column, row + 1]]
            .map(|middle| [[column, row], middle, [column + 1, row + 1]].map(corner))
    });
    let slopes = halves.filter(|corners| corners.iter().any(|corner| corner.y > GRASS));
    let hills: Shape = slopes
        .map(|corners| {
            facet(
                if corners.iter().map(|corner| corner.y).sum::<f32>() > 21.0 {
                    Heath
                } else {
                    Grass
                },
                &corners,
            )
        })
        .sum();
    let line = curve(MAIN_LINE, 2.0);
    // Spread evenly, by the plastic ratio.
    let places = (0..420).map(|index| {
        Vector2::new(
            (index as f32 * 0.754_877_7).fract() * 260.0 - 125.0,
            (index as f32 * 0.569_840_3).fract() * 250.0 + 78.0,
        )
    });
    let is_wooded = |place: &Vector2<f32>| {
        let is_clear =
            line.iter().chain(&[Vector2::new(5.0, 78.0)]).all(|on| (on - place).norm() > 7.0)
                && (place - Vector2::new(36.0, 230.0)).amax() > 27.0;
        is_clear
            && (place.x * 0.06).sin() + (place.y * 0.05 + place.x * 0.02).cos() > 0.1
            && (place - Vector2::new(-60.0, 330.0)).norm() > 14.0
    };
    let trees = places.filter(is_wooded).enumerate().map(|(index, place)| {
        pine(Pine, 6.0 + (index * 5 % 7) as f32 * 0.6)
            .turned([0.0, index as f32 * 17.0, 0.0])
            .at(ground(place).into())
    });
    crate::scenery::shaped(forge, "yard_hills", hills + trees.sum())?;
    forge.prefab("yard_track", |draft, root| {
        let model =
            draft.model(root, "yard_track", track(MAIN_LINE, 0.0) + track(&SIDING[1..], -0.008))?;
        draft.without_shadows(model);
        Ok(())
    })
}
