#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Step 2, for each character: culls it in each view, picks its levels, and decides whether a shared
// pose is close enough.

#include "include/appearance.glsl"
#include "include/instance.glsl"
#include "include/plan.glsl"
#include "include/rows.glsl"
#include "include/view.glsl"
#include "include/samples.glsl"
#define LIBRARY_BINDING 1
#include "include/library.glsl"
#define TABLES_BINDING 6
#include "include/parts.glsl"
#include "include/regions.glsl"

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0) uniform utexture2D poses;
layout(set = 0, binding = 5, std430) readonly buffer Appearances { uint appearances[]; };
layout(set = 0, binding = 7, std430) readonly buffer Pyramid { float pyramid[]; };
layout(set = 1, binding = 0, rgba32ui) uniform writeonly uimage2D instances;
layout(set = 1, binding = 1, std430) buffer Cells { uint cells[]; };
// Each view's keys, then each state's pose class with its rows above that.
layout(set = 1, binding = 2, std430) writeonly buffer Keys { uint keys[]; };
layout(set = 1, binding = 3, std430) writeonly buffer Shown { ShownAppearance shown_appearances[]; };
layout(set = 2, binding = 1, std140) uniform Views { Frustum frustums[MAX_VIEWS]; };

#include "include/occlusion.glsl"

struct Character {
    uint head;
    Layers layers;
    mat3x4 world;
    vec3 scale;
    Box bounds;     // certain to hold it
    Box typical;    // its heaviest clip's, for judging its size
    bool plays_one_clip; // and nothing else moves it
    uint clip;      // that one, in `clips`
    float time;
    float pose_error; // from its other layers and its overrides
    uint cpu_pose;  // its first row, or NONE
};

vec3 vector_in_row(uint row) { return uintBitsToFloat(texelFetch(poses, texel_of(row), 0).xyz); }

Character read_character(uint index, uint head) {
    Character c;
    c.head = head;
    c.scale = scale_of(index);
    c.world = affine(
        vec3(states[index].position[0], states[index].position[1], states[index].position[2]),
        vec4(unpackSnorm2x16(states[index].rotation[0]), unpackSnorm2x16(states[index].rotation[1])),
        c.scale);
    uint rig = rig_of(head);

    Layers layers = c.layers = layers_of(index, head);
    vec4 plain = layers.weights * vec4(equal(layers.modes, uvec4(0u)));
    float weight = 0.0;
    c.clip = NONE, c.time = 0.0;
    for (int i = 0; i < 4; i++) {
        if (plain[i] > weight) {
            c.clip = layers.clips[i], weight = plain[i], c.time = layers.times[i];
        }
    }
    if (!IS_PLAIN && c.clip == NONE) {
        c.clip = rigs[rig].rest_clip;
    }
    c.clip += rigs[rig].first_clip;
    c.typical = c.bounds = Box(clips[c.clip].center, clips[c.clip].half_size);

    float others = dot(layers.weights, vec4(1.0)) - weight;
    bool has_overrides = !IS_PLAIN && (layers.flags & HAS_OVERRIDES) != 0u;
    c.pose_error = 0.0;
    c.plays_one_clip = others <= 0.0 && (layers.flags & (HAS_OVERRIDES | POSED_BY_CPU)) == 0u;
    if (others > 0.0 || has_overrides) {
        uvec4 additive = layers.modes / MODE_ADDITIVE;
        float reach = rigs[rig].reach[additive.x + additive.y + additive.z + additive.w];
        c.pose_error = 2.0 * reach * min(others, 1.0);
        if (has_overrides) {
            float growth = uintBitsToFloat(extensions[layers.end + OVERRIDES_GROWTH]);
            reach += growth;
            c.typical.half_size += growth;
            c.pose_error += uintBitsToFloat(extensions[layers.end + OVERRIDES_ERROR]);
        }
        c.bounds = Box(vec3(0.0), vec3(reach));
    }

    c.cpu_pose = NONE;
    if (!IS_PLAIN && (layers.flags & POSED_BY_CPU) != 0u && extensions[layers.end] != NONE) {
        uint row = first_row_of_chunk(index) + extensions[layers.end];
        c.typical = c.bounds = Box(vector_in_row(row), vector_in_row(row + 1u));
        c.cpu_pose = row + 2u;
    }
    return c;
}

ShownAppearance read_appearance(uint index, uint rig) {
    bool is_own = index < plan.appearances && appearances[APPEARANCE_WORDS * index + 1u] >> SET_SHIFT != NO_APPEARANCE;
    uint words[APPEARANCE_WORDS];
    for (uint i = 0u; i < APPEARANCE_WORDS; i++) {
        if (is_own) {
            words[i] = appearances[APPEARANCE_WORDS * index + i];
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

void count(uint list, uint band, uint index, uint amount) {
    atomicAdd(cells[cell_of(list, band, index / plan.block_size)], amount);
}

// Why a box in the frustum can touch no pixel; or NONE, if it may.
uint cull_cause(Frustum frustum, ClipBox box) {
    if (!has_footprint(box)) {
        return NONE;
    }
    Footprint print = footprint(frustum, box);
    if (frustum.samples != 0u && !may_hold_a_sample(print, false, frustum.samples)) {
        return CULLED_TOO_SMALL;
    }
    return frustum.pyramid != NONE && is_occluded(frustum, print) ? CULLED_OCCLUDED : NONE;
}

// For a character that plays one clip, at the last level of a chain: there it is a lump that fills little
// of its box. An aggregate has `scale`.
bool is_lump_too_small(Frustum frustum, mat4 to_clip, Character c, bool is_modular, float scale) {
    uint first = is_modular ? 3u : 0u;
    mat4x3 lump = transpose(mat3x4(clips[c.clip].far_bounds[first], clips[c.clip].far_bounds[first + 1u], clips[c.clip].far_bounds[first + 2u]));
    ClipBox box = ClipBox(to_clip * vec4(mix(c.typical.center, lump[3], scale), 1.0), mat3x4(to_clip) * mat3(lump) * scale);
    return has_footprint(box) && !may_hold_a_sample(footprint(frustum, box), true, frustum.samples);
}

// From the coarsest up: nearly everybody in a large crowd stops at once.
uint pick_level(uint rig, uvec2 chain, uint usable, float pixels) {
    uint level = chain.y - 1u;
    while (level > chain.x && !((usable >> level & 1u) != 0u && rigs[rig].level_errors[level] * pixels < plan.level_error)) {
        level--;
    }
    return level;
}

// By how much nearer it is than where the next level starts, in thirds of an octave.
uint pick_band(uint rig, uvec2 chain, uint level, float pixels) {
    float nearness = level + 1u < chain.y ? rigs[rig].level_errors[level + 1u] * pixels / plan.level_error : 1.0;
    // Clamped again as an integer, in case it is not a number.
    return BANDS - 1u - min(uint(clamp(3.0 * log2(nearness), 0.0, float(BANDS))), BANDS - 1u);
}

// Counts a character in its level's lists, and returns its key.
uint enlist(uint index, Character c, uint view, uint level, uint band, uvec2 choices) {
    bvec3 flipped = lessThan(c.scale, vec3(0.0));
    uint rig = rig_of(c.head), side = flipped.x != flipped.y != flipped.z ? plan.lists_per_side : 0u;
    uint list = view * plan.lists_per_view + side + rigs[rig].level_lists[level];
    count(list, band, index, 1u);
    if (IS_PLAIN || (rigs[rig].levels_with_parts >> level & 1u) == 0u) {
        return list * BANDS + band;
    }
    for (uint part = next_list(list, choices); part != NONE; part = next_list(part, choices)) {
        count(part, band, index, 1u);
    }
    return list * BANDS + band | KEY_HAS_PARTS;
}

// Writes its instance, with the nearest shared pose, and returns its key for a pose of its own.
// `pixels` is how many a unit of model space covers, at most; or negative, if no view sees it.
uint write_instance(uint index, Character c, float pixels) {
    uint rows = rigs[rig_of(c.head)].pose_rows, pose = c.cpu_pose, key = NONE;
    if (pose == NONE) {
        uint steps = clips[c.clip].steps;
        float span = clips[c.clip].span;
        uint nearest = min(uint(round(clamp(c.time, 0.0, span) / span * float(steps))), steps);
        pose = clips[c.clip].first_row + nearest * rows;
        // Also for one that is due its own pose, since memory for that may run out.
        uint request = request_cell(clips[c.clip].first_pose + nearest);
        if (cells[request] == 0u) {
            cells[request] = clips[c.clip].request;
        }
        // A clip that is held at either end is exactly in a shared pose.
        float error = c.pose_error + (steps > 0u && (c.time == 0.0 || c.time >= span) ? 0.0 : clips[c.clip].error);
        if (pixels >= 0.0 && (c.layers.flags & POSED_BY_CPU) == 0u && !(error * pixels < plan.pose_error)) {
            // Classes are half an octave apart, from about a thousand pixels across down to six.
            float across = 2.0 * length(c.typical.half_size) * pixels;
            uint size_class = uint(clamp(20.0 - 2.0 * log2(max(across, 1.0)), 0.0, float(POSE_CLASSES - 1u)));
            count(first_pose_list() + size_class, 0u, index, 1u);
            count(first_rows_list() + size_class, 0u, index, rows);
            key = rows * POSE_CLASSES + size_class;
        }
    }
    for (uint row = 0u; row < DETAILS_ROW; row++) {
        imageStore(instances, texel_of(INSTANCE_ROWS * index + row), floatBitsToUint(c.world[row]));
    }
    imageStore(instances, texel_of(INSTANCE_ROWS * index + DETAILS_ROW), details_of(index, c.head, c.layers, c.scale, pose));
    return key;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= plan.states) {
        return;
    }
    // A frame-old state is needed exactly where the present one is, so that is the one judged.
    bool present = index < plan.characters;
    uint judged = present ? index : index - plan.characters, head = states[judged].head;
    if (head == 0u) {
        for (uint view = present ? 0u : plan.views; view <= plan.views; view++) {
            keys[view * plan.characters + index] = NONE;
        }
        return;
    }
    Character c = read_character(judged, head);
    uint rig = rig_of(head);
    uint usable = !IS_PLAIN && (c.layers.flags & HIDES_MESHES) != 0u ? rigs[rig].separable_levels : NONE;
    vec3 stretch = abs(c.scale);

    uvec2 chain = uvec2(0u, rigs[rig].whole_levels), choices = uvec2(0u);
    bool uses_appearance = !IS_PLAIN && rigs[rig].uses_appearance != 0u;
    ShownAppearance shown;
    if (uses_appearance) {
        shown = read_appearance(judged, rig);
        choices = uvec2(shown.choices[0], shown.choices[1]);
        if (any(notEqual(uvec2(rigs[rig].appearance[0], rigs[rig].appearance[1]) & ~choices, uvec2(0u)))) {
            chain = uvec2(rigs[rig].modular_levels[0], rigs[rig].modular_levels[1]);
        }
        float scale = rigs[rig].largest_scale;
        c.bounds = Box(mix(c.typical.center, c.bounds.center, scale), c.bounds.half_size * scale);
    }

    // Pixels to a unit of model space. A view that leaves it out still counts, or its shadow would change.
    float largest = -1.0;
    bool is_blended = (head & STATE_BLENDED) != 0u, is_corrected = false, is_kept = false;
    for (uint view = 0u; view < plan.views; view++) {
        Frustum frustum = frustums[view];
        mat4 to_clip = model_to_clip(frustum, c.world);
        ClipBox bounds = clip_box(to_clip, c.bounds);
        bool seen = (head & frustum.mask) != 0u && is_in_frustum(frustum, bounds);
        // The CPU lists ghosts.
        bool is_ghost = (head & STATE_GHOST) != 0u;
        uint cause = seen && !is_ghost ? cull_cause(frustum, bounds) : NONE, key = NONE;
        float depth = max(nearest_w(clip_box(to_clip, c.typical)), 1e-6);
        float pixels = frustum.pixels_per_metre * max(stretch.x, max(stretch.y, stretch.z)) / depth;
        largest = seen ? max(largest, pixels) : largest;
        if (seen && cause == NONE) {
            uint level = pick_level(rig, chain, usable, pixels);
            bool is_aggregate = uses_appearance && (rigs[rig].aggregate_levels >> level & 1u) != 0u;
            if (is_aggregate && !is_corrected) {
                correct_aggregate(shown, rig, c.typical.center);
                is_corrected = true;
            }
            bool is_lump = frustum.samples != 0u && level + 1u == chain.y && c.plays_one_clip && !is_blended;
            if (is_lump && is_lump_too_small(frustum, to_clip, c, chain.x > 0u, is_aggregate ? shown.scale : 1.0)) {
                cause = CULLED_TOO_SMALL;
            } else {
                is_kept = true;
                key = present && !is_ghost ? enlist(index, c, view, level, pick_band(rig, chain, level, pixels), choices) : NONE;
            }
        }
        if (present) {
            keys[view * plan.characters + index] = key;
            if (cause != NONE) {
                count(first_culled_list() + view * CULL_CAUSES + cause, 0u, index, 1u);
            }
        }
    }

    uint pose_key = NONE;
    if (is_kept || is_blended) {
        if (!present) {
            c = read_character(index, states[index].head);
        } else if (uses_appearance) {
            if (is_blended && !is_corrected) {
                correct_aggregate(shown, rig, c.typical.center);
            }
            shown_appearances[index] = shown;
        }
        pose_key = write_instance(index, c, is_kept ? largest : -1.0);
    }
    keys[plan.views * plan.characters + index] = pose_key;
}
