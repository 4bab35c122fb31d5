#version 450
// Plaster, a shade for each way that it faces.

layout(location = 0) flat in vec3 v_normal;

layout(location = 0) out vec4 out_color;

void main() {
    out_color = vec4(vec3(0.30, 0.27, 0.22) * (1.0 + dot(v_normal, vec3(0.2, 0.6, 0.4))), 1.0);
}
