#version 450
// Matt, under a sun with shadows.

layout(set = 2, binding = 0) uniform sampler2DShadow shadow_map;
layout(set = 3, binding = 0, std140) uniform Light {
    mat4 to_shadow;
    vec4 to_sun;
    vec4 sun_color;
    vec4 sky_color;
};

layout(location = 0) in vec3 v_position;
layout(location = 1) flat in vec3 v_normal;
layout(location = 2) flat in vec4 v_color;

layout(location = 0) out vec4 out_color;

void main() {
    vec3 at = (to_shadow * vec4(v_position + 0.05 * v_normal, 1.0)).xyz;
    at.xy = at.xy * vec2(0.5, -0.5) + 0.5;
    float lit = max(texture(shadow_map, at), float(at != clamp(at, 0.0, 1.0)));
    vec3 light = sky_color.rgb + sun_color.rgb * lit * max(dot(v_normal, to_sun.xyz), 0.0);
    out_color = vec4(v_color.rgb * (light + v_color.w), 1.0);
}
