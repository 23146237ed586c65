//! Joins the session to the engine's loop.

use crate::{Connection, Runtime, XrError, headset::Headset, system};
use fulcrum_input::Input;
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
    time::{Duration, Instant},
};

/// The shortest frame while neither the headset nor the monitor paces the game.
const IDLE_FRAME: Duration = Duration::from_micros(16_667);

/// The render pass, which has the session.
#[derive(Default)]
struct Pass(Option<Headset>);

impl SceneRenderPass for Pass {
    fn on_ldr_render(
        &mut self,
        mut pass: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let Some(headset) = &mut self.0 else { return Ok(RenderPassStatistics::default()) };
        headset.after_camera(&mut pass);
        Ok(std::mem::take(&mut headset.eyes.drawn))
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
    shared: Rc<RefCell<Pass>>,
    #[visit(skip)]
    connection: Connection,
    #[visit(skip)]
    start_failure: Arc<OnceLock<XrError>>,
    /// Whether the game began in a headset, and so with a window that was not asked to wait for the monitor.
    #[visit(skip)]
    began_in_vr: bool,
    #[visit(skip)]
    last_frame: Instant,
}

impl fmt::Debug for XrPlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("XrPlugin")
    }
}

impl XrPlugin {
    /// A plugin that feeds the head and controllers into `input`, and paces `clock`.
    pub fn new(runtime: Runtime, input: Input, clock: Clock) -> Self {
        Self { runtime: Some(runtime), began_in_vr: true, ..Self::waiting(input, clock) }
    }

    /// The same, but it does nothing until its [`connection`](Self::connection) is told to join.
    pub fn waiting(input: Input, clock: Clock) -> Self {
        let (runtime, shared, connection, start_failure, began_in_vr) = Default::default();
        Self {
            runtime,
            input,
            clock,
            shared,
            connection,
            start_failure,
            began_in_vr,
            last_frame: Instant::now(),
        }
    }

    /// For joining a headset later, or again, and for hearing why VR has ended.
    pub fn connection(&self) -> Connection {
        self.connection.clone()
    }

    /// If the session cannot be made once the window is open, the executor stops, and this is why.
    pub fn start_failure(&self) -> Arc<OnceLock<XrError>> {
        self.start_failure.clone()
    }

    fn open(&mut self, runtime: Runtime, graphics: &GraphicsContext) -> Result<(), XrError> {
        let runtime = self.runtime.insert(runtime);
        let GraphicsContext::Initialized(graphics) = graphics else { return Ok(()) };
        self.shared.borrow_mut().0 = Some(Headset::new(runtime, self.input.clone(), graphics)?);
        self.connection.0.borrow_mut().is_joined = true;
        system::set_vsync(false);
        Ok(())
    }

    /// Ends the session, and returns the runtime that it was on.
    fn close(&mut self, context: &mut PluginContext) -> Option<Runtime> {
        if let Some(mut headset) = self.shared.borrow_mut().0.take() {
            headset.eyes.close(context);
            self.input.lock().forget_headset();
            system::set_vsync(true);
        }
        let mut connection = self.connection.0.borrow_mut();
        (connection.is_joined, connection.profile) = (false, None);
        self.runtime.take()
    }

    fn fail(&mut self, cause: XrError, context: &mut PluginContext) {
        Log::warn(if self.connection.is_joined() {
            format!("VR has ended: {cause} The game goes on in the window.")
        } else {
            format!("VR cannot start: {cause}")
        });
        let runtime = self.close(context);
        self.connection.let_go(runtime);
        self.connection.0.borrow_mut().failure = Some(cause);
    }

    /// Returns whether the headset paces this frame.
    fn begin_frame(&mut self, context: &mut PluginContext) -> Result<bool, XrError> {
        if std::mem::take(&mut self.connection.0.borrow_mut().is_to_leave) {
            let runtime = self.close(context);
            self.connection.let_go(runtime);
        }
        if let Some(runtime) = self.connection.take_runtime() {
            self.open(runtime?, context.graphics_context)?;
        }
        let mut pass = self.shared.borrow_mut();
        let Some(headset) = &mut pass.0 else { return Ok(false) };
        headset.eyes.end_frame(context);
        let GraphicsContext::Initialized(graphics) = context.graphics_context else {
            return Ok(false);
        };
        let seconds = headset.begin_frame(graphics.renderer.graphics_server());
        headset.ending.take().map_or(Ok(()), Err)?;
        self.connection.0.borrow_mut().profile = headset.controllers.profile;
        // Windows gives most pads only to the window that has the focus.
        if std::mem::take(&mut headset.has_gained_focus) && cfg!(windows) {
            graphics.window.focus_window();
        }
        system::repaint_if_minimised(&graphics.window);
        if let ApplicationLoopController::ActiveEventLoop(event_loop) = context.loop_controller {
            event_loop.set_control_flow(ControlFlow::Poll);
        }
        Ok(seconds.map(|seconds| self.clock.display_frame(seconds, context.lag)).is_some())
    }
}

impl Plugin for XrPlugin {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            graphics.renderer.add_render_pass(self.shared.clone());
        }
        if let Some(runtime) = self.runtime.take()
            && let Err(cause) = self.open(runtime, context.graphics_context)
        {
            let _ = self.start_failure.set(cause);
            context.loop_controller.exit();
        }
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        match event {
            // The steps of this frame follow at once, so they see the hands as they will be shown.
            Event::AboutToWait => {
                let is_paced =
                    self.begin_frame(&mut context).map_err(|cause| self.fail(cause, &mut context));
                if is_paced != Ok(true) && (self.began_in_vr || self.connection.is_joined()) {
                    std::thread::sleep(IDLE_FRAME.saturating_sub(self.last_frame.elapsed()));
                }
                self.last_frame = Instant::now();
            }
            // The session must go before the GL context does.
            Event::LoopExiting | Event::Suspended => self.on_deinit(context)?,
            _ => {}
        }
        Ok(())
    }

    // After a panic, this is all that is called.
    fn on_deinit(&mut self, mut context: PluginContext) -> GameResult {
        std::mem::forget(self.close(&mut context).filter(Runtime::may_hang_when_dropped));
        Ok(())
    }

    fn before_rendering(&mut self, mut context: PluginContext) -> GameResult {
        self.shared
            .borrow_mut()
            .0
            .iter_mut()
            .for_each(|headset| headset.before_rendering(&mut context));
        Ok(())
    }
}
