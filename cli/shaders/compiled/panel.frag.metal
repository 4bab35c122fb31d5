// Written by `cargo shaders`. Digest: fd67692555956befbd4c5904975281f67f1dbab4af3965d98551484655d97422
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float2 v_uv [[user(locn0)]];
};

fragment main0_out main0(main0_in in [[stage_in]], texture2d<float> picture [[texture(0)]], sampler pictureSmplr [[sampler(0)]])
{
    main0_out out = {};
    out.out_color = picture.sample(pictureSmplr, in.v_uv);
    return out;
}
