//! The visibility mask: skips the pixels that a lens hides, and those of a camera that are beyond its eye's view.
//!
//! They are given a depth before anything else is drawn, so no surface is shaded there. It is the depth
//! of the engine's full-screen lighting, which is told to pass over any pixel that has it.

use crate::{runtime::STEREO, shader};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::math::{TriangleDefinition, aabb::AxisAlignedBoundingBox},
    graphics::CompareFunc,
    renderer::{
        Renderer,
        bundle::{RenderContext, SurfaceInstanceData},
    },
    scene::{
        base::{Base, BaseBuilder},
        camera::Camera,
        mesh::{
            RenderPath,
            buffer::{TriangleBuffer, VertexBuffer},
            surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource},
            vertex::SimpleVertex,
        },
        node::{NodeTrait, RdcControlFlow},
        pivot::Pivot,
    },
};
use openxr as xr;
use std::ops::{Deref, DerefMut};

/// Pixels beyond the eye's view that are still drawn, for the anti-aliasing to read.
const MARGIN: f32 = 10.0;
/// Beyond any camera's picture, on the eye's image plane.
const FAR_OUT: f32 = 30.0;

/// On the eye's image plane, 1 m ahead of it: to the right, and up.
type Place = Vector2<f32>;

pub(crate) struct Mask {
    /// What the lens hides.
    hidden: Vec<[Place; 3]>,
    /// The lowest and the highest corner of the view that `surface` was made for.
    view: [Place; 2],
    surface: Surface,
}

impl Default for Mask {
    fn default() -> Self {
        let material = shader::material(include_str!("shaders/mask.shader"));
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::default()));
        Self {
            hidden: Vec::new(),
            view: Default::default(),
            surface: surface.with_material(material).build(),
        }
    }
}

impl Mask {
    /// Asks what the lens hides. A runtime that will not say hides nothing.
    pub fn ask(&mut self, session: &xr::Session<xr::OpenGL>, side: u32) {
        let kind = xr::VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH;
        let is_offered = session.instance().exts().khr_visibility_mask.is_some();
        let mesh =
            is_offered.then(|| session.get_visibility_mask_khr(STEREO, side, kind).ok()).flatten();
        self.hidden.clear();
        self.forget_view();
        let Some(mesh) = mesh else { return };
        let corner =
            |index: u32| mesh.vertices.get(index as usize).map(|it| Place::new(it.x, it.y));
        let triangle = |&[a, b, c]: &[u32; 3]| Some([corner(a)?, corner(b)?, corner(c)?]);
        self.hidden.extend(mesh.indices.as_chunks().0.iter().filter_map(triangle));
    }

    /// Hangs it before `camera`, which has `turn` in the eye's frame and draws the eye's view at about `size`.
    pub fn place(
        &mut self,
        (graph, camera): (&mut Graph, Handle<Camera>),
        turn: &UnitQuaternion<f32>,
        fov: &xr::Fovf,
        size: [u32; 2],
    ) {
        let view = [[fov.angle_left, fov.angle_down], [fov.angle_right, fov.angle_up]]
            .map(|angles| Place::from(angles.map(crate::lens::tangent)));
        if std::mem::replace(&mut self.view, view) != view {
            self.shape((view[1] - view[0]).component_div(&Vector2::from(size).cast()) * MARGIN);
        }
        let node = graph[camera].children().first().copied().unwrap_or_else(|| {
            let base = BaseBuilder::new().with_name("Lens mask").build_base();
            let node = graph.add_node(Node::new(Blind { base, surface: self.surface.clone() }));
            graph.link_nodes(node, camera);
            node
        });
        graph[node].set_rotation(turn.inverse());
    }

    /// Has it shaped again for the next frame.
    pub fn forget_view(&mut self) {
        self.view = Default::default();
    }

    fn shape(&self, margin: Place) {
        let corners = |[low, high]: [Place; 2]| {
            [low, Place::new(high.x, low.y), high, Place::new(low.x, high.y)]
        };
        let inner = corners([self.view[0] - margin, self.view[1] + margin]);
        let outer = corners([-FAR_OUT, FAR_OUT].map(Place::repeat));
        let frame = [[0, 1], [1, 2], [2, 3], [3, 0]]
            .map(|[a, b]| [[inner[a], inner[b], outer[b]], [inner[a], outer[b], outer[a]]]);
        let places = frame.as_flattened().iter().chain(&self.hidden).flatten();
        let vertices: Vec<_> = places.map(|it| SimpleVertex::new(-it.x, it.y, 1.0)).collect();
        let count = vertices.len();
        let triangles =
            (0..count as u32).step_by(3).map(|it| TriangleDefinition([it, it + 1, it + 2]));
        // A whole new one, since the engine sends new buffers only if their count of changes is new.
        *self.surface.data_ref().data_ref() = SurfaceData::new(
            VertexBuffer::new(count, vertices).unwrap_or_default(),
            TriangleBuffer::new(triangles.collect()),
        );
    }

    /// Whether the lens hides a point, given in halves of the view from its middle.
    pub fn hides(&self, point: Vector2<f32>) -> bool {
        let [low, high] = self.view;
        let place = (low + high + (high - low).component_mul(&point)) / 2.0;
        self.hidden.iter().any(|[a, b, c]| {
            let sides =
                [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp(&(place - from)));
            sides.iter().all(|&it| it > 0.0) || sides.iter().all(|&it| it < 0.0)
        })
    }
}

/// Has the engine's ambient and directional light pass over what is masked, or light every pixel again.
pub(crate) fn spare_lighting(renderer: &mut Renderer, is_spared: bool) {
    let shaders = &mut renderer.renderer_resources.shaders;
    for shader in [&mut shaders.ambient_light, &mut shaders.directional_light] {
        if let Some(pass) = shader.render_passes.get_mut(&shader::pass_name()) {
            pass.draw_params.depth_test = is_spared.then_some(CompareFunc::NotEqual);
        }
    }
}

/// Draws a mask first, and for its parent camera alone. A mesh would be sorted among the others by its distance.
#[derive(Clone, Debug, Reflect, ComponentProvider)]
#[reflect(derived_type = "Node")]
struct Blind {
    base: Base,
    #[reflect(hidden)]
    surface: Surface,
}

impl Deref for Blind {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.base
    }
}

impl DerefMut for Blind {
    fn deref_mut(&mut self) -> &mut Base {
        &mut self.base
    }
}

/// It is saved as a pivot, since a scene with an unknown kind of node does not open.
impl Visit for Blind {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.base.visit(name, visitor)
    }
}

impl NodeTrait for Blind {
    fn id(&self) -> Uuid {
        Pivot::type_uuid()
    }

    fn local_bounding_box(&self) -> AxisAlignedBoundingBox {
        self.base.local_bounding_box()
    }

    fn world_bounding_box(&self) -> AxisAlignedBoundingBox {
        self.base.world_bounding_box()
    }

    fn collect_render_data(&self, context: &mut RenderContext) -> RdcControlFlow {
        let camera = context.graph.try_get_of_type::<Camera>(self.parent());
        if camera.is_ok_and(|it| it.view_matrix() == context.observer_position.view_matrix) {
            let instance = SurfaceInstanceData {
                world_transform: self.global_transform(),
                node_handle: self.handle(),
                ..Default::default()
            };
            context.storage.push(
                self.surface.data_ref(),
                self.surface.material(),
                RenderPath::Deferred,
                0,
                instance,
            );
        }
        RdcControlFlow::Break
    }
}
