//! Scene in, model, scene out.

use crate::{Flight, Pilot, Tuning};
use fulcrum_bodies::{Shape, collides, is_below, mass, pose, set_pose, sweep, touching};
use fulcrum_protocol::{
    Award, Claim, Holdable, Inputs, Intent, Mechanism, Motion, Priority, State, Step, mechanism,
    prelude::*, require,
};
use fyrox::scene::collider::{Collider, ColliderShape};

/// Adds the [`Flyer`] script.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct FlyerPlugin;

impl Plugin for FlyerPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        context.serialization_context.script_constructors.add::<Flyer>(Flyer::NAME);
        Ok(())
    }
}

mechanism! {
    /// Flies the rigid body that is its parent. Its inputs are "allow_flight" and "forbid_flight".
    #[type_uuid(id = "0338c4b6-5c62-422a-b2ad-523519f1cde8")]
    pub struct Flyer;
    settings {
        /// Whether the player may fly. A wire into "allow_flight" overrides this.
        allowed: bool = true,
        /// Metres a second for each metre that the hand moves from its mark. Above 60, a tremor shakes the world.
        #[reflect(display_name = "Gain (m/s per m)", min_value = 0.0, max_value = 200.0, step = 1.0)]
        gain: f32 = 30.0,
        /// Metres a second, at most. A boost goes this fast.
        #[reflect(display_name = "Top Speed (m/s)", min_value = 0.0, max_value = 200.0, step = 1.0)]
        top_speed: f32 = 30.0,
        /// Metres a second with a stick or a key, and no boost.
        #[reflect(display_name = "Cruise Speed (m/s)", min_value = 0.0, max_value = 200.0, step = 0.5)]
        cruise_speed: f32 = 6.0,
        /// Seconds by which the velocity trails the hand. Above 0.2 it wallows, and that is sickening.
        #[reflect(display_name = "Response (s)", min_value = 0.0, max_value = 2.0, step = 0.01)]
        response: f32 = 0.05,
        /// Seconds of gliding after letting go. The distance is this times the speed.
        #[reflect(display_name = "Glide (s)", min_value = 0.0, max_value = 10.0, step = 0.1)]
        glide: f32 = 1.1,
        /// A child node that is the flight handle. It is stowed behind the head.
        handle: Handle<Node> = Handle::NONE,
        /// Metres behind the head at which the handle is stowed.
        #[reflect(display_name = "Stow Distance (m)", min_value = 0.0, max_value = 0.5, step = 0.01)]
        stow_distance: f32 = 0.1,
        /// Metres from the handle within which a hand takes it. The player cannot see it, so be generous.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 0.5, step = 0.01)]
        reach: f32 = 0.2,
        /// A node that is shown where the trigger was pulled.
        mark: Handle<Node> = Handle::NONE,
        /// A node, 1 m long along its +Z, that is stretched from the mark to the hand.
        line: Handle<Node> = Handle::NONE,
    }
    saved {
        is_toggled_on: bool,
        is_flying: bool,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        flight: Flight,
        intent: Intent,
        /// The intent that it has bid with in this step.
        asked: Intent,
    }
}

impl Flyer {
    fn tuning(&self) -> Tuning {
        Tuning {
            gain: *self.gain,
            top_speed: *self.top_speed,
            cruise_speed: *self.cruise_speed,
            response: *self.response,
            glide: *self.glide,
        }
    }

    fn fly(&mut self, step: &mut Step, award: &Award) {
        let intent = self.asked;
        let pilot = self.holdable.holds.first().map(|hold| Pilot {
            position: hold
                .hand
                .tracked
                .then(|| intent.space.inv_mul(&hold.hand.pose) * Point3::origin()),
            is_steering: hold.trigger.is_closed(),
            jumped: hold.hand.jumped,
        });
        let velocity =
            self.flight.step(&self.tuning(), &intent, pilot, award.velocity, step.seconds);
        let velocity = short_of_walls(step.graph, award.body, velocity, step.seconds);
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(award.body) {
            body.set_lin_vel(velocity);
            body.set_ang_vel(Vector3::zeros());
            body.set_gravity_scale(0.0);
        }
        self.draw(step.graph, &intent);
    }

    fn draw(&self, graph: &mut Graph, intent: &Intent) {
        let hand =
            self.holdable.holds.first().filter(|hold| hold.hand.tracked).map(|hold| hold.hand.pose);
        set_pose(
            graph,
            *self.handle,
            hand.unwrap_or(intent.head * Isometry3::translation(0.0, 0.0, -*self.stow_distance)),
        );
        let ends = self
            .flight
            .mark()
            .zip(hand)
            .map(|(mark, hand)| (intent.space * mark, hand * Point3::origin()));
        for (node, is_shown) in [
            (*self.handle, hand.is_some()),
            (*self.mark, ends.is_some()),
            (*self.line, ends.is_some()),
        ] {
            if let Some(node) =
                graph.try_get_node_mut(node).ok().filter(|node| node.visibility() != is_shown)
            {
                node.set_visibility(is_shown);
            }
        }
        let Some((mark, hand)) = ends else { return };
        let along = UnitQuaternion::rotation_between(&Vector3::z(), &(hand - mark));
        set_pose(graph, *self.mark, mark.into());
        set_pose(
            graph,
            *self.line,
            Isometry3::from_parts(
                mark.into(),
                along.unwrap_or(UnitQuaternion::from_euler_angles(std::f32::consts::PI, 0.0, 0.0)),
            ),
        );
        if let Ok(line) = graph.try_get_node_mut(*self.line) {
            line.set_scale_xyz(1.0, 1.0, (hand - mark).norm().max(1e-4));
        }
    }
}

/// `velocity` without the part that would take a capsule body into something fixed in this step.
/// The engine's own continuous collision detection lets a fast body sink deep into a wall.
fn short_of_walls(
    graph: &Graph,
    body: Handle<Node>,
    mut velocity: Vector3<f32>,
    seconds: f32,
) -> Vector3<f32> {
    let colliders = graph[body]
        .children()
        .iter()
        .filter_map(|&child| graph.try_get_of_type::<Collider>(child).ok());
    for own in colliders {
        let ColliderShape::Capsule(capsule) = own.shape() else { continue };
        let shape = Shape::Capsule {
            height: (capsule.end - capsule.begin).norm() + 2.0 * capsule.radius,
            radius: capsule.radius,
        };
        let centre =
            pose(graph, own.handle()) * Isometry3::from((capsule.begin + capsule.end) / 2.0);
        // A loose thing that has a wall behind it, or a floor, would be driven into that.
        let heading = velocity.try_normalize(1e-6).unwrap_or_default();
        let is_backed = |thing| {
            let away = pose(graph, thing).translation.vector - centre.translation.vector;
            let way = Vector3::new(away.x, 0.0, away.z).try_normalize(1e-6).unwrap_or_default();
            touching(graph, thing).any(|(wall, out)| {
                mass(graph, wall).is_none() && out.dot(&way).min(out.dot(&heading)) < -0.5
            })
        };
        let is_fixed = |other: &Collider| {
            collides(own, other)
                && (mass(graph, other.parent()).is_none() || is_backed(other.parent()))
        };
        for _ in 0..3 {
            let Some(hit) = sweep(graph, shape, centre, velocity * seconds, &is_fixed) else {
                break;
            };
            let beyond =
                1.0 - (hit.distance - 0.005).max(0.0) / (velocity.norm() * seconds).max(1e-9);
            velocity -= hit.normal * velocity.dot(&hit.normal).min(0.0) * beyond;
        }
    }
    velocity
}

impl Mechanism for Flyer {
    const NAME: &str = "Flyer";
    const INPUTS: &[&str] = &["allow_flight", "forbid_flight"];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require(
            graph.has_component::<RigidBody>(graph[node].parent()),
            "its parent is not a rigid body. Put it on a child of the player's body.",
        )?;
        require(
            *self.handle != node && is_below(graph, *self.handle, node),
            "it has no handle. Add a child node, and assign that.",
        )?;
        self.tuning().check()
    }

    fn start(&mut self, _: &mut Step) {
        self.holdable = Holdable {
            verb: "Fly",
            part: *self.handle,
            handle: *self.handle,
            reach: *self.reach,
            ..Holdable::default()
        };
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn hear(&mut self, message: &dyn ScriptMessagePayload, step: &mut Step) -> bool {
        if let Some(award) = message.downcast_ref() {
            self.fly(step, award);
        }
        self.intent = message.downcast_ref().copied().unwrap_or(self.intent);
        false
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_toggled_on", &mut self.is_toggled_on);
        state.field("flight", &mut self.flight);
    }

    /// A reset leaves the player alone.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let is_allowed = inputs.any_on("allow_flight").unwrap_or(*self.allowed)
            && inputs.any_on("forbid_flight") != Some(true);
        self.holdable.motion = if is_allowed { Motion::Worn } else { Motion::None };
        self.holdable.holds.retain(|_| is_allowed);
        if step.elapsed == 0.0 {
            return;
        }
        let body = step.graph[step.node].parent();
        self.asked = std::mem::take(&mut self.intent);
        self.is_toggled_on = is_allowed && self.is_toggled_on != self.asked.toggle_flight;
        if self.holdable.holds.iter().any(|hold| hold.is_new) {
            self.flight = Flight::default();
            self.holdable.pulse(step, 0.5);
        }
        self.is_flying = self.is_toggled_on || self.holdable.is_held();
        if self.is_flying {
            step.bid(body, Priority::FLY);
            step.send_down(body, Claim);
        }
        self.draw(step.graph, &self.asked);
    }
}
