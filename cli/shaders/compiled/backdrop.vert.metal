// Written by `cargo shaders`. Digest: 92b17dcb80226b1b35308338cd114f3362db8b9247479be527f7cc6dac171c64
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
