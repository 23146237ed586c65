//! The shader of imported materials. It has the properties of Fyrox's glTF shader, and adds vertex
//! colours, texture transforms, two sides, transparency and unlit colour.

use fyrox::{
    asset::{builtin::BuiltInResource, manager::ResourceManager, untyped::ResourceKind},
    core::uuid::Uuid,
    graphics::{BlendFactor, BlendFunc, BlendParameters, CullFace, DrawParameters},
    material::shader::{RenderPassDefinition, Shader, ShaderResource, ShaderSourceCode},
    resource::gltf::material::GLTF_SHADER,
};
use std::sync::LazyLock;

/// Saved materials refer to a shader by this, plus its index.
const FIRST_ID: u128 = 0x6f1c52d8_40a7_4b0e_9d53_7c1e0b8a4f20;
const NAMES: [&str; 6] = [
    "Fulcrum model",
    "Fulcrum model, both sides",
    "Fulcrum glass",
    "Fulcrum glass, both sides",
    "Fulcrum surfaces",
    "Fulcrum surfaces, both sides",
];
const SURFACES: usize = 4;

/// The engine fixes culling and depth writes in a shader, so each pairing is one of its own.
static SHADERS: LazyLock<[BuiltInResource<Shader>; 6]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let id = Uuid::from_u128(FIRST_ID + index as u128);
        let shader = match index {
            SURFACES.. => build_surfaces(NAMES[index], index & 1 != 0),
            _ => build(NAMES[index], index & 1 != 0, index & 2 != 0),
        };
        BuiltInResource::new_no_source(
            NAMES[index],
            ShaderResource::new_ok(id, ResourceKind::External, shader),
        )
    })
});

pub(crate) fn register(resources: &ResourceManager) {
    for shader in SHADERS.iter() {
        resources.state().register_built_in_resource(shader.clone());
    }
}

/// With `both_windings`, the shader tells front from back itself, which is right in a mirror too.
pub(crate) fn shader(both_windings: bool, is_blended: bool) -> ShaderResource {
    SHADERS[usize::from(both_windings) + 2 * usize::from(is_blended)].resource.clone()
}

pub(crate) fn surfaces_shader(both_windings: bool) -> ShaderResource {
    SHADERS[SURFACES + usize::from(both_windings)].resource.clone()
}

/// The shader that draws as `culling` does, and is not inside out on a mirrored node.
pub(crate) fn for_mirrors(culling: &ShaderResource) -> Option<ShaderResource> {
    if *culling == surfaces_shader(false) {
        return Some(surfaces_shader(true));
    }
    let is_solid = *culling == shader(false, false) || *culling == GLTF_SHADER.resource;
    (is_solid || *culling == shader(false, true)).then(|| shader(true, !is_solid))
}

fn build(name: &str, both_windings: bool, is_blended: bool) -> Shader {
    let mut shader = Shader::from_string(include_str!("shader/resources.ron"))
        .expect("the list of resources is part of this crate");
    let solid = DrawParameters {
        cull_face: (!both_windings).then_some(CullFace::Back),
        ..Default::default()
    };
    let func = BlendFunc::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    let forward = DrawParameters {
        blend: is_blended.then_some(BlendParameters { func, ..Default::default() }),
        depth_write: !is_blended,
        ..solid.clone()
    };
    let shadow = include_str!("shader/shadow.glsl");
    let passes = [
        ("GBuffer", &solid, "", include_str!("shader/deferred.glsl")),
        ("Forward", &forward, "", include_str!("shader/forward.glsl")),
        ("DirectionalShadow", &solid, "", shadow),
        ("SpotShadow", &solid, "", shadow),
        ("PointShadow", &solid, "#define WRITES_DISTANCE\n", shadow),
    ];
    shader.definition.name = name.into();
    shader.definition.passes =
        Vec::from(passes.map(|(pass, parameters, defines, main)| RenderPassDefinition {
            name: pass.into(),
            draw_parameters: parameters.clone(),
            vertex_shader: ShaderSourceCode(include_str!("shader/vertex.glsl").into()),
            fragment_shader: ShaderSourceCode(
                [defines, include_str!("shader/surface.glsl"), main].concat(),
            ),
            ..Default::default()
        }));
    shader
}

fn build_surfaces(name: &str, both_windings: bool) -> Shader {
    let mut shader = Shader::from_string(include_str!("shader/surfaces/resources.ron"))
        .expect("the list of resources is part of this crate");
    let distance = "in vec3 place; layout(location = 0) out float metres;
        void main() { metres = distance(place, fyrox_lightData.lightPosition); }";
    let passes = [
        ("GBuffer", include_str!("shader/surfaces/deferred.glsl")),
        (
            "Forward",
            "flat in vec3 paint; out vec4 shown; void main() { shown = vec4(paint, 1.0); }",
        ),
        ("DirectionalShadow", "void main() {}"),
        ("SpotShadow", "void main() {}"),
        ("PointShadow", distance),
    ];
    let cull_face = (!both_windings).then_some(CullFace::Back);
    shader.definition.name = name.into();
    shader.definition.passes = Vec::from(passes.map(|(pass, fragment)| RenderPassDefinition {
        name: pass.into(),
        draw_parameters: DrawParameters { cull_face, ..Default::default() },
        vertex_shader: ShaderSourceCode(include_str!("shader/surfaces/vertex.glsl").into()),
        fragment_shader: ShaderSourceCode(fragment.into()),
        ..Default::default()
    }));
    shader
}
