// A directional light. The sun's shadows come from our own maps, and any other's from the engine's.
in vec2 inPicture;
out vec4 colour;

// The share of a patch of 3 x 3 texels that is lit.
float litAround(vec2 texel, float depth) {
    vec2 part = fract(texel - 0.5);
    ivec2 first = ivec2(floor(texel - 0.5)) - 1;
    vec4 across = vec4(1.0 - part.x, 1.0, 1.0, part.x), along = vec4(1.0 - part.y, 1.0, 1.0, part.y);
    float lit = 0.0;
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            lit += across[x] * along[y] * step(depth, texelFetch(sunMaps, first + ivec2(x, y), 0).r);
    return lit / 9.0;
}

float litBySun(vec3 place, vec3 normal) {
    float side = float(textureSize(sunMaps, 0).y);
    for (int cascade = 0; cascade < 3; cascade++) {
        if (distance(place, sun.centre) > sun.radii[cascade]) continue;
        // Lifted off the surface by the patch's reach, so that it does not shade itself.
        float texel = 2.0 * sun.radii[cascade] / side;
        vec3 inMap = S_Project(place + normal * 3.0 * texel, sun.toMaps[cascade]);
        return litAround((inMap.xy + vec2(cascade, 0.0)) * side, inMap.z);
    }
    return 1.0;
}

float litIn(sampler2D map, int cascade, vec3 place) {
    return S_SpotShadowFactor(true, properties.softShadows, properties.shadowBias, place,
        properties.lightViewProjMatrices[cascade], 1.0 / float(textureSize(map, 0).x), map);
}

float litByOther(vec3 place) {
    float ahead = -(properties.viewMatrix * vec4(place, 1.0)).z;
    return ahead <= properties.cascadeDistances[0] ? litIn(shadowCascade0, 0, place)
        : ahead <= properties.cascadeDistances[1] ? litIn(shadowCascade1, 1, place)
        : ahead <= properties.cascadeDistances[2] ? litIn(shadowCascade2, 2, place)
        : 1.0;
}

void main() {
    vec3 place = S_UnProject(vec3(inPicture, texture(depthTexture, inPicture).r), properties.invViewProj);
    vec4 paint = texture(colorTexture, inPicture), finish = texture(materialTexture, inPicture);

    TPBRContext surface;
    surface.lightColor = properties.lightColor.rgb;
    surface.fragmentToLight = properties.lightDirection;
    surface.viewVector = normalize(properties.cameraPosition - place);
    surface.fragmentNormal = normalize(2.0 * texture(normalTexture, inPicture).xyz - 1.0);
    surface.albedo = S_SRGBToLinear(paint).rgb;
    surface.metallic = finish.x;
    surface.roughness = finish.y;

    float lit = properties.shadowsEnabled ? litByOther(place)
        : dot(properties.lightDirection, sun.direction) > 0.999999 ? litBySun(place, surface.fragmentNormal)
        : 1.0;
    colour = lit * vec4(S_PBR_CalculateLight(surface) * properties.lightIntensity, paint.a);
}
