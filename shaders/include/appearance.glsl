// A character's appearance, as `rig/appearance.rs` packs it, and what a draw does with it.

const uint APPEARANCE_WORDS = 5u;
const uint MAX_COLORS = 4u;
const uint SET_SHIFT = 24u; // in the second word of `choices`
const uint NO_APPEARANCE = 255u; // in place of the texture set

struct ShownAppearance {
    uint choices[2]; // a bit for each part that is shown, then the texture set
    uint colors[3];  // twelve bytes: the square roots of four linear colours
    // The rest is for aggregate levels. See `rig/regions.rs`.
    uint gain[2];    // four halves
    float scale;
    float pivot[3];  // in model space
};

// What a draw or a list asks of a character. Zero asks nothing.
struct Condition {
    uint part;             // one more than the part that it must show
    uint absent_from_sets; // a bit for each texture set that it must not have
};

bool meets(uvec2 choices, Condition condition) {
    uint part = condition.part - 1u;
    bool shown = condition.part == 0u || ((part < 32u ? choices.x : choices.y) >> (part & 31u) & 1u) != 0u;
    return shown && (condition.absent_from_sets >> (choices.y >> SET_SHIFT & 31u) & 1u) == 0u;
}

mat4x3 named_colors(uvec3 words) {
    vec4 a = unpackUnorm4x8(words.x), b = unpackUnorm4x8(words.y), c = unpackUnorm4x8(words.z);
    return mat4x3(a * a, b * b, c * c);
}

// A weight is the grey level that its colour's surfaces add to `albedo`.
vec3 apply_colors(vec3 albedo, vec4 weights, mat4x3 colors) {
    vec3 sum = albedo;
    for (int i = 0; i < int(MAX_COLORS); i++) {
        sum += min(albedo, weights[i]) * (colors[i] - 1.0);
    }
    return max(sum, 0.0);
}
