#version 450
// A plain instance, with no skinning: the baseline of `throng bench --static`.

layout(set = 1, binding = 0, std140) uniform Camera { mat4 view_projection; };

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec4 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_color; // its square root, as in a crowd's vertex
layout(location = 4) in vec4 in_world_x; // the rows of the instance's affine matrix
layout(location = 5) in vec4 in_world_y;
layout(location = 6) in vec4 in_world_z;

layout(location = 0) out vec3 v_position;
layout(location = 1) out vec3 v_normal;
layout(location = 2) out vec2 v_uv;
layout(location = 3) out vec4 v_color;

void main() {
    mat3x4 world = mat3x4(in_world_x, in_world_y, in_world_z);
    v_position = vec4(in_position, 1.0) * world;
    v_normal = vec4(in_normal.xyz, 0.0) * world;
    v_uv = in_uv;
    v_color = vec4(in_color.rgb * in_color.rgb, in_color.a);
    gl_Position = view_projection * vec4(v_position, 1.0);
}
