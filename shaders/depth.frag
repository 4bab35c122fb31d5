#version 450
// Depth only. It has work to do only where a material has holes.

#ifdef MASKED
#include "include/surface.glsl"
#endif

void main() {
#ifdef MASKED
    cut_holes(surface_color().a);
#endif
}
