#version 450

layout(set = 3, binding = 2, std140) uniform Exposure { vec4 gains[2]; } exposure;
layout(location = 0) out vec4 out_color;

void main() {
    out_color = exposure.gains[1];
}
