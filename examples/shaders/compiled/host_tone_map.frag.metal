// Written by `cargo shaders`. Digest: 45f00ef937dbd42590be7447c9b4bcf05baa2a1a7aac383f5ef92937884629eb
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float4 out_color [[color(0)]];
};

fragment main0_out main0(texture2d<float> scene [[texture(0)]], sampler sceneSmplr [[sampler(0)]], float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    float3 light = scene.read(uint2(int2(gl_FragCoord.xy)), 0).xyz;
    out.out_color = float4(pow(float3(1.0) - exp(light * (-0.60000002384185791015625)), float3(0.4545454680919647216796875)), 1.0);
    return out;
}
