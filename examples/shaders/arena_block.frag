#version 450
// A matt, chequered block under the sun and the shadow map that light the crowd.

layout(location = 0) in vec3 v_position;
layout(location = 1) flat in vec3 v_normal;
layout(location = 2) flat in vec4 v_color; // alpha is how strongly it is chequered
layout(location = 0) out vec4 out_color;

layout(set = 2, binding = 0) uniform sampler2DShadow shadow_map;

layout(set = 3, binding = 0, std140) uniform Light {
    mat4 to_shadow;
    vec4 to_sun;
    vec4 sun_color;
    vec4 sky_color;
} light;

void main() {
    vec3 outside = v_position + v_normal * 0.06;
    vec3 at = (light.to_shadow * vec4(outside, 1.0)).xyz * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0);
    float sunlit = at == clamp(at, 0.0, 1.0) ? textureLod(shadow_map, at, 0.0) : 1.0;
    float facing = max(dot(v_normal, light.to_sun.xyz), 0.0);

    ivec3 cell = ivec3(floor(outside));
    vec3 color = v_color.rgb * (1.0 - v_color.a * float((cell.x + cell.y + cell.z) & 1));
    color *= light.sky_color.rgb + light.sun_color.rgb * facing * sunlit;
    out_color = vec4(pow(color, vec3(1.0 / 2.2)), 1.0);
}
