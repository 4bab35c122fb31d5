// Written by `cargo shaders`. Digest: a2a70094cdc35017ea68df2ddd731301401556784784353d16831d0353dbe94a
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float4 v_tangent [[user(locn9)]];
    float2 v_second_uv [[user(locn10)]];
};

fragment main0_out main0(main0_in in [[stage_in]])
{
    main0_out out = {};
    out.out_color = float4(in.v_tangent.xy, in.v_second_uv.x, 1.0);
    return out;
}
