#version 450

layout(location = 9) in vec4 v_tangent;
layout(location = 10) in vec2 v_second_uv;
layout(location = 0) out vec4 out_color;

void main() {
    out_color = vec4(v_tangent.xy, v_second_uv.x, 1.0);
}
