//! The session and its events.

use crate::{calls, demand, enumerate, graphics, report};
use openxr::sys::{self, Handle, Result as Code, SessionState as State};
use serde_json::json;
use std::ptr::null;

#[derive(Default)]
pub(crate) struct Session {
    pub has_asked_requirements: bool,
    pub exists: bool,
    pub is_running: bool,
    /// The last that the application was told of.
    pub state: Option<State>,
}

fn put<T>(buffer: *mut sys::EventDataBuffer, event: T) {
    // SAFETY: the buffer is the caller's, and is larger than any event.
    unsafe { buffer.cast::<T>().write(event) }
}

calls! {
    fn xrCreateSession(runtime, _: sys::Instance, info: &sys::SessionCreateInfo, session: &mut sys::Session) {
        let was_asked = runtime.session.has_asked_requirements;
        demand(was_asked, Code::ERROR_GRAPHICS_REQUIREMENTS_CALL_MISSING, "no requirements were asked for")?;
        demand(graphics::is_current(info.next), Code::ERROR_GRAPHICS_DEVICE_INVALID, "not the current context")?;
        (*session, runtime.session.exists) = (sys::Session::from_raw(1), true);
        // What was cued before was for an earlier session.
        runtime.script.events.clear();
        runtime.script.events.push_back("IDLE".into());
        runtime.script.events.extend(runtime.script.world.is_eager.then(|| "READY".into()));
        Ok(())
    }

    fn xrDestroySession(runtime, _: sys::Session) {
        runtime.session = Session::default();
        Ok(())
    }

    fn xrBeginSession(runtime, _: sys::Session, _: &sys::SessionBeginInfo) {
        let is_ready = runtime.session.state == Some(State::READY) && !runtime.session.is_running;
        demand(is_ready, Code::ERROR_SESSION_NOT_READY, "a session was begun that was not ready")?;
        runtime.session.is_running = true;
        runtime.frames.restart();
        if runtime.script.world.is_eager {
            runtime.script.events.extend(["SYNCHRONIZED", "VISIBLE", "FOCUSED"].map(String::from));
        }
        Ok(())
    }

    fn xrEndSession(runtime, _: sys::Session) {
        let is_stopping = runtime.session.state == Some(State::STOPPING) && runtime.session.is_running;
        demand(is_stopping, Code::ERROR_SESSION_NOT_STOPPING, "a session was ended that was not stopping")?;
        runtime.session.is_running = false;
        runtime.script.events.push_front("IDLE".into());
        Ok(())
    }

    fn xrGetVisibilityMaskKHR(
        runtime, _: sys::Session, _: sys::ViewConfigurationType, side: u32, kind: sys::VisibilityMaskTypeKHR,
        mask: &mut sys::VisibilityMaskKHR
    ) {
        demand(kind == sys::VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH, Code::ERROR_RUNTIME_FAILURE, "another mask")?;
        let corners = runtime.script.world.hidden[side as usize].as_flattened();
        let vertices = (mask.vertex_capacity_input, &mut mask.vertex_count_output, mask.vertices);
        enumerate(vertices, corners, |it, &[x, y]| *it = sys::Vector2f { x, y })?;
        let indices = (mask.index_capacity_input, &mut mask.index_count_output, mask.indices);
        enumerate(indices, 0..corners.len() as u32, |it, index| *it = index)
    }

    fn xrPollEvent(runtime, _: sys::Instance, buffer: *mut sys::EventDataBuffer) {
        let event = runtime.script.events.pop_front().ok_or(Code::EVENT_UNAVAILABLE)?;
        let (session, time) = (sys::Session::from_raw(1), sys::Time::from_nanos(runtime.frames.time));
        report(json!({ "event": event }));
        match event.as_str() {
            "instance_loss" => {
                let ty = sys::EventDataInstanceLossPending::TYPE;
                put(buffer, sys::EventDataInstanceLossPending { ty, next: null(), loss_time: time });
            }
            "recentre" => put(buffer, sys::EventDataReferenceSpaceChangePending {
                ty: sys::EventDataReferenceSpaceChangePending::TYPE,
                next: null(),
                session,
                reference_space_type: sys::ReferenceSpaceType::LOCAL,
                change_time: time,
                pose_valid: sys::FALSE,
                pose_in_previous_space: sys::Posef::IDENTITY,
            }),
            "new_mask" => put(buffer, sys::EventDataVisibilityMaskChangedKHR {
                ty: sys::EventDataVisibilityMaskChangedKHR::TYPE,
                next: null(),
                session,
                view_configuration_type: sys::ViewConfigurationType::PRIMARY_STEREO,
                view_index: 0,
            }),
            name => {
                let state = (1..=8).map(State::from_raw).find(|it| format!("{it:?}") == name).unwrap();
                runtime.session.state = Some(state);
                let ty = sys::EventDataSessionStateChanged::TYPE;
                put(buffer, sys::EventDataSessionStateChanged { ty, next: null(), session, state, time });
            }
        }
        Ok(())
    }
}
