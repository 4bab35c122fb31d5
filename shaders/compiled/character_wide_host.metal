// Written by `cargo shaders`. Digest: 3860d01335b2283630f8387d3490fc95d89585e3f69029452a28b7cdb4d0aa31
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
    float4 v_user_data [[user(locn6)]];
    float4 v_clip [[user(locn7)]];
    float4 v_previous_clip [[user(locn8)]];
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
    uint4 in_more_joints [[attribute(6)]];
    float4 in_more_weights [[attribute(7)]];
    uint2 in_morphs [[attribute(8)]];
};

static inline __attribute__((always_inline))
Vertex read_vertex(thread float3& in_position, thread uint4& in_joints, thread uint4& in_more_joints, thread float4& in_more_weights, thread uint2& in_morphs, constant Draw& draw, thread float3& in_normal, thread float4& in_weights)
{
    Vertex vertex0;
    vertex0.position = in_position;
    vertex0.joints = in_joints;
    vertex0.more_joints = in_more_joints;
    vertex0.more_weights = in_more_weights;
    vertex0.morphs = in_morphs + uint2(draw.first_delta, 0u);
    vertex0.normal = in_normal;
    vertex0.weights = in_weights;
    return vertex0;
}

static inline __attribute__((always_inline))
float3x4 joint_matrix(thread const uint& pose, thread const uint& joint, const device Poses& v_54)
{
    uint row = pose + (3u * joint);
    return float3x4(float4(as_type<float4>(v_54.poses[row])), float4(as_type<float4>(v_54.poses[row + 1u])), float4(as_type<float4>(v_54.poses[row + 2u])));
}

static inline __attribute__((always_inline))
float3x4 add_influences(thread float3x4& sum, thread const uint& pose, thread uint4& joints, thread float4& weights, const device Poses& v_54)
{
    while (weights.x > 0.0)
    {
        uint param = pose;
        uint param_1 = joints.x;
        float3x4 _112 = joint_matrix(param, param_1, v_54) * weights.x;
        sum = float3x4(sum[0] + _112[0], sum[1] + _112[1], sum[2] + _112[2]);
        joints = joints.yzwx;
        weights = float4(weights.yzw, 0.0);
    }
    return sum;
}

static inline __attribute__((always_inline))
Skinned skin(thread Vertex& vertex0, thread const Instance& instance, thread const uint& weights_row, const device Poses& v_54, const device Morphs& v_204)
{
    uint pose = instance.details.z;
    uint param = pose;
    uint param_1 = vertex0.joints.x;
    float3x4 matrix = joint_matrix(param, param_1, v_54) * vertex0.weights.x;
    float3x4 param_2 = matrix;
    uint param_3 = pose;
    uint4 param_4 = vertex0.joints.yzwx;
    float4 param_5 = float4(vertex0.weights.yzw, 0.0);
    float3x4 _167 = add_influences(param_2, param_3, param_4, param_5, v_54);
    matrix = _167;
    float3x4 param_6 = matrix;
    uint param_7 = pose;
    uint4 param_8 = vertex0.more_joints;
    float4 param_9 = vertex0.more_weights;
    float3x4 _180 = add_influences(param_6, param_7, param_8, param_9, v_54);
    matrix = _180;
    MorphDelta delta;
    for (uint i = vertex0.morphs.x; i < (vertex0.morphs.x + vertex0.morphs.y); i++)
    {
        delta.position = v_204.morph_deltas[i].position;
        delta.normal = v_204.morph_deltas[i].normal;
        uint morph = uint(delta.position.w);
        float weight = as_type<float>(((device uint*)&v_54.poses[(pose + weights_row) + (morph / 4u)])[morph % 4u]);
        vertex0.position += (delta.position.xyz * weight);
        vertex0.normal += (delta.normal.xyz * weight);
    }
    float3x4 world = float3x4(float4(instance.world[0]), float4(instance.world[1]), float4(instance.world[2]));
    float3x3 rows = float3x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz) * float3x3(world[0].xyz, world[1].xyz, world[2].xyz);
    float3x3 cofactors = float3x3(float3(cross(rows[1], rows[2])), float3(cross(rows[2], rows[0])), float3(cross(rows[0], rows[1])));
    bool mirrored = dot(rows[0], cofactors[0]) < 0.0;
    float3 normal = vertex0.normal * cofactors;
    normal *= ((mirrored ? (-1.0) : 1.0) * rsqrt(fast::max(dot(normal, normal), 1.0000000359391298238442905219083e-36)));
    return Skinned{ float4(float4(vertex0.position, 1.0) * matrix, 1.0) * world, normal, mirrored };
}

vertex main0_out main0(main0_in in [[stage_in]], constant Camera& camera [[buffer(0)]], constant Draw& draw [[buffer(1)]], const device Poses& v_54 [[buffer(2)]], const device Instances& _429 [[buffer(3)]], const device Morphs& v_204 [[buffer(4)]], uint gl_InstanceIndex [[instance_id]])
{
    main0_out out = {};
    uint character = draw.first + uint(int(gl_InstanceIndex));
    uint mesh = draw.mesh;
    bool shown = true;
    out.v_color = in.in_color;
    Instance instance;
    instance.world[0] = _429.instances[character].world[0];
    instance.world[1] = _429.instances[character].world[1];
    instance.world[2] = _429.instances[character].world[2];
    instance.details = _429.instances[character].details;
    uint flags = instance.details.w & 255u;
    uint extras = instance.details.w >> 8u;
    bool _463;
    if (shown)
    {
        _463 = (flags & draw.skipped) == 0u;
    }
    else
    {
        _463 = shown;
    }
    shown = _463;
    if ((flags & 4u) != 0u)
    {
        uint hidden = ((device uint*)&v_54.poses[(extras + 1u) + (mesh / 128u)])[(mesh / 32u) % 4u];
        bool _491;
        if (shown)
        {
            _491 = ((hidden >> (mesh % 32u)) & 1u) == 0u;
        }
        else
        {
            _491 = shown;
        }
        shown = _491;
    }
    Vertex vertex0 = read_vertex(in.in_position, in.in_joints, in.in_more_joints, in.in_more_weights, in.in_morphs, draw, in.in_normal, in.in_weights);
    Vertex param = vertex0;
    Instance param_1 = instance;
    uint param_2 = draw.weights_row;
    Skinned _503 = skin(param, param_1, param_2, v_54, v_204);
    Skinned skinned = _503;
    float4 clip = camera.view_projection * float4(skinned.position, 1.0);
    uint2 tint = instance.details.xy;
    out.v_position = skinned.position;
    out.v_normal = skinned.normal;
    out.v_uv = in.in_uv;
    out.v_tint = as_type<float4>(uint4(tint.x << 16u, tint.x & 4294901760u, tint.y << 16u, tint.y & 4294901760u));
    out.v_flags = ((flags & 3u) | (bool(skinned.mirrored) ? 16u : 0u)) | (draw.level0 << 8u);
    out.v_user_data = float4(0.0);
    if ((flags & 8u) != 0u)
    {
        out.v_user_data = as_type<float4>(v_54.poses[extras]);
    }
    uint _580 = character + draw.previous;
    Vertex param_3 = vertex0;
    Instance param_4;
    param_4.world[0] = _429.instances[_580].world[0];
    param_4.world[1] = _429.instances[_580].world[1];
    param_4.world[2] = _429.instances[_580].world[2];
    param_4.details = _429.instances[_580].details;
    uint param_5 = draw.weights_row;
    Skinned _599 = skin(param_3, param_4, param_5, v_54, v_204);
    float3 before = _599.position;
    out.v_clip = clip;
    out.v_previous_clip = camera.previous_view_projection * float4(before, 1.0);
    bool4 _621 = bool4(shown);
    float4 _622 = select(float4(2.0, 2.0, 2.0, 1.0), clip, _621);
    out.gl_Position = _622;
    return out;
}
