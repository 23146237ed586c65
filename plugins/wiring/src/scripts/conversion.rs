//! Makes a designer's model a button or a mover, with its travel guessed from its shape.

use super::{Button, Mover};
use fulcrum_protocol::{Rig, prelude::*};

pub(super) fn button(rig: &mut Rig) -> Handle<Node> {
    let form = rig.form;
    let axis = form.round_axis().unwrap_or(form.axes_by_length()[0]);
    let part = rig.marker(rig.root, "Part", form.outer_end(axis));
    let travel = rig.local(form.out(axis) * -(form.size[axis] / 2.0).min(0.012));
    rig.script(rig.root, |button: &mut Button| {
        (*button.part, *button.travel) = (part, travel);
        *button.reach = form.radius(axis).clamp(*button.reach, 0.5);
    });
    part
}

/// A plate with its origin on an edge swings on that. Any other slides its own length, and
/// anything else rises.
pub(super) fn mover(rig: &mut Rig) -> Handle<Node> {
    let (form, mut mover) = (rig.form, Mover::default());
    let [_, middle, long] = form.axes_by_length();
    match form.is_plate().then(|| form.hinge()) {
        Some(hinge) if hinge.is_marked => {
            rig.move_root(Isometry3::from_parts(hinge.pivot.into(), form.foot.rotation));
            (*mover.slide, *mover.swing, *mover.axis) =
                (Vector3::zeros(), 90.0, rig.local_axis(hinge.axis));
        }
        Some(_) => {
            let axis = form.steeper(middle, long);
            *mover.slide = rig.local(form.out(axis) * form.out(axis).y.signum() * form.size[axis]);
        }
        None => *mover.slide = rig.local(Vector3::y() * form.upright_size.y),
    }
    rig.make_moving(rig.root, RigidBodyType::KinematicPositionBased);
    rig.graph[rig.root].add_script(mover);
    rig.root
}
