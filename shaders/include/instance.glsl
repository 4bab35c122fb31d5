// One character, ready to draw. Both renderers fill the same record.

const uint HIGHLIGHTED = 1u;
const uint GHOST = 2u;
const uint HIDES_MESHES = 4u;
const uint HAS_EXTRAS = 8u;
const uint MIRRORED = 16u; // set by the vertex shader
const uint CONFORMAL = 32u; // neither it nor any of its joints is stretched, sheared or mirrored
const uint FLAG_BITS = 8u;

struct Instance {
    vec4 world[3]; // the rows of an affine matrix
    // x, y: the tint, as four bfloat16s.
    // z: the first row of its pose.
    // w: flags, and above them the first row of its extras: user data, then with HIDES_MESHES a bit
    //    for each mesh.
    uvec4 details;
};

// The rows of an affine matrix are held as the columns of a mat3x4, so `point * matrix` applies it.
mat3x4 compose(mat3x4 outer, mat3x4 inner) {
    mat3x4 product;
    for (int row = 0; row < 3; row++) {
        product[row] = inner * outer[row].xyz + vec4(0.0, 0.0, 0.0, outer[row].w);
    }
    return product;
}
