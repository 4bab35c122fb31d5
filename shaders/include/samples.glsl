// Whether a character is so small that it falls between the points that the rasteriser samples.

// The standard patterns, which Vulkan, Direct3D and Metal share: a hex digit for each sample, in
// sixteenths of a pixel, with the first sample lowest.
uvec2 sample_pattern(uint samples) {
    return samples == 1u ? uvec2(0x8u, 0x8u)
        : samples == 2u ? uvec2(0x4cu, 0x4cu)
        : samples == 4u ? uvec2(0xa2e6u, 0xea62u)
        : uvec2(0xfb135d79u, 0x1f7d39b5u);
}

// A box's footprint is a hexagon, with two sides along each edge. An ellipsoid's is an ellipse.
bool contains(Footprint print, bool is_round, vec2 point) {
    vec3 x = vec3(print.edges[0].x, print.edges[1].x, print.edges[2].x);
    vec3 y = vec3(print.edges[0].y, print.edges[1].y, print.edges[2].y);
    vec2 offset = point - print.center.xy;
    if (is_round) {
        // The ellipse around it and the snap's disc added together, as a symmetric matrix.
        vec3 shape = vec3(dot(x, x), dot(y, y), dot(x, y));
        float radius = max(sqrt(0.5 * (shape.x + shape.y)), plan.snap);
        shape = shape * (1.0 + plan.snap / radius) + vec3(1.0, 1.0, 0.0) * plan.snap * (plan.snap + radius);
        return !(dot(shape.yxz, vec3(offset * offset, -2.0 * offset.x * offset.y)) > shape.x * shape.y - shape.z * shape.z);
    }
    vec3 areas = abs(cross(x, y));
    return !any(greaterThan(abs(x * offset.y - y * offset.x), areas.yzx + areas.zxy + plan.snap * (abs(x) + abs(y))));
}

bool may_hold_a_sample(Footprint print, bool is_round, uint samples) {
    vec2 reach = print.half_size.xy + plan.snap;
    if (is_round) {
        reach = sqrt((print.edges[0] * print.edges[0] + print.edges[1] * print.edges[1] + print.edges[2] * print.edges[2]).xy) + plan.snap;
    }
    uvec2 pattern = sample_pattern(samples);
    bool found = false;
    for (uint i = 0u; i < samples && !found; i++) {
        vec2 place = vec2(pattern >> 4u * i & 15u) / 16.0;
        vec2 first = ceil(print.center.xy - reach - place), last = floor(print.center.xy + reach - place);
        // With more than two pixels in question, it is likely enough.
        found = !any(greaterThan(first, last))
            && (!(dot(last - first, vec2(1.0)) <= 1.0) || contains(print, is_round, first + place) || contains(print, is_round, last + place));
    }
    return found;
}
