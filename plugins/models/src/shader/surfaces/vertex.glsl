layout(location = 0) in vec3 vertexPosition;
// Across, the paint's column in the table. Down, over 1 on a bevel.
layout(location = 1) in vec2 firstUv;
layout(location = 2) in vec3 vertexNormal;
layout(location = 6) in vec2 metres;

out vec3 place;
out vec3 outward;
out vec2 inTile;
flat out vec3 paint;
// Metal, roughness, and which tile.
flat out vec3 finish;
// How strongly the tile shows, whether it glows, and whether it is a bevel.
flat out vec3 traits;

void main() {
    int column = int(firstUv.x * float(textureSize(diffuseTexture, 0).x));
    vec3 more = texelFetch(diffuseTexture, ivec2(column, 2), 0).rgb;
    paint = (S_SRGBToLinear(texelFetch(diffuseTexture, ivec2(column, 0), 0)) * S_SRGBToLinear(properties.diffuseColor)).rgb;
    finish = texelFetch(diffuseTexture, ivec2(column, 1), 0).rgb * vec3(1.0, 1.0, 255.0);
    traits = vec3(2.0 * more.g, more.b, floor(firstUv.y));
    inTile = metres / (4.0 * more.r * more.r);

    mat3 axes = mat3(fyrox_instanceData.worldMatrix);
    // The cofactors keep a normal square to its surface under any scale.
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    outward = sign(dot(axes[0], cofactors[0])) * normalize(cofactors * vertexNormal);
    place = (fyrox_instanceData.worldMatrix * vec4(vertexPosition, 1.0)).xyz;
    gl_Position = fyrox_instanceData.worldViewProjection * vec4(vertexPosition, 1.0);
}
