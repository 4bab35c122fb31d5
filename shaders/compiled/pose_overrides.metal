// Written by `cargo shaders`. Digest: 7dcf3f206faf5f175e401f49ed2f00515434372fa503382739487e5d437b8124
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
uint begin_shared(thread const uint& shared_pose, constant Plan& plan, const device Rigs& v_898, thread uint& rig, thread Layers& layers, device Cells& v_2829, const device Clips& v_2858)
{
    uint param = shared_pose;
    uint request = v_2829.cells[request_cell(param, plan)];
    if (request == 0u)
    {
        return 4294967295u;
    }
    uint param_1 = request;
    rig = rig_of(param_1);
    uint clip = request & 65535u;
    uint _2864 = v_898.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_2858.clips[_2864].center);
    record.error = v_2858.clips[_2864].error;
    record.half_size = float3(v_2858.clips[_2864].half_size);
    record.span = v_2858.clips[_2864].span;
    record.steps = v_2858.clips[_2864].steps;
    record.first_pose = v_2858.clips[_2864].first_pose;
    record.first_row = v_2858.clips[_2864].first_row;
    record.request = v_2858.clips[_2864].request;
    record.duration = v_2858.clips[_2864].duration;
    record.padding[0] = v_2858.clips[_2864].padding[0];
    record.padding[1] = v_2858.clips[_2864].padding[1];
    record.padding[2] = v_2858.clips[_2864].padding[2];
    record.far_bounds[0] = v_2858.clips[_2864].far_bounds[0];
    record.far_bounds[1] = v_2858.clips[_2864].far_bounds[1];
    record.far_bounds[2] = v_2858.clips[_2864].far_bounds[2];
    record.far_bounds[3] = v_2858.clips[_2864].far_bounds[3];
    record.far_bounds[4] = v_2858.clips[_2864].far_bounds[4];
    record.far_bounds[5] = v_2858.clips[_2864].far_bounds[5];
    uint _step = shared_pose - record.first_pose;
    float _2923;
    if (_step < record.steps)
    {
        _2923 = float(_step) / float(record.steps);
    }
    else
    {
        _2923 = float(min(_step, 1u));
    }
    float along = _2923;
    layers = Layers{ uint4(clip, 0u, 0u, 0u), float4(1.0, 0.0, 0.0, 0.0), float4(along * record.span), uint4(0u), 0u, 0u };
    return record.first_row + (_step * v_898.rigs[rig].pose_rows);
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
    uint _600;
    if (index < plan.characters)
    {
        _600 = index;
    }
    else
    {
        _600 = index - plan.characters;
    }
    return _600 < plan.framed;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _619;
    if (index < plan.characters)
    {
        _619 = index / 4096u;
    }
    else
    {
        _619 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _619;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device Extensions& v_640, const device States& v_663)
{
    uint4 own = uint4(v_663.states[index].layers[0], v_663.states[index].layers[1], v_663.states[index].layers[2], v_663.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _702;
    if (true)
    {
        _702 = (head & 2147483648u) != 0u;
    }
    else
    {
        _702 = true;
    }
    if (_702)
    {
        uint param = index;
        uint _709;
        if (is_framed(param, plan))
        {
            uint param_1 = index;
            _709 = v_640.extensions[chunk_of(param_1, plan)];
        }
        else
        {
            _709 = 0u;
        }
        uint at = _709 + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_640.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_640.extensions[at + 1u];
            times.y = v_640.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_640.extensions[at + 3u];
            times.z = v_640.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_640.extensions[at + 5u];
            times.w = v_640.extensions[at + 6u];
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
float3 scale_of(thread const uint& index, const device States& v_663)
{
    return float3(v_663.states[index].scale[0], v_663.states[index].scale[1], v_663.states[index].scale[2]);
}

static inline __attribute__((always_inline))
uint first_row_of_chunk(thread const uint& index, constant Plan& plan, const device Extensions& v_640)
{
    uint param = index;
    return v_640.extensions[plan.chunks + chunk_of(param, plan)];
}

static inline __attribute__((always_inline))
uint4 details_of(thread const uint& index, thread const uint& head, thread const Layers& layers, thread const float3& scale, thread const uint& pose, constant Plan& plan, const device Extensions& v_640, const device States& v_663, const device Rigs& v_898)
{
    uint flags = layers.flags;
    bool _833;
    if (true)
    {
        _833 = (flags & 8u) != 0u;
    }
    else
    {
        _833 = true;
    }
    if (_833)
    {
        uint param = index;
        flags += (first_row_of_chunk(param, plan, v_640) << 8u);
    }
    flags |= (uint((head & 268435456u) != 0u) | (((head & 536870912u) != 0u) ? 2u : 0u));
    bool _860 = (flags & 192u) == 0u;
    bool _870;
    if (_860)
    {
        _870 = all(layers.modes < uint4(64u));
    }
    else
    {
        _870 = _860;
    }
    bool keeps_clips_scales = _870;
    bool _877;
    if (keeps_clips_scales)
    {
        _877 = scale.x > 0.0;
    }
    else
    {
        _877 = keeps_clips_scales;
    }
    bool _886;
    if (_877)
    {
        _886 = all(scale == scale.xxx);
    }
    else
    {
        _886 = _877;
    }
    bool _906;
    if (_886)
    {
        uint param_1 = head;
        _906 = v_898.rigs[rig_of(param_1)].is_conformal != 0u;
    }
    else
    {
        _906 = _886;
    }
    if (_906)
    {
        flags |= 32u;
    }
    return uint4(v_663.states[index].tint[0], v_663.states[index].tint[1], pose, flags);
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _1267 = layer < 4;
    bool _1275;
    if (_1267)
    {
        _1275 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _1275 = _1267;
    }
    return _1275;
}

static inline __attribute__((always_inline))
bool is_plain(thread const int& layer, thread Layers& layers)
{
    int param = layer;
    bool _1280 = in_use(param, layers);
    bool _1288;
    if (_1280)
    {
        _1288 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _1288 = _1280;
    }
    return _1288;
}

static inline __attribute__((always_inline))
uint begin_own(thread const uint& rank, constant Plan& plan, const device Extensions& v_640, const device States& v_663, const device Rigs& v_898, thread uint& rig, thread Layers& layers, const device Lists& v_2964, const device Keys& v_3003, constant Page& v_3019, texture2d<uint, access::write> instances, device Tally& v_3072)
{
    uint range = 2u * first_pose_list(plan);
    uint _2970;
    if (rank < v_2964.lists[range + 1u])
    {
        _2970 = v_2964.lists[v_2964.lists[range] + rank];
    }
    else
    {
        _2970 = 4294967295u;
    }
    uint index = _2970;
    if (index == 4294967295u)
    {
        return 4294967295u;
    }
    uint head = v_663.states[index].head;
    uint param = head;
    rig = rig_of(param);
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_640, v_663);
    uint pose = v_3003.keys[(plan.views * plan.characters) + index];
    if (v_898.rigs[rig].page == v_3019.page)
    {
        uint param_3 = (4u * index) + 3u;
        uint param_4 = index;
        uint param_5 = index;
        uint param_6 = head;
        Layers param_7 = layers;
        float3 param_8 = scale_of(param_4, v_663);
        uint param_9 = pose;
        instances.write(details_of(param_5, param_6, param_7, param_8, param_9, plan, v_640, v_663, v_898), uint2(texel_of(param_3)));
        int param_10 = 1;
        bool _3049 = in_use(param_10, layers);
        bool _3056;
        if (!_3049)
        {
            int param_11 = 0;
            _3056 = !is_plain(param_11, layers);
        }
        else
        {
            _3056 = _3049;
        }
        bool blends = _3056;
        uint _3062;
        if ((layers.flags & 64u) != 0u)
        {
            _3062 = 2u;
        }
        else
        {
            _3062 = uint(blends);
        }
        uint cause = _3062;
        uint _3079 = atomic_fetch_add_explicit((device atomic_uint*)&v_3072.tally[(2u + (rig * 3u)) + cause], 1u, memory_order_relaxed);
    }
    return pose;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_1049)
{
    return as_type<float>(v_1049.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_898.rigs[rig].walk;
    uint clip = v_898.rigs[rig].timelines + (layers.clips[layer] * 6u);
    uint times = base + v_1049.words[clip + 2u];
    uint last = v_1049.words[clip + 3u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 5u;
    float shortcut = fast::clamp(time * time_of(param, v_1049), 0.0, float((2u * last) + 1u));
    uint row = v_1049.words[(base + v_1049.words[clip + 4u]) + uint(shortcut)];
    for (;;)
    {
        bool _1123 = row < last;
        bool _1134;
        if (_1123)
        {
            uint param_1 = (times + row) + 1u;
            _1134 = time_of(param_1, v_1049) <= time;
        }
        else
        {
            _1134 = _1123;
        }
        if (_1134)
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
    float start = time_of(param_2, v_1049);
    uint param_3 = times + next;
    float span = time_of(param_3, v_1049) - start;
    slots[layer] = base + v_1049.words[clip + 0u];
    rows_before[layer] = row * v_1049.words[clip + 1u];
    rows_after[layer] = next * v_1049.words[clip + 1u];
    float _1189;
    if (span > 0.0)
    {
        _1189 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _1189 = 0.0;
    }
    fractions[layer] = _1189;
}

static inline __attribute__((always_inline))
uint joint_of(thread const uint& at, const device Extensions& v_640)
{
    return v_640.extensions[at] & 65535u;
}

static inline __attribute__((always_inline))
uint bit_of(thread const uint& joint)
{
    return 1u << (joint & 31u);
}

static inline __attribute__((always_inline))
uint kind_of(thread const uint& at, const device Extensions& v_640)
{
    return (v_640.extensions[at] >> 16u) & 255u;
}

static inline __attribute__((always_inline))
uint parent_of(thread const uint& joint, const device Rigs& v_898, const device Words& v_1049, thread uint& rig)
{
    return v_1049.words[v_898.rigs[rig].parents + joint];
}

static inline __attribute__((always_inline))
uint after(thread const uint& at, const device Extensions& v_640)
{
    return at + (v_640.extensions[at] >> 24u);
}

static inline __attribute__((always_inline))
void begin_overrides(const device Extensions& v_640, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint& first_weight, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    touched = 0u;
    overrides_end = 0u;
    first_override = 0u;
    first_weight = 0u;
    if ((layers.flags & 64u) != 0u)
    {
        uint counts = v_640.extensions[layers.end + 0u];
        first_weight = layers.end + 3u;
        first_override = first_weight + (2u * (counts >> 16u));
        overrides_end = first_override + (counts & 65535u);
    }
    uint _2139;
    uint param_4;
    uint param_5;
    for (uint at = first_override; at < overrides_end; param_5 = at, at = after(param_5, v_640))
    {
        uint param = at;
        uint top = joint_of(param, v_640);
        uint param_1 = top;
        touched |= bit_of(param_1);
        uint param_2 = at;
        if (kind_of(param_2, v_640) >= 4u)
        {
            _2139 = v_640.extensions[at + 2u] & 65535u;
        }
        else
        {
            _2139 = top;
        }
        for (uint joint = _2139; joint != top; param_4 = joint, joint = parent_of(param_4, v_898, v_1049, rig))
        {
            uint param_3 = joint;
            touched |= bit_of(param_3);
        }
    }
}

static inline __attribute__((always_inline))
Walked load_branch(thread const uint& slot, thread Walked& branch_1, thread Walked& branch_2, thread Walked& branch_3)
{
    Walked walked = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)), float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0)) };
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
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_1204, thread uint& values)
{
    uint _1209;
    if (slot >= 2147483648u)
    {
        _1209 = (slot - 2147483648u) + row;
    }
    else
    {
        _1209 = slot;
    }
    return v_1204.vectors[values + _1209];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_1049, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values)
{
    uint slot = v_1049.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_1204, values), value_in_row(param_2, param_3, v_1204, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _454;
    if (dot(rotation, reference) < 0.0)
    {
        _454 = -rotation;
    }
    else
    {
        _454 = rotation;
    }
    return _454;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_1049, thread uint4& slots, const device Vectors& v_1204, thread uint& values)
{
    uint param = v_1049.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_1204, values);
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
Local blend_layers(thread const uint& joint, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _1306 = is_plain(param, layers);
        if (_1306)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_1049, slots, rows_before, rows_after, fractions, v_1204, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_1049, slots, rows_before, rows_after, fractions, v_1204, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_1049, slots, rows_before, rows_after, fractions, v_1204, values) * weight);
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
        bool _1354 = in_use(param_9, layers);
        if (_1354)
        {
            if (layer == 0)
            {
                rotation = v_1204.vectors[values + channel];
                translation = v_1204.vectors[(values + channel) + 1u];
                scale = v_1204.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_1049.words[(v_898.rigs[rig].masks + ((mask - 1u) * v_898.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_1049, slots, rows_before, rows_after, fractions, v_1204, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_1049, slots, v_1204, values);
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
                from_translation = at_start(param_22, param_23, v_1049, slots, v_1204, values);
                int param_24 = layer;
                uint param_25 = channel + 2u;
                from_scale = at_start(param_24, param_25, v_1049, slots, v_1204, values);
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
            translation += ((sample_channel(param_29, param_30, v_1049, slots, rows_before, rows_after, fractions, v_1204, values) - from_translation) * weight_1);
            int param_31 = layer;
            uint param_32 = channel + 2u;
            scale += ((sample_channel(param_31, param_32, v_1049, slots, rows_before, rows_after, fractions, v_1204, values) - from_scale) * weight_1);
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
float number_at(thread const uint& word, const device Extensions& v_640)
{
    return as_type<float>(v_640.extensions[word]);
}

static inline __attribute__((always_inline))
float3 vector_at(thread const uint& word, const device Extensions& v_640)
{
    uint param = word;
    uint param_1 = word + 1u;
    uint param_2 = word + 2u;
    return float3(number_at(param, v_640), number_at(param_1, v_640), number_at(param_2, v_640));
}

static inline __attribute__((always_inline))
float4 rotation_at(thread const uint& word, const device Extensions& v_640)
{
    uint param = word;
    uint param_1 = word + 3u;
    return float4(vector_at(param, v_640), number_at(param_1, v_640));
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
float3x4 local_matrix(thread const uint& joint, const device Extensions& v_640, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    Local local = blend_layers(param, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions, v_1204, values);
    uint param_1 = joint;
    uint _2214 = first_override_of(param_1, first_override, overrides_end, touched);
    uint param_12;
    for (uint at = _2214; at < overrides_end; param_12 = at, at = after(param_12, v_640))
    {
        uint param_2 = at;
        bool _2227 = joint_of(param_2, v_640) == joint;
        bool _2234;
        if (_2227)
        {
            uint param_3 = at;
            _2234 = kind_of(param_3, v_640) <= 1u;
        }
        else
        {
            _2234 = _2227;
        }
        if (_2234)
        {
            uint param_4 = at + 1u;
            float weight = number_at(param_4, v_640);
            uint param_5 = at + 2u;
            float4 param_6 = fast::normalize(local.rotation);
            float4 param_7 = rotation_at(param_5, v_640);
            float param_8 = weight;
            float4 _2253 = slerp(param_6, param_7, param_8);
            local.rotation = _2253;
            uint param_9 = at;
            if (kind_of(param_9, v_640) == 0u)
            {
                uint param_10 = at + 6u;
                local.translation = mix(local.translation, vector_at(param_10, v_640), float3(weight));
                uint param_11 = at + 9u;
                local.scale = mix(local.scale, vector_at(param_11, v_640), float3(weight));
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
    float3 _1513;
    if ((squared > 9.9999999109757896545014425234895e-38) && (squared < 9.9999996802856924650656260769173e+37))
    {
        _1513 = v * rsqrt(squared);
    }
    else
    {
        _1513 = otherwise;
    }
    return _1513;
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
    float3 _1768;
    if (dot(rest, rest) > 9.9999999392252902907785028219223e-09)
    {
        _1768 = fast::normalize(rest);
    }
    else
    {
        _1768 = otherwise;
    }
    return _1768;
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
    float4 _1595;
    if (cosine < (-0.9999997615814208984375))
    {
        float3 param_4 = from;
        _1595 = float4(any_orthonormal(param_4), 0.0);
    }
    else
    {
        _1595 = fast::normalize(float4(cross(from, to), 1.0 + cosine));
    }
    return _1595;
}

static inline __attribute__((always_inline))
float3 rotate(thread const float4& q, thread const float3& v)
{
    return v + (cross(q.xyz, cross(q.xyz, v) + (v * q.w)) * 2.0);
}

static inline __attribute__((always_inline))
float angle_of(thread const float& y, thread const float& x)
{
    float _1536;
    if ((x == 0.0) && (y == 0.0))
    {
        _1536 = 0.0;
    }
    else
    {
        _1536 = precise::atan2(y, x);
    }
    return _1536;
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
    bool _1807 = is_zero(param_2);
    bool _1823;
    if (!_1807)
    {
        bool _1814 = (a * b) > 9.9999999109757896545014425234895e-38;
        bool _1821;
        if (_1814)
        {
            _1821 = (a * b) < 9.9999996802856924650656260769173e+37;
        }
        else
        {
            _1821 = _1814;
        }
        _1823 = !_1821;
    }
    else
    {
        _1823 = _1807;
    }
    if (_1823)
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
    float4 _1937 = arc(param_15, param_16);
    float4 swing = _1937;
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
    float4 _2003 = arc(param_29, param_30);
    return float2x4(float4(upper_turn), float4(_2003));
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
    bool _1629 = is_zero(param_4);
    bool _1636;
    if (!_1629)
    {
        float3 param_5 = to;
        _1636 = is_zero(param_5);
    }
    else
    {
        _1636 = _1629;
    }
    if (_1636)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    bool from_has_heading = dot(from.zx, from.zx) > 9.9999999392252902907785028219223e-09;
    bool to_has_heading = dot(to.zx, to.zx) > 9.9999999392252902907785028219223e-09;
    float2 _1657;
    if (from_has_heading)
    {
        _1657 = fast::normalize(from.zx);
    }
    else
    {
        float2 _1665;
        if (to_has_heading)
        {
            _1665 = fast::normalize(to.zx);
        }
        else
        {
            _1665 = float2(1.0, 0.0);
        }
        _1657 = _1665;
    }
    float2 heading = _1657;
    float2 _1677;
    if (to_has_heading)
    {
        _1677 = fast::normalize(to.zx);
    }
    else
    {
        _1677 = heading;
    }
    float2 end_heading = _1677;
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
float4 chain_turn(thread const uint& at, thread const uint& joint, thread const float3x4& model, thread float2x4& limb, const device Extensions& v_640, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = at;
    bool is_limb = kind_of(param, v_640) == 5u;
    uint end = v_640.extensions[at + 2u] & 65535u;
    uint middle_or_length = v_640.extensions[at + 2u] >> 16u;
    uint param_1 = at + 1u;
    float weight = number_at(param_1, v_640);
    uint levels_below = 0u;
    uint reached = end;
    uint param_3;
    for (;;)
    {
        bool _2394 = reached > joint;
        bool _2402;
        if (_2394)
        {
            uint param_2 = at;
            _2402 = joint >= joint_of(param_2, v_640);
        }
        else
        {
            _2402 = _2394;
        }
        if (_2402)
        {
            levels_below++;
            param_3 = reached;
            reached = parent_of(param_3, v_898, v_1049, rig);
            continue;
        }
        else
        {
            break;
        }
    }
    uint param_4 = at;
    bool _2416 = (joint < joint_of(param_4, v_640)) || (reached != joint);
    bool _2432;
    if (!_2416)
    {
        bool _2431;
        if (is_limb)
        {
            uint param_5 = at;
            _2431 = (joint != joint_of(param_5, v_640)) || (weight == 0.0);
        }
        else
        {
            _2431 = is_limb;
        }
        _2432 = _2431;
    }
    else
    {
        _2432 = _2416;
    }
    if (_2432)
    {
        return float4(0.0, 0.0, 0.0, 1.0);
    }
    float3x4 to_end = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    float3 middle = float3(0.0);
    uint param_9;
    for (uint below = end; below != joint; param_9 = below, below = parent_of(param_9, v_898, v_1049, rig))
    {
        uint param_6 = below;
        float3x4 local = local_matrix(param_6, v_640, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions, v_1204, values, first_override, overrides_end, touched);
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
        float3 param_19 = vector_at(param_14, v_640);
        float3 param_20 = vector_at(param_15, v_640);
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
    float2 limit = (float2(number_at(param_25, v_640), number_at(param_26, v_640)) * weight) / float2(count);
    uint param_27 = at + 3u;
    float3 axis = float4(vector_at(param_27, v_640), 0.0) * to_end;
    uint param_28 = at + 6u;
    float3x4 param_29 = to_end;
    float3 param_30 = axis;
    float3 param_31 = vector_at(param_28, v_640) - origin_of(param_29);
    float param_32 = weight / (count - (done * weight));
    float2 param_33 = limit;
    float4 _2592 = yaw_and_pitch(param_30, param_31, param_32, param_33);
    return _2592;
}

static inline __attribute__((always_inline))
float3x4 apply_overrides(thread const uint& joint, thread float3x4& model, thread float2x4& limb, const device Extensions& v_640, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched)
{
    uint param = joint;
    uint _2598 = first_override_of(param, first_override, overrides_end, touched);
    uint param_7;
    for (uint at = _2598; at < overrides_end; param_7 = at, at = after(param_7, v_640))
    {
        uint param_1 = at;
        bool _2610 = kind_of(param_1, v_640) == 5u;
        bool _2620;
        if (_2610)
        {
            _2620 = (v_640.extensions[at + 2u] >> 16u) == joint;
        }
        else
        {
            _2620 = _2610;
        }
        if (_2620)
        {
            float3x4 param_2 = model;
            float4 param_3 = limb[0];
            model = turned(param_2, param_3);
            limb[0] = float4(0.0, 0.0, 0.0, 1.0);
        }
        else
        {
            uint param_4 = at;
            bool _2634 = kind_of(param_4, v_640) == 5u;
            bool _2644;
            if (_2634)
            {
                _2644 = (v_640.extensions[at + 2u] & 65535u) == joint;
            }
            else
            {
                _2644 = _2634;
            }
            if (_2644)
            {
                float3x4 param_5 = model;
                float4 param_6 = limb[1];
                model = turned(param_5, param_6);
                limb[1] = float4(0.0, 0.0, 0.0, 1.0);
            }
        }
    }
    uint param_8 = joint;
    uint _2660 = first_override_of(param_8, first_override, overrides_end, touched);
    float4 _2707;
    uint param_29;
    for (uint at_1 = _2660; at_1 < overrides_end; param_29 = at_1, at_1 = after(param_29, v_640))
    {
        uint param_9 = at_1;
        uint kind = kind_of(param_9, v_640);
        if (kind >= 4u)
        {
            uint param_10 = at_1;
            uint param_11 = joint;
            float3x4 param_12 = model;
            float2x4 param_13 = limb;
            float4 _2685 = chain_turn(param_10, param_11, param_12, param_13, v_640, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions, v_1204, values, first_override, overrides_end, touched);
            limb = param_13;
            float3x4 param_14 = model;
            float4 param_15 = _2685;
            model = turned(param_14, param_15);
        }
        else
        {
            bool _2693 = kind >= 2u;
            bool _2701;
            if (_2693)
            {
                uint param_16 = at_1;
                _2701 = joint_of(param_16, v_640) == joint;
            }
            else
            {
                _2701 = _2693;
            }
            if (_2701)
            {
                if (kind == 2u)
                {
                    uint param_17 = at_1 + 2u;
                    _2707 = rotation_at(param_17, v_640);
                }
                else
                {
                    uint param_18 = at_1 + 2u;
                    uint param_19 = at_1 + 5u;
                    float3x4 param_20 = model;
                    float3 param_21 = float4(vector_at(param_18, v_640), 0.0) * model;
                    float3 param_22 = vector_at(param_19, v_640) - origin_of(param_20);
                    float4 _2735 = arc(param_21, param_22);
                    _2707 = _2735;
                }
                float4 turn = _2707;
                uint param_23 = at_1 + 1u;
                float4 param_24 = float4(0.0, 0.0, 0.0, 1.0);
                float4 param_25 = turn;
                float param_26 = number_at(param_23, v_640);
                float4 _2745 = slerp(param_24, param_25, param_26);
                float3x4 param_27 = model;
                float4 param_28 = _2745;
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
void write_joints(thread const uint& pose, thread Walked& last_walked, thread uint& last_slot, thread Walked& branch_1, thread Walked& branch_2, thread Walked& branch_3, const device Extensions& v_640, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values, thread uint& first_override, thread uint& overrides_end, thread uint& touched, texture2d<uint, access::write> poses)
{
    uint joints = v_898.rigs[rig].joints;
    uint walk = v_898.rigs[rig].walk;
    uint inverse_binds = v_898.rigs[rig].inverse_binds;
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_1049.words[walk + i];
        uint joint = _step & 65535u;
        uint param = (_step >> 16u) & 255u;
        uint param_1 = _step >> 24u;
        Walked _3129 = leave(param, param_1, last_walked, last_slot, branch_1, branch_2, branch_3);
        Walked walked = _3129;
        uint param_2 = joint;
        float3x4 param_3 = walked.model;
        float3x4 param_4 = local_matrix(param_2, v_640, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions, v_1204, values, first_override, overrides_end, touched);
        walked.model = compose(param_3, param_4);
        if (touched != 0u)
        {
            uint param_5 = joint;
            float3x4 param_6 = walked.model;
            float2x4 param_7 = walked.limb;
            float3x4 _3151 = apply_overrides(param_5, param_6, param_7, v_640, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions, v_1204, values, first_override, overrides_end, touched);
            walked.limb = param_7;
            walked.model = _3151;
        }
        Walked param_8 = walked;
        uint param_9 = _step >> 24u;
        arrive(param_8, param_9, last_walked, last_slot);
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_10 = walked.model;
        float3x4 param_11 = float3x4(float4(v_1204.vectors[bind]), float4(v_1204.vectors[bind + 1u]), float4(v_1204.vectors[bind + 2u]));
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
float morph_weight(thread const uint& channel, const device Words& v_1049, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values)
{
    int param = 0;
    float _2759;
    if (is_plain(param, layers))
    {
        _2759 = 0.0;
    }
    else
    {
        _2759 = ((device float*)&v_1204.vectors[values + channel])[0u];
    }
    float weight = _2759;
    int layer = 0;
    float _2795;
    for (;;)
    {
        int param_1 = layer;
        bool _2777 = in_use(param_1, layers);
        if (_2777)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _2790;
            if (!additive)
            {
                int param_2 = layer;
                _2790 = is_plain(param_2, layers);
            }
            else
            {
                _2790 = additive;
            }
            if (_2790)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _2795 = at_start(param_3, param_4, v_1049, slots, v_1204, values).x;
                }
                else
                {
                    _2795 = 0.0;
                }
                float origin = _2795;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_1049, slots, rows_before, rows_after, fractions, v_1204, values).x - origin) * layers.weights[layer]);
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
float take_weight(thread const uint& morph, thread float& weight, const device Extensions& v_640, thread uint& first_weight, thread uint& first_override)
{
    for (;;)
    {
        bool _2176 = first_weight < first_override;
        bool _2185;
        if (_2176)
        {
            _2185 = (v_640.extensions[first_weight] >> 16u) == morph;
        }
        else
        {
            _2185 = _2176;
        }
        if (_2185)
        {
            uint param = first_weight + 1u;
            weight = number_at(param, v_640);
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
void write_morph_weights(thread const uint& pose, const device Extensions& v_640, const device Rigs& v_898, const device Words& v_1049, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_1204, thread uint& values, thread uint& first_weight, thread uint& first_override, texture2d<uint, access::write> poses)
{
    uint channels = 3u * v_898.rigs[rig].joints;
    uint morphs = v_898.rigs[rig].morphs;
    float4 row = float4(0.0);
    for (uint morph = 0u; morph < morphs; morph++)
    {
        uint param = channels + morph;
        float weight = morph_weight(param, v_1049, layers, slots, rows_before, rows_after, fractions, v_1204, values);
        uint param_1 = morph;
        float param_2 = weight;
        float _3252 = take_weight(param_1, param_2, v_640, first_weight, first_override);
        weight = _3252;
        row = select(row, float4(weight), uint4(morph % 4u) == uint4(0u, 1u, 2u, 3u));
        bool _3264 = (morph % 4u) == 3u;
        bool _3272;
        if (!_3264)
        {
            _3272 = (morph + 1u) == morphs;
        }
        else
        {
            _3272 = _3264;
        }
        if (_3272)
        {
            uint param_3 = (pose + channels) + (morph / 4u);
            float4 param_4 = row;
            write_row(param_3, param_4, poses);
        }
    }
}

kernel void main0(constant Plan& plan [[buffer(0)]], constant Page& v_3019 [[buffer(1)]], const device States& v_663 [[buffer(2)]], const device Extensions& v_640 [[buffer(3)]], const device Rigs& v_898 [[buffer(4)]], const device Clips& v_2858 [[buffer(5)]], const device Words& v_1049 [[buffer(6)]], const device Vectors& v_1204 [[buffer(7)]], const device Lists& v_2964 [[buffer(8)]], const device Keys& v_3003 [[buffer(9)]], device Cells& v_2829 [[buffer(10)]], device Tally& v_3072 [[buffer(11)]], texture2d<uint, access::write> poses [[texture(0)]], texture2d<uint, access::write> instances [[texture(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    Walked last_walked = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)), float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0)) };
    uint last_slot = 0u;
    Walked branch_1 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)), float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0)) };
    Walked branch_2 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)), float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0)) };
    Walked branch_3 = Walked{ float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0)), float2x4(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0)) };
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
    uint _3300;
    if (thread0 < plan.shared_poses)
    {
        uint param = thread0;
        uint _3305 = begin_shared(param, plan, v_898, rig, layers, v_2829, v_2858);
        _3300 = _3305;
    }
    else
    {
        uint param_1 = thread0 - plan.shared_poses;
        uint _3312 = begin_own(param_1, plan, v_640, v_663, v_898, rig, layers, v_2964, v_3003, v_3019, instances, v_3072);
        _3300 = _3312;
    }
    uint pose = _3300;
    bool _3315 = pose == 4294967295u;
    bool _3325;
    if (!_3315)
    {
        _3325 = v_898.rigs[rig].page != v_3019.page;
    }
    else
    {
        _3325 = _3315;
    }
    if (_3325)
    {
        return;
    }
    values = v_898.rigs[rig].values;
    int layer = 0;
    for (;;)
    {
        int param_2 = layer;
        bool _3341 = in_use(param_2, layers);
        if (_3341)
        {
            int param_3 = layer;
            locate(param_3, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    begin_overrides(v_640, v_898, v_1049, rig, layers, first_weight, first_override, overrides_end, touched);
    uint param_4 = pose;
    write_joints(param_4, last_walked, last_slot, branch_1, branch_2, branch_3, v_640, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions, v_1204, values, first_override, overrides_end, touched, poses);
    uint param_5 = pose;
    write_morph_weights(param_5, v_640, v_898, v_1049, rig, layers, slots, rows_before, rows_after, fractions, v_1204, values, first_weight, first_override, poses);
}
