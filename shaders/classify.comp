#version 450
// Step 2, for each character: culls it in each view, picks its levels, and decides whether a shared
// pose is close enough.

#include "include/appearance.glsl"
#include "include/instance.glsl"
#include "include/plan.glsl"
#include "include/library.glsl"
#define TABLES_BINDING 6
#include "include/parts.glsl"
#include "include/regions.glsl"

struct Frustum {
    vec4 planes[6];
    vec4 w_row;
    float pixels_per_metre;
    uint mask;
};

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 4, std430) readonly buffer Poses { vec4 poses[]; };
layout(set = 0, binding = 5, std430) readonly buffer Appearances { uint appearances[]; };
layout(set = 1, binding = 0, std430) buffer Cells { uint cells[]; };
// Each view's keys, then each state's pose class with its rows above that.
layout(set = 1, binding = 1, std430) writeonly buffer Keys { uint keys[]; };
layout(set = 1, binding = 2, std430) writeonly buffer Instances { Instance instances[]; };
layout(set = 1, binding = 3, std430) writeonly buffer Shown { ShownAppearance shown_appearances[]; };
layout(set = 2, binding = 1, std140) uniform Views { Frustum frustums[MAX_VIEWS]; };

struct Box {
    vec3 center;
    vec3 half_size;
};

// The largest value that a plane's equation takes in a placed box.
float furthest_along(vec4 plane, Box box, mat3x4 world) {
    vec4 local = world * plane.xyz;
    return plane.w + local.w + dot(local.xyz, box.center) + dot(abs(local.xyz), box.half_size);
}

struct Character {
    uint head;
    uint details;   // as in its instance
    mat3x4 world;
    vec3 scale;
    Box bounds;     // certain to hold it
    Box typical;    // its heaviest clip's, for judging its size
    uint pose;      // shared, or the CPU's
    float pose_error;
    uvec2 request;  // the shared pose's number, and what asks for it; zero for the CPU's
};

uint first_row_of_chunk(uint index) { return extensions[plan.chunks + chunk_of(index)]; }

Character read_character(uint index) {
    Character c;
    c.head = states[index].head;
    c.scale = vec3(states[index].scale[0], states[index].scale[1], states[index].scale[2]);
    c.world = affine(
        vec3(states[index].position[0], states[index].position[1], states[index].position[2]),
        vec4(unpackSnorm2x16(states[index].rotation[0]), unpackSnorm2x16(states[index].rotation[1])),
        c.scale);
    uint rig = rig_of(c.head);

    Layers layers = layers_of(index, c.head);
    vec4 plain = layers.weights * vec4(equal(layers.modes, uvec4(0u)));
    uint clip = rigs[rig].rest_clip;
    float weight = 0.0, time = 0.0;
    for (int i = 0; i < 4; i++) {
        if (plain[i] > weight) {
            clip = layers.clips[i], weight = plain[i], time = layers.times[i];
        }
    }
    ClipRecord record = clips[rigs[rig].first_clip + clip];
    float along = clamp(time, 0.0, record.span) / record.span;
    uint nearest = min(uint(round(along * float(record.steps))), record.steps);
    c.pose = record.first_row + nearest * rigs[rig].pose_rows;
    c.request = uvec2(record.first_pose + nearest, record.request);
    // A clip that is held at either end is exactly in a shared pose.
    c.pose_error = record.steps > 0u && (time == 0.0 || time >= record.span) ? 0.0 : record.error;
    c.typical = c.bounds = Box(record.center, record.half_size);

    float others = dot(layers.weights, vec4(1.0)) - weight;
    bool has_overrides = !IS_PLAIN && (layers.flags & HAS_OVERRIDES) != 0u;
    if (others > 0.0 || has_overrides) {
        uvec4 additive = layers.modes / MODE_ADDITIVE;
        float reach = rigs[rig].reach[additive.x + additive.y + additive.z + additive.w];
        c.pose_error += 2.0 * reach * min(others, 1.0);
        if (has_overrides) {
            float growth = uintBitsToFloat(extensions[layers.end + OVERRIDES_GROWTH]);
            reach += growth;
            c.typical.half_size += growth;
            c.pose_error += uintBitsToFloat(extensions[layers.end + OVERRIDES_ERROR]);
        }
        c.bounds = Box(vec3(0.0), vec3(reach));
    }

    c.details = layers.flags;
    if (!IS_PLAIN && (c.details & HAS_EXTRAS) != 0u) {
        c.details += first_row_of_chunk(index) << FLAG_BITS;
    }
    c.details |= ((c.head & STATE_HIGHLIGHTED) != 0u ? HIGHLIGHTED : 0u) | ((c.head & STATE_GHOST) != 0u ? GHOST : 0u);
    if (!IS_PLAIN && (c.details & POSED_BY_CPU) != 0u && extensions[layers.end] != NONE) {
        uint row = first_row_of_chunk(index) + extensions[layers.end];
        c.typical = c.bounds = Box(poses[row].xyz, poses[row + 1u].xyz);
        c.pose = row + 2u;
        c.request = uvec2(0u);
    }
    return c;
}

ShownAppearance read_appearance(uint index, uint rig) {
    bool is_own = index < plan.appearances && appearances[5u * index + 1u] >> SET_SHIFT != NO_APPEARANCE;
    uint words[5];
    for (uint i = 0u; i < 5u; i++) {
        if (is_own) {
            words[i] = appearances[5u * index + i];
        } else {
            words[i] = rigs[rig].appearance[i];
        }
    }
    uint ones = packHalf2x16(vec2(1.0));
    return ShownAppearance(uint[2](words[0], words[1]), uint[3](words[2], words[3], words[4]), uint[2](ones, ones), 1.0, float[3](0.0, 0.0, 0.0));
}

void correct_aggregate(inout ShownAppearance shown, uint rig, vec3 pivot) {
    uint set = shown.choices[1] >> SET_SHIFT, count = rigs[rig].regions_per_set;
    if (count > 0u) {
        correct(shown, rigs[rig].first_region + (set < rigs[rig].texture_sets ? set : 0u) * count * REGION_VECTORS, count);
        shown.scale = min(shown.scale, rigs[rig].largest_scale);
        shown.pivot = float[3](pivot.x, pivot.y, pivot.z);
    }
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= plan.states) {
        return;
    }
    uint block = index / plan.block_size;
    // A frame-old state is needed exactly where the present one is, so that is the one judged.
    bool present = index < plan.characters;
    uint judged = present ? index : index - plan.characters;
    Character c = read_character(judged);
    float largest = -1.0; // pixels to a unit of model space
    uint rig = rig_of(c.head);
    uint usable = !IS_PLAIN && (c.details & HIDES_MESHES) != 0u ? rigs[rig].separable_levels : NONE;
    vec3 stretch = abs(c.scale);
    bvec3 flipped = lessThan(c.scale, vec3(0.0));
    uint first_list = flipped.x != flipped.y != flipped.z ? plan.lists_per_side : 0u;

    uint finest = 0u, coarsest = rigs[rig].whole_levels - 1u, picked = 0u, with_parts = 0u;
    bool uses_appearance = !IS_PLAIN && rigs[rig].uses_appearance != 0u;
    ShownAppearance shown;
    uvec2 choices = uvec2(0u);
    if (uses_appearance) {
        shown = read_appearance(judged, rig);
        choices = uvec2(shown.choices[0], shown.choices[1]);
        with_parts = rigs[rig].levels_with_parts;
        if (any(notEqual(uvec2(rigs[rig].appearance[0], rigs[rig].appearance[1]) & ~choices, uvec2(0u)))) {
            finest = rigs[rig].modular_levels[0], coarsest = rigs[rig].modular_levels[1] - 1u;
        }
        float scale = rigs[rig].largest_scale;
        c.bounds = Box(mix(c.typical.center, c.bounds.center, scale), c.bounds.half_size * scale);
    }

    for (uint view = 0u; view < plan.views; view++) {
        bool seen = (c.head & frustums[view].mask) != 0u;
        for (int i = 0; i < 6; i++) {
            seen = seen && furthest_along(frustums[view].planes[i], c.bounds, c.world) >= 0.0;
        }
        float depth = max(-furthest_along(-frustums[view].w_row, c.typical, c.world), 1e-6);
        float pixels = frustums[view].pixels_per_metre * max(stretch.x, max(stretch.y, stretch.z)) / depth;

        // From the coarsest up: nearly everybody in a large crowd stops at once.
        uint level = seen ? coarsest : finest;
        while (level > finest && !((usable >> level & 1u) != 0u && rigs[rig].level_errors[level] * pixels < plan.level_error)) {
            level--;
        }
        largest = seen ? max(largest, pixels) : largest;
        picked |= seen ? 1u << level : 0u;

        bool listed = seen && (c.head & STATE_GHOST) == 0u;
        uint list = view * plan.lists_per_view + first_list + rigs[rig].level_lists[level];
        bool has_parts = !IS_PLAIN && (with_parts >> level & 1u) != 0u;
        if (present) {
            keys[view * plan.characters + index] = listed ? list | (has_parts ? KEY_HAS_PARTS : 0u) : NONE;
            if (listed) {
                atomicAdd(cells[list * plan.blocks + block], 1u);
            }
            if (listed && has_parts) {
                for (list = next_list(list, choices); list != NONE; list = next_list(list, choices)) {
                    atomicAdd(cells[list * plan.blocks + block], 1u);
                }
            }
        }
    }
    bool is_blended = (c.head & STATE_BLENDED) != 0u;
    if (uses_appearance && present && (largest >= 0.0 || is_blended)) {
        if ((picked & rigs[rig].aggregate_levels) != 0u || is_blended) {
            correct_aggregate(shown, rig, c.typical.center);
        }
        shown_appearances[index] = shown;
    }
    if (!present) {
        c = read_character(index);
    }

    uint pose_key = NONE;
    if (largest >= 0.0 && (c.details & POSED_BY_CPU) == 0u && !(c.pose_error * largest < plan.pose_error)) {
        // Classes are half an octave apart, from about a thousand pixels across down to six.
        float across = 2.0 * length(c.typical.half_size) * largest;
        uint size_class = uint(clamp(20.0 - 2.0 * log2(max(across, 1.0)), 0.0, float(POSE_CLASSES - 1u)));
        uint rows = rigs[rig].pose_rows;
        atomicAdd(cells[(first_pose_list() + size_class) * plan.blocks + block], 1u);
        atomicAdd(cells[(first_rows_list() + size_class) * plan.blocks + block], rows);
        pose_key = rows * POSE_CLASSES + size_class;
    }
    keys[plan.views * plan.characters + index] = pose_key;

    if (largest >= 0.0 || (c.head & STATE_BLENDED) != 0u) {
        instances[index].world = vec4[3](c.world[0], c.world[1], c.world[2]);
        instances[index].details = uvec4(states[index].tint[0], states[index].tint[1], c.pose, c.details);
        // Also for one that is due its own pose, since memory for that may run out.
        if (c.request.y != 0u && cells[request_cell(c.request.x)] == 0u) {
            cells[request_cell(c.request.x)] = c.request.y;
        }
    }
}
