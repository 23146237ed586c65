#ifdef WRITES_DISTANCE
layout(location = 0) out float metresFromLight;
#endif

void main() {
    float alpha = tint.a * properties.diffuseColor.a * texture(diffuseTexture, uvOf(0)).a;
    if (alpha < (properties.blended ? 0.5 : properties.alphaCutoff)) discard;
#ifdef WRITES_DISTANCE
    metresFromLight = distance(place, fyrox_lightData.lightPosition);
#endif
}
