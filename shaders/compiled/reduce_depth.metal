// Written by `cargo shaders`. Digest: 51545b143099ea35095c9bdc8d76af5060a341c7a6289bd82f3825172cabbed9
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Reduction
{
    uint width;
    uint height;
    uint from;
    uint to;
    float away;
};

struct Pyramid
{
    float pyramid[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint2 tiles_over(thread const uint2& size)
{
    return ((size + uint2(4u)) - uint2(1u)) / uint2(4u);
}

static inline __attribute__((always_inline))
float read(thread const uint2& at, constant Reduction& reduction, texture2d<float> depth, sampler depthSmplr)
{
    return reduction.away * depth.read(uint2(int2(at)), 0).x;
}

kernel void main0(constant Reduction& reduction [[buffer(0)]], device Pyramid& _116 [[buffer(1)]], texture2d<float> depth [[texture(0)]], sampler depthSmplr [[sampler(0)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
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
        farthest = fast::max(farthest, read(param_1, reduction, depth, depthSmplr));
    }
    _116.pyramid[(reduction.to + (tile.y * tiles_across)) + tile.x] = farthest;
}
