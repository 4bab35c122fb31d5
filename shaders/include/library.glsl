// Character states, as `renderer/crowd/state.rs` writes them, and the rigs and clips in use, as
// `directory.rs` does.

struct State {
    float position[3];
    uint head; // 16 bits of view mask, 12 of rig, 4 of flags
    float scale[3];
    uint rotation[2]; // four snorm16s
    uint tint[2];
    uint layers[4];   // for two: clip and unorm16 weight, then time
};

const uint RIG_SHIFT = 16u;
const uint MAX_RIGS = 4096u;
const uint STATE_HIGHLIGHTED = 1u << 28;
const uint STATE_GHOST = 1u << 29;
const uint STATE_BLENDED = 1u << 30; // the CPU may draw it, so its instance must be written
// In place of a second layer, it has its instance's flags and extras row, and where its extension is.
// Both count from its chunk's first. The latter's two low bits count the layers in the extension.
const uint STATE_EXTENDED = 1u << 31;
const uint STATES_PER_CHUNK = 4096u;

// Among an extended state's instance flags. After its layers, its extension has the row of a box and
// a pose, counted from its chunk's first; or NONE, if there was no room for them.
const uint POSED_BY_CPU = 128u;
// Or this: after its layers come a header, its morph weights and its overrides.
const uint HAS_OVERRIDES = 64u;
const uint OVERRIDES_COUNTS = 0u; // words of overrides, and from bit 16 the number of morph weights
const uint OVERRIDES_GROWTH = 1u; // how far past the rig's reach they can take a vertex
const uint OVERRIDES_ERROR = 2u;  // and how far from where the layers alone put it
const uint OVERRIDES_HEADER_WORDS = 3u;

struct RigRecord {
    uint joints;
    uint morphs;
    uint rest_clip;
    uint pose_rows;
    uint whole_levels;     // the chain for characters that have all of `appearance`'s parts
    uint modular_levels[2]; // the start and end of the others' chain
    uint separable_levels; // a bit for each level at which a character can hide meshes
    uint aggregate_levels;
    uint levels_with_parts;
    uint uses_appearance;  // whether any level in use does
    uint appearance[5];    // for a character without one
    uint first_region;     // in `tables`
    uint regions_per_set;
    uint texture_sets;
    float largest_scale;   // of an aggregate level
    uint first_clip;       // in `clips`
    uint page;             // which buffer has its baked clips
    uint walk;             // in that buffer's words, as are the next three
    uint parents;
    uint masks;
    uint timelines;
    uint values;           // in its vectors, as is the next
    uint inverse_binds;
    float reach[5];
    float level_errors[2u * MAX_LEVELS];
    uint level_lists[2u * MAX_LEVELS]; // within one side of one view
};

// A clip's box, and its shared poses: those at both ends of `steps` equal parts of `span`.
struct ClipRecord {
    vec3 center;
    float error; // the furthest that using the nearest pose moves a vertex
    vec3 half_size;
    float span;
    uint steps;
    uint first_pose; // among all shared poses
    uint first_row;  // in `poses`
    uint request;    // REQUESTED, with the rig as in a state's head, and the clip to pose
};

const uint REQUESTED = 1u << 31;

layout(set = 0, binding = 0, std430) readonly buffer States { State states[]; };
// Where each chunk's extensions start; if any has extras rows, where each chunk's start; then the
// extensions. Each has four modes in a word, then its later layers.
layout(set = 0, binding = 1, std430) readonly buffer Extensions { uint extensions[]; };
layout(set = 0, binding = 2, std430) readonly buffer Rigs { RigRecord rigs[]; };
layout(set = 0, binding = 3, std430) readonly buffer Clips { ClipRecord clips[]; };

const uint MODE_MASK = 63u; // one more than the mask, or zero
const uint MODE_ADDITIVE = 64u;

// Plain layers come first, with weights that sum to one. An unused layer has no weight.
struct Layers {
    uvec4 clips;
    vec4 weights;
    vec4 times;
    uvec4 modes;
    uint flags; // an extended state's
    uint end;   // where its extension goes on
};

uint rig_of(uint head) { return head >> RIG_SHIFT & MAX_RIGS - 1u; }

uint chunk_of(uint index) {
    return index < plan.characters
        ? index / STATES_PER_CHUNK
        : plan.chunks / 2u + (index - plan.characters) / STATES_PER_CHUNK;
}

Layers layers_of(uint index, uint head) {
    uvec4 own = uvec4(states[index].layers[0], states[index].layers[1], states[index].layers[2], states[index].layers[3]);
    uvec4 choices = uvec4(own.xz, 0u, 0u), times = uvec4(own.yw, 0u, 0u);
    uint modes = 0u, flags = 0u, end = 0u;
    if (!IS_PLAIN && (head & STATE_EXTENDED) != 0u) {
        uint at = extensions[chunk_of(index)] + (own.w >> 2u), count = own.w & 3u;
        modes = extensions[at];
        choices.y = 0u;
        if (count > 0u) choices.y = extensions[at + 1u], times.y = extensions[at + 2u];
        if (count > 1u) choices.z = extensions[at + 3u], times.z = extensions[at + 4u];
        if (count > 2u) choices.w = extensions[at + 5u], times.w = extensions[at + 6u];
        flags = own.z;
        end = at + 1u + 2u * count;
    }
    uvec4 each_mode = uvec4(modes) >> uvec4(0, 8, 16, 24) & 0xffu;
    return Layers(choices & 0xffffu, vec4(choices >> 16u) / 65535.0, uintBitsToFloat(times), each_mode, flags, end);
}

mat3x4 affine(vec3 translation, vec4 q, vec3 scale) {
    vec3 twice = q.xyz * (2.0 / dot(q, q));
    vec3 squares = q.xyz * twice, spin = q.w * twice;
    float xy = q.x * twice.y, xz = q.x * twice.z, yz = q.y * twice.z;
    return mat3x4(
        vec4(vec3(1.0 - squares.y - squares.z, xy - spin.z, xz + spin.y) * scale, translation.x),
        vec4(vec3(xy + spin.z, 1.0 - squares.x - squares.z, yz - spin.x) * scale, translation.y),
        vec4(vec3(xz - spin.y, yz + spin.x, 1.0 - squares.x - squares.y) * scale, translation.z));
}
