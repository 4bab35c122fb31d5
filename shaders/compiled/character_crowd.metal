// Written by `cargo shaders`. Digest: 7630b4840eb7c93ee96d2e272cb5fdb09d8035d96d36e7853592ddb37a62b206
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

struct Vertex
{
    float3 position;
    float3 normal;
    uint4 joints;
    float4 weights;
};

struct Instance
{
    spvUnsafeArray<float4, 3> world;
    uint4 details;
};

struct Skinned
{
    float3 position;
    float3 normal;
    short mirrored;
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

struct Instance_1
{
    float4 world[3];
    uint4 details;
};

struct Instances
{
    Instance_1 instances[1];
};

struct Camera
{
    float4x4 view_projection;
    float4x4 previous_view_projection;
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
};

struct main0_in
{
    float3 in_position [[attribute(0)]];
    int4 in_normal [[attribute(1)]];
    float2 in_uv [[attribute(2)]];
    float4 in_color [[attribute(3)]];
    uint4 in_joints [[attribute(4)]];
    uint4 in_weights [[attribute(5)]];
};

static inline __attribute__((always_inline))
bool meets(thread const uint2& choices, thread const Condition& condition)
{
    uint part = condition.part - 1u;
    bool _92 = condition.part == 0u;
    bool _114;
    if (!_92)
    {
        uint _99;
        if (part < 32u)
        {
            _99 = choices.x;
        }
        else
        {
            _99 = choices.y;
        }
        _114 = ((_99 >> (part & 31u)) & 1u) != 0u;
    }
    else
    {
        _114 = _92;
    }
    bool shown = _114;
    bool _129;
    if (shown)
    {
        _129 = ((condition.absent_from_sets >> ((choices.y >> 24u) & 31u)) & 1u) == 0u;
    }
    else
    {
        _129 = shown;
    }
    return _129;
}

static inline __attribute__((always_inline))
float4x3 named_colors(thread const uint3& words)
{
    float4 a = unpack_unorm4x8_to_float(words.x);
    float4 b = unpack_unorm4x8_to_float(words.y);
    float4 c = unpack_unorm4x8_to_float(words.z);
    float4 _147 = a * a;
    float4 _150 = b * b;
    float4 _153 = c * c;
    return float4x3(float3(_147.xyz), float3(_147.w, _150.xy), float3(_150.zw, _153.x), float3(_153.yzw));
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
void apply_appearance(thread const uint& character, thread bool& shown, constant Draw& draw, const device Appearances& v_507, thread float2& in_uv, thread float4& v_color, thread float2& v_uv)
{
    bool _487 = draw.part != 0u;
    bool _495;
    if (!_487)
    {
        _495 = draw.absent_from_sets != 0u;
    }
    else
    {
        _495 = _487;
    }
    if (_495)
    {
        uint2 choices = uint2(v_507.appearances[character].choices[0], v_507.appearances[character].choices[1]);
        bool _527;
        if (shown)
        {
            uint2 param = choices;
            Condition param_1 = Condition{ draw.part, draw.absent_from_sets };
            _527 = meets(param, param_1);
        }
        else
        {
            _527 = shown;
        }
        shown = _527;
    }
    if (draw.color != 0u)
    {
        uint3 param_2 = uint3(v_507.appearances[character].colors[0], v_507.appearances[character].colors[1], v_507.appearances[character].colors[2]);
        float4x3 colors = named_colors(param_2);
        if (draw.color == 5u)
        {
            uint2 pairs = uint2(in_uv);
            float3 param_3 = v_color.xyz;
            float4 param_4 = float4(uint4(pairs, pairs >> uint2(12u)).xzyw & uint4(4095u)) / float4(4095.0);
            float4x3 param_5 = colors;
            float3 _585 = apply_colors(param_3, param_4, param_5);
            v_color.x = _585.x;
            v_color.y = _585.y;
            v_color.z = _585.z;
            v_uv = float2(0.0);
        }
        else
        {
            float4 _609 = v_color;
            float3 _611 = _609.xyz * (colors * float4(uint4(draw.color) == uint4(1u, 2u, 3u, 4u)));
            v_color.x = _611.x;
            v_color.y = _611.y;
            v_color.z = _611.z;
        }
    }
    if (draw.is_aggregate != 0u)
    {
        float4 gain = float4(float2(as_type<half2>(v_507.appearances[character].gain[0])), float2(as_type<half2>(v_507.appearances[character].gain[1])));
        v_color = fast::min(v_color * gain, float4(1.0));
    }
}

static inline __attribute__((always_inline))
Vertex read_vertex(thread float3& in_position, thread uint4& in_joints, thread int4& in_normal, thread uint4& in_weights)
{
    Vertex vertex0;
    vertex0.position = in_position;
    vertex0.joints = in_joints;
    vertex0.normal = float3(in_normal.xyz) / float3(127.0);
    float3 _463 = float3(in_weights.yzw) / float3(65535.0);
    vertex0.weights.y = _463.x;
    vertex0.weights.z = _463.y;
    vertex0.weights.w = _463.z;
    vertex0.weights.x = 1.0 - dot(vertex0.weights.yzw, float3(1.0));
    return vertex0;
}

static inline __attribute__((always_inline))
float3x4 joint_matrix(thread const uint& pose, thread const uint& joint, const device Poses& v_217)
{
    uint row = pose + (3u * joint);
    return float3x4(float4(as_type<float4>(v_217.poses[row])), float4(as_type<float4>(v_217.poses[row + 1u])), float4(as_type<float4>(v_217.poses[row + 2u])));
}

static inline __attribute__((always_inline))
float3x4 add_influences(thread float3x4& sum, thread const uint& pose, thread uint4& joints, thread float4& weights, const device Poses& v_217)
{
    while (weights.x > 0.0)
    {
        uint param = pose;
        uint param_1 = joints.x;
        float3x4 _267 = joint_matrix(param, param_1, v_217) * weights.x;
        sum = float3x4(sum[0] + _267[0], sum[1] + _267[1], sum[2] + _267[2]);
        joints = joints.yzwx;
        weights = float4(weights.yzw, 0.0);
    }
    return sum;
}

static inline __attribute__((always_inline))
Skinned skin(thread const Vertex& vertex0, thread const Instance& instance, thread const uint& weights_row, const device Poses& v_217)
{
    uint pose = instance.details.z;
    uint param = pose;
    uint param_1 = vertex0.joints.x;
    float3x4 matrix = joint_matrix(param, param_1, v_217) * vertex0.weights.x;
    float3x4 param_2 = matrix;
    uint param_3 = pose;
    uint4 param_4 = vertex0.joints.yzwx;
    float4 param_5 = float4(vertex0.weights.yzw, 0.0);
    float3x4 _321 = add_influences(param_2, param_3, param_4, param_5, v_217);
    matrix = _321;
    float3x4 world = float3x4(float4(instance.world[0]), float4(instance.world[1]), float4(instance.world[2]));
    float3x3 rows = float3x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz) * float3x3(world[0].xyz, world[1].xyz, world[2].xyz);
    float3x3 cofactors = float3x3(float3(cross(rows[1], rows[2])), float3(cross(rows[2], rows[0])), float3(cross(rows[0], rows[1])));
    bool mirrored = dot(rows[0], cofactors[0]) < 0.0;
    float3 normal = vertex0.normal * cofactors;
    normal *= ((mirrored ? (-1.0) : 1.0) * rsqrt(fast::max(dot(normal, normal), 1.0000000359391298238442905219083e-36)));
    return Skinned{ float4(float4(vertex0.position, 1.0) * matrix, 1.0) * world, normal, mirrored };
}

static inline __attribute__((always_inline))
float3 corrected(thread const float3& position, thread const uint& character, thread const Instance& instance, constant Draw& draw, const device Appearances& v_507)
{
    bool _650;
    if (!false)
    {
        _650 = draw.is_aggregate == 0u;
    }
    else
    {
        _650 = false;
    }
    if (_650)
    {
        return position;
    }
    float4 pivot = float4(v_507.appearances[character].pivot[0], v_507.appearances[character].pivot[1], v_507.appearances[character].pivot[2], 1.0);
    return mix(pivot * float3x4(float4(instance.world[0]), float4(instance.world[1]), float4(instance.world[2])), position, float3(v_507.appearances[character].scale));
}

vertex main0_out main0(main0_in in [[stage_in]], constant Camera& camera [[buffer(0)]], constant Draw& draw [[buffer(1)]], const device Poses& v_217 [[buffer(2)]], const device Instances& _761 [[buffer(3)]], const device Appearances& v_507 [[buffer(4)]], const device Lists& _715 [[buffer(5)]], uint gl_InstanceIndex [[instance_id]])
{
    main0_out out = {};
    uint place = (uint(int(gl_InstanceIndex)) * draw.copies) + uint(in.in_normal.w);
    uint count = _715.lists[draw.first + 1u];
    uint character = _715.lists[_715.lists[draw.first] + min(place, (count - 1u))];
    uint mesh = in.in_weights.x;
    bool shown = place < count;
    out.v_color = float4(in.in_color.xyz * in.in_color.xyz, in.in_color.w);
    Instance instance;
    instance.world[0] = _761.instances[character].world[0];
    instance.world[1] = _761.instances[character].world[1];
    instance.world[2] = _761.instances[character].world[2];
    instance.details = _761.instances[character].details;
    uint flags = instance.details.w & 255u;
    uint extras = instance.details.w >> 8u;
    bool _796;
    if (shown)
    {
        _796 = (flags & draw.skipped) == 0u;
    }
    else
    {
        _796 = shown;
    }
    shown = _796;
    if ((flags & 4u) != 0u)
    {
        uint hidden = ((device uint*)&v_217.poses[(extras + 1u) + (mesh / 128u)])[(mesh / 32u) % 4u];
        bool _823;
        if (shown)
        {
            _823 = ((hidden >> (mesh % 32u)) & 1u) == 0u;
        }
        else
        {
            _823 = shown;
        }
        shown = _823;
    }
    out.v_uv = in.in_uv;
    if (true)
    {
        uint param = character;
        bool param_1 = shown;
        apply_appearance(param, param_1, draw, v_507, in.in_uv, out.v_color, out.v_uv);
        shown = param_1;
    }
    Vertex vertex0 = read_vertex(in.in_position, in.in_joints, in.in_normal, in.in_weights);
    Vertex param_2 = vertex0;
    Instance param_3 = instance;
    uint param_4 = draw.weights_row;
    Skinned skinned = skin(param_2, param_3, param_4, v_217);
    float3 param_5 = skinned.position;
    uint param_6 = character;
    Instance param_7 = instance;
    skinned.position = corrected(param_5, param_6, param_7, draw, v_507);
    float4 clip = camera.view_projection * float4(skinned.position, 1.0);
    uint2 tint = instance.details.xy;
    out.v_position = skinned.position;
    out.v_normal = skinned.normal;
    out.v_tint = as_type<float4>(uint4(tint.x << 16u, tint.x & 4294901760u, tint.y << 16u, tint.y & 4294901760u));
    out.v_flags = ((flags & 3u) | (bool(skinned.mirrored) ? 16u : 0u)) | (draw.level0 << 8u);
    bool4 _918 = bool4(shown);
    float4 _919 = select(float4(2.0, 2.0, 2.0, 1.0), clip, _918);
    out.gl_Position = _919;
    return out;
}
