#version 450
// The built-in material: metallic-roughness under one sun and a sky.
//   SHADOWED: samples the host's shadow map.

#include "include/instance.glsl"
#include "include/surface.glsl"

layout(location = 0) out vec4 out_color;

float sunlight(vec3 normal) {
#ifdef SHADOWED
    vec4 clip = scene.to_shadow * vec4(v_position + normal * scene.shadow_normal_offset, 1.0);
    vec3 at = clip.xyz / clip.w * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0);
    // Four filtered taps, half a texel out, weigh a 3×3 block like a tent.
    vec3 step = vec3(0.5 / vec2(textureSize(shadow_map, 0)), 0.0);
    vec3 across = vec3(step.x, -step.y, 0.0);
    float lit = texture(shadow_map, at + step) + texture(shadow_map, at - step)
        + texture(shadow_map, at + across) + texture(shadow_map, at - across);
    return at == clamp(at, 0.0, 1.0) ? lit / 4.0 : 1.0;
#else
    return 1.0;
#endif
}

// GGX with Hammon's approximation of Smith's visibility, times π, as the sun's colour is.
vec3 specular(vec3 normal, vec3 to_eye, float n_l, float n_v, vec3 f0, float roughness) {
    vec3 halfway = normalize(to_eye + scene.to_sun.xyz);
    float alpha = max(roughness * roughness, 0.01);
    float n_h = max(dot(normal, halfway), 0.0);
    float peak = alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
    float grazing = 1.0 - clamp(dot(to_eye, halfway), 0.0, 1.0);
    float squared = grazing * grazing;
    return peak * peak * visibility * mix(f0, vec3(1.0), squared * squared * grazing);
}

vec3 level_color(uint level) {
    vec3 hue = abs(fract(float(level) * 0.382 + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0;
    return clamp(hue, 0.05, 0.9);
}

void main() {
    vec4 color = surface_color();
    vec3 to_eye = direction_to_eye();
    vec3 normal = surface_normal(to_eye);
    float metallic = material.metallic, roughness = material.roughness;
    vec3 light = material.emissive.rgb;
#ifdef MAPPED
    vec3 factors = texture(metallic_roughness_map, v_uv).rgb;
    roughness *= factors.g;
    metallic *= factors.b;
    light *= texture(emissive_map, v_uv).rgb;
#endif
    if (scene.color_by_level != 0u) {
        color.rgb = level_color(v_flags >> FLAG_BITS);
    }

    float n_l = max(dot(normal, scene.to_sun.xyz), 0.0);
    float n_v = clamp(dot(normal, to_eye), 1e-4, 1.0);
    vec3 diffuse = color.rgb * (1.0 - metallic);
    vec3 f0 = mix(vec3(0.04), color.rgb, metallic);
    vec3 ambient = mix(scene.ground_color.rgb, scene.sky_color.rgb, normal.y * 0.5 + 0.5);
    light += (diffuse + specular(normal, to_eye, n_l, n_v, f0, roughness))
        * scene.sun_color.rgb * (n_l * sunlight(normal));
    light += (diffuse + f0) * ambient;

    float rim = (1.0 - n_v) * (1.0 - n_v);
    if ((v_flags & HIGHLIGHTED) != 0u) {
        light += scene.highlight_color.rgb * (0.25 + rim);
    }
    float opacity = material.blended != 0u ? color.a : 1.0;
    if ((v_flags & GHOST) != 0u) {
        opacity *= v_tint.a * min(scene.ghost_opacity * (1.0 + rim), 1.0);
    } else if (material.blended != 0u) {
        opacity *= v_tint.a;
    }
    cut_holes(color.a);
    out_color = vec4(for_target(light), opacity);
}
