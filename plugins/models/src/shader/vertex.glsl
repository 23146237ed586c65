layout(location = 0) in vec3 vertexPosition;
layout(location = 1) in vec2 firstUv;
layout(location = 2) in vec3 vertexNormal;
layout(location = 3) in vec4 vertexTangent;
layout(location = 4) in vec4 jointWeights;
layout(location = 5) in vec4 joints;
layout(location = 6) in vec2 secondUv;
layout(location = 7) in vec4 vertexColor;

out vec3 place;
out vec3 outward;
out vec4 alongU;
out vec4 uvs;
out vec4 tint;
// -1 where the transform is a mirror, which reverses the winding of every triangle.
flat out float handedness;

void main() {
    vec3 point = vertexPosition;
    vec3 normal = vertexNormal;
    vec3 tangent = vertexTangent.xyz;
    for (int shape = 0; shape < fyrox_instanceData.blendShapesCount; shape++) {
        float share = fyrox_instanceData.blendShapesWeights[shape / 4][shape % 4];
        TBlendShapeOffsets morph = S_FetchBlendShapeOffsets(blendShapesStorage, gl_VertexID, shape);
        point += share * morph.position;
        normal += share * morph.normal;
        tangent += share * morph.tangent;
    }

    mat4 skin = mat4(1.0);
    if (fyrox_instanceData.useSkeletalAnimation) {
        skin = mat4(0.0);
        for (int slot = 0; slot < 4; slot++) {
            skin += jointWeights[slot] * fyrox_boneMatrices.matrices[int(joints[slot])];
        }
    }
    vec4 posed = skin * vec4(point, 1.0);
    mat3 axes = mat3(fyrox_instanceData.worldMatrix) * mat3(skin);
    // The cofactors keep a normal square to its surface under any scale.
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));

    handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    place = (fyrox_instanceData.worldMatrix * posed).xyz;
    outward = handedness * normalize(cofactors * normal);
    alongU = vec4(normalize(axes * tangent), handedness * vertexTangent.w);
    uvs = vec4(firstUv, secondUv);
    tint = properties.vertexColors ? vertexColor : vec4(1.0);
    gl_Position = fyrox_instanceData.worldViewProjection * posed;
}
