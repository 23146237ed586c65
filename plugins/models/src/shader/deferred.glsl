layout(location = 0) out vec4 albedoTarget;
layout(location = 1) out vec4 normalTarget;
layout(location = 2) out vec4 bakedLightTarget;
layout(location = 3) out vec4 finishTarget;
layout(location = 4) out uint decalTarget;

void main() {
    vec4 color = baseColor();
    vec3 normal = shadingNormal();
    vec3 surface = finish();
    vec3 received, emitted;
    glow(received, emitted);
    if (isHidden(color)) discard;

    // The engine has no target for emission, only for light that the diffuse colour reflects. So what
    // glows is made at least as pale as its glow, and no longer metal.
    emitted = min(emitted, 1.0);
    vec3 albedo = max(color.rgb, emitted);
    surface.x *= 1.0 - min(1.0, 8.0 * max(emitted.r, max(emitted.g, emitted.b)));

    albedoTarget = S_LinearToSRGB(vec4(albedo, 1.0));
    normalTarget = vec4(0.5 + 0.5 * normal, 1.0);
    bakedLightTarget = vec4(received + emitted / max(albedo, 1e-4), 1.0);
    finishTarget = vec4(surface, 1.0);
    decalTarget = properties.layerIndex;
}
