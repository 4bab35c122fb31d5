// Written by `cargo shaders`. Digest: e5a0b37f0bc329169dbf7f2f84d24467f55bd2961fb8261a523b8b992a6b1dcf
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 color [[color(0)]];
};

fragment main0_out main0(array<texture2d<float>, 2> maps [[texture(6)]], array<sampler, 2> mapsSmplr [[sampler(6)]], float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    out.color = maps[1].sample(mapsSmplr[1], gl_FragCoord.xy);
    return out;
}
