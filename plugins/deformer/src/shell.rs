//! The triangles that a skin collides as, in pieces, so that a dent needs few of them built again.

use crate::{lists::Lists, patch::Patch, thinning::thin};
use glam::Vec3A;

/// A mesh with more triangles takes over 3 ms to become a collider, so it is thinned out, and never built whole.
pub(crate) const HEAVY: usize = 8192;
/// In a piece of a mesh that has been thinned out, whose triangles are larger.
const MOST_THINNED: usize = 128;

#[derive(Debug)]
pub(crate) struct Piece {
    /// In ascending order.
    pub points: Vec<u32>,
    /// As indices into those.
    pub faces: Vec<[u32; 3]>,
}

#[derive(Debug, Default)]
pub(crate) struct Shell {
    pub pieces: Vec<Piece>,
    /// For each of the skin's patches, the pieces that have any of its own points.
    pub of_patches: Lists<u32>,
}

impl Piece {
    pub fn new(faces: &[[u32; 3]]) -> Self {
        let mut points = faces.as_flattened().to_vec();
        points.sort_unstable();
        points.dedup();
        points.shrink_to_fit();
        let index = |point| points.partition_point(|&other| other < point) as u32;
        Self { faces: faces.iter().map(|it| it.map(index)).collect(), points }
    }
}

impl Shell {
    /// A piece for each patch. But a heavy mesh is thinned out to edges of `longest` metres, if that is given and halves it.
    pub fn new(
        places: &[Vec3A],
        faces: &[[u32; 3]],
        patches: &[Patch],
        longest: Option<f32>,
    ) -> Self {
        let fewer = longest.filter(|_| faces.len() > HEAVY).map(|it| thin(places, faces, it));
        let pieces: Vec<_> = match fewer.filter(|it| it.len() < faces.len() / 2) {
            Some(mut faces) => {
                let middle = |face: &[u32; 3]| face.iter().map(|&it| places[it as usize]).sum();
                let runs = Patch::divide(&mut faces, MOST_THINNED, middle);
                runs.into_iter().map(|run| Piece::new(&faces[run])).collect()
            }
            None => patches.iter().map(|patch| Piece::new(&faces[patch.faces.clone()])).collect(),
        };
        let owner = |point: u32| patches.partition_point(|it| it.own.end <= point as usize) as u32;
        let mut pairs: Vec<_> = (pieces.iter().zip(0..))
            .flat_map(|(piece, index)| piece.points.iter().map(move |&it| (owner(it), index)))
            .collect();
        pairs.dedup();
        Self { of_patches: Lists::new(patches.len(), pairs.iter().copied()), pieces }
    }

    /// Marks, in `changed`, the pieces by a patch that have a point which has `moved`.
    pub fn mark(&self, patch: usize, moved: &[bool], changed: &mut [bool]) {
        for piece in self.of_patches.of(patch as u32).iter().map(|&it| it as usize) {
            changed[piece] =
                changed[piece] || self.pieces[piece].points.iter().any(|&it| moved[it as usize]);
        }
    }
}
