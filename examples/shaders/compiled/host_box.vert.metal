// Written by `cargo shaders`. Digest: bf08f1eb6bd783b712b6ee886e3481acd98ed02af1cad392fbdb13c09d423ed5
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#pragma clang diagnostic ignored "-Wmissing-braces"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

template<typename T, size_t Num>
struct spvUnsafeArray
{
    T elements[Num ? Num : 1];
    
    thread T& operator [] (size_t pos) thread
    {
        return elements[pos];
    }
    constexpr const thread T& operator [] (size_t pos) const thread
    {
        return elements[pos];
    }
    
    device T& operator [] (size_t pos) device
    {
        return elements[pos];
    }
    constexpr const device T& operator [] (size_t pos) const device
    {
        return elements[pos];
    }
    
    constexpr const constant T& operator [] (size_t pos) const constant
    {
        return elements[pos];
    }
    
    threadgroup T& operator [] (size_t pos) threadgroup
    {
        return elements[pos];
    }
    constexpr const threadgroup T& operator [] (size_t pos) const threadgroup
    {
        return elements[pos];
    }
};

struct Box
{
    float4 center;
    float4 size;
    float4 color;
};

struct Camera
{
    float4x4 view_projection;
};

constant spvUnsafeArray<float2, 6> _45 = spvUnsafeArray<float2, 6>({ float2(-1.0), float2(1.0, -1.0), float2(1.0), float2(-1.0), float2(1.0), float2(-1.0, 1.0) });

struct main0_out
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float4 v_color [[user(locn2)]];
    float4 gl_Position [[position]];
};

vertex main0_out main0(constant Camera& _109 [[buffer(0)]], constant Box& _69 [[buffer(1)]], uint gl_VertexIndex [[vertex_id]])
{
    main0_out out = {};
    int face = int(gl_VertexIndex) / 6;
    float3 axis = float3(int3(face / 2) == int3(0, 1, 2));
    float2 corner = _45[int(gl_VertexIndex) % 6];
    float3 _57;
    if ((face % 2) == 0)
    {
        _57 = axis;
    }
    else
    {
        _57 = -axis;
    }
    out.v_normal = _57;
    out.v_position = _69.center.xyz + ((((out.v_normal + (axis.yzx * corner.x)) + (axis.zxy * corner.y)) * _69.size.xyz) / float3(2.0));
    out.v_color = _69.color;
    out.gl_Position = _109.view_projection * float4(out.v_position, 1.0);
    return out;
}
