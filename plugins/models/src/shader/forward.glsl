// The engine tells this pass each light's colour but not its intensity. This is daylight's.
const float INTENSITY = 2.2;

out vec4 shown;

vec3 lit(vec3 albedo) {
    vec3 surface = finish();
    vec3 received, emitted;
    glow(received, emitted);
    vec3 sum = emitted + albedo * (received + fyrox_lightData.ambientLightColor.rgb * surface.z);

    TPBRContext spot;
    spot.albedo = albedo;
    spot.metallic = surface.x;
    spot.roughness = max(surface.y, 0.05);
    spot.fragmentNormal = shadingNormal();
    spot.viewVector = normalize(fyrox_cameraData.position - place);
    for (int light = 0; light < fyrox_lightsBlock.lightCount; light++) {
        float range = fyrox_lightsBlock.lightsColorRadius[light].w;
        vec3 backwards = normalize(fyrox_lightsBlock.lightsDirection[light]);
        vec3 offset = fyrox_lightsBlock.lightsPosition[light] - place;
        vec2 cone = fyrox_lightsBlock.lightsParameters[light];
        bool isSun = range > 1e30;
        spot.fragmentToLight = isSun ? backwards : normalize(offset);
        float share = isSun ? 1.0 : S_LightDistanceAttenuation(length(offset), range);
        if (cone.x > cone.y) {
            share *= smoothstep(cone.y, cone.x, dot(backwards, spot.fragmentToLight));
        }
        spot.lightColor = fyrox_lightsBlock.lightsColorRadius[light].rgb;
        sum += INTENSITY * share * S_PBR_CalculateLight(spot);
    }
    return sum;
}

void main() {
    vec4 color = baseColor();
    shown = vec4(properties.unlit ? color.rgb : lit(color.rgb), properties.blended ? color.a : 1.0);
    if (isHidden(color)) discard;
}
