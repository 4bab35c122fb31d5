// What a view can see, by the same sums as `animation/view.rs`.

struct Frustum {
    mat4 to_clip;   // from the world, less `origin`
    vec3 origin;
    float pixels_per_metre;
    vec2 size;      // in pixels
    uint mask;
    uint clipped;   // which of CLIPPED_SIDES and CLIPPED_DEPTH cull
    uint samples;   // to a pixel; zero if that is not known
    uint pyramid;   // where its occluders' tiles start, or NONE
    float away;     // 1, or -1 for reversed depth
    float depth_step;
};

const uint CLIPPED_SIDES = 1u;
const uint CLIPPED_DEPTH = 2u;

struct Box {
    vec3 center;
    vec3 half_size;
};

// A box in clip space: its centre, and half of each edge.
struct ClipBox {
    vec4 center;
    mat3x4 edges;
};

// From a character's model space.
mat4 model_to_clip(Frustum frustum, mat3x4 world) {
    mat4x3 columns = transpose(world);
    return frustum.to_clip * mat4(
        vec4(columns[0], 0.0), vec4(columns[1], 0.0), vec4(columns[2], 0.0), vec4(columns[3] - frustum.origin, 1.0));
}

ClipBox clip_box(mat4 to_clip, Box box) {
    vec3 half_size = box.half_size;
    return ClipBox(
        to_clip * vec4(box.center, 1.0),
        mat3x4(to_clip[0] * half_size.x, to_clip[1] * half_size.y, to_clip[2] * half_size.z));
}

// The largest value that a plane's equation takes in the box.
float furthest_along(vec4 plane, ClipBox box) {
    return dot(plane, box.center) + dot(abs(plane * box.edges), vec3(1.0));
}

float nearest_w(ClipBox box) { return -furthest_along(vec4(0.0, 0.0, 0.0, -1.0), box); }

bool is_in_frustum(Frustum frustum, ClipBox box) {
    float sides = min(
        min(furthest_along(vec4(1.0, 0.0, 0.0, 1.0), box), furthest_along(vec4(-1.0, 0.0, 0.0, 1.0), box)),
        min(furthest_along(vec4(0.0, 1.0, 0.0, 1.0), box), furthest_along(vec4(0.0, -1.0, 0.0, 1.0), box)));
    float ends = min(furthest_along(vec4(0.0, 0.0, 1.0, 0.0), box), furthest_along(vec4(0.0, 0.0, -1.0, 1.0), box));
    // Far away, z and w differ by less than they round by.
    return ((frustum.clipped & CLIPPED_SIDES) == 0u || sides >= 0.0)
        && ((frustum.clipped & CLIPPED_DEPTH) == 0u || ends >= -1e-6 * abs(box.center.w));
}

// Holds a box's picture, in pixels from the top left and depth: `center` plus up to one of each edge,
// either way.
struct Footprint {
    vec3 center;
    mat3 edges;
    vec3 half_size;
};

// Close to the eye, a footprint has no bounds.
bool has_footprint(ClipBox box) { return box.center.w > 0.0 && nearest_w(box) > 0.01 * box.center.w; }

Footprint footprint(Frustum frustum, ClipBox box) {
    vec3 center = box.center.xyz / box.center.w, to_pixels = vec3(frustum.size * vec2(0.5, -0.5), 1.0);
    vec3 scale = to_pixels / nearest_w(box);
    mat3 edges;
    for (int i = 0; i < 3; i++) {
        edges[i] = (box.edges[i].xyz - center * box.edges[i].w) * scale;
    }
    return Footprint(center * to_pixels + vec3(0.5 * frustum.size, 0.0), edges, abs(edges[0]) + abs(edges[1]) + abs(edges[2]));
}
