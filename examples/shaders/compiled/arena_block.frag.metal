// Written by `cargo shaders`. Digest: c27d7501ec8df66c1c99f215cfb30fe50c3e37efc670c516fd43ea73c4fcd048
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Light
{
    float4x4 to_shadow;
    float4 to_sun;
    float4 sun_color;
    float4 sky_color;
};

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1), flat]];
    float4 v_color [[user(locn2), flat]];
};

fragment main0_out main0(main0_in in [[stage_in]], constant Light& light [[buffer(0)]], depth2d<float> shadow_map [[texture(0)]], sampler shadow_mapSmplr [[sampler(0)]])
{
    main0_out out = {};
    float3 outside = in.v_position + (in.v_normal * 0.0599999986588954925537109375);
    float3 at = ((light.to_shadow * float4(outside, 1.0)).xyz * float3(0.5, -0.5, 1.0)) + float3(0.5, 0.5, 0.0);
    float _55;
    if (all(at == fast::clamp(at, float3(0.0), float3(1.0))))
    {
        _55 = shadow_map.sample_compare(shadow_mapSmplr, at.xy, at.z, level(0.0));
    }
    else
    {
        _55 = 1.0;
    }
    float sunlit = _55;
    float facing = fast::max(dot(in.v_normal, light.to_sun.xyz), 0.0);
    int3 cell = int3(floor(outside));
    float3 color = in.v_color.xyz * (1.0 - (in.v_color.w * float(((cell.x + cell.y) + cell.z) & 1)));
    color *= (light.sky_color.xyz + ((light.sun_color.xyz * facing) * sunlit));
    out.out_color = float4(pow(color, float3(0.4545454680919647216796875)), 1.0);
    return out;
}
