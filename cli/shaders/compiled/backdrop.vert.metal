// Written by `cargo shaders`. Digest: 87fb6aed5d177f8f94c018441fedaa0587425c254143136843cb23fbfef5971d
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct main0_out
{
    float2 v_screen [[user(locn0)]];
    float4 gl_Position [[position]];
};

vertex main0_out main0(uint gl_VertexIndex [[vertex_id]])
{
    main0_out out = {};
    out.v_screen = (float2(float(int(gl_VertexIndex) & 1), float(int(gl_VertexIndex) >> 1)) * 4.0) - float2(1.0);
    out.gl_Position = float4(out.v_screen, 0.0, 1.0);
    return out;
}
