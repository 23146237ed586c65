// Darkens a surface by how much nearer other scenery is than its own plane would leave it.
(
    name: "Contact shadows",
    resources: [
        (name: "depthTexture", binding: 0, kind: Texture(kind: Sampler2D, fallback: White)),
        (name: "normalTexture", binding: 1, kind: Texture(kind: Sampler2D, fallback: Normal)),
        (name: "fineField", binding: 2, kind: Texture(kind: Sampler3D, fallback: Volume)),
        (name: "coarseField", binding: 3, kind: Texture(kind: Sampler3D, fallback: Volume)),
        (name: "properties", binding: 0, kind: PropertyGroup([
            (name: "toWorld", kind: Matrix4()),
            // A field's low corner, and the metres along its cells.
            (name: "fine", kind: Vector4()),
            (name: "coarse", kind: Vector4()),
            (name: "head", kind: Vector3()),
        ])),
    ],
    passes: [
        (
            name: "Primary",
            draw_parameters: DrawParameters(
                cull_face: None,
                color_write: ColorMask(red: true, green: true, blue: true, alpha: false),
                depth_write: false,
                stencil_test: None,
                // So that a menu, which is drawn later and nearer, is left as it is.
                depth_test: Some(LessOrEqual),
                blend: Some(BlendParameters(
                    func: BlendFunc(sfactor: Zero, dfactor: SrcColor, alpha_sfactor: Zero, alpha_dfactor: One),
                    equation: BlendEquation(rgb: Add, alpha: Add)
                )),
                stencil_op: StencilOp(fail: Keep, zfail: Keep, zpass: Keep, write_mask: 0xFFFF_FFFF),
                scissor_box: None
            ),
            vertex_shader: r#"
                layout(location = 1) in vec2 corner;
                out vec2 inView;

                void main() {
                    inView = corner;
                    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
                }
            "#,
            fragment_shader: r#"
                in vec2 inView;
                out vec4 kept;

                // The cells that a stored 1 stands for, and by which a stored distance may be short.
                const float REACH = 5.0;
                const float SLACK = 0.7;

                float shade(sampler3D field, vec4 grid, vec3 place, vec3 normal) {
                    vec3 size = vec3(textureSize(field, 0));
                    // It fades with distance from the head, and is gone before the edge of any field that the head is in.
                    vec3 out_by = abs(place - properties.head) / (grid.w * (0.5 * size - vec3(14.0, 8.0, 14.0)));
                    float strength = (1.0 - smoothstep(0.85, 1.0, out_by.y)) * (1.0 - smoothstep(0.6, 1.0, length(out_by.xz)));
                    if (strength <= 0.0) return 0.0;
                    vec3 inCells = (place - grid.xyz) / grid.w;
                    float sum = 0.0;
                    for (float away = 1.6; away < REACH; away += 1.5) {
                        vec3 at = (inCells + normal * away) / size;
                        bool isInside = all(equal(at, clamp(at, 0.0, 1.0)));
                        sum += isInside ? max(away - SLACK - REACH * textureLod(field, at, 0.0).r, 0.0) / away : 0.0;
                    }
                    return strength * sum / 2.2;
                }

                void main() {
                    ivec2 pixel = ivec2(gl_FragCoord.xy);
                    float depth = texelFetch(depthTexture, pixel, 0).r;
                    // The sky, and what is as near as a headset's lens mask.
                    if (depth >= 1.0 || depth < 0.501) discard;
                    vec3 place = S_UnProject(vec3(inView, depth), properties.toWorld);
                    vec3 normal = normalize(2.0 * texelFetch(normalTexture, pixel, 0).xyz - 1.0);
                    float near = shade(fineField, properties.fine, place, normal);
                    float broad = shade(coarseField, properties.coarse, place, normal);
                    kept = vec4(vec3((1.0 - 0.6 * near) * (1.0 - 0.4 * broad)), 1.0);
                    gl_FragDepth = depth - 3e-7;
                }
            "#,
        ),
    ],
)
