//! A key, which is carried, or is in a switch.

use crate::{KEY_KIND, KeySwitch, cut_key};
use fulcrum_bodies::{pose, set_pose};
use fulcrum_protocol::{
    Carry, Description, Dock, Fit, Holdable, Ink, Inputs, Mechanism, Motion, Probes, Sketch, State,
    Step, mechanism, prelude::*, require_part,
};
use fulcrum_turning::Turning;

/// Metres that a hand pulls back to take it out.
const WITHDRAWAL: f32 = 0.06;

mechanism! {
    /// A rigid body that turns a Key switch. Its origin is at the keyhole's face when it is in, and +Z goes in.
    #[type_uuid(id = "0f7c3b58-e694-4d21-a5c0-82d9b1f46e7a")]
    pub struct Key;
    settings {
        /// A word that its switch must have too.
        cut: String = "A".into(),
        /// A node below it, where a hand takes it. Unassigned, it is taken about its origin.
        handle: Handle<Node> = Handle::NONE,
        /// Metres from the handle within which a hand takes it.
        #[reflect(display_name = "Reach (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        reach: f32 = 0.08,
    }
    saved {
        /// The switch that it is in. Unassigned, it is loose. None until it has started.
        switch: Option<Handle<Node>>,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        carry: Carry,
        pulled: f32,
        /// Whether it has been clear of every keyhole since it last came out.
        is_clear: bool,
    }
}

impl Key {
    fn enter(&mut self, step: &mut Step, switch: Handle<Node>) {
        let left = self.switch.replace(switch).unwrap_or_default();
        for (node, occupant) in [(left, Handle::NONE), (switch, step.node)] {
            if let Some(dock) = Dock::of_mut(step.graph, node) {
                dock.occupant = occupant;
                step.wake(node);
            }
        }
        self.holdable.set_base(switch);
        (self.holdable.verb, self.holdable.motion) =
            if switch.is_some() { ("Turn", Motion::Drive) } else { ("Pick up", Motion::Carry) };
        (self.pulled, self.is_clear) = (0.0, false);
        if switch.is_some() {
            self.carry.fix(step.graph, step.node);
        }
    }

    /// Returns false if it has come out, or if the switch is gone.
    fn turn(&mut self, step: &mut Step, node: Handle<Node>) -> bool {
        let (geometry, mut motions) = self.holdable.motions(step.graph);
        let turning = Turning { axis: geometry.axis, radius: 0.0, wrist: true };
        let (degrees, pulled) = motions.next().map_or((0.0, 0.0), |(_, [from, to])| {
            (
                turning.degrees(&from, &to) as f32,
                (from.translation.vector - to.translation.vector).dot(&geometry.axis),
            )
        });
        drop(motions);
        let Ok(switch) = step.graph.try_get_script_of_mut::<KeySwitch>(node) else { return false };
        let has_switched = switch.turn(self.holdable.is_held().then_some(degrees));
        let is_free = self.holdable.is_held() && switch.frees_key();
        self.pulled = if is_free { (self.pulled + pulled).max(0.0) } else { 0.0 };
        if self.pulled > WITHDRAWAL {
            switch.turn(None);
        }
        let turned = Isometry3::rotation(Vector3::z() * switch.angle().to_radians());
        if has_switched {
            self.click(step, node);
        }
        set_pose(step.graph, step.node, pose(step.graph, node) * turned);
        self.pulled <= WITHDRAWAL
    }

    fn click(&self, step: &mut Step, switch: Handle<Node>) {
        self.holdable.pulse(step, 0.5);
        let sound = step.graph.try_get_script_of::<KeySwitch>(switch).map(|it| *it.click_sound);
        step.play(sound.unwrap_or_default());
    }

    fn keyhole(&self, step: &Step) -> Option<Handle<Node>> {
        Dock::nearest(step.graph, &self.holdable.fit, &pose(step.graph, step.node), true)
    }
}

impl Mechanism for Key {
    const NAME: &str = "Key";

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require_part(graph, node, *self.handle, "handle")?;
        Carry::check(graph, node)
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let key = pose(graph, node);
        sketch.circle(Ink::Grip, key * Point3::origin(), key * Vector3::z(), *self.reach);
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Things", &["key"]);
    }

    fn start(&mut self, step: &mut Step) {
        self.holdable = Holdable {
            part: step.node,
            axis: Vector3::z(),
            handle: step.or_own(*self.handle),
            reach: *self.reach,
            fit: Fit { kind: KEY_KIND.into(), key: cut_key(&self.cut) },
            ..Holdable::default()
        };
        self.carry = Carry::default();
    }

    fn restart(&mut self, step: &mut Step) {
        self.enter(step, Handle::NONE);
        self.carry.restart(step, &mut self.holdable);
        (self.switch, self.holdable.motion) = (None, Motion::None);
    }

    fn is_busy(&self) -> bool {
        self.holdable.motion != Motion::Carry || self.carry.is_busy()
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("fitted", || self.switch.is_some_and(|it| it.is_some()));
    }

    fn keep(&mut self, state: &mut State) {
        state.field("switch", &mut self.switch);
        state.field("carry", &mut self.carry);
        state.field("is_clear", &mut self.is_clear);
    }

    fn restored(&mut self, step: &mut Step) {
        let kept = (self.holdable.holds.clone(), self.is_clear);
        self.enter(step, self.switch.unwrap_or_default());
        (self.holdable.holds, self.is_clear) = kept;
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        // One that starts the level at its keyhole is in it.
        if self.holdable.motion == Motion::None {
            let switch = self.switch.or_else(|| self.keyhole(step));
            self.enter(step, switch.unwrap_or_default());
        }
        if let Some(switch) = self.switch.filter(|it| it.is_some()) {
            if self.turn(step, switch) {
                return;
            }
            self.enter(step, Handle::NONE);
        } else if self.holdable.is_held() {
            let offered_to = self.keyhole(step);
            self.is_clear |= offered_to.is_none();
            if let Some(switch) = offered_to.filter(|_| self.is_clear) {
                self.enter(step, switch);
                self.turn(step, switch);
                return self.click(step, switch);
            }
        }
        self.carry.step(step, &self.holdable);
    }
}
