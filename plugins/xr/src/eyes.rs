//! The two cameras, their swapchains, and the window's mirror of the left one.

use crate::{Runtime, XrError, axes::from_xr, lens::Lens, picture::Picture};
use fulcrum_input::EYE_HEIGHT;
use fulcrum_protocol::{PlaySpace, prelude::*};
use fyrox::{
    core::log::Log,
    engine::GraphicsContext,
    graphics::framebuffer::GpuFrameBuffer,
    renderer::SceneRenderPassContext,
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{
        Scene, SceneContainer,
        base::BaseBuilder,
        camera::{Camera, CameraBuilder, PerspectiveProjection, Projection},
    },
};
use openxr as xr;

struct Eye {
    /// As the runtime located it for this frame.
    view: xr::View,
    /// The field of view that the lens was fitted to.
    fov: xr::Fovf,
    lens: Lens,
    target: TextureResource,
    picture: Picture,
    is_owed: bool,
}

/// The cameras in one scene, and the camera that they stand in for.
struct Cameras {
    scene: Handle<Scene>,
    replaced: Handle<Camera>,
    eyes: [Handle<Camera>; 2],
}

pub(crate) struct Eyes {
    eyes: [Option<Eye>; 2],
    cameras: Option<Cameras>,
    mirror: Option<(GpuFrameBuffer, (u32, u32))>,
    size: [u32; 2],
}

impl Eyes {
    pub fn new(
        runtime: &Runtime,
        session: &xr::Session<xr::OpenGL>,
        render_scale: f32,
    ) -> Result<Self, XrError> {
        if !session.enumerate_swapchain_formats()?.contains(&glow::SRGB8_ALPHA8) {
            return Err(XrError::NoOpenGl("sRGB pictures from OpenGL"));
        }
        let eye = runtime.eye()?;
        let sides = [
            (eye.recommended_image_rect_width, eye.max_image_rect_width),
            (eye.recommended_image_rect_height, eye.max_image_rect_height),
        ];
        let size = sides.map(|(recommended, largest)| {
            ((recommended as f32 * render_scale) as u32).min(largest).max(1)
        });
        Ok(Self { eyes: [None, None], cameras: None, mirror: None, size })
    }

    /// Points the cameras for `views`. With none, the scene's own camera draws.
    pub fn aim(
        &mut self,
        session: &xr::Session<xr::OpenGL>,
        views: Option<[xr::View; 2]>,
        centring: &Isometry3<f32>,
        context: &mut PluginContext,
    ) -> xr::Result<()> {
        self.eyes.iter_mut().flatten().for_each(|eye| eye.is_owed = false);
        if !self.cameras.as_ref().is_some_and(|cameras| cameras.exist(context.scenes)) {
            self.remove_cameras(context.scenes);
            self.cameras = views.and_then(|_| Cameras::add(context.scenes));
        }
        let Some(cameras) = &self.cameras else { return Ok(()) };
        let graph = &mut context.scenes[cameras.scene].graph;
        graph[cameras.replaced].set_enabled(views.is_none());
        for eye in cameras.eyes {
            graph[eye].set_enabled(views.is_some());
        }
        let Some(views) = views else { return Ok(()) };
        let room = cameras.play_space(graph) * centring;
        let projection = graph[cameras.replaced].projection_value();
        for ((slot, view), camera) in self.eyes.iter_mut().zip(views).zip(cameras.eyes) {
            let eye = match slot {
                Some(eye) if is_same(&eye.fov, &view.fov) => eye,
                _ => slot.insert(Eye::new(session, view, self.size)?),
            };
            (eye.view, eye.is_owed) = (view, true);
            let world = room * from_xr(view.pose) * eye.lens.turn;
            graph[camera]
                .local_transform_mut()
                .set_position(world.translation.vector)
                .set_rotation(world.rotation);
            graph[camera].set_render_target(Some(eye.target.clone()));
            graph[camera].set_projection(Projection::Perspective(PerspectiveProjection {
                fov: eye.lens.vertical_fov,
                z_near: projection.z_near(),
                z_far: projection.z_far(),
            }));
            graph.update_hierarchical_data_for_descendants(camera);
            graph[camera].calculate_matrices(Vector2::from(eye.lens.size).cast());
        }
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            // With no camera drawing into it, the engine shows this picture as we leave it.
            let scene = graphics.renderer.scene_data_map.get(&cameras.scene);
            self.mirror = scene.map(|scene| {
                (scene.scene_data.ldr_scene_framebuffer.clone(), graphics.renderer.get_frame_size())
            });
        }
        Ok(())
    }

    /// Copies an eye's picture to the runtime. Returns true when it was the last of the frame.
    pub fn copy(&mut self, pass: &mut SceneRenderPassContext) -> xr::Result<bool> {
        let cameras = self.cameras.as_ref().filter(|cameras| cameras.scene == pass.scene_handle);
        let side = cameras.and_then(|cameras| {
            cameras.eyes.iter().position(|eye| eye.to_base::<Node>() == pass.observer.handle)
        });
        let Some(eye) = side.and_then(|side| self.eyes[side].as_mut()).filter(|eye| eye.is_owed)
        else {
            return Ok(false);
        };
        eye.picture.submit(pass, &eye.lens)?;
        eye.is_owed = false;
        if let (Some(0), Some((window, (width, height)))) = (side, &self.mirror) {
            eye.picture.mirror(pass, window, [*width as i32, *height as i32]);
        }
        Ok(self.eyes.iter().flatten().all(|eye| !eye.is_owed))
    }

    pub fn layer_views(&self) -> Vec<xr::CompositionLayerProjectionView<'_, xr::OpenGL>> {
        let eyes = self.eyes.iter().flatten();
        eyes.map(|eye| {
            xr::CompositionLayerProjectionView::new()
                .pose(eye.view.pose)
                .fov(eye.fov)
                .sub_image(eye.picture.whole())
        })
        .collect()
    }

    /// Gives the scene its own camera back.
    pub fn remove_cameras(&mut self, scenes: &mut SceneContainer) {
        let Some(cameras) = self.cameras.take() else { return };
        let Ok(Scene { graph, .. }) = scenes.try_get_mut(cameras.scene) else { return };
        if let Ok(camera) = graph.try_get_mut(cameras.replaced) {
            camera.set_enabled(true);
        }
        graph.remove_nodes(&cameras.eyes);
    }
}

/// Making a new picture stalls for a long time, so a tremor in the field of view is ignored.
fn is_same(a: &xr::Fovf, b: &xr::Fovf) -> bool {
    let differences = [
        a.angle_left - b.angle_left,
        a.angle_right - b.angle_right,
        a.angle_up - b.angle_up,
        a.angle_down - b.angle_down,
    ];
    differences.iter().all(|difference| difference.abs() < 0.002)
}

impl Eye {
    fn new(session: &xr::Session<xr::OpenGL>, view: xr::View, size: [u32; 2]) -> xr::Result<Self> {
        let lens = Lens::fit(&view.fov, size);
        let [width, height] = lens.size;
        Log::info(format!(
            "An eye is drawn at {width} x {height}, of which {:.1}% is out of its view.",
            lens.waste * 100.0
        ));
        let (target, picture) =
            (TextureResource::new_render_target(width, height), Picture::new(session, size)?);
        Ok(Self { view, fov: view.fov, lens, target, picture, is_owed: false })
    }
}

fn player_in(graph: &Graph) -> Option<PlaySpace> {
    graph
        .linear_iter()
        .find_map(|node| node.try_get_script_component::<PlaySpace>())
        .filter(|space| graph.is_valid_handle(space.node))
        .copied()
}

impl Cameras {
    fn add(scenes: &mut SceneContainer) -> Option<Self> {
        scenes.pair_iter_mut().filter(|(_, scene)| *scene.enabled).find_map(
            |(scene, Scene { graph, .. })| {
                let players = player_in(graph)
                    .and_then(|space| graph.try_get_of_type::<Camera>(space.camera).ok());
                let draws_window = |camera: &&Camera| {
                    camera.is_enabled()
                        && camera.is_globally_enabled()
                        && camera.render_target().is_none()
                };
                let camera = players.or_else(|| {
                    graph.linear_iter().filter_map(|node| node.cast::<Camera>()).find(draws_window)
                })?;
                let replaced = camera.handle().transmute();
                let eyes = ["Left eye", "Right eye"].map(|name| {
                    let mut eye = CameraBuilder::new(BaseBuilder::new().with_name(name))
                        .with_exposure(camera.exposure())
                        .build_camera();
                    eye.set_environment(camera.environment_map());
                    eye.set_color_grading_lut(camera.color_grading_lut());
                    eye.set_color_grading_enabled(camera.color_grading_enabled());
                    *eye.render_mask = *camera.render_mask;
                    Node::new(eye)
                });
                Some(Self {
                    scene,
                    replaced,
                    eyes: eyes.map(|eye| graph.add_node(eye).transmute()),
                })
            },
        )
    }

    fn exist(&self, scenes: &SceneContainer) -> bool {
        let all = [self.replaced, self.eyes[0], self.eyes[1]];
        scenes.try_get(self.scene).is_ok_and(|scene| {
            *scene.enabled && all.iter().all(|&camera| scene.graph.is_valid_handle(camera))
        })
    }

    /// The player's play space. Without one, it is level, and under the scene's own camera.
    fn play_space(&self, graph: &Graph) -> Isometry3<f32> {
        let player =
            player_in(graph).filter(|space| space.camera == self.replaced.to_base::<Node>());
        let node = &graph[player.map_or(self.replaced.to_base(), |space| space.node)];
        let heading = node.side_vector();
        let floor =
            node.global_position() - Vector3::y() * if player.is_some() { 0.0 } else { EYE_HEIGHT };
        Isometry3::new(floor, Vector3::y() * (-heading.z).atan2(heading.x))
    }
}
