// Morphing and linear blend skinning: the one copy, for every pass of both renderers.
// The including shader declares `poses`, and with WIDE `morph_deltas`.

struct Vertex {
    vec3 position;
    vec3 normal; // zero for flat shading
    uvec4 joints;
    vec4 weights; // largest first
#ifdef WIDE
    uvec4 more_joints;
    vec4 more_weights;
    uvec2 morphs; // its first delta, and how many
#endif
};

struct Skinned {
    vec3 position; // in the world
    vec3 normal;
    bool mirrored;
};

mat3x4 joint_matrix(uint pose, uint joint) {
    uint row = pose + 3u * joint;
    return mat3x4(
        uintBitsToFloat(poses[row]), uintBitsToFloat(poses[row + 1u]), uintBitsToFloat(poses[row + 2u]));
}

// Most vertices have one or two influences, and each one skipped is three reads saved.
mat3x4 add_influences(mat3x4 sum, uint pose, uvec4 joints, vec4 weights) {
    while (weights.x > 0.0) {
        sum += joint_matrix(pose, joints.x) * weights.x;
        joints = joints.yzwx;
        weights = vec4(weights.yzw, 0.0);
    }
    return sum;
}

// `weights_row` is where, within a pose, the morph weights start.
Skinned skin(Vertex vertex, Instance instance, uint weights_row) {
    uint pose = instance.details.z;
    mat3x4 matrix = joint_matrix(pose, vertex.joints.x) * vertex.weights.x;
    matrix = add_influences(matrix, pose, vertex.joints.yzwx, vec4(vertex.weights.yzw, 0.0));
#ifdef WIDE
    matrix = add_influences(matrix, pose, vertex.more_joints, vertex.more_weights);
    for (uint i = vertex.morphs.x; i < vertex.morphs.x + vertex.morphs.y; i++) {
        MorphDelta delta = morph_deltas[i];
        uint morph = uint(delta.position.w);
        float weight = uintBitsToFloat(poses[pose + weights_row + morph / 4u][morph % 4u]);
        vertex.position += delta.position.xyz * weight;
        vertex.normal += delta.normal.xyz * weight;
    }
#endif
    mat3x4 world = mat3x4(instance.world[0], instance.world[1], instance.world[2]);

    // The cofactor matrix carries normals under any scale. It is the inverse transpose times the
    // determinant, whose sign is taken out again.
    mat3 rows = mat3(matrix) * mat3(world);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    bool mirrored = dot(rows[0], cofactors[0]) < 0.0;
    vec3 normal = vertex.normal * cofactors;
    normal *= (mirrored ? -1.0 : 1.0) * inversesqrt(max(dot(normal, normal), 1e-36));

    // Skinning comes first, in model space, so a character far from the origin keeps its shape.
    return Skinned(vec4(vec4(vertex.position, 1.0) * matrix, 1.0) * world, normal, mirrored);
}
