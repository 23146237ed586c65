//! The session's life cycle, and its frames.

use crate::{
    Runtime, XrError, controllers::Controllers, eyes::Eyes, gl, load::Load, room::Room,
    runtime::STEREO, system,
};
use fulcrum_input::{Devices, Input};
use fyrox::{
    core::log::Log, engine::InitializedGraphicsContext, graphics::server::GraphicsServer,
    plugin::PluginContext, renderer::SceneRenderPassContext,
};
use openxr::{self as xr, SessionState as State, sys::Result as Code};
use std::time::{Duration, Instant};

/// How long every frame may have a failed call in it, before the runtime is given up.
const PATIENCE: Duration = Duration::from_secs(3);
const MOST_REFUSALS: u32 = 4;

/// A frame that has been begun, and must be ended.
#[derive(Clone, Copy)]
struct Frame {
    time: xr::Time,
    is_wanted: bool,
}

pub(crate) struct Headset {
    pub eyes: Eyes,
    pub controllers: Controllers,
    /// Why the session is over.
    pub ending: Option<XrError>,
    pub has_gained_focus: bool,
    input: Input,
    load: Load,
    room: Room,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::OpenGL>,
    session: xr::Session<xr::OpenGL>,
    state: State,
    is_running: bool,
    /// A frame that has been waited for, and could not be begun. Another wait would never return.
    awaited: Option<xr::FrameState>,
    frame: Option<Frame>,
    last_time: Option<xr::Time>,
    frame_has_failed: bool,
    /// Pictures refused since one was last shown.
    refusals: u32,
    failing_since: Option<Instant>,
}

impl Headset {
    pub fn new(
        runtime: &Runtime,
        input: Input,
        graphics: &InitializedGraphicsContext,
    ) -> Result<Self, XrError> {
        let server = graphics.renderer.graphics_server();
        let (session, waiter, stream) = system::create_session(runtime, server)?;
        let render_scale = input.lock().settings.vr.render_scale;
        Ok(Self {
            eyes: Eyes::new(runtime, &session, server, render_scale)?,
            controllers: Controllers::new(runtime, &session)?,
            ending: None,
            has_gained_focus: false,
            input,
            load: Load::default(),
            room: Room::new(&session)?,
            waiter,
            stream,
            session,
            state: State::IDLE,
            is_running: false,
            awaited: None,
            frame: None,
            last_time: None,
            frame_has_failed: false,
            refusals: 0,
            failing_since: None,
        })
    }

    /// Some errors pass, so one costs only its frame. A lost session, or a long run of them, is the end.
    fn survive<T>(&mut self, result: xr::Result<T>) -> Option<T> {
        let Err(code) = result else { return result.ok() };
        self.frame_has_failed = true;
        if matches!(code, Code::ERROR_SESSION_LOST | Code::ERROR_INSTANCE_LOST) {
            self.ending.get_or_insert(XrError::Lost);
        } else if self.failing_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            self.ending.get_or_insert(code.into());
        }
        None
    }

    /// Waits until the runtime wants a frame, and reads the devices for the time that it will be
    /// shown. Returns the seconds since the last one, or None if there is no frame.
    pub fn begin_frame(&mut self, server: &dyn GraphicsServer) -> Option<f32> {
        if !std::mem::take(&mut self.frame_has_failed) {
            self.failing_since = None;
        }
        // The engine drew nothing, as when a level is loading.
        self.end_frame(server, false);
        let handled = self.handle_events().and_then(|()| self.follow_state());
        self.survive(handled);
        if !self.is_running || self.ending.is_some() {
            (self.awaited, self.last_time) = (None, None);
            return None;
        }
        let state = self.wait_and_begin();
        let state = self.survive(state)?;
        let time = state.predicted_display_time;
        self.frame = Some(Frame { time, is_wanted: state.should_render });

        let input = self.input.clone();
        let mut devices = input.lock();
        let read = self.room.track_head(time, &mut devices).and_then(|()| {
            self.controllers.exchange(&self.session, self.room.space(), time, &mut devices)
        });
        self.share_focus(&mut devices);
        if self.survive(read).is_none() {
            // What is held stays held, but nobody walks on by a stick that cannot be read.
            devices.controller_sticks = Default::default();
        }
        let elapsed =
            self.last_time.replace(time).map_or(state.predicted_display_period, |last| time - last);
        let [elapsed, period] =
            [elapsed, state.predicted_display_period].map(|it| it.as_nanos() as f32 * 1e-9);
        match devices.settings.vr.follows_load {
            // A runtime slows a game whose headset is off, or whose menu is open.
            true if self.state == State::FOCUSED => self.load.note(elapsed, period),
            true => {}
            false => self.load = Load::default(),
        }
        self.eyes.set_scale(self.load.scale());
        Some(elapsed)
    }

    fn wait_and_begin(&mut self) -> xr::Result<xr::FrameState> {
        let state = self.awaited.map_or_else(|| self.waiter.wait(), Ok)?;
        self.awaited = Some(state);
        self.stream.begin()?;
        self.awaited = None;
        Ok(state)
    }

    fn handle_events(&mut self) -> xr::Result<()> {
        let (mut buffer, instance) = (xr::EventDataBuffer::new(), self.session.instance().clone());
        while let Some(event) = instance.poll_event(&mut buffer)? {
            match event {
                xr::Event::SessionStateChanged(change) => self.enter(change.state())?,
                xr::Event::VisibilityMaskChangedKHR(_) => self.eyes.ask_for_masks(&self.session),
                xr::Event::InstanceLossPending(_) => self.ending = Some(XrError::Lost),
                xr::Event::ReferenceSpaceChangePending(change) => {
                    self.room.expect_change(change.reference_space_type(), change.change_time());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn enter(&mut self, state: State) -> xr::Result<()> {
        Log::info(format!("The OpenXR session is {state:?}."));
        self.state = state;
        self.has_gained_focus |= state == State::FOCUSED;
        match state {
            State::EXITING => self.ending = Some(XrError::Closed),
            State::LOSS_PENDING => self.ending = Some(XrError::Lost),
            _ => {}
        }
        self.share_focus(&mut self.input.lock());
        self.follow_state()
    }

    /// Until the headset has been located, the window plays as usual.
    fn share_focus(&self, devices: &mut Devices) {
        if devices.tracking.head.is_some() {
            devices.set_focus(self.state == State::FOCUSED);
        }
    }

    /// Begins or ends the session, if its state asks for that. A try that fails is made again.
    fn follow_state(&mut self) -> xr::Result<()> {
        match (self.state, self.is_running) {
            (State::READY, false) => {
                self.is_running = self.session.begin(STEREO).map(|_| true)?;
                self.eyes.ask_for_masks(&self.session);
            }
            (State::STOPPING, true) => self.is_running = self.session.end().map(|_| false)?,
            _ => {}
        }
        Ok(())
    }

    /// Locates the eyes once more, now that the simulation is done, and points the cameras.
    pub fn before_rendering(&mut self, context: &mut PluginContext) {
        let wanted = self.frame.filter(|frame| frame.is_wanted && self.ending.is_none());
        let views = wanted.and_then(|frame| {
            let located = self.room.locate_eyes(&self.session, frame.time);
            self.survive(located).flatten()
        });
        let centring = self.input.lock().centring();
        self.eyes.aim(views, &centring, context);
    }

    /// Takes the picture that a camera has just drawn, and ends the frame after the second eye's.
    pub fn after_camera(&mut self, pass: &mut SceneRenderPassContext) {
        let copied = self.eyes.copy(pass);
        self.count_refusal(copied.is_err());
        if self.survive(copied) == Some(true) {
            self.end_frame(pass.server, true);
        }
    }

    fn end_frame(&mut self, server: &dyn GraphicsServer, has_picture: bool) {
        let Some(frame) = self.frame.take() else { return };
        let mut end = |layers: &[&xr::CompositionLayerBase<xr::OpenGL>]| {
            gl::between_errors(server, || {
                self.stream.end(frame.time, xr::EnvironmentBlendMode::OPAQUE, layers)
            })
        };
        let ended = if has_picture {
            self.eyes.with_layer(self.room.space(), |layer| end(&[layer]))
        } else {
            end(&[])
        };
        self.count_refusal(has_picture && ended.is_err());
        if self.survive(ended).is_some() && has_picture {
            self.refusals = 0;
        }
    }

    /// A runtime that goes on refusing pictures may take them without their depth.
    fn count_refusal(&mut self, is_refused: bool) {
        self.refusals += u32::from(is_refused);
        if is_refused && self.refusals == MOST_REFUSALS {
            self.eyes.give_up_depth();
        }
    }
}
