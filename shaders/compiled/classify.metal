// Written by `cargo shaders`. Digest: 76ec19de8feb173923f219cc53e1992239191008e7fade9446d501b168645c6d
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

struct Layers
{
    uint4 clips;
    float4 weights;
    float4 times;
    uint4 modes;
    uint flags;
    uint end;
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
    uint _98;
    if (index < plan.characters)
    {
        _98 = index / 4096u;
    }
    else
    {
        _98 = (plan.chunks / 2u) + ((index - plan.characters) / 4096u);
    }
    return _98;
}

static inline __attribute__((always_inline))
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device States& v_132, const device Extensions& v_173)
{
    uint4 own = uint4(v_132.states[index].layers[0], v_132.states[index].layers[1], v_132.states[index].layers[2], v_132.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    uint flags = 0u;
    uint end = 0u;
    if ((head & 2147483648u) != 0u)
    {
        uint param = index;
        uint at = v_173.extensions[chunk_of(param, plan)] + (own.w >> 2u);
        uint count = own.w & 3u;
        modes = v_173.extensions[at];
        choices.y = 0u;
        if (count > 0u)
        {
            choices.y = v_173.extensions[at + 1u];
            times.y = v_173.extensions[at + 2u];
        }
        if (count > 1u)
        {
            choices.z = v_173.extensions[at + 3u];
            times.z = v_173.extensions[at + 4u];
        }
        if (count > 2u)
        {
            choices.w = v_173.extensions[at + 5u];
            times.w = v_173.extensions[at + 6u];
        }
        flags = own.z;
        end = (at + 1u) + (2u * count);
    }
    uint4 each_mode = (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u);
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), each_mode, flags, end };
}

static inline __attribute__((always_inline))
uint first_row_of_chunk(thread const uint& index, constant Plan& plan, const device Extensions& v_173)
{
    uint param = index;
    return v_173.extensions[plan.chunks + chunk_of(param, plan)];
}

static inline __attribute__((always_inline))
Character read_character(thread const uint& index, constant Plan& plan, const device States& v_132, const device Extensions& v_173, const device Rigs& v_516, const device Clips& v_557, const device Poses& v_798)
{
    Character c;
    c.head = v_132.states[index].head;
    c.scale = float3(v_132.states[index].scale[0], v_132.states[index].scale[1], v_132.states[index].scale[2]);
    float3 param = float3(v_132.states[index].position[0], v_132.states[index].position[1], v_132.states[index].position[2]);
    float4 param_1 = float4(unpack_snorm2x16_to_float(v_132.states[index].rotation[0]), unpack_snorm2x16_to_float(v_132.states[index].rotation[1]));
    float3 param_2 = c.scale;
    c.world = affine(param, param_1, param_2);
    uint param_3 = c.head;
    uint rig = rig_of(param_3);
    uint param_4 = index;
    uint param_5 = c.head;
    Layers layers = layers_of(param_4, param_5, plan, v_132, v_173);
    float4 plain = layers.weights * float4(layers.modes == uint4(0u));
    uint clip = v_516.rigs[rig].rest_clip;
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
    uint _563 = v_516.rigs[rig].first_clip + clip;
    ClipRecord record;
    record.center = float3(v_557.clips[_563].center);
    record.error = v_557.clips[_563].error;
    record.half_size = float3(v_557.clips[_563].half_size);
    record.span = v_557.clips[_563].span;
    record.steps = v_557.clips[_563].steps;
    record.first_pose = v_557.clips[_563].first_pose;
    record.first_row = v_557.clips[_563].first_row;
    record.request = v_557.clips[_563].request;
    float along = fast::clamp(time, 0.0, record.span) / record.span;
    uint nearest = min(uint(round(along * float(record.steps))), record.steps);
    c.pose = record.first_row + (nearest * v_516.rigs[rig].pose_rows);
    c.request = uint2(record.first_pose + nearest, record.request);
    bool _624 = record.steps > 0u;
    bool _637;
    if (_624)
    {
        bool _628 = time == 0.0;
        bool _636;
        if (!_628)
        {
            _636 = time >= record.span;
        }
        else
        {
            _636 = _628;
        }
        _637 = _636;
    }
    else
    {
        _637 = _624;
    }
    float _638;
    if (_637)
    {
        _638 = 0.0;
    }
    else
    {
        _638 = record.error;
    }
    c.pose_error = _638;
    Box _650 = Box{ record.center, record.half_size };
    c.bounds = _650;
    c.typical = _650;
    float others = dot(layers.weights, float4(1.0)) - weight;
    bool has_overrides = (layers.flags & 64u) != 0u;
    if ((others > 0.0) || has_overrides)
    {
        uint4 additive = layers.modes / uint4(64u);
        float reach = v_516.rigs[rig].reach[((additive.x + additive.y) + additive.z) + additive.w];
        c.pose_error += ((2.0 * reach) * fast::min(others, 1.0));
        if (has_overrides)
        {
            float growth = as_type<float>(v_173.extensions[layers.end + 1u]);
            reach += growth;
            c.typical.half_size += float3(growth);
            c.pose_error += as_type<float>(v_173.extensions[layers.end + 2u]);
        }
        c.bounds = Box{ float3(0.0), float3(reach) };
    }
    c.details = layers.flags;
    if ((c.details & 8u) != 0u)
    {
        uint param_6 = index;
        c.details += (first_row_of_chunk(param_6, plan, v_173) << 8u);
    }
    c.details |= (uint((c.head & 268435456u) != 0u) | (((c.head & 536870912u) != 0u) ? 2u : 0u));
    bool _774 = (c.details & 128u) != 0u;
    bool _783;
    if (_774)
    {
        _783 = v_173.extensions[layers.end] != 4294967295u;
    }
    else
    {
        _783 = _774;
    }
    if (_783)
    {
        uint param_7 = index;
        uint row = first_row_of_chunk(param_7, plan, v_173) + v_173.extensions[layers.end];
        Box _809 = Box{ v_798.poses[row].xyz, v_798.poses[row + 1u].xyz };
        c.bounds = _809;
        c.typical = _809;
        c.pose = row + 2u;
        c.request = uint2(0u);
    }
    return c;
}

static inline __attribute__((always_inline))
float furthest_along(thread const float4& plane, thread const Box& box, thread const float3x4& world)
{
    float4 local = world * plane.xyz;
    return ((plane.w + local.w) + dot(local.xyz, box.center)) + dot(abs(local.xyz), box.half_size);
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

kernel void main0(constant Plan& plan [[buffer(0)]], constant Views& _926 [[buffer(1)]], const device States& v_132 [[buffer(2)]], const device Extensions& v_173 [[buffer(3)]], const device Rigs& v_516 [[buffer(4)]], const device Clips& v_557 [[buffer(5)]], const device Poses& v_798 [[buffer(6)]], device Cells& _1086 [[buffer(7)]], device Keys& _1070 [[buffer(8)]], device Instances& _1200 [[buffer(9)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= plan.states)
    {
        return;
    }
    uint block = index / plan.block_size;
    bool present = index < plan.characters;
    uint _846;
    if (present)
    {
        _846 = index;
    }
    else
    {
        _846 = index - plan.characters;
    }
    uint param = _846;
    Character c = read_character(param, plan, v_132, v_173, v_516, v_557, v_798);
    float largest = -1.0;
    uint param_1 = c.head;
    uint rig = rig_of(param_1);
    uint _870;
    if ((c.details & 4u) != 0u)
    {
        _870 = v_516.rigs[rig].separable_levels;
    }
    else
    {
        _870 = 4294967295u;
    }
    uint usable = _870;
    float3 stretch = abs(c.scale);
    bool3 flipped = c.scale < float3(0.0);
    uint _900;
    if ((flipped.x != flipped.y) != flipped.z)
    {
        _900 = plan.levels;
    }
    else
    {
        _900 = 0u;
    }
    uint first_list = v_516.rigs[rig].first_level + _900;
    uint _992;
    float _1033;
    uint _1051;
    for (uint view = 0u; view < plan.views; view++)
    {
        bool seen = (c.head & _926.frustums[view].mask) != 0u;
        for (int i = 0; i < 6; i++)
        {
            bool _956;
            if (seen)
            {
                float4 param_2 = _926.frustums[view].planes[i];
                Box param_3 = c.bounds;
                float3x4 param_4 = c.world;
                _956 = furthest_along(param_2, param_3, param_4) >= 0.0;
            }
            else
            {
                _956 = seen;
            }
            seen = _956;
        }
        float4 param_5 = -_926.frustums[view].w_row;
        Box param_6 = c.typical;
        float3x4 param_7 = c.world;
        float depth = fast::max(-furthest_along(param_5, param_6, param_7), 9.9999999747524270787835121154785e-07);
        float pixels = (_926.frustums[view].pixels_per_metre * fast::max(stretch.x, fast::max(stretch.y, stretch.z))) / depth;
        if (seen)
        {
            _992 = v_516.rigs[rig].level_count - 1u;
        }
        else
        {
            _992 = 0u;
        }
        uint level0 = _992;
        for (;;)
        {
            bool _1007 = level0 > 0u;
            bool _1029;
            if (_1007)
            {
                bool _1014 = ((usable >> level0) & 1u) != 0u;
                bool _1027;
                if (_1014)
                {
                    _1027 = (v_516.rigs[rig].level_errors[level0] * pixels) < plan.level_error;
                }
                else
                {
                    _1027 = _1014;
                }
                _1029 = !_1027;
            }
            else
            {
                _1029 = _1007;
            }
            if (_1029)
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
            _1033 = fast::max(largest, pixels);
        }
        else
        {
            _1033 = largest;
        }
        largest = _1033;
        bool _1050;
        if (seen)
        {
            _1050 = (c.head & 536870912u) == 0u;
        }
        else
        {
            _1050 = seen;
        }
        if (_1050)
        {
            _1051 = ((view * plan.lists_per_view) + first_list) + level0;
        }
        else
        {
            _1051 = 4294967295u;
        }
        uint key = _1051;
        if (present)
        {
            _1070.keys[(view * plan.characters) + index] = key;
            if (key != 4294967295u)
            {
                uint _1094 = atomic_fetch_add_explicit((device atomic_uint*)&_1086.cells[(key * plan.blocks) + block], 1u, memory_order_relaxed);
            }
        }
    }
    if (!present)
    {
        uint param_8 = index;
        c = read_character(param_8, plan, v_132, v_173, v_516, v_557, v_798);
    }
    uint pose_key = 4294967295u;
    bool _1106 = largest >= 0.0;
    bool _1113;
    if (_1106)
    {
        _1113 = (c.details & 128u) == 0u;
    }
    else
    {
        _1113 = _1106;
    }
    bool _1124;
    if (_1113)
    {
        _1124 = !((c.pose_error * largest) < plan.pose_error);
    }
    else
    {
        _1124 = _1113;
    }
    if (_1124)
    {
        float across = (2.0 * length(c.typical.half_size)) * largest;
        uint size_class = uint(fast::clamp(20.0 - (2.0 * log2(fast::max(across, 1.0))), 0.0, 15.0));
        uint rows = v_516.rigs[rig].pose_rows;
        uint _1157 = atomic_fetch_add_explicit((device atomic_uint*)&_1086.cells[((first_pose_list(plan) + size_class) * plan.blocks) + block], 1u, memory_order_relaxed);
        uint _1168 = atomic_fetch_add_explicit((device atomic_uint*)&_1086.cells[((first_rows_list(plan) + size_class) * plan.blocks) + block], rows, memory_order_relaxed);
        pose_key = (rows * 16u) + size_class;
    }
    _1070.keys[(plan.views * plan.characters) + index] = pose_key;
    bool _1183 = largest >= 0.0;
    bool _1192;
    if (!_1183)
    {
        _1192 = (c.head & 1073741824u) != 0u;
    }
    else
    {
        _1192 = _1183;
    }
    if (_1192)
    {
        spvUnsafeArray<float4, 3> _1208 = spvUnsafeArray<float4, 3>({ c.world[0], c.world[1], c.world[2] });
        spvArrayCopyFromStackToDevice1(_1200.instances[index].world, _1208.elements);
        _1200.instances[index].details = uint4(v_132.states[index].tint[0], v_132.states[index].tint[1], c.pose, c.details);
        bool _1227 = c.request.y != 0u;
        bool _1237;
        if (_1227)
        {
            uint param_9 = c.request.x;
            _1237 = _1086.cells[request_cell(param_9, plan)] == 0u;
        }
        else
        {
            _1237 = _1227;
        }
        if (_1237)
        {
            uint param_10 = c.request.x;
            _1086.cells[request_cell(param_10, plan)] = c.request.y;
        }
    }
}
