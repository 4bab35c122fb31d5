// Rigs and character states, as `renderer/crowd/library.rs` and `state.rs` write them.

struct State {
    float position[3];
    uint head; // 16 bits of view mask, 12 of rig, 4 of flags
    float scale[3];
    uint rotation[2]; // four snorm16s
    uint tint[2];
    uint layers[4];   // for two: clip and unorm16 weight, then time
};

const uint STATE_HIGHLIGHTED = 1u << 28;
const uint STATE_GHOST = 1u << 29;
const uint STATE_BLENDED = 1u << 30;  // the CPU may draw it, so its instance must be written
const uint STATE_EXTENDED = 1u << 31; // the second layer's words hold extras and an extension instead
const uint STATES_PER_CHUNK = 4096u;

// In an extended state's `layers[2]`: an instance's flags and extras row, and this.
const uint POSED_BY_CPU = 128u;

struct Rig {
    uint joints;
    uint morphs;
    uint rest_clip;
    uint pose_rows;
    uint first_level;      // among all rigs' levels
    uint level_count;
    uint separable_levels; // a bit for each level at which a character can hide meshes
    uint hidden_rows;
    uint walk;             // in `words`, as are the next two
    uint masks;
    uint clips;
    uint values;           // in `vectors`, as is the next
    uint inverse_binds;
    uint baked;            // in `poses`
    float reach[5];
    float level_errors[MAX_LEVELS];
};

// A clip's record in `words`.
const uint CLIP_WORDS = 16u;
const uint CLIP_CENTER = 0u, CLIP_BAKED_ERROR = 3u, CLIP_HALF_SIZE = 4u, CLIP_BAKED_RATE = 7u;
const uint CLIP_BAKED_ROW = 8u, CLIP_BAKED_LAST = 9u, CLIP_SLOTS = 10u, CLIP_STRIDE = 11u;
const uint CLIP_TIMES = 12u, CLIP_ROWS = 13u, CLIP_SHORTCUTS = 14u, CLIP_SHORTCUT_RATE = 15u;

layout(set = 0, binding = 0, std430) readonly buffer States { State states[]; };
// Where each chunk's extensions start, then the extensions: three layers, then four modes in a word.
layout(set = 0, binding = 1, std430) readonly buffer Extensions { uint extensions[]; };
layout(set = 0, binding = 2, std430) readonly buffer Rigs { Rig rigs[]; };
layout(set = 0, binding = 3, std430) readonly buffer Words { uint words[]; };
layout(set = 0, binding = 4, std430) readonly buffer Vectors { vec4 vectors[]; };

const uint MODE_MASK = 63u; // one more than the mask, or zero
const uint MODE_ADDITIVE = 64u;

// Plain layers come first, with weights that sum to one. An unused layer has no weight.
struct Layers {
    uvec4 clips;
    vec4 weights;
    vec4 times;
    uvec4 modes;
};

uint rig_of(uint head) { return head >> 16u & 0xfffu; }

Layers layers_of(uint index, uint head) {
    uvec4 own = uvec4(states[index].layers[0], states[index].layers[1], states[index].layers[2], states[index].layers[3]);
    uvec4 choices = uvec4(own.xz, 0u, 0u), times = uvec4(own.yw, 0u, 0u);
    uint modes = 0u;
    if ((head & STATE_EXTENDED) != 0u) {
        uint chunk = index < plan.characters
            ? index / STATES_PER_CHUNK
            : (plan.characters + STATES_PER_CHUNK - 1u) / STATES_PER_CHUNK + (index - plan.characters) / STATES_PER_CHUNK;
        uint at = extensions[chunk] + own.w;
        choices.yzw = uvec3(extensions[at], extensions[at + 2u], extensions[at + 4u]);
        times.yzw = uvec3(extensions[at + 1u], extensions[at + 3u], extensions[at + 5u]);
        modes = extensions[at + 6u];
    }
    return Layers(choices & 0xffffu, vec4(choices >> 16u) / 65535.0, uintBitsToFloat(times), uvec4(modes) >> uvec4(0, 8, 16, 24) & 0xffu);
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
