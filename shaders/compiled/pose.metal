// Written by `cargo shaders`. Digest: b294a29bcfb7152f7412ad17e7e9270992bd72050f1c39a66bdaa2801e95df7a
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

struct Layers
{
    uint4 clips;
    float4 weights;
    float4 times;
    uint4 modes;
};

struct Plan
{
    uint characters;
    uint states;
    uint views;
    uint levels;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint first_entry;
    uint first_own_row;
    uint own_rows;
    uint first_extras_row;
    uint serial;
    float pose_error;
    float level_error;
};

struct State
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
    State states[1];
};

struct Extensions
{
    uint extensions[1];
};

struct Words
{
    uint words[1];
};

struct Rig
{
    uint joints;
    uint morphs;
    uint rest_clip;
    uint pose_rows;
    uint first_level;
    uint level_count;
    uint separable_levels;
    uint hidden_rows;
    uint walk;
    uint masks;
    uint clips;
    uint values;
    uint inverse_binds;
    uint baked;
    float reach[5];
    float level_errors[12];
};

struct Rigs
{
    Rig rigs[1];
};

struct Vectors
{
    float4 vectors[1];
};

struct Lists
{
    uint lists[1];
};

struct Instance
{
    float4 world[3];
    uint4 details;
};

struct Instances
{
    Instance instances[1];
};

struct Poses
{
    float4 poses[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint rig_of(thread const uint& head)
{
    return (head >> 16u) & 4095u;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device States& v_160, const device Extensions& v_225)
{
    uint4 own = uint4(v_160.states[index].layers[0], v_160.states[index].layers[1], v_160.states[index].layers[2], v_160.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    if ((head & 2147483648u) != 0u)
    {
        uint _201;
        if (index < plan.characters)
        {
            _201 = index / 4096u;
        }
        else
        {
            _201 = (((plan.characters + 4096u) - 1u) / 4096u) + ((index - plan.characters) / 4096u);
        }
        uint chunk = _201;
        uint at = v_225.extensions[chunk] + own.w;
        uint3 _244 = uint3(v_225.extensions[at], v_225.extensions[at + 2u], v_225.extensions[at + 4u]);
        choices.y = _244.x;
        choices.z = _244.y;
        choices.w = _244.z;
        uint3 _264 = uint3(v_225.extensions[at + 1u], v_225.extensions[at + 3u], v_225.extensions[at + 5u]);
        times.y = _264.x;
        times.z = _264.y;
        times.w = _264.z;
        modes = v_225.extensions[at + 6u];
    }
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u) };
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _721 = layer < 4;
    bool _729;
    if (_721)
    {
        _729 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _729 = _721;
    }
    return _729;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_429)
{
    return as_type<float>(v_429.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Words& v_429, const device Rigs& v_444, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_444.rigs[rig].walk;
    uint clip = v_444.rigs[rig].clips + (layers.clips[layer] * 16u);
    uint times = base + v_429.words[clip + 12u];
    uint last = v_429.words[clip + 13u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 15u;
    float shortcut = fast::clamp(time * time_of(param, v_429), 0.0, float((2u * last) + 1u));
    uint row = v_429.words[(base + v_429.words[clip + 14u]) + uint(shortcut)];
    for (;;)
    {
        bool _515 = row < last;
        bool _526;
        if (_515)
        {
            uint param_1 = (times + row) + 1u;
            _526 = time_of(param_1, v_429) <= time;
        }
        else
        {
            _526 = _515;
        }
        if (_526)
        {
            row++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint next = min((row + 1u), last);
    uint param_2 = times + row;
    float start = time_of(param_2, v_429);
    uint param_3 = times + next;
    float span = time_of(param_3, v_429) - start;
    slots[layer] = base + v_429.words[clip + 10u];
    rows_before[layer] = row * v_429.words[clip + 11u];
    rows_after[layer] = next * v_429.words[clip + 11u];
    float _583;
    if (span > 0.0)
    {
        _583 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _583 = 0.0;
    }
    fractions[layer] = _583;
}

static inline __attribute__((always_inline))
bool is_plain(thread const int& layer, thread Layers& layers)
{
    int param = layer;
    bool _734 = in_use(param, layers);
    bool _742;
    if (_734)
    {
        _742 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _742 = _734;
    }
    return _742;
}

static inline __attribute__((always_inline))
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_598, thread uint& values)
{
    uint _603;
    if (slot >= 2147483648u)
    {
        _603 = (slot - 2147483648u) + row;
    }
    else
    {
        _603 = slot;
    }
    return v_598.vectors[values + _603];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_429, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_598, thread uint& values)
{
    uint slot = v_429.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_598, values), value_in_row(param_2, param_3, v_598, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _664;
    if (dot(rotation, reference) < 0.0)
    {
        _664 = -rotation;
    }
    else
    {
        _664 = rotation;
    }
    return _664;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_429, thread uint4& slots, const device Vectors& v_598, thread uint& values)
{
    uint param = v_429.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_598, values);
}

static inline __attribute__((always_inline))
float4 product(thread const float4& a, thread const float4& b)
{
    return float4(((b.xyz * a.w) + (a.xyz * b.w)) + cross(a.xyz, b.xyz), (a.w * b.w) - dot(a.xyz, b.xyz));
}

static inline __attribute__((always_inline))
float4 nlerp(thread const float4& from, thread const float4& to, thread const float& weight)
{
    float4 param = to;
    float4 param_1 = from;
    return fast::normalize(mix(from, aligned(param, param_1), float4(weight)));
}

static inline __attribute__((always_inline))
float3x4 affine(thread const float3& translation, thread const float4& q, thread const float3& scale)
{
    float3 twice = q.xyz * (2.0 / dot(q, q));
    float3 squares = q.xyz * twice;
    float3 spin = twice * q.w;
    float xy = q.x * twice.y;
    float xz = q.x * twice.z;
    float yz = q.y * twice.z;
    return float3x4(float4(float4(float3((1.0 - squares.y) - squares.z, xy - spin.z, xz + spin.y) * scale, translation.x)), float4(float4(float3(xy + spin.z, (1.0 - squares.x) - squares.z, yz - spin.x) * scale, translation.y)), float4(float4(float3(xz - spin.y, yz + spin.x, (1.0 - squares.x) - squares.y) * scale, translation.z)));
}

static inline __attribute__((always_inline))
float3x4 local_matrix(thread const uint& joint, const device Words& v_429, const device Rigs& v_444, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_598, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _760 = is_plain(param, layers);
        if (_760)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_429, slots, rows_before, rows_after, fractions, v_598, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_429, slots, rows_before, rows_after, fractions, v_598, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_429, slots, rows_before, rows_after, fractions, v_598, values) * weight);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    for (;;)
    {
        int param_9 = layer;
        bool _808 = in_use(param_9, layers);
        if (_808)
        {
            if (layer == 0)
            {
                rotation = v_598.vectors[values + channel];
                translation = v_598.vectors[(values + channel) + 1u];
                scale = v_598.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_429.words[(v_444.rigs[rig].masks + ((mask - 1u) * v_444.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_429, slots, rows_before, rows_after, fractions, v_598, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_429, slots, v_598, values) * float4(-1.0, -1.0, -1.0, 1.0);
                float4 param_15 = turn;
                float4 change = product(param_14, param_15);
                float4 param_16 = float4(0.0, 0.0, 0.0, 1.0);
                float4 param_17 = change;
                float param_18 = weight_1;
                float4 param_19 = rotation;
                float4 param_20 = nlerp(param_16, param_17, param_18);
                rotation = product(param_19, param_20);
                int param_21 = layer;
                uint param_22 = channel + 1u;
                from_translation = at_start(param_21, param_22, v_429, slots, v_598, values);
                int param_23 = layer;
                uint param_24 = channel + 2u;
                from_scale = at_start(param_23, param_24, v_429, slots, v_598, values);
            }
            else
            {
                float4 param_25 = fast::normalize(rotation);
                float4 param_26 = turn;
                float param_27 = weight_1;
                rotation = nlerp(param_25, param_26, param_27);
            }
            int param_28 = layer;
            uint param_29 = channel + 1u;
            translation += ((sample_channel(param_28, param_29, v_429, slots, rows_before, rows_after, fractions, v_598, values) - from_translation) * weight_1);
            int param_30 = layer;
            uint param_31 = channel + 2u;
            scale += ((sample_channel(param_30, param_31, v_429, slots, rows_before, rows_after, fractions, v_598, values) - from_scale) * weight_1);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    float3 param_32 = translation.xyz;
    float4 param_33 = rotation;
    float3 param_34 = scale.xyz;
    return affine(param_32, param_33, param_34);
}

static inline __attribute__((always_inline))
float3x4 compose(thread const float3x4& outer, thread const float3x4& inner)
{
    float3x4 product_1;
    for (int row = 0; row < 3; row++)
    {
        product_1[row] = (inner * outer[row].xyz) + float4(0.0, 0.0, 0.0, outer[row].w);
    }
    return product_1;
}

static inline __attribute__((always_inline))
float morph_weight(thread const uint& channel, const device Words& v_429, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_598, thread uint& values)
{
    int param = 0;
    float _965;
    if (is_plain(param, layers))
    {
        _965 = 0.0;
    }
    else
    {
        _965 = ((device float*)&v_598.vectors[values + channel])[0u];
    }
    float weight = _965;
    int layer = 0;
    float _1003;
    for (;;)
    {
        int param_1 = layer;
        bool _984 = in_use(param_1, layers);
        if (_984)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _998;
            if (!additive)
            {
                int param_2 = layer;
                _998 = is_plain(param_2, layers);
            }
            else
            {
                _998 = additive;
            }
            if (_998)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _1003 = at_start(param_3, param_4, v_429, slots, v_598, values).x;
                }
                else
                {
                    _1003 = 0.0;
                }
                float origin = _1003;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_429, slots, rows_before, rows_after, fractions, v_598, values).x - origin) * layers.weights[layer]);
            }
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    return weight;
}

kernel void main0(constant Plan& plan [[buffer(0)]], const device States& v_160 [[buffer(1)]], const device Extensions& v_225 [[buffer(2)]], const device Rigs& v_444 [[buffer(3)]], const device Words& v_429 [[buffer(4)]], const device Vectors& v_598 [[buffer(5)]], const device Lists& _1045 [[buffer(6)]], const device Instances& _1106 [[buffer(7)]], device Poses& _1214 [[buffer(8)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint range = 2u * first_pose_list(plan);
    uint rig;
    Layers layers;
    uint4 slots;
    uint4 rows_before;
    uint4 rows_after;
    float4 fractions;
    uint values;
    uint _1051;
    if (gl_GlobalInvocationID.x < _1045.lists[range + 1u])
    {
        _1051 = _1045.lists[_1045.lists[range] + gl_GlobalInvocationID.x];
    }
    else
    {
        _1051 = 4294967295u;
    }
    uint index = _1051;
    if (index == 4294967295u)
    {
        return;
    }
    uint head = v_160.states[index].head;
    uint param = head;
    rig = rig_of(param);
    values = v_444.rigs[rig].values;
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_160, v_225);
    int layer = 0;
    for (;;)
    {
        int param_3 = layer;
        bool _1094 = in_use(param_3, layers);
        if (_1094)
        {
            int param_4 = layer;
            locate(param_4, v_429, v_444, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint pose = ((device uint*)&_1106.instances[index].details)[2u];
    uint joints = v_444.rigs[rig].joints;
    uint walk = v_444.rigs[rig].walk;
    uint inverse_binds = v_444.rigs[rig].inverse_binds;
    spvUnsafeArray<float3x4, 18> stack;
    stack[0] = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_429.words[walk + i];
        uint joint = _step & 65535u;
        uint param_5 = joint;
        float3x4 param_6 = stack[(_step >> 16u) & 255u];
        float3x4 param_7 = local_matrix(param_5, v_429, v_444, rig, layers, slots, rows_before, rows_after, fractions, v_598, values);
        float3x4 model = compose(param_6, param_7);
        stack[_step >> 24u] = model;
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_8 = model;
        float3x4 param_9 = float3x4(float4(v_598.vectors[bind]), float4(v_598.vectors[bind + 1u]), float4(v_598.vectors[bind + 2u]));
        float3x4 matrix = compose(param_8, param_9);
        for (uint row = 0u; row < 3u; row++)
        {
            _1214.poses[(pose + (3u * joint)) + row] = matrix[row];
        }
    }
    for (uint morph = 0u; morph < v_444.rigs[rig].morphs; morph++)
    {
        uint param_10 = (3u * joints) + morph;
        ((device float*)&_1214.poses[(pose + (3u * joints)) + (morph / 4u)])[morph % 4u] = morph_weight(param_10, v_429, layers, slots, rows_before, rows_after, fractions, v_598, values);
    }
}
