// What the native shaders take for granted.

precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;
precision highp usampler2D;

#define unpackUnorm4x8(word) (vec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0)
