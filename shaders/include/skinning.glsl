// Morphing and linear blend skinning: the one copy, for every pass of both renderers.
// The including shader declares `pose_row`, and with WIDE `morph_deltas`.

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
    vec3 offset; // from its character's place, along the world's axes
    vec3 normal;
    bool mirrored;
    mat3 turn; // a direction along the surface, times this, is in the world
};

mat3x4 joint_matrix(uint pose, uint joint) {
    uint row = pose + 3u * joint;
    return mat3x4(
        uintBitsToFloat(pose_row(row)), uintBitsToFloat(pose_row(row + 1u)), uintBitsToFloat(pose_row(row + 2u)));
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
        float weight = uintBitsToFloat(pose_row(pose + weights_row + morph / 4u)[morph % 4u]);
        vertex.position += delta.position.xyz * weight;
        vertex.normal += delta.normal.xyz * weight;
    }
#endif
    mat3 world = mat3(instance.world[0].xyz, instance.world[1].xyz, instance.world[2].xyz);

    vec3 normal;
    bool mirrored = false;
    if (vertex.weights.y == 0.0 && (instance.details.w & CONFORMAL) != 0u) {
        normal = vertex.normal * mat3(matrix) * world;
    } else {
        // The cofactor matrix carries normals under any scale. It is the inverse transpose times the
        // determinant, whose sign is taken out again.
        mat3 rows = mat3(matrix) * world;
        mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
        mirrored = dot(rows[0], cofactors[0]) < 0.0;
        normal = vertex.normal * cofactors;
    }
    normal *= (mirrored ? -1.0 : 1.0) * inversesqrt(max(dot(normal, normal), 1e-36));
    return Skinned(vec4(vertex.position, 1.0) * matrix * world, normal, mirrored, mat3(matrix) * world);
}
