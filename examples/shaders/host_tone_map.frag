#version 450
// From linear light of any brightness to the screen, with an exponential shoulder.

layout(set = 2, binding = 0) uniform sampler2D scene;

layout(location = 0) out vec4 out_color;

void main() {
    vec3 light = texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb;
    out_color = vec4(pow(1.0 - exp(-0.6 * light), vec3(1.0 / 2.2)), 1.0);
}
