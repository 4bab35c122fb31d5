// Written by `cargo shaders`. Digest: 3e6961bb1bd8301c0d1901e57aa4b01e8c3b15e1ecc97c8ae03a5075237fb0e7
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Exposure
{
    float4 gains[2];
};

struct main0_out
{
    float4 out_color [[color(0)]];
};

fragment main0_out main0(constant Exposure& exposure [[buffer(2)]])
{
    main0_out out = {};
    out.out_color = exposure.gains[1];
    return out;
}
