//! The player: takes a frame of input, and turns it into grips and an intent.

mod drawing;
mod hands;
mod intent;
mod outline;

use super::{
    PlayerPlugin,
    checkpoint::Reached,
    crouch::Crouch,
    display::Parts,
    distance_grab::DistanceGrab,
    glove::{self, Bones, Glove},
    room,
    signs::Signs,
    solid_hand::SolidHand,
    teleport::Teleport,
    virtual_hand::VirtualHand,
};
use crate::{Rig, level_forward};
use fulcrum_bodies::{local_pose, pose, set_pose};
use fulcrum_input::{Device, Frame, InputPlugin, Settings};
use fulcrum_protocol::{
    Award, Carry, Claim, Feedback, Footing, Grasp, Intent, Keeper, Outlined, PlaySpace, Priority,
    Side, Signal, Snapshot, Stage, Step, Trunk, Turn, approach, make_carrier, prelude::*, require,
};
use fyrox::resource::model::ModelResource;
use hands::Stance;

/// Seconds in which the view clears after a teleport or a fall.
const BLINK: f32 = 0.25;

/// The player's head and hands. It goes on a rigid body whose origin is the feet. A Walker or a
/// Flyer on a child of that body moves it.
#[derive(Clone, Debug, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "f902b7f1-f33f-4600-8e89-3996bc501d56")]
#[visit(optional)]
pub struct Player {
    /// Metres from the eyes within which a mouse or a pad takes things.
    #[reflect(display_name = "Range (m)", min_value = 0.5, max_value = 20.0, step = 0.1)]
    pub range: InheritableVariable<f32>,
    /// Metres a second at which a mouse or a pad throws something light.
    #[reflect(display_name = "Throw Speed (m/s)", min_value = 0.0, max_value = 40.0, step = 0.5)]
    pub throw_speed: InheritableVariable<f32>,
    /// The height, in world metres, below which the player has fallen out of the level and goes back to the last checkpoint.
    #[reflect(display_name = "Lowest (m)", min_value = -10000.0, max_value = 10000.0, step = 5.0)]
    pub lowest: InheritableVariable<f32>,
    /// Whether tracked hands stop at what is solid, and push what is loose. Off, they reach through walls.
    pub solid_hands: InheritableVariable<bool>,
    /// A child of the body that stands for the player's room. It turns when the player does.
    pub space: InheritableVariable<Handle<Node>>,
    /// The camera, which is a child of the space.
    pub head: InheritableVariable<Handle<Node>>,
    /// The nodes that show the hands, the aim and the comfort effects.
    pub parts: InheritableVariable<Parts>,
    /// A rigged model of the left hand. It is drawn unless that hand's node has a visible child of its own.
    pub left_glove: InheritableVariable<Option<ModelResource>>,
    /// The same for the right hand.
    pub right_glove: InheritableVariable<Option<ModelResource>>,
    #[reflect(hidden)]
    checkpoint: Option<Vector3<f32>>,
    #[component(include)]
    #[visit(skip)]
    #[reflect(hidden)]
    play_space: PlaySpace,
    #[component(include)]
    #[visit(skip)]
    #[reflect(hidden)]
    outlined: Outlined,
    #[component(include)]
    #[visit(skip)]
    #[reflect(hidden)]
    keeper: Keeper,
    #[visit(skip)]
    #[reflect(hidden)]
    state: State,
}

#[derive(Clone, Debug, Default)]
struct State {
    is_on: bool,
    rig: Rig,
    frame: Frame,
    grasps: [Grasp; 2],
    /// Each controller's last tracked pose in the play space.
    hands: [Isometry3<f32>; 2],
    solid_hands: [SolidHand; 2],
    distance_grabs: [DistanceGrab; 2],
    /// Where each hand was last drawn, in the body's frame.
    drawn_hands: [Isometry3<f32>; 2],
    gloves: [Glove; 2],
    signs: [Signs; 2],
    were_bare: [bool; 2],
    /// Whether a glove is drawn for a mouse or a pad.
    shows_glove: bool,
    crouch: Crouch,
    virtual_hand: VirtualHand,
    other_virtual_hand: VirtualHand,
    teleport: Teleport,
    /// Where it has bid to put the feet in this step, and the velocity of the ground there.
    destination: Option<(Point3<f32>, Vector3<f32>)>,
    is_grounded: bool,
    is_flying: bool,
    both_triggers_were_pulled: bool,
    blink: f32,
    fade: f32,
    vignette: f32,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            range: 2.5.into(),
            throw_speed: 8.0.into(),
            lowest: (-100.0).into(),
            solid_hands: true.into(),
            space: Handle::NONE.into(),
            head: Handle::NONE.into(),
            parts: Parts::default().into(),
            left_glove: None.into(),
            right_glove: None.into(),
            checkpoint: None,
            play_space: PlaySpace::default(),
            outlined: Outlined::new::<Self>(),
            keeper: Keeper::new::<Self>(),
            state: State::default(),
        }
    }
}

impl Player {
    /// Whether a walker has the feet on the ground.
    pub fn is_grounded(&self) -> bool {
        self.state.is_grounded
    }

    /// Whether a flyer is moving the body.
    pub fn is_flying(&self) -> bool {
        self.state.is_flying
    }

    /// How dark the whole view is, from 0 to 1.
    pub fn fade(&self) -> f32 {
        self.state.fade.max(self.state.blink)
    }

    /// How far the edge of the view is darkened, from 0 to 1.
    pub fn vignette(&self) -> f32 {
        self.state.vignette
    }

    fn glove(&self, side: Side) -> Option<&ModelResource> {
        [&self.left_glove, &self.right_glove][side as usize].as_ref()
    }

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        Carry::check(graph, node)?;
        let is_child =
            |child, parent| graph.try_get_node(child).is_ok_and(|child| child.parent() == parent);
        require(
            is_child(*self.space, node) && is_child(*self.head, *self.space),
            "its space must be its child, and its head a child of that. Assign them.",
        )
    }

    fn publish_play_space(&mut self) {
        (self.play_space.node, self.play_space.camera) = (*self.space, *self.head);
    }

    fn begin(&mut self, ctx: &mut ScriptContext) -> Result<(), String> {
        let input = ctx.plugins.of_type_ref::<InputPlugin>().map(|plugin| plugin.input().clone());
        for side in Side::BOTH {
            self.glove(side)
                .inspect(|model| glove::put_on(ctx.scene, self.parts.hand(side), model));
        }
        let (node, step) = (ctx.handle, Step::of(ctx));
        self.check(step.graph, node)?;
        input.ok_or("the game has no InputPlugin. Add it to the executor.")?.lock().centre_afresh();
        make_carrier(step.graph, node);
        let body = pose(step.graph, node);
        if (body * Vector3::y()).y < 0.99999 {
            set_pose(
                step.graph,
                node,
                Isometry3::from_parts(
                    body.translation,
                    UnitQuaternion::face_towards(&level_forward(&body), &Vector3::y()),
                ),
            );
        }
        self.checkpoint.get_or_insert(body.translation.vector);
        self.publish_play_space();
        self.state = State {
            is_on: true,
            rig: Rig::new(local_pose(step.graph, *self.space), &local_pose(step.graph, *self.head)),
            gloves: Side::BOTH.map(|side| {
                let bones = Bones::find(step.graph, self.parts.hand(side), side);
                Glove::new(
                    side,
                    bones
                        .and_then(|it| it.inspect_err(|problem| step.warn("Player", problem)).ok()),
                )
            }),
            ..State::default()
        };
        Ok(())
    }

    fn step(&mut self, step: &mut Step, mut frame: Frame, settings: &Settings) {
        let state = &mut self.state;
        let (body, was_grounded) = (pose(step.graph, step.node), state.is_grounded);
        let feet = body * Point3::origin();
        let velocity = step
            .graph
            .try_get_of_type::<RigidBody>(step.node)
            .map(RigidBody::lin_vel)
            .unwrap_or_default();
        for (side, (signs, grasp)) in
            Side::BOTH.into_iter().zip(state.signs.iter_mut().zip(&state.grasps))
        {
            frame.stick.x =
                (frame.stick.x + signs.turn(&frame, side, grasp, step.seconds)).clamp(-1.0, 1.0);
        }
        (state.frame, state.shows_glove) = (frame, settings.game.glove);
        let jumped =
            state.rig.look(&frame, settings, !state.virtual_hand.has_controls(), step.seconds);
        let eyes = body * state.rig.space() * state.rig.head() * Point3::origin();
        state.crouch.update(step, &frame, settings, eyes, !state.virtual_hand.has_controls());
        state.rig.sink(state.crouch.depth());
        if frame.tracking.head.is_some() {
            let head = body * state.rig.space() * state.rig.head() * Point3::origin();
            let give;
            (state.fade, give) = room::head_in_wall(step.graph, feet, state.rig.height(), head);
            state.rig.shift(body.inverse() * give);
        } else {
            state.fade = 0.0;
        }
        let space = body * state.rig.space();
        let head = space * state.rig.head();
        let trunk = Trunk::new(feet, head * Point3::origin());

        let teleports = settings.vr.teleport && frame.tracking.head.is_some() && !state.is_flying;
        let mut intent = self.intent(space, head, feet);
        let destination = if feet.y < *self.lowest {
            self.checkpoint.map(|feet| (feet.into(), Vector3::zeros()))
        } else {
            let (state, main) =
                (&mut self.state, Side::BOTH[usize::from(!settings.vr.left_handed)]);
            // The other hand stands in while that one is full.
            let main = Side::BOTH
                [main as usize ^ usize::from(state.grasps[main as usize].held().is_some())];
            let was_signing = state.signs.iter().any(Signs::is_aiming);
            state.signs[main as usize ^ 1].stop_aiming();
            let signed = state.signs[main as usize].teleport(
                &frame,
                main,
                &state.grasps[main as usize],
                step.seconds,
            );
            let (stick, pointer) = match signed.filter(|_| !state.is_flying) {
                Some((stick, pointer)) => (stick, Some(space * pointer)),
                None => {
                    let pointer = frame
                        .tracking
                        .controllers
                        .iter()
                        .flatten()
                        .find_map(|it| it.aim.or(it.pose));
                    // A hand that has given up its sign has not let go of a stick.
                    let is_aimed = teleports && frame.focused && !was_signing;
                    (
                        intent.walk.dot(&level_forward(&head)),
                        is_aimed.then(|| pointer.map_or(head, |it| space * it)),
                    )
                }
            };
            state.teleport.update(step.graph, stick, pointer, &trunk, state.rig.height())
        };
        if teleports {
            intent.walk = Vector3::zeros();
        }
        // The hands have jumped in the step after the body did.
        let jumped = jumped || self.state.blink == 1.0;
        self.work_hands(step, &Stance { space, head, trunk, velocity, jumped }, settings);

        let state = &mut self.state;
        state.blink = (state.blink - step.seconds / BLINK).max(0.0);
        state.destination = destination;
        if destination.is_some() {
            step.bid(step.node, Priority::TELEPORT);
        } else if !was_grounded && intent.stride.norm() > 1e-3 {
            let stride = room::free_stride(
                step.graph,
                feet,
                state.rig.height(),
                std::mem::take(&mut intent.stride),
            );
            set_pose(step.graph, step.node, Isometry3::from(stride) * body);
            state.rig.shift(body.inverse() * -stride);
        }
        let is_turning =
            settings.vr.turning == fulcrum_input::Turning::Smooth && frame.stick.x != 0.0;
        let motion = (velocity.norm() / 2.2)
            .max(if is_turning { frame.stick.x.abs() } else { 0.0 })
            .min(1.0);
        let wanted =
            if frame.tracking.head.is_some() { motion * settings.vr.vignette } else { 0.0 };
        state.vignette += (wanted - state.vignette) * approach(step.seconds, 0.15);
        // The walker and the flyer say so again, but the walker has no turn in a teleport.
        (state.is_grounded, state.is_flying) = (was_grounded && destination.is_some(), false);
        step.send_down(step.node, intent);
        step.book(Stage::Drawing);
    }

    /// Puts the head over the destination, at rest on the ground there.
    fn teleport(&mut self, step: &mut Step) {
        let (state, body) = (&mut self.state, pose(step.graph, step.node));
        let Some((destination, velocity)) = state.destination.take() else { return };
        if state.frame.tracking.head.is_some() {
            // After a fall, a headset faces the checkpoint's way, or the start's.
            if body.translation.y < *self.lowest {
                let mark =
                    Some(self.play_space.checkpoint).filter(|&it| step.graph.is_valid_handle(it));
                state.rig.face(level_forward(
                    &body.inv_mul(&mark.map_or(body, |it| pose(step.graph, it))),
                ));
            }
            state.rig.shift(-(state.rig.space() * state.rig.head()).translation.vector);
        }
        set_pose(step.graph, step.node, Isometry3::from_parts(destination.into(), body.rotation));
        if let Ok(body) = step.graph.try_get_mut_of_type::<RigidBody>(step.node) {
            body.set_lin_vel(velocity);
        }
        state.blink = 1.0;
    }
}

impl State {
    fn toggles_grip(&self, settings: &Settings) -> bool {
        if self.frame.device == Device::Pad {
            settings.pad.toggle_grip
        } else {
            settings.mouse.toggle_grip
        }
    }

    /// Whether the player points with their head, having no controller in use.
    fn aims_by_gaze(&self) -> bool {
        let has_controller = self.frame.tracking.controllers.iter().any(Option::is_some);
        (!has_controller || self.frame.device == Device::Pad)
            && self.grasps[Side::Right as usize].held().is_none()
    }
}

impl ScriptTrait for Player {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (node, dispatcher) = (ctx.handle, &mut *ctx.message_dispatcher);
        dispatcher.subscribe_to::<Turn>(node);
        dispatcher.subscribe_to::<Award>(node);
        dispatcher.subscribe_to::<Intent>(node);
        dispatcher.subscribe_to::<Footing>(node);
        dispatcher.subscribe_to::<Claim>(node);
        dispatcher.subscribe_to::<Feedback>(node);
        dispatcher.subscribe_to::<Signal>(node);
        dispatcher.subscribe_to::<Reached>(node);
        if let Err(problem) = self.begin(ctx) {
            Step::of(ctx).warn("Player", &problem);
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        // One that failed its check comes back when that is mended.
        let is_on = self.state.is_on || self.begin(ctx).is_ok();
        let is_playing = is_on && !Snapshot::is_restoring(&ctx.scene.graph);
        let plugin = ctx.plugins.of_type_ref::<InputPlugin>().filter(|_| is_playing);
        let Some((input, has_mouse)) =
            plugin.map(|plugin| (plugin.input().clone(), plugin.has_mouse()))
        else {
            return Ok(());
        };
        let mut devices = input.lock();
        self.step(&mut Step::of(ctx), devices.take_frame(), &devices.settings);
        if let (fyrox::engine::GraphicsContext::Initialized(_), Some(plugin)) =
            (&ctx.graphics_context, ctx.plugins.of_type_mut::<PlayerPlugin>())
        {
            plugin.hud.prompt = self.prompt(&ctx.scene.graph, &devices, has_mouse);
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let (Some(&pulse), Some(plugin)) =
            (message.downcast_ref::<Feedback>(), ctx.plugins.of_type_ref::<InputPlugin>())
        {
            plugin.input().lock().pulse(pulse);
        }
        let step = &mut Step::of_message(ctx);
        self.state.is_flying |= message.downcast_ref::<Claim>().is_some();
        if let Some(footing) = message.downcast_ref::<Footing>() {
            self.state.is_grounded = footing.grounded;
            self.state.rig.follow(footing);
            self.state.rig.shift(pose(step.graph, step.node).inverse() * -footing.stride);
        } else if let Some(&Reached(checkpoint)) = message.downcast_ref() {
            self.checkpoint = Some(pose(step.graph, checkpoint).translation.vector);
            self.play_space.checkpoint = checkpoint;
        } else if let Some(signal) = message.downcast_ref::<Signal>() {
            signal.relay(step);
        } else if message.downcast_ref::<Award>().is_some() {
            self.teleport(step);
        } else if let Some(Turn(Stage::Drawing)) = message.downcast_ref() {
            self.draw(step);
        }
        Ok(())
    }
}
