#version 450
// Stores a vertex that `character.vert` put on this pixel.

#define VARYING in
#include "include/varyings.glsl"

layout(location = 0) out vec4 out_position;
layout(location = 1) out vec4 out_normal;

void main() {
    out_position = vec4(v_position, 1.0);
    out_normal = vec4(v_normal, 0.0);
}
