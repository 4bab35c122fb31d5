#version 450
// Step 4, in one work group: turns the segments' totals into a prefix sum, which finishes the cells'.

#include "include/plan.glsl"

layout(local_size_x = GROUP) in;
layout(set = 1, binding = 0, std430) buffer Cells { uint cells[]; };

shared uint shares[GROUP];

void main() {
    uint thread = gl_LocalInvocationID.x, segments = plan.cells / SEGMENT;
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
}
