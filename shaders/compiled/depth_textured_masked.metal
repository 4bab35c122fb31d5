// Written by `cargo shaders`. Digest: 9f1dbb84ee2027fd19245f9d30e22e4e3df31d1f45f27a5f8dfa4d891eb03199
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Material
{
    float4 base_color;
    float4 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float alpha_cutoff;
    float tint;
    uint tint_by_vertex_alpha;
    uint blended;
    uint unlit;
    float4 mappings[8];
    float occlusion_strength;
};

struct Scene
{
    float4x4 to_shadow;
    float4 eye;
    float4 to_sun;
    float4 sun_color;
    float4 sky_color;
    float4 ground_color;
    float4 highlight_color;
    float4 silhouette_color;
    float ghost_opacity;
    float shadow_normal_offset;
    uint encode_srgb;
    uint color_by_level;
    float4 fog_color;
    float4 fog_origin;
    float4 fog;
    float4x4 to_cascade[4];
    float4 cascade_regions[4];
    float4 cascade_offsets;
    uint cascades;
};

struct main0_in
{
    float2 v_uv [[user(locn2)]];
    float4 v_color [[user(locn3), centroid_perspective]];
    float4 v_tint [[user(locn4), flat]];
};

static inline __attribute__((always_inline))
float4 surface_color(constant Material& material, thread float4& v_color, texture2d<float> base_color_map, sampler base_color_mapSmplr, thread float2& v_uv, thread float4& v_tint)
{
    bool by_alpha = material.tint_by_vertex_alpha != 0u;
    float _44;
    if (by_alpha)
    {
        _44 = 1.0;
    }
    else
    {
        _44 = v_color.w;
    }
    float4 color = material.base_color * float4(v_color.xyz, _44);
    float _61;
    if (by_alpha)
    {
        _61 = v_color.w;
    }
    else
    {
        _61 = material.tint;
    }
    float tint = _61;
    color *= base_color_map.sample(base_color_mapSmplr, v_uv);
    return float4(color.xyz * mix(float3(1.0), v_tint.xyz, float3(tint)), color.w);
}

static inline __attribute__((always_inline))
void cut_holes(thread const float& alpha, constant Material& material, thread float4& v_tint)
{
    float _107;
    if (material.blended != 0u)
    {
        _107 = v_tint.w;
    }
    else
    {
        _107 = 1.0;
    }
    if ((alpha * _107) < material.alpha_cutoff)
    {
        discard_fragment();
    }
}

fragment void main0(main0_in in [[stage_in]], constant Material& material [[buffer(1)]], texture2d<float> base_color_map [[texture(0)]], sampler base_color_mapSmplr [[sampler(0)]])
{
    float param = surface_color(material, in.v_color, base_color_map, base_color_mapSmplr, in.v_uv, in.v_tint).w;
    cut_holes(param, material, in.v_tint);
}
