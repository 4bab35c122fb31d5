// Written by `cargo shaders`. Digest: 93b066a03e308fbe1c0d04b0e8a0bffd28c5454dc051f46bd319bc966888fbe9
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Panel
{
    float4 corners;
};

struct main0_out
{
    float2 v_uv [[user(locn0)]];
    float4 gl_Position [[position]];
};

vertex main0_out main0(constant Panel& panel [[buffer(0)]], uint gl_VertexIndex [[vertex_id]])
{
    main0_out out = {};
    int _15;
    if (int(gl_VertexIndex) < 3)
    {
        _15 = int(gl_VertexIndex);
    }
    else
    {
        _15 = int(gl_VertexIndex) - 2;
    }
    int corner = _15;
    out.v_uv = float2(float(corner & 1), float(corner >> 1));
    float2 place = mix(panel.corners.xy, panel.corners.zw, out.v_uv);
    out.gl_Position = float4((2.0 * place.x) - 1.0, 1.0 - (2.0 * place.y), 1.0, 1.0);
    return out;
}
