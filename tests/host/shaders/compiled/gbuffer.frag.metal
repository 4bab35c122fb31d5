// Written by `cargo shaders`. Digest: f9f227b283e74028d482a15d5f3a3280d6e017f2bacc73395efc5bae533e28fe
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

struct Exposure
{
    float4 gains[2];
};

struct Lamps
{
    float4 lamps[1];
};

struct main0_out
{
    float4 out_albedo [[color(0)]];
    float4 out_normal [[color(1)]];
    float4 out_user_data [[color(2)]];
    float4 out_motion [[color(3)]];
};

struct main0_in
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float2 v_uv [[user(locn2)]];
    float4 v_color [[user(locn3), centroid_perspective]];
    float4 v_tint [[user(locn4), flat]];
    uint v_flags [[user(locn5)]];
    float4 v_user_data [[user(locn6), flat]];
    float4 v_clip [[user(locn7)]];
    float4 v_previous_clip [[user(locn8)]];
};

static inline __attribute__((always_inline))
float4 surface_color(constant Material& material, thread float4& v_color, texture2d<float> base_color_map, sampler base_color_mapSmplr, thread float2& v_uv, thread float4& v_tint)
{
    bool by_alpha = material.tint_by_vertex_alpha != 0u;
    float _48;
    if (by_alpha)
    {
        _48 = 1.0;
    }
    else
    {
        _48 = v_color.w;
    }
    float4 color = material.base_color * float4(v_color.xyz, _48);
    float _65;
    if (by_alpha)
    {
        _65 = v_color.w;
    }
    else
    {
        _65 = material.tint;
    }
    float tint = _65;
    color *= base_color_map.sample(base_color_mapSmplr, v_uv);
    return float4(color.xyz * mix(float3(1.0), v_tint.xyz, float3(tint)), color.w);
}

static inline __attribute__((always_inline))
float3 direction_to_eye(constant Scene& scene, thread float3& v_position)
{
    return fast::normalize(scene.eye.xyz - (v_position * scene.eye.w));
}

static inline __attribute__((always_inline))
float3 surface_normal(thread const float3& to_eye, thread float3& v_position, thread bool& gl_FrontFacing, thread uint& v_flags, thread float3& v_normal)
{
    float3 along_x = dfdx(v_position);
    float3 along_y = dfdy(v_position);
    float3 facet = cross(along_x, along_y);
    bool outside = gl_FrontFacing == ((v_flags & 16u) == 0u);
    float3 _155;
    if (dot(v_normal, v_normal) > 9.9999999392252902907785028219223e-09)
    {
        float3 _159;
        if (outside)
        {
            _159 = v_normal;
        }
        else
        {
            _159 = -v_normal;
        }
        _155 = _159;
    }
    else
    {
        float3 _173;
        if (dot(facet, to_eye) > 0.0)
        {
            _173 = facet;
        }
        else
        {
            _173 = -facet;
        }
        _155 = _173;
    }
    float3 normal = _155;
    normal *= rsqrt(fast::max(dot(normal, normal), 1.0000000359391298238442905219083e-36));
    return normal;
}

fragment main0_out main0(main0_in in [[stage_in]], constant Scene& scene [[buffer(0)]], constant Material& material [[buffer(1)]], constant Exposure& exposure [[buffer(2)]], const device Lamps& _212 [[buffer(3)]], texture2d<float> base_color_map [[texture(0)]], texture2d<float> pattern [[texture(6)]], sampler base_color_mapSmplr [[sampler(0)]], sampler patternSmplr [[sampler(6)]], bool gl_FrontFacing [[front_facing]])
{
    main0_out out = {};
    out.out_albedo = ((surface_color(material, in.v_color, base_color_map, base_color_mapSmplr, in.v_uv, in.v_tint) * pattern.sample(patternSmplr, in.v_uv)) * exposure.gains[1]) + _212.lamps[1];
    float3 param = direction_to_eye(scene, in.v_position);
    out.out_normal = float4(surface_normal(param, in.v_position, gl_FrontFacing, in.v_flags, in.v_normal), float(in.v_flags));
    out.out_user_data = in.v_user_data;
    out.out_motion = float4((in.v_clip.xy / float2(in.v_clip.w)) - (in.v_previous_clip.xy / float2(in.v_previous_clip.w)), 0.0, 1.0);
    return out;
}
