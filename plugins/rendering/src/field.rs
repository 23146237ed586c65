//! The distance to the nearest scenery, at each point of a grid about the player.

use fulcrum_protocol::prelude::*;
use fyrox::core::math::aabb::AxisAlignedBoundingBox;
use std::sync::Arc;

/// A mesh's bounds and its triangles, in world space.
pub(crate) type Triangles = Arc<(AxisAlignedBoundingBox, Vec<[Vector3<f32>; 3]>)>;

pub(crate) const SIZE: [usize; 3] = [144, 56, 144];
/// Cells. Any greater distance is stored as this, which is 255.
const REACH: i32 = 5;

pub(crate) struct Field {
    /// The low corner of the first cell, and the metres along a cell.
    pub corner: Vector3<f32>,
    pub cell: f32,
    /// X changes fastest.
    pub distances: Vec<u8>,
}

/// Marks the cells that a triangle passes through. It is in cells, whose middles are at whole numbers.
fn mark(squares: &mut [u8], corners: [Vector3<f32>; 3]) {
    let [a, b, c] = corners;
    let normal = (b - a).cross(&(c - a));
    let limit = Vector3::from(SIZE.map(|it| it as f32 - 1.0));
    let (low, high) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c));
    let [first, last] =
        [low.map(f32::round).sup(&Vector3::zeros()), high.map(f32::round).inf(&limit)];
    if !(first <= last && normal.norm().is_normal()) {
        return;
    }
    let deep = normal.iamax();
    let [u, v] = [(deep + 1) % 3, (deep + 2) % 3];
    for (x, y) in (first[u] as usize..=last[u] as usize)
        .flat_map(|x| (first[v] as usize..=last[v] as usize).map(move |y| (x, y)))
    {
        let is_within = |(from, to): (Vector3<f32>, Vector3<f32>)| {
            let (along, across) = (to[u] - from[u], to[v] - from[v]);
            (along * (y as f32 - from[v]) - across * (x as f32 - from[u])) * normal[deep].signum()
                >= -0.5 * (along.abs() + across.abs())
        };
        let depth = a[deep]
            - (normal[u] * (x as f32 - a[u]) + normal[v] * (y as f32 - a[v])) / normal[deep];
        let depth = depth.clamp(low[deep], high[deep]).round();
        if (0.0..=limit[deep]).contains(&depth)
            && [(a, b), (b, c), (c, a)].into_iter().all(is_within)
        {
            let mut cell = [0; 3];
            (cell[u], cell[v], cell[deep]) = (x, y, depth as usize);
            squares[cell[0] + SIZE[0] * (cell[1] + SIZE[1] * cell[2])] = 0;
        }
    }
}

/// Squared distances add up axis by axis.
fn spread(squares: &[u8], stride: usize, length: usize) -> Vec<u8> {
    let mut spread = squares.to_vec();
    for (from, to) in
        squares.chunks_exact(stride * length).zip(spread.chunks_exact_mut(stride * length))
    {
        for cells in 1..REACH as usize {
            let (shift, added) = (cells * stride, (cells * cells) as u8);
            let nearer =
                |(own, other): (&mut u8, &u8)| *own = (*own).min(other.saturating_add(added));
            to[shift..].iter_mut().zip(from).for_each(nearer);
            to.iter_mut().zip(&from[shift..]).for_each(nearer);
        }
    }
    spread
}

impl Field {
    /// Its cells are the same ones wherever its middle is, so that shadows do not crawl.
    pub fn around(middle: Vector3<f32>, cell: f32, scenery: &[Triangles]) -> Self {
        let extent = Vector3::from(SIZE.map(|it| it as f32)) * cell;
        // Whole metres, where floors and walls often are, fall in the middles of cells.
        let first = ((middle - extent / 2.0) / cell).map(f32::round) * cell;
        let covered = AxisAlignedBoundingBox::from_min_max(first, first + extent);
        let mut squares = vec![(REACH * REACH) as u8; SIZE.iter().product()];
        for triangle in
            scenery.iter().filter(|it| it.0.is_intersects_aabb(&covered)).flat_map(|it| &it.1)
        {
            mark(&mut squares, triangle.map(|corner| (corner - first) / cell));
        }
        let axes = [(1, SIZE[0]), (SIZE[0], SIZE[1]), (SIZE[0] * SIZE[1], SIZE[2])];
        let squares = axes
            .into_iter()
            .fold(squares, |squares, (stride, length)| spread(&squares, stride, length));
        let roots: [u8; 256] =
            std::array::from_fn(|square| ((square as f32).sqrt() / REACH as f32 * 255.0) as u8);
        let distances = squares.into_iter().map(|square| roots[usize::from(square)]).collect();
        Self { corner: first.add_scalar(-cell / 2.0), cell, distances }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_the_distance_to_a_slope_within_a_cell() {
        let normal = Vector3::new(0.3, 1.0, -0.5).normalize();
        let on_slope = |x: f32, z: f32| Vector3::new(x, 0.5 * z - 0.3 * x, z);
        let triangle = [on_slope(-900.0, -500.0), on_slope(900.0, -500.0), on_slope(0.0, 900.0)];
        let field = Field::around(
            Vector3::zeros(),
            0.1,
            &[Arc::new((AxisAlignedBoundingBox::from_points(&triangle), vec![triangle]))],
        );
        for (x, y, z) in
            (60..84).flat_map(|x| (18..38).flat_map(move |y| (60..84).map(move |z| (x, y, z))))
        {
            let place =
                field.corner + Vector3::new(x, y, z).cast::<f32>().add_scalar(0.5) * field.cell;
            let stored =
                f32::from(field.distances[x + SIZE[0] * (y + SIZE[1] * z)]) / 255.0 * REACH as f32;
            assert!(
                (stored - (place.dot(&normal).abs() / field.cell).min(REACH as f32)).abs() < 0.6,
                "{place}"
            );
        }
    }
}
