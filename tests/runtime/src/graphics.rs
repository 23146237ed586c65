//! The application's GL context, which is current whenever it calls.

use glow::HasContext;
use libloading::Library;
use openxr::sys;
use std::{
    ffi::{CStr, c_char, c_void},
    sync::LazyLock,
};

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    // SAFETY: it is the system's, and the application has loaded it already.
    unsafe { Library::new(if cfg!(windows) { "opengl32.dll" } else { "libGL.so.1" }) }.unwrap()
});

// SAFETY: the functions are those of the current context.
static GL: LazyLock<glow::Context> =
    LazyLock::new(|| unsafe { glow::Context::from_loader_function_cstr(address) });

fn address(name: &CStr) -> *const c_void {
    type Finder = unsafe extern "system" fn(*const c_char) -> *const c_void;
    let finder: &[u8] = if cfg!(windows) { b"wglGetProcAddress" } else { b"glXGetProcAddress" };
    // SAFETY: that is the signature of both.
    unsafe {
        let exported = LIBRARY.get::<*const c_void>(name.to_bytes()).map(|symbol| *symbol);
        exported.unwrap_or_else(|_| LIBRARY.get::<Finder>(finder).unwrap()(name.as_ptr()))
    }
}

/// Calls a function of the window system that takes nothing and returns a number or a handle.
fn ask(name: &CStr) -> usize {
    // SAFETY: as that says.
    unsafe { std::mem::transmute::<*const c_void, extern "system" fn() -> usize>(address(name))() }
}

/// Whether a session's graphics binding is of this system's kind, and has the current context's handles.
pub(crate) fn is_current(binding: *const c_void) -> bool {
    #[cfg(windows)]
    return crate::array(binding.cast::<sys::GraphicsBindingOpenGLWin32KHR>(), 1).iter().all(
        |it| {
            it.ty == sys::GraphicsBindingOpenGLWin32KHR::TYPE
                && [it.h_dc as usize, it.h_glrc as usize]
                    == [c"wglGetCurrentDC", c"wglGetCurrentContext"].map(ask)
        },
    );
    #[cfg(not(windows))]
    crate::array(binding.cast::<sys::GraphicsBindingOpenGLXlibKHR>(), 1).iter().all(|it| {
        it.ty == sys::GraphicsBindingOpenGLXlibKHR::TYPE
            && it.glx_context as usize == ask(c"glXGetCurrentContext")
    })
}

/// A virtual X display has no such control.
pub(crate) fn swap_interval() -> Option<i32> {
    cfg!(windows).then(|| ask(c"wglGetSwapIntervalEXT") as i32)
}

pub(crate) fn has_error() -> bool {
    // SAFETY: the context is current.
    unsafe { GL.get_error() != glow::NO_ERROR }
}

pub(crate) fn leave_error() {
    // SAFETY: the context is current. No capability has this number.
    unsafe { GL.enable(0) }
}

pub(crate) struct Image {
    texture: glow::Texture,
    /// Every pixel is read as 4 bytes: its colour, or its depth as a float.
    pixels: usize,
    is_depth: bool,
    /// The address of a fence after its last use.
    fence: usize,
}

impl Image {
    pub fn new(info: &sys::SwapchainCreateInfo) -> Self {
        let is_depth =
            info.usage_flags.contains(sys::SwapchainUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        // SAFETY: the context is current.
        let texture = unsafe { GL.create_texture() }.unwrap();
        let image =
            Self { texture, pixels: (info.width * info.height) as usize, is_depth, fence: 0 };
        let (format, width, height) = (info.format as u32, info.width as i32, info.height as i32);
        // SAFETY: the context is current.
        image.while_bound(|| unsafe {
            GL.tex_storage_2d(glow::TEXTURE_2D, 1, format, width, height)
        });
        image
    }

    fn while_bound(&self, act: impl FnOnce()) {
        // SAFETY: the context is current, and its binding is put back.
        unsafe {
            let old = GL.get_parameter_texture(glow::TEXTURE_BINDING_2D);
            GL.bind_texture(glow::TEXTURE_2D, Some(self.texture));
            act();
            GL.bind_texture(glow::TEXTURE_2D, old);
        }
    }

    pub fn name(&self) -> u32 {
        self.texture.0.get()
    }

    /// Bottom row first.
    pub fn read(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.pixels * 4];
        let (format, kind) = if self.is_depth {
            (glow::DEPTH_COMPONENT, glow::FLOAT)
        } else {
            (glow::RGBA, glow::UNSIGNED_BYTE)
        };
        let into = glow::PixelPackData::Slice(Some(&mut bytes));
        // SAFETY: the context is current, and there is room for every pixel.
        self.while_bound(|| unsafe { GL.get_tex_image(glow::TEXTURE_2D, 0, format, kind, into) });
        bytes
    }

    pub fn mark_used(&mut self) {
        // SAFETY: the context is current, and the old fence is its own, or null.
        unsafe {
            GL.delete_sync(glow::NativeFence(self.fence as _));
            self.fence = GL.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).unwrap().0 as usize;
        }
    }

    pub fn is_idle(&self) -> bool {
        // SAFETY: the context is current, and the fence is its own.
        self.fence == 0
            || unsafe { GL.get_sync_status(glow::NativeFence(self.fence as _)) } == glow::SIGNALED
    }
}
