// Written by `cargo shaders`. Digest: 44bab9059493e2251ca03f991f293dcae00ba5947018ab6cec59ed1ec058113c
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
};

static inline __attribute__((always_inline))
float3 direction_to_eye(constant Scene& scene, thread float3& v_position)
{
    return fast::normalize(scene.eye.xyz - (v_position * scene.eye.w));
}

static inline __attribute__((always_inline))
float4 surface_color(constant Material& material, thread float4& v_color, texture2d<float> base_color_map, sampler base_color_mapSmplr, thread float2& v_uv, thread float4& v_tint)
{
    bool by_alpha = material.tint_by_vertex_alpha != 0u;
    float _103;
    if (by_alpha)
    {
        _103 = 1.0;
    }
    else
    {
        _103 = v_color.w;
    }
    float4 color = material.base_color * float4(v_color.xyz, _103);
    float _120;
    if (by_alpha)
    {
        _120 = v_color.w;
    }
    else
    {
        _120 = material.tint;
    }
    float tint = _120;
    color *= base_color_map.sample(base_color_mapSmplr, v_uv);
    return float4(color.xyz * mix(float3(1.0), v_tint.xyz, float3(tint)), color.w);
}

static inline __attribute__((always_inline))
float3 surface_normal(thread const float3& to_eye, thread float3& v_position, thread bool& gl_FrontFacing, thread uint& v_flags, thread float3& v_normal)
{
    float3 along_x = dfdx(v_position);
    float3 along_y = dfdy(v_position);
    float3 facet = cross(along_x, along_y);
    bool outside = gl_FrontFacing == ((v_flags & 16u) == 0u);
    float3 _210;
    if (dot(v_normal, v_normal) > 9.9999999392252902907785028219223e-09)
    {
        float3 _214;
        if (outside)
        {
            _214 = v_normal;
        }
        else
        {
            _214 = -v_normal;
        }
        _210 = _214;
    }
    else
    {
        float3 _228;
        if (dot(facet, to_eye) > 0.0)
        {
            _228 = facet;
        }
        else
        {
            _228 = -facet;
        }
        _210 = _228;
    }
    float3 normal = _210;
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
Shading surface_shading(constant Material& material, thread float4& v_color, texture2d<float> base_color_map, sampler base_color_mapSmplr, thread float2& v_uv, thread float4& v_tint, constant Scene& scene, thread float3& v_position, thread bool& gl_FrontFacing, thread uint& v_flags, thread float3& v_normal)
{
    float3 to_eye = direction_to_eye(scene, v_position);
    float3 param = to_eye;
    Shading s = Shading{ surface_color(material, v_color, base_color_map, base_color_mapSmplr, v_uv, v_tint), surface_normal(param, v_position, gl_FrontFacing, v_flags, v_normal), to_eye, material.metallic, material.roughness, material.emissive.xyz, 1.0 };
    if (scene.color_by_level != 0u)
    {
        uint param_1 = v_flags >> 8u;
        float3 _331 = level_color(param_1);
        s.color.x = _331.x;
        s.color.y = _331.y;
        s.color.z = _331.z;
    }
    return s;
}

static inline __attribute__((always_inline))
float sunlight(thread const float3& normal)
{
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
float3 direct_light(thread const Shading& s, thread const float3& to_light, thread const float3& color)
{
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
float3 built_in_light(thread const Shading& s, constant Scene& scene, thread uint& v_flags)
{
    float3 param = s.normal;
    Shading param_1 = s;
    float3 param_2 = scene.to_sun.xyz;
    float3 param_3 = scene.sun_color.xyz * sunlight(param);
    float3 light = s.emission + direct_light(param_1, param_2, param_3);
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
float3 apply_fog(thread const float3& light)
{
    return light;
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

static inline __attribute__((always_inline))
float surface_opacity(thread const Shading& s, constant Material& material, thread float4& v_tint, constant Scene& scene, thread uint& v_flags)
{
    float _560;
    if (material.blended != 0u)
    {
        _560 = s.color.w;
    }
    else
    {
        _560 = 1.0;
    }
    float opacity = _560;
    if ((v_flags & 2u) != 0u)
    {
        Shading param = s;
        return (opacity * v_tint.w) * fast::min(scene.ghost_opacity * (1.0 + rim(param)), 1.0);
    }
    float _589;
    if (material.blended != 0u)
    {
        _589 = opacity * v_tint.w;
    }
    else
    {
        _589 = opacity;
    }
    return _589;
}

fragment main0_out main0(main0_in in [[stage_in]], constant Scene& scene [[buffer(0)]], constant Material& material [[buffer(1)]], texture2d<float> base_color_map [[texture(0)]], sampler base_color_mapSmplr [[sampler(0)]], bool gl_FrontFacing [[front_facing]])
{
    main0_out out = {};
    Shading shading = surface_shading(material, in.v_color, base_color_map, base_color_mapSmplr, in.v_uv, in.v_tint, scene, in.v_position, gl_FrontFacing, in.v_flags, in.v_normal);
    Shading param = shading;
    float3 param_1 = built_in_light(param, scene, in.v_flags);
    float3 light = apply_fog(param_1);
    float param_2 = shading.color.w;
    cut_holes(param_2);
    float3 param_3 = light;
    Shading param_4 = shading;
    out.out_color = float4(for_target(param_3, scene), surface_opacity(param_4, material, in.v_tint, scene, in.v_flags));
    return out;
}
