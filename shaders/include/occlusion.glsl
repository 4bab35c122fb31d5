// Whether the host's world hides a character. The including shader declares `pyramid`.

#include "pyramid.glsl"

// The level to look at is the finest at which a character is no more tiles across than this.
const uint MOST_TILES = 8u;

bool is_occluded(Frustum frustum, Footprint print) {
    // The pixel more covers a multisampled view's samples along a wall's edge.
    vec2 reach = print.half_size.xy + 1.0;
    uvec2 first = uvec2(clamp(print.center.xy - reach, vec2(0.0), frustum.size - 1.0)) / TILE_SIDE;
    uvec2 last = uvec2(clamp(print.center.xy + reach, vec2(0.0), frustum.size - 1.0)) / TILE_SIDE;
    uvec2 tiles = tiles_over(uvec2(frustum.size));
    uint start = frustum.pyramid;
    for (uint level = 1u; level < PYRAMID_LEVELS; level++) {
        if (any(greaterThanEqual(last - first, uvec2(MOST_TILES)))) {
            start += tiles.x * tiles.y;
            tiles = tiles_over(tiles), first /= TILE_SIDE, last /= TILE_SIDE;
        }
    }
    float depth = clamp(print.center.z - frustum.away * print.half_size.z, 0.0, 1.0);
    float nearest = frustum.away * depth * (1.0 - frustum.away * 1e-6) - frustum.depth_step;
    uvec2 tile = first;
    while (tile.y <= last.y && pyramid[start + tile.y * tiles.x + tile.x] < nearest) {
        tile = tile.x < last.x ? uvec2(tile.x + 1u, tile.y) : uvec2(first.x, tile.y + 1u);
    }
    return tile.y > last.y;
}
