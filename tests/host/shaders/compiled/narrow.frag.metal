// Written by `cargo shaders`. Digest: a61b6fc6501b8c3c63938a7c51c9752f3c5cfecdf14318e7dd140abf65fd4cfe
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float2 pixel [[color(0)]];
};

fragment main0_out main0(float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    out.pixel = gl_FragCoord.xy;
    return out;
}
