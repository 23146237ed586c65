//! The sun's cascaded shadow maps, drawn once for both eyes, and steady as the head moves.
//!
//! The engine fits its cascades to each camera's frustum, so their edges crawl and differ by eye.
//! Ours are balls round the head, which move only by whole texels. While the eyes are drawn, the
//! sun is marked as casting no shadows, and our lighting shader stands in for the engine's.

use crate::{gl, shader};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::{ImmutableString, algebra::Matrix4, color::Color, log::Log, math::Rect},
    graphics::{
        error::FrameworkError,
        framebuffer::{Attachment, GpuFrameBuffer},
        gpu_program::{ShaderProperty, ShaderPropertyKind as Kind, ShaderResourceDefinition},
        gpu_texture::PixelKind,
    },
    renderer::{
        RenderPassStatistics, Renderer, SceneRenderPassContext,
        bundle::{
            BundleRenderContext, RenderDataBundleStorage, RenderDataBundleStorageOptions,
            SurfaceInstanceData,
        },
        cache::shader::RenderPassContainer,
        observer::ObserverPosition,
    },
    scene::{
        Scene, SceneContainer,
        collider::BitMask,
        light::directional::{DirectionalLight, FrustumSplitOptions},
        mesh::{BatchingMode, Mesh},
        node::NodeTrait,
    },
};

/// A texture unit that the engine leaves alone.
const UNIT: usize = 15;
/// Metres towards the sun, beyond a cascade, from which a thing still casts its shadow into it.
const REACH: f32 = 200.0;
/// Texels at each edge of a map that its ball leaves for the filter and the snapping.
const MARGIN: f32 = 8.0;

/// This frame's maps.
struct Plan {
    sun: (Handle<Scene>, Handle<DirectionalLight>),
    cascades: [ObserverPosition; 3],
    mask: BitMask,
}

#[derive(Default)]
pub(crate) struct Shadows {
    /// The engine's own shader, while ours is in its place.
    replaced: Option<RenderPassContainer>,
    /// The three maps side by side, and the texels across each.
    maps: Option<(GpuFrameBuffer, usize)>,
    plan: Option<Plan>,
    has_failed: bool,
}

/// The view from the sun of a ball round `centre`, in a map `side` texels across.
fn cascade(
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

/// Makes `casters` those of `cascade`, by leaving out the meshes that are beside its map.
fn narrow(casters: &mut RenderDataBundleStorage, cascade: &ObserverPosition, graph: &Graph) {
    let to_map = &cascade.view_projection_matrix;
    let spread = to_map.fixed_view::<2, 3>(0, 0).abs();
    // The bounds of a batch, or of a terrain's chunk, are not those of its node.
    let is_beside = |instance: &SurfaceInstanceData| {
        graph.try_get_of_type::<Mesh>(instance.node_handle).is_ok_and(|mesh| {
            let bounds = mesh.world_bounding_box();
            let gap = to_map.transform_point(&bounds.center().into()).xy().coords.abs()
                - spread * bounds.half_extents();
            mesh.frustum_culling() && mesh.batching_mode() == BatchingMode::None && gap.max() > 1.0
        })
    };
    casters.observer_position = cascade.clone();
    casters.bundles.retain_mut(|bundle| {
        bundle.instances.retain(|instance| !is_beside(instance));
        !bundle.instances.is_empty()
    });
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
    /// Takes over the scene's first directional light that casts shadows, for one frame. Returns
    /// whether there are maps to draw.
    pub fn plan(
        &mut self,
        renderer: &mut Renderer,
        (scene, graph): (Handle<Scene>, &mut Graph),
        head: Point3<f32>,
        (z_far, mask): (f32, BitMask),
    ) -> bool {
        let quality = renderer.get_quality_settings().csm_settings;
        let sun = graph
            .linear_iter_mut()
            .filter_map(|node| node.cast_mut::<DirectionalLight>())
            .find(|light| {
                light.cast_shadows() && light.global_visibility() && light.is_globally_enabled()
            });
        let Some(sun) = sun.filter(|_| quality.enabled && !self.has_failed) else { return false };
        if let Err(cause) = self.prepare(renderer, quality.size) {
            Log::warn(format!("Shadows will differ between the eyes: {cause}"));
            self.has_failed = true;
            return false;
        }
        let radii = match sun.csm_options.split_options {
            FrustumSplitOptions::Absolute { far_planes } => far_planes,
            FrustumSplitOptions::Relative { fractions } => fractions.map(|share| share * z_far),
        }
        .map(|radius| radius.max(0.1));
        let turn = fulcrum_bodies::rigid_part(&sun.global_transform()).rotation;
        let cascades = radii.map(|radius| cascade(&turn, head, radius, quality.size as f32));
        let to_maps = cascades.iter().map(|it| it.view_projection_matrix).collect();
        // The engine sends the defaults of a block that it does not know.
        if let Some(block) =
            renderer.renderer_resources.shaders.directional_light.resources.last_mut()
        {
            *block = uniforms(turn * Vector3::y(), head.coords, radii, to_maps);
        }
        sun.set_cast_shadows(false);
        self.plan = Some(Plan { sun: (scene, sun.handle().transmute()), cascades, mask });
        true
    }

    fn prepare(&mut self, renderer: &mut Renderer, side: usize) -> Result<(), FrameworkError> {
        let server = &*renderer.server;
        if self.maps.as_ref().is_none_or(|(_, old)| *old != side) {
            let depth = server.create_2d_render_target("Sun", PixelKind::D32F, 3 * side, side)?;
            let maps = server.create_frame_buffer(Some(Attachment::depth(depth)), Vec::new())?;
            self.maps = Some((maps, side));
        }
        if self.replaced.is_none() {
            let slot = &mut renderer.renderer_resources.shaders.directional_light;
            let block = uniforms(Vector3::zeros(), Vector3::zeros(), [0.0; 3], Vec::new());
            let more = [shader::texture("sunMaps", UNIT), block];
            let mut ours = shader::derived(server, slot, more, include_str!("shaders/sun.frag"))?;
            // The engine would refuse to draw with a texture that it does not bind itself.
            ours.resources.retain(|resource| resource.binding != UNIT);
            self.replaced = Some(std::mem::replace(slot, ours));
        }
        Ok(())
    }

    /// Draws the maps. Call it before either eye is drawn.
    pub fn draw(
        &self,
        pass: &mut SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let mut drawn = RenderPassStatistics::default();
        let Some((plan, (maps, side))) = self.plan.as_ref().zip(self.maps.as_ref()) else {
            return Ok(drawn);
        };
        let (name, side) = (ImmutableString::new("DirectionalShadow"), *side as i32);
        maps.clear(Rect::new(0, 0, 3 * side, side), None, Some(1.0), None);
        // Each map holds all that a narrower one does, so the scene is walked once, for the widest.
        let mut cascades = [0, 1, 2].map(|index| (index as i32 * side, &plan.cascades[index]));
        cascades.sort_by(|a, b| b.1.z_far.total_cmp(&a.1.z_far));
        let mut casters = RenderDataBundleStorage::from_graph(
            &pass.scene.graph,
            plan.mask,
            pass.elapsed_time,
            cascades[0].1,
            name.clone(),
            RenderDataBundleStorageOptions { collect_lights: false },
            pass.dynamic_surface_cache,
        );
        for (left, cascade) in cascades {
            narrow(&mut casters, cascade, &pass.scene.graph);
            let context = BundleRenderContext {
                texture_cache: pass.texture_cache,
                render_pass_name: &name,
                frame_buffer: maps,
                viewport: Rect::new(left, 0, side, side),
                uniform_memory_allocator: pass.uniform_memory_allocator,
                resource_manager: pass.resource_manager,
                use_pom: false,
                light_position: &Vector3::zeros(),
                ambient_light: Color::WHITE,
                scene_depth: None,
                renderer_resources: pass.renderer_resources,
            };
            let (geometry, shaders) = (&mut *pass.geometry_cache, &mut *pass.shader_cache);
            drawn += casters.render_to_frame_buffer(
                pass.server,
                geometry,
                shaders,
                |_| true,
                |_| true,
                context,
            )?;
        }
        maps.depth_attachment().and_then(|maps| gl::bind(pass.server, &maps.texture, UNIT as u32));
        Ok(drawn)
    }

    /// Gives the sun back to the engine. Call it when the frame has been drawn.
    pub fn end_frame(&mut self, renderer: &mut Renderer, scenes: &mut SceneContainer) {
        let Some(Plan { sun: (scene, sun), .. }) = self.plan.take() else { return };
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
