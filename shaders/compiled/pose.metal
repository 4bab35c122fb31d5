// Written by `cargo shaders`. Digest: ff9b4b86c1e8c7a968c628b227bfd7849619a1c79606f63663d9fd7655db1c79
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
uint begin_shared(thread const uint& shared_pose, constant Plan& plan, const device Rigs& v_573, thread uint& rig, thread Layers& layers, device Cells& v_1114, const device Clips& v_1139)
{
    uint param = shared_pose;
    uint request = v_1114.cells[request_cell(param, plan)];
    if (request == 0u)
    {
        return 4294967295u;
    }
    uint param_1 = request;
    rig = rig_of(param_1);
    uint clip = request & 65535u;
    uint _1145 = v_573.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_1139.clips[_1145].center);
    record.error = v_1139.clips[_1145].error;
    record.half_size = float3(v_1139.clips[_1145].half_size);
    record.span = v_1139.clips[_1145].span;
    record.steps = v_1139.clips[_1145].steps;
    record.first_pose = v_1139.clips[_1145].first_pose;
    record.first_row = v_1139.clips[_1145].first_row;
    record.request = v_1139.clips[_1145].request;
    uint _step = shared_pose - record.first_pose;
    float _1176;
    if (_step < record.steps)
    {
        _1176 = float(_step) / float(record.steps);
    }
    else
    {
        _1176 = float(min(_step, 1u));
    }
    float along = _1176;
    layers = Layers{ uint4(clip, 0u, 0u, 0u), float4(1.0, 0.0, 0.0, 0.0), float4(along * record.span), uint4(0u), 0u, 0u };
    return record.first_row + (_step * v_573.rigs[rig].pose_rows);
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _179;
    if (index < plan.characters)
    {
        _179 = index / 4096u;
    }
    else
    {
        _179 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _179;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device States& v_212, const device Extensions& v_258)
{
    uint4 own = uint4(v_212.states[index].layers[0], v_212.states[index].layers[1], v_212.states[index].layers[2], v_212.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _251;
    if (true)
    {
        _251 = (head & 2147483648u) != 0u;
    }
    else
    {
        _251 = true;
    }
    if (_251)
    {
        uint param = index;
        uint at = v_258.extensions[chunk_of(param, plan)] + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_258.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_258.extensions[at + 1u];
            times.y = v_258.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_258.extensions[at + 3u];
            times.z = v_258.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_258.extensions[at + 5u];
            times.w = v_258.extensions[at + 6u];
        }
        flags = own.z;
        end = (at + 1u) + (2u * count);
    }
    uint4 each_mode = (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u);
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), each_mode, flags, end };
}

static inline __attribute__((always_inline))
uint begin_own(thread const uint& rank, constant Plan& plan, const device States& v_212, const device Extensions& v_258, thread uint& rig, thread Layers& layers, const device Lists& v_1218, const device Instances& v_1258)
{
    uint range = 2u * first_pose_list(plan);
    uint _1224;
    if (rank < v_1218.lists[range + 1u])
    {
        _1224 = v_1218.lists[v_1218.lists[range] + rank];
    }
    else
    {
        _1224 = 4294967295u;
    }
    uint index = _1224;
    if (index == 4294967295u)
    {
        return 4294967295u;
    }
    uint head = v_212.states[index].head;
    uint param = head;
    rig = rig_of(param);
    uint param_1 = index;
    uint param_2 = head;
    layers = layers_of(param_1, param_2, plan, v_212, v_258);
    return ((device uint*)&v_1258.instances[index].details)[2u];
}

static inline __attribute__((always_inline))
bool in_use(thread const int& layer, thread Layers& layers)
{
    bool _785 = layer < 4;
    bool _793;
    if (_785)
    {
        _793 = layers.weights[min(layer, 3)] > 0.0;
    }
    else
    {
        _793 = _785;
    }
    return _793;
}

static inline __attribute__((always_inline))
float time_of(thread const uint& word, const device Words& v_556)
{
    return as_type<float>(v_556.words[word]);
}

static inline __attribute__((always_inline))
void locate(thread const int& layer, const device Words& v_556, const device Rigs& v_573, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions)
{
    uint base = v_573.rigs[rig].walk;
    uint clip = v_573.rigs[rig].timelines + (layers.clips[layer] * 6u);
    uint times = base + v_556.words[clip + 2u];
    uint last = v_556.words[clip + 3u] - 1u;
    float time = layers.times[layer];
    uint param = clip + 5u;
    float shortcut = fast::clamp(time * time_of(param, v_556), 0.0, float((2u * last) + 1u));
    uint row = v_556.words[(base + v_556.words[clip + 4u]) + uint(shortcut)];
    for (;;)
    {
        bool _641 = row < last;
        bool _652;
        if (_641)
        {
            uint param_1 = (times + row) + 1u;
            _652 = time_of(param_1, v_556) <= time;
        }
        else
        {
            _652 = _641;
        }
        if (_652)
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
    float start = time_of(param_2, v_556);
    uint param_3 = times + next;
    float span = time_of(param_3, v_556) - start;
    slots[layer] = base + v_556.words[clip + 0u];
    rows_before[layer] = row * v_556.words[clip + 1u];
    rows_after[layer] = next * v_556.words[clip + 1u];
    float _707;
    if (span > 0.0)
    {
        _707 = fast::max((time - start) / span, 0.0);
    }
    else
    {
        _707 = 0.0;
    }
    fractions[layer] = _707;
}

static inline __attribute__((always_inline))
bool is_plain(thread const int& layer, thread Layers& layers)
{
    int param = layer;
    bool _798 = in_use(param, layers);
    bool _806;
    if (_798)
    {
        _806 = layers.modes[min(layer, 3)] == 0u;
    }
    else
    {
        _806 = _798;
    }
    return _806;
}

static inline __attribute__((always_inline))
float4 value_in_row(thread const uint& slot, thread const uint& row, const device Vectors& v_722, thread uint& values)
{
    uint _727;
    if (slot >= 2147483648u)
    {
        _727 = (slot - 2147483648u) + row;
    }
    else
    {
        _727 = slot;
    }
    return v_722.vectors[values + _727];
}

static inline __attribute__((always_inline))
float4 sample_channel(thread const int& layer, thread const uint& channel, const device Words& v_556, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_722, thread uint& values)
{
    uint slot = v_556.words[slots[layer] + channel];
    uint param = slot;
    uint param_1 = rows_before[layer];
    uint param_2 = slot;
    uint param_3 = rows_after[layer];
    return mix(value_in_row(param, param_1, v_722, values), value_in_row(param_2, param_3, v_722, values), float4(fractions[layer]));
}

static inline __attribute__((always_inline))
float4 aligned(thread const float4& rotation, thread const float4& reference)
{
    float4 _531;
    if (dot(rotation, reference) < 0.0)
    {
        _531 = -rotation;
    }
    else
    {
        _531 = rotation;
    }
    return _531;
}

static inline __attribute__((always_inline))
float4 at_start(thread const int& layer, thread const uint& channel, const device Words& v_556, thread uint4& slots, const device Vectors& v_722, thread uint& values)
{
    uint param = v_556.words[slots[layer] + channel];
    uint param_1 = 0u;
    return value_in_row(param, param_1, v_722, values);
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
Local blend_layers(thread const uint& joint, const device Words& v_556, const device Rigs& v_573, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_722, thread uint& values)
{
    uint channel = 3u * joint;
    float4 rotation = float4(0.0);
    float4 translation = float4(0.0);
    float4 scale = float4(0.0);
    int layer = 0;
    for (;;)
    {
        int param = layer;
        bool _824 = is_plain(param, layers);
        if (_824)
        {
            float weight = layers.weights[layer];
            int param_1 = layer;
            uint param_2 = channel;
            float4 param_3 = fast::normalize(sample_channel(param_1, param_2, v_556, slots, rows_before, rows_after, fractions, v_722, values));
            float4 param_4 = rotation;
            rotation += (aligned(param_3, param_4) * weight);
            int param_5 = layer;
            uint param_6 = channel + 1u;
            translation += (sample_channel(param_5, param_6, v_556, slots, rows_before, rows_after, fractions, v_722, values) * weight);
            int param_7 = layer;
            uint param_8 = channel + 2u;
            scale += (sample_channel(param_7, param_8, v_556, slots, rows_before, rows_after, fractions, v_722, values) * weight);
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
        bool _872 = in_use(param_9, layers);
        if (_872)
        {
            if (layer == 0)
            {
                rotation = v_722.vectors[values + channel];
                translation = v_722.vectors[(values + channel) + 1u];
                scale = v_722.vectors[(values + channel) + 2u];
            }
            uint mask = layers.modes[layer] & 63u;
            float weight_1 = layers.weights[layer];
            if (mask != 0u)
            {
                weight_1 *= as_type<float>(v_556.words[(v_573.rigs[rig].masks + ((mask - 1u) * v_573.rigs[rig].joints)) + joint]);
            }
            int param_10 = layer;
            uint param_11 = channel;
            float4 turn = fast::normalize(sample_channel(param_10, param_11, v_556, slots, rows_before, rows_after, fractions, v_722, values));
            float4 from_translation = translation;
            float4 from_scale = scale;
            if (layers.modes[layer] >= 64u)
            {
                int param_12 = layer;
                uint param_13 = channel;
                float4 param_14 = at_start(param_12, param_13, v_556, slots, v_722, values);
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
                from_translation = at_start(param_22, param_23, v_556, slots, v_722, values);
                int param_24 = layer;
                uint param_25 = channel + 2u;
                from_scale = at_start(param_24, param_25, v_556, slots, v_722, values);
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
            translation += ((sample_channel(param_29, param_30, v_556, slots, rows_before, rows_after, fractions, v_722, values) - from_translation) * weight_1);
            int param_31 = layer;
            uint param_32 = channel + 2u;
            scale += ((sample_channel(param_31, param_32, v_556, slots, rows_before, rows_after, fractions, v_722, values) - from_scale) * weight_1);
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
float3x4 local_matrix(thread const uint& joint, const device Words& v_556, const device Rigs& v_573, thread uint& rig, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_722, thread uint& values)
{
    uint param = joint;
    Local local = blend_layers(param, v_556, v_573, rig, layers, slots, rows_before, rows_after, fractions, v_722, values);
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
float morph_weight(thread const uint& channel, const device Words& v_556, thread Layers& layers, thread uint4& slots, thread uint4& rows_before, thread uint4& rows_after, thread float4& fractions, const device Vectors& v_722, thread uint& values)
{
    int param = 0;
    float _1042;
    if (is_plain(param, layers))
    {
        _1042 = 0.0;
    }
    else
    {
        _1042 = ((device float*)&v_722.vectors[values + channel])[0u];
    }
    float weight = _1042;
    int layer = 0;
    float _1080;
    for (;;)
    {
        int param_1 = layer;
        bool _1061 = in_use(param_1, layers);
        if (_1061)
        {
            bool additive = layers.modes[layer] >= 64u;
            bool _1075;
            if (!additive)
            {
                int param_2 = layer;
                _1075 = is_plain(param_2, layers);
            }
            else
            {
                _1075 = additive;
            }
            if (_1075)
            {
                if (additive)
                {
                    int param_3 = layer;
                    uint param_4 = channel;
                    _1080 = at_start(param_3, param_4, v_556, slots, v_722, values).x;
                }
                else
                {
                    _1080 = 0.0;
                }
                float origin = _1080;
                int param_5 = layer;
                uint param_6 = channel;
                weight += ((sample_channel(param_5, param_6, v_556, slots, rows_before, rows_after, fractions, v_722, values).x - origin) * layers.weights[layer]);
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

kernel void main0(constant Plan& plan [[buffer(0)]], constant Page& _1302 [[buffer(1)]], const device States& v_212 [[buffer(2)]], const device Extensions& v_258 [[buffer(3)]], const device Rigs& v_573 [[buffer(4)]], const device Clips& v_1139 [[buffer(5)]], const device Words& v_556 [[buffer(6)]], const device Vectors& v_722 [[buffer(7)]], const device Lists& v_1218 [[buffer(8)]], const device Instances& v_1258 [[buffer(9)]], device Poses& _1431 [[buffer(10)]], device Cells& v_1114 [[buffer(11)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint thread0 = gl_GlobalInvocationID.x;
    uint rig;
    Layers layers;
    uint4 slots;
    uint4 rows_before;
    uint4 rows_after;
    float4 fractions;
    uint values;
    uint _1277;
    if (thread0 < plan.shared_poses)
    {
        uint param = thread0;
        uint _1282 = begin_shared(param, plan, v_573, rig, layers, v_1114, v_1139);
        _1277 = _1282;
    }
    else
    {
        uint param_1 = thread0 - plan.shared_poses;
        uint _1289 = begin_own(param_1, plan, v_212, v_258, rig, layers, v_1218, v_1258);
        _1277 = _1289;
    }
    uint pose = _1277;
    bool _1292 = pose == 4294967295u;
    bool _1306;
    if (!_1292)
    {
        _1306 = v_573.rigs[rig].page != _1302.page;
    }
    else
    {
        _1306 = _1292;
    }
    if (_1306)
    {
        return;
    }
    values = v_573.rigs[rig].values;
    int layer = 0;
    for (;;)
    {
        int param_2 = layer;
        bool _1322 = in_use(param_2, layers);
        if (_1322)
        {
            int param_3 = layer;
            locate(param_3, v_556, v_573, rig, layers, slots, rows_before, rows_after, fractions);
            layer++;
            continue;
        }
        else
        {
            break;
        }
    }
    uint joints = v_573.rigs[rig].joints;
    uint walk = v_573.rigs[rig].walk;
    uint inverse_binds = v_573.rigs[rig].inverse_binds;
    spvUnsafeArray<float3x4, 18> stack;
    stack[0] = float3x4(float4(1.0, 0.0, 0.0, 0.0), float4(0.0, 1.0, 0.0, 0.0), float4(0.0, 0.0, 1.0, 0.0));
    for (uint i = 0u; i < joints; i++)
    {
        uint _step = v_556.words[walk + i];
        uint joint = _step & 65535u;
        uint param_4 = joint;
        float3x4 param_5 = stack[(_step >> 16u) & 255u];
        float3x4 param_6 = local_matrix(param_4, v_556, v_573, rig, layers, slots, rows_before, rows_after, fractions, v_722, values);
        float3x4 model = compose(param_5, param_6);
        stack[_step >> 24u] = model;
        uint bind = inverse_binds + (3u * joint);
        float3x4 param_7 = model;
        float3x4 param_8 = float3x4(float4(v_722.vectors[bind]), float4(v_722.vectors[bind + 1u]), float4(v_722.vectors[bind + 2u]));
        float3x4 matrix = compose(param_7, param_8);
        for (uint row = 0u; row < 3u; row++)
        {
            _1431.poses[(pose + (3u * joint)) + row] = matrix[row];
        }
    }
    for (uint morph = 0u; morph < v_573.rigs[rig].morphs; morph++)
    {
        uint param_9 = (3u * joints) + morph;
        ((device float*)&_1431.poses[(pose + (3u * joints)) + (morph / 4u)])[morph % 4u] = morph_weight(param_9, v_556, layers, slots, rows_before, rows_after, fractions, v_722, values);
    }
}
