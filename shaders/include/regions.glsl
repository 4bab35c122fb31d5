// Scales and shades an aggregate level for one character, by the rules of `rig/regions.rs`.

const uint REGION_VECTORS = 3u;
const float DARKEST = 1.0 / 256.0;

struct Surface {
    float area;
    vec4 albedo;
    vec4 color_weights;
};

Surface surface_of(uint region) {
    return Surface(uintBitsToFloat(tables[region].w), uintBitsToFloat(tables[region + 1u]), uintBitsToFloat(tables[region + 2u]));
}

vec4 mean_color(Surface surface, mat4x3 colors) {
    vec3 sum = apply_colors(surface.albedo.rgb, surface.color_weights, colors);
    return vec4(sum, surface.albedo.a) / max(surface.area, 1e-30) + DARKEST;
}

// `first` is the mean appearance's total, and the regions follow it.
void correct(inout ShownAppearance shown, uint first, uint count) {
    uvec2 choices = uvec2(shown.choices[0], shown.choices[1]);
    uvec2 parts = choices & uvec2(~0u, (1u << SET_SHIFT) - 1u);
    Surface own = Surface(0.0, vec4(0.0), vec4(0.0));
    for (uint region = first + REGION_VECTORS; region < first + count * REGION_VECTORS; region += REGION_VECTORS) {
        uvec3 test = tables[region].xyz;
        if (all(equal(parts & test.xy, uvec2(0u))) && meets(choices, Condition(test.z + 1u, 0u))) {
            Surface seen = surface_of(region);
            own = Surface(own.area + seen.area, own.albedo + seen.albedo, own.color_weights + seen.color_weights);
        }
    }
    Surface mean = surface_of(first);
    mat4x3 colors = named_colors(uvec3(shown.colors[0], shown.colors[1], shown.colors[2]));
    vec4 gain = mean_color(own, colors) / mean_color(mean, colors);
    shown.gain = uint[2](packHalf2x16(gain.rg), packHalf2x16(gain.ba));
    shown.scale = sqrt(own.area / max(mean.area, 1e-30));
}
