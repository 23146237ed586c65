//! The session's life cycle, and its frames.

use crate::{
    Runtime, XrError,
    controllers::{Controllers, valid_pose},
    eyes::Eyes,
    runtime::STEREO,
    system,
};
use fulcrum_input::{Action, EYE_HEIGHT, Input};
use fyrox::{core::log::Log, plugin::PluginContext, renderer::SceneRenderPassContext};
use openxr as xr;

/// Why a session is over.
pub(crate) enum Ending {
    Quit,
    Failed(XrError),
}

impl From<xr::sys::Result> for Ending {
    fn from(code: xr::sys::Result) -> Self {
        Self::Failed(code.into())
    }
}

/// A frame that has been begun, and must be ended.
#[derive(Clone, Copy)]
struct Frame {
    time: xr::Time,
    is_wanted: bool,
}

pub(crate) struct Headset {
    pub eyes: Eyes,
    input: Input,
    controllers: Controllers,
    /// Its origin is on the floor.
    room: xr::Space,
    room_type: xr::ReferenceSpaceType,
    head: xr::Space,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::OpenGL>,
    session: xr::Session<xr::OpenGL>,
    is_running: bool,
    frame: Option<Frame>,
    last_time: Option<xr::Time>,
    /// When the runtime's own recentre takes effect.
    recentre_at: Option<xr::Time>,
}

impl Headset {
    pub fn new(runtime: &Runtime, input: Input) -> Result<Self, XrError> {
        let (session, waiter, stream) = system::create_session(runtime)?;
        let has_floor =
            session.enumerate_reference_spaces()?.contains(&xr::ReferenceSpaceType::STAGE);
        // A runtime that knows no floor has its origin where the head started.
        let (room_type, floor) = if has_floor {
            (xr::ReferenceSpaceType::STAGE, 0.0)
        } else {
            (xr::ReferenceSpaceType::LOCAL, -EYE_HEIGHT)
        };
        let origin = xr::Posef {
            position: xr::Vector3f { x: 0.0, y: floor, z: 0.0 },
            ..xr::Posef::IDENTITY
        };
        let render_scale = input.lock().settings.vr.render_scale;
        Ok(Self {
            eyes: Eyes::new(runtime, &session, render_scale)?,
            input,
            controllers: Controllers::new(&session)?,
            room: session.create_reference_space(room_type, origin)?,
            room_type,
            head: session
                .create_reference_space(xr::ReferenceSpaceType::VIEW, xr::Posef::IDENTITY)?,
            waiter,
            stream,
            session,
            is_running: false,
            frame: None,
            last_time: None,
            recentre_at: None,
        })
    }

    /// Waits until the runtime wants a frame, and reads the devices for the time that it will be
    /// shown. Returns the seconds since the last one, or None while the session is idle.
    pub fn begin_frame(&mut self) -> Result<Option<f32>, Ending> {
        // The engine drew nothing, as when a level is loading.
        if let Some(frame) = self.frame.take() {
            self.stream.end(frame.time, xr::EnvironmentBlendMode::OPAQUE, &[])?;
        }
        self.handle_events()?;
        if !self.is_running {
            self.last_time = None;
            return Ok(None);
        }
        let state = self.waiter.wait()?;
        self.stream.begin()?;
        let time = state.predicted_display_time;
        self.frame = Some(Frame { time, is_wanted: state.should_render });

        let mut devices = self.input.lock();
        devices.tracking.head =
            valid_pose(self.head.locate(&self.room, time)?).or(devices.tracking.head);
        self.controllers.exchange(&self.session, &self.room, time, &mut devices)?;
        if self.recentre_at.take_if(|at| at.as_nanos() <= time.as_nanos()).is_some() {
            devices.press(Action::Recentre);
        }
        let elapsed =
            self.last_time.replace(time).map_or(state.predicted_display_period, |last| time - last);
        Ok(Some(elapsed.as_nanos() as f32 * 1e-9))
    }

    fn handle_events(&mut self) -> Result<(), Ending> {
        let (mut buffer, instance) = (xr::EventDataBuffer::new(), self.session.instance().clone());
        while let Some(event) = instance.poll_event(&mut buffer)? {
            match event {
                xr::Event::SessionStateChanged(change) => self.enter(change.state())?,
                xr::Event::InstanceLossPending(_) => return Err(Ending::Quit),
                // The system's recentre moves the seated space, and leaves the room where it is.
                xr::Event::ReferenceSpaceChangePending(change)
                    if [self.room_type, xr::ReferenceSpaceType::LOCAL]
                        .contains(&change.reference_space_type()) =>
                {
                    self.recentre_at = Some(change.change_time());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn enter(&mut self, state: xr::SessionState) -> Result<(), Ending> {
        Log::info(format!("The OpenXR session is {state:?}."));
        match state {
            xr::SessionState::READY => {
                self.is_running = self.session.begin(STEREO).map(|_| true)?
            }
            xr::SessionState::STOPPING => self.is_running = self.session.end().map(|_| false)?,
            xr::SessionState::EXITING | xr::SessionState::LOSS_PENDING => return Err(Ending::Quit),
            _ => {}
        }
        // Until the headset has been worn, the window plays as usual.
        let mut devices = self.input.lock();
        if self.is_running || devices.tracking.head.is_some() {
            devices.set_focus(state == xr::SessionState::FOCUSED);
        }
        Ok(())
    }

    /// Locates the eyes once more, now that the simulation is done, and points the cameras.
    pub fn before_rendering(&mut self, context: &mut PluginContext) -> Result<(), Ending> {
        let mut views = None;
        if let Some(frame) = self.frame.filter(|frame| frame.is_wanted) {
            let (flags, located) = self.session.locate_views(STEREO, frame.time, &self.room)?;
            views = <[xr::View; 2]>::try_from(located)
                .ok()
                .filter(|_| flags.contains(xr::ViewStateFlags::ORIENTATION_VALID));
        }
        let centring = self.input.lock().centring();
        Ok(self.eyes.aim(&self.session, views, &centring, context)?)
    }

    /// Takes the picture that a camera has just drawn, and ends the frame after the second eye's.
    pub fn after_camera(&mut self, pass: &mut SceneRenderPassContext) -> Result<(), Ending> {
        if self.eyes.copy(pass)?
            && let Some(frame) = self.frame.take()
        {
            let views = self.eyes.layer_views();
            let layer = xr::CompositionLayerProjection::new().space(&self.room).views(&views);
            self.stream.end(frame.time, xr::EnvironmentBlendMode::OPAQUE, &[&layer])?;
        }
        Ok(())
    }
}
