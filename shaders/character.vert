#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Every pass's vertex shader.
//   CROWD: compact vertices, drawn through a list of visible characters.
//   WIDE: morph targets, and influences five to eight.
//   HOST: adds user data and motion, for the host's fragment shader.
//   PLAIN: for a draw that does not depend on appearances.
//   TANGENTS: adds a tangent and second texture coordinates.
//   DEPTH: gives nothing but a position.
//   READBACK: puts each vertex on a pixel of its own, so that it can be read back.

#include "include/appearance.glsl"
#include "include/instance.glsl"
#include "include/rows.glsl"

struct MorphDelta {
    vec4 position; // w: the morph
    vec4 normal;
};

#ifdef CROWD
layout(set = 0, binding = 0) uniform utexture2D poses;
layout(set = 0, binding = 1) uniform utexture2D instances;

uvec4 pose_row(uint row) { return texelFetch(poses, texel_of(row), 0); }

Instance read_instance(uint character) {
    ivec2 first = texel_of(INSTANCE_ROWS * character);
    Instance instance;
    for (int row = 0; row < 3; row++) {
        instance.world[row] = uintBitsToFloat(texelFetch(instances, first + ivec2(row, 0), 0));
    }
    instance.details = texelFetch(instances, first + ivec2(DETAILS_ROW, 0), 0);
    return instance;
}
#else
layout(set = 0, binding = 0, std430) readonly buffer Poses { uvec4 poses[]; };
layout(set = 0, binding = 1, std430) readonly buffer Instances { Instance instances[]; };

Instance read_instance(uint character) { return instances[character]; }
#endif
layout(set = 0, binding = 2, std430) readonly buffer Appearances { ShownAppearance appearances[]; };
#ifdef CROWD
layout(set = 0, binding = 3, std430) readonly buffer Lists { uint lists[]; };
#define MORPH_BINDING 4
#else
#define MORPH_BINDING 3
#endif
#ifdef WIDE
layout(set = 0, binding = MORPH_BINDING, std430) readonly buffer Morphs { MorphDelta morph_deltas[]; };
#endif

// The matrices start from near the eye, so that a character far from the world's origin keeps its shape.
layout(set = 1, binding = 0, std140) uniform Camera {
    mat4 view_projection;
    mat4 previous_view_projection;
    vec4 origin;
    vec4 shading_origin; // what `v_position` counts from
} camera;

layout(set = 1, binding = 1, std140) uniform Draw {
    uint first;       // CROWD: where `lists` has the draw's start and length. Else its first instance.
    uint copies;      // CROWD: characters to an instance
    uint mesh;        // without CROWD
    uint level;
    uint weights_row;
    uint previous;    // from a character's instance to that of a frame ago
    uint skipped;     // flags of characters to leave out
    uint first_delta; // WIDE
    uint part;        // with the next, a Condition that its list does not already meet
    uint absent_from_sets;
    uint color;       // one more than the named colour that applies, or WEIGHTS_IN_UV
    uint is_aggregate;
    uint has_tangents; // TANGENTS: else their inputs hold anything
    uint last_row;    // without CROWD
} draw;

#ifndef CROWD
// After a cancelled upload, an instance may name any row.
uvec4 pose_row(uint row) { return poses[min(row, draw.last_row)]; }
#endif

const uint WEIGHTS_IN_UV = 5u;
#ifdef PLAIN
const bool IS_PLAIN = true;
#else
const bool IS_PLAIN = false;
#endif

#include "include/skinning.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_color;
layout(location = 4) in uvec4 in_joints;
#ifdef CROWD
layout(location = 1) in ivec4 in_normal;  // w: which copy
layout(location = 5) in uvec4 in_weights; // x: the mesh; the first weight is what the others leave
#else
layout(location = 1) in vec3 in_normal;
layout(location = 5) in vec4 in_weights;
#endif
#ifdef WIDE
layout(location = 6) in uvec4 in_more_joints;
layout(location = 7) in vec4 in_more_weights;
layout(location = 8) in uvec2 in_morphs;
#define TANGENT_LOCATION 9
#else
#define TANGENT_LOCATION 6
#endif
#ifdef TANGENTS
layout(location = TANGENT_LOCATION) in vec4 in_tangent;
layout(location = TANGENT_LOCATION + 1) in vec2 in_second_uv;
#endif

#ifdef DEPTH
// As plain variables, they compile to nothing.
vec3 v_position, v_normal;
vec2 v_uv;
vec4 v_color, v_tint;
uint v_flags;
#else
#define VARYING out
#include "include/varyings.glsl"
#endif

// A depth pre-pass and the pass after it must agree to the bit.
invariant gl_Position;

const uint READBACK_SIZE = 2048u;

Vertex read_vertex() {
    Vertex vertex;
    vertex.position = in_position;
    vertex.joints = in_joints;
#ifdef WIDE
    vertex.more_joints = in_more_joints;
    vertex.more_weights = in_more_weights;
    vertex.morphs = in_morphs + uvec2(draw.first_delta, 0u);
#endif
#ifdef CROWD
    vertex.normal = vec3(in_normal.xyz) / 127.0;
    vertex.weights.yzw = vec3(in_weights.yzw) / 65535.0;
    vertex.weights.x = 1.0 - dot(vertex.weights.yzw, vec3(1.0));
#ifdef WIDE
    vertex.weights.x -= dot(in_more_weights, vec4(1.0));
#endif
#else
    vertex.normal = in_normal;
    vertex.weights = in_weights;
#endif
    return vertex;
}

// Every test here is the same for a whole draw.
void apply_appearance(uint character, inout bool shown) {
    if (draw.part != 0u || draw.absent_from_sets != 0u) {
        uvec2 choices = uvec2(appearances[character].choices[0], appearances[character].choices[1]);
        shown = shown && meets(choices, Condition(draw.part, draw.absent_from_sets));
    }
    if (draw.color != 0u) {
        mat4x3 colors = named_colors(uvec3(appearances[character].colors[0], appearances[character].colors[1], appearances[character].colors[2]));
        if (draw.color == WEIGHTS_IN_UV) {
            uvec2 pairs = uvec2(in_uv);
            v_color.rgb = apply_colors(v_color.rgb, vec4(uvec4(pairs, pairs >> 12u).xzyw & 4095u) / 4095.0, colors);
            v_uv = vec2(0.0);
        } else {
            v_color.rgb *= colors * vec4(equal(uvec4(draw.color), uvec4(1u, 2u, 3u, 4u)));
        }
    }
    if (draw.is_aggregate != 0u) {
        vec4 gain = vec4(unpackHalf2x16(appearances[character].gain[0]), unpackHalf2x16(appearances[character].gain[1]));
        v_color = min(v_color * gain, 1.0);
    }
}

// An aggregate level is scaled to the area of the parts that its character shows.
vec3 corrected(vec3 offset, uint character, Instance instance) {
    if (IS_PLAIN || draw.is_aggregate == 0u) {
        return offset;
    }
    vec4 pivot = vec4(appearances[character].pivot[0], appearances[character].pivot[1], appearances[character].pivot[2], 0.0);
    return mix(pivot * mat3x4(instance.world[0], instance.world[1], instance.world[2]), offset, appearances[character].scale);
}

vec3 place_from(vec4 origin, Instance instance) {
    return vec3(instance.world[0].w, instance.world[1].w, instance.world[2].w) - origin.xyz;
}

void main() {
#ifdef CROWD
    // A tiny mesh is stored several times over, because GPUs fill a wave from one instance.
    uint place = uint(gl_InstanceIndex) * draw.copies + uint(in_normal.w);
    uint count = lists[draw.first + 1u];
    uint character = lists[lists[draw.first] + min(place, count - 1u)];
    uint mesh = in_weights.x;
    bool shown = place < count;
    v_color = vec4(in_color.rgb * in_color.rgb, in_color.a);
#else
    uint character = draw.first + uint(gl_InstanceIndex);
    uint mesh = draw.mesh;
    bool shown = true;
    v_color = in_color;
#endif
    Instance instance = read_instance(character);
    uint flags = instance.details.w & ((1u << FLAG_BITS) - 1u);
    uint extras = instance.details.w >> FLAG_BITS;
    shown = shown && (flags & draw.skipped) == 0u;
    if ((flags & HIDES_MESHES) != 0u) {
        uint hidden = pose_row(extras + 1u + mesh / 128u)[mesh / 32u % 4u];
        shown = shown && (hidden >> (mesh % 32u) & 1u) == 0u;
    }

    v_uv = in_uv;
    if (!IS_PLAIN) {
        apply_appearance(character, shown);
    }

    Vertex vertex = read_vertex();
    Skinned skinned = skin(vertex, instance, draw.weights_row);
    vec3 offset = corrected(skinned.offset, character, instance);
    vec4 clip = camera.view_projection * vec4(offset + place_from(camera.origin, instance), 1.0);
    uvec2 tint = instance.details.xy;

    v_position = offset + place_from(camera.shading_origin, instance);
    v_normal = skinned.normal;
    v_tint = uintBitsToFloat(uvec4(tint.x << 16u, tint.x & 0xffff0000u, tint.y << 16u, tint.y & 0xffff0000u));
    v_flags = flags & (HIGHLIGHTED | GHOST) | (skinned.mirrored ? MIRRORED : 0u) | draw.level << FLAG_BITS;
#ifdef TANGENTS
    // A morph turns only the normal, so the tangent is squared with that.
    vec3 tangent = draw.has_tangents != 0u ? in_tangent.xyz * skinned.turn : vec3(0.0);
    tangent -= skinned.normal * dot(skinned.normal, tangent);
    v_tangent = vec4(tangent * inversesqrt(max(dot(tangent, tangent), 1e-36)), skinned.mirrored ? -in_tangent.w : in_tangent.w);
    v_second_uv = draw.has_tangents != 0u ? in_second_uv : vec2(0.0);
#endif
#ifdef HOST
    v_user_data = vec4(0.0);
    if ((flags & HAS_EXTRAS) != 0u) {
        v_user_data = uintBitsToFloat(pose_row(extras));
    }
    Instance previous = read_instance(character + draw.previous);
    vec3 before = corrected(skin(vertex, previous, draw.weights_row).offset, character, previous);
    v_clip = clip;
    v_previous_clip = camera.previous_view_projection * vec4(before + place_from(camera.origin, previous), 1.0);
#endif
#ifdef READBACK
    uvec2 pixel = uvec2(uint(gl_VertexIndex) % READBACK_SIZE, uint(gl_VertexIndex) / READBACK_SIZE);
    clip = camera.view_projection * vec4(pixel, 0.0, 1.0);
    gl_PointSize = 1.0;
#endif
    gl_Position = shown ? clip : vec4(2.0, 2.0, 2.0, 1.0);
}
