//! Joins the session to the engine's loop.

use crate::{
    Runtime, XrError,
    headset::{Ending, Headset},
};
use fulcrum_input::{Input, Tracking};
use fulcrum_protocol::{Clock, prelude::*};
use fyrox::{
    core::log::Log,
    engine::{ApplicationLoopController, GraphicsContext},
    event::Event,
    event_loop::ControlFlow,
    graphics::error::FrameworkError,
    renderer::{RenderPassStatistics, SceneRenderPass, SceneRenderPassContext},
};
use std::{
    any::TypeId,
    cell::RefCell,
    fmt,
    rc::Rc,
    sync::{Arc, OnceLock},
};

/// What the plugin and its render pass share.
#[derive(Default)]
struct Shared {
    headset: Option<Headset>,
    ending: Option<Ending>,
}

impl Shared {
    fn with_headset<T>(
        &mut self,
        act: impl FnOnce(&mut Headset) -> Result<T, Ending>,
    ) -> Option<T> {
        let headset = self.headset.as_mut().filter(|_| self.ending.is_none())?;
        act(headset).map_err(|ending| self.ending = Some(ending)).ok()
    }
}

impl SceneRenderPass for Shared {
    fn on_ldr_render(
        &mut self,
        mut pass: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        self.with_headset(|headset| headset.after_camera(&mut pass));
        Ok(RenderPassStatistics::default())
    }

    fn source_type_id(&self) -> TypeId {
        TypeId::of::<XrPlugin>()
    }
}

/// Plays the game in a headset. If the runtime quits or dies, the game goes on in the window.
#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub struct XrPlugin {
    #[visit(skip)]
    runtime: Option<Runtime>,
    #[visit(skip)]
    input: Input,
    #[visit(skip)]
    clock: Clock,
    #[visit(skip)]
    shared: Rc<RefCell<Shared>>,
    #[visit(skip)]
    start_failure: Arc<OnceLock<XrError>>,
}

impl fmt::Debug for XrPlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("XrPlugin")
    }
}

impl XrPlugin {
    /// A plugin that feeds the head and controllers into `input`, and paces `clock`.
    pub fn new(runtime: Runtime, input: Input, clock: Clock) -> Self {
        Self {
            runtime: Some(runtime),
            input,
            clock,
            shared: Rc::default(),
            start_failure: Arc::default(),
        }
    }

    /// If the session cannot be made once the window is open, the executor stops, and this is why.
    pub fn start_failure(&self) -> Arc<OnceLock<XrError>> {
        self.start_failure.clone()
    }

    fn close(&mut self, context: &mut PluginContext) {
        let Some(mut headset) = self.shared.borrow_mut().headset.take() else { return };
        headset.eyes.remove_cameras(context.scenes);
        let mut devices = self.input.lock();
        (devices.tracking, devices.controller_sticks) = (Tracking::default(), Default::default());
        devices.release_actions();
        devices.set_focus(true);
    }
}

impl Plugin for XrPlugin {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        let (Some(runtime), GraphicsContext::Initialized(graphics)) =
            (self.runtime.take(), context.graphics_context)
        else {
            return Ok(());
        };
        match Headset::new(&runtime, self.input.clone()) {
            Ok(headset) => {
                self.shared.borrow_mut().headset = Some(headset);
                graphics.renderer.add_render_pass(self.shared.clone());
            }
            Err(cause) => {
                let _ = self.start_failure.set(cause);
                context.loop_controller.exit();
            }
        }
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        match event {
            // The steps of this frame follow at once, so they see the hands as they will be shown.
            Event::AboutToWait => {
                if let Some(seconds) =
                    self.shared.borrow_mut().with_headset(Headset::begin_frame).flatten()
                {
                    self.clock.display_frame(seconds, context.lag);
                    if let ApplicationLoopController::ActiveEventLoop(event_loop) =
                        context.loop_controller
                    {
                        event_loop.set_control_flow(ControlFlow::Poll);
                    }
                }
                let ending = self.shared.borrow_mut().ending.take();
                match &ending {
                    Some(Ending::Quit) => Log::warn(
                        "VR has ended: the OpenXR runtime closed the session. The game goes on in the window.",
                    ),
                    Some(Ending::Failed(cause)) => {
                        Log::warn(format!("VR has ended: {cause} The game goes on in the window."))
                    }
                    None => return Ok(()),
                }
                self.close(&mut context);
            }
            // The session must go before the GL context does.
            Event::LoopExiting | Event::Suspended => self.close(&mut context),
            _ => {}
        }
        Ok(())
    }

    fn before_rendering(&mut self, mut context: PluginContext) -> GameResult {
        self.shared.borrow_mut().with_headset(|headset| headset.before_rendering(&mut context));
        Ok(())
    }
}
