// Written by `cargo shaders`. Digest: e33bbd749a3b48e8c4ca3a56e8c575ec0cfde93e33415828cbe6bcfd67a8a2b9
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 color [[color(0)]];
};

fragment main0_out main0(texture2d_array<float> layers [[texture(6)]], sampler layersSmplr [[sampler(6)]], float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    out.color = layers.sample(layersSmplr, gl_FragCoord.xyz.xy, uint(round(gl_FragCoord.xyz.z)));
    return out;
}
