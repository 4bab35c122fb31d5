// Applies a character's joint overrides and morph weights during the walk, by the rules of
// `animation/blend.rs`. `renderer/crowd/overrides.rs` writes them.
// The including shader declares `rig`, `layers`, `words`, `Local` and `blend_layers`.

#include "ik.glsl"

// An override is its joint, with its kind and its length in words above that; its weight; then:
const uint CHANGE_TRANSFORM = 0u;   // rotation, translation, scale
const uint CHANGE_ROTATION = 1u;    // rotation
const uint CHANGE_TURN = 2u;        // rotation
const uint CHANGE_AIM = 3u;         // axis, target
const uint CHANGE_AIM_CHAIN = 4u;   // end, with the chain's length above it; axis, target, two limits
const uint CHANGE_TWO_BONE_IK = 5u; // end, with the middle above it; target, pole

// In `extensions`: the morph weights, in order and each after a word with its morph from bit 16; and
// then the overrides.
uint first_weight, first_override, overrides_end;
// A bit for each joint that an override may touch, modulo 32.
uint touched;

float number_at(uint word) { return uintBitsToFloat(extensions[word]); }
vec3 vector_at(uint word) { return vec3(number_at(word), number_at(word + 1u), number_at(word + 2u)); }
vec4 rotation_at(uint word) { return vec4(vector_at(word), number_at(word + 3u)); }

uint joint_of(uint at) { return extensions[at] & 0xffffu; }
uint kind_of(uint at) { return extensions[at] >> 16u & 0xffu; }
uint after(uint at) { return at + (extensions[at] >> 24u); }

uint parent_of(uint joint) { return words[rigs[rig].parents + joint]; }
uint bit_of(uint joint) { return 1u << (joint & 31u); }

void begin_overrides() {
    first_weight = first_override = overrides_end = touched = 0u;
    if ((layers.flags & HAS_OVERRIDES) != 0u) {
        uint counts = extensions[layers.end + OVERRIDES_COUNTS];
        first_weight = layers.end + OVERRIDES_HEADER_WORDS;
        first_override = first_weight + 2u * (counts >> 16u);
        overrides_end = first_override + (counts & 0xffffu);
    }
    for (uint at = first_override; at < overrides_end; at = after(at)) {
        uint top = joint_of(at);
        touched |= bit_of(top);
        for (uint joint = kind_of(at) >= CHANGE_AIM_CHAIN ? extensions[at + 2u] & 0xffffu : top; joint != top; joint = parent_of(joint)) {
            touched |= bit_of(joint);
        }
    }
}

// The game's weight for a morph, or else the clips'. Call it for each in turn.
float take_weight(uint morph, float weight) {
    for (; first_weight < first_override && extensions[first_weight] >> 16u == morph; first_weight += 2u) {
        weight = number_at(first_weight + 1u);
    }
    return weight;
}

// Where to start looking for a joint's overrides.
uint first_override_of(uint joint) { return (touched & bit_of(joint)) != 0u ? first_override : overrides_end; }

// From a joint's space to its parent's, with the changes that are relative to that.
mat3x4 local_matrix(uint joint) {
    Local local = blend_layers(joint);
    for (uint at = first_override_of(joint); at < overrides_end; at = after(at)) {
        if (joint_of(at) == joint && kind_of(at) <= CHANGE_ROTATION) {
            float weight = number_at(at + 1u);
            local.rotation = slerp(normalize(local.rotation), rotation_at(at + 2u), weight);
            if (kind_of(at) == CHANGE_TRANSFORM) {
                local.translation = mix(local.translation, vector_at(at + 6u), weight);
                local.scale = mix(local.scale, vector_at(at + 9u), weight);
            }
        }
    }
    return affine(local.translation, local.rotation, local.scale);
}

vec3 origin_of(mat3x4 matrix) { return vec3(matrix[0].w, matrix[1].w, matrix[2].w); }

// About the joint's own origin, in model space.
mat3x4 turned(mat3x4 model, vec4 turn) {
    mat3x4 result = compose(affine(vec3(0.0), turn, vec3(1.0)), model);
    return mat3x4(vec4(result[0].xyz, model[0].w), vec4(result[1].xyz, model[1].w), vec4(result[2].xyz, model[2].w));
}

// What a chain's override does to `joint`, whose matrix so far is `model`.
vec4 chain_turn(uint at, uint joint, mat3x4 model, inout mat2x4 limb) {
    bool is_limb = kind_of(at) == CHANGE_TWO_BONE_IK;
    uint end = extensions[at + 2u] & 0xffffu, middle_or_length = extensions[at + 2u] >> 16u;
    float weight = number_at(at + 1u);

    // Parents come before their children, so going up from the end never skips a joint of the chain.
    uint levels_below = 0u, reached = end;
    for (; reached > joint && joint >= joint_of(at); reached = parent_of(reached)) {
        levels_below++;
    }
    if (joint < joint_of(at) || reached != joint || is_limb && (joint != joint_of(at) || weight == 0.0)) {
        return NO_TURN;
    }

    mat3x4 to_end = mat3x4(1.0);
    vec3 middle = vec3(0.0);
    for (uint below = end; below != joint; below = parent_of(below)) {
        mat3x4 local = local_matrix(below);
        to_end = compose(local, to_end);
        middle = vec4(below == middle_or_length ? vec3(0.0) : middle, 1.0) * local;
    }
    to_end = compose(model, to_end);

    if (is_limb) {
        mat2x4 turns = two_bone(origin_of(model), vec4(middle, 1.0) * model, origin_of(to_end), vector_at(at + 3u), vector_at(at + 6u), weight);
        limb = mat2x4(turns[1], conjugate(product(turns[1], turns[0])));
        return turns[0];
    }
    // Each joint looks again and takes its share of what is left, so the last is exact.
    float count = float(middle_or_length), done = count - 1.0 - float(levels_below);
    vec2 limit = vec2(number_at(at + 9u), number_at(at + 10u)) * weight / count;
    vec3 axis = vec4(vector_at(at + 3u), 0.0) * to_end;
    return yaw_and_pitch(axis, vector_at(at + 6u) - origin_of(to_end), weight / (count - done * weight), limit);
}

// Applies the changes that are in model space. `limb` goes from parent to child, with the turns that
// two-bone IK above has left for its middle joint and its end.
mat3x4 apply_overrides(uint joint, mat3x4 model, inout mat2x4 limb) {
    // A limb is finished first, so that other changes to its joints come on top.
    for (uint at = first_override_of(joint); at < overrides_end; at = after(at)) {
        if (kind_of(at) == CHANGE_TWO_BONE_IK && extensions[at + 2u] >> 16u == joint) {
            model = turned(model, limb[0]);
            limb[0] = NO_TURN;
        } else if (kind_of(at) == CHANGE_TWO_BONE_IK && (extensions[at + 2u] & 0xffffu) == joint) {
            model = turned(model, limb[1]);
            limb[1] = NO_TURN;
        }
    }
    for (uint at = first_override_of(joint); at < overrides_end; at = after(at)) {
        uint kind = kind_of(at);
        if (kind >= CHANGE_AIM_CHAIN) {
            model = turned(model, chain_turn(at, joint, model, limb));
        } else if (kind >= CHANGE_TURN && joint_of(at) == joint) {
            vec4 turn = kind == CHANGE_TURN
                ? rotation_at(at + 2u)
                : arc(vec4(vector_at(at + 2u), 0.0) * model, vector_at(at + 5u) - origin_of(model));
            model = turned(model, slerp(NO_TURN, turn, number_at(at + 1u)));
        }
    }
    return model;
}
