// Pulses over what is to be worked next, and paints the arrow that points to it.
(
    name: "Guide",
    resources: [
        (
            name: "properties",
            kind: PropertyGroup([(name: "strength", kind: Float(value: 1.0))]),
            binding: 0
        ),
        (name: "fyrox_instanceData", kind: PropertyGroup([]), binding: 1),
        (name: "fyrox_cameraData", kind: PropertyGroup([]), binding: 2),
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
                depth_test: Some(LessOrEqual),
                blend: Some(BlendParameters(
                    func: BlendFunc(sfactor: SrcAlpha, dfactor: OneMinusSrcAlpha, alpha_sfactor: One, alpha_dfactor: One),
                    equation: BlendEquation(rgb: Add, alpha: Add)
                )),
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None
            ),
            vertex_shader: r#"
                layout(location = 0) in vec3 vertexPosition;
                layout(location = 2) in vec3 vertexNormal;
                out vec3 toEye;
                out vec3 outward;

                void main() {
                    vec3 place = (fyrox_instanceData.worldMatrix * vec4(vertexPosition, 1.0)).xyz;
                    toEye = fyrox_cameraData.position - place;
                    outward = mat3(fyrox_instanceData.worldMatrix) * vertexNormal;
                    // A little nearer than the surface that it covers.
                    gl_Position = fyrox_cameraData.viewProjectionMatrix * vec4(place + toEye * 0.002, 1.0);
                }
            "#,
            fragment_shader: r#"
                in vec3 toEye;
                in vec3 outward;
                out vec4 FragColor;

                void main() {
                    float rim = 1.0 - abs(dot(normalize(toEye), normalize(outward)));
                    FragColor = vec4(mix(vec3(0.05, 0.9, 1.4), vec3(0.6, 1.6, 2.0), rim), properties.strength * (0.5 + 0.5 * rim));
                }
            "#,
        ),
    ],
)
