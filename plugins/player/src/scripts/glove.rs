//! The hand that is drawn: its fingers follow the player's, or close on what it holds. Nothing here
//! feeds the simulation but [`free_joints`].

mod bones;

pub(super) use bones::Bones;

use fulcrum_bodies::{drawn_pose, pose, ray};
use fulcrum_fingers::{Clasp, Joints, Style};
use fulcrum_input::Controller;
use fulcrum_protocol::{Grasp, Holdable, Motion, Side, approach, prelude::*, surface_near};
use fyrox::{
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{Scene, base::BaseBuilder, pivot::PivotBuilder},
};
use std::sync::Arc;

/// Seconds in which it eases on to a thing, and off it.
const EASING: f32 = 0.1;
/// The time constant with which fingers follow a controller, whose touch sensors only switch.
const FINGER_LAG: f32 = 0.025;
/// Degrees that it slides round a rim, at most.
const RIM_SLIDE: f32 = 35.0;
/// Metres from a thing's middle within which two fingertips have it between them.
const PINCHED: f32 = 0.03;

/// A hand's joints as its device has them, in its own frame.
pub(super) fn free_joints(controller: &Controller, side: Side) -> Joints {
    controller.joints().unwrap_or_else(|| {
        let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let (grip, trigger) = (controller.grip, controller.trigger);
        // The trigger alone makes a pinch, the grip alone points, and both make a fist.
        let closed = mix(0.55, 1.0, grip);
        let forefinger =
            mix(if controller.is_trigger_touched { 0.3 } else { 0.04 }, closed, trigger);
        let thumb = if controller.is_thumb_up { 0.0 } else { mix(0.25, closed, grip.max(trigger)) };
        let [middle, ring, little] = [0.14, 0.18, 0.22].map(|open| mix(open, 1.0, grip));
        Joints::curled(side, [thumb, forefinger, middle, ring, little])
    })
}

/// Puts `model` below a hand that shows nothing. As an instance in the player's prefab,
/// it would lose its bones in each level that was saved before the prefab had it.
pub(super) fn put_on(scene: &mut Scene, hand: Handle<Node>, model: &ModelResource) {
    let is_bare = |hand: &Node| hand.children().iter().all(|&it| !scene.graph[it].visibility());
    if !model.is_ok() || !scene.graph.try_get_node(hand).is_ok_and(is_bare) {
        return;
    }
    let (glove, graph) = (model.instantiate(scene), &mut scene.graph);
    // Saved games leave out what is below a plain node that was added in play.
    let holder = PivotBuilder::new(BaseBuilder::new().with_name("Glove")).build(graph);
    graph.link_nodes(glove, holder);
    graph.link_nodes(holder, hand);
}

/// Where a hand is in a step, in world space.
pub(super) struct Posture<'a> {
    pub grasp: &'a Grasp,
    /// Its place on what it holds.
    pub anchor: Option<Isometry3<f32>>,
    /// Where its controller has it. For a mouse or a pad, that is the eye.
    pub free: Isometry3<f32>,
    /// None for a mouse or a pad.
    pub controller: Option<Controller>,
    /// The play space.
    pub space: Isometry3<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Hold {
    thing: (Handle<Node>, Motion),
    clasp: Clasp,
    /// The real hand, in the anchor's frame, when it closed.
    real: Isometry3<f32>,
    /// Where it has slid to, which is kept while the real hand is out of view.
    slid_to: Isometry3<f32>,
}

/// A hand's frame within another, and its joints in that.
type Look = (Isometry3<f32>, Joints);

#[derive(Clone, Debug)]
pub(super) struct Glove {
    side: Side,
    pub bones: Option<Arc<Bones>>,
    hold: Option<Hold>,
    /// In the frame of the hand's node, which is the anchor or else the controller.
    look: Look,
    /// That node, in the play space. None while it is hidden.
    node: Option<Isometry3<f32>>,
    /// What it is easing from, and the seconds that are left of that.
    easing: (Look, f32),
    /// The joints that the bones were last put at.
    posed: Option<Joints>,
}

impl Default for Glove {
    fn default() -> Self {
        Self::new(Side::Right, None)
    }
}

impl Glove {
    pub fn new(side: Side, bones: Option<Bones>) -> Self {
        let look = (Isometry3::identity(), free_joints(&Controller::default(), side));
        Self {
            side,
            bones: bones.map(Arc::new),
            hold: None,
            look,
            node: None,
            easing: (look, 0.0),
            posed: None,
        }
    }

    /// In the frame of the hand's node.
    pub fn joints(&self) -> Joints {
        self.look.1.moved(&self.look.0)
    }

    /// Has it start afresh when it is next seen.
    pub fn hide(&mut self) {
        (self.node, self.hold, self.posed) = (None, None, None);
    }

    pub fn update(&mut self, graph: &mut Graph, posture: &Posture, seconds: f32) {
        let held = posture
            .grasp
            .held()
            .and_then(|node| Some((node, Holdable::of(graph, node)?)))
            .zip(posture.anchor);
        let thing = held.map(|((node, holdable), _)| (node, holdable.motion));
        let node = posture.space.inv_mul(&posture.anchor.unwrap_or(posture.free));
        let last = self.node.replace(node);
        if thing != self.hold.map(|it| it.thing) {
            self.hold = held.map(|((node, holdable), anchor)| {
                self.close_on(graph, posture, (node, holdable), anchor)
            });
            self.easing = last.map_or((self.look, 0.0), |last| {
                ((node.inv_mul(&last) * self.look.0, self.look.1), EASING)
            });
        }
        let controller = posture.controller.unwrap_or_default();
        let wanted = match self.hold.as_mut().zip(held) {
            Some((hold, ((_, holdable), anchor))) => {
                if controller.pose.is_some() && holdable.motion != Motion::Carry {
                    hold.slid_to = hold.place(graph, posture, holdable, anchor);
                }
                (hold.slid_to, hold.clasp.joints)
            }
            None if last.is_none() || controller.joints().is_some() => {
                (Isometry3::identity(), free_joints(&controller, self.side))
            }
            None => (
                Isometry3::identity(),
                self.look
                    .1
                    .lerp(&free_joints(&controller, self.side), approach(seconds, FINGER_LAG)),
            ),
        };
        let (from, left) = (self.easing.0, (self.easing.1 - seconds).max(0.0));
        let share = 1.0 - (left / EASING).powi(2);
        self.easing.1 = left;
        self.look = match from.0.try_lerp_slerp(&wanted.0, share, 1e-6).filter(|_| left > 0.0) {
            Some(place) => (place, from.1.lerp(&wanted.1, share)),
            None => wanted,
        };
        let joints = self.joints();
        let has_moved = |posed: Joints| {
            posed.0.iter().zip(&joints.0).any(|(was, is)| (was - is).norm_squared() > 1e-9)
        };
        if let Some(bones) = self.bones.as_ref().filter(|_| self.posed.is_none_or(has_moved)) {
            bones.pose(graph, &joints);
            self.posed = Some(joints);
        }
    }

    fn close_on(
        &self,
        graph: &Graph,
        posture: &Posture,
        (node, holdable): (Handle<Node>, &Holdable),
        anchor: Isometry3<f32>,
    ) -> Hold {
        // Meshes are where they were as the step began.
        let (anchor_then, part) = (
            pose(graph, holdable.part) * drawn_pose(graph, holdable.part).inv_mul(&anchor),
            holdable.part,
        );
        let mut frame = anchor_then;
        let style = match holdable.motion {
            _ if posture.grasp.is_on_handhold() => Style::Marked,
            Motion::Twist | Motion::Spin if !holdable.has_rim => Style::Pinch,
            _ => Style::Wrap,
        };
        if posture.controller.is_none() && style != Style::Marked {
            // A mouse has hold of a thing's middle. Its glove goes on the near side, with its back to the eye.
            let eye = posture.free * Point3::origin();
            let near_side =
                ray(graph, eye, frame * Point3::origin() - eye, &|it| it.parent() == part);
            frame.translation = near_side.map_or(frame.translation, |hit| hit.point.into());
            let inward = if self.side == Side::Left { -1.0 } else { 1.0 };
            frame.rotation = posture.free.rotation
                * UnitQuaternion::from_euler_angles(-0.45, 0.35 * inward, -0.6 * inward);
        }
        let mut clasp = Clasp::solve(&surface_near(graph, part, self.side, &frame), style);
        // A small thing stays between the real fingers that have pinched it.
        let is_pinching_it = |joints: &Joints| {
            let [thumb, forefinger] = [0, 1].map(|digit| frame * joints.0[Joints::TIPS[digit]]);
            let middle = pose(graph, part) * Point3::origin();
            (thumb - middle).norm().max((forefinger - middle).norm()) < PINCHED
        };
        let real = posture.controller.and_then(|it| it.joints()).filter(is_pinching_it);
        if let Some(joints) =
            real.filter(|_| holdable.motion == Motion::Carry && style == Style::Wrap)
        {
            (clasp.place, clasp.joints) = (Isometry3::identity(), joints);
        }
        Hold {
            thing: (node, holdable.motion),
            clasp,
            slid_to: anchor_then.inv_mul(&frame) * clasp.place,
            real: anchor.inv_mul(&posture.free),
        }
    }
}

impl Hold {
    /// In the anchor's frame. On a fixed handle, it slides and turns as the real hand does.
    fn place(
        &self,
        graph: &Graph,
        posture: &Posture,
        holdable: &Holdable,
        anchor: Isometry3<f32>,
    ) -> Isometry3<f32> {
        let real = anchor.inv_mul(&posture.free);
        let moved = Isometry3::from_parts(
            (real.translation.vector - self.real.translation.vector).into(),
            real.rotation * self.real.rotation.inverse(),
        );
        let place = self.clasp.follow(&moved);
        if !holdable.has_rim {
            return place;
        }
        let rim = holdable.geometry(graph);
        let [was, is] = [self.real, real].map(|it| rim.arm(anchor * it * Point3::origin()));
        let angle = rim
            .axis
            .dot(&was.cross(&is))
            .atan2(was.dot(&is))
            .clamp(-RIM_SLIDE.to_radians(), RIM_SLIDE.to_radians());
        let turn = UnitQuaternion::from_axis_angle(&(anchor.rotation.inverse() * rim.axis), angle);
        Isometry3::rotation_wrt_point(turn, anchor.inverse_transform_point(&rim.pivot)) * place
    }
}
