// Lays the turned camera's picture and depth on the eye's own image plane.
in vec2 inPicture;
out vec4 colour;

void main() {
    colour = texture(diffuseTexture, inPicture);
    // A stored depth is far / (far - near) * (1 - near / z). The eye's z is the camera's times this
    // pixel's w.
    float limit = clip.far / (clip.far - clip.near);
    float stored = texture(cameraDepth, inPicture).r;
    gl_FragDepth = stored < 1.0 ? limit - (limit - stored) * gl_FragCoord.w : 1.0;
}
