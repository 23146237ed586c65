//! The sun's cascaded shadow maps, drawn once for both eyes, and steady as the head moves.
//!
//! The engine fits its cascades to each camera's frustum, so their edges crawl and differ by eye.
//! Ours are balls round the head, which move only by whole texels. While the eyes are drawn, the
//! sun is marked as casting no shadows, and our lighting shader stands in for the engine's.

use crate::{
    casters::{Finder, Head},
    gl,
    lender::Lender,
    shader,
};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::{algebra::Matrix4, log::Log},
    engine::GraphicsContext,
    graphics::{
        error::FrameworkError,
        framebuffer::{Attachment, GpuFrameBuffer},
        gpu_program::{ShaderProperty, ShaderPropertyKind as Kind, ShaderResourceDefinition},
        gpu_texture::PixelKind,
    },
    renderer::{
        RenderPassStatistics, Renderer, cache::shader::RenderPassContainer,
        observer::ObserverPosition,
    },
    scene::{
        Scene, SceneContainer,
        light::directional::{DirectionalLight, FrustumSplitOptions},
    },
};

/// A texture unit that the engine leaves alone.
const UNIT: usize = 15;
/// Metres towards the sun, beyond a cascade, from which a thing still casts its shadow into it.
const REACH: f32 = 200.0;
/// Texels at each edge of a map that its ball leaves for the filter and the snapping.
const MARGIN: f32 = 8.0;

#[derive(Default)]
pub(crate) struct Shadows {
    /// The engine's own shader, while ours is in its place.
    replaced: Option<RenderPassContainer>,
    /// The three maps side by side, and the texels across each.
    maps: Option<(GpuFrameBuffer, usize)>,
    finder: Finder,
    lender: Lender,
    /// While it is marked as casting no shadows.
    sun: Option<(Handle<Scene>, Handle<DirectionalLight>)>,
    has_failed: bool,
}

/// Its Y is the way that the engine lights from, though a parent's uneven scale has sheared its axes.
fn turn_of(sun: &DirectionalLight) -> UnitQuaternion<f32> {
    let rigid = fulcrum_bodies::rigid_part(&sun.global_transform()).rotation;
    let shear = UnitQuaternion::rotation_between(&(rigid * Vector3::y()), &sun.up_vector());
    shear.unwrap_or_default() * rigid
}

/// The view from the sun of a ball round `centre`, in a map `side` texels across.
pub(crate) fn cascade(
    sun: &UnitQuaternion<f32>,
    centre: Point3<f32>,
    radius: f32,
    side: f32,
) -> ObserverPosition {
    let texel = 2.0 * radius / (side - 2.0 * MARGIN);
    let snapped = sun * (sun.inverse() * centre).map(|metres| (metres / texel).round() * texel);
    let (half, eye) = (texel * side / 2.0, snapped + sun * Vector3::y() * (radius + REACH));
    // Looking along +Z, as the engine's own does, gives the faces the winding that materials cull by.
    let view_matrix = Matrix4::look_at_lh(&eye, &(eye + (eye - snapped)), &(sun * Vector3::z()));
    let z_far = 2.0 * half + REACH;
    let projection_matrix = Matrix4::new_orthographic(-half, half, -half, half, 0.0, z_far);
    ObserverPosition {
        translation: eye.coords,
        z_near: 0.0,
        z_far,
        view_matrix,
        projection_matrix,
        view_projection_matrix: projection_matrix * view_matrix,
    }
}

fn uniforms(
    direction: Vector3<f32>,
    centre: Vector3<f32>,
    radii: [f32; 3],
    to_maps: Vec<Matrix4<f32>>,
) -> ShaderResourceDefinition {
    let members = [
        ("toMaps", Kind::Matrix4Array { value: to_maps, max_len: 3 }),
        ("direction", Kind::Vector3 { value: direction }),
        ("centre", Kind::Vector3 { value: centre }),
        ("radii", Kind::Vector3 { value: radii.into() }),
    ];
    shader::group("sun", members.map(|(name, kind)| ShaderProperty::new(name, kind)).into())
}

impl Shadows {
    /// Takes over the scene's first directional light that casts shadows for one frame, and draws its maps.
    pub fn draw(
        &mut self,
        context: &mut PluginContext,
        scene: Handle<Scene>,
        head: &Head,
    ) -> RenderPassStatistics {
        self.try_draw(context, scene, head).unwrap_or_else(|cause| {
            Log::warn(format!("Shadows will differ between the eyes: {cause}"));
            self.has_failed = true;
            Default::default()
        })
    }

    fn try_draw(
        &mut self,
        context: &mut PluginContext,
        scene: Handle<Scene>,
        head: &Head,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let GraphicsContext::Initialized(graphics) = context.graphics_context else {
            return Ok(Default::default());
        };
        let (renderer, graph) = (&mut graphics.renderer, &mut context.scenes[scene].graph);
        let quality = renderer.get_quality_settings().csm_settings;
        let sun = graph
            .linear_iter_mut()
            .filter_map(|node| node.cast_mut::<DirectionalLight>())
            .find(|light| {
                light.cast_shadows() && light.global_visibility() && light.is_globally_enabled()
            });
        let Some(sun) = sun.filter(|_| quality.enabled && !self.has_failed) else {
            return Ok(Default::default());
        };
        let maps = self.prepare(renderer, quality.size)?;
        let radii = match sun.csm_options.split_options {
            FrustumSplitOptions::Absolute { far_planes } => far_planes,
            FrustumSplitOptions::Relative { fractions } => {
                fractions.map(|share| share * head.clip[1])
            }
        }
        .map(|radius| radius.max(0.1));
        let turn = turn_of(sun);
        let cascades = radii.map(|radius| cascade(&turn, head.place, radius, quality.size as f32));
        let to_maps = cascades.iter().map(|it| it.view_projection_matrix).collect();
        // The engine sends the defaults of a block that it does not know.
        if let Some(block) =
            renderer.renderer_resources.shaders.directional_light.resources.last_mut()
        {
            *block = uniforms(turn * Vector3::y(), head.place.coords, radii, to_maps);
        }
        sun.set_cast_shadows(false);
        self.sun = Some((scene, sun.handle().transmute()));
        let casters = self.finder.find((scene, graph), head, context.elapsed_time, cascades);
        self.lender.lend(renderer, context.resource_manager, move |pass| {
            maps.depth_attachment().and_then(|it| gl::bind(pass.server, &it.texture, UNIT as u32));
            casters.draw(pass, &maps, quality.size as i32)
        })
    }

    /// Returns the maps.
    fn prepare(
        &mut self,
        renderer: &mut Renderer,
        side: usize,
    ) -> Result<GpuFrameBuffer, FrameworkError> {
        let server = &*renderer.server;
        let maps = match self.maps.take() {
            Some((maps, old)) if old == side => maps,
            _ => {
                let depth =
                    server.create_2d_render_target("Sun", PixelKind::D32F, 3 * side, side)?;
                server.create_frame_buffer(Some(Attachment::depth(depth)), Vec::new())?
            }
        };
        if self.replaced.is_none() {
            let slot = &mut renderer.renderer_resources.shaders.directional_light;
            let block = uniforms(Vector3::zeros(), Vector3::zeros(), [0.0; 3], Vec::new());
            let more = [shader::texture("sunMaps", UNIT), block];
            let mut ours = shader::derived(server, slot, more, include_str!("shaders/sun.frag"))?;
            // The engine would refuse to draw with a texture that it does not bind itself.
            ours.resources.retain(|resource| resource.binding != UNIT);
            self.replaced = Some(std::mem::replace(slot, ours));
        }
        Ok(self.maps.insert((maps, side)).0.clone())
    }

    /// Gives the sun back to the engine. Call it when the frame has been drawn.
    pub fn end_frame(&mut self, renderer: &mut Renderer, scenes: &mut SceneContainer) {
        let Some((scene, sun)) = self.sun.take() else { return };
        if let Some(sun) =
            scenes.try_get_mut(scene).ok().and_then(|it| it.graph.try_get_mut(sun).ok())
        {
            sun.set_cast_shadows(true);
        }
        let shader = &mut renderer.renderer_resources.shaders.directional_light;
        if let Some(block) = shader.resources.last_mut() {
            *block = uniforms(Vector3::zeros(), Vector3::zeros(), [0.0; 3], Vec::new());
        }
    }

    pub fn remove(&mut self, renderer: &mut Renderer) {
        if let Some(own) = self.replaced.take() {
            renderer.renderer_resources.shaders.directional_light = own;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::scene::{
        base::BaseBuilder,
        light::{BaseLightBuilder, directional::DirectionalLightBuilder},
        pivot::PivotBuilder,
    };

    #[test]
    fn the_maps_look_along_the_light_of_a_sun_whose_parent_is_stretched() {
        let mut graph = Graph::new();
        let sun = DirectionalLightBuilder::new(BaseLightBuilder::new(BaseBuilder::new()));
        let sun = sun.build(&mut graph);
        let parent = PivotBuilder::new(BaseBuilder::new().with_child(sun)).build(&mut graph);
        graph[sun].set_rotation(UnitQuaternion::new(Vector3::x() * 45f32.to_radians()));
        graph[parent].set_scale_xyz(1.0, 3.0, 4.0);
        graph.update_hierarchical_data();
        let up = turn_of(&graph[sun]) * Vector3::y();
        assert!((up - Vector3::new(0.0, 0.6, 0.8)).norm() < 1e-5, "{up}");
    }
}
