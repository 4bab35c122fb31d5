// Written by `cargo shaders`. Digest: 173bb34be6ccbba557b7338634f8a2dd1f5d5fea89c52778488583e9308530a0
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

fragment main0_out main0(main0_in in [[stage_in]], constant Light& _14 [[buffer(0)]], depth2d<float> shadow_map [[texture(0)]], sampler shadow_mapSmplr [[sampler(0)]])
{
    main0_out out = {};
    float3 at = (_14.to_shadow * float4(in.v_position + (in.v_normal * 0.0500000007450580596923828125), 1.0)).xyz;
    float3 _36 = at;
    float2 _43 = (_36.xy * float2(0.5, -0.5)) + float2(0.5);
    at.x = _43.x;
    at.y = _43.y;
    float lit = fast::max(shadow_map.sample_compare(shadow_mapSmplr, at.xy, at.z), float(any(at != fast::clamp(at, float3(0.0), float3(1.0)))));
    float3 light = _14.sky_color.xyz + ((_14.sun_color.xyz * lit) * fast::max(dot(in.v_normal, _14.to_sun.xyz), 0.0));
    out.out_color = float4(in.v_color.xyz * (light + float3(in.v_color.w)), 1.0);
    return out;
}
