#version 450
// For each member of a population: works out what it is doing at one instant, by the rules of
// `animation/population/motion.rs`, and writes that among the frame's states.
// `renderer/crowd/retained/records.rs` writes what it reads.

#include "include/appearance.glsl"
#include "include/plan.glsl"
#include "include/records.glsl"
#include "include/rotation.glsl"

struct Body {
    float position[3];
    uint head; // as in a state, or zero for nobody
    float scale[3];
    uint rotation[2];
    uint tint[2];
    float velocity[3];
    float turn; // revolutions a second
    uint since_seconds;
    float since_fraction;
};

const uint BODY_HAS_APPEARANCE = 1u << 29;

// Plain layers come first, and there is always one.
struct MovingLayer {
    uint choice; // the clip, its mode from bit 16, and the flags below
    float time;  // for a loop, as a share of the clip
    float rate;  // of that
    float weight;
    float fade;
};

const uint LAYER_LOOPS = 1u << 24;
const uint LAYER_IS_FOLLOWED = 1u << 25;
const uint LATER_LAYERS = 3u;
const uint MEMBER_EXTENSION_WORDS = 7u;

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Bodies { Body bodies[]; };
layout(set = 0, binding = 1, std430) readonly buffer FirstLayers { MovingLayer first_layers[]; };
layout(set = 0, binding = 2, std430) readonly buffer LaterLayers { MovingLayer later_layers[]; };
layout(set = 0, binding = 3, std430) readonly buffer Kept { uint kept_appearances[]; };
layout(set = 0, binding = 4, std430) readonly buffer Rigs { RigRecord rigs[]; };
layout(set = 0, binding = 5, std430) readonly buffer Clips { ClipRecord clips[]; };
layout(set = 1, binding = 0, std430) writeonly buffer States { State states[]; };
layout(set = 1, binding = 1, std430) writeonly buffer Extensions { uint extensions[]; };
layout(set = 1, binding = 2, std430) writeonly buffer Appearances { uint appearances[]; };
layout(set = 2, binding = 1, std140) uniform Instant {
    uint seconds; // wraps
    float fraction;
    uint first_state;
    uint first_extension;
} now;

// Since the member was set. A float alone would be too coarse after an hour.
int whole_seconds;
float part_second, elapsed;

// How many cycles something has gone through, less any whole number of them.
float cycles(float frequency) {
    float whole = frequency * float(whole_seconds);
    // In fixed point, the product wraps exactly.
    int wrapped = int(uint(fract(abs(frequency)) * 4294967296.0) * uint(whole_seconds));
    return (abs(whole) < 0.5 ? whole : sign(frequency) * float(wrapped) / 4294967296.0) + frequency * part_second;
}

// For an angle within a quarter turn of zero. A GPU's own is too coarse near zero to divide by.
float sine(float angle) {
    float squared = angle * angle, sum = 1.0;
    for (int n = 12; n > 0; n -= 2) {
        sum = 1.0 - sum * squared / float(n * (n + 1));
    }
    return angle * sum;
}

void move(Body body, inout State state) {
    const float PI = 3.14159265;
    float turns = cycles(body.turn), half_angle = PI * (turns - round(turns));
    vec4 turn = vec4(0.0, sine(half_angle), 0.0, sine(PI / 2.0 - abs(half_angle)));
    // The chord of its arc points half way through the turn.
    float chord = abs(body.turn * elapsed) < 1e-9 ? elapsed : turn.y / (PI * body.turn);
    vec2 velocity = vec2(body.velocity[0], body.velocity[2]);
    vec2 travel = chord * (turn.w * velocity + turn.y * vec2(velocity.y, -velocity.x));
    state.position = float[3](body.position[0] + travel.x, body.position[1] + body.velocity[1] * elapsed, body.position[2] + travel.y);

    vec4 rotation = product(turn, vec4(unpackSnorm2x16(body.rotation[0]), unpackSnorm2x16(body.rotation[1])));
    state.rotation = uint[2](packSnorm2x16(rotation.xy), packSnorm2x16(rotation.zw));
}

// The layers that have weight now.
uvec4 choices = uvec4(0u);
vec4 times = vec4(0.0), weights = vec4(0.0);
uint count = 0u;

void append(uint choice, float time, float weight) {
    bvec4 place = equal(uvec4(weight > 0.0 ? count : NONE), uvec4(0u, 1u, 2u, 3u));
    choices = mix(choices, uvec4(choice), place);
    times = mix(times, vec4(time), place);
    weights = mix(weights, vec4(weight), place);
    count += uint(weight > 0.0);
}

void play(MovingLayer layer, uint rig) {
    float time = layer.time + layer.rate * elapsed;
    if ((layer.choice & LAYER_LOOPS) != 0u) {
        time = fract(layer.time + cycles(layer.rate)) * clips[rigs[rig].first_clip + (layer.choice & 0xffffu)].duration;
    }
    append(layer.choice, time, min(layer.weight + layer.fade * elapsed, max(layer.weight, 1.0)));
}

// As `renderer/crowd/state.rs` packs a character's layers.
void pack_layers(uint slot, inout State state) {
    uvec4 modes = choices >> 16u & 0xffu;
    bvec4 is_plain = equal(modes, uvec4(0u));
    vec4 shares = mix(min(weights, 1.0), weights / dot(weights, vec4(is_plain)), is_plain);
    uvec4 words = choices & 0xffffu | max(uvec4(shares * 65535.0 + 0.5), 1u) << 16u;
    words = mix(uvec4(0u), words, greaterThan(weights, vec4(0.0)));
    uvec4 time_bits = floatBitsToUint(times);
    state.layers = uint[4](words.x, time_bits.x, words.y, time_bits.y);
    if (!IS_PLAIN && (count > 2u || !all(is_plain))) {
        uint at = now.first_extension + slot * MEMBER_EXTENSION_WORDS;
        extensions[at] = modes.x | modes.y << 8u | modes.z << 16u | modes.w << 24u;
        for (uint layer = 1u; layer <= LATER_LAYERS; layer++) {
            extensions[at + 2u * layer - 1u] = words[layer];
            extensions[at + 2u * layer] = time_bits[layer];
        }
        state.head |= STATE_EXTENDED;
        state.layers[2] = 0u;
        state.layers[3] = at << 2u | count - 1u;
    }
}

void main() {
    uint slot = gl_GlobalInvocationID.x, index = now.first_state + slot;
    if (slot >= plan.characters - plan.framed) {
        return;
    }
    Body body = bodies[slot];
    if (body.head == 0u) {
        states[index].head = 0u;
        return;
    }
    whole_seconds = int(now.seconds - body.since_seconds);
    part_second = now.fraction - body.since_fraction;
    elapsed = float(whole_seconds) + part_second;

    State state;
    state.head = body.head & ~BODY_HAS_APPEARANCE, state.scale = body.scale, state.tint = body.tint;
    move(body, state);

    uint rig = rig_of(body.head);
    MovingLayer layer = first_layers[slot];
    play(layer, rig);
    for (uint later = 0u; later < LATER_LAYERS && (layer.choice & LAYER_IS_FOLLOWED) != 0u; later++) {
        layer = later_layers[LATER_LAYERS * slot + later];
        play(layer, rig);
    }
    if (count == 0u) {
        append(rigs[rig].rest_clip, 0.0, 1.0);
    }
    pack_layers(slot, state);
    states[index] = state;

    if (!IS_PLAIN && index < plan.appearances) {
        bool has_own = (body.head & BODY_HAS_APPEARANCE) != 0u;
        for (uint word = 0u; word < APPEARANCE_WORDS; word++) {
            appearances[APPEARANCE_WORDS * index + word] = has_own ? kept_appearances[APPEARANCE_WORDS * slot + word] : NO_APPEARANCE << SET_SHIFT;
        }
    }
}
