//! A hand for a game that has a player of its own.

use super::{aim::Gaze, hand_controls::HandControls, virtual_hand::VirtualHand};
use fulcrum_bodies::{lineage, pose};
use fulcrum_protocol::{
    Keeper, Persistent, Snapshot, State, Step, Trunk, make_carrier, prelude::*,
};
use fyrox::event::{DeviceEvent, Event, MouseButton, WindowEvent};

/// Works every Fulcrum control from the camera that it is on, with the mouse or by the game's code.
#[derive(Clone, Debug, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "aa97b82b-b117-4369-8af8-f0c92f7ec98e")]
#[visit(optional)]
pub struct Grabber {
    /// Metres within which it takes things.
    #[reflect(display_name = "Range (m)", min_value = 0.5, max_value = 20.0, step = 0.1)]
    pub range: InheritableVariable<f32>,
    /// Degrees by which the aim may miss. About 4 suits a gamepad.
    #[reflect(display_name = "Assist (°)", min_value = 0.0, max_value = 20.0, step = 0.5)]
    pub assist: InheritableVariable<f32>,
    /// Metres a second at which it throws something light.
    #[reflect(display_name = "Throw Speed (m/s)", min_value = 0.0, max_value = 40.0, step = 0.5)]
    pub throw_speed: InheritableVariable<f32>,
    /// Whether it reads the mouse itself: left holds, right reverses a ratchet, and middle throws.
    pub reads_mouse: InheritableVariable<bool>,
    /// The input for the next step, which a game may set. The pointer is cleared after each step.
    #[visit(skip)]
    #[reflect(hidden)]
    pub controls: HandControls,
    #[visit(skip)]
    #[reflect(hidden)]
    hand: VirtualHand,
    #[visit(skip)]
    #[reflect(hidden)]
    body: Handle<Node>,
    #[component(include)]
    #[visit(skip)]
    #[reflect(hidden)]
    keeper: Keeper,
}

impl Default for Grabber {
    fn default() -> Self {
        Self {
            range: 2.5.into(),
            assist: 1.0.into(),
            throw_speed: 8.0.into(),
            reads_mouse: true.into(),
            controls: HandControls::default(),
            hand: VirtualHand::default(),
            body: Handle::NONE,
            keeper: Keeper::new::<Self>(),
        }
    }
}

impl Grabber {
    /// Whether the mouse is working a handle, so that the game should not turn its camera by it.
    pub fn is_dragging(&self) -> bool {
        self.hand.has_controls()
    }

    /// The node that it holds, or else the one that it would take.
    pub fn target(&self) -> Option<Handle<Node>> {
        self.hand.grasp.held().or(self.hand.target.map(|(node, _)| node))
    }
}

impl Persistent for Grabber {
    fn persist(&mut self, state: &mut State) {
        state.field("hand", &mut self.hand);
    }
}

impl ScriptTrait for Grabber {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        self.body = lineage(graph, ctx.handle)
            .find(|node| node.cast::<RigidBody>().is_some())
            .map(|body| body.handle())
            .unwrap_or_default();
        make_carrier(graph, self.body);
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, _: &mut ScriptContext) -> GameResult {
        match event {
            _ if !*self.reads_mouse => {}
            Event::DeviceEvent { event: DeviceEvent::MouseMotion { delta }, .. } => {
                self.controls.pointer += Vector2::new(delta.0 as f32, -delta.1 as f32) * 0.1
            }
            Event::WindowEvent { event: WindowEvent::Focused(false), .. } => {
                self.controls = HandControls::default()
            }
            Event::WindowEvent { event: WindowEvent::MouseInput { state, button, .. }, .. } => {
                match button {
                    MouseButton::Left => self.controls.grab = state.is_pressed(),
                    MouseButton::Right => self.controls.trigger = state.is_pressed(),
                    MouseButton::Middle => self.controls.throw = state.is_pressed(),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let step = Step::of(ctx);
        if Snapshot::is_restoring(step.graph) {
            return Ok(());
        }
        let gaze =
            Gaze { eye: pose(step.graph, step.node), range: *self.range, assist: *self.assist };
        let velocity = step
            .graph
            .try_get_of_type::<RigidBody>(self.body)
            .map(RigidBody::lin_vel)
            .unwrap_or_default();
        // A game's own body may have its origin anywhere, so the feet are taken to be under the eyes.
        let trunk =
            Trunk::new(gaze.origin() - Vector3::y() * fulcrum_input::EYE_HEIGHT, gaze.origin());
        self.hand.update(&step, &gaze, self.controls, (trunk, velocity), *self.throw_speed);
        self.controls.pointer = Vector2::zeros();
        Ok(())
    }
}
