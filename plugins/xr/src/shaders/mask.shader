// Marks the pixels that an eye cannot see, with a depth of exactly a half. That is twice as far as the near plane.
(
    name: "Lens mask",
    resources: [(name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 0)],
    passes: [
        (
            name: "GBuffer",
            draw_parameters: DrawParameters(
                cull_face: None,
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
                    gl_Position.z = 0.0;
                }
            "#,
            fragment_shader: "void main() {}",
        ),
    ],
)
