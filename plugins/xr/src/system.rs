//! The window system: the handles of its GL context, its swap interval, and its repainting.
#![allow(unsafe_code)]

use crate::{Runtime, XrError, gl};
use fyrox::{core::log::Log, graphics::server::GraphicsServer, window::Window};
use libloading::Library;
use openxr as xr;
use std::ffi::c_char;

#[cfg(not(windows))]
const SCREEN: i32 = 0x800C;

#[cfg(not(windows))]
type Pointer = *mut std::ffi::c_void;
pub(crate) type SessionParts =
    (xr::Session<xr::OpenGL>, xr::FrameWaiter, xr::FrameStream<xr::OpenGL>);

/// Calls a function of a system library, or returns None from the enclosing function.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $kind:ty),*) -> $result:ty) => {
        $library.get::<unsafe extern "system" fn($($kind),*) -> $result>(concat!(stringify!($name), "\0").as_bytes()).ok()?($($value),*)
    };
}

/// Makes a session on the GL context that is current, which must outlive it.
pub(crate) fn create_session(
    runtime: &Runtime,
    server: &dyn GraphicsServer,
) -> Result<SessionParts, XrError> {
    // The runtime refuses a session until this has been asked.
    let [major, minor] = runtime.least_opengl()?;
    // SteamVR states 4.3, and starts on less.
    if gl::version(server).is_some_and(|version| version < [major, minor]) {
        Log::warn(format!(
            "The OpenXR runtime asks for OpenGL {major}.{minor}, and this driver's is older. Trying it as it is."
        ));
    }
    #[cfg(windows)]
    let session = gl::between_errors(server, || wgl_session(runtime));
    #[cfg(not(windows))]
    let session =
        gl::between_errors(server, || glx_session(runtime).or_else(|| egl_session(runtime)));
    match session {
        Some(Err(XrError::Call(xr::sys::Result::ERROR_GRAPHICS_DEVICE_INVALID))) => {
            Err(XrError::WrongGpu(gl::gl_driver(server).unwrap_or_default()))
        }
        _ => session.unwrap_or(Err(XrError::NoOpenGl("this window's kind of OpenGL context"))),
    }
}

/// The engine draws when its window is repainted, and Windows repaints none that is minimised.
#[cfg(windows)]
pub(crate) fn repaint_if_minimised(window: &Window) {
    use windows_sys::Win32::UI::WindowsAndMessaging::{PostMessageW, WM_PAINT};
    if window.is_minimized() == Some(true) {
        // SAFETY: a window's id is its handle, and this message carries no pointer.
        unsafe { PostMessageW(u64::from(window.id()) as _, WM_PAINT, 0, 0) };
    }
}

#[cfg(not(windows))]
pub(crate) fn repaint_if_minimised(_: &Window) {}

/// Has the current context's window wait for the monitor, or not. The engine's `vsync: false` only
/// leaves the driver's default.
#[cfg(windows)]
pub(crate) fn set_vsync(waits: bool) -> Option<()> {
    // SAFETY: the signatures are those of wingdi.h and WGL_EXT_swap_control.
    unsafe {
        let (gl, name) = (Library::new("opengl32.dll").ok()?, c"wglSwapIntervalEXT".as_ptr());
        call!(gl, wglGetProcAddress(name => *const c_char) -> Option<unsafe extern "system" fn(i32) -> i32>)?(
            waits.into(),
        );
    }
    Some(())
}

#[cfg(not(windows))]
pub(crate) fn set_vsync(waits: bool) -> Option<()> {
    use std::ffi::{CStr, c_ulong};
    // SAFETY: the signatures are those of glx.h, and each pointer is checked for null before it is used.
    let by_glx = || unsafe {
        let gl = Library::new("libGL.so.1").ok()?;
        let display =
            Some(call!(gl, glXGetCurrentDisplay() -> Pointer)).filter(|it| !it.is_null())?;
        let (context, mut screen) = (call!(gl, glXGetCurrentContext() -> Pointer), 0);
        call!(gl, glXQueryContext(display => Pointer, context => Pointer, SCREEN => i32, &raw mut screen => *mut i32) -> i32);
        let extensions =
            call!(gl, glXQueryExtensionsString(display => Pointer, screen => i32) -> *const c_char);
        if !extensions.is_null()
            && CStr::from_ptr(extensions).to_string_lossy().contains("GLX_EXT_swap_control")
        {
            let (name, window) =
                (c"glXSwapIntervalEXT".as_ptr(), call!(gl, glXGetCurrentDrawable() -> c_ulong));
            call!(gl, glXGetProcAddress(name => *const c_char) -> Option<unsafe extern "system" fn(Pointer, c_ulong, i32)>)?(
                display,
                window,
                waits.into(),
            );
        }
        Some(())
    };
    // SAFETY: the signatures are those of egl.h, which refuses a null display.
    by_glx().or_else(|| unsafe {
        let egl = Library::new("libEGL.so.1").ok()?;
        let display = call!(egl, eglGetCurrentDisplay() -> Pointer);
        call!(egl, eglSwapInterval(display => Pointer, waits.into() => i32) -> u32);
        Some(())
    })
}

#[cfg(windows)]
fn wgl_session(runtime: &Runtime) -> Option<Result<SessionParts, XrError>> {
    // SAFETY: the signatures are those of wingdi.h, and the handles are
    // those of the current context, which the engine keeps for as long as the session.
    unsafe {
        let gl = Library::new("opengl32.dll").ok()?;
        let h_glrc =
            Some(call!(gl, wglGetCurrentContext() -> isize)).filter(|&context| context != 0)?;
        let h_dc = call!(gl, wglGetCurrentDC() -> isize);
        Some(
            runtime
                .instance
                .create_session(
                    runtime.system,
                    &xr::opengl::SessionCreateInfo::Windows { h_dc, h_glrc },
                )
                .map_err(Into::into),
        )
    }
}

#[cfg(not(windows))]
fn glx_session(runtime: &Runtime) -> Option<Result<SessionParts, XrError>> {
    use std::ffi::c_ulong;
    const VISUAL_ID: i32 = 0x800B;
    const FBCONFIG_ID: i32 = 0x8013;
    // SAFETY: the signatures are those of glx.h, every result is checked for null before it is
    // read, and the handles are those of the current context, which the engine keeps for as long
    // as the session. The list of configurations is a few bytes, and is not freed.
    unsafe {
        let gl = Library::new("libGL.so.1").ok()?;
        let glx_context = Some(call!(gl, glXGetCurrentContext() -> Pointer))
            .filter(|context| !context.is_null())?;
        let x_display = call!(gl, glXGetCurrentDisplay() -> Pointer);
        let glx_drawable = call!(gl, glXGetCurrentDrawable() -> c_ulong);
        let (mut id, mut screen, mut count, mut visual) = (0, 0, 0, 0);
        for (attribute, value) in [(FBCONFIG_ID, &raw mut id), (SCREEN, &raw mut screen)] {
            call!(gl, glXQueryContext(x_display => Pointer, glx_context => Pointer, attribute => i32, value => *mut i32) -> i32);
        }
        let wanted = [FBCONFIG_ID, id, 0];
        let configs = call!(gl, glXChooseFBConfig(x_display => Pointer, screen => i32, wanted.as_ptr() => *const i32, &raw mut count => *mut i32) -> *const Pointer);
        let glx_fb_config = *configs.as_ref().filter(|_| count > 0)?;
        call!(gl, glXGetFBConfigAttrib(x_display => Pointer, glx_fb_config => Pointer, VISUAL_ID => i32, &raw mut visual => *mut i32) -> i32);

        let binding = xr::opengl::SessionCreateInfo::Xlib {
            x_display,
            visualid: visual as u32,
            glx_fb_config,
            glx_drawable,
            glx_context,
        };
        Some(runtime.instance.create_session(runtime.system, &binding).map_err(Into::into))
    }
}

#[cfg(not(windows))]
fn egl_session(runtime: &Runtime) -> Option<Result<SessionParts, XrError>> {
    use std::ptr::{null, null_mut};
    use xr::sys::{self, Handle};
    const CONFIG_ID: i32 = 0x3028;
    const END: i32 = 0x3038;
    if runtime.instance.exts().mndx_egl_enable.is_none() {
        return Some(Err(XrError::NoOpenGl("EGL, which Wayland needs")));
    }
    // SAFETY: the signatures are those of egl.h, the binding outlives the call that reads it, and
    // the handles are those of the current context, which the engine keeps for as long as the
    // session. The session owns the library that `get_proc_address` is in.
    unsafe {
        let egl = Library::new("libEGL.so.1").ok()?;
        let context = Some(call!(egl, eglGetCurrentContext() -> Pointer))
            .filter(|context| !context.is_null())?;
        let display = call!(egl, eglGetCurrentDisplay() -> Pointer);
        let (mut id, mut count, mut config) = (0, 0, null_mut());
        call!(egl, eglQueryContext(display => Pointer, context => Pointer, CONFIG_ID => i32, &raw mut id => *mut i32) -> u32);
        let wanted = [CONFIG_ID, id, END];
        call!(egl, eglChooseConfig(display => Pointer, wanted.as_ptr() => *const i32, &raw mut config => *mut Pointer, 1 => i32, &raw mut count => *mut i32) -> u32);

        // The openxr crate has no EGL binding, so this goes through the raw entry point.
        let get_proc_address = Some(*egl.get(b"eglGetProcAddress\0").ok()?);
        let binding = sys::GraphicsBindingEGLMNDX {
            ty: sys::GraphicsBindingEGLMNDX::TYPE,
            next: null(),
            get_proc_address,
            display,
            config,
            context,
        };
        let info = sys::SessionCreateInfo {
            ty: sys::SessionCreateInfo::TYPE,
            next: (&raw const binding).cast(),
            create_flags: Default::default(),
            system_id: runtime.system,
        };
        let mut session = sys::Session::NULL;
        Some(
            match (runtime.instance.fp().create_session)(
                runtime.instance.as_raw(),
                &info,
                &mut session,
            ) {
                sys::Result::SUCCESS => {
                    Ok(xr::Session::from_raw(runtime.instance.clone(), session, Box::new(egl)))
                }
                code => Err(code.into()),
            },
        )
    }
}
