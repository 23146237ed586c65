//! The shape that is dented, in metres and in its body's frame.
//!
//! Vertices at one position are one *point*, so seams never open. The vertices of a point that
//! have one normal are one *shade*, so smooth stays smooth and hard stays hard.

use crate::{
    lists::Lists,
    patch::{Patch, enclose},
};
use glam::{Quat, Vec3A};
use nalgebra::{UnitQuaternion, Vector3};
use std::collections::HashMap;

/// Metres. Vertices that round to the same multiple of this are one point.
const WELD: f32 = 1e-4;
/// Normals that round to the same multiple of this are one shade.
const SAME_NORMAL: f32 = 0.02;
/// The most that one push travels, as a share of its radius. The falloff's steepest slope is 1.54,
/// so up to 0.65 no two points can pass each other.
const LONGEST_PUSH: f32 = 0.5;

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

/// A list of points, each at most once.
#[derive(Clone, Debug, Default)]
struct Set {
    has: Vec<bool>,
    points: Vec<u32>,
}

impl Set {
    #[inline]
    fn insert(&mut self, point: u32) -> bool {
        let is_new = !self.has[point as usize];
        if is_new {
            self.has[point as usize] = true;
            self.points.push(point);
        }
        is_new
    }

    fn clear(&mut self) {
        self.points.drain(..).for_each(|point| self.has[point as usize] = false);
    }
}

/// A triangle mesh that can be dented and repaired.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    rest: Vec<Vec3A>,
    now: Vec<Vec3A>,
    /// The points of each.
    faces: Vec<[u32; 3]>,
    patches: Vec<Patch>,
    point_shades: Lists,
    /// The far edge of each face that a shade is on, anticlockwise.
    shade_fans: Lists<[u32; 2]>,
    shade_vertices: Lists,
    /// The way that each shade's faces looked at rest.
    shade_facing: Vec<Vec3A>,
    /// The points that have moved since they were last shown.
    moved: Set,
    /// The points that the present push has dealt with.
    pushed: Set,
}

impl Skin {
    /// Takes each vertex's position and normal. A triangle with a corner that is missing or not
    /// finite is left out.
    pub fn new(vertices: &[[Vector3<f32>; 2]], triangles: &[[u32; 3]]) -> Self {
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
        let corners = |shades: &[u32; 3]| shades.map(|shade| shade_point[shade as usize]);
        let patches = Patch::divide(&mut face_shades, corners, &rest);
        rest.shrink_to_fit();
        let set = Set { has: vec![false; rest.len()], points: Vec::new() };
        let uses = face_shades.iter().flat_map(|shades| {
            let [a, b, c] = corners(shades);
            [(shades[0], [b, c]), (shades[1], [c, a]), (shades[2], [a, b])]
        });
        let mut skin = Self {
            faces: face_shades.iter().map(corners).collect(),
            patches,
            point_shades: Lists::new(rest.len(), shade_point.iter().copied().zip(0..)),
            shade_fans: Lists::new(shade_point.len(), uses),
            shade_vertices: Lists::new(shade_point.len(), vertex_shade.iter().copied().zip(0..)),
            shade_facing: Vec::new(),
            moved: set.clone(),
            pushed: set,
            now: rest.clone(),
            rest,
        };
        let facing = |(shade, &point): (u32, &u32)| {
            facing(&skin.now, point, skin.shade_fans.of(shade)).normalize_or_zero()
        };
        skin.shade_facing = (0..).zip(&shade_point).map(facing).collect();
        skin
    }

    /// Metres from its first shape, at the deepest.
    pub fn deepest(&self) -> f32 {
        self.patches.iter().map(|patch| patch.deepest).fold(0.0, f32::max)
    }

    /// The lowest and highest corners of a box round it.
    pub fn bounds(&self) -> [Vector3<f32>; 2] {
        enclose(self.patches.iter().flat_map(|patch| patch.bounds)).map(Into::into)
    }

    /// The position and offset of the point that is nearest to `place`, or that was before any dent.
    pub fn nearest(&self, place: &Vector3<f32>, reach: f32) -> Option<[Vector3<f32>; 2]> {
        let (place, mut best, mut least) = (Vec3A::from(*place), None, reach * reach);
        // Those that hold the place come first, and rule out most of the rest.
        for is_first in [true, false] {
            for patch in &self.patches {
                if patch.is_within(0.0, place) != is_first
                    || !patch.is_within(least.sqrt() + patch.deepest, place)
                {
                    continue;
                }
                for point in patch.points.iter().map(|&point| point as usize) {
                    let [now, rest] =
                        [&self.now, &self.rest].map(|all| all[point].distance_squared(place));
                    if now.min(rest) < least {
                        (best, least) = (Some(point), now.min(rest));
                    }
                }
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
        let per_square = (radius * radius).recip();
        for patch in self.patches.iter_mut().filter(|patch| patch.is_within(radius, centre)) {
            let mut is_touched = false;
            for &point in &patch.points {
                let now = &mut self.now[point as usize];
                let nearness = 1.0 - now.distance_squared(centre) * per_square;
                if nearness > 0.0 && self.pushed.insert(point) {
                    let rest = self.rest[point as usize];
                    *now += travel * (nearness * nearness);
                    if now.distance_squared(rest) > max_depth * max_depth {
                        *now = rest + (*now - rest).clamp_length_max(max_depth);
                    }
                    self.moved.insert(point);
                }
                is_touched |= self.pushed.has[point as usize];
            }
            if is_touched {
                patch.refit(&self.rest, &self.now);
            }
        }
        self.pushed.clear();
    }

    /// Shrinks every dent to `share` of itself.
    pub fn relax(&mut self, share: f32) {
        for patch in self.patches.iter_mut().filter(|patch| patch.deepest > 0.0) {
            for &point in &patch.points {
                let (now, rest) = (&mut self.now[point as usize], self.rest[point as usize]);
                if *now != rest && self.pushed.insert(point) {
                    *now = rest + (*now - rest) * share;
                    self.moved.insert(point);
                }
            }
            patch.refit(&self.rest, &self.now);
        }
        self.pushed.clear();
    }

    /// Puts back dents that were saved, given how far each vertex had moved.
    pub fn restore(&mut self, offset: impl Fn(u32) -> Vector3<f32>) {
        for (point, (now, rest)) in (0..).zip(self.now.iter_mut().zip(&self.rest)) {
            let offset = offset(self.shade_vertices.of(self.point_shades.of(point)[0])[0]);
            if offset.norm() > 0.0 && offset.norm().is_finite() {
                *now = rest + Vec3A::from(offset);
                self.moved.insert(point);
            }
        }
        self.patches.iter_mut().for_each(|patch| patch.refit(&self.rest, &self.now));
    }

    /// Gives each vertex that has moved or turned since the last call.
    pub fn take_changes(&mut self, mut show: impl FnMut(Change)) {
        // The neighbours of what has moved join the list as it is worked through.
        let (moved_count, mut index) = (self.moved.points.len(), 0);
        while let Some(&point) = self.moved.points.get(index) {
            let offset = (self.now[point as usize] - self.rest[point as usize]).into();
            for &shade in self.point_shades.of(point) {
                let fan = self.shade_fans.of(shade);
                if index < moved_count {
                    fan.as_flattened()
                        .iter()
                        .for_each(|&neighbour| _ = self.moved.insert(neighbour));
                }
                let turn =
                    turn_between(self.shade_facing[shade as usize], facing(&self.now, point, fan));
                let turn = UnitQuaternion::new_unchecked(turn.into());
                self.shade_vertices
                    .of(shade)
                    .iter()
                    .for_each(|&vertex| show(Change { vertex, offset, turn }));
            }
            index += 1;
        }
        self.moved.clear();
    }

    /// How many patches it is divided into.
    pub fn patch_count(&self) -> usize {
        self.patches.len()
    }

    /// The positions of a patch's points.
    pub fn patch_points(&self, patch: usize) -> impl Iterator<Item = Vector3<f32>> {
        self.patches[patch].points.iter().map(|&point| self.now[point as usize].into())
    }

    /// A patch's triangles, as indices into its points.
    pub fn patch_triangles(&self, patch: usize) -> impl Iterator<Item = [u32; 3]> {
        let Patch { faces, points, .. } = &self.patches[patch];
        let index = |point| points.partition_point(|&other| other < point) as u32;
        self.faces[faces.clone()].iter().map(move |corners| corners.map(index))
    }

    /// Whether a patch has moved since this was last asked.
    pub fn take_patch_change(&mut self, patch: usize) -> bool {
        std::mem::take(&mut self.patches[patch].is_changed)
    }
}

/// The sum of the normals of the faces round a point, each as long as twice its area.
#[inline]
fn facing(places: &[Vec3A], point: u32, fan: &[[u32; 2]]) -> Vec3A {
    let hub = places[point as usize];
    fan.iter().map(|&[b, c]| (places[b as usize] - hub).cross(places[c as usize] - hub)).sum()
}

/// The shortest turn from a unit vector to any other. None at all where either has no direction.
#[inline]
fn turn_between(from: Vec3A, to: Vec3A) -> Quat {
    let (square, axis) = (to.length_squared(), from.cross(to));
    if axis.length_squared() > 1e-12 * square {
        axis.extend(square.sqrt() + from.dot(to))
            .try_normalize()
            .map_or(Quat::IDENTITY, Quat::from_vec4)
    } else {
        Quat::IDENTITY
    }
}
