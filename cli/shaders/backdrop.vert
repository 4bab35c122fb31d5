#version 450
// One triangle that covers the screen, infinitely far away in reversed depth.

layout(location = 0) out vec2 v_screen;

void main() {
    v_screen = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(v_screen, 0.0, 1.0);
}
