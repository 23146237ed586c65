//! How an instance looks: right side out in a mirror, and unchanged in a level that was saved with
//! Fyrox's own loaders, which read a linear colour as sRGB and left out lights.

use crate::{
    inheritance::{has_own_material, mark_inherited},
    origin::is_stamped,
    shader::for_mirrors,
};
use fyrox::{
    core::{algebra::Vector3, color::Color, math::Matrix4Ext},
    graph::SceneGraph,
    material::{
        Material, MaterialPropertyGroup, MaterialResource, MaterialResourceBinding,
        MaterialResourceExtension,
    },
    scene::{
        graph::Graph,
        mesh::{Mesh, surface::Surface},
    },
};
use std::collections::HashMap;

/// A group that no shader reads. Its properties stand in for the material's own in an older level.
const RELEASED: &str = "released";

/// What Fyrox's own loader makes of a material.
pub(crate) struct Released {
    pub colour: Color,
    pub metallic: f32,
    pub roughness: f32,
    pub glow: Vector3<f32>,
}

impl Released {
    pub fn keep_in(self, material: &mut Material) {
        let mut group = MaterialPropertyGroup::default();
        group.set_property("diffuseColor", self.colour);
        group.set_property("metallicFactor", self.metallic);
        group.set_property("roughnessFactor", self.roughness);
        group.set_property("emissionStrength", self.glow);
        group.set_property("emissiveColor", Vector3::<f32>::zeros());
        group.set_property("vertexColors", false);
        material.bind(RELEASED, MaterialResourceBinding::PropertyGroup(group));
    }
}

fn as_released(material: &MaterialResource) -> Option<MaterialResource> {
    let group = material.state().data()?.property_group_ref(RELEASED)?.clone();
    let copy = material.deep_copy_as_embedded();
    let mut data = copy.data_ref();
    data.unbind(RELEASED);
    for (name, value) in group.properties() {
        data.set_property(name.clone(), value.clone());
    }
    drop(data);
    Some(copy)
}

/// Gives the meshes that were placed with Fyrox's own loaders the colours that those gave them.
pub(crate) fn keep_released_colours(graph: &mut Graph) {
    let mut copies = HashMap::new();
    let older =
        graph.linear_iter_mut().filter(|node| node.resource().is_some() && !is_stamped(node));
    for mesh in older.filter_map(|node| node.cast_mut::<Mesh>()) {
        for index in 0..mesh.surfaces().len() {
            let surface = &mesh.surfaces()[index];
            let material = surface.material();
            let (_, copy) = copies
                .entry(material.key())
                // The original is held, so that no other material takes its key.
                .or_insert_with(|| (material.clone(), as_released(material)));
            if let Some(copy) = copy.clone().filter(|_| !has_own_material(surface)) {
                let surface = &mut mesh.surfaces_mut()[index];
                surface.set_material(copy);
                // Or it would be saved in the level.
                mark_inherited(surface);
            }
        }
    }
}

/// Keeps imported meshes that have a negative scale from being drawn inside out. [`ModelsPlugin`]
/// does this in a game. Global transforms must be current.
///
/// [`ModelsPlugin`]: crate::ModelsPlugin
pub fn show_mirrored(graph: &Graph) {
    show_mirrored_surfaces(graph, |surface| !has_own_material(surface));
}

pub(crate) fn show_mirrored_surfaces(graph: &Graph, is_imported: fn(&Surface) -> bool) {
    let meshes = graph.linear_iter().filter_map(|node| node.cast::<Mesh>());
    let mirrored = meshes.filter(|mesh| mesh.global_transform().basis().determinant() < 0.0);
    for surface in mirrored.flat_map(Mesh::surfaces).filter(|it| is_imported(it)) {
        show_both_windings(surface.material());
    }
}

/// It changes the material for every instance, and so for none that is saved.
fn show_both_windings(material: &MaterialResource) {
    if let Some(material) = material.state().data()
        && let Some(shader) = for_mirrors(material.shader())
    {
        let mut changed = Material::from_shader(shader);
        for (name, binding) in material.bindings() {
            changed.bind(name.clone(), binding.clone());
        }
        *material = changed;
    }
}

/// The engine lights nothing with a spot light that is mirrored. Global transforms must be current.
pub(crate) fn unmirror_lights(graph: &mut Graph) {
    for light in graph.linear_iter_mut().filter(|node| node.is_spot_light() && is_stamped(node)) {
        if light.global_transform().basis().determinant() < 0.0 {
            let scale = **light.local_transform().scale();
            light.set_scale_xyz(-scale.x, scale.y, scale.z);
        }
    }
    graph.update_hierarchical_data();
}
