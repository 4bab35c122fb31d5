// Written by `cargo shaders`. Digest: c89985daac1eb1e849f3640e0fa8a4a6862be518e3fdef4f12762888553e41dc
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
    uint flags;
    uint end;
};

struct Local
{
    float3 translation;
    float4 rotation;
    float3 scale;
};

struct Plan
{
    uint characters;
    uint states;
    uint chunks;
    uint views;
    uint levels;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint shared_poses;
    uint first_entry;
    uint first_own_row;
    uint own_rows;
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

struct RigRecord
{
    uint joints;
    uint morphs;
    uint rest_clip;
    uint pose_rows;
    uint first_level;
    uint level_count;
    uint separable_levels;
    uint first_clip;
    uint page;
    uint walk;
    uint parents;
    uint masks;
    uint timelines;
    uint values;
    uint inverse_binds;
    float reach[5];
    float level_errors[12];
};

struct Rigs
{
    RigRecord rigs[1];
};

struct Vectors
{
    float4 vectors[1];
};

struct Cells
{
    uint cells[1];
};

struct ClipRecord
{
    float3 center;
    float error;
    float3 half_size;
    float span;
    uint steps;
    uint first_pose;
    uint first_row;
    uint request;
};

struct ClipRecord_1
{
    packed_float3 center;
    float error;
    packed_float3 half_size;
    float span;
    uint steps;
    uint first_pose;
    uint first_row;
    uint request;
};

struct Clips
{
    ClipRecord_1 clips[1];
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

struct Page
{
    uint page;
};

struct Poses
{
    float4 poses[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

static inline __attribute__((always_inline))
uint request_cell(thread const uint& shared_pose, constant Plan& plan)
{
    return plan.cells + shared_pose;
}

static inline __attribute__((always_inline))
uint rig_of(thread const uint& head)
{
    return (head >> 16u) & 4095u;
}

static inline __attribute__((always_inline))
uint begin_shared(thread const uint& shared_pose, constant Plan& plan, const device Rigs& v_757, thread uint& rig, thread Layers& layers, device Cells& v_2515, const device Clips& v_2540)
{
    uint param = shared_pose;
    uint request = v_2515.cells[request_cell(param, plan)];
    if (request == 0u)
    {
        return 4294967295u;
    }
    uint param_1 = request;
    rig = rig_of(param_1);
    uint clip = request & 65535u;
    uint _2546 = v_757.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_2540.clips[_2546].center);
    record.error = v_2540.clips[_2546].error;
    record.half_size = float3(v_2540.clips[_2546].half_size);
    record.span = v_2540.clips[_2546].span;
    record.steps = v_2540.clips[_2546].steps;
    record.first_pose = v_2540.clips[_2546].first_pose;
    record.first_row = v_2540.clips[_2546].first_row;
    record.request = v_2540.clips[_2546].request;
    uint _step = shared_pose - record.first_pose;
    float _2577;
    if (_step < record.steps)
    {
        _2577 = float(_step) / float(record.steps);
    }
    else
    {
        _2577 = float(min(_step, 1u));
    }
    float along = _2577;
    layers = Layers{ uint4(clip, 0u, 0u, 0u), float4(1.0, 0.0, 0.0, 0.0), float4(along * record.span), uint4(0u), 0u, 0u };
    return record.first_row + (_step * v_757.rigs[rig].pose_rows);
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _295;
    if (index < plan.characters)
    {
        _295 = index / 4096u;
    }
    else
    {
        _295 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _295;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device States& v_328, const device Extensions& v_369)
{
    uint4 own = uint4(v_328.states[index].layers[0], v_328.states[index].layers[1], v_328.states[index].layers[2], v_328.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    if ((head & 2147483648u) != 0u)
    {
        uint param = index;
        uint at = v_369.extensions[chunk_of(param, plan)] + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_369.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_369.extensions[at + 1u];
            times.y = v_369.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_369.extensions[at + 3u];
            times.z = v_369.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_369.extensions[at + 5u];
            times.w = v_369.extensions[at + 6u];
        }
        flags = own.z;
        end = (at + 1u) + (2u * count);
    }
    uint4 each_mode = (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u);
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), each_mode, flags, end };
}

static inline __attribute__((always_inline))
uint begin_own(thread const uint& rank, constant Plan& plan, const device States& v_328, const device Extensions& v_369, thread uint& rig, thread Layers& layers, const device Lists& v_2618, const device Instances& v_2658)
{
    uint range = 2u * first_pose_list(plan);
    uint _2624;
    if (rank < v_2618.lists[range + 1u])
    {
        _2624 = v_2618.lists[v_2618.lists[range] + rank];
    }
    else
    {
        _2624 = 4294967295u;
    }
    uint index = _2624;
    if (index == 4294967295u)
    {
        return 4294967295u;
    }
    uint head = v_328.states[index].head;
    uint param = head;
    rig = rig_of(param);
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_328, v_369);
    return ((device uint*)&v_2658.instances[index].details)[2u];
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _969 = layer < 4;
    bool _977;
    if (_969)
    {
        _977 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _977 = _969;
    }
    return _977;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_742)
{
    return as_type<float>(v_742.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Words& v_742, const device Rigs& v_757, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_757.rigs[rig].walk;
    uint clip = v_757.rigs[rig].timelines + (layers.clips[layer] * 6u);
    uint times = base + v_742.words[clip + 2u];
    uint last = v_742.words[clip + 3u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 5u;
    float shortcut = fast::clamp(time * time_of(param, v_742), 0.0, float((2u * last) + 1u));
    uint row = v_742.words[(base + v_742.words[clip + 4u]) + uint(shortcut)];
    for (;;)
    {
        bool _824 = row < last;
        bool _835;
        if (_824)
        {
            uint param_1 = (times + row) + 1u;
            _835 = time_of(param_1, v_742) <= time;
        }
        else
        {
            _835 = _824;
        }
        if (_835)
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
    float start = time_of(param_2, v_742);
    uint param_3 = times + next;
    float span = time_of(param_3, v_742) - start;
    slots[layer] = base + v_742.words[clip + 0u];
    rows_before[layer] = row * v_742.words[clip + 1u];
    rows_after[layer] = next * v_742.words[clip + 1u];
    float _890;
    if (span > 0.0)
    {
        _890 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _890 = 0.0;
    }
    fractions[layer] = _890;
}

static inline __attribute__((always_inline))
uint joint_of(thread const uint& at, const device Extensions& v_369)
{
    return v_369.extensions[at] & 65535u;
}

static inline __attribute__((always_inline))
uint bit_of(thread const uint& joint)
{
    return 1u << (joint & 31u);
}

static inline __attribute__((always_inline))
uint kind_of(thread const uint& at, const device Extensions& v_369)
{
    return (v_369.extensions[at] >> 16u) & 255u;
}

static inline __attribute__((always_inline))
uint parent_of(thread const uint& joint, const device Words& v_742, const device Rigs& v_757, thread uint& rig)
{
    return v_742.words[v_757.rigs[rig].parents + joint];
}

static inline __attribute__((always_inline))
uint after(thread const uint& at, const device Extensions& v_369)
{
    return at + (v_369.extensions[at] >> 24u);
}

static inline __attribute__((always_inline))
void begin_overrides(const device Extensions& v_369, const device Words& v_742, const device Rigs& v_757, thread uint& rig, thread Layers& layers, thread uint& first_weight, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    touched = 0u;
    overrides_end = 0u;
    first_override = 0u;
    first_weight = 0u;
    if ((layers.flags & 64u) != 0u)
    {
        uint counts = v_369.extensions[layers.end + 0u];
        first_weight = layers.end + 3u;
        first_override = first_weight + (2u * (counts >> 16u));
        overrides_end = first_override + (counts & 65535u);
    }
    uint _1846;
    uint param_4;
    uint param_5;
    for (uint at = first_override; at < overrides_end; param_5 = at, at = after(param_5, v_369))
    {
        uint param = at;
        uint top = joint_of(param, v_369);
        uint param_1 = top;
        touched |= bit_of(param_1);
        uint param_2 = at;
        if (kind_of(param_2, v_369) >= 4u)
        {
            _1846 = v_369.extensions[at + 2u] & 65535u;
        }
        else
        {
            _1846 = top;
        }
        for (uint joint = _1846; joint != top; param_4 = joint, joint = parent_of(param_4, v_742, v_757, rig))
        {
            uint param_3 = joint;
            touched |= bit_of(param_3);
        }
    }
}

static inline __attribute__((always_inline))
bool is_plain(thread const int& layer, thread Layers& layers)
{
    int param = layer;
    bool _982 = in_use(param, layers);
    bool _990;
    if (_982)
    {
        _990 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _990 = _982;
    }
    return _990;
}

static inline __attribute__((always_inline))
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_905, thread uint& values)
{
    uint _910;
    if (slot >= 2147483648u)
    {
        _910 = (slot - 2147483648u) + row;
    }
    else
    {
        _910 = slot;
    }
    return v_905.vectors[values + _910];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_742, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_905, thread uint& values)
{
    uint slot = v_742.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_905, values), value_in_row(param_2, param_3, v_905, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _673;
    if (dot(rotation, reference) < 0.0)
    {
        _673 = -rotation;
    }
    else
    {
        _673 = rotation;
    }
    return _673;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_742, thread uint4& slots, const device Vectors& v_905, thread uint& values)
{
    uint param = v_742.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_905, values);
}

static inline __attribute__((always_inline))
float4 conjugate(thread const float4& q)
{
    return float4(-q.xyz, q.w);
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
Local blend_layers(thread const uint& joint, const device Words& v_742, const device Rigs& v_757, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_905, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _1008 = is_plain(param, layers);
        if (_1008)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_742, slots, rows_before, rows_after, fractions, v_905, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_742, slots, rows_before, rows_after, fractions, v_905, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_742, slots, rows_before, rows_after, fractions, v_905, values) * weight);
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
        bool _1056 = in_use(param_9, layers);
        if (_1056)
        {
            if (layer == 0)
            {
                rotation = v_905.vectors[values + channel];
                translation = v_905.vectors[(values + channel) + 1u];
                scale = v_905.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_742.words[(v_757.rigs[rig].masks + ((mask - 1u) * v_757.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_742, slots, rows_before, rows_after, fractions, v_905, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_742, slots, v_905, values);
                float4 param_15 = conjugate(param_14);
                float4 param_16 = turn;
                float4 change = product(param_15, param_16);
                float4 param_17 = float4(0.0, 0.0, 0.0, 1.0);
                float4 param_18 = change;
                float param_19 = weight_1;
                float4 param_20 = rotation;
                float4 param_21 = nlerp(param_17, param_18, param_19);
                rotation = product(param_20, param_21);
                int param_22 = layer;
                uint param_23 = channel + 1u;
                from_translation = at_start(param_22, param_23, v_742, slots, v_905, values);
                int param_24 = layer;
                uint param_25 = channel + 2u;
                from_scale = at_start(param_24, param_25, v_742, slots, v_905, values);
            }
            else
            {
                float4 param_26 = fast::normalize(rotation);
                float4 param_27 = turn;
                float param_28 = weight_1;
                rotation = nlerp(param_26, param_27, param_28);
            }
            int param_29 = layer;
            uint param_30 = channel + 1u;
            translation += ((sample_channel(param_29, param_30, v_742, slots, rows_before, rows_after, fractions, v_905, values) - from_translation) * weight_1);
            int param_31 = layer;
            uint param_32 = channel + 2u;
            scale += ((sample_channel(param_31, param_32, v_742, slots, rows_before, rows_after, fractions, v_905, values) - from_scale) * weight_1);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    return Local{ translation.xyz, rotation, scale.xyz };
}

static inline __attribute__((always_inline))
uint first_override_of(thread const uint& joint, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    return ((touched & bit_of(param)) != 0u) ? first_override : overrides_end;
}

static inline __attribute__((always_inline))
float number_at(thread const uint& word, const device Extensions& v_369)
{
    return as_type<float>(v_369.extensions[word]);
}

static inline __attribute__((always_inline))
float3 vector_at(thread const uint& word, const device Extensions& v_369)
{
    uint param = word;
    uint param_1 = word + 1u;
    uint param_2 = word + 2u;
    return float3(number_at(param, v_369), number_at(param_1, v_369), number_at(param_2, v_369));
}

static inline __attribute__((always_inline))
float4 rotation_at(thread const uint& word, const device Extensions& v_369)
{
    uint param = word;
    uint param_1 = word + 3u;
    return float4(vector_at(param, v_369), number_at(param_1, v_369));
}

static inline __attribute__((always_inline))
float4 slerp(thread const float4& from, thread float4& to, thread const float& weight)
{
    float4 param = to;
    float4 param_1 = from;
    to = aligned(param, param_1);
    float cosine = dot(from, to);
    if ((cosine > 0.999499976634979248046875) || (weight == 1.0))
    {
        return fast::normalize(mix(from, to, float4(weight)));
    }
    float angle = acos(cosine);
    return fast::normalize((from * sin(angle * (1.0 - weight))) + (to * sin(angle * weight)));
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
float3x4 local_matrix(thread const uint& joint, const device Extensions& v_369, const device Words& v_742, const device Rigs& v_757, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_905, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    Local local = blend_layers(param, v_742, v_757, rig, layers, slots, rows_before, rows_after, fractions, v_905, values);
    uint param_1 = joint;
    uint _1895 = first_override_of(param_1, first_override, overrides_end, touched);
    uint param_12;
    for (uint at = _1895; at < overrides_end; param_12 = at, at = after(param_12, v_369))
    {
        uint param_2 = at;
        bool _1908 = joint_of(param_2, v_369) == joint;
        bool _1915;
        if (_1908)
        {
            uint param_3 = at;
            _1915 = kind_of(param_3, v_369) <= 1u;
        }
        else
        {
            _1915 = _1908;
        }
        if (_1915)
        {
            uint param_4 = at + 1u;
            float weight = number_at(param_4, v_369);
            uint param_5 = at + 2u;
            float4 param_6 = fast::normalize(local.rotation);
            float4 param_7 = rotation_at(param_5, v_369);
            float param_8 = weight;
            float4 _1934 = slerp(param_6, param_7, param_8);
            local.rotation = _1934;
            uint param_9 = at;
            if (kind_of(param_9, v_369) == 0u)
            {
                uint param_10 = at + 6u;
                local.translation = mix(local.translation, vector_at(param_10, v_369), float3(weight));
                uint param_11 = at + 9u;
                local.scale = mix(local.scale, vector_at(param_11, v_369), float3(weight));
            }
        }
    }
    float3 param_13 = local.translation;
    float4 param_14 = local.rotation;
    float3 param_15 = local.scale;
    return affine(param_13, param_14, param_15);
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
float3x4 turned(thread const float3x4& model, thread const float4& turn)
{
    float3 param = float3(0.0);
    float4 param_1 = turn;
    float3 param_2 = float3(1.0);
    float3x4 param_3 = affine(param, param_1, param_2);
    float3x4 param_4 = model;
    float3x4 result = compose(param_3, param_4);
    return float3x4(float4(float4(result[0].xyz, model[0].w)), float4(float4(result[1].xyz, model[1].w)), float4(float4(result[2].xyz, model[2].w)));
}

static inline __attribute__((always_inline))
float3 origin_of(thread const float3x4& matrix)
{
    return float3(matrix[0].w, matrix[1].w, matrix[2].w);
}

static inline __attribute__((always_inline))
float3 normalize_or(thread const float3& v, thread const float3& otherwise)
{
    float squared = dot(v, v);
    float3 _1217;
    if ((squared > 9.9999999109757896545014425234895e-38) && (squared < 9.9999996802856924650656260769173e+37))
    {
        _1217 = v * rsqrt(squared);
    }
    else
    {
        _1217 = otherwise;
    }
    return _1217;
}

static inline __attribute__((always_inline))
bool is_zero(thread const float3& v)
{
    return all(v == float3(0.0));
}

static inline __attribute__((always_inline))
float3 across(thread const float3& direction, thread const float3& along, thread const float3& otherwise)
{
    float3 rest = direction - (along * dot(direction, along));
    float3 _1474;
    if (dot(rest, rest) > 9.9999999392252902907785028219223e-09)
    {
        _1474 = fast::normalize(rest);
    }
    else
    {
        _1474 = otherwise;
    }
    return _1474;
}

static inline __attribute__((always_inline))
float3 any_orthonormal(thread const float3& v)
{
    float side = (v.z < 0.0) ? (-1.0) : 1.0;
    float a = (-1.0) / (side + v.z);
    return float3((v.x * v.y) * a, side + ((v.y * v.y) * a), -v.y);
}

static inline __attribute__((always_inline))
float4 arc(thread float3& from, thread float3& to)
{
    float3 param = from;
    float3 param_1 = float3(0.0);
    from = normalize_or(param, param_1);
    float3 param_2 = to;
    float3 param_3 = float3(0.0);
    to = normalize_or(param_2, param_3);
    float cosine = dot(from, to);
    float4 _1300;
    if (cosine < (-0.9999997615814208984375))
    {
        float3 param_4 = from;
        _1300 = float4(any_orthonormal(param_4), 0.0);
    }
    else
    {
        _1300 = fast::normalize(float4(cross(from, to), 1.0 + cosine));
    }
    return _1300;
}

static inline __attribute__((always_inline))
float3 rotate(thread const float4& q, thread const float3& v)
{
    return v + (cross(q.xyz, cross(q.xyz, v) + (v * q.w)) * 2.0);
}

static inline __attribute__((always_inline))
float angle_of(thread const float& y, thread const float& x)
{
    float _1241;
    if ((x == 0.0) && (y == 0.0))
    {
        _1241 = 0.0;
    }
    else
    {
        _1241 = precise::atan2(y, x);
    }
    return _1241;
}

static inline __attribute__((always_inline))
float4 from_axis_angle(thread const float3& axis, thread const float& angle)
{
    return float4(axis * sin(angle / 2.0), cos(angle / 2.0));
}

static inline __attribute__((always_inline))
float2x4 two_bone(thread const float3& top, thread const float3& middle, thread const float3& end, thread const float3& target, thread const float3& pole, thread const float& weight)
{
    float3 upper = middle - top;
    float3 lower = end - middle;
    float a = length(upper);
    float b = length(lower);
    float3 reach = mix(end, target, float3(weight)) - top;
    float3 param = reach;
    float3 param_1 = float3(0.0);
    float3 along = normalize_or(param, param_1);
    float3 param_2 = along;
    bool _1513 = is_zero(param_2);
    bool _1529;
    if (!_1513)
    {
        bool _1520 = (a * b) > 9.9999999109757896545014425234895e-38;
        bool _1527;
        if (_1520)
        {
            _1527 = (a * b) < 9.9999996802856924650656260769173e+37;
        }
        else
        {
            _1527 = _1520;
        }
        _1529 = !_1527;
    }
    else
    {
        _1529 = _1513;
    }
    if (_1529)
    {
        return float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0));
    }
    float3 param_3 = pole - top;
    float3 param_4 = float3(0.0);
    float3 param_5 = normalize_or(param_3, param_4);
    float3 param_6 = along;
    float3 param_7 = float3(0.0);
    float3 towards_pole = across(param_5, param_6, param_7);
    float3 param_8 = along;
    float3 param_9 = upper / float3(a);
    float3 param_10 = along;
    float3 param_11 = any_orthonormal(param_8);
    float3 param_12 = mix(upper / float3(a), towards_pole, float3(weight));
    float3 param_13 = along;
    float3 param_14 = across(param_9, param_10, param_11);
    float3 side = across(param_12, param_13, param_14);
    float sum = a + b;
    float difference = abs(a - b);
    float c = fast::clamp(length(reach), difference, sum);
    float x = (c + (((a - b) * sum) / c)) / 2.0;
    float y = (sqrt(fast::max((sum + c) * (sum - c), 0.0)) * sqrt(fast::max((c + difference) * (c - difference), 0.0))) / (2.0 * c);
    float3 new_upper = (along * x) + (side * y);
    float3 new_lower = (along * (c - x)) - (side * y);
    float3 param_15 = upper;
    float3 param_16 = new_upper;
    float4 _1644 = arc(param_15, param_16);
    float4 swing = _1644;
    float3 param_17 = new_upper;
    float3 param_18 = along;
    float3 bone = normalize_or(param_17, param_18);
    float4 param_19 = swing;
    float3 param_20 = cross(upper / float3(a), lower / float3(b));
    float3 hinge = rotate(param_19, param_20);
    float3 new_hinge = cross(side, along);
    float trust = fast::clamp((length(hinge) - 0.100000001490116119384765625) / 0.20000000298023223876953125, 0.0, 1.0);
    float param_21 = dot(cross(hinge, new_hinge), bone);
    float param_22 = dot(hinge, new_hinge);
    float roll = angle_of(param_21, param_22) * trust;
    float3 param_23 = bone;
    float param_24 = roll;
    float4 param_25 = from_axis_angle(param_23, param_24);
    float4 param_26 = swing;
    float4 upper_turn = product(param_25, param_26);
    float4 param_27 = upper_turn;
    float3 param_28 = lower;
    float3 param_29 = rotate(param_27, param_28);
    float3 param_30 = new_lower;
    float4 _1710 = arc(param_29, param_30);
    return float2x4(float4(upper_turn), float4(_1710));
}

static inline __attribute__((always_inline))
float4 yaw_and_pitch(thread float3& from, thread float3& to, thread const float& share, thread const float2& limit)
{
    float3 param = from;
    float3 param_1 = float3(0.0);
    from = normalize_or(param, param_1);
    float3 param_2 = to;
    float3 param_3 = float3(0.0);
    to = normalize_or(param_2, param_3);
    float3 param_4 = from;
    bool _1334 = is_zero(param_4);
    bool _1341;
    if (!_1334)
    {
        float3 param_5 = to;
        _1341 = is_zero(param_5);
    }
    else
    {
        _1341 = _1334;
    }
    if (_1341)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    bool from_has_heading = dot(from.zx, from.zx) > 9.9999999392252902907785028219223e-09;
    bool to_has_heading = dot(to.zx, to.zx) > 9.9999999392252902907785028219223e-09;
    float2 _1363;
    if (from_has_heading)
    {
        _1363 = fast::normalize(from.zx);
    }
    else
    {
        float2 _1371;
        if (to_has_heading)
        {
            _1371 = fast::normalize(to.zx);
        }
        else
        {
            _1371 = float2(1.0, 0.0);
        }
        _1363 = _1371;
    }
    float2 heading = _1363;
    float2 _1383;
    if (to_has_heading)
    {
        _1383 = fast::normalize(to.zx);
    }
    else
    {
        _1383 = heading;
    }
    float2 end_heading = _1383;
    float param_6 = (heading.x * end_heading.y) - (heading.y * end_heading.x);
    float param_7 = dot(heading, end_heading);
    float yaw = angle_of(param_6, param_7);
    float param_8 = to.y;
    float param_9 = length(to.zx);
    float param_10 = from.y;
    float param_11 = length(from.zx);
    float pitch = angle_of(param_8, param_9) - angle_of(param_10, param_11);
    float2 angles = fast::clamp(float2(yaw, pitch) * share, -limit, limit);
    float3 sideways = float3(-heading.x, 0.0, heading.y);
    float3 param_12 = float3(0.0, 1.0, 0.0);
    float param_13 = angles.x;
    float3 param_14 = sideways;
    float param_15 = angles.y;
    float4 param_16 = from_axis_angle(param_12, param_13);
    float4 param_17 = from_axis_angle(param_14, param_15);
    return product(param_16, param_17);
}

static inline __attribute__((always_inline))
float4 chain_turn(thread const uint& at, thread const uint& joint, thread const float3x4& model, thread float2x4& limb, const device Extensions& v_369, const device Words& v_742, const device Rigs& v_757, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_905, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = at;
    bool is_limb = kind_of(param, v_369) == 5u;
    uint end = v_369.extensions[at + 2u] & 65535u;
    uint middle_or_length = v_369.extensions[at + 2u] >> 16u;
    uint param_1 = at + 1u;
    float weight = number_at(param_1, v_369);
    uint levels_below = 0u;
    uint reached = end;
    uint param_3;
    for (;;)
    {
        bool _2075 = reached > joint;
        bool _2083;
        if (_2075)
        {
            uint param_2 = at;
            _2083 = joint >= joint_of(param_2, v_369);
        }
        else
        {
            _2083 = _2075;
        }
        if (_2083)
        {
            levels_below++;
            param_3 = reached;
            reached = parent_of(param_3, v_742, v_757, rig);
            continue;
        }
        else
        {
            break;
        }
    }
    uint param_4 = at;
    bool _2097 = (joint < joint_of(param_4, v_369)) || (reached != joint);
    bool _2113;
    if (!_2097)
    {
        bool _2112;
        if (is_limb)
        {
            uint param_5 = at;
            _2112 = (joint != joint_of(param_5, v_369)) || (weight == 0.0);
        }
        else
        {
            _2112 = is_limb;
        }
        _2113 = _2112;
    }
    else
    {
        _2113 = _2097;
    }
    if (_2113)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    float3x4 to_end = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    float3 middle = float3(0.0);
    uint param_9;
    for (uint below = end; below != joint; param_9 = below, below = parent_of(param_9, v_742, v_757, rig))
    {
        uint param_6 = below;
        float3x4 local = local_matrix(param_6, v_369, v_742, v_757, rig, layers, slots, rows_before, rows_after, fractions, v_905, values, first_override, overrides_end, touched);
        float3x4 param_7 = local;
        float3x4 param_8 = to_end;
        to_end = compose(param_7, param_8);
        middle = float4(select(middle, float3(0.0), bool3(below == middle_or_length)), 1.0) * local;
    }
    float3x4 param_10 = model;
    float3x4 param_11 = to_end;
    to_end = compose(param_10, param_11);
    if (is_limb)
    {
        float3x4 param_12 = model;
        float3x4 param_13 = to_end;
        uint param_14 = at + 3u;
        uint param_15 = at + 6u;
        float3 param_16 = origin_of(param_12);
        float3 param_17 = float4(middle, 1.0) * model;
        float3 param_18 = origin_of(param_13);
        float3 param_19 = vector_at(param_14, v_369);
        float3 param_20 = vector_at(param_15, v_369);
        float param_21 = weight;
        float2x4 turns = two_bone(param_16, param_17, param_18, param_19, param_20, param_21);
        float4 param_22 = turns[1];
        float4 param_23 = turns[0];
        float4 param_24 = product(param_22, param_23);
        limb = float2x4(float4(turns[1]), float4(conjugate(param_24)));
        return turns[0];
    }
    float count = float(middle_or_length);
    float done = (count - 1.0) - float(levels_below);
    uint param_25 = at + 9u;
    uint param_26 = at + 10u;
    float2 limit = (float2(number_at(param_25, v_369), number_at(param_26, v_369)) * weight) / float2(count);
    uint param_27 = at + 3u;
    float3 axis = float4(vector_at(param_27, v_369), 0.0) * to_end;
    uint param_28 = at + 6u;
    float3x4 param_29 = to_end;
    float3 param_30 = axis;
    float3 param_31 = vector_at(param_28, v_369) - origin_of(param_29);
    float param_32 = weight / (count - (done * weight));
    float2 param_33 = limit;
    float4 _2277 = yaw_and_pitch(param_30, param_31, param_32, param_33);
    return _2277;
}

static inline __attribute__((always_inline))
float3x4 apply_overrides(thread const uint& joint, thread float3x4& model, thread float2x4& limb, const device Extensions& v_369, const device Words& v_742, const device Rigs& v_757, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_905, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    uint _2283 = first_override_of(param, first_override, overrides_end, touched);
    uint param_7;
    for (uint at = _2283; at < overrides_end; param_7 = at, at = after(param_7, v_369))
    {
        uint param_1 = at;
        bool _2295 = kind_of(param_1, v_369) == 5u;
        bool _2305;
        if (_2295)
        {
            _2305 = (v_369.extensions[at + 2u] >> 16u) == joint;
        }
        else
        {
            _2305 = _2295;
        }
        if (_2305)
        {
            float3x4 param_2 = model;
            float4 param_3 = limb[0];
            model = turned(param_2, param_3);
            limb[0] = float4(0.0, 0.0, 0.0, 1.0);
        }
        else
        {
            uint param_4 = at;
            bool _2319 = kind_of(param_4, v_369) == 5u;
            bool _2329;
            if (_2319)
            {
                _2329 = (v_369.extensions[at + 2u] & 65535u) == joint;
            }
            else
            {
                _2329 = _2319;
            }
            if (_2329)
            {
                float3x4 param_5 = model;
                float4 param_6 = limb[1];
                model = turned(param_5, param_6);
                limb[1] = float4(0.0, 0.0, 0.0, 1.0);
            }
        }
    }
    uint param_8 = joint;
    uint _2345 = first_override_of(param_8, first_override, overrides_end, touched);
    float4 _2392;
    uint param_29;
    for (uint at_1 = _2345; at_1 < overrides_end; param_29 = at_1, at_1 = after(param_29, v_369))
    {
        uint param_9 = at_1;
        uint kind = kind_of(param_9, v_369);
        if (kind >= 4u)
        {
            uint param_10 = at_1;
            uint param_11 = joint;
            float3x4 param_12 = model;
            float2x4 param_13 = limb;
            float4 _2370 = chain_turn(param_10, param_11, param_12, param_13, v_369, v_742, v_757, rig, layers, slots, rows_before, rows_after, fractions, v_905, values, first_override, overrides_end, touched);
            limb = param_13;
            float3x4 param_14 = model;
            float4 param_15 = _2370;
            model = turned(param_14, param_15);
        }
        else
        {
            bool _2378 = kind >= 2u;
            bool _2386;
            if (_2378)
            {
                uint param_16 = at_1;
                _2386 = joint_of(param_16, v_369) == joint;
            }
            else
            {
                _2386 = _2378;
            }
            if (_2386)
            {
                if (kind == 2u)
                {
                    uint param_17 = at_1 + 2u;
                    _2392 = rotation_at(param_17, v_369);
                }
                else
                {
                    uint param_18 = at_1 + 2u;
                    uint param_19 = at_1 + 5u;
                    float3x4 param_20 = model;
                    float3 param_21 = float4(vector_at(param_18, v_369), 0.0) * model;
                    float3 param_22 = vector_at(param_19, v_369) - origin_of(param_20);
                    float4 _2420 = arc(param_21, param_22);
                    _2392 = _2420;
                }
                float4 turn = _2392;
                uint param_23 = at_1 + 1u;
                float4 param_24 = float4(0.0, 0.0, 0.0, 1.0);
                float4 param_25 = turn;
                float param_26 = number_at(param_23, v_369);
                float4 _2430 = slerp(param_24, param_25, param_26);
                float3x4 param_27 = model;
                float4 param_28 = _2430;
                model = turned(param_27, param_28);
            }
        }
    }
    return model;
}

static inline __attribute__((always_inline))
float morph_weight(thread const uint& channel, const device Words& v_742, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_905, thread uint& values)
{
    int param = 0;
    float _2444;
    if (is_plain(param, layers))
    {
        _2444 = 0.0;
    }
    else
    {
        _2444 = ((device float*)&v_905.vectors[values + channel])[0u];
    }
    float weight = _2444;
    int layer = 0;
    float _2481;
    for (;;)
    {
        int param_1 = layer;
        bool _2463 = in_use(param_1, layers);
        if (_2463)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _2476;
            if (!additive)
            {
                int param_2 = layer;
                _2476 = is_plain(param_2, layers);
            }
            else
            {
                _2476 = additive;
            }
            if (_2476)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _2481 = at_start(param_3, param_4, v_742, slots, v_905, values).x;
                }
                else
                {
                    _2481 = 0.0;
                }
                float origin = _2481;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_742, slots, rows_before, rows_after, fractions, v_905, values).x - origin) * layers.weights[layer]);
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

kernel void main0(constant Plan& plan [[buffer(0)]], constant Page& _2701 [[buffer(1)]], const device States& v_328 [[buffer(2)]], const device Extensions& v_369 [[buffer(3)]], const device Rigs& v_757 [[buffer(4)]], const device Clips& v_2540 [[buffer(5)]], const device Words& v_742 [[buffer(6)]], const device Vectors& v_905 [[buffer(7)]], const device Lists& v_2618 [[buffer(8)]], const device Instances& v_2658 [[buffer(9)]], device Poses& _2854 [[buffer(10)]], device Cells& v_2515 [[buffer(11)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint thread0 = gl_GlobalInvocationID.x;
    uint rig;
    Layers layers;
    uint4 slots;
    uint4 rows_before;
    uint4 rows_after;
    float4 fractions;
    uint values;
    uint first_weight;
    uint first_override;
    uint overrides_end;
    uint touched;
    uint _2676;
    if (thread0 < plan.shared_poses)
    {
        uint param = thread0;
        uint _2681 = begin_shared(param, plan, v_757, rig, layers, v_2515, v_2540);
        _2676 = _2681;
    }
    else
    {
        uint param_1 = thread0 - plan.shared_poses;
        uint _2688 = begin_own(param_1, plan, v_328, v_369, rig, layers, v_2618, v_2658);
        _2676 = _2688;
    }
    uint pose = _2676;
    bool _2691 = pose == 4294967295u;
    bool _2705;
    if (!_2691)
    {
        _2705 = v_757.rigs[rig].page != _2701.page;
    }
    else
    {
        _2705 = _2691;
    }
    if (_2705)
    {
        return;
    }
    values = v_757.rigs[rig].values;
    int layer = 0;
    for (;;)
    {
        int param_2 = layer;
        bool _2721 = in_use(param_2, layers);
        if (_2721)
        {
            int param_3 = layer;
            locate(param_3, v_742, v_757, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint joints = v_757.rigs[rig].joints;
    uint walk = v_757.rigs[rig].walk;
    uint inverse_binds = v_757.rigs[rig].inverse_binds;
    spvUnsafeArray<float3x4, 18> stack;
    stack[0] = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    begin_overrides(v_369, v_742, v_757, rig, layers, first_weight, first_override, overrides_end, touched);
    spvUnsafeArray<float2x4, 18> limbs;
    limbs[0] = float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0));
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_742.words[walk + i];
        uint joint = _step & 65535u;
        uint param_4 = joint;
        float3x4 param_5 = stack[(_step >> 16u) & 255u];
        float3x4 param_6 = local_matrix(param_4, v_369, v_742, v_757, rig, layers, slots, rows_before, rows_after, fractions, v_905, values, first_override, overrides_end, touched);
        float3x4 model = compose(param_5, param_6);
        if (touched != 0u)
        {
            float2x4 limb = limbs[(_step >> 16u) & 255u];
            uint param_7 = joint;
            float3x4 param_8 = model;
            float2x4 param_9 = limb;
            float3x4 _2796 = apply_overrides(param_7, param_8, param_9, v_369, v_742, v_757, rig, layers, slots, rows_before, rows_after, fractions, v_905, values, first_override, overrides_end, touched);
            limb = param_9;
            model = _2796;
            limbs[_step >> 24u] = limb;
        }
        stack[_step >> 24u] = model;
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_10 = model;
        float3x4 param_11 = float3x4(float4(v_905.vectors[bind]), float4(v_905.vectors[bind + 1u]), float4(v_905.vectors[bind + 2u]));
        float3x4 matrix = compose(param_10, param_11);
        for (uint row = 0u; row < 3u; row++)
        {
            _2854.poses[(pose + (3u * joint)) + row] = matrix[row];
        }
    }
    for (uint morph = 0u; morph < v_757.rigs[rig].morphs; morph++)
    {
        uint param_12 = (3u * joints) + morph;
        ((device float*)&_2854.poses[(pose + (3u * joints)) + (morph / 4u)])[morph % 4u] = morph_weight(param_12, v_742, layers, slots, rows_before, rows_after, fractions, v_905, values);
    }
    for (uint at = first_weight; at < first_override; at += 2u)
    {
        uint param_13 = at + 1u;
        ((device float*)&_2854.poses[(pose + (3u * joints)) + (v_369.extensions[at] / 4u)])[v_369.extensions[at] % 4u] = number_at(param_13, v_369);
    }
}
