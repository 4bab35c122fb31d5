// Written by `cargo shaders`. Digest: 9f9851bda3b0fef2a330c954729c7c4e78826fef621cc2ed770ae57ebd54aef0
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 color [[color(0)]];
};

struct main0_in
{
    float4 tint [[user(locn4), flat]];
};

fragment main0_out main0(main0_in in [[stage_in]])
{
    main0_out out = {};
    out.color = in.tint;
    return out;
}
