//! One mesh of the level, and whether it can be drawn as part of another.

use fulcrum_bodies::lineage;
use fulcrum_protocol::{PlaySpace, prelude::*};
use fyrox::{
    core::{algebra::Matrix4, math::aabb::AxisAlignedBoundingBox},
    fxhash::{FxHashSet, hash64},
    material::shader::{ShaderResource, ShaderResourceExtension},
    resource::gltf::material::GLTF_SHADER,
    scene::{
        collider::BitMask,
        mesh::{BatchingMode, Mesh, RenderPath, buffer::VertexAttributeUsage, surface::Surface},
        node::NodeTrait,
    },
};

/// Metres across. A piece that is as large is scenery, and a smaller one is a detail.
const LARGE: f32 = 2.0;
/// Metres along the cells within which details, and scenery, are merged.
const CELLS: [f32; 2] = [12.0, 64.0];

/// What must stay the same for a merged copy to be true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub transform: Matrix4<f32>,
    /// By every camera.
    pub is_drawn: bool,
    surfaces: u64,
}

impl Look {
    pub fn of(mesh: &Mesh) -> Self {
        let mark = |surface: &Surface| {
            let data = surface.data_ref().data_ref();
            let edits = data.as_loaded_ref().map(|it| {
                (it.vertex_buffer.modifications_count(), it.geometry_buffer.modifications_count())
            });
            (surface.data_ref().key(), surface.material().key(), edits)
        };
        let flags = hash64(&(mesh.cast_shadows(), mesh.render_path() == RenderPath::Deferred));
        Self {
            transform: mesh.global_transform(),
            is_drawn: mesh.global_visibility()
                && mesh.is_globally_enabled()
                && *mesh.render_mask == BitMask::all(),
            surfaces: mesh
                .surfaces()
                .iter()
                .fold(flags, |hash, surface| hash64(&(hash, mark(surface)))),
        }
    }
}

/// The surfaces that have one of these are drawn in one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub is_large: bool,
    pub casts_shadows: bool,
    cell: [i32; 3],
    material: u64,
    layout: u64,
}

pub(crate) fn diameter(bounds: &AxisAlignedBoundingBox) -> f32 {
    if bounds.is_valid() { (bounds.max - bounds.min).norm() } else { 0.0 }
}

/// The engine renews its own only when it next steps.
pub(crate) fn bounds(mesh: &Mesh) -> AxisAlignedBoundingBox {
    NodeTrait::local_bounding_box(mesh).transform(&mesh.global_transform())
}

pub(crate) fn is_large(mesh: &Mesh) -> bool {
    diameter(&bounds(mesh)) >= LARGE
}

/// Another shader may depend on a vertex's place in its own model.
fn is_known(shader: &ShaderResource) -> bool {
    [ShaderResource::standard(), ShaderResource::standard_twosides(), GLTF_SHADER.resource.clone()]
        .contains(shader)
        || shader
            .data_ref()
            .as_loaded_ref()
            .is_some_and(|it| it.definition.name.starts_with("Fulcrum "))
}

/// A key for each of its surfaces. None unless all of them can be merged.
pub(crate) fn keys(mesh: &Mesh) -> Option<Vec<Key>> {
    let (bounds, is_large) = (bounds(mesh), is_large(mesh));
    let is_plain = mesh.render_path() == RenderPath::Deferred && mesh.blend_shapes().is_empty();
    if !is_plain
        || !diameter(&bounds).is_normal()
        || !mesh.global_transform().determinant().is_normal()
    {
        return None;
    }
    // Cells are centred on the origin, where a small level is.
    let cell = (bounds.center() / CELLS[usize::from(is_large)]).map(|it| it.round() as i32).into();
    let key = |surface: &Surface| {
        let (data, material) = (surface.data_ref().data_ref(), surface.material().data_ref());
        let vertices = &data.as_loaded_ref()?.vertex_buffer;
        vertices.attribute_view::<[f32; 3]>(VertexAttributeUsage::Position)?;
        let layout = vertices.layout_hash();
        (surface.bones().is_empty() && is_known(material.as_loaded_ref()?.shader())).then(|| Key {
            is_large,
            casts_shadows: mesh.cast_shadows(),
            cell,
            material: surface.material().key(),
            layout,
        })
    };
    mesh.surfaces().iter().map(key).collect()
}

/// The meshes whose drawing the designer, the player and the engine's own savings leave to us.
pub(crate) fn free_meshes(graph: &Graph) -> impl Iterator<Item = &Mesh> {
    let levels =
        graph.linear_iter().filter_map(|node| node.lod_group()).flat_map(|group| &group.levels);
    let detailed: FxHashSet<_> = levels.flat_map(|level| level.objects.iter().copied()).collect();
    let is_spoken_for = move |node: &Node| {
        detailed.contains(&node.handle())
            || node.try_get_script_component::<PlaySpace>().is_some()
            || node.cast::<Mesh>().is_some_and(|it| it.batching_mode() != BatchingMode::None)
    };
    let meshes = graph.linear_iter().filter_map(|node| node.cast::<Mesh>());
    meshes.filter(move |mesh| {
        *mesh.render_mask == BitMask::all()
            && mesh.frustum_culling()
            && !lineage(graph, mesh.handle()).any(&is_spoken_for)
    })
}

/// Whether physics, or a script through physics, is likely to move it.
pub(crate) fn is_mobile(graph: &Graph, node: Handle<Node>) -> bool {
    lineage(graph, node)
        .filter_map(|it| it.cast::<RigidBody>())
        .any(|it| it.body_type() != RigidBodyType::Static)
}

/// Shows or hides a mesh to cameras alone. Scripts go on seeing it as visible, and so do its children.
pub(crate) fn set_drawn(graph: &mut Graph, node: Handle<Node>, is_drawn: bool) {
    if let Ok(node) = graph.try_get_node_mut(node) {
        node.render_mask.set_value_silent(if is_drawn { BitMask::all() } else { BitMask::none() });
    }
}
