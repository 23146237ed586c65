//! What is done to a scene so that it is drawn quickly and looks solid. Nothing here feeds the simulation.
#![doc = include_str!("../README.md")]

mod batch;
mod contact;
mod field;
mod piece;
mod scenery;
mod weight;

#[doc(hidden)]
pub use scenery::Scenery;
pub use weight::{Weight, take_drawn};

use fulcrum_protocol::prelude::*;
use fyrox::{
    engine::GraphicsContext, event::Event, fxhash::FxHashMap,
    resource::texture::TextureMinificationFilter, scene::Scene,
};
use std::{cell::RefCell, fmt, rc::Rc};

/// With this variable set, every mesh is drawn by itself and in full.
const PLAIN: &str = "FULCRUM_NO_MERGING";

/// Merges still meshes, thins out far ones, and shades where things meet.
#[derive(Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub struct RenderingPlugin {
    #[visit(skip)]
    scenes: FxHashMap<Handle<Scene>, Scenery>,
    #[visit(skip)]
    contact: Rc<RefCell<contact::Pass>>,
}

impl fmt::Debug for RenderingPlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("RenderingPlugin")
    }
}

/// Some drivers show the edges of a cube map that is filtered anisotropically.
fn hide_sky_seams(scene: &Scene) {
    if let Some(sky) = scene.skybox_ref().and_then(|sky| sky.cubemap_ref())
        && let Some(sky) = sky.state().data()
    {
        sky.set_anisotropy_level(1.0);
        sky.set_minification_filter(TextureMinificationFilter::Linear);
    }
}

impl Plugin for RenderingPlugin {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            self.contact = Rc::default();
            graphics.renderer.add_render_pass(self.contact.clone());
        }
        Ok(())
    }

    // The engine has no call for after a frame, but an event comes before any script's next step.
    fn on_os_event(&mut self, _: &Event<()>, context: PluginContext) -> GameResult {
        for (&scene, scenery) in &mut self.scenes {
            context
                .scenes
                .try_get_mut(scene)
                .into_iter()
                .for_each(|it| scenery.end_frame(&mut it.graph));
        }
        Ok(())
    }

    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        let mut contact = self.contact.borrow_mut();
        self.scenes.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        contact.scenes.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        for (handle, scene) in context.scenes.pair_iter_mut() {
            let scenery = self.scenes.entry(handle).or_insert_with(|| {
                hide_sky_seams(scene);
                Scenery::new(&mut scene.graph, std::env::var_os(PLAIN).is_none())
            });
            scenery.update(&mut scene.graph);
            contact.scenes.entry(handle).or_default().follow(scenery);
        }
        Ok(())
    }
}
