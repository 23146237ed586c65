//! The mechanic's side of a grip: what can be held, how it moves, and the hands on it.

use crate::{
    dock::Fit,
    hand::{Grip, Hand},
};
use fulcrum_bodies::{lineage, mass, parent_transform, pose};
use fulcrum_mechanism::{State, Step, Subscriptions, internal::Attachment, prelude::*};
use fulcrum_values::{Feedback, Squeeze};
use fyrox::core::algebra::UnitVector3;
use serde::{Deserialize, Serialize};

/// The path that a handle has. A mouse or a stick moves a virtual hand along it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Motion {
    /// It cannot be held at present.
    #[default]
    None,
    /// It swings about the axis, as a lever or a wheel does.
    Swing,
    /// It is twisted about the axis, with little room for a hand to circle: a knob.
    Twist,
    /// It is twisted through many turns: a screw.
    Spin,
    /// It is a tool that swings about the axis, and comes off when pulled against it.
    Wrench,
    /// It slides along the axis.
    Slide,
    /// It leans any way from the axis, about the pivot.
    Tilt,
    /// It is pressed by a touch, with no grip.
    Press,
    /// It is a loose body that goes with the hand.
    Carry,
    /// It goes with the hand and has no body. Only a tracked hand can take it.
    Worn,
    /// It stays, and the hand's owner moves. A tracked hand takes it anywhere on its colliders.
    Climb,
    /// It swings up about a level axis, as a lid does. A push upwards raises it, from any viewpoint.
    Lift,
    /// It is twisted in a slot, as a screwdriver or a key is, and comes out when pulled against the axis.
    Drive,
}

/// A holdable's place in the world.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    /// What the part turns about.
    pub pivot: Point3<f32>,
    /// What it turns about or slides along.
    pub axis: UnitVector3<f32>,
    /// Where a hand takes it.
    pub handle: Point3<f32>,
}

impl Geometry {
    /// The shortest line from the axis to `point`.
    pub fn arm(&self, point: Point3<f32>) -> Vector3<f32> {
        let offset = point - self.pivot;
        offset - *self.axis * offset.dot(&self.axis)
    }
}

/// One hand on a holdable.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hold {
    /// As it last spoke.
    pub hand: Hand,
    /// True in the step in which it took hold.
    pub is_new: bool,
    /// Its trigger, as a switch.
    pub trigger: Squeeze,
    /// True in the step in which its trigger closed.
    pub trigger_pulled: bool,
    /// Its pose in the base's frame, when the mechanism last ran and now.
    before: Option<Isometry3<f32>>,
    now: Option<Isometry3<f32>>,
    has_spoken: bool,
}

/// A component of any script that hands can hold. The script describes itself here.
#[derive(Clone, Debug, Default)]
#[doc(alias = "interactable", alias = "grabbable")]
pub struct Holdable {
    /// What a prompt says that a hand will do, such as "Pull".
    pub verb: &'static str,
    /// What a prompt says that the hand's trigger will do, if anything.
    pub trigger_verb: &'static str,
    /// How it moves.
    pub motion: Motion,
    /// The node that moves.
    pub part: Handle<Node>,
    /// A node that the part turns about. Unassigned, that is the part's own origin.
    pub pivot: Handle<Node>,
    /// A node that stays still while the part moves. Hands are measured against it.
    pub base: Handle<Node>,
    /// In the part's own space.
    pub axis: Vector3<f32>,
    /// The node where a hand takes it. Its first child, if named [`OTHER_SIDE`](Self::OTHER_SIDE),
    /// is a second such place.
    pub handle: Handle<Node>,
    /// Metres from the handle within which a hand can take it.
    pub reach: f32,
    /// Whether it is taken anywhere on the circle that the handle describes about the axis.
    pub has_rim: bool,
    /// Whether a second hand joins the first. Otherwise it takes over.
    pub two_handed: bool,
    /// Another holdable, which a mouse's or a pad's walking controls work while this one is held.
    pub other_hand: Handle<Node>,
    /// Metres that a hand may stray before it loses its hold.
    pub breakaway: Option<f32>,
    /// What it is, and which shape of that, for a [`Dock`](crate::Dock).
    pub fit: Fit,
    /// The hands on it.
    pub holds: Vec<Hold>,
    /// The velocity that a hand has just asked to throw it at.
    pub thrown: Option<Vector3<f32>>,
}

impl Holdable {
    /// The name of a handle's twin, as on the far side of a door.
    pub const OTHER_SIDE: &str = "Other side";

    /// The holdable of the script on `node`. A script cannot find its own this way while it runs.
    pub fn of(graph: &Graph, node: Handle<Node>) -> Option<&Self> {
        graph
            .try_get_node(node)
            .ok()
            .filter(|node| node.is_globally_enabled())?
            .try_get_script_component()
    }

    /// Everything in the scene that can be held now.
    pub fn all(graph: &Graph) -> impl Iterator<Item = (Handle<Node>, &Self)> {
        graph
            .pair_iter()
            .filter(|(_, node)| node.script_count() > 0 && node.is_globally_enabled())
            .filter_map(|(handle, node)| Some((handle, node.try_get_script_component::<Self>()?)))
            .filter(|(_, holdable)| holdable.motion != Motion::None)
    }

    /// The climbable thing that a rigid body is part of.
    pub fn climbable(graph: &Graph, body: Handle<Node>) -> Option<(Handle<Node>, &Self)> {
        let found =
            lineage(graph, body).find_map(|it| Some((it.handle(), Self::of(graph, it.handle())?)));
        found.filter(|(node, it)| {
            it.motion == Motion::Climb && (*node == body || mass(graph, body).is_none())
        })
    }

    /// Whether any hand is on it.
    pub fn is_held(&self) -> bool {
        !self.holds.is_empty()
    }

    /// Where a hand takes it, in world space.
    pub fn handle_position(&self, graph: &Graph) -> Point3<f32> {
        graph
            .try_get_node(self.handle)
            .map_or_else(|_| Point3::origin(), |node| node.global_position().into())
    }

    /// The axis in the space of the part's parent.
    pub fn axis_in_parent(&self, graph: &Graph) -> Vector3<f32> {
        let Ok(part) = graph.try_get_node(self.part) else { return Vector3::y() };
        let local = part.local_transform();
        **local.pre_rotation()
            * **local.rotation()
            * self.axis.try_normalize(0.0).unwrap_or_else(Vector3::y)
    }

    /// Its pivot, axis and handle at the start of this step.
    pub fn geometry(&self, graph: &Graph) -> Geometry {
        let (axis, parent) = (self.axis_in_parent(graph), parent_transform(graph, self.part));
        let [x, y, z] = [0, 1, 2].map(|column| parent.column(column).xyz());
        let world_axis = if matches!(self.motion, Motion::Slide | Motion::Tilt) {
            parent.transform_vector(&axis)
        } else {
            // The normal of the plane that it turns in, which stays true under any scale or mirror.
            y.cross(&z) * axis.x + z.cross(&x) * axis.y + x.cross(&y) * axis.z
        };
        Geometry {
            pivot: pose(graph, if self.pivot.is_some() { self.pivot } else { self.part })
                * Point3::origin(),
            axis: UnitVector3::try_new(world_axis, 0.0).unwrap_or(Vector3::y_axis()),
            handle: self.handle_position(graph),
        }
    }

    /// The place to take it that is nearest to `point`.
    pub fn grip_near(&self, graph: &Graph, point: Point3<f32>) -> Point3<f32> {
        if self.motion == Motion::Climb {
            return point;
        }
        if !self.has_rim {
            let handle = self.handle_position(graph);
            let children = graph.try_get_node(self.handle).map_or(&[][..], |it| it.children());
            let twin =
                children.first().map(|&it| &graph[it]).filter(|it| it.name() == Self::OTHER_SIDE);
            let twin = twin.map(|it| Point3::from(it.global_position()));
            return twin
                .filter(|twin| (twin - point).norm() < (handle - point).norm())
                .unwrap_or(handle);
        }
        let geometry = self.geometry(graph);
        let spoke = geometry.arm(geometry.handle);
        let towards = geometry.arm(point).try_normalize(1e-6);
        towards.map_or(geometry.handle, |towards| geometry.handle - spoke + towards * spoke.norm())
    }

    /// The geometry and each hand's motion since the last run, as poses from and to. They are in
    /// the base's orthonormal frame, with the pivot at the origin.
    pub fn motions<'a>(
        &'a self,
        graph: &Graph,
    ) -> (Geometry, impl Iterator<Item = (&'a Hold, [Isometry3<f32>; 2])> + use<'a>) {
        let (world, to_base) = (self.geometry(graph), pose(graph, self.base).inverse());
        let pivot = (to_base * world.pivot).coords;
        let local = Geometry {
            pivot: Point3::origin(),
            axis: to_base * world.axis,
            handle: to_base * world.handle - pivot,
        };
        let centred = move |pose: Isometry3<f32>| {
            Isometry3::from_parts((pose.translation.vector - pivot).into(), pose.rotation)
        };
        (
            local,
            self.holds
                .iter()
                .filter_map(move |hold| Some((hold, [hold.before?, hold.now?].map(centred)))),
        )
    }

    /// Changes the base while hands are on it.
    pub fn set_base(&mut self, base: Handle<Node>) {
        self.base = base;
        self.holds.iter_mut().for_each(|hold| (hold.before, hold.now) = (None, None));
    }

    /// Gives every hand on it a pulse, with a strength from 0 to 1.
    pub fn pulse(&self, step: &Step, strength: f32) {
        for Hold { hand, .. } in &self.holds {
            let strength = strength.clamp(0.0, 1.0);
            step.sender.send_to_target(
                hand.owner,
                Feedback { side: hand.side, strength, seconds: 0.02 + 0.08 * strength },
            );
        }
    }
}

impl Attachment for Holdable {
    fn subscribe(messages: &mut Subscriptions) {
        messages.add::<Grip>();
    }

    fn receive(&mut self, graph: &Graph, message: &dyn ScriptMessagePayload) -> bool {
        let Some(grip) = message.downcast_ref::<Grip>() else { return false };
        let (Grip::Take(hand) | Grip::Keep(hand) | Grip::Release(hand, _)) = *grip;
        match grip {
            Grip::Take(_) if self.motion != Motion::None => {
                self.holds.retain(|hold| self.two_handed && !hold.hand.is(&hand));
                let mut trigger = Squeeze::default();
                trigger.update(hand.trigger);
                self.holds.push(Hold {
                    hand,
                    is_new: true,
                    trigger,
                    trigger_pulled: false,
                    before: None,
                    now: None,
                    has_spoken: true,
                });
            }
            Grip::Release(_, velocity) if self.holds.iter().any(|hold| hold.hand.is(&hand)) => {
                self.holds.retain(|hold| !hold.hand.is(&hand));
                self.thrown = velocity.filter(|velocity| velocity.norm().is_finite());
            }
            _ => {}
        }
        if let Some(hold) = self.holds.iter_mut().find(|hold| hold.hand.is(&hand)) {
            hold.hand = Hand { tracked: hand.is_usable(), ..hand };
            hold.has_spoken = true;
            hold.trigger_pulled |= hold.trigger.update(hand.trigger);
            hold.now = hold.hand.tracked.then(|| pose(graph, self.base).inv_mul(&hand.pose));
            if hand.jumped {
                hold.before = None;
            }
        }
        true
    }

    /// A hand that has said nothing in this step has let go.
    fn before_first_run(&mut self) {
        self.holds.retain_mut(|hold| std::mem::take(&mut hold.has_spoken));
    }

    fn after_run(&mut self) -> bool {
        self.thrown = None;
        for hold in &mut self.holds {
            (hold.before, hold.is_new, hold.trigger_pulled) = (hold.now, false, false);
        }
        self.is_held()
    }

    fn keep(&mut self, state: &mut State) {
        if self.is_held() || state.is_restoring() {
            let mut motion = self.motion;
            state.field("@holds", &mut self.holds);
            state.field("@motion", &mut motion);
            // Hands look at it before its script has had a run in which to say.
            if self.motion == Motion::None {
                self.motion = motion;
            }
        }
    }
}
