#version 450

layout(set = 2, binding = 6) uniform sampler2DArray layers;
layout(location = 0) out vec4 color;

void main() {
    color = texture(layers, gl_FragCoord.xyz);
}
