// Written by `cargo shaders`. Digest: a9f28de501f9217f8553a3277701965254a2b5828f75998d5844e4f09a31921a
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
#pragma clang fp contract(off)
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

struct Condition
{
    uint part;
    uint absent_from_sets;
};

struct Instance
{
    spvUnsafeArray<float4, 3> world;
    uint4 details;
};

struct Vertex
{
    float3 position;
    float3 normal;
    uint4 joints;
    float4 weights;
};

struct Skinned
{
    float3 offset;
    float3 normal;
    short mirrored;
    float3x3 turn;
};

struct Instance_1
{
    float4 world[3];
    uint4 details;
};

struct Instances
{
    Instance_1 instances[1];
};

struct Poses
{
    uint4 poses[1];
};

struct Draw
{
    uint first;
    uint copies;
    uint mesh;
    uint level0;
    uint weights_row;
    uint previous;
    uint skipped;
    uint first_delta;
    uint part;
    uint absent_from_sets;
    uint color;
    uint is_aggregate;
    uint has_tangents;
    uint last_row;
};

struct ShownAppearance
{
    uint choices[2];
    uint colors[3];
    uint gain[2];
    float scale;
    float pivot[3];
};

struct Appearances
{
    ShownAppearance appearances[1];
};

struct Camera
{
    float4x4 view_projection;
    float4x4 previous_view_projection;
    float4 origin;
    float4 shading_origin;
};

struct main0_out
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float2 v_uv [[user(locn2)]];
    float4 v_color [[user(locn3)]];
    float4 v_tint [[user(locn4)]];
    uint v_flags [[user(locn5)]];
    float4 v_tangent [[user(locn6)]];
    float2 v_second_uv [[user(locn7)]];
    float4 gl_Position [[position, invariant]];
};

struct main0_in
{
    float3 in_position [[attribute(0)]];
    float3 in_normal [[attribute(1)]];
    float2 in_uv [[attribute(2)]];
    float4 in_color [[attribute(3)]];
    uint4 in_joints [[attribute(4)]];
    float4 in_weights [[attribute(5)]];
    float4 in_tangent [[attribute(6)]];
    float2 in_second_uv [[attribute(7)]];
};

static inline __attribute__((always_inline))
Instance read_instance(thread const uint& character, const device Instances& v_228)
{
    Instance _233;
    _233.world[0] = v_228.instances[character].world[0];
    _233.world[1] = v_228.instances[character].world[1];
    _233.world[2] = v_228.instances[character].world[2];
    _233.details = v_228.instances[character].details;
    return _233;
}

static inline __attribute__((always_inline))
uint4 pose_row(thread const uint& row, const device Poses& v_252, constant Draw& draw)
{
    return v_252.poses[min(row, draw.last_row)];
}

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _106 = condition.part == 0u;
    bool _128;
    if (!_106)
    {
        uint _113;
        if (part < 32u)
        {
            _113 = choices.x;
        }
        else
        {
            _113 = choices.y;
        }
        _128 = ((_113 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _128 = _106;
    }
    bool shown = _128;
    bool _143;
    if (shown)
    {
        _143 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _143 = shown;
    }
    return _143;
}

static inline __attribute__((always_inline))
float4x3 named_colors(thread const uint3& words)
{
    float4 a = unpack_unorm4x8_to_float(words.x);
    float4 b = unpack_unorm4x8_to_float(words.y);
    float4 c = unpack_unorm4x8_to_float(words.z);
    float4 _161 = a * a;
    float4 _164 = b * b;
    float4 _167 = c * c;
    return float4x3(float3(_161.xyz), float3(_161.w, _164.xy), float3(_164.zw, _167.x), float3(_167.yzw));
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
void apply_appearance(thread const uint& character, thread bool& shown, constant Draw& draw, const device Appearances& v_556, thread float2& in_uv, thread float4& v_color, thread float2& v_uv)
{
    bool _536 = draw.part != 0u;
    bool _544;
    if (!_536)
    {
        _544 = draw.absent_from_sets != 0u;
    }
    else
    {
        _544 = _536;
    }
    if (_544)
    {
        uint2 choices = uint2(v_556.appearances[character].choices[0], v_556.appearances[character].choices[1]);
        bool _576;
        if (shown)
        {
            uint2 param = choices;
            Condition param_1 = Condition{ draw.part, draw.absent_from_sets };
            _576 = meets(param, param_1);
        }
        else
        {
            _576 = shown;
        }
        shown = _576;
    }
    if (draw.color != 0u)
    {
        uint3 param_2 = uint3(v_556.appearances[character].colors[0], v_556.appearances[character].colors[1], v_556.appearances[character].colors[2]);
        float4x3 colors = named_colors(param_2);
        if (draw.color == 5u)
        {
            uint2 pairs = uint2(in_uv);
            float3 param_3 = v_color.xyz;
            float4 param_4 = float4(uint4(pairs, pairs >> uint2(12u)).xzyw & uint4(4095u)) / float4(4095.0);
            float4x3 param_5 = colors;
            float3 _634 = apply_colors(param_3, param_4, param_5);
            v_color.x = _634.x;
            v_color.y = _634.y;
            v_color.z = _634.z;
            v_uv = float2(0.0);
        }
        else
        {
            float4 _658 = v_color;
            float3 _660 = _658.xyz * (colors * float4(uint4(draw.color) == uint4(1u, 2u, 3u, 4u)));
            v_color.x = _660.x;
            v_color.y = _660.y;
            v_color.z = _660.z;
        }
    }
    if (draw.is_aggregate != 0u)
    {
        float4 gain = float4(float2(as_type<half2>(v_556.appearances[character].gain[0])), float2(as_type<half2>(v_556.appearances[character].gain[1])));
        v_color = fast::min(v_color * gain, float4(1.0));
    }
}

static inline __attribute__((always_inline))
Vertex read_vertex(thread float3& in_position, thread uint4& in_joints, thread float3& in_normal, thread float4& in_weights)
{
    Vertex vertex0;
    vertex0.position = in_position;
    vertex0.joints = in_joints;
    vertex0.normal = in_normal;
    vertex0.weights = in_weights;
    return vertex0;
}

static inline __attribute__((always_inline))
float3x4 joint_matrix(thread const uint& pose, thread const uint& joint, const device Poses& v_252, constant Draw& draw)
{
    uint row = pose + (3u * joint);
    uint param = row;
    uint param_1 = row + 1u;
    uint param_2 = row + 2u;
    return float3x4(float4(as_type<float4>(pose_row(param, v_252, draw))), float4(as_type<float4>(pose_row(param_1, v_252, draw))), float4(as_type<float4>(pose_row(param_2, v_252, draw))));
}

static inline __attribute__((always_inline))
float3x4 add_influences(thread float3x4& sum, thread const uint& pose, thread uint4& joints, thread float4& weights, const device Poses& v_252, constant Draw& draw)
{
    while (weights.x > 0.0)
    {
        uint param = pose;
        uint param_1 = joints.x;
        float3x4 _320 = joint_matrix(param, param_1, v_252, draw) * weights.x;
        sum = float3x4(sum[0] + _320[0], sum[1] + _320[1], sum[2] + _320[2]);
        joints = joints.yzwx;
        weights = float4(weights.yzw, 0.0);
    }
    return sum;
}

static inline __attribute__((always_inline))
Skinned skin(thread const Vertex& vertex0, thread const Instance& instance, thread const uint& weights_row, const device Poses& v_252, constant Draw& draw)
{
    uint pose = instance.details.z;
    uint param = pose;
    uint param_1 = vertex0.joints.x;
    float3x4 matrix = joint_matrix(param, param_1, v_252, draw) * vertex0.weights.x;
    float3x4 param_2 = matrix;
    uint param_3 = pose;
    uint4 param_4 = vertex0.joints.yzwx;
    float4 param_5 = float4(vertex0.weights.yzw, 0.0);
    float3x4 _373 = add_influences(param_2, param_3, param_4, param_5, v_252, draw);
    matrix = _373;
    float3x3 world = float3x3(float3(instance.world[0].xyz), float3(instance.world[1].xyz), float3(instance.world[2].xyz));
    bool mirrored = false;
    bool _402 = vertex0.weights.y == 0.0;
    bool _409;
    if (_402)
    {
        _409 = (instance.details.w & 32u) != 0u;
    }
    else
    {
        _409 = _402;
    }
    float3 normal;
    if (_409)
    {
        normal = (vertex0.normal * float3x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz)) * world;
    }
    else
    {
        float3x3 rows = float3x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz) * world;
        float3x3 cofactors = float3x3(float3(cross(rows[1], rows[2])), float3(cross(rows[2], rows[0])), float3(cross(rows[0], rows[1])));
        mirrored = dot(rows[0], cofactors[0]) < 0.0;
        normal = vertex0.normal * cofactors;
    }
    normal *= ((mirrored ? (-1.0) : 1.0) * rsqrt(fast::max(dot(normal, normal), 1.0000000359391298238442905219083e-36)));
    return Skinned{ (float4(vertex0.position, 1.0) * matrix) * world, normal, mirrored, float3x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz) * world };
}

static inline __attribute__((always_inline))
float3 corrected(thread const float3& offset, thread const uint& character, thread const Instance& instance, constant Draw& draw, const device Appearances& v_556)
{
    bool _699;
    if (!true)
    {
        _699 = draw.is_aggregate == 0u;
    }
    else
    {
        _699 = true;
    }
    if (_699)
    {
        return offset;
    }
    float4 pivot = float4(v_556.appearances[character].pivot[0], v_556.appearances[character].pivot[1], v_556.appearances[character].pivot[2], 0.0);
    return mix(pivot * float3x4(float4(instance.world[0]), float4(instance.world[1]), float4(instance.world[2])), offset, float3(v_556.appearances[character].scale));
}

static inline __attribute__((always_inline))
float3 place_from(thread const float4& origin, thread const Instance& instance)
{
    return float3(instance.world[0].w, instance.world[1].w, instance.world[2].w) - origin.xyz;
}

vertex main0_out main0(main0_in in [[stage_in]], constant Camera& camera [[buffer(0)]], constant Draw& draw [[buffer(1)]], const device Poses& v_252 [[buffer(2)]], const device Instances& v_228 [[buffer(3)]], const device Appearances& v_556 [[buffer(4)]], uint gl_InstanceIndex [[instance_id]])
{
    main0_out out = {};
    uint character = draw.first + uint(int(gl_InstanceIndex));
    uint mesh = draw.mesh;
    bool shown = true;
    out.v_color = in.in_color;
    uint param = character;
    Instance instance = read_instance(param, v_228);
    uint flags = instance.details.w & 255u;
    uint extras = instance.details.w >> 8u;
    bool _797;
    if (shown)
    {
        _797 = (flags & draw.skipped) == 0u;
    }
    else
    {
        _797 = shown;
    }
    shown = _797;
    if ((flags & 4u) != 0u)
    {
        uint param_1 = (extras + 1u) + (mesh / 128u);
        uint hidden = pose_row(param_1, v_252, draw)[(mesh / 32u) % 4u];
        bool _825;
        if (shown)
        {
            _825 = ((hidden >> (mesh % 32u)) & 1u) == 0u;
        }
        else
        {
            _825 = shown;
        }
        shown = _825;
    }
    out.v_uv = in.in_uv;
    if (false)
    {
        uint param_2 = character;
        bool param_3 = shown;
        apply_appearance(param_2, param_3, draw, v_556, in.in_uv, out.v_color, out.v_uv);
        shown = param_3;
    }
    Vertex vertex0 = read_vertex(in.in_position, in.in_joints, in.in_normal, in.in_weights);
    Vertex param_4 = vertex0;
    Instance param_5 = instance;
    uint param_6 = draw.weights_row;
    Skinned skinned = skin(param_4, param_5, param_6, v_252, draw);
    float3 param_7 = skinned.offset;
    uint param_8 = character;
    Instance param_9 = instance;
    float3 offset = corrected(param_7, param_8, param_9, draw, v_556);
    float4 param_10 = camera.origin;
    Instance param_11 = instance;
    float4 clip = camera.view_projection * float4(offset + place_from(param_10, param_11), 1.0);
    uint2 tint = instance.details.xy;
    float4 param_12 = camera.shading_origin;
    Instance param_13 = instance;
    out.v_position = offset + place_from(param_12, param_13);
    out.v_normal = skinned.normal;
    out.v_tint = as_type<float4>(uint4(tint.x << 16u, tint.x & 4294901760u, tint.y << 16u, tint.y & 4294901760u));
    out.v_flags = ((flags & 3u) | (bool(skinned.mirrored) ? 16u : 0u)) | (draw.level0 << 8u);
    float3 _929;
    if (draw.has_tangents != 0u)
    {
        _929 = in.in_tangent.xyz * skinned.turn;
    }
    else
    {
        _929 = float3(0.0);
    }
    float3 tangent = _929;
    tangent -= (skinned.normal * dot(skinned.normal, tangent));
    float _960;
    if (bool(skinned.mirrored))
    {
        _960 = -in.in_tangent.w;
    }
    else
    {
        _960 = in.in_tangent.w;
    }
    out.v_tangent = float4(tangent * rsqrt(fast::max(dot(tangent, tangent), 1.0000000359391298238442905219083e-36)), _960);
    out.v_second_uv = select(float2(0.0), in.in_second_uv, bool2(draw.has_tangents != 0u));
    bool4 _992 = bool4(shown);
    float4 _993 = select(float4(2.0, 2.0, 2.0, 1.0), clip, _992);
    out.gl_Position = _993;
    return out;
}
