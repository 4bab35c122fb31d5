// Written by `cargo shaders`. Digest: f1cd01ca0f1401042964845b64a1a709b929e52bc752d9feb8ed7b8323bcf395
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

template<typename T, uint A>
inline void spvArrayCopyFromConstantToStack1(thread T (&dst)[A], constant T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromConstantToThreadGroup1(threadgroup T (&dst)[A], constant T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromStackToStack1(thread T (&dst)[A], thread const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromStackToThreadGroup1(threadgroup T (&dst)[A], thread const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromThreadGroupToStack1(thread T (&dst)[A], threadgroup const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromThreadGroupToThreadGroup1(threadgroup T (&dst)[A], threadgroup const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromDeviceToDevice1(device T (&dst)[A], device const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromConstantToDevice1(device T (&dst)[A], constant T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromStackToDevice1(device T (&dst)[A], thread const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromThreadGroupToDevice1(device T (&dst)[A], threadgroup const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromDeviceToStack1(thread T (&dst)[A], device const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

template<typename T, uint A>
inline void spvArrayCopyFromDeviceToThreadGroup1(threadgroup T (&dst)[A], device const T (&src)[A])
{
    for (uint i = 0; i < A; i++)
    {
        dst[i] = src[i];
    }
}

struct Condition
{
    uint part;
    uint absent_from_sets;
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

struct Surface
{
    float area;
    float4 albedo;
    float4 color_weights;
};

struct ShownAppearance
{
    spvUnsafeArray<uint, 2> choices;
    spvUnsafeArray<uint, 3> colors;
    spvUnsafeArray<uint, 2> gain;
    float scale;
    spvUnsafeArray<float, 3> pivot;
};

struct Box
{
    float3 center;
    float3 half_size;
};

struct Character
{
    uint head;
    uint details;
    float3x4 world;
    float3 scale;
    Box bounds;
    Box typical;
    uint pose;
    float pose_error;
    uint2 request;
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

struct Tables
{
    uint4 tables[1];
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

struct Poses
{
    float4 poses[1];
};

struct Appearances
{
    uint appearances[1];
};

struct Frustum
{
    float4 planes[6];
    float4 w_row;
    float pixels_per_metre;
    uint mask;
    char _m0_final_padding[8];
};

struct Views
{
    Frustum frustums[16];
};

struct Keys
{
    uint keys[1];
};

struct Cells
{
    uint cells[1];
};

struct ShownAppearance_1
{
    uint choices[2];
    uint colors[3];
    uint gain[2];
    float scale;
    float pivot[3];
};

struct Shown
{
    ShownAppearance_1 shown_appearances[1];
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

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

constant spvUnsafeArray<float, 3> _1296 = spvUnsafeArray<float, 3>({ 0.0, 0.0, 0.0 });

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
uint rig_of(thread const uint& head)
{
    return (head >> 16u) & 4095u;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _289;
    if (index < plan.characters)
    {
        _289 = index / 4096u;
    }
    else
    {
        _289 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _289;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device States& v_321, const device Extensions& v_366)
{
    uint4 own = uint4(v_321.states[index].layers[0], v_321.states[index].layers[1], v_321.states[index].layers[2], v_321.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _359;
    if (false)
    {
        _359 = (head & 2147483648u) != 0u;
    }
    else
    {
        _359 = false;
    }
    if (_359)
    {
        uint param = index;
        uint at = v_366.extensions[chunk_of(param, plan)] + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_366.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_366.extensions[at + 1u];
            times.y = v_366.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_366.extensions[at + 3u];
            times.z = v_366.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_366.extensions[at + 5u];
            times.w = v_366.extensions[at + 6u];
        }
        flags = own.z;
        end = (at + 1u) + (2u * count);
    }
    uint4 each_mode = (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u);
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), each_mode, flags, end };
}

static inline __attribute__((always_inline))
uint first_row_of_chunk(thread const uint& index, constant Plan& plan, const device Extensions& v_366)
{
    uint param = index;
    return v_366.extensions[plan.chunks + chunk_of(param, plan)];
}

static inline __attribute__((always_inline))
Character read_character(thread const uint& index, constant Plan& plan, const device States& v_321, const device Extensions& v_366, const device Rigs& v_922, const device Clips& v_961, const device Poses& v_1208)
{
    Character c;
    c.head = v_321.states[index].head;
    c.scale = float3(v_321.states[index].scale[0], v_321.states[index].scale[1], v_321.states[index].scale[2]);
    float3 param = float3(v_321.states[index].position[0], v_321.states[index].position[1], v_321.states[index].position[2]);
    float4 param_1 = float4(unpack_snorm2x16_to_float(v_321.states[index].rotation[0]), unpack_snorm2x16_to_float(v_321.states[index].rotation[1]));
    float3 param_2 = c.scale;
    c.world = affine(param, param_1, param_2);
    uint param_3 = c.head;
    uint rig = rig_of(param_3);
    uint param_4 = index;
    uint param_5 = c.head;
    Layers layers = layers_of(param_4, param_5, plan, v_321, v_366);
    float4 plain = layers.weights * float4(layers.modes == uint4(0u));
    uint clip = v_922.rigs[rig].rest_clip;
    float weight = 0.0;
    float time = 0.0;
    for (int i = 0; i < 4; i++)
    {
        if (plain[i] > weight)
        {
            clip = layers.clips[i];
            weight = plain[i];
            time = layers.times[i];
        }
    }
    uint _967 = v_922.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_961.clips[_967].center);
    record.error = v_961.clips[_967].error;
    record.half_size = float3(v_961.clips[_967].half_size);
    record.span = v_961.clips[_967].span;
    record.steps = v_961.clips[_967].steps;
    record.first_pose = v_961.clips[_967].first_pose;
    record.first_row = v_961.clips[_967].first_row;
    record.request = v_961.clips[_967].request;
    float along = fast::clamp(time, 0.0, record.span) / record.span;
    uint nearest = min(uint(round(along * float(record.steps))), record.steps);
    c.pose = record.first_row + (nearest * v_922.rigs[rig].pose_rows);
    c.request = uint2(record.first_pose + nearest, record.request);
    bool _1027 = record.steps > 0u;
    bool _1040;
    if (_1027)
    {
        bool _1031 = time == 0.0;
        bool _1039;
        if (!_1031)
        {
            _1039 = time >= record.span;
        }
        else
        {
            _1039 = _1031;
        }
        _1040 = _1039;
    }
    else
    {
        _1040 = _1027;
    }
    float _1041;
    if (_1040)
    {
        _1041 = 0.0;
    }
    else
    {
        _1041 = record.error;
    }
    c.pose_error = _1041;
    Box _1053 = Box{ record.center, record.half_size };
    c.bounds = _1053;
    c.typical = _1053;
    float others = dot(layers.weights, float4(1.0)) - weight;
    bool _1070;
    if (false)
    {
        _1070 = (layers.flags & 64u) != 0u;
    }
    else
    {
        _1070 = false;
    }
    bool has_overrides = _1070;
    if ((others > 0.0) || has_overrides)
    {
        uint4 additive = layers.modes / uint4(64u);
        float reach = v_922.rigs[rig].reach[((additive.x + additive.y) + additive.z) + additive.w];
        c.pose_error += ((2.0 * reach) * fast::min(others, 1.0));
        if (has_overrides)
        {
            float growth = as_type<float>(v_366.extensions[layers.end + 1u]);
            reach += growth;
            c.typical.half_size += float3(growth);
            c.pose_error += as_type<float>(v_366.extensions[layers.end + 2u]);
        }
        c.bounds = Box{ float3(0.0), float3(reach) };
    }
    c.details = layers.flags;
    bool _1150;
    if (false)
    {
        _1150 = (c.details & 8u) != 0u;
    }
    else
    {
        _1150 = false;
    }
    if (_1150)
    {
        uint param_6 = index;
        c.details += (first_row_of_chunk(param_6, plan, v_366) << 8u);
    }
    c.details |= (uint((c.head & 268435456u) != 0u) | (((c.head & 536870912u) != 0u) ? 2u : 0u));
    bool _1185;
    if (false)
    {
        _1185 = (c.details & 128u) != 0u;
    }
    else
    {
        _1185 = false;
    }
    bool _1193;
    if (_1185)
    {
        _1193 = v_366.extensions[layers.end] != 4294967295u;
    }
    else
    {
        _1193 = _1185;
    }
    if (_1193)
    {
        uint param_7 = index;
        uint row = first_row_of_chunk(param_7, plan, v_366) + v_366.extensions[layers.end];
        Box _1219 = Box{ v_1208.poses[row].xyz, v_1208.poses[row + 1u].xyz };
        c.bounds = _1219;
        c.typical = _1219;
        c.pose = row + 2u;
        c.request = uint2(0u);
    }
    return c;
}

static inline __attribute__((always_inline))
ShownAppearance read_appearance(thread const uint& index, thread const uint& rig, constant Plan& plan, const device Rigs& v_922, const device Appearances& v_1239)
{
    bool _1233 = index < plan.appearances;
    bool _1247;
    if (_1233)
    {
        _1247 = (v_1239.appearances[(5u * index) + 1u] >> 24u) != 255u;
    }
    else
    {
        _1247 = _1233;
    }
    bool is_own = _1247;
    spvUnsafeArray<uint, 5> words;
    for (uint i = 0u; i < 5u; i++)
    {
        if (is_own)
        {
            words[i] = v_1239.appearances[(5u * index) + i];
        }
        else
        {
            words[i] = v_922.rigs[rig].appearance[i];
        }
    }
    uint ones = as_type<uint>(half2(float2(1.0)));
    spvUnsafeArray<uint, 2> _1285 = spvUnsafeArray<uint, 2>({ words[0], words[1] });
    spvUnsafeArray<uint, 3> _1292 = spvUnsafeArray<uint, 3>({ words[2], words[3], words[4] });
    spvUnsafeArray<uint, 2> _1295 = spvUnsafeArray<uint, 2>({ ones, ones });
    return ShownAppearance{ _1285, _1292, _1295, 1.0, _1296 };
}

static inline __attribute__((always_inline))
float furthest_along(thread const float4& plane, thread const Box& box, thread const float3x4& world)
{
    float4 local = world * plane.xyz;
    return ((plane.w + local.w) + dot(local.xyz, box.center)) + dot(abs(local.xyz), box.half_size);
}

static inline __attribute__((always_inline))
Condition condition_of(thread const uint& list, constant Plan& plan, const device Tables& v_591)
{
    uint2 words = v_591.tables[list % plan.lists_per_side].xy;
    return Condition{ words.x, words.y };
}

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _139 = condition.part == 0u;
    bool _161;
    if (!_139)
    {
        uint _146;
        if (part < 32u)
        {
            _146 = choices.x;
        }
        else
        {
            _146 = choices.y;
        }
        _161 = ((_146 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _161 = _139;
    }
    bool shown = _161;
    bool _176;
    if (shown)
    {
        _176 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _176 = shown;
    }
    return _176;
}

static inline __attribute__((always_inline))
uint next_list(thread uint& list, thread const uint2& choices, constant Plan& plan, const device Tables& v_591)
{
    for (;;)
    {
        uint _612 = list;
        uint _613 = _612 + uint(1);
        list = _613;
        uint param = _613;
        Condition condition = condition_of(param, plan, v_591);
        bool _618 = condition.part == 0u;
        bool _624;
        if (_618)
        {
            _624 = condition.absent_from_sets == 0u;
        }
        else
        {
            _624 = _618;
        }
        if (_624)
        {
            return 4294967295u;
        }
        uint2 param_1 = choices;
        Condition param_2 = condition;
        if (meets(param_1, param_2))
        {
            return list;
        }
        continue;
    }
}

static inline __attribute__((always_inline))
Surface surface_of(thread const uint& region, const device Tables& v_591)
{
    return Surface{ as_type<float>(((device uint*)&v_591.tables[region])[3u]), as_type<float4>(v_591.tables[region + 1u]), as_type<float4>(v_591.tables[region + 2u]) };
}

static inline __attribute__((always_inline))
float4x3 named_colors(thread const uint3& words)
{
    float4 a = unpack_unorm4x8_to_float(words.x);
    float4 b = unpack_unorm4x8_to_float(words.y);
    float4 c = unpack_unorm4x8_to_float(words.z);
    float4 _193 = a * a;
    float4 _196 = b * b;
    float4 _199 = c * c;
    return float4x3(float3(_193.xyz), float3(_193.w, _196.xy), float3(_196.zw, _199.x), float3(_199.yzw));
}

static inline __attribute__((always_inline))
float3 apply_colors(thread const float3& albedo, thread const float4& weights, thread const float4x3& colors)
{
    float3 sum = albedo;
    for (int i = 0; i < 4; i++)
    {
        sum += (fast::min(albedo, float3(weights[i])) * (colors[i] - float3(1.0)));
    }
    return fast::max(sum, float3(0.0));
}

static inline __attribute__((always_inline))
float4 mean_color(thread const Surface& surface, thread const float4x3& colors)
{
    float3 param = surface.albedo.xyz;
    float4 param_1 = surface.color_weights;
    float4x3 param_2 = colors;
    float3 sum = apply_colors(param, param_1, param_2);
    return (float4(sum, surface.albedo.w) / float4(fast::max(surface.area, 1.0000000031710768509710513471353e-30))) + float4(0.00390625);
}

static inline __attribute__((always_inline))
void correct(thread ShownAppearance& shown, thread const uint& first, thread const uint& count, const device Tables& v_591)
{
    uint2 choices = uint2(shown.choices[0], shown.choices[1]);
    uint2 parts = choices & uint2(4294967295u, 16777215u);
    Surface own = Surface{ 0.0, float4(0.0), float4(0.0) };
    uint _701 = first + 3u;
    for (uint region = _701; region < (first + (count * 3u)); region += 3u)
    {
        uint3 test = v_591.tables[region].xyz;
        bool _725 = all((parts & test.xy) == uint2(0u));
        bool _736;
        if (_725)
        {
            uint2 param = choices;
            Condition param_1 = Condition{ test.z + 1u, 0u };
            _736 = meets(param, param_1);
        }
        else
        {
            _736 = _725;
        }
        if (_736)
        {
            uint param_2 = region;
            Surface seen = surface_of(param_2, v_591);
            own = Surface{ own.area + seen.area, own.albedo + seen.albedo, own.color_weights + seen.color_weights };
        }
    }
    uint param_3 = first;
    Surface mean = surface_of(param_3, v_591);
    uint3 param_4 = uint3(shown.colors[0], shown.colors[1], shown.colors[2]);
    float4x3 colors = named_colors(param_4);
    Surface param_5 = own;
    float4x3 param_6 = colors;
    Surface param_7 = mean;
    float4x3 param_8 = colors;
    float4 gain = mean_color(param_5, param_6) / mean_color(param_7, param_8);
    spvUnsafeArray<uint, 2> _794 = spvUnsafeArray<uint, 2>({ as_type<uint>(half2(gain.xy)), as_type<uint>(half2(gain.zw)) });
    shown.gain = _794;
    shown.scale = sqrt(own.area / fast::max(mean.area, 1.0000000031710768509710513471353e-30));
}

static inline __attribute__((always_inline))
void correct_aggregate(thread ShownAppearance& shown, thread const uint& rig, thread const float3& pivot, const device Tables& v_591, const device Rigs& v_922)
{
    uint set = shown.choices[1] >> 24u;
    uint count = v_922.rigs[rig].regions_per_set;
    if (count > 0u)
    {
        ShownAppearance param = shown;
        uint param_1 = v_922.rigs[rig].first_region + ((((set < v_922.rigs[rig].texture_sets) ? set : 0u) * count) * 3u);
        uint param_2 = count;
        correct(param, param_1, param_2, v_591);
        shown = param;
        shown.scale = fast::min(shown.scale, v_922.rigs[rig].largest_scale);
        spvUnsafeArray<float, 3> _1350 = spvUnsafeArray<float, 3>({ pivot.x, pivot.y, pivot.z });
        shown.pivot = _1350;
    }
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint first_rows_list(constant Plan& plan)
{
    return first_pose_list(plan) + 16u;
}

static inline __attribute__((always_inline))
uint request_cell(thread const uint& shared_pose, constant Plan& plan)
{
    return plan.cells + shared_pose;
}

kernel void main0(constant Plan& plan [[buffer(0)]], constant Views& _1532 [[buffer(1)]], const device States& v_321 [[buffer(2)]], const device Extensions& v_366 [[buffer(3)]], const device Rigs& v_922 [[buffer(4)]], const device Clips& v_961 [[buffer(5)]], const device Poses& v_1208 [[buffer(6)]], const device Appearances& v_1239 [[buffer(7)]], const device Tables& v_591 [[buffer(8)]], device Cells& _1715 [[buffer(9)]], device Keys& _1691 [[buffer(10)]], device Instances& _1943 [[buffer(11)]], device Shown& _1801 [[buffer(12)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= plan.states)
    {
        return;
    }
    uint block = index / plan.block_size;
    bool present = index < plan.characters;
    uint _1378;
    if (present)
    {
        _1378 = index;
    }
    else
    {
        _1378 = index - plan.characters;
    }
    uint judged = _1378;
    uint param = judged;
    Character c = read_character(param, plan, v_321, v_366, v_922, v_961, v_1208);
    float largest = -1.0;
    uint param_1 = c.head;
    uint rig = rig_of(param_1);
    bool _1406;
    if (false)
    {
        _1406 = (c.details & 4u) != 0u;
    }
    else
    {
        _1406 = false;
    }
    uint _1407;
    if (_1406)
    {
        _1407 = v_922.rigs[rig].separable_levels;
    }
    else
    {
        _1407 = 4294967295u;
    }
    uint usable = _1407;
    float3 stretch = abs(c.scale);
    bool3 flipped = c.scale < float3(0.0);
    uint _1434;
    if ((flipped.x != flipped.y) != flipped.z)
    {
        _1434 = plan.lists_per_side;
    }
    else
    {
        _1434 = 0u;
    }
    uint first_list = _1434;
    uint finest = 0u;
    uint coarsest = v_922.rigs[rig].whole_levels - 1u;
    uint picked = 0u;
    uint with_parts = 0u;
    bool _1457;
    if (false)
    {
        _1457 = v_922.rigs[rig].uses_appearance != 0u;
    }
    else
    {
        _1457 = false;
    }
    bool uses_appearance = _1457;
    uint2 choices = uint2(0u);
    ShownAppearance shown;
    if (uses_appearance)
    {
        uint param_2 = judged;
        uint param_3 = rig;
        shown = read_appearance(param_2, param_3, plan, v_922, v_1239);
        choices = uint2(shown.choices[0], shown.choices[1]);
        with_parts = v_922.rigs[rig].levels_with_parts;
        if (any((uint2(v_922.rigs[rig].appearance[0], v_922.rigs[rig].appearance[1]) & (~choices)) != uint2(0u)))
        {
            finest = v_922.rigs[rig].modular_levels[0];
            coarsest = v_922.rigs[rig].modular_levels[1] - 1u;
        }
        float scale = v_922.rigs[rig].largest_scale;
        c.bounds = Box{ mix(c.typical.center, c.bounds.center, float3(scale)), c.bounds.half_size * scale };
    }
    float _1635;
    uint _1645;
    uint _1699;
    uint param_12;
    uint2 param_13;
    for (uint view = 0u; view < plan.views; view++)
    {
        bool seen = (c.head & _1532.frustums[view].mask) != 0u;
        for (int i = 0; i < 6; i++)
        {
            bool _1562;
            if (seen)
            {
                float4 param_4 = _1532.frustums[view].planes[i];
                Box param_5 = c.bounds;
                float3x4 param_6 = c.world;
                _1562 = furthest_along(param_4, param_5, param_6) >= 0.0;
            }
            else
            {
                _1562 = seen;
            }
            seen = _1562;
        }
        float4 param_7 = -_1532.frustums[view].w_row;
        Box param_8 = c.typical;
        float3x4 param_9 = c.world;
        float depth = fast::max(-furthest_along(param_7, param_8, param_9), 9.9999999747524270787835121154785e-07);
        float pixels = (_1532.frustums[view].pixels_per_metre * fast::max(stretch.x, fast::max(stretch.y, stretch.z))) / depth;
        uint level0 = seen ? coarsest : finest;
        for (;;)
        {
            bool _1608 = level0 > finest;
            bool _1631;
            if (_1608)
            {
                bool _1615 = ((usable >> level0) & 1u) != 0u;
                bool _1629;
                if (_1615)
                {
                    _1629 = (v_922.rigs[rig].level_errors[level0] * pixels) < plan.level_error;
                }
                else
                {
                    _1629 = _1615;
                }
                _1631 = !_1629;
            }
            else
            {
                _1631 = _1608;
            }
            if (_1631)
            {
                level0--;
                continue;
            }
            else
            {
                break;
            }
        }
        if (seen)
        {
            _1635 = fast::max(largest, pixels);
        }
        else
        {
            _1635 = largest;
        }
        largest = _1635;
        if (seen)
        {
            _1645 = 1u << level0;
        }
        else
        {
            _1645 = 0u;
        }
        picked |= _1645;
        bool _1662;
        if (seen)
        {
            _1662 = (c.head & 536870912u) == 0u;
        }
        else
        {
            _1662 = seen;
        }
        bool listed = _1662;
        uint list = ((view * plan.lists_per_view) + first_list) + v_922.rigs[rig].level_lists[level0];
        bool _1684;
        if (false)
        {
            _1684 = ((with_parts >> level0) & 1u) != 0u;
        }
        else
        {
            _1684 = false;
        }
        bool has_parts = _1684;
        if (present)
        {
            if (listed)
            {
                _1699 = list | (has_parts ? 2147483648u : 0u);
            }
            else
            {
                _1699 = 4294967295u;
            }
            _1691.keys[(view * plan.characters) + index] = _1699;
            if (listed)
            {
                uint _1723 = atomic_fetch_add_explicit((device atomic_uint*)&_1715.cells[(list * plan.blocks) + block], 1u, memory_order_relaxed);
            }
            if (listed && has_parts)
            {
                uint param_10 = list;
                uint2 param_11 = choices;
                uint _1733 = next_list(param_10, param_11, plan, v_591);
                list = _1733;
                uint _1753;
                for (; list != 4294967295u; param_12 = list, param_13 = choices, _1753 = next_list(param_12, param_13, plan, v_591), list = _1753)
                {
                    uint _1748 = atomic_fetch_add_explicit((device atomic_uint*)&_1715.cells[(list * plan.blocks) + block], 1u, memory_order_relaxed);
                }
            }
        }
    }
    bool is_blended = (c.head & 1073741824u) != 0u;
    bool _1764 = uses_appearance && present;
    bool _1771;
    if (_1764)
    {
        _1771 = (largest >= 0.0) || is_blended;
    }
    else
    {
        _1771 = _1764;
    }
    if (_1771)
    {
        if (((picked & v_922.rigs[rig].aggregate_levels) != 0u) || is_blended)
        {
            ShownAppearance param_14 = shown;
            uint param_15 = rig;
            float3 param_16 = c.typical.center;
            correct_aggregate(param_14, param_15, param_16, v_591, v_922);
            shown = param_14;
        }
        _1801.shown_appearances[index].choices[0] = shown.choices[0];
        _1801.shown_appearances[index].choices[1] = shown.choices[1];
        _1801.shown_appearances[index].colors[0] = shown.colors[0];
        _1801.shown_appearances[index].colors[1] = shown.colors[1];
        _1801.shown_appearances[index].colors[2] = shown.colors[2];
        _1801.shown_appearances[index].gain[0] = shown.gain[0];
        _1801.shown_appearances[index].gain[1] = shown.gain[1];
        _1801.shown_appearances[index].scale = shown.scale;
        _1801.shown_appearances[index].pivot[0] = shown.pivot[0];
        _1801.shown_appearances[index].pivot[1] = shown.pivot[1];
        _1801.shown_appearances[index].pivot[2] = shown.pivot[2];
    }
    if (!present)
    {
        uint param_17 = index;
        c = read_character(param_17, plan, v_321, v_366, v_922, v_961, v_1208);
    }
    uint pose_key = 4294967295u;
    bool _1849 = largest >= 0.0;
    bool _1856;
    if (_1849)
    {
        _1856 = (c.details & 128u) == 0u;
    }
    else
    {
        _1856 = _1849;
    }
    bool _1868;
    if (_1856)
    {
        _1868 = !((c.pose_error * largest) < plan.pose_error);
    }
    else
    {
        _1868 = _1856;
    }
    if (_1868)
    {
        float across = (2.0 * length(c.typical.half_size)) * largest;
        uint size_class = uint(fast::clamp(20.0 - (2.0 * log2(fast::max(across, 1.0))), 0.0, 15.0));
        uint rows = v_922.rigs[rig].pose_rows;
        uint _1901 = atomic_fetch_add_explicit((device atomic_uint*)&_1715.cells[((first_pose_list(plan) + size_class) * plan.blocks) + block], 1u, memory_order_relaxed);
        uint _1912 = atomic_fetch_add_explicit((device atomic_uint*)&_1715.cells[((first_rows_list(plan) + size_class) * plan.blocks) + block], rows, memory_order_relaxed);
        pose_key = (rows * 16u) + size_class;
    }
    _1691.keys[(plan.views * plan.characters) + index] = pose_key;
    bool _1927 = largest >= 0.0;
    bool _1935;
    if (!_1927)
    {
        _1935 = (c.head & 1073741824u) != 0u;
    }
    else
    {
        _1935 = _1927;
    }
    if (_1935)
    {
        spvUnsafeArray<float4, 3> _1951 = spvUnsafeArray<float4, 3>({ c.world[0], c.world[1], c.world[2] });
        spvArrayCopyFromStackToDevice1(_1943.instances[index].world, _1951.elements);
        _1943.instances[index].details = uint4(v_321.states[index].tint[0], v_321.states[index].tint[1], c.pose, c.details);
        bool _1969 = c.request.y != 0u;
        bool _1979;
        if (_1969)
        {
            uint param_18 = c.request.x;
            _1979 = _1715.cells[request_cell(param_18, plan)] == 0u;
        }
        else
        {
            _1979 = _1969;
        }
        if (_1979)
        {
            uint param_19 = c.request.x;
            _1715.cells[request_cell(param_19, plan)] = c.request.y;
        }
    }
}
