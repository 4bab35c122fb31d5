// Written by `cargo shaders`. Digest: 8f312ff495d8ef6f73b7493db92a369c7d034428738e239a187e71bc0283c3fb
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#pragma clang diagnostic ignored "-Wunused-variable"

#include <metal_stdlib>
#include <simd/simd.h>
#include <metal_atomic>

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
    uint cells[1];
};

struct Keys
{
    uint keys[1];
};

struct Lists
{
    uint lists[1];
};

struct Instance
{
    float4 world[3];
    uint4 details;
};

struct Instances
{
    Instance instances[1];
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

static inline __attribute__((always_inline))
uint segment_total(thread const uint& segment, constant Plan& plan)
{
    return plan.cells + (4u * segment);
}

static inline __attribute__((always_inline))
uint saturating_add(thread const uint& a, thread const uint& b)
{
    return min((a + b), 2147483647u);
}

static inline __attribute__((always_inline))
uint sum_before(thread const uint& cell, constant Plan& plan, device Cells& v_70)
{
    uint param = cell / 256u;
    uint param_1 = v_70.cells[cell];
    uint param_2 = v_70.cells[segment_total(param, plan)];
    return saturating_add(param_1, param_2);
}

static inline __attribute__((always_inline))
uint take(thread const uint& list, thread const uint& block, thread const uint& count, constant Plan& plan, device Cells& v_70)
{
    uint cell = (list * plan.blocks) + block;
    uint param = cell;
    uint place = sum_before(param, plan, v_70);
    uint param_1 = v_70.cells[cell];
    uint param_2 = count;
    v_70.cells[cell] = saturating_add(param_1, param_2);
    return place;
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint first_rows_list(constant Plan& plan)
{
    return first_pose_list(plan) + 16u;
}

kernel void main0(constant Plan& plan [[buffer(0)]], const device Keys& _169 [[buffer(1)]], device Cells& v_70 [[buffer(2)]], device Lists& _186 [[buffer(3)]], device Instances& _296 [[buffer(4)]], device Counts& _321 [[buffer(5)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]], uint3 gl_WorkGroupID [[threadgroup_position_in_grid]])
{
    uint block = gl_GlobalInvocationID.x;
    uint view = gl_WorkGroupID.y;
    uint first = block * plan.block_size;
    uint _136;
    if (block < plan.blocks)
    {
        _136 = first + plan.block_size;
    }
    else
    {
        _136 = 0u;
    }
    uint end = _136;
    uint index = first;
    for (;;)
    {
        bool _155 = view < plan.views;
        bool _164;
        if (_155)
        {
            _164 = index < min(end, plan.characters);
        }
        else
        {
            _164 = _155;
        }
        if (_164)
        {
            uint key = _169.keys[(view * plan.characters) + index];
            if (key != 4294967295u)
            {
                uint param = key;
                uint param_1 = block;
                uint param_2 = 1u;
                uint _195 = take(param, param_1, param_2, plan, v_70);
                _186.lists[plan.first_entry + _195] = index;
            }
            index++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint rows_before = _186.lists[2u * first_rows_list(plan)];
    uint refused = 0u;
    uint index_1 = first;
    for (;;)
    {
        bool _219 = view == plan.views;
        bool _228;
        if (_219)
        {
            _228 = index_1 < min(end, plan.states);
        }
        else
        {
            _228 = _219;
        }
        if (_228)
        {
            uint key_1 = _169.keys[(view * plan.characters) + index_1];
            if (key_1 == 4294967295u)
            {
                uint _307 = index_1;
                index_1 = _307 + uint(1);
                continue;
            }
            uint size_class = key_1 % 16u;
            uint rows = key_1 / 16u;
            uint param_3 = first_rows_list(plan) + size_class;
            uint param_4 = block;
            uint param_5 = rows;
            uint _258 = take(param_3, param_4, param_5, plan, v_70);
            uint row = _258 - rows_before;
            bool fits = (row + rows) <= plan.own_rows;
            uint param_6 = first_pose_list(plan) + size_class;
            uint param_7 = block;
            uint param_8 = 1u;
            uint _279 = take(param_6, param_7, param_8, plan, v_70);
            _186.lists[plan.first_entry + _279] = fits ? index_1 : 4294967295u;
            if (fits)
            {
                ((device uint*)&_296.instances[index_1].details)[2u] = plan.first_own_row + row;
            }
            else
            {
                refused++;
            }
            uint _307 = index_1;
            index_1 = _307 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    if (refused > 0u)
    {
        uint _324 = atomic_fetch_add_explicit((device atomic_uint*)&_321.tally.poses_refused, refused, memory_order_relaxed);
    }
}
