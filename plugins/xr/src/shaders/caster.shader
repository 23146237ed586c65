// Stands in for a solid material in a shadow map. With no properties and no textures, it is quicker to call.
(
    name: "Shadow caster",
    resources: [(name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 0)],
    passes: [
        (
            name: "DirectionalShadow",
            draw_parameters: DrawParameters(
                cull_face: Some(Back),
                color_write: ColorMask(red: false, green: false, blue: false, alpha: false),
                depth_write: true,
                stencil_test: None,
                depth_test: Some(Less),
                blend: None,
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None
            ),
            vertex_shader: r#"
                layout(location = 0) in vec3 corner;

                void main() {
                    gl_Position = fyrox_instanceData.worldViewProjection * vec4(corner, 1.0);
                }
            "#,
            fragment_shader: "void main() {}",
        ),
    ],
)
