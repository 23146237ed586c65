//! A door in the editor: its gizmo, its warnings, and how a designer's model becomes one.

use super::Door;
use crate::scripts::drawing;
use fulcrum_protocol::{Dial, Holdable, Ink, Motion, Review, Rig, Sketch, Track, prelude::*};
use fyrox::scene::{base::BaseBuilder, collider::Collider, rigidbody::RigidBodyBuilder};

impl Door {
    pub(super) fn advise_on_leaf(&self, review: &mut Review) {
        drawing::advise_on_start(review, *self.start, &self.tuning());
        let part = if self.part.is_some() { *self.part } else { review.node };
        let mut below = review.graph.traverse_iter(part).map(|(_, node)| node);
        if review.graph.find_component::<Collider>(part).is_none() {
            let text = "its part has no collider, so everything passes through it. Add a static rigid body below the part.";
            review.warnings.push(text.into());
        } else if below.any(|it| {
            it.cast().is_some_and(|it: &RigidBody| it.body_type() == RigidBodyType::Dynamic)
                && it.script_count() == 0
        }) {
            review.warnings.push(
                "a rigid body of its part is dynamic, and will fall off. Make it static.".into(),
            );
        }
        if *self.slides && *self.opening > 20.0 {
            review.warnings.push(format!(
                "it slides by {} m. Opening is in metres while it slides.",
                *self.opening
            ));
        }
    }

    pub(super) fn draw_opening(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let (part, handle) = (if self.part.is_some() { *self.part } else { node }, *self.handle);
        if !graph.is_valid_handle(handle) {
            return;
        }
        let motion = if *self.slides { Motion::Slide } else { Motion::Swing };
        let control = Holdable { part, axis: *self.axis, handle, motion, ..Holdable::default() };
        let place = control.geometry(graph);
        // The handle is not at 0 while it is being previewed.
        let (axis, value, spoke) = (place.axis, self.value.unwrap_or(0.0), place.arm(place.handle));
        let track = if *self.slides {
            Track { origin: place.handle - *axis * value, axis, arm: None }
        } else {
            let arm = UnitQuaternion::from_axis_angle(&axis, -value.to_radians()) * spoke;
            Track { origin: place.handle - spoke, axis, arm: Some(arm) }
        };
        let opening = *self.opening;
        drawing::draw_axis(sketch, graph, control, track.origin, 0.4);
        sketch.circle(Ink::Grip, place.handle, *axis, *self.reach);
        sketch.track(Ink::Guide, &track, 0.0, opening);
        sketch.arrow(Ink::Guide, track.at(opening * 0.9), track.at(opening), 0.08);
        if !*self.slides {
            sketch.line(Ink::Limit, [track.at(0.0), track.origin, track.at(opening)]);
        }
        sketch.dials.push(Dial { field: "opening", value: opening, range: [0.01, 360.0], track });
    }
}

/// It swings on the edge that its origin is on, or else on an upright one.
pub(super) fn convert(rig: &mut Rig) -> Handle<Node> {
    let (form, hinge) = (rig.form, rig.form.hinge());
    let thin = form.axes_by_length()[0];
    let part = rig.marker(rig.root, "Part", hinge.pivot);
    // At its middle, since physics does not mirror a collider's offset.
    let leaf = rig.add(
        part,
        "Leaf",
        form.centre(),
        RigidBodyBuilder::new(BaseBuilder::new()).build_node(),
    );
    rig.make_moving(leaf, RigidBodyType::Static);
    let handle = rig.marker(part, "Handle", hinge.handle);
    rig.marker(handle, Holdable::OTHER_SIDE, hinge.handle - form.out(thin) * form.size[thin]);
    let axis = rig.local_axis(hinge.axis);
    rig.script(rig.root, |door: &mut Door| {
        (*door.part, *door.handle, *door.axis) = (part, handle, axis)
    });
    part
}
