#version 450
// SDL wants a fragment shader even for depth alone.

void main() {}
