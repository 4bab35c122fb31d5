// Written by `cargo shaders`. Digest: 581e38d9c264498397a35cf3edd431e755d5c0411894dda71bf90579c00bbb15
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Plan
{
    uint characters;
    uint framed;
    uint states;
    uint chunks;
    uint appearances;
    uint rigs;
    uint views;
    uint lists_per_side;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint shared_poses;
    uint first_entry;
    uint view_entries;
    uint first_own_row;
    uint own_rows;
    uint serial;
    float pose_error;
    float level_error;
    float snap;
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

static inline __attribute__((always_inline))
uint segment_total(thread const uint& segment, constant Plan& plan)
{
    return (plan.cells + plan.shared_poses) + (4u * segment);
}

kernel void main0(constant Plan& plan [[buffer(0)]], device Cells& _83 [[buffer(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint segment = gl_GlobalInvocationID.x;
    if ((segment * 256u) >= plan.cells)
    {
        return;
    }
    uint total = 0u;
    uint _65 = segment * 64u;
    uint4 before;
    for (uint i = _65; i < ((segment + 1u) * 64u); i++)
    {
        uint4 counts = _83.cells[i];
        for (int lane = 0; lane < 4; lane++)
        {
            before[lane] = total;
            uint param = total;
            uint param_1 = counts[lane];
            total = saturating_add(param, param_1);
        }
        _83.cells[i] = before;
    }
    uint param_2 = segment;
    _83.cells[segment_total(param_2, plan) / 4u] = uint4(total, 0u, 0u, 0u);
}
