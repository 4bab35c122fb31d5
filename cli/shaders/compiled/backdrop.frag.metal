// Written by `cargo shaders`. Digest: c14ba9fd93a4cb762c35df21a19a763dde78d7199e260971ab331830d3fe1c80
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Backdrop
{
    float4x4 to_shadow;
    float4x4 to_ray;
    float4 eye;
    float4 sunlight;
    float4 skylight;
};

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float2 v_screen [[user(locn0)]];
};

static inline __attribute__((always_inline))
float3 paving(thread const float2& place)
{
    float2 slabs = place / float2(1.5);
    float2 pixel = fwidth(slabs);
    float2 width = fast::max(pixel * 2.0, float2(0.0199999995529651641845703125));
    float2 joint = (fast::max(float2(1.0) - ((abs(fract(slabs + float2(0.5)) - float2(0.5)) * 2.0) / width), float2(0.0)) * 0.0199999995529651641845703125) / width;
    uint2 cell = uint2(int2(floor(slabs))) * uint2(2654435761u, 2246822507u);
    float shade = (float(((cell.x ^ cell.y) * 3266489909u) >> uint(24)) / 255.0) - 0.5;
    float sharpness = fast::max(1.0 - fast::max(pixel.x, pixel.y), 0.0);
    return float3(0.60000002384185791015625, 0.540000021457672119140625, 0.4600000083446502685546875) * (1.0 + (sharpness * ((0.100000001490116119384765625 * shade) - (0.4000000059604644775390625 * fast::max(joint.x, joint.y)))));
}

static inline __attribute__((always_inline))
float sunlit(thread const float3& point, constant Backdrop& backdrop, depth2d<float> shadow_map, sampler shadow_mapSmplr)
{
    float4 clip = backdrop.to_shadow * float4(point, 1.0);
    float3 at = ((clip.xyz / float3(clip.w)) * float3(0.5, -0.5, 1.0)) + float3(0.5, 0.5, 0.0);
    float3 aside = float3(float2(0.5) / float2(int2(shadow_map.get_width(), shadow_map.get_height())), 0.0);
    float3 _164 = at + aside;
    float3 _170 = at - aside;
    float lit = shadow_map.sample_compare(shadow_mapSmplr, _164.xy, _164.z, level(0.0)) + shadow_map.sample_compare(shadow_mapSmplr, _170.xy, _170.z, level(0.0));
    float _183;
    if (all(at == fast::clamp(at, float3(0.0), float3(1.0))))
    {
        _183 = lit / 2.0;
    }
    else
    {
        _183 = 1.0;
    }
    return _183;
}

fragment main0_out main0(main0_in in [[stage_in]], constant Backdrop& backdrop [[buffer(0)]], depth2d<float> shadow_map [[texture(0)]], sampler shadow_mapSmplr [[sampler(0)]])
{
    main0_out out = {};
    float3 ray = fast::normalize((backdrop.to_ray * float4(in.v_screen, 0.0, 1.0)).xyz);
    float height = fast::max(backdrop.eye.y, 0.00999999977648258209228515625);
    float reach = height / fast::max(-ray.y, 9.9999999747524270787835121154785e-07);
    float3 point = float3(backdrop.eye.x, 0.0, backdrop.eye.z) + (float3(ray.x, 0.0, ray.z) * reach);
    float2 param = point.xz;
    float3 param_1 = point;
    float3 ground = paving(param) * (backdrop.skylight.xyz + (backdrop.sunlight.xyz * sunlit(param_1, backdrop, shadow_map, shadow_mapSmplr)));
    float3 sky = mix(float3(0.12999999523162841796875, 0.319999992847442626953125, 0.75), float3(0.7400000095367431640625, 0.800000011920928955078125, 0.87999999523162841796875), float3(exp((-7.0) * fast::max(ray.y, 0.0))));
    float3 color = mix(sky, ground, float3(exp((-reach) / (200.0 + (30.0 * height)))));
    out.out_color = float4((pow(color, float3(0.4166666567325592041015625)) * 1.05499994754791259765625) - float3(0.054999999701976776123046875), 1.0);
    return out;
}
