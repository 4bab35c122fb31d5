// Written by `cargo shaders`. Digest: 7a2bfd00c4097ce668869d471dd6047e3295a7f9d0c593a914b54646dacb6466
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#pragma clang diagnostic ignored "-Wmissing-braces"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

template<typename T, size_t Num>
struct spvUnsafeArray
{
    T elements[Num ? Num : 1];
    
    thread T& operator [] (size_t pos) thread
    {
        return elements[pos];
    }
    constexpr const thread T& operator [] (size_t pos) const thread
    {
        return elements[pos];
    }
    
    device T& operator [] (size_t pos) device
    {
        return elements[pos];
    }
    constexpr const device T& operator [] (size_t pos) const device
    {
        return elements[pos];
    }
    
    constexpr const constant T& operator [] (size_t pos) const constant
    {
        return elements[pos];
    }
    
    threadgroup T& operator [] (size_t pos) threadgroup
    {
        return elements[pos];
    }
    constexpr const threadgroup T& operator [] (size_t pos) const threadgroup
    {
        return elements[pos];
    }
};

struct Body
{
    spvUnsafeArray<float, 3> position;
    uint head;
    spvUnsafeArray<float, 3> scale;
    spvUnsafeArray<uint, 2> rotation;
    spvUnsafeArray<uint, 2> tint;
    spvUnsafeArray<float, 3> velocity;
    float turn;
    uint since_seconds;
    float since_fraction;
};

struct State
{
    spvUnsafeArray<float, 3> position;
    uint head;
    spvUnsafeArray<float, 3> scale;
    spvUnsafeArray<uint, 2> rotation;
    spvUnsafeArray<uint, 2> tint;
    spvUnsafeArray<uint, 4> layers;
};

struct MovingLayer
{
    uint choice;
    float time;
    float rate;
    float weight;
    float fade;
};

struct ClipRecord
{
    packed_float3 center;
    float error;
    packed_float3 half_size;
    float span;
    uint steps;
    uint first_pose;
    uint first_row;
    uint request;
    float duration;
    uint padding[3];
    float4 far_bounds[6];
};

struct Clips
{
    ClipRecord clips[1];
};

struct RigRecord
{
    uint joints;
    uint morphs;
    uint rest_clip;
    uint pose_rows;
    uint whole_levels;
    uint modular_levels[2];
    uint separable_levels;
    uint aggregate_levels;
    uint levels_with_parts;
    uint uses_appearance;
    uint appearance[5];
    uint first_region;
    uint regions_per_set;
    uint texture_sets;
    float largest_scale;
    uint first_clip;
    uint is_conformal;
    uint page;
    uint walk;
    uint parents;
    uint masks;
    uint timelines;
    uint values;
    uint inverse_binds;
    float reach[5];
    float level_errors[24];
    uint level_lists[24];
};

struct Rigs
{
    RigRecord rigs[1];
};

struct Instant
{
    uint seconds;
    float fraction;
    uint first_state;
    uint first_extension;
};

struct Extensions
{
    uint extensions[1];
};

struct Plan
{
    uint characters;
    uint framed;
    uint states;
    uint chunks;
    uint appearances;
    uint rigs;
    uint views;
    uint lists_per_side;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint shared_poses;
    uint first_entry;
    uint view_entries;
    uint first_own_row;
    uint own_rows;
    uint serial;
    float pose_error;
    float level_error;
    float snap;
};

struct Body_1
{
    float position[3];
    uint head;
    float scale[3];
    uint rotation[2];
    uint tint[2];
    float velocity[3];
    float turn;
    uint since_seconds;
    float since_fraction;
};

struct Bodies
{
    Body_1 bodies[1];
};

struct State_1
{
    float position[3];
    uint head;
    float scale[3];
    uint rotation[2];
    uint tint[2];
    uint layers[4];
};

struct States
{
    State_1 states[1];
};

struct MovingLayer_1
{
    uint choice;
    float time;
    float rate;
    float weight;
    float fade;
};

struct FirstLayers
{
    MovingLayer_1 first_layers[1];
};

struct LaterLayers
{
    MovingLayer_1 later_layers[1];
};

struct Appearances
{
    uint appearances[1];
};

struct Kept
{
    uint kept_appearances[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
float cycles(thread const float& frequency, thread int& whole_seconds, thread float& part_second)
{
    float whole = frequency * float(whole_seconds);
    int wrapped = int(uint(fract(abs(frequency)) * 4294967296.0) * uint(whole_seconds));
    float _140;
    if (abs(whole) < 0.5)
    {
        _140 = whole;
    }
    else
    {
        _140 = (sign(frequency) * float(wrapped)) / 4294967296.0;
    }
    return _140 + (frequency * part_second);
}

static inline __attribute__((always_inline))
float sine(thread const float& angle)
{
    float squared = angle * angle;
    float sum = 1.0;
    for (int n = 12; n > 0; n -= 2)
    {
        sum = 1.0 - ((sum * squared) / float(n * (n + 1)));
    }
    return angle * sum;
}

static inline __attribute__((always_inline))
float4 product(thread const float4& a, thread const float4& b)
{
    return float4(((b.xyz * a.w) + (a.xyz * b.w)) + cross(a.xyz, b.xyz), (a.w * b.w) - dot(a.xyz, b.xyz));
}

static inline __attribute__((always_inline))
void move(thread const Body& body, thread State& state, thread int& whole_seconds, thread float& part_second, thread float& elapsed)
{
    float param = body.turn;
    float turns = cycles(param, whole_seconds, part_second);
    float half_angle = 3.1415927410125732421875 * (turns - round(turns));
    float param_1 = half_angle;
    float param_2 = 1.57079637050628662109375 - abs(half_angle);
    float4 turn = float4(0.0, sine(param_1), 0.0, sine(param_2));
    float _228;
    if (abs(body.turn * elapsed) < 9.999999717180685365747194737196e-10)
    {
        _228 = elapsed;
    }
    else
    {
        _228 = turn.y / (3.1415927410125732421875 * body.turn);
    }
    float chord = _228;
    float2 velocity = float2(body.velocity[0], body.velocity[2]);
    float2 travel = ((velocity * turn.w) + (float2(velocity.y, -velocity.x) * turn.y)) * chord;
    spvUnsafeArray<float, 3> _284 = spvUnsafeArray<float, 3>({ body.position[0] + travel.x, body.position[1] + (body.velocity[1] * elapsed), body.position[2] + travel.y });
    state.position = _284;
    float4 param_3 = turn;
    float4 param_4 = float4(unpack_snorm2x16_to_float(body.rotation[0]), unpack_snorm2x16_to_float(body.rotation[1]));
    float4 rotation = product(param_3, param_4);
    spvUnsafeArray<uint, 2> _310 = spvUnsafeArray<uint, 2>({ pack_float_to_snorm2x16(rotation.xy), pack_float_to_snorm2x16(rotation.zw) });
    state.rotation = _310;
}

static inline __attribute__((always_inline))
uint rig_of(thread const uint& head)
{
    return (head >> 16u) & 4095u;
}

static inline __attribute__((always_inline))
void append(thread const uint& choice, thread const float& time, thread const float& weight, thread uint4& choices, thread float4& times, thread float4& weights, thread uint& count)
{
    bool4 place = uint4((weight > 0.0) ? count : 4294967295u) == uint4(0u, 1u, 2u, 3u);
    choices = select(choices, uint4(choice), place);
    times = select(times, float4(time), place);
    weights = select(weights, float4(weight), place);
    count += uint(weight > 0.0);
}

static inline __attribute__((always_inline))
void play(thread const MovingLayer& layer, thread const uint& rig, thread uint4& choices, thread float4& times, thread float4& weights, thread uint& count, thread int& whole_seconds, thread float& part_second, thread float& elapsed, const device Clips& v_374, const device Rigs& v_386)
{
    float time = layer.time + (layer.rate * elapsed);
    if ((layer.choice & 16777216u) != 0u)
    {
        float param = layer.rate;
        time = fract(layer.time + cycles(param, whole_seconds, part_second)) * v_374.clips[v_386.rigs[rig].first_clip + (layer.choice & 65535u)].duration;
    }
    uint param_1 = layer.choice;
    float param_2 = time;
    float param_3 = fast::min(layer.weight + (layer.fade * elapsed), fast::max(layer.weight, 1.0));
    append(param_1, param_2, param_3, choices, times, weights, count);
}

static inline __attribute__((always_inline))
void pack_layers(thread const uint& slot, thread State& state, thread uint4& choices, thread float4& times, thread float4& weights, thread uint& count, constant Instant& now, device Extensions& v_507)
{
    uint4 modes = (choices >> uint4(16u)) & uint4(255u);
    bool4 is_plain = modes == uint4(0u);
    float4 shares = select(fast::min(weights, float4(1.0)), weights / float4(dot(weights, float4(is_plain))), is_plain);
    uint4 words = (choices & uint4(65535u)) | (max(uint4((shares * 65535.0) + float4(0.5)), uint4(1u)) << uint4(16u));
    words = select(uint4(0u), words, weights > float4(0.0));
    uint4 time_bits = as_type<uint4>(times);
    spvUnsafeArray<uint, 4> _476 = spvUnsafeArray<uint, 4>({ words.x, time_bits.x, words.y, time_bits.y });
    state.layers = _476;
    bool _491;
    if (true)
    {
        bool _483 = count > 2u;
        bool _490;
        if (!_483)
        {
            _490 = !all(is_plain);
        }
        else
        {
            _490 = _483;
        }
        _491 = _490;
    }
    else
    {
        _491 = true;
    }
    if (_491)
    {
        uint at = now.first_extension + (slot * 7u);
        v_507.extensions[at] = ((modes.x | (modes.y << 8u)) | (modes.z << 16u)) | (modes.w << 24u);
        for (uint layer = 1u; layer <= 3u; layer++)
        {
            v_507.extensions[(at + (2u * layer)) - 1u] = words[layer];
            v_507.extensions[at + (2u * layer)] = time_bits[layer];
        }
        state.head |= 2147483648u;
        state.layers[2] = 0u;
        state.layers[3] = (at << 2u) | (count - 1u);
    }
}

kernel void main0(constant Plan& plan [[buffer(0)]], constant Instant& now [[buffer(1)]], const device Bodies& _599 [[buffer(2)]], const device FirstLayers& _710 [[buffer(3)]], const device LaterLayers& _749 [[buffer(4)]], const device Kept& _878 [[buffer(5)]], const device Rigs& v_386 [[buffer(6)]], const device Clips& v_374 [[buffer(7)]], device States& _663 [[buffer(8)]], device Extensions& v_507 [[buffer(9)]], device Appearances& _866 [[buffer(10)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint4 choices = uint4(0u);
    float4 times = float4(0.0);
    float4 weights = float4(0.0);
    uint count = 0u;
    uint slot = gl_GlobalInvocationID.x;
    uint index = now.first_state + slot;
    int whole_seconds;
    float part_second;
    float elapsed;
    if (slot >= (plan.characters - plan.framed))
    {
        return;
    }
    Body body;
    body.position[0] = _599.bodies[slot].position[0];
    body.position[1] = _599.bodies[slot].position[1];
    body.position[2] = _599.bodies[slot].position[2];
    body.head = _599.bodies[slot].head;
    body.scale[0] = _599.bodies[slot].scale[0];
    body.scale[1] = _599.bodies[slot].scale[1];
    body.scale[2] = _599.bodies[slot].scale[2];
    body.rotation[0] = _599.bodies[slot].rotation[0];
    body.rotation[1] = _599.bodies[slot].rotation[1];
    body.tint[0] = _599.bodies[slot].tint[0];
    body.tint[1] = _599.bodies[slot].tint[1];
    body.velocity[0] = _599.bodies[slot].velocity[0];
    body.velocity[1] = _599.bodies[slot].velocity[1];
    body.velocity[2] = _599.bodies[slot].velocity[2];
    body.turn = _599.bodies[slot].turn;
    body.since_seconds = _599.bodies[slot].since_seconds;
    body.since_fraction = _599.bodies[slot].since_fraction;
    if (body.head == 0u)
    {
        _663.states[index].head = 0u;
        return;
    }
    whole_seconds = int(now.seconds - body.since_seconds);
    part_second = now.fraction - body.since_fraction;
    elapsed = float(whole_seconds) + part_second;
    State state;
    state.head = body.head & 3758096383u;
    state.scale = body.scale;
    state.tint = body.tint;
    Body param = body;
    State param_1 = state;
    move(param, param_1, whole_seconds, part_second, elapsed);
    state = param_1;
    uint param_2 = body.head;
    uint rig = rig_of(param_2);
    MovingLayer layer;
    layer.choice = _710.first_layers[slot].choice;
    layer.time = _710.first_layers[slot].time;
    layer.rate = _710.first_layers[slot].rate;
    layer.weight = _710.first_layers[slot].weight;
    layer.fade = _710.first_layers[slot].fade;
    MovingLayer param_3 = layer;
    uint param_4 = rig;
    play(param_3, param_4, choices, times, weights, count, whole_seconds, part_second, elapsed, v_374, v_386);
    uint later = 0u;
    for (;;)
    {
        bool _737 = later < 3u;
        bool _745;
        if (_737)
        {
            _745 = (layer.choice & 33554432u) != 0u;
        }
        else
        {
            _745 = _737;
        }
        if (_745)
        {
            uint _753 = (3u * slot) + later;
            layer.choice = _749.later_layers[_753].choice;
            layer.time = _749.later_layers[_753].time;
            layer.rate = _749.later_layers[_753].rate;
            layer.weight = _749.later_layers[_753].weight;
            layer.fade = _749.later_layers[_753].fade;
            MovingLayer param_5 = layer;
            uint param_6 = rig;
            play(param_5, param_6, choices, times, weights, count, whole_seconds, part_second, elapsed, v_374, v_386);
            later++;
            continue;
        }
        else
        {
            break;
        }
    }
    if (count == 0u)
    {
        uint param_7 = v_386.rigs[rig].rest_clip;
        float param_8 = 0.0;
        float param_9 = 1.0;
        append(param_7, param_8, param_9, choices, times, weights, count);
    }
    uint param_10 = slot;
    State param_11 = state;
    pack_layers(param_10, param_11, choices, times, weights, count, now, v_507);
    state = param_11;
    _663.states[index].position[0] = state.position[0];
    _663.states[index].position[1] = state.position[1];
    _663.states[index].position[2] = state.position[2];
    _663.states[index].head = state.head;
    _663.states[index].scale[0] = state.scale[0];
    _663.states[index].scale[1] = state.scale[1];
    _663.states[index].scale[2] = state.scale[2];
    _663.states[index].rotation[0] = state.rotation[0];
    _663.states[index].rotation[1] = state.rotation[1];
    _663.states[index].tint[0] = state.tint[0];
    _663.states[index].tint[1] = state.tint[1];
    _663.states[index].layers[0] = state.layers[0];
    _663.states[index].layers[1] = state.layers[1];
    _663.states[index].layers[2] = state.layers[2];
    _663.states[index].layers[3] = state.layers[3];
    bool _845;
    if (true)
    {
        _845 = index < plan.appearances;
    }
    else
    {
        _845 = true;
    }
    if (_845)
    {
        bool has_own = (body.head & 536870912u) != 0u;
        uint _872;
        for (uint word = 0u; word < 5u; word++)
        {
            if (has_own)
            {
                _872 = _878.kept_appearances[(5u * slot) + word];
            }
            else
            {
                _872 = 4278190080u;
            }
            _866.appearances[(5u * index) + word] = _872;
        }
    }
}
