// Written by `cargo shaders`. Digest: 3b8cf9fe300338538f8a32ecaf018b7480eb9c604076b98c26f0377202366124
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
};

struct Plan
{
    uint characters;
    uint states;
    uint views;
    uint levels;
    uint lists_per_view;
    uint batches;
    uint block_size;
    uint blocks;
    uint cells;
    uint first_entry;
    uint first_own_row;
    uint own_rows;
    uint first_extras_row;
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

struct Rig
{
    uint joints;
    uint morphs;
    uint rest_clip;
    uint pose_rows;
    uint first_level;
    uint level_count;
    uint separable_levels;
    uint hidden_rows;
    uint walk;
    uint masks;
    uint clips;
    uint values;
    uint inverse_binds;
    uint baked;
    float reach[5];
    float level_errors[12];
};

struct Rigs
{
    Rig rigs[1];
};

struct Vectors
{
    float4 vectors[1];
};

struct Words
{
    uint words[1];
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
Layers layers_of(thread const uint& index, thread const uint& head, constant Plan& plan, const device States& v_89, const device Extensions& v_158)
{
    uint4 own = uint4(v_89.states[index].layers[0], v_89.states[index].layers[1], v_89.states[index].layers[2], v_89.states[index].layers[3]);
    uint4 choices = uint4(own.xz, 0u, 0u);
    uint4 times = uint4(own.yw, 0u, 0u);
    uint modes = 0u;
    if ((head & 2147483648u) != 0u)
    {
        uint _134;
        if (index < plan.characters)
        {
            _134 = index / 4096u;
        }
        else
        {
            _134 = (((plan.characters + 4096u) - 1u) / 4096u) + ((index - plan.characters) / 4096u);
        }
        uint chunk = _134;
        uint at = v_158.extensions[chunk] + own.w;
        uint3 _177 = uint3(v_158.extensions[at], v_158.extensions[at + 2u], v_158.extensions[at + 4u]);
        choices.y = _177.x;
        choices.z = _177.y;
        choices.w = _177.z;
        uint3 _197 = uint3(v_158.extensions[at + 1u], v_158.extensions[at + 3u], v_158.extensions[at + 5u]);
        times.y = _197.x;
        times.z = _197.y;
        times.w = _197.z;
        modes = v_158.extensions[at + 6u];
    }
    return Layers{ choices & uint4(65535u), float4(choices >> uint4(16u)) / float4(65535.0), as_type<float4>(times), (uint4(modes) >> uint4(0u, 8u, 16u, 24u)) & uint4(255u) };
}

static inline __attribute__((always_inline))
Character read_character(thread const uint& index, constant Plan& plan, const device States& v_89, const device Extensions& v_158, const device Rigs& v_468, const device Vectors& v_514, const device Words& v_534, const device Poses& v_668)
{
    Character c;
    c.head = v_89.states[index].head;
    c.scale = float3(v_89.states[index].scale[0], v_89.states[index].scale[1], v_89.states[index].scale[2]);
    float3 param = float3(v_89.states[index].position[0], v_89.states[index].position[1], v_89.states[index].position[2]);
    float4 param_1 = float4(unpack_snorm2x16_to_float(v_89.states[index].rotation[0]), unpack_snorm2x16_to_float(v_89.states[index].rotation[1]));
    float3 param_2 = c.scale;
    c.world = affine(param, param_1, param_2);
    uint param_3 = c.head;
    uint rig = rig_of(param_3);
    uint param_4 = index;
    uint param_5 = c.head;
    Layers layers = layers_of(param_4, param_5, plan, v_89, v_158);
    float4 plain = layers.weights * float4(layers.modes == uint4(0u));
    uint clip = v_468.rigs[rig].rest_clip;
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
    uint record = (v_468.rigs[rig].clips + (clip * 16u)) / 4u;
    float4 middle = v_514.vectors[record + 0u];
    float4 extent = v_514.vectors[record + 1u];
    float nearest = fast::clamp(round(time * extent.w), 0.0, float(v_534.words[(4u * record) + 9u]));
    c.pose = (v_468.rigs[rig].baked + v_534.words[(4u * record) + 8u]) + (uint(nearest) * v_468.rigs[rig].pose_rows);
    c.pose_error = middle.w;
    Box _570 = Box{ middle.xyz, extent.xyz };
    c.bounds = _570;
    c.typical = _570;
    float others = dot(layers.weights, float4(1.0)) - weight;
    if (others > 0.0)
    {
        uint4 additive = layers.modes / uint4(64u);
        float reach = v_468.rigs[rig].reach[((additive.x + additive.y) + additive.z) + additive.w];
        c.bounds = Box{ float3(0.0), float3(reach) };
        c.pose_error += ((2.0 * reach) * fast::min(others, 1.0));
    }
    uint _623;
    if ((c.head & 2147483648u) != 0u)
    {
        _623 = v_89.states[index].layers[2];
    }
    else
    {
        _623 = 0u;
    }
    c.details = _623;
    c.details += (plan.first_extras_row << 8u);
    c.details |= ((c.head >> 28u) & 3u);
    if ((c.details & 128u) != 0u)
    {
        uint row = ((c.details >> 8u) + 1u) + v_468.rigs[rig].hidden_rows;
        Box _678 = Box{ v_668.poses[row].xyz, v_668.poses[row + 1u].xyz };
        c.bounds = _678;
        c.typical = _678;
        c.pose = row + 2u;
        c.pose_error = 0.0;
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

kernel void main0(constant Plan& plan [[buffer(0)]], constant Views& _795 [[buffer(1)]], const device States& v_89 [[buffer(2)]], const device Extensions& v_158 [[buffer(3)]], const device Rigs& v_468 [[buffer(4)]], const device Words& v_534 [[buffer(5)]], const device Vectors& v_514 [[buffer(6)]], const device Poses& v_668 [[buffer(7)]], device Cells& _956 [[buffer(8)]], device Keys& _940 [[buffer(9)]], device Instances& _1070 [[buffer(10)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= plan.states)
    {
        return;
    }
    uint block = index / plan.block_size;
    bool present = index < plan.characters;
    uint _714;
    if (present)
    {
        _714 = index;
    }
    else
    {
        _714 = index - plan.characters;
    }
    uint param = _714;
    Character c = read_character(param, plan, v_89, v_158, v_468, v_514, v_534, v_668);
    float largest = -1.0;
    uint param_1 = c.head;
    uint rig = rig_of(param_1);
    uint _738;
    if ((c.details & 4u) != 0u)
    {
        _738 = v_468.rigs[rig].separable_levels;
    }
    else
    {
        _738 = 4294967295u;
    }
    uint usable = _738;
    float3 stretch = abs(c.scale);
    bool3 flipped = c.scale < float3(0.0);
    uint _769;
    if ((flipped.x != flipped.y) != flipped.z)
    {
        _769 = plan.levels;
    }
    else
    {
        _769 = 0u;
    }
    uint first_list = v_468.rigs[rig].first_level + _769;
    uint _861;
    float _902;
    uint _921;
    for (uint view = 0u; view < plan.views; view++)
    {
        bool seen = (c.head & _795.frustums[view].mask) != 0u;
        for (int i = 0; i < 6; i++)
        {
            bool _825;
            if (seen)
            {
                float4 param_2 = _795.frustums[view].planes[i];
                Box param_3 = c.bounds;
                float3x4 param_4 = c.world;
                _825 = furthest_along(param_2, param_3, param_4) >= 0.0;
            }
            else
            {
                _825 = seen;
            }
            seen = _825;
        }
        float4 param_5 = -_795.frustums[view].w_row;
        Box param_6 = c.typical;
        float3x4 param_7 = c.world;
        float depth = fast::max(-furthest_along(param_5, param_6, param_7), 9.9999999747524270787835121154785e-07);
        float pixels = (_795.frustums[view].pixels_per_metre * fast::max(stretch.x, fast::max(stretch.y, stretch.z))) / depth;
        if (seen)
        {
            _861 = v_468.rigs[rig].level_count - 1u;
        }
        else
        {
            _861 = 0u;
        }
        uint level0 = _861;
        for (;;)
        {
            bool _876 = level0 > 0u;
            bool _898;
            if (_876)
            {
                bool _883 = ((usable >> level0) & 1u) != 0u;
                bool _896;
                if (_883)
                {
                    _896 = (v_468.rigs[rig].level_errors[level0] * pixels) < plan.level_error;
                }
                else
                {
                    _896 = _883;
                }
                _898 = !_896;
            }
            else
            {
                _898 = _876;
            }
            if (_898)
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
            _902 = fast::max(largest, pixels);
        }
        else
        {
            _902 = largest;
        }
        largest = _902;
        bool _920;
        if (seen)
        {
            _920 = (c.head & 536870912u) == 0u;
        }
        else
        {
            _920 = seen;
        }
        if (_920)
        {
            _921 = ((view * plan.lists_per_view) + first_list) + level0;
        }
        else
        {
            _921 = 4294967295u;
        }
        uint key = _921;
        if (present)
        {
            _940.keys[(view * plan.characters) + index] = key;
            if (key != 4294967295u)
            {
                uint _964 = atomic_fetch_add_explicit((device atomic_uint*)&_956.cells[(key * plan.blocks) + block], 1u, memory_order_relaxed);
            }
        }
    }
    if (!present)
    {
        uint param_8 = index;
        c = read_character(param_8, plan, v_89, v_158, v_468, v_514, v_534, v_668);
    }
    uint pose_key = 4294967295u;
    bool _976 = largest >= 0.0;
    bool _983;
    if (_976)
    {
        _983 = (c.details & 128u) == 0u;
    }
    else
    {
        _983 = _976;
    }
    bool _994;
    if (_983)
    {
        _994 = !((c.pose_error * largest) < plan.pose_error);
    }
    else
    {
        _994 = _983;
    }
    if (_994)
    {
        float across = (2.0 * length(c.typical.half_size)) * largest;
        uint size_class = uint(fast::clamp(20.0 - (2.0 * log2(fast::max(across, 1.0))), 0.0, 15.0));
        uint rows = v_468.rigs[rig].pose_rows;
        uint _1027 = atomic_fetch_add_explicit((device atomic_uint*)&_956.cells[((first_pose_list(plan) + size_class) * plan.blocks) + block], 1u, memory_order_relaxed);
        uint _1038 = atomic_fetch_add_explicit((device atomic_uint*)&_956.cells[((first_rows_list(plan) + size_class) * plan.blocks) + block], rows, memory_order_relaxed);
        pose_key = (rows * 16u) + size_class;
    }
    _940.keys[(plan.views * plan.characters) + index] = pose_key;
    bool _1053 = largest >= 0.0;
    bool _1062;
    if (!_1053)
    {
        _1062 = (c.head & 1073741824u) != 0u;
    }
    else
    {
        _1062 = _1053;
    }
    if (_1062)
    {
        spvUnsafeArray<float4, 3> _1078 = spvUnsafeArray<float4, 3>({ c.world[0], c.world[1], c.world[2] });
        spvArrayCopyFromStackToDevice1(_1070.instances[index].world, _1078.elements);
        _1070.instances[index].details = uint4(v_89.states[index].tint[0], v_89.states[index].tint[1], c.pose, c.details);
    }
}
