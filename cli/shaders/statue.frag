#version 450
// A textured, matt surface under the same sun and sky as the crowd's.

layout(set = 2, binding = 0) uniform sampler2D base_color_map;

layout(set = 3, binding = 0, std140) uniform Surface {
    vec4 base_color;
    vec4 to_sun;
    vec4 sun_color;
    vec4 sky_color;
    vec4 ground_color;
    vec4 textured; // x
};

layout(location = 0) in vec3 v_position;
layout(location = 1) in vec3 v_normal; // zero on a flat-shaded mesh
layout(location = 2) in vec2 v_uv;
layout(location = 3) in vec4 v_color;

layout(location = 0) out vec4 out_color;

void main() {
    vec3 color = base_color.rgb * v_color.rgb;
    if (textured.x != 0.0) {
        color *= texture(base_color_map, v_uv).rgb;
    }
    vec3 facet = cross(dFdy(v_position), dFdx(v_position));
    vec3 normal = normalize(v_normal == vec3(0.0) ? facet : gl_FrontFacing ? v_normal : -v_normal);
    vec3 ambient = mix(ground_color.rgb, sky_color.rgb, normal.y * 0.5 + 0.5);
    out_color = vec4(color * (ambient + sun_color.rgb * max(dot(normal, to_sun.xyz), 0.0)), 1.0);
}
