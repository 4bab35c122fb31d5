#version 450
// Makes one level of a view's depth pyramid, from the level before.
//   DEPTH: from the host's texture.

#include "include/pyramid.glsl"

layout(local_size_x = 64) in;
#ifdef DEPTH
layout(set = 0, binding = 0) uniform sampler2D depth;
#endif
layout(set = 1, binding = 0, std430) buffer Pyramid { float pyramid[]; };
layout(set = 2, binding = 0, std140) uniform Reduction {
    uint width; // of what is read
    uint height;
    uint from;
    uint to;
    float away;
} reduction;

float read(uvec2 at) {
#ifdef DEPTH
    return reduction.away * texelFetch(depth, ivec2(at), 0).r;
#else
    return pyramid[reduction.from + at.y * reduction.width + at.x];
#endif
}

void main() {
    uvec2 size = uvec2(reduction.width, reduction.height), tile = gl_GlobalInvocationID.xy;
    uint tiles_across = tiles_over(size).x;
    if (tile.x >= tiles_across) {
        return;
    }
    float farthest = -1.0;
    for (uint i = 0u; i < TILE_SIDE * TILE_SIDE; i++) {
        farthest = max(farthest, read(min(tile * TILE_SIDE + uvec2(i % TILE_SIDE, i / TILE_SIDE), size - 1u)));
    }
    pyramid[reduction.to + tile.y * tiles_across + tile.x] = farthest;
}
