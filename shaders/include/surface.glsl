// A fragment's material, as throng binds it for every fragment shader.
//   TEXTURED: has a base colour texture.
//   MAPPED: has the other textures too.
//   MASKED: has holes.
//   TANGENTS: takes the mesh's tangents and second texture coordinates. A host's shader needs HOST too.

#ifndef THRONG_SURFACE
#define THRONG_SURFACE

#define VARYING in
#include "varyings.glsl"

layout(set = 2, binding = 0) uniform sampler2D base_color_map;
layout(set = 2, binding = 1) uniform sampler2D metallic_roughness_map;
layout(set = 2, binding = 2) uniform sampler2D normal_map;
layout(set = 2, binding = 3) uniform sampler2D emissive_map;
layout(set = 2, binding = 4) uniform sampler2D tint_map;
layout(set = 2, binding = 5) uniform sampler2DShadow shadow_map;

layout(set = 3, binding = 0, std140) uniform Scene {
    mat4 to_shadow;     // from the world to the shadow map's clip space
    vec4 eye;           // w is 1; or, with w 0, the direction towards an orthographic camera
    vec4 to_sun;
    vec4 sun_color;
    vec4 sky_color;
    vec4 ground_color;
    vec4 highlight_color;
    vec4 silhouette_color;
    float ghost_opacity;
    float shadow_normal_offset;
    uint encode_srgb;
    uint color_by_level;
    vec4 fog_color;
    vec4 fog_origin;          // the eye; or, for an orthographic camera, its plane
    vec4 fog;                 // where it starts, then its linear, exponential and squared rates
    mat4 to_cascade[4];       // from the world to each cascade's clip space
    vec4 cascade_regions[4];  // each one's corner and size in the shadow map, in texels; zero for all of it
    vec4 cascade_offsets;     // each one's normal offset
    uint cascades;
} scene;

layout(set = 3, binding = 1, std140) uniform Material {
    vec4 base_color;
    vec4 emissive;
    float metallic;
    float roughness;
    float normal_scale; // zero without a normal map
    float alpha_cutoff; // zero without holes
    float tint;         // how much of the tint applies
    uint tint_by_vertex_alpha;
    uint blended;
    uint unlit;
    vec4 mappings[8];   // two rows for each map: a transform, and whether it takes the second coordinates
    float occlusion_strength;
} material;

const uint METALLIC_ROUGHNESS_MAPPING = 0u;
const uint NORMAL_MAPPING = 1u;
const uint EMISSIVE_MAPPING = 2u;
const uint OCCLUSION_MAPPING = 3u; // in the red of `metallic_roughness_map`

vec2 mapped_uv(uint mapping) {
    vec4 u = material.mappings[2u * mapping], v = material.mappings[2u * mapping + 1u];
#ifdef TANGENTS
    vec3 uv = vec3(u.w != 0.0 ? v_second_uv : v_uv, 1.0);
#else
    vec3 uv = vec3(v_uv, 1.0);
#endif
    return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

// With the character's tint. Alpha is the material's own.
vec4 surface_color() {
    bool by_alpha = material.tint_by_vertex_alpha != 0u;
    vec4 color = material.base_color * vec4(v_color.rgb, by_alpha ? 1.0 : v_color.a);
    float tint = by_alpha ? v_color.a : material.tint;
#ifdef TEXTURED
    color *= texture(base_color_map, v_uv);
#endif
#ifdef MAPPED
    tint *= texture(tint_map, v_uv).r;
#endif
    return vec4(color.rgb * mix(vec3(1.0), v_tint.rgb, tint), color.a);
}

// Call it after all that takes derivatives.
void cut_holes(float alpha) {
#ifdef MASKED
    // The solid core of a blended material has a cutoff too, and fades with the rest of it.
    if (alpha * (material.blended != 0u ? v_tint.a : 1.0) < material.alpha_cutoff) {
        discard;
    }
#endif
}

vec3 direction_to_eye() {
    return normalize(scene.eye.xyz - v_position * scene.eye.w);
}

// Of unit length, on the side that is seen.
vec3 surface_normal(vec3 to_eye) {
    vec3 along_x = dFdx(v_position), along_y = dFdy(v_position);
    vec3 facet = cross(along_x, along_y);
    bool outside = gl_FrontFacing == ((v_flags & 16u) == 0u);
    vec3 normal = dot(v_normal, v_normal) > 1e-8
        ? (outside ? v_normal : -v_normal)
        : (dot(facet, to_eye) > 0.0 ? facet : -facet);
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
#ifdef MAPPED
    // Without a tangent, that of the face: the way along which V does not change.
    vec2 uv = mapped_uv(NORMAL_MAPPING), uv_x = dFdx(uv), uv_y = dFdy(uv);
    mat2x3 duals = mat2x3(cross(along_y, normal), cross(normal, along_x)) * sign(dot(facet, normal));
    vec3 up = duals * -vec2(uv_x.y, uv_y.y);
    up *= inversesqrt(max(dot(up, up), 1e-36));
    vec3 right = cross(up, normal);
    right *= sign(dot(right, duals * vec2(uv_x.x, uv_y.x)));
#ifdef TANGENTS
    // As MikkTSpace has it, neither is made unit again.
    if (material.normal_scale != 0.0 && dot(v_tangent.xyz, v_tangent.xyz) > 1e-8) {
        right = v_tangent.xyz;
        up = cross(outside ? normal : -normal, right) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
    }
#endif
    vec3 tilt = texture(normal_map, uv).xyz * 2.0 - 1.0;
    tilt.xy *= outside ? material.normal_scale : -material.normal_scale;
    normal = normalize(normal * max(tilt.z, 0.01) + right * tilt.x + up * tilt.y);
#endif
    return normal;
}

// Linear light, as the target wants it.
vec3 for_target(vec3 color) {
    vec3 encoded = mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
    return scene.encode_srgb != 0u ? encoded : color;
}

#endif
