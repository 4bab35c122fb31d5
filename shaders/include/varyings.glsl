// What the vertex shader hands on. Locations and meanings are part of throng's API.

layout(location = 0) VARYING vec3 v_position;   // in the world
layout(location = 1) VARYING vec3 v_normal;     // in the world; zero on a flat-shaded mesh
layout(location = 2) VARYING vec2 v_uv;
layout(location = 3) centroid VARYING vec4 v_color; // linear; never extrapolated under MSAA
layout(location = 4) flat VARYING vec4 v_tint;
layout(location = 5) flat VARYING uint v_flags; // 1 highlighted, 2 ghost, 16 mirrored; from bit 8, the level
#ifdef HOST
layout(location = 6) flat VARYING vec4 v_user_data;
layout(location = 7) VARYING vec4 v_clip;          // clip-space position now
layout(location = 8) VARYING vec4 v_previous_clip; // and a frame ago
#endif
#if defined(TANGENTS) && defined(HOST)
layout(location = 9) VARYING vec4 v_tangent; // in the world, as glTF's; zero without one
layout(location = 10) VARYING vec2 v_second_uv;
#elif defined(TANGENTS)
// For the built-in shaders alone: Direct3D allows no gap.
layout(location = 6) VARYING vec4 v_tangent;
layout(location = 7) VARYING vec2 v_second_uv;
#endif
