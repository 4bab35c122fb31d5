// The built-in material's lighting, in steps that a host's shader can call and add to.
//   SHADOWED: samples the look's shadow map, if it has one.
//   FOGGED: applies the look's fog, if it has any.

#include "surface.glsl"

struct Shading {
    vec4 color;  // the base colour, with the material's own alpha
    vec3 normal;
    vec3 to_eye;
    float metallic;
    float roughness;
    vec3 emission;
    float occlusion; // the share of ambient light that arrives
};

vec3 level_color(uint level) {
    vec3 hue = abs(fract(float(level) * 0.382 + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0;
    return clamp(hue, 0.05, 0.9);
}

// Samples the material.
Shading surface_shading() {
    vec3 to_eye = direction_to_eye();
    Shading s = Shading(
        surface_color(), surface_normal(to_eye), to_eye, material.metallic, material.roughness, material.emissive.rgb, 1.0);
    if (scene.color_by_level != 0u) {
        s.color.rgb = level_color(v_flags >> 8u);
    }
#ifdef MAPPED
    vec3 factors = texture(metallic_roughness_map, mapped_uv(METALLIC_ROUGHNESS_MAPPING)).rgb;
    s.roughness *= factors.g;
    s.metallic *= factors.b;
    s.emission *= texture(emissive_map, mapped_uv(EMISSIVE_MAPPING)).rgb;
    if (material.occlusion_strength != 0.0) {
        s.occlusion = mix(1.0, texture(metallic_roughness_map, mapped_uv(OCCLUSION_MAPPING)).r, material.occlusion_strength);
    }
    if (material.unlit != 0u) {
        s.emission = s.color.rgb;
        s.occlusion = 0.0;
    }
#endif
    return s;
}

float facing(Shading s) {
    return clamp(dot(s.normal, s.to_eye), 1e-4, 1.0);
}

vec3 diffuse_color(Shading s) {
    return s.color.rgb * (1.0 - s.metallic);
}

vec3 specular_color(Shading s) {
    return mix(vec3(0.04), s.color.rgb, s.metallic);
}

// What reaches the eye from a light in the unit direction `to_light`, whose `color` is that of a white,
// matt surface that faces it. GGX, with Hammon's approximation of Smith's visibility.
vec3 direct_light(Shading s, vec3 to_light, vec3 color) {
#ifdef MAPPED
    color *= material.unlit != 0u ? 0.0 : 1.0;
#endif
    float n_l = max(dot(s.normal, to_light), 0.0), n_v = facing(s);
    vec3 halfway = normalize(s.to_eye + to_light);
    float alpha = max(s.roughness * s.roughness, 0.01);
    float n_h = max(dot(s.normal, halfway), 0.0);
    float peak = alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
    float grazing = 1.0 - clamp(dot(s.to_eye, halfway), 0.0, 1.0);
    float squared = grazing * grazing;
    vec3 specular = peak * peak * visibility * mix(specular_color(s), vec3(1.0), squared * squared * grazing);
    return (diffuse_color(s) + specular) * color * n_l;
}

// The same, for light that comes from all around.
vec3 ambient_light(Shading s, vec3 color) {
    return (diffuse_color(s) + specular_color(s)) * color * s.occlusion;
}

// The share of the sun's light that arrives, by the first cascade that holds this point.
float sunlight(vec3 normal) {
#ifdef SHADOWED
    vec2 texels = vec2(textureSize(shadow_map, 0));
    for (uint i = 0u; i < scene.cascades; i++) {
        vec4 clip = scene.to_cascade[i] * vec4(v_position + normal * scene.cascade_offsets[i], 1.0);
        vec3 at = clip.xyz / clip.w * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0);
        if (at == clamp(at, 0.0, 1.0)) {
            vec4 region = scene.cascade_regions[i];
            vec2 size = region.z == 0.0 ? texels : region.zw;
            // No tap strays into the next cascade.
            at.xy = (region.xy + clamp(at.xy * size, vec2(1.0), max(size - 1.0, 1.0))) / texels;
            // Four filtered taps, half a texel out, weigh a 3×3 block like a tent.
            vec3 step = vec3(0.5 / texels, 0.0), across = vec3(step.x, -step.y, 0.0);
            return (textureLod(shadow_map, at + step, 0.0) + textureLod(shadow_map, at - step, 0.0)
                + textureLod(shadow_map, at + across, 0.0) + textureLod(shadow_map, at - across, 0.0)) / 4.0;
        }
    }
#endif
    return 1.0;
}

float rim(Shading s) {
    return (1.0 - facing(s)) * (1.0 - facing(s));
}

// Under the look's sun and sky, with emission and the character's highlight.
vec3 built_in_light(Shading s) {
    vec3 light = s.emission + direct_light(s, scene.to_sun.xyz, scene.sun_color.rgb * sunlight(s.normal));
    light += ambient_light(s, mix(scene.ground_color.rgb, scene.sky_color.rgb, s.normal.y * 0.5 + 0.5));
    if ((v_flags & 1u) != 0u) {
        light += scene.highlight_color.rgb * (0.25 + rim(s));
    }
    return light;
}

vec3 apply_fog(vec3 light) {
#ifdef FOGGED
    float away = scene.eye.w != 0.0 ? distance(v_position, scene.fog_origin.xyz) : dot(scene.fog_origin, vec4(v_position, 1.0));
    float depth = max(away - scene.fog.x, 0.0);
    float clear = max(1.0 - depth * scene.fog.y, 0.0) * exp(-depth * (scene.fog.z + depth * scene.fog.w));
    return mix(scene.fog_color.rgb, light, clear);
#else
    return light;
#endif
}

// For the blended phase: the material's, faded by the tint and for a ghost.
float surface_opacity(Shading s) {
    float opacity = material.blended != 0u ? s.color.a : 1.0;
    if ((v_flags & 2u) != 0u) {
        return opacity * v_tint.a * min(scene.ghost_opacity * (1.0 + rim(s)), 1.0);
    }
    return material.blended != 0u ? opacity * v_tint.a : opacity;
}
