// Written by `cargo shaders`. Digest: 375b3950cf2a641d8c33ea7a460a00fb6011d2b64a5564f641552c0ca0d6b909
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
    uint4 more_joints;
    float4 more_weights;
    uint2 morphs;
};

struct Skinned
{
    float3 offset;
    float3 normal;
    short mirrored;
    float3x3 turn;
};

struct MorphDelta
{
    float4 position;
    float4 normal;
};

struct MorphDelta_1
{
    float4 position;
    float4 normal;
};

struct Morphs
{
    MorphDelta_1 morph_deltas[1];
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

struct Lists
{
    uint lists[1];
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
    float4 gl_Position [[position, invariant]];
    float gl_PointSize [[point_size]];
};

struct main0_in
{
    float3 in_position [[attribute(0)]];
    int4 in_normal [[attribute(1)]];
    float2 in_uv [[attribute(2)]];
    float4 in_color [[attribute(3)]];
    uint4 in_joints [[attribute(4)]];
    uint4 in_weights [[attribute(5)]];
    uint4 in_more_joints [[attribute(6)]];
    float4 in_more_weights [[attribute(7)]];
    uint2 in_morphs [[attribute(8)]];
};

static inline __attribute__((always_inline))
int2 texel_of(thread const uint& row)
{
    return int2(int(row % 4096u), int(row / 4096u));
}

static inline __attribute__((always_inline))
Instance read_instance(thread const uint& character, texture2d<uint> instances)
{
    uint param = 4u * character;
    int2 first = texel_of(param);
    Instance instance;
    for (int row = 0; row < 3; row++)
    {
        instance.world[row] = as_type<float4>(instances.read(uint2((first + int2(row, 0))), 0));
    }
    instance.details = instances.read(uint2((first + int2(3, 0))), 0);
    return instance;
}

static inline __attribute__((always_inline))
uint4 pose_row(thread const uint& row, texture2d<uint> poses)
{
    uint param = row;
    return poses.read(uint2(texel_of(param)), 0);
}

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _111 = condition.part == 0u;
    bool _133;
    if (!_111)
    {
        uint _118;
        if (part < 32u)
        {
            _118 = choices.x;
        }
        else
        {
            _118 = choices.y;
        }
        _133 = ((_118 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _133 = _111;
    }
    bool shown = _133;
    bool _148;
    if (shown)
    {
        _148 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _148 = shown;
    }
    return _148;
}

static inline __attribute__((always_inline))
float4x3 named_colors(thread const uint3& words)
{
    float4 a = unpack_unorm4x8_to_float(words.x);
    float4 b = unpack_unorm4x8_to_float(words.y);
    float4 c = unpack_unorm4x8_to_float(words.z);
    float4 _166 = a * a;
    float4 _169 = b * b;
    float4 _172 = c * c;
    return float4x3(float3(_166.xyz), float3(_166.w, _169.xy), float3(_169.zw, _172.x), float3(_172.yzw));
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
void apply_appearance(thread const uint& character, thread bool& shown, constant Draw& draw, const device Appearances& v_707, thread float2& in_uv, thread float4& v_color, thread float2& v_uv)
{
    bool _687 = draw.part != 0u;
    bool _695;
    if (!_687)
    {
        _695 = draw.absent_from_sets != 0u;
    }
    else
    {
        _695 = _687;
    }
    if (_695)
    {
        uint2 choices = uint2(v_707.appearances[character].choices[0], v_707.appearances[character].choices[1]);
        bool _727;
        if (shown)
        {
            uint2 param = choices;
            Condition param_1 = Condition{ draw.part, draw.absent_from_sets };
            _727 = meets(param, param_1);
        }
        else
        {
            _727 = shown;
        }
        shown = _727;
    }
    if (draw.color != 0u)
    {
        uint3 param_2 = uint3(v_707.appearances[character].colors[0], v_707.appearances[character].colors[1], v_707.appearances[character].colors[2]);
        float4x3 colors = named_colors(param_2);
        if (draw.color == 5u)
        {
            uint2 pairs = uint2(in_uv);
            float3 param_3 = v_color.xyz;
            float4 param_4 = float4(uint4(pairs, pairs >> uint2(12u)).xzyw & uint4(4095u)) / float4(4095.0);
            float4x3 param_5 = colors;
            float3 _785 = apply_colors(param_3, param_4, param_5);
            v_color.x = _785.x;
            v_color.y = _785.y;
            v_color.z = _785.z;
            v_uv = float2(0.0);
        }
        else
        {
            float4 _807 = v_color;
            float3 _809 = _807.xyz * (colors * float4(uint4(draw.color) == uint4(1u, 2u, 3u, 4u)));
            v_color.x = _809.x;
            v_color.y = _809.y;
            v_color.z = _809.z;
        }
    }
    if (draw.is_aggregate != 0u)
    {
        float4 gain = float4(float2(as_type<half2>(v_707.appearances[character].gain[0])), float2(as_type<half2>(v_707.appearances[character].gain[1])));
        v_color = fast::min(v_color * gain, float4(1.0));
    }
}

static inline __attribute__((always_inline))
Vertex read_vertex(thread float3& in_position, thread uint4& in_joints, thread uint4& in_more_joints, thread float4& in_more_weights, thread uint2& in_morphs, constant Draw& draw, thread int4& in_normal, thread uint4& in_weights)
{
    Vertex vertex0;
    vertex0.position = in_position;
    vertex0.joints = in_joints;
    vertex0.more_joints = in_more_joints;
    vertex0.more_weights = in_more_weights;
    vertex0.morphs = in_morphs + uint2(draw.first_delta, 0u);
    vertex0.normal = float3(in_normal.xyz) / float3(127.0);
    float3 _660 = float3(in_weights.yzw) / float3(65535.0);
    vertex0.weights.y = _660.x;
    vertex0.weights.z = _660.y;
    vertex0.weights.w = _660.z;
    vertex0.weights.x = 1.0 - dot(vertex0.weights.yzw, float3(1.0));
    vertex0.weights.x -= dot(in_more_weights, float4(1.0));
    return vertex0;
}

static inline __attribute__((always_inline))
float3x4 joint_matrix(thread const uint& pose, thread const uint& joint, texture2d<uint> poses)
{
    uint row = pose + (3u * joint);
    uint param = row;
    uint param_1 = row + 1u;
    uint param_2 = row + 2u;
    return float3x4(float4(as_type<float4>(pose_row(param, poses))), float4(as_type<float4>(pose_row(param_1, poses))), float4(as_type<float4>(pose_row(param_2, poses))));
}

static inline __attribute__((always_inline))
float3x4 add_influences(thread float3x4& sum, thread const uint& pose, thread uint4& joints, thread float4& weights, texture2d<uint> poses)
{
    while (weights.x > 0.0)
    {
        uint param = pose;
        uint param_1 = joints.x;
        float3x4 _339 = joint_matrix(param, param_1, poses) * weights.x;
        sum = float3x4(sum[0] + _339[0], sum[1] + _339[1], sum[2] + _339[2]);
        joints = joints.yzwx;
        weights = float4(weights.yzw, 0.0);
    }
    return sum;
}

static inline __attribute__((always_inline))
Skinned skin(thread Vertex& vertex0, thread const Instance& instance, thread const uint& weights_row, texture2d<uint> poses, const device Morphs& v_428)
{
    uint pose = instance.details.z;
    uint param = pose;
    uint param_1 = vertex0.joints.x;
    float3x4 matrix = joint_matrix(param, param_1, poses) * vertex0.weights.x;
    float3x4 param_2 = matrix;
    uint param_3 = pose;
    uint4 param_4 = vertex0.joints.yzwx;
    float4 param_5 = float4(vertex0.weights.yzw, 0.0);
    float3x4 _392 = add_influences(param_2, param_3, param_4, param_5, poses);
    matrix = _392;
    float3x4 param_6 = matrix;
    uint param_7 = pose;
    uint4 param_8 = vertex0.more_joints;
    float4 param_9 = vertex0.more_weights;
    float3x4 _404 = add_influences(param_6, param_7, param_8, param_9, poses);
    matrix = _404;
    MorphDelta delta;
    for (uint i = vertex0.morphs.x; i < (vertex0.morphs.x + vertex0.morphs.y); i++)
    {
        delta.position = v_428.morph_deltas[i].position;
        delta.normal = v_428.morph_deltas[i].normal;
        uint morph = uint(delta.position.w);
        uint param_10 = (pose + weights_row) + (morph / 4u);
        float weight = as_type<float>(pose_row(param_10, poses)[morph % 4u]);
        vertex0.position += (delta.position.xyz * weight);
        vertex0.normal += (delta.normal.xyz * weight);
    }
    float3x3 world = float3x3(float3(instance.world[0].xyz), float3(instance.world[1].xyz), float3(instance.world[2].xyz));
    bool mirrored = false;
    bool _502 = vertex0.weights.y == 0.0;
    bool _509;
    if (_502)
    {
        _509 = (instance.details.w & 32u) != 0u;
    }
    else
    {
        _509 = _502;
    }
    float3 normal;
    if (_509)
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
float3 corrected(thread const float3& offset, thread const uint& character, thread const Instance& instance, constant Draw& draw, const device Appearances& v_707)
{
    bool _847;
    if (!false)
    {
        _847 = draw.is_aggregate == 0u;
    }
    else
    {
        _847 = false;
    }
    if (_847)
    {
        return offset;
    }
    float4 pivot = float4(v_707.appearances[character].pivot[0], v_707.appearances[character].pivot[1], v_707.appearances[character].pivot[2], 0.0);
    return mix(pivot * float3x4(float4(instance.world[0]), float4(instance.world[1]), float4(instance.world[2])), offset, float3(v_707.appearances[character].scale));
}

static inline __attribute__((always_inline))
float3 place_from(thread const float4& origin, thread const Instance& instance)
{
    return float3(instance.world[0].w, instance.world[1].w, instance.world[2].w) - origin.xyz;
}

vertex main0_out main0(main0_in in [[stage_in]], constant Camera& camera [[buffer(0)]], constant Draw& draw [[buffer(1)]], const device Appearances& v_707 [[buffer(2)]], const device Lists& _924 [[buffer(3)]], const device Morphs& v_428 [[buffer(4)]], texture2d<uint> poses [[texture(0)]], texture2d<uint> instances [[texture(1)]], uint gl_InstanceIndex [[instance_id]], uint gl_VertexIndex [[vertex_id]])
{
    main0_out out = {};
    uint place = (uint(int(gl_InstanceIndex)) * draw.copies) + uint(in.in_normal.w);
    uint count = _924.lists[draw.first + 1u];
    uint character = _924.lists[_924.lists[draw.first] + min(place, (count - 1u))];
    uint mesh = in.in_weights.x;
    bool shown = place < count;
    out.v_color = float4(in.in_color.xyz * in.in_color.xyz, in.in_color.w);
    uint param = character;
    Instance instance = read_instance(param, instances);
    uint flags = instance.details.w & 255u;
    uint extras = instance.details.w >> 8u;
    bool _985;
    if (shown)
    {
        _985 = (flags & draw.skipped) == 0u;
    }
    else
    {
        _985 = shown;
    }
    shown = _985;
    if ((flags & 4u) != 0u)
    {
        uint param_1 = (extras + 1u) + (mesh / 128u);
        uint hidden = pose_row(param_1, poses)[(mesh / 32u) % 4u];
        bool _1013;
        if (shown)
        {
            _1013 = ((hidden >> (mesh % 32u)) & 1u) == 0u;
        }
        else
        {
            _1013 = shown;
        }
        shown = _1013;
    }
    out.v_uv = in.in_uv;
    if (true)
    {
        uint param_2 = character;
        bool param_3 = shown;
        apply_appearance(param_2, param_3, draw, v_707, in.in_uv, out.v_color, out.v_uv);
        shown = param_3;
    }
    Vertex vertex0 = read_vertex(in.in_position, in.in_joints, in.in_more_joints, in.in_more_weights, in.in_morphs, draw, in.in_normal, in.in_weights);
    Vertex param_4 = vertex0;
    Instance param_5 = instance;
    uint param_6 = draw.weights_row;
    Skinned _1035 = skin(param_4, param_5, param_6, poses, v_428);
    Skinned skinned = _1035;
    float3 param_7 = skinned.offset;
    uint param_8 = character;
    Instance param_9 = instance;
    float3 offset = corrected(param_7, param_8, param_9, draw, v_707);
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
    uint2 pixel = uint2(uint(int(gl_VertexIndex)) % 2048u, uint(int(gl_VertexIndex)) / 2048u);
    clip = camera.view_projection * float4(float2(pixel), 0.0, 1.0);
    out.gl_PointSize = 1.0;
    bool4 _1140 = bool4(shown);
    float4 _1141 = select(float4(2.0, 2.0, 2.0, 1.0), clip, _1140);
    out.gl_Position = _1141;
    return out;
}
