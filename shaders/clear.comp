#version 450
// Step 1: zeroes the cells, the requests and the tally.

#include "include/plan.glsl"

layout(local_size_x = GROUP) in;
layout(set = 1, binding = 0, std430) writeonly buffer Cells { uvec4 cells[]; };
layout(set = 1, binding = 1, std430) writeonly buffer Counts { Tally tally; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    for (uint i = 0u; i < SEGMENT / 4u && index * SEGMENT < plan.cells + plan.shared_poses; i++) {
        cells[index * (SEGMENT / 4u) + i] = uvec4(0u);
    }
    if (index < MAX_VIEWS) {
        for (uint level = 0u; level < MAX_LEVELS; level++) {
            tally.views[index].levels[level] = 0u;
        }
        tally.views[index].triangles[0] = 0u;
        tally.views[index].triangles[1] = 0u;
    }
    if (index == 0u) {
        tally.serial = plan.serial;
        tally.poses_refused = 0u;
    }
}
