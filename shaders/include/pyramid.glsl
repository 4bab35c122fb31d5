// The depth of the host's world, as levels of ever larger tiles, one level after another. A tile has the
// farthest depth in it, signed so that greater is farther.

const uint PYRAMID_LEVELS = 4u;
const uint TILE_SIDE = 4u; // in pixels, or in tiles of the level before

uvec2 tiles_over(uvec2 size) { return (size + TILE_SIDE - 1u) / TILE_SIDE; }
