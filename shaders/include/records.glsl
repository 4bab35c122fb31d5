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
// Both count from its chunk's first, unless it is a population's. The latter's two low bits count the
// layers in the extension.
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
    uint is_conformal;     // whether no clip stretches, shears or mirrors a joint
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
    float duration;
    uint padding[3];
    vec4 far_bounds[6]; // for each chain, the rows of an ellipsoid around its last level
};

const uint REQUESTED = 1u << 31;

const uint MODE_MASK = 63u; // one more than the mask, or zero
const uint MODE_ADDITIVE = 64u;

uint rig_of(uint head) { return head >> RIG_SHIFT & MAX_RIGS - 1u; }
