//! A stereo frame: aims the two cameras, hands their pictures over, and mirrors the left in the window.

use crate::{
    Runtime, XrError,
    axes::from_xr,
    cameras::Cameras,
    casters::Head,
    gl,
    lens::Lens,
    mask::{Mask, spare_lighting},
    picture::{DEPTH_FORMATS, Picture},
    shadows::Shadows,
};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::log::Log,
    engine::GraphicsContext,
    graphics::{framebuffer::GpuFrameBuffer, server::GraphicsServer},
    renderer::{RenderPassStatistics, SceneRenderPassContext},
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::camera::{PerspectiveProjection, Projection},
};
use openxr as xr;

/// Metres to the near plane, at most. Its corners must not cut into a wall before the view is black.
const NEAREST: f32 = 0.02;
/// With this variable set, each eye has shadow maps of its own, and no pixel is masked.
const PLAIN: &str = "FULCRUM_PLAIN_EYES";

struct Eye {
    /// As the runtime located it for this frame.
    view: xr::View,
    /// It is fitted to the first view, since a picture of a new size stalls for a long time.
    camera: Option<(Lens, TextureResource)>,
    mask: Mask,
    picture: Picture,
    is_owed: bool,
}

pub(crate) struct Eyes {
    /// What has been drawn that the engine has not yet counted.
    pub drawn: RenderPassStatistics,
    eyes: [Eye; 2],
    cameras: Option<Cameras>,
    shadows: Shadows,
    mirror: Option<(GpuFrameBuffer, (u32, u32))>,
    size: [u32; 2],
    /// The share of that size at which the cameras draw.
    scale: f32,
    /// Metres to the near and the far plane.
    clip: [f32; 2],
    is_plain: bool,
}

impl Eyes {
    pub fn new(
        runtime: &Runtime,
        session: &xr::Session<xr::OpenGL>,
        server: &dyn GraphicsServer,
        render_scale: f32,
    ) -> Result<Self, XrError> {
        let formats = session.enumerate_swapchain_formats()?;
        if !formats.contains(&glow::SRGB8_ALPHA8) {
            return Err(XrError::NoOpenGl("sRGB pictures from OpenGL"));
        }
        let depth = (DEPTH_FORMATS.into_iter()).find(|(format, _)| {
            runtime.offered.khr_composition_layer_depth && formats.contains(format)
        });
        let eye = runtime.eye()?;
        let sides = [
            (eye.recommended_image_rect_width, eye.max_image_rect_width),
            (eye.recommended_image_rect_height, eye.max_image_rect_height),
        ];
        let size = sides.map(|(recommended, largest)| {
            ((recommended as f32 * render_scale) as u32).min(largest).max(1)
        });
        let eye = || {
            let picture = Picture::new(session, server, size, depth)?;
            Ok::<_, xr::sys::Result>(Eye {
                view: Default::default(),
                camera: None,
                mask: Mask::default(),
                picture,
                is_owed: false,
            })
        };
        let (eyes, shadows) = ([eye()?, eye()?], Shadows::default());
        Ok(Self {
            drawn: Default::default(),
            eyes,
            cameras: None,
            shadows,
            mirror: None,
            size,
            scale: 1.0,
            clip: [0.0; 2],
            is_plain: std::env::var_os(PLAIN).is_some(),
        })
    }

    pub fn ask_for_masks(&mut self, session: &xr::Session<xr::OpenGL>) {
        self.eyes.iter_mut().zip(0..).for_each(|(eye, side)| eye.mask.ask(session, side));
    }

    pub fn set_scale(&mut self, scale: f32) {
        if std::mem::replace(&mut self.scale, scale) != scale {
            for eye in &mut self.eyes {
                eye.camera = None;
                eye.mask.forget_view();
            }
        }
    }

    /// Points the cameras for `views`. With none, the scene's own camera draws.
    pub fn aim(
        &mut self,
        views: Option<[xr::View; 2]>,
        centring: &Isometry3<f32>,
        context: &mut PluginContext,
    ) {
        self.end_frame(context);
        self.eyes.iter_mut().for_each(|eye| eye.is_owed = false);
        if !self.cameras.as_ref().is_some_and(|cameras| cameras.exist(context.scenes)) {
            self.cameras.take().into_iter().for_each(|old| old.remove(context.scenes));
            self.cameras = views.and_then(|_| Cameras::add(context.scenes));
        }
        let (Some(cameras), GraphicsContext::Initialized(graphics)) =
            (&self.cameras, &mut *context.graphics_context)
        else {
            return;
        };
        let (graph, renderer) = (&mut context.scenes[cameras.scene].graph, &mut graphics.renderer);
        graph[cameras.replaced].set_enabled(views.is_none());
        for eye in cameras.eyes {
            graph[eye].set_enabled(views.is_some());
        }
        let Some(views) = views else { return };
        let room = cameras.play_space(graph) * centring;
        let projection = graph[cameras.replaced].projection_value();
        let (z_near, z_far) = (projection.z_near().min(NEAREST), projection.z_far());
        self.clip = [z_near, z_far];
        for ((eye, view), camera) in self.eyes.iter_mut().zip(views).zip(cameras.eyes) {
            let (lens, target) = eye.camera.get_or_insert_with(|| {
                fitted(&view.fov, self.size.map(|it| (it as f32 * self.scale) as u32))
            });
            *lens = lens.zoomed_to(&view.fov);
            (eye.view, eye.is_owed) = (view, true);
            let (world, fov) = (room * from_xr(view.pose) * lens.turn, lens.vertical_fov);
            graph[camera]
                .local_transform_mut()
                .set_position(world.translation.vector)
                .set_rotation(world.rotation);
            graph[camera].set_render_target(Some(target.clone()));
            graph[camera].set_projection(Projection::Perspective(PerspectiveProjection {
                fov,
                z_near,
                z_far,
            }));
            if !self.is_plain {
                eye.mask.place((graph, camera), &lens.turn, &view.fov, lens.size);
            }
            graph.update_hierarchical_data_for_descendants(camera);
            graph[camera].calculate_matrices(Vector2::from(lens.size).cast());
        }
        let [left, right] = cameras.eyes.map(|eye| graph[eye].global_position());
        let (place, mask) = (left.lerp(&right, 0.5).into(), *graph[cameras.replaced].render_mask);
        spare_lighting(renderer, !self.is_plain);
        // With no camera drawing into it, the engine shows this picture as we leave it.
        let scene = renderer.scene_data_map.get(&cameras.scene);
        self.mirror = scene.map(|scene| {
            (scene.scene_data.ldr_scene_framebuffer.clone(), renderer.get_frame_size())
        });
        if !self.is_plain {
            self.drawn +=
                self.shadows.draw(context, cameras.scene, &Head { place, clip: self.clip, mask });
        }
    }

    /// Copies an eye's picture to the runtime. Returns true when it was the last of the frame.
    pub fn copy(&mut self, pass: &mut SceneRenderPassContext) -> xr::Result<bool> {
        let Some(cameras) = self.cameras.as_ref().filter(|it| it.scene == pass.scene_handle) else {
            return Ok(false);
        };
        let side =
            cameras.eyes.iter().position(|eye| eye.to_base::<Node>() == pass.observer.handle);
        let Some(Eye { camera: Some((lens, _)), mask, picture, is_owed: is_owed @ true, .. }) =
            side.map(|side| &mut self.eyes[side])
        else {
            return Ok(false);
        };
        picture.submit(pass, lens)?;
        *is_owed = false;
        self.drawn.draw_calls += 1;
        if let (Some(0), Some((window, (width, height)))) = (side, &self.mirror) {
            picture.mirror(pass, window, [*width as i32, *height as i32], mask);
        }
        Ok(self.eyes.iter().all(|eye| !eye.is_owed))
    }

    /// Lends `submit` the layer that shows both pictures.
    pub fn with_layer<T>(
        &self,
        room: &xr::Space,
        submit: impl FnOnce(&xr::CompositionLayerBase<xr::OpenGL>) -> T,
    ) -> T {
        let depths = self.eyes.each_ref().map(|eye| {
            eye.picture.depth().map(|depth| xr::sys::CompositionLayerDepthInfoKHR {
                ty: xr::sys::CompositionLayerDepthInfoKHR::TYPE,
                next: std::ptr::null(),
                sub_image: depth.whole().into_raw(),
                min_depth: 0.0,
                max_depth: 1.0,
                near_z: self.clip[0],
                far_z: self.clip[1],
            })
        });
        let views = [0, 1].map(|side| {
            let Eye { view, picture, .. } = &self.eyes[side];
            let plain = xr::CompositionLayerProjectionView::new().pose(view.pose).fov(view.fov);
            gl::with_depth(plain.sub_image(picture.colour.whole()), depths[side].as_ref())
        });
        submit(&xr::CompositionLayerProjection::new().space(room).views(&views))
    }

    pub fn give_up_depth(&mut self) {
        self.eyes.iter_mut().for_each(|eye| eye.picture.give_up_depth());
    }

    /// Undoes what was changed in the scene for the drawing alone.
    pub fn end_frame(&mut self, context: &mut PluginContext) {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            self.shadows.end_frame(&mut graphics.renderer, context.scenes);
        }
    }

    /// Leaves the scene and the renderer as they were, and the swapchains free to be destroyed.
    pub fn close(&mut self, context: &mut PluginContext) {
        self.end_frame(context);
        self.cameras.take().into_iter().for_each(|cameras| cameras.remove(context.scenes));
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            self.shadows.remove(&mut graphics.renderer);
            spare_lighting(&mut graphics.renderer, false);
            graphics.renderer.graphics_server().finish();
        }
    }
}

fn fitted(fov: &xr::Fovf, size: [u32; 2]) -> (Lens, TextureResource) {
    let lens = Lens::fit(fov, size);
    let [width, height] = lens.size;
    Log::info(format!(
        "An eye is drawn at {width} x {height}, of which {:.1}% is out of its view.",
        lens.waste * 100.0
    ));
    (lens, TextureResource::new_render_target(width, height))
}
