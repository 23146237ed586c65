//! Noise that repeats across a unit square, for textures that tile.

/// From 0 to 1, and the same for each cell of a lattice that wraps after `cells`.
pub fn random(cell: [i32; 2], cells: [i32; 2], seed: u32) -> f32 {
    let [x, y] = [0, 1].map(|axis| cell[axis].rem_euclid(cells[axis]) as u32);
    let mut bits =
        x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77) ^ seed.wrapping_mul(0xC2B2_AE3D);
    for (shift, factor) in [(15, 0x2C1B_3C6D), (12, 0x297A_2D39), (15, 1)] {
        bits = (bits ^ (bits >> shift)).wrapping_mul(factor);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth, from -1 to 1.
pub fn smooth(place: [f32; 2], cells: [i32; 2], seed: u32) -> f32 {
    let [x, y] = [0, 1].map(|axis| place[axis] * cells[axis] as f32);
    let [across, down] = [x, y].map(|it| it - it.floor()).map(|it| it * it * (3.0 - 2.0 * it));
    let corner =
        |right, below| random([x.floor() as i32 + right, y.floor() as i32 + below], cells, seed);
    let row = |below| corner(0, below) + (corner(1, below) - corner(0, below)) * across;
    2.0 * (row(0) + (row(1) - row(0)) * down) - 1.0
}

/// Octaves of that, each twice as fine and a little fainter.
pub fn layered(place: [f32; 2], cells: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let octave = |index: u32| {
        smooth(place, cells.map(|it| it << index), seed * 16 + index) * 0.62f32.powi(index as i32)
    };
    (0..octaves).map(octave).sum::<f32>() * 0.6
}

/// Of points that are scattered one to a cell: the distances in cells to the nearest two, and a random number for the nearest.
pub fn scattered(place: [f32; 2], cells: i32, seed: u32) -> ([f32; 2], f32) {
    let ([x, y], mut nearest, mut own) = (place.map(|it| it * cells as f32), [9.0f32; 2], 0.0);
    for step in 0..9 {
        let cell = [x.floor() as i32 + step % 3 - 1, y.floor() as i32 + step / 3 - 1];
        let [right, down, mark] = [0, 1, 2].map(|part| random(cell, [cells; 2], seed * 4 + part));
        let distance = (cell[0] as f32 + right - x).hypot(cell[1] as f32 + down - y);
        if distance < nearest[0] {
            (nearest, own) = ([distance, nearest[0]], mark);
        } else {
            nearest[1] = nearest[1].min(distance);
        }
    }
    (nearest, own)
}

/// 0 at `from` and 1 at `to`.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
