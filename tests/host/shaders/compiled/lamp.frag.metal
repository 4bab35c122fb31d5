// Written by `cargo shaders`. Digest: 31a1b9ca53e97503d9b514c4f61a0c7dbdf7e001c5f9293ec62c4a68dfe466f7
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Shading
{
    float4 color;
    float3 normal;
    float3 to_eye;
    float metallic;
    float roughness;
    float3 emission;
    float occlusion;
};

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
    uint unlit;
    float4 mappings[8];
    float occlusion_strength;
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
    float4 fog_color;
    float4 fog_origin;
    float4 fog;
    float4x4 to_cascade[4];
    float4 cascade_regions[4];
    float4 cascade_offsets;
    uint cascades;
};

struct main0_out
{
    float4 out_color [[color(0)]];
};

struct main0_in
{
    float3 v_position [[user(locn0)]];
    float3 v_normal [[user(locn1)]];
    float2 v_uv [[user(locn2)]];
    float4 v_color [[user(locn3), centroid_perspective]];
    float4 v_tint [[user(locn4), flat]];
    uint v_flags [[user(locn5)]];
    float4 v_tangent [[user(locn9)]];
    float2 v_second_uv [[user(locn10)]];
};

static inline __attribute__((always_inline))
float3 direction_to_eye(constant Scene& scene, thread float3& v_position)
{
    return fast::normalize(scene.eye.xyz - (v_position * scene.eye.w));
}

static inline __attribute__((always_inline))
float4 surface_color(constant Material& material, thread float2& v_uv, thread float4& v_color, texture2d<float> base_color_map, sampler base_color_mapSmplr, texture2d<float> tint_map, sampler tint_mapSmplr, thread float4& v_tint)
{
    bool by_alpha = material.tint_by_vertex_alpha != 0u;
    float _151;
    if (by_alpha)
    {
        _151 = 1.0;
    }
    else
    {
        _151 = v_color.w;
    }
    float4 color = material.base_color * float4(v_color.xyz, _151);
    float _166;
    if (by_alpha)
    {
        _166 = v_color.w;
    }
    else
    {
        _166 = material.tint;
    }
    float tint = _166;
    color *= base_color_map.sample(base_color_mapSmplr, v_uv);
    tint *= tint_map.sample(tint_mapSmplr, v_uv).x;
    return float4(color.xyz * mix(float3(1.0), v_tint.xyz, float3(tint)), color.w);
}

static inline __attribute__((always_inline))
float2 mapped_uv(thread const uint& mapping, constant Material& material, thread float2& v_second_uv, thread float2& v_uv)
{
    float4 u = material.mappings[2u * mapping];
    float4 v = material.mappings[(2u * mapping) + 1u];
    float3 uv = float3(select(v_uv, v_second_uv, bool2(u.w != 0.0)), 1.0);
    return float2(dot(u.xyz, uv), dot(v.xyz, uv));
}

static inline __attribute__((always_inline))
float3 surface_normal(thread const float3& to_eye, constant Material& material, thread float2& v_second_uv, thread float2& v_uv, thread float3& v_position, thread bool& gl_FrontFacing, thread uint& v_flags, thread float3& v_normal, thread float4& v_tangent, texture2d<float> normal_map, sampler normal_mapSmplr)
{
    float3 along_x = dfdx(v_position);
    float3 along_y = dfdy(v_position);
    float3 facet = cross(along_x, along_y);
    bool outside = gl_FrontFacing == ((v_flags & 16u) == 0u);
    float3 _280;
    if (dot(v_normal, v_normal) > 9.9999999392252902907785028219223e-09)
    {
        float3 _284;
        if (outside)
        {
            _284 = v_normal;
        }
        else
        {
            _284 = -v_normal;
        }
        _280 = _284;
    }
    else
    {
        float3 _297;
        if (dot(facet, to_eye) > 0.0)
        {
            _297 = facet;
        }
        else
        {
            _297 = -facet;
        }
        _280 = _297;
    }
    float3 normal = _280;
    normal *= rsqrt(fast::max(dot(normal, normal), 1.0000000359391298238442905219083e-36));
    uint param = 1u;
    float2 uv = mapped_uv(param, material, v_second_uv, v_uv);
    float2 uv_x = dfdx(uv);
    float2 uv_y = dfdy(uv);
    float2x3 duals = float2x3(float3(cross(along_y, normal)), float3(cross(normal, along_x))) * sign(dot(facet, normal));
    float3 up = duals * (-float2(uv_x.y, uv_y.y));
    up *= rsqrt(fast::max(dot(up, up), 1.0000000359391298238442905219083e-36));
    float3 right = cross(up, normal);
    right *= sign(dot(right, duals * float2(uv_x.x, uv_y.x)));
    bool _382 = material.normal_scale != 0.0;
    bool _392;
    if (_382)
    {
        _392 = dot(v_tangent.xyz, v_tangent.xyz) > 9.9999999392252902907785028219223e-09;
    }
    else
    {
        _392 = _382;
    }
    if (_392)
    {
        right = v_tangent.xyz;
        float3 _398;
        if (outside)
        {
            _398 = normal;
        }
        else
        {
            _398 = -normal;
        }
        up = cross(_398, right) * ((v_tangent.w < 0.0) ? (-1.0) : 1.0);
    }
    float3 tilt = (normal_map.sample(normal_mapSmplr, uv).xyz * 2.0) - float3(1.0);
    float _425;
    if (outside)
    {
        _425 = material.normal_scale;
    }
    else
    {
        _425 = -material.normal_scale;
    }
    float3 _435 = tilt;
    float2 _437 = _435.xy * _425;
    tilt.x = _437.x;
    tilt.y = _437.y;
    normal = fast::normalize(((normal * fast::max(tilt.z, 0.00999999977648258209228515625)) + (right * tilt.x)) + (up * tilt.y));
    return normal;
}

static inline __attribute__((always_inline))
float3 level_color(thread const uint& level0)
{
    float3 hue = abs((fract(float3(float(level0) * 0.3819999992847442626953125) + float3(0.0, 0.666666686534881591796875, 0.3333333432674407958984375)) * 6.0) - float3(3.0)) - float3(1.0);
    return fast::clamp(hue, float3(0.0500000007450580596923828125), float3(0.89999997615814208984375));
}

static inline __attribute__((always_inline))
Shading surface_shading(constant Material& material, thread float2& v_second_uv, thread float2& v_uv, thread float4& v_color, texture2d<float> base_color_map, sampler base_color_mapSmplr, texture2d<float> tint_map, sampler tint_mapSmplr, thread float4& v_tint, constant Scene& scene, thread float3& v_position, thread bool& gl_FrontFacing, thread uint& v_flags, thread float3& v_normal, thread float4& v_tangent, texture2d<float> normal_map, sampler normal_mapSmplr, texture2d<float> metallic_roughness_map, sampler metallic_roughness_mapSmplr, texture2d<float> emissive_map, sampler emissive_mapSmplr)
{
    float3 to_eye = direction_to_eye(scene, v_position);
    float3 param = to_eye;
    Shading s = Shading{ surface_color(material, v_uv, v_color, base_color_map, base_color_mapSmplr, tint_map, tint_mapSmplr, v_tint), surface_normal(param, material, v_second_uv, v_uv, v_position, gl_FrontFacing, v_flags, v_normal, v_tangent, normal_map, normal_mapSmplr), to_eye, material.metallic, material.roughness, material.emissive.xyz, 1.0 };
    if (scene.color_by_level != 0u)
    {
        uint param_1 = v_flags >> 8u;
        float3 _544 = level_color(param_1);
        s.color.x = _544.x;
        s.color.y = _544.y;
        s.color.z = _544.z;
    }
    uint param_2 = 0u;
    float3 factors = metallic_roughness_map.sample(metallic_roughness_mapSmplr, mapped_uv(param_2, material, v_second_uv, v_uv)).xyz;
    s.roughness *= factors.y;
    s.metallic *= factors.z;
    uint param_3 = 2u;
    s.emission *= emissive_map.sample(emissive_mapSmplr, mapped_uv(param_3, material, v_second_uv, v_uv)).xyz;
    if (material.occlusion_strength != 0.0)
    {
        uint param_4 = 3u;
        s.occlusion = mix(1.0, metallic_roughness_map.sample(metallic_roughness_mapSmplr, mapped_uv(param_4, material, v_second_uv, v_uv)).x, material.occlusion_strength);
    }
    if (material.unlit != 0u)
    {
        s.emission = s.color.xyz;
        s.occlusion = 0.0;
    }
    return s;
}

static inline __attribute__((always_inline))
float sunlight(thread const float3& normal, constant Scene& scene, thread float3& v_position, depth2d<float> shadow_map, sampler shadow_mapSmplr)
{
    float2 texels = float2(int2(shadow_map.get_width(), shadow_map.get_height()));
    float2 _819;
    for (uint i = 0u; i < scene.cascades; i++)
    {
        float4 clip = scene.to_cascade[i] * float4(v_position + (normal * scene.cascade_offsets[i]), 1.0);
        float3 at = ((clip.xyz / float3(clip.w)) * float3(0.5, -0.5, 1.0)) + float3(0.5, 0.5, 0.0);
        if (all(at == fast::clamp(at, float3(0.0), float3(1.0))))
        {
            float4 region = scene.cascade_regions[i];
            if (region.z == 0.0)
            {
                _819 = texels;
            }
            else
            {
                _819 = region.zw;
            }
            float2 size = _819;
            float3 _829 = at;
            float2 _842 = (region.xy + fast::clamp(_829.xy * size, float2(1.0), fast::max(size - float2(1.0), float2(1.0)))) / texels;
            at.x = _842.x;
            at.y = _842.y;
            float3 _step = float3(float2(0.5) / texels, 0.0);
            float3 across = float3(_step.x, -_step.y, 0.0);
            float3 _864 = at + _step;
            float3 _870 = at - _step;
            float3 _877 = at + across;
            float3 _884 = at - across;
            return (((shadow_map.sample_compare(shadow_mapSmplr, _864.xy, _864.z, level(0.0)) + shadow_map.sample_compare(shadow_mapSmplr, _870.xy, _870.z, level(0.0))) + shadow_map.sample_compare(shadow_mapSmplr, _877.xy, _877.z, level(0.0))) + shadow_map.sample_compare(shadow_mapSmplr, _884.xy, _884.z, level(0.0))) / 4.0;
        }
    }
    return 1.0;
}

static inline __attribute__((always_inline))
float facing(thread const Shading& s)
{
    return fast::clamp(dot(s.normal, s.to_eye), 9.9999997473787516355514526367188e-05, 1.0);
}

static inline __attribute__((always_inline))
float3 specular_color(thread const Shading& s)
{
    return mix(float3(0.039999999105930328369140625), s.color.xyz, float3(s.metallic));
}

static inline __attribute__((always_inline))
float3 diffuse_color(thread const Shading& s)
{
    return s.color.xyz * (1.0 - s.metallic);
}

static inline __attribute__((always_inline))
float3 direct_light(thread const Shading& s, thread const float3& to_light, thread float3& color, constant Material& material)
{
    color *= ((material.unlit != 0u) ? 0.0 : 1.0);
    float n_l = fast::max(dot(s.normal, to_light), 0.0);
    Shading param = s;
    float n_v = facing(param);
    float3 halfway = fast::normalize(s.to_eye + to_light);
    float alpha = fast::max(s.roughness * s.roughness, 0.00999999977648258209228515625);
    float n_h = fast::max(dot(s.normal, halfway), 0.0);
    float peak = alpha / (((n_h * n_h) * ((alpha * alpha) - 1.0)) + 1.0);
    float visibility = 0.5 / mix((2.0 * n_l) * n_v, n_l + n_v, alpha);
    float grazing = 1.0 - fast::clamp(dot(s.to_eye, halfway), 0.0, 1.0);
    float squared = grazing * grazing;
    Shading param_1 = s;
    float3 specular = mix(specular_color(param_1), float3(1.0), float3((squared * squared) * grazing)) * ((peak * peak) * visibility);
    Shading param_2 = s;
    return ((diffuse_color(param_2) + specular) * color) * n_l;
}

static inline __attribute__((always_inline))
float3 ambient_light(thread const Shading& s, thread const float3& color)
{
    Shading param = s;
    Shading param_1 = s;
    return ((diffuse_color(param) + specular_color(param_1)) * color) * s.occlusion;
}

static inline __attribute__((always_inline))
float rim(thread const Shading& s)
{
    Shading param = s;
    Shading param_1 = s;
    return (1.0 - facing(param)) * (1.0 - facing(param_1));
}

static inline __attribute__((always_inline))
float3 built_in_light(thread const Shading& s, constant Material& material, constant Scene& scene, thread float3& v_position, thread uint& v_flags, depth2d<float> shadow_map, sampler shadow_mapSmplr)
{
    float3 param = s.normal;
    Shading param_1 = s;
    float3 param_2 = scene.to_sun.xyz;
    float3 param_3 = scene.sun_color.xyz * sunlight(param, scene, v_position, shadow_map, shadow_mapSmplr);
    float3 _924 = direct_light(param_1, param_2, param_3, material);
    float3 light = s.emission + _924;
    Shading param_4 = s;
    float3 param_5 = mix(scene.ground_color.xyz, scene.sky_color.xyz, float3((s.normal.y * 0.5) + 0.5));
    light += ambient_light(param_4, param_5);
    if ((v_flags & 1u) != 0u)
    {
        Shading param_6 = s;
        light += (scene.highlight_color.xyz * (0.25 + rim(param_6)));
    }
    return light;
}

static inline __attribute__((always_inline))
void cut_holes(thread const float& alpha, constant Material& material, thread float4& v_tint)
{
    float _216;
    if (material.blended != 0u)
    {
        _216 = v_tint.w;
    }
    else
    {
        _216 = 1.0;
    }
    if ((alpha * _216) < material.alpha_cutoff)
    {
        discard_fragment();
    }
}

static inline __attribute__((always_inline))
float3 apply_fog(thread const float3& light, constant Scene& scene, thread float3& v_position)
{
    float _967;
    if (scene.eye.w != 0.0)
    {
        _967 = distance(v_position, scene.fog_origin.xyz);
    }
    else
    {
        _967 = dot(scene.fog_origin, float4(v_position, 1.0));
    }
    float away = _967;
    float depth = fast::max(away - scene.fog.x, 0.0);
    float clear = fast::max(1.0 - (depth * scene.fog.y), 0.0) * exp((-depth) * (scene.fog.z + (depth * scene.fog.w)));
    return mix(scene.fog_color.xyz, light, float3(clear));
}

static inline __attribute__((always_inline))
float3 for_target(thread const float3& color, constant Scene& scene)
{
    float3 encoded = select(color * 12.9200000762939453125, (pow(color, float3(0.4166666567325592041015625)) * 1.05499994754791259765625) - float3(0.054999999701976776123046875), color > float3(0.003130800090730190277099609375));
    return select(color, encoded, bool3(scene.encode_srgb != 0u));
}

static inline __attribute__((always_inline))
float surface_opacity(thread const Shading& s, constant Material& material, thread float4& v_tint, constant Scene& scene, thread uint& v_flags)
{
    float _1026;
    if (material.blended != 0u)
    {
        _1026 = s.color.w;
    }
    else
    {
        _1026 = 1.0;
    }
    float opacity = _1026;
    if ((v_flags & 2u) != 0u)
    {
        Shading param = s;
        return (opacity * v_tint.w) * fast::min(scene.ghost_opacity * (1.0 + rim(param)), 1.0);
    }
    float _1055;
    if (material.blended != 0u)
    {
        _1055 = opacity * v_tint.w;
    }
    else
    {
        _1055 = opacity;
    }
    return _1055;
}

fragment main0_out main0(main0_in in [[stage_in]], constant Scene& scene [[buffer(0)]], constant Material& material [[buffer(1)]], texture2d<float> base_color_map [[texture(0)]], texture2d<float> metallic_roughness_map [[texture(1)]], texture2d<float> normal_map [[texture(2)]], texture2d<float> emissive_map [[texture(3)]], texture2d<float> tint_map [[texture(4)]], depth2d<float> shadow_map [[texture(5)]], sampler base_color_mapSmplr [[sampler(0)]], sampler metallic_roughness_mapSmplr [[sampler(1)]], sampler normal_mapSmplr [[sampler(2)]], sampler emissive_mapSmplr [[sampler(3)]], sampler tint_mapSmplr [[sampler(4)]], sampler shadow_mapSmplr [[sampler(5)]], bool gl_FrontFacing [[front_facing]])
{
    main0_out out = {};
    Shading shading = surface_shading(material, in.v_second_uv, in.v_uv, in.v_color, base_color_map, base_color_mapSmplr, tint_map, tint_mapSmplr, in.v_tint, scene, in.v_position, gl_FrontFacing, in.v_flags, in.v_normal, in.v_tangent, normal_map, normal_mapSmplr, metallic_roughness_map, metallic_roughness_mapSmplr, emissive_map, emissive_mapSmplr);
    Shading param = shading;
    Shading param_1 = shading;
    float3 param_2 = float3(1.0, 0.0, 0.0);
    float3 param_3 = float3(0.0, 0.0, 1.0);
    float3 _1079 = direct_light(param_1, param_2, param_3, material);
    float3 light = built_in_light(param, material, scene, in.v_position, in.v_flags, shadow_map, shadow_mapSmplr) + _1079;
    float param_4 = shading.color.w;
    cut_holes(param_4, material, in.v_tint);
    float3 param_5 = light;
    float3 param_6 = apply_fog(param_5, scene, in.v_position);
    Shading param_7 = shading;
    out.out_color = float4(for_target(param_6, scene), surface_opacity(param_7, material, in.v_tint, scene, in.v_flags));
    return out;
}
