// Written by `cargo shaders`. Digest: be3ba28f1238e4dcb59e818b94b7f1f53482dfbe1ce6b394aeed7bbb4072d0d2
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Camera
{
    float4x4 view_projection;
};

struct main0_out
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float2 v_uv [[user(locn2)]];
    float4 v_color [[user(locn3)]];
    float4 gl_Position [[position]];
};

struct main0_in
{
    float3 in_position [[attribute(0)]];
    float4 in_normal [[attribute(1)]];
    float2 in_uv [[attribute(2)]];
    float4 in_color [[attribute(3)]];
    float4 in_world_x [[attribute(4)]];
    float4 in_world_y [[attribute(5)]];
    float4 in_world_z [[attribute(6)]];
};

vertex main0_out main0(main0_in in [[stage_in]], constant Camera& _91 [[buffer(0)]])
{
    main0_out out = {};
    float3x4 world = float3x4(float4(in.in_world_x), float4(in.in_world_y), float4(in.in_world_z));
    out.v_position = float4(in.in_position, 1.0) * world;
    out.v_normal = float4(in.in_normal.xyz, 0.0) * world;
    out.v_uv = in.in_uv;
    out.v_color = float4(in.in_color.xyz * in.in_color.xyz, in.in_color.w);
    out.gl_Position = _91.view_projection * float4(out.v_position, 1.0);
    return out;
}
