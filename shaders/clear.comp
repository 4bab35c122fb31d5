#version 450
// Step 1: zeroes the cells, the requests and the tally.

#include "include/plan.glsl"

layout(local_size_x = GROUP) in;
layout(set = 1, binding = 0, std430) writeonly buffer Cells { uvec4 cells[]; };
layout(set = 1, binding = 1, std430) writeonly buffer Tally { uint tally[]; };

const uint CLEARED_PER_THREAD = 16u;

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread * CLEARED_PER_THREAD < plan.cells + plan.shared_poses) {
        for (uint i = 0u; i < CLEARED_PER_THREAD / 4u; i++) {
            cells[thread * (CLEARED_PER_THREAD / 4u) + i] = uvec4(0u);
        }
    }
    if (thread < first_list_tally()) {
        tally[thread] = thread == TALLY_SERIAL ? plan.serial : 0u;
    }
}
