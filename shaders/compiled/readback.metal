// Written by `cargo shaders`. Digest: d39ab742d672a236fa9cd552b2778d994bd6f6d93fcaff2d0fa9a54185ca4edd
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 out_position [[color(0)]];
    float4 out_normal [[color(1)]];
};

struct main0_in
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
};

fragment main0_out main0(main0_in in [[stage_in]])
{
    main0_out out = {};
    out.out_position = float4(in.v_position, 1.0);
    out.out_normal = float4(in.v_normal, 0.0);
    return out;
}
