// Written by `cargo shaders`. Digest: 91af46914b24425b05d4dd9e0e10ae785850712525b155e89fe76afd3e6790ad
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#pragma clang diagnostic ignored "-Wmissing-braces"
#pragma clang diagnostic ignored "-Wunused-variable"

#include <metal_stdlib>
#include <simd/simd.h>
#include <metal_atomic>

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

struct Walked
{
    float3x4 model;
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

struct Extensions
{
    uint extensions[1];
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

struct Words
{
    uint words[1];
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
    float duration;
    spvUnsafeArray<uint, 3> padding;
    spvUnsafeArray<float4, 6> far_bounds;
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
    float duration;
    uint padding[3];
    float4 far_bounds[6];
};

struct Clips
{
    ClipRecord_1 clips[1];
};

struct Lists
{
    uint lists[1];
};

struct Keys
{
    uint keys[1];
};

struct Page
{
    uint page;
};

struct Tally
{
    uint tally[1];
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
uint begin_shared(thread const uint& shared_pose, constant Plan& plan, const device Rigs& v_681, thread uint& rig, thread Layers& layers, device Cells& v_1377, const device Clips& v_1406)
{
    uint param = shared_pose;
    uint request = v_1377.cells[request_cell(param, plan)];
    if (request == 0u)
    {
        return 4294967295u;
    }
    uint param_1 = request;
    rig = rig_of(param_1);
    uint clip = request & 65535u;
    uint _1412 = v_681.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_1406.clips[_1412].center);
    record.error = v_1406.clips[_1412].error;
    record.half_size = float3(v_1406.clips[_1412].half_size);
    record.span = v_1406.clips[_1412].span;
    record.steps = v_1406.clips[_1412].steps;
    record.first_pose = v_1406.clips[_1412].first_pose;
    record.first_row = v_1406.clips[_1412].first_row;
    record.request = v_1406.clips[_1412].request;
    record.duration = v_1406.clips[_1412].duration;
    record.padding[0] = v_1406.clips[_1412].padding[0];
    record.padding[1] = v_1406.clips[_1412].padding[1];
    record.padding[2] = v_1406.clips[_1412].padding[2];
    record.far_bounds[0] = v_1406.clips[_1412].far_bounds[0];
    record.far_bounds[1] = v_1406.clips[_1412].far_bounds[1];
    record.far_bounds[2] = v_1406.clips[_1412].far_bounds[2];
    record.far_bounds[3] = v_1406.clips[_1412].far_bounds[3];
    record.far_bounds[4] = v_1406.clips[_1412].far_bounds[4];
    record.far_bounds[5] = v_1406.clips[_1412].far_bounds[5];
    uint _step = shared_pose - record.first_pose;
    float _1471;
    if (_step < record.steps)
    {
        _1471 = float(_step) / float(record.steps);
    }
    else
    {
        _1471 = float(min(_step, 1u));
    }
    float along = _1471;
    layers = Layers{ uint4(clip, 0u, 0u, 0u), float4(1.0, 0.0, 0.0, 0.0), float4(along * record.span), uint4(0u), 0u, 0u };
    return record.first_row + (_step * v_681.rigs[rig].pose_rows);
}

static inline __attribute__((always_inline))
uint first_culled_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return first_culled_list(plan) + (plan.views * 2u);
}

static inline __attribute__((always_inline))
bool is_framed(thread const uint& index, constant Plan& plan)
{
    uint _382;
    if (index < plan.characters)
    {
        _382 = index;
    }
    else
    {
        _382 = index - plan.characters;
    }
    return _382 < plan.framed;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _401;
    if (index < plan.characters)
    {
        _401 = index / 4096u;
    }
    else
    {
        _401 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _401;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device Extensions& v_422, const device States& v_445)
{
    uint4 own = uint4(v_445.states[index].layers[0], v_445.states[index].layers[1], v_445.states[index].layers[2], v_445.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _484;
    if (true)
    {
        _484 = (head & 2147483648u) != 0u;
    }
    else
    {
        _484 = true;
    }
    if (_484)
    {
        uint param = index;
        uint _491;
        if (is_framed(param, plan))
        {
            uint param_1 = index;
            _491 = v_422.extensions[chunk_of(param_1, plan)];
        }
        else
        {
            _491 = 0u;
        }
        uint at = _491 + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_422.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_422.extensions[at + 1u];
            times.y = v_422.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_422.extensions[at + 3u];
            times.z = v_422.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_422.extensions[at + 5u];
            times.w = v_422.extensions[at + 6u];
        }
        flags = own.z;
        end = (at + 1u) + (2u * count);
    }
    uint4 each_mode = (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u);
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), each_mode, flags, end };
}

static inline __attribute__((always_inline))
int2 texel_of(thread const uint& row)
{
    return int2(int(row % 4096u), int(row / 4096u));
}

static inline __attribute__((always_inline))
float3 scale_of(thread const uint& index, const device States& v_445)
{
    return float3(v_445.states[index].scale[0], v_445.states[index].scale[1], v_445.states[index].scale[2]);
}

static inline __attribute__((always_inline))
uint first_row_of_chunk(thread const uint& index, constant Plan& plan, const device Extensions& v_422)
{
    uint param = index;
    return v_422.extensions[plan.chunks + chunk_of(param, plan)];
}

static inline __attribute__((always_inline))
uint4 details_of(thread const uint& index, thread const uint& head, thread const Layers& layers, thread const float3& scale, thread const uint& pose, constant Plan& plan, const device Extensions& v_422, const device States& v_445, const device Rigs& v_681)
{
    uint flags = layers.flags;
    bool _616;
    if (true)
    {
        _616 = (flags & 8u) != 0u;
    }
    else
    {
        _616 = true;
    }
    if (_616)
    {
        uint param = index;
        flags += (first_row_of_chunk(param, plan, v_422) << 8u);
    }
    flags |= (uint((head & 268435456u) != 0u) | (((head & 536870912u) != 0u) ? 2u : 0u));
    bool _643 = (flags & 192u) == 0u;
    bool _653;
    if (_643)
    {
        _653 = all(layers.modes < uint4(64u));
    }
    else
    {
        _653 = _643;
    }
    bool keeps_clips_scales = _653;
    bool _660;
    if (keeps_clips_scales)
    {
        _660 = scale.x > 0.0;
    }
    else
    {
        _660 = keeps_clips_scales;
    }
    bool _669;
    if (_660)
    {
        _669 = all(scale == scale.xxx);
    }
    else
    {
        _669 = _660;
    }
    bool _689;
    if (_669)
    {
        uint param_1 = head;
        _689 = v_681.rigs[rig_of(param_1)].is_conformal != 0u;
    }
    else
    {
        _689 = _669;
    }
    if (_689)
    {
        flags |= 32u;
    }
    return uint4(v_445.states[index].tint[0], v_445.states[index].tint[1], pose, flags);
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _1051 = layer < 4;
    bool _1059;
    if (_1051)
    {
        _1059 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _1059 = _1051;
    }
    return _1059;
}

static inline __attribute__((always_inline))
bool is_plain(thread const int& layer, thread Layers& layers)
{
    int param = layer;
    bool _1064 = in_use(param, layers);
    bool _1072;
    if (_1064)
    {
        _1072 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _1072 = _1064;
    }
    return _1072;
}

static inline __attribute__((always_inline))
uint begin_own(thread const uint& rank, constant Plan& plan, const device Extensions& v_422, const device States& v_445, const device Rigs& v_681, thread uint& rig, thread Layers& layers, const device Lists& v_1512, const device Keys& v_1551, constant Page& v_1567, texture2d<uint, access::write> instances, device Tally& v_1620)
{
    uint range = 2u * first_pose_list(plan);
    uint _1518;
    if (rank < v_1512.lists[range + 1u])
    {
        _1518 = v_1512.lists[v_1512.lists[range] + rank];
    }
    else
    {
        _1518 = 4294967295u;
    }
    uint index = _1518;
    if (index == 4294967295u)
    {
        return 4294967295u;
    }
    uint head = v_445.states[index].head;
    uint param = head;
    rig = rig_of(param);
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_422, v_445);
    uint pose = v_1551.keys[(plan.views * plan.characters) + index];
    if (v_681.rigs[rig].page == v_1567.page)
    {
        uint param_3 = (4u * index) + 3u;
        uint param_4 = index;
        uint param_5 = index;
        uint param_6 = head;
        Layers param_7 = layers;
        float3 param_8 = scale_of(param_4, v_445);
        uint param_9 = pose;
        instances.write(details_of(param_5, param_6, param_7, param_8, param_9, plan, v_422, v_445, v_681), uint2(texel_of(param_3)));
        int param_10 = 1;
        bool _1597 = in_use(param_10, layers);
        bool _1604;
        if (!_1597)
        {
            int param_11 = 0;
            _1604 = !is_plain(param_11, layers);
        }
        else
        {
            _1604 = _1597;
        }
        bool blends = _1604;
        uint _1610;
        if ((layers.flags & 64u) != 0u)
        {
            _1610 = 2u;
        }
        else
        {
            _1610 = uint(blends);
        }
        uint cause = _1610;
        uint _1627 = atomic_fetch_add_explicit((device atomic_uint*)&v_1620.tally[(2u + (rig * 3u)) + cause], 1u, memory_order_relaxed);
    }
    return pose;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_833)
{
    return as_type<float>(v_833.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Rigs& v_681, const device Words& v_833, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_681.rigs[rig].walk;
    uint clip = v_681.rigs[rig].timelines + (layers.clips[layer] * 6u);
    uint times = base + v_833.words[clip + 2u];
    uint last = v_833.words[clip + 3u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 5u;
    float shortcut = fast::clamp(time * time_of(param, v_833), 0.0, float((2u * last) + 1u));
    uint row = v_833.words[(base + v_833.words[clip + 4u]) + uint(shortcut)];
    for (;;)
    {
        bool _907 = row < last;
        bool _918;
        if (_907)
        {
            uint param_1 = (times + row) + 1u;
            _918 = time_of(param_1, v_833) <= time;
        }
        else
        {
            _918 = _907;
        }
        if (_918)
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
    float start = time_of(param_2, v_833);
    uint param_3 = times + next;
    float span = time_of(param_3, v_833) - start;
    slots[layer] = base + v_833.words[clip + 0u];
    rows_before[layer] = row * v_833.words[clip + 1u];
    rows_after[layer] = next * v_833.words[clip + 1u];
    float _973;
    if (span > 0.0)
    {
        _973 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _973 = 0.0;
    }
    fractions[layer] = _973;
}

static inline __attribute__((always_inline))
Walked load_branch(thread const uint& slot, thread spvUnsafeArray<Walked, 18>& branches)
{
    Walked _337;
    if (slot == 0u)
    {
        _337 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)) };
    }
    else
    {
        _337 = branches[slot];
    }
    return _337;
}

static inline __attribute__((always_inline))
void store_branch(thread const uint& slot, thread const Walked& walked, thread spvUnsafeArray<Walked, 18>& branches)
{
    branches[slot] = walked;
}

static inline __attribute__((always_inline))
Walked leave(thread const uint& from, thread const uint& to, thread Walked& last_walked, thread uint& last_slot, thread spvUnsafeArray<Walked, 18>& branches)
{
    if (from != last_slot)
    {
        uint param = from;
        last_walked = load_branch(param, branches);
    }
    else
    {
        if (to != from)
        {
            uint param_1 = from;
            Walked param_2 = last_walked;
            store_branch(param_1, param_2, branches);
        }
    }
    return last_walked;
}

static inline __attribute__((always_inline))
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_988, thread uint& values)
{
    uint _993;
    if (slot >= 2147483648u)
    {
        _993 = (slot - 2147483648u) + row;
    }
    else
    {
        _993 = slot;
    }
    return v_988.vectors[values + _993];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_833, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_988, thread uint& values)
{
    uint slot = v_833.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_988, values), value_in_row(param_2, param_3, v_988, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _296;
    if (dot(rotation, reference) < 0.0)
    {
        _296 = -rotation;
    }
    else
    {
        _296 = rotation;
    }
    return _296;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_833, thread uint4& slots, const device Vectors& v_988, thread uint& values)
{
    uint param = v_833.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_988, values);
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
Local blend_layers(thread const uint& joint, const device Rigs& v_681, const device Words& v_833, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_988, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _1090 = is_plain(param, layers);
        if (_1090)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_833, slots, rows_before, rows_after, fractions, v_988, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_833, slots, rows_before, rows_after, fractions, v_988, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_833, slots, rows_before, rows_after, fractions, v_988, values) * weight);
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
        bool _1138 = in_use(param_9, layers);
        if (_1138)
        {
            if (layer == 0)
            {
                rotation = v_988.vectors[values + channel];
                translation = v_988.vectors[(values + channel) + 1u];
                scale = v_988.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_833.words[(v_681.rigs[rig].masks + ((mask - 1u) * v_681.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_833, slots, rows_before, rows_after, fractions, v_988, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_833, slots, v_988, values);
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
                from_translation = at_start(param_22, param_23, v_833, slots, v_988, values);
                int param_24 = layer;
                uint param_25 = channel + 2u;
                from_scale = at_start(param_24, param_25, v_833, slots, v_988, values);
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
            translation += ((sample_channel(param_29, param_30, v_833, slots, rows_before, rows_after, fractions, v_988, values) - from_translation) * weight_1);
            int param_31 = layer;
            uint param_32 = channel + 2u;
            scale += ((sample_channel(param_31, param_32, v_833, slots, rows_before, rows_after, fractions, v_988, values) - from_scale) * weight_1);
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
float3x4 local_matrix(thread const uint& joint, const device Rigs& v_681, const device Words& v_833, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_988, thread uint& values)
{
    uint param = joint;
    Local local = blend_layers(param, v_681, v_833, rig, layers, slots, rows_before, rows_after, fractions, v_988, values);
    float3 param_1 = local.translation;
    float4 param_2 = local.rotation;
    float3 param_3 = local.scale;
    return affine(param_1, param_2, param_3);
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
void arrive(thread const Walked& walked, thread const uint& slot, thread Walked& last_walked, thread uint& last_slot)
{
    last_walked = walked;
    last_slot = slot;
}

static inline __attribute__((always_inline))
void write_row(thread const uint& row, thread const float4& value, texture2d<uint, access::write> poses)
{
    uint param = row;
    poses.write(as_type<uint4>(value), uint2(texel_of(param)));
}

static inline __attribute__((always_inline))
void write_joints(thread const uint& pose, thread Walked& last_walked, thread uint& last_slot, thread spvUnsafeArray<Walked, 18>& branches, const device Rigs& v_681, const device Words& v_833, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_988, thread uint& values, texture2d<uint, access::write> poses)
{
    uint joints = v_681.rigs[rig].joints;
    uint walk = v_681.rigs[rig].walk;
    uint inverse_binds = v_681.rigs[rig].inverse_binds;
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_833.words[walk + i];
        uint joint = _step & 65535u;
        uint param = (_step >> 16u) & 255u;
        uint param_1 = _step >> 24u;
        Walked _1677 = leave(param, param_1, last_walked, last_slot, branches);
        Walked walked = _1677;
        uint param_2 = joint;
        float3x4 param_3 = walked.model;
        float3x4 param_4 = local_matrix(param_2, v_681, v_833, rig, layers, slots, rows_before, rows_after, fractions, v_988, values);
        walked.model = compose(param_3, param_4);
        Walked param_5 = walked;
        uint param_6 = _step >> 24u;
        arrive(param_5, param_6, last_walked, last_slot);
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_7 = walked.model;
        float3x4 param_8 = float3x4(float4(v_988.vectors[bind]), float4(v_988.vectors[bind + 1u]), float4(v_988.vectors[bind + 2u]));
        float3x4 matrix = compose(param_7, param_8);
        for (uint row = 0u; row < 3u; row++)
        {
            uint param_9 = (pose + (3u * joint)) + row;
            float4 param_10 = matrix[row];
            write_row(param_9, param_10, poses);
        }
    }
}

static inline __attribute__((always_inline))
float morph_weight(thread const uint& channel, const device Words& v_833, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_988, thread uint& values)
{
    int param = 0;
    float _1307;
    if (is_plain(param, layers))
    {
        _1307 = 0.0;
    }
    else
    {
        _1307 = ((device float*)&v_988.vectors[values + channel])[0u];
    }
    float weight = _1307;
    int layer = 0;
    float _1343;
    for (;;)
    {
        int param_1 = layer;
        bool _1325 = in_use(param_1, layers);
        if (_1325)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _1338;
            if (!additive)
            {
                int param_2 = layer;
                _1338 = is_plain(param_2, layers);
            }
            else
            {
                _1338 = additive;
            }
            if (_1338)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _1343 = at_start(param_3, param_4, v_833, slots, v_988, values).x;
                }
                else
                {
                    _1343 = 0.0;
                }
                float origin = _1343;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_833, slots, rows_before, rows_after, fractions, v_988, values).x - origin) * layers.weights[layer]);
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

static inline __attribute__((always_inline))
void write_morph_weights(thread const uint& pose, const device Rigs& v_681, const device Words& v_833, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_988, thread uint& values, texture2d<uint, access::write> poses)
{
    uint channels = 3u * v_681.rigs[rig].joints;
    uint morphs = v_681.rigs[rig].morphs;
    float4 row = float4(0.0);
    for (uint morph = 0u; morph < morphs; morph++)
    {
        uint param = channels + morph;
        float weight = morph_weight(param, v_833, layers, slots, rows_before, rows_after, fractions, v_988, values);
        row = select(row, float4(weight), uint4(morph % 4u) == uint4(0u, 1u, 2u, 3u));
        bool _1791 = (morph % 4u) == 3u;
        bool _1799;
        if (!_1791)
        {
            _1799 = (morph + 1u) == morphs;
        }
        else
        {
            _1799 = _1791;
        }
        if (_1799)
        {
            uint param_1 = (pose + channels) + (morph / 4u);
            float4 param_2 = row;
            write_row(param_1, param_2, poses);
        }
    }
}

kernel void main0(constant Plan& plan [[buffer(0)]], constant Page& v_1567 [[buffer(1)]], const device States& v_445 [[buffer(2)]], const device Extensions& v_422 [[buffer(3)]], const device Rigs& v_681 [[buffer(4)]], const device Clips& v_1406 [[buffer(5)]], const device Words& v_833 [[buffer(6)]], const device Vectors& v_988 [[buffer(7)]], const device Lists& v_1512 [[buffer(8)]], const device Keys& v_1551 [[buffer(9)]], device Cells& v_1377 [[buffer(10)]], device Tally& v_1620 [[buffer(11)]], texture2d<uint, access::write> poses [[texture(0)]], texture2d<uint, access::write> instances [[texture(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    Walked last_walked = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)) };
    uint last_slot = 0u;
    uint thread0 = gl_GlobalInvocationID.x;
    spvUnsafeArray<Walked, 18> branches;
    uint rig;
    Layers layers;
    uint4 slots;
    uint4 rows_before;
    uint4 rows_after;
    float4 fractions;
    uint values;
    uint _1827;
    if (thread0 < plan.shared_poses)
    {
        uint param = thread0;
        uint _1832 = begin_shared(param, plan, v_681, rig, layers, v_1377, v_1406);
        _1827 = _1832;
    }
    else
    {
        uint param_1 = thread0 - plan.shared_poses;
        uint _1839 = begin_own(param_1, plan, v_422, v_445, v_681, rig, layers, v_1512, v_1551, v_1567, instances, v_1620);
        _1827 = _1839;
    }
    uint pose = _1827;
    bool _1842 = pose == 4294967295u;
    bool _1852;
    if (!_1842)
    {
        _1852 = v_681.rigs[rig].page != v_1567.page;
    }
    else
    {
        _1852 = _1842;
    }
    if (_1852)
    {
        return;
    }
    values = v_681.rigs[rig].values;
    int layer = 0;
    for (;;)
    {
        int param_2 = layer;
        bool _1868 = in_use(param_2, layers);
        if (_1868)
        {
            int param_3 = layer;
            locate(param_3, v_681, v_833, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint param_4 = pose;
    write_joints(param_4, last_walked, last_slot, branches, v_681, v_833, rig, layers, slots, rows_before, rows_after, fractions, v_988, values, poses);
    uint param_5 = pose;
    write_morph_weights(param_5, v_681, v_833, rig, layers, slots, rows_before, rows_after, fractions, v_988, values, poses);
}
