//! Levers, sliders, buttons and screws, with their axes and handles guessed from the shape.

use super::{Form, rig::Rig};
use fulcrum_lever::{Lever, Slider, Style};
use fulcrum_protocol::prelude::*;
use fulcrum_screw::{Fastener, Head, Screw};
use fulcrum_wiring::Button;
use fyrox::scene::{base::BaseBuilder, rigidbody::RigidBodyBuilder};

/// Metres. What is round and has a smaller radius is a knob, and not a wheel.
const KNOB_RADIUS: f32 = 0.05;
/// Few, since more is tiring with tracked hands.
const SCREW_TURNS: f32 = 3.0;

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

impl Rig<'_> {
    fn moving_part(&mut self, at: Point3<f32>) -> Handle<Node> {
        self.marker(self.root, "Part", at)
    }

    pub fn lever(&mut self) -> Handle<Node> {
        let form = self.form;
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
        let part = self.moving_part(form.foot * Point3::origin());
        let (pivot, handle) =
            (self.marker(part, "Pivot", turn.pivot), self.marker(part, "Handle", turn.handle));
        let axis = self.local_axis(turn.axis);
        self.script(self.root, |lever: &mut Lever| {
            (*lever.part, *lever.pivot, *lever.handle) = (part, pivot, handle);
            (*lever.axis, *lever.style, [*lever.min, *lever.max]) = (axis, turn.style, turn.limits);
        });
        part
    }

    /// A plate or a rod slides along its length. Anything thicker pulls out, as a drawer does.
    pub fn slider(&mut self) -> Handle<Node> {
        let form = self.form;
        let [thin, middle, long] = form.axes_by_length();
        let outmost = (form.frame.rotation.inverse() * form.outward).iamax();
        let is_drawer =
            self.is_part && !form.is_plate() && form.size[middle] > 0.4 * form.size[long];
        let axis = if is_drawer { outmost } else { long };
        let grip = if form.is_plate() { form.outer_end(thin) } else { form.outer_end(axis) };
        let part = self.moving_part(form.foot * Point3::origin());
        let handle = self.marker(part, "Handle", grip);
        let way = self.local(form.out(axis)).normalize();
        self.script(self.root, |slider: &mut Slider| {
            (*slider.part, *slider.handle, *slider.axis) = (part, handle, way);
            *slider.max = (form.size[axis] * 80.0).ceil().max(5.0) / 100.0;
        });
        part
    }

    pub fn button(&mut self) -> Handle<Node> {
        let form = self.form;
        let axis = form.round_axis().unwrap_or(form.axes_by_length()[0]);
        let part = self.moving_part(form.outer_end(axis));
        let travel = self.local(form.out(axis) * -(form.size[axis] / 2.0).min(0.012));
        self.script(self.root, |button: &mut Button| {
            (*button.part, *button.travel) = (part, travel);
            *button.reach = form.radius(axis).clamp(*button.reach, 0.5);
        });
        part
    }

    /// It goes in away from its head, which is the root's +Z. A part was modelled in its hole, and so
    /// starts seated. A whole model starts at the first thread.
    pub fn screw(&mut self) -> Handle<Node> {
        let form = self.form;
        let axis = form.round_axis().unwrap_or(form.axes_by_length()[2]);
        let width = |side: f32| {
            let end = form.profile(axis).filter(|[along, _]| along * side > 0.3 * form.size[axis]);
            end.map(|[_, radius]| radius).fold(0.0, f32::max)
        };
        let inward = if width(-1.0) > 1.2 * width(1.0) { form.out(axis) } else { -form.out(axis) };
        let (half, radius) = (inward * form.size[axis] / 2.0, form.radius(axis));
        let pitch = (0.6 * form.size[axis] / SCREW_TURNS).clamp(0.001, 0.2);
        let start = if self.is_part { SCREW_TURNS } else { 0.0 };
        let (tip, side) = (form.centre() + half, form.out((axis + 1) % 3));
        let mouth = tip - inward * pitch * start;
        self.move_root(Isometry3::face_towards(&mouth, &(mouth + inward), &side));

        let name = self.graph[self.model].name().to_lowercase();
        let (head, arm) = match () {
            _ if radius > 2.0 * KNOB_RADIUS => (Head::Wheel, 0.92 * radius),
            _ if ["bolt", "nut", "hex"].iter().any(|word| name.contains(word)) => (Head::Hex, 0.0),
            _ => (Head::Wing, radius.max(0.04)),
        };
        let body = self.add(
            self.root,
            "Body",
            tip,
            RigidBodyBuilder::new(BaseBuilder::new()).build_node(),
        );
        self.make_moving(body, RigidBodyType::Dynamic);
        let (root, handle) =
            (self.root, self.marker(body, "Handle", form.centre() - half + side * arm));
        self.script(body, |it: &mut Fastener| {
            (*it.screw, *it.handle, *it.head) = (root, handle, head)
        });
        self.script(root, |it: &mut Screw| {
            (*it.pitch, *it.turns, *it.start) = (pitch, SCREW_TURNS, start)
        });
        body
    }
}
