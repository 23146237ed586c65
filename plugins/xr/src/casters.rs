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
    material::{Material, MaterialResource},
    renderer::{
        RenderPassStatistics, SceneRenderPassContext,
        bundle::{BundleRenderContext, RenderDataBundleStorage, RenderDataBundleStorageOptions},
        cache::DynamicSurfaceCache,
        observer::ObserverPosition,
    },
    scene::{
        Scene,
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

/// What the two eyes have in common.
pub(crate) struct Head {
    pub place: Point3<f32>,
    /// Metres to the near and the far plane.
    pub clip: [f32; 2],
    pub mask: BitMask,
}

/// What is kept from frame to frame.
pub(crate) struct Finder {
    solid: MaterialResource,
    sprites: DynamicSurfaceCache,
    scene: Handle<Scene>,
}

impl Default for Finder {
    fn default() -> Self {
        Self {
            solid: crate::shader::material(include_str!("shaders/caster.shader")),
            sprites: Default::default(),
            scene: Handle::NONE,
        }
    }
}

pub(crate) struct Casters {
    all: RenderDataBundleStorage,
    /// Of those that can be left out of a map.
    bounds: FxHashMap<Handle<Node>, AxisAlignedBoundingBox>,
    cascades: [ObserverPosition; 3],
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
        (scene, graph): (Handle<Scene>, &Graph),
        head: &Head,
        seconds: f32,
        cascades: [ObserverPosition; 3],
    ) -> Casters {
        // Each map holds all that a narrower one does, so the scene is walked once, for the widest.
        let widest =
            cascades.iter().fold(&cascades[0], |a, b| if b.z_far > a.z_far { b } else { a });
        // With the eyes' own levels of detail, or a coarser terrain would shade the one that is seen.
        let (translation, [z_near, z_far]) = (head.place.coords, head.clip);
        let widest = ObserverPosition { translation, z_near, z_far, ..widest.clone() };
        let mut walk = |pass: ImmutableString| {
            self.sprites.clear();
            let options = RenderDataBundleStorageOptions { collect_lights: false };
            let sprites = &mut self.sprites;
            RenderDataBundleStorage::from_graph(
                graph, head.mask, seconds, &widest, pass, options, sprites,
            )
        };
        // The engine fills a static batch once, with what is drawn in the first pass that reaches it.
        if std::mem::replace(&mut self.scene, scene) != scene {
            walk("GBuffer".into());
        }
        let mut all = walk(PASS.clone());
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
        for (place, cascade) in (0..).zip(self.cascades) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::{
        core::algebra::Matrix4,
        scene::{
            base::BaseBuilder,
            mesh::{
                MeshBuilder,
                surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            },
            terrain::{Layer, TerrainBuilder},
        },
    };

    /// Under a sun that is straight overhead.
    fn casters_at(place: Point3<f32>, graph: &mut Graph) -> RenderDataBundleStorage {
        graph.update(Vector2::repeat(1.0), 0.0, Default::default());
        let cascade = |radius| crate::shadows::cascade(&Default::default(), place, radius, 1024.0);
        let head = Head { place, clip: [0.02, 1000.0], mask: BitMask::all() };
        let cascades = [4.0, 14.0, 50.0].map(cascade);
        Finder::default().find((Handle::new(0, 1), graph), &head, 0.0, cascades).all
    }

    #[test]
    fn the_terrain_under_the_head_casts_its_shadow_in_the_detail_that_an_eye_sees() {
        let mut graph = Graph::new();
        TerrainBuilder::new(BaseBuilder::new())
            .with_width_chunks(0..1)
            .with_length_chunks(0..1)
            .with_chunk_size(Vector2::repeat(64.0))
            .with_height_map_size(Vector2::repeat(131))
            .with_block_size(Vector2::repeat(33))
            .with_layers(vec![Layer::default()])
            .build(&mut graph);
        let casters = casters_at(Point3::new(8.0, 1.7, 8.0), &mut graph);
        let patches = casters.bundles.iter().flat_map(|bundle| &bundle.instances);
        let narrowest = patches.map(|it| it.world_transform.m11).fold(f32::MAX, f32::min);
        // The engine halves this one within an eighth of an eye's far plane, and again only for an eye inside it.
        assert!((narrowest - 32.0).abs() < 0.1, "{narrowest}");
    }

    #[test]
    fn a_static_batch_keeps_a_part_that_casts_no_shadow() {
        let mut graph = Graph::new();
        let cube = |base| {
            let data = SurfaceResource::new_embedded(SurfaceData::make_cube(Matrix4::identity()));
            MeshBuilder::new(base).with_surfaces(vec![SurfaceBuilder::new(data).build()])
        };
        let pane = cube(BaseBuilder::new().with_cast_shadows(false)).build(&mut graph);
        let wall = cube(BaseBuilder::new()).build(&mut graph);
        let batch = cube(BaseBuilder::new().with_child(pane).with_child(wall));
        batch.with_batching_mode(BatchingMode::Static).build(&mut graph);
        let casters = casters_at(Point3::origin(), &mut graph);
        let triangles = casters.bundles.iter().map(|it| it.data.data_ref().geometry_buffer.len());
        assert_eq!(triangles.sum::<usize>(), 2 * 12);
    }
}
