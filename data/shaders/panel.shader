// A menu in the world. It is unlit, and nearer things hide it. Its depth is written for the headset's reprojection.
(
    name: "Panel",
    resources: [
        (name: "picture", kind: Texture(kind: Sampler2D, fallback: White), binding: 0),
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 0),
    ],
    disabled_passes: ["GBuffer", "DirectionalShadow", "PointShadow", "SpotShadow"],
    passes: [
        (
            name: "Forward",
            draw_parameters: DrawParameters(
                cull_face: None,
                color_write: ColorMask(red: true, green: true, blue: true, alpha: false),
                depth_write: true,
                stencil_test: None,
                depth_test: Some(Less),
                blend: Some(BlendParameters(
                    func: BlendFunc(sfactor: SrcAlpha, dfactor: OneMinusSrcAlpha, alpha_sfactor: One, alpha_dfactor: One),
                    equation: BlendEquation(rgb: Add, alpha: Add)
                )),
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None
            ),
            vertex_shader: r#"
                layout(location = 0) in vec3 vertexPosition;
                out vec2 place;

                void main() {
                    // Seen from its -Z side, +X is to the left.
                    place = 0.5 + 0.5 * sign(vertexPosition.xy) * vec2(-1.0, 1.0);
                    gl_Position = fyrox_instanceData.worldViewProjection * vec4(vertexPosition, 1.0);
                }
            "#,
            fragment_shader: r#"
                in vec2 place;
                out vec4 FragColor;

                void main() {
                    vec4 colour = texture(picture, place);
                    if (colour.a < 0.02) discard;
                    FragColor = vec4(pow(colour.rgb, vec3(2.2)), min(1.0, colour.a * 1.2));
                }
            "#,
        ),
    ],
)
