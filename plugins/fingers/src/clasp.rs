//! A hand that has closed on a thing: where it lies, and how its fingers are bent.

use crate::{
    Joints, Surface,
    closing::Digit,
    lie::Lie,
    skeleton::{Bends, mirrored, palm, wrist},
};
use fulcrum_values::Side;
use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, UnitVector3, Vector3};

/// Metres that the palm comes in from, beyond where it should touch.
const RUN_UP: f32 = 0.03;
/// Metres from the middle of the fist to the palm.
const TO_PALM: f32 = 0.018;
/// Metres from the middle of the hand to its edge, and the most that it slides along a bar.
const HALF_WIDTH: f32 = 0.035;
const LONGEST_SLIDE: f32 = 0.15;
/// Degrees that it turns about a bar, at most.
const MOST_TURN: f32 = 60.0;
/// The curl at which the thumb and the forefinger meet.
const PINCHED: f32 = 0.55;

/// How a hand takes a thing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Style {
    /// In its palm. It turns to lie along a bar, or flat on a face.
    Wrap,
    /// The same, but turned as it is, since a designer has placed it.
    Marked,
    /// Between its fingertips, as a small knob is. The thing is at the hand's origin.
    Pinch,
}

/// A round bar that a hand has closed on, in the frame that it was solved in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bar {
    /// On its axis, inside the fist.
    pub centre: Point3<f32>,
    /// What it runs along.
    pub axis: UnitVector3<f32>,
    /// Metres that the hand can slide along that: backwards, which is negative, and forwards.
    pub slide: [f32; 2],
}

/// A hand on a thing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(alias = "grasp", alias = "hand pose")]
pub struct Clasp {
    /// Where it has moved to, in the frame that it was solved in.
    pub place: Isometry3<f32>,
    /// In the frame at `place`.
    pub joints: Joints,
    /// What it may slide along and turn about.
    pub bar: Option<Bar>,
}

impl Clasp {
    /// Closes a hand on a surface. With no surface in reach, it makes a loose fist where it is.
    pub fn solve(surface: &Surface, style: Style) -> Self {
        let (side, mut hand) = (surface.side, Bends::curled([0.8; 5]));
        let Some(lie) = Lie::of(surface) else {
            return Self { place: Isometry3::identity(), joints: hand.joints(side), bar: None };
        };
        let style = if style == Style::Wrap && lie.is_tiny() { Style::Pinch } else { style };
        let mut place = match style {
            Style::Wrap => lay_palm(surface, &lie),
            Style::Marked => {
                approach(surface, UnitQuaternion::identity(), Point3::origin(), lie.depth).0
            }
            Style::Pinch => {
                reach_for(surface, if lie.is_tiny() { lie.centre } else { Point3::origin() })
            }
        };
        // A finger that is in the thing however it bends needs the hand further back.
        for _ in 0..12 {
            if (1..5).all(|digit| {
                Digit::new(surface, place * wrist(), digit).first_clear(hand).is_some()
            }) {
                break;
            }
            place *= Isometry3::translation(-0.004, 0.0, 0.0);
        }
        for digit in 0..5 {
            Digit::new(surface, place * wrist(), digit).close(&mut hand);
        }
        let bar = lie.axis.filter(|_| lie.is_round && style != Style::Pinch).map(|axis| Bar {
            centre: mirrored(lie.centre, side),
            axis: UnitVector3::new_normalize(mirrored(axis.into(), side).coords),
            slide: [-1.0, 1.0].map(|sense| sense * even_length(surface, &lie, axis * sense)),
        });
        Self { place: mirrored_pose(place, side), joints: hand.joints(side), bar }
    }

    /// Where it lies once the real hand has moved by `moved`, in the frame that it was solved in.
    /// On a bar it slides and turns as far as it can. On anything else it stays.
    pub fn follow(&self, moved: &Isometry3<f32>) -> Isometry3<f32> {
        let Some(Bar { centre, axis, slide }) = self.bar else { return self.place };
        let twist = 2.0
            * (moved.rotation.imag().dot(&axis) * moved.rotation.w.signum())
                .atan2(moved.rotation.w.abs());
        let turn = UnitQuaternion::from_axis_angle(
            &axis,
            twist.clamp(-MOST_TURN.to_radians(), MOST_TURN.to_radians()),
        );
        let along = moved.translation.vector.dot(&axis).max(slide[0]).min(slide[1]);
        Isometry3::from(*axis * along) * Isometry3::rotation_wrt_point(turn, centre) * self.place
    }
}

fn mirrored_pose(pose: Isometry3<f32>, side: Side) -> Isometry3<f32> {
    let (turn, sign) = (pose.rotation, if side == Side::Left { -1.0 } else { 1.0 });
    let turn = UnitQuaternion::new_unchecked(Quaternion::new(
        turn.w,
        turn.i,
        sign * turn.j,
        sign * turn.k,
    ));
    Isometry3::from_parts(mirrored(pose.translation.vector.into(), side).into(), turn)
}

fn between(from: Vector3<f32>, to: Vector3<f32>, or_about: Vector3<f32>) -> UnitQuaternion<f32> {
    UnitQuaternion::rotation_between(&from, &to)
        .unwrap_or_else(|| UnitQuaternion::from_scaled_axis(or_about * std::f32::consts::PI))
}

/// Turns the hand as little as the lie of the thing needs, and lays its palm there.
fn lay_palm(surface: &Surface, lie: &Lie) -> Isometry3<f32> {
    let mut turn = lie
        .outward
        .map_or(UnitQuaternion::identity(), |out| between(Vector3::x(), -out, Vector3::y()));
    let thumb = turn * Vector3::y();
    // A ridge on a big thing is not worth twisting the wrist for.
    if let Some(axis) =
        lie.axis.filter(|axis| lie.outward.is_none() || axis.dot(&thumb).abs() > 0.75)
    {
        turn = between(thumb, axis * axis.dot(&thumb).signum(), Vector3::x()) * turn;
    }
    let (mut centre, mut depth) = (lie.centre, lie.depth);
    if lie.outward.is_none() && !lie.is_round {
        // A box is taken square on a face, and by its middle.
        if let Some(face) = surface.facing(centre, turn * -Vector3::x()) {
            turn = between(turn * Vector3::x(), -face.normal, turn * Vector3::y()) * turn;
        }
        let (palm, fingers) = (turn * Vector3::x(), turn * Vector3::z());
        if let Some(end) =
            surface.facing(centre, fingers).filter(|it| it.distance < Surface::THICKEST)
        {
            turn = between(fingers, end.normal - palm * end.normal.dot(&palm), palm) * turn;
        }
        for way in [Vector3::y(), Vector3::z()].map(|it| turn * it) {
            centre += way * surface.off_middle(centre, way).unwrap_or(0.0);
        }
        depth = surface.facing(centre, turn * -Vector3::x()).map_or(depth, |face| face.distance);
    }
    // Something else may be where the hand would go, as a door is behind its handle.
    let (about, mut best) = (turn * Vector3::y(), (Isometry3::identity(), f32::INFINITY));
    for degrees in [0.0f32, -40.0, 40.0, -80.0, 80.0, -130.0, 130.0, 180.0] {
        let tried = approach(
            surface,
            UnitQuaternion::from_scaled_axis(about * degrees.to_radians()) * turn,
            centre,
            depth,
        );
        if tried.1 < best.1 - 0.01 {
            best = tried;
        }
        if best.1 < 0.016 || lie.outward.is_some() {
            break;
        }
    }
    best.0
}

/// Metres between the palm and the surface, and negative if it is in that.
fn palm_gap(surface: &Surface, place: &Isometry3<f32>, at_most: f32) -> f32 {
    let wrist = place * wrist();
    palm().fold(at_most, |least, (point, radius)| {
        surface.distance(wrist * point, (least + radius).max(0.0)) - radius
    })
}

/// Brings the palm in towards `centre`, which is `depth` inside the thing, until it touches. Also
/// gives the metres by which it has stopped short of that part of the surface.
fn approach(
    surface: &Surface,
    turn: UnitQuaternion<f32>,
    centre: Point3<f32>,
    depth: f32,
) -> (Isometry3<f32>, f32) {
    let at = |short: f32| {
        Isometry3::from_parts(
            (centre - turn * Vector3::x() * (depth - TO_PALM + short)).into(),
            turn,
        )
    };
    let starts = [1.0, 2.0, 3.5, 5.0].map(|it| it * RUN_UP);
    let Some(mut short) =
        starts.into_iter().find(|&short| palm_gap(surface, &at(short), 0.001) > 0.0)
    else {
        return (at(0.0), 1.0);
    };
    for _ in 0..6 {
        let gap = palm_gap(surface, &at(short), RUN_UP);
        short -= gap + 0.0005;
        if gap < 0.0007 || short < -depth {
            break;
        }
    }
    let short = short.max(-depth);
    (at(short), short)
}

/// Puts the place where the thumb and the forefinger meet at `point`, or as near as the palm can come.
fn reach_for(surface: &Surface, point: Point3<f32>) -> Isometry3<f32> {
    let pinched = Bends::curled([PINCHED; 5]);
    let tips = (wrist() * pinched.digit(0)[3].lerp(&pinched.digit(1)[3], 0.5)).coords;
    let way = (tips - wrist().translation.vector).normalize();
    let mut places =
        (0..12).map(|step| Isometry3::from(point.coords - tips - way * 0.01 * step as f32));
    places
        .find(|place| palm_gap(surface, place, 0.001) > 0.0)
        .unwrap_or_else(|| (point.coords - tips).into())
}

/// Metres that a hand can go along a bar before its edge comes to where that changes.
fn even_length(surface: &Surface, lie: &Lie, way: Vector3<f32>) -> f32 {
    const STEP: f32 = 0.012;
    let is_even = |metres: &f32| {
        (surface.distance(lie.centre + way * *metres, lie.depth + 0.004) - lie.depth).abs() < 0.0015
    };
    let even = (1..)
        .map(|step| step as f32 * STEP)
        .take_while(|&it| it < LONGEST_SLIDE + HALF_WIDTH)
        .take_while(is_even);
    (even.last().unwrap_or(0.0) - HALF_WIDTH).max(0.0)
}
