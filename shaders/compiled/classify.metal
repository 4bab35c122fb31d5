// Written by `cargo shaders`. Digest: a1f2c61844ef01d981c7357963b8f1ab59878d4300b30fec560e68ef846e7147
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

struct Condition
{
    uint part;
    uint absent_from_sets;
};

struct Frustum
{
    float4x4 to_clip;
    float3 origin;
    float pixels_per_metre;
    float2 size;
    uint mask;
    uint clipped;
    uint samples;
    uint pyramid;
    float away;
    float depth_step;
};

struct Box
{
    float3 center;
    float3 half_size;
};

struct ClipBox
{
    float4 center;
    float3x4 edges;
};

struct Footprint
{
    float3 center;
    float3x3 edges;
    float3 half_size;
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

struct Character
{
    uint head;
    Layers layers;
    float3x4 world;
    float3 scale;
    Box bounds;
    Box typical;
    short plays_one_clip;
    uint clip;
    float time;
    float pose_error;
    uint cpu_pose;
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

struct Tables
{
    uint4 tables[1];
};

struct Pyramid
{
    float pyramid[1];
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

struct Appearances
{
    uint appearances[1];
};

struct Cells
{
    uint cells[1];
};

struct Keys
{
    uint keys[1];
};

struct Frustum_1
{
    float4x4 to_clip;
    packed_float3 origin;
    float pixels_per_metre;
    float2 size;
    uint mask;
    uint clipped;
    uint samples;
    uint pyramid;
    float away;
    float depth_step;
};

struct Views
{
    Frustum_1 frustums[16];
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

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(64u, 1u, 1u);

constant spvUnsafeArray<float, 3> _2212 = spvUnsafeArray<float, 3>({ 0.0, 0.0, 0.0 });

static inline __attribute__((always_inline))
float3 scale_of(thread const uint& index, const device States& v_1105)
{
    return float3(v_1105.states[index].scale[0], v_1105.states[index].scale[1], v_1105.states[index].scale[2]);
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
uint rig_of(thread const uint& head)
{
    return (head >> 16u) & 4095u;
}

static inline __attribute__((always_inline))
bool is_framed(thread const uint& index, constant Plan& plan)
{
    uint _1043;
    if (index < plan.characters)
    {
        _1043 = index;
    }
    else
    {
        _1043 = index - plan.characters;
    }
    return _1043 < plan.framed;
}

static inline __attribute__((always_inline))
uint chunk_of(thread const uint& index, constant Plan& plan)
{
    uint _1062;
    if (index < plan.characters)
    {
        _1062 = index / 4096u;
    }
    else
    {
        _1062 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _1062;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device Extensions& v_1083, const device States& v_1105)
{
    uint4 own = uint4(v_1105.states[index].layers[0], v_1105.states[index].layers[1], v_1105.states[index].layers[2], v_1105.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    bool _1141;
    if (true)
    {
        _1141 = (head & 2147483648u) != 0u;
    }
    else
    {
        _1141 = true;
    }
    if (_1141)
    {
        uint param = index;
        uint _1148;
        if (is_framed(param, plan))
        {
            uint param_1 = index;
            _1148 = v_1083.extensions[chunk_of(param_1, plan)];
        }
        else
        {
            _1148 = 0u;
        }
        uint at = _1148 + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_1083.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_1083.extensions[at + 1u];
            times.y = v_1083.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_1083.extensions[at + 3u];
            times.z = v_1083.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_1083.extensions[at + 5u];
            times.w = v_1083.extensions[at + 6u];
        }
        flags = own.z;
        end = (at + 1u) + (2u * count);
    }
    uint4 each_mode = (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u);
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), each_mode, flags, end };
}

static inline __attribute__((always_inline))
uint first_row_of_chunk(thread const uint& index, constant Plan& plan, const device Extensions& v_1083)
{
    uint param = index;
    return v_1083.extensions[plan.chunks + chunk_of(param, plan)];
}

static inline __attribute__((always_inline))
int2 texel_of(thread const uint& row)
{
    return int2(int(row % 4096u), int(row / 4096u));
}

static inline __attribute__((always_inline))
float3 vector_in_row(thread const uint& row, texture2d<uint> poses)
{
    uint param = row;
    return as_type<float3>(poses.read(uint2(texel_of(param)), 0).xyz);
}

static inline __attribute__((always_inline))
Character read_character(thread const uint& index, thread const uint& head, constant Plan& plan, const device Extensions& v_1083, const device States& v_1105, const device Rigs& v_1331, texture2d<uint> poses, const device Clips& v_1996)
{
    Character c;
    c.head = head;
    uint param = index;
    c.scale = scale_of(param, v_1105);
    float3 param_1 = float3(v_1105.states[index].position[0], v_1105.states[index].position[1], v_1105.states[index].position[2]);
    float4 param_2 = float4(unpack_snorm2x16_to_float(v_1105.states[index].rotation[0]), unpack_snorm2x16_to_float(v_1105.states[index].rotation[1]));
    float3 param_3 = c.scale;
    c.world = affine(param_1, param_2, param_3);
    uint param_4 = head;
    uint rig = rig_of(param_4);
    uint param_5 = index;
    uint param_6 = head;
    Layers _1927 = layers_of(param_5, param_6, plan, v_1083, v_1105);
    c.layers = _1927;
    Layers layers = _1927;
    float4 plain = layers.weights * float4(layers.modes == uint4(0u));
    float weight = 0.0;
    c.clip = 4294967295u;
    c.time = 0.0;
    for (int i = 0; i < 4; i++)
    {
        if (plain[i] > weight)
        {
            c.clip = layers.clips[i];
            weight = plain[i];
            c.time = layers.times[i];
        }
    }
    bool _1975;
    if (true)
    {
        _1975 = c.clip == 4294967295u;
    }
    else
    {
        _1975 = true;
    }
    if (_1975)
    {
        c.clip = v_1331.rigs[rig].rest_clip;
    }
    c.clip += v_1331.rigs[rig].first_clip;
    uint _1998 = c.clip;
    uint _2003 = c.clip;
    Box _2006 = Box{ float3(v_1996.clips[_1998].center), float3(v_1996.clips[_2003].half_size) };
    c.bounds = _2006;
    c.typical = _2006;
    float others = dot(layers.weights, float4(1.0)) - weight;
    bool _2022;
    if (true)
    {
        _2022 = (layers.flags & 64u) != 0u;
    }
    else
    {
        _2022 = true;
    }
    bool has_overrides = _2022;
    c.pose_error = 0.0;
    bool _2025 = others <= 0.0;
    bool _2032;
    if (_2025)
    {
        _2032 = (layers.flags & 192u) == 0u;
    }
    else
    {
        _2032 = _2025;
    }
    c.plays_one_clip = short(_2032);
    if ((others > 0.0) || has_overrides)
    {
        uint4 additive = layers.modes / uint4(64u);
        float reach = v_1331.rigs[rig].reach[((additive.x + additive.y) + additive.z) + additive.w];
        c.pose_error = (2.0 * reach) * fast::min(others, 1.0);
        if (has_overrides)
        {
            float growth = as_type<float>(v_1083.extensions[layers.end + 1u]);
            reach += growth;
            c.typical.half_size += float3(growth);
            c.pose_error += as_type<float>(v_1083.extensions[layers.end + 2u]);
        }
        c.bounds = Box{ float3(0.0), float3(reach) };
    }
    c.cpu_pose = 4294967295u;
    bool _2110;
    if (true)
    {
        _2110 = (layers.flags & 128u) != 0u;
    }
    else
    {
        _2110 = true;
    }
    bool _2118;
    if (_2110)
    {
        _2118 = v_1083.extensions[layers.end] != 4294967295u;
    }
    else
    {
        _2118 = _2110;
    }
    if (_2118)
    {
        uint param_7 = index;
        uint row = first_row_of_chunk(param_7, plan, v_1083) + v_1083.extensions[layers.end];
        uint param_8 = row;
        uint param_9 = row + 1u;
        Box _2137 = Box{ vector_in_row(param_8, poses), vector_in_row(param_9, poses) };
        c.bounds = _2137;
        c.typical = _2137;
        c.cpu_pose = row + 2u;
    }
    return c;
}

static inline __attribute__((always_inline))
ShownAppearance read_appearance(thread const uint& index, thread const uint& rig, constant Plan& plan, const device Rigs& v_1331, const device Appearances& v_2156)
{
    bool _2150 = index < plan.appearances;
    bool _2164;
    if (_2150)
    {
        _2164 = (v_2156.appearances[(5u * index) + 1u] >> 24u) != 255u;
    }
    else
    {
        _2164 = _2150;
    }
    bool is_own = _2164;
    spvUnsafeArray<uint, 5> words;
    for (uint i = 0u; i < 5u; i++)
    {
        if (is_own)
        {
            words[i] = v_2156.appearances[(5u * index) + i];
        }
        else
        {
            words[i] = v_1331.rigs[rig].appearance[i];
        }
    }
    uint ones = as_type<uint>(half2(float2(1.0)));
    spvUnsafeArray<uint, 2> _2201 = spvUnsafeArray<uint, 2>({ words[0], words[1] });
    spvUnsafeArray<uint, 3> _2208 = spvUnsafeArray<uint, 3>({ words[2], words[3], words[4] });
    spvUnsafeArray<uint, 2> _2211 = spvUnsafeArray<uint, 2>({ ones, ones });
    return ShownAppearance{ _2201, _2208, _2211, 1.0, _2212 };
}

static inline __attribute__((always_inline))
float4x4 model_to_clip(thread const Frustum& frustum, thread const float3x4& world)
{
    float4x3 columns = transpose(world);
    return frustum.to_clip * float4x4(float4(float4(columns[0], 0.0)), float4(float4(columns[1], 0.0)), float4(float4(columns[2], 0.0)), float4(float4(columns[3] - frustum.origin, 1.0)));
}

static inline __attribute__((always_inline))
ClipBox clip_box(thread const float4x4& to_clip, thread const Box& box)
{
    float3 half_size = box.half_size;
    return ClipBox{ to_clip * float4(box.center, 1.0), float3x4(float4(to_clip[0] * half_size.x), float4(to_clip[1] * half_size.y), float4(to_clip[2] * half_size.z)) };
}

static inline __attribute__((always_inline))
float furthest_along(thread const float4& plane, thread const ClipBox& box)
{
    return dot(plane, box.center) + dot(abs(plane * box.edges), float3(1.0));
}

static inline __attribute__((always_inline))
bool is_in_frustum(thread const Frustum& frustum, thread const ClipBox& box)
{
    float4 param = float4(1.0, 0.0, 0.0, 1.0);
    ClipBox param_1 = box;
    float4 param_2 = float4(-1.0, 0.0, 0.0, 1.0);
    ClipBox param_3 = box;
    float4 param_4 = float4(0.0, 1.0, 0.0, 1.0);
    ClipBox param_5 = box;
    float4 param_6 = float4(0.0, -1.0, 0.0, 1.0);
    ClipBox param_7 = box;
    float sides = fast::min(fast::min(furthest_along(param, param_1), furthest_along(param_2, param_3)), fast::min(furthest_along(param_4, param_5), furthest_along(param_6, param_7)));
    float4 param_8 = float4(0.0, 0.0, 1.0, 0.0);
    ClipBox param_9 = box;
    float4 param_10 = float4(0.0, 0.0, -1.0, 1.0);
    ClipBox param_11 = box;
    float ends = fast::min(furthest_along(param_8, param_9), furthest_along(param_10, param_11));
    bool _628 = ((frustum.clipped & 1u) == 0u) || (sides >= 0.0);
    bool _646;
    if (_628)
    {
        bool _634 = (frustum.clipped & 2u) == 0u;
        bool _645;
        if (!_634)
        {
            _645 = ends >= ((-9.9999999747524270787835121154785e-07) * abs(box.center.w));
        }
        else
        {
            _645 = _634;
        }
        _646 = _645;
    }
    else
    {
        _646 = _628;
    }
    return _646;
}

static inline __attribute__((always_inline))
float nearest_w(thread const ClipBox& box)
{
    float4 param = float4(0.0, 0.0, 0.0, -1.0);
    ClipBox param_1 = box;
    return -furthest_along(param, param_1);
}

static inline __attribute__((always_inline))
bool has_footprint(thread const ClipBox& box)
{
    bool _651 = box.center.w > 0.0;
    bool _662;
    if (_651)
    {
        ClipBox param = box;
        _662 = nearest_w(param) > (0.00999999977648258209228515625 * box.center.w);
    }
    else
    {
        _662 = _651;
    }
    return _662;
}

static inline __attribute__((always_inline))
Footprint footprint(thread const Frustum& frustum, thread const ClipBox& box)
{
    float3 center = box.center.xyz / float3(box.center.w);
    float3 to_pixels = float3(frustum.size * float2(0.5, -0.5), 1.0);
    ClipBox param = box;
    float3 scale = to_pixels / float3(nearest_w(param));
    float3x3 edges;
    for (int i = 0; i < 3; i++)
    {
        edges[i] = (box.edges[i].xyz - (center * box.edges[i].w)) * scale;
    }
    return Footprint{ (center * to_pixels) + float3(frustum.size * 0.5, 0.0), edges, (abs(edges[0]) + abs(edges[1])) + abs(edges[2]) };
}

static inline __attribute__((always_inline))
uint2 sample_pattern(thread const uint& samples)
{
    uint2 _743;
    if (samples == 1u)
    {
        _743 = uint2(8u);
    }
    else
    {
        uint2 _751;
        if (samples == 2u)
        {
            _751 = uint2(76u);
        }
        else
        {
            _751 = select(uint2(4212350329u, 528300469u), uint2(41702u, 60002u), bool2(samples == 4u));
        }
        _743 = _751;
    }
    return _743;
}

static inline __attribute__((always_inline))
bool contains(thread const Footprint& print, thread const bool& is_round, thread const float2& point, constant Plan& plan)
{
    float3 x = float3(print.edges[0].x, print.edges[1].x, print.edges[2].x);
    float3 y = float3(print.edges[0].y, print.edges[1].y, print.edges[2].y);
    float2 offset = point - print.center.xy;
    if (is_round)
    {
        float3 shape = float3(dot(x, x), dot(y, y), dot(x, y));
        float radius = fast::max(sqrt(0.5 * (shape.x + shape.y)), plan.snap);
        shape = (shape * (1.0 + (plan.snap / radius))) + ((float3(1.0, 1.0, 0.0) * plan.snap) * (plan.snap + radius));
        return !(dot(shape.yxz, float3(offset * offset, ((-2.0) * offset.x) * offset.y)) > ((shape.x * shape.y) - (shape.z * shape.z)));
    }
    float3 areas = abs(cross(x, y));
    return !any(abs((x * offset.y) - (y * offset.x)) > ((areas.yzx + areas.zxy) + ((abs(x) + abs(y)) * plan.snap)));
}

static inline __attribute__((always_inline))
bool may_hold_a_sample(thread const Footprint& print, thread const bool& is_round, thread const uint& samples, constant Plan& plan)
{
    float2 reach = print.half_size.xy + float2(plan.snap);
    if (is_round)
    {
        reach = sqrt((((print.edges[0] * print.edges[0]) + (print.edges[1] * print.edges[1])) + (print.edges[2] * print.edges[2])).xy) + float2(plan.snap);
    }
    uint param = samples;
    uint2 pattern = sample_pattern(param);
    bool found = false;
    for (uint i = 0u; (i < samples) && (!found); i++)
    {
        float2 place = float2((pattern >> uint2(4u * i)) & uint2(15u)) / float2(16.0);
        float2 first = ceil((print.center.xy - reach) - place);
        float2 last = floor((print.center.xy + reach) - place);
        bool _991 = !any(first > last);
        bool _1027;
        if (_991)
        {
            bool _1000 = !(dot(last - first, float2(1.0)) <= 1.0);
            bool _1013;
            if (!_1000)
            {
                Footprint param_1 = print;
                bool param_2 = is_round;
                float2 param_3 = first + place;
                _1013 = contains(param_1, param_2, param_3, plan);
            }
            else
            {
                _1013 = _1000;
            }
            bool _1026;
            if (!_1013)
            {
                Footprint param_4 = print;
                bool param_5 = is_round;
                float2 param_6 = last + place;
                _1026 = contains(param_4, param_5, param_6, plan);
            }
            else
            {
                _1026 = _1013;
            }
            _1027 = _1026;
        }
        else
        {
            _1027 = _991;
        }
        found = _1027;
    }
    return found;
}

static inline __attribute__((always_inline))
uint2 tiles_over(thread const uint2& size)
{
    return ((size + uint2(4u)) - uint2(1u)) / uint2(4u);
}

static inline __attribute__((always_inline))
bool is_occluded(thread const Frustum& frustum, thread const Footprint& print, const device Pyramid& v_1824)
{
    float2 reach = print.half_size.xy + float2(1.0);
    uint2 first = uint2(fast::clamp(print.center.xy - reach, float2(0.0), frustum.size - float2(1.0))) / uint2(4u);
    uint2 last = uint2(fast::clamp(print.center.xy + reach, float2(0.0), frustum.size - float2(1.0))) / uint2(4u);
    uint2 param = uint2(frustum.size);
    uint2 tiles = tiles_over(param);
    uint start = frustum.pyramid;
    for (uint level0 = 1u; level0 < 4u; level0++)
    {
        if (any((last - first) >= uint2(8u)))
        {
            start += (tiles.x * tiles.y);
            uint2 param_1 = tiles;
            tiles = tiles_over(param_1);
            first /= uint2(4u);
            last /= uint2(4u);
        }
    }
    float depth = fast::clamp(print.center.z - (frustum.away * print.half_size.z), 0.0, 1.0);
    float nearest = ((frustum.away * depth) * (1.0 - (frustum.away * 9.9999999747524270787835121154785e-07))) - frustum.depth_step;
    uint2 tile = first;
    uint2 _1845;
    for (;;)
    {
        bool _1818 = tile.y <= last.y;
        bool _1839;
        if (_1818)
        {
            _1839 = v_1824.pyramid[(start + (tile.y * tiles.x)) + tile.x] < nearest;
        }
        else
        {
            _1839 = _1818;
        }
        if (_1839)
        {
            if (tile.x < last.x)
            {
                _1845 = uint2(tile.x + 1u, tile.y);
            }
            else
            {
                _1845 = uint2(first.x, tile.y + 1u);
            }
            tile = _1845;
            continue;
        }
        else
        {
            break;
        }
    }
    return tile.y > last.y;
}

static inline __attribute__((always_inline))
uint cull_cause(thread const Frustum& frustum, thread const ClipBox& box, constant Plan& plan, const device Pyramid& v_1824)
{
    ClipBox param = box;
    if (!has_footprint(param))
    {
        return 4294967295u;
    }
    Frustum param_1 = frustum;
    ClipBox param_2 = box;
    Footprint print = footprint(param_1, param_2);
    bool _2299 = frustum.samples != 0u;
    bool _2310;
    if (_2299)
    {
        Footprint param_3 = print;
        bool param_4 = false;
        uint param_5 = frustum.samples;
        _2310 = !may_hold_a_sample(param_3, param_4, param_5, plan);
    }
    else
    {
        _2310 = _2299;
    }
    if (_2310)
    {
        return 0u;
    }
    bool _2316 = frustum.pyramid != 4294967295u;
    bool _2324;
    if (_2316)
    {
        Frustum param_6 = frustum;
        Footprint param_7 = print;
        _2324 = is_occluded(param_6, param_7, v_1824);
    }
    else
    {
        _2324 = _2316;
    }
    return _2324 ? 1u : 4294967295u;
}

static inline __attribute__((always_inline))
uint pick_level(thread const uint& rig, thread const uint2& chain, thread const uint& usable, thread const float& pixels, constant Plan& plan, const device Rigs& v_1331)
{
    uint level0 = chain.y - 1u;
    for (;;)
    {
        bool _2427 = level0 > chain.x;
        bool _2450;
        if (_2427)
        {
            bool _2434 = ((usable >> level0) & 1u) != 0u;
            bool _2448;
            if (_2434)
            {
                _2448 = (v_1331.rigs[rig].level_errors[level0] * pixels) < plan.level_error;
            }
            else
            {
                _2448 = _2434;
            }
            _2450 = !_2448;
        }
        else
        {
            _2450 = _2427;
        }
        if (_2450)
        {
            level0--;
            continue;
        }
        else
        {
            break;
        }
    }
    return level0;
}

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _286 = condition.part == 0u;
    bool _308;
    if (!_286)
    {
        uint _293;
        if (part < 32u)
        {
            _293 = choices.x;
        }
        else
        {
            _293 = choices.y;
        }
        _308 = ((_293 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _308 = _286;
    }
    bool shown = _308;
    bool _323;
    if (shown)
    {
        _323 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _323 = shown;
    }
    return _323;
}

static inline __attribute__((always_inline))
Surface surface_of(thread const uint& region, const device Tables& v_1483)
{
    return Surface{ as_type<float>(((device uint*)&v_1483.tables[region])[3u]), as_type<float4>(v_1483.tables[region + 1u]), as_type<float4>(v_1483.tables[region + 2u]) };
}

static inline __attribute__((always_inline))
float4x3 named_colors(thread const uint3& words)
{
    float4 a = unpack_unorm4x8_to_float(words.x);
    float4 b = unpack_unorm4x8_to_float(words.y);
    float4 c = unpack_unorm4x8_to_float(words.z);
    float4 _340 = a * a;
    float4 _343 = b * b;
    float4 _346 = c * c;
    return float4x3(float3(_340.xyz), float3(_340.w, _343.xy), float3(_343.zw, _346.x), float3(_346.yzw));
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
void correct(thread ShownAppearance& shown, thread const uint& first, thread const uint& count, const device Tables& v_1483)
{
    uint2 choices = uint2(shown.choices[0], shown.choices[1]);
    uint2 parts = choices & uint2(4294967295u, 16777215u);
    Surface own = Surface{ 0.0, float4(0.0), float4(0.0) };
    uint _1594 = first + 3u;
    for (uint region = _1594; region < (first + (count * 3u)); region += 3u)
    {
        uint3 test = v_1483.tables[region].xyz;
        bool _1617 = all((parts & test.xy) == uint2(0u));
        bool _1628;
        if (_1617)
        {
            uint2 param = choices;
            Condition param_1 = Condition{ test.z + 1u, 0u };
            _1628 = meets(param, param_1);
        }
        else
        {
            _1628 = _1617;
        }
        if (_1628)
        {
            uint param_2 = region;
            Surface seen = surface_of(param_2, v_1483);
            own = Surface{ own.area + seen.area, own.albedo + seen.albedo, own.color_weights + seen.color_weights };
        }
    }
    uint param_3 = first;
    Surface mean = surface_of(param_3, v_1483);
    uint3 param_4 = uint3(shown.colors[0], shown.colors[1], shown.colors[2]);
    float4x3 colors = named_colors(param_4);
    Surface param_5 = own;
    float4x3 param_6 = colors;
    Surface param_7 = mean;
    float4x3 param_8 = colors;
    float4 gain = mean_color(param_5, param_6) / mean_color(param_7, param_8);
    spvUnsafeArray<uint, 2> _1685 = spvUnsafeArray<uint, 2>({ as_type<uint>(half2(gain.xy)), as_type<uint>(half2(gain.zw)) });
    shown.gain = _1685;
    shown.scale = sqrt(own.area / fast::max(mean.area, 1.0000000031710768509710513471353e-30));
}

static inline __attribute__((always_inline))
void correct_aggregate(thread ShownAppearance& shown, thread const uint& rig, thread const float3& pivot, const device Rigs& v_1331, const device Tables& v_1483)
{
    uint set = shown.choices[1] >> 24u;
    uint count = v_1331.rigs[rig].regions_per_set;
    if (count > 0u)
    {
        ShownAppearance param = shown;
        uint param_1 = v_1331.rigs[rig].first_region + ((((set < v_1331.rigs[rig].texture_sets) ? set : 0u) * count) * 3u);
        uint param_2 = count;
        correct(param, param_1, param_2, v_1483);
        shown = param;
        shown.scale = fast::min(shown.scale, v_1331.rigs[rig].largest_scale);
        spvUnsafeArray<float, 3> _2264 = spvUnsafeArray<float, 3>({ pivot.x, pivot.y, pivot.z });
        shown.pivot = _2264;
    }
}

static inline __attribute__((always_inline))
bool is_lump_too_small(thread const Frustum& frustum, thread const float4x4& to_clip, thread const Character& c, thread const bool& is_modular, thread const float& scale, constant Plan& plan, const device Clips& v_1996)
{
    uint first = is_modular ? 3u : 0u;
    float4x3 lump = transpose(float3x4(float4(v_1996.clips[c.clip].far_bounds[first]), float4(v_1996.clips[c.clip].far_bounds[first + 1u]), float4(v_1996.clips[c.clip].far_bounds[first + 2u])));
    ClipBox box = ClipBox{ to_clip * float4(mix(c.typical.center, lump[3], float3(scale)), 1.0), (float3x4(to_clip[0], to_clip[1], to_clip[2]) * float3x3(lump[0], lump[1], lump[2])) * scale };
    ClipBox param = box;
    bool _2397 = has_footprint(param);
    bool _2412;
    if (_2397)
    {
        Frustum param_1 = frustum;
        ClipBox param_2 = box;
        Footprint param_3 = footprint(param_1, param_2);
        bool param_4 = true;
        uint param_5 = frustum.samples;
        _2412 = !may_hold_a_sample(param_3, param_4, param_5, plan);
    }
    else
    {
        _2412 = _2397;
    }
    return _2412;
}

static inline __attribute__((always_inline))
uint pick_band(thread const uint& rig, thread const uint2& chain, thread const uint& level0, thread const float& pixels, constant Plan& plan, const device Rigs& v_1331)
{
    float _2462;
    if ((level0 + 1u) < chain.y)
    {
        _2462 = (v_1331.rigs[rig].level_errors[level0 + 1u] * pixels) / plan.level_error;
    }
    else
    {
        _2462 = 1.0;
    }
    float nearness = _2462;
    return 3u - min(uint(fast::clamp(3.0 * log2(nearness), 0.0, 4.0)), 3u);
}

static inline __attribute__((always_inline))
uint first_culled_list(constant Plan& plan)
{
    return plan.views * plan.lists_per_view;
}

static inline __attribute__((always_inline))
uint cell_of(thread const uint& list, thread const uint& band, thread const uint& block, constant Plan& plan)
{
    return (((list + (min(list, first_culled_list(plan)) * 3u)) + band) * plan.blocks) + block;
}

static inline __attribute__((always_inline))
void count(thread const uint& list, thread const uint& band, thread const uint& index, thread const uint& amount, constant Plan& plan, device Cells& v_2270)
{
    uint param = list;
    uint param_1 = band;
    uint param_2 = index / plan.block_size;
    uint _2283 = atomic_fetch_add_explicit((device atomic_uint*)&v_2270.cells[cell_of(param, param_1, param_2, plan)], amount, memory_order_relaxed);
}

static inline __attribute__((always_inline))
Condition condition_of(thread const uint& list, constant Plan& plan, const device Tables& v_1483)
{
    uint2 words = v_1483.tables[list % plan.lists_per_side].xy;
    return Condition{ words.x, words.y };
}

static inline __attribute__((always_inline))
uint next_list(thread uint& list, thread const uint2& choices, constant Plan& plan, const device Tables& v_1483)
{
    for (;;)
    {
        uint _1505 = list;
        uint _1506 = _1505 + uint(1);
        list = _1506;
        uint param = _1506;
        Condition condition = condition_of(param, plan, v_1483);
        bool _1511 = condition.part == 0u;
        bool _1517;
        if (_1511)
        {
            _1517 = condition.absent_from_sets == 0u;
        }
        else
        {
            _1517 = _1511;
        }
        if (_1517)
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
uint enlist(thread const uint& index, thread const Character& c, thread const uint& view, thread const uint& level0, thread const uint& band, thread const uint2& choices, constant Plan& plan, const device Rigs& v_1331, const device Tables& v_1483, device Cells& v_2270)
{
    bool3 flipped = c.scale < float3(0.0);
    uint param = c.head;
    uint rig = rig_of(param);
    uint _2507;
    if ((flipped.x != flipped.y) != flipped.z)
    {
        _2507 = plan.lists_per_side;
    }
    else
    {
        _2507 = 0u;
    }
    uint side = _2507;
    uint list = ((view * plan.lists_per_view) + side) + v_1331.rigs[rig].level_lists[level0];
    uint param_1 = list;
    uint param_2 = band;
    uint param_3 = index;
    uint param_4 = 1u;
    count(param_1, param_2, param_3, param_4, plan, v_2270);
    bool _2545;
    if (!false)
    {
        _2545 = ((v_1331.rigs[rig].levels_with_parts >> level0) & 1u) == 0u;
    }
    else
    {
        _2545 = false;
    }
    if (_2545)
    {
        return (list * 4u) + band;
    }
    uint param_5 = list;
    uint2 param_6 = choices;
    uint _2558 = next_list(param_5, param_6, plan, v_1483);
    uint _2578;
    uint param_11;
    uint2 param_12;
    for (uint part = _2558; part != 4294967295u; param_11 = part, param_12 = choices, _2578 = next_list(param_11, param_12, plan, v_1483), part = _2578)
    {
        uint param_7 = part;
        uint param_8 = band;
        uint param_9 = index;
        uint param_10 = 1u;
        count(param_7, param_8, param_9, param_10, plan, v_2270);
    }
    return ((list * 4u) + band) | 2147483648u;
}

static inline __attribute__((always_inline))
uint request_cell(thread const uint& shared_pose, constant Plan& plan)
{
    return plan.cells + shared_pose;
}

static inline __attribute__((always_inline))
uint first_pose_list(constant Plan& plan)
{
    return first_culled_list(plan) + (plan.views * 2u);
}

static inline __attribute__((always_inline))
uint first_rows_list(constant Plan& plan)
{
    return first_pose_list(plan) + 16u;
}

static inline __attribute__((always_inline))
uint4 details_of(thread const uint& index, thread const uint& head, thread const Layers& layers, thread const float3& scale, thread const uint& pose, constant Plan& plan, const device Extensions& v_1083, const device States& v_1105, const device Rigs& v_1331)
{
    uint flags = layers.flags;
    bool _1268;
    if (true)
    {
        _1268 = (flags & 8u) != 0u;
    }
    else
    {
        _1268 = true;
    }
    if (_1268)
    {
        uint param = index;
        flags += (first_row_of_chunk(param, plan, v_1083) << 8u);
    }
    flags |= (uint((head & 268435456u) != 0u) | (((head & 536870912u) != 0u) ? 2u : 0u));
    bool _1294 = (flags & 192u) == 0u;
    bool _1304;
    if (_1294)
    {
        _1304 = all(layers.modes < uint4(64u));
    }
    else
    {
        _1304 = _1294;
    }
    bool keeps_clips_scales = _1304;
    bool _1311;
    if (keeps_clips_scales)
    {
        _1311 = scale.x > 0.0;
    }
    else
    {
        _1311 = keeps_clips_scales;
    }
    bool _1319;
    if (_1311)
    {
        _1319 = all(scale == scale.xxx);
    }
    else
    {
        _1319 = _1311;
    }
    bool _1339;
    if (_1319)
    {
        uint param_1 = head;
        _1339 = v_1331.rigs[rig_of(param_1)].is_conformal != 0u;
    }
    else
    {
        _1339 = _1319;
    }
    if (_1339)
    {
        flags |= 32u;
    }
    return uint4(v_1105.states[index].tint[0], v_1105.states[index].tint[1], pose, flags);
}

static inline __attribute__((always_inline))
uint write_instance(thread const uint& index, thread const Character& c, thread const float& pixels, constant Plan& plan, const device Extensions& v_1083, const device States& v_1105, const device Rigs& v_1331, const device Clips& v_1996, device Cells& v_2270, texture2d<uint, access::write> instances)
{
    uint param = c.head;
    uint rows = v_1331.rigs[rig_of(param)].pose_rows;
    uint pose = c.cpu_pose;
    uint key = 4294967295u;
    if (pose == 4294967295u)
    {
        uint steps = v_1996.clips[c.clip].steps;
        float span = v_1996.clips[c.clip].span;
        uint nearest = min(uint(round((fast::clamp(c.time, 0.0, span) / span) * float(steps))), steps);
        pose = v_1996.clips[c.clip].first_row + (nearest * rows);
        uint param_1 = v_1996.clips[c.clip].first_pose + nearest;
        uint request = request_cell(param_1, plan);
        if (v_2270.cells[request] == 0u)
        {
            v_2270.cells[request] = v_1996.clips[c.clip].request;
        }
        bool _2658 = steps > 0u;
        bool _2672;
        if (_2658)
        {
            bool _2663 = c.time == 0.0;
            bool _2671;
            if (!_2663)
            {
                _2671 = c.time >= span;
            }
            else
            {
                _2671 = _2663;
            }
            _2672 = _2671;
        }
        else
        {
            _2672 = _2658;
        }
        float _2673;
        if (_2672)
        {
            _2673 = 0.0;
        }
        else
        {
            _2673 = v_1996.clips[c.clip].error;
        }
        float error = c.pose_error + _2673;
        bool _2684 = pixels >= 0.0;
        bool _2691;
        if (_2684)
        {
            _2691 = (c.layers.flags & 128u) == 0u;
        }
        else
        {
            _2691 = _2684;
        }
        bool _2702;
        if (_2691)
        {
            _2702 = !((error * pixels) < plan.pose_error);
        }
        else
        {
            _2702 = _2691;
        }
        if (_2702)
        {
            float across = (2.0 * length(c.typical.half_size)) * pixels;
            uint size_class = uint(fast::clamp(20.0 - (2.0 * log2(fast::max(across, 1.0))), 0.0, 15.0));
            uint param_2 = first_pose_list(plan) + size_class;
            uint param_3 = 0u;
            uint param_4 = index;
            uint param_5 = 1u;
            count(param_2, param_3, param_4, param_5, plan, v_2270);
            uint param_6 = first_rows_list(plan) + size_class;
            uint param_7 = 0u;
            uint param_8 = index;
            uint param_9 = rows;
            count(param_6, param_7, param_8, param_9, plan, v_2270);
            key = (rows * 16u) + size_class;
        }
    }
    for (uint row = 0u; row < 3u; row++)
    {
        uint param_10 = (4u * index) + row;
        instances.write(as_type<uint4>(c.world[row]), uint2(texel_of(param_10)));
    }
    uint param_11 = (4u * index) + 3u;
    uint param_12 = index;
    uint param_13 = c.head;
    Layers param_14 = c.layers;
    float3 param_15 = c.scale;
    uint param_16 = pose;
    instances.write(details_of(param_12, param_13, param_14, param_15, param_16, plan, v_1083, v_1105, v_1331), uint2(texel_of(param_11)));
    return key;
}

kernel void main0(constant Plan& plan [[buffer(0)]], constant Views& _2981 [[buffer(1)]], const device States& v_1105 [[buffer(2)]], const device Extensions& v_1083 [[buffer(3)]], const device Rigs& v_1331 [[buffer(4)]], const device Clips& v_1996 [[buffer(5)]], const device Appearances& v_2156 [[buffer(6)]], const device Tables& v_1483 [[buffer(7)]], const device Pyramid& v_1824 [[buffer(8)]], device Cells& v_2270 [[buffer(9)]], device Keys& _2851 [[buffer(10)]], device Shown& _3279 [[buffer(11)]], texture2d<uint> poses [[texture(0)]], texture2d<uint, access::write> instances [[texture(1)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= plan.states)
    {
        return;
    }
    bool present = index < plan.characters;
    uint _2812;
    if (present)
    {
        _2812 = index;
    }
    else
    {
        _2812 = index - plan.characters;
    }
    uint judged = _2812;
    uint head = v_1105.states[judged].head;
    if (head == 0u)
    {
        uint _2832;
        if (present)
        {
            _2832 = 0u;
        }
        else
        {
            _2832 = plan.views;
        }
        for (uint view = _2832; view <= plan.views; view++)
        {
            _2851.keys[(view * plan.characters) + index] = 4294967295u;
        }
        return;
    }
    uint param = judged;
    uint param_1 = head;
    Character c = read_character(param, param_1, plan, v_1083, v_1105, v_1331, poses, v_1996);
    uint param_2 = head;
    uint rig = rig_of(param_2);
    bool _2879;
    if (true)
    {
        _2879 = (c.layers.flags & 4u) != 0u;
    }
    else
    {
        _2879 = true;
    }
    uint _2880;
    if (_2879)
    {
        _2880 = v_1331.rigs[rig].separable_levels;
    }
    else
    {
        _2880 = 4294967295u;
    }
    uint usable = _2880;
    float3 stretch = abs(c.scale);
    uint2 chain = uint2(0u, v_1331.rigs[rig].whole_levels);
    uint2 choices = uint2(0u);
    bool _2905;
    if (true)
    {
        _2905 = v_1331.rigs[rig].uses_appearance != 0u;
    }
    else
    {
        _2905 = true;
    }
    bool uses_appearance = _2905;
    ShownAppearance shown;
    if (uses_appearance)
    {
        uint param_3 = judged;
        uint param_4 = rig;
        shown = read_appearance(param_3, param_4, plan, v_1331, v_2156);
        choices = uint2(shown.choices[0], shown.choices[1]);
        if (any((uint2(v_1331.rigs[rig].appearance[0], v_1331.rigs[rig].appearance[1]) & (~choices)) != uint2(0u)))
        {
            chain = uint2(v_1331.rigs[rig].modular_levels[0], v_1331.rigs[rig].modular_levels[1]);
        }
        float scale = v_1331.rigs[rig].largest_scale;
        c.bounds = Box{ mix(c.typical.center, c.bounds.center, float3(scale)), c.bounds.half_size * scale };
    }
    float largest = -1.0;
    bool is_blended = (head & 1073741824u) != 0u;
    bool is_corrected = false;
    bool is_kept = false;
    Frustum frustum;
    uint _3043;
    float _3079;
    float _3156;
    uint _3180;
    for (uint view_1 = 0u; view_1 < plan.views; view_1++)
    {
        frustum.to_clip = _2981.frustums[view_1].to_clip;
        frustum.origin = float3(_2981.frustums[view_1].origin);
        frustum.pixels_per_metre = _2981.frustums[view_1].pixels_per_metre;
        frustum.size = _2981.frustums[view_1].size;
        frustum.mask = _2981.frustums[view_1].mask;
        frustum.clipped = _2981.frustums[view_1].clipped;
        frustum.samples = _2981.frustums[view_1].samples;
        frustum.pyramid = _2981.frustums[view_1].pyramid;
        frustum.away = _2981.frustums[view_1].away;
        frustum.depth_step = _2981.frustums[view_1].depth_step;
        Frustum param_5 = frustum;
        float3x4 param_6 = c.world;
        float4x4 to_clip = model_to_clip(param_5, param_6);
        float4x4 param_7 = to_clip;
        Box param_8 = c.bounds;
        ClipBox bounds = clip_box(param_7, param_8);
        bool _3025 = (head & frustum.mask) != 0u;
        bool _3033;
        if (_3025)
        {
            Frustum param_9 = frustum;
            ClipBox param_10 = bounds;
            _3033 = is_in_frustum(param_9, param_10);
        }
        else
        {
            _3033 = _3025;
        }
        bool seen = _3033;
        bool is_ghost = (head & 536870912u) != 0u;
        if (seen && (!is_ghost))
        {
            Frustum param_11 = frustum;
            ClipBox param_12 = bounds;
            _3043 = cull_cause(param_11, param_12, plan, v_1824);
        }
        else
        {
            _3043 = 4294967295u;
        }
        uint cause = _3043;
        uint key = 4294967295u;
        float4x4 param_13 = to_clip;
        Box param_14 = c.typical;
        ClipBox param_15 = clip_box(param_13, param_14);
        float depth = fast::max(nearest_w(param_15), 9.9999999747524270787835121154785e-07);
        float pixels = (frustum.pixels_per_metre * fast::max(stretch.x, fast::max(stretch.y, stretch.z))) / depth;
        if (seen)
        {
            _3079 = fast::max(largest, pixels);
        }
        else
        {
            _3079 = largest;
        }
        largest = _3079;
        if (seen && (cause == 4294967295u))
        {
            uint param_16 = rig;
            uint2 param_17 = chain;
            uint param_18 = usable;
            float param_19 = pixels;
            uint level0 = pick_level(param_16, param_17, param_18, param_19, plan, v_1331);
            bool _3115;
            if (uses_appearance)
            {
                _3115 = ((v_1331.rigs[rig].aggregate_levels >> level0) & 1u) != 0u;
            }
            else
            {
                _3115 = uses_appearance;
            }
            bool is_aggregate = _3115;
            if (is_aggregate && (!is_corrected))
            {
                ShownAppearance param_20 = shown;
                uint param_21 = rig;
                float3 param_22 = c.typical.center;
                correct_aggregate(param_20, param_21, param_22, v_1331, v_1483);
                shown = param_20;
                is_corrected = true;
            }
            bool _3134 = frustum.samples != 0u;
            bool _3142;
            if (_3134)
            {
                _3142 = (level0 + 1u) == chain.y;
            }
            else
            {
                _3142 = _3134;
            }
            bool is_lump = (_3142 && bool(c.plays_one_clip)) && (!is_blended);
            bool _3172;
            if (is_lump)
            {
                if (is_aggregate)
                {
                    _3156 = shown.scale;
                }
                else
                {
                    _3156 = 1.0;
                }
                Frustum param_23 = frustum;
                float4x4 param_24 = to_clip;
                Character param_25 = c;
                bool param_26 = chain.x > 0u;
                float param_27 = _3156;
                _3172 = is_lump_too_small(param_23, param_24, param_25, param_26, param_27, plan, v_1996);
            }
            else
            {
                _3172 = is_lump;
            }
            if (_3172)
            {
                cause = 0u;
            }
            else
            {
                is_kept = true;
                if (present && (!is_ghost))
                {
                    uint param_28 = rig;
                    uint2 param_29 = chain;
                    uint param_30 = level0;
                    float param_31 = pixels;
                    uint param_32 = index;
                    Character param_33 = c;
                    uint param_34 = view_1;
                    uint param_35 = level0;
                    uint param_36 = pick_band(param_28, param_29, param_30, param_31, plan, v_1331);
                    uint2 param_37 = choices;
                    uint _3203 = enlist(param_32, param_33, param_34, param_35, param_36, param_37, plan, v_1331, v_1483, v_2270);
                    _3180 = _3203;
                }
                else
                {
                    _3180 = 4294967295u;
                }
                key = _3180;
            }
        }
        if (present)
        {
            _2851.keys[(view_1 * plan.characters) + index] = key;
            if (cause != 4294967295u)
            {
                uint param_38 = (first_culled_list(plan) + (view_1 * 2u)) + cause;
                uint param_39 = 0u;
                uint param_40 = index;
                uint param_41 = 1u;
                count(param_38, param_39, param_40, param_41, plan, v_2270);
            }
        }
    }
    uint pose_key = 4294967295u;
    if (is_kept || is_blended)
    {
        if (!present)
        {
            uint param_42 = index;
            uint param_43 = v_1105.states[index].head;
            c = read_character(param_42, param_43, plan, v_1083, v_1105, v_1331, poses, v_1996);
        }
        else
        {
            if (uses_appearance)
            {
                if (is_blended && (!is_corrected))
                {
                    ShownAppearance param_44 = shown;
                    uint param_45 = rig;
                    float3 param_46 = c.typical.center;
                    correct_aggregate(param_44, param_45, param_46, v_1331, v_1483);
                    shown = param_44;
                }
                _3279.shown_appearances[index].choices[0] = shown.choices[0];
                _3279.shown_appearances[index].choices[1] = shown.choices[1];
                _3279.shown_appearances[index].colors[0] = shown.colors[0];
                _3279.shown_appearances[index].colors[1] = shown.colors[1];
                _3279.shown_appearances[index].colors[2] = shown.colors[2];
                _3279.shown_appearances[index].gain[0] = shown.gain[0];
                _3279.shown_appearances[index].gain[1] = shown.gain[1];
                _3279.shown_appearances[index].scale = shown.scale;
                _3279.shown_appearances[index].pivot[0] = shown.pivot[0];
                _3279.shown_appearances[index].pivot[1] = shown.pivot[1];
                _3279.shown_appearances[index].pivot[2] = shown.pivot[2];
            }
        }
        uint param_47 = index;
        Character param_48 = c;
        float param_49 = is_kept ? largest : (-1.0);
        uint _3326 = write_instance(param_47, param_48, param_49, plan, v_1083, v_1105, v_1331, v_1996, v_2270, instances);
        pose_key = _3326;
    }
    _2851.keys[(plan.views * plan.characters) + index] = pose_key;
}
