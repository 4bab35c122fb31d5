// Written by `cargo shaders`. Digest: e1279cea746424bc9c236b5845b77da608dc754e382ae353d50e305bb6a1f133
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Block
{
    float4x4 to_clip;
    float4x4 to_world;
    float4 color;
};

struct main0_out
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float4 v_color [[user(locn2)]];
    float4 gl_Position [[position]];
};

vertex main0_out main0(constant Block& block [[buffer(0)]], uint gl_VertexIndex [[vertex_id]])
{
    main0_out out = {};
    int face = int(gl_VertexIndex) / 6;
    int _step = int(gl_VertexIndex) % 6;
    int _22;
    if (_step < 3)
    {
        _22 = _step;
    }
    else
    {
        _22 = _step - 2;
    }
    int corner = _22;
    float3x3 axes = float3x3(float3(1.0, 0.0, 0.0), float3(0.0, 1.0, 0.0), float3(0.0, 0.0, 1.0));
    float3 normal = axes[face % 3] * ((face < 3) ? 1.0 : (-1.0));
    float3 place = ((normal / float3(2.0)) + (axes[(face + 1) % 3] * (float(corner & 1) - 0.5))) + (axes[(face + 2) % 3] * (float(corner >> 1) - 0.5));
    out.v_position = (block.to_world * float4(place, 1.0)).xyz;
    out.v_normal = fast::normalize(float3x3(block.to_world[0].xyz, block.to_world[1].xyz, block.to_world[2].xyz) * normal);
    out.v_color = block.color;
    out.gl_Position = block.to_clip * float4(out.v_position, 1.0);
    return out;
}
