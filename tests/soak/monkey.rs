//! A player who does anything, with devices that fail, in a level that is being taken apart.

use fulcrum_bodies::{lineage, pose, set_pose};
use fulcrum_fingers::Joints;
use fulcrum_input::{
    Action, Control, Controller, Input, Key, MouseButton, PadButton, Stick, Tracking,
};
use fulcrum_player::Player;
use fulcrum_protocol::{Holdable, Motion, Output, Side, prelude::*};
use fyrox::rand::{
    Rng, SeedableRng,
    rngs::StdRng,
    seq::{IteratorRandom, SliceRandom},
};
use std::fmt;

const KEYS: [Key; 11] =
    [Key::W, Key::A, Key::S, Key::D, Key::Space, Key::C, Key::F, Key::E, Key::Q, Key::G, Key::R];
const BUTTONS: [PadButton; 6] = [
    PadButton::South,
    PadButton::East,
    PadButton::West,
    PadButton::North,
    PadButton::RightTrigger,
    PadButton::LeftTrigger,
];
/// Nodes of each sort that a run deletes, so that a long one has something left to work.
const DELETIONS: f64 = 8.0;

pub struct Monkey {
    random: StdRng,
    input: Input,
    steps: u32,
    /// Where each hand is heading, in the play space. None without a headset.
    hands: Option<[Isometry3<f32>; 2]>,
    target: Handle<Node>,
    step: u32,
    steps_holding: u32,
    hitches: u32,
    deleted: [u32; 2],
}

impl fmt::Display for Monkey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { steps, steps_holding, hitches, deleted: [held, wired], .. } = self;
        write!(
            f,
            "{steps} steps, {steps_holding} holding something, {hitches} hitches, {held} nodes deleted while held and {wired} while wired"
        )
    }
}

impl Monkey {
    pub fn new(seed: u64, input: Input, steps: u32) -> Self {
        Self {
            random: StdRng::seed_from_u64(seed),
            input,
            steps,
            hands: None,
            target: Handle::NONE,
            step: 0,
            steps_holding: 0,
            hitches: 0,
            deleted: [0; 2],
        }
    }

    pub fn has_tried_everything(&self) -> bool {
        self.steps_holding > self.steps / 50
            && self.hitches > 0
            && self.deleted.iter().all(|&count| count > 0)
    }

    /// True about once in this many steps.
    fn every(&mut self, steps: f64) -> bool {
        self.random.gen_bool(steps.recip().min(1.0))
    }

    fn vector(&mut self, size: f32) -> Vector3<f32> {
        Vector3::from_fn(|_, _| self.random.gen_range(-size..size))
    }

    /// Returns the length of the step, if it hitches.
    pub fn act(&mut self, graph: &mut Graph) -> Option<f32> {
        let (player, _) = graph.find_first_by_script::<Player>(graph.get_root()).unwrap();
        self.step += 1;
        if self.every(120.0) {
            self.visit(graph, player);
        }
        self.press();
        self.track(graph, player);
        self.delete(graph, player);
        let hitches = self.every(400.0);
        self.hitches += u32::from(hitches);
        hitches.then(|| self.random.gen_range(0.03..0.25))
    }

    /// Random walking would seldom find a handle, so it is put before one.
    fn visit(&mut self, graph: &mut Graph, player: Handle<Node>) {
        let Some((node, holdable)) = Holdable::all(graph)
            .filter(|(_, it)| it.motion != Motion::Worn)
            .choose(&mut self.random)
        else {
            return;
        };
        let (handle, head) = (
            holdable.handle_position(graph),
            pose(graph, *graph[player].try_get_script::<Player>().unwrap().head),
        );
        let feet = handle - fulcrum_player::level_forward(&head) * 0.9;
        let is_solid = |collider: &fyrox::scene::collider::Collider| {
            collider.parent() != player && !collider.is_sensor()
        };
        let ground =
            fulcrum_bodies::ray(graph, feet + Vector3::y() * 0.5, Vector3::y() * -2.5, &is_solid);
        let room = |ground: &fulcrum_bodies::Hit| {
            fulcrum_bodies::sweep(
                graph,
                fulcrum_bodies::Shape::Box(Vector3::new(0.5, 1.7, 0.5)),
                (ground.point + Vector3::y() * 0.95).into(),
                Vector3::zeros(),
                &is_solid,
            )
        };
        if let Some(ground) = ground.filter(|ground| room(ground).is_none()) {
            set_pose(
                graph,
                player,
                Isometry3::from_parts(ground.point.into(), pose(graph, player).rotation),
            );
            self.target = node;
        }
    }

    fn press(&mut self) {
        let input = self.input.clone();
        let mut devices = input.lock();
        if self.every(12.0) {
            let controls = KEYS.map(Control::Key).into_iter().chain(BUTTONS.map(Control::Pad));
            let control = controls
                .chain([MouseButton::Left, MouseButton::Right].map(Control::Mouse))
                .choose(&mut self.random)
                .unwrap();
            devices.set(control, self.every(3.0).into());
        }
        if self.every(60.0) {
            let stick = *[Stick::Left, Stick::Right].choose(&mut self.random).unwrap();
            devices.set_stick(stick, self.vector(1.0).xy() * f32::from(self.every(3.0)));
        }
        if self.every(4.0) {
            let size = if self.every(100.0) { 1e5 } else { 30.0 };
            devices.move_mouse(self.vector(size).xy());
        }
        match self.random.gen_range(0..3000) {
            0 => devices.lose_pad(),
            1 => devices.set_focus(false),
            2 => devices.press(Action::Recentre),
            3 => devices.settings.vr.teleport ^= true,
            4 => devices.settings.vr.seated ^= true,
            5 => devices.settings.mouse.toggle_grip ^= true,
            61 => devices.settings.vr.distance_grab ^= true,
            6..=8 => self.hands = self.hands.xor(Some(Default::default())),
            9..=60 => devices.set_focus(true),
            _ => {}
        }
    }

    fn track(&mut self, graph: &Graph, player: Handle<Node>) {
        let input = self.input.clone();
        let mut devices = input.lock();
        let Some(mut goals) = self.hands else {
            devices.tracking = Tracking::default();
            return;
        };
        let space = pose(graph, *graph[player].try_get_script::<Player>().unwrap().space)
            * devices.centring();
        let handle = Holdable::of(graph, self.target)
            .map(|it| space.inverse() * it.handle_position(graph))
            .filter(|at| at.coords.norm() < 3.0);
        devices.tracking.head =
            Some(Isometry3::new(Vector3::y() * 1.7 + self.vector(0.002), self.vector(0.01)));
        for ((goal, controller), side) in
            goals.iter_mut().zip(&mut devices.tracking.controllers).zip(Side::BOTH)
        {
            let controller = controller.get_or_insert_with(Controller::default);
            let now =
                controller.pose.filter(|pose| pose.translation.x.is_finite()).unwrap_or(*goal);
            if self.every(30.0) {
                let place = if controller.grip > 0.5 {
                    now.translation.vector.cap_magnitude(2.0) + self.vector(0.3)
                } else {
                    handle.map_or(Vector3::new(0.0, 1.7, -0.1), |at| at.coords)
                };
                *goal = Isometry3::new(place, self.vector(2.0));
            }
            let is_at_handle =
                handle.is_some_and(|at| (at.coords - now.translation.vector).norm() < 0.08);
            if self.every(if is_at_handle && controller.grip < 0.5 { 4.0 } else { 70.0 }) {
                (controller.grip, controller.trigger) =
                    (1.0 - controller.grip, self.every(4.0).into());
            }
            controller.pose = match self.random.gen_range(0..500) {
                0 => Some(Isometry3::translation(f32::NAN, 0.0, 0.0)),
                1..=3 => None,
                _ if controller.pose.is_none() && !self.every(10.0) => None,
                _ => now.try_lerp_slerp(goal, 0.15, 1e-6),
            };
            // For a third of the time a hand is bare, and now and then its joints are all in one place.
            let Controller { pose, grip, trigger, .. } = *controller;
            *controller = match (self.step / 500 + side as u32) % 3 {
                0 if self.step.is_multiple_of(97) => {
                    Controller::bare(pose, &Joints([Point3::origin(); Joints::COUNT]))
                }
                0 => {
                    Controller::bare(pose, &Joints::curled(side, [trigger, grip, grip, grip, grip]))
                }
                _ => Controller::default(),
            };
            (controller.pose, controller.grip, controller.trigger) = (pose, grip, trigger);
        }
        self.hands = Some(goals);
    }

    fn delete(&mut self, graph: &mut Graph, player: Handle<Node>) {
        let is_spare =
            |graph: &Graph, node| lineage(graph, node).all(|node| node.handle() != player);
        let held = Holdable::all(graph)
            .find(|&(node, it)| it.is_held() && is_spare(graph, node))
            .map(|(node, it)| [node, it.handle, it.part]);
        self.steps_holding += u32::from(held.is_some());
        let spacing = f64::from(self.steps) / DELETIONS;
        // Chance alone would leave some runs with none.
        let is_overdue = self.deleted[0] == 0 && self.steps_holding > self.steps / 50;
        let (sort, node) = if let Some(nodes) =
            held.filter(|_| self.every(spacing / 6.0) || is_overdue)
        {
            (0, nodes.choose(&mut self.random).copied())
        } else if self.every(spacing) {
            let outputs = graph.linear_iter().flat_map(|node| node.scripts()).flat_map(Output::all);
            (
                1,
                outputs
                    .flat_map(|output| output.wires)
                    .map(|wire| wire.target)
                    .choose(&mut self.random),
            )
        } else {
            return;
        };
        if let Some(node) =
            node.filter(|&node| graph.is_valid_handle(node) && is_spare(graph, node))
        {
            graph.remove_node(node);
            self.deleted[sort] += 1;
        }
    }
}
