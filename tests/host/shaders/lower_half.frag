#version 450
// Binds nothing, and writes nothing but depth.

layout(location = 2) in vec2 uv;

void main() {
    if (uv.y < 0.5) {
        discard;
    }
}
