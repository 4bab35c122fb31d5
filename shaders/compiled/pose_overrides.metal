// Written by `cargo shaders`. Digest: 21a379e30ae340e34f49e06e8fdc5274cb6afe6ab28031ed7abddb8c54b9dcc4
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
    uint appearances;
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
uint begin_shared(thread const uint& shared_pose, constant Plan& plan, const device Rigs& v_765, thread uint& rig, thread Layers& layers, device Cells& v_2523, const device Clips& v_2548)
{
    uint param = shared_pose;
    uint request = v_2523.cells[request_cell(param, plan)];
    if (request == 0u)
    {
        return 4294967295u;
    }
    uint param_1 = request;
    rig = rig_of(param_1);
    uint clip = request & 65535u;
    uint _2554 = v_765.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_2548.clips[_2554].center);
    record.error = v_2548.clips[_2554].error;
    record.half_size = float3(v_2548.clips[_2554].half_size);
    record.span = v_2548.clips[_2554].span;
    record.steps = v_2548.clips[_2554].steps;
    record.first_pose = v_2548.clips[_2554].first_pose;
    record.first_row = v_2548.clips[_2554].first_row;
    record.request = v_2548.clips[_2554].request;
    uint _step = shared_pose - record.first_pose;
    float _2585;
    if (_step < record.steps)
    {
        _2585 = float(_step) / float(record.steps);
    }
    else
    {
        _2585 = float(min(_step, 1u));
    }
    float along = _2585;
    layers = Layers{ uint4(clip, 0u, 0u, 0u), float4(1.0, 0.0, 0.0, 0.0), float4(along * record.span), uint4(0u), 0u, 0u };
    return record.first_row + (_step * v_765.rigs[rig].pose_rows);
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _296;
    if (index < plan.characters)
    {
        _296 = index / 4096u;
    }
    else
    {
        _296 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _296;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device States& v_329, const device Extensions& v_375)
{
    uint4 own = uint4(v_329.states[index].layers[0], v_329.states[index].layers[1], v_329.states[index].layers[2], v_329.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _368;
    if (true)
    {
        _368 = (head & 2147483648u) != 0u;
    }
    else
    {
        _368 = true;
    }
    if (_368)
    {
        uint param = index;
        uint at = v_375.extensions[chunk_of(param, plan)] + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_375.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_375.extensions[at + 1u];
            times.y = v_375.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_375.extensions[at + 3u];
            times.z = v_375.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_375.extensions[at + 5u];
            times.w = v_375.extensions[at + 6u];
        }
        flags = own.z;
        end = (at + 1u) + (2u * count);
    }
    uint4 each_mode = (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u);
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), each_mode, flags, end };
}

static inline __attribute__((always_inline))
uint begin_own(thread const uint& rank, constant Plan& plan, const device States& v_329, const device Extensions& v_375, thread uint& rig, thread Layers& layers, const device Lists& v_2626, const device Instances& v_2666)
{
    uint range = 2u * first_pose_list(plan);
    uint _2632;
    if (rank < v_2626.lists[range + 1u])
    {
        _2632 = v_2626.lists[v_2626.lists[range] + rank];
    }
    else
    {
        _2632 = 4294967295u;
    }
    uint index = _2632;
    if (index == 4294967295u)
    {
        return 4294967295u;
    }
    uint head = v_329.states[index].head;
    uint param = head;
    rig = rig_of(param);
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_329, v_375);
    return ((device uint*)&v_2666.instances[index].details)[2u];
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _977 = layer < 4;
    bool _985;
    if (_977)
    {
        _985 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _985 = _977;
    }
    return _985;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_748)
{
    return as_type<float>(v_748.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Words& v_748, const device Rigs& v_765, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_765.rigs[rig].walk;
    uint clip = v_765.rigs[rig].timelines + (layers.clips[layer] * 6u);
    uint times = base + v_748.words[clip + 2u];
    uint last = v_748.words[clip + 3u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 5u;
    float shortcut = fast::clamp(time * time_of(param, v_748), 0.0, float((2u * last) + 1u));
    uint row = v_748.words[(base + v_748.words[clip + 4u]) + uint(shortcut)];
    for (;;)
    {
        bool _833 = row < last;
        bool _844;
        if (_833)
        {
            uint param_1 = (times + row) + 1u;
            _844 = time_of(param_1, v_748) <= time;
        }
        else
        {
            _844 = _833;
        }
        if (_844)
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
    float start = time_of(param_2, v_748);
    uint param_3 = times + next;
    float span = time_of(param_3, v_748) - start;
    slots[layer] = base + v_748.words[clip + 0u];
    rows_before[layer] = row * v_748.words[clip + 1u];
    rows_after[layer] = next * v_748.words[clip + 1u];
    float _899;
    if (span > 0.0)
    {
        _899 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _899 = 0.0;
    }
    fractions[layer] = _899;
}

static inline __attribute__((always_inline))
uint joint_of(thread const uint& at, const device Extensions& v_375)
{
    return v_375.extensions[at] & 65535u;
}

static inline __attribute__((always_inline))
uint bit_of(thread const uint& joint)
{
    return 1u << (joint & 31u);
}

static inline __attribute__((always_inline))
uint kind_of(thread const uint& at, const device Extensions& v_375)
{
    return (v_375.extensions[at] >> 16u) & 255u;
}

static inline __attribute__((always_inline))
uint parent_of(thread const uint& joint, const device Words& v_748, const device Rigs& v_765, thread uint& rig)
{
    return v_748.words[v_765.rigs[rig].parents + joint];
}

static inline __attribute__((always_inline))
uint after(thread const uint& at, const device Extensions& v_375)
{
    return at + (v_375.extensions[at] >> 24u);
}

static inline __attribute__((always_inline))
void begin_overrides(const device Extensions& v_375, const device Words& v_748, const device Rigs& v_765, thread uint& rig, thread Layers& layers, thread uint& first_weight, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    touched = 0u;
    overrides_end = 0u;
    first_override = 0u;
    first_weight = 0u;
    if ((layers.flags & 64u) != 0u)
    {
        uint counts = v_375.extensions[layers.end + 0u];
        first_weight = layers.end + 3u;
        first_override = first_weight + (2u * (counts >> 16u));
        overrides_end = first_override + (counts & 65535u);
    }
    uint _1854;
    uint param_4;
    uint param_5;
    for (uint at = first_override; at < overrides_end; param_5 = at, at = after(param_5, v_375))
    {
        uint param = at;
        uint top = joint_of(param, v_375);
        uint param_1 = top;
        touched |= bit_of(param_1);
        uint param_2 = at;
        if (kind_of(param_2, v_375) >= 4u)
        {
            _1854 = v_375.extensions[at + 2u] & 65535u;
        }
        else
        {
            _1854 = top;
        }
        for (uint joint = _1854; joint != top; param_4 = joint, joint = parent_of(param_4, v_748, v_765, rig))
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
    bool _990 = in_use(param, layers);
    bool _998;
    if (_990)
    {
        _998 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _998 = _990;
    }
    return _998;
}

static inline __attribute__((always_inline))
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_914, thread uint& values)
{
    uint _919;
    if (slot >= 2147483648u)
    {
        _919 = (slot - 2147483648u) + row;
    }
    else
    {
        _919 = slot;
    }
    return v_914.vectors[values + _919];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_748, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_914, thread uint& values)
{
    uint slot = v_748.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_914, values), value_in_row(param_2, param_3, v_914, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _679;
    if (dot(rotation, reference) < 0.0)
    {
        _679 = -rotation;
    }
    else
    {
        _679 = rotation;
    }
    return _679;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_748, thread uint4& slots, const device Vectors& v_914, thread uint& values)
{
    uint param = v_748.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_914, values);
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
Local blend_layers(thread const uint& joint, const device Words& v_748, const device Rigs& v_765, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_914, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _1016 = is_plain(param, layers);
        if (_1016)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_748, slots, rows_before, rows_after, fractions, v_914, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_748, slots, rows_before, rows_after, fractions, v_914, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_748, slots, rows_before, rows_after, fractions, v_914, values) * weight);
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
        bool _1064 = in_use(param_9, layers);
        if (_1064)
        {
            if (layer == 0)
            {
                rotation = v_914.vectors[values + channel];
                translation = v_914.vectors[(values + channel) + 1u];
                scale = v_914.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_748.words[(v_765.rigs[rig].masks + ((mask - 1u) * v_765.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_748, slots, rows_before, rows_after, fractions, v_914, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_748, slots, v_914, values);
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
                from_translation = at_start(param_22, param_23, v_748, slots, v_914, values);
                int param_24 = layer;
                uint param_25 = channel + 2u;
                from_scale = at_start(param_24, param_25, v_748, slots, v_914, values);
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
            translation += ((sample_channel(param_29, param_30, v_748, slots, rows_before, rows_after, fractions, v_914, values) - from_translation) * weight_1);
            int param_31 = layer;
            uint param_32 = channel + 2u;
            scale += ((sample_channel(param_31, param_32, v_748, slots, rows_before, rows_after, fractions, v_914, values) - from_scale) * weight_1);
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
float number_at(thread const uint& word, const device Extensions& v_375)
{
    return as_type<float>(v_375.extensions[word]);
}

static inline __attribute__((always_inline))
float3 vector_at(thread const uint& word, const device Extensions& v_375)
{
    uint param = word;
    uint param_1 = word + 1u;
    uint param_2 = word + 2u;
    return float3(number_at(param, v_375), number_at(param_1, v_375), number_at(param_2, v_375));
}

static inline __attribute__((always_inline))
float4 rotation_at(thread const uint& word, const device Extensions& v_375)
{
    uint param = word;
    uint param_1 = word + 3u;
    return float4(vector_at(param, v_375), number_at(param_1, v_375));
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
float3x4 local_matrix(thread const uint& joint, const device Extensions& v_375, const device Words& v_748, const device Rigs& v_765, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_914, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    Local local = blend_layers(param, v_748, v_765, rig, layers, slots, rows_before, rows_after, fractions, v_914, values);
    uint param_1 = joint;
    uint _1903 = first_override_of(param_1, first_override, overrides_end, touched);
    uint param_12;
    for (uint at = _1903; at < overrides_end; param_12 = at, at = after(param_12, v_375))
    {
        uint param_2 = at;
        bool _1916 = joint_of(param_2, v_375) == joint;
        bool _1923;
        if (_1916)
        {
            uint param_3 = at;
            _1923 = kind_of(param_3, v_375) <= 1u;
        }
        else
        {
            _1923 = _1916;
        }
        if (_1923)
        {
            uint param_4 = at + 1u;
            float weight = number_at(param_4, v_375);
            uint param_5 = at + 2u;
            float4 param_6 = fast::normalize(local.rotation);
            float4 param_7 = rotation_at(param_5, v_375);
            float param_8 = weight;
            float4 _1942 = slerp(param_6, param_7, param_8);
            local.rotation = _1942;
            uint param_9 = at;
            if (kind_of(param_9, v_375) == 0u)
            {
                uint param_10 = at + 6u;
                local.translation = mix(local.translation, vector_at(param_10, v_375), float3(weight));
                uint param_11 = at + 9u;
                local.scale = mix(local.scale, vector_at(param_11, v_375), float3(weight));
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
    float3 _1225;
    if ((squared > 9.9999999109757896545014425234895e-38) && (squared < 9.9999996802856924650656260769173e+37))
    {
        _1225 = v * rsqrt(squared);
    }
    else
    {
        _1225 = otherwise;
    }
    return _1225;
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
    float3 _1482;
    if (dot(rest, rest) > 9.9999999392252902907785028219223e-09)
    {
        _1482 = fast::normalize(rest);
    }
    else
    {
        _1482 = otherwise;
    }
    return _1482;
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
    float4 _1308;
    if (cosine < (-0.9999997615814208984375))
    {
        float3 param_4 = from;
        _1308 = float4(any_orthonormal(param_4), 0.0);
    }
    else
    {
        _1308 = fast::normalize(float4(cross(from, to), 1.0 + cosine));
    }
    return _1308;
}

static inline __attribute__((always_inline))
float3 rotate(thread const float4& q, thread const float3& v)
{
    return v + (cross(q.xyz, cross(q.xyz, v) + (v * q.w)) * 2.0);
}

static inline __attribute__((always_inline))
float angle_of(thread const float& y, thread const float& x)
{
    float _1249;
    if ((x == 0.0) && (y == 0.0))
    {
        _1249 = 0.0;
    }
    else
    {
        _1249 = precise::atan2(y, x);
    }
    return _1249;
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
    bool _1521 = is_zero(param_2);
    bool _1537;
    if (!_1521)
    {
        bool _1528 = (a * b) > 9.9999999109757896545014425234895e-38;
        bool _1535;
        if (_1528)
        {
            _1535 = (a * b) < 9.9999996802856924650656260769173e+37;
        }
        else
        {
            _1535 = _1528;
        }
        _1537 = !_1535;
    }
    else
    {
        _1537 = _1521;
    }
    if (_1537)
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
    float4 _1652 = arc(param_15, param_16);
    float4 swing = _1652;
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
    float4 _1718 = arc(param_29, param_30);
    return float2x4(float4(upper_turn), float4(_1718));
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
    bool _1342 = is_zero(param_4);
    bool _1349;
    if (!_1342)
    {
        float3 param_5 = to;
        _1349 = is_zero(param_5);
    }
    else
    {
        _1349 = _1342;
    }
    if (_1349)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    bool from_has_heading = dot(from.zx, from.zx) > 9.9999999392252902907785028219223e-09;
    bool to_has_heading = dot(to.zx, to.zx) > 9.9999999392252902907785028219223e-09;
    float2 _1371;
    if (from_has_heading)
    {
        _1371 = fast::normalize(from.zx);
    }
    else
    {
        float2 _1379;
        if (to_has_heading)
        {
            _1379 = fast::normalize(to.zx);
        }
        else
        {
            _1379 = float2(1.0, 0.0);
        }
        _1371 = _1379;
    }
    float2 heading = _1371;
    float2 _1391;
    if (to_has_heading)
    {
        _1391 = fast::normalize(to.zx);
    }
    else
    {
        _1391 = heading;
    }
    float2 end_heading = _1391;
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
float4 chain_turn(thread const uint& at, thread const uint& joint, thread const float3x4& model, thread float2x4& limb, const device Extensions& v_375, const device Words& v_748, const device Rigs& v_765, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_914, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = at;
    bool is_limb = kind_of(param, v_375) == 5u;
    uint end = v_375.extensions[at + 2u] & 65535u;
    uint middle_or_length = v_375.extensions[at + 2u] >> 16u;
    uint param_1 = at + 1u;
    float weight = number_at(param_1, v_375);
    uint levels_below = 0u;
    uint reached = end;
    uint param_3;
    for (;;)
    {
        bool _2083 = reached > joint;
        bool _2091;
        if (_2083)
        {
            uint param_2 = at;
            _2091 = joint >= joint_of(param_2, v_375);
        }
        else
        {
            _2091 = _2083;
        }
        if (_2091)
        {
            levels_below++;
            param_3 = reached;
            reached = parent_of(param_3, v_748, v_765, rig);
            continue;
        }
        else
        {
            break;
        }
    }
    uint param_4 = at;
    bool _2105 = (joint < joint_of(param_4, v_375)) || (reached != joint);
    bool _2121;
    if (!_2105)
    {
        bool _2120;
        if (is_limb)
        {
            uint param_5 = at;
            _2120 = (joint != joint_of(param_5, v_375)) || (weight == 0.0);
        }
        else
        {
            _2120 = is_limb;
        }
        _2121 = _2120;
    }
    else
    {
        _2121 = _2105;
    }
    if (_2121)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    float3x4 to_end = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    float3 middle = float3(0.0);
    uint param_9;
    for (uint below = end; below != joint; param_9 = below, below = parent_of(param_9, v_748, v_765, rig))
    {
        uint param_6 = below;
        float3x4 local = local_matrix(param_6, v_375, v_748, v_765, rig, layers, slots, rows_before, rows_after, fractions, v_914, values, first_override, overrides_end, touched);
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
        float3 param_19 = vector_at(param_14, v_375);
        float3 param_20 = vector_at(param_15, v_375);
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
    float2 limit = (float2(number_at(param_25, v_375), number_at(param_26, v_375)) * weight) / float2(count);
    uint param_27 = at + 3u;
    float3 axis = float4(vector_at(param_27, v_375), 0.0) * to_end;
    uint param_28 = at + 6u;
    float3x4 param_29 = to_end;
    float3 param_30 = axis;
    float3 param_31 = vector_at(param_28, v_375) - origin_of(param_29);
    float param_32 = weight / (count - (done * weight));
    float2 param_33 = limit;
    float4 _2285 = yaw_and_pitch(param_30, param_31, param_32, param_33);
    return _2285;
}

static inline __attribute__((always_inline))
float3x4 apply_overrides(thread const uint& joint, thread float3x4& model, thread float2x4& limb, const device Extensions& v_375, const device Words& v_748, const device Rigs& v_765, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_914, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    uint _2291 = first_override_of(param, first_override, overrides_end, touched);
    uint param_7;
    for (uint at = _2291; at < overrides_end; param_7 = at, at = after(param_7, v_375))
    {
        uint param_1 = at;
        bool _2303 = kind_of(param_1, v_375) == 5u;
        bool _2313;
        if (_2303)
        {
            _2313 = (v_375.extensions[at + 2u] >> 16u) == joint;
        }
        else
        {
            _2313 = _2303;
        }
        if (_2313)
        {
            float3x4 param_2 = model;
            float4 param_3 = limb[0];
            model = turned(param_2, param_3);
            limb[0] = float4(0.0, 0.0, 0.0, 1.0);
        }
        else
        {
            uint param_4 = at;
            bool _2327 = kind_of(param_4, v_375) == 5u;
            bool _2337;
            if (_2327)
            {
                _2337 = (v_375.extensions[at + 2u] & 65535u) == joint;
            }
            else
            {
                _2337 = _2327;
            }
            if (_2337)
            {
                float3x4 param_5 = model;
                float4 param_6 = limb[1];
                model = turned(param_5, param_6);
                limb[1] = float4(0.0, 0.0, 0.0, 1.0);
            }
        }
    }
    uint param_8 = joint;
    uint _2353 = first_override_of(param_8, first_override, overrides_end, touched);
    float4 _2400;
    uint param_29;
    for (uint at_1 = _2353; at_1 < overrides_end; param_29 = at_1, at_1 = after(param_29, v_375))
    {
        uint param_9 = at_1;
        uint kind = kind_of(param_9, v_375);
        if (kind >= 4u)
        {
            uint param_10 = at_1;
            uint param_11 = joint;
            float3x4 param_12 = model;
            float2x4 param_13 = limb;
            float4 _2378 = chain_turn(param_10, param_11, param_12, param_13, v_375, v_748, v_765, rig, layers, slots, rows_before, rows_after, fractions, v_914, values, first_override, overrides_end, touched);
            limb = param_13;
            float3x4 param_14 = model;
            float4 param_15 = _2378;
            model = turned(param_14, param_15);
        }
        else
        {
            bool _2386 = kind >= 2u;
            bool _2394;
            if (_2386)
            {
                uint param_16 = at_1;
                _2394 = joint_of(param_16, v_375) == joint;
            }
            else
            {
                _2394 = _2386;
            }
            if (_2394)
            {
                if (kind == 2u)
                {
                    uint param_17 = at_1 + 2u;
                    _2400 = rotation_at(param_17, v_375);
                }
                else
                {
                    uint param_18 = at_1 + 2u;
                    uint param_19 = at_1 + 5u;
                    float3x4 param_20 = model;
                    float3 param_21 = float4(vector_at(param_18, v_375), 0.0) * model;
                    float3 param_22 = vector_at(param_19, v_375) - origin_of(param_20);
                    float4 _2428 = arc(param_21, param_22);
                    _2400 = _2428;
                }
                float4 turn = _2400;
                uint param_23 = at_1 + 1u;
                float4 param_24 = float4(0.0, 0.0, 0.0, 1.0);
                float4 param_25 = turn;
                float param_26 = number_at(param_23, v_375);
                float4 _2438 = slerp(param_24, param_25, param_26);
                float3x4 param_27 = model;
                float4 param_28 = _2438;
                model = turned(param_27, param_28);
            }
        }
    }
    return model;
}

static inline __attribute__((always_inline))
float morph_weight(thread const uint& channel, const device Words& v_748, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_914, thread uint& values)
{
    int param = 0;
    float _2452;
    if (is_plain(param, layers))
    {
        _2452 = 0.0;
    }
    else
    {
        _2452 = ((device float*)&v_914.vectors[values + channel])[0u];
    }
    float weight = _2452;
    int layer = 0;
    float _2489;
    for (;;)
    {
        int param_1 = layer;
        bool _2471 = in_use(param_1, layers);
        if (_2471)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _2484;
            if (!additive)
            {
                int param_2 = layer;
                _2484 = is_plain(param_2, layers);
            }
            else
            {
                _2484 = additive;
            }
            if (_2484)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _2489 = at_start(param_3, param_4, v_748, slots, v_914, values).x;
                }
                else
                {
                    _2489 = 0.0;
                }
                float origin = _2489;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_748, slots, rows_before, rows_after, fractions, v_914, values).x - origin) * layers.weights[layer]);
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

kernel void main0(constant Plan& plan [[buffer(0)]], constant Page& _2710 [[buffer(1)]], const device States& v_329 [[buffer(2)]], const device Extensions& v_375 [[buffer(3)]], const device Rigs& v_765 [[buffer(4)]], const device Clips& v_2548 [[buffer(5)]], const device Words& v_748 [[buffer(6)]], const device Vectors& v_914 [[buffer(7)]], const device Lists& v_2626 [[buffer(8)]], const device Instances& v_2666 [[buffer(9)]], device Poses& _2863 [[buffer(10)]], device Cells& v_2523 [[buffer(11)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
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
    uint _2685;
    if (thread0 < plan.shared_poses)
    {
        uint param = thread0;
        uint _2690 = begin_shared(param, plan, v_765, rig, layers, v_2523, v_2548);
        _2685 = _2690;
    }
    else
    {
        uint param_1 = thread0 - plan.shared_poses;
        uint _2697 = begin_own(param_1, plan, v_329, v_375, rig, layers, v_2626, v_2666);
        _2685 = _2697;
    }
    uint pose = _2685;
    bool _2700 = pose == 4294967295u;
    bool _2714;
    if (!_2700)
    {
        _2714 = v_765.rigs[rig].page != _2710.page;
    }
    else
    {
        _2714 = _2700;
    }
    if (_2714)
    {
        return;
    }
    values = v_765.rigs[rig].values;
    int layer = 0;
    for (;;)
    {
        int param_2 = layer;
        bool _2730 = in_use(param_2, layers);
        if (_2730)
        {
            int param_3 = layer;
            locate(param_3, v_748, v_765, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint joints = v_765.rigs[rig].joints;
    uint walk = v_765.rigs[rig].walk;
    uint inverse_binds = v_765.rigs[rig].inverse_binds;
    spvUnsafeArray<float3x4, 18> stack;
    stack[0] = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    begin_overrides(v_375, v_748, v_765, rig, layers, first_weight, first_override, overrides_end, touched);
    spvUnsafeArray<float2x4, 18> limbs;
    limbs[0] = float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0));
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_748.words[walk + i];
        uint joint = _step & 65535u;
        uint param_4 = joint;
        float3x4 param_5 = stack[(_step >> 16u) & 255u];
        float3x4 param_6 = local_matrix(param_4, v_375, v_748, v_765, rig, layers, slots, rows_before, rows_after, fractions, v_914, values, first_override, overrides_end, touched);
        float3x4 model = compose(param_5, param_6);
        if (touched != 0u)
        {
            float2x4 limb = limbs[(_step >> 16u) & 255u];
            uint param_7 = joint;
            float3x4 param_8 = model;
            float2x4 param_9 = limb;
            float3x4 _2805 = apply_overrides(param_7, param_8, param_9, v_375, v_748, v_765, rig, layers, slots, rows_before, rows_after, fractions, v_914, values, first_override, overrides_end, touched);
            limb = param_9;
            model = _2805;
            limbs[_step >> 24u] = limb;
        }
        stack[_step >> 24u] = model;
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_10 = model;
        float3x4 param_11 = float3x4(float4(v_914.vectors[bind]), float4(v_914.vectors[bind + 1u]), float4(v_914.vectors[bind + 2u]));
        float3x4 matrix = compose(param_10, param_11);
        for (uint row = 0u; row < 3u; row++)
        {
            _2863.poses[(pose + (3u * joint)) + row] = matrix[row];
        }
    }
    for (uint morph = 0u; morph < v_765.rigs[rig].morphs; morph++)
    {
        uint param_12 = (3u * joints) + morph;
        ((device float*)&_2863.poses[(pose + (3u * joints)) + (morph / 4u)])[morph % 4u] = morph_weight(param_12, v_748, layers, slots, rows_before, rows_after, fractions, v_914, values);
    }
    for (uint at = first_weight; at < first_override; at += 2u)
    {
        uint param_13 = at + 1u;
        ((device float*)&_2863.poses[(pose + (3u * joints)) + (v_375.extensions[at] / 4u)])[v_375.extensions[at] % 4u] = number_at(param_13, v_375);
    }
}
