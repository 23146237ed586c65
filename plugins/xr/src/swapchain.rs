//! The runtime's images for one eye's colour or depth.

use crate::gl;
use fyrox::graphics::server::GraphicsServer;
use openxr::{self as xr, SwapchainUsageFlags as Usage};

pub(crate) struct Swapchain {
    chain: xr::Swapchain<xr::OpenGL>,
    /// By their GL names.
    images: Vec<u32>,
    size: [i32; 2],
    /// How far a turn had got when a call failed. The runtime expects it to go on from there.
    acquired: Option<u32>,
    has_waited: bool,
}

impl Swapchain {
    pub fn new(
        session: &xr::Session<xr::OpenGL>,
        server: &dyn GraphicsServer,
        [width, height]: [u32; 2],
        (format, usage): (u32, Usage),
    ) -> xr::Result<Self> {
        gl::between_errors(server, || {
            let chain = session.create_swapchain(&xr::SwapchainCreateInfo {
                create_flags: xr::SwapchainCreateFlags::EMPTY,
                usage_flags: usage | Usage::TRANSFER_DST,
                format,
                sample_count: 1,
                width,
                height,
                face_count: 1,
                array_size: 1,
                mip_count: 1,
            })?;
            let (images, size) = (chain.enumerate_images()?, [width as i32, height as i32]);
            Ok(Self { chain, images, size, acquired: None, has_waited: false })
        })
    }

    /// Takes the next image, has `draw` fill it, and hands it back. None if it could not be filled.
    pub fn fill(
        &mut self,
        server: &dyn GraphicsServer,
        draw: impl FnOnce(u32) -> Option<()>,
    ) -> xr::Result<Option<()>> {
        let index = gl::between_errors(server, || {
            let index = self.acquired.map_or_else(|| self.chain.acquire_image(), Ok)?;
            self.acquired = Some(index);
            if !self.has_waited {
                self.chain.wait_image(xr::Duration::INFINITE)?;
            }
            Ok::<_, xr::sys::Result>(index)
        })?;
        self.has_waited = true;
        let drawn = self.images.get(index as usize).copied().and_then(draw);
        gl::between_errors(server, || self.chain.release_image())?;
        (self.acquired, self.has_waited) = (None, false);
        Ok(drawn)
    }

    pub fn whole(&self) -> xr::SwapchainSubImage<'_, xr::OpenGL> {
        let [width, height] = self.size;
        xr::SwapchainSubImage::new().swapchain(&self.chain).image_rect(xr::Rect2Di {
            offset: Default::default(),
            extent: xr::Extent2Di { width, height },
        })
    }
}
