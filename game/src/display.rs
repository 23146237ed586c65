//! Keeps the picture and the sound as the settings say.

use fulcrum_input::{GameSettings, Input, Quality};
use fulcrum_protocol::{PlaySpace, prelude::*};
use fyrox::{
    engine::GraphicsContext,
    renderer::QualitySettings,
    scene::camera::{Camera, Projection},
    window::Fullscreen,
};

#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub(crate) struct DisplayPlugin {
    #[visit(skip)]
    input: Input,
    #[visit(skip)]
    applied: Option<GameSettings>,
}

impl DisplayPlugin {
    pub fn new(input: Input) -> Self {
        Self { input, applied: None }
    }
}

fn quality(level: Quality) -> QualitySettings {
    // Effects in screen space differ between two eyes, and cost the most.
    let mut quality = QualitySettings {
        use_ssao: false,
        light_scatter_enabled: false,
        use_parallax_mapping: false,
        ..QualitySettings::high()
    };
    quality.hdr_settings.bloom_settings.use_bloom = false;
    match level {
        Quality::Low => (quality.csm_settings.enabled, quality.fxaa) = (false, false),
        Quality::Medium => quality.csm_settings.size = 1024,
        Quality::High => {}
    }
    quality
}

impl Plugin for DisplayPlugin {
    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        let GraphicsContext::Initialized(graphics) = context.graphics_context else {
            return Ok(());
        };
        let wanted = self.input.lock().settings.game;
        let old = self.applied.replace(wanted);
        if old.map(|old| old.quality) != Some(wanted.quality) {
            graphics.renderer.set_quality_settings(&quality(wanted.quality))?;
        }
        if old.is_some_and(|old| old.full_screen) != wanted.full_screen {
            graphics
                .window
                .set_fullscreen(wanted.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        for graph in context.scenes.iter_mut().map(|scene| &mut scene.graph) {
            // Hearing goes roughly by the square.
            graph
                .sound_context
                .state()
                .bus_graph_mut()
                .primary_bus_mut()
                .set_gain(wanted.volume.powi(2));
            let space =
                graph.linear_iter().find_map(|node| node.try_get_script_component::<PlaySpace>());
            if let Ok(camera) = graph
                .try_get_mut_of_type::<Camera>(space.map(|space| space.camera).unwrap_or_default())
            {
                if let Projection::Perspective(lens) = camera.projection_mut() {
                    lens.fov = wanted.field_of_view.to_radians();
                }
                // A paused scene does not do this for itself.
                camera.calculate_matrices(graphics.renderer.get_frame_bounds());
            }
        }
        Ok(())
    }
}
