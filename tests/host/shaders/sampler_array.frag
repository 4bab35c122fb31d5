#version 450

layout(set = 2, binding = 6) uniform sampler2D maps[2];
layout(location = 0) out vec4 color;

void main() {
    color = texture(maps[1], gl_FragCoord.xy);
}
