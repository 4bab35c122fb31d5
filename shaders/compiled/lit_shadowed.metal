// Written by `cargo shaders`. Digest: a50bfd872cd2902dfc733756bc3d6a5ff30c3f9a544ff1e3ccec18b7e4ac47df
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Material
{
    float4 base_color;
    float4 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float alpha_cutoff;
    float tint;
    uint tint_by_vertex_alpha;
    uint blended;
};

struct Scene
{
    float4x4 to_shadow;
    float4 eye;
    float4 to_sun;
    float4 sun_color;
    float4 sky_color;
    float4 ground_color;
    float4 highlight_color;
    float4 silhouette_color;
    float ghost_opacity;
    float shadow_normal_offset;
    uint encode_srgb;
    uint color_by_level;
};

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float4 v_color [[user(locn3)]];
    float4 v_tint [[user(locn4), flat]];
    uint v_flags [[user(locn5)]];
};

static inline __attribute__((always_inline))
float4 surface_color(constant Material& material, thread float4& v_color, thread float4& v_tint)
{
    bool by_alpha = material.tint_by_vertex_alpha != 0u;
    float _71;
    if (by_alpha)
    {
        _71 = 1.0;
    }
    else
    {
        _71 = v_color.w;
    }
    float4 color = material.base_color * float4(v_color.xyz, _71);
    float _88;
    if (by_alpha)
    {
        _88 = v_color.w;
    }
    else
    {
        _88 = material.tint;
    }
    float tint = _88;
    return float4(color.xyz * mix(float3(1.0), v_tint.xyz, float3(tint)), color.w);
}

static inline __attribute__((always_inline))
float3 direction_to_eye(constant Scene& scene, thread float3& v_position)
{
    return fast::normalize(scene.eye.xyz - (v_position * scene.eye.w));
}

static inline __attribute__((always_inline))
float3 surface_normal(thread const float3& to_eye, thread float3& v_position, thread bool& gl_FrontFacing, thread uint& v_flags, thread float3& v_normal)
{
    float3 along_x = dfdx(v_position);
    float3 along_y = dfdy(v_position);
    float3 facet = cross(along_x, along_y);
    bool outside = gl_FrontFacing == ((v_flags & 16u) == 0u);
    float3 _163;
    if (dot(v_normal, v_normal) > 9.9999999392252902907785028219223e-09)
    {
        float3 _167;
        if (outside)
        {
            _167 = v_normal;
        }
        else
        {
            _167 = -v_normal;
        }
        _163 = _167;
    }
    else
    {
        float3 _181;
        if (dot(facet, to_eye) > 0.0)
        {
            _181 = facet;
        }
        else
        {
            _181 = -facet;
        }
        _163 = _181;
    }
    float3 normal = _163;
    normal *= rsqrt(fast::max(dot(normal, normal), 1.0000000359391298238442905219083e-36));
    return normal;
}

static inline __attribute__((always_inline))
float3 level_color(thread const uint& level0)
{
    float3 hue = abs((fract(float3(float(level0) * 0.3819999992847442626953125) + float3(0.0, 0.666666686534881591796875, 0.3333333432674407958984375)) * 6.0) - float3(3.0)) - float3(1.0);
    return fast::clamp(hue, float3(0.0500000007450580596923828125), float3(0.89999997615814208984375));
}

static inline __attribute__((always_inline))
float3 specular(thread const float3& normal, thread const float3& to_eye, thread const float& n_l, thread const float& n_v, thread const float3& f0, thread const float& roughness, constant Scene& scene)
{
    float3 halfway = fast::normalize(to_eye + scene.to_sun.xyz);
    float alpha = fast::max(roughness * roughness, 0.00999999977648258209228515625);
    float n_h = fast::max(dot(normal, halfway), 0.0);
    float peak = alpha / (((n_h * n_h) * ((alpha * alpha) - 1.0)) + 1.0);
    float visibility = 0.5 / mix((2.0 * n_l) * n_v, n_l + n_v, alpha);
    float grazing = 1.0 - fast::clamp(dot(to_eye, halfway), 0.0, 1.0);
    float squared = grazing * grazing;
    return mix(f0, float3(1.0), float3((squared * squared) * grazing)) * ((peak * peak) * visibility);
}

static inline __attribute__((always_inline))
float sunlight(thread const float3& normal, constant Scene& scene, thread float3& v_position, depth2d<float> shadow_map, sampler shadow_mapSmplr)
{
    float4 clip = scene.to_shadow * float4(v_position + (normal * scene.shadow_normal_offset), 1.0);
    float3 at = ((clip.xyz / float3(clip.w)) * float3(0.5, -0.5, 1.0)) + float3(0.5, 0.5, 0.0);
    float3 _step = float3(float2(0.5) / float2(int2(shadow_map.get_width(), shadow_map.get_height())), 0.0);
    float3 across = float3(_step.x, -_step.y, 0.0);
    float3 _287 = at + _step;
    float3 _293 = at - _step;
    float3 _300 = at + across;
    float3 _307 = at - across;
    float lit = ((shadow_map.sample_compare(shadow_mapSmplr, _287.xy, _287.z) + shadow_map.sample_compare(shadow_mapSmplr, _293.xy, _293.z)) + shadow_map.sample_compare(shadow_mapSmplr, _300.xy, _300.z)) + shadow_map.sample_compare(shadow_mapSmplr, _307.xy, _307.z);
    float _318;
    if (all(at == fast::clamp(at, float3(0.0), float3(1.0))))
    {
        _318 = lit / 4.0;
    }
    else
    {
        _318 = 1.0;
    }
    return _318;
}

static inline __attribute__((always_inline))
void cut_holes(thread const float& alpha)
{
}

static inline __attribute__((always_inline))
float3 for_target(thread const float3& color, constant Scene& scene)
{
    float3 encoded = select(color * 12.9200000762939453125, (pow(color, float3(0.4166666567325592041015625)) * 1.05499994754791259765625) - float3(0.054999999701976776123046875), color > float3(0.003130800090730190277099609375));
    return select(color, encoded, bool3(scene.encode_srgb != 0u));
}

fragment main0_out main0(main0_in in [[stage_in]], constant Scene& scene [[buffer(0)]], constant Material& material [[buffer(1)]], depth2d<float> shadow_map [[texture(5)]], sampler shadow_mapSmplr [[sampler(5)]], bool gl_FrontFacing [[front_facing]])
{
    main0_out out = {};
    float4 color = surface_color(material, in.v_color, in.v_tint);
    float3 to_eye = direction_to_eye(scene, in.v_position);
    float3 param = to_eye;
    float3 normal = surface_normal(param, in.v_position, gl_FrontFacing, in.v_flags, in.v_normal);
    float metallic = material.metallic;
    float roughness = material.roughness;
    float3 light = material.emissive.xyz;
    if (scene.color_by_level != 0u)
    {
        uint param_1 = in.v_flags >> 8u;
        float3 _453 = level_color(param_1);
        color.x = _453.x;
        color.y = _453.y;
        color.z = _453.z;
    }
    float n_l = fast::max(dot(normal, scene.to_sun.xyz), 0.0);
    float n_v = fast::clamp(dot(normal, to_eye), 9.9999997473787516355514526367188e-05, 1.0);
    float3 diffuse = color.xyz * (1.0 - metallic);
    float3 f0 = mix(float3(0.039999999105930328369140625), color.xyz, float3(metallic));
    float3 ambient = mix(scene.ground_color.xyz, scene.sky_color.xyz, float3((normal.y * 0.5) + 0.5));
    float3 param_2 = normal;
    float3 param_3 = to_eye;
    float param_4 = n_l;
    float param_5 = n_v;
    float3 param_6 = f0;
    float param_7 = roughness;
    float3 param_8 = normal;
    light += (((diffuse + specular(param_2, param_3, param_4, param_5, param_6, param_7, scene)) * scene.sun_color.xyz) * (n_l * sunlight(param_8, scene, in.v_position, shadow_map, shadow_mapSmplr)));
    light += ((diffuse + f0) * ambient);
    float rim = (1.0 - n_v) * (1.0 - n_v);
    if ((in.v_flags & 1u) != 0u)
    {
        light += (scene.highlight_color.xyz * (0.25 + rim));
    }
    float _562;
    if (material.blended != 0u)
    {
        _562 = color.w;
    }
    else
    {
        _562 = 1.0;
    }
    float opacity = _562;
    if ((in.v_flags & 2u) != 0u)
    {
        opacity *= (in.v_tint.w * fast::min(scene.ghost_opacity * (1.0 + rim), 1.0));
    }
    else
    {
        if (material.blended != 0u)
        {
            opacity *= in.v_tint.w;
        }
    }
    float param_9 = color.w;
    cut_holes(param_9);
    float3 param_10 = light;
    out.out_color = float4(for_target(param_10, scene), opacity);
    return out;
}
