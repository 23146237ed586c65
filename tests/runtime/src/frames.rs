//! The frame loop, and the swapchains. Each swapchain has one image.

use crate::{Outcome, Runtime, array, calls, demand, enumerate, graphics, report};
use openxr::sys::{self, Handle, Result as Code, SessionState as State};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const OUT_OF_ORDER: Code = Code::ERROR_CALL_ORDER_INVALID;

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Unused,
    Acquired,
    Waited,
    Released,
}

#[derive(Default)]
pub(crate) struct Frames {
    /// Nanoseconds. It goes on by one period in each frame, however slowly they are drawn.
    pub time: i64,
    last_wait: Option<Instant>,
    is_awaited: bool,
    is_begun: bool,
    captured: String,
    swapchains: Vec<(graphics::Image, Turn)>,
}

impl Frames {
    pub fn restart(&mut self) {
        (self.is_awaited, self.is_begun) = (false, false);
    }

    fn swapchain(&mut self, handle: sys::Swapchain) -> &mut (graphics::Image, Turn) {
        &mut self.swapchains[handle.into_raw() as usize - 1]
    }
}

impl Runtime {
    fn check_gl(&self) -> Outcome {
        let is_stale = self.script.world.is_careless_with_gl && graphics::has_error();
        demand(!is_stale, Code::ERROR_RUNTIME_FAILURE, "a GL error was left for the runtime")
    }

    fn advance(&mut self, handle: sys::Swapchain, from: &[Turn], to: Turn) -> Outcome {
        self.check_gl()?;
        let (_, turn) = self.frames.swapchain(handle);
        demand(from.contains(turn), OUT_OF_ORDER, "a swapchain's calls were out of order")?;
        *turn = to;
        Ok(())
    }

    fn show(&mut self, image: &sys::SwapchainSubImage, file: &str) -> Outcome {
        let (capture, captured) = (self.script.world.capture.clone(), self.frames.captured.clone());
        let (image, turn) = self.frames.swapchain(image.swapchain);
        if capture != captured {
            std::fs::write(format!("{capture}{file}"), image.read()).unwrap();
        }
        demand(
            *turn == Turn::Released,
            Code::ERROR_LAYER_INVALID,
            "an image was shown that was not released",
        )
    }

    fn show_eye(
        &mut self,
        side: usize,
        view: &sys::CompositionLayerProjectionView,
    ) -> Result<Value, Code> {
        self.show(&view.sub_image, &format!("{side}.rgba"))?;
        let chained = array(
            view.next.cast::<sys::CompositionLayerDepthInfoKHR>(),
            (!view.next.is_null()).into(),
        );
        for depth in chained {
            if self.script.world.refuses_depth {
                return Err(Code::ERROR_LAYER_INVALID);
            }
            let is_enabled = self.enabled.iter().any(|it| it == "XR_KHR_composition_layer_depth");
            demand(is_enabled, Code::ERROR_VALIDATION_FAILURE, "depth without its extension")?;
            self.show(&depth.sub_image, &format!("{side}.depth"))?;
        }
        let (at, turn, fov) = (view.pose.position, view.pose.orientation, view.fov);
        Ok(json!({
            "position": [at.x, at.y, at.z],
            "rotation": [turn.x, turn.y, turn.z, turn.w],
            "fov": [fov.angle_left, fov.angle_right, fov.angle_up, fov.angle_down],
            "clip": chained.first().map(|it| [it.near_z, it.far_z]),
        }))
    }
}

calls! {
    fn xrEnumerateSwapchainFormats(runtime, _: sys::Session, room: u32, count: &mut u32, first: *mut i64) {
        enumerate((room, count, first), &runtime.script.world.formats, |it, format| *it = *format)
    }

    fn xrCreateSwapchain(runtime, _: sys::Session, info: &sys::SwapchainCreateInfo, handle: &mut sys::Swapchain) {
        runtime.check_gl()?;
        let is_listed = runtime.script.world.formats.contains(&info.format);
        demand(is_listed, Code::ERROR_SWAPCHAIN_FORMAT_UNSUPPORTED, "a format that is not listed")?;
        runtime.frames.swapchains.push((graphics::Image::new(info), Turn::Unused));
        *handle = sys::Swapchain::from_raw(runtime.frames.swapchains.len() as u64);
        Ok(())
    }

    fn xrDestroySwapchain(runtime, handle: sys::Swapchain) {
        let is_idle = runtime.frames.swapchain(handle).0.is_idle();
        demand(is_idle, Code::ERROR_RUNTIME_FAILURE, "a swapchain was destroyed while GL was using it")
    }

    fn xrEnumerateSwapchainImages(
        runtime, handle: sys::Swapchain, room: u32, count: &mut u32, first: *mut sys::SwapchainImageOpenGLKHR
    ) {
        enumerate((room, count, first), [runtime.frames.swapchain(handle).0.name()], |it, name| it.image = name)
    }

    fn xrAcquireSwapchainImage(runtime, handle: sys::Swapchain, _: *const (), index: &mut u32) {
        *index = 0;
        runtime.advance(handle, &[Turn::Unused, Turn::Released], Turn::Acquired)
    }

    fn xrWaitSwapchainImage(runtime, handle: sys::Swapchain, _: *const ()) {
        runtime.advance(handle, &[Turn::Acquired], Turn::Waited)
    }

    fn xrReleaseSwapchainImage(runtime, handle: sys::Swapchain, _: *const ()) {
        runtime.frames.swapchain(handle).0.mark_used();
        runtime.advance(handle, &[Turn::Waited], Turn::Released)
    }

    fn xrWaitFrame(runtime, _: sys::Session, _: *const (), state: &mut sys::FrameState) {
        demand(runtime.session.is_running, Code::ERROR_SESSION_NOT_RUNNING, "a frame with no running session")?;
        let (frames, period) = (&mut runtime.frames, Duration::from_secs_f64(1.0 / runtime.script.world.rate));
        demand(!frames.is_awaited, OUT_OF_ORDER, "a wait that would never return")?;
        std::thread::sleep(frames.last_wait.map_or(period, |last| period.saturating_sub(last.elapsed())));
        (frames.last_wait, frames.is_awaited) = (Some(Instant::now()), true);
        frames.time += (period * (1 + runtime.script.world.missed)).as_nanos() as i64;
        state.predicted_display_time = sys::Time::from_nanos(frames.time);
        state.predicted_display_period = sys::Duration::from_nanos(period.as_nanos() as i64);
        state.should_render = matches!(runtime.session.state, Some(State::VISIBLE | State::FOCUSED)).into();
        Ok(())
    }

    fn xrBeginFrame(runtime, _: sys::Session, _: *const ()) {
        demand(std::mem::take(&mut runtime.frames.is_awaited), OUT_OF_ORDER, "a frame with no wait")?;
        if std::mem::replace(&mut runtime.frames.is_begun, true) { Err(Code::FRAME_DISCARDED) } else { Ok(()) }
    }

    fn xrEndFrame(runtime, _: sys::Session, info: &sys::FrameEndInfo) {
        runtime.check_gl()?;
        demand(std::mem::take(&mut runtime.frames.is_begun), OUT_OF_ORDER, "a frame that was not begun")?;
        demand(info.display_time.as_nanos() == runtime.frames.time, Code::ERROR_TIME_INVALID, "another frame's time")?;
        let mut eyes = Vec::new();
        for &layer in array(info.layers, info.layer_count) {
            let layer = &array(layer.cast::<sys::CompositionLayerProjection>(), 1)[0];
            for (side, view) in array(layer.views, layer.view_count).iter().enumerate() {
                eyes.push(runtime.show_eye(side, view)?);
            }
            runtime.frames.captured.clone_from(&runtime.script.world.capture);
        }
        report(json!({ "cue": runtime.script.world.cue, "eyes": eyes, "swap_interval": graphics::swap_interval() }));
        if runtime.script.world.is_careless_with_gl {
            graphics::leave_error();
        }
        Ok(())
    }
}
