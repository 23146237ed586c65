//! A material as either kind of file describes it, and the engine's material for that.

use crate::{look::Released, shader::shader};
use fyrox::{
    core::{
        algebra::{Matrix2x3, Vector3, Vector4},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    material::{Material, MaterialProperty, MaterialResource},
    resource::{gltf::material::GLTF_SHADER, texture::TextureResource},
    scene::{
        base::BaseBuilder,
        graph::Graph,
        mesh::{Mesh, MeshBuilder, RenderPath, surface::Surface},
        node::Node,
    },
};

/// What a texture is for, in the shader's order.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    Colour,
    Normal,
    MetalAndRoughness,
    Emission,
    Occlusion,
    Metal,
    Roughness,
}

const BINDINGS: [&str; 7] = [
    "diffuseTexture",
    "normalTexture",
    "metallicRoughnessTexture",
    "emissionTexture",
    "aoTexture",
    "metallicTexture",
    "roughnessTexture",
];

pub(crate) struct Layer {
    pub slot: Slot,
    pub texture: TextureResource,
    pub uses_second_uvs: bool,
    pub transform: Matrix2x3<f32>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Alpha {
    #[default]
    Opaque,
    /// With its cutoff.
    Masked(f32),
    Blended,
}

/// Colours are linear.
#[derive(Default)]
pub(crate) struct Paint {
    pub colour: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emission: Vector3<f32>,
    pub normal_scale: f32,
    pub occlusion: f32,
    pub alpha: Alpha,
    pub is_two_sided: bool,
    pub is_unlit: bool,
    pub has_vertex_colours: bool,
    pub layers: Vec<Layer>,
}

/// Fyrox's own conversion is a plain power, which is not what its shaders undo.
fn to_srgb([red, green, blue, alpha]: [f32; 4]) -> Color {
    let encode = |linear: f32| match linear {
        ..0.0031308 => 12.92 * linear,
        _ => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
    };
    let [red, green, blue, alpha] =
        [encode(red), encode(green), encode(blue), alpha].map(|it| (it * 255.0).round() as u8);
    Color::from_rgba(red, green, blue, alpha)
}

impl Paint {
    fn base(&self, mut material: Material) -> Material {
        material.set_property("diffuseColor", to_srgb(self.colour));
        material.set_property("metallicFactor", self.metallic);
        material.set_property("roughnessFactor", self.roughness);
        for layer in &self.layers {
            material.bind(BINDINGS[layer.slot as usize], layer.texture.clone());
        }
        material
    }

    /// For a file that was made for Fyrox's glTF shader, where a glow has the surface's colour.
    pub fn for_engine_shader(&self) -> MaterialResource {
        let mut material = self.base(Material::from_shader(GLTF_SHADER.resource.clone()));
        material.set_property("emissionStrength", self.emission);
        MaterialResource::new_embedded(material)
    }

    pub fn material(&self, released: Released) -> MaterialResource {
        let is_blended = self.alpha == Alpha::Blended;
        let mut material = self.base(Material::from_shader(shader(self.is_two_sided, is_blended)));
        material.set_property("emissiveColor", self.emission);
        material.set_property("normalScale", self.normal_scale);
        material.set_property("occlusionStrength", self.occlusion);
        let cutoff = if let Alpha::Masked(cutoff) = self.alpha { cutoff } else { 0.0 };
        material.set_property("alphaCutoff", cutoff);
        material.set_property("blended", is_blended);
        material.set_property("twoSided", self.is_two_sided);
        material.set_property("unlit", self.is_unlit);
        material.set_property("vertexColors", self.has_vertex_colours);
        let mut rows = vec![Vector4::zeros(); 2 * BINDINGS.len()];
        for layer in &self.layers {
            let change = layer.transform - Matrix2x3::identity();
            for row in 0..2 {
                rows[2 * layer.slot as usize + row] =
                    change.row(row).transpose().push(layer.uses_second_uvs.into());
            }
        }
        material.set_property("uvTransforms", MaterialProperty::Vector4Array(rows));
        released.keep_in(&mut material);
        MaterialResource::new_embedded(material)
    }
}

/// Whether a surface cannot go through the engine's deferred pass.
fn is_forward(surface: &Surface) -> bool {
    let material = surface.material().data_ref();
    let properties = material.property_group_ref("properties");
    let is_set = |flag| properties.and_then(|all| all.property_ref(flag)?.as_bool()) == Some(true);
    is_set("blended") || is_set("unlit")
}

/// The engine draws a whole node in one pass. So where a mesh mixes lit, solid surfaces with blended
/// or unlit ones, those go to a new child, which is returned. Doing it again changes nothing.
pub(crate) fn choose_passes(graph: &mut Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let mesh = graph.try_get_mut_of_type::<Mesh>(node).ok()?;
    let (forward, deferred): (Vec<_>, Vec<_>) =
        mesh.surfaces().iter().cloned().partition(is_forward);
    if forward.is_empty() {
        return None;
    } else if deferred.is_empty() {
        mesh.set_render_path(RenderPath::Forward);
        return None;
    }
    mesh.set_surfaces(deferred);
    let child = MeshBuilder::new(BaseBuilder::new().with_name(format!("{}+blended", mesh.name())))
        .with_surfaces(forward)
        .with_blend_shapes(mesh.blend_shapes().to_vec())
        .with_render_path(RenderPath::Forward);
    let child = child.build(graph).to_base();
    graph.link_nodes(child, node);
    Some(child)
}
