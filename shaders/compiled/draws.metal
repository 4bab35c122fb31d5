// Written by `cargo shaders`. Digest: 60a5991bb8edca287d1c750f4053a2a1497ab350d8ab7b6c107b003a2d139ab9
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

struct BatchRecord
{
    uint list;
    uint first_index;
    uint base_vertex;
    uint index_count;
    uint copies;
};

struct BatchRecord_1
{
    uint list;
    uint first_index;
    uint base_vertex;
    uint index_count;
    uint copies;
};

struct Batches
{
    BatchRecord_1 batches[1];
};

struct Commands
{
    uint commands[1];
};

struct Lists
{
    uint lists[1];
};

struct Tally
{
    uint tally[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint first_culled_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint cell_of(thread const uint& list, thread const uint& band, thread const uint& block, constant Plan& plan)
{
    return (((list + (min(list, first_culled_list(plan)) * 3u)) + band) * plan.blocks) + block;
}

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
uint sum_before(thread const uint& cell, constant Plan& plan, const device Cells& v_135)
{
    uint param = cell / 256u;
    uint param_1 = v_135.cells[cell];
    uint param_2 = v_135.cells[segment_total(param, plan)];
    return saturating_add(param_1, param_2);
}

static inline __attribute__((always_inline))
uint entries_before(thread const uint& list, constant Plan& plan, const device Cells& v_135)
{
    uint param = list;
    uint param_1 = 0u;
    uint param_2 = 0u;
    uint param_3 = cell_of(param, param_1, param_2, plan);
    return sum_before(param_3, plan, v_135);
}

static inline __attribute__((always_inline))
uint first_view_entry(constant Plan& plan)
{
    return plan.first_entry + plan.states;
}

static inline __attribute__((always_inline))
uint2 range_of(thread const uint& list, constant Plan& plan, const device Cells& v_135)
{
    uint param = list;
    uint param_1 = list + 1u;
    uint2 ends = min(uint2(entries_before(param, plan, v_135), entries_before(param_1, plan, v_135)), uint2(plan.view_entries));
    return uint2(first_view_entry(plan) + ends.x, ends.y - ends.x);
}

static inline __attribute__((always_inline))
uint first_list_tally(constant Plan& plan)
{
    return 2u + (plan.rigs * 3u);
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return first_culled_list(plan) + (plan.views * 2u);
}

static inline __attribute__((always_inline))
void write_command(thread const uint& draw, constant Plan& plan, const device Cells& v_135, const device Batches& v_197, device Commands& v_244)
{
    uint _202 = draw % plan.batches;
    BatchRecord batch;
    batch.list = v_197.batches[_202].list;
    batch.first_index = v_197.batches[_202].first_index;
    batch.base_vertex = v_197.batches[_202].base_vertex;
    batch.index_count = v_197.batches[_202].index_count;
    batch.copies = v_197.batches[_202].copies;
    uint side = draw / plan.batches;
    uint param = (side * plan.lists_per_side) + batch.list;
    uint count = range_of(param, plan, v_135).y;
    uint at = 3u + (5u * draw);
    v_244.commands[at] = batch.index_count * min(count, batch.copies);
    v_244.commands[at + 1u] = ((count + batch.copies) - 1u) / batch.copies;
    v_244.commands[at + 2u] = batch.first_index;
    v_244.commands[at + 3u] = batch.base_vertex;
    v_244.commands[at + 4u] = 0u;
}

static inline __attribute__((always_inline))
uint first_rows_list(constant Plan& plan)
{
    return first_pose_list(plan) + 16u;
}

static inline __attribute__((always_inline))
void write_pose_dispatch(constant Plan& plan, const device Cells& v_135, device Commands& v_244, device Lists& v_289)
{
    uint param = first_pose_list(plan);
    uint entries = entries_before(param, plan, v_135);
    uint param_1 = first_rows_list(plan);
    uint rows = entries_before(param_1, plan, v_135);
    v_289.lists[2u * first_pose_list(plan)] = plan.first_entry;
    v_289.lists[(2u * first_pose_list(plan)) + 1u] = rows - entries;
    v_289.lists[2u * first_rows_list(plan)] = rows;
    v_289.lists[(2u * first_rows_list(plan)) + 1u] = entries;
    v_244.commands[0] = ((((plan.shared_poses + rows) - entries) + 64u) - 1u) / 64u;
    v_244.commands[1] = 1u;
    v_244.commands[2] = 1u;
}

kernel void main0(constant Plan& plan [[buffer(0)]], const device Batches& v_197 [[buffer(1)]], const device Cells& v_135 [[buffer(2)]], device Lists& v_289 [[buffer(3)]], device Commands& v_244 [[buffer(4)]], device Tally& _355 [[buffer(5)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint thread0 = gl_GlobalInvocationID.x;
    if (thread0 < first_culled_list(plan))
    {
        uint param = thread0;
        uint2 range = range_of(param, plan, v_135);
        v_289.lists[2u * thread0] = range.x;
        v_289.lists[(2u * thread0) + 1u] = range.y;
        _355.tally[first_list_tally(plan) + thread0] = range.y;
    }
    else
    {
        if (thread0 < first_pose_list(plan))
        {
            uint param_1 = thread0 + 1u;
            uint param_2 = thread0;
            _355.tally[first_list_tally(plan) + thread0] = entries_before(param_1, plan, v_135) - entries_before(param_2, plan, v_135);
        }
    }
    if (thread0 < ((plan.views * (plan.lists_per_view / plan.lists_per_side)) * plan.batches))
    {
        uint param_3 = thread0;
        write_command(param_3, plan, v_135, v_197, v_244);
    }
    if (thread0 == 0u)
    {
        write_pose_dispatch(plan, v_135, v_244, v_289);
    }
}
