// Lays the turned camera's picture and depth on the eye's own image plane.
in vec2 inPicture;
out vec4 colour;

void main() {
    float stored = texture(cameraDepth, inPicture).r;
    bool isMasked = abs(stored - 0.5) < 1e-6;
    colour = isMasked ? vec4(0.0, 0.0, 0.0, 1.0) : texture(diffuseTexture, inPicture);
    // A stored depth is far / (far - near) * (1 - near / z). The eye's z is the camera's times this
    // pixel's w.
    float limit = clip.far / (clip.far - clip.near);
    gl_FragDepth = stored < 1.0 && !isMasked ? limit - (limit - stored) * gl_FragCoord.w : 1.0;
}
