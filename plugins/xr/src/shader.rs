//! Our own materials, and full-screen passes that take their inputs and their blending from one of the engine's.

use fyrox::{
    core::ImmutableString,
    graphics::{
        error::FrameworkError,
        gpu_program::{
            SamplerFallback, SamplerKind, ShaderProperty, ShaderResourceDefinition,
            ShaderResourceKind,
        },
        server::GraphicsServer,
    },
    material::{
        Material, MaterialResource,
        shader::{Shader, ShaderResource},
    },
    renderer::cache::shader::{RenderPassContainer, RenderPassData},
};

const VERTEX: &str = include_str!("shaders/quad.vert");

pub(crate) fn pass_name() -> ImmutableString {
    ImmutableString::new("Primary")
}

/// From the text of a `.shader` file of this crate.
pub(crate) fn material(source: &str) -> MaterialResource {
    let shader = ShaderResource::new_embedded(Shader::from_string(source).unwrap_or_default());
    MaterialResource::new_embedded(Material::from_shader(shader))
}

pub(crate) fn texture(name: &str, binding: usize) -> ShaderResourceDefinition {
    let (kind, fallback) = (SamplerKind::Sampler2D, SamplerFallback::White);
    ShaderResourceDefinition {
        name: name.into(),
        kind: ShaderResourceKind::Texture { kind, fallback },
        binding,
    }
}

/// A second block of uniforms, after the engine's `properties`.
pub(crate) fn group(name: &str, members: Vec<ShaderProperty>) -> ShaderResourceDefinition {
    ShaderResourceDefinition {
        name: name.into(),
        kind: ShaderResourceKind::PropertyGroup(members),
        binding: 1,
    }
}

/// `base`, with more inputs and another fragment shader.
pub(crate) fn derived(
    server: &dyn GraphicsServer,
    base: &RenderPassContainer,
    more: [ShaderResourceDefinition; 2],
    fragment: &str,
) -> Result<RenderPassContainer, FrameworkError> {
    let resources = [&base.resources[..], &more].concat();
    let program =
        server.create_program(&more[0].name, VERTEX.into(), 0, fragment.into(), 0, &resources)?;
    let pass = RenderPassData { program, draw_params: base.get(&pass_name())?.draw_params.clone() };
    Ok(RenderPassContainer {
        resources,
        render_passes: [(pass_name(), pass)].into_iter().collect(),
    })
}
