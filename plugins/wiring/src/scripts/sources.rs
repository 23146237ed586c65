//! Things that start a signal when the player touches or enters them.

use fulcrum_bodies::{Shape, local_pose, pose, set_local_pose, sweep};
use fulcrum_protocol::{
    Description, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, Rig, Sketch, State, Step, Wire,
    is_player, mechanism, prelude::*, require, require_part,
};
use fyrox::scene::{collider::Collider, sound::Sound};
use strum_macros::{AsRefStr, EnumString, VariantNames};

mechanism! {
    /// Sends 1 while it is pressed. A tracked hand presses it by touch.
    #[type_uuid(id = "63611a52-515d-47b7-a0c6-7d87dbd58adc")]
    pub struct Button;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// Whether one press turns it on and the next turns it off.
        toggles: bool = false,
        /// The cap, which moves. Unassigned, it is this node.
        part: Handle<Node> = Handle::NONE,
        /// How far the cap goes in, in metres in its own space.
        #[reflect(display_name = "Travel (m)", min_value = -1000.0, max_value = 1000.0)]
        travel: Vector3<f32> = Vector3::new(0.0, 0.0, 0.012),
        /// Metres from the cap within which a hand presses it. Too large, and a passing hand does.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 0.5, step = 0.01)]
        reach: f32 = 0.07,
        /// Played when it is pressed.
        click_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        rest: Option<Vector3<f32>>,
        is_on: bool,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        outlet: Outlet,
        was_held: bool,
    }
}

fn convert(rig: &mut Rig) -> Handle<Node> {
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

impl Mechanism for Button {
    const NAME: &str = "Button";

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require_part(graph, node, *self.part, "part").map(drop)
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let cap = pose(graph, if self.part.is_some() { *self.part } else { node });
        let (origin, space) = (cap * Point3::origin(), cap.rotation.to_rotation_matrix().into());
        sketch.circle(Ink::Grip, origin, cap * *self.travel, *self.reach);
        sketch.aim("travel", origin, (space, *self.travel), 0.1);
    }

    fn start(&mut self, step: &mut Step) {
        let part = step.or_own(*self.part);
        self.holdable = Holdable {
            verb: "Press",
            motion: Motion::Press,
            part,
            handle: part,
            reach: *self.reach,
            two_handed: true,
            ..Holdable::default()
        };
        self.rest.get_or_insert(local_pose(step.graph, part).translation.vector);
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Controls", &["button"]);
        description.convert("A button", false, convert);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_on", &mut self.is_on);
        state.field("was_held", &mut self.was_held);
    }

    fn restart(&mut self, _: &mut Step) {
        self.is_on = false;
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let is_held = self.holdable.is_held();
        let is_pressed = !std::mem::replace(&mut self.was_held, is_held) && is_held;
        self.is_on = if *self.toggles { self.is_on != is_pressed } else { is_held };
        if is_pressed {
            self.holdable.pulse(step, 0.4);
            step.play(*self.click_sound);
        }
        let mut pose = local_pose(step.graph, self.holdable.part);
        let depth = f32::from(is_held).max(f32::from(self.is_on) * 0.7);
        pose.translation.vector =
            self.rest.unwrap_or_default() + pose.rotation * *self.travel * depth;
        set_local_pose(step.graph, self.holdable.part, pose);
        self.outlet.send(step, &self.targets, self.is_on);
    }
}

/// What a [`Zone`] notices.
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
#[type_uuid(id = "6e9793f8-f59a-4b26-a36b-f34cd6e4e226")]
#[non_exhaustive]
pub enum Watch {
    /// The player.
    #[default]
    Player,
    /// Any dynamic body but the player.
    Things,
    /// Both.
    Anything,
}

mechanism! {
    /// A box about this node that sends 1 while something is in it. It needs no collider.
    #[type_uuid(id = "c7392b73-36a6-49b8-aef9-6170102175b1")]
    #[doc(alias = "trigger volume")]
    pub struct Zone;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// The box's full sizes in metres, before the node's scale.
        #[reflect(display_name = "Size (m)", min_value = 0.01, max_value = 1000.0, step = 0.1)]
        size: Vector3<f32> = Vector3::new(2.0, 2.0, 2.0),
        /// Whether it notices the player, loose things, or both.
        watch: Watch = Watch::Player,
        /// If this is not empty, the only things that it notices are carryable ones of this kind.
        kind: String = String::new(),
    }
    runtime {
        outlet: Outlet,
    }
}

impl Zone {
    fn notices(&self, graph: &Graph, collider: &Collider) -> bool {
        if is_player(graph, collider) {
            return *self.watch != Watch::Things;
        }
        let is_kind = || {
            Holdable::of(graph, collider.parent())
                .is_some_and(|thing| thing.fit.kind.trim().eq_ignore_ascii_case(self.kind.trim()))
        };
        *self.watch != Watch::Player
            && fulcrum_bodies::mass(graph, collider.parent()).is_some()
            && (self.kind.trim().is_empty() || is_kind())
    }
}

impl Mechanism for Zone {
    const NAME: &str = "Zone";

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            self.size.iter().all(|size| *size > 0.0 && *size < 1e6),
            "a side of its size is not above 0. Give it a volume.",
        )
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        sketch.cuboid(
            Ink::Guide,
            &graph[node].global_transform(),
            [-0.5, 0.5].map(|half| *self.size * half),
        );
    }

    fn start(&mut self, step: &mut Step) {
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["zone"]);
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let graph = &*step.graph;
        let shape = Shape::Box(self.size.component_mul(&graph.global_scale(step.node)).abs());
        let inside = sweep(graph, shape, pose(graph, step.node), Vector3::zeros(), &|collider| {
            self.notices(graph, collider)
        });
        self.outlet.send(step, &self.targets, inside.is_some());
    }
}
