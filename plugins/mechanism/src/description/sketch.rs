//! Gizmos: lines that show a designer what a mechanism will do. Everything is in world space.

use crate::prelude::*;
use fyrox::core::algebra::{Matrix3, Matrix4, UnitVector3};

/// What a line stands for. An editor chooses the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// An axis, an arc or a volume.
    Guide,
    /// An end of travel.
    Limit,
    /// Where a hand goes.
    Grip,
    /// Where a vehicle goes.
    Route,
    /// What will not work.
    Fault,
}

/// The track along which a setting is shown.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    /// Where a straight track is at 0, or the centre of a round one.
    pub origin: Point3<f32>,
    /// What it runs along, or turns about.
    pub axis: UnitVector3<f32>,
    /// From the centre to where a round track is at 0 degrees. None makes it straight, in metres.
    pub arm: Option<Vector3<f32>>,
}

impl Track {
    /// The point that stands for `value`.
    pub fn at(&self, value: f32) -> Point3<f32> {
        let turn = UnitQuaternion::from_axis_angle(&self.axis, value.to_radians());
        self.origin + self.arm.map_or(*self.axis * value, |arm| turn * arm)
    }
}

/// A number in a script's settings that can be dragged in the view.
#[derive(Clone, Copy, Debug)]
pub struct Dial {
    /// The name of the field.
    pub field: &'static str,
    /// What it is now.
    pub value: f32,
    /// The least and the most that it may be dragged to.
    pub range: [f32; 2],
    /// What it is dragged along.
    pub track: Track,
}

/// A direction in a script's settings, such as an axis, whose tip can be dragged in the view.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Aim {
    /// The name of the field. Empty stands for the +Z of the script's own node.
    pub field: &'static str,
    /// Where it is drawn from.
    pub origin: Point3<f32>,
    /// Where it is drawn to.
    pub tip: Point3<f32>,
    /// From the field's own space to the world's.
    pub space: Matrix3<f32>,
}

/// A script's gizmo: its drawing of itself in the editor.
#[doc(alias = "gizmo")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sketch {
    /// Straight lines, by their ends.
    pub lines: Vec<(Ink, [Point3<f32>; 2])>,
    /// The numbers that can be dragged.
    pub dials: Vec<Dial>,
    /// The directions that can be dragged.
    pub aims: Vec<Aim>,
}

fn across(axis: &Vector3<f32>) -> Vector3<f32> {
    axis.cross(&Vector3::y()).try_normalize(1e-4 * axis.norm()).unwrap_or_else(Vector3::x)
}

impl Sketch {
    /// A line through `points`.
    pub fn line(&mut self, ink: Ink, points: impl IntoIterator<Item = Point3<f32>>) {
        let mut last = None;
        self.lines.extend(
            points.into_iter().filter_map(|point| Some((ink, [last.replace(point)?, point]))),
        );
    }

    /// A line with a head that is `head` metres long.
    pub fn arrow(&mut self, ink: Ink, from: Point3<f32>, to: Point3<f32>, head: f32) {
        let Some(along) = (to - from).try_normalize(1e-6) else { return };
        self.line(ink, [from, to]);
        let side = across(&along);
        for barb in [side, along.cross(&side)].map(|barb| barb * head * 0.35) {
            self.line(ink, [to - along * head + barb, to, to - along * head - barb]);
        }
    }

    /// A line, `length` metres long, along a field's `direction`, which is in `space`. It can be dragged.
    pub fn aim(
        &mut self,
        field: &'static str,
        origin: Point3<f32>,
        (space, direction): (Matrix3<f32>, Vector3<f32>),
        length: f32,
    ) {
        if let Some(way) = (space * direction).try_normalize(1e-9) {
            let tip = origin + way * length;
            self.line(Ink::Guide, [origin, tip]);
            self.aims.push(Aim { field, origin, tip, space });
        }
    }

    /// A track between two values. More than a turn is drawn as one.
    pub fn track(&mut self, ink: Ink, track: &Track, from: f32, to: f32) {
        let span = if track.arm.is_some() { (to - from).clamp(-360.0, 360.0) } else { to - from };
        let count = if track.arm.is_some() { (span.abs() / 7.5).ceil().max(1.0) } else { 1.0 };
        self.line(ink, (0..=count as u32).map(|step| track.at(from + span * step as f32 / count)));
    }

    /// A circle about `axis`.
    pub fn circle(&mut self, ink: Ink, origin: Point3<f32>, axis: Vector3<f32>, radius: f32) {
        if let Some(axis) = UnitVector3::try_new(axis, 0.0) {
            self.track(ink, &Track { origin, axis, arm: Some(across(&axis) * radius) }, 0.0, 360.0);
        }
    }

    /// Three circles.
    pub fn ball(&mut self, ink: Ink, centre: Point3<f32>, radius: f32) {
        (0..3).for_each(|axis| self.circle(ink, centre, Vector3::ith(axis, 1.0), radius));
    }

    /// The edges of the box between two corners in `space`.
    pub fn cuboid(&mut self, ink: Ink, space: &Matrix4<f32>, corners: [Vector3<f32>; 2]) {
        let corner = |bits: usize| {
            space.transform_point(
                &Vector3::from_fn(|axis, _| corners[bits >> axis & 1][axis]).into(),
            )
        };
        for (bits, bit) in (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit))) {
            if bits & bit == 0 {
                self.line(ink, [corner(bits), corner(bits | bit)]);
            }
        }
    }
}
