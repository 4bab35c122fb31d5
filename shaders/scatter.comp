#version 450
// Step 6: one thread for each block in each view writes its characters into their lists, in order.
// One more for each block hands out memory for poses, while it lasts.

#include "include/appearance.glsl"
#include "include/plan.glsl"
#define TABLES_BINDING 1
#include "include/parts.glsl"

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Shown { ShownAppearance shown_appearances[]; };
layout(set = 1, binding = 0, std430) buffer Cells { uint cells[]; };
layout(set = 1, binding = 1, std430) buffer Lists { uint lists[]; };
// A pose's key is replaced by its first row.
layout(set = 1, binding = 2, std430) buffer Keys { uint keys[]; };
layout(set = 1, binding = 3, std430) buffer Tally { uint tally[]; };

#include "include/cells.glsl"

// No other thread touches this block's cells, so they serve as its cursors.
uint take(uint cell, uint count) {
    uint place = sum_before(cell);
    cells[cell] = saturating_add(cells[cell], count);
    return place;
}

void append(uint cell, uint character) {
    uint place = take(cell, 1u);
    if (place < plan.view_entries) {
        lists[first_view_entry() + place] = character;
    }
}

void main() {
    uint block = gl_GlobalInvocationID.x, view = gl_WorkGroupID.y;
    uint first = block * plan.block_size;
    uint end = block < plan.blocks ? first + plan.block_size : 0u;

    for (uint index = first; view < plan.views && index < min(end, plan.characters); index++) {
        uint key = keys[view * plan.characters + index];
        if (key == NONE) {
            continue;
        }
        uint list = (key & ~KEY_HAS_PARTS) / BANDS, band = key % BANDS;
        append(cell_of(list, band, block), index);
        if (!IS_PLAIN && key >= KEY_HAS_PARTS) {
            uvec2 choices = uvec2(shown_appearances[index].choices[0], shown_appearances[index].choices[1]);
            for (list = next_list(list, choices); list != NONE; list = next_list(list, choices)) {
                append(cell_of(list, band, block), index);
            }
        }
    }

    uint rows_before = lists[2u * first_rows_list()], entries_before = lists[2u * first_rows_list() + 1u];
    uint refused = 0u;
    for (uint index = first; view == plan.views && index < min(end, plan.states); index++) {
        uint key = keys[view * plan.characters + index];
        if (key == NONE) {
            continue;
        }
        uint size_class = key % POSE_CLASSES, rows = key / POSE_CLASSES;
        uint row = take(cell_of(first_rows_list() + size_class, 0u, block), rows) - rows_before;
        bool fits = row + rows <= plan.own_rows;
        lists[plan.first_entry + take(cell_of(first_pose_list() + size_class, 0u, block), 1u) - entries_before] = fits ? index : NONE;
        keys[view * plan.characters + index] = plan.first_own_row + row;
        refused += uint(!fits);
    }
    if (refused > 0u) {
        atomicAdd(tally[TALLY_REFUSED], refused);
    }
}
