#version 450
// Step 7, for each shared pose that was asked for and then each character that needs its own: samples
// clips, blends them and walks the skeleton, by the same rules as `animation/blend.rs`. It runs once
// for each buffer of baked clips.
//   OVERRIDES: applies joint overrides and game-set morph weights. It needs far more registers, so
//   only frames that have any use it.
//   DEEP: for a skeleton that branches too often for registers to hold its walk.

#include "include/instance.glsl"
#include "include/plan.glsl"
#include "include/rotation.glsl"
#include "include/rows.glsl"
#include "include/walk.glsl"
#define LIBRARY_BINDING 0
#include "include/library.glsl"

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 4, std430) readonly buffer Words { uint words[]; };
layout(set = 0, binding = 5, std430) readonly buffer Vectors { vec4 vectors[]; }; // the same buffer
layout(set = 0, binding = 6, std430) readonly buffer Lists { uint lists[]; };
layout(set = 0, binding = 7, std430) readonly buffer Keys { uint keys[]; };
layout(set = 1, binding = 0, rgba32ui) uniform writeonly uimage2D poses;
layout(set = 1, binding = 1, rgba32ui) uniform writeonly uimage2D instances;
// Only read, but SDL has no more slots for that.
layout(set = 1, binding = 2, std430) buffer Cells { uint cells[]; };
layout(set = 1, binding = 3, std430) buffer Tally { uint tally[]; };
layout(set = 2, binding = 1, std140) uniform Page { uint page; };

const uint SLOT_MOVES = 1u << 31;

// A clip's record in `words`.
const uint TIMELINE_SLOTS = 0u;
const uint TIMELINE_STRIDE = 1u;
const uint TIMELINE_TIMES = 2u;
const uint TIMELINE_ROWS = 3u;
const uint TIMELINE_SHORTCUTS = 4u;
const uint TIMELINE_SHORTCUT_RATE = 5u;
const uint TIMELINE_WORDS = 6u;

uint rig, values;
Layers layers;
// For each layer: its clip's slots, the offsets of the rows around its time, and how far between.
uvec4 slots, rows_before, rows_after;
vec4 fractions;

float time_of(uint word) { return uintBitsToFloat(words[word]); }

void locate(int layer) {
    uint base = rigs[rig].walk; // a clip's offsets count from its rig's first word
    uint clip = rigs[rig].timelines + layers.clips[layer] * TIMELINE_WORDS;
    uint times = base + words[clip + TIMELINE_TIMES], last = words[clip + TIMELINE_ROWS] - 1u;
    float time = layers.times[layer];
    float shortcut = clamp(time * time_of(clip + TIMELINE_SHORTCUT_RATE), 0.0, float(2u * last + 1u));
    uint row = words[base + words[clip + TIMELINE_SHORTCUTS] + uint(shortcut)];
    while (row < last && time_of(times + row + 1u) <= time) {
        row++;
    }
    uint next = min(row + 1u, last);
    float start = time_of(times + row), span = time_of(times + next) - start;
    slots[layer] = base + words[clip + TIMELINE_SLOTS];
    rows_before[layer] = row * words[clip + TIMELINE_STRIDE];
    rows_after[layer] = next * words[clip + TIMELINE_STRIDE];
    fractions[layer] = span > 0.0 ? max((time - start) / span, 0.0) : 0.0;
}

vec4 value_in_row(uint slot, uint row) {
    return vectors[values + (slot >= SLOT_MOVES ? slot - SLOT_MOVES + row : slot)];
}

vec4 sample_channel(int layer, uint channel) {
    uint slot = words[slots[layer] + channel];
    return mix(value_in_row(slot, rows_before[layer]), value_in_row(slot, rows_after[layer]), fractions[layer]);
}

vec4 at_start(int layer, uint channel) {
    return value_in_row(words[slots[layer] + channel], 0u);
}

bool in_use(int layer) { return layer < 4 && layers.weights[min(layer, 3)] > 0.0; }
bool is_plain(int layer) { return in_use(layer) && layers.modes[min(layer, 3)] == 0u; }

// A joint's transform relative to its parent. The rotation may be of any length.
struct Local {
    vec3 translation;
    vec4 rotation;
    vec3 scale;
};

Local blend_layers(uint joint) {
    uint channel = 3u * joint;
    vec4 rotation = vec4(0.0), translation = vec4(0.0), scale = vec4(0.0);
    int layer = 0;
    for (; is_plain(layer); layer++) {
        float weight = layers.weights[layer];
        rotation += aligned(normalize(sample_channel(layer, channel)), rotation) * weight;
        translation += sample_channel(layer, channel + 1u) * weight;
        scale += sample_channel(layer, channel + 2u) * weight;
    }
    for (; in_use(layer); layer++) {
        if (layer == 0) {
            rotation = vectors[values + channel];
            translation = vectors[values + channel + 1u];
            scale = vectors[values + channel + 2u];
        }
        uint mask = layers.modes[layer] & MODE_MASK;
        float weight = layers.weights[layer];
        if (mask != 0u) {
            weight *= uintBitsToFloat(words[rigs[rig].masks + (mask - 1u) * rigs[rig].joints + joint]);
        }
        vec4 turn = normalize(sample_channel(layer, channel));
        vec4 from_translation = translation, from_scale = scale;
        if (layers.modes[layer] >= MODE_ADDITIVE) {
            vec4 change = product(conjugate(at_start(layer, channel)), turn);
            rotation = product(rotation, nlerp(NO_TURN, change, weight));
            from_translation = at_start(layer, channel + 1u);
            from_scale = at_start(layer, channel + 2u);
        } else {
            rotation = nlerp(normalize(rotation), turn, weight);
        }
        translation += (sample_channel(layer, channel + 1u) - from_translation) * weight;
        scale += (sample_channel(layer, channel + 2u) - from_scale) * weight;
    }
    return Local(translation.xyz, rotation, scale.xyz);
}

#ifdef OVERRIDES
#include "include/overrides.glsl"
#else
mat3x4 local_matrix(uint joint) {
    Local local = blend_layers(joint);
    return affine(local.translation, local.rotation, local.scale);
}
#endif

float morph_weight(uint channel) {
    float weight = is_plain(0) ? 0.0 : vectors[values + channel].x;
    for (int layer = 0; in_use(layer); layer++) {
        bool additive = layers.modes[layer] >= MODE_ADDITIVE;
        if (additive || is_plain(layer)) {
            float origin = additive ? at_start(layer, channel).x : 0.0;
            weight += (sample_channel(layer, channel).x - origin) * layers.weights[layer];
        }
    }
    return weight;
}

// Each of these sets `rig` and `layers`, and returns the pose's first row; or NONE, if none is needed.
uint begin_shared(uint shared_pose) {
    uint request = cells[request_cell(shared_pose)];
    if (request == 0u) {
        return NONE;
    }
    rig = rig_of(request);
    uint clip = request & 0xffffu;
    ClipRecord record = clips[rigs[rig].first_clip + clip];
    uint step = shared_pose - record.first_pose;
    float along = step < record.steps ? float(step) / float(record.steps) : float(min(step, 1u));
    layers = Layers(uvec4(clip, 0u, 0u, 0u), vec4(1.0, 0.0, 0.0, 0.0), vec4(along * record.span), uvec4(0u), 0u, 0u);
    return record.first_row + step * rigs[rig].pose_rows;
}

uint begin_own(uint rank) {
    uint range = 2u * first_pose_list();
    uint index = rank < lists[range + 1u] ? lists[lists[range] + rank] : NONE;
    if (index == NONE) {
        return NONE;
    }
    uint head = states[index].head;
    rig = rig_of(head);
    layers = layers_of(index, head);
    uint pose = keys[plan.views * plan.characters + index];
    if (rigs[rig].page == page) {
        imageStore(instances, texel_of(INSTANCE_ROWS * index + DETAILS_ROW), details_of(index, head, layers, scale_of(index), pose));
        bool blends = in_use(1) || !is_plain(0);
        uint cause = (layers.flags & HAS_OVERRIDES) != 0u ? POSED_OVERRIDDEN : blends ? POSED_BLENDING : POSED_NEAR;
        atomicAdd(tally[TALLY_HEADER_WORDS + rig * POSE_CAUSES + cause], 1u);
    }
    return pose;
}

void write_row(uint row, vec4 value) { imageStore(poses, texel_of(row), floatBitsToUint(value)); }

void write_joints(uint pose) {
    uint joints = rigs[rig].joints, walk = rigs[rig].walk, inverse_binds = rigs[rig].inverse_binds;
    for (uint i = 0u; i < joints; i++) {
        uint step = words[walk + i], joint = step & 0xffffu;
        Walked walked = leave(step >> 16u & 0xffu, step >> 24u);
        walked.model = compose(walked.model, local_matrix(joint));
#ifdef OVERRIDES
        if (touched != 0u) {
            walked.model = apply_overrides(joint, walked.model, walked.limb);
        }
#endif
        arrive(walked, step >> 24u);

        uint bind = inverse_binds + 3u * joint;
        mat3x4 matrix = compose(walked.model, mat3x4(vectors[bind], vectors[bind + 1u], vectors[bind + 2u]));
        for (uint row = 0u; row < 3u; row++) {
            write_row(pose + 3u * joint + row, matrix[row]);
        }
    }
}

// They follow the joints, four to a row.
void write_morph_weights(uint pose) {
    uint channels = 3u * rigs[rig].joints, morphs = rigs[rig].morphs;
    vec4 row = vec4(0.0);
    for (uint morph = 0u; morph < morphs; morph++) {
        float weight = morph_weight(channels + morph);
#ifdef OVERRIDES
        weight = take_weight(morph, weight);
#endif
        row = mix(row, vec4(weight), equal(uvec4(morph % 4u), uvec4(0u, 1u, 2u, 3u)));
        if (morph % 4u == 3u || morph + 1u == morphs) {
            write_row(pose + channels + morph / 4u, row);
        }
    }
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    uint pose = thread < plan.shared_poses ? begin_shared(thread) : begin_own(thread - plan.shared_poses);
    if (pose == NONE || rigs[rig].page != page) {
        return;
    }
    values = rigs[rig].values;
    for (int layer = 0; in_use(layer); layer++) {
        locate(layer);
    }
#ifdef OVERRIDES
    begin_overrides();
#endif
    write_joints(pose);
    write_morph_weights(pose);
}
