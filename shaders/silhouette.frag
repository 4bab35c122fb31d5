#version 450
// One opaque colour, so that limbs that overlap do not show.

#include "include/surface.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    cut_holes(surface_color().a);
    out_color = vec4(for_target(scene.silhouette_color.rgb * v_tint.rgb), 1.0);
}
