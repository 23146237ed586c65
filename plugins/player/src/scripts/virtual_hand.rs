//! The hand of a player with a mouse or a pad. It takes what the gaze is on, and moves along the
//! path that the handle says it has.

use super::{aim::Gaze, arc::Arc, hand_controls::HandControls, virtual_carry::Carrying};
use crate::{Stroke, level_forward, screen_direction};
use fulcrum_bodies::pose;
use fulcrum_protocol::{Geometry, Grasp, Hand, Holdable, Motion, Side, Step, Trunk, prelude::*};
use serde::{Deserialize, Serialize};

/// Metres beyond its range to which a hold stretches before it is lost.
const SLACK: f32 = 0.8;
/// Metres a second at which a stick moves a slider.
const SLIDE_SPEED: f32 = 0.45;
/// Metres that the hand pulls a wrench back by, to take it off its bolt.
const PULL: f32 = 0.15;
/// The share of a handle's motion that must show on the screen for a push to follow just that.
const PLAINLY_SEEN: f32 = 0.55;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Work {
    /// The hand's pose in the frame of the handle's base.
    Handle(Isometry3<f32>, Stroke),
    Carry(Carrying),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct VirtualHand {
    pub grasp: Grasp,
    /// The left hand does not aim. It takes what the right hand's control names for it.
    pub is_left: bool,
    /// What it would take, and where.
    pub target: Option<(Handle<Node>, Point3<f32>)>,
    /// The path of the throw that is being aimed.
    #[serde(skip)]
    pub arc: Option<Arc>,
    work: Option<(Motion, Work)>,
    last: HandControls,
    last_eye: Point3<f32>,
    /// Whether throw was pressed while carrying. The press that pulls a wrench off does not count.
    is_aiming: bool,
    /// Seconds for which the view stays still, so that the push that freed a bolt does not spin it.
    settling_for: f32,
}

impl VirtualHand {
    /// Whether the mouse and the stick are working the hand, and so not the view.
    pub fn has_controls(&self) -> bool {
        match self.work {
            Some((Motion::Press, _)) | None => false,
            Some((_, Work::Handle(..))) => true,
            Some((_, Work::Carry(_))) => self.last.rotate || self.settling_for > 0.0,
        }
    }

    pub fn update(
        &mut self,
        step: &Step,
        gaze: &Gaze,
        controls: HandControls,
        (trunk, carrier_velocity): (Trunk, Vector3<f32>),
        throw_speed: f32,
    ) {
        let last = std::mem::replace(&mut self.last, controls);
        // What it carries follows a teleport within the step.
        let leap = (gaze.origin() - std::mem::replace(&mut self.last_eye, gaze.origin())).norm();
        let is_pushing = controls.pointer != Vector2::zeros() || controls.stick != Vector2::zeros();
        self.settling_for -= step.seconds * if is_pushing { 0.15 } else { 1.0 };
        let mut hand =
            Hand::new(step.node, if self.is_left { Side::Left } else { Side::Right }, gaze.eye);
        (hand.trigger, hand.carrier_velocity) = (controls.trigger.into(), carrier_velocity);
        (hand.trunk, hand.stands_for_both) = (Some(trunk), true);
        (self.target, self.arc) = (None, None);

        let held = self.grasp.held().and_then(|node| Some((node, Holdable::of(step.graph, node)?)));
        let (Some((node, holdable)), Some((motion, work))) = (held, &mut self.work) else {
            self.let_go(step, hand, None);
            self.target = gaze.target(step.graph).filter(|_| !self.is_left);
            if let Some((node, grip)) = self.target.filter(|_| controls.grab && !last.grab) {
                self.take(step, gaze, node, grip, hand);
            }
            return;
        };
        let grip =
            self.grasp.anchor(step.graph).map_or(gaze.origin(), |anchor| anchor * Point3::origin());
        if *motion != holdable.motion {
            self.settling_for = 0.15;
            return self.take(step, gaze, node, holdable.grip_near(step.graph, grip), hand);
        }
        let mut throw = None;
        match work {
            Work::Carry(carrying) => {
                hand.pose = carrying.pose(step, gaze, node, holdable, &controls);
                self.is_aiming |= controls.throw && !last.throw;
                if self.is_aiming {
                    let (from, velocity) = Carrying::throw(step.graph, gaze, holdable, throw_speed);
                    self.arc = Some(Arc::trace(step.graph, from, velocity + carrier_velocity));
                    throw = Some(velocity + carrier_velocity);
                }
            }
            Work::Handle(in_base, stroke) => {
                let (base, geometry) =
                    (pose(step.graph, holdable.base), holdable.geometry(step.graph));
                let change = match motion {
                    Motion::Slide => slide(gaze, &geometry, grip, &controls, stroke, step.seconds),
                    Motion::Tilt => {
                        tilt(gaze, &geometry, base * Vector3::y(), &controls, last.stick)
                    }
                    Motion::Wrench | Motion::Drive if controls.throw && !last.throw => {
                        (*geometry.axis * -PULL).into()
                    }
                    Motion::Press => Isometry3::identity(),
                    _ => turn(gaze, holdable, &geometry, grip, &controls, stroke, step.seconds),
                };
                hand.pose = change * base * *in_base;
                hand.pose.rotation.renormalize();
                *in_base = base.inv_mul(&hand.pose);
            }
        }
        let is_thrown = throw.is_some() && !controls.throw;
        if controls.grab && !is_thrown && (grip - gaze.origin()).norm() <= gaze.range + SLACK + leap
        {
            self.grasp.keep(step, hand);
        } else {
            self.let_go(step, hand, throw);
        }
    }

    /// Keeps this hand on the control that `right` names for the other hand, and works it by `stick`.
    pub fn assist(
        &mut self,
        step: &Step,
        (gaze, trunk): (&Gaze, Trunk),
        right: &Self,
        stick: Vector2<f32>,
    ) {
        let holdable = |node| Some((node, Holdable::of(step.graph, node)?));
        let wanted =
            right.grasp.held().and_then(holdable).and_then(|(_, held)| holdable(held.other_hand));
        let hand = Hand::new(step.node, Side::Left, gaze.eye);
        self.is_left = true;
        match wanted {
            Some((node, wanted)) if self.grasp.held().is_none() => {
                self.take(step, gaze, node, wanted.handle_position(step.graph), hand)
            }
            Some(_) => self.update(
                step,
                gaze,
                HandControls { grab: true, stick, ..HandControls::default() },
                (trunk, Vector3::zeros()),
                0.0,
            ),
            None => self.let_go(step, hand, None),
        }
    }

    pub fn let_go(&mut self, step: &Step, hand: Hand, throw: Option<Vector3<f32>>) {
        self.grasp.release(step, hand, throw);
        (self.work, self.arc, self.target, self.is_aiming) = (None, None, None, false);
    }

    fn take(
        &mut self,
        step: &Step,
        gaze: &Gaze,
        node: Handle<Node>,
        grip: Point3<f32>,
        mut hand: Hand,
    ) {
        let Some(holdable) = Holdable::of(step.graph, node) else { return };
        let work = if holdable.motion == Motion::Carry {
            hand.pose = pose(step.graph, holdable.part);
            Work::Carry(Carrying::new(gaze, &hand.pose, self.work.is_some()))
        } else {
            hand.pose.translation = grip.into();
            Work::Handle(pose(step.graph, holdable.base).inv_mul(&hand.pose), Stroke::default())
        };
        (self.work, self.is_aiming) = (Some((holdable.motion, work)), false);
        self.grasp.take(step, node, hand);
    }
}

/// `travel` as `[right, up, away]`, seen along the line from the eye to `point`.
fn as_seen(gaze: &Gaze, point: Point3<f32>, travel: Vector3<f32>) -> Vector3<f32> {
    let to_point = UnitQuaternion::rotation_between(&gaze.forward(), &(point - gaze.origin()))
        .unwrap_or_default();
    let seen =
        (to_point * gaze.eye.rotation).inverse() * travel.try_normalize(1e-9).unwrap_or_default();
    Vector3::new(-seen.x, seen.y, seen.z)
}

/// The square of the stick gives fine control near its middle.
fn push(controls: &HandControls, per_degree: f32, per_second: f32, seconds: f32) -> Vector2<f32> {
    controls.pointer * per_degree + controls.stick * controls.stick.norm() * per_second * seconds
}

fn slide(
    gaze: &Gaze,
    geometry: &Geometry,
    grip: Point3<f32>,
    controls: &HandControls,
    stroke: &mut Stroke,
    seconds: f32,
) -> Isometry3<f32> {
    let push = push(controls, (grip - gaze.origin()).norm().to_radians(), SLIDE_SPEED, seconds);
    (*geometry.axis
        * stroke.travel(
            push,
            screen_direction(as_seen(gaze, grip, *geometry.axis)),
            false,
            seconds,
        ))
    .into()
}

fn turn(
    gaze: &Gaze,
    holdable: &Holdable,
    geometry: &Geometry,
    grip: Point3<f32>,
    controls: &HandControls,
    stroke: &mut Stroke,
    seconds: f32,
) -> Isometry3<f32> {
    // Near 1, the handle moves on the screen as a cursor would. Far levers would be twitchy.
    let leverage = ((grip - gaze.origin()).norm() / geometry.arm(grip).norm()).clamp(1.0, 4.0);
    let (per_degree, per_second) = match holdable.motion {
        Motion::Spin => (20.0, 1080.0),
        Motion::Drive => (12.0, 540.0),
        Motion::Twist => (6.0, 180.0),
        _ if holdable.has_rim || holdable.motion == Motion::Wrench => (leverage, 240.0),
        _ => (leverage, 110.0),
    };
    let push = push(controls, per_degree, per_second, seconds);
    let degrees = if matches!(holdable.motion, Motion::Spin | Motion::Twist | Motion::Drive) {
        // Wherever its handle is, it goes as its top does, or from the side as its near edge does.
        let axis = as_seen(gaze, geometry.pivot, *geometry.axis);
        push.dot(&if axis.z.abs() > 0.3 {
            Vector2::x() * axis.z.signum()
        } else {
            Vector2::new(axis.y, -axis.x).normalize()
        })
    } else if holdable.motion == Motion::Lift {
        push.y
    } else {
        let travel = as_seen(gaze, grip, geometry.axis.cross(&geometry.arm(grip)));
        let goes_round = holdable.has_rim || holdable.motion == Motion::Wrench;
        // Seen from above, the side of an upright circle rises towards the eye, and is still to be pushed up.
        let is_face_on = as_seen(gaze, grip, *geometry.axis).z.abs() > PLAINLY_SEEN;
        let is_plain = (goes_round || is_face_on) && travel.xy().norm() > PLAINLY_SEEN;
        let direction = if is_plain { travel.xy().normalize() } else { screen_direction(travel) };
        stroke.travel(push, direction, goes_round, seconds)
    };
    // A mechanic reads a step of over a quarter turn as a hand that cut across its axis.
    Isometry3::rotation_wrt_point(
        UnitQuaternion::from_axis_angle(&geometry.axis, degrees.clamp(-90.0, 90.0).to_radians()),
        geometry.pivot,
    )
}

/// A joystick leans as the stick does. A mouse drags it.
fn tilt(
    gaze: &Gaze,
    geometry: &Geometry,
    upright: Vector3<f32>,
    controls: &HandControls,
    last_stick: Vector2<f32>,
) -> Isometry3<f32> {
    let length = (geometry.handle - geometry.pivot).norm();
    let push = (controls.pointer * 0.05 + (controls.stick - last_stick) * 30f32.to_radians().tan())
        * length;
    let right = level_forward(&gaze.eye).cross(&Vector3::y());
    let right = (right - upright * right.dot(&upright)).try_normalize(1e-6).unwrap_or(right);
    (right * push.x + upright.cross(&right) * push.y).into()
}
