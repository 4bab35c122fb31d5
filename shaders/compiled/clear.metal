// Written by `cargo shaders`. Digest: 139bb85903938786f64aa2b6c30d32e7ef516af97180f189e1f6dc2b3c58cf6f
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

struct Tally
{
    uint tally[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint first_list_tally(constant Plan& plan)
{
    return 2u + (plan.rigs * 3u);
}

kernel void main0(constant Plan& plan [[buffer(0)]], device Cells& _61 [[buffer(1)]], device Tally& _81 [[buffer(2)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint thread0 = gl_GlobalInvocationID.x;
    if ((thread0 * 16u) < (plan.cells + plan.shared_poses))
    {
        for (uint i = 0u; i < 4u; i++)
        {
            _61.cells[(thread0 * 4u) + i] = uint4(0u);
        }
    }
    if (thread0 < first_list_tally(plan))
    {
        uint _85;
        if (thread0 == 0u)
        {
            _85 = plan.serial;
        }
        else
        {
            _85 = 0u;
        }
        _81.tally[thread0] = _85;
    }
}
