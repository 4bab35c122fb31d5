#version 450
// Copies the members of a population that have changed into one of its columns.

layout(local_size_x = 64) in;
// Each is a slot, and then that slot's words.
layout(set = 0, binding = 0, std430) readonly buffer Changes { uint changes[]; };
layout(set = 1, binding = 0, std430) writeonly buffer Column { uint column[]; };
layout(set = 2, binding = 0, std140) uniform Patch {
    uint first; // in `changes`
    uint count;
    uint words; // to a slot
} batch;

void main() {
    if (gl_GlobalInvocationID.x >= batch.count) {
        return;
    }
    uint from = batch.first + gl_GlobalInvocationID.x * (1u + batch.words), to = changes[from] * batch.words;
    for (uint word = 0u; word < batch.words; word++) {
        column[to + word] = changes[from + 1u + word];
    }
}
