#version 450
// A square grid of buildings, each a box of 36 vertices, with a street along each axis.

layout(set = 1, binding = 0, std140) uniform Town {
    mat4 view_projection;
    vec4 building; // its width, its height, the width of a street, and how many stand in a row
} town;

layout(location = 0) flat out vec3 v_normal;

invariant gl_Position;

void main() {
    int face = gl_VertexIndex / 6, corner = 0x312210 >> 4 * (gl_VertexIndex % 6) & 3;
    float side = face < 3 ? 1.0 : -1.0;
    vec3 axis = vec3(equal(ivec3(face % 3), ivec3(0, 1, 2)));
    vec3 local = side * axis + side * axis.zxy * float(2 * (corner & 1) - 1) + axis.yzx * float((corner & 2) - 1);

    int row = int(town.building.w);
    vec2 center = (vec2(gl_InstanceIndex % row, gl_InstanceIndex / row) - float(row - 1) / 2.0) * (town.building.x + town.building.z);
    vec3 position = vec3(center.x, 0.0, center.y) + (local + vec3(0.0, 1.0, 0.0)) * town.building.xyx / 2.0;
    v_normal = side * axis;
    gl_Position = town.view_projection * vec4(position, 1.0);
}
