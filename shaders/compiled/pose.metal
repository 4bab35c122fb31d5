// Written by `cargo shaders`. Digest: f6f4688f23d7e3855edbad9ebc1d9b7e93911e84a9d1ca14ef1168c2b3437c90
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
uint begin_shared(thread const uint& shared_pose, constant Plan& plan, const device Rigs& v_699, thread uint& rig, thread Layers& layers, device Cells& v_1395, const device Clips& v_1424)
{
    uint param = shared_pose;
    uint request = v_1395.cells[request_cell(param, plan)];
    if (request == 0u)
    {
        return 4294967295u;
    }
    uint param_1 = request;
    rig = rig_of(param_1);
    uint clip = request & 65535u;
    uint _1430 = v_699.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_1424.clips[_1430].center);
    record.error = v_1424.clips[_1430].error;
    record.half_size = float3(v_1424.clips[_1430].half_size);
    record.span = v_1424.clips[_1430].span;
    record.steps = v_1424.clips[_1430].steps;
    record.first_pose = v_1424.clips[_1430].first_pose;
    record.first_row = v_1424.clips[_1430].first_row;
    record.request = v_1424.clips[_1430].request;
    record.duration = v_1424.clips[_1430].duration;
    record.padding[0] = v_1424.clips[_1430].padding[0];
    record.padding[1] = v_1424.clips[_1430].padding[1];
    record.padding[2] = v_1424.clips[_1430].padding[2];
    record.far_bounds[0] = v_1424.clips[_1430].far_bounds[0];
    record.far_bounds[1] = v_1424.clips[_1430].far_bounds[1];
    record.far_bounds[2] = v_1424.clips[_1430].far_bounds[2];
    record.far_bounds[3] = v_1424.clips[_1430].far_bounds[3];
    record.far_bounds[4] = v_1424.clips[_1430].far_bounds[4];
    record.far_bounds[5] = v_1424.clips[_1430].far_bounds[5];
    uint _step = shared_pose - record.first_pose;
    float _1489;
    if (_step < record.steps)
    {
        _1489 = float(_step) / float(record.steps);
    }
    else
    {
        _1489 = float(min(_step, 1u));
    }
    float along = _1489;
    layers = Layers{ uint4(clip, 0u, 0u, 0u), float4(1.0, 0.0, 0.0, 0.0), float4(along * record.span), uint4(0u), 0u, 0u };
    return record.first_row + (_step * v_699.rigs[rig].pose_rows);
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
    uint _401;
    if (index < plan.characters)
    {
        _401 = index;
    }
    else
    {
        _401 = index - plan.characters;
    }
    return _401 < plan.framed;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _420;
    if (index < plan.characters)
    {
        _420 = index / 4096u;
    }
    else
    {
        _420 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _420;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device Extensions& v_441, const device States& v_464)
{
    uint4 own = uint4(v_464.states[index].layers[0], v_464.states[index].layers[1], v_464.states[index].layers[2], v_464.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _503;
    if (true)
    {
        _503 = (head & 2147483648u) != 0u;
    }
    else
    {
        _503 = true;
    }
    if (_503)
    {
        uint param = index;
        uint _510;
        if (is_framed(param, plan))
        {
            uint param_1 = index;
            _510 = v_441.extensions[chunk_of(param_1, plan)];
        }
        else
        {
            _510 = 0u;
        }
        uint at = _510 + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_441.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_441.extensions[at + 1u];
            times.y = v_441.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_441.extensions[at + 3u];
            times.z = v_441.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_441.extensions[at + 5u];
            times.w = v_441.extensions[at + 6u];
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
float3 scale_of(thread const uint& index, const device States& v_464)
{
    return float3(v_464.states[index].scale[0], v_464.states[index].scale[1], v_464.states[index].scale[2]);
}

static inline __attribute__((always_inline))
uint first_row_of_chunk(thread const uint& index, constant Plan& plan, const device Extensions& v_441)
{
    uint param = index;
    return v_441.extensions[plan.chunks + chunk_of(param, plan)];
}

static inline __attribute__((always_inline))
uint4 details_of(thread const uint& index, thread const uint& head, thread const Layers& layers, thread const float3& scale, thread const uint& pose, constant Plan& plan, const device Extensions& v_441, const device States& v_464, const device Rigs& v_699)
{
    uint flags = layers.flags;
    bool _634;
    if (true)
    {
        _634 = (flags & 8u) != 0u;
    }
    else
    {
        _634 = true;
    }
    if (_634)
    {
        uint param = index;
        flags += (first_row_of_chunk(param, plan, v_441) << 8u);
    }
    flags |= (uint((head & 268435456u) != 0u) | (((head & 536870912u) != 0u) ? 2u : 0u));
    bool _661 = (flags & 192u) == 0u;
    bool _671;
    if (_661)
    {
        _671 = all(layers.modes < uint4(64u));
    }
    else
    {
        _671 = _661;
    }
    bool keeps_clips_scales = _671;
    bool _678;
    if (keeps_clips_scales)
    {
        _678 = scale.x > 0.0;
    }
    else
    {
        _678 = keeps_clips_scales;
    }
    bool _687;
    if (_678)
    {
        _687 = all(scale == scale.xxx);
    }
    else
    {
        _687 = _678;
    }
    bool _707;
    if (_687)
    {
        uint param_1 = head;
        _707 = v_699.rigs[rig_of(param_1)].is_conformal != 0u;
    }
    else
    {
        _707 = _687;
    }
    if (_707)
    {
        flags |= 32u;
    }
    return uint4(v_464.states[index].tint[0], v_464.states[index].tint[1], pose, flags);
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _1069 = layer < 4;
    bool _1077;
    if (_1069)
    {
        _1077 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _1077 = _1069;
    }
    return _1077;
}

static inline __attribute__((always_inline))
bool is_plain(thread const int& layer, thread Layers& layers)
{
    int param = layer;
    bool _1082 = in_use(param, layers);
    bool _1090;
    if (_1082)
    {
        _1090 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _1090 = _1082;
    }
    return _1090;
}

static inline __attribute__((always_inline))
uint begin_own(thread const uint& rank, constant Plan& plan, const device Extensions& v_441, const device States& v_464, const device Rigs& v_699, thread uint& rig, thread Layers& layers, const device Lists& v_1530, const device Keys& v_1569, constant Page& v_1585, texture2d<uint, access::write> instances, device Tally& v_1638)
{
    uint range = 2u * first_pose_list(plan);
    uint _1536;
    if (rank < v_1530.lists[range + 1u])
    {
        _1536 = v_1530.lists[v_1530.lists[range] + rank];
    }
    else
    {
        _1536 = 4294967295u;
    }
    uint index = _1536;
    if (index == 4294967295u)
    {
        return 4294967295u;
    }
    uint head = v_464.states[index].head;
    uint param = head;
    rig = rig_of(param);
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_441, v_464);
    uint pose = v_1569.keys[(plan.views * plan.characters) + index];
    if (v_699.rigs[rig].page == v_1585.page)
    {
        uint param_3 = (4u * index) + 3u;
        uint param_4 = index;
        uint param_5 = index;
        uint param_6 = head;
        Layers param_7 = layers;
        float3 param_8 = scale_of(param_4, v_464);
        uint param_9 = pose;
        instances.write(details_of(param_5, param_6, param_7, param_8, param_9, plan, v_441, v_464, v_699), uint2(texel_of(param_3)));
        int param_10 = 1;
        bool _1615 = in_use(param_10, layers);
        bool _1622;
        if (!_1615)
        {
            int param_11 = 0;
            _1622 = !is_plain(param_11, layers);
        }
        else
        {
            _1622 = _1615;
        }
        bool blends = _1622;
        uint _1628;
        if ((layers.flags & 64u) != 0u)
        {
            _1628 = 2u;
        }
        else
        {
            _1628 = uint(blends);
        }
        uint cause = _1628;
        uint _1645 = atomic_fetch_add_explicit((device atomic_uint*)&v_1638.tally[(2u + (rig * 3u)) + cause], 1u, memory_order_relaxed);
    }
    return pose;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_851)
{
    return as_type<float>(v_851.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Rigs& v_699, const device Words& v_851, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_699.rigs[rig].walk;
    uint clip = v_699.rigs[rig].timelines + (layers.clips[layer] * 6u);
    uint times = base + v_851.words[clip + 2u];
    uint last = v_851.words[clip + 3u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 5u;
    float shortcut = fast::clamp(time * time_of(param, v_851), 0.0, float((2u * last) + 1u));
    uint row = v_851.words[(base + v_851.words[clip + 4u]) + uint(shortcut)];
    for (;;)
    {
        bool _925 = row < last;
        bool _936;
        if (_925)
        {
            uint param_1 = (times + row) + 1u;
            _936 = time_of(param_1, v_851) <= time;
        }
        else
        {
            _936 = _925;
        }
        if (_936)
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
    float start = time_of(param_2, v_851);
    uint param_3 = times + next;
    float span = time_of(param_3, v_851) - start;
    slots[layer] = base + v_851.words[clip + 0u];
    rows_before[layer] = row * v_851.words[clip + 1u];
    rows_after[layer] = next * v_851.words[clip + 1u];
    float _991;
    if (span > 0.0)
    {
        _991 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _991 = 0.0;
    }
    fractions[layer] = _991;
}

static inline __attribute__((always_inline))
Walked load_branch(thread const uint& slot, thread Walked& branch_1, thread Walked& branch_2, thread Walked& branch_3)
{
    Walked walked = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)) };
    if (slot == 1u)
    {
        walked = branch_1;
    }
    if (slot == 2u)
    {
        walked = branch_2;
    }
    if (slot == 3u)
    {
        walked = branch_3;
    }
    return walked;
}

static inline __attribute__((always_inline))
void store_branch(thread const uint& slot, thread const Walked& walked, thread Walked& branch_1, thread Walked& branch_2, thread Walked& branch_3)
{
    if (slot == 1u)
    {
        branch_1 = walked;
    }
    if (slot == 2u)
    {
        branch_2 = walked;
    }
    if (slot == 3u)
    {
        branch_3 = walked;
    }
}

static inline __attribute__((always_inline))
Walked leave(thread const uint& from, thread const uint& to, thread Walked& last_walked, thread uint& last_slot, thread Walked& branch_1, thread Walked& branch_2, thread Walked& branch_3)
{
    if (from != last_slot)
    {
        uint param = from;
        last_walked = load_branch(param, branch_1, branch_2, branch_3);
    }
    else
    {
        if (to != from)
        {
            uint param_1 = from;
            Walked param_2 = last_walked;
            store_branch(param_1, param_2, branch_1, branch_2, branch_3);
        }
    }
    return last_walked;
}

static inline __attribute__((always_inline))
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_1006, thread uint& values)
{
    uint _1011;
    if (slot >= 2147483648u)
    {
        _1011 = (slot - 2147483648u) + row;
    }
    else
    {
        _1011 = slot;
    }
    return v_1006.vectors[values + _1011];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_851, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1006, thread uint& values)
{
    uint slot = v_851.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_1006, values), value_in_row(param_2, param_3, v_1006, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _299;
    if (dot(rotation, reference) < 0.0)
    {
        _299 = -rotation;
    }
    else
    {
        _299 = rotation;
    }
    return _299;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_851, thread uint4& slots, const device Vectors& v_1006, thread uint& values)
{
    uint param = v_851.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_1006, values);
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
Local blend_layers(thread const uint& joint, const device Rigs& v_699, const device Words& v_851, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1006, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _1108 = is_plain(param, layers);
        if (_1108)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_851, slots, rows_before, rows_after, fractions, v_1006, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_851, slots, rows_before, rows_after, fractions, v_1006, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_851, slots, rows_before, rows_after, fractions, v_1006, values) * weight);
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
        bool _1156 = in_use(param_9, layers);
        if (_1156)
        {
            if (layer == 0)
            {
                rotation = v_1006.vectors[values + channel];
                translation = v_1006.vectors[(values + channel) + 1u];
                scale = v_1006.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_851.words[(v_699.rigs[rig].masks + ((mask - 1u) * v_699.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_851, slots, rows_before, rows_after, fractions, v_1006, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_851, slots, v_1006, values);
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
                from_translation = at_start(param_22, param_23, v_851, slots, v_1006, values);
                int param_24 = layer;
                uint param_25 = channel + 2u;
                from_scale = at_start(param_24, param_25, v_851, slots, v_1006, values);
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
            translation += ((sample_channel(param_29, param_30, v_851, slots, rows_before, rows_after, fractions, v_1006, values) - from_translation) * weight_1);
            int param_31 = layer;
            uint param_32 = channel + 2u;
            scale += ((sample_channel(param_31, param_32, v_851, slots, rows_before, rows_after, fractions, v_1006, values) - from_scale) * weight_1);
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
float3x4 local_matrix(thread const uint& joint, const device Rigs& v_699, const device Words& v_851, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1006, thread uint& values)
{
    uint param = joint;
    Local local = blend_layers(param, v_699, v_851, rig, layers, slots, rows_before, rows_after, fractions, v_1006, values);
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
void write_joints(thread const uint& pose, thread Walked& last_walked, thread uint& last_slot, thread Walked& branch_1, thread Walked& branch_2, thread Walked& branch_3, const device Rigs& v_699, const device Words& v_851, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1006, thread uint& values, texture2d<uint, access::write> poses)
{
    uint joints = v_699.rigs[rig].joints;
    uint walk = v_699.rigs[rig].walk;
    uint inverse_binds = v_699.rigs[rig].inverse_binds;
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_851.words[walk + i];
        uint joint = _step & 65535u;
        uint param = (_step >> 16u) & 255u;
        uint param_1 = _step >> 24u;
        Walked _1695 = leave(param, param_1, last_walked, last_slot, branch_1, branch_2, branch_3);
        Walked walked = _1695;
        uint param_2 = joint;
        float3x4 param_3 = walked.model;
        float3x4 param_4 = local_matrix(param_2, v_699, v_851, rig, layers, slots, rows_before, rows_after, fractions, v_1006, values);
        walked.model = compose(param_3, param_4);
        Walked param_5 = walked;
        uint param_6 = _step >> 24u;
        arrive(param_5, param_6, last_walked, last_slot);
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_7 = walked.model;
        float3x4 param_8 = float3x4(float4(v_1006.vectors[bind]), float4(v_1006.vectors[bind + 1u]), float4(v_1006.vectors[bind + 2u]));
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
float morph_weight(thread const uint& channel, const device Words& v_851, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1006, thread uint& values)
{
    int param = 0;
    float _1325;
    if (is_plain(param, layers))
    {
        _1325 = 0.0;
    }
    else
    {
        _1325 = ((device float*)&v_1006.vectors[values + channel])[0u];
    }
    float weight = _1325;
    int layer = 0;
    float _1361;
    for (;;)
    {
        int param_1 = layer;
        bool _1343 = in_use(param_1, layers);
        if (_1343)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _1356;
            if (!additive)
            {
                int param_2 = layer;
                _1356 = is_plain(param_2, layers);
            }
            else
            {
                _1356 = additive;
            }
            if (_1356)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _1361 = at_start(param_3, param_4, v_851, slots, v_1006, values).x;
                }
                else
                {
                    _1361 = 0.0;
                }
                float origin = _1361;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_851, slots, rows_before, rows_after, fractions, v_1006, values).x - origin) * layers.weights[layer]);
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
void write_morph_weights(thread const uint& pose, const device Rigs& v_699, const device Words& v_851, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1006, thread uint& values, texture2d<uint, access::write> poses)
{
    uint channels = 3u * v_699.rigs[rig].joints;
    uint morphs = v_699.rigs[rig].morphs;
    float4 row = float4(0.0);
    for (uint morph = 0u; morph < morphs; morph++)
    {
        uint param = channels + morph;
        float weight = morph_weight(param, v_851, layers, slots, rows_before, rows_after, fractions, v_1006, values);
        row = select(row, float4(weight), uint4(morph % 4u) == uint4(0u, 1u, 2u, 3u));
        bool _1809 = (morph % 4u) == 3u;
        bool _1817;
        if (!_1809)
        {
            _1817 = (morph + 1u) == morphs;
        }
        else
        {
            _1817 = _1809;
        }
        if (_1817)
        {
            uint param_1 = (pose + channels) + (morph / 4u);
            float4 param_2 = row;
            write_row(param_1, param_2, poses);
        }
    }
}

kernel void main0(constant Plan& plan [[buffer(0)]], constant Page& v_1585 [[buffer(1)]], const device States& v_464 [[buffer(2)]], const device Extensions& v_441 [[buffer(3)]], const device Rigs& v_699 [[buffer(4)]], const device Clips& v_1424 [[buffer(5)]], const device Words& v_851 [[buffer(6)]], const device Vectors& v_1006 [[buffer(7)]], const device Lists& v_1530 [[buffer(8)]], const device Keys& v_1569 [[buffer(9)]], device Cells& v_1395 [[buffer(10)]], device Tally& v_1638 [[buffer(11)]], texture2d<uint, access::write> poses [[texture(0)]], texture2d<uint, access::write> instances [[texture(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    Walked last_walked = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)) };
    uint last_slot = 0u;
    Walked branch_1 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)) };
    Walked branch_2 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)) };
    Walked branch_3 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)) };
    uint thread0 = gl_GlobalInvocationID.x;
    uint rig;
    Layers layers;
    uint4 slots;
    uint4 rows_before;
    uint4 rows_after;
    float4 fractions;
    uint values;
    uint _1845;
    if (thread0 < plan.shared_poses)
    {
        uint param = thread0;
        uint _1850 = begin_shared(param, plan, v_699, rig, layers, v_1395, v_1424);
        _1845 = _1850;
    }
    else
    {
        uint param_1 = thread0 - plan.shared_poses;
        uint _1857 = begin_own(param_1, plan, v_441, v_464, v_699, rig, layers, v_1530, v_1569, v_1585, instances, v_1638);
        _1845 = _1857;
    }
    uint pose = _1845;
    bool _1860 = pose == 4294967295u;
    bool _1870;
    if (!_1860)
    {
        _1870 = v_699.rigs[rig].page != v_1585.page;
    }
    else
    {
        _1870 = _1860;
    }
    if (_1870)
    {
        return;
    }
    values = v_699.rigs[rig].values;
    int layer = 0;
    for (;;)
    {
        int param_2 = layer;
        bool _1886 = in_use(param_2, layers);
        if (_1886)
        {
            int param_3 = layer;
            locate(param_3, v_699, v_851, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint param_4 = pose;
    write_joints(param_4, last_walked, last_slot, branch_1, branch_2, branch_3, v_699, v_851, rig, layers, slots, rows_before, rows_after, fractions, v_1006, values, poses);
    uint param_5 = pose;
    write_morph_weights(param_5, v_699, v_851, rig, layers, slots, rows_before, rows_after, fractions, v_1006, values, poses);
}
