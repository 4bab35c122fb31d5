#version 450
// Step 4, in one work group: finishes the prefix sum, then writes each list's range, the indirect
// commands and the tally.

#include "include/plan.glsl"

struct BatchRecord {
    uint list;  // within a view
    uint level; // within its chain; NONE but for one of a level's records, so that characters count once
    uint first_index;
    uint base_vertex;
    uint index_count;
    uint copies;
    uint opaque_triangles;
};

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Batches { BatchRecord batches[]; };
layout(set = 1, binding = 0, std430) coherent buffer Cells { uint cells[]; };
layout(set = 1, binding = 1, std430) writeonly buffer Lists { uint lists[]; };
// The pose pass's dispatch, then five words to a draw.
layout(set = 1, binding = 2, std430) writeonly buffer Commands { uint commands[]; };
layout(set = 1, binding = 3, std430) buffer Counts { Tally tally; };

#include "include/cells.glsl"

shared uint shares[GROUP];

void sum_segments(uint thread) {
    uint segments = plan.cells / SEGMENT;
    uint each = (segments + GROUP - 1u) / GROUP;
    uint first = thread * each, end = min(first + each, segments);
    uint total = 0u;
    for (uint segment = first; segment < end; segment++) {
        total = saturating_add(total, cells[segment_total(segment)]);
    }
    shares[thread] = total;
    barrier();
    total = 0u;
    for (uint earlier = 0u; earlier < thread; earlier++) {
        total = saturating_add(total, shares[earlier]);
    }
    for (uint segment = first; segment < end; segment++) {
        uint own = cells[segment_total(segment)];
        cells[segment_total(segment)] = total;
        total = saturating_add(total, own);
    }
    memoryBarrierBuffer();
    barrier();
}

// Stores the range of one of a view's lists, and returns its length.
uint write_range(uint list) {
    uint start = min(sum_before(list * plan.blocks), plan.view_entries);
    uint count = min(sum_before((list + 1u) * plan.blocks), plan.view_entries) - start;
    lists[2u * list] = first_view_entry() + start;
    lists[2u * list + 1u] = count;
    return count;
}

void add_triangles(uint view, uint characters, uint each) {
    uint high, low, carry;
    umulExtended(characters, each, high, low);
    uaddCarry(atomicAdd(tally.views[view].triangles[0], low), low, carry);
    atomicAdd(tally.views[view].triangles[1], high + carry);
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    sum_segments(thread);

    uint sides = plan.lists_per_view / plan.lists_per_side;
    for (uint draw = thread; draw < plan.views * sides * plan.batches; draw += GROUP) {
        BatchRecord batch = batches[draw % plan.batches];
        uint side = draw / plan.batches; // counted over all views
        uint list = side * plan.lists_per_side + batch.list;
        uint count = write_range(list);

        uint at = 3u + 5u * draw;
        commands[at] = batch.index_count * min(count, batch.copies);
        commands[at + 1u] = (count + batch.copies - 1u) / batch.copies;
        commands[at + 2u] = batch.first_index;
        commands[at + 3u] = batch.base_vertex;
        commands[at + 4u] = 0u;

        add_triangles(side / sides, count, batch.opaque_triangles);
        if (batch.level != NONE) {
            atomicAdd(tally.views[side / sides].levels[batch.level], count);
        }
    }
    if (thread == 0u) {
        uint entries_before = sum_before(first_pose_list() * plan.blocks);
        uint rows_before = sum_before(first_rows_list() * plan.blocks), wanted = rows_before - entries_before;
        lists[2u * first_pose_list()] = plan.first_entry;
        lists[2u * first_pose_list() + 1u] = wanted;
        lists[2u * first_rows_list()] = rows_before;
        lists[2u * first_rows_list() + 1u] = entries_before;
        tally.poses_wanted = wanted;
        commands[0] = (plan.shared_poses + wanted + GROUP - 1u) / GROUP;
        commands[1] = 1u;
        commands[2] = 1u;
    }
}
