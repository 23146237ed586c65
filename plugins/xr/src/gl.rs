//! Raw OpenGL, for what the engine's graphics server does not offer.
#![allow(unsafe_code)]

use fyrox::{
    graphics::{framebuffer::GpuFrameBuffer, gpu_texture::GpuTexture, server::GraphicsServer},
    graphics_gl::{framebuffer::GlFrameBuffer, server::GlGraphicsServer, texture::GlTexture},
};
use glow::HasContext;
use openxr as xr;
use std::num::NonZeroU32;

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

/// Major, and then minor.
pub(crate) fn version(server: &dyn GraphicsServer) -> Option<[u32; 2]> {
    gl_of(server).map(|gl| [gl.version().major, gl.version().minor])
}

/// Clears GL's error flags before and after a call to the runtime. SteamVR leaves an error behind,
/// and takes one that it finds for its own.
pub(crate) fn between_errors<T>(server: &dyn GraphicsServer, call: impl FnOnce() -> T) -> T {
    // SAFETY: the context is current as above.
    let has_error = |gl: &glow::Context| unsafe { gl.get_error() } != glow::NO_ERROR;
    // GL has 8 kinds of error, and a lost context has one for ever.
    let clear = || (0..8).all(|_| gl_of(server).is_some_and(has_error));
    clear();
    let result = call();
    clear();
    result
}

/// Binds a texture to a unit that the engine does not use, to be read texel by texel.
pub(crate) fn bind(server: &dyn GraphicsServer, texture: &GpuTexture, unit: u32) -> Option<()> {
    let (gl, name) = (gl_of(server)?, texture.as_any().downcast_ref::<GlTexture>()?.id());
    // SAFETY: the context is current as above, the texture is live, and the active unit is put back.
    unsafe {
        let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(glow::TEXTURE_2D, Some(name));
        gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
        gl.active_texture(active);
    }
    Some(())
}

/// Chains an eye's depth to its view, which the openxr crate has no builder for.
pub(crate) fn with_depth<'a>(
    view: xr::CompositionLayerProjectionView<'a, xr::OpenGL>,
    depth: Option<&'a xr::sys::CompositionLayerDepthInfoKHR>,
) -> xr::CompositionLayerProjectionView<'a, xr::OpenGL> {
    let next = depth.map_or(std::ptr::null(), std::ptr::from_ref).cast();
    let chained = xr::sys::CompositionLayerProjectionView { next, ..view.into_raw() };
    // SAFETY: the result borrows all that it points at.
    unsafe { xr::CompositionLayerProjectionView::from_raw(chained) }
}

/// Where a picture is copied to.
pub(crate) enum Destination<'a> {
    /// A swapchain's image, by its GL name.
    Colour(u32),
    /// Likewise, in the same format as the source's depth.
    Depth(u32),
    FrameBuffer(&'a GpuFrameBuffer),
}

/// Copies a rectangle (left, bottom, right, top) over the whole of `to`, which has `size`. The
/// bytes are not converted: the engine's picture is sRGB already. None if GL refuses.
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
            Destination::Colour(_) | Destination::Depth(_) => (gl.create_framebuffer().ok()?, true),
            Destination::FrameBuffer(buffer) => (name(buffer)?, false),
        };
        let bound = [glow::READ_FRAMEBUFFER_BINDING, glow::DRAW_FRAMEBUFFER_BINDING]
            .map(|binding| gl.get_parameter_framebuffer(binding));
        let had_scissor = gl.is_enabled(glow::SCISSOR_TEST);
        gl.disable(glow::SCISSOR_TEST);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source));
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(target));
        let (attachment, bit, filter) = match to {
            Destination::Depth(_) => {
                (glow::DEPTH_ATTACHMENT, glow::DEPTH_BUFFER_BIT, glow::NEAREST)
            }
            _ => (glow::COLOR_ATTACHMENT0, glow::COLOR_BUFFER_BIT, glow::LINEAR),
        };
        if let Destination::Depth(_) = to {
            gl.draw_buffer(glow::NONE);
        }
        if let Destination::Colour(texture) | Destination::Depth(texture) = to {
            gl.framebuffer_texture_2d(
                glow::DRAW_FRAMEBUFFER,
                attachment,
                glow::TEXTURE_2D,
                NonZeroU32::new(texture).map(glow::NativeTexture),
                0,
            );
        }
        gl.blit_framebuffer(
            part[0], part[1], part[2], part[3], 0, 0, size[0], size[1], bit, filter,
        );
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, bound[0]);
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, bound[1]);
        if had_scissor {
            gl.enable(glow::SCISSOR_TEST);
        }
        if is_temporary {
            gl.delete_framebuffer(target);
        }
        (gl.get_error() == glow::NO_ERROR).then_some(())
    }
}
