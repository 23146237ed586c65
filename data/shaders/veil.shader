// Darkens the view from a ball round the head: all of it by `fade`, and its edge by `vignette`.
(
    name: "Veil",
    resources: [
        (
            name: "properties",
            kind: PropertyGroup([
                (name: "fade", kind: Float(value: 0.0)),
                (name: "vignette", kind: Float(value: 0.0)),
            ]),
            binding: 0
        ),
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 1),
    ],
    disabled_passes: ["GBuffer", "DirectionalShadow", "PointShadow", "SpotShadow"],
    passes: [
        (
            name: "Forward",
            draw_parameters: DrawParameters(
                cull_face: None,
                color_write: ColorMask(red: true, green: true, blue: true, alpha: false),
                depth_write: false,
                stencil_test: None,
                depth_test: None,
                blend: Some(BlendParameters(
                    func: BlendFunc(sfactor: SrcAlpha, dfactor: OneMinusSrcAlpha, alpha_sfactor: One, alpha_dfactor: One),
                    equation: BlendEquation(rgb: Add, alpha: Add)
                )),
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None
            ),
            vertex_shader: r#"
                layout(location = 0) in vec3 vertexPosition;
                out vec3 fromHead;

                void main() {
                    fromHead = vertexPosition;
                    gl_Position = fyrox_instanceData.worldViewProjection * vec4(vertexPosition, 1.0);
                }
            "#,
            fragment_shader: r#"
                in vec3 fromHead;
                out vec4 FragColor;

                void main() {
                    // In radians from straight ahead. At full strength, 20 degrees each way stay clear.
                    float clear = mix(1.2, 0.35, properties.vignette);
                    float edge = smoothstep(clear, clear + 0.35, acos(normalize(fromHead).z));
                    FragColor = vec4(0.0, 0.0, 0.0, max(properties.fade, edge));
                }
            "#,
        ),
    ],
)
