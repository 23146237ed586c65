in vec3 place;
in vec3 outward;
in vec2 inTile;
flat in vec3 paint;
flat in vec3 finish;
flat in vec3 traits;

layout(location = 0) out vec4 albedoTarget;
layout(location = 1) out vec4 normalTarget;
layout(location = 2) out vec4 bakedLightTarget;
layout(location = 3) out vec4 finishTarget;
layout(location = 4) out uint decalTarget;

// The tile is laid a second time, this much larger, so that its repeats do not show.
const float BROAD = 1.0 / 7.3;
const vec3 BARE_STEEL = vec3(0.2, 0.2, 0.21);

const float SIDE = 512.0;
const float TILES = 8.0;
const float BROAD_SHARES[8] = float[8](0.35, 0.3, 0.4, 0.0, 0.0, 0.15, 0.55, 0.0);

// The tiles are one above another, so a tile is repeated here, and kept clear of the next.
vec4 sampled(int kind, vec2 at, float level) {
    level = clamp(level, 0.0, 7.0);
    float margin = 0.5 * exp2(ceil(level)) / SIDE;
    vec2 inStrip = vec2(at.x, (float(kind) + clamp(fract(at.y), margin, 1.0 - margin)) / TILES);
    return textureLod(tileTexture, inStrip, level) * 2.0 - 1.0;
}

// Three samples along the pixel's longer side keep the ground sharp, and stop it from shimmering.
vec4 filtered(int kind, vec2 across, vec2 down) {
    vec2 longer = dot(across, across) > dot(down, down) ? across : down;
    float covered = max(min(length(across), length(down)), length(longer) / 3.0) + 1e-9, level = log2(SIDE * covered);
    // None where the pixel is square, since either side may then be the longer.
    vec2 apart = 0.5 * longer * max(1.0 - covered / (length(longer) + 1e-9), 0.0);
    vec4 near = (sampled(kind, inTile - apart, level) + sampled(kind, inTile, level) + sampled(kind, inTile + apart, level)) / 3.0;
    near.r += BROAD_SHARES[kind] * sampled(kind, inTile.yx * BROAD, log2(SIDE * BROAD * length(longer) + 1e-6)).r;
    return near;
}

void main() {
    vec2 across = dFdx(inTile), down = dFdy(inTile);
    vec3 right = dFdx(place), up = dFdy(place), normal = normalize(outward);
    int kind = min(int(finish.z + 0.5), 7);
    vec4 tile = filtered(kind, across, down) * traits.x;

    // The ways in which the tile's two axes run over the surface here.
    vec3 first = cross(up, normal), second = cross(normal, right);
    vec3 alongU = first * across.x + second * down.x, alongV = first * across.y + second * down.y;
    float size = sqrt(max(max(dot(alongU, alongU), dot(alongV, alongV)), 1e-30));
    normal = normalize(normal + sign(dot(right, first)) * (tile.b * alongU + tile.a * alongV) / size);

    float worn = kind == 0 ? 0.8 * traits.z * smoothstep(0.0, 0.2, tile.g) : 0.0;
    vec3 albedo = mix(paint * max(1.0 + tile.r, 0.1), BARE_STEEL, worn);
    albedoTarget = S_LinearToSRGB(vec4(albedo, 1.0));
    normalTarget = vec4(0.5 + 0.5 * normal, 1.0);
    bakedLightTarget = vec4(properties.emissionStrength + traits.y, 1.0);
    finishTarget = vec4(mix(finish.x, 0.4, worn), clamp(finish.y + 0.3 * tile.g, 0.25, 1.0), 1.0, 1.0);
    decalTarget = properties.layerIndex;
}
