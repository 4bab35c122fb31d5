// Written by `cargo shaders`. Digest: 7ad6be46eb67af95aac12549f6d1b72a5ab81d55a5bcf0e3560f09717ef20995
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
    uint chunks;
    uint views;
    uint levels;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint shared_poses;
    uint first_entry;
    uint first_own_row;
    uint own_rows;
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
    return (plan.cells + plan.shared_poses) + (4u * segment);
}

static inline __attribute__((always_inline))
uint saturating_add(thread const uint& a, thread const uint& b)
{
    return min((a + b), 2147483647u);
}

static inline __attribute__((always_inline))
uint sum_before(thread const uint& cell, constant Plan& plan, device Cells& v_74)
{
    uint param = cell / 256u;
    uint param_1 = v_74.cells[cell];
    uint param_2 = v_74.cells[segment_total(param, plan)];
    return saturating_add(param_1, param_2);
}

static inline __attribute__((always_inline))
uint take(thread const uint& list, thread const uint& block, thread const uint& count, constant Plan& plan, device Cells& v_74)
{
    uint cell = (list * plan.blocks) + block;
    uint param = cell;
    uint place = sum_before(param, plan, v_74);
    uint param_1 = v_74.cells[cell];
    uint param_2 = count;
    v_74.cells[cell] = saturating_add(param_1, param_2);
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

kernel void main0(constant Plan& plan [[buffer(0)]], const device Keys& _173 [[buffer(1)]], device Cells& v_74 [[buffer(2)]], device Lists& _190 [[buffer(3)]], device Instances& _300 [[buffer(4)]], device Counts& _325 [[buffer(5)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]], uint3 gl_WorkGroupID [[threadgroup_position_in_grid]])
{
    uint block = gl_GlobalInvocationID.x;
    uint view = gl_WorkGroupID.y;
    uint first = block * plan.block_size;
    uint _140;
    if (block < plan.blocks)
    {
        _140 = first + plan.block_size;
    }
    else
    {
        _140 = 0u;
    }
    uint end = _140;
    uint index = first;
    for (;;)
    {
        bool _159 = view < plan.views;
        bool _168;
        if (_159)
        {
            _168 = index < min(end, plan.characters);
        }
        else
        {
            _168 = _159;
        }
        if (_168)
        {
            uint key = _173.keys[(view * plan.characters) + index];
            if (key != 4294967295u)
            {
                uint param = key;
                uint param_1 = block;
                uint param_2 = 1u;
                uint _199 = take(param, param_1, param_2, plan, v_74);
                _190.lists[plan.first_entry + _199] = index;
            }
            index++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint rows_before = _190.lists[2u * first_rows_list(plan)];
    uint refused = 0u;
    uint index_1 = first;
    for (;;)
    {
        bool _223 = view == plan.views;
        bool _232;
        if (_223)
        {
            _232 = index_1 < min(end, plan.states);
        }
        else
        {
            _232 = _223;
        }
        if (_232)
        {
            uint key_1 = _173.keys[(view * plan.characters) + index_1];
            if (key_1 == 4294967295u)
            {
                uint _311 = index_1;
                index_1 = _311 + uint(1);
                continue;
            }
            uint size_class = key_1 % 16u;
            uint rows = key_1 / 16u;
            uint param_3 = first_rows_list(plan) + size_class;
            uint param_4 = block;
            uint param_5 = rows;
            uint _262 = take(param_3, param_4, param_5, plan, v_74);
            uint row = _262 - rows_before;
            bool fits = (row + rows) <= plan.own_rows;
            uint param_6 = first_pose_list(plan) + size_class;
            uint param_7 = block;
            uint param_8 = 1u;
            uint _283 = take(param_6, param_7, param_8, plan, v_74);
            _190.lists[plan.first_entry + _283] = fits ? index_1 : 4294967295u;
            if (fits)
            {
                ((device uint*)&_300.instances[index_1].details)[2u] = plan.first_own_row + row;
            }
            else
            {
                refused++;
            }
            uint _311 = index_1;
            index_1 = _311 + uint(1);
            continue;
        }
        else
        {
            break;
        }
    }
    if (refused > 0u)
    {
        uint _329 = atomic_fetch_add_explicit((device atomic_uint*)&_325.tally.poses_refused, refused, memory_order_relaxed);
    }
}
