// Written by `cargo shaders`. Digest: 9070e8e21cc244c22e60220ca065b3744650588e93f31255d9e648684c03bc20
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float3 v_normal [[user(locn0), flat]];
};

fragment main0_out main0(main0_in in [[stage_in]])
{
    main0_out out = {};
    out.out_color = float4(float3(0.300000011920928955078125, 0.2700000107288360595703125, 0.2199999988079071044921875) * (1.0 + dot(in.v_normal, float3(0.20000000298023223876953125, 0.60000002384185791015625, 0.4000000059604644775390625))), 1.0);
    return out;
}
