#version 450
// Step 5: one thread for each list writes its range and its count, and one for each draw its indirect
// command.

#include "include/plan.glsl"

struct BatchRecord {
    uint list; // within one side of one view
    uint first_index;
    uint base_vertex;
    uint index_count;
    uint copies;
};

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Batches { BatchRecord batches[]; };
layout(set = 0, binding = 1, std430) readonly buffer Cells { uint cells[]; };
layout(set = 1, binding = 0, std430) writeonly buffer Lists { uint lists[]; };
// The pose pass's dispatch, then five words to a draw.
layout(set = 1, binding = 1, std430) writeonly buffer Commands { uint commands[]; };
layout(set = 1, binding = 2, std430) writeonly buffer Tally { uint tally[]; };

#include "include/cells.glsl"

uint entries_before(uint list) { return sum_before(cell_of(list, 0u, 0u)); }

// Its start and length, as far as there is room for it.
uvec2 range_of(uint list) {
    uvec2 ends = min(uvec2(entries_before(list), entries_before(list + 1u)), plan.view_entries);
    return uvec2(first_view_entry() + ends.x, ends.y - ends.x);
}

void write_command(uint draw) {
    BatchRecord batch = batches[draw % plan.batches];
    uint side = draw / plan.batches; // counted over all views
    uint count = range_of(side * plan.lists_per_side + batch.list).y, at = 3u + 5u * draw;
    commands[at] = batch.index_count * min(count, batch.copies);
    commands[at + 1u] = (count + batch.copies - 1u) / batch.copies;
    commands[at + 2u] = batch.first_index;
    commands[at + 3u] = batch.base_vertex;
    commands[at + 4u] = 0u;
}

void write_pose_dispatch() {
    uint entries = entries_before(first_pose_list()), rows = entries_before(first_rows_list());
    lists[2u * first_pose_list()] = plan.first_entry;
    lists[2u * first_pose_list() + 1u] = rows - entries;
    lists[2u * first_rows_list()] = rows;
    lists[2u * first_rows_list() + 1u] = entries;
    commands[0] = (plan.shared_poses + rows - entries + GROUP - 1u) / GROUP;
    commands[1] = 1u;
    commands[2] = 1u;
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread < first_culled_list()) {
        uvec2 range = range_of(thread);
        lists[2u * thread] = range.x;
        lists[2u * thread + 1u] = range.y;
        tally[first_list_tally() + thread] = range.y;
    } else if (thread < first_pose_list()) {
        tally[first_list_tally() + thread] = entries_before(thread + 1u) - entries_before(thread);
    }
    if (thread < plan.views * (plan.lists_per_view / plan.lists_per_side) * plan.batches) {
        write_command(thread);
    }
    if (thread == 0u) {
        write_pose_dispatch();
    }
}
