layout(location = 0) in vec3 corner;
layout(location = 1) in vec2 cornerInPicture;
out vec2 inPicture;

void main() {
    inPicture = cornerInPicture;
    gl_Position = properties.worldViewProjection * vec4(corner, 1.0);
}
