#version 450
// The built-in material, and a blue lamp along +X.

#define HOST
#define TANGENTS
#define TEXTURED
#define MAPPED
#define MASKED
#define SHADOWED
#define FOGGED
#include "../../../shaders/include/lighting.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    Shading shading = surface_shading();
    vec3 light = built_in_light(shading) + direct_light(shading, vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0));
    cut_holes(shading.color.a);
    out_color = vec4(for_target(apply_fog(light)), surface_opacity(shading));
}
