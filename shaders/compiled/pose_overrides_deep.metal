// Written by `cargo shaders`. Digest: 58590eda0cf07b411fe0bf491a9af9f3921b4edbe5351bc0a56a62c3af402543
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
    float2x4 limb;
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
uint begin_shared(thread const uint& shared_pose, constant Plan& plan, const device Rigs& v_880, thread uint& rig, thread Layers& layers, device Cells& v_2811, const device Clips& v_2840)
{
    uint param = shared_pose;
    uint request = v_2811.cells[request_cell(param, plan)];
    if (request == 0u)
    {
        return 4294967295u;
    }
    uint param_1 = request;
    rig = rig_of(param_1);
    uint clip = request & 65535u;
    uint _2846 = v_880.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_2840.clips[_2846].center);
    record.error = v_2840.clips[_2846].error;
    record.half_size = float3(v_2840.clips[_2846].half_size);
    record.span = v_2840.clips[_2846].span;
    record.steps = v_2840.clips[_2846].steps;
    record.first_pose = v_2840.clips[_2846].first_pose;
    record.first_row = v_2840.clips[_2846].first_row;
    record.request = v_2840.clips[_2846].request;
    record.duration = v_2840.clips[_2846].duration;
    record.padding[0] = v_2840.clips[_2846].padding[0];
    record.padding[1] = v_2840.clips[_2846].padding[1];
    record.padding[2] = v_2840.clips[_2846].padding[2];
    record.far_bounds[0] = v_2840.clips[_2846].far_bounds[0];
    record.far_bounds[1] = v_2840.clips[_2846].far_bounds[1];
    record.far_bounds[2] = v_2840.clips[_2846].far_bounds[2];
    record.far_bounds[3] = v_2840.clips[_2846].far_bounds[3];
    record.far_bounds[4] = v_2840.clips[_2846].far_bounds[4];
    record.far_bounds[5] = v_2840.clips[_2846].far_bounds[5];
    uint _step = shared_pose - record.first_pose;
    float _2905;
    if (_step < record.steps)
    {
        _2905 = float(_step) / float(record.steps);
    }
    else
    {
        _2905 = float(min(_step, 1u));
    }
    float along = _2905;
    layers = Layers{ uint4(clip, 0u, 0u, 0u), float4(1.0, 0.0, 0.0, 0.0), float4(along * record.span), uint4(0u), 0u, 0u };
    return record.first_row + (_step * v_880.rigs[rig].pose_rows);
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
    uint _581;
    if (index < plan.characters)
    {
        _581 = index;
    }
    else
    {
        _581 = index - plan.characters;
    }
    return _581 < plan.framed;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _600;
    if (index < plan.characters)
    {
        _600 = index / 4096u;
    }
    else
    {
        _600 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _600;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device Extensions& v_621, const device States& v_644)
{
    uint4 own = uint4(v_644.states[index].layers[0], v_644.states[index].layers[1], v_644.states[index].layers[2], v_644.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _683;
    if (true)
    {
        _683 = (head & 2147483648u) != 0u;
    }
    else
    {
        _683 = true;
    }
    if (_683)
    {
        uint param = index;
        uint _690;
        if (is_framed(param, plan))
        {
            uint param_1 = index;
            _690 = v_621.extensions[chunk_of(param_1, plan)];
        }
        else
        {
            _690 = 0u;
        }
        uint at = _690 + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_621.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_621.extensions[at + 1u];
            times.y = v_621.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_621.extensions[at + 3u];
            times.z = v_621.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_621.extensions[at + 5u];
            times.w = v_621.extensions[at + 6u];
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
float3 scale_of(thread const uint& index, const device States& v_644)
{
    return float3(v_644.states[index].scale[0], v_644.states[index].scale[1], v_644.states[index].scale[2]);
}

static inline __attribute__((always_inline))
uint first_row_of_chunk(thread const uint& index, constant Plan& plan, const device Extensions& v_621)
{
    uint param = index;
    return v_621.extensions[plan.chunks + chunk_of(param, plan)];
}

static inline __attribute__((always_inline))
uint4 details_of(thread const uint& index, thread const uint& head, thread const Layers& layers, thread const float3& scale, thread const uint& pose, constant Plan& plan, const device Extensions& v_621, const device States& v_644, const device Rigs& v_880)
{
    uint flags = layers.flags;
    bool _815;
    if (true)
    {
        _815 = (flags & 8u) != 0u;
    }
    else
    {
        _815 = true;
    }
    if (_815)
    {
        uint param = index;
        flags += (first_row_of_chunk(param, plan, v_621) << 8u);
    }
    flags |= (uint((head & 268435456u) != 0u) | (((head & 536870912u) != 0u) ? 2u : 0u));
    bool _842 = (flags & 192u) == 0u;
    bool _852;
    if (_842)
    {
        _852 = all(layers.modes < uint4(64u));
    }
    else
    {
        _852 = _842;
    }
    bool keeps_clips_scales = _852;
    bool _859;
    if (keeps_clips_scales)
    {
        _859 = scale.x > 0.0;
    }
    else
    {
        _859 = keeps_clips_scales;
    }
    bool _868;
    if (_859)
    {
        _868 = all(scale == scale.xxx);
    }
    else
    {
        _868 = _859;
    }
    bool _888;
    if (_868)
    {
        uint param_1 = head;
        _888 = v_880.rigs[rig_of(param_1)].is_conformal != 0u;
    }
    else
    {
        _888 = _868;
    }
    if (_888)
    {
        flags |= 32u;
    }
    return uint4(v_644.states[index].tint[0], v_644.states[index].tint[1], pose, flags);
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _1249 = layer < 4;
    bool _1257;
    if (_1249)
    {
        _1257 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _1257 = _1249;
    }
    return _1257;
}

static inline __attribute__((always_inline))
bool is_plain(thread const int& layer, thread Layers& layers)
{
    int param = layer;
    bool _1262 = in_use(param, layers);
    bool _1270;
    if (_1262)
    {
        _1270 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _1270 = _1262;
    }
    return _1270;
}

static inline __attribute__((always_inline))
uint begin_own(thread const uint& rank, constant Plan& plan, const device Extensions& v_621, const device States& v_644, const device Rigs& v_880, thread uint& rig, thread Layers& layers, const device Lists& v_2946, const device Keys& v_2985, constant Page& v_3001, texture2d<uint, access::write> instances, device Tally& v_3054)
{
    uint range = 2u * first_pose_list(plan);
    uint _2952;
    if (rank < v_2946.lists[range + 1u])
    {
        _2952 = v_2946.lists[v_2946.lists[range] + rank];
    }
    else
    {
        _2952 = 4294967295u;
    }
    uint index = _2952;
    if (index == 4294967295u)
    {
        return 4294967295u;
    }
    uint head = v_644.states[index].head;
    uint param = head;
    rig = rig_of(param);
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_621, v_644);
    uint pose = v_2985.keys[(plan.views * plan.characters) + index];
    if (v_880.rigs[rig].page == v_3001.page)
    {
        uint param_3 = (4u * index) + 3u;
        uint param_4 = index;
        uint param_5 = index;
        uint param_6 = head;
        Layers param_7 = layers;
        float3 param_8 = scale_of(param_4, v_644);
        uint param_9 = pose;
        instances.write(details_of(param_5, param_6, param_7, param_8, param_9, plan, v_621, v_644, v_880), uint2(texel_of(param_3)));
        int param_10 = 1;
        bool _3031 = in_use(param_10, layers);
        bool _3038;
        if (!_3031)
        {
            int param_11 = 0;
            _3038 = !is_plain(param_11, layers);
        }
        else
        {
            _3038 = _3031;
        }
        bool blends = _3038;
        uint _3044;
        if ((layers.flags & 64u) != 0u)
        {
            _3044 = 2u;
        }
        else
        {
            _3044 = uint(blends);
        }
        uint cause = _3044;
        uint _3061 = atomic_fetch_add_explicit((device atomic_uint*)&v_3054.tally[(2u + (rig * 3u)) + cause], 1u, memory_order_relaxed);
    }
    return pose;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_1031)
{
    return as_type<float>(v_1031.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_880.rigs[rig].walk;
    uint clip = v_880.rigs[rig].timelines + (layers.clips[layer] * 6u);
    uint times = base + v_1031.words[clip + 2u];
    uint last = v_1031.words[clip + 3u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 5u;
    float shortcut = fast::clamp(time * time_of(param, v_1031), 0.0, float((2u * last) + 1u));
    uint row = v_1031.words[(base + v_1031.words[clip + 4u]) + uint(shortcut)];
    for (;;)
    {
        bool _1105 = row < last;
        bool _1116;
        if (_1105)
        {
            uint param_1 = (times + row) + 1u;
            _1116 = time_of(param_1, v_1031) <= time;
        }
        else
        {
            _1116 = _1105;
        }
        if (_1116)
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
    float start = time_of(param_2, v_1031);
    uint param_3 = times + next;
    float span = time_of(param_3, v_1031) - start;
    slots[layer] = base + v_1031.words[clip + 0u];
    rows_before[layer] = row * v_1031.words[clip + 1u];
    rows_after[layer] = next * v_1031.words[clip + 1u];
    float _1171;
    if (span > 0.0)
    {
        _1171 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _1171 = 0.0;
    }
    fractions[layer] = _1171;
}

static inline __attribute__((always_inline))
uint joint_of(thread const uint& at, const device Extensions& v_621)
{
    return v_621.extensions[at] & 65535u;
}

static inline __attribute__((always_inline))
uint bit_of(thread const uint& joint)
{
    return 1u << (joint & 31u);
}

static inline __attribute__((always_inline))
uint kind_of(thread const uint& at, const device Extensions& v_621)
{
    return (v_621.extensions[at] >> 16u) & 255u;
}

static inline __attribute__((always_inline))
uint parent_of(thread const uint& joint, const device Rigs& v_880, const device Words& v_1031, thread uint& rig)
{
    return v_1031.words[v_880.rigs[rig].parents + joint];
}

static inline __attribute__((always_inline))
uint after(thread const uint& at, const device Extensions& v_621)
{
    return at + (v_621.extensions[at] >> 24u);
}

static inline __attribute__((always_inline))
void begin_overrides(const device Extensions& v_621, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint& first_weight, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    touched = 0u;
    overrides_end = 0u;
    first_override = 0u;
    first_weight = 0u;
    if ((layers.flags & 64u) != 0u)
    {
        uint counts = v_621.extensions[layers.end + 0u];
        first_weight = layers.end + 3u;
        first_override = first_weight + (2u * (counts >> 16u));
        overrides_end = first_override + (counts & 65535u);
    }
    uint _2121;
    uint param_4;
    uint param_5;
    for (uint at = first_override; at < overrides_end; param_5 = at, at = after(param_5, v_621))
    {
        uint param = at;
        uint top = joint_of(param, v_621);
        uint param_1 = top;
        touched |= bit_of(param_1);
        uint param_2 = at;
        if (kind_of(param_2, v_621) >= 4u)
        {
            _2121 = v_621.extensions[at + 2u] & 65535u;
        }
        else
        {
            _2121 = top;
        }
        for (uint joint = _2121; joint != top; param_4 = joint, joint = parent_of(param_4, v_880, v_1031, rig))
        {
            uint param_3 = joint;
            touched |= bit_of(param_3);
        }
    }
}

static inline __attribute__((always_inline))
Walked load_branch(thread const uint& slot, thread spvUnsafeArray<Walked, 18>& branches)
{
    Walked _536;
    if (slot == 0u)
    {
        _536 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)), float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0)) };
    }
    else
    {
        _536 = branches[slot];
    }
    return _536;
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
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_1186, thread uint& values)
{
    uint _1191;
    if (slot >= 2147483648u)
    {
        _1191 = (slot - 2147483648u) + row;
    }
    else
    {
        _1191 = slot;
    }
    return v_1186.vectors[values + _1191];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_1031, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values)
{
    uint slot = v_1031.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_1186, values), value_in_row(param_2, param_3, v_1186, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _451;
    if (dot(rotation, reference) < 0.0)
    {
        _451 = -rotation;
    }
    else
    {
        _451 = rotation;
    }
    return _451;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_1031, thread uint4& slots, const device Vectors& v_1186, thread uint& values)
{
    uint param = v_1031.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_1186, values);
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
Local blend_layers(thread const uint& joint, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _1288 = is_plain(param, layers);
        if (_1288)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_1031, slots, rows_before, rows_after, fractions, v_1186, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_1031, slots, rows_before, rows_after, fractions, v_1186, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_1031, slots, rows_before, rows_after, fractions, v_1186, values) * weight);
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
        bool _1336 = in_use(param_9, layers);
        if (_1336)
        {
            if (layer == 0)
            {
                rotation = v_1186.vectors[values + channel];
                translation = v_1186.vectors[(values + channel) + 1u];
                scale = v_1186.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_1031.words[(v_880.rigs[rig].masks + ((mask - 1u) * v_880.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_1031, slots, rows_before, rows_after, fractions, v_1186, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_1031, slots, v_1186, values);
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
                from_translation = at_start(param_22, param_23, v_1031, slots, v_1186, values);
                int param_24 = layer;
                uint param_25 = channel + 2u;
                from_scale = at_start(param_24, param_25, v_1031, slots, v_1186, values);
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
            translation += ((sample_channel(param_29, param_30, v_1031, slots, rows_before, rows_after, fractions, v_1186, values) - from_translation) * weight_1);
            int param_31 = layer;
            uint param_32 = channel + 2u;
            scale += ((sample_channel(param_31, param_32, v_1031, slots, rows_before, rows_after, fractions, v_1186, values) - from_scale) * weight_1);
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
float number_at(thread const uint& word, const device Extensions& v_621)
{
    return as_type<float>(v_621.extensions[word]);
}

static inline __attribute__((always_inline))
float3 vector_at(thread const uint& word, const device Extensions& v_621)
{
    uint param = word;
    uint param_1 = word + 1u;
    uint param_2 = word + 2u;
    return float3(number_at(param, v_621), number_at(param_1, v_621), number_at(param_2, v_621));
}

static inline __attribute__((always_inline))
float4 rotation_at(thread const uint& word, const device Extensions& v_621)
{
    uint param = word;
    uint param_1 = word + 3u;
    return float4(vector_at(param, v_621), number_at(param_1, v_621));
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
float3x4 local_matrix(thread const uint& joint, const device Extensions& v_621, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    Local local = blend_layers(param, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions, v_1186, values);
    uint param_1 = joint;
    uint _2196 = first_override_of(param_1, first_override, overrides_end, touched);
    uint param_12;
    for (uint at = _2196; at < overrides_end; param_12 = at, at = after(param_12, v_621))
    {
        uint param_2 = at;
        bool _2209 = joint_of(param_2, v_621) == joint;
        bool _2216;
        if (_2209)
        {
            uint param_3 = at;
            _2216 = kind_of(param_3, v_621) <= 1u;
        }
        else
        {
            _2216 = _2209;
        }
        if (_2216)
        {
            uint param_4 = at + 1u;
            float weight = number_at(param_4, v_621);
            uint param_5 = at + 2u;
            float4 param_6 = fast::normalize(local.rotation);
            float4 param_7 = rotation_at(param_5, v_621);
            float param_8 = weight;
            float4 _2235 = slerp(param_6, param_7, param_8);
            local.rotation = _2235;
            uint param_9 = at;
            if (kind_of(param_9, v_621) == 0u)
            {
                uint param_10 = at + 6u;
                local.translation = mix(local.translation, vector_at(param_10, v_621), float3(weight));
                uint param_11 = at + 9u;
                local.scale = mix(local.scale, vector_at(param_11, v_621), float3(weight));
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
    float3 _1495;
    if ((squared > 9.9999999109757896545014425234895e-38) && (squared < 9.9999996802856924650656260769173e+37))
    {
        _1495 = v * rsqrt(squared);
    }
    else
    {
        _1495 = otherwise;
    }
    return _1495;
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
    float3 _1750;
    if (dot(rest, rest) > 9.9999999392252902907785028219223e-09)
    {
        _1750 = fast::normalize(rest);
    }
    else
    {
        _1750 = otherwise;
    }
    return _1750;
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
    float4 _1577;
    if (cosine < (-0.9999997615814208984375))
    {
        float3 param_4 = from;
        _1577 = float4(any_orthonormal(param_4), 0.0);
    }
    else
    {
        _1577 = fast::normalize(float4(cross(from, to), 1.0 + cosine));
    }
    return _1577;
}

static inline __attribute__((always_inline))
float3 rotate(thread const float4& q, thread const float3& v)
{
    return v + (cross(q.xyz, cross(q.xyz, v) + (v * q.w)) * 2.0);
}

static inline __attribute__((always_inline))
float angle_of(thread const float& y, thread const float& x)
{
    float _1518;
    if ((x == 0.0) && (y == 0.0))
    {
        _1518 = 0.0;
    }
    else
    {
        _1518 = precise::atan2(y, x);
    }
    return _1518;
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
    bool _1789 = is_zero(param_2);
    bool _1805;
    if (!_1789)
    {
        bool _1796 = (a * b) > 9.9999999109757896545014425234895e-38;
        bool _1803;
        if (_1796)
        {
            _1803 = (a * b) < 9.9999996802856924650656260769173e+37;
        }
        else
        {
            _1803 = _1796;
        }
        _1805 = !_1803;
    }
    else
    {
        _1805 = _1789;
    }
    if (_1805)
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
    float4 _1919 = arc(param_15, param_16);
    float4 swing = _1919;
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
    float4 _1985 = arc(param_29, param_30);
    return float2x4(float4(upper_turn), float4(_1985));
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
    bool _1611 = is_zero(param_4);
    bool _1618;
    if (!_1611)
    {
        float3 param_5 = to;
        _1618 = is_zero(param_5);
    }
    else
    {
        _1618 = _1611;
    }
    if (_1618)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    bool from_has_heading = dot(from.zx, from.zx) > 9.9999999392252902907785028219223e-09;
    bool to_has_heading = dot(to.zx, to.zx) > 9.9999999392252902907785028219223e-09;
    float2 _1639;
    if (from_has_heading)
    {
        _1639 = fast::normalize(from.zx);
    }
    else
    {
        float2 _1647;
        if (to_has_heading)
        {
            _1647 = fast::normalize(to.zx);
        }
        else
        {
            _1647 = float2(1.0, 0.0);
        }
        _1639 = _1647;
    }
    float2 heading = _1639;
    float2 _1659;
    if (to_has_heading)
    {
        _1659 = fast::normalize(to.zx);
    }
    else
    {
        _1659 = heading;
    }
    float2 end_heading = _1659;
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
float4 chain_turn(thread const uint& at, thread const uint& joint, thread const float3x4& model, thread float2x4& limb, const device Extensions& v_621, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = at;
    bool is_limb = kind_of(param, v_621) == 5u;
    uint end = v_621.extensions[at + 2u] & 65535u;
    uint middle_or_length = v_621.extensions[at + 2u] >> 16u;
    uint param_1 = at + 1u;
    float weight = number_at(param_1, v_621);
    uint levels_below = 0u;
    uint reached = end;
    uint param_3;
    for (;;)
    {
        bool _2376 = reached > joint;
        bool _2384;
        if (_2376)
        {
            uint param_2 = at;
            _2384 = joint >= joint_of(param_2, v_621);
        }
        else
        {
            _2384 = _2376;
        }
        if (_2384)
        {
            levels_below++;
            param_3 = reached;
            reached = parent_of(param_3, v_880, v_1031, rig);
            continue;
        }
        else
        {
            break;
        }
    }
    uint param_4 = at;
    bool _2398 = (joint < joint_of(param_4, v_621)) || (reached != joint);
    bool _2414;
    if (!_2398)
    {
        bool _2413;
        if (is_limb)
        {
            uint param_5 = at;
            _2413 = (joint != joint_of(param_5, v_621)) || (weight == 0.0);
        }
        else
        {
            _2413 = is_limb;
        }
        _2414 = _2413;
    }
    else
    {
        _2414 = _2398;
    }
    if (_2414)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    float3x4 to_end = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    float3 middle = float3(0.0);
    uint param_9;
    for (uint below = end; below != joint; param_9 = below, below = parent_of(param_9, v_880, v_1031, rig))
    {
        uint param_6 = below;
        float3x4 local = local_matrix(param_6, v_621, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions, v_1186, values, first_override, overrides_end, touched);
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
        float3 param_19 = vector_at(param_14, v_621);
        float3 param_20 = vector_at(param_15, v_621);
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
    float2 limit = (float2(number_at(param_25, v_621), number_at(param_26, v_621)) * weight) / float2(count);
    uint param_27 = at + 3u;
    float3 axis = float4(vector_at(param_27, v_621), 0.0) * to_end;
    uint param_28 = at + 6u;
    float3x4 param_29 = to_end;
    float3 param_30 = axis;
    float3 param_31 = vector_at(param_28, v_621) - origin_of(param_29);
    float param_32 = weight / (count - (done * weight));
    float2 param_33 = limit;
    float4 _2574 = yaw_and_pitch(param_30, param_31, param_32, param_33);
    return _2574;
}

static inline __attribute__((always_inline))
float3x4 apply_overrides(thread const uint& joint, thread float3x4& model, thread float2x4& limb, const device Extensions& v_621, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    uint _2580 = first_override_of(param, first_override, overrides_end, touched);
    uint param_7;
    for (uint at = _2580; at < overrides_end; param_7 = at, at = after(param_7, v_621))
    {
        uint param_1 = at;
        bool _2592 = kind_of(param_1, v_621) == 5u;
        bool _2602;
        if (_2592)
        {
            _2602 = (v_621.extensions[at + 2u] >> 16u) == joint;
        }
        else
        {
            _2602 = _2592;
        }
        if (_2602)
        {
            float3x4 param_2 = model;
            float4 param_3 = limb[0];
            model = turned(param_2, param_3);
            limb[0] = float4(0.0, 0.0, 0.0, 1.0);
        }
        else
        {
            uint param_4 = at;
            bool _2616 = kind_of(param_4, v_621) == 5u;
            bool _2626;
            if (_2616)
            {
                _2626 = (v_621.extensions[at + 2u] & 65535u) == joint;
            }
            else
            {
                _2626 = _2616;
            }
            if (_2626)
            {
                float3x4 param_5 = model;
                float4 param_6 = limb[1];
                model = turned(param_5, param_6);
                limb[1] = float4(0.0, 0.0, 0.0, 1.0);
            }
        }
    }
    uint param_8 = joint;
    uint _2642 = first_override_of(param_8, first_override, overrides_end, touched);
    float4 _2689;
    uint param_29;
    for (uint at_1 = _2642; at_1 < overrides_end; param_29 = at_1, at_1 = after(param_29, v_621))
    {
        uint param_9 = at_1;
        uint kind = kind_of(param_9, v_621);
        if (kind >= 4u)
        {
            uint param_10 = at_1;
            uint param_11 = joint;
            float3x4 param_12 = model;
            float2x4 param_13 = limb;
            float4 _2667 = chain_turn(param_10, param_11, param_12, param_13, v_621, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions, v_1186, values, first_override, overrides_end, touched);
            limb = param_13;
            float3x4 param_14 = model;
            float4 param_15 = _2667;
            model = turned(param_14, param_15);
        }
        else
        {
            bool _2675 = kind >= 2u;
            bool _2683;
            if (_2675)
            {
                uint param_16 = at_1;
                _2683 = joint_of(param_16, v_621) == joint;
            }
            else
            {
                _2683 = _2675;
            }
            if (_2683)
            {
                if (kind == 2u)
                {
                    uint param_17 = at_1 + 2u;
                    _2689 = rotation_at(param_17, v_621);
                }
                else
                {
                    uint param_18 = at_1 + 2u;
                    uint param_19 = at_1 + 5u;
                    float3x4 param_20 = model;
                    float3 param_21 = float4(vector_at(param_18, v_621), 0.0) * model;
                    float3 param_22 = vector_at(param_19, v_621) - origin_of(param_20);
                    float4 _2717 = arc(param_21, param_22);
                    _2689 = _2717;
                }
                float4 turn = _2689;
                uint param_23 = at_1 + 1u;
                float4 param_24 = float4(0.0, 0.0, 0.0, 1.0);
                float4 param_25 = turn;
                float param_26 = number_at(param_23, v_621);
                float4 _2727 = slerp(param_24, param_25, param_26);
                float3x4 param_27 = model;
                float4 param_28 = _2727;
                model = turned(param_27, param_28);
            }
        }
    }
    return model;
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
void write_joints(thread const uint& pose, thread Walked& last_walked, thread uint& last_slot, thread spvUnsafeArray<Walked, 18>& branches, const device Extensions& v_621, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched, texture2d<uint, access::write> poses)
{
    uint joints = v_880.rigs[rig].joints;
    uint walk = v_880.rigs[rig].walk;
    uint inverse_binds = v_880.rigs[rig].inverse_binds;
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_1031.words[walk + i];
        uint joint = _step & 65535u;
        uint param = (_step >> 16u) & 255u;
        uint param_1 = _step >> 24u;
        Walked _3111 = leave(param, param_1, last_walked, last_slot, branches);
        Walked walked = _3111;
        uint param_2 = joint;
        float3x4 param_3 = walked.model;
        float3x4 param_4 = local_matrix(param_2, v_621, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions, v_1186, values, first_override, overrides_end, touched);
        walked.model = compose(param_3, param_4);
        if (touched != 0u)
        {
            uint param_5 = joint;
            float3x4 param_6 = walked.model;
            float2x4 param_7 = walked.limb;
            float3x4 _3133 = apply_overrides(param_5, param_6, param_7, v_621, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions, v_1186, values, first_override, overrides_end, touched);
            walked.limb = param_7;
            walked.model = _3133;
        }
        Walked param_8 = walked;
        uint param_9 = _step >> 24u;
        arrive(param_8, param_9, last_walked, last_slot);
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_10 = walked.model;
        float3x4 param_11 = float3x4(float4(v_1186.vectors[bind]), float4(v_1186.vectors[bind + 1u]), float4(v_1186.vectors[bind + 2u]));
        float3x4 matrix = compose(param_10, param_11);
        for (uint row = 0u; row < 3u; row++)
        {
            uint param_12 = (pose + (3u * joint)) + row;
            float4 param_13 = matrix[row];
            write_row(param_12, param_13, poses);
        }
    }
}

static inline __attribute__((always_inline))
float morph_weight(thread const uint& channel, const device Words& v_1031, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values)
{
    int param = 0;
    float _2741;
    if (is_plain(param, layers))
    {
        _2741 = 0.0;
    }
    else
    {
        _2741 = ((device float*)&v_1186.vectors[values + channel])[0u];
    }
    float weight = _2741;
    int layer = 0;
    float _2777;
    for (;;)
    {
        int param_1 = layer;
        bool _2759 = in_use(param_1, layers);
        if (_2759)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _2772;
            if (!additive)
            {
                int param_2 = layer;
                _2772 = is_plain(param_2, layers);
            }
            else
            {
                _2772 = additive;
            }
            if (_2772)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _2777 = at_start(param_3, param_4, v_1031, slots, v_1186, values).x;
                }
                else
                {
                    _2777 = 0.0;
                }
                float origin = _2777;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_1031, slots, rows_before, rows_after, fractions, v_1186, values).x - origin) * layers.weights[layer]);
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
float take_weight(thread const uint& morph, thread float& weight, const device Extensions& v_621, thread uint& first_weight, thread uint& first_override)
{
    for (;;)
    {
        bool _2158 = first_weight < first_override;
        bool _2167;
        if (_2158)
        {
            _2167 = (v_621.extensions[first_weight] >> 16u) == morph;
        }
        else
        {
            _2167 = _2158;
        }
        if (_2167)
        {
            uint param = first_weight + 1u;
            weight = number_at(param, v_621);
            first_weight += 2u;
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
void write_morph_weights(thread const uint& pose, const device Extensions& v_621, const device Rigs& v_880, const device Words& v_1031, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1186, thread uint& values, thread uint& first_weight, thread uint& first_override, texture2d<uint, access::write> poses)
{
    uint channels = 3u * v_880.rigs[rig].joints;
    uint morphs = v_880.rigs[rig].morphs;
    float4 row = float4(0.0);
    for (uint morph = 0u; morph < morphs; morph++)
    {
        uint param = channels + morph;
        float weight = morph_weight(param, v_1031, layers, slots, rows_before, rows_after, fractions, v_1186, values);
        uint param_1 = morph;
        float param_2 = weight;
        float _3234 = take_weight(param_1, param_2, v_621, first_weight, first_override);
        weight = _3234;
        row = select(row, float4(weight), uint4(morph % 4u) == uint4(0u, 1u, 2u, 3u));
        bool _3246 = (morph % 4u) == 3u;
        bool _3254;
        if (!_3246)
        {
            _3254 = (morph + 1u) == morphs;
        }
        else
        {
            _3254 = _3246;
        }
        if (_3254)
        {
            uint param_3 = (pose + channels) + (morph / 4u);
            float4 param_4 = row;
            write_row(param_3, param_4, poses);
        }
    }
}

kernel void main0(constant Plan& plan [[buffer(0)]], constant Page& v_3001 [[buffer(1)]], const device States& v_644 [[buffer(2)]], const device Extensions& v_621 [[buffer(3)]], const device Rigs& v_880 [[buffer(4)]], const device Clips& v_2840 [[buffer(5)]], const device Words& v_1031 [[buffer(6)]], const device Vectors& v_1186 [[buffer(7)]], const device Lists& v_2946 [[buffer(8)]], const device Keys& v_2985 [[buffer(9)]], device Cells& v_2811 [[buffer(10)]], device Tally& v_3054 [[buffer(11)]], texture2d<uint, access::write> poses [[texture(0)]], texture2d<uint, access::write> instances [[texture(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    Walked last_walked = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)), float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0)) };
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
    uint first_weight;
    uint first_override;
    uint overrides_end;
    uint touched;
    uint _3282;
    if (thread0 < plan.shared_poses)
    {
        uint param = thread0;
        uint _3287 = begin_shared(param, plan, v_880, rig, layers, v_2811, v_2840);
        _3282 = _3287;
    }
    else
    {
        uint param_1 = thread0 - plan.shared_poses;
        uint _3294 = begin_own(param_1, plan, v_621, v_644, v_880, rig, layers, v_2946, v_2985, v_3001, instances, v_3054);
        _3282 = _3294;
    }
    uint pose = _3282;
    bool _3297 = pose == 4294967295u;
    bool _3307;
    if (!_3297)
    {
        _3307 = v_880.rigs[rig].page != v_3001.page;
    }
    else
    {
        _3307 = _3297;
    }
    if (_3307)
    {
        return;
    }
    values = v_880.rigs[rig].values;
    int layer = 0;
    for (;;)
    {
        int param_2 = layer;
        bool _3323 = in_use(param_2, layers);
        if (_3323)
        {
            int param_3 = layer;
            locate(param_3, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    begin_overrides(v_621, v_880, v_1031, rig, layers, first_weight, first_override, overrides_end, touched);
    uint param_4 = pose;
    write_joints(param_4, last_walked, last_slot, branches, v_621, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions, v_1186, values, first_override, overrides_end, touched, poses);
    uint param_5 = pose;
    write_morph_weights(param_5, v_621, v_880, v_1031, rig, layers, slots, rows_before, rows_after, fractions, v_1186, values, first_weight, first_override, poses);
}
