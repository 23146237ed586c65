//! Draws meshes before the engine's frame begins.
//!
//! The renderer lends its caches of meshes and shaders only to a render pass, and calls one only after a camera. So it
//! is given an empty scene of one pixel, and is stopped as soon as it has called our pass.

use fulcrum_protocol::prelude::*;
use fyrox::{
    asset::manager::ResourceManager,
    graphics::error::FrameworkError,
    renderer::{
        RenderPassStatistics, Renderer, SceneRenderData, SceneRenderPass, SceneRenderPassContext,
    },
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{Scene, base::BaseBuilder, camera::CameraBuilder},
};
use std::{any::TypeId, cell::RefCell, rc::Rc};

type Drawn = Result<RenderPassStatistics, FrameworkError>;

struct Errand<Draw> {
    draw: Option<Draw>,
    drawn: Option<Drawn>,
}

impl<Draw: FnOnce(SceneRenderPassContext) -> Drawn> SceneRenderPass for Errand<Draw> {
    fn on_hdr_render(&mut self, pass: SceneRenderPassContext) -> Drawn {
        self.drawn = self.draw.take().map(|draw| draw(pass));
        Err(FrameworkError::Custom(String::new()))
    }

    fn source_type_id(&self) -> TypeId {
        TypeId::of::<Lender>()
    }
}

pub(crate) struct Lender {
    scene: Scene,
    /// The renderer would drop these with each frame, since the engine does not know the scene.
    buffers: Option<SceneRenderData>,
}

impl Default for Lender {
    fn default() -> Self {
        let mut scene = Scene::new();
        scene.set_skybox(None);
        scene.rendering_options.render_target = Some(TextureResource::new_render_target(1, 1));
        CameraBuilder::new(BaseBuilder::new()).build(&mut scene.graph);
        Self { scene, buffers: None }
    }
}

impl Lender {
    /// Calls `draw` with the renderer's caches. The scene and the camera that come with them mean nothing.
    pub fn lend(
        &mut self,
        renderer: &mut Renderer,
        resources: &ResourceManager,
        draw: impl FnOnce(SceneRenderPassContext) -> Drawn + 'static,
    ) -> Drawn {
        let errand = Rc::new(RefCell::new(Errand { draw: Some(draw), drawn: None }));
        let others = renderer.render_passes().to_vec();
        renderer.clear_render_passes();
        renderer.add_render_pass(errand.clone());
        renderer.scene_data_map.extend(self.buffers.take().map(|it| (Handle::NONE, it)));
        let stop = renderer.render_scene(Handle::NONE, &self.scene, 0.0, 0.0, resources).err();
        self.buffers = renderer.scene_data_map.remove(&Handle::NONE);
        renderer.clear_render_passes();
        others.into_iter().for_each(|pass| renderer.add_render_pass(pass));
        errand.borrow_mut().drawn.take().or(stop.map(Err)).unwrap_or(Ok(Default::default()))
    }
}
