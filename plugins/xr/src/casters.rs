//! What casts the sun's shadows in one frame, and how it is drawn into their maps.

use fulcrum_protocol::prelude::*;
use fyrox::{
    core::{
        ImmutableString,
        color::Color,
        math::{Rect, aabb::AxisAlignedBoundingBox},
    },
    fxhash::FxHashMap,
    graphics::{error::FrameworkError, framebuffer::GpuFrameBuffer},
    material::{
        Material, MaterialResource,
        shader::{Shader, ShaderResource},
    },
    renderer::{
        RenderPassStatistics, SceneRenderPassContext,
        bundle::{BundleRenderContext, RenderDataBundleStorage, RenderDataBundleStorageOptions},
        cache::DynamicSurfaceCache,
        observer::ObserverPosition,
    },
    scene::{
        collider::BitMask,
        mesh::{BatchingMode, Mesh},
        node::NodeTrait,
    },
};
use std::sync::LazyLock;

/// Texels across the smallest thing that is drawn. The shadows' filter is as wide.
const SMALLEST: f32 = 3.0;
/// The shader of the shipped models, which has no holes and moves no vertex.
const SOLID: &str = "Fulcrum surfaces";

static PASS: LazyLock<ImmutableString> = LazyLock::new(|| "DirectionalShadow".into());

/// What is kept from frame to frame.
pub(crate) struct Finder {
    solid: MaterialResource,
    sprites: DynamicSurfaceCache,
}

impl Default for Finder {
    fn default() -> Self {
        let shader = Shader::from_string(include_str!("shaders/caster.shader")).unwrap_or_default();
        let solid = Material::from_shader(ShaderResource::new_embedded(shader));
        Self { solid: MaterialResource::new_embedded(solid), sprites: Default::default() }
    }
}

pub(crate) struct Casters {
    all: RenderDataBundleStorage,
    /// Of those that can be left out of a map.
    bounds: FxHashMap<Handle<Node>, AxisAlignedBoundingBox>,
    /// Each with its place among the maps, and the widest first.
    cascades: [(i32, ObserverPosition); 3],
}

fn is_solid(material: &MaterialResource) -> bool {
    let is_ours = |it: &Material| {
        it.shader().data_ref().as_loaded_ref().is_some_and(|it| it.definition.name == SOLID)
    };
    material.data_ref().as_loaded_ref().is_some_and(is_ours)
}

impl Finder {
    pub fn find(
        &mut self,
        graph: &Graph,
        mask: BitMask,
        seconds: f32,
        [first, second, third]: [ObserverPosition; 3],
    ) -> Casters {
        // Each map holds all that a narrower one does, so the scene is walked once, for the widest.
        let mut cascades = [(0, first), (1, second), (2, third)];
        cascades.sort_by(|a, b| b.1.z_far.total_cmp(&a.1.z_far));
        self.sprites.clear();
        let mut all = RenderDataBundleStorage::from_graph(
            graph,
            mask,
            seconds,
            &cascades[0].1,
            PASS.clone(),
            RenderDataBundleStorageOptions { collect_lights: false },
            &mut self.sprites,
        );
        for bundle in all.bundles.iter_mut().filter(|bundle| is_solid(&bundle.material)) {
            bundle.material = self.solid.clone();
        }
        // The bounds of a batch, or of a terrain's chunk, are not those of its node.
        let bounds = (all.bundles.iter().flat_map(|bundle| &bundle.instances))
            .filter_map(|instance| graph.try_get_of_type::<Mesh>(instance.node_handle).ok())
            .filter(|mesh| mesh.frustum_culling() && mesh.batching_mode() == BatchingMode::None)
            .map(|mesh| (mesh.handle(), mesh.world_bounding_box()))
            .collect();
        Casters { all, bounds, cascades }
    }
}

/// Whether a box would show in a cascade's map, which is `side` texels across.
fn shows(bounds: &AxisAlignedBoundingBox, cascade: &ObserverPosition, side: i32) -> bool {
    let to_map = &cascade.view_projection_matrix;
    let half = to_map.fixed_view::<2, 3>(0, 0).abs() * bounds.half_extents();
    let gap = to_map.transform_point(&bounds.center().into()).xy().coords.abs() - half;
    gap.max() <= 1.0 && half.max() * side as f32 >= SMALLEST
}

impl Casters {
    /// `maps` has the three side by side, each `side` texels across.
    pub fn draw(
        mut self,
        pass: SceneRenderPassContext,
        maps: &GpuFrameBuffer,
        side: i32,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let mut drawn = RenderPassStatistics::default();
        maps.clear(Rect::new(0, 0, 3 * side, side), None, Some(1.0), None);
        for (place, cascade) in self.cascades {
            let is_in = |node| self.bounds.get(&node).is_none_or(|it| shows(it, &cascade, side));
            self.all.observer_position = cascade.clone();
            let context = BundleRenderContext {
                texture_cache: pass.texture_cache,
                render_pass_name: &PASS,
                frame_buffer: maps,
                viewport: Rect::new(place * side, 0, side, side),
                uniform_memory_allocator: pass.uniform_memory_allocator,
                resource_manager: pass.resource_manager,
                use_pom: false,
                light_position: &Vector3::zeros(),
                ambient_light: Color::WHITE,
                scene_depth: None,
                renderer_resources: pass.renderer_resources,
            };
            drawn += self.all.render_to_frame_buffer(
                pass.server,
                pass.geometry_cache,
                pass.shader_cache,
                |bundle| bundle.instances.iter().any(|it| is_in(it.node_handle)),
                |instance| is_in(instance.node_handle),
                context,
            )?;
        }
        Ok(drawn)
    }
}
