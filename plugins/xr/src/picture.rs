//! One eye's picture on its way from the camera to the runtime.

use crate::{
    lens::Lens,
    system::{Destination, copy_picture},
};
use fyrox::{
    core::{ImmutableString, algebra::Vector2, log::Log, math::Rect},
    graphics::{
        error::FrameworkError,
        framebuffer::{Attachment, GpuFrameBuffer},
        gpu_texture::PixelKind,
    },
    renderer::{
        SceneRenderPassContext,
        cache::shader::{PropertyGroup, RenderMaterial, binding, property},
    },
};
use openxr as xr;

pub(crate) struct Picture {
    swapchain: xr::Swapchain<xr::OpenGL>,
    images: Vec<u32>,
    size: [i32; 2],
    /// The engine cannot draw into a swapchain's image, so the projection goes here first.
    projected: Option<GpuFrameBuffer>,
}

impl Picture {
    pub fn new(session: &xr::Session<xr::OpenGL>, [width, height]: [u32; 2]) -> xr::Result<Self> {
        let swapchain = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT
                | xr::SwapchainUsageFlags::TRANSFER_DST,
            format: glow::SRGB8_ALPHA8,
            sample_count: 1,
            width,
            height,
            face_count: 1,
            array_size: 1,
            mip_count: 1,
        })?;
        Ok(Self {
            images: swapchain.enumerate_images()?,
            swapchain,
            size: [width as i32, height as i32],
            projected: None,
        })
    }

    /// Hands over what the camera behind `lens` has just drawn.
    pub fn submit(&mut self, pass: &mut SceneRenderPassContext, lens: &Lens) -> xr::Result<()> {
        if let Err(cause) = self.project(pass, lens) {
            Log::err_once(
                line!() as usize,
                format!("An eye cannot be drawn: {cause}. Try a lower vr.render_scale."),
            );
        }
        let image = self.swapchain.acquire_image()?;
        self.swapchain.wait_image(xr::Duration::INFINITE)?;
        if let Some((&texture, projected)) =
            self.images.get(image as usize).zip(self.projected.as_ref())
        {
            copy_picture(
                pass.server,
                projected,
                [0, 0, self.size[0], self.size[1]],
                Destination::Texture(texture),
                self.size,
            );
        }
        self.swapchain.release_image()
    }

    /// Fills a window's picture of `size` with the middle of this one.
    pub fn mirror(&self, pass: &SceneRenderPassContext, window: &GpuFrameBuffer, size: [i32; 2]) {
        let [picture, wanted] = [self.size, size].map(|size| Vector2::from(size).cast::<f32>());
        let margin = (picture - wanted * picture.component_div(&wanted).min()) / 2.0;
        let part = [margin.x, margin.y, picture.x - margin.x, picture.y - margin.y]
            .map(|pixel| pixel as i32);
        if let Some(projected) = &self.projected {
            copy_picture(pass.server, projected, part, Destination::FrameBuffer(window), size);
        }
    }

    pub fn whole(&self) -> xr::SwapchainSubImage<'_, xr::OpenGL> {
        let [width, height] = self.size;
        xr::SwapchainSubImage::new().swapchain(&self.swapchain).image_rect(xr::Rect2Di {
            offset: Default::default(),
            extent: xr::Extent2Di { width, height },
        })
    }

    fn project(
        &mut self,
        pass: &mut SceneRenderPassContext,
        lens: &Lens,
    ) -> Result<(), FrameworkError> {
        let ([width, height], resources) = (self.size, pass.renderer_resources);
        let projected = match &mut self.projected {
            Some(projected) => projected,
            empty => {
                let texture = pass.server.create_2d_render_target(
                    "Eye",
                    PixelKind::RGBA8,
                    width as usize,
                    height as usize,
                )?;
                empty.insert(
                    pass.server.create_frame_buffer(None, vec![Attachment::color(texture)])?,
                )
            }
        };
        let Some(drawn) = pass.framebuffer.color_attachments().first() else { return Ok(()) };
        let properties = PropertyGroup::from([property("worldViewProjection", &lens.to_eye)]);
        let material = RenderMaterial::from([
            binding("diffuseTexture", (&drawn.texture, &resources.linear_clamp_sampler)),
            binding("properties", &properties),
        ]);
        let (name, viewport) = (ImmutableString::new("Primary"), Rect::new(0, 0, width, height));
        resources
            .shaders
            .blit
            .run_pass(
                1,
                &name,
                projected,
                &resources.quad,
                viewport,
                &material,
                pass.uniform_buffer_cache,
                Default::default(),
                None,
            )
            .map(drop)
    }
}
