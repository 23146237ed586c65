//! Properties of dented shapes, for seeded random blows.

use fulcrum_deformer::{Change, Press, Skin, Strength, Touch, Tuning, subdivide};
use nalgebra::{UnitQuaternion, Vector3};
use proptest::{
    prelude::*,
    test_runner::{RngAlgorithm, TestRng, TestRunner},
};
use std::collections::HashMap;

type V3 = Vector3<f32>;

const TUNING: Tuning = Tuning { radius: 0.5, max_depth: 0.2, strength: Strength::SHEET_METAL };

fn for_all<S: Strategy>(cases: S, test: impl Fn(S::Value)) {
    let config = ProptestConfig { cases: 24, failure_persistence: None, ..Default::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner
        .run(&cases, |case| {
            test(case);
            Ok(())
        })
        .unwrap();
}

/// A mesh as a renderer would hold it.
#[derive(Clone, PartialEq)]
struct Drawn {
    /// Position and normal.
    vertices: Vec<[V3; 2]>,
    triangles: Vec<[u32; 3]>,
}

impl Drawn {
    /// A subdivided box with hard edges, whose opposite faces began with opposite diagonals.
    fn cuboid(size: V3) -> Self {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [normal, u, v] =
                [0, 1, 2].map(|next| V3::ith((axis + next) % 3, if next < 2 { side } else { 1.0 }));
            let first = vertices.len() as u32;
            vertices.extend(
                [-u - v, u - v, u + v, v - u]
                    .map(|corner| [(normal + corner).component_mul(&size) / 2.0, normal]),
            );
            triangles
                .extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
        }
        let places: Vec<_> = vertices.iter().map(|[place, _]| *place).collect();
        let finer = subdivide(&[(&places, &triangles)], 0.1, 20_000).remove(0);
        for [a, b] in finer.halves {
            vertices.push(
                [0, 1].map(|part| (vertices[a as usize][part] + vertices[b as usize][part]) / 2.0),
            );
        }
        Self { vertices, triangles: finer.triangles }
    }

    fn skin(&self) -> Skin {
        Skin::new(&self.vertices, &self.triangles)
    }

    fn after(&self, skin: &mut Skin) -> Self {
        let mut drawn = self.clone();
        skin.take_changes(|Change { vertex, offset, turn }| {
            let [place, normal] = self.vertices[vertex as usize];
            drawn.vertices[vertex as usize] = [place + offset, turn * normal];
        });
        drawn
    }

    /// The z at which a line along Z meets the face that began by looking along `side` * Z.
    fn height(&self, rest: &Self, side: f32, x: f32, y: f32) -> f32 {
        let on_side =
            self.triangles.iter().filter(|corners| rest.vertices[corners[0] as usize][1].z == side);
        let mut heights = on_side.filter_map(|corners| {
            let [a, b, c] =
                corners.map(|vertex| self.vertices[vertex as usize][0] - V3::new(x, y, 0.0));
            let weights = V3::new(b.cross(&c).z, c.cross(&a).z, a.cross(&b).z);
            let weights = weights / weights.sum();
            (weights.min() >= -1e-5).then(|| weights.dot(&V3::new(a.z, b.z, c.z)))
        });
        heights.next().unwrap()
    }
}

fn hit(skin: &mut Skin, place: V3, inward: V3, joules: f32) {
    Press::default().step(
        skin,
        &TUNING,
        [Touch { place, inward }].into_iter(),
        [joules, 0.0],
        0.01,
    );
}

fn vector(most: f32) -> impl Strategy<Value = V3> {
    prop::array::uniform3(-most..most).prop_map(V3::from)
}

fn blows() -> impl Strategy<Value = Vec<(V3, V3, f32)>> {
    prop::collection::vec((vector(0.6), vector(1.0), 10.0..2000f32), 1..30)
}

#[test]
fn a_blow_does_its_work_against_the_material_and_falls_off_smoothly() {
    let rest = Drawn::cuboid(V3::new(2.0, 2.0, 1.0));
    for_all(5.0..500f32, |joules| {
        let mut skin = rest.skin();
        hit(&mut skin, V3::z() * 0.5, -V3::z(), joules);
        let depth = skin.deepest();
        // The area under the force, and the 2 J that sprang back.
        let work = 1000.0 * depth + 10_000.0 * depth * depth + 2.0;
        assert!((work / joules - 1.0).abs() < 1e-3, "{work} of {joules}");
        for ([before, _], [after, _]) in rest.vertices.iter().zip(&rest.after(&mut skin).vertices) {
            let share = (1.0 - (before - V3::z() * 0.5).norm_squared() / 0.25).max(0.0).powi(2);
            assert!((after - before + V3::z() * depth * share).norm() < 1e-5);
        }
    });
}

#[test]
fn no_beating_passes_max_depth_opens_a_seam_or_escapes_the_bounds_and_repair_undoes_it() {
    let rest = Drawn::cuboid(V3::repeat(1.0));
    for_all(blows(), |blows| {
        let mut skin = rest.skin();
        blows.iter().for_each(|&(place, inward, joules)| hit(&mut skin, place, inward, joules));
        let (dented, [low, high], mut seams) =
            (rest.after(&mut skin), skin.bounds(), HashMap::new());
        for ([before, _], [after, normal]) in rest.vertices.iter().zip(&dented.vertices) {
            assert!((after - before).norm() <= 0.2 + 1e-5 && (normal.norm() - 1.0).abs() < 1e-4);
            assert_eq!(
                *seams.entry(before.map(|part| (part + 0.0).to_bits())).or_insert(*after),
                *after
            );
            assert!((after.sup(&low).inf(&high) - after).norm() < 1e-6);
        }
        skin.relax(0.0);
        assert!(rest.after(&mut skin) == rest && skin.deepest() == 0.0);
    });
}

#[test]
fn a_thin_sheet_bends_as_a_whole_and_its_faces_never_cross() {
    let blows = prop::collection::vec((vector(0.4), any::<bool>(), 10.0..2000f32), 1..12);
    for_all((1.0..3f32, 1.0..3f32, 0.001..0.02f32, blows), |(width, height, thickness, blows)| {
        let rest = Drawn::cuboid(V3::new(width, height, thickness));
        let mut skin = rest.skin();
        for (place, is_from_front, joules) in blows {
            hit(
                &mut skin,
                place.xy().push(0.0),
                if is_from_front { -V3::z() } else { V3::z() },
                joules,
            );
        }
        let dented = rest.after(&mut skin);
        for index in 0..100 {
            let [x, y] = [index % 10, index / 10].map(|step| step as f32 * 0.0931 - 0.42);
            let gap = dented.height(&rest, 1.0, x, y) - dented.height(&rest, -1.0, x, y);
            assert!(gap > 0.0 && gap < 2.0 * thickness, "{gap} of {thickness}");
        }
    });
}

#[test]
fn normals_follow_the_slope_of_the_dent_and_a_hard_edge_stays_hard() {
    let rest = Drawn::cuboid(V3::repeat(1.0));
    let (mut skin, centre) = (rest.skin(), V3::new(0.25, 0.0, 0.5));
    hit(&mut skin, centre, -V3::z(), 90.0);
    let depth = skin.deepest();
    for ([place, before], [_, after]) in rest.vertices.iter().zip(&rest.after(&mut skin).vertices) {
        let (from_centre, nearness) =
            (place - centre, 1.0 - (place - centre).norm_squared() / 0.25);
        if *before == V3::z() && place.xy().amax() < 0.5 {
            let slope = from_centre * (16.0 * depth * nearness.max(0.0));
            assert!(after.angle(&(V3::z() - slope)) < 0.04, "{after} at {place}");
        } else if *before == V3::x() {
            // That face is moved only within its own plane.
            assert!((after - before).norm() < 1e-5);
        }
        assert!(from_centre.norm() < 0.62 || after == before);
    }
}

#[test]
fn a_dent_does_not_depend_on_how_many_points_touch() {
    let rest = Drawn::cuboid(V3::new(2.0, 2.0, 1.0));
    for_all(prop::collection::vec(vector(0.15), 0..40), |extra| {
        let dent = |extra: &[V3]| {
            let corners = [V3::repeat(0.15), V3::repeat(-0.15)];
            let touches = corners
                .iter()
                .chain(extra)
                .map(|place| Touch { place: place.xy().push(0.5), inward: -V3::z() });
            let mut skin = rest.skin();
            Press::default().step(&mut skin, &TUNING, touches, [90.0, 0.0], 0.01);
            skin.deepest()
        };
        assert!(dent(&[]) > 0.05 && (dent(&extra) - dent(&[])).abs() < 1e-6);
    });
}

#[test]
fn degenerate_triangles_and_stray_numbers_give_no_nan() {
    let corner = prop::array::uniform3(0..14u32);
    for_all(
        (prop::collection::vec(vector(0.3), 6), prop::collection::vec(corner, 1..40), blows()),
        |(places, triangles, blows)| {
            let mut vertices: Vec<_> =
                places.iter().chain(&places).map(|place| [*place, V3::zeros()]).collect();
            vertices.push([V3::repeat(f32::NAN); 2]);
            let mut skin = Skin::new(&vertices, &triangles);
            blows.iter().for_each(|&(place, inward, joules)| hit(&mut skin, place, inward, joules));
            hit(&mut skin, V3::zeros(), V3::zeros(), 100.0);
            hit(&mut skin, V3::repeat(f32::NAN), V3::x(), 100.0);
            hit(&mut skin, V3::zeros(), V3::x(), f32::INFINITY);
            skin.take_changes(|change| {
                assert!((change.offset.sum() + change.turn.coords.sum()).is_finite())
            });
            assert!(skin.deepest() <= 0.2 + 1e-5);
        },
    );
}

#[test]
fn subdivision_keeps_the_area_leaves_no_crack_and_stays_in_its_budget() {
    for_all((vector(3.0), 50..3000usize), |(turn, budget)| {
        let corners = [V3::zeros(), V3::x() * 3.0, V3::y() * 2.0, V3::z()]
            .map(|corner| UnitQuaternion::new(turn) * corner);
        let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        let finer = subdivide(&[(&corners, &faces)], 0.1, budget).remove(0);
        assert!((budget / 5..=budget).contains(&finer.halves.len()));
        let mut places = corners.to_vec();
        finer
            .halves
            .iter()
            .for_each(|&[a, b]| places.push((places[a as usize] + places[b as usize]) / 2.0));
        let (mut area, mut edges) = (0.0, HashMap::new());
        for [a, b, c] in finer.triangles {
            let [p, q, r] = [a, b, c].map(|vertex| places[vertex as usize]);
            area += (q - p).cross(&(r - p)).norm() / 2.0;
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| {
                *edges.entry((from.min(to), from.max(to))).or_insert(0) += 1
            });
        }
        // De Gua: the slanted face is the root of the sum of the squares of the other three.
        assert!(
            (area - (5.5 + 12.25f32.sqrt())).abs() < 1e-3
                && edges.values().all(|&sides| sides == 2)
        );
    });
}
