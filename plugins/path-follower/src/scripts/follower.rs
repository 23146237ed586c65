//! The vehicle's settings, and its step.

mod conversion;
mod driving;
mod outline;

use super::{
    facing,
    journey::{Journey, Log, Mode},
    rolling::{belly, roll},
    wheels::{self, Mount, Rest},
};
use crate::{Chassis, ChassisTuning, Motion};
use fulcrum_bodies::{bounds, is_below, pose};
use fulcrum_protocol::{
    Carry, Description, Inputs, Mechanism, Outlet, Probes, Review, Sketch, State, Step, Wire,
    mechanism, prelude::*,
};
use fyrox::scene::{collider::Collider, rigidbody::RigidBodyMassPropertiesType, sound::Sound};
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// Seconds that a game has to give it a path or a first signal, before it warns of having none.
const WIRING_TIME: f32 = 0.5;
/// Metres a second below which it is silent.
const CREEPING: f32 = 0.1;

/// Which wheels are driven.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Visit,
    Reflect,
    TypeUuidProvider,
    AsRefStr,
    EnumString,
    VariantNames,
)]
#[type_uuid(id = "757cbd7c-bbb8-4c5e-9780-86ba067a190c")]
#[allow(missing_docs)]
pub enum Drive {
    #[default]
    All,
    Front,
    Rear,
}

mechanism! {
    /// Makes the rigid body that it is on a vehicle. It follows a path, or else its
    /// "throttle", "brake", "steering" and "reverse" inputs.
    #[type_uuid(id = "8c43c9a9-b1c6-4736-86f8-752c8837b473")]
    pub struct PathFollower;
    settings {
        /// The Path to follow. Unassigned, it is driven by signals.
        path: Handle<Node> = Handle::NONE,
        /// The Path to follow instead while its "switch" input is on.
        other_path: Handle<Node> = Handle::NONE,
        /// Round laps a closed path, Once stops at the end, and BackAndForth backs to the start.
        mode: Mode = Mode::Round,
        /// Metres a second. 6.94 is 25 km/h. A wire into "speed" gives a share of this.
        #[reflect(display_name = "Max Speed (m/s)", min_value = 0.0, max_value = 60.0, step = 0.5)]
        max_speed: f32 = 25.0 / 3.6,
        /// Whether it sets off when the level starts. A wire into "run", "start" or "stop" changes that.
        running: bool = true,
        /// Whether it joins its path at the nearest point. Otherwise it drives to the first waypoint.
        joins_anywhere: bool = false,
        /// Metres by which it may cut a sharp corner. Under its turning radius, it swings wide.
        #[reflect(display_name = "Arrival Radius (m)", min_value = 0.1, max_value = 100.0, step = 0.5)]
        arrival_radius: f32 = 5.0,
        /// Sideways acceleration in bends, in m/s². Much above 6, it slides.
        #[reflect(display_name = "Cornering (m/s²)", min_value = 0.1, max_value = 20.0, step = 0.5)]
        cornering: f32 = 4.5,
        /// The rate at which it speeds up, and plans to slow down, in m/s².
        #[reflect(display_name = "Acceleration (m/s²)", min_value = 0.1, max_value = 20.0, step = 0.5)]
        acceleration: f32 = 3.0,
        /// Whether it stops for a player or another vehicle that is in its way.
        gives_way: bool = true,
        /// Whether it puts itself back on the route when it is stuck or overturned.
        recovers: bool = false,
        /// These get 1 once it has stopped at the end of its path.
        finished_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while it is overturned, or has got no further for 9 s.
        stuck_targets: Vec<Wire> = Vec::new(),
        /// Its four wheels' nodes, in any order. Their meshes give their places and sizes.
        wheels: Vec<Handle<Node>> = Vec::new(),
        /// Swaps its front and back. The front is found from the wheels, and from names such as "front" or "FL".
        turned_round: bool = false,
        /// Kilograms in all. It replaces the masses of the body and its colliders.
        #[reflect(display_name = "Mass (kg)", min_value = 1.0, max_value = 100000.0, step = 50.0)]
        mass: f32 = 1000.0,
        /// Which wheels are driven.
        drive: Drive = Drive::All,
        /// Newton metres on each driven wheel, at most. Too little, and it slows on hills.
        #[reflect(display_name = "Torque (N·m)", min_value = 0.0, max_value = 100000.0, step = 50.0)]
        torque: f32 = 1000.0,
        /// Degrees that an axle steers by, at most.
        #[reflect(display_name = "Steering (°)", min_value = 1.0, max_value = 70.0, step = 1.0)]
        steering: f32 = 55.0,
        /// Whether the rear wheels mirror the front, which halves its turning circle.
        rear_steers: bool = true,
        /// The tyres' coefficient of friction. Under 0.5 is mud or ice.
        #[reflect(display_name = "Grip (friction)", min_value = 0.0, max_value = 3.0, step = 0.1)]
        grip: f32 = 1.0,
        /// The suspension's natural frequency, in hertz. 1 is a soft car, and 3 is a kart.
        #[reflect(display_name = "Frequency (Hz)", min_value = 0.5, max_value = 4.0, step = 0.1)]
        frequency: f32 = 1.6,
        /// The suspension's damping ratio. Under 0.3 it wallows, and at 1 it does not overshoot.
        #[reflect(display_name = "Damping (ratio)", min_value = 0.05, max_value = 2.0, step = 0.05)]
        damping: f32 = 0.7,
        /// Suspension travel: metres that a wheel can move up or down from where it was modelled.
        #[reflect(display_name = "Travel (m)", min_value = 0.01, max_value = 1.0, step = 0.02)]
        travel: f32 = 0.2,
        /// It loops while the vehicle moves, and rises to its own pitch at max speed.
        running_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        rests: Vec<Rest>,
        log: Log,
        is_running: Option<bool>,
    }
    runtime {
        chassis: Option<Chassis>,
        /// From the vehicle's frame, where +Z is ahead and +Y is up, to its body's.
        facing: UnitQuaternion<f32>,
        mounts: [Mount; 4],
        belly: Option<f32>,
        /// Whether it has switched on continuous collision detection, for a fall.
        is_guarded: bool,
        journey: Journey,
        outlets: [Outlet; 2],
        speed: f32,
        /// Metres that it may go, and the seconds until it looks again.
        room: (f32, f32),
        /// Who it stands for, and the seconds that it has.
        waits_for: (Handle<Node>, f32),
        /// Whether the way that it last made was round that vehicle.
        is_passing: bool,
        overturned_for: f32,
        failed_for: f32,
        age: f32,
        has_warned: bool,
    }
}

impl PathFollower {
    /// Metres a second towards its front.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// How many waypoints it has passed in all.
    pub fn waypoints_passed(&self) -> u32 {
        self.log.passed
    }

    /// Whether it has stopped at the end of its path.
    pub fn is_finished(&self) -> bool {
        self.log.is_finished
    }

    fn tuning(&self) -> ChassisTuning {
        ChassisTuning {
            mass: *self.mass,
            frequency: *self.frequency,
            damping: *self.damping,
            travel: *self.travel,
            grip: *self.grip,
            torque: *self.torque,
            driven: [*self.drive != Drive::Front, *self.drive != Drive::Rear],
            steering: self.steering.to_radians(),
            rear_steers: *self.rear_steers,
            acceleration: *self.acceleration,
        }
    }

    /// Its chassis, and which way that faces in the body.
    fn measure(
        &self,
        graph: &Graph,
        body: Handle<Node>,
    ) -> Result<(Chassis, UnitQuaternion<f32>), String> {
        let wheels = <[_; 4]>::try_from(self.wheels.as_slice()).ok().filter(|wheels| {
            wheels.iter().all(|&wheel| wheel != body && is_below(graph, wheel, body))
        });
        let wheels = wheels
            .ok_or("it needs four wheels. List four nodes that are below it.")?
            .map(|wheel| wheels::shape(graph, wheel, body));
        let wheels = <[_; 4]>::try_from(wheels.into_iter().flatten().collect::<Vec<_>>()).map_err(|_| {
            "one of its wheels has no mesh. List the nodes that the wheels' meshes are on or below."
        })?;
        let whole = bounds(graph, body, &pose(graph, body).inverse().to_homogeneous());
        let mut facing = facing::find(
            &wheels,
            whole.map(|[low, high]| low.lerp(&high, 0.5)).unwrap_or_default(),
        );
        if *self.turned_round {
            facing *= UnitQuaternion::from_axis_angle(&Vector3::y_axis(), std::f32::consts::PI);
        }
        let chassis = Chassis::new(wheels.each_ref().map(|wheel| wheels::measure(wheel, &facing)));
        Ok((
            chassis
                .ok_or("its wheels are not two ahead and two behind. List one at each corner.")?,
            facing,
        ))
    }

    /// Continuous collision detection is too slow to leave on, but a long fall would pass through a floor.
    fn guard_fall(&mut self, step: &mut Step, motion: &Motion) {
        let is_falling = -motion.velocity.dot(&(motion.pose * Vector3::y())) * step.seconds > 0.12;
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(step.node)
            && is_falling != body.is_ccd_enabled()
            && is_falling != self.is_guarded
        {
            self.is_guarded = is_falling;
            body.enable_ccd(is_falling);
        }
    }

    fn warn_once(&mut self, step: &Step, problem: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            step.warn(Self::NAME, problem);
        }
    }
}

impl Mechanism for PathFollower {
    const NAME: &str = "Path follower";
    const INPUTS: &[&str] = &[
        "run", "start", "stop", "speed", "switch", "recover", "throttle", "brake", "steering",
        "reverse",
    ];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        let amounts = [
            ("mass", *self.mass, 1.0, 1e6),
            ("max speed", *self.max_speed, 0.0, 200.0),
            ("arrival radius", *self.arrival_radius, 0.1, 1000.0),
            ("cornering", *self.cornering, 0.1, 100.0),
            ("acceleration", *self.acceleration, 0.1, 100.0),
            ("torque", *self.torque, 0.0, 1e7),
            ("steering", *self.steering, 1.0, 70.0),
            ("grip", *self.grip, 0.0, 10.0),
            ("frequency", *self.frequency, 0.2, 6.0),
            ("damping", *self.damping, 0.0, 3.0),
            ("travel", *self.travel, 0.01, 5.0),
        ];
        if let Some((name, value, low, high)) =
            amounts.into_iter().find(|&(_, value, low, high)| !(low..=high).contains(&value))
        {
            return Err(format!("{name} is {value}. Set it between {low} and {high}."));
        }
        if self.chassis.is_some() {
            return Ok(());
        }
        Carry::check(graph, node)?;
        self.measure(graph, node).map(drop)
    }

    fn advise(&self, review: &mut Review) {
        self.advise_on_paths(review);
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        self.draw_wheels(graph, node, sketch);
    }

    fn start(&mut self, step: &mut Step) {
        let (graph, node) = (&mut *step.graph, step.node);
        if self.rests.len() != self.wheels.len() {
            self.rests = self.wheels.iter().map(|&wheel| Rest::of(&graph[wheel])).collect();
        }
        self.wheels
            .iter()
            .zip(&self.rests)
            .for_each(|(&wheel, rest)| rest.restore(&mut graph[wheel]));
        let Ok((chassis, facing)) = self.measure(graph, node) else { return };
        self.mounts = [0, 1, 2, 3].map(|index| {
            Mount::new(graph, self.wheels[index], (node, facing), chassis.wheels[index].centre)
        });
        wheels::disable_colliders(graph, node, &self.wheels);
        for child in graph[node].children().to_vec() {
            if let Ok(collider) = graph.try_get_mut_of_type::<Collider>(child) {
                collider.set_density(Some(0.0));
            }
        }
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(node) {
            body.set_body_type(RigidBodyType::Dynamic);
            body.set_can_sleep(false);
            body.set_ang_damping(0.0);
            body.set_mass(*self.mass);
            body.set_mass_properties_type(RigidBodyMassPropertiesType::Additional {
                center_of_mass: facing * chassis.centre().coords,
                principal_inertia: facing.to_rotation_matrix().matrix().map(|it| it * it)
                    * chassis.inertia(*self.mass),
            });
        }
        (self.chassis, self.facing, self.journey) = (Some(chassis), facing, Journey::default());
        self.outlets =
            [&self.finished_targets, &self.stuck_targets].map(|wires| Outlet::connect(step, wires));
    }

    fn restart(&mut self, step: &mut Step) {
        // The true poses of this step are from before it was moved.
        step.graph.update_hierarchical_data_for_descendants(step.node);
        (self.log, self.journey, self.is_running) = Default::default();
        (self.overturned_for, self.failed_for) = (0.0, 0.0);
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Vehicles", &["cart", "rail_cart", "vehicle", "moving_target"]);
        description.convert("A vehicle", true, conversion::vehicle);
        description.route_setting = Some("path");
        description.moving_parts = self.wheels.to_vec();
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("speed", || self.speed.abs());
        probes.offer("waypoint", || self.waypoints_passed() as f32);
        probes.offer("finished", || self.is_finished());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("log", &mut self.log);
        state.field("is_running", &mut self.is_running);
        state.field("overturned_for", &mut self.overturned_for);
        state.field("failed_for", &mut self.failed_for);
        state.field("waits_for", &mut self.waits_for);
        state.field("is_passing", &mut self.is_passing);
        self.journey.keep(state);
        // A file has no number for a clear road.
        let mut room = (Some(self.room.0).filter(|metres| metres.is_finite()), self.room.1);
        state.field("room", &mut room);
        self.room = (room.0.unwrap_or(f32::INFINITY), room.1);
        if let Some(chassis) = &mut self.chassis {
            let mut numbers: Vec<f32> = chassis.moving_numbers().map(|number| *number).collect();
            state.field("chassis", &mut numbers);
            chassis.moving_numbers().zip(numbers).for_each(|(number, saved)| *number = saved);
        }
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let (Some(mut chassis), Ok(body)) =
            (self.chassis, step.graph.try_get_of_type::<RigidBody>(step.node))
        else {
            return;
        };
        let motion = Motion {
            pose: pose(step.graph, step.node) * self.facing,
            velocity: body.lin_vel(),
            spin: body.ang_vel(),
            gravity: *step.graph.physics.gravity,
        };
        self.speed = motion.velocity.dot(&(motion.pose * Vector3::z()));
        let (tuning, path) = (
            self.tuning(),
            if inputs.any_on("switch") == Some(true) { *self.other_path } else { *self.path },
        );
        if self.cope_with_failure(step, inputs, &chassis, &motion.pose) {
            return;
        }
        // It has driven in this step already, so a signal is acted on in the next.
        if step.elapsed == 0.0 {
            self.is_running = self.is_running.map(|was| driving::latch(was, inputs));
            return;
        }
        let controls = if path.is_some() {
            self.by_path(step, inputs, path, &chassis, &tuning, &motion.pose)
        } else {
            self.by_hand(inputs, chassis.tightest(&tuning))
        };
        self.age += step.elapsed;
        if path.is_none()
            && self.age > WIRING_TIME
            && !self.has_warned
            && Self::INPUTS.iter().all(|input| inputs.any_on(input).is_none())
        {
            self.warn_once(step, outline::NO_PATH);
        }
        // Its colliders may have changed, which matters only to a wheel that has found no ground.
        self.belly.take_if(|_| chassis.wheels.iter().any(|wheel| wheel.lift <= -tuning.travel));
        let belly =
            *self.belly.get_or_insert_with(|| belly(step.graph, step.node, &chassis, &motion.pose));
        roll(step, &mut chassis, &tuning, &controls, &motion, belly);
        self.guard_fall(step, &motion);
        self.mounts
            .iter()
            .zip(&chassis.wheels)
            .for_each(|(mount, wheel)| mount.pose(step.graph, wheel));
        self.chassis = Some(chassis);
        step.play_running(
            *self.running_sound,
            (self.speed.abs() - CREEPING) / self.max_speed.max(1.0),
        );
        self.outlets[0].send(step, &self.finished_targets, self.log.is_finished);
    }
}
