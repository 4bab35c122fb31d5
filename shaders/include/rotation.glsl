// Quaternions, with the real part last.

const vec4 NO_TURN = vec4(0.0, 0.0, 0.0, 1.0);

vec4 conjugate(vec4 q) { return vec4(-q.xyz, q.w); }

vec4 product(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec4 from_axis_angle(vec3 axis, float angle) {
    return vec4(axis * sin(angle / 2.0), cos(angle / 2.0));
}

vec4 aligned(vec4 rotation, vec4 reference) {
    return dot(rotation, reference) < 0.0 ? -rotation : rotation;
}

vec4 nlerp(vec4 from, vec4 to, float weight) {
    return normalize(mix(from, aligned(to, from), weight));
}

vec4 slerp(vec4 from, vec4 to, float weight) {
    to = aligned(to, from);
    float cosine = dot(from, to);
    // Near its ends, as for a small turn, a GPU's sine is less exact than a straight line.
    if (cosine > 0.9995 || weight == 1.0) {
        return normalize(mix(from, to, weight));
    }
    float angle = acos(cosine);
    return normalize(from * sin(angle * (1.0 - weight)) + to * sin(angle * weight));
}
