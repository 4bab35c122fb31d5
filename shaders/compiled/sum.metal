// Written by `cargo shaders`. Digest: 0f6da46545f1c8298f88e632f8a6b34a9b35c4b4812dfe1d234ea904bc6daccc
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Plan
{
    uint characters;
    uint states;
    uint views;
    uint levels;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint first_entry;
    uint first_own_row;
    uint own_rows;
    uint first_extras_row;
    uint serial;
    float pose_error;
    float level_error;
};

struct Cells
{
    uint4 cells[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint saturating_add(thread const uint& a, thread const uint& b)
{
    return min((a + b), 2147483647u);
}

kernel void main0(constant Plan& plan [[buffer(0)]], device Cells& _67 [[buffer(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint segment = gl_GlobalInvocationID.x;
    if ((segment * 256u) >= plan.cells)
    {
        return;
    }
    uint total = 0u;
    uint _49 = segment * 64u;
    uint4 before;
    for (uint i = _49; i < ((segment + 1u) * 64u); i++)
    {
        uint4 counts = _67.cells[i];
        for (int lane = 0; lane < 4; lane++)
        {
            before[lane] = total;
            uint param = total;
            uint param_1 = counts[lane];
            total = saturating_add(param, param_1);
        }
        _67.cells[i] = before;
    }
    _67.cells[(plan.cells / 4u) + segment] = uint4(total, 0u, 0u, 0u);
}
