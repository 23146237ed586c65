//! One eye's picture and depth on their way from the camera to the runtime.

use crate::{
    gl::{Destination, copy_picture},
    lens::Lens,
    mask::Mask,
    shader,
    swapchain::Swapchain,
};
use fyrox::{
    core::{algebra::Vector2, log::Log, math::Rect},
    graphics::{
        CompareFunc, DrawParameters,
        error::FrameworkError,
        framebuffer::{Attachment, GpuFrameBuffer},
        gpu_program::{ShaderProperty, ShaderPropertyKind},
        gpu_texture::PixelKind,
        server::GraphicsServer,
    },
    renderer::{
        SceneRenderPassContext,
        cache::shader::{PropertyGroup, RenderMaterial, RenderPassContainer, binding, property},
    },
};
use openxr::{self as xr, SwapchainUsageFlags as Usage};

/// The formats of depth that both GL and the engine have a name for, best first.
pub(crate) const DEPTH_FORMATS: [(u32, PixelKind); 3] = [
    (glow::DEPTH_COMPONENT32F, PixelKind::D32F),
    (glow::DEPTH24_STENCIL8, PixelKind::D24S8),
    (glow::DEPTH_COMPONENT16, PixelKind::D16),
];

pub(crate) struct Picture {
    pub colour: Swapchain,
    /// For the runtime's reprojection, if it takes any.
    depth: Option<Swapchain>,
    sends_depth: bool,
    depth_kind: PixelKind,
    size: [i32; 2],
    /// The engine cannot draw into a swapchain's image, so the projection goes here first.
    projected: Option<(GpuFrameBuffer, RenderPassContainer)>,
}

impl Picture {
    pub fn new(
        session: &xr::Session<xr::OpenGL>,
        server: &dyn GraphicsServer,
        size: [u32; 2],
        depth_format: Option<(u32, PixelKind)>,
    ) -> xr::Result<Self> {
        let chain = |format| Swapchain::new(session, server, size, format);
        Ok(Self {
            colour: chain((glow::SRGB8_ALPHA8, Usage::COLOR_ATTACHMENT))?,
            // Some runtimes list a format of depth that they cannot make. The picture does without.
            depth: depth_format
                .and_then(|(format, _)| chain((format, Usage::DEPTH_STENCIL_ATTACHMENT)).ok()),
            sends_depth: true,
            depth_kind: depth_format.map_or(PixelKind::D16, |(_, kind)| kind),
            size: size.map(|pixels| pixels as i32),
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
        let copy = |to| {
            let whole = [0, 0, self.size[0], self.size[1]];
            copy_picture(pass.server, &self.projected.as_ref()?.0, whole, to, self.size)
        };
        self.colour.fill(pass.server, |image| copy(Destination::Colour(image)))?;
        if let Some(depth) = self.depth.as_mut().filter(|_| self.sends_depth)
            && depth.fill(pass.server, |image| copy(Destination::Depth(image)))?.is_none()
        {
            self.give_up_depth();
        }
        Ok(())
    }

    pub fn depth(&self) -> Option<&Swapchain> {
        self.depth.as_ref().filter(|_| self.sends_depth)
    }

    pub fn give_up_depth(&mut self) {
        if self.depth().is_some() {
            Log::warn("The OpenXR runtime does not take the eyes' depth, so it is sent none.");
        }
        self.sends_depth = false;
    }

    /// Fills a window's picture of `size` with the middle of this one, and none of what `mask` hides.
    pub fn mirror(
        &self,
        pass: &SceneRenderPassContext,
        window: &GpuFrameBuffer,
        size: [i32; 2],
        mask: &Mask,
    ) {
        let [picture, wanted] = [self.size, size].map(|size| Vector2::from(size).cast::<f32>());
        let most = (wanted * picture.component_div(&wanted).min()).component_div(&picture);
        let is_clear = |share: &Vector2<f32>| {
            let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
            !corners
                .into_iter()
                .any(|it| mask.hides(share.component_mul(&Vector2::from(it)) * 0.999))
        };
        let share =
            (10..=20u8).rev().map(|it| most * f32::from(it) / 20.0).find(is_clear).unwrap_or(most);
        let margin = (picture - picture.component_mul(&share)) / 2.0;
        let part = [margin.x, margin.y, picture.x - margin.x, picture.y - margin.y]
            .map(|pixel| pixel as i32);
        if let Some((projected, _)) = &self.projected {
            copy_picture(pass.server, projected, part, Destination::FrameBuffer(window), size);
        }
    }

    fn prepare(
        &self,
        pass: &SceneRenderPassContext,
    ) -> Result<(GpuFrameBuffer, RenderPassContainer), FrameworkError> {
        let [width, height] = self.size.map(|pixels| pixels as usize);
        let target = |kind| pass.server.create_2d_render_target("Eye", kind, width, height);
        let (depth, colour) = (target(self.depth_kind)?, target(PixelKind::RGBA8)?);
        let clip = ["near", "far"]
            .map(|name| ShaderProperty::new(name, ShaderPropertyKind::Float { value: 0.0 }));
        let more = [shader::texture("cameraDepth", 1), shader::group("clip", clip.into())];
        let (blit, fragment) =
            (&pass.renderer_resources.shaders.blit, include_str!("shaders/eye.frag"));
        Ok((
            pass.server.create_frame_buffer(
                Some(Attachment::depth(depth)),
                vec![Attachment::color(colour)],
            )?,
            shader::derived(pass.server, blit, more, fragment)?,
        ))
    }

    fn project(
        &mut self,
        pass: &mut SceneRenderPassContext,
        lens: &Lens,
    ) -> Result<(), FrameworkError> {
        let prepared = self.projected.take().map_or_else(|| self.prepare(pass), Ok)?;
        let (projected, shader) = self.projected.insert(prepared);
        let (drawn, resources) = (pass.framebuffer, pass.renderer_resources);
        let Some((colour, depth)) = drawn.color_attachments().first().zip(drawn.depth_attachment())
        else {
            return Ok(());
        };
        let properties = PropertyGroup::from([property("worldViewProjection", &lens.to_eye)]);
        let camera = &pass.observer.position;
        let clip =
            PropertyGroup::from([property("near", &camera.z_near), property("far", &camera.z_far)]);
        let material = RenderMaterial::from([
            binding("diffuseTexture", (&colour.texture, &resources.linear_clamp_sampler)),
            binding("cameraDepth", (&depth.texture, &resources.nearest_clamp_sampler)),
            binding("properties", &properties),
            binding("clip", &clip),
        ]);
        let writes_depth = DrawParameters {
            cull_face: None,
            depth_test: Some(CompareFunc::Always),
            ..Default::default()
        };
        shader
            .run_pass(
                1,
                &shader::pass_name(),
                projected,
                &resources.quad,
                Rect::new(0, 0, self.size[0], self.size[1]),
                &material,
                pass.uniform_buffer_cache,
                Default::default(),
                Some(&writes_depth),
            )
            .map(drop)
    }
}
