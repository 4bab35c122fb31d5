#version 450

layout(location = 0) out vec2 pixel;

void main() {
    pixel = gl_FragCoord.xy;
}
