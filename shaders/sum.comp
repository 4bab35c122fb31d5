#version 450
// Step 3: turns each segment of cells into its own prefix sum, and stores its total after the cells.

#include "include/plan.glsl"

layout(local_size_x = GROUP) in;
layout(set = 1, binding = 0, std430) buffer Cells { uvec4 cells[]; };

void main() {
    uint segment = gl_GlobalInvocationID.x;
    if (segment * SEGMENT >= plan.cells) {
        return;
    }
    uint total = 0u;
    for (uint i = segment * (SEGMENT / 4u); i < (segment + 1u) * (SEGMENT / 4u); i++) {
        uvec4 counts = cells[i], before;
        for (int lane = 0; lane < 4; lane++) {
            before[lane] = total;
            total = saturating_add(total, counts[lane]);
        }
        cells[i] = before;
    }
    cells[segment_total(segment) / 4u] = uvec4(total, 0u, 0u, 0u);
}
