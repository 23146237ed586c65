//! Makes a designer's model a screw, with its axis and head guessed from its shape.

use super::{Fastener, Head, Screw};
use fulcrum_protocol::{Rig, prelude::*};
use fyrox::scene::{base::BaseBuilder, rigidbody::RigidBodyBuilder};

/// Metres. A head with a larger radius is a handwheel.
const WHEEL_RADIUS: f32 = 0.1;
/// Few, since more is tiring with tracked hands.
const SCREW_TURNS: f32 = 3.0;

/// It goes in away from its head, which is the root's +Z. A part was modelled in its hole, and so
/// starts seated. A whole model starts at the first thread.
pub(super) fn screw(rig: &mut Rig) -> Handle<Node> {
    let form = rig.form;
    let axis = form.round_axis().unwrap_or(form.axes_by_length()[2]);
    let width = |side: f32| {
        let end = form.profile(axis).filter(|[along, _]| along * side > 0.3 * form.size[axis]);
        end.map(|[_, radius]| radius).fold(0.0, f32::max)
    };
    let inward = if width(-1.0) > 1.2 * width(1.0) { form.out(axis) } else { -form.out(axis) };
    let (half, radius) = (inward * form.size[axis] / 2.0, form.radius(axis));
    let pitch = (0.6 * form.size[axis] / SCREW_TURNS).clamp(0.001, 0.2);
    let start = if rig.is_part { SCREW_TURNS } else { 0.0 };
    let (tip, side) = (form.centre() + half, form.out((axis + 1) % 3));
    let mouth = tip - inward * pitch * start;
    rig.move_root(Isometry3::face_towards(&mouth, &(mouth + inward), &side));

    let name = rig.graph[rig.model].name().to_lowercase();
    let (head, arm) = match () {
        _ if radius > WHEEL_RADIUS => (Head::Wheel, 0.92 * radius),
        _ if ["bolt", "nut", "hex"].iter().any(|word| name.contains(word)) => (Head::Hex, 0.0),
        _ => (Head::Wing, radius.max(0.04)),
    };
    let body =
        rig.add(rig.root, "Body", tip, RigidBodyBuilder::new(BaseBuilder::new()).build_node());
    rig.make_moving(body, RigidBodyType::Dynamic);
    let (root, handle) = (rig.root, rig.marker(body, "Handle", form.centre() - half + side * arm));
    rig.script(body, |it: &mut Fastener| (*it.screw, *it.handle, *it.head) = (root, handle, head));
    rig.script(root, |it: &mut Screw| {
        (*it.pitch, *it.turns, *it.start) = (pitch, SCREW_TURNS, start)
    });
    body
}
