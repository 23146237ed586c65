//! Shadow where things meet. It is read from the world and not from the picture, so both eyes agree.

use crate::{
    RenderingPlugin, Scenery,
    field::{Field, SIZE},
};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::{ImmutableString, algebra::Vector4, log::Log},
    fxhash::FxHashMap,
    graphics::{
        error::FrameworkError,
        gpu_texture::{GpuTexture, GpuTextureDescriptor, GpuTextureKind, PixelKind},
    },
    renderer::{
        RenderPassStatistics, SceneRenderPass, SceneRenderPassContext,
        cache::shader::{PropertyGroup, RenderMaterial, RenderPassContainer, binding, property},
    },
    scene::Scene,
};
use std::{any::TypeId, thread::JoinHandle};

/// Metres along the cells of the fine field and of the coarse one.
const CELLS: [f32; 2] = [0.1, 0.4];
/// Cells that the head goes from a field's middle before that is made again.
const STRAY: Vector3<f32> = Vector3::new(9.0, 3.0, 9.0);

#[derive(Default)]
struct Layer {
    /// The middle of the latest that was asked for, and how often the scenery had changed then.
    asked: Option<(Vector3<f32>, u32)>,
    making: Option<JoinHandle<Field>>,
    made: Option<Field>,
    /// With the shader's word for where it is.
    sent: Option<(GpuTexture, Vector4<f32>)>,
}

/// The fields of one scene.
#[derive(Default)]
pub(crate) struct Fields {
    layers: [Layer; 2],
    head: Vector3<f32>,
    /// No field is made until one is wanted, and none is at the lowest quality.
    is_unwanted: bool,
}

impl Fields {
    pub fn follow(&mut self, scenery: &Scenery) {
        let Some(head) = scenery.eye().filter(|it| it.sum().is_finite() && !self.is_unwanted)
        else {
            return;
        };
        self.head = head;
        for (layer, cell) in self.layers.iter_mut().zip(CELLS) {
            let is_stale = layer.asked.is_none_or(|(middle, changes)| {
                changes != scenery.shade_changes
                    || (head - middle).abs().component_div(&STRAY).max() > cell
            });
            if is_stale && layer.making.is_none() {
                let shades = scenery.shades();
                layer.making = Some(std::thread::spawn(move || Field::around(head, cell, &shades)));
                layer.asked = Some((head, scenery.shade_changes));
            }
            // The first is waited for, so that a level does not begin without it.
            if let Some(thread) =
                layer.making.take_if(|it| it.is_finished() || layer.sent.is_none())
            {
                layer.made = thread.join().ok();
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Pass {
    pub scenes: FxHashMap<Handle<Scene>, Fields>,
    shader: Option<RenderPassContainer>,
    has_failed: bool,
}

impl Pass {
    fn draw(
        &mut self,
        pass: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let mut drawn = RenderPassStatistics::default();
        let Some(fields) = self.scenes.get_mut(&pass.scene_handle) else { return Ok(drawn) };
        fields.is_unwanted = self.has_failed || !pass.quality_settings.csm_settings.enabled;
        if fields.is_unwanted {
            return Ok(drawn);
        }
        for Layer { made, sent, .. } in &mut fields.layers {
            let Some(field) = made.take() else { continue };
            let texture = pass.server.create_texture(GpuTextureDescriptor {
                name: "Distances to scenery",
                kind: GpuTextureKind::Volume { width: SIZE[0], height: SIZE[1], depth: SIZE[2] },
                pixel_kind: PixelKind::R8,
                data: Some(&field.distances),
                ..Default::default()
            })?;
            *sent = Some((texture, field.corner.push(field.cell)));
        }
        let [Some((fine, fine_grid)), Some((coarse, coarse_grid))] =
            fields.layers.each_ref().map(|it| it.sent.as_ref())
        else {
            return Ok(drawn);
        };
        let shader = self.shader.take().map_or_else(
            || RenderPassContainer::from_str(pass.server, include_str!("contact.shader")),
            Ok,
        )?;
        let (resources, to_world) = (
            pass.renderer_resources,
            pass.observer.position.view_projection_matrix.try_inverse().unwrap_or_default(),
        );
        let properties = PropertyGroup::from([
            property("toWorld", &to_world),
            property("fine", fine_grid),
            property("coarse", coarse_grid),
            property("head", &fields.head),
        ]);
        let material = RenderMaterial::from([
            binding("depthTexture", (pass.depth_texture, &resources.nearest_clamp_sampler)),
            binding("normalTexture", (pass.normal_texture, &resources.nearest_clamp_sampler)),
            binding("fineField", (fine, &resources.linear_clamp_sampler)),
            binding("coarseField", (coarse, &resources.linear_clamp_sampler)),
            binding("properties", &properties),
        ]);
        drawn += self.shader.insert(shader).run_pass(
            1,
            &ImmutableString::new("Primary"),
            pass.framebuffer,
            &resources.quad,
            pass.observer.viewport,
            &material,
            pass.uniform_buffer_cache,
            Default::default(),
            None,
        )?;
        Ok(drawn)
    }
}

impl SceneRenderPass for Pass {
    fn on_hdr_render(
        &mut self,
        pass: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        Ok(self.draw(pass).unwrap_or_else(|cause| {
            Log::warn(format!("There will be no shadow where things meet: {cause}"));
            self.has_failed = true;
            Default::default()
        }))
    }

    fn source_type_id(&self) -> TypeId {
        TypeId::of::<RenderingPlugin>()
    }
}
