//! What a lever and a slider show of themselves in an editor.

use crate::Tuning;
use fulcrum_protocol::{Dial, Holdable, Ink, Review, Sketch, Track, prelude::*};
use fyrox::core::algebra::Matrix3;

/// Draws a control's axis from `origin`, with a tip that can be dragged.
pub(super) fn draw_axis(
    sketch: &mut Sketch,
    graph: &Graph,
    control: Holdable,
    origin: Point3<f32>,
    length: f32,
) {
    let in_world =
        |axis| *Holdable { axis: Vector3::ith(axis, 1.0), ..control.clone() }.geometry(graph).axis;
    sketch.aim(
        "axis",
        origin,
        (Matrix3::from_columns(&[0, 1, 2].map(in_world)), control.axis),
        length,
    );
}

/// Draws the travel of a handle along `track`, with limits that can be dragged `least` apart.
pub(super) fn draw_travel(sketch: &mut Sketch, track: Track, tuning: &Tuning, least: f32) {
    let (min, max) = (tuning.min, tuning.max);
    let size = track.arm.map_or(0.3, |arm| arm.norm());
    sketch.track(if min < max { Ink::Guide } else { Ink::Fault }, &track, min, max);
    for &detent in tuning.detents {
        sketch.ball(Ink::Guide, track.at(detent), size * 0.025);
    }
    for (field, value, range) in
        [("min", min, [f32::MIN, max - least]), ("max", max, [min + least, f32::MAX])]
    {
        if track.arm.is_some() {
            sketch.line(Ink::Limit, [track.origin, track.at(value)]);
        }
        sketch.dials.push(Dial { field, value, range, track });
    }
    // The way in which its signal rises.
    let (from, to) = (track.at(max - ((max - min) * 0.1).min(10.0)), track.at(max));
    sketch.arrow(Ink::Guide, from, to, size * 0.12);
}

pub(super) fn advise_on_start(review: &mut Review, start: f32, tuning: &Tuning) {
    // 0 is the default, which nobody chose.
    if start != 0.0 && !(tuning.min..=tuning.max).contains(&start) {
        review.warnings.push(format!(
            "start ({start}) is outside its limits, so it starts at the nearer one. Set it from {} to {}.",
            tuning.min, tuning.max
        ));
    }
}
