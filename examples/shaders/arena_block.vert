#version 450
// A cube from -0.5 to 0.5, made of nothing but its 36 vertex indices.

layout(location = 0) out vec3 v_position;
layout(location = 1) flat out vec3 v_normal;
layout(location = 2) flat out vec4 v_color;

layout(set = 1, binding = 0, std140) uniform Block {
    mat4 to_clip;
    mat4 to_world;
    vec4 color;
} block;

void main() {
    int face = gl_VertexIndex / 6, step = gl_VertexIndex % 6;
    int corner = step < 3 ? step : step - 2;
    mat3 axes = mat3(1.0);
    vec3 normal = axes[face % 3] * (face < 3 ? 1.0 : -1.0);
    vec3 place = normal / 2.0
        + axes[(face + 1) % 3] * (float(corner & 1) - 0.5)
        + axes[(face + 2) % 3] * (float(corner >> 1) - 0.5);

    v_position = (block.to_world * vec4(place, 1.0)).xyz;
    v_normal = normalize(mat3(block.to_world) * normal);
    v_color = block.color;
    gl_Position = block.to_clip * vec4(v_position, 1.0);
}
