//! Fingers on cylinders, boxes and balls, measured against those shapes' own equations.

use fulcrum_fingers::{Clasp, Joints, Style, Surface};
use fulcrum_values::Side;
use nalgebra::{Isometry3, Point3, Vector2, Vector3};
use std::f32::consts::{PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    /// 0.4 m long, along Y.
    Cylinder,
    Cube,
    Ball,
}

impl Shape {
    fn triangles(self, radius: f32) -> Vec<[Point3<f32>; 3]> {
        let (sides, outline): (_, Vec<_>) = match self {
            Self::Cylinder => (32, vec![(0.0, -0.2), (radius, -0.2), (radius, 0.2), (0.0, 0.2)]),
            Self::Cube => (
                4,
                [(0.0, -1.0), (2f32.sqrt(), -1.0), (2f32.sqrt(), 1.0), (0.0, 1.0)]
                    .map(|(out, up)| (out * radius, up * radius))
                    .into(),
            ),
            Self::Ball => (
                32,
                (0..=16)
                    .map(|it| it as f32 * PI / 16.0)
                    .map(|it| (radius * it.sin().max(0.0), -radius * it.cos()))
                    .collect(),
            ),
        };
        let at = |side: u32, (out, up): (f32, f32)| {
            let (sin, cos) = ((side as f32 + 0.5) * TAU / sides as f32).sin_cos();
            Point3::new(out * sin, up, out * cos)
        };
        let quads = outline.windows(2).flat_map(|pair| {
            (0..sides).map(move |it| {
                [at(it, pair[0]), at(it + 1, pair[0]), at(it + 1, pair[1]), at(it, pair[1])]
            })
        });
        quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
    }

    /// Negative inside.
    fn distance(self, radius: f32, point: Point3<f32>) -> f32 {
        let boxed = |over: Vector3<f32>| over.sup(&Vector3::zeros()).norm() + over.max().min(0.0);
        match self {
            Self::Cylinder => boxed(
                Vector2::new(point.xz().coords.norm() - radius, point.y.abs() - 0.2).push(-1.0),
            ),
            Self::Cube => boxed(point.coords.abs().add_scalar(-radius)),
            Self::Ball => point.coords.norm() - radius,
        }
    }

    fn surface(self, radius: f32, side: Side, hand: &Isometry3<f32>) -> Surface {
        Surface::new(
            side,
            self.triangles(radius)
                .into_iter()
                .map(|it| it.map(|corner| hand.inverse_transform_point(&corner))),
        )
    }
}

/// Hands that are in the thing, beside it and above it, each turned its own way.
fn hands(radius: f32) -> impl Iterator<Item = Isometry3<f32>> {
    (0..12).map(move |index| {
        let wave = |rate: f32| (index as f32 * rate).sin();
        let offset =
            Vector3::new(wave(1.1), wave(2.3), wave(3.7)) * (radius + 0.04) * (index % 3) as f32
                / 2.0;
        Isometry3::new(offset, Vector3::new(wave(0.9), wave(1.7), wave(2.9)) * 1.5)
    })
}

#[test]
fn from_1_to_12_cm_no_joint_sinks_3_mm_and_each_finger_that_can_reach_ends_within_5() {
    let mut faults = Vec::new();
    for (shape, side) in [Shape::Cylinder, Shape::Cube, Shape::Ball]
        .into_iter()
        .flat_map(|it| Side::BOTH.map(|side| (it, side)))
    {
        for (radius, hand) in [1, 2, 3, 4, 6, 8, 10, 12]
            .map(|it| it as f32 / 200.0)
            .into_iter()
            .flat_map(|it| hands(it).map(move |hand| (it, hand)))
        {
            let clasp = Clasp::solve(&shape.surface(radius, side, &hand), Style::Wrap);
            let joints = clasp.joints.moved(&(hand * clasp.place));
            let gap = |joint: usize| shape.distance(radius, joints.0[joint]) - Joints::RADII[joint];
            let deepest = (0..Joints::COUNT).map(gap).fold(f32::MAX, f32::min);
            // The forefinger is 27 mm to one side of the hand's middle, and the little finger 35 mm to the other.
            // What is only 1 cm across is pinched.
            let can_reach = |digit: &usize| {
                shape == Shape::Cylinder
                    || radius >= [0.015, 0.035, 0.01, 0.02, 0.045][*digit]
                    || (radius < 0.01 && *digit < 2)
            };
            let along = |tip: usize| {
                (0..=12).map(move |it| (tip - 3 + it / 4, (it % 4) as f32 / 4.0)).skip(2).map(
                    move |(joint, share)| {
                        let next = (joint + 1).min(tip);
                        shape.distance(radius, joints.0[joint].lerp(&joints.0[next], share))
                            - Joints::RADII[joint] * (1.0 - share)
                            - Joints::RADII[next] * share
                    },
                )
            };
            let gaps = Joints::TIPS.map(|tip| along(tip).fold(f32::MAX, f32::min));
            if deepest < -0.003 || (0..5).filter(can_reach).any(|digit| gaps[digit] > 0.005) {
                faults.push(format!(
                    "{shape:?} {radius} {side:?}: {:.1}, {:.1?}, tips {:.1?}",
                    deepest * 1e3,
                    gaps.map(|it| it * 1e3),
                    Joints::TIPS.map(|it| gap(it) * 1e3)
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_hand_lies_along_a_bar_and_slides_and_turns_about_it_without_sinking() {
    for (side, hand) in
        Side::BOTH.into_iter().flat_map(|side| hands(0.015).map(move |hand| (side, hand)))
    {
        let clasp = Clasp::solve(&Shape::Cylinder.surface(0.015, side, &hand), Style::Wrap);
        assert!((hand * clasp.place * Vector3::y()).y.abs() > 0.99);
        let moved = hand.inverse()
            * Isometry3::new(Vector3::new(0.0, 0.05, 0.0), Vector3::y() * 0.5)
            * hand;
        let (before, after) = (hand * clasp.place, hand * clasp.follow(&moved));
        assert!((after.translation.y - before.translation.y - 0.05).abs() < 0.003);
        assert!(
            ((after.rotation * before.rotation.inverse()).scaled_axis() - Vector3::y() * 0.5)
                .norm()
                < 0.05
        );
        let joints = clasp.joints.moved(&after).0;
        assert!(
            joints
                .iter()
                .zip(Joints::RADII)
                .all(|(&it, radius)| Shape::Cylinder.distance(0.015, it) - radius > -0.003)
        );
    }
}

#[test]
fn a_hand_is_of_true_size_its_curls_read_back_and_its_frame_is_found_from_its_joints() {
    for side in Side::BOTH {
        let open = Joints::curled(side, [0.0; 5]).0;
        // Most men's hands are 17.5 to 21 cm long.
        assert!((0.175..0.21).contains(&(open[15] - open[Joints::WRIST]).norm()));
        for curl in [0.0, 0.3, 0.7, 1.0] {
            let (joints, place) = (
                Joints::curled(side, [curl; 5]),
                Isometry3::new(Vector3::x(), Vector3::repeat(0.8)),
            );
            assert!(
                joints.curls().iter().all(|it| (it - curl).abs() < 0.04),
                "{:?}",
                joints.curls()
            );
            let miss = joints.moved(&place).hand_frame(side).inv_mul(&place);
            assert!(miss.translation.vector.norm() < 1e-5 && miss.rotation.angle() < 1e-3);
        }
        let pinched = Joints::curled(side, [0.55, 0.55, 0.0, 0.0, 0.0]).0;
        assert!((pinched[5] - pinched[10]).norm() < 0.018);
    }
}

#[test]
fn nothing_at_all_and_triangles_that_are_not_numbers_give_a_loose_fist() {
    for triangles in [vec![], vec![[Point3::new(f32::NAN, 0.0, 0.0); 3], [Point3::origin(); 3]]] {
        let clasp = Clasp::solve(&Surface::new(Side::Left, triangles), Style::Wrap);
        assert_eq!(clasp.joints, Joints::curled(Side::Left, [0.8; 5]));
    }
}
