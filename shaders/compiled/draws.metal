// Written by `cargo shaders`. Digest: 67f246809e4a711bcc2d3b1c0c66f405d461cc8cc719a1339fb77212775c8914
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
    uint cells[1];
};

struct Lists
{
    uint lists[1];
};

struct ResType
{
    uint _m0;
    uint _m1;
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

struct BatchRecord
{
    uint list;
    uint level0;
    uint first_index;
    uint base_vertex;
    uint index_count;
    uint copies;
    uint opaque_triangles;
};

struct BatchRecord_1
{
    uint list;
    uint level0;
    uint first_index;
    uint base_vertex;
    uint index_count;
    uint copies;
    uint opaque_triangles;
};

struct Batches
{
    BatchRecord_1 batches[1];
};

struct Commands
{
    uint commands[1];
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
void sum_segments(thread const uint& thread0, constant Plan& plan, volatile device Cells& v_92, threadgroup uint (&shares)[64])
{
    uint segments = plan.cells / 256u;
    uint each = ((segments + 64u) - 1u) / 64u;
    uint first = thread0 * each;
    uint end = min((first + each), segments);
    uint total = 0u;
    for (uint segment = first; segment < end; segment++)
    {
        uint param = segment;
        uint param_1 = total;
        uint param_2 = v_92.cells[segment_total(param, plan)];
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
        uint own = v_92.cells[segment_total(param_5, plan)];
        uint param_6 = segment_1;
        v_92.cells[segment_total(param_6, plan)] = total;
        uint param_7 = total;
        uint param_8 = own;
        total = saturating_add(param_7, param_8);
    }
    threadgroup_barrier(mem_flags::mem_device);
}

static inline __attribute__((always_inline))
uint sum_before(thread const uint& cell, constant Plan& plan, volatile device Cells& v_92)
{
    uint param = cell / 256u;
    uint param_1 = v_92.cells[cell];
    uint param_2 = v_92.cells[segment_total(param, plan)];
    return saturating_add(param_1, param_2);
}

static inline __attribute__((always_inline))
uint first_view_entry(constant Plan& plan)
{
    return plan.first_entry + plan.states;
}

static inline __attribute__((always_inline))
uint write_range(thread const uint& list, constant Plan& plan, volatile device Cells& v_92, device Lists& v_238)
{
    uint param = list * plan.blocks;
    uint start = min(sum_before(param, plan, v_92), plan.view_entries);
    uint param_1 = (list + 1u) * plan.blocks;
    uint count = min(sum_before(param_1, plan, v_92), plan.view_entries) - start;
    v_238.lists[2u * list] = first_view_entry(plan) + start;
    v_238.lists[(2u * list) + 1u] = count;
    return count;
}

static inline __attribute__((always_inline))
void add_triangles(thread const uint& view, thread const uint& characters, thread const uint& each, device Counts& v_269)
{
    ResType _258;
    _258._m0 = characters * each;
    _258._m1 = mulhi(characters, each);
    uint low = _258._m0;
    uint high = _258._m1;
    uint _274 = atomic_fetch_add_explicit((device atomic_uint*)&v_269.tally.views[view].triangles[0], low, memory_order_relaxed);
    ResType _277;
    _277._m0 = _274 + low;
    _277._m1 = select(uint(1), uint(0), _277._m0 >= max(_274, low));
    uint carry = _277._m1;
    uint _285 = atomic_fetch_add_explicit((device atomic_uint*)&v_269.tally.views[view].triangles[1], high + carry, memory_order_relaxed);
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

kernel void main0(constant Plan& plan [[buffer(0)]], const device Batches& _327 [[buffer(1)]], volatile device Cells& v_92 [[buffer(2)]], device Lists& v_238 [[buffer(3)]], device Commands& _376 [[buffer(4)]], device Counts& v_269 [[buffer(5)]], uint3 gl_LocalInvocationID [[thread_position_in_threadgroup]])
{
    threadgroup uint shares[64];
    uint thread0 = gl_LocalInvocationID.x;
    uint param = thread0;
    sum_segments(param, plan, v_92, shares);
    uint sides = plan.lists_per_view / plan.lists_per_side;
    BatchRecord batch;
    for (uint draw = thread0; draw < ((plan.views * sides) * plan.batches); draw += 64u)
    {
        uint _331 = draw % plan.batches;
        batch.list = _327.batches[_331].list;
        batch.level0 = _327.batches[_331].level0;
        batch.first_index = _327.batches[_331].first_index;
        batch.base_vertex = _327.batches[_331].base_vertex;
        batch.index_count = _327.batches[_331].index_count;
        batch.copies = _327.batches[_331].copies;
        batch.opaque_triangles = _327.batches[_331].opaque_triangles;
        uint side = draw / plan.batches;
        uint list = (side * plan.lists_per_side) + batch.list;
        uint param_1 = list;
        uint _366 = write_range(param_1, plan, v_92, v_238);
        uint count = _366;
        uint at = 3u + (5u * draw);
        _376.commands[at] = batch.index_count * min(count, batch.copies);
        _376.commands[at + 1u] = ((count + batch.copies) - 1u) / batch.copies;
        _376.commands[at + 2u] = batch.first_index;
        _376.commands[at + 3u] = batch.base_vertex;
        _376.commands[at + 4u] = 0u;
        uint param_2 = side / sides;
        uint param_3 = count;
        uint param_4 = batch.opaque_triangles;
        add_triangles(param_2, param_3, param_4, v_269);
        if (batch.level0 != 4294967295u)
        {
            uint _433 = atomic_fetch_add_explicit((device atomic_uint*)&v_269.tally.views[side / sides].levels[batch.level0], count, memory_order_relaxed);
        }
    }
    if (thread0 == 0u)
    {
        uint param_5 = first_pose_list(plan) * plan.blocks;
        uint entries_before = sum_before(param_5, plan, v_92);
        uint param_6 = first_rows_list(plan) * plan.blocks;
        uint rows_before = sum_before(param_6, plan, v_92);
        uint wanted = rows_before - entries_before;
        v_238.lists[2u * first_pose_list(plan)] = plan.first_entry;
        v_238.lists[(2u * first_pose_list(plan)) + 1u] = wanted;
        v_238.lists[2u * first_rows_list(plan)] = rows_before;
        v_238.lists[(2u * first_rows_list(plan)) + 1u] = entries_before;
        v_269.tally.poses_wanted = wanted;
        _376.commands[0] = (((plan.shared_poses + wanted) + 64u) - 1u) / 64u;
        _376.commands[1] = 1u;
        _376.commands[2] = 1u;
    }
}
