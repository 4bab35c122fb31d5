// Written by `cargo shaders`. Digest: a8e57a20299c83a95bb9bd76bf46cab29412e0f28a2365ed7ff5cc953c60554b
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Patch
{
    uint first;
    uint count;
    uint words;
};

struct Changes
{
    uint changes[1];
};

struct Column
{
    uint column[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

kernel void main0(constant Patch& batch [[buffer(0)]], const device Changes& _45 [[buffer(1)]], device Column& _65 [[buffer(2)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    if (gl_GlobalInvocationID.x >= batch.count)
    {
        return;
    }
    uint from = batch.first + (gl_GlobalInvocationID.x * (1u + batch.words));
    uint to = _45.changes[from] * batch.words;
    for (uint word = 0u; word < batch.words; word++)
    {
        _65.column[to + word] = _45.changes[(from + 1u) + word];
    }
}
