//! Every call that Rust cannot check, but for loading the loader: the window system's GL handles, and raw GL.
#![allow(unsafe_code)]

use crate::{Runtime, XrError};
use fyrox::{
    graphics::{framebuffer::GpuFrameBuffer, server::GraphicsServer},
    graphics_gl::{framebuffer::GlFrameBuffer, server::GlGraphicsServer},
};
use glow::HasContext;
use libloading::Library;
use openxr as xr;
use std::{ffi::c_void, num::NonZeroU32};

type Pointer = *mut c_void;
pub(crate) type SessionParts =
    (xr::Session<xr::OpenGL>, xr::FrameWaiter, xr::FrameStream<xr::OpenGL>);

/// Calls a function of a system library, or returns None from the enclosing function.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $kind:ty),*) -> $result:ty) => {
        $library.get::<unsafe extern "system" fn($($kind),*) -> $result>(concat!(stringify!($name), "\0").as_bytes()).ok()?($($value),*)
    };
}

/// Makes a session on the GL context that is current, which must outlive it. It also stops that
/// context's window waiting for the monitor: the engine's `vsync: false` only leaves the default.
pub(crate) fn create_session(runtime: &Runtime) -> Result<SessionParts, XrError> {
    // The runtime refuses a session until this has been asked.
    runtime.instance.graphics_requirements::<xr::OpenGL>(runtime.system)?;
    #[cfg(windows)]
    let session = wgl_session(runtime);
    #[cfg(not(windows))]
    let session = glx_session(runtime).or_else(|| egl_session(runtime));
    session.unwrap_or(Err(XrError::NoOpenGl("this window's kind of OpenGL context")))
}

#[cfg(windows)]
fn wgl_session(runtime: &Runtime) -> Option<Result<SessionParts, XrError>> {
    // SAFETY: the signatures are those of wingdi.h and WGL_EXT_swap_control, and the handles are
    // those of the current context, which the engine keeps for as long as the session.
    unsafe {
        let gl = Library::new("opengl32.dll").ok()?;
        let h_glrc =
            Some(call!(gl, wglGetCurrentContext() -> isize)).filter(|&context| context != 0)?;
        let h_dc = call!(gl, wglGetCurrentDC() -> isize);
        let name = c"wglSwapIntervalEXT".as_ptr().cast_mut().cast();
        if let Some(set_interval) = call!(gl, wglGetProcAddress(name => Pointer) -> Option<unsafe extern "system" fn(i32) -> i32>)
        {
            set_interval(0);
        }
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
    use std::ffi::{CStr, c_char, c_ulong};
    const VISUAL_ID: i32 = 0x800B;
    const SCREEN: i32 = 0x800C;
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

        let extensions = call!(gl, glXQueryExtensionsString(x_display => Pointer, screen => i32) -> *const c_char);
        if !extensions.is_null()
            && CStr::from_ptr(extensions).to_string_lossy().contains("GLX_EXT_swap_control")
        {
            let name = c"glXSwapIntervalEXT".as_ptr();
            call!(gl, glXGetProcAddress(name => *const c_char) -> Option<unsafe extern "system" fn(Pointer, c_ulong, i32)>)?(
                x_display,
                glx_drawable,
                0,
            );
        }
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
        call!(egl, eglSwapInterval(display => Pointer, 0 => i32) -> u32);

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

fn gl_of(server: &dyn GraphicsServer) -> Option<&glow::Context> {
    server.as_any().downcast_ref::<GlGraphicsServer>().map(|server| &server.gl)
}

/// The name and version of the OpenGL driver.
pub fn gl_driver(server: &dyn GraphicsServer) -> Option<String> {
    let gl = gl_of(server)?;
    // SAFETY: a graphics server's context is current on the only thread that can hold the server.
    Some(unsafe {
        format!(
            "{}, OpenGL {}",
            gl.get_parameter_string(glow::RENDERER),
            gl.get_parameter_string(glow::VERSION)
        )
    })
}

/// Where a picture is copied to.
pub(crate) enum Destination<'a> {
    /// A swapchain's image, by its GL name.
    Texture(u32),
    FrameBuffer(&'a GpuFrameBuffer),
}

/// Copies a rectangle (left, bottom, right, top) over the whole of `to`, which has `size`. The
/// bytes are not converted: the engine's picture is sRGB already.
pub(crate) fn copy_picture(
    server: &dyn GraphicsServer,
    from: &GpuFrameBuffer,
    part: [i32; 4],
    to: Destination,
    size: [i32; 2],
) -> Option<()> {
    let name = |buffer: &GpuFrameBuffer| buffer.as_any().downcast_ref::<GlFrameBuffer>()?.id();
    let (gl, source) = (gl_of(server)?, name(from)?);
    // SAFETY: the context is current as above, every name is a live object of it, and the state
    // that the engine caches is put back.
    unsafe {
        let (target, is_temporary) = match to {
            Destination::Texture(_) => (gl.create_framebuffer().ok()?, true),
            Destination::FrameBuffer(buffer) => (name(buffer)?, false),
        };
        let bound = [glow::READ_FRAMEBUFFER_BINDING, glow::DRAW_FRAMEBUFFER_BINDING]
            .map(|binding| gl.get_parameter_framebuffer(binding));
        let had_scissor = gl.is_enabled(glow::SCISSOR_TEST);
        gl.disable(glow::SCISSOR_TEST);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source));
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(target));
        if let Destination::Texture(texture) = to {
            gl.framebuffer_texture_2d(
                glow::DRAW_FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                NonZeroU32::new(texture).map(glow::NativeTexture),
                0,
            );
        }
        gl.blit_framebuffer(
            part[0],
            part[1],
            part[2],
            part[3],
            0,
            0,
            size[0],
            size[1],
            glow::COLOR_BUFFER_BIT,
            glow::LINEAR,
        );
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, bound[0]);
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, bound[1]);
        if had_scissor {
            gl.enable(glow::SCISSOR_TEST);
        }
        if is_temporary {
            gl.delete_framebuffer(target);
        }
    }
    Some(())
}
