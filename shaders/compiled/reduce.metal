// Written by `cargo shaders`. Digest: 1e64355e87631bc8f27c17edca91f32a3a31c728849dbbbeec2e25cbcbc5ceda
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Pyramid
{
    float pyramid[1];
};

struct Reduction
{
    uint width;
    uint height;
    uint from;
    uint to;
    float away;
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint2 tiles_over(thread const uint2& size)
{
    return ((size + uint2(4u)) - uint2(1u)) / uint2(4u);
}

static inline __attribute__((always_inline))
float read(thread const uint2& at, device Pyramid& v_32, constant Reduction& reduction)
{
    return v_32.pyramid[(reduction.from + (at.y * reduction.width)) + at.x];
}

kernel void main0(constant Reduction& reduction [[buffer(0)]], device Pyramid& v_32 [[buffer(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint2 size = uint2(reduction.width, reduction.height);
    uint2 tile = gl_GlobalInvocationID.xy;
    uint2 param = size;
    uint tiles_across = tiles_over(param).x;
    if (tile.x >= tiles_across)
    {
        return;
    }
    float farthest = -1.0;
    for (uint i = 0u; i < 16u; i++)
    {
        uint2 param_1 = min(((tile * uint2(4u)) + uint2(i % 4u, i / 4u)), (size - uint2(1u)));
        farthest = fast::max(farthest, read(param_1, v_32, reduction));
    }
    v_32.pyramid[(reduction.to + (tile.y * tiles_across)) + tile.x] = farthest;
}
