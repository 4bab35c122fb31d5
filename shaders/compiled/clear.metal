// Written by `cargo shaders`. Digest: 91eb68a37a3b6c6b328f77821bbe6843062f11ecc6e2bb268f83fda6746e8258
#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Plan
{
    uint characters;
    uint states;
    uint chunks;
    uint appearances;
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
};

struct Cells
{
    uint4 cells[1];
};

struct ViewTally
{
    uint levels[12];
    uint triangles[2];
};

struct Tally
{
    uint serial;
    uint poses_wanted;
    uint poses_refused;
    ViewTally views[16];
};

struct Counts
{
    Tally tally;
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

kernel void main0(constant Plan& plan [[buffer(0)]], device Cells& _50 [[buffer(1)]], device Counts& _84 [[buffer(2)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint index = gl_GlobalInvocationID.x;
    uint i = 0u;
    for (;;)
    {
        bool _25 = i < 64u;
        bool _45;
        if (_25)
        {
            _45 = (index * 256u) < (plan.cells + plan.shared_poses);
        }
        else
        {
            _45 = _25;
        }
        if (_45)
        {
            _50.cells[(index * 64u) + i] = uint4(0u);
            i++;
            continue;
        }
        else
        {
            break;
        }
    }
    if (index < 16u)
    {
        for (uint level0 = 0u; level0 < 12u; level0++)
        {
            _84.tally.views[index].levels[level0] = 0u;
        }
        _84.tally.views[index].triangles[0] = 0u;
        _84.tally.views[index].triangles[1] = 0u;
    }
    if (index == 0u)
    {
        _84.tally.serial = plan.serial;
        _84.tally.poses_refused = 0u;
    }
}
