// Written by `cargo shaders`. Digest: c03861e2d1005b209adf5db5f82b554be386f45740e6e7bfdb62fd53c8372bdd
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
#pragma clang fp contract(off)
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Town
{
    float4x4 view_projection;
    float4 building;
};

struct main0_out
{
    float3 v_normal [[user(locn0)]];
    float4 gl_Position [[position, invariant]];
};

vertex main0_out main0(constant Town& town [[buffer(0)]], uint gl_VertexIndex [[vertex_id]], uint gl_InstanceIndex [[instance_id]])
{
    main0_out out = {};
    int face = int(gl_VertexIndex) / 6;
    int corner = (3219984 >> (4 * (int(gl_VertexIndex) % 6))) & 3;
    float side = (face < 3) ? 1.0 : (-1.0);
    float3 axis = float3(int3(face % 3) == int3(0, 1, 2));
    float3 local = ((axis * side) + ((axis.zxy * side) * float((2 * (corner & 1)) - 1))) + (axis.yzx * float((corner & 2) - 1));
    int row = int(town.building.w);
    float2 center = (float2(float(int(gl_InstanceIndex) % row), float(int(gl_InstanceIndex) / row)) - float2(float(row - 1) / 2.0)) * (town.building.x + town.building.z);
    float3 position = float3(center.x, 0.0, center.y) + (((local + float3(0.0, 1.0, 0.0)) * town.building.xyx) / float3(2.0));
    out.v_normal = axis * side;
    float4 _146 = float4(position, 1.0);
    float4 _147 = town.view_projection * _146;
    out.gl_Position = _147;
    return out;
}
