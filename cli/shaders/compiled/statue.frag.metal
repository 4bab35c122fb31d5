// Written by `cargo shaders`. Digest: 04b246b94b6df16927c33ba596845488d1494a0eda8bbea4c4143ae39619835e
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Surface
{
    float4 base_color;
    float4 to_sun;
    float4 sun_color;
    float4 sky_color;
    float4 ground_color;
    float4 textured;
};

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float2 v_uv [[user(locn2)]];
    float4 v_color [[user(locn3)]];
};

fragment main0_out main0(main0_in in [[stage_in]], constant Surface& _13 [[buffer(0)]], texture2d<float> base_color_map [[texture(0)]], sampler base_color_mapSmplr [[sampler(0)]], bool gl_FrontFacing [[front_facing]])
{
    main0_out out = {};
    float3 color = _13.base_color.xyz * in.v_color.xyz;
    if (_13.textured.x != 0.0)
    {
        color *= base_color_map.sample(base_color_mapSmplr, in.v_uv).xyz;
    }
    float3 facet = cross(dfdy(in.v_position), dfdx(in.v_position));
    float3 _64;
    if (all(in.v_normal == float3(0.0)))
    {
        _64 = facet;
    }
    else
    {
        float3 _72;
        if (gl_FrontFacing)
        {
            _72 = in.v_normal;
        }
        else
        {
            _72 = -in.v_normal;
        }
        _64 = _72;
    }
    float3 normal = fast::normalize(_64);
    float3 ambient = mix(_13.ground_color.xyz, _13.sky_color.xyz, float3((normal.y * 0.5) + 0.5));
    out.out_color = float4(color * (ambient + (_13.sun_color.xyz * fast::max(dot(normal, _13.to_sun.xyz), 0.0))), 1.0);
    return out;
}
