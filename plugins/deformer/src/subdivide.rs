//! Makes a mesh fine enough to show a dent.
//!
//! A triangle is halved across its longest edge until none is too long. Whether an edge is cut
//! depends on that edge alone, so its two sides always agree, even across a seam or in two meshes.

use nalgebra::Vector3;
use std::collections::HashMap;

/// Equal edges are chosen between by how far along this they lie. The two faces of a sheet are then
/// cut alike, and stay parallel however they bend.
const TIE_BREAK: Vector3<f32> = Vector3::new(0.83, 0.47, 0.29);

/// Positions, and triangles of them.
type Outline<'a> = (&'a [Vector3<f32>], &'a [[u32; 3]]);

/// A mesh after subdivision.
#[derive(Clone, Debug, Default)]
pub struct Finer {
    /// Each new vertex lies half way between these two earlier ones. They follow the old vertices.
    pub halves: Vec<[u32; 2]>,
    /// All of its triangles.
    pub triangles: Vec<[u32; 3]>,
}

/// Cuts every edge of `meshes` to `longest` metres, or to as near that as `budget` new vertices
/// allow. Each mesh is its positions and its triangles.
pub fn subdivide(meshes: &[Outline], longest: f32, budget: usize) -> Vec<Finer> {
    // Not a round number, which rounding errors could put a modelled edge on either side of.
    let mut longest = longest.max(1e-3) * 1.0137;
    loop {
        let mut left = budget;
        let cuts =
            meshes.iter().map(|(places, triangles)| cut(places, triangles, longest, &mut left));
        match cuts.collect() {
            Some(finer) => return finer,
            None => longest *= 1.25,
        }
    }
}

fn cut(
    places: &[Vector3<f32>],
    triangles: &[[u32; 3]],
    longest: f32,
    budget: &mut usize,
) -> Option<Finer> {
    let (mut places, mut known, mut finer) = (places.to_vec(), HashMap::new(), Finer::default());
    let is_whole =
        |corners: &&[u32; 3]| corners.iter().all(|&vertex| (vertex as usize) < places.len());
    let mut pending: Vec<_> = triangles.iter().rev().filter(is_whole).copied().collect();
    while let Some([a, b, c]) = pending.pop() {
        let edges = [[a, b, c], [b, c, a], [c, a, b]].map(|corners| {
            let [from, to] = [corners[0], corners[1]].map(|vertex| places[vertex as usize]);
            (corners, (to - from).norm(), (from + to) / 2.0)
        });
        let most = edges.iter().map(|edge| edge.1).fold(0.0, f32::max);
        let chosen = (edges.iter())
            .filter(|edge| edge.1 > longest && edge.1 > most * 0.9999)
            .max_by(|a, b| a.2.dot(&TIE_BREAK).total_cmp(&b.2.dot(&TIE_BREAK)));
        let Some(&([from, to, apex], _, middle)) = chosen else {
            finer.triangles.push([a, b, c]);
            continue;
        };
        let ends = [from.min(to), from.max(to)];
        let half = *known.entry(ends).or_insert(places.len() as u32);
        if half as usize == places.len() {
            *budget = budget.checked_sub(1)?;
            places.push(middle);
            finer.halves.push(ends);
        }
        pending.extend([[half, to, apex], [from, half, apex]]);
    }
    Some(finer)
}
