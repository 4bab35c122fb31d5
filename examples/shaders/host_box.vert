#version 450
// A box, from 36 vertex indices and no vertex buffer.

layout(set = 1, binding = 0, std140) uniform Camera { mat4 view_projection; };
layout(set = 1, binding = 1, std140) uniform Box {
    vec4 center;
    vec4 size;
    vec4 color; // w: how brightly it glows
};

layout(location = 0) out vec3 v_position;
layout(location = 1) flat out vec3 v_normal;
layout(location = 2) flat out vec4 v_color;

const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

void main() {
    int face = gl_VertexIndex / 6;
    vec3 axis = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2)));
    vec2 corner = CORNERS[gl_VertexIndex % 6];
    v_normal = face % 2 == 0 ? axis : -axis;
    v_position = center.xyz + (v_normal + axis.yzx * corner.x + axis.zxy * corner.y) * size.xyz / 2.0;
    v_color = color;
    gl_Position = view_projection * vec4(v_position, 1.0);
}
