#version 450
// The built-in material: metallic-roughness under one sun and a sky.

#include "include/lighting.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    Shading shading = surface_shading();
    vec3 light = apply_fog(built_in_light(shading));
    cut_holes(shading.color.a);
    out_color = vec4(for_target(light), surface_opacity(shading));
}
