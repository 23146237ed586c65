//! The textures that every shipped model shares: a table of the paints, and a strip with a tile for each kind of surface.
//!
//! A tile has no colour of its own. Red is how light it is and green how rough, with a half leaving the paint
//! as it is. Blue and alpha are its normal's slope.

use crate::{
    Result,
    draft::Forge,
    glb::CELLS,
    ledger::uuid_for,
    noise::{layered, ramp, random, scattered, smooth},
    shape::Paint,
};
use std::io::Cursor;
use strum::IntoEnumIterator;

/// How much lighter and rougher a spot is, each from -1 to 1, and its height.
type Pattern = fn([f32; 2]) -> [f32; 3];

/// Texels along a tile's side.
const SIDE: u32 = 512;
const FILES: [&str; 2] = ["textures/surface_paints.png", "textures/surface_tiles.png"];

/// In the shader's order: each name, how many of its units of height make a side, and its pattern.
const TILES: [(&str, u32, Pattern); 8] = [
    ("painted", 256, painted),
    ("steel", 256, steel),
    ("concrete", 512, concrete),
    ("wood", 256, wood),
    ("rubber", 128, rubber),
    ("gravel", 512, gravel),
    ("grass", 512, grass),
    ("brick", 256, brick),
];

/// Its tile, the metres that that covers, and how strongly it shows.
fn tile_of(paint: Paint) -> (&'static str, f32, f32) {
    use Paint::*;
    match paint {
        // Handles are kept clean, so that they stand out.
        Grip => ("rubber", 0.06, 0.35),
        Rubber | Glove => ("rubber", 0.08, 1.0),
        Machine | Hazard | Red | Blue | Green | Dark => ("painted", 0.7, 1.0),
        Cream | Cabinet => ("painted", 0.9, 0.6),
        Steel | Brass => ("steel", 0.35, 1.0),
        Rust => ("concrete", 0.25, 1.6),
        Wood => ("wood", 0.9, 1.0),
        Clay => ("concrete", 0.8, 0.5),
        Concrete => ("concrete", 2.0, 1.0),
        Plaster => ("concrete", 2.6, 0.45),
        Paving | PavingDark => ("concrete", 2.4, 1.25),
        Gravel => ("gravel", 1.6, 1.0),
        Grass | Heath => ("grass", 2.5, 1.0),
        Pine => ("grass", 3.5, 1.2),
        Brick => ("brick", 0.9, 1.0),
        Glass | Glow | Haze => ("painted", 1.0, 0.0),
    }
}

/// Grime and scuffs. The roughest spots are where a bevel has lost its paint.
fn painted(at: [f32; 2]) -> [f32; 3] {
    let (grime, wear) = (layered(at, [3, 3], 5, 1), layered(at, [14, 14], 3, 2));
    let scuffs = ramp(0.72, 0.95, smooth([at[0] + at[1], at[1]], [128, 8], 3))
        * ramp(0.1, 0.5, smooth(at, [5, 5], 4));
    let chips = ramp(0.62, 0.7, layered(at, [24, 24], 3, 5) + 0.25 * wear);
    [
        0.13 * grime + 0.2 * scuffs - 0.35 * chips,
        0.45 * wear - 0.25 * grime + 0.5 * chips,
        0.06 * smooth(at, [96, 96], 6) - 0.4 * chips,
    ]
}

fn steel(at: [f32; 2]) -> [f32; 3] {
    let (brush, tarnish) = (layered(at, [3, 64], 3, 7), layered(at, [4, 4], 5, 8));
    [0.1 * brush + 0.2 * tarnish, 0.25 * brush - 0.4 * tarnish, 0.12 * brush]
}

fn concrete(at: [f32; 2]) -> [f32; 3] {
    let (stains, grit) = (layered(at, [3, 3], 6, 9), layered(at, [128, 128], 2, 10));
    let ([to_pore, _], mark) = scattered(at, 64, 11);
    let pores = ramp(0.2, 0.08, to_pore) * f32::from(mark > 0.8);
    let ([near, next], _) = scattered(at.map(|it| it + 0.02 * layered(at, [12, 12], 3, 12)), 3, 13);
    let cracks = ramp(0.012, 0.0, next - near) * ramp(0.05, 0.4, smooth(at, [3, 3], 14));
    [
        0.22 * stains + 0.1 * grit - 0.35 * pores - 0.35 * cracks,
        -0.3 * stains,
        0.3 * grit + 1.5 * stains - pores - cracks,
    ]
}

fn wood(at: [f32; 2]) -> [f32; 3] {
    let rings = (at[1] * 14.0 + 1.6 * layered(at, [2, 4], 3, 15)).rem_euclid(1.0);
    let (late, fibres) =
        (ramp(0.45, 0.9, rings) * ramp(1.0, 0.9, rings), layered(at, [4, 96], 2, 16));
    [
        0.08 - 0.3 * late + 0.2 * fibres + 0.15 * smooth(at, [2, 5], 17),
        0.2 * late,
        0.3 * fibres - 0.3 * late,
    ]
}

fn rubber(at: [f32; 2]) -> [f32; 3] {
    let stipple = ramp(0.6, 0.1, scattered(at, 24, 18).0[0]);
    [0.2 * layered(at, [4, 4], 3, 19) + 0.1 * stipple, 0.2 - 0.4 * stipple, 0.8 * stipple]
}

fn gravel(at: [f32; 2]) -> [f32; 3] {
    let ([near, next], mark) = scattered(at, 40, 20);
    let (stone, grit) = (ramp(0.0, 0.35, next - near), layered(at, [128, 128], 2, 21));
    [
        (mark - 0.3) * 0.9 * stone - 0.55 * (1.0 - stone) + 0.1 * grit + 0.1,
        -0.2 * stone,
        3.5 * stone.sqrt() + 0.3 * grit,
    ]
}

fn grass(at: [f32; 2]) -> [f32; 3] {
    let bent = at.map(|it| it + 0.012 * smooth(at, [24, 24], 22));
    let blades = smooth(bent, [256, 48], 23).max(smooth(bent, [48, 256], 24)) - 0.28;
    let tufts = layered(at, [10, 10], 4, 25);
    [0.5 * blades + 0.35 * tufts, 0.0, 0.9 * blades + 2.5 * tufts]
}

fn brick(at: [f32; 2]) -> [f32; 3] {
    let course = at[1] * 12.0;
    let along = at[0] * 4.0 + course.floor() / 2.0;
    let [to_end, to_bed] = [(along, 3.0), (course, 1.0)]
        .map(|(it, long)| (0.5 - (it.rem_euclid(1.0) - 0.5).abs()) * long);
    let (face, grit) = (ramp(0.04, 0.12, to_end.min(to_bed)), layered(at, [48, 48], 3, 26));
    let own = random([along.floor() as i32, course.floor() as i32], [4, 12], 27) - 0.55;
    [0.55 * own * face + 0.5 * (1.0 - face) + 0.2 * grit, 0.0, 1.5 * face + 0.3 * grit]
}

fn byte(signed: f32) -> u8 {
    (127.5 + 127.5 * signed).round() as u8
}

fn tile(units: u32, pattern: Pattern) -> Vec<u8> {
    let spots: Vec<_> = (0..SIDE * SIDE)
        .map(|it| pattern([it % SIDE, it / SIDE].map(|it| it as f32 / SIDE as f32)))
        .collect();
    let spot = |x: u32, y: u32| spots[(y % SIDE * SIDE + x % SIDE) as usize];
    let texel = |(x, y)| {
        let ([lighter, rougher, _], back) = (spot(x, y), SIDE - 1);
        let slopes =
            [spot(x + back, y)[2] - spot(x + 1, y)[2], spot(x, y + back)[2] - spot(x, y + 1)[2]];
        let [across, down] = slopes.map(|it| (it / 2.0 * (SIDE / units) as f32).clamp(-0.9, 0.9));
        [lighter, rougher, across, down].map(byte)
    };
    (0..SIDE * SIDE).map(|it| (it % SIDE, it / SIDE)).flat_map(texel).collect()
}

/// A column for each paint. Its rows are the colour; metal, roughness and tile; and the tile's size, its strength and glow.
fn paints() -> image::DynamicImage {
    let mut table = image::RgbImage::new(CELLS, 4);
    for paint in Paint::iter() {
        let ((colour, metal, roughness), (name, metres, strength)) =
            (paint.surface(), tile_of(paint));
        let index = TILES.iter().position(|it| it.0 == name).unwrap_or(0) as u8;
        let share = |it: f32| (it * 255.0).round() as u8;
        let rows = [
            colour,
            [share(metal), share(roughness), index],
            [(metres / 4.0).sqrt(), strength / 2.0, (paint == Paint::Glow).into()].map(share),
        ];
        (0..).zip(rows).for_each(|(row, texel)| table.put_pixel(paint as u32, row, texel.into()));
    }
    table.into()
}

/// The textures' UUIDs, by which a model names them.
pub fn ids() -> [String; 2] {
    FILES.map(|file| uuid_for(&format!("data/{file}")).to_string())
}

pub fn write(forge: &mut Forge) -> Result {
    let texels = TILES.map(|(_, units, pattern)| tile(units, pattern)).concat();
    let strip = image::RgbaImage::from_raw(SIDE, SIDE * TILES.len() as u32, texels)
        .ok_or("a tile is short")?;
    for (file, picture) in FILES.into_iter().zip([paints(), strip.into()]) {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, image::ImageFormat::Png)?;
        forge.write(file, bytes.get_ref())?;
    }
    // The shader filters along a slant by itself, which keeps it within one tile.
    Ok(std::fs::write(
        format!("data/{}.options", FILES[1]),
        "(minification_filter: LinearMipMapLinear, anisotropy: 1.0)\n",
    )?)
}
