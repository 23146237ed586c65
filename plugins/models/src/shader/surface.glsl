// The material at one fragment, for every pass. Colours are linear.

in vec3 place;
in vec3 outward;
in vec4 alongU;
in vec4 uvs;
in vec4 tint;
flat in float handedness;

vec2 uvOf(int slot) {
    vec4 first = properties.uvTransforms[2 * slot];
    vec4 second = properties.uvTransforms[2 * slot + 1];
    vec3 uv = vec3((first.w > 0.5 ? uvs.zw : uvs.xy) * properties.texCoordScale, 1.0);
    return uv.xy + vec2(dot(first.xyz, uv), dot(second.xyz, uv));
}

vec4 baseColor() {
    return tint * S_SRGBToLinear(properties.diffuseColor) * S_SRGBToLinear(texture(diffuseTexture, uvOf(0)));
}

bool isFront() {
    return gl_FrontFacing == (handedness > 0.0);
}

bool isHidden(vec4 color) {
    return color.a < properties.alphaCutoff || !(properties.twoSided || isFront());
}

vec3 shadingNormal() {
    vec3 normal = normalize(outward);
    vec3 bump = texture(normalTexture, uvOf(1)).xyz * 2.0 - 1.0;
    vec3 slope = bump.x * alongU.xyz + bump.y * alongU.w * cross(normal, alongU.xyz);
    // A mesh with no UVs may have no tangents.
    if (!any(isnan(slope))) {
        normal = normalize(properties.normalScale * slope + bump.z * normal);
    }
    return isFront() ? normal : -normal;
}

// Metalness, roughness and occlusion.
vec3 finish() {
    vec4 both = texture(metallicRoughnessTexture, uvOf(2));
    return vec3(
        properties.metallicFactor * both.b * texture(metallicTexture, uvOf(5)).r,
        properties.roughnessFactor * both.g * texture(roughnessTexture, uvOf(6)).r,
        mix(1.0, texture(aoTexture, uvOf(4)).r, properties.occlusionStrength));
}

// Light that falls on the surface from nowhere, and light that it gives off.
void glow(out vec3 received, out vec3 emitted) {
    vec4 pattern = texture(emissionTexture, uvOf(3));
    received = properties.emissionStrength * pattern.rgb + texture(lightmapTexture, uvs.zw).rgb;
    emitted = properties.emissiveColor * S_SRGBToLinear(pattern).rgb;
}
