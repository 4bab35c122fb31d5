// The solvers of `animation/ik.rs`, step for step. All is in model space.

// Squared lengths outside these count as having no direction.
const float TINY = 1e-37, HUGE = 1e38;

vec3 normalize_or(vec3 v, vec3 otherwise) {
    float squared = dot(v, v);
    return squared > TINY && squared < HUGE ? v * inversesqrt(squared) : otherwise;
}

bool is_zero(vec3 v) { return v == vec3(0.0); }

// GLSL leaves the angle of (0, 0) undefined.
float angle_of(float y, float x) { return x == 0.0 && y == 0.0 ? 0.0 : atan(y, x); }

vec3 any_orthonormal(vec3 v) {
    float side = v.z < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + v.z);
    return vec3(v.x * v.y * a, side + v.y * v.y * a, -v.y);
}

// The shortest turn between two directions of any length; none if either is zero.
vec4 arc(vec3 from, vec3 to) {
    from = normalize_or(from, vec3(0.0));
    to = normalize_or(to, vec3(0.0));
    float cosine = dot(from, to);
    return cosine < -0.99999976 ? vec4(any_orthonormal(from), 0.0) : normalize(vec4(cross(from, to), 1.0 + cosine));
}

// A `share` of the yaw about Y and of the pitch that take `from` to `to`, each within its `limit`.
vec4 yaw_and_pitch(vec3 from, vec3 to, float share, vec2 limit) {
    from = normalize_or(from, vec3(0.0));
    to = normalize_or(to, vec3(0.0));
    if (is_zero(from) || is_zero(to)) {
        return NO_TURN;
    }
    // What points straight up or down has no heading, and takes the other's.
    bool from_has_heading = dot(from.zx, from.zx) > 1e-8, to_has_heading = dot(to.zx, to.zx) > 1e-8;
    vec2 heading = from_has_heading ? normalize(from.zx) : to_has_heading ? normalize(to.zx) : vec2(1.0, 0.0);
    vec2 end_heading = to_has_heading ? normalize(to.zx) : heading;

    float yaw = angle_of(heading.x * end_heading.y - heading.y * end_heading.x, dot(heading, end_heading));
    float pitch = angle_of(to.y, length(to.zx)) - angle_of(from.y, length(from.zx));
    vec2 angles = clamp(vec2(yaw, pitch) * share, -limit, limit);
    vec3 sideways = vec3(-heading.x, 0.0, heading.y);
    return product(from_axis_angle(vec3(0.0, 1.0, 0.0), angles.x), from_axis_angle(sideways, angles.y));
}

// The part of `direction` that is square to `along`, at unit length.
vec3 across(vec3 direction, vec3 along, vec3 otherwise) {
    vec3 rest = direction - along * dot(direction, along);
    return dot(rest, rest) > 1e-8 ? normalize(rest) : otherwise;
}

// The turns of a limb's top joint and then of its middle one that bring its end a `weight` of the way
// to `target`, or as near as it reaches.
mat2x4 two_bone(vec3 top, vec3 middle, vec3 end, vec3 target, vec3 pole, float weight) {
    vec3 upper = middle - top, lower = end - middle;
    float a = length(upper), b = length(lower);
    vec3 reach = mix(end, target, weight) - top;
    vec3 along = normalize_or(reach, vec3(0.0));
    if (is_zero(along) || !(a * b > TINY && a * b < HUGE)) {
        return mat2x4(NO_TURN, NO_TURN);
    }

    // The middle joint leaves the line from top to end on the pole's side.
    vec3 towards_pole = across(normalize_or(pole - top, vec3(0.0)), along, vec3(0.0));
    vec3 side = across(mix(upper / a, towards_pole, weight), along, across(upper / a, along, any_orthonormal(along)));

    // The triangle of a, b and c has its apex at (x, y). Heron's form is exact for a straight limb.
    float sum = a + b, difference = abs(a - b);
    float c = clamp(length(reach), difference, sum);
    float x = (c + (a - b) * sum / c) / 2.0;
    float y = sqrt(max((sum + c) * (sum - c), 0.0)) * sqrt(max((c + difference) * (c - difference), 0.0)) / (2.0 * c);
    vec3 new_upper = along * x + side * y, new_lower = along * (c - x) - side * y;

    // The upper bone also rolls, so that the middle joint still bends about its hinge. A limb that is
    // nearly straight does not show where that is.
    vec4 swing = arc(upper, new_upper);
    vec3 bone = normalize_or(new_upper, along);
    vec3 hinge = rotate(swing, cross(upper / a, lower / b)), new_hinge = cross(side, along);
    float trust = clamp((length(hinge) - 0.1) / 0.2, 0.0, 1.0);
    float roll = angle_of(dot(cross(hinge, new_hinge), bone), dot(hinge, new_hinge)) * trust;
    vec4 upper_turn = product(from_axis_angle(bone, roll), swing);
    return mat2x4(upper_turn, arc(rotate(upper_turn, lower), new_lower));
}
