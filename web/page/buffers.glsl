// The storage buffers of `shaders/character.vert`, as textures. `src/browser/` fills them.

uniform usampler2D lists;
uniform usampler2D appearances;

uint lists_at(uint index) { return texelFetch(lists, texel_of(index), 0).x; }

ShownAppearance appearances_at(uint index) {
    uvec4 colors = texelFetch(appearances, texel_of(3u * index), 0);
    vec4 gain = uintBitsToFloat(texelFetch(appearances, texel_of(3u * index + 1u), 0));
    vec4 pivot = uintBitsToFloat(texelFetch(appearances, texel_of(3u * index + 2u), 0));
    // The lists already meet their conditions, so nothing reads the choices.
    return ShownAppearance(
        uint[](0u, 0u),
        uint[](colors.x, colors.y, colors.z),
        uint[](packHalf2x16(gain.xy), packHalf2x16(gain.zw)),
        pivot.w,
        float[](pivot.x, pivot.y, pivot.z));
}

#ifdef WIDE
uniform usampler2D morph_deltas;

MorphDelta morph_deltas_at(uint index) {
    return MorphDelta(
        uintBitsToFloat(texelFetch(morph_deltas, texel_of(2u * index), 0)),
        uintBitsToFloat(texelFetch(morph_deltas, texel_of(2u * index + 1u), 0)));
}
#endif
