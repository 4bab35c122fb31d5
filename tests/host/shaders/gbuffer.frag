#version 450
// Uses everything that a host's shader can.

#define HOST
#define TEXTURED
#include "../../../shaders/include/surface.glsl"

layout(set = 2, binding = 6) uniform sampler2D pattern;
layout(set = 2, binding = 7, std430) readonly buffer Lamps { vec4 lamps[]; };
layout(set = 3, binding = 2, std140) uniform Exposure { vec4 gains[2]; } exposure;

layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_user_data;
layout(location = 3) out vec4 out_motion;

void main() {
    out_albedo = surface_color() * texture(pattern, v_uv) * exposure.gains[1] + lamps[1];
    out_normal = vec4(surface_normal(direction_to_eye()), float(v_flags));
    out_user_data = v_user_data;
    out_motion = vec4(v_clip.xy / v_clip.w - v_previous_clip.xy / v_previous_clip.w, 0.0, 1.0);
}
