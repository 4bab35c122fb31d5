// Reads the frame's states. The including shader says where its four buffers start.

#include "records.glsl"

layout(set = 0, binding = LIBRARY_BINDING, std430) readonly buffer States { State states[]; };
// Where each chunk's extensions start; if any has extras rows, where each chunk's start; then the
// extensions. Each has four modes in a word, then its later layers.
layout(set = 0, binding = LIBRARY_BINDING + 1, std430) readonly buffer Extensions { uint extensions[]; };
layout(set = 0, binding = LIBRARY_BINDING + 2, std430) readonly buffer Rigs { RigRecord rigs[]; };
layout(set = 0, binding = LIBRARY_BINDING + 3, std430) readonly buffer Clips { ClipRecord clips[]; };

// Plain layers come first, with weights that sum to one. An unused layer has no weight.
struct Layers {
    uvec4 clips;
    vec4 weights;
    vec4 times;
    uvec4 modes;
    uint flags; // an extended state's
    uint end;   // where its extension goes on
};

bool is_framed(uint index) { return (index < plan.characters ? index : index - plan.characters) < plan.framed; }

uint chunk_of(uint index) {
    return index < plan.characters
        ? index / STATES_PER_CHUNK
        : plan.chunks / 2u + (index - plan.characters) / STATES_PER_CHUNK;
}

uint first_row_of_chunk(uint index) { return extensions[plan.chunks + chunk_of(index)]; }

Layers layers_of(uint index, uint head) {
    uvec4 own = uvec4(states[index].layers[0], states[index].layers[1], states[index].layers[2], states[index].layers[3]);
    uvec4 choices = uvec4(own.xz, 0u, 0u), times = uvec4(own.yw, 0u, 0u);
    uint modes = 0u, flags = 0u, end = 0u;
    if (!IS_PLAIN && (head & STATE_EXTENDED) != 0u) {
        uint at = (is_framed(index) ? extensions[chunk_of(index)] : 0u) + (own.w >> 2u), count = own.w & 3u;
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

vec3 scale_of(uint index) { return vec3(states[index].scale[0], states[index].scale[1], states[index].scale[2]); }

// An instance's last row.
uvec4 details_of(uint index, uint head, Layers layers, vec3 scale, uint pose) {
    uint flags = layers.flags;
    if (!IS_PLAIN && (flags & HAS_EXTRAS) != 0u) {
        flags += first_row_of_chunk(index) << FLAG_BITS;
    }
    flags |= ((head & STATE_HIGHLIGHTED) != 0u ? HIGHLIGHTED : 0u) | ((head & STATE_GHOST) != 0u ? GHOST : 0u);
    bool keeps_clips_scales = (flags & (HAS_OVERRIDES | POSED_BY_CPU)) == 0u && all(lessThan(layers.modes, uvec4(MODE_ADDITIVE)));
    if (keeps_clips_scales && scale.x > 0.0 && scale == scale.xxx && rigs[rig_of(head)].is_conformal != 0u) {
        flags |= CONFORMAL;
    }
    return uvec4(states[index].tint[0], states[index].tint[1], pose, flags);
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
