//! Scene in, model, scene out.

use crate::{Contact, Gait, Terrain, Tuning};
use fulcrum_bodies::{Hit, Shape, collides, mass, pose, ray, set_pose, sweep, velocity_at};
use fulcrum_protocol::{
    Award, Claim, Ink, Inputs, Intent, Mechanism, Priority, Pushable, Sketch, Stage, State, Step,
    Track, mechanism, prelude::*,
};
use fyrox::scene::{
    collider::{Collider, ColliderShape},
    graph::physics::CoefficientCombineRule,
};
use std::cell::Cell;

/// Metres by which the collider is smaller than the capsule that feels for the ground.
const SKIN: f32 = 0.005;

/// Adds the [`Walker`] script.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct WalkerPlugin;

impl Plugin for WalkerPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        context.serialization_context.script_constructors.add::<Walker>(Walker::NAME);
        Ok(())
    }
}

mechanism! {
    /// Walks the rigid body that is its parent. The body's origin is its feet, and it shapes the body's collider.
    #[type_uuid(id = "a272ed36-7b09-485f-8774-d40db6117ce6")]
    #[doc(alias = "character controller")]
    pub struct Walker;
    settings {
        /// Metres a second over the ground. Much above 3 is sickening in VR.
        #[reflect(display_name = "Speed (m/s)", min_value = 0.0, max_value = 20.0, step = 0.1)]
        speed: f32 = 2.2,
        /// Metres a second while sprint is held. Make it the same as Speed for no sprint.
        #[reflect(display_name = "Sprint Speed (m/s)", min_value = 0.0, max_value = 30.0, step = 0.1)]
        sprint_speed: f32 = 4.0,
        /// Metres a second while crouching.
        #[reflect(display_name = "Crouch Speed (m/s)", min_value = 0.0, max_value = 20.0, step = 0.1)]
        crouch_speed: f32 = 1.1,
        /// The most that its velocity changes by, in m/s². Under 20 it feels like ice.
        #[reflect(display_name = "Acceleration (m/s²)", min_value = 1.0, max_value = 500.0, step = 5.0)]
        acceleration: f32 = 75.0,
        /// Steering in the air, in m/s². At 0 a jump keeps the course that it began with.
        #[reflect(display_name = "Air Control (m/s²)", min_value = 0.0, max_value = 100.0, step = 1.0)]
        air_control: f32 = 0.0,
        /// Metres that the feet rise in a jump. At 0 it cannot jump.
        #[reflect(display_name = "Jump Height (m)", min_value = 0.0, max_value = 10.0, step = 0.05)]
        jump_height: f32 = 0.5,
        /// Coyote time: seconds after walking off a ledge in which a jump still works.
        #[reflect(display_name = "Jump Grace (s)", min_value = 0.0, max_value = 0.5, step = 0.01)]
        jump_grace: f32 = 0.12,
        /// Jump buffering: seconds before landing in which a jump is remembered.
        #[reflect(display_name = "Jump Buffer (s)", min_value = 0.0, max_value = 0.5, step = 0.01)]
        jump_buffer: f32 = 0.12,
        /// Metres. The highest step that it takes without a jump.
        #[reflect(display_name = "Step Height (m)", min_value = 0.0, max_value = 0.6, step = 0.05)]
        step_height: f32 = 0.3,
        /// Metres. Doorways must be wider than twice this.
        #[reflect(display_name = "Radius (m)", min_value = 0.1, max_value = 1.0, step = 0.05)]
        radius: f32 = 0.25,
        /// Metres tall, standing. With a headset, the height follows the head.
        #[reflect(display_name = "Height (m)", min_value = 0.5, max_value = 4.0, step = 0.05)]
        height: f32 = 1.8,
        /// Metres tall, crouching. Make it the same as Height for no crouch.
        #[reflect(display_name = "Crouch Height (m)", min_value = 0.5, max_value = 4.0, step = 0.05)]
        crouch_height: f32 = 1.1,
        /// Kilograms. It pushes loose bodies up to this, and is stopped by heavier ones.
        #[reflect(display_name = "Push Mass (kg)", min_value = 0.0, max_value = 1000.0, step = 5.0)]
        push_mass: f32 = 40.0,
    }
    runtime {
        gait: Gait<Handle<Node>>,
        intent: Intent,
        /// The intent that it has bid with in this step. None while another script claims the body.
        asked: Option<Intent>,
        is_claimed: bool,
        /// Where the feet should be by the next step, unless something teleports them.
        expected: Point3<f32>,
    }
}

struct World<'a> {
    graph: &'a Graph,
    own: &'a Collider,
    radius: f32,
    push_mass: f32,
    /// The unit direction that the walker is trying to go in, or zero.
    heading: Vector3<f32>,
    /// The first upright face that it has walked into in this step.
    bump: Cell<Option<Hit>>,
}

fn contact(hit: Hit) -> Contact<Handle<Node>> {
    Contact { body: hit.body, point: hit.point, normal: hit.normal, distance: hit.distance }
}

/// How many bodies in a row are followed to find what they are pushed against.
const LONGEST_ROW: u32 = 4;

impl World<'_> {
    /// Whether a body is light, with nothing behind it. The walker would press it through a wall.
    fn gives_way(&self, body: Handle<Node>, row: u32) -> bool {
        let is_braced = |(other, out): (Handle<Node>, Vector3<f32>)| {
            let is_behind =
                out.y.abs() < fulcrum_protocol::WALKABLE && out.dot(&self.heading) < -0.3;
            is_behind && other != self.own.parent() && !self.gives_way(other, row - 1)
        };
        mass(self.graph, body).is_some_and(|mass| mass <= self.push_mass)
            && (row == 0 || !fulcrum_bodies::touching(self.graph, body).any(is_braced))
    }
}

impl Terrain for World<'_> {
    type Body = Handle<Node>;

    fn sweep(
        &self,
        base: Point3<f32>,
        height: f32,
        travel: Vector3<f32>,
        meets_light: bool,
    ) -> Option<Contact<Self::Body>> {
        let radius = self.radius;
        let shape = if height > 2.0 * radius {
            Shape::Capsule { height, radius }
        } else {
            Shape::Ball(radius)
        };
        let centre = base + Vector3::y() * radius.max(height / 2.0);
        let solid = |other: &Collider| {
            collides(self.own, other) && (meets_light || !self.is_light(other.parent()))
        };
        let hit = sweep(self.graph, shape, centre.into(), travel, &solid)?;
        if travel.y == 0.0 && hit.normal.dot(&self.heading) < -0.2 {
            self.bump.set(self.bump.get().or(Some(hit)));
        }
        Some(contact(hit))
    }

    fn plumb(&self, from: Point3<f32>, length: f32) -> Option<Contact<Self::Body>> {
        ray(self.graph, from, -Vector3::y() * length, &|other| collides(self.own, other))
            .map(contact)
    }

    fn is_light(&self, body: Self::Body) -> bool {
        self.gives_way(body, LONGEST_ROW)
    }

    fn pose(&self, body: Self::Body) -> Option<Isometry3<f32>> {
        self.graph.is_valid_handle(body).then(|| pose(self.graph, body))
    }

    fn velocity_at(&self, body: Self::Body, point: Point3<f32>) -> (Vector3<f32>, Vector3<f32>) {
        velocity_at(self.graph, body, point)
    }
}

/// The walker's body, and that body's collider.
fn parts(graph: &Graph, node: Handle<Node>) -> Result<(&RigidBody, &Collider), &'static str> {
    let body = graph
        .try_get_of_type::<RigidBody>(graph[node].parent())
        .map_err(|_| "its parent is not a rigid body. Put it on a child of the player's body.")?;
    let collider = body.children().iter().find_map(|&child| {
        graph.try_get_of_type::<Collider>(child).ok().filter(|collider| !collider.is_sensor())
    });
    Ok((body, collider.ok_or("the player's body has no collider. Add one as a direct child.")?))
}

impl Walker {
    fn tuning(&self, graph: &Graph) -> Tuning {
        Tuning {
            speed: *self.speed,
            sprint_speed: *self.sprint_speed,
            crouch_speed: *self.crouch_speed,
            acceleration: *self.acceleration,
            air_acceleration: *self.air_control,
            jump_height: *self.jump_height,
            jump_grace: *self.jump_grace,
            jump_buffer: *self.jump_buffer,
            step_height: *self.step_height,
            radius: *self.radius,
            height: *self.height,
            crouch_height: *self.crouch_height,
            gravity: (-graph.physics.gravity.y).max(0.0),
        }
    }

    fn walk(&mut self, step: &mut Step, award: &Award) {
        let (Ok((body, own)), Some(intent)) = (parts(step.graph, step.node), self.asked) else {
            return self.gait.let_go();
        };
        let (mut place, body_node, collider) =
            (fulcrum_bodies::drawn_pose(step.graph, body.handle()), body.handle(), own.handle());
        let feet = place * Point3::origin();
        if award.is_handed_over || (feet - self.expected).norm() > 0.5 {
            self.gait.let_go();
        }
        let heading = (intent.walk * *self.speed * step.seconds + intent.stride)
            .try_normalize(1e-6)
            .unwrap_or_default();
        let world = World {
            graph: step.graph,
            own,
            radius: *self.radius,
            push_mass: *self.push_mass,
            heading,
            bump: Cell::new(None),
        };
        let command = self.gait.step(
            &self.tuning(step.graph),
            &world,
            &intent,
            feet,
            body.lin_vel(),
            step.seconds,
        );
        self.expected = feet + command.shift + command.velocity * step.seconds;
        let bump = world.bump.get();

        if *own.shape() != self.shape(command.height)
            && let Ok(collider) = step.graph.try_get_mut_of_type::<Collider>(collider)
        {
            collider.set_shape(self.shape(command.height));
        }
        if command.shift != Vector3::zeros() {
            place.translation.vector += command.shift;
            set_pose(step.graph, body_node, place);
        }
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(body_node) {
            body.set_lin_vel(command.velocity);
            body.set_ang_vel(Vector3::y() * command.spin);
            body.set_gravity_scale(command.ground.is_none().into());
        }
        if let Some(ground) = command.ground {
            weigh_on(step.graph, ground, body_node, feet);
        }
        if let Some(hit) = bump {
            // A little faster than it walks, so that a door swings clear instead of juddering.
            let wish = intent.walk * *self.speed + intent.stride.cap_magnitude(0.3) / 0.2;
            Pushable::push(
                step,
                hit.body,
                hit.point,
                hit.normal * wish.dot(&hit.normal).min(0.0) * 1.2,
            );
        }
        step.sender.send_to_target(body_node, command.footing);
    }

    fn shape(&self, height: f32) -> ColliderShape {
        ColliderShape::capsule(
            Vector3::y() * *self.radius,
            Vector3::y() * (height - *self.radius),
            *self.radius - SKIN,
        )
    }
}

/// Presses on a loose body with the walker's weight, or with less if that would shoot it away.
fn weigh_on(graph: &mut Graph, ground: Handle<Node>, walker: Handle<Node>, feet: Point3<f32>) {
    let Some((ground_mass, own_mass)) = mass(graph, ground).zip(mass(graph, walker)) else {
        return;
    };
    let weight = *graph.physics.gravity * own_mass.min(2.0 * ground_mass);
    if let Ok(ground) = graph.try_get_mut_of_type::<RigidBody>(ground) {
        ground.apply_force_at_point(weight, feet.coords);
        ground.wake_up();
    }
}

impl Mechanism for Walker {
    const NAME: &str = "Walker";
    const STAGE: Stage = Stage::Movement;

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        parts(graph, node)?;
        self.tuning(graph).check()
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let (feet, radius) = (pose(graph, graph[node].parent()) * Point3::origin(), *self.radius);
        let ends = [radius, *self.height - radius].map(|height| feet + Vector3::y() * height);
        for axis in [Vector3::x_axis(), Vector3::z_axis()] {
            let side = axis.cross(&Vector3::y()) * radius;
            for (origin, arm) in [(ends[0], side), (ends[1], -side)] {
                sketch.track(Ink::Guide, &Track { origin, axis, arm: Some(arm) }, 0.0, 180.0);
                sketch.line(Ink::Guide, ends.map(|end| end + arm));
            }
        }
        ends.into_iter().for_each(|end| sketch.circle(Ink::Guide, end, Vector3::y(), radius));
    }

    fn start(&mut self, step: &mut Step) {
        let Ok((body, collider)) =
            parts(step.graph, step.node).map(|(body, collider)| (body.handle(), collider.handle()))
        else {
            return;
        };
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(body) {
            body.set_body_type(RigidBodyType::Dynamic);
            body.lock_rotations(true);
            body.set_can_sleep(false);
        }
        if let Ok(collider) = step.graph.try_get_mut_of_type::<Collider>(collider) {
            collider.set_friction(0.0);
            collider.set_friction_combine_rule(CoefficientCombineRule::Min);
        }
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn hear(&mut self, message: &dyn ScriptMessagePayload, step: &mut Step) -> bool {
        if let Some(award) = message.downcast_ref() {
            self.walk(step, award);
        }
        self.is_claimed |= message.downcast_ref::<Claim>().is_some();
        self.intent = message.downcast_ref().copied().unwrap_or(self.intent);
        false
    }

    fn keep(&mut self, state: &mut State) {
        state.field("gait", &mut self.gait);
        state.field("expected", &mut self.expected);
    }

    /// A reset leaves the player alone.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let is_claimed = std::mem::take(&mut self.is_claimed);
        self.asked = Some(std::mem::take(&mut self.intent)).filter(|_| !is_claimed);
        step.bid(step.graph[step.node].parent(), Priority::WALK);
    }
}
