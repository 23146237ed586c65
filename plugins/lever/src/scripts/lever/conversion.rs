//! Makes a designer's model a lever, with its axis and handle guessed from its shape.

use super::{Lever, Style};
use fulcrum_protocol::{Form, Rig, prelude::*};

/// Metres. What is round and has a smaller radius is a knob, and not a wheel.
const KNOB_RADIUS: f32 = 0.05;

struct Turn {
    pivot: Point3<f32>,
    axis: Vector3<f32>,
    handle: Point3<f32>,
    style: Style,
    /// Degrees.
    limits: [f32; 2],
}

/// A wheel opens anticlockwise, as a valve does. A knob goes up clockwise.
fn wheel(form: &Form, axis: usize) -> Turn {
    let (out, radius) = (form.out(axis), form.radius(axis));
    if radius < KNOB_RADIUS {
        let (pivot, handle) = (form.centre(), form.outer_end(axis));
        return Turn { pivot, axis: -out, handle, style: Style::Knob, limits: [0.0, 270.0] };
    }
    let rim = form.profile(axis).filter(|[_, from_axis]| *from_axis > 0.9 * radius);
    let pivot = form.centre()
        + out * rim.clone().map(|[along, _]| along).sum::<f32>() / rim.count().max(1) as f32;
    let spoke = form.out(form.steeper((axis + 1) % 3, (axis + 2) % 3));
    let handle = pivot + spoke * spoke.y.signum() * radius * 0.92;
    Turn { pivot, axis: out, handle, style: Style::Wheel, limits: [0.0, 360.0] }
}

/// It is hinged at its origin if that is at one end, or else at its inner end, and held near the other.
fn rod(form: &Form) -> Turn {
    let [thin, middle, long] = form.axes_by_length();
    let marked = form.origin.filter(|_| form.origin_at_end(long).is_some());
    let pivot =
        marked.map_or(form.centre() - (form.outer_end(long) - form.centre()), |it| form.frame * it);
    let way = form.out(long) * form.out(long).dot(&(form.centre() - pivot)).signum();
    // A flat one swings in its own plane. Any other swings up and down, or forwards and back.
    let axis = match form.size[thin] < 0.7 * form.size[middle] {
        true => form.out(thin),
        false => way.cross(&Vector3::y()).try_normalize(0.2).unwrap_or(form.foot * -Vector3::x()),
    };
    let handle = form.centre() + way * form.size[long] * 0.4;
    Turn { pivot, axis, handle, style: Style::Arm, limits: [-45.0, 45.0] }
}

pub(super) fn lever(rig: &mut Rig) -> Handle<Node> {
    let form = rig.form;
    let turn = match form.round_axis().filter(|&it| form.size[it] < 3.0 * form.radius(it)) {
        // A round lid with its origin on its edge is hinged there.
        Some(axis) if !(form.is_plate() && form.hinge().is_marked) => wheel(form, axis),
        _ if form.is_plate() => {
            let hinge = form.hinge();
            let (pivot, axis, handle) = (hinge.pivot, hinge.axis, hinge.handle);
            Turn { pivot, axis, handle, style: Style::Arm, limits: [0.0, 90.0] }
        }
        _ => rod(form),
    };
    let part = rig.marker(rig.root, "Part", form.foot * Point3::origin());
    let (pivot, handle) =
        (rig.marker(part, "Pivot", turn.pivot), rig.marker(part, "Handle", turn.handle));
    let axis = rig.local_axis(turn.axis);
    rig.script(rig.root, |lever: &mut Lever| {
        (*lever.part, *lever.pivot, *lever.handle) = (part, pivot, handle);
        (*lever.axis, *lever.style, [*lever.min, *lever.max]) = (axis, turn.style, turn.limits);
    });
    part
}
