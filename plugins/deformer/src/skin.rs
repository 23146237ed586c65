//! The shape that is dented, in metres and in its body's frame.
//!
//! Vertices at one position are one *point*, so seams never open.

use crate::{
    patch::{MOST_FACES, Patch, enclose, gap_squared},
    set::Set,
    shades::Shades,
    shell::Shell,
};
use glam::Vec3A;
use nalgebra::{UnitQuaternion, Vector3};
use std::{collections::HashMap, sync::Arc};

/// Metres. Vertices that round to the same multiple of this are one point.
const WELD: f32 = 1e-4;
/// Normals that round to the same multiple of this are one shade.
const SAME_NORMAL: f32 = 0.02;
/// The most that one push travels, as a share of its radius. The falloff's steepest slope is 1.54,
/// so up to 0.65 no two points can pass each other.
const LONGEST_PUSH: f32 = 0.5;
/// Patches in a region. A dent looks at every region, and only into those that it reaches.
const REGION: usize = 32;

/// How one vertex differs from its undented self.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// Its index.
    pub vertex: u32,
    /// How far it has moved.
    pub offset: Vector3<f32>,
    /// What its normal and tangent have turned by.
    pub turn: UnitQuaternion<f32>,
}

/// A triangle mesh that can be dented and repaired.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    rest: Vec<Vec3A>,
    now: Vec<Vec3A>,
    patches: Vec<Patch>,
    /// For each run of [`REGION`] patches, a box round every place where they have been.
    regions: Vec<[Vec3A; 2]>,
    shades: Shades,
    /// The points that have moved since they were last shown.
    moved: Set,
    shell: Arc<Shell>,
    /// For each piece of that, whether it has moved since this was last asked.
    changed: Vec<bool>,
}

impl Skin {
    /// Takes each vertex's position and normal. A triangle with a corner that is missing or not
    /// finite is left out.
    pub fn new(vertices: &[[Vector3<f32>; 2]], triangles: &[[u32; 3]]) -> Self {
        Self::for_edges(vertices, triangles, None)
    }

    /// The same, where its colliders may have edges of up to `longest` metres.
    pub(crate) fn for_edges(
        vertices: &[[Vector3<f32>; 2]],
        triangles: &[[u32; 3]],
        longest: Option<f32>,
    ) -> Self {
        let cell =
            |vector: &Vector3<f32>, size: f32| vector.map(|part| (part / size).round() as i64);
        let (mut points, mut shades) = (HashMap::new(), HashMap::new());
        let (mut rest, mut shade_point) = (Vec::new(), Vec::new());
        let vertex_shade = vertices.iter().map(|[place, normal]| {
            let key = (cell(place, WELD), place.sum().is_finite());
            let point = *points.entry(key).or_insert_with(|| {
                rest.push(Vec3A::from(*place));
                rest.len() as u32 - 1
            });
            *shades.entry((point, cell(normal, SAME_NORMAL))).or_insert_with(|| {
                shade_point.push(point);
                shade_point.len() as u32 - 1
            })
        });
        let vertex_shade: Vec<u32> = vertex_shade.collect();
        let is_sound = |vertex: &u32| {
            vertices.get(*vertex as usize).is_some_and(|[place, _]| place.sum().is_finite())
        };
        let mut face_shades: Vec<[u32; 3]> = (triangles.iter())
            .filter(|corners| corners.iter().all(is_sound))
            .map(|corners| corners.map(|vertex| vertex_shade[vertex as usize]))
            .collect();
        let point_of = |shade: u32| shade_point[shade as usize];
        let runs = Patch::divide(&mut face_shades, MOST_FACES, |shades| {
            shades.iter().map(|&shade| rest[point_of(shade) as usize]).sum()
        });
        let uses = face_shades.as_flattened().iter().map(|&shade| point_of(shade));
        let (rest, numbers) = in_order_of_use(&rest, uses);
        shade_point.iter_mut().for_each(|point| *point = numbers[*point as usize]);
        let corners = |shades: &[u32; 3]| shades.map(|shade| shade_point[shade as usize]);
        let faces: Vec<_> = face_shades.iter().map(corners).collect();
        let patches = Patch::all(runs, &faces, &rest);
        let shell = Shell::new(&rest, &faces, &patches, longest);
        Self {
            changed: vec![false; shell.pieces.len()],
            shell: shell.into(),
            regions: patches.chunks(REGION).map(bounds_of).collect(),
            patches,
            shades: Shades::new(&rest, &shade_point, &vertex_shade, &face_shades),
            moved: Set::new(rest.len()),
            now: rest.clone(),
            rest,
        }
    }

    /// Metres from its first shape, at the deepest.
    pub fn deepest(&self) -> f32 {
        self.patches.iter().map(|patch| patch.deepest).fold(0.0, f32::max)
    }

    /// The lowest and highest corners of a box round it.
    pub fn bounds(&self) -> [Vector3<f32>; 2] {
        bounds_of(&self.patches).map(Into::into)
    }

    /// The position and offset of the point that is nearest to `place`, or that was before any dent.
    pub fn nearest(&self, place: &Vector3<f32>, reach: f32) -> Option<[Vector3<f32>; 2]> {
        let (place, mut best, mut least) = (Vec3A::from(*place), None, reach * reach);
        // Those that may have held the place come first, and rule out most of the rest.
        for is_first in [true, false] {
            let regions = self.patches.chunks(REGION).zip(&self.regions);
            let near = regions.filter(|(_, region)| gap_squared(**region, place) <= reach * reach);
            for patch in near.flat_map(|(patches, _)| patches) {
                let gap = gap_squared(patch.bounds, place);
                let is_about = gap <= patch.deepest * patch.deepest;
                if is_about != is_first || gap > (least.sqrt() + patch.deepest).powi(2) {
                    continue;
                }
                patch.points().for_each(|point| {
                    let [now, rest] =
                        [&self.now, &self.rest].map(|all| all[point].distance_squared(place));
                    if now < least || rest < least {
                        (best, least) = (Some(point), now.min(rest));
                    }
                });
            }
        }
        best.map(|point| [self.now[point], self.now[point] - self.rest[point]].map(Into::into))
    }

    /// Moves what is at `centre` by `travel`, and what is round it by less and less out to `radius`.
    /// No point ends more than `max_depth` from where it began.
    pub fn push(
        &mut self,
        centre: Vector3<f32>,
        travel: Vector3<f32>,
        radius: f32,
        max_depth: f32,
    ) {
        if !(centre.sum() + travel.sum()).is_finite() {
            return;
        }
        let count = (travel.norm() / (LONGEST_PUSH * radius)).ceil();
        let [centre, travel] = [centre, travel].map(Vec3A::from);
        for index in 0..count as u32 {
            self.nudge(centre + travel * (index as f32 / count), travel / count, radius, max_depth);
        }
    }

    fn nudge(&mut self, centre: Vec3A, travel: Vec3A, radius: f32, max_depth: f32) {
        let square = radius * radius;
        let is_reached = |bounds| gap_squared(bounds, centre) <= square;
        let regions =
            self.patches.chunks_mut(REGION).zip(&mut self.regions).zip((0..).step_by(REGION));
        for ((patches, region), first) in regions.filter(|((_, region), _)| is_reached(**region)) {
            for (patch, index) in
                patches.iter_mut().zip(first..).filter(|(patch, _)| is_reached(patch.bounds))
            {
                let own = patch.own.clone();
                let places = self.now[own.clone()].iter_mut().zip(&self.rest[own.clone()]);
                for (point, (now, &rest)) in own.zip(places) {
                    let nearness = 1.0 - now.distance_squared(centre) * square.recip();
                    if nearness > 0.0 {
                        *now += travel * (nearness * nearness);
                        if now.distance_squared(rest) > max_depth * max_depth {
                            *now = rest + (*now - rest).clamp_length_max(max_depth);
                        }
                        self.moved.insert(point as u32);
                    }
                }
                if patch.points().any(|point| self.moved.flags()[point]) {
                    patch.refit(&self.rest, &self.now);
                    *region = enclose(region.iter().copied().chain(patch.bounds));
                    self.shell.mark(index, self.moved.flags(), &mut self.changed);
                }
            }
        }
    }

    /// Shrinks every dent to `share` of itself.
    pub fn relax(&mut self, share: f32) {
        for (index, patch) in
            self.patches.iter_mut().enumerate().filter(|(_, patch)| patch.deepest > 0.0)
        {
            for point in patch.own.clone() {
                let (now, rest) = (&mut self.now[point], self.rest[point]);
                if *now != rest {
                    *now = rest + (*now - rest) * share;
                    self.moved.insert(point as u32);
                }
            }
            patch.refit(&self.rest, &self.now);
            self.shell.mark(index, self.moved.flags(), &mut self.changed);
        }
    }

    /// A vertex at each point that has moved, and how far.
    #[cfg(feature = "fyrox")]
    pub(crate) fn dents(&self) -> impl Iterator<Item = (u32, Vector3<f32>)> {
        let points = (0..).zip(self.now.iter().zip(&self.rest));
        let moved = points.filter(|(_, (now, rest))| now != rest && now.is_finite());
        moved.map(|(point, (now, rest))| (self.shades.vertex_of(point), (now - rest).into()))
    }

    /// Puts back dents that were saved, given how far each vertex had moved.
    pub fn restore(&mut self, offset: impl Fn(u32) -> Vector3<f32>) {
        for (point, (now, rest)) in (0..).zip(self.now.iter_mut().zip(&self.rest)) {
            let offset = offset(self.shades.vertex_of(point));
            if offset.norm() > 0.0 && offset.norm().is_finite() {
                *now = rest + Vec3A::from(offset);
                self.moved.insert(point);
            }
        }
        self.patches.iter_mut().for_each(|patch| patch.refit(&self.rest, &self.now));
        self.changed.fill(true);
        for (patches, region) in self.patches.chunks(REGION).zip(&mut self.regions) {
            *region = enclose(region.iter().copied().chain(bounds_of(patches)));
        }
    }

    /// Gives each vertex that has moved or turned since the last call.
    pub fn take_changes(&mut self, mut show: impl FnMut(Change)) {
        let (now, rest) = (&self.now[..], &self.rest[..]);
        self.shades.turn(now, &mut self.moved, |point, vertex, turn| {
            let offset = (now[point as usize] - rest[point as usize]).into();
            show(Change { vertex, offset, turn: UnitQuaternion::new_unchecked(turn.into()) });
        });
        self.moved.clear();
    }

    /// Whether one collider for all of it would take too long to make.
    #[cfg(feature = "fyrox")]
    pub(crate) fn is_heavy(&self) -> bool {
        self.patches.last().is_some_and(|patch| patch.faces.end > crate::shell::HEAVY)
    }

    /// How many patches it is divided into, for colliders.
    pub fn patch_count(&self) -> usize {
        self.shell.pieces.len()
    }

    /// The positions of a patch's points.
    pub fn patch_points(&self, patch: usize) -> impl Iterator<Item = Vector3<f32>> {
        self.shell.pieces[patch].points.iter().map(|&point| self.now[point as usize].into())
    }

    /// A patch's triangles, as indices into its points.
    pub fn patch_triangles(&self, patch: usize) -> impl Iterator<Item = [u32; 3]> {
        self.shell.pieces[patch].faces.iter().copied()
    }

    /// Whether a patch has moved since this was last asked.
    pub fn take_patch_change(&mut self, patch: usize) -> bool {
        std::mem::take(&mut self.changed[patch])
    }
}

/// `places` in the order of their first use, with the unused ones last, and the new index of each.
fn in_order_of_use(places: &[Vec3A], uses: impl Iterator<Item = u32>) -> (Vec<Vec3A>, Vec<u32>) {
    let mut order = Set::new(places.len());
    uses.chain(0..places.len() as u32).for_each(|point| order.insert(point));
    let mut numbers = vec![0; places.len()];
    order.points().iter().zip(0..).for_each(|(&point, number)| numbers[point as usize] = number);
    (order.points().iter().map(|&point| places[point as usize]).collect(), numbers)
}

fn bounds_of(patches: &[Patch]) -> [Vec3A; 2] {
    enclose(patches.iter().flat_map(|patch| patch.bounds))
}
