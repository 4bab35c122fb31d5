#version 450
// A rectangle on the screen, as two triangles.

layout(location = 0) out vec2 v_uv;

layout(set = 1, binding = 0, std140) uniform Panel {
    vec4 corners; // top left, then bottom right, as fractions of the screen
} panel;

void main() {
    int corner = gl_VertexIndex < 3 ? gl_VertexIndex : gl_VertexIndex - 2;
    v_uv = vec2(corner & 1, corner >> 1);
    vec2 place = mix(panel.corners.xy, panel.corners.zw, v_uv);
    gl_Position = vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 1.0, 1.0);
}
