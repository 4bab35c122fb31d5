#version 450
// The sky, and a paved plane at y = 0 that takes the crowd's shadows.

layout(location = 0) in vec2 v_screen;
layout(location = 0) out vec4 out_color;

layout(set = 2, binding = 0) uniform sampler2DShadow shadow_map;

layout(set = 3, binding = 0, std140) uniform Backdrop {
    mat4 to_shadow;
    mat4 to_ray; // from a place on the screen to a direction in the world
    vec4 eye;
    vec4 sunlight; // on the ground
    vec4 skylight;
} backdrop;

const vec3 ZENITH = vec3(0.13, 0.32, 0.75);
const vec3 HORIZON = vec3(0.74, 0.80, 0.88);
const vec3 STONE = vec3(0.60, 0.54, 0.46);
const float SLAB = 1.5;   // metres
const float JOINT = 0.02; // of a slab

vec3 paving(vec2 place) {
    vec2 slabs = place / SLAB;
    vec2 pixel = fwidth(slabs);
    // A joint thinner than a pixel is drawn a pixel wide, and fainter.
    vec2 width = max(pixel * 2.0, JOINT);
    vec2 joint = max(1.0 - 2.0 * abs(fract(slabs + 0.5) - 0.5) / width, 0.0) * JOINT / width;
    uvec2 cell = uvec2(ivec2(floor(slabs))) * uvec2(0x9e3779b1u, 0x85ebca6bu);
    float shade = float(((cell.x ^ cell.y) * 0xc2b2ae35u) >> 24) / 255.0 - 0.5;
    float sharpness = max(1.0 - max(pixel.x, pixel.y), 0.0);
    return STONE * (1.0 + sharpness * (0.1 * shade - 0.4 * max(joint.x, joint.y)));
}

float sunlit(vec3 point) {
    vec4 clip = backdrop.to_shadow * vec4(point, 1.0);
    vec3 at = clip.xyz / clip.w * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0);
    vec3 aside = vec3(0.5 / vec2(textureSize(shadow_map, 0)), 0.0);
    float lit = textureLod(shadow_map, at + aside, 0.0) + textureLod(shadow_map, at - aside, 0.0);
    return at == clamp(at, 0.0, 1.0) ? lit / 2.0 : 1.0;
}

void main() {
    vec3 ray = normalize((backdrop.to_ray * vec4(v_screen, 0.0, 1.0)).xyz);
    float height = max(backdrop.eye.y, 0.01);
    float reach = height / max(-ray.y, 1e-6);
    vec3 point = vec3(backdrop.eye.x, 0.0, backdrop.eye.z) + vec3(ray.x, 0.0, ray.z) * reach;

    vec3 ground = paving(point.xz) * (backdrop.skylight.rgb + backdrop.sunlight.rgb * sunlit(point));
    vec3 sky = mix(ZENITH, HORIZON, exp(-7.0 * max(ray.y, 0.0)));
    vec3 color = mix(sky, ground, exp(-reach / (200.0 + 30.0 * height)));
    out_color = vec4(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 1.0); // sRGB, for all but black
}
