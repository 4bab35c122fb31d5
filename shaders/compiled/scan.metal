// Written by `cargo shaders`. Digest: c4438bedb6ce7de46c55dd7c9b2927d889fba4ad6d98bc2f644036f433c690af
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
    uint cells[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint segment_total(thread const uint& segment, constant Plan& plan)
{
    return (plan.cells + plan.shared_poses) + (4u * segment);
}

static inline __attribute__((always_inline))
uint saturating_add(thread const uint& a, thread const uint& b)
{
    return min((a + b), 2147483647u);
}

kernel void main0(constant Plan& plan [[buffer(0)]], device Cells& _88 [[buffer(1)]], uint3 gl_LocalInvocationID [[thread_position_in_threadgroup]])
{
    threadgroup uint shares[64];
    uint thread0 = gl_LocalInvocationID.x;
    uint segments = plan.cells / 256u;
    uint each = ((segments + 64u) - 1u) / 64u;
    uint first = thread0 * each;
    uint end = min((first + each), segments);
    uint total = 0u;
    for (uint segment = first; segment < end; segment++)
    {
        uint param = segment;
        uint param_1 = total;
        uint param_2 = _88.cells[segment_total(param, plan)];
        total = saturating_add(param_1, param_2);
    }
    shares[thread0] = total;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    total = 0u;
    for (uint earlier = 0u; earlier < thread0; earlier++)
    {
        uint param_3 = total;
        uint param_4 = shares[earlier];
        total = saturating_add(param_3, param_4);
    }
    for (uint segment_1 = first; segment_1 < end; segment_1++)
    {
        uint param_5 = segment_1;
        uint own = _88.cells[segment_total(param_5, plan)];
        uint param_6 = segment_1;
        _88.cells[segment_total(param_6, plan)] = total;
        uint param_7 = total;
        uint param_8 = own;
        total = saturating_add(param_7, param_8);
    }
}
